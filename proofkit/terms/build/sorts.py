"""The kinds of value that an expression can be read as, and asking for one of them."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from dataclasses import dataclass

from ...errors import InputError
from ..term import TRUE, ZERO, Term, bare, conjunction, implication, is_formula, node, shown
from .values import Array, Domain, IndexSet


@dataclass(frozen=True)
class BuiltIn:
    name: str


@dataclass(frozen=True)
class Clause:
    """One `for index in range(low, high) if test`. With no index, just a test that guards what follows."""

    index: Term | None
    low: Term = ZERO
    high: Term = ZERO
    test: Term = TRUE
    domain: Domain | None = None  # in place of the range


def snippet(tree: ast.AST) -> str:
    text = ast.unparse(tree).splitlines()[0]
    return f"`{text if len(text) <= 60 else text[:57] + '...'}`"


def describe(value: object) -> str:
    if isinstance(value, Term):
        return "a formula" if is_formula(value) else "a number"
    if isinstance(value, Array):
        return "a vector" if len(value.shape) == 1 else "a matrix"
    kinds: dict[type, str] = {
        IndexSet: "an index set",
        BuiltIn: "a function",
        str: "text",
        type(None): "None",
    }
    name = type(value).__name__
    others = {"Infinity": "∞", "NegativeInfinity": "−∞", "Series": "a series; call `.removeO()` on it"}
    return kinds.get(type(value), others.get(name, f"a {name}"))


def number(value: object) -> Term:
    if not isinstance(value, Term) or is_formula(value):
        raise InputError(f"expected a number, found {describe(value)}")
    return value


def formula(value: object) -> Term:
    if not isinstance(value, Term) or not is_formula(value):
        raise InputError(f"expected a formula such as `a <= b`, found {describe(value)}")
    return value


def quantity(value: object) -> Term | Array:
    if isinstance(value, list):
        return Array.listing([quantity(item) for item in value])
    return value if isinstance(value, Array) else number(value)


def vector(value: object) -> Array:
    found = quantity(value)
    if not isinstance(found, Array) or len(found.shape) != 1:
        raise InputError(f"expected a vector, found {describe(found)}")
    return found


def constant(value: object) -> int | None:
    """The value of a whole constant such as 3 or -(1 + 1)."""
    if not isinstance(value, Term):
        return None
    term = bare(value)
    if term.op == "num":
        return int(term.data.p) if term.data.q == 1 else None
    parts = [constant(a) for a in term.args] if term.op in ("neg", "add", "sub", "mul") else [None]
    a, b = parts[0], parts[-1]
    if a is None or b is None:
        return None
    return {"neg": -a, "add": a + b, "sub": a - b, "mul": a * b}[term.op]


def fold(op: str, clauses: Sequence[Clause], body: Term) -> Term:
    """Nest one binder for each clause."""
    if not clauses:
        return body
    first, *rest = clauses
    if first.index is None:
        return node("implies", first.test, fold(op, rest, body))
    if first.domain is not None:
        if op not in ("all", "any"):
            raise InputError("only `all` and `any` can run over subsets, vectors or all numbers")
        inner = fold(op, rest, body)
        inner = implication(first.test, inner) if op == "all" else conjunction([first.test, inner])
        return node(
            "forall" if op == "all" else "exists", first.index, first.domain.captioned(first.index, inner)
        )
    test = first.test
    if rest and op in ("maximum", "minimum"):  # an inner range may be empty, as long as not all are
        test = conjunction([test, shown("", fold("any", rest, TRUE))])
    return node(op, first.index, first.low, first.high, test, fold(op, rest, body))
