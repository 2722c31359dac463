"""Guesses at series, improper integrals, limits and derivatives, to suggest points. None is an enclosure.

`Undefined` here means only that the term seems not to exist.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import pairwise
from typing import Any

from flint import arb, ctx, fmpq

from ..terms.evaluate import State, Undefined, Unsure
from ..terms.kinds.functions import FUNCTIONS
from ..terms.kinds.row import NUMBER
from ..terms.term import INFINITY, ONE, RANGED, RELATIONS, ZERO, Term, bare, substitute, subterms
from ..terms.text import fill

BITS = 320
REACH = 4.5  # of the double exponential rule, whose last node is then within 10⁻⁶⁰ of a finite end
LEVELS = (3, 4, 5)  # its steps are 2 to the minus these
GOOD, POOR = 1e-10, 1e-2  # relative errors
ROUGH = 1e-3  # the least that is assumed where the rule converges slowly, as it does across a kink
LENGTHS = (8, 16, 32, 64, 128, 256)  # of partial sums
FAR = (40, 60)  # decay is judged at 2 to these, or to minus these from a finite end
MAX_WORK = 12_000  # for one guess, with those inside it
NEARNESS = (12, 28, 44)  # the distances to a target are about 2 to the minus these
FEW_TERMS = (5, 6, 7)  # likewise, where the length of a sum may grow

Curve = Callable[[arb], arb]
_OPERATIONS: dict[str, Callable[..., arb]] = {
    "add": lambda a, b: a + b,
    "sub": lambda a, b: a - b,
    "mul": lambda a, b: a * b,
    "div": lambda a, b: a / b,
    "neg": lambda a: -a,
    "inv": lambda a: 1 / a,
    "pow": lambda a, b: arb(int(b == 0)) if a == 0 and b >= 0 else a**b,
    "abs": abs,
    "relu": lambda a: a.max(arb(0)),
    "max": lambda a, b: a.max(b),
}


def _ball(number: Any) -> arb:
    return arb(number) if type(number) is fmpq else arb(number.value)


def _exact(ball: arb) -> fmpq:
    mantissa, exponent = ball.mid().man_exp()
    if abs(exponent) > 4 * BITS:
        raise Unsure
    return fmpq(mantissa) * fmpq(2) ** int(exponent)


def _curve(state: State, x: Term, term: Term) -> Curve:
    """The term as a function of x. The general evaluator is ten times as slow, and takes what is left."""
    term = bare(term)
    if x not in term.free:
        constant = _ball(state(term))
        return lambda _: constant
    if term is x:
        return lambda at: at
    row = FUNCTIONS.get(term.op)
    if row and row.unfold and row.meaning:
        return _curve(state, x, fill(row.meaning, *term.args))
    if term.op == "poly":
        return partial(_polynomial, term.data, [_curve(state, x, atom) for atom in term.args])
    if term.op in ("ite", "indicator") and (test := bare(term.args[0])).op in RELATIONS:
        left, right, yes, no = (
            _curve(state, x, part) for part in (*test.args, *(term.args[1:] or (ONE, ZERO)))
        )
        relation = getattr(operator, test.op)
        return lambda at: (yes if relation(left(at).mid(), right(at).mid()) else no)(at)
    operation = getattr(arb, row.arb) if row and row.arb else _OPERATIONS.get(term.op)
    if operation is None:
        return lambda at: _ball(state.bound(x, _exact(at))(term))
    first, *others = (_curve(state, x, arg) for arg in term.args)
    if not others:
        return lambda at: operation(first(at))
    second = others[0]
    return lambda at: operation(first(at), second(at))


def _polynomial(rows: Any, curves: list[Curve], at: arb) -> arb:
    atoms, total = [curve(at) for curve in curves], arb(0)
    for p, q, powers in rows:
        value = arb(p) / q
        for position, power in powers:
            value *= atoms[position] ** power
        total += value
    return total


def _is_tame(at: arb) -> bool:
    """Whether it is too far from the extremes for a lack of digits to explain a missing value."""
    return bool(abs(at) < 100 and not any(0 < abs(at - n) < 2.0**-14 for n in range(-2, 3)))


def _checked(state: State, binder: Term) -> Curve:
    curve, work = _curve(state, binder.args[0], binder.args[-1]), 1 + binder.args[-1].size // 16

    limit = state.meter.work + MAX_WORK

    def value(at: arb) -> arb:
        state.meter.work += work
        if state.meter.work > limit:
            raise Unsure
        if not (found := curve(at)).is_finite():
            raise Undefined(binder) if _is_tame(at) else Unsure
        return found

    return value


def _within(value: arb, error: arb, size: arb) -> arb:
    if not error <= POOR * size:
        raise Unsure
    return value + arb(0, (4 * error + GOOD * size).upper())


@cache
def _nodes(level: int, finite_ends: int) -> list[tuple[arb, arb]]:
    """Those that are new at this level, each with its weight, on (0, 1), (0, ∞) or the line."""
    count, nodes = int(REACH * 2**level), []
    for n in range(-count, count + 1):
        if level < LEVELS[0] or n % 2:
            t = arb(n) / 2**level
            u, du = t.sinh() * arb.pi() / 2, t.cosh() * arb.pi() / 2
            maps = (u.sinh(), u.cosh()), (u.exp(), u.exp()), ((1 + u.tanh()) / 2, 1 / (2 * u.cosh() ** 2))
            nodes.append((maps[finite_ends][0].mid(), maps[finite_ends][1] * du))
    return nodes


def _require_decay(term: Term, near: arb, far: arb) -> None:
    """For the size of its term times the distance to a finite end, or from the origin to an infinite one."""
    if far > GOOD and far > near * (1 - 1e-9):
        raise Undefined(term)


def _towards_ends(curve: Curve, start: arb, length: arb, finite_ends: int) -> Iterator[list[arb]]:
    """Each sum of a few neighbours keeps an oscillation from passing for decay."""
    ways = ((0, 1, 1), (0, 1, -1)), ((0, -1, 1), (0, 1, 1)), ((0, -1, 1), (1, -1, -1))
    for origin, outwards, sign in ways[finite_ends]:
        gaps = ([arb(2) ** (outwards * n) * (1 + arb(i) / 7) for i in range(4)] for n in FAR)
        yield [
            sum((abs(curve(start + length * (origin + sign * gap))) * gap for gap in own), arb(0))
            for own in gaps
        ]


def _integral(state: State, term: Term) -> arb:
    curve, ends = _checked(state, term), [_ball(state(end)) for end in term.args[1:3] if end.type == NUMBER]
    start = ends[0] if ends else arb(0)
    length = ends[1] - start if len(ends) == 2 else arb(1 if term.args[2] is INFINITY else -1)
    if length == 0:
        return length

    def heights(level: int) -> list[arb]:
        return [curve(start + length * at) * weight * abs(length) for at, weight in _nodes(level, len(ends))]

    found = heights(LEVELS[0] - 1)
    if term.args[0] in term.args[3].free and sum(height != 0 for height in found) in (0, 1, 2):
        raise Unsure  # a narrow bump may lie between the nodes
    for sizes in _towards_ends(curve, start, length, len(ends)):
        _require_decay(term, *sizes)
    cut, value = abs(found[0]) + abs(found[-1]), sum(found, arb(0)) / 2 ** (LEVELS[0] - 1)
    for level in LEVELS:
        found += heights(level)
        coarse, value = value, sum(found, arb(0)) / 2**level
        size = sum(map(abs, found), arb(0)) / 2**level
        if abs(value - coarse) <= GOOD * size:
            return _within(value, cut, size)
    return _within(value, ROUGH * size + abs(value - coarse) + cut, size)


def _accelerated(sums: list[arb]) -> list[arb]:
    """Aitken's method, for errors that fall by a steady factor."""
    steps = [b - a for a, b in pairwise(sums)]
    return [s - b * b / (b - a) for s, (a, b) in zip(sums[2:], pairwise(steps), strict=True)]


