"""A random term, printed as LaTeX, is read back as the same term."""

import random

import pytest

from proofkit.kernel.normal import normal
from proofkit.kernel.theorem import goal_of
from proofkit.notation.latex import latex
from proofkit.read.latex.declared import outline
from proofkit.read.latex.passages import passages
from proofkit.read.latex.structure import read_text
from proofkit.read.outline import Chain, Unreadable
from proofkit.terms.build.chance import almost_surely
from proofkit.terms.text import declare, parse

DECLARATIONS = r"""
% proofkit: let $a, b, \eta, c', \hat{\theta}_0 \in \mathbb{R}$, $n \in \mathbb{N}$
% proofkit: let $\mathbf{u}, v \in \mathbb{R}^n$, $A \in \mathbb{R}^{n \times n}$
% proofkit: let $s_i \in \mathbb{R}$ for $i = 1, \dots, n$
% proofkit: let $z^{(t)} \in \mathbb{R}^n$ for $t \ge 0$
% proofkit: let $f : \mathbb{R}^n \to \mathbb{R}$, $g : \mathbb{R} \to \mathbb{R}$
% proofkit: let $X \in \mathbb{R}$ be random
"""
VARIABLES = declare(
    dict.fromkeys(("a", "b", "eta", "c_prime", "theta_hat_0"), "real")
    | {"n": "int", "u": "real[n]", "v": "real[n]", "A": "real[n][n]", "s": "real[n]", "X": "random real"}
    | {"z": "int -> real[n]", "f": "real[n] -> real", "g": "real -> real"}
)
SUM, PRODUCT, FACTOR, ATOM = range(4)

# How tightly it binds, its goal text, its spellings, and the sort and least binding of each part.
NUMBERS = [
    (SUM, "#0 + #1", ["#0 + #1"], "n0 n1"),
    (SUM, "#0 - #1", ["#0 - #1"], "n0 n1"),
    (SUM, "-#0", ["-#0"], "n1"),
    (PRODUCT, "#0 * #1", [r"#0 \cdot #1", r"#0 \times #1"], "n1 n2"),
    (PRODUCT, "eta * #0", [r"\eta (#0)"], "n0"),
    (PRODUCT, "a * b * #0", [r"ab \, (#0)", r"a b \bigl( #0 \bigr)"], "n0"),
    (PRODUCT, "#0 / #1", ["#0 / #1"], "n1 n2"),
    (FACTOR, "#0 / #1", [r"\frac{#0}{#1}", r"\tfrac{#0}{#1}", r"{#0 \over #1}"], "n0 n0"),
    (FACTOR, "#0 ** #1", ["#0^{#1}"], "n3 n0"),
    (FACTOR, "exp(#0)", ["e^{#0}", r"\exp\left( #0 \right)", r"\exp[#0]"], "n0"),
    (FACTOR, "log(#0)", [r"\log(#0)", r"\ln\big( #0 \big)"], "n0"),
    (FACTOR, "sqrt(#0)", [r"\sqrt{#0}"], "n0"),
    (FACTOR, "max(#0, #1)", [r"\max\{#0, #1\}", r"\max(#0, #1)"], "n0 n0"),
    (ATOM, "abs(#0 - 1)", [r"\left| #0 - 1 \right|", r"\lvert #0 - 1 \rvert"], "n0"),
    (ATOM, "floor(#0)", [r"\lfloor #0 \rfloor"], "n0"),
    (ATOM, "g(#0)", ["g(#0)", r"g\left( #0 \right)"], "n0"),
    (ATOM, "f(#0)", ["f(#0)"], "v0"),
    (ATOM, "norm(#0)", [r"\| #0 \|", r"\left\lVert #0 \right\rVert"], "v0"),
    (ATOM, "dot(#0, #1)", [r"\langle #0, #1 \rangle"], "v0 v0"),
    (PRODUCT, "dot(#0, #1)", [r"#0^\top #1", "#0^T #1"], "v3 v2"),
    (FACTOR, "trace(#0)", [r"\operatorname{tr}(#0)"], "m0"),
    (FACTOR, "E(X * #0)", [r"\mathbb{E}[X \cdot #0]"], "n2"),
    (SUM, "sum(s[i] * v[i] * #0 for i in range(n))", [r"\sum_{i=1}^n s_i v_i \cdot #0"], "n2"),
    (SUM, "sum(s[i] + #0 for i in range(n))", [r"\sum_{i \in [n]} (s_i + #0)"], "n1"),
    (SUM, "integral(g(y) * #0, y, 0, a)", [r"\int_0^a g(y) \cdot #0 \, dy"], "n2"),
]
VECTORS = [
    (SUM, "#0 - #1", ["#0 - #1"], "v0 v1"),
    (PRODUCT, "#0 * #1", [r"#0 \cdot #1"], "n2 v2"),
    (PRODUCT, "#0 @ #1", ["#0 #1"], "m2 v2"),
    (FACTOR, "grad(f, #0)", [r"\nabla f(#0)"], "v0"),
]
MATRICES = [
    (SUM, "#0 + #1", ["#0 + #1"], "m0 m1"),
    (PRODUCT, "#0 @ #1", ["#0 #1"], "m2 m2"),
    (PRODUCT, "outer(#0, #1)", [r"#0 #1^{\mathsf{T}}"], "v3 v3"),
    (FACTOR, "#0.T", [r"#0^\top"], "m3"),
    (FACTOR, "inv(#0)", ["#0^{-1}"], "m3"),
]
LEAVES = {
    "n": {"a": "a", "b": "b", "c_prime": "c'", "theta_hat_0": r"\hat\theta_0", "0.25": "0.25", "v[0]": "v_1"},
    "v": {"u": r"\mathbf{u}", "v": "v", "z(3)": "z^{(3)}"},
    "m": {"A": "A", "eye(n)": "I_n"},
}  # fmt: skip
RULES = {"n": NUMBERS, "v": VECTORS, "m": MATRICES}


