"""What is printed is what was proved, in every format."""

import re
import unicodedata

import pytest

from proofkit.report import markdown, page, tex
from proofkit.report.errata import ErrataListing
from proofkit.report.terminal import plain_text

HIDDEN = """
u = sp.IndexedBase("u", shape=(m - 57,))

@setting("x ≥ 1")
def inner():
    assume(x >= 61)

@setting("y ≥ 2")
def outer():
    assume(inner, y >= 73)

@setting("y ≥ 2")
def namesake():
    assume(z >= 89)

@lemma
def claim():
    assume(outer, namesake)
    return norm(u)**2 + m + x + y + z >= 280
"""


def formats(report):
    return {
        "terminal": str(report),
        "html": re.sub(r"<(style|script)>.*?</\1>", "", page.render(report), flags=re.DOTALL),
        "latex": tex.render(report),
        "markdown": markdown.render(report),
        **report._repr_mimebundle_(),
    }


def test_every_format_has_the_hypotheses_of_settings_and_sizes(check):
    report = check(HIDDEN)
    texts = formats(report)
    texts["html"] = re.search('<p class="statement">.*', texts["html"])[0]  # not what is folded away
    texts["text/plain"] = report.lemmas[0].statement
    for text in texts.values():
        assert all(number in text for number in ("61", "73", "89"))
        assert re.search(r"m[-−]57(≥|\\ge)0", re.sub(r"<[^>]*>|\s", "", text))
    assert "the setting “y ≥ 2” (z ≥ 89)" in texts["terminal"]


def test_a_name_that_is_assigned_twice_is_two_names(check_lemma):
    result = check_lemma("""
        with suppose(x > 0):
            s = x**3 + x
            t = 2*s + 1
            assert t > 1
        with suppose(x < 0):
            s = x**2 + 1
            t = 2*s + 1
            assert sp.expand(s) > 0
            assert t < 3
        """)
    assert sorted(result.names) == ["s = x³ + x", "s′ = x² + 1", "t = 2s + 1", "t′ = 2s′ + 1"]
    assert result.steps[-1].text == result.steps[-1].failure.text == "t′ < 3"
    assert "expand: s′ =" in result.steps[1].text


def test_twins_keep_their_names_in_a_step_that_has_only_one(check):
    report = check("""
        ε, eps = sp.symbols("ε eps", real=True)

        @lemma
        def used():
            assume(x > 0)
            return x >= 0

        @lemma
        def claim():
            assume(ε == 1, eps == -1)
            used(x=eps)
            return eps**2 >= 0 and eps > 0
        """)
    first, *_, last = report.lemmas[1].steps
    assert first.text == "hypothesis of used: eps > 0" and last.failure.text == "eps > 0"
    assert "at eps = -1, ε = 1" in str(report) and r"\mathrm{eps} = -1" in markdown.render(report)


def test_definitions_with_one_notation_are_told_apart(check_lemma):
    above = "".join(f"@definition('f')\ndef f{n}(t):\n    return t + {n}\n" for n in (1, 2))
    result = check_lemma("assume(x == y)\nreturn f1(x) < f2(y)", above)
    assert result.statement.endswith("f(x) < f′(y),  where f(x) = x + 1; f′(y) = y + 2")


@pytest.mark.parametrize(
    ("claim", "meanings"),
    [
        ("f(0) <= f(x) + f(y)", ["f(x) = x² + 1"]),
        ("f(0) <= f(1)", ["f(0) = 0² + 1", "f(1) = 1² + 1"]),
        ("g(x) - x == g(y) - y", ["g(y) = y + x"]),
    ],
)
def test_every_use_of_a_definition_is_explained(check_lemma, claim, meanings):
    above = "@definition\ndef f(t):\n    return t**2 + 1\n@definition\ndef g(t):\n    return t + x"
    assert check_lemma(f"return {claim}", above).names == meanings


@pytest.mark.parametrize(
    ("loop", "expected"),
    [
        ("for j in S", "∀ j ∈ S:"),
        ("for j in range(n) if j in S", "∀ j ∈ S:"),
        ("for j in range(1) if j in S", "∀ j < 1, j ∈ S:"),
        ("for j in range(1, n) if j in S", "∀ 1 ≤ j < n, j ∈ S:"),
        ("for j in range(m) if j in range(n)", "∀ j < m, j ∈ [n]:"),
    ],
)
def test_a_filter_does_not_replace_the_range(check_lemma, loop, expected):
    result = check_lemma(f"S = {{j for j in range(n) if a[j] != 0}}\nreturn all(j >= 0 {loop})")
    assert result.steps[0].text.startswith(expected)


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("for t in range(n):\n    s = a[t]**2 + 1\n    assert s > 0", "⟹ a[t]² + 1 > 0"),
        ("return all(h > 0 for x in range(n))", "∀ x < n: h > 0"),
        ("return all(late + h > 0 for h_ in range(n) for late in range(h_, n))", "∀ h′ < n:"),
        ("for S in subsets(range(n) - {0}):\n    assert len(S) >= 0", "∀ S ⊆ [n]∖{0}: |S| ≥ 0"),
    ],
)
def test_a_bound_variable_hides_nothing_and_is_not_hidden(check_lemma, body, expected):
    assert expected in check_lemma(body, "@definition\ndef h():\n    return y**2 + 1").statement


def test_two_witnesses_are_two_names(check_lemma):
    result = check_lemma("""
        assume(any(a[t] > 0 for t in range(n)), any(a[t] < 0 for t in range(n)))
        r = choose(t for t in range(n) if a[t] > 0)
        assert a[r] > 0
        r = choose(t for t in range(n) if a[t] < 0)
        assert a[r] < 0
        r = choose(u for u in arrays(n) if u == a)
        return n > 0
        """)
    assert {"a[r] > 0", "a[r′] < 0"} <= {step.text for step in result.steps}


def test_a_repair_explains_its_own_names(check):
    report = check("""
        @lemma
        def mended():
            s = x**2 + 71
            return s > 0

        @erratum("as printed", repair=mended)
        def wrong():
            s = x**2 - 1
            return s > 0
        """)
    assert "with s = x² + 71" in plain_text(ErrataListing(report).lines())
    assert "71" in markdown.render(report).partition("**Repair:**")[2]


def test_no_control_character_reaches_a_document(check):
    odd = r"\x1b[2J\x07\x85\u202e\u2066\u200b\u2028"
    report = check(f"""
        t = sp.Symbol("t{odd}", real=True)

        @setting("a{odd}")
        def standing():
            assume(t > 0)

        @definition("f{odd}")
        def f():
            return t + 1

        @cited("b{odd}", source="c{odd}")
        def claim():
            "d{odd}"
            assume(standing)
            return f > 2
        """)
    for name, text in formats(report).items():
        found = {char for char in text if unicodedata.category(char) in ("Cc", "Cf", "Zl")}
        assert name == "terminal" or found <= {"\n"}, name
