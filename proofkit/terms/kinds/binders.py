"""Integrals and averages. A law's support is the region of an average."""

from __future__ import annotations

from functools import partial

from .row import FORMULA, LAW, NUMBER, OUTCOME, REAL, Kind

_integral = partial(Kind, (REAL, NUMBER, NUMBER, NUMBER), binds=(3,), opaque=True, measurable=True)
_average = partial(Kind, binds=(2,), opaque=True, measurable=True)


_INTEGRAL, _MEAN = "∫_{1}^{2} {3} d{0}", "𝔼_{{{0} ~ {1}}}[{2}]"

OPAQUE: dict[str, Kind] = {
    "integral": _integral(domain="x <= y", region="x < z < y", exists="integrable", notation=_INTEGRAL),
    "prob": _average((OUTCOME, LAW, FORMULA), domain="True", notation="Pr_{{{0} ~ {1}}}[{2}]"),
    "expect": _average((OUTCOME, LAW, NUMBER), domain="True", exists="has_mean", notation=_MEAN),
    # These are 1 or 0. They occur in conditions for being defined, and nobody writes them.
    "integrable": _integral(notation=_INTEGRAL),
    "has_mean": _average((OUTCOME, LAW, NUMBER), notation=_MEAN),
}
