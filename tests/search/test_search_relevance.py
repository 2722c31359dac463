"""A true fact that has no bearing on a claim costs neither its proof nor its counterexample."""

import pytest
from written_claims import EACH, goal_from, search, theorem

from proofkit.kernel.witness import status
from proofkit.lock.shelf import Shelf
from proofkit.numeric.points import sample
from proofkit.numeric.relevance import bearing_on, mentioned
from proofkit.numeric.spot import Pursuit, hunt, hunt_at_length
from proofkit.settle.claims import Question, settle
from proofkit.settle.hypotheses import find_instances
from proofkit.terms.term import TRUE

FORMS = (
    "s{0} == a*b - {0}",
    "s{0}*(2 + b**2) == a",
    "s{0} > exp(b) and s{0} > a**2",
    "all(r{0}[j] <= a - j for j in range(3))",
    "r{0}[0] == a; all(r{0}[j + 1] == b*r{0}[j]**2 + 1 for j in range(2))",
)
CROWD = "".join(f"{FORMS[n % len(FORMS)].format(n)};" for n in range(25))
SORTS = {f"r{n}": "real[3]" for n in range(25)}


def crowded(text):
    return goal_from(CROWD + text, SORTS)


def test_facts_that_another_variable_absorbs_are_set_aside():
    goal = goal_from("c == a + 1; d >= c; d > 0; a <= h; h <= b; v > 0 |- a <= b")
    assert bearing_on(mentioned(goal.claim), goal.hypotheses) == list(goal.hypotheses[4:6])


def test_a_crowd_adds_nothing_to_the_work_of_a_proof():
    text = f"a > 0; all(u[j] >= a*b {EACH}) |- sum(u[j]/a {EACH}) >= N*b"
    alone, among = search(text), search(CROWD + text, sorts=SORTS)
    assert theorem(alone, 2).hypotheses == theorem(among, 2).hypotheses
    assert among.session.spent <= 2 * alone.session.spent


def test_a_fact_that_was_set_aside_is_still_used_where_it_matters():
    assert theorem(search(CROWD + "c**2 + a**2 == 1 |- a <= 1", sorts=SORTS), 3)
    assert not theorem(search("c**3 + a**2 == 1 |- a <= 1", points=0), 2)


def test_one_recurrence_is_taken_from_a_fact_that_has_two():
    steps = f"all(e[j + 1] == e[j] + 2 and f[j + 1] == sqrt(1 + f[j]**2)*e[j] {EACH})"
    text = f"e[0] == 0; {steps} |- e[N] == {{}}*N"
    assert theorem(search(text.format(2), sorts={"f": "real[N + 1]"}), 1)
    assert not theorem(search(text.format(3), points=0, sorts={"f": "real[N + 1]"}), 1)


def test_points_meet_the_whole_crowd_and_a_fact_that_only_seemed_free():
    goal = crowded("c**2 + a**2 <= 1 |- a <= b")
    points = sample(goal.hypotheses, [goal.claim, *goal.variables], [], 20, 600)
    assert len(points) > 10 and all(status(goal.hypotheses, TRUE, p) == "holds" for p in points)


def test_a_crowd_hides_no_counterexample():
    goal = crowded("a > 0 |- a*b <= a**2 + 5")
    assert hunt(goal.hypotheses, goal.claim, goal.variables, [], 20, 10**9).verdict == "refuted"
    rare = crowded("a > 0 |- (a - 7/3)**2 + (b - 11/7)**2 > 1/10**6")
    assert Pursuit(rare.hypotheses, rare.claim, rare.variables, 10**9).go_on(300_000).verdict == "refuted"


@pytest.mark.parametrize(
    ("text", "false", "true"),
    [
        (f"|- sum(u[j]/sqrt(j + 1) {EACH})**2 <= {{}}*dot(u, u)", "4", "N"),
        (f"e[0] == 1/50; all(e[j + 1] == e[j] + e[j]**2 {EACH}) |- e[N] {{}}", "<= 22/1000", "> 0"),
    ],
)
def test_a_counterexample_may_need_a_long_array(text, false, true):
    for bound, is_false in ((false, True), (true, False)):
        goal = goal_from(text.format(bound))
        assert bool(hunt_at_length(goal.hypotheses, goal.claim, goal.variables, 40, 10**9)) is is_false


@pytest.mark.parametrize(
    ("text", "false", "true"),
    [
        ("all(a*v**2 + b >= 0 for v in reals) |- a {}", "<= 5", ">= -b"),
        ("N >= 1; all(dot(v, u)**2 <= c*dot(v, v) for v in arrays(N)) |- c {}", "< 1", ">= 0"),
        ("|- any(v**2 {} for v in reals)", "< a", "> -1"),
    ],
)
def test_what_is_said_of_all_reals_is_confirmed_by_proof_at_a_counterexample(text, false, true):
    for bound, is_false in ((false, True), (true, False)):
        goal = goal_from(text.format(bound))
        *_, outcome = settle(Question(goal.hypotheses, goal.claim, [goal.hypotheses] * 2, [], 600), Shelf())
        assert bool(outcome.counterexample) is is_false


@pytest.mark.parametrize(("bound", "is_possible"), [("a", True), ("-1 - a**2", False)])
def test_an_instance_of_a_hypothesis_about_all_reals_is_proved_to_be_one(bound, is_possible):
    goal = goal_from(f"all(2*v - v**2 <= {bound} for v in reals) |- a > 0")
    *_, found = find_instances(goal.hypotheses, [goal.claim], [], 600, Shelf())
    assert (found.example is not None) is is_possible
