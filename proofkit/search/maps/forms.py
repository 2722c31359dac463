"""Reads polynomials as linear in inner products and other quantities, with parameters as coefficients."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from ...kernel.logic import side
from ...kernel.poly import Monomial, Poly, decode
from ...terms.signatures import Signature
from ...terms.term import ONE, Term, subterms
from ..algebra import root_degree
from ..scope import Scope
from ..sums.sums import INDEX
from .parameters import bases, bases_of, parameters_for
from .ratios import Floats
from .vectors import Equations, Space, entries_in, opened, squared_vectors

Vector = tuple[Space, Term]  # among the numbers there is `ONE`
Pair = tuple[int, int]  # the places of two vectors in the basis, in order


class Form(NamedTuple):
    products: dict[Pair, Poly]
    quantities: dict[Monomial, Poly]


def takes_reals(function: Term) -> bool:
    return any(sort.op == "reals" for sort in Signature.of(function).parameters)


@cache
def is_plain(atom: Term) -> bool:
    """Whether it is a number that has nothing to do with sums, or with a function's values."""
    return not atom.height and not any(t.op == "apply" and takes_reals(t.args[0]) for t in subterms(atom))


class Reading:
    """The numbers in `moving` are vectors of one entry. The `plain` facts are about plain numbers only."""

    def __init__(
        self,
        scope: Scope,
        equations: Equations,
        polys: Sequence[Poly],
        plain: Sequence[Term],
        moving: frozenset[Term],
    ) -> None:
        self.equations, self.moving = equations, moving
        self.familiar = squared_vectors(polys)
        parts = [self.reduced(poly) for poly in polys]
        self.coefficients = self._coefficients(parts, plain)
        if polys[0].is_constant:  # a conflict may rest on any number's being positive
            self.coefficients |= {a for fact in plain for a in side(fact).atoms if a.op == "var"} - moving
        own = self.coefficients.issuperset
        offered = (f for f in scope.facts() if f.op in ("gt", "ge", "eq", "ne"))
        conditions = frozenset(f for f in (*plain, *offered) if own(bases_of(side(f))))
        self.parameters = parameters_for(self.coefficients, conditions)
        rests = (self.split(monomial)[1] for part in parts for monomial in part[None].terms)
        self.numbers = {a for rest in rests if sum(n for _, n in rest) == 2 for a, _ in rest}
        self.basis: dict[Vector, int] = {(None, ONE): 0}
        self.forms = [self._form(part) for part in parts]

    def reduced(self, poly: Poly) -> dict[Space, Poly]:
        return {s: self.equations.reduced(s, part) for s, part in opened(poly, self.familiar).items()}

    def _coefficients(self, parts: Sequence[dict[Space, Poly]], plain: Sequence[Term]) -> frozenset[Term]:
        """The plain numbers that multiply anything, and those that facts tie to them."""
        found: set[Term] = set()
        products: list[Monomial] = []
        for space, monomial in {(s, m) for part in parts for s, poly in part.items() for m in poly.terms}:
            fixed = [a for a, _ in monomial if INDEX not in a.free]
            light = [a for a in fixed if is_plain(a) and a not in self.moving]
            found.update(*(bases(a) for a in fixed if space or a.op == "inv"))
            found.update(*(bases(a) for a in light if len(light) < len(fixed) or root_degree(a)))
            products += [monomial] * (space is None and len(light) == len(fixed))
        known = frozenset(found)
        for monomial in products:
            rest = [(a, n) for a, n in monomial if not bases(a) <= known]
            found.update(a for a, _ in rest if sum(n for _, n in rest) > 1)
        found = found.union(*(bases_of(decode(a.args[0])) for a in found if root_degree(a) and is_plain(a)))
        tied = [own for fact in plain if self.moving.isdisjoint(own := bases_of(side(fact)))]
        for _ in range(3):
            found = found.union(*(own for own in tied if not found.isdisjoint(own)))
        return frozenset(found)

    def split(self, monomial: Monomial) -> tuple[Monomial, Monomial]:
        """Its parameters, and the rest."""
        own = tuple(
            f for f in monomial if f[0].op == "inv" and INDEX not in f[0].free or f[0] in self.coefficients
        )
        return own, tuple(f for f in monomial if f not in own)

    def _form(self, parts: dict[Space, Poly]) -> Form:
        form = Form({}, {})
        for space, poly in parts.items():
            for monomial, c in poly.terms.items():
                own, rest = self.split(monomial)
                factors = entries_in(rest) if space else [a for a, n in rest for _ in range(n)]
                coefficient = Poly.monomial(own, c)
                if space or (len(factors) <= 2 and self.numbers.issuperset(factors)):
                    places = (
                        self.basis.setdefault((space, a), len(self.basis)) for a in [*factors, ONE, ONE][:2]
                    )
                    low, high = sorted(places)
                    form.products[low, high] = form.products.get((low, high), Poly({})) + coefficient
                else:
                    form.quantities[rest] = form.quantities.get(rest, Poly({})) + coefficient
        return form

    def at_sample(self, sample: int) -> tuple[Floats, Floats]:
        """For each form, a symmetric matrix of its products and a vector of its quantities."""
        places = {m: n for n, m in enumerate(dict.fromkeys(m for f in self.forms for m in f.quantities))}
        matrices = np.zeros((len(self.forms), len(self.basis), len(self.basis)))
        vectors = np.zeros((len(self.forms), len(places)))
        for n, form in enumerate(self.forms):
            for (low, high), coefficient in form.products.items():
                matrices[n, low, high] = self.parameters.value(coefficient, sample) / 2
            for monomial, coefficient in form.quantities.items():
                vectors[n, places[monomial]] = self.parameters.value(coefficient, sample)
        return matrices + matrices.transpose(0, 2, 1), vectors
