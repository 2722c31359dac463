"""Points that meet a scope's assumptions. A subgoal that fails at one is not worth trying."""

from __future__ import annotations

from copy import copy

from flint import fmpq

from ..terms.evaluate import State, Undefined, Unsure
from ..terms.term import Term

MAX_MODELS = 20
_WHOLE = [fmpq(n) for n in (0, 1, 2, 3, 4, 5, -1)]
_REAL = [fmpq(*pair) for pair in ((0, 1), (1, 3), (9, 10), (1, 1), (5, 2), (-1, 2), (-3, 1))]


def truth(model: State, formula: Term) -> bool | None:
    try:
        return bool(model(formula))
    except (Undefined, Unsure, KeyError):  # a KeyError is a witness that the model has no value for
        return None


def extend(models: list[State], variable: Term) -> list[State]:
    extended = []
    for model in models if not variable.data.shape else ():
        for value in _WHOLE if variable.data.integer else _REAL:
            extended.append(copy(model))
            extended[-1].values = {**model.values, variable: value}
    return extended


def restrict(models: list[State], assumption: Term) -> list[State]:
    kept = [model for model in models if truth(model, assumption)]
    return kept if len(kept) <= MAX_MODELS else [kept[n * len(kept) // MAX_MODELS] for n in range(MAX_MODELS)]
