"""How time and memory grow with the length of a chain, of a paper, and with the size of a library."""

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

PREAMBLE = r"""\documentclass{article}
\newcommand{\norm}[1]{\left\lVert #1 \right\rVert}
\newcommand{\E}{\mathbb{E}}
\begin{document}
"""
# Ten links that need algebra, the text's formulas, or prose. Each copy has its own number for @.
SECTION = r"""
\begin{lemma}
Let $x_t, g_t, u \in \mathbb{R}^d$ and $\eta > 0$, and let $x_{t+1} = x_t - @ \eta g_t$.
Suppose that $\norm{g_t}^2 \le G$. Then the iterates stay near $u$.
\end{lemma}
\begin{proof}
By the update,
\begin{align*}
\norm{x_{t+1} - u}^2 &= \norm{x_t - u - @ \eta g_t}^2 \\
  &= \norm{x_t - u}^2 - 2 \cdot @ \eta \langle g_t, x_t - u \rangle + @^2 \eta^2 \norm{g_t}^2 \\
  &\le \norm{x_t - u}^2 - 2 \cdot @ \eta \langle g_t, x_t - u \rangle + @^2 \eta^2 G.
\end{align*}
The sum telescopes:
\begin{align*}
\sum_{t=1}^T (a_t - a_{t+1} + @ \eta) &= a_1 - a_{T+1} + @ \eta T \\
  &\le a_1 + @ \eta T,
\end{align*}
as no term is negative. The noise $Z$ has mean zero, so
\begin{align*}
\E[(b + @ Z)^2] &= b^2 + 2 \cdot @ b \, \E[Z] + @^2 \E[Z^2] \\
  &= b^2 + @^2 \E[Z^2].
\end{align*}
Finally, for $r > 0$,
\begin{align*}
\log \frac{(1 + @ r)^2}{e^{r}} &= 2 \log(1 + @ r) - r \\
  &\le 2 \cdot @ r - r \\
  &= (2 \cdot @ - 1) r.
\end{align*}
\end{proof}
"""


def paper(links: int) -> str:
    """With no declarations."""
    sections = (SECTION.replace("@", str(number + 2)) for number in range(links // 10))
    return f"{PREAMBLE}{''.join(sections)}\\end{{document}}\n"


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for links in (300, 3000):
            (source := folder / f"paper_{links}.tex").write_text(paper(links))
            found = cost("check", "--fresh", "--jobs", 2, source)
            print(f"a paper of {links} links, cold: {found}, {found.cpu_seconds:.1f} s of CPU", flush=True)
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
