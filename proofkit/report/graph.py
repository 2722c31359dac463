"""Lays out which lemma uses which, on a grid of a page's width. Each lemma is below all that it uses."""

from __future__ import annotations

import math
import random
from dataclasses import dataclass
from statistics import fmean
from textwrap import shorten, wrap

from ..judge.results import LemmaResult
from .dependencies import Vertex, vertices, with_grounds
from .papers import Paper
from .terminal import count

COLUMNS = 6
WIDTH, HEIGHT = 144, 40  # of a node
ACROSS, DOWN = 166, 72  # from one node to the next
MARGIN = 20
TRIES, MAX_TRIES = 1500, 100_000  # to improve the layout: for each arrow, and in all

Cell = tuple[int, int]  # a row and a column
Arrow = tuple[int, int]


@dataclass
class Node:
    subject: LemmaResult | str  # a lemma, or a cited source
    row: int
    column: int
    remark: str

    @property
    def x(self) -> int:
        return MARGIN + self.column * ACROSS

    @property
    def y(self) -> int:
        return MARGIN + self.row * DOWN

    @property
    def label(self) -> str:
        return self.subject if isinstance(self.subject, str) else self.subject.label

    @property
    def verdict(self) -> str:
        return "cited" if isinstance(self.subject, str) else self.subject.verdict

    @property
    def captions(self) -> list[str]:
        number, _, rest = self.label.partition(", ")
        if len(number) > 17:
            number, *others = wrap(self.label, 17) or [""]
            rest = " ".join(others)
        rest = rest or self.remark
        return [_cut(text, room) for text, room in ((number, 17), (rest, 25)) if text]


@dataclass
class Graph:
    nodes: list[Node]
    edges: list[tuple[Node, Node, str]]
    width: int
    height: int
    left_out: int  # lemmas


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


def _grid(uses: dict[int, set[int]]) -> tuple[dict[int, Cell], list[Arrow]]:
    """A first cell for each lemma, and the arrows that do not follow from others."""
    cells: dict[int, Cell] = {}
    above: dict[int, set[int]] = {}
    arrows, taken = [], set()
    for n in _depth_first(uses):
        indirect = set().union(*(above[other] for other in uses[n]))
        above[n] = uses[n] | indirect
        parents = sorted(uses[n] - indirect)
        row = max((cells[parent][0] + 1 for parent in parents), default=0)
        while not (free := [column for column in range(COLUMNS) if (row, column) not in taken]):
            row += 1
        centre = fmean(cells[parent][1] for parent in parents) if parents else 0
        cells[n] = row, min(free, key=lambda column: abs(column - centre))
        taken.add(cells[n])
        arrows += [(parent, n) for parent in parents]
    return cells, arrows


def _shorten(cells: dict[int, Cell], arrows: list[Arrow]) -> None:
    """Moves and swaps lemmas to shorten the arrows, by seeded annealing. Short arrows seldom cross."""
    touching = {n: [arrow for arrow in arrows if n in arrow] for n in cells}
    occupant, rng = {cell: n for n, cell in cells.items()}, random.Random(0)
    height, tries = max(row for row, _ in occupant) + 1, min(TRIES * len(arrows), MAX_TRIES)

    def length(moved: list[int]) -> float:
        total = 0.0
        for start, end in (arrow for n in moved for arrow in touching[n]):
            down, across = cells[end][0] - cells[start][0], abs(cells[end][1] - cells[start][1])
            total += down + across**1.5 if down > 0 else math.inf
        return total

    for attempt in range(tries):
        here = cells[n := rng.randrange(len(cells))]
        there = min(max(here[0] + rng.randint(-2, 2), 0), height - 1), rng.randrange(COLUMNS)
        moved = [n, *([occupant[there]] if there in occupant else [])]
        before = length(moved)
        cells.update(zip(moved, (there, here), strict=False))
        if length(moved) - before < 2 * (1 - attempt / tries) ** 2 * rng.expovariate(1):
            del occupant[here]
            occupant.update({cells[other]: other for other in moved})
        else:
            cells.update(zip(moved, (here, there), strict=False))


def _remark(vertex: Vertex, paper: Paper) -> str:
    for lemma in paper.lemmas:
        if lemma is vertex.subject and (form := paper.form(lemma)).differs:
            return form.words
    return f"with {count(vertex.parts, 'part')}" if vertex.parts else ""


def layout(paper: Paper) -> Graph:
    drawn = vertices(paper.lemmas)
    cells, arrows = _grid({n: vertex.uses for n, vertex in enumerate(drawn)})
    _shorten(cells, arrows)
    lone = sorted(cells.keys() - {end for arrow in arrows for end in arrow})
    below = max(row for row, _ in cells.values()) + 1  # where no arrow seems to lead to them
    cells |= {n: (below + place // COLUMNS, place % COLUMNS) for place, n in enumerate(lone)}
    rows, columns = (sorted(set(axis)) for axis in zip(*cells.values(), strict=True))
    nodes = [
        Node(vertex.subject, rows.index(cells[n][0]), columns.index(cells[n][1]), _remark(vertex, paper))
        for n, vertex in enumerate(drawn)
    ]
    edges = [(nodes[start], nodes[end], _path(nodes[start], nodes[end])) for start, end in arrows]
    right, bottom = max(node.x for node in nodes) + WIDTH, max(node.y for node in nodes) + HEIGHT
    shown = {id(node.subject) for node in nodes}
    left_out = sum(id(lemma) not in shown for lemma in with_grounds(paper.lemmas))
    nodes.sort(key=lambda node: (node.row, node.column))  # the order of the Tab key
    return Graph(nodes, edges, right + MARGIN, bottom + MARGIN, left_out)
