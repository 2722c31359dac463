"""A false step comes with a nearby statement, once that is proved."""

import pytest

import proofkit
from proofkit.advice.explain import subgoal
from proofkit.terms.term import node, var


@pytest.mark.parametrize(
    ("claim", "hypotheses", "sorts", "repair"),
    [
        ("k**2 >= 6*k + 5", ["k >= 0"], {"k": "int"}, "holds for k ≥ 7"),
        ("k**2 > 136*k", ["k >= 1"], {"k": "int"}, "holds for k ≥ 137"),
        ("(3*r*s)/s <= 3*r", ["s >= 0"], {}, "needs s > 0"),
        ("(r + s)**2 > 4*r*s", [], {}, "holds with ≥ for >"),
        ("r**2 + s**2 <= 2*r*s", [], {}, "holds with ≥ for ≤"),
        ("(3*r + 3*s)**2 <= 17*(r**2 + s**2)", [], {}, "holds with 18 for 17"),
        ("(r - s)**2 == r**2 + 2*r*s + s**2", [], {}, "holds with r + s for r − s"),
        ("(r + s)**2 == r**2 + s**2", [], {}, "left side − right side = 2"),
        (
            "sum(u[i] for i in range(k)) == sum(abs(u[i]) for i in range(k))",
            [],
            {"u": "real[k]"},
            "holds for ∀",
        ),
    ],
)
def test_the_nearest_proved_statement_is_offered(worker, claim, hypotheses, sorts, repair):
    (offered,) = proofkit.prove(claim, hypotheses, vars=sorts, timeout=120).repairs
    assert offered.startswith(repair)


@pytest.mark.parametrize(
    ("claim", "hypothesis", "worthless"),
    [("2*r >= 10", "r >= 0", "r ≥ 5"), ("r**2 < r", "r >= 1", "holds for"), ("r**3 == r", "r >= 1", "r ≤ 1")],
    ids=["the claim itself", "no instance", "one instance"],
)
def test_a_worthless_condition_is_not_offered(worker, claim, hypothesis, worthless):
    result = proofkit.prove(claim, hypothesis, timeout=120)
    assert result.verdict == "refuted" and not any(worthless in repair for repair in result.repairs)


def test_what_the_kernel_does_not_prove_is_not_offered(worker):
    """With ≥ it holds at every point that a search would try, and still is false."""
    claim = "(k**3 + l**3 + m**3 - 33)**2 < 1"
    result = proofkit.prove(claim, vars=dict.fromkeys("klm", "int"), timeout=120)
    assert result.verdict == "refuted" and "holds with ≥ for <" not in result.repairs


def test_a_step_gets_its_repair_but_an_erratum_needs_none(check):
    report = check("""
        @lemma
        def mended():
            return (x + y) ** 2 >= 4 * x * y

        @lemma
        def slip():
            return (x + y) ** 2 > 4 * x * y

        @erratum("as printed", repair=mended)
        def printed():
            return (x + y) ** 2 > 4 * x * y
    """)
    repairs = {lemma.name: tuple(lemma.steps[0].repairs) for lemma in report.lemmas}
    assert repairs == {"mended": (), "slip": ("holds with ≥ for >",), "printed": ()}


def test_an_unproved_claim_shows_the_part_that_is_left(worker):
    result = proofkit.prove(
        "k**2 >= 0 and k**3 + l**3 + m**3 != 33", vars=dict.fromkeys("klm", "int"), timeout=120
    )
    assert result.verdict == "tested" and "33" in result.stuck_at and "k²" not in result.stuck_at


def test_a_subgoal_shows_no_internal_name():
    arbitrary, k = var("?", integer=True, serial=3), var("k", integer=True)
    assert subgoal(node("forall", arbitrary, node("le", k, arbitrary))) == "∀ k′ ∈ ℤ: k ≤ k′"
