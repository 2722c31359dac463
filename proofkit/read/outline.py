"""A lemma as it was read: hypotheses, steps and conclusion, with nothing checked yet."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, is_dataclass, replace
from functools import cached_property
from hashlib import blake2b
from typing import Literal, NamedTuple

from ..caching import by_identity
from ..errors import InputError, Rejected
from ..kernel.theorem import ends, induction_premises
from ..notation.printer import show
from ..terms.build.chance import OUTCOME, almost_surely
from ..terms.evaluate import Point
from ..terms.term import Term, node, results_only

Severity = Literal["error", "gap", "slip"]
SEVERITIES: tuple[Severity, ...] = ("error", "gap", "slip")
FormKind = Literal["printed", "inferred", "repaired", "weaker", "changed"]


class Place(NamedTuple):
    file: str
    line: int


class Heading(NamedTuple):
    """What the author says of a lemma, apart from its mathematics."""

    name: str
    label: str
    file: str
    line: int
    description: str = ""
    cited_from: str | None = None
    erratum: bool = False
    affects: tuple[str, ...] = ()
    inferred: bool = False
    reconstructed: bool = False
    severity: Severity | None = None
    cause: str | None = None
    main: bool = False
    form: FormKind | None = None
    difference: str = ""


class Citation(NamedTuple):
    source: str
    premises: tuple[Term, ...]


@dataclass(frozen=True)
class Claim:
    """One formula to prove."""

    place: Place
    formula: Term
    text: str | None = None  # if the formula alone would not say what it is for
    refutable: bool = True  # false for conditions that are sufficient but not necessary
    gap: str | None = None  # the author's reason for leaving it unproved
    hints: tuple[Term, ...] = ()  # values that the author suggests for quantifiers
    grounds: tuple[Term, ...] = ()  # facts that the author says it follows from
    routine: bool = False  # it is reported only if it is not proved
    minor: bool = False  # later steps are first tried without it
    cited: Citation | None = None  # if it is the conclusion of a cited schema


def _comparison(link: Term) -> Term:
    return _comparison(link.args[1]) if link.op == "implies" else link


@dataclass(frozen=True)
class Chain:
    """Links, and what they say of the two ends."""

    links: tuple[Claim, ...]
    ends: Term | None = None

    @staticmethod
    def of(links: Sequence[Claim]) -> Chain:
        """In a calculation the ends matter most, but `0 < x <= 1` is two facts."""
        summary = ends([link.formula for link in links])
        first, last = (_comparison(link.formula) for link in (links[0], links[-1]))
        minor = summary is not None and (len(links) > 2 or bool(first.args[0].free and last.args[-1].free))
        return Chain(tuple(replace(link, minor=minor) for link in links), summary)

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
    exports: frozenset[Term] | None = None  # of a schema, only the conclusion outlives it
    is_hypothesis: bool = False  # then, unlike a case, the guard must not contradict the other hypotheses

    def closed(self, formula: Term) -> Term:
        formula = node("implies", self.guard, formula)
        return formula if self.variable is None else node("forall", self.variable, formula)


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

    @staticmethod
    def of(whole: Claim) -> Induction:
        """For an `all` over a range. Countably many null sets make one, so its body may be random."""
        claim = whole.formula
        claim = node("all", *claim.args[:4], almost_surely(claim.args[4])) if claim.op == "all" else claim
        try:
            base, step = induction_premises(results_only(claim))
        except Rejected as error:
            raise InputError(str(error)) from None
        if OUTCOME in claim.free:
            raise InputError("the range of an induction cannot be random")
        return Induction(
            replace(whole, formula=base, text=f"base case: {show(base)}"),
            replace(whole, formula=step, text=f"inductive step: {show(step)}"),
            claim,
        )


@dataclass(frozen=True)
class Call:
    """A result of sympy's, with its condition as it stands at the call.

    Proved there, it serves every use. Otherwise each use needs it only where it is reached.
    """

    result: Term
    claim: Claim
    reached: Term  # the condition, under the earlier links of chains too
    is_used: bool = True


@dataclass(frozen=True)
class Assumed:
    """A hypothesis that holds results of sympy's."""

    claim: Claim


@dataclass(frozen=True)
class Unreadable:
    """A step of a document that could not be read."""

    place: Place
    text: str
    reason: str


Item = Induction | Chain | Use | Block | Choice | Call | Assumed | Unreadable


def stated(items: Sequence[Item]) -> Iterator[Chain]:
    """The author's own steps, each as it is known once its blocks have ended."""
    for item in items:
        if isinstance(item, Chain) and item.links[0].text is None:
            yield item
        elif isinstance(item, Induction):
            yield Chain((Claim(item.step.place, item.claim),))
        elif isinstance(item, Block) and item.exports is None:
            for link in (link for chain in stated(item.items) for link in chain.links):
                if not any(v.data.serial < 0 for v in link.formula.free):
                    yield Chain((replace(link, formula=item.closed(link.formula)),))


@by_identity
def _point_digest(point: Point) -> bytes:
    """The terms among its values are constants, which their text tells apart."""
    return blake2b(repr(sorted((v.digest, value) for v, value in point.items())).encode()).digest()


@dataclass(eq=False)
class Outline:
    lemma: Heading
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
    supplied: list[Point] = field(default_factory=list)  # those of them that are the lemma's own
    sources: list[str] = field(default_factory=list)  # of the cited schemas that it uses
    inferred_settings: list[str] = field(default_factory=list)
    meanings: dict[str, str] = field(default_factory=dict)  # of its symbols, by name
    error: InputError | None = None
    unfinished: str | None = None  # a call into sympy that ran into a limit
    unreadable_use: str | None = None  # a lemma that it uses could not be read

    @property
    def is_read(self) -> bool:
        return not (self.error or self.unfinished or self.unreadable_use)

    @property
    def needs(self) -> list[Outline]:
        return [*self.uses, *([self.repair] if self.repair else [])]

    @staticmethod
    def closure(outlines: Sequence[Outline]) -> list[Outline]:
        found, pending = dict.fromkeys(outlines), list(outlines)
        for outline in pending:
            new = [needed for needed in dict.fromkeys(outline.needs) if needed not in found]
            found |= dict.fromkeys(new)
            pending += new
        return list(found)

    @cached_property
    def fingerprint(self) -> bytes:
        """The same for two readings that a check could not tell apart, but for where the lemma begins."""
        lemma = self.lemma

        def described(value: object) -> object:
            if isinstance(value, Term):
                return value.digest
            if isinstance(value, Outline):
                return value.fingerprint
            if isinstance(value, Place):
                return value.file, value.line - lemma.line * (
                    value.file == lemma.file and value.line >= lemma.line
                )
            if is_dataclass(value):
                return [type(value).__name__, *map(described, vars(value).values())]
            if isinstance(value, dict | frozenset):
                return sorted(
                    repr(described(item)) for item in (value.items() if isinstance(value, dict) else value)
                )
            return [*map(described, value)] if isinstance(value, list | tuple) else value

        about = (
            lemma._replace(line=0),
            self.inferred_settings,
            self.meanings,
            str(self.error),
            self.unfinished,
        )
        parts = (
            about,
            self.hypotheses,
            self.settings,
            self.items,
            self.conclusion,
            self.needs,
            [*map(_point_digest, self.instances)],
        )
        return blake2b(repr(described(parts)).encode()).digest()

    @property
    def statement(self) -> list[Term]:
        return [*self.hypotheses, *(formula for chain in self.conclusion for formula in chain.formulas)]
