"""A worker's jobs on a mutant that is proved: is it false all the same, and does it say anything new?"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ..advice.explain import values_of
from ..clock import cpu_time
from ..errors import InternalError
from ..kernel.counterexample import opened
from ..kernel.witness import status
from ..notation.printer import show
from ..numeric.spot import Pursuit, hunt
from ..read.outline import Outline
from ..settle.claims import Question
from ..terms.evaluate import Point
from ..terms.term import TRUE, Term, bare, conjunction, make, node, variables

TRIES, WORK = 60, 300_000  # of the hunt, and of the pursuit after it
COMPARED = 12  # points


def hunt_counterexample(question: Question) -> Iterator[bool]:
    """A claim that is proved at once is otherwise only spot-checked."""
    premises, matrix = opened(question.claim)
    deadline = cpu_time() + question.seconds
    conditions = [*question.hypotheses, *premises]
    found = hunt(conditions, matrix, (), question.points, TRIES, deadline)
    if found := found or Pursuit(conditions, matrix, (), deadline).go_on(WORK):
        raise InternalError(
            f"a proved mutant is {found.verdict} at {values_of(found.point)}: {show(question.claim)}"
        )
    yield True


def _margin(comparison: Term) -> Term:
    return node("sub", *(comparison.args if comparison.op in ("ge", "gt") else reversed(comparison.args)))


def _looser(old: Term, new: Term) -> Term | None:
    """Says that each inequality of `new` has at least the margin that it has in `old`."""
    old, new = bare(old), bare(new)
    if old is new:
        return TRUE
    if old.op != new.op or len(old.args) != len(new.args):
        return None
    if old.op in ("lt", "le", "ge", "gt"):
        return node("le", _margin(old), _margin(new))
    if old.op in ("and", "or"):
        return _all_looser(old.args, new.args)
    if old.op in ("all", "implies") and old.args[:-1] == new.args[:-1]:
        inner = _looser(old.args[-1], new.args[-1])
        return None if inner is None else make(old.op, (*old.args[:-1], inner))
    return None


def _all_looser(old: Sequence[Term], new: Sequence[Term]) -> Term | None:
    parts = [part for part in map(_looser, old, new) if part is not None]
    return conjunction(parts) if len(old) == len(new) == len(parts) else None


def says_less(original: Outline, mutant: Outline) -> Term | None:
    """Says that the mutant assumes more, or concludes less. None if they are the same or do not compare."""
    old, new = ([link.formula for c in o.conclusion for link in c.links] for o in (original, mutant))
    condition = _all_looser([*old, *mutant.hypotheses], [*new, *original.hypotheses])
    return None if condition is TRUE else condition


def holds_throughout(condition: Term, points: Sequence[Point]) -> Iterator[bool]:
    usable = [point for point in points if point.keys() >= set(variables(condition))]
    chosen = usable[:: 1 + len(usable) // COMPARED]
    yield bool(chosen) and all(status((), condition, point) == "holds" for point in chosen)
