"""The explicit functions that are tried, each with a few free parameters."""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

from ...terms.term import Term, var
from ...terms.text import parse

SYMBOLS = {name: var(name, serial=-1) for name in "xabcg"}  # the argument, and the parameters


class Family(NamedTuple):
    """A function of an array is a constant plus one such piece for each entry."""

    piece: str
    suits: str  # the properties that it can have without being linear
    knots: tuple[str, ...] = ("c",)  # where it bends or turns


_SMOOTH = "continuous differentiable smooth"
QUADRATIC = Family("a*(x - c)**2", f"{_SMOOTH} convex strongly_convex")
LINEAR = Family("g*x", f"{_SMOOTH} convex lipschitz", ())
STEP = Family("a if x >= c else 0", "")
FAMILIES = (
    QUADRATIC,
    Family("a*abs(x - c) + g*x", "continuous convex lipschitz"),
    LINEAR,
    Family("a*relu(x - c)**2 + b*relu(c - x)**2 + g*x", f"{_SMOOTH} convex strongly_convex"),
    Family("a*(x**2 - relu(x - c)**2 - relu(-c - x)**2)", f"{_SMOOTH} convex lipschitz", ("0", "c", "-c")),
    Family("a*sqrt(1 + x**2) + g*x", "continuous differentiable convex lipschitz", ("0",)),
    STEP,
    Family("a*min(abs(x - c), 1)", "continuous lipschitz", ("c", "c + 1", "c - 1")),
    Family("a*x**2 + b*abs(x - c)", "continuous convex strongly_convex", ("0", "c")),
    Family("a*x**4 + b*x**3", "continuous differentiable convex", ("0",)),
)

# How a sequence goes on after its listed values, at the place x. None stands for the last of them.
TAILS = (None, "a*(1/2)**x", "a/(x + 1)", "a*x + b", "a*(-1)**x", "a*2**x", "b + a/(x + 1)", "a/(x + 1)**2")


@cache
def form(text: str) -> Term:
    found = parse(text, SYMBOLS)
    assert isinstance(found, Term)
    return found