def written(rng, sort, depth, binding=SUM):
    """Goal text and LaTeX for the same random value."""
    if depth == 0 or rng.random() < 0.15:
        return rng.choice([*LEAVES[sort].items()])
    own, text, spellings, parts = rng.choice(RULES[sort])
    source = rng.choice(spellings)
    for number, (inner, needed) in enumerate(parts.split()):
        goal, tex = written(rng, inner, depth - 1, int(needed))
        text, source = text.replace(f"#{number}", f"({goal})"), source.replace(f"#{number}", tex)
    return text, source if own >= binding else rf"\left( {source} \right)"


def read_back(sources):
    displays = "".join(f"\\[ {source} \\]\n" for source in sources)
    document = read_text(f"\\begin{{proof}}{DECLARATIONS}{displays}\\end{{proof}}")
    items = outline(document, passages(document)[0]).items
    return [item.links[0].formula if isinstance(item, Chain) else item for item in items]


@pytest.mark.parametrize("seed", range(3))
def test_a_term_is_read_back_however_it_is_spelt(seed):
    rng = random.Random(seed)
    cases = [written(rng, "n", 4) for _ in range(100)]
    for (text, source), found in zip(cases, read_back(f"{tex} \\le b" for _, tex in cases), strict=True):
        assert not isinstance(found, Unreadable), found
        assert goal_of(found) is goal_of(almost_surely(parse(f"{text} <= b", VARIABLES))), source


def scalar(rng, depth):
    if depth == 0 or rng.random() < 0.1:
        return rng.choice(["a", "b", "eta", "c_prime", "n", "1", "3", "0.5", "pi"])
    forms = "{0}+{1} {0}-{1} {0}*{1} {0}/{1} {0}**{1} -{0} sqrt{0} log{0} exp{0} abs({0}-1) min({0},{1})"
    return rng.choice(forms.split()).format(*(f"({scalar(rng, depth - 1)})" for _ in range(2)))


def test_what_the_reports_print_is_read_back():
    rng = random.Random(0)
    terms = [parse(f"{scalar(rng, 3)} <= {scalar(rng, 3)}", VARIABLES) for _ in range(200)]
    for term, found in zip(terms, read_back(map(latex, terms)), strict=True):
        if isinstance(found, Unreadable):  # on paper, log(a + b)^2 is ambiguous
            assert "may belong to the bracket" in found.reason
        else:
            assert normal(found) is normal(term), latex(term)
