"""How long a formula of a proof stays in force: a case ends, and an induction fixes its index."""

from __future__ import annotations

from ..read.latex.document import Block, Display, Inline
from ..read.latex.formulas import mentions
from ..read.latex.tokens import argument
from . import cues

LONGEST_ASIDE = 30  # items, of a case outside all proofs


class Spans:
    """It meets the items in the order of the text."""

    def __init__(self) -> None:
        self.ends: dict[int, int] = {}  # by an item's position, that of the first item that cannot use it
        self.particular: set[int] = set()  # the positions of those whose indices name one value
        self._cases: dict[Block | None, int] = {}
        self._suppositions: dict[Block | None, int] = {}
        self._fixed: dict[Block | None, frozenset[str]] = {}

    def meet(self, item: Display | Inline, position: int, sentence: str) -> None:
        block = item.block
        in_proof = block is not None and block.kind == "proof"
        if in_proof or block is None:
            self._turn(item, position)
        if cues.is_particular(sentence, item.after, in_proof=in_proof):
            self.particular.add(position)
            if in_proof and item.chains:
                self._fixed[block] = self._fixed.get(block, frozenset()) | _subscripts(item)
        elif not self._fixed.get(block, frozenset()).isdisjoint(_subscripts(item)):
            self.particular.update([position] * (not cues.generalises(sentence, item.after)))

    def _turn(self, item: Display | Inline, position: int) -> None:
        block, start = item.block, None
        if cues.names_case(item.before):
            start = self._cases.get(block, self._suppositions.pop(block, None))
            self._cases[block] = position
            if cues.joins_cases(item.before):
                del self._cases[block]
        elif cues.turns(item.before):
            start = self._suppositions.pop(block, None)
        if start is not None and (block is not None or position - start < LONGEST_ASIDE):
            self.ends |= {at: position for at in range(start, position) if at not in self.ends}
            self._fixed.pop(block, None)
        if cues.opens_case(item.before):
            self._suppositions[block] = position


def _subscripts(item: Display | Inline) -> frozenset[str]:
    tokens = item.tokens
    scripts = (argument(tokens, at + 1)[0] for at, token in enumerate(tokens) if token.text == "_")
    return frozenset[str]().union(*map(mentions, scripts))
