"""What has to be said of a kind of term. Whatever a row leaves out, proofkit refuses to conclude."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Literal

from flint import fmpq

# The types of terms. A label is only ever printed, and so is whatever is built from one.
NUMBER, FORMULA, LAW, ARRAY, LABEL = "number", "formula", "law", "array", "label"
FUNCTION, SORT, ABOVE_ALL, BELOW_ALL = "function", "sort", "∞", "−∞"
# What else an argument may be asked to be. `ALIKE` is a number or a formula, as the result then is.
ALIKE, ENTRY, VALUE, ANYTHING = "number or formula", "number or array", "value", "anything"
LOWER, UPPER, END = "number or −∞", "number or ∞", "number or ±∞"
UNIONS = {
    ENTRY: (NUMBER, ARRAY),
    VALUE: (NUMBER, ARRAY, FUNCTION),
    LOWER: (NUMBER, BELOW_ALL),
    UPPER: (NUMBER, ABOVE_ALL),
    END: (NUMBER, BELOW_ALL, ABOVE_ALL),
}
# What a binder may bind.
INDEX, REAL, OUTCOME, VARIABLE = "whole variable", "real variable", "outcome of the law", "variable"


@dataclass(frozen=True)
class Kind:
    """Text is a formula in the arguments x and y, or for a binder in its limits.

    The kernel trusts every field but the names and the notation, so one test checks each row against an
    independent evaluation.
    """

    takes: tuple[str, ...] = (NUMBER,)
    gives: str = NUMBER
    repeats: bool = False  # its last argument may come any number of times, or not at all
    binds: tuple[int, ...] = ()  # the arguments in which the first is a bound variable

    domain: str | None = None  # where it is defined, if its arguments are
    region: str | None = None  # where a binder's body has to be defined; its variable is z
    exists: str | None = None  # the kind that is 1 where this one exists, if that is a further condition

    meaning: str | None = None  # in older kinds
    unfold: bool = False  # the normal form replaces it by its meaning
    opaque: bool = False  # the normal form keeps it whole, and never splits, swaps or collapses it
    exact: Callable[..., fmpq | None] | None = None  # its value at rationals, where that is rational
    arb: str | None = None  # the method that encloses its value

    derivative: tuple[str, ...] = ()  # by each argument
    smooth: str = "False"  # where in its domain it is analytic
    rising: str | None = None  # where it strictly increases in x: an interval, for each y
    falling: str | None = None
    facts: dict[str, str] = field(default_factory=dict)  # these may also use z and a whole n
    whole: Literal["always", "with its arguments"] | None = None
    measurable: bool = False  # Borel in its arguments

    support: str | None = None  # of a law: what holds of almost every outcome z
    outcomes: tuple[tuple[int, str], ...] = ()  # or else its few values, each with its chance
    distribution: str | None = None  # the chance of at most z, and also of less than z

    notation: str | None = None
    sympy: str | None = None
    numpy: str | None = None

    @property
    def arity(self) -> int:
        return len(self.takes)


# A number that is defined wherever its arguments are, and one that is 1 where a property holds and else 0.
atom = partial(Kind, domain="True", opaque=True)
test = partial(atom, whole="always")
