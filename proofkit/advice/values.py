"""The values of a point, as exact text in the goal format."""

from __future__ import annotations

import re
from string import ascii_uppercase
from typing import Any

from flint import fmpq

from ..terms.evaluate import Point
from ..terms.kinds.row import FUNCTION
from ..terms.signatures import Signature, is_random
from ..terms.space import OUTCOME
from ..terms.term import Term, bare, make, num, substitute
from ..terms.values.maps import CHANCES, is_source
from .failure import Values

CHANCE = "Pr(ω)"  # the key of the chances. The random variables follow it, each with one value an outcome.

_OPERATORS = {"add": "+", "sub": "-", "mul": "*", "div": "/", "pow": "**"}
_RELATIONS = {"lt": "<", "le": "<=", "eq": "==", "ne": "!=", "ge": ">=", "gt": ">"}
_CHOICE, _TEST, _SUM, _PRODUCT, _POWER, _ATOM = range(6)


def numeral(value: Any) -> Any:
    """An exact value in the goal format."""
    if isinstance(value, list):
        return [numeral(item) for item in value]
    if not isinstance(value, Term):
        return str(value)
    term = bare(value)
    if term.type == FUNCTION:
        return _function(term)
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


def _name(variable: Term) -> str:
    return (
        f"ζ{variable.data.serial}"
        if is_source(variable)
        else "ω"
        if variable is OUTCOME
        else str(variable.data.name)
    )


def _decided(term: Term, outcome: Term | None = None) -> Term:
    """With the choices made that compare numerals, and the present outcome by its name."""
    if not term.args:
        return term
    test = term.args[0]
    if term.op == "ite" and test.op == "eq" and test.args[0].op == test.args[1].op == "num":
        return _decided(term.args[1 if test.args[0] is test.args[1] else 2], outcome)
    args = tuple(_decided(arg, outcome) for arg in term.args)
    if (
        term.op == "apply"
        and is_random(test)
        and args[place := len(Signature.of(test).parameters)] is outcome
    ):
        args = (*args[:place], OUTCOME, *args[place + 1 :])
    return args[1] if term.op == "ite" and args[1] is args[2] else make(term.op, args, term.data)


def _entries(term: Term) -> Any:
    if term.op != "array" or term.args[1].op != "num":
        return term
    index, size, body = term.args
    return [_entries(_decided(substitute(body, {index: num(n)}))) for n in range(int(size.data.floor()))]


def _expression(term: Any, least: int = _CHOICE) -> str:
    if isinstance(term, list):
        return f"[{', '.join(map(_expression, term))}]"
    text, strength = _with_strength(bare(term))
    return text if strength >= least else f"({text})"


def _with_strength(term: Term) -> tuple[str, int]:
    op, args = term.op, term.args
    match op:
        case "num":
            return str(term.data), _SUM if term.data < 0 else _PRODUCT if term.data.q > 1 else _ATOM
        case "var" | "pi":
            return "pi" if op == "pi" else _name(term), _ATOM
        case "add" | "sub":
            return f"{_expression(args[0], _SUM)} {_OPERATORS[op]} {_expression(args[1], _PRODUCT)}", _SUM
        case "mul" | "div":
            is_signed = args[0].op == "num" and args[0].data < 0
            left = _expression(args[0], _SUM if is_signed else _PRODUCT)
            return f"{left}{_OPERATORS[op]}{_expression(args[1], _POWER)}", _SUM if is_signed else _PRODUCT
        case "neg":
            return f"-{_expression(args[0], _PRODUCT)}", _SUM
        case "pow":
            return f"{_expression(args[0], _ATOM)}**{_expression(args[1], _ATOM)}", _POWER
        case "ite":
            then, test = _expression(args[1], _TEST), _expression(args[0], _TEST)
            return f"{then} if {test} else {_expression(args[2])}", _CHOICE
        case "and" | "or":
            return "(" + f" {op} ".join(_expression(arg, _TEST) for arg in args) + ")", _ATOM
        case "read":
            return _expression(args[0]) + "".join(f"[{_expression(i)}]" for i in args[1:]), _ATOM
        case "apply":
            end = 1 + len(Signature.of(args[0]).parameters)
            places = [*map(_expression, args[1:end])]
            if is_random(args[0]):  # the column's own outcome goes without saying
                places[-1:] = [] if args[end - 1] is OUTCOME else [f"ω{places[-1]}"]
            indices = "".join(f"[{_expression(i)}]" for i in args[end:])
            return f"{args[0].data.name}({', '.join(places)}){indices}", _ATOM
    if op in _RELATIONS:
        return f"{_expression(args[0], _SUM)} {_RELATIONS[op]} {_expression(args[1], _SUM)}", _TEST
    return f"{op}({', '.join(map(_expression, args))})", _ATOM


def _function(term: Term) -> str:
    names = []
    while term.op == "lambda":
        names.append(term.args[0].data.name)
        term = term.args[1]
    return f"{names[0] if len(names) == 1 else '(' + ', '.join(names) + ')'} ↦ {_expression(_entries(term))}"


def _at_outcome(function: Term, outcome: int) -> Term:
    variable, body = function.args
    if body.op == "lambda":
        return make("lambda", (variable, _at_outcome(body, outcome)))
    return _decided(substitute(body, {variable: num(outcome)}), num(outcome))


def _cell(value: Any, is_label: bool) -> Any:
    if isinstance(value, list):
        return [_cell(part, is_label) for part in value]
    if value.type == FUNCTION:
        return _function(value)
    is_letter = is_label and value.op == "num" and value.data.q == 1 and 0 <= value.data < 26
    return ascii_uppercase[int(value.data.p)] if is_letter else _expression(value)


def values_of(point: Point) -> Values:
    """A σ-algebra gives each outcome the letter or number of its cell."""
    found: Values = {}

    def order(v: Term) -> tuple[Any, ...]:
        return (
            is_random(v),
            v is not CHANCES,
            v.type == FUNCTION,
            len(v.data.shape),
            v.data.serial,
            v.data.name,
        )

    for variable in sorted(point, key=order):
        name, value = CHANCE if variable is CHANCES else _name(variable), point[variable]
        while name in found:
            name += "′"
        if is_random(variable) and variable is not CHANCES:
            is_label = Signature.of(variable).result.op == "events"
            found[name] = [
                _cell(_entries(_at_outcome(value, n)), is_label) for n in range(len(point[CHANCES]))
            ]
        else:
            found[name] = f"a draw from {_expression(value)}" if is_source(variable) else numeral(value)
    return found


def split_space(values: Values) -> tuple[Values, Values]:
    """Those that are fixed, and the rows of the table of outcomes."""
    items = [*values.items()]
    start = [*values, CHANCE].index(CHANCE)
    return dict(items[:start]), dict(items[start:])
