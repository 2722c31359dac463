"""How long a user waits for `--help`, and for a verdict under `--watch`."""

from __future__ import annotations

import shutil
import signal
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from measure import PROOFKIT, ROOT, cost

# A script, a change to one of its lemmas, and that lemma's label.
EDITS = [
    ("nonrobust/lemma_d5.py", "(2 * d - 1) / 3 > 0", "(2 * d - 2) / 3 > 0", "Lemma D.5"),
    ("nonrobust/density.py", "assume(d >= 3, 1 / 2", "assume(d >= 4, 1 / 2", "Lemma 3.1, density beyond 1/2"),
    ("overfitting/eq_10_11.py", "4 * q**2", "5 * q**2", "Eq. (11), the norm falls"),
]


def watch(folder: Path) -> None:
    process = subprocess.Popen(
        [*PROOFKIT, "check", "--watch", "proofs"], cwd=folder, stdout=subprocess.PIPE, encoding="utf-8"
    )

    def wait_for(text: str) -> None:
        assert process.stdout is not None
        next(line for line in process.stdout if text in line)

    try:
        for name, old, new, label in EDITS:
            wait_for("watching for changes")
            script = folder / "proofs" / name
            source = script.read_text(encoding="utf-8")
            assert old in source
            start = time.monotonic()
            script.write_text(source.replace(old, new, 1), encoding="utf-8")
            wait_for(f" {label} — ")
            print(
                f"--watch, from editing {label} to its verdict: {time.monotonic() - start:.2f} s", flush=True
            )
    finally:
        process.send_signal(signal.SIGINT)
        process.communicate()


def main() -> None:
    print(f"--help: {statistics.median(cost('--help').seconds for _ in range(9)):.2f} s")
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(ROOT / "proofs", Path(folder, "proofs"))
        watch(Path(folder))


if __name__ == "__main__":
    main()
