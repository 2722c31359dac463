"""One link of a display: its reading, its premises, and the search for a proof."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from ..clock import cpu_time
from ..read.latex.document import Link
from ..read.latex.formulas import Reading, Vocabulary
from ..read.latex.reading.lexicon import Names
from ..terms.term import Term
from .context import Scene
from .fitting import Fit
from .proving import Prover
from .relevance import Premises


def vocabulary_of(scene: Scene, names: Names | None = None) -> Vocabulary:
    own = [tokens for k in scene.links if not k.fault for tokens in (k.tokens, k.condition) if tokens]
    return Vocabulary([*own, *(premise.tokens for premise in scene.context), *scene.sorting], names)


@dataclass
class Trial:
    scene: Scene
    number: int
    vocabulary: Vocabulary
    reading: Reading
    prover: Prover

    @property
    def link(self) -> Link:
        return self.scene.links[self.number]

    @property
    def claim(self) -> Term:
        return self.reading.formula

    @property
    def is_late(self) -> bool:
        return cpu_time() > self.prover.deadline

    @cached_property
    def premises(self) -> Premises:
        return Premises(self.scene, self.number, self.reading, self.vocabulary)

    def grounds(self) -> frozenset[Term] | None:
        """The formulas of the text from which the kernel proves the link."""
        alone = Fit(self.reading.hypotheses, (), self.claim)
        # Floats may misjudge an integral or a limit, so then the kernel is asked anyway.
        if alone.holds(self.claim) or (alone.is_met and alone.is_rough):
            if self.prover.used(self.reading.hypotheses, self.claim) is not None:
                return frozenset()
            self.prover.tried.add((frozenset([*self.premises.sorts]), self.claim))
        found = self.support(self.claim, self.premises.fits())
        return found[0] if found else None

    def support(self, claim: Term, fits: Iterable[Fit]) -> tuple[frozenset[Term], Fit] | None:
        """The formulas from which the kernel proves it, and worlds that meet them."""
        for found in fits:
            if self.is_late or self.prover.is_spent:
                break
            for facts in self.premises.narrowed(found, claim) if found.holds(claim) else ():
                if (used := self._used(facts, claim)) is not None:
                    return used, found
        return None

    def _used(self, facts: Sequence[Term], claim: Term) -> frozenset[Term] | None:
        used = self.prover.used([*self.premises.sorts, *facts], claim)
        return None if used is None else used.difference(self.premises.sorts)
