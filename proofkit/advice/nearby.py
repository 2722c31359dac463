"""Statements near a false one. They come in families, each from the nearest to the farthest."""

from __future__ import annotations

import math
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal

from flint import fmpq

from ..errors import TooLarge
from ..kernel.definedness import defined
from ..kernel.normal import polynomial
from ..notation.printer import SIGNS, show
from ..numeric.equations import degree
from ..numeric.floats import Rough, Trial
from ..terms.evaluate import Point, Undefined, Unsure
from ..terms.kinds.row import FUNCTION
from ..terms.meter import Meter
from ..terms.term import (
    ONE,
    RANGED,
    RELATIONS,
    TRUE,
    ZERO,
    Term,
    along_axes,
    bare,
    conjuncts,
    make,
    new_indices,
    node,
    num,
    shown,
    subterms,
    var,
    variables,
)

MAX_RESIDUAL = 4  # monomials
MAX_NUMERALS = 12  # in one comparison
MAX_BOUND = 16  # nodes of a hypothesis that is tightened
MAX_SIZE = 400  # nodes of a comparison that is edited

_WHOLE = [*range(33), 40, 50, 64, *(n * 10**k for k in range(2, 7) for n in (1, 2, 5))]
_ROUND = [fmpq(1, n) for n in (1000, 100, 10, 4, 3, 2)] + [fmpq(n) for n in (0, 1, 2, 3, 4, 5, 10, 100, 1000)]
_FLIPPED = {
    "lt": ("gt", "ge"),
    "le": ("ge",),
    "ge": ("le",),
    "gt": ("lt", "le"),
    "eq": ("le", "ge"),
    "ne": (),
}
_WEAKER = {"lt": "le", "gt": "ge"}
_STRICTER = {"le": "lt", "ge": "gt"}
_OPPOSITE = {"add": "sub", "sub": "add", "floor": "ceil", "ceil": "floor", "max": "min", "min": "max"}
_HOLE = shown("□", ZERO)


@dataclass(frozen=True)
class Nearby:
    """The claim holds where the condition does. One of the two is new."""

    distance: float
    words: Callable[[], str]
    claim: Term
    condition: Term = TRUE
    oddness: float = 0  # adds to its distance, but does not hold up the rest of its family
    edge: tuple[Term, fmpq] | None = None  # the value of a variable at which the condition only just holds


Family = Iterator[Nearby]
Place = tuple[Term, Callable[[Term], Term]]  # a part, and how to put another there


def _places(term: Term) -> Iterator[Place]:
    """The parts that are printed as they stand: not those inside a name, an index or a range."""
    yield term, lambda new: new
    if term.op in ("shown", "read", "given") or (term.height and term.op in ("forall", "exists", "prob")):
        return
    for n in [4] if term.op in RANGED else range(len(term.args)):
        for part, put in _places(term.args[n]):

            def outer(new: Term, n: int = n, put: Callable[[Term], Term] = put) -> Term:
                return make(term.op, (*term.args[:n], put(new), *term.args[n + 1 :]), term.data)

            yield part, outer


def _text(template: str, *terms: Term) -> Callable[[], str]:
    return lambda: template.format(*map(show, terms))


def _numeral(value: fmpq, like: Term = ZERO) -> Term:
    """As a decimal, if it replaces one or is shorter that way."""
    text = f"{float(value):.8g}"
    is_exact = fmpq(*Decimal(text).as_integer_ratio()) == value
    is_decimal = is_exact and value.q > (1 if like.op == "shown" else 5)
    return shown(text.replace("-", "−", value < 0), num(value)) if is_decimal else num(value)


def _other_numerals(value: fmpq, rising: bool) -> list[tuple[float, fmpq]]:
    """Round numbers on one side of a positive one, each with its distance."""
    scale = fmpq(10) ** math.floor(math.log10(float(value)))
    options = {scale * n for n in (*range(1, 11), 20, 50, 100)} | {scale * fmpq(n, 10) for n in (1, 2, 5)}
    options |= {value * factor for n in (2, 3, 4) for factor in (fmpq(n), fmpq(1, n))}
    if value.q == 1:
        options = {x for x in options if x.q == 1} | {value + n for n in range(-8, 9)} | {fmpq(1, 2)}
    else:
        options |= {scale * fmpq((value / scale * k).floor() + n, k) for n in (0, 1) for k in (10, 100)}
    kept = (x for x in options if x > 0 and x != value and (x > value) == rising)
    return sorted((abs(math.log(float(x / value))) + (x.q != 1 and value.q == 1), x) for x in kept)


