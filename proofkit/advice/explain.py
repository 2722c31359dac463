"""Puts a counterexample into words and exact numerals."""

from __future__ import annotations

import re
from typing import Any

from flint import fmpq

from ..kernel.counterexample import Counterexample
from ..kernel.witness import Ball, at_point
from ..notation.printer import show
from ..numeric.blame import culprit, undefined_part
from ..terms.evaluate import Point, State, Undefined, Unsure
from ..terms.term import BINDERS, Term, bare, fresh, make, substitute, var
from .failure import Failure, Values

_OPERATORS = {"add": "+", "sub": "-", "mul": "*", "div": "/", "pow": "**"}


def numeral(value: Any) -> Any:
    """An exact value in the goal format."""
    if isinstance(value, list):
        return [numeral(item) for item in value]
    if not isinstance(value, Term):
        return str(value)
    term = bare(value)
    if term.op == "pow" and term.args[1].op == "num" and term.args[1].data == fmpq(1, 2):
        return f"sqrt({numeral(term.args[0])})"
    parts = [
        text if re.fullmatch(r"\w+(\([^()]*\))?", text) else f"({text})" for text in map(numeral, term.args)
    ]
    if term.op in _OPERATORS:
        return _OPERATORS[term.op].join(parts)
    if term.op in ("num", "pi", "neg"):
        return {"num": str(term.data), "pi": "pi", "neg": f"-{''.join(parts)}"}[term.op]
    return f"{term.op}({', '.join(map(numeral, term.args))})"


def values_of(point: Point) -> Values:
    found: Values = {}
    for variable in sorted(point, key=lambda v: (len(v.data.shape), v.data.serial, v.data.name)):
        name = variable.data.name
        while name in found:
            name += "′"
        found[name] = numeral(point[variable])
    return found


def subgoal(formula: Term) -> str:
    """In the user's notation, with letters for the arbitrary values that the search introduced."""

    def lettered(term: Term) -> Term:
        if not term.height:
            return term
        args = tuple(map(lettered, term.args))
        if term.op in BINDERS and args[0].data.name.startswith("?"):
            _, integer, shape, _ = args[0].data
            letter = fresh(var("k" if integer else "z", integer, shape), args[-1].free)
            args = tuple(substitute(arg, {args[0]: letter}) for arg in args)
        return make(term.op, args, term.data)

    return show(lettered(formula))


def _decimal(value: fmpq | Ball, digits: int) -> str:
    if isinstance(value, fmpq) and len(str(value)) <= 16:
        return str(value)
    return "≈ " + Ball.of(value).ball.str(digits, radius=False)


def explain(claim: Term, found: Counterexample) -> Failure | None:
    def question(state: State) -> Failure | None:
        if found.verdict == "undefined":
            part = undefined_part(state, claim)
            return None if part is None else Failure(show(part))
        comparison = culprit(state, claim)
        if comparison is None:
            return None
        sides = [state(side) for side in comparison.args]
        digits = next((n for n in (6, 12, 24, 36) if _decimal(sides[0], n) != _decimal(sides[1], n)), 6)
        indices = {v: value for v, value in state.values.items() if v not in found.point}
        return Failure(show(comparison), values_of(indices), *(_decimal(side, digits) for side in sides))

    try:
        return at_point(found.point, question)
    except (Undefined, Unsure):
        return None
