"""Settles a self-contained goal."""

from __future__ import annotations

import time
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from ..advice.explain import values_of
from ..errors import InputError, InternalError
from ..kernel.verdict import verdict
from ..notation.names import names_for
from ..notation.printer import naming, show, statement
from ..read.goal_input import Goal
from ..settle.claims import Outcome, Question, settle
from ..settle.workers import SHELF, Worker
from ..terms.build.variables import implied_by_sorts
from ..terms.term import TRUE
from .jobs import Jobs
from .results import GoalResult, Statement
from .team import on_team


def settle_goal(identity: Any, goal: Goal | InputError, worker: Worker, seconds: float) -> GoalResult:
    if isinstance(goal, InputError):
        return GoalResult(identity, "error", message=str(goal))
    worker.begin()
    worker.wait_until_ready()
    start = time.monotonic()
    result = GoalResult(identity, "unknown", statement(goal.variables, goal.hypotheses, goal.claim))
    result._formal = Statement(goal.variables, goal.hypotheses, [goal.claim])
    try:
        _settle(goal, worker, seconds, result)
    except InternalError as error:
        result.verdict, result.message = "error", f"internal error, please report it:\n{error}"
    result.seconds = time.monotonic() - start
    return result


def settle_goals(
    goals: Iterable[tuple[Any, Goal | InputError]], team: Sequence[Worker], seconds: float
) -> Iterator[GoalResult]:
    """In their order, with each worker on one goal at a time."""
    return on_team(team, lambda item, worker: settle_goal(*item, worker, seconds), goals)


def _settle(goal: Goal, worker: Worker, seconds: float, result: GoalResult) -> None:
    hypotheses = list(dict.fromkeys([*implied_by_sorts(goal.variables), *goal.hypotheses]))
    others = [goal.claim, *goal.variables]
    jobs = Jobs(worker, seconds / 2)
    instances = jobs.instances(hypotheses, others, [])
    if decided := verdict(hypotheses, TRUE, instances.contradiction):
        result.verdict = decided
        return
    jobs.seconds = left = max(seconds - instances.seconds, seconds / 2)
    question = Question(hypotheses, goal.claim, [hypotheses] * 2, instances.points, left, goal.variables)
    outcome = jobs.attempt("the check of the claim", settle, question, SHELF) or Outcome()
    result.samples, result.message = (
        outcome.samples,
        outcome.note or ("" if outcome.counterexample else worker.stopped),
    )
    result.repairs, result.stuck_at = outcome.repairs, outcome.stuck_at
    decided = verdict(hypotheses, goal.claim, outcome.counterexample or outcome.theorem)
    result.verdict = decided or ("tested" if outcome.samples else "unknown")
    if decided and outcome.counterexample:
        result.failure, result.witness = outcome.failure, values_of(outcome.counterexample.point)
    elif jobs.unfinished:
        result.verdict, result.message = "unknown", jobs.unfinished
    elif decided and outcome.theorem:
        with naming(names_for(*goal.variables, *goal.hypotheses, goal.claim)):
            result.unused = [show(h) for h in goal.hypotheses if h not in outcome.theorem.hypotheses]
        result.example = None if instances.example is None else values_of(instances.example)
