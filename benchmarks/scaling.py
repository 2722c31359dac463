"""How time and memory grow with the length of a chain and with the size of a library."""

from __future__ import annotations

import shutil
import tempfile
from pathlib import Path

from measure import ROOT, cost

CHAIN = """\
import sympy as sp

from proofkit import assume, lemma

x = sp.Symbol("x", real=True)


@lemma("a long chain")
def chain():
    assume(x >= 0)
    return (
        {links}
    )
"""


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for links in (100, 1000):
            members = (f"(x + {n}) ** 2" for n in range(links + 1))
            script = folder / f"chain_{links}.py"
            script.write_text(CHAIN.format(links="\n        <= ".join(members)))
            print(f"a chain of {links} links, cold: {cost('check', '--fresh', script)}", flush=True)
        for copies in (1, 10):
            library = folder / f"library_{copies}"
            for copy in range(copies):
                shutil.copytree(ROOT / "proofs", library / f"proofs_{copy}")
            print(
                f"{copies} × proofs/, locked: {cost('check', '--locked', '--jobs', 2, library)}", flush=True
            )


if __name__ == "__main__":
    main()
