"""The sorts of functions. A random variable is a function of the outcome, and so is a σ-algebra."""

from __future__ import annotations

from typing import NamedTuple

from .kinds.row import FUNCTION
from .term import Term, fresh, node, var


class Signature(NamedTuple):
    parameters: tuple[Term, ...]  # sorts: `reals` or `integers` with their sizes, and last perhaps `outcomes`
    result: Term

    @staticmethod
    def of(function: Term) -> Signature:
        """That of a variable."""
        *parameters, result = function.data.shape[0].args
        return Signature(tuple(parameters), result)

    @property
    def is_random(self) -> bool:
        return self.parameters[-1].op == "outcomes"

    def variable(self, name: str) -> Term:
        return var(name, shape=(node("signature", *self.parameters, self.result),))


def sort(integer: bool, shape: tuple[Term, ...] = ()) -> Term:
    return node("integers" if integer else "reals", *shape)


def shape_in(values: Term) -> tuple[Term, ...]:
    return () if values.op == "outcomes" else values.args


def members(sorts: tuple[Term, ...], *avoid: Term) -> tuple[Term, ...]:
    """A new variable of each sort."""
    found: tuple[Term, ...] = ()
    for values in sorts:
        like = var("ω" if values.op == "outcomes" else "u", values.op == "integers", shape_in(values))
        found += (fresh(like, frozenset(found).union(values.free, *(term.free for term in avoid))),)
    return found


def is_random(variable: Term) -> bool:
    return variable.type == FUNCTION and Signature.of(variable).is_random


def sizes_of(variable: Term) -> tuple[Term, ...]:
    """Those of an array, or of a function's arguments and values."""
    if variable.type != FUNCTION:
        return tuple(variable.data.shape)
    return tuple(dict.fromkeys(size for values in variable.data.shape[0].args for size in shape_in(values)))


def sorts_agree(first: Term, second: Term) -> bool:
    """Whether two function variables have one signature, apart from its sizes and moments."""
    mine, theirs = ([(s.op, len(shape_in(s))) for s in v.data.shape[0].args] for v in (first, second))
    return mine == theirs


def opened_function(function: Term) -> tuple[Term, ...]:
    """The variables of a `lambda`, and then its value."""
    return (function.args[0], *opened_function(function.args[1])) if function.op == "lambda" else (function,)
