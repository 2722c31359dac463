"""Integrals, series, limits and derivatives. In the total reading each is 0 where it does not exist."""

from __future__ import annotations

from functools import partial

from .row import END, FORMULA, INDEX, LOWER, NUMBER, REAL, UPPER, Kind

_integral = partial(
    Kind,
    (REAL, LOWER, UPPER, NUMBER),
    binds=(3,),
    opaque=True,
    measurable=True,
    notation="∫_{1}^{2} {3} d{0}",
)
_series = partial(
    Kind, (INDEX, NUMBER, NUMBER), binds=(2,), opaque=True, measurable=True, notation="Σ_{{{0} ≥ {1}}} {2}"
)
_limit = partial(Kind, binds=(3,), opaque=True)
_derivative = partial(Kind, (REAL, NUMBER, NUMBER), binds=(2,), opaque=True)

CALCULUS: dict[str, Kind] = {
    "integral": _integral(domain="x <= y", region="x < z < y", exists="integrable"),
    # (index, start, term), over the whole numbers from the start on. It exists if it converges absolutely.
    "series": _series(domain="floor(x) == x", region="x <= z", exists="summable"),
    # (variable, target, side, term). A finite target is approached from above if the side is positive, from
    # below if it is negative, and else from both. It exists if it is finite.
    "limit": _limit((REAL, END, NUMBER, NUMBER), domain="True", exists="has_limit"),
    # (variable, point, term)
    "derivative": _derivative(domain="True", exists="has_derivative"),
    # These are 1 or 0. They occur in conditions for being defined, and nobody writes them.
    "integrable": _integral(),
    "summable": _series(),
    "has_limit": _limit((REAL, END, NUMBER, NUMBER)),
    "has_derivative": _derivative(),
    # Like a limit: the formula holds close enough to the target, apart from there.
    "eventually": _limit((REAL, END, NUMBER, FORMULA), domain="True", whole="always"),
}