def _renumbered(formula: Term) -> Iterator[list[tuple[float, Term, Term, Term]]]:
    """For each numeral and direction: the distance, the old and the new numeral, and the new formula."""
    numerals = [(part, put) for part, put in _places(formula) if bare(part).op == "num"]
    parts = [part for part, _ in _places(formula)]
    for old, put in numerals[-MAX_NUMERALS:]:
        if not 1e-30 < float(value := bare(old).data) < 1e30:
            continue
        parent = next(t for t in subterms(put(_HOLE)) if _HOLE in t.args)
        # A slip is most often in a factor or a bound. An exponent, or the 1 in 1 − p, is seldom to blame.
        is_exponent = parent.op == "pow" and parent.args[1] is _HOLE
        # Nor is one place of an expression that recurs.
        recurs = parts.count(make(parent.op, tuple(old if a is _HOLE else a for a in parent.args))) > 1
        doubt = 2 if is_exponent or recurs or (value == 1 and parent.op not in RELATIONS) else 0
        for rising in (True, False):
            others = _other_numerals(value, rising)[: 1 if doubt else None]
            yield [(far + doubt, old, _numeral(x, old), put(_numeral(x, old))) for far, x in others]


# Changes to the comparison that failed


def edits(claim: Term, failed: Term) -> Iterator[Family]:
    put = next((put for part, put in _places(claim) if part is failed), None) if claim.size < 10**4 else None
    if put is None:
        return
    op, (left, right) = failed.op, failed.args
    for other in (*([_WEAKER[op]] if op in _WEAKER else ()), *_FLIPPED[op]):
        distance = 0 if other == _WEAKER.get(op) else 2.6 if op == "eq" else 0.5 + 0.1 * (other in _STRICTER)
        yield iter(
            [
                Nearby(
                    distance,
                    _text(f"holds with {SIGNS[other]} for {SIGNS[op]}"),
                    put(node(other, left, right)),
                )
            ]
        )
    if failed.size > MAX_SIZE * 10:
        return
    parts = [part for part, _ in _places(failed)]

    def changed(distance: float, old: Term, new: Term, result: Term) -> Nearby:
        where = "" if parts.count(old) == 1 else ": {2}"
        return Nearby(distance, _text("holds with {0} for {1}" + where, new, old, result), put(result))

    for family in _renumbered(failed):
        yield (changed(1 + far, *rest) for far, *rest in family)
    for old, swap in _places(failed) if len(parts) < MAX_SIZE else ():
        if old.op in _OPPOSITE and (op == "eq" or old.op not in ("add", "sub")):
            new = node(_OPPOSITE[old.op], *old.args)
            yield iter([changed(1.2, old, new, swap(new))])
        if op == "eq" and old.op in ("add", "sub") and swap(old.args[0]).free == failed.free:
            words = _text("holds without the term {0}", old.args[1])
            yield iter([Nearby(1.4, words, put(swap(old.args[0])))])
    if op == "eq" and (residual := _residual(left, right)) is not None:
        words = _text("left side − right side = {0}", residual)
        yield iter([Nearby(2, words, put(node("eq", node("sub", left, right), residual)))])
    yield from _rescaled(failed, put)


def _residual(left: Term, right: Term) -> Term | None:
    """The difference of two sides, if enough cancels for it to be news."""
    with suppress(TooLarge):
        gap = polynomial(node("sub", left, right))
        total = sum(len(polynomial(side).terms) for side in (left, right))
        if 0 < len(gap.terms) <= min(MAX_RESIDUAL, total / 2):
            return gap.term
    return None


def _rescaled(failed: Term, put: Callable[[Term], Term]) -> Iterator[Family]:
    """A factor that is missing from one side: a number, a size or its root; or else a missing root."""
    if failed.op == "ne" or any(bare(side) is ZERO for side in failed.args):
        return
    n = 0 if failed.op in ("ge", "gt") else 1
    side, name = failed.args[n], ("left", "right")[n]

    def with_side(distance: float, words: Callable[[], str], new: Term) -> Nearby:
        return Nearby(
            distance, words, put(node(failed.op, *(new if k == n else failed.args[k] for k in (0, 1))))
        )

    def times(factors: Sequence[Term], distance: float) -> Family:
        for rank, factor in enumerate(factors):
            words = _text(f"holds with the {name} side multiplied by {{0}}", factor)
            yield with_side(distance + rank / 4, words, node("mul", factor, side))

    yield times([num(2), num(3), num(4), num(8)], 2.2)
    if failed.op == "eq":
        yield times([num(-1), num(fmpq(1, 2))], 1.9)
    lengths = {t.args[2] for t in subterms(failed) if t.op in RANGED and t.args[2].free <= failed.free}
    for length in sorted(size for size in lengths if size.free):
        yield times([node("sqrt", length), length], 2.4)
    yield iter([with_side(2.3, _text(f"holds with the square root of the {name} side"), node("sqrt", side))])


# Further hypotheses


