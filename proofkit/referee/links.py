"""A worker's job on one display: a verdict for each of its links."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice

from ..clock import cpu_time
from ..errors import TooLarge
from ..judge.results import LinkVerdict
from ..notation.latex import latex
from ..notation.names import names_for
from ..notation.printer import naming, show
from ..read.latex.document import Link
from ..read.latex.formulas import Misfit, Reading, Unread, Vocabulary
from ..read.latex.tokens import Tokens, spell
from ..search.rounds import forget
from ..terms.term import Term
from .context import Scene
from .edits import Edit, edits
from .fitting import Fit, core, fit
from .proving import EDIT_WORK, WORK, grounds
from .relevance import Premises, premises
from .suspicion import is_convincing, witness

INTERNAL_ERROR = "internal error, please report it"
MAX_EDITS, MAX_PROOFS, MAX_MENDS = 220, 3, 40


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
    return Vocabulary([*own, *(tokens for tokens, _ in scene.context), *scene.sorting])


class _Trial:
    def __init__(self, scene: Scene, number: int, vocabulary: Vocabulary, deadline: float) -> None:
        self.scene, self.number, self.vocabulary, self.deadline = scene, number, vocabulary, deadline
        self.link = scene.links[number]
        self.reading: Reading | None = None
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
                return (isinstance(self.error, Misfit) and self._mended_shapes(found)) or found
            if (given := self.support(self.reading.formula, WORK)) is not None:
                return replace(found, verdict="follows" if given else "proved", given=given)
            return self._suspicion(found) or found
        return found

    @cached_property
    def premises(self) -> Premises:
        assert self.reading is not None
        return premises(self.scene, self.number, self.reading, self.vocabulary)

    @cached_property
    def alone(self) -> Fit:
        assert self.reading is not None
        sorts = self.premises.sorts
        return fit(sorts, self.reading.formula, needed=len(sorts))

    def fits(self) -> Iterator[Fit]:
        """With no context, with all that can be met at once, and with each likely formula."""
        yield self.alone
        yield from self.premises.fits()

    def support(self, claim: Term, work: int, among: Sequence[Fit] | None = None) -> tuple[int, ...] | None:
        """The formulas of the text from which the kernel proves it, and that have a common instance."""
        sorts, tried = self.premises.sorts, 0
        for found in self.fits() if among is None else among:
            if cpu_time() > self.deadline or tried >= MAX_PROOFS:
                break
            if not (found.holds(claim) or (found.is_rough and found.worlds and not tried)):
                continue
            tried += 1
            for facts in self.premises.narrowed(found, claim):
                if (used := grounds([*sorts, *facts], claim, self.deadline, work)) is not None:
                    return self.premises.sources(used)
        return None

    def _suspicion(self, found: Finding) -> Finding | None:
        assert self.reading is not None
        claim = self.reading.formula
        if self.scene.is_posed or self.link.premise or self.premises.has_unread_condition:
            return None
        fits = list(self.fits())
        if not self.alone.worlds:
            return self._mended_domain(found)
        # Where some of the context makes it hold, it is likely sound, and only too hard to prove.
        if not all(each.failures(claim) for each in fits if each.worlds):
            return None
        proofs = 0
        for edit, mended in self._readable_edits():
            holding = [each for each in fits if each.holds(mended.formula)]
            if holding and is_convincing(
                edit, claim, mended.formula, holding[0], self._mends_neighbour(edit)
            ):
                given = self.support(mended.formula, EDIT_WORK, holding[:2])
                if given is not None and not self.premises.restates(edit.link, given):
                    point = witness(holding[0].failures(claim)[0], claim)
                    return replace(_suspect(found, edit, given), witness=point)
                if (proofs := proofs + 1) >= MAX_PROOFS:
                    break
        return None

    def _readable_edits(self) -> Iterator[tuple[Edit, Reading]]:
        assert self.reading is not None
        has_neighbour = len(self.scene.links) > 1
        for edit in islice((e for e in edits(self.link) if e.is_telling or has_neighbour), MAX_EDITS):
            if cpu_time() > self.deadline:
                return
            if not edit.is_telling and not self._broken_neighbour(edit.side):
                continue
            with suppress(Unread):
                mended = self.vocabulary.read(edit.link.tokens)
                if len(mended.opaque) <= len(self.reading.opaque):
                    yield edit, mended

    def _broken_neighbour(self, side: str) -> Link | None:
        """The other link that has this side, if it fails too."""
        if side not in self._neighbours:
            at = self.number + (1 if side == "right" else -1)
            other = self.scene.links[at] if 0 <= at < len(self.scene.links) and side != "relation" else None
            shares = other is not None and (other.left == self.link.right or other.right == self.link.left)
            self._neighbours[side] = (
                other if other and shares and self._fares(other.tokens) is False else None
            )
        return self._neighbours[side]

    @cached_property
    def _neighbours(self) -> dict[str, Link | None]:
        return {}

    def _fares(self, tokens: Tokens) -> bool | None:
        with suppress(Unread):
            formula = self.vocabulary.read(tokens).formula
            return any(each.holds(formula) for each in self.fits())
        return None

    def _mends_neighbour(self, edit: Edit) -> bool:
        if (other := self._broken_neighbour(edit.side)) is None:
            return False
        mended = (
            replace(other, left=edit.link.right)
            if edit.side == "right"
            else replace(other, right=edit.link.left)
        )
        return spell(mended.left) != spell(mended.right) and bool(self._fares(mended.tokens))

    def _mended_domain(self, found: Finding) -> Finding | None:
        assert self.reading is not None
        if core(self.reading.formula).op != "eq" or not self.premises.is_defined_nowhere(self.deadline):
            return None
        return self._mended(replace(found, note="it is defined nowhere"), keeps_sorts=True)

    def _mended_shapes(self, found: Finding) -> Finding | None:
        return None if self.scene.is_posed else self._mended(found, keeps_sorts=False)

    def _mended(self, found: Finding, *, keeps_sorts: bool) -> Finding | None:
        """By an edit that gives it a meaning, and one that is proved or follows."""
        tried = 0
        for edit in islice(edits(self.link), 2 * MAX_EDITS):
            links = (*self.scene.links[: self.number], edit.link, *self.scene.links[self.number + 1 :])
            trial = _Trial(self.scene._replace(links=links), self.number, self.vocabulary, self.deadline)
            if cpu_time() > self.deadline or tried > MAX_MENDS:
                break
            if trial.reading is not None:
                tried += 1
                given = trial.support(trial.reading.formula, EDIT_WORK, [trial.alone])
                if given is not None:
                    return _suspect(found, edit, given)
        return None


def _suspect(found: Finding, edit: Edit, given: tuple[int, ...]) -> Finding:
    mended = f"{spell(edit.link.left)} {edit.link.relation.text} {spell(edit.link.right)}"
    return replace(found, verdict="suspect", edit=edit.description, mended=mended, given=given)
