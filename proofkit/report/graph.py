"""Lays out which lemma uses which, on a grid of a page's width. Each lemma is below all that it uses."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from textwrap import shorten, wrap

from ..run.results import LemmaResult
from .document import Section

COLUMNS = 6
WIDTH, HEIGHT = 144, 40  # of a node
ACROSS, DOWN = 166, 72  # from one node to the next
MARGIN = 20


@dataclass
class Node:
    lemma: LemmaResult
    row: int
    column: int

    @property
    def x(self) -> int:
        return MARGIN + self.column * ACROSS

    @property
    def y(self) -> int:
        return MARGIN + self.row * DOWN

    @property
    def captions(self) -> list[str]:
        number, _, rest = self.lemma.label.partition(", ")
        if len(number) > 17:
            number, *others = wrap(self.lemma.label, 17) or [""]
            rest = " ".join(others)
        return [_cut(text, room) for text, room in ((number, 17), (rest, 25)) if text]


@dataclass
class Graph:
    nodes: list[Node]
    edges: list[tuple[Node, Node, str]]
    width: int
    height: int


def _cut(text: str, room: int) -> str:
    short = shorten(text, room, placeholder="…")
    return short if short != "…" else text[: room - 1] + "…"


def _path(start: Node, end: Node) -> str:
    """A long edge runs between the columns, so that it never seems to touch another node."""
    x0, y0, x1, y1 = start.x + WIDTH // 2, start.y + HEIGHT, end.x + WIDTH // 2, end.y - 3
    gap, path = DOWN - HEIGHT, f"M{x0} {y0}"
    if end.row > start.row + 1:
        lane = x1 + (ACROSS // 2 if x0 > x1 else -ACROSS // 2) + 3 * (end.row % 5 - 2)
        path += f"C{x0} {y0 + gap * 2 // 3} {lane} {y0 + gap // 3} {lane} {y0 + gap}V{end.y - gap}"
        x0, y0 = lane, end.y - gap
    return f"{path}C{x0} {y0 + gap * 2 // 3} {x1} {y1 - gap * 2 // 3} {x1} {y1}"


def _depth_first(uses: dict[int, set[int]]) -> list[int]:
    """Each lemma straight after what it needs, which keeps an argument together. Lone ones come last."""
    used = set().union(*uses.values())
    order: dict[int, None] = {}
    pending = sorted(uses.keys() - used, key=lambda n: (not uses[n], n), reverse=True)
    while pending:
        if missing := uses[pending[-1]] - order.keys():
            pending.append(min(missing))
        else:
            order[pending.pop()] = None
    return list(order)


def layout(sections: Sequence[Section]) -> Graph:
    position = {id(part.result): n for n, part in enumerate(sections)}
    uses = {n: {position[id(u)] for u in part.uses if id(u) in position} for n, part in enumerate(sections)}
    nodes: dict[int, Node] = {}
    above: dict[int, set[int]] = {}
    edges, taken = [], set()
    for n in _depth_first(uses):
        indirect = set().union(*(above[other] for other in uses[n]))
        above[n] = uses[n] | indirect
        parents = [nodes[other] for other in sorted(uses[n] - indirect)]
        row = max((parent.row + 1 for parent in parents), default=0)
        while not (free := [column for column in range(COLUMNS) if (row, column) not in taken]):
            row += 1
        centre = fmean(parent.column for parent in parents) if parents else 0
        nodes[n] = Node(sections[n].result, row, min(free, key=lambda column: abs(column - centre)))
        taken.add((row, nodes[n].column))
        edges += [(parent, nodes[n], _path(parent, nodes[n])) for parent in parents]
    placed = [nodes[n] for n in sorted(nodes)]
    right, bottom = max(node.x for node in placed) + WIDTH, max(node.y for node in placed) + HEIGHT
    return Graph(placed, edges, right + MARGIN, bottom + MARGIN)
