"""Evidence gives a verdict only on its own statement, and only once sympy's results are confirmed."""

import pytest
from flint import fmpq
from kernel_samples import read

from proofkit.errors import Rejected
from proofkit.kernel.counterexample import refute
from proofkit.kernel.definedness import sufficient
from proofkit.kernel.obligations import obligations
from proofkit.kernel.theorem import assumption, cite, confirm
from proofkit.kernel.verdict import verdict
from proofkit.kernel.witness import status
from proofkit.terms.term import FALSE, ONE, TRUE, ZERO, derived, node, substitute

X, Y = read("x"), read("y")
POSITIVE, LARGE = read("x > 0"), read("x > 1")
CANCELS = read("x/x == 1")
RESULT = derived("cancel", ONE, CANCELS)


def granted(hypotheses, claim):
    return cite(hypotheses, claim, "for the test")


def test_a_theorem_proves_its_own_claim_from_no_more_than_the_hypotheses():
    theorem = granted([LARGE], POSITIVE)
    assert verdict([LARGE], POSITIVE, theorem) == "proved"
    assert verdict([], POSITIVE, theorem) is verdict([LARGE], LARGE, theorem) is None
    assert verdict([LARGE], TRUE, granted([LARGE], FALSE)) == "vacuous"


def test_a_counterexample_refutes_its_own_claim_under_all_the_hypotheses():
    found = refute([POSITIVE], LARGE, {X: fmpq(1)})
    assert verdict([POSITIVE], LARGE, found) == "refuted"
    assert verdict([POSITIVE], POSITIVE, found) is verdict([POSITIVE, read("x > 2")], LARGE, found) is None


def test_a_counterexample_to_a_matrix_has_to_meet_its_premises():
    claim = node("forall", X, node("implies", read("x > 2"), LARGE))
    assert verdict([], claim, refute([], LARGE, {X: fmpq(1)})) is None


@pytest.mark.parametrize(
    ("text", "obliged"),
    [
        ("y > 0", "x/x == 1"),
        ("x != 0 and y > 0", "implies(x != 0, x/x == 1)"),
        ("x == 0 or y > 0", "implies(not x == 0, x/x == 1)"),
        ("(2 if x == 0 else y) > 0", "implies(not x == 0, x/x == 1)"),
        ("sum(y for i in range(n) if x > i) > 0", "all(x/x == 1 for i in range(n) if x > i)"),
    ],
)
def test_a_condition_stands_under_its_guards(text, obliged):
    claim = substitute(read(text), {Y: RESULT})
    assert [*obligations(claim)] == [read(obliged)]
    assert [*obligations(claim, [CANCELS])] == [CANCELS]


def test_what_is_known_of_a_variable_says_nothing_under_a_binder_of_it():
    claim = node("forall", X, node("gt", RESULT, ZERO))
    assert [*obligations(claim, [CANCELS])] == [node("forall", X, CANCELS)]


def test_a_result_has_a_value_only_where_its_condition_is_seen_to_hold():
    claim = node("lt", RESULT, ZERO)
    assert [status([], claim, {X: fmpq(x)}) for x in (0, 1)] == ["unsure", "fails"]
    assert status([], sufficient(node("gt", RESULT, ZERO)), {X: fmpq(0)}) == "fails"


def test_a_theorem_on_trust_takes_the_condition_as_a_hypothesis():
    theorem = confirm(granted([], read("1 > 0")), claim := node("gt", RESULT, ZERO), [])
    assert (theorem.hypotheses, theorem.claim) == ({CANCELS}, claim)
    with pytest.raises(Rejected):
        confirm(assumption(POSITIVE), claim, [])


def test_a_hypothesis_cannot_vouch_for_its_own_result():
    hypothesis = node("lt", RESULT, ZERO)
    clash = granted([hypothesis], FALSE)
    assert verdict([hypothesis], TRUE, clash, [granted([hypothesis], CANCELS)]) is None
    assert verdict([hypothesis, POSITIVE], TRUE, clash, [granted([POSITIVE], CANCELS)]) == "vacuous"


def test_an_unconfirmed_result_refutes_nothing():
    claim, found = node("lt", RESULT, ZERO), refute([POSITIVE], read("1 < 0"), {X: fmpq(1)})
    assert verdict([POSITIVE], claim, found) is None
    assert verdict([POSITIVE], claim, found, [granted([POSITIVE], CANCELS)]) == "refuted"
