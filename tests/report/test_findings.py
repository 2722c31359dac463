"""What the page says first, and what it says of an erratum, for papers with and without marks."""

import re
from html import unescape

import pytest

from proofkit.report.breaks import fragments, width
from proofkit.report.mathml import mathml
from proofkit.report.page import render

UNMARKED = """
@lemma
def wrong():
    assume(x > 0)
    return x**2 > x

@lemma
def middle():
    assume(x > 0)
    wrong()
    return x > 0

@lemma
def bound():
    assume(x > 0)
    middle()
    return x > 0

@lemma
def squares():
    return x**2 >= 0
"""

MARKED = '''
describe({x: "the <i>margin</i>"})

@lemma("Lemma 1", repaired="It needs x > 1.")
def grows():
    assume(x > 1)
    return x**2 > x

@erratum("Theorem 2, a sign", severity="slip")
def sign():
    """See `grows` for `x`, and not `<b>`."""
    return x == -x

@erratum("Lemma 1, as printed", repair=grows, severity="error", cause="<i>small</i> numbers")
def printed():
    assume(x > 0)
    return x**2 > x

@erratum("Lemma 3, as printed", severity="gap")
def lone():
    return x > 0

@lemma("Theorem 2", main=True, weaker="It has <i>2</i> for 1.")
def theorem():
    assume(x > 2)
    grows()
    return x**2 > x

@lemma("Lemma 4")
def size():
    assume(norm(a) <= x)
    return big_o(norm(a), x)
'''


def part(html, tag, anchor):
    return re.search(rf'<{tag} [^>]*id="{anchor}".*?</{tag}>', html, re.DOTALL)[0]


def words(html):
    return " ".join(unescape(re.sub("<[^>]*>", "", html)).split())


def test_a_paper_with_no_marks_opens_with_its_final_results(check):
    text = words(part(render(check(UNMARKED)), "section", "paper-1-findings"))
    assert "1 of the 2 final results is proved." in text
    assert "bound ? unknown It rests on what is not proved: wrong (refuted)." in text
    assert "wrong ✗ refuted Not proved: step 1 is false." in text
    assert "printed" not in text and "errat" not in text.lower()


def test_its_theorems_come_before_its_final_results(check):
    html = render(check(UNMARKED.replace("@lemma\ndef middle", "@lemma('Theorem 1')\ndef middle")))
    assert "The theorem is not proved." in words(part(html, "section", "paper-1-findings"))


def test_the_headline_says_what_is_inferred(check):
    html = render(
        check(UNMARKED.replace("@lemma\ndef squares", "@lemma(main=True, inferred=True)\ndef squares"))
    )
    text = words(part(html, "section", "paper-1-findings"))
    assert (
        "The main theorem is proved. Its statement is inferred. squares ✓ proved, as inferred Other" in text
    )


def test_a_paper_with_marks(check):
    html = render(check(MARKED))
    findings = words(part(html, "section", "paper-1-findings"))
    assert "The main theorem is proved, in a weaker form. ✗ 1 error △ 1 gap ○ 1 slip" in findings
    assert "It has <i>2</i> for 1." in findings and "a sign" not in findings
    assert "One cause: <i>small</i> numbers. Lemma 1, as printed It bears on Theorem 2." in findings
    assert re.findall(r'<article [^>]*data-kinds="(\w+) erratum"', html) == ["errors", "gaps", "slips"]
    assert "<i>" not in html

    error, gap, slip, theorem, size = (
        part(html, "article", f"of-{anchor}")
        for anchor in ("lemma-1-as-printed", "lemma-3-as-printed", "theorem-2-a-sign", "theorem-2", "lemma-4")
    )
    assert "What depends on it: ✓ proved, in a weaker form Theorem 2." in words(error)
    assert "Lemma 3 fails as printed. What depends on it: no other result" in words(gap)
    assert "It lies in Theorem 2" in words(slip) and "✗" not in slip.partition("<details")[0]
    assert f'See <a href="#of-lemma-1">Lemma 1</a> for {mathml("x")}, and not <code>&lt;b&gt;</code>.' in slip
    assert 'from <a href="#of-lemma-1">Lemma 1</a>' in theorem
    assert "x is the <i>margin</i>" in words(theorem) and "Errata: Theorem 2, a sign ○ slip" in words(theorem)
    assert "‖a‖≤" in words(size) and "|" not in words(size)


def test_a_lemma_from_another_script_is_drawn_and_named(check, write):
    write(
        "@cited('Squares', source='A book')\ndef squares():\n    return x**2 >= 0\n"
        "@lemma('Between')\ndef between():\n    return squares()\n",
        "library.py",
    )
    html = render(check("from library import between\n@lemma\ndef own():\n    return between()\n"))
    assert set(re.findall(r'data-ends="(.*?)"', html)) == {"of-squares of-between", "of-between of-own"}
    assert "Uses Squares (cited). Rests on A book." in words(part(html, "section", "elsewhere"))


LONG = " + ".join(f"a_{{{n}}}" for n in range(20))


@pytest.mark.parametrize(
    "formula",
    [
        rf"\sqrt{{{LONG}}}",
        rf"\frac{{{LONG}}}{{2}}",
        rf"{{({LONG})}}^{{2}}",
        rf"\left\lvert {LONG}\right\rvert ",
        f"({LONG.replace(' +', ',')})",
        LONG.replace(" +", ""),
    ],
)
def test_a_long_formula_is_broken_for_a_phone_and_loses_no_term(formula):
    parts = fragments(formula, 15)
    assert max(map(width, parts)) <= 15
    assert re.findall(r"a_\{(\d+)", "".join(parts)) == list(map(str, range(20)))
    assert "\\" not in mathml(formula)
