"""Unrolls averages and σ-algebras on a finite space, which is a product of independent factors.

Independence is met by construction: each member gets a factor, and equations say that it depends on no other.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import partial, reduce
from itertools import combinations, product
from random import Random

from flint import fmpq

from ...terms.evaluate import Unsure
from ...terms.kinds import KINDS
from ...terms.laws import chances
from ...terms.signatures import Signature
from ...terms.term import FALSE, INFINITY, ONE, TRUE, ZERO, Term, node, num
from ...terms.values.maps import CHANCES
from ..unroll import compared, folded, joined
from .functions import Value, flat, total
from .instances import InstanceUnroller
from .plans import Plan

MAX_VALUES = 8  # of a named law

Column = list[tuple[Term, ...]]  # the values of a σ-algebra's generators at each outcome
Labels = tuple[int, ...]  # a partition of the outcomes


def _equal(left: Iterable[Term], right: Iterable[Term], wanted: bool = True) -> Term:
    pairs = zip(left, right, strict=True)
    return joined("and" if wanted else "or", (compared("eq" if wanted else "ne", a, b) for a, b in pairs))


def _product(factors: Iterable[Term]) -> Term:
    return reduce(partial(folded, "mul"), factors, ONE)


def _if(event: Term, value: Term) -> Term:
    return value if event is TRUE else ZERO if event is FALSE else node("ite", event, value, ZERO)


class SpaceUnroller(InstanceUnroller):
    def __init__(self, plan: Plan, solution: Callable[[Term], Term] = lambda unknown: unknown) -> None:
        super().__init__(plan, solution)
        self.outcomes = list(product(*map(range, plan.factors)))
        weights = [
            [self.unknown(CHANCES, (n, side), True) if plan.is_uneven else ONE for side in range(sides)]
            for n, sides in enumerate(plan.factors)
        ]
        self.requirements = [compared("le", ONE, weight) for row in weights for weight in row]
        self.shares = [[folded("div", weight, total(row)) for weight in row] for row in weights]
        self.chances = [
            _product(row[n] for row, n in zip(self.shares, o, strict=True)) for o in self.outcomes
        ]
        self.factors: list[Labels] = [tuple(o[n] for o in self.outcomes) for n in range(len(plan.factors))]
        self._owned: dict[Term, int] = {}  # the factor on which an unknown depends

    # σ-algebras are chosen outright

    def spelt(self, function: Term, arguments: tuple[Value, ...], path: tuple[int, ...]) -> Term:
        if Signature.of(function).result.op != "events":
            return super().spelt(function, arguments, path)
        *places, outcome = arguments
        if len(places) == 1 and places[0].op != "num":
            stages = range(len(self.plan.factors) + 2)
            return self._tabled(places[0], [self.applied(function, (num(n), outcome), path) for n in stages])
        return num(self._partition(function, [*map(self.whole, places), *path])[self.whole(outcome)])

    def _partition(self, field: Term, place: list[int]) -> Labels:
        """A list of them is mostly a filtration that reveals one factor at a time."""
        random = Random(f"{self.plan.seed} {field.data.name}")
        if place and field in self.plan.unordered:
            shown = (
                sum(place) % 2 * random.choice((1, len(self.plan.factors)))
            )  # it forgets at every other step
            keys: list[object] = [o[:shown] for o in self.outcomes]
        elif place:
            lead = 0 if self.plan.seed < 2 else random.choice((0, 0, 0, 1, -1))
            shown = max(sum(place) + lead, 0)
            keys = [o[:shown] for o in self.outcomes]
            if len(self.plan.factors) == 1:
                keys = [min(o[0], shown) for o in self.outcomes]
        elif len(self.factors) > 1 and random.random() < 0.8:
            keys = [*random.choice(self.factors)]
        else:
            cells = 1 if random.random() < 0.15 else len(self.outcomes) if random.random() < 0.15 else 2
            keys = [n % cells for n in range(len(self.outcomes))]
            random.shuffle(keys)
        return tuple(list(dict.fromkeys(keys)).index(key) for key in keys)

    def _each(self, x: Term, compute: Callable[[], Value]) -> list[Value]:
        if not self.plan.factors:
            raise Unsure
        return [self.under({x: num(n)}, compute) for n in range(len(self.outcomes))]

    def _column(self, field: Term) -> Column:
        if field.op != "generated":
            raise Unsure
        values = [self._each(f.args[0], partial(self.value, f.args[1])) for f in field.args]
        return [tuple(flat([column[n] for column in values])) for n in range(len(self.outcomes))]

    def _chance(self, events: Iterable[Term]) -> Term:
        return total(_if(event, p) for event, p in zip(events, self.chances, strict=True))

    # Averages

    def _listed(self, law: Term) -> list[tuple[Term, Term]]:
        if law.op == "space":
            return [(num(n), p) for n, p in enumerate(self.chances)]
        if law.op == "uniform_range":
            low, high = (self.whole(self.number(end)) for end in law.args)
            if 0 < high - low <= MAX_VALUES:
                return [(num(n), num(fmpq(1, high - low))) for n in range(low, high)]
        if not KINDS[law.op].outcomes:
            raise Unsure
        return [(value, self.number(chance)) for value, chance in chances(law)]

    def _number(self, term: Term) -> Term:
        if term.op not in ("expect", "prob"):
            return super()._number(term)
        x, law, body = term.args
        body = node("indicator", body) if term.op == "prob" else body
        listed = self._listed(node("space") if law.op == "conditional" else law)
        values = [self.under({x: outcome}, lambda: self.number(body)) for outcome, _ in listed]
        weights, whole = [p for _, p in listed], ONE
        if law.op == "conditional":
            column = self._column(law.args[0])
            here = column[self.whole(self.number(law.args[1]))]
            weights = [_if(_equal(row, here), p) for row, p in zip(column, weights, strict=True)]
            whole = total(weights)
        if len(distinct := {v for v, p in zip(values, weights, strict=True) if p is not ZERO}) == 1:
            return distinct.pop()
        return folded("div", total(map(partial(folded, "mul"), weights, values)), whole)

    # Tests

    def test(self, term: Term, wanted: bool) -> Term | None:
        op, args = term.op, term.args
        match op:
            case "moments" | "has_mean":
                return TRUE if wanted else FALSE
            case "almost":
                cases = (
                    self.under({args[0]: o}, lambda: self.formula(args[2], wanted))
                    for o, _ in self._listed(args[1])
                )
                return joined("and" if wanted else "or", cases)
            case "coarser":
                return self._depends(self._column(args[0]), self._column(args[1]), wanted)
            case "independent" | "mutual":
                columns = [*map(self._column, args)] if op == "independent" else self._members(*args)
                return (
                    self._apart(columns, op == "independent") if wanted else self._factorises(columns, False)
                )
            case "same_law":
                return self._same_law(term, wanted)
        return super().test(term, wanted)

    def _depends(self, column: Column, on: Column, wanted: bool = True) -> Term:
        """That it is a function of the other."""
        is_fixed = all(x.op == "num" for row in on for x in row)
        pairs = (
            [(on.index(row), n) for n, row in enumerate(on)] if is_fixed else combinations(range(len(on)), 2)
        )
        cases = (
            joined(
                "or" if wanted else "and",
                [_equal(on[m], on[n], not wanted), _equal(column[n], column[m], wanted)],
            )
            for m, n in pairs
        )
        return joined("and" if wanted else "or", cases)

    def _members(self, index: Term, low: Term, high: Term, field: Term) -> list[Column]:
        """Of a sequence, the last that is listed comes twice, since it stands for all later ones."""
        if high is INFINITY:
            places = [*range(self.plan.listed + 1)]
        else:
            places = [*range(self.whole(self.number(low)), self.whole(self.number(high)))]
        return [self.under({index: num(n)}, lambda: self._column(field)) for n in places]

    def _factor_of(self, column: Column, taken: set[int], count: int) -> int | None:
        """That which it has, or else the first of so many that is free. A third may be the parity of two."""
        unknowns = [v for row in column for x in row for v in sorted(x.free)]
        own = next((self._owned[v] for v in unknowns if v in self._owned), None)
        if own is None:
            least_used = sorted(range(count), key=lambda n: n in self._owned.values())
            own = next((n for n in least_used if n not in taken), None)
        if own is None or own in taken or own >= count:
            return None
        self._owned |= dict.fromkeys(unknowns, own)
        return own

    def _labels(self, factor: int | None) -> Column:
        if factor is None:
            return [() for _ in self.outcomes]
        is_parity = factor == len(self.factors)
        return [(num(sum(o) % 2 if is_parity else o[factor]),) for o in self.outcomes]

    def _apart(self, columns: list[Column], is_pair: bool) -> Term:
        fixed = [c for c in columns if all(x.op == "num" for row in c for x in row)]
        if len(fixed) == len(columns):
            return self._factorises(fixed, True)
        taken = {n for column in fixed for n in range(len(self.factors)) if self._sees(column, n)}
        has_parity = is_pair and self.plan.factors == (2, 2) and not self.plan.is_uneven and len(taken) < 2
        equations = [self._factorises(fixed, True)]
        for column in (c for c in columns if c not in fixed):
            factor = (
                self._factor_of(column, taken, len(self.factors) + has_parity)
                if columns.count(column) == 1
                else None
            )
            taken |= set() if factor is None else {factor}
            equations.append(self._depends(column, self._labels(factor)))
        return joined("and", equations)

    def _sees(self, column: Column, factor: int) -> bool:
        others = [tuple(num(n) for f, n in enumerate(o) if f != factor) for o in self.outcomes]
        return self._depends(column, others) is not TRUE

    def _factorises(self, columns: list[Column], wanted: bool) -> Term:
        """At the values that they take together."""

        def cases() -> Iterator[Term]:
            for n in range(len(self.outcomes)):
                events = [[_equal(row, column[n]) for row in column] for column in columns]
                together = self._chance(joined("and", row) for row in zip(*events, strict=True))
                yield compared("eq" if wanted else "ne", together, _product(map(self._chance, events)))

        return joined("and" if wanted else "or", cases() if len(columns) > 1 else ())

    def _same_law(self, test: Term, wanted: bool) -> Term:
        law, function, other, second = test.args
        mine, theirs = (
            [(tuple(flat(self.at(f, outcome))), p) for outcome, p in self._listed(of)]
            for of, f in ((law, function), (other, second))
        )
        if mine == theirs:
            return TRUE if wanted else FALSE
        if wanted and law.op == "space" and (built := self._built_like(mine, theirs, other)) is not None:
            return built
        cases = [
            compared(
                "eq" if wanted else "ne",
                *(total(_if(_equal(v, value), p) for v, p in side) for side in (mine, theirs)),
            )
            for value, _ in theirs
        ]
        means = (
            compared("eq", *(total(folded("mul", p, v[n]) for v, p in side) for side in (mine, theirs)))
            for n in range(len(mine[0][0]) * wanted)
        )
        return joined("and" if wanted else "or", [*means, *cases])

    def _built_like(
        self,
        mine: list[tuple[tuple[Term, ...], Term]],
        theirs: list[tuple[tuple[Term, ...], Term]],
        law: Term,
    ) -> Term | None:
        """Equations that give one factor the other's values and chances."""
        column = [value for value, _ in mine]
        if law.op == "space":
            twin = [value for value, _ in theirs]
            factors = [
                next((self._owned[v] for x in c[0] for v in x.free if v in self._owned), None)
                for c in (column, twin)
            ]
            if factors[1] is None or factors[0] is None or max(factors[0], factors[1]) >= len(self.factors):
                return None
            sides = self.factors[factors[1]]
            theirs = [(twin[sides.index(n)], p) for n, p in enumerate(self.shares[factors[1]])]
        factor = self._factor_of(column, set(), len(self.factors))
        if factor is None or self.plan.factors[factor] != len(theirs):
            return None
        values = (_equal(row, theirs[n][0]) for row, n in zip(column, self.factors[factor], strict=True))
        return joined("and", [*values, _equal([p for _, p in theirs][1:], self.shares[factor][1:])])
