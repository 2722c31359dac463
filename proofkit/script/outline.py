"""A lemma as it was read: hypotheses, steps and conclusion, with nothing checked yet."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from ..errors import InputError
from ..terms.evaluate import Point
from ..terms.term import Term
from .declarations import Lemma


class Place(NamedTuple):
    file: str
    line: int


@dataclass(frozen=True)
class Claim:
    """One formula to prove."""

    place: Place
    formula: Term
    text: str | None = None  # if the formula alone would not say what it is for
    refutable: bool = True  # false for conditions that are sufficient but not necessary
    gap: str | None = None  # the author's reason for leaving it unproved
    hints: tuple[Term, ...] = ()  # values that the author suggests for quantifiers
    obligation: Term | None = None  # what a sympy call left, before the quantifiers around the call
    without: frozenset[Term] = frozenset()  # hypotheses that it may not use
    routine: bool = False  # it is reported only if it is not proved
    minor: bool = False  # later steps are first tried without it


@dataclass(frozen=True)
class Chain:
    """Links, and what they say of the two ends."""

    links: tuple[Claim, ...]
    ends: Term | None = None

    @property
    def formulas(self) -> list[Term]:
        return [link.formula for link in self.links] + ([] if self.ends is None else [self.ends])


@dataclass(frozen=True)
class Use:
    place: Place
    used: Outline
    values: dict[Term, Term]
    conditions: tuple[Claim, ...]


@dataclass(frozen=True)
class Block:
    """Steps about an arbitrary variable, or under a condition, or both."""

    variable: Term | None
    guard: Term
    has_value: Claim  # that the guard is defined
    items: list[Item]


@dataclass(frozen=True)
class Choice:
    """Names a witness for the rest of the enclosing block."""

    existence: Claim
    name: Term


@dataclass(frozen=True)
class Induction:
    base: Claim
    step: Claim
    claim: Term


Item = Induction | Chain | Use | Block | Choice


@dataclass(eq=False)
class Outline:
    lemma: Lemma
    hypotheses: list[Term] = field(default_factory=list)  # the implicit ones first
    implicit: int = 0  # how many of them only restate that a size is not negative
    settings: dict[str, list[Term]] = field(default_factory=dict)
    items: list[Item] = field(default_factory=list)
    conclusion: list[Chain] = field(default_factory=list)
    formulas: list[Term] = field(default_factory=list)  # everything that was written
    variables: tuple[Term, ...] = ()
    uses: list[Outline] = field(default_factory=list)
    repair: Outline | None = None
    instances: list[Point] = field(default_factory=list)
    error: InputError | None = None
    unreadable_use: str | None = None  # a lemma that it uses could not be read

    @property
    def statement(self) -> list[Term]:
        return [*self.hypotheses, *(formula for chain in self.conclusion for formula in chain.formulas)]
