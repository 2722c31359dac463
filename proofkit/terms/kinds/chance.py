"""Averages, and the one probability space of random variables. A law's support is an average's region."""

from __future__ import annotations

from functools import partial

from .row import FORMULA, LAW, NUMBER, OUTCOME, Kind

_average = partial(Kind, binds=(2,), opaque=True, measurable=True)
_MEAN = "𝔼_{{{0} ~ {1}}}[{2}]"

CHANCE: dict[str, Kind] = {
    "space": Kind((), LAW, domain="True", measurable=True),  # the law of the outcome
    "prob": _average((OUTCOME, LAW, FORMULA), domain="True", notation="Pr_{{{0} ~ {1}}}[{2}]"),
    "expect": _average((OUTCOME, LAW, NUMBER), domain="True", exists="has_mean", notation=_MEAN),
    # These are 1 or 0.
    "has_mean": _average((OUTCOME, LAW, NUMBER), notation=_MEAN),
    "almost": _average((OUTCOME, LAW, FORMULA), domain="True", whole="always"),  # it holds off a null set
}
