"""Finds few inequalities, among many, that contradict some formulas. nlsat is slow when it is given all."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from functools import partial

from ...kernel.logic import side
from ...kernel.solver import Encoding
from ...numeric.engine import Context, Engine
from ...numeric.isolation import isolated
from ...terms.term import FALSE, Term
from ..algebra import literals
from ..arithmetic.ground import SAFE_POWER
from ..notes import Note
from ..scope import Scope

MAX_ROUNDS = 14
TOLERANCE = 1e-9

_CONTEXT = Note(Context)


def _is_broken(bound: Term, point: Mapping[object, float]) -> bool:
    terms = side(bound).terms.items()
    values = [float(c) * math.prod(point.get(a, 0.0) ** n for a, n in m) for m, c in terms]
    return sum(values) < -TOLERANCE * sum(map(abs, values))


class _Selection:
    def __init__(self, formulas: Sequence[Term], effort: int, seconds: float, context: Context) -> None:
        self.formulas, self.engine = formulas, partial(Engine, context, False, effort, seconds)

    def _model(self, chosen: Sequence[int]) -> dict[object, float] | bool | None:
        """False if there is none, and None if z3 cannot tell."""
        encoding, engine = Encoding(), self.engine()
        text = "".join(f"(assert {encoding.formula(self.formulas[n])})" for n in chosen)
        if not (answer := engine.satisfiable("".join(encoding.declarations) + text)):
            return answer
        values = engine.values({name for key, name in encoding.names.items() if isinstance(key, Term)})
        found = ((key, values[name]) for key, name in encoding.names.items() if name in values)
        return {key: float(c) + math.copysign(math.sqrt(abs(float(r))), float(r)) for key, (c, r) in found}

    def conflict(self, given: int) -> list[int] | None:
        """Empty if all can hold together, and None if z3 cannot tell."""
        chosen = list(range(given))
        for _ in range(MAX_ROUNDS):
            if (point := self._model(chosen)) is False:
                return self._fewer(chosen)
            if not isinstance(point, dict):
                return None
            broken = [n for n, f in enumerate(self.formulas) if n not in chosen and _is_broken(f, point)]
            if not broken:
                return []
            simplest = _degree(self.formulas[broken[0]])
            chosen += [n for n in broken if _degree(self.formulas[n]) == 1] if simplest == 1 else broken[:1]
        return None

    def _fewer(self, chosen: list[int]) -> list[int]:
        """To derive a formula costs more than to see that it is not needed."""
        for n in chosen[::-1]:
            if self._model(rest := [other for other in chosen if other != n]) is False:
                chosen = rest
        return chosen


def _degree(bound: Term) -> int:
    return max(sum(n for _, n in monomial) for monomial in side(bound).terms)


def conflict(scope: Scope, given: Sequence[Term], bounds: Sequence[Term], effort: int) -> list[Term]:
    """Each round adds the first of the bounds that a model of the others breaks."""
    if any(formula is FALSE for formula in given):
        return [FALSE]
    formulas, seconds = [*given, *bounds], scope.session.time_left()
    scope.session.spend(len(formulas) // 4 + 2)
    compute = partial(_Selection(formulas, effort, seconds, _CONTEXT.of(scope.session)).conflict, len(given))
    powers = (n for f in formulas for part in literals(f) for m in side(part).terms for _, n in m)
    try:
        found = isolated(compute, seconds) if max(powers, default=0) > SAFE_POWER else compute()
    except OverflowError:  # of a float
        found = None
    if found is None:
        scope.session.spend(effort // 1000)
    return [formulas[n] for n in found or ()]
