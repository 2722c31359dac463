"""Averages, and the one probability space of random variables. A law's support is an average's region.

The space is the line under an arbitrary Borel law, which loses nothing. A random variable is a Borel function
of the outcome, and a σ-algebra is given by such functions that generate it.
"""

from __future__ import annotations

from functools import partial

from .row import FORMULA, FUNCTION, INDEX, LAW, LOWER, NUMBER, OUTCOME, UPPER, Kind, test

SIGMA = "σ-algebra"  # a type of term
ON_THE_SPACE = ("space", "conditional")

_average = partial(Kind, binds=(2,), opaque=True, measurable=True)
_MEAN = "𝔼_{{{0} ~ {1}}}[{2}]"

CHANCE: dict[str, Kind] = {
    "space": Kind((), LAW, domain="True", measurable=True),  # the law of the outcome
    # (σ-algebra, outcome): a regular conditional law, or `space` if a generator is not measurable
    "conditional": Kind((SIGMA, NUMBER), LAW, domain="True", measurable=True, notation="· | {0}"),
    "prob": _average((OUTCOME, LAW, FORMULA), domain="True", notation="Pr_{{{0} ~ {1}}}[{2}]"),
    "expect": _average((OUTCOME, LAW, NUMBER), domain="True", exists="has_mean", notation=_MEAN),
    # Each argument is a `lambda` from the outcome to a number or an array.
    "generated": Kind((FUNCTION,), SIGMA, repeats=True, domain="True", opaque=True),
    # (index, filter, σ-algebra): the least that holds all of these, over the whole numbers
    "joined": Kind(
        (INDEX, FORMULA, SIGMA), SIGMA, binds=(1, 2), domain="True", notation="⋁_{{{0}: {1}}} {2}"
    ),
    # The rest are 1 or 0. Apart from `almost`, they are 0 of what is not measurable.
    "has_mean": _average((OUTCOME, LAW, NUMBER), notation=_MEAN),
    "almost": _average((OUTCOME, LAW, FORMULA), domain="True", whole="always"),  # it holds off a null set
    # (function, order): whatever its other arguments are, it has moments in its last up to this order
    "moments": test((FUNCTION, UPPER), notation="{0} has moments up to order {1}"),
    "coarser": test((SIGMA, SIGMA), notation="{0} ⊆ {1}"),  # up to null sets
    "independent": test((SIGMA, SIGMA), notation="{0} and {1} are independent"),
    # (index, low, high, σ-algebra), over the whole numbers low <= index < high
    "mutual": test(
        (INDEX, LOWER, UPPER, SIGMA), binds=(3,), notation="{3} are independent for {1} ≤ {0} < {2}"
    ),
    # (law, function, law, function): each function of an outcome of its law has one and the same law
    "same_law": test((LAW, FUNCTION, LAW, FUNCTION), notation="{1} under {0} has the law of {3} under {2}"),
}
