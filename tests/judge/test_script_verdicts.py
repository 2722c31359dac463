"""Each verdict, and what a script may declare: cited results, errata and unproved steps."""

import pytest

import proofkit

# True, but out of the kernel's reach, and with nothing to evaluate at a point.
HARD = "sp.limit(sp.gamma(x + 1) / (sp.sqrt(2 * sp.pi * x) * (x / sp.E) ** x), x, sp.oo) == 1"


def verdicts(report):
    return {result.name: result.verdict for result in report.lemmas}


@pytest.mark.parametrize(
    ("body", "verdict", "status"),
    [
        ("return x**2 + y**2 >= 2 * x * y", "proved", 0),
        ("assert x**2 >= 0", "proved", 0),
        ("return x**2 > 0", "refuted", 1),
        ("assert x > 0; return x**2 >= 0", "refuted", 1),
        ("assert x**2 >= 0; return x > 0", "refuted", 1),
        ("return 1 / x**2 > 0", "undefined", 1),
        ("assume(x > 1, x < 0); return x == 7", "vacuous", 1),
        ("assume(0 < n < 1); return n == 7", "vacuous", 1),
        ("unproved(x**2 >= 0, 'left to the reader')", "tested", 0),
        (f"return {HARD}", "unknown", 1),
        ("return nowhere > 0", "error", 2),
    ],
)
def test_verdict_and_exit_status(write_lemma, worker, body, verdict, status):
    report = proofkit.check(write_lemma(body))
    assert (verdicts(report), report.exit_status) == ({"claim": verdict}, status)


def test_what_holds_at_every_point_tried_is_only_tested(check_lemma):
    result = check_lemma("assume(i >= 1, j >= 1, k >= 1); return i**3 + j**3 != k**3", timeout=3)
    assert (result.verdict, result.ok) == ("tested", False)
    assert result.steps[0].samples > 0


def test_a_refutation_has_a_witness_and_both_sides(check_lemma):
    (step,) = check_lemma("assume(n >= 0); return n**2 != 3 * n + 4").steps
    assert (step.verdict, step.witness) == ("refuted", {"n": "4"})
    assert (step.failure.left, step.failure.right) == ("16", "16")


def test_undefined_names_the_term_that_has_no_value(check_lemma):
    (step,) = check_lemma("return 1 + 1 / (x - 3) ** 2 > 1").steps
    assert (step.verdict, step.witness) == ("undefined", {"x": "3"})
    assert step.failure.text == "1/(x − 3)²"


def test_vacuous_names_the_hypotheses_that_clash(check_lemma):
    assert check_lemma("assume(x > 1, x < 0); return y > 0").notes == ["no point meets all of: x > 1; x < 0"]


def test_a_false_step_is_not_used_by_later_ones(check_lemma):
    result = check_lemma("assert x > 1; return x > 0")
    assert [step.verdict for step in result.steps] == ["refuted", "refuted"]


@pytest.mark.parametrize(
    ("body", "verdict"),
    [("return x > 0", "refuted"), ("return x / x == 1", "undefined"), ("return nowhere > 0", "error")],
)
def test_a_lemma_is_blocked_at_any_depth(check, body, verdict):
    report = check(f"""
        @lemma("Lemma 1")
        def base():
            {body}

        @lemma("Lemma 2")
        def middle():
            base()
            return x**2 >= 0

        @lemma("Lemma 3")
        def top():
            middle()
            return x**4 >= 0
    """)
    assert verdicts(report) == {"base": verdict, "middle": "unknown", "top": "unknown"}
    _, middle, top = report.lemmas
    assert "blocked by Lemma 1" in middle.notes[0] and "blocked by Lemma 2" in top.notes[0]
    assert not middle.ok and not top.ok


CITED = """
    @cited("Theorem 1", source="Bernoulli 1689")
    def bernoulli():
        assume(x >= -1, n >= 1)
        return (1 + x) ** n >= 1 + n * x
"""


