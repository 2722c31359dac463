"""A proof in the language of goals, from which both its outline and its script are made."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from ..document import Fault
from ..reading.loops import Loop
from ..tokens import Place
from .statements import Definition


@dataclass
class Calculation:
    """Formulas, each with its place. The right side of each is the left side of the next."""

    links: list[tuple[Place, str]]


@dataclass
class Inductive:
    place: Place
    claim: str  # with its `for`


@dataclass
class Nested:
    """Steps for an arbitrary value, or with no name under a condition alone."""

    place: Place
    loop: Loop
    steps: list[Step] = field(default_factory=list)
    is_hypothesis: bool = False  # and no case, which may turn out to be impossible


@dataclass
class Using:
    place: Place
    plan: Plan
    values: dict[str, str] = field(default_factory=dict)


@dataclass
class Omitted:
    place: Place
    source: str
    reason: str


Step = Calculation | Inductive | Nested | Using | Omitted


@dataclass(eq=False)
class Plan:
    name: str
    label: str
    place: Place
    is_declared: bool = True
    sorts: dict[str, str] = field(default_factory=dict)
    definitions: dict[str, Definition] = field(default_factory=dict)  # each after those that it mentions
    hypotheses: list[str] = field(default_factory=list)
    means: list[str] = field(default_factory=list)  # the expectations that are taken to exist
    local: list[str] = field(default_factory=list)  # the symbols that its statement or its proof declares
    sizes: set[str] = field(default_factory=set)
    steps: list[Step] = field(default_factory=list)
    conclusion: list[Calculation] = field(default_factory=list)  # the last of its steps
    is_cited_in_part: bool = False  # so that it concludes every step
    notes: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)  # for its script
    fault: Fault | None = None


def flattened(steps: Sequence[Step]) -> Iterator[Step]:
    for step in steps:
        yield step
        if isinstance(step, Nested):
            yield from flattened(step.steps)


def inside(steps: list[Step], place: Place, loops: Sequence[Loop]) -> list[Step]:
    """Where a step under these loops goes. It joins the block before it, if that has the same."""
    for loop in loops:
        if not (steps and isinstance(last := steps[-1], Nested) and last.loop == loop):
            steps.append(last := Nested(place, loop))
        steps = last.steps
    return steps
