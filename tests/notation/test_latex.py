"""Terms as LaTeX and as MathML."""

from xml.etree.ElementTree import fromstring

import pytest

from proofkit.notation.latex import latex, pieces
from proofkit.notation.spelling import pretty_name, spelled
from proofkit.report.mathml import mathml
from proofkit.terms.text import declare, parse

SORTS = {"x": "real", "y": "real", "z": "real", "n": "int", "a": "real[n]", "b1": "real[n]"}


def typeset(text):
    return latex(parse(text, declare(SORTS)))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x - (y - z)", "x - (y - z)"),
        ("(x + y)/z", r"\frac{x + y}{z}"),
        ("(x/y)**2", r"{\left(\frac{x}{y}\right)}^{2}"),
        ("(x**y)**z", "{(x^{y})}^{z}"),
        ("(-x)**2 + -x**2", "{(-x)}^{2} + (-x^{2})"),
        ("-x*y*z", "-x y z"),
        ("2*(1/3)", r"2 \cdot \frac{1}{3}"),
        ("x*2**n", r"x \cdot {2}^{n}"),
        ("0 < x <= sqrt(y + 1)", r"0 < x \le \sqrt{y + 1}"),
        ("sum(a[i] + 1 for i in range(n))", r"\sum_{i < n} (a_{i} + 1)"),
        ("sum(a[i] for i in range(n))*x", r"\left(\sum_{i < n} a_{i}\right) x"),
        ("b1[0]", "{(b_{1})}_{0}"),
        ("abs(norm(a)) >= 0", r"\lVert a\rVert \ge 0"),
        ("dot(a, a) == norm(a)**2", r"\langle a, a\rangle = {\lVert a\rVert}^{2}"),
    ],
)
def test_brackets_and_notation(text, expected):
    assert typeset(text).replace(" ", "") == expected.replace(" ", "")


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("eta1", r"\eta_{1}"),
        ("I_plus", "I_{+}"),
        ("c_prime", r"c^{\prime}"),
        ("x1_prime_2", r"x_{12}^{\prime}"),
        ("v_delta", r"v_{\delta}"),
        ("F_cal", r"\mathcal{F}"),
        ("step_size", r"\mathrm{step\_size}"),
    ],
)
def test_names(name, expected):
    assert spelled(pretty_name(name)).replace(" ", "") == expected


def test_set_difference_has_a_glyph_that_fonts_have():
    assert ">∖</mo>" in mathml(spelled("I∖J"))


def test_a_formula_breaks_only_outside_groups():
    assert pieces(typeset("(x + y)/z + (x/y + 1)*z <= 1")) == [
        r"\frac{x + y}{z}",
        r" + \left(\frac{x}{y} + 1\right) z",
        r" \le 1",
    ]


@pytest.mark.parametrize("name", ["<b>&amp;</b>", r"\href{x}{y}", "}{", "^^", "a_", "%#$", "中'", "&#x3C;"])
def test_a_name_is_never_markup(name):
    root = fromstring(f"<p>{mathml(spelled(name)).replace('<wbr>', '')}</p>")
    assert {e.tag for e in root.iter()} <= {"p", "math", "mrow", "mi", "mo", "mn", "mtext"}
    assert not any("href" in e.attrib for e in root.iter())
