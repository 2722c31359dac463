"""Lays out which lemma uses which, on a grid of a page's width. Each lemma is below all that it uses."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from textwrap import shorten, wrap

from ..run.results import LemmaResult
from .terminal import count

COLUMNS = 6
WIDTH, HEIGHT = 144, 40  # of a node
ACROSS, DOWN = 166, 72  # from one node to the next
MARGIN = 20
CROWD = 18  # with more lemmas, the parts of a result are folded into it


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
        rest = rest or (f"with {count(self.parts, 'part')}" if self.parts else "")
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


def _uses(lemma: LemmaResult) -> Sequence[LemmaResult]:
    return lemma._formal.uses if lemma._formal else ()


def _number(lemma: LemmaResult) -> str:
    return lemma.label.partition(",")[0]


def _unfolded(lemmas: Sequence[LemmaResult]) -> list[LemmaResult]:
    """The whole results, and any part that is cited or is where a proof stops."""

    def is_sound(lemma: LemmaResult) -> bool:
        return lemma.verdict in ("proved", "cited")

    def stands_out(lemma: LemmaResult) -> bool:
        is_expected = lemma.verdict == "proved" or (lemma.erratum and lemma.ok)
        return not is_expected and all(map(is_sound, _uses(lemma)))

    labels = {lemma.label for lemma in lemmas}

    def is_part(lemma: LemmaResult) -> bool:
        wholes = (label for label in (_number(lemma), f"{_number(lemma)}, as printed") if label in labels)
        return next(wholes, lemma.label) != lemma.label

    return [lemma for lemma in lemmas if not is_part(lemma) or stands_out(lemma)]


def _nearest(lemma: LemmaResult, position: dict[int, int]) -> set[int]:
    """The drawn lemmas that it uses, directly or through ones that are not drawn."""
    pending, seen = list(_uses(lemma)), set()
    for used in pending:
        if id(used) not in seen and id(used) not in position:
            pending += _uses(used)
        seen.add(id(used))
    return {position[key] for key in seen if key in position}


def layout(lemmas: Sequence[LemmaResult]) -> Graph:
    drawn = _unfolded(lemmas) if len(lemmas) > CROWD else lemmas
    position = {id(lemma): n for n, lemma in enumerate(drawn)}
    folded = Counter(_number(lemma) for lemma in lemmas if id(lemma) not in position and not lemma.erratum)
    uses = {n: _nearest(lemma, position) for n, lemma in enumerate(drawn)}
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
        nodes[n] = Node(
            drawn[n], row, min(free, key=lambda column: abs(column - centre)), folded[drawn[n].label]
        )
        taken.add((row, nodes[n].column))
        edges += [(parent, nodes[n], _path(parent, nodes[n])) for parent in parents]
    placed = [nodes[n] for n in sorted(nodes)]
    right, bottom = max(node.x for node in placed) + WIDTH, max(node.y for node in placed) + HEIGHT
    return Graph(placed, edges, right + MARGIN, bottom + MARGIN, len(drawn) < len(lemmas))
