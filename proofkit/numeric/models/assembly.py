"""Puts a solution together again into a point, with a `lambda` for each function."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, reduce
from typing import Any

from ...terms.evaluate import Point
from ...terms.kinds.row import FUNCTION
from ...terms.signatures import Signature
from ...terms.space import OUTCOME
from ...terms.term import ONE, ZERO, Term, make, node, num, substitute, var
from ...terms.values.maps import CHANCES
from .definitions import is_sequence
from .functions import PLACE, Value, shaped
from .noise import NoiseUnroller
from .plans import Plan

_NAMES = {"reals": "uvwxyz", "integers": "klmnpq"}


@cache
def _tidy(term: Term) -> Term:
    """As a person would write its signs and numerals."""
    op, args = term.op, tuple(map(_tidy, term.args)) if term.op != "var" else ()
    if op in ("add", "sub") and (opposite := _unsigned(args[1])) is not None:
        return node("sub" if op == "add" else "add", args[0], opposite)
    if op == "add" and args[0] is ZERO:
        return args[1]
    if op == "sub" and args[0] is ZERO:
        return _tidy(node("mul", num(-1), args[1]))
    if op == "mul" and args[1].op == "num":
        args = args[::-1]
    if op == "mul" and args[0].op == "num" and args[1].op == "mul" and args[1].args[0].op == "num":
        return _tidy(node("mul", num(args[0].data * args[1].args[0].data), args[1].args[1]))
    if op == "mul" and args[0].op == "num" and abs(args[0].data) == 1:
        return args[1] if args[0] is ONE else node("neg", args[1])
    return args[1] if op == "ite" and args[1] is args[2] else make(op, args, term.data)


def _unsigned(term: Term) -> Term | None:
    """Its negative, if it is written with a minus sign."""
    if term.op == "num":
        return num(-term.data) if term.data < 0 else None
    if term.op in ("mul", "div") and (first := _unsigned(term.args[0])) is not None:
        return node(term.op, first, term.args[1])
    return term.args[0] if term.op == "neg" else None


def _chosen(index: Term, options: Sequence[Term]) -> Term:
    """The option at that position."""
    if len({*options}) < 2:
        return options[0] if options else ZERO
    rows = reversed([*enumerate(options)][:-1])
    return reduce(
        lambda rest, row: node("ite", node("eq", index, num(row[0])), row[1], rest), rows, options[-1]
    )


def _function(unroller: NoiseUnroller, function: Term) -> Term:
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
    outcomes = [[num(n)] for n in range(len(unroller.outcomes))] if signature.is_random else [[]]

    def value(shape: list[int], path: tuple[int, ...]) -> Term:
        if not shape:
            return _chosen(OUTCOME, [unroller.applied(function, (*arguments, *o), path) for o in outcomes])
        index = var("i", True, serial=1 + len(path))
        return _chosen(index, [value(shape[1:], (*path, n)) for n in range(shape[0])])

    shape = unroller.sizes(signature.result.args)
    body = substitute(substitute(value(shape, ()), unroller.earlier), reads)
    body = _tidy(substitute(body, unroller.written))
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

    unroller, point = NoiseUnroller(plan, solution), {}
    for v in variables:
        if v.type == FUNCTION:
            point[v] = _function(unroller, v)
        elif v.data.shape:
            point[v] = _plain(shaped(unroller.sizes(v.data.shape), lambda path, v=v: unroller.entry(v, path)))
        else:
            point[v] = _plain(unroller.number(v))
    if plan.factors:
        point[CHANCES] = _plain(tuple(unroller.chances))
    return point | unroller.laws
