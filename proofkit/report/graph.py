"""Lays out which lemma uses which, on a grid of a page's width. Each lemma is below all that it uses."""

from __future__ import annotations

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from textwrap import shorten, wrap

from ..judge.results import LemmaResult
from .numbered import number_of
from .terminal import count

COLUMNS = 6
WIDTH, HEIGHT = 144, 40  # of a node
ACROSS, DOWN = 166, 72  # from one node to the next
MARGIN = 20
TRIES, MAX_TRIES = 1500, 100_000  # to improve the layout: for each arrow, and in all
CROWD = 18  # with more lemmas, the parts of a result are folded into it

Cell = tuple[int, int]  # a row and a column
Arrow = tuple[int, int]


@dataclass
class Node:
    lemma: LemmaResult
    row: int
    column: int
    parts: int  # folded into it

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
        elif self.parts and rest != "as printed":
            rest = f"{self.parts + 1} lemmas, none whole" if rest else f"with {count(self.parts, 'part')}"
        return [_cut(text, room) for text, room in ((number, 17), (rest, 25)) if text]


@dataclass
class Graph:
    nodes: list[Node]
    edges: list[tuple[Node, Node, str]]
    width: int
    height: int
    is_folded: bool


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


def _uses(lemma: LemmaResult) -> Sequence[LemmaResult]:
    return lemma._formal.uses if lemma._formal else ()


def _stands_out(lemma: LemmaResult) -> bool:
    """It is cited, or it is where a proof stops."""
    is_expected = lemma.verdict == "proved" or (lemma.erratum and lemma.ok)
    return not is_expected and all(used.verdict in ("proved", "cited") for used in _uses(lemma))


def _groups(lemmas: Sequence[LemmaResult]) -> list[list[LemmaResult]]:
    """The lemmas of each number. The first speaks for them: the whole result, or else the least settled."""

    def rank(lemma: LemmaResult) -> tuple[bool, bool, bool]:
        is_whole = lemma.label.removesuffix(", as printed") == number_of(lemma)
        return not is_whole, lemma.erratum, lemma.verdict == "proved"

    groups: dict[str | int, list[LemmaResult]] = {}
    for lemma in lemmas:
        is_apart = _stands_out(lemma) and lemma.label != number_of(lemma)
        groups.setdefault(id(lemma) if is_apart else number_of(lemma), []).append(lemma)
    return [sorted(group, key=rank) for group in groups.values()]


def _between(groups: Sequence[Sequence[LemmaResult]]) -> dict[int, set[int]]:
    """Which group uses which. Where two use each other's parts, the use of a whole result counts."""
    position = {id(lemma): n for n, group in enumerate(groups) for lemma in group}
    wanted = {
        (used is not groups[position[id(used)]][0], n, position[id(used)])
        for n, group in enumerate(groups)
        for lemma in group
        for used in _uses(lemma)
        if id(used) in position and (lemma is group[0] or not lemma.erratum)
    }
    uses: dict[int, set[int]] = {n: set() for n in range(len(groups))}
    for _, user, used in sorted(wanted):
        reached = [used]
        for n in reached:
            reached += uses[n].difference(reached)
        if user not in reached:
            uses[user].add(used)
    return uses


def layout(lemmas: Sequence[LemmaResult]) -> Graph:
    groups = _groups(lemmas) if len(lemmas) > CROWD else [[lemma] for lemma in lemmas]
    uses = _between(groups)
    cells, arrows = _grid(uses)
    _shorten(cells, arrows)
    rows, columns = (sorted(set(axis)) for axis in zip(*cells.values(), strict=True))
    nodes = [
        Node(first, rows.index(cells[n][0]), columns.index(cells[n][1]), sum(not p.erratum for p in parts))
        for n, (first, *parts) in enumerate(groups)
    ]
    edges = [(nodes[start], nodes[end], _path(nodes[start], nodes[end])) for start, end in arrows]
    right, bottom = max(node.x for node in nodes) + WIDTH, max(node.y for node in nodes) + HEIGHT
    return Graph(nodes, edges, right + MARGIN, bottom + MARGIN, len(groups) < len(lemmas))
