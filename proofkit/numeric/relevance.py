"""Which facts bear on a claim. It only orders the work."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import cycle

from flint import fmpq

from ..terms.kinds.row import FUNCTION
from ..terms.term import (
    ZERO,
    Term,
    along_axes,
    bare,
    conjunction,
    conjuncts,
    new_indices,
    node,
    substitute,
    with_sizes,
)
from .sampler import Sampler
from .unroll import can_unroll

MAX_TRIED = 120  # nodes of a fact that is tried at points
TRIES = 6

_PATTERNS = ((-3,), (0,), (5, -2), (-2, 5), (40,))
_SIDES = {"eq": (0, 0), "ge": (1, -1), "gt": (1, -1), "le": (-1, 1), "lt": (-1, 1)}


@cache
def mentioned(formula: Term) -> frozenset[Term]:
    """Its variables, with the sizes of its arrays."""
    return with_sizes(formula.free)


@cache
def pieces(fact: Term) -> tuple[Term, ...]:
    """A fact about each index, as one for each set of arrays that its conjuncts speak of."""
    whole = bare(fact)
    groups: dict[frozenset[Term], list[Term]] = defaultdict(list)
    for part in conjuncts(bare(whole.args[4])) if whole.op == "all" else ():
        groups[frozenset(v for v in part.free if v.data.shape)].append(part)
    if len(groups) < 2:
        return (fact,)
    return tuple(node("all", *whole.args[:4], conjunction(group)) for group in groups.values())


@cache
def _push(fact: Term, variable: Term) -> int | None:
    """1 if the fact only wants the variable to be large, -1 if small, and 0 if it gives its value."""
    fact = bare(fact)
    if fact.op == "forall" and any(v.type == FUNCTION for v in fact.free):
        return None  # a bound on all its values says that a function is bounded
    if fact.op in ("all", "forall", "implies", "given"):
        return _push(fact.args[-1], variable)
    if fact.op == "and":
        pushes = {_push(part, variable) for part in fact.args if variable in part.free}
        return pushes.pop() if len(pushes) == 1 else None
    for position, push in enumerate(_SIDES.get(fact.op, ())):
        lone, other = bare(fact.args[position]), fact.args[1 - position]
        if (lone.args[0] if lone.op == "read" else lone) is variable and not (
            push and variable in other.free
        ):
            return push
    return None


@cache
def _is_always_met(fact: Term, variable: Term) -> bool:
    """Whether a value is found for the variable, each time that the others are given some of any sign."""
    if fact.size > MAX_TRIED or not can_unroll(fact):
        return False
    others = [v for v in sorted(fact.free) if v is not variable]
    outer, inner = Sampler((), others), Sampler([fact], ())
    reals = [v for v in others if not (v.data.shape or v.data.integer)]
    shape = variable.data.shape
    at_zero = substitute(fact, {variable: along_axes("array", new_indices(len(shape), fact), shape, ZERO)})
    at_rest = Sampler([at_zero], ())
    for values in _PATTERNS:
        start = outer.complete({v: fmpq(value) for v, value in zip(reals, cycle(values), strict=False)})
        if start is None or all(s.complete(start) is None for s in (at_rest, *[inner] * TRIES)):
            return False
    return True


def _can_absorb(variable: Term, facts: Sequence[Term]) -> bool:
    """Whether some value of it is likely to meet all that is said of it, whatever the others are."""
    if len(facts) == 1:
        (fact,) = facts
        return variable in fact.free and (_push(fact, variable) is not None or _is_always_met(fact, variable))
    pushes = {_push(fact, variable) for fact in facts}
    if pushes == {0}:  # a recurrence and its start
        return bool(variable.data.shape) and len(facts) == 2 and sum(bool(f.height) for f in facts) == 1
    return pushes in ({1}, {-1})


def _occurrences(facts: Iterable[Term]) -> dict[Term, list[Term]]:
    found: dict[Term, list[Term]] = defaultdict(list)
    for fact in facts:
        for variable in mentioned(fact):
            found[variable].append(fact)
    return found


def constrained(facts: Sequence[Term]) -> frozenset[Term]:
    """The variables that cannot absorb what is said of them."""
    return frozenset(v for v, own in _occurrences(facts).items() if not _can_absorb(v, own))


def linked(facts: Sequence[Term], start: Iterable[Term], apart: frozenset[Term] = frozenset()) -> list[Term]:
    """The facts that a chain of shared variables, other than those set apart, joins to the start."""
    occurrences, reached, waiting = _occurrences(facts), set[Term](), list(start)
    while waiting:
        for fact in occurrences.pop(waiting.pop(), ()):
            if fact not in reached:
                reached.add(fact)
                waiting += mentioned(fact) - apart
    return [fact for fact in facts if fact in reached]


def bearing_on(anchors: frozenset[Term], facts: Sequence[Term]) -> list[Term]:
    """The facts that may constrain these variables: all but those that another variable can absorb."""
    if not anchors:
        return list(facts)
    occurrences, dropped = _occurrences(facts), set[Term]()
    waiting = sorted(occurrences.keys() - anchors)
    while waiting:
        variable = waiting.pop()
        own = [fact for fact in occurrences[variable] if fact not in dropped]
        if own and _can_absorb(variable, own):
            dropped.update(own)
            waiting += sorted(frozenset().union(*map(mentioned, own)) - anchors)
    kept = set(linked([fact for fact in facts if fact not in dropped], anchors))
    return [fact for fact in facts if fact in kept or not fact.free]
