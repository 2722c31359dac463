"""Unrolls what is said of all numbers or arrays, into its instances at the places that matter most."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial, reduce
from math import prod

from flint import fmpq

from ...kernel.trials import filled
from ...terms.evaluate import State, Undefined, Unsure
from ...terms.kinds.row import NUMBER
from ...terms.properties import INEQUALITIES, inequality
from ...terms.term import FALSE, ONE, TRUE, ZERO, Term, node, num, subterms
from ..floats import Rough
from ..unroll import folded, joined
from .families import EXPONENTIAL, LINEAR, QUADRATIC
from .functions import FunctionUnroller, Value, constant, flat, total
from .slopes import off_kinks, put, slope

NEAR, FAR, FARTHER, ENDLESS = num(fmpq(1, 20)), 30, 1000, 2**40
MAX_IN_SIGHT, MAX_KNOTS, MAX_OUTER = 3, 3, 5
MAX_ENTRIES = 4


class InstanceUnroller(FunctionUnroller):
    def _formula(self, term: Term, wanted: bool) -> Term:
        op, args = term.op, term.args
        if (
            op in ("eq", "ne")
            and args[1] is ONE
            and (found := self.test(args[0], wanted == (op == "eq"))) is not None
        ):
            return found
        if op in ("forall", "exists"):
            return self._quantified(term, wanted)
        return super()._formula(term, wanted)

    def _number(self, term: Term) -> Term:
        if term.op in ("sup", "inf"):
            highest = self._highest(term, term.args[2] if term.op == "sup" else node("neg", term.args[2]))
            return highest if term.op == "sup" else folded("neg", highest)
        found = self.test(term, True)
        return super()._number(term) if found is None else put(node("ite", found, ONE, ZERO), {})

    def test(self, term: Term, wanted: bool) -> Term | None:
        """Where a kind that is 1 or 0 has the wanted one. None if it is no such kind."""
        if term.op in INEQUALITIES:
            return self._property(term, wanted)
        if term.op in ("differentiable", "continuous", "borel"):
            suits = (term.op in family.suits for f, family in self.plan.families.items() if f in term.free)
            is_known = term.op == "borel" or (all(suits) and term.free.isdisjoint(self.plan.defined))
            return FALSE if is_known and not wanted else TRUE  # or else only the kernel can tell
        if term.op == "has_sup":
            size = node("abs", self._highest(term, term.args[2]))
            return node("lt", size, num(FAR**3)) if wanted else node("le", num(FAR**3), size)
        if term.op in ("has_gradient", "has_derivative", "psd", "pd"):
            found = super()._number(term)
            holds = found.args[0] if found.op == "ite" else node("eq", found, ONE)
            return put(holds if wanted else node("not", holds), {})
        return None

    def _shape(self, variable: Term) -> list[int]:
        if prod(shape := self.sizes(variable.data.shape)) > MAX_ENTRIES:
            raise Unsure
        return shape

    def _axes(self, shape: list[int], length: Term, has_diagonals: bool = False) -> list[Value]:
        count = prod(shape)
        rows = [[int(n == axis) for n in range(count)] for axis in range(count)]
        rows += [[1] * count, [(-1) ** n for n in range(count)]] * (has_diagonals and count > 1)
        return [_tuples(filled(shape, (folded("mul", num(c), length) for c in row))) for row in rows or [[]]]

    def _far(self, shape: list[int], length: int) -> list[Value]:
        return [place for sign in (1, -1) for place in self._axes(shape, num(sign * length), True)]

    def _knots(self, term: Term, shape: list[int]) -> list[Value]:
        """Those of the functions in a term that has been unrolled."""
        is_indirect = not term.free.isdisjoint(self.plan.defined)
        found = (k for f, knots in self.knots.items() if is_indirect or f in term.free for k in knots)
        return [_tuples(filled(shape, iter(knot))) for knot in found if len(knot) == prod(shape)][:MAX_KNOTS]

    def _in_sight(self, binder: Term, shape: list[int]) -> list[Value]:
        """The values of the variable's shape that its body holds."""
        found: dict[Value, None] = {}
        for part in subterms(*binder.args[1:]):
            with suppress(Undefined, Unsure, IndexError):
                own, last = part.free - binder.free, part.args[-1] if part.args else part
                if not shape and not own and part.op in ("var", "read") and part.type == NUMBER:
                    found[self.number(part)] = None
                elif len(shape) == 1 and part.op == "array" and not own:
                    found[self.value(part)] = None
                elif len(shape) == 1 and part.op in ("read", "apply") and own == {last} and last.op == "var":
                    found[self.value(node("array", last, num(shape[0]), part))] = None
        fitting = (
            v for v in found if not shape or (len(v) == shape[0] and all(isinstance(x, Term) for x in v))
        )
        return [*fitting]

    def _trials(self, binder: Term, shape: list[int], is_thorough: bool, far: int = FAR) -> list[Value]:
        variable = binder.args[0]
        if variable.data.integer:
            return [constant(shape, n) for n in (*range(self.plan.listed + 2), -1)]
        origin = constant(shape, 0)
        centres = [*self._in_sight(binder, shape)[:MAX_IN_SIGHT], *self._knots(binder, shape), origin]
        steps = [step for sign in (NEAR, folded("neg", NEAR)) for step in self._axes(shape, sign)]
        near = [_sum(centre, step) for centre in centres for step in steps] if is_thorough else []
        return [*dict.fromkeys([*centres[:2], *self._far(shape, far), *centres, *self._far(shape, 1), *near])]

    def _quantified(self, term: Term, wanted: bool) -> Term:
        variable, body = term.args
        shape, is_universal = self._shape(variable), wanted == (term.op == "forall")

        def at(place: Value) -> Term:
            return self.under({variable: place}, lambda: self.formula(body, wanted))

        is_outer = any(t.op in ("forall", "exists") and not t.args[0].data.integer for t in subterms(body))
        if variable.data.integer:
            return joined("and" if is_universal else "or", map(at, self._trials(term, shape, False)))
        holders = self.placeholders(constant(shape, 0))
        general = at(holders)
        far = FARTHER if is_universal and not any(t.op == "exp" for t in subterms(general)) else FAR
        places = self._trials(term, shape, is_universal and not is_outer, far)[
            : MAX_OUTER if is_outer else None
        ]
        cases = [*map(at, places)]
        if is_universal and general.op == "le":
            tight = [
                p
                for p, case in zip(places, cases, strict=True)
                if case is TRUE and _is_tie(general, holders, p)
            ]
            cases += [level for place in tight for level in _level(general, holders, place)]
        return joined("and" if is_universal else "or", cases)

    def _highest(self, binder: Term, body: Term) -> Term:
        variable, shape = binder.args[0], self._shape(binder.args[0])
        height = node("ite", binder.args[1], body, num(-ENDLESS))

        def at(place: Value) -> Term:
            return self.under({variable: place}, lambda: self.number(height))

        at(constant(shape, 0))  # which finds the knots
        return reduce(partial(folded, "max"), map(at, self._trials(binder, shape, False, ENDLESS)))

    def _property(self, test: Term, wanted: bool) -> Term:
        point, step, formula = inequality(test)
        shape = self._shape(point)
        self.at(test.args[0], origin := constant(shape, 0))
        is_simple = all(
            self.plan.families[f] in (QUADRATIC, LINEAR) for f in test.args[0].free if f in self.plan.families
        )
        is_simple &= test.args[0].free.isdisjoint(self.plan.defined) and test.op != "lipschitz"
        far = [
            constant(shape, n)
            for n in (FAR if EXPONENTIAL in self.plan.families.values() else FAR**2, -(FAR**2))
        ]
        places = [origin] if is_simple else [*self._knots(test, shape), *far, origin]
        cases = (
            self.under({point: place, step: h}, lambda: self.formula(formula, wanted))
            for place in dict.fromkeys(places)
            for h in self._axes(shape, num(fmpq(1, 2)), test.op == "lipschitz" or not is_simple)
        )
        return joined("and" if wanted else "or", cases)


def _tuples(value: Value) -> Value:
    return tuple(map(_tuples, value)) if isinstance(value, list) else value


def _sum(left: Value, right: Value) -> Value:
    return total([left, right]) if isinstance(left, Term) else tuple(map(_sum, left, right))


def _is_tie(comparison: Term, holders: Value, place: Value) -> bool:
    """Whether its sides are equal there, at some arbitrary values of the unknowns."""
    with suppress(Undefined, Unsure):
        tie = put(node("eq", *comparison.args), dict(zip(flat(holders), flat(place), strict=True)))
        return bool(State({v: fmpq(n + 2) for n, v in enumerate(sorted(tie.free))}, Rough)(tie))
    return False


def _level(comparison: Term, holders: Value, place: Value) -> Iterator[Term]:
    """Where a smooth inequality is tight, its sides have one gradient. No search would land on that."""
    gap, values = node("sub", *comparison.args), dict(zip(flat(holders), flat(place), strict=True))
    if off_kinks(gap, frozenset(values)) is TRUE:
        for holder in values:
            with suppress(Unsure):
                yield put(node("eq", slope(gap, holder), ZERO), values)
