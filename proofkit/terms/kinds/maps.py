"""Arbitrary functions: their gradients, their properties and their extremes."""

from __future__ import annotations

from functools import partial

from .row import ARRAY, FORMULA, FUNCTION, NUMBER, VARIABLE, Kind, atom, test

_extreme = partial(Kind, (VARIABLE, FORMULA, NUMBER), binds=(1, 2), opaque=True)

MAPS: dict[str, Kind] = {
    # (function, point, *indices): an entry of the gradient, or 0 where there is none
    "grad": atom((FUNCTION, ARRAY, NUMBER), repeats=True),
    "has_gradient": test((FUNCTION, ARRAY), notation="{0} is differentiable at {1}"),
    # Each is 1 or 0, and is about the whole space with the Euclidean norm.
    "borel": test((FUNCTION,), notation="{0} is Borel"),
    "continuous": test((FUNCTION,), notation="{0} is continuous"),
    "differentiable": test((FUNCTION,), notation="{0} is differentiable"),
    "convex": test((FUNCTION,), notation="{0} is convex"),
    "lipschitz": test((FUNCTION, NUMBER), notation="{0} is {1:atom}-Lipschitz"),
    "smooth": test((FUNCTION, NUMBER), notation="{0} is {1:atom}-smooth"),
    "strongly_convex": test((FUNCTION, NUMBER), notation="{0} is {1:atom}-strongly convex"),
    # (variable, filter, body): 0 if the values are none, or unbounded on that side
    "sup": _extreme(domain="True", exists="has_sup"),
    "inf": _extreme(domain="True"),  # the normal form has −sup(−t) in its place
    "has_sup": _extreme(),
}
