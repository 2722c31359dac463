"""Breaks LaTeX formulas that would run off a page."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ..notation.latex import pieces

LEAST = 24  # a fraction or a root of this width is kept even on the narrowest page

_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|.", re.DOTALL)
_DEPTH = {"{": 1, "}": -1, r"\left": 1, r"\right": -1}
_BRACKETED = re.compile(r"\\left(\\[A-Za-z]+|\\?.)(.*)\\right(\\[A-Za-z]+|\\?.)", re.DOTALL)
_CLOSED = re.compile(r"(\)|\]|\\r[vV]ert|\\rangle) ?$")
# No line ends after the first, or begins with the second.
_OPENING = re.compile(r"(\\bigl(\\[A-Za-z]+|\\?.)|[(\[]|\\l([vV]ert|angle|floor|ceil)|\\neg)\s*$")
_TRAILING = re.compile(r"[\s^_',)\]]|\\bigr|\\r([vV]ert|angle|floor|ceil)")


def width(formula: str) -> float:
    """Roughly, in letters."""
    formula = formula.replace(" = ", "===").replace(r"\_", "x")
    formula = re.sub(r"\\(left|right|big[lr]|mathrm|text|frac|,)|[{}^_ ]", "", formula)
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
    """No line breaks in a fraction, a root or tall brackets, so those too wide are written otherwise."""
    units, written = list(_units(formula)), [""]
    while units:
        unit = units.pop(0)
        if unit == r"\frac" and len(units) > 1 and max(map(width, units[:2])) > max(room, LEAST):
            above, below = (breakable(units.pop(0)[1:-1], room) for _ in range(2))
            unit = rf"\bigl({above}\bigr) \bigl({below}\bigr)^{{-1}}"
        elif unit == r"\sqrt" and units and width(units[0]) > max(room, LEAST):
            unit = rf"\bigl({breakable(units.pop(0)[1:-1], room)}\bigr)^{{1/2}}"
        elif width(unit) > room:
            is_base = unit.startswith("{") and not written[-1].strip(" (") and units[:1] in (["^"], ["_"])
            inner = unit[1:-1] if is_base else unit
            if len(list(_units(inner))) == 1 and (parts := _BRACKETED.fullmatch(inner)):
                unit = rf"\bigl{parts[1]} {breakable(parts[2], room)}\bigr{parts[3]}"
            elif is_base and _CLOSED.search(inner):
                unit = breakable(inner, room)
        written.append(unit)
    return "".join(written)


def _factors(piece: str) -> list[str]:
    found, units = [""], list(_units(piece))
    for position, unit in enumerate(units):
        before, rest = found[-1], "".join(units[position:])
        is_gap = before.endswith(" ") or (before.endswith("}") and rest.startswith(("[", r"\bigl[")))
        if is_gap and width(before) > 3 and not (_OPENING.search(before) or _TRAILING.match(rest)):
            found.append("")
        found[-1] += unit
    return found


def fragments(formula: str, room: float) -> list[str]:
    """Cut at each sign, and where that leaves too much for a line, after commas and between factors too."""
    cut = pieces(breakable(formula, room))
    return [part for piece in cut for part in (_factors(piece) if width(piece) > room else [piece])]


def lines(formula: str, room: float) -> list[str]:
    found = [""]
    for piece in fragments(formula, room):
        if found[-1] and width(found[-1] + piece) > room:
            found.append("")
        found[-1] += piece
    return found
