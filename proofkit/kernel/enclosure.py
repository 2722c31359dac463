"""Confirms the sign of a term on a box, by bisection with intervals and Taylor's theorem in Arb.

The coordinates of a box are any terms, and the claim is evaluated as it is written. So it is the search
that chooses a shape in which intervals lose little.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from math import prod
from typing import Any

from flint import arb, arb_series, ctx, fmpq

from ..errors import Rejected
from ..terms.term import ONE, ZERO, Term, conjunction, implication, node, num

BITS = 128
ORDER = 10  # terms of a Taylor series
MAX_WORK = 400_000  # operations on intervals and series
MAX_DEPTH = 44  # bisections of one coordinate

INFINITY = arb.pos_inf()
Interval = tuple[arb, arb]  # with exact ends, which may be infinite
Limits = tuple[fmpq | None, fmpq | None]
_LINE = (-INFINITY, INFINITY)
_RISING = ("exp", "log", "atan", "asin", "erf", "floor")


class Unconfirmed(Rejected):
    """`box` is where bisection came to its end, if it did, and `work` is what that took."""

    def __init__(self, box: Mapping[Term, Limits], work: int) -> None:
        super().__init__("Arb does not confirm the claim on the box")
        self.box, self.work = box, work


def _hull(values: Iterable[arb]) -> Interval:
    ends: list[arb] = []
    for value in values:
        if not (value.is_finite() or abs(value) == INFINITY):
            return _LINE
        ends += (value.lower(), value.upper()) if value.is_finite() else (value,)
    return min(ends), max(ends)


def _times(a: Interval, b: Interval) -> Interval:
    return _hull(arb(0) if x == 0 or y == 0 else x * y for x in a for y in b)


def _size(a: Interval) -> Interval:
    return max(arb(0), a[0], -a[1]), max(-a[0], a[1])


def _power(a: Interval, n: int) -> Interval:
    return a if n == 1 else _hull(x if abs(x) == INFINITY else x**n for x in (a if n % 2 else _size(a)))


def _image(op: str, a: Interval) -> Interval:
    """Under a rising function. Where Arb has no value at an end, there is no bound on that side."""
    low, high = (getattr(x, op)() for x in a)
    return (_hull([low])[0] if low.is_finite() else -INFINITY), _hull([high])[1]


class Evaluation:
    """Encloses terms on one box. `assumed` gathers the conditions under which the enclosures hold."""

    def __init__(self, box: Mapping[Term, Limits]) -> None:
        self.assumed: set[Term] = set()
        self.work = 0
        self.ranges = {
            term: _hull([-INFINITY if low is None else arb(low), INFINITY if high is None else arb(high)])
            for term, (low, high) in box.items()
        }

    def range(self, term: Term) -> Interval:
        if term not in self.ranges:
            self.work += 2 * len(term.data) if term.op == "poly" else 1
            self.ranges[term] = self._range(term)
        return self.ranges[term]

    def _inside(self, op: str, term: Term) -> Interval:
        """The range of a term that has to be positive, or at least 0."""
        low, high = self.range(term)
        if not (low > 0 or (op == "ge" and low == 0)):
            self.assumed.add(node(op, term, ZERO))
        return max(low, arb(0)), max(high, arb(0))

    def _range(self, term: Term) -> Interval:
        op, args = term.op, term.args
        if op in ("num", "pi"):
            return _hull([arb(term.data) if op == "num" else arb.pi()])
        if op == "poly":
            low = high = arb(0)
            for p, q, powers in term.data:
                part = _hull([arb(fmpq(p, q))])
                for i, n in powers:
                    part = _times(part, _power(self.range(args[i]), n))
                low, high = low + part[0], high + part[1]
            return _hull([low, high])
        if op == "pow":
            exponent = self.range(args[1])
            base = self._inside("ge" if exponent[0] > 0 else "gt", args[0])
            return _image("exp", _times(exponent, _image("log", base)))
        if op == "log":
            return _image(op, self._inside("gt", args[0]))
        if op not in (*_RISING, "inv", "abs", "relu", "max", "sin", "cos", "gamma"):
            return _LINE
        low, high = a = self.range(args[0])
        match op:
            case "inv" if low >= 0 or high <= 0:
                if low == 0 or high == 0:
                    self.assumed.add(node("ne", args[0], ZERO))
                return _hull((INFINITY if low >= 0 else -INFINITY) if x == 0 else 1 / x for x in a)
            case "abs":
                return _size(a)
            case "relu" | "max":
                other = self.range(args[1] if op == "max" else ZERO)
                return max(low, other[0]), max(high, other[1])
            case "asin" | "erf" | "sin" | "cos":
                if op == "asin" and (low < -1 or high > 1):
                    self.assumed.update(node("le", *pair) for pair in ((num(-1), args[0]), (args[0], ONE)))
                    a = max(low, arb(-1)), min(high, arb(1))
                low, high = _image(op, a) if op in _RISING else _hull([getattr(low.union(high), op)()])
                limit = arb(2 if op == "asin" else 1)
                return max(low, -limit), min(high, limit)
            case "gamma":
                return _hull([low.union(high).gamma()]) if low > 0 else _LINE
        return _LINE if op == "inv" else _image(op, a)

    def series(self, term: Term, known: dict[Term, Any]) -> Any:
        """Raises `ArithmeticError` unless the term is analytic on the balls in `known`."""
        if term not in known:
            self.work += len(term.data) if term.op == "poly" else 1
            known[term] = found = self._series(term, known)
            if found.prec < ORDER or not found[0].is_finite():
                raise ArithmeticError
        return known[term]

    def _series(self, term: Term, known: dict[Term, Any]) -> Any:
        op, one = term.op, arb_series([1], prec=ORDER)
        if op in ("num", "pi"):
            return one * (arb(term.data) if op == "num" else arb.pi())
        if op not in ("poly", "pow", "inv", "abs", "relu", "max", "sin", "cos", "gamma", *_RISING[:-1]):
            raise ArithmeticError
        args = [self.series(arg, known) for arg in term.args]
        if op == "poly":
            rows = (
                prod((args[i] ** n for i, n in powers), start=one * arb(fmpq(p, q)))
                for p, q, powers in term.data
            )
            return sum(rows, one * 0)
        x = args[0]
        if op in ("abs", "relu", "max"):
            other = -x if op == "abs" else x * 0 if op == "relu" else args[1]
            if x[0] > other[0] or x[0] < other[0]:
                return x if x[0] > other[0] else other
            raise ArithmeticError
        positive = abs(x[0]) > 0 if op == "inv" else 1 > abs(x[0]) if op == "asin" else x[0] > 0
        if op in ("inv", "asin", "pow", "log", "gamma") and not positive:
            raise ArithmeticError
        return (args[1] * x.log()).exp() if op == "pow" else getattr(x, op)()

    def taylor(self, term: Term, box: dict[Term, Limits]) -> arb:
        """A lower bound: the value at the centre, and the most that moving each coordinate can take away.

        A coordinate in which the term is monotone is moved, in `box`, to the end where the term is least.
        """
        balls = {x: arb_series([self.ranges[x][0].union(self.ranges[x][1])], prec=ORDER) for x in box}
        step, total = arb_series([0, 1], prec=ORDER), arb(0)
        for number, (x, (low, high)) in enumerate(list(box.items())):
            assert low is not None and high is not None
            if low == high:
                continue
            wide = self.series(term, balls | {x: balls[x] + step})
            balls[x] = arb_series([arb((low + high) / 2)], prec=ORDER)
            near, radius = self.series(term, balls | {x: balls[x] + step}), arb((high - low) / 2)
            losses, loss = [], arb(0)
            for k in range(1, ORDER):
                last, inner = ((-s[k] if k % 2 == 0 else abs(s[k])).max(arb(0)) for s in (wide, near))
                losses += [(loss + last * radius**k).upper()] if wide[k].is_finite() else []
                loss += inner * radius**k if near[k].is_finite() else INFINITY
            total -= min((loss for loss in losses if loss.is_finite()), default=INFINITY)
            # Only until a ball has been narrowed to its centre does `wide` cover the whole box.
            if all(a == b for a, b in list(box.values())[:number]) and abs(wide[1]) > 0:
                box[x] = (low, low) if wide[1] > 0 else (high, high)
                return -INFINITY
        return self.series(term, balls)[0] + total  # type: ignore[no-any-return]


def _cut(low: fmpq | None, high: fmpq | None) -> fmpq:
    """Where to bisect: at 0, or between the orders of magnitude of the ends, or in the middle."""
    if (low is None or low < 0) and (high is None or high > 0):
        return fmpq(0)
    if low is None or low < 0:
        assert high is not None
        return -_cut(-high, None if low is None else -low)
    if high is None:
        return 2 * low + 1
    spread = (high / (low + 1)).floor().bit_length()
    return (low + 1) * 2 ** (spread // 2) if spread > 4 else (low + high) / 2


def _confirm(claim: Term, start: dict[Term, Limits], work: int) -> set[Term]:
    term, assumed, stack = claim.args[0], set(), [(start, 0)]
    spent = 0
    while stack:
        box, depth = stack.pop()
        values, wide = Evaluation(box), [x for x, (low, high) in box.items() if low is None or low != high]
        least, most = values.range(term)
        holds, before = least > 0 or (least == 0 and claim.op == "ge"), dict(box)
        if holds:
            assumed |= values.assumed
        elif not any(None in limits for limits in box.values()):
            try:
                holds = values.taylor(term, box) > 0
            except ArithmeticError:
                holds = False
        spent += values.work + 1
        if spent > work or not (holds or (wide and most > 0 and depth < MAX_DEPTH * len(wide))):
            raise Unconfirmed(box if spent <= work else {}, min(spent, work))
        if box != before:
            stack.append((box, depth))
        elif not holds:
            low, high = box[x := wide[depth % len(wide)]]
            halves = [(low, _cut(low, high)), (_cut(low, high), high)]
            stack += [(box | {x: half}, depth + 1) for half in (halves[::-1] if low is None else halves)]
    return assumed


def on_box(work: Term, claim: Term, *limits: Term) -> Term:
    """`t > 0` or `t >= 0` within limits `number <= coordinate` and `coordinate <= number`."""
    if work.op != "num" or work.data > MAX_WORK or claim.op not in ("gt", "ge") or claim.args[1] is not ZERO:
        raise Rejected("expected a bound on the work, and a term compared with 0")
    box: dict[Term, Limits] = {}
    for limit in limits:
        if limit.op != "le" or sum(end.op == "num" for end in limit.args) != 1:
            raise Rejected("a limit compares a coordinate with a number")
        left, right = limit.args
        low, high = box.get(x := right if left.op == "num" else left, (None, None))
        low, high = box[x] = (left.data, high) if x is right else (low, right.data)
        if low is not None and high is not None and low > high:
            raise Rejected("the box is empty")
    with ctx.workprec(BITS):
        assumed = _confirm(claim, box, int(work.data.floor()))
    return implication(conjunction([*limits, *sorted(assumed)]), claim)
