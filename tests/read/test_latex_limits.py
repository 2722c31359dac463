"""A source that is hostile or mangled gets a quick refusal, or costs only some links."""

import random
import re
import sys

import pytest
from test_latex_text import NOTES, PAPER

from proofkit.errors import InputError
from proofkit.read.latex.passages import passages
from proofkit.read.latex.sources import MAX_FILE_BYTES
from proofkit.read.latex.structure import read_text
from proofkit.referee.context import Surroundings
from proofkit.referee.edits import edits

DOUBLING = "".join(rf"\def\{'m' * (n + 1)}{{\{'m' * n}\{'m' * n}}}" for n in range(1, 40))
HOSTILE = {
    "loop": (r"\def\a{\a}\[ \a = 1 \]", "expands without end"),
    "growth": (r"\def\a#1{\a{#1#1}}\[ \a x = 1 \]", "expands without end"),
    "doubling": (rf"\def\m{{x}}{DOUBLING}\[ \{'m' * 40} = 1 \]", "expands without end"),
    "environment": (r"\newenvironment{e}{\begin{e}}{}\begin{e}", "expands without end"),
    "tests": (r"\iffalse x" * 20_000, "expands to more than"),
    "cycle": (r"\input{cycle}", "cycle"),
    "large": ("x" * (MAX_FILE_BYTES + 1), "larger than"),
    "nested": (r"\[" + "{" * 3000 + "x" + "}" * 3000 + r" = 1 \]", "read"),
    "fonts": (r"\[" + r"\rm a \over " * 3000 + r" = 1 \]", "read"),
    "unclosed": (r"\def\o[#1]{}" + "\\o[ {$ \\begin{proof}\n" * 1000, "read"),
}

CAPPED = """
import resource, sys
from pathlib import Path
from proofkit.errors import InputError
from proofkit.read.latex.structure import read_file

resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
resource.setrlimit(resource.RLIMIT_AS, (2**29, 2**29))
for name in sys.argv[1:]:
    try:
        read_file(Path(name))
        print("read")
    except InputError as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")
def test_hostile_sources_end_under_caps_on_time_and_memory(python, tmp_path):
    for name, (source, _) in HOSTILE.items():
        (tmp_path / f"{name}.tex").write_text(source)
    done = python("-c", CAPPED, *(f"{name}.tex" for name in HOSTILE), cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    for (name, (_, expected)), line in zip(HOSTILE.items(), done.stdout.splitlines(), strict=True):
        assert line == "read" if expected == "read" else expected in line and line.startswith(f"{name}.tex")


CHAIN = r"""\newcommand\n[2][2]{\left\|#2\right\|_{#1}}
\begin{proof} Let $x_t \in \mathbb{R}^d$. \begin{align}
\n{x_t}^2 &\overset{(a)}{\le} \frac{1}{2} \sum_{i=1}^n \underbrace{a_i^2}_{\ge 0} && \text{if } n > 0 \\
\implies & \begin{cases} 1 & x \\ 2 & y \end{cases} = (b - c)^{-1}, \quad \forall t \label{e}
\end{align} \end{proof}"""
PIECES = r"""{ } $ $$ & \\ \[ \] % # #1 ^ _ = , . \left \right \begin \end \def \let \text \quad \forall \iff
\over \csname \expandafter \ifx \else \fi \input \label \frac \not \kern
\newcommand \section ( ) [ ] - 2 x""".split()


@pytest.mark.parametrize(("source", "markdown"), [(PAPER, False), (CHAIN, False), (NOTES, True)])
def test_mangled_sources_are_read_or_refused(source, markdown):
    draw, links = random.Random(0), 0
    for _ in range(120):
        parts = re.findall(r"\\[a-z]+|.", source, re.DOTALL)
        for _ in range(draw.randint(1, 6)):
            at = draw.randrange(len(parts))
            parts[at : at + draw.randint(0, 3)] = [
                f"{piece} " for piece in draw.sample(PIECES, draw.randint(0, 2))
            ]
        try:
            document = read_text("".join(parts), markdown=markdown)
        except InputError:
            continue
        surroundings = Surroundings(document)
        for display in (display for passage in passages(document) for display in passage.displays):
            for link in surroundings.around(display)[0].links:
                assert link.fault or (link.left and link.right)
                assert 1 <= link.place.line <= len(document.sources["<string>"]) and document.printed(link)
                links += 1
            assert display.links[0].fault or all(edit.description for edit in edits(display.links[0]))
    assert links > 100
