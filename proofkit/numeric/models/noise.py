"""Unrolls random variables that have infinitely many values. A few nodes stand in for each draw."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import reduce
from itertools import product

from ...terms.evaluate import Unsure
from ...terms.laws import domain
from ...terms.term import FALSE, ONE, TRUE, ZERO, Term, layers, node, var
from ...terms.values.maps import source
from ..unroll import compared, folded, joined
from .families import NOISES, SYMBOLS, Noise, form
from .functions import Value, flat, total
from .plans import Plan
from .slopes import put
from .spaces import SpaceUnroller

MAX_DRAWS = 4  # in one average

_STANDARD = {"gaussian": (ZERO, ONE), "uniform": (ZERO, ONE), "exponential": (ONE,)}


class NoiseUnroller(SpaceUnroller):
    def __init__(self, plan: Plan, solution: Callable[[Term], Term] = lambda unknown: unknown) -> None:
        super().__init__(plan, solution)
        self.laws: dict[Term, Term] = {}  # of the sources
        self.written: dict[Term, Term] = {}  # each variable for a shape, as a term in its source
        self._shapes: dict[object, Term] = {}
        self._noises: dict[Term, tuple[Noise, Term]] = {}  # with the rate, if it has one

    def spelt(self, function: Term, arguments: tuple[Value, ...], path: tuple[int, ...]) -> Term:
        if (noise := self.plan.noises.get(function)) is None:
            return super().spelt(function, arguments, path)
        key = noise if self.plan.shares_draws else (function, path)
        if key not in self._shapes:
            z, rate = source(1 + len(self.laws)), self.unknown(function, ("rate", *path))
            self._shapes[key] = shape = var("?shape", serial=-1 - len(self.laws))
            self._noises[shape], self.written[shape] = (
                (noise, rate),
                put(form(noise.shape), {SYMBOLS["x"]: z}),
            )
            self.laws[z] = node(noise.law, *_STANDARD.get(noise.law, (rate,)))
        if noise.law == "poisson":
            return self._shapes[key]
        scale, offset = (self.unknown(function, (name, *path)) for name in ("scale", "offset"))
        self.requirements.append(compared("ne", scale, ZERO))
        return folded("add", folded("mul", scale, self._shapes[key]), offset)

    def _at_nodes(self, term: Term, at_edges: bool) -> Iterator[tuple[Term, Term]]:
        """The term at each choice of nodes, with its chance."""
        shapes = sorted(term.free.intersection(self._noises))
        if len(shapes) > MAX_DRAWS:
            raise Unsure
        options = []
        for shape in shapes:
            noise, rate = self._noises[shape]
            rows = [(edge, "1") for edge in noise.edges] if at_edges else noise.nodes
            options.append([[put(form(text), {SYMBOLS["a"]: rate}) for text in row] for row in rows])
        for choice in product(*options):
            values = {shape: value for shape, (value, _) in zip(shapes, choice, strict=True)}
            yield put(term, values), reduce(lambda a, b: folded("mul", a, b), (p for _, p in choice), ONE)

    def _number(self, term: Term) -> Term:
        found = super()._number(term)
        if term.op not in ("expect", "prob") or found.free.isdisjoint(self._noises):
            return found
        return total(folded("mul", p, value) for value, p in self._at_nodes(found, False))

    def test(self, term: Term, wanted: bool) -> Term | None:
        if term.free.isdisjoint(self.plan.noises) and term.free.isdisjoint(self.plan.defined):
            return super().test(term, wanted)
        if term.op == "same_law" and self.plan.noises:
            return self._has_law(*term.args) if wanted else TRUE
        found = super().test(term, wanted)
        if term.op != "almost" or found is None or found in (TRUE, FALSE):
            return found
        return joined("and" if wanted else "or", (case for case, _ in self._at_nodes(found, True)))

    def _affine(self, entry: Term) -> tuple[Term, Term, Term]:
        """Its shape, scale and offset."""
        shapes = entry.free.intersection(self._noises)
        if len(shapes) != 1:
            raise Unsure
        (shape,) = shapes
        offset, further = (put(entry, {shape: n}) for n in (ZERO, ONE))
        is_plain = entry.op == "add" and entry.args[0].op == "mul" and entry.args[0].args[1] is shape
        return shape, entry.args[0].args[0] if is_plain else folded("sub", further, offset), offset

    def _has_law(self, _: Term, function: Term, law: Term, other: Term) -> Term:
        entries = [*map(self._affine, flat(self.at(function, ZERO)))]
        if law.op == "space":
            twins = map(self._affine, flat(self.at(other, ZERO)))
            pairs = [
                pair
                for (shape, *mine), (twin, *theirs) in zip(entries, twins, strict=True)
                for pair in zip(
                    [*mine, self._noises[shape][1]], [*theirs, self._noises[twin][1]], strict=True
                )
            ]
            return joined("and", (compared("eq", *pair) for pair in pairs))
        if (law := layers(law)[-1]).op not in NOISES:
            raise Unsure
        first, last, equations = (
            self.number(law.args[0]),
            self.number(law.args[-1]),
            [self.formula(domain(law))],
        )
        for shape, scale, offset in entries:
            if law.op == "exponential":
                wanted = (folded("div", ONE, first), ZERO)
            else:
                wanted = (last if law.op == "gaussian" else folded("sub", last, first), first)
            pairs = (
                [*zip((scale, offset), wanted, strict=True)]
                if law.op != "poisson"
                else [(self._noises[shape][1], first)]
            )
            equations += [compared("eq", *pair) for pair in pairs]
        return joined("and", equations)
