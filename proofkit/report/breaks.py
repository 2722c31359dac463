"""Breaks LaTeX formulas that would run off a page."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ..notation.latex import pieces

_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|.", re.DOTALL)
_DEPTH = {"{": 1, "}": -1, r"\left": 1, r"\right": -1}
_BRACKETED = re.compile(r"\\left(\\[A-Za-z]+|\\?.)(.*)\\right(\\[A-Za-z]+|\\?.)", re.DOTALL)


def width(formula: str) -> float:
    """Roughly, in letters."""
    formula = re.sub(r"\\(left|right|big[lr]|mathrm|text|frac|,)|[{}^_ ]", "", formula.replace(" = ", "==="))
    return len(re.sub(r"\\[A-Za-z]+", "x", formula))


def _units(formula: str) -> Iterator[str]:
    """Its tokens, with each group in braces or in tall brackets as one."""
    unit, depth = "", 0
    for token in _TOKEN.findall(formula):
        unit, depth = unit + token, depth + _DEPTH.get(token, 0)
        if not depth and token != r"\right":
            yield unit
            unit = ""
    yield from filter(None, [unit])


def breakable(formula: str, room: float) -> str:
    """No line breaks in a fraction or in tall brackets, so those that are too wide are written without."""
    units, written = list(_units(formula)), [""]
    while units:
        unit = units.pop(0)
        if unit == r"\frac" and len(units) > 1 and max(map(width, units[:2])) > room:
            above, below = (breakable(units.pop(0)[1:-1], room) for _ in range(2))
            unit = rf"\bigl({above}\bigr) \bigl({below}\bigr)^{{-1}}"
        elif width(unit) > room:
            is_base = unit.startswith("{") and not written[-1].strip(" (") and units[:1] in (["^"], ["_"])
            inner = unit[1:-1] if is_base else unit
            if len(list(_units(inner))) == 1 and (parts := _BRACKETED.fullmatch(inner)):
                unit = rf"\bigl{parts[1]} {breakable(parts[2], room)}\bigr{parts[3]}"
        written.append(unit)
    return "".join(written)


def lines(formula: str, room: float) -> list[str]:
    found = [""]
    for piece in pieces(breakable(formula, room)):
        if found[-1] and width(found[-1] + piece) > room:
            found.append("")
        found[-1] += piece
    return found
