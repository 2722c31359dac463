"""Puts the declarations that stand between the rows of a display in their places."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import inf

from ..document import Chain, Declaration, Display


def row_by_row(items: Sequence[Declaration | Display]) -> list[Declaration | Display]:
    """What is declared inside a display, which is listed before it, holds from its own line on."""
    found: list[Declaration | Display] = []
    for item in items:
        rest: list[Declaration | Display] = []
        while isinstance(item, Display) and found and _is_inside(found[-1], item):
            line = found[-1].place.line
            rest[:0] = found.pop(), *_part(item, line, inf)
            item = next(_part(item, 0, line), replace(item, chains=()))
        found += item, *rest
    return found


def _is_inside(item: Declaration | Display, display: Display) -> bool:
    is_between = display.place < item.place < display.place._replace(line=display.last_line + 1)
    return isinstance(item, Declaration) and is_between


def _part(display: Display, first: int, end: float) -> Iterator[Display]:
    """With the links on these lines, if it has any."""
    links = (tuple(k for k in chain.links if first <= k.place.line < end) for chain in display.chains)
    if chains := tuple(map(Chain, filter(None, links))):
        yield replace(display, chains=chains)
