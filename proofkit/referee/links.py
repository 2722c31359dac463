"""A worker's job on one display: a verdict for each of its links."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice

from ..clock import cpu_time
from ..errors import TooLarge
from ..judge.results import LinkVerdict
from ..kernel.theorem import decided
from ..notation.latex import latex
from ..notation.names import names_for
from ..notation.printer import naming, show
from ..read.latex.document import Link
from ..read.latex.formulas import Misfit, Reading, Unread, Vocabulary
from ..read.latex.tokens import Tokens, spell
from ..search.rounds import forget
from ..terms.term import FALSE, Term, variables
from .context import Scene
from .edits import Edit, edits
from .fitting import Fit, core, is_bound
from .proving import EDIT_WORK, WORK, grounds
from .relevance import Premises
from .suspicion import is_another_case, is_idle, is_plausible, one_sided, witness

INTERNAL_ERROR = "internal error, please report it"
MAX_EDITS, MAX_PROOFS, MAX_MENDS = 220, 4, 10


@dataclass(frozen=True)
class Finding:
    verdict: LinkVerdict
    text: str = ""
    typeset: str = ""
    inferred: tuple[str, ...] = ()
    given: tuple[int, ...] = ()  # positions in the scene's context; past its end, the display's own links
    edit: str = ""
    mended: str = ""
    note: str = ""
    witness: dict[str, str] = field(default_factory=dict)
    seconds: float = 0


def judge_links(scene: Scene, start: int, seconds: float) -> Iterator[list[Finding]]:
    """From the link at `start` on. The last finding of each yield stands if the job is killed."""
    findings: list[Finding] = []
    vocabulary = _vocabulary(scene, scene.links)
    for number in range(start, len(scene.links)):
        begun = cpu_time()
        forget()
        found = Finding("unread")
        try:
            trial = _Trial(scene, number, vocabulary, begun + seconds)
            yield [*findings, found := trial.undecided()]
            found = trial.finding()
        except Exception as error:  # a bug must not cost the rest of the paper
            found = replace(found, note=f"{INTERNAL_ERROR}: {error!r}")
        findings.append(replace(found, seconds=cpu_time() - begun))
    yield findings


def _vocabulary(scene: Scene, links: Sequence[Link]) -> Vocabulary:
    own = [tokens for link in links if not link.fault for tokens in (link.tokens, link.condition) if tokens]
    return Vocabulary([*own, *(premise.tokens for premise in scene.context), *scene.sorting])


class _Trial:
    def __init__(self, scene: Scene, number: int, vocabulary: Vocabulary, deadline: float) -> None:
        self.scene, self.number, self.vocabulary, self.deadline = scene, number, vocabulary, deadline
        self.link = scene.links[number]
        self.reading: Reading | None = None
        self._neighbours: dict[str, Link | None] = {}
        self.error: Unread | None = Unread(self.link.fault) if self.link.fault else None
        try:
            self.reading = None if self.error else vocabulary.read(self.link.tokens)
        except Unread as error:
            self.error = error

    def undecided(self) -> Finding:
        if self.reading is None:
            assert self.error is not None
            return Finding("unread", note=self.error.message)
        formula, opaque = self.reading.formula, self.reading.opaque
        with naming(names_for(formula)):
            note = f"nothing is known of {', '.join(opaque)}" if opaque else ""
            return Finding("open", show(formula), latex(formula), self.reading.inferred, note=note)

    def finding(self) -> Finding:
        found = self.undecided()
        if self.link.skipped or self.link.relation.text in ("\\coloneqq", "\\eqqcolon"):
            return found
        with suppress(TooLarge):
            if self.reading is None:
                return (
                    isinstance(self.error, Misfit) and not self.scene.is_posed and self._mended(found)
                ) or found
            if (used := self.support(self.reading.formula, self.premises.fits())) is not None:
                given = self.premises.sources(used)
                return replace(found, verdict="follows" if given else "proved", given=given)
            return self._suspicion(found) or found
        return found

    @cached_property
    def premises(self) -> Premises:
        assert self.reading is not None
        return Premises(self.scene, self.number, self.reading, self.vocabulary)

    def support(self, claim: Term, fits: Iterable[Fit], work: int = WORK) -> frozenset[Term] | None:
        """The facts from which the kernel proves it. A world shows that they have a common instance."""
        tried: list[list[Term]] = []
        for found in fits:
            if cpu_time() > self.deadline or len(tried) >= MAX_PROOFS:
                break
            if found.holds(claim) or (not tried and found.is_met and found.is_rough):
                for facts in (facts for facts in self.premises.narrowed(found, claim) if facts not in tried):
                    tried.append(facts)
                    used = grounds([*self.premises.sorts, *facts], claim, self.deadline, work)
                    if used is not None:
                        return used.difference(self.premises.sorts)
        return None

    def _suspicion(self, found: Finding) -> Finding | None:
        assert self.reading is not None
        claim, premises = self.reading.formula, self.premises
        if self.scene.is_posed or self.link.premise or premises.has_unread_condition:
            return None
        if not premises.fit().is_met:
            is_nowhere = grounds([*premises.sorts, decided(claim)], FALSE, self.deadline) is not None
            return self._mended(replace(found, note="it is defined nowhere")) if is_nowhere else None
        fits = [each for each in premises.fits() if each.is_met]
        # Where some of the context makes it hold, it is likely sound, and only too hard to prove.
        for each in fits:
            if not any(each.failures(claim)) and core(claim).op != "eq":
                each.widen()
            if not any(each.failures(claim)):
                return None
        proofs = 0
        for edit, mended in self._readable_edits(one_sided(claim).difference(*map(_mentioned, fits))):
            holding = list(islice((each for each in fits if each.holds(mended)), 2))
            if not holding or is_idle(mended, holding[-1].formulas, holding[0]):
                continue
            if not (is_plausible(edit, claim, mended, holding[0]) or self._mends_neighbour(edit)):
                continue
            if (used := self.support(mended, holding, EDIT_WORK)) is not None:
                given, met = (
                    premises.sources(used),
                    next(each for each in holding if used <= {*each.formulas} or each is holding[-1]),
                )
                if not (
                    is_idle(mended, [*used], met)
                    or is_another_case(edit, [premises.formulas[at] for at in given], [*used])
                ):
                    return replace(
                        _suspect(found, edit, given), witness=witness(next(met.failures(claim)), claim)
                    )
            if (proofs := proofs + 1) >= MAX_PROOFS:
                break
        return None

    def _readable_edits(self, unexplained: set[Term]) -> Iterator[tuple[Edit, Term]]:
        """If one side has a variable that nothing else has, only an edit of its letters can help."""
        assert self.reading is not None
        is_even = core(self.reading.formula).op == "eq" and not one_sided(self.reading.formula)

        def is_promising(edit: Edit) -> bool:
            if edit.is_telling:
                return not unexplained or edit.kind == "sign"
            return is_even or self._broken_neighbour(edit.side) is not None

        for edit in islice(filter(is_promising, edits(self.link)), MAX_EDITS):
            if cpu_time() > self.deadline:
                return
            with suppress(Unread):
                mended = self.vocabulary.read(edit.link.tokens)
                if len(mended.opaque) <= len(self.reading.opaque):
                    yield edit, mended.formula

    def _broken_neighbour(self, side: str) -> Link | None:
        """The other link that has this side, if it fails too."""
        if side not in self._neighbours:
            at = self.number + (1 if side == "right" else -1)
            other = self.scene.links[at] if 0 <= at < len(self.scene.links) and side != "relation" else None
            shares = other is not None and (other.left == self.link.right or other.right == self.link.left)
            self._neighbours[side] = other if other and shares and self._holds(other) is False else None
        return self._neighbours[side]

    def _holds(self, link: Link) -> bool | None:
        with suppress(Unread):
            formula = self.vocabulary.read(link.tokens).formula
            return any(each.holds(formula) for each in self.premises.fits())
        return None

    def _mends_neighbour(self, edit: Edit) -> bool:
        if (other := self._broken_neighbour(edit.side)) is None:
            return False
        sides = (edit.link.right, other.right) if edit.side == "right" else (other.left, edit.link.left)
        is_equation = other.relation.text == "=" and spell(sides[0]) != spell(sides[1])
        return is_equation and bool(self._holds(replace(other, left=sides[0], right=sides[1])))

    def _mended(self, found: Finding) -> Finding | None:
        """By an edit that gives it a meaning, and one that is proved or follows."""
        tried = 0
        for edit in islice(edits(self.link), MAX_EDITS):
            if cpu_time() > self.deadline or tried > MAX_MENDS:
                break
            links = (*self.scene.links[: self.number], edit.link, *self.scene.links[self.number + 1 :])
            trial = _Trial(self.scene._replace(links=links), self.number, self.vocabulary, self.deadline)
            if trial.reading is not None and core(trial.reading.formula).op == "eq":
                tried += 1
                if (
                    used := trial.support(trial.reading.formula, islice(trial.premises.fits(), 4), EDIT_WORK)
                ) is not None:
                    return _suspect(found, edit, trial.premises.sources(used))
        return None


def _mentioned(found: Fit) -> tuple[Term, ...]:
    return variables(
        *(formula for formula in found.formulas if not is_bound(formula) or len(formula.free) > 1)
    )


def _suspect(found: Finding, edit: Edit, given: tuple[int, ...]) -> Finding:
    mended = f"{spell(edit.link.left)} {edit.link.relation.text} {spell(edit.link.right)}"
    return replace(found, verdict="suspect", edit=edit.description, mended=mended, given=given)
