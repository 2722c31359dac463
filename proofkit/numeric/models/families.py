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
EXPONENTIAL = Family("a*exp(x)", "continuous differentiable convex", ("0",))
STEP = Family("a if x >= c else 0", "")
FAMILIES = (
    QUADRATIC,
    LINEAR,
    Family("a*abs(x - c) + g*x", "continuous convex lipschitz"),
    Family("a*relu(x - c)**2 + b*relu(c - x)**2 + g*x", f"{_SMOOTH} convex strongly_convex"),
    Family("a*(x**2 - relu(x - c)**2 - relu(-c - x)**2)", f"{_SMOOTH} convex lipschitz", ("0", "c", "-c")),
    Family("a*sqrt(1 + x**2) + g*x", "continuous differentiable convex lipschitz", ("0",)),
    STEP,
    Family("a*min(abs(x - c), 1)", "continuous lipschitz", ("c", "c + 1", "c - 1")),
    Family("a*x**2 + b*abs(x - c)", "continuous convex strongly_convex", ("0", "c")),
    EXPONENTIAL,
    Family("a*x**4 + b*x**3", "continuous differentiable convex", ("0",)),
)

# How a sequence goes on after its listed values, at the place x. None stands for the last of them.
TAILS = (None, "a*(1/2)**x", "a/(x + 1)", "a*x + b", "a*(-1)**x", "a*2**x", "b + a/(x + 1)", "a/(x + 1)**2")


@cache
def form(text: str) -> Term:
    found = parse(text, SYMBOLS)
    assert isinstance(found, Term)
    return found


class Noise(NamedTuple):
    """A random variable with infinitely many values is an affine image of `shape`, at a draw x from `law`."""

    law: str
    shape: str
    nodes: tuple[tuple[str, str], ...]  # values of the shape, and chances, that have its first moments
    edges: tuple[str, ...]  # values near the ends of its support


_SIMPSON, _UNIT = (("0", "1/6"), ("1/2", "2/3"), ("1", "1/6")), ("1/1000", "999/1000")
NOISES = {
    "gaussian": Noise("gaussian", "x", (("-2", "1/8"), ("0", "3/4"), ("2", "1/8")), ("-30", "0", "30")),
    "uniform": Noise("uniform", "x", _SIMPSON, _UNIT),
    "exponential": Noise("exponential", "x", (("0", "1/4"), ("1", "2/3"), ("4", "1/12")), ("1/1000", "30")),
    "poisson": Noise("poisson", "x", (("a - sqrt(a)", "1/2"), ("a + sqrt(a)", "1/2")), ("0", "1", "30")),
}
NEAR_ZERO = Noise("exponential", "exp(-x)", _SIMPSON, _UNIT)


def heavy(order: int) -> Noise:
    """Pareto's law, with so many moments and not one more."""
    nodes = (("1", "3/4"), ("3", "1/4")) if order == 2 else (("1", "1/2"), (f"1 + 2/{max(order, 1)}", "1/2"))
    return Noise("exponential", f"exp(x/{order + 1})", nodes, ("1001/1000", "1000"))
