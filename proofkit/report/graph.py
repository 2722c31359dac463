"""Lays out which lemma uses which, on a grid of a page's width. Each lemma is below all that it uses."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from graphlib import TopologicalSorter
from statistics import fmean
from textwrap import shorten

from ..run.results import LemmaResult
from .document import Section

COLUMNS = 6
WIDTH, HEIGHT = 144, 40  # of a node
ACROSS, DOWN = 166, 72  # from one node to the next
MARGIN = 14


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


def layout(sections: Sequence[Section]) -> Graph:
    position = {id(part.result): n for n, part in enumerate(sections)}
    uses = {n: {position[id(u)] for u in part.uses if id(u) in position} for n, part in enumerate(sections)}
    used = set().union(*uses.values())
    nodes: dict[int, Node] = {}
    above: dict[int, set[int]] = {}
    edges, taken = [], set()
    # Lemmas that stand alone fill the places that are left.
    for n in sorted(TopologicalSorter(uses).static_order(), key=lambda n: not uses[n] and n not in used):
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
