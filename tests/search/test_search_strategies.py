"""The records of the strategies, and how they are skipped and counted."""

from dataclasses import replace

import pytest

from proofkit.kernel.normal import normal
from proofkit.read.goal_input import typed_goal
from proofkit.search import order
from proofkit.search.algebra import kinds_in
from proofkit.search.analysis import moves
from proofkit.search.notes import Chore, Note
from proofkit.search.rounds import MAX_EFFORT, Search
from proofkit.search.scope import Count, OutOfBudget, Scope, Session
from proofkit.search.strategy import Strategy, in_turn
from proofkit.terms.kinds import KINDS
from proofkit.terms.term import ONE, TRUE, ZERO, node, var

X = var("x")
GIVEN, GOAL = (normal(node("gt", node("exp", X), bound)) for bound in (ONE, ZERO))
LISTS = {
    order: [order.FOR_LITERALS, order.AS_IT_STANDS, *order.FOR_FORMULAS.values()],
    moves: [moves.FIRST, moves.AS_WRITTEN, moves.SIMPLIFIED, moves.FOR_TIES],
}


@pytest.fixture
def scope():
    session = Session(lambda *_: False, 600, (), {})
    session.budget = 100
    return Scope(session, None, GIVEN)


def fails(scope, goal, effort):
    scope.session.spend(3)
    return False


def proves(scope, goal, effort):
    scope.session.spend(5)
    return scope.follows(goal, GIVEN)


@pytest.mark.parametrize("module", LISTS, ids=lambda module: module.__name__)
def test_the_records_are_well_formed(module):
    listed = {strategy for strategies in LISTS[module] for strategy in strategies}
    assert len({strategy.name for strategy in listed}) == len(listed)
    assert all(len(set(strategies)) == len(strategies) for strategies in LISTS[module])
    for strategy in listed:
        assert 0 <= strategy.effort <= MAX_EFFORT
        assert set(strategy.needs) <= KINDS.keys()
        for function in filter(None, (strategy.run, strategy.when)):
            assert function.__qualname__.isidentifier()  # no lambda or closure
    phases = [value for value in vars(module).values() if isinstance(value, tuple)]
    assert {entry for phase in phases for entry in phase if isinstance(entry, Strategy)} <= listed


@pytest.mark.parametrize(
    ("fields", "runs"),
    [
        ({}, True),
        ({"needs": ("sum", "log")}, False),
        ({"needs": ("sum", "exp")}, True),
        ({"effort": 2}, False),
        ({"when": lambda *_: False}, False),
        ({"when": lambda *_: True}, True),
    ],
)
def test_a_strategy_that_does_not_apply_is_neither_run_nor_counted(scope, fields, runs):
    assert in_turn([replace(Strategy("only", proves, 1), **fields)], scope, GOAL, 1) == runs
    assert scope.session.counts == ({"only": Count(1, 1, 5)} if runs else {})


def test_a_kind_is_found_at_any_depth():
    i = var("i", integer=True)
    total = node("sum", i, ZERO, var("n", integer=True), TRUE, node("log", node("add", X, i)))
    assert {"sum", "log"} <= kinds_in(normal(node("ge", node("exp", total), X)))


def test_sums_stay_closed_in_every_scope_below(scope):
    inner = scope.assuming(TRUE)
    earlier = inner.arbitrary(X)
    inner.treat_sums_as_numbers()
    opener = Strategy("opener", proves, 0, opens_sums=True)
    places = (scope, inner, earlier, earlier.arbitrary(X))
    assert [opener.applies(place, GOAL, 0) for place in places] == [True, False, False, False]


@pytest.mark.parametrize(("cap", "given"), [(None, 3), (0, 0), (5, 3)])
def test_a_cap_limits_the_effort(scope, cap, given):
    seen = []
    in_turn([Strategy("capped", lambda _, __, effort: seen.append(effort), 1, cap=cap)], scope, GOAL, 3)
    assert seen == [given]


def test_work_goes_to_the_innermost_strategy_and_the_first_proof_ends_the_turn(scope):
    failing = Strategy("fails", fails, 0)

    def delegates(scope, goal, effort):
        scope.session.spend(7)
        return in_turn([failing, Strategy("proves", proves, 0)], scope, goal, effort)

    assert in_turn([failing, Strategy("delegates", delegates, 0), Strategy("late", fails, 0)], scope, GOAL, 0)
    assert scope.session.counts == {
        "fails": Count(2, 0, 6),
        "delegates": Count(1, 1, 7),
        "proves": Count(1, 1, 5),
    }


def test_work_is_counted_when_the_budget_ends_it(scope):
    scope.session.budget = 2
    with pytest.raises(OutOfBudget):
        in_turn([Strategy("fails", fails, 0)], scope, GOAL, 0)
    assert scope.session.counts == {"fails": Count(1, 0, 3)}


def test_a_search_tells_which_strategies_it_used():
    each = "for j in range(N)"
    claim, fact = f"sum(u[j] {each}) <= N", f"all(u[j] <= 1 {each})"
    goal = typed_goal(claim, [fact, "N >= 0"], {"N": "int", "u": "real[N]"})
    search = Search([goal.hypotheses] * 2, goal.claim, [], 600)
    assert search.up_to(2)
    counts = search.session.counts
    assert counts["termwise"].successes >= 1
    assert "integrands" not in counts
    assert 0 < sum(count.work for count in counts.values()) <= search.session.spent


def test_a_note_belongs_to_one_scope_and_a_chore_is_done_for_those_below(scope):
    note, chore, inner = Note(list), Chore(), scope.assuming(TRUE)
    note.of(scope).append(X)
    assert (note.of(scope), note.of(inner), Note(list).of(scope)) == ([X], [], [])
    assert [chore.first_time(place, X) for place in (scope, scope, inner)] == [True, False, False]
    assert [chore.first_time(place, ONE) for place in (inner, scope)] == [True, True]
    assert not Chore().is_done(scope, X)
