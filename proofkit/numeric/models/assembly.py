"""Puts a solution together again into a point, with a `lambda` for each function."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial, reduce
from typing import Any

from ...terms.evaluate import Point
from ...terms.kinds.row import FUNCTION
from ...terms.signatures import Signature, is_random
from ...terms.space import OUTCOME
from ...terms.term import ZERO, Term, node, num, substitute, var
from ...terms.values.maps import CHANCES
from .definitions import is_sequence
from .functions import PLACE, Value, shaped, total
from .noise import NoiseUnroller
from .plans import Plan
from .tidy import tidy

_NAMES = {"reals": "uvwxyz", "integers": "klmnpq"}


def _chosen(index: Term, options: Sequence[Term]) -> Term:
    """The option at that position."""
    if len({*options}) < 2:
        return options[0] if options else ZERO
    rows = reversed([*enumerate(options)][:-1])
    return reduce(
        lambda rest, row: node("ite", node("eq", index, num(row[0])), row[1], rest), rows, options[-1]
    )


def _function(unroller: NoiseUnroller, function: Term, kept: Sequence[int]) -> Term:
    signature = Signature.of(function)
    sorts = signature.parameters[: -1 if signature.is_random else None]
    parameters, arguments, reads = [], [], {}
    for n, sort in enumerate(sorts):
        shape = unroller.sizes(sort.args)
        name = _NAMES[sort.op][sum(s.op == sort.op for s in sorts[:n]) % 6]
        parameters.append(u := var(name, sort.op == "integers", tuple(map(num, shape)), serial=1))

        def holder(path: tuple[int, ...], u: Term = u, n: int = n) -> Term:
            found = PLACE if is_sequence(function) else var(f"?{n}{path}", u.data.integer, serial=-2)
            reads[found] = node("read", u, *map(num, path)) if path else u
            return found

        arguments.append(shaped(shape, holder))
    outcomes = [[num(n)] for n in kept] if signature.is_random else [[]]

    def value(shape: list[int], path: tuple[int, ...]) -> Term:
        if not shape:
            return _chosen(OUTCOME, [unroller.spelt(function, (*arguments, *o), path) for o in outcomes])
        index = var("i", True, serial=1 + len(path))
        return _chosen(index, [value(shape[1:], (*path, n)) for n in range(shape[0])])

    shape = unroller.sizes(signature.result.args)
    body = substitute(substitute(tidy(value(shape, ())), unroller.earlier), reads)
    body = substitute(body, unroller.written)
    for n in reversed(range(len(shape))):
        body = node("array", var("i", True, serial=1 + n), num(shape[n]), body)
    for u in reversed([*parameters, *[OUTCOME] * signature.is_random]):
        body = node("lambda", u, body)
    return body


def _plain(value: Value) -> Any:
    if isinstance(value, Term):
        return value.data if value.op == "num" else value
    return [*map(_plain, value)]


def assembled(plan: Plan, variables: Sequence[Term], values: Point) -> Point:
    """An unknown that has no value is 0."""

    def solution(unknown: Term) -> Term:
        value = values.get(unknown, ZERO)
        return value if isinstance(value, Term) else num(value)

    return written_out(NoiseUnroller(plan, solution), variables)


def _alike(unroller: NoiseUnroller, variables: Sequence[Term]) -> list[list[int]]:
    """The outcomes that no variable tells apart. A recurrence names its outcome, so they then stay apart."""
    random = [v for v in variables if is_random(v)]
    groups: dict[object, list[int]] = {}
    for n in range(len(unroller.outcomes)):
        is_named = any(map(unroller.is_recurrent, random))
        groups.setdefault(n if is_named else tuple(_function(unroller, v, [n]) for v in random), []).append(n)
    return [*groups.values()]


def written_out(unroller: NoiseUnroller, variables: Sequence[Term]) -> Point:
    point, groups = dict[Term, Any](), _alike(unroller, variables)
    for v in variables:
        if v.type == FUNCTION:
            point[v] = _function(unroller, v, [group[0] for group in groups])
        elif v.data.shape:
            point[v] = _plain(shaped(unroller.sizes(v.data.shape), partial(unroller.entry, v)))
        else:
            point[v] = _plain(unroller.number(v))
    if unroller.plan.factors:
        point[CHANCES] = _plain(tuple(total(unroller.chances[n] for n in group) for group in groups))
    return point | unroller.laws
