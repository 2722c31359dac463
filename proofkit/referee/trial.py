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
from .existence import has_instance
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
                is_met = has_instance(self.claim, self.reading.hypotheses, alone, self.prover)
                return frozenset() if is_met else None
            self.prover.tried.add((frozenset([*self.premises.sorts]), self.claim))
        found = self.support(self.claim, self.premises.fits())
        if found is None and self.premises.bounds and alone.is_rough:
            bounded = self.premises.fit(tuple(self.premises.bounds))
            found = self._supported(self.claim, bounded.formulas, bounded) if bounded.is_met else None
        return found[0] if found else None

    def support(self, claim: Term, fits: Iterable[Fit]) -> tuple[frozenset[Term], Fit] | None:
        """The formulas from which the kernel proves it, and worlds that meet them."""
        for found in fits:
            if self.is_late or self.prover.is_spent:
                break
            for facts in self.premises.narrowed(found, claim) if found.holds(claim) else ():
                if supported := self._supported(claim, facts, found):
                    return supported
        return None

    def _supported(
        self, claim: Term, facts: Sequence[Term], worlds: Fit
    ) -> tuple[frozenset[Term], Fit] | None:
        sorts = self.premises.sorts
        used = self.prover.used([*sorts, *facts], claim)
        if used is None or not has_instance(claim, [*sorts, *used], worlds, self.prover):
            return None
        return used.difference(sorts), worlds