def conditions(
    hypotheses: Sequence[Term], claim: Term, witness: Point, is_undefined: bool, meter: Meter
) -> Iterator[Family]:
    template = "needs {0}" if is_undefined else "holds for {0}"
    # To bound the one variable of a linear claim is to assume the claim.
    linear = [] if is_undefined else [t.free & claim.free for t in subterms(claim) if _is_linear(t)]

    def assuming(distance: float, condition: Term) -> Family:
        if not any(used and used <= condition.free for used in linear):
            yield Nearby(distance, _text(template, condition), claim, condition)

    def ladder(v: Term, op: str, values: Iterable[fmpq], distance: float) -> Family:
        nudge = fmpq(1 if op == "ge" else -1, 10**6)
        for value in sorted(values, reverse=op == "le"):
            oddness = 0 if value == 0 or v.data.integer else 0.4 if value == 1 else 0.8
            for relation, edge in ((op, value), (_STRICTER[op], value + nudge))[: 1 if v.data.integer else 2]:
                for found in assuming(distance, _everywhere(v, relation, _numeral(value))):
                    yield replace(found, oddness=oddness, edge=None if v.data.shape else (v, edge))

    mentioned = {t.data for t in subterms(claim, *hypotheses) if t.op == "num" and t.data.height_bits() < 12}
    sizes = {s for v in variables(claim, *hypotheses) for size in v.data.shape for s in size.free}
    for v in (v for v in variables(claim, *hypotheses) if v.type != FUNCTION):
        distance = 0.6 + 0.5 * (v not in claim.free)
        if v.data.shape:
            yield ladder(v, "ge", [ZERO.data], distance + 0.3)
            yield ladder(v, "le", [ONE.data], distance + 0.6)
            yield assuming(distance + 0.4, _everywhere(v, "ne", ZERO))
            continue
        steps = {*map(fmpq, _WHOLE)} if v.data.integer else {*_ROUND, *mentioned}
        steps |= {-x for x in steps if x.q <= 2 and x < 3}
        if v.data.integer and v not in sizes:
            steps |= set(_turning_points(claim, witness, v, meter))
        yield ladder(v, "ge", steps, distance)
        yield ladder(v, "le", [x for x in steps if x > 2 or v not in sizes], distance + 0.3 + (v in sizes))
        if isinstance(value := witness.get(v), fmpq) and value.height_bits() < 20:
            yield assuming(distance + 0.05, node("ne", v, num(value)))
    for part in conjuncts(defined(claim)) if is_undefined else ():
        if part.free and part.size < MAX_SIZE:
            yield assuming(1.5, _at_fault(part, witness, meter))
    for bound in (part for h in hypotheses for part in conjuncts(h)):
        # A longer hypothesis could be edited into the claim.
        if bound.op in ("lt", "le", "ge", "gt") and len(bound.free) > 1 and bound.size < MAX_BOUND:
            if bound.op in _STRICTER:
                yield assuming(0.7, node(_STRICTER[bound.op], *bound.args))
            for family in _renumbered(bound):
                yield (found for far, _, _, new in family for found in assuming(1 + far, new))


def _holds(formula: Term, point: Point, meter: Meter) -> bool:
    with suppress(Undefined, Unsure):
        return bool(Trial(point, Rough, meter)(formula))
    return False


def _at_fault(condition: Term, witness: Point, meter: Meter) -> Term:
    """Of the conditions under a quantifier, the first that fails."""
    for part, put in _places(condition):
        if part.op == "and":
            return next((put(a) for a in part.args if not _holds(put(a), witness, meter)), condition)
    return condition


def _turning_points(claim: Term, witness: Point, v: Term, meter: Meter) -> Iterator[fmpq]:
    """On each side of the witness, a whole value at which the claim has just begun to hold."""
    for direction in (1, -1) if isinstance(witness.get(v), fmpq) else ():

        def holds(steps: int, direction: int = direction) -> bool:
            return _holds(claim, {**witness, v: witness[v] + direction * steps}, meter)

        if far := next((4**k for k in range(12) if holds(4**k)), None):
            yield witness[v] + direction * bisect_left(range(far), True, far // 4, key=holds)


def _is_linear(comparison: Term) -> bool:
    def plain(term: Term) -> Term:
        term = bare(term)
        return (
            var(term.args[0].data.name)
            if term.op == "read"
            else make(term.op, tuple(map(plain, term.args)), term.data)
        )

    if comparison.op not in RELATIONS or comparison.height or comparison.size > MAX_SIZE:
        return False
    return degree(node("sub", *map(plain, comparison.args))) <= 1


def _everywhere(v: Term, op: str, bound: Term) -> Term:
    """A comparison of a number, or of each entry of an array."""
    indices = new_indices(len(v.data.shape), v)
    return along_axes(
        "all", indices, v.data.shape, node(op, node("read", v, *indices) if indices else v, bound)
    )