def _series(state: State, term: Term) -> arb:
    curve, start = _checked(state, term), state.whole(state(term.args[1]), term)
    terms: list[arb] = []
    for length in LENGTHS:
        terms += (curve(arb(start + n)) for n in range(len(terms), length))
        total, size = sum(terms, arb(0)), sum(map(abs, terms), arb(0))
        if length > LENGTHS[1] and (rest := sum(map(abs, terms[-length // 4 :]), arb(0))) <= GOOD * size:
            return _within(total, rest, size)
    near, far = (sum((abs(curve(arb(start + 2**n + i))) for i in range(4)), arb(0)) * 2**n for n in FAR)
    _require_decay(term, near, far)
    rates = [b / a for a, b in pairwise(terms[-3:])]
    if abs(rates[0] - rates[1]) < GOOD and abs(rates[1]) < 1:
        total += terms[-1] * rates[1] / (1 - rates[1])
        return _within(total, arb(0), size + abs(total))
    if not far > near / 2**BITS:  # the terms fall faster than any power, but have not yet begun to
        raise Unsure
    *_, coarse, value = _accelerated(_accelerated([sum(terms[:length], arb(0)) for length in LENGTHS]))
    return _within(value, ROUGH * abs(value - total) + 8 * abs(value - coarse), size)


def _settled(term: Term, values: list[arb]) -> arb:
    early, late = (abs(b - a) for a, b in pairwise(values))
    size = abs(values[-1]) + 1
    if late > POOR * size and late > early / 4:
        raise Undefined(term)
    error = late / 16 if late * 64 < early else late * 4
    if not error <= POOR**2 * size:
        raise Unsure
    return values[-1] + arb(0, (4 * error + GOOD * abs(values[-1])).upper())


def _approached(term: Term, curve: Curve, target: arb, sides: tuple[int, ...]) -> arb:
    """The factor keeps the points off the zeros of periodic terms."""
    nearness = FEW_TERMS if any(part.op in RANGED for part in subterms(term)) else NEARNESS
    first, *others = (
        _settled(term, [curve(target + side * arb(1.1) / 2**n) for n in nearness]) for side in sides
    )
    if not all(first.overlaps(other) for other in others):
        raise Undefined(term)
    return first


def _limit(state: State, term: Term) -> arb:
    curve, target = _checked(state, term), term.args[1]
    if target.type != NUMBER:
        return _approached(term, lambda at: curve(1 / at), arb(0), (1 if target is INFINITY else -1,))
    side = state.compare(state(term.args[2]), fmpq(0))
    return _approached(term, curve, _ball(state(target)), (side,) if side else (1, -1))


def _derivative(state: State, term: Term) -> arb:
    x, point, body = term.args
    curve, at, height = _checked(state, term), _ball(state(point)), _ball(state(substitute(body, {x: point})))
    return _approached(term, lambda step: (curve(at + step) - height) / step, arb(0), (1, -1))


_GUESSES = {"integral": _integral, "series": _series, "limit": _limit, "derivative": _derivative}


def estimate(state: State, term: Term) -> arb:
    """A ball that is likely to hold the term's value. The state's inexact numbers have to be balls."""
    with ctx.workprec(BITS):
        return _GUESSES[term.op](state, term)
