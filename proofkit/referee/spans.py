"""How long a formula of a proof stays in force: a case ends, and an induction fixes its index."""

from __future__ import annotations

from ..read.latex.document import Block, Display, Inline, Link
from ..read.latex.formulas import mentions
from ..read.latex.macros import texts
from ..read.latex.tokens import argument, spell
from . import cues

LONGEST_ASIDE = 30  # items, of a case outside all proofs
LONGEST_CONDITION = 8  # items, within which "otherwise" may answer a "for x > 0"
_WAYS = {"<": "<", "\\le": "<", ">": ">", "\\ge": ">", "=": "=", "\\ne": "≠", "\\in": "∈", "\\notin": "∉"}
_COUNTERS = frozenset("ijklmnst")


class Spans:
    """It meets the items in the order of the text."""

    def __init__(self) -> None:
        self.ends: dict[int, int] = {}  # by an item's position, that of the first item that cannot use it
        self.particular: set[int] = set()  # the positions of those whose indices name one value
        self._cases: dict[Block | None, int] = {}
        self._suppositions: dict[Block | None, int] = {}
        self._fixed: dict[Block | None, frozenset[str]] = {}
        self._absurdities: dict[Block | None, int] = {}
        self._conditions: dict[Block | None, list[tuple[int, Link]]] = {}
        self._sides: dict[tuple[Block | None, int, int], int] = {}
        self._last: Display | Inline | None = None

    def meet(self, item: Display | Inline, position: int, sentence: str) -> None:
        block = item.block
        in_proof = block is not None and block.kind == "proof"
        last = self._last if self._last and self._last.block is block else None
        self._last = item
        if in_proof or block is None:
            self._turn(item, position)
            self._branch(item, position)
            self._refute(item, position, last.after if last else "")
        is_selected = cues.selects(item.before) and isinstance(last, Inline)
        is_selected = is_selected and last is not None and _index(last) in indices(item)
        if is_selected or cues.is_particular(sentence, item.after, in_proof=in_proof):
            self.particular.add(position)
            fixed = indices(item) if item.chains else frozenset()
            if in_proof:
                fixed |= mentions(item.tokens) & _COUNTERS if cues.names_step(item.before) else set()
                self._fixed[block] = self._fixed.get(block, frozenset()) | fixed
        elif not self._fixed.get(block, frozenset()).isdisjoint(indices(item)):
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
        if start is None and cues.leaves(item.before):
            near = (at for at, _ in self._conditions.get(block, ()) if position - at <= LONGEST_CONDITION)
            start = self._suppositions.pop(block, max(near, default=None))
        self._end(block, start, position)
        if cues.opens_case(item.before):
            self._suppositions[block] = position

    def _branch(self, item: Display | Inline, position: int) -> None:
        """A case ends at one that excludes it, whatever words lead to that."""
        block, is_inline = item.block, isinstance(item, Inline)
        shown = "$" + spell(item.tokens).replace(" ", "") if is_inline else ""
        for pair, side in cues.sides(f"{item.before} {shown}"):
            self._end(block, self._sides.pop((block, pair, 1 - side), None), position)
            self._sides.setdefault((block, pair, side), position)
        links = [link for chain in item.chains for link in chain.links]
        if is_inline and len(links) == 1 and "," not in texts(item.tokens) and cues.may_branch(item.before):
            held = self._conditions.setdefault(block, [])
            excluded = (at for at, other in held if at not in self.ends and _excludes(links[0], other))
            self._end(block, max(excluded, default=None), position)
            held[:] = [*held[-LONGEST_ASIDE:], (position, links[0])]

    def _refute(self, item: Display | Inline, position: int, above: str) -> None:
        """What led to a contradiction ends with it. `above` is the prose after the last item."""
        block, said = item.block, (above, item.before)
        if any(map(cues.refutes, said)):
            start = self._absurdities.pop(block, None)
            self._end(block, self._suppositions.pop(block, None) if start is None else start, position)
        if any(map(cues.opens_absurdity, said)):
            self._absurdities[block] = position

    def _end(self, block: Block | None, start: int | None, position: int) -> None:
        if start is not None and start < position and (block is not None or position - start < LONGEST_ASIDE):
            self.ends |= {at: position for at in range(start, position) if at not in self.ends}
            self._fixed.pop(block, None)


def _excludes(one: Link, other: Link) -> bool:
    """As a < b does a ≥ b, and t > 1 does t = 1."""
    ways = {_WAYS.get(link.relation.text) for link in (one, other)}
    if None in ways or texts(one.left) != texts(other.left):
        return False
    if texts(one.right) == texts(other.right):
        return len(ways) == 2
    return "=" in ways and not mentions((*one.right, *other.right))


def _index(item: Display | Inline) -> str | None:
    """The t of `t`, `t ≥ 1` or `t ∈ [T]`."""
    first, *rest = texts(item.tokens)
    return first if not rest or rest[0] in _WAYS else None


def indices(item: Display | Inline) -> frozenset[str]:
    tokens = item.tokens
    scripts = (argument(tokens, at + 1)[0] for at, token in enumerate(tokens) if token.text == "_")
    raised = (argument(tokens, at + 1)[0] for at, token in enumerate(tokens) if token.text == "^")
    return frozenset[str]().union(*map(mentions, scripts), *(mentions(part) & _COUNTERS for part in raised))
