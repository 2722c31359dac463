"""How the steps of a lemma hang together: the links of a chain, and the blocks around them."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from ..judge.results import FormalStep, StepResult
from ..notation.visible import continues, seen
from ..terms.term import TRUE, Term, variables


class Opening(NamedTuple):
    """The start of a block: its arbitrary variables, and its condition."""

    variables: tuple[Term, ...]
    guard: Term


def formal(step: StepResult) -> FormalStep:
    assert step._formal is not None
    return step._formal


def openings(step: FormalStep) -> list[Opening]:
    """Those of the blocks around a step, from the outside."""
    free = variables(*step.guards, step.formula)
    local = sorted((v for v in free if v.data.serial > 0), key=lambda v: v.data.serial)
    found = []
    for guard in (guard for guard in step.guards if guard is not TRUE):
        found.append(Opening(tuple(v for v in local if v in guard.free), guard))
        local = [v for v in local if v not in guard.free]
    return found + [Opening(tuple(local), TRUE)] * bool(local)


def _is_link(before: StepResult, step: StepResult) -> bool:
    first, second = before._formal, step._formal
    if first is None or second is None:  # a link of a document that could not be read
        return False
    if first.caption or second.caption or openings(first) != openings(second):
        return False
    # That one step ends in 0 and the next begins with it does not make them a chain.
    return continues(first.formula, second.formula) and (
        left_side(step).op != "num" or before.line == step.line
    )


def left_side(step: StepResult) -> Term:
    return seen(formal(step).formula).args[0]


def chains(steps: Sequence[StepResult]) -> list[list[StepResult]]:
    """Each is one step, or the links of a calculation."""
    found = [[step] for step in steps[:1]]
    for before, step in pairwise(steps):
        if _is_link(before, step):
            found[-1].append(step)
        else:
            found.append([step])
    return found
