"""Terms about the one probability space. The outcome is free in a random term until something binds it."""

from __future__ import annotations

from functools import reduce

from .signatures import Signature
from .term import INFINITY, ONE, Term, fresh, node, substitute, var

OUTCOME = var("?ω", serial=1)  # no name in a source can be this
SPACE = node("space")


def is_one(test: Term) -> Term:
    return node("eq", test, ONE)


def almost(formula: Term, x: Term = OUTCOME, law: Term = SPACE) -> Term:
    return is_one(node("almost", x, law, formula)) if x in formula.free else formula


def generated(*values: Term, x: Term = OUTCOME) -> Term:
    return node("generated", *(node("lambda", x, value) for value in values))


def averaged(op: str, body: Term, field: Term | None = None) -> Term:
    """The `expect` or `prob` of a random term. Given a σ-algebra, it is random again."""
    if field is None:
        return node(op, OUTCOME, SPACE, body)
    inner = fresh(OUTCOME, body.free | field.free)
    return node(op, inner, node("conditional", field, OUTCOME), substitute(body, {OUTCOME: inner}))


def declared_moments(variable: Term) -> Term:
    """The `moments` that the sort of a random variable promises. Beyond its sizes it may be taken to be 0."""
    (*whole, outcomes), result = Signature.of(variable)
    indices = [var("?i", serial=n + 1) for n in range(len(whole) + len(result.args))]
    value = node("apply", variable, *indices[: len(whole)], OUTCOME, *indices[len(whole) :])
    function = reduce(lambda body, v: node("lambda", v, body), [OUTCOME, *reversed(indices)], value)
    return node("moments", function, outcomes.args[0] if outcomes.args else INFINITY)
