"""The probability laws. Those on the line have the parameters x and y, and the outcome z."""

from __future__ import annotations

from functools import partial

from .row import LAW, NUMBER, Kind

_law = partial(Kind, gives=LAW, measurable=True)
_PAIR = (NUMBER, NUMBER)

LAWS: dict[str, Kind] = {
    "bernoulli": _law(domain="0 <= x <= 1", outcomes=((0, "1 - x"), (1, "x"))),
    "rademacher": _law((), domain="True", outcomes=((-1, "1/2"), (1, "1/2")), notation="rademacher"),
    "uniform_range": _law(
        _PAIR,
        domain="floor(x) == x and floor(y) == y and x < y",
        support="floor(z) == z and x <= z < y",
        notation="uniform([{0}, {1}))",
    ),
    "poisson": _law(domain="x > 0", support="floor(z) == z and z >= 0"),
    "uniform": _law(
        _PAIR,
        domain="x < y",
        support="x < z < y",
        distribution="0 if z < x else 1 if z > y else (z - x)/(y - x)",
    ),
    "exponential": _law(domain="x > 0", support="z > 0", distribution="1 - exp(-x*z) if z >= 0 else 0"),
    "gaussian": _law(_PAIR, domain="y > 0", support="True", distribution="(1 + erf((z - x)/(y*sqrt(2))))/2"),
}

# The first argument is a size. `iid` has so many independent rows, and `ordered` sorts them upwards.
OF_ROWS = ("iid", "ordered")
OF_ARRAYS: dict[str, Kind] = {
    "sphere": _law(domain="floor(x) == x and x >= 1"),
    **dict.fromkeys(OF_ROWS, _law((NUMBER, LAW), domain="floor(x) == x and x >= 0")),
}