def test_what_rests_on_a_citation_is_proved_and_lists_it(check):
    report = check(f"""{CITED}
    @lemma
    def direct():
        assume(n >= 1)
        bernoulli(x=1)
        return (1 + 1) ** n >= 1 + n

    @lemma
    def indirect():
        assume(n >= 1)
        direct()
        return (1 + 1) ** n > n
    """)
    assert verdicts(report) == {"bernoulli": "cited", "direct": "proved", "indirect": "proved"}
    assert [result.cites for result in report.lemmas] == [["Bernoulli 1689"]] * 3
    assert str(report).count("rests on Bernoulli 1689") == 3
    assert report.exit_status == 0


def test_the_hypotheses_of_a_citation_are_proved_at_each_use(check_lemma):
    result = check_lemma("assume(n >= 1); bernoulli(); return x**2 >= 0", CITED)
    assert result.verdict == "refuted"
    assert result.steps[0].text == "hypothesis of Theorem 1: x ≥ −1"


def test_a_misquoted_citation_is_refuted(check):
    report = check(CITED.replace("1 + n * x", "2 + n * x"))
    assert (verdicts(report), report.exit_status) == ({"bernoulli": "refuted"}, 1)


def with_erratum(printed, repaired):
    return f"""
        @lemma("Lemma 1")
        def repaired():
            assume(x != 0)
            return {repaired}

        @erratum("Lemma 1, as printed", repair=repaired)
        def printed():
            '''Zero was overlooked.'''
            return {printed}
    """


@pytest.mark.parametrize(
    ("printed", "repaired", "verdict", "status", "words"),
    [
        ("x**2 > 0", "x**2 > 0", "refuted", 0, "erratum: refuted, as declared"),
        ("x / x == 1", "x / x == 1", "undefined", 0, "erratum: undefined, as declared"),
        ("x**2 >= 0", "x**2 > 0", "proved", 1, "declared an erratum, but no counterexample was found"),
        ("x**2 > 0", "x > 0", "refuted", 1, "its repair, Lemma 1, is not proved"),
    ],
)
def test_an_erratum_must_fail_and_its_repair_must_hold(check, printed, repaired, verdict, status, words):
    report = check(with_erratum(printed, repaired))
    result = report.lemmas[1]
    assert (result.verdict, result.erratum, result.repair) == (verdict, True, "Lemma 1")
    assert result.steps[0].erratum == (verdict != "proved")
    assert report.exit_status == status
    assert words in str(report) and "Zero was overlooked." in str(report)


def test_an_erratum_cannot_be_built_on(check_lemma):
    result = check_lemma("printed(); return x**4 >= 0", with_erratum("x**2 > 0", "x**2 > 0"))
    assert (result.verdict, result.ok) == ("unknown", False)


def test_a_knowingly_unproved_step_passes_but_proves_nothing(check):
    report = check("""
        @lemma("Lemma 1")
        def gap():
            unproved(x**2 >= 0, "left to the reader")
            return x**2 + 1 > 0

        @lemma
        def user():
            gap()
            return x**2 + 2 > 0
    """)
    assert (verdicts(report), report.exit_status) == ({"gap": "tested", "user": "unknown"}, 0)
    step = report.lemmas[0].steps[0]
    assert step.samples > 0 and step.note == "declared unproved: left to the reader"


def test_an_unproved_step_is_still_refuted_when_false(check_lemma):
    result = check_lemma("unproved(x**2 > 0, 'obvious')")
    assert (result.verdict, result.ok) == ("refuted", False)


def test_declaring_one_gap_does_not_excuse_another(check_lemma):
    assert not check_lemma(f"unproved(y**2 >= 0, 'obvious'); return {HARD}").ok


def test_restating_a_false_citation_is_refuted_where_it_can_be_evaluated(check_lemma):
    above = """
        @cited("Wrong", source="a book")
        def wrong():
            assume(sum(1 for j in range(m)) >= 10**6)
            return x > 0
    """
    assert check_lemma("assume(m >= 10**6)\nreturn wrong()", above, timeout=3).verdict == "refuted"
