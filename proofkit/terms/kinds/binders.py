"""Integrals and averages. A law's support is the region of an average."""

from __future__ import annotations

from functools import partial

from .row import FORMULA, LAW, NUMBER, OUTCOME, REAL, Kind

_integral = partial(Kind, (REAL, NUMBER, NUMBER, NUMBER), binds=(3,), opaque=True, measurable=True)
_average = partial(Kind, binds=(2,), opaque=True, measurable=True)


OPAQUE: dict[str, Kind] = {
    "integral": _integral(domain="x <= y", region="x < z < y", exists="integrable"),
    "prob": _average((OUTCOME, LAW, FORMULA), domain="True"),
    "expect": _average((OUTCOME, LAW, NUMBER), domain="True", exists="has_mean"),
    # These are 1 or 0. They occur in conditions for being defined, and nobody writes them.
    "integrable": _integral(),
    "has_mean": _average((OUTCOME, LAW, NUMBER)),
}
