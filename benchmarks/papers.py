"""The time and memory that the bundled papers take, from cold and from their locks."""

from __future__ import annotations

from measure import ROOT, cost

from proofkit.lock.codec import leaves
from proofkit.lock.files import read_lock

DERIVATIONS = [
    *(f"proofs/overfitting/{name}.py" for name in ("eq_10_11", "eq_12_15")),
    *(f"proofs/nonrobust/{name}.py" for name in ("density", "lemma_d4", "lemma_d5", "eta", "lemma_d9")),
]
FOLDERS = ["proofs/nonrobust", "proofs/rectifier", "proofs/overfitting", "proofs"]


def main() -> None:
    print(f"the three derivations, cold: {cost('check', '--fresh', '--jobs', 2, *DERIVATIONS)}")
    for folder in FOLDERS:
        cold, locked = (cost("check", mode, "--jobs", 2, folder) for mode in ("--fresh", "--locked"))
        print(
            f"{folder}: cold {cold}; locked {locked}; ratio {locked.seconds / cold.seconds:.2f}", flush=True
        )
    entries = [e for lock in ROOT.glob("proofs/*/*.prooflock") for r in read_lock(lock) for e in r.entries]
    needs_z3 = [leaf for entry in entries if entry.kind == "proof" for leaf in leaves(entry.data[2])]
    print(f"leaves that replay without z3: {needs_z3.count(False)} of {len(needs_z3)}")


if __name__ == "__main__":
    main()
