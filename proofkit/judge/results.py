"""What a check found. Every report is made from these."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, get_args

from ..advice.failure import Failure, Values
from ..display import Displayed, Plotted, as_text
from ..errors import InputError
from ..read.outline import FormKind, Severity
from ..terms.evaluate import Point
from ..terms.term import Term

LinkVerdict = Literal["proved", "follows", "suspect", "open", "unread"]  # in a proof with no declarations
Verdict = Literal["refuted", "undefined", "vacuous", "tested", "unknown", "error", "cited"] | LinkVerdict
LINK_VERDICTS: tuple[LinkVerdict, ...] = get_args(LinkVerdict)


@dataclass(frozen=True)
class Statement:
    """This and the next two hold the terms that typeset reports and plots need. They are not public."""

    variables: Sequence[Term]
    hypotheses: Sequence[Term]  # apart from those of its settings
    conclusion: Sequence[Term]
    settings: Mapping[str, Sequence[Term]] = field(default_factory=dict)


@dataclass(frozen=True)
class FormalLemma:
    statement: Statement
    uses: Sequence[LemmaResult]
    repair: LemmaResult | None


@dataclass(frozen=True)
class FormalStep:
    formula: Term
    caption: str | None = None  # what it is for, if the author did not write it
    hypotheses: Sequence[Term] = ()
    guards: Sequence[Term] = ()
    grounds: Mapping[Term, str | None] = field(default_factory=dict)  # what its proof used, from which lemma
    points: Sequence[Point] = ()
    witness: Point | None = None


@dataclass(frozen=True)
class Given:
    """A formula elsewhere in a document."""

    file: str
    line: int
    source: str


@dataclass(frozen=True)
class Printed:
    """A link as its document has it. All but the source is for a proof with no declarations."""

    source: str
    typeset: str = ""  # how it was read, as LaTeX of our own making
    inferred: tuple[str, ...] = ()
    given: tuple[Given, ...] = ()  # what it follows from, or what its mended form does
    edit: str = ""
    mended: str = ""


@dataclass
class StepResult(Displayed):
    file: str
    line: int
    text: str
    verdict: Verdict
    samples: int = 0
    witness: Values | None = None
    failure: Failure | None = None
    note: str = ""
    erratum: bool = False
    declared: bool = False  # it is unproved only through what a script declares to be unproved
    seconds: float = 0
    context: tuple[str, ...] = ()  # the conditions of the blocks around it
    repairs: tuple[str, ...] = ()
    stuck_at: str = ""
    unevaluated: bool = False  # it is cited or declared unproved, and no point could test it
    printed: Printed | None = None
    _is_open: bool = field(default=False, repr=False, compare=False)  # it has had only its quick attempt
    _formal: FormalStep | None = field(default=None, repr=False, compare=False)


@dataclass
class LemmaResult(Plotted):
    name: str
    label: str
    file: str
    line: int
    verdict: Verdict
    statement: str = ""
    brief: str = ""  # the hypotheses, with each setting by its name
    claim: str = ""  # those and the conclusion, with a long calculation by its ends
    names: list[str] = field(default_factory=list)  # what the names made in the lemma stand for
    steps: list[StepResult] = field(default_factory=list)
    uses: list[str] = field(default_factory=list)
    cites: list[str] = field(default_factory=list)
    example: Values | None = None
    samples: int = 0
    erratum: bool = False
    repair: str | None = None
    affects: list[str] = field(default_factory=list)  # the labels that an erratum names
    inferred: bool = False  # the paper's statement was not available
    reconstructed: bool = False  # the derivation is not the paper's
    rests_on_inferred: list[str] = field(default_factory=list)  # such lemmas and settings, at any depth
    unused: list[str] | None = None  # if it is proved, the hypotheses that its conclusion does not need
    description: str = ""
    notes: list[str] = field(default_factory=list)
    ok: bool = False  # proved, or exactly as its script declares
    unfinished: str = ""  # which of its checks did not finish, and why
    seconds: float = 0
    severity: Severity | None = None  # of an erratum
    cause: str | None = None  # which it shares with other errata
    main: bool = False  # it is one of its paper's main theorems
    form: FormKind | None = None  # if its script declares that it is not the printed statement
    difference: str = ""  # and how
    meanings: dict[str, str] = field(default_factory=dict)  # of its symbols, named as in `example`
    is_undeclared: bool = (
        False  # it is a document's proof with no declarations, and has its worst link's verdict
    )
    _formal: FormalLemma | None = field(default=None, repr=False, compare=False)

    @property
    def lacks_instance(self) -> bool:
        return self.verdict == "proved" and self.example is None and not self.is_undeclared

    @property
    def unevaluated(self) -> int:
        return sum(step.unevaluated for step in self.steps)


@dataclass(frozen=True)
class Regression:
    """A way in which a lemma is not what its lock says."""

    label: str
    file: str
    line: int | None
    text: str


@dataclass(frozen=True)
class Skipped:
    file: str
    reason: str


@dataclass
class Report(Plotted):
    lemmas: list[LemmaResult] = field(default_factory=list)
    errors: list[InputError] = field(default_factory=list)  # scripts that could not be loaded
    regressions: list[Regression] = field(default_factory=list)
    locked: bool = False  # whether they count as failures
    written: list[str] = field(default_factory=list)  # the locks that changed
    seconds: float = 0
    paths: Sequence[Path] = ()  # what a command was asked to check
    skipped: list[Skipped] = field(default_factory=list)
    require_instances: bool = False  # whether a proof with no instance is a failure
    warnings: list[InputError] = field(
        default_factory=list
    )  # faults in a document, which cost only some links
    skipped_links: int = 0

    @property
    def read_nothing(self) -> bool:
        return bool(self.lemmas) and all(lemma.verdict == "unread" for lemma in self.lemmas)

    @property
    def no_instance(self) -> int:
        return sum(lemma.lacks_instance for lemma in self.lemmas)

    @property
    def unevaluated(self) -> int:
        return sum(lemma.unevaluated for lemma in self.lemmas)

    def fails(self, lemma: LemmaResult) -> bool:
        return not lemma.ok or (self.require_instances and lemma.lacks_instance)

    @property
    def exit_status(self) -> int:
        if self.errors or self.read_nothing or any(lemma.verdict == "error" for lemma in self.lemmas):
            return 2
        return int(any(map(self.fails, self.lemmas)) or bool(self.locked and self.regressions))

    def __str__(self) -> str:
        return as_text(self)


@dataclass(repr=False)
class GoalResult(Displayed):
    id: Any
    verdict: Verdict
    statement: str = ""
    witness: Values | None = None
    example: Values | None = None
    failure: Failure | None = None
    samples: int = 0
    message: str = ""
    seconds: float = 0
    repairs: tuple[str, ...] = ()
    stuck_at: str = ""
    unused: list[str] | None = None  # if it is proved, the assumptions that the proof does not need
    _formal: Statement | None = field(default=None, compare=False)

    @property
    def lacks_instance(self) -> bool:
        return self.verdict == "proved" and self.example is None

    def __bool__(self) -> bool:
        """True only if proved, so that `assert prove(...)` means what it says."""
        return self.verdict == "proved"

    def __repr__(self) -> str:
        return as_text(self)
