"""The names under which one lemma is printed."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache

from ..kernel.theorem import promised
from ..notation.names import Names, names_for
from ..terms.term import Term, conjunction
from .outline import Block, Call, Chain, Choice, Induction, Item, Outline, Use


def _scenes(items: Sequence[Item], guards: tuple[Term, ...]) -> Iterator[Term]:
    """Each step, joined with the conditions under which it is printed."""
    for item in items:
        match item:
            case Chain(links=claims) | Use(conditions=claims):
                yield from (conjunction([*guards, claim.formula]) for claim in claims)
            case Call():
                yield conjunction([*guards, item.claim.formula])
            case Induction():
                yield conjunction([*guards, item.claim])
            case Block():
                yield from _scenes(item.items, (*guards, item.guard))
            case Choice():
                yield conjunction([*guards, item.existence.formula])
                guards += (promised(item.existence.formula, item.name),)


def printed_in(outline: Outline) -> list[Term]:
    """All that a report of its check may show."""
    return [*outline.variables, *outline.hypotheses, *outline.formulas, *_scenes(outline.items, ())]


@lru_cache(maxsize=4)
def names_in(outline: Outline) -> Names:
    return names_for(*printed_in(outline))
