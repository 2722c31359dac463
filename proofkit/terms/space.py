"""Terms about the one probability space. The outcome is free in a random term until something binds it."""

from __future__ import annotations

from functools import reduce
from typing import NamedTuple

from .kinds.chance import SIGMA
from .measurable import measurability, plainly_has_mean
from .signatures import Signature
from .term import INFINITY, ONE, TRUE, Term, fresh, is_formula, node, substitute, var

OUTCOME = var("?ω", serial=1)  # no name in a source can be this
SPACE = node("space")


def is_one(test: Term) -> Term:
    return node("eq", test, ONE)


def almost(formula: Term, x: Term = OUTCOME, law: Term = SPACE) -> Term:
    return is_one(node("almost", x, law, formula)) if x in formula.free else formula


def generated(*values: Term, x: Term = OUTCOME) -> Term:
    return node("generated", *(node("lambda", x, value) for value in values))


class Frame(NamedTuple):
    """How averages over the outcome x are taken: under a law, or on the space given a σ-algebra."""

    x: Term = OUTCOME
    under: Term = SPACE

    @property
    def is_conditional(self) -> bool:
        return self.under.type == SIGMA

    @property
    def law(self) -> Term:
        return SPACE if self.is_conditional else self.under

    def average(self, body: Term) -> Term:
        """The `expect` of a number or the `prob` of a formula. Given a σ-algebra, it is random again."""
        op = "prob" if is_formula(body) else "expect"
        if not self.is_conditional:
            return node(op, self.x, self.under, body)
        inner = fresh(self.x, body.free | self.under.free)
        return node(op, inner, node("conditional", self.under, self.x), substitute(body, {self.x: inner}))

    def mean(self, body: Term) -> Term:
        return self.average(body) if self.x in body.free else body

    def has_mean(self, body: Term) -> Term:
        is_plain = self.x not in body.free or plainly_has_mean(node("expect", self.x, self.law, body))
        return TRUE if is_plain else is_one(node("has_mean", self.x, self.law, body))

    def almost(self, formula: Term) -> Term:
        return almost(formula, self.x, self.law)

    def measurable(self, term: Term) -> Term:
        return measurability(term, frozenset({self.x}))

    def knows(self, value: Term) -> Term:
        """That the value is measurable in this frame's σ-algebra."""
        return is_one(node("coarser", generated(value, x=self.x), self.under))


def declared_moments(variable: Term) -> Term:
    """The `moments` that the sort of a random variable promises. Beyond its sizes it may be taken to be 0."""
    (*whole, outcomes), result = Signature.of(variable)
    indices = [var("?i", serial=n + 1) for n in range(len(whole) + len(result.args))]
    value = node("apply", variable, *indices[: len(whole)], OUTCOME, *indices[len(whole) :])
    function = reduce(lambda body, v: node("lambda", v, body), [OUTCOME, *reversed(indices)], value)
    return node("moments", function, outcomes.args[0] if outcomes.args else INFINITY)
