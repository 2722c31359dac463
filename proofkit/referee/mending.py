"""The search for a small edit that mends a link. Floats try each edit, and the kernel only the best."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import islice
from typing import NamedTuple

from ..clock import cpu_time
from ..kernel.theorem import decided
from ..read.latex.document import Link
from ..read.latex.formulas import Unread, Vocabulary
from ..read.latex.tokens import spell
from ..terms.term import FALSE, Term, variables
from .context import Scene
from .conventions import with_positive_bases
from .edits import Edit, edits, likeness
from .fitting import Fit, defined_by, is_bound, is_equation
from .proving import EDIT_WORK, Prover
from .suspicion import (
    is_another_case,
    is_hopeless,
    is_idle,
    is_plausible,
    is_tight,
    one_sided,
    slack,
    witness,
)
from .trial import Trial

SHORT = 6  # tokens
MAX_EDITS, MAX_MEANINGS = 240, 12


class Mend(NamedTuple):
    edit: Edit
    given: tuple[int, ...]
    witness: dict[str, str]
    note: str = ""


def mend(trial: Trial) -> Mend | None:
    """Of a link that was read, and not proved."""
    premises, claim = trial.premises, trial.claim
    if len(trial.link.tokens) <= SHORT:  # too little to tell a slip from a property, such as P² = P
        return None
    if trial.scene.is_posed or trial.link.premise or premises.has_unread_condition:
        return None
    trial = replace(trial, prover=Prover(trial.prover.deadline, EDIT_WORK))
    trial.premises = premises
    if not premises.fit().is_met:
        if trial.prover.used([*premises.sorts, decided(claim)], FALSE) is None:
            return None
        found = give_meaning(trial.scene, trial.number, trial.vocabulary, trial.prover.deadline)
        return found and found._replace(note="it is defined nowhere")
    return _Search(trial).mend()


def give_meaning(scene: Scene, number: int, vocabulary: Vocabulary, deadline: float) -> Mend | None:
    """For a link whose shapes do not fit, or that is defined nowhere."""
    prover, tried = Prover(deadline, EDIT_WORK), 0
    for edit in islice(edits(scene.links[number]), MAX_EDITS):
        if cpu_time() > deadline or tried > MAX_MEANINGS or scene.is_posed:
            break
        with suppress(Unread):
            reading = vocabulary.read(edit.link.tokens)
            links = (*scene.links[:number], edit.link, *scene.links[number + 1 :])
            trial = Trial(scene._replace(links=links), number, vocabulary, reading, prover)
            if is_equation(trial.claim) and Fit(reading.hypotheses, (), trial.claim).is_met:
                tried += 1
                if (used := trial.grounds()) is not None:
                    return Mend(edit, trial.premises.sources(used), {})
    return None


@cache
def _occurrences(variable: Term, term: Term) -> int:
    parts = term.args[:1] if term.op == "shown" else term.args[term.op == "given" :]
    return int(term is variable) + sum(
        _occurrences(variable, part) for part in parts if variable in part.free
    )


class _Search:
    def __init__(self, trial: Trial) -> None:
        self.trial, self.claim, self.premises = trial, trial.claim, trial.premises
        self.fits: list[Fit] = []
        self._neighbours: dict[str, Link | None] = {}

    def mend(self) -> Mend | None:
        for found in (found for found in self.premises.fits() if found.is_met):
            # Where some of the context makes it hold, it is likely sound, and only too hard to prove.
            if any(found.failures(self.claim)):
                self.fits.append(found)
            elif not self._only_renames(found):
                return None
        for edit, mended, holding in self._candidates():
            if self.trial.prover.is_spent:
                break
            if support := self.trial.support(mended, holding):
                used, found = support
                given = self.premises.sources(used)
                formulas = [self.premises.formulas[number] for number in given]
                if not (is_idle(mended, [*used], found) or is_another_case(edit, formulas, [*used])):
                    return Mend(edit, given, witness(next(found.failures(self.claim)), self.claim))
        return None

    def _only_renames(self, found: Fit) -> bool:
        """Whether it only defines symbols by others that nothing is said of, and so holds by luck."""
        facts = [formula for formula in found.formulas if not is_bound(formula)]
        known = {v for v in self.claim.free if v.data.shape or not v.data.integer}
        return (
            bool(facts)
            and all(
                fact.free & known == {defined_by(fact)} and not fact.free <= self.claim.free for fact in facts
            )
            and len(facts) == 1
        )

    def _candidates(self) -> Iterator[tuple[Edit, Term, list[Fit]]]:
        """First those that hold with nothing to spare, and then those with the least."""
        loose = []
        for edit, mended in self._readable_edits():
            holding = [*islice((found for found in self.fits if found.holds(mended)), 4)]
            holding = [found for found in holding if not is_idle(mended, found.formulas, found)]
            if holding and (
                is_plausible(edit, self.claim, mended, holding[0]) or self._mends_neighbour(edit)
            ):
                if tight := [found for found in holding if is_tight(mended, found)]:
                    yield edit, mended, tight[:2]
                elif not edit.adds_minus and (edit.kind == "exponent" or is_hopeless(self.claim, holding[0])):
                    loose.append((edit, mended, holding[:1]))
        yield from sorted(loose, key=lambda entry: (entry[0].kind != "sign", slack(entry[1], entry[2][0])))

    def _readable_edits(self) -> Iterator[tuple[Edit, Term]]:
        trial, lone = self.trial, one_sided(self.claim)
        facts = (f for found in self.fits for f in found.formulas if not is_bound(f) or len(f.free) > 1)
        is_explained = lone <= set(variables(*facts))
        may_cancel = is_equation(self.claim) and all(_occurrences(v, self.claim) > 1 for v in lone)
        link, above = trial.link, (premise.tokens for premise in trial.scene.context[:3])
        is_copy = not lone or likeness(link.left, link.right) > 0.5
        is_copy = is_copy or any(likeness(tokens, link.tokens) > 0.6 for tokens in above)

        def is_promising(edit: Edit) -> bool:
            """If one side has a variable that nothing else has, only an edit of its letters can help."""
            if edit.is_telling:
                return is_explained or (edit.kind == "sign" and may_cancel)
            return (is_equation(self.claim) and is_explained and is_copy) or self._broken(
                edit.side
            ) is not None

        for edit in islice(filter(is_promising, edits(trial.link)), MAX_EDITS):
            if trial.is_late:
                return
            with suppress(Unread):
                mended = with_positive_bases(trial.vocabulary.read(edit.link.tokens))
                if len(mended.opaque) <= len(trial.reading.opaque):
                    yield edit, mended.formula

    def _broken(self, side: str) -> Link | None:
        """The equation next to the link that has this side too, if it also fails."""
        if side not in self._neighbours:
            links, link = self.trial.scene.links, self.trial.link
            at = self.trial.number + (1 if side == "right" else -1)
            other = links[at] if 0 <= at < len(links) and side != "relation" else link
            shares = other.relation.text == "=" and (other.left == link.right or other.right == link.left)
            self._neighbours[side] = other if shares and self._holds(other) is False else None
        return self._neighbours[side]

    def _holds(self, link: Link) -> bool | None:
        with suppress(Unread):
            formula = self.trial.vocabulary.read(link.tokens).formula
            return any(found.holds(formula) for found in self.fits)
        return None

    def _mends_neighbour(self, edit: Edit) -> bool:
        if (other := self._broken(edit.side)) is None:
            return False
        left, right = (edit.link.right, other.right) if edit.side == "right" else (other.left, edit.link.left)
        return spell(left) != spell(right) and bool(self._holds(replace(other, left=left, right=right)))
