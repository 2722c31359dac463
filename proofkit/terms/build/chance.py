"""Random variables. Each is a function of the outcome, which is free in a random term until it is bound."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from ...errors import InputError
from ..signatures import Signature
from ..term import ONE, TRUE, Term, given, label, new_indices, node, var
from .arrays import Array
from .sorts import formula, quantity

OUTCOME = var("?ω", serial=1)  # no name in a source can be this
SPACE = node("space")


def value_of(variable: Term) -> Any:
    """A random variable or a σ-algebra, as a reader holds it."""
    parameters, result = Signature.of(variable)
    if result.op == "events" or len(parameters) > 1:
        raise InputError("σ-algebras are not supported")
    indices = new_indices(len(result.args), *result.args)
    entry = node("apply", variable, OUTCOME, *indices)
    return Array(indices, result.args, entry, label("{0}", variable)) if indices else entry


def moments(variable: Term) -> list[Term]:
    """The hypotheses that the sort of a random variable makes."""
    return []


def almost_surely(statement: Term) -> Term:
    """A whole hypothesis or claim, as it is meant if it is random."""
    if OUTCOME not in statement.free:
        return statement
    return node("eq", node("almost", OUTCOME, SPACE, statement), ONE)


def mean(value: Any) -> Term | Array:
    found = quantity(value)
    if isinstance(found, Term):
        return node("expect", OUTCOME, SPACE, found)
    body, display = (
        node("expect", OUTCOME, SPACE, found.body),
        node("expect", OUTCOME, SPACE, label("{0}", found.display)),
    )
    return replace(
        found, body=body, display=display, requires=almost_surely(found.requires), all_entries=TRUE
    )


def chance(event: Any) -> Term:
    return given(TRUE, node("prob", OUTCOME, SPACE, formula(event)))


WORDS: dict[str, Callable[..., Any]] = {"E": mean, "Pr": chance}
