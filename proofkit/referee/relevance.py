"""The premises that bear on one link, as terms, and the sets of them that are worth trying."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from ..kernel.theorem import decided
from ..read.latex.document import Link
from ..read.latex.formulas import Reading, Unread, Vocabulary
from ..read.latex.macros import texts
from ..read.latex.tidy import ARROWS
from ..read.latex.tokens import Tokens
from ..terms.term import FALSE, Term, conjuncts, variables
from .context import Scene
from .fitting import Fit, defined_by, fit, is_bound
from .instances import instances
from .proving import grounds

MAX_DEFINITIONS, MAX_OTHERS, MAX_BOUNDS, MAX_SINGLES = 6, 6, 10, 3


@dataclass
class Premises:
    claim: Term
    sorts: list[Term]  # what the reading itself says
    formulas: Sequence[Tokens]
    origins: dict[Term, int] = field(default_factory=dict)  # the position of each among the formulas
    bounds: list[Term] = field(default_factory=list)
    definitions: list[Term] = field(default_factory=list)
    others: list[Term] = field(default_factory=list)
    has_unread_condition: bool = False
    _fits: dict[tuple[Term, ...], Fit] = field(default_factory=dict)

    def fits(self) -> Iterator[Fit]:
        usual, others = (*self.definitions, *self.bounds), self.others
        sets = [(*self.bounds,), usual, (*others, *usual)]
        sets += [(other, *rest) for other in others[:MAX_SINGLES] for rest in (usual,)]
        return (self._fit(formulas) for formulas in dict.fromkeys(sets) if formulas)

    def _fit(self, formulas: tuple[Term, ...]) -> Fit:
        if formulas not in self._fits:
            self._fits[formulas] = fit([*self.sorts, *formulas], self.claim, needed=len(self.sorts))
        return self._fits[formulas]

    def narrowed(self, found: Fit, claim: Term) -> Iterator[list[Term]]:
        """First just those of its formulas without which the claim is seen to fail, and then all."""
        facts = [formula for formula in found.formulas if formula not in self.sorts]
        fewer = facts
        for formula in reversed(facts if found.holds(claim) else ()):
            rest = [other for other in fewer if other is not formula]
            if formula not in self.bounds and self._fit(tuple(rest)).holds(claim):
                fewer = rest
        yield fewer
        if len(fewer) < len(facts):
            yield facts

    def sources(self, used: frozenset[Term]) -> tuple[int, ...]:
        return tuple(sorted({self.origins[fact] for fact in used if fact not in self.sorts}))

    def restates(self, link: Link, given: Sequence[int]) -> bool:
        """Two formulas that differ a little are more often two cases than a slip."""
        return any(texts(self.formulas[number]) == texts(link.tokens) for number in given)

    def is_defined_nowhere(self, deadline: float) -> bool:
        return grounds([*self.sorts, decided(self.claim)], FALSE, deadline) is not None


def premises(scene: Scene, number: int, reading: Reading, vocabulary: Vocabulary) -> Premises:
    link, claim = scene.links[number], reading.formula
    own = [(k.right if k.relation.text in ARROWS else k.tokens, k.condition) for k in scene.links]
    listed = [*scene.context, *own[:number], (link.condition, ())]
    found = Premises(claim, _evaluable(reading.hypotheses), [tokens for tokens, _ in listed])
    earlier = [len(scene.context) + at for at in range(number) if not scene.links[at].fault][::-1][:4]
    order = [len(listed) - 1] * bool(link.condition) + [*range(len(scene.context))]
    order[3:3] = [at for at in earlier if not scene.links[at - len(scene.context)].premise]
    readings = {at: read for at in order if (read := _read(vocabulary, *listed[at])) is not None}
    found.has_unread_condition = (
        bool(link.condition) and len(listed) - 1 not in readings and not _only_quantifies(link.condition)
    )
    _choose(found, readings)
    return found


def _evaluable(hypotheses: Sequence[Term]) -> list[Term]:
    return list(dict.fromkeys(hypotheses))


def _only_quantifies(condition: Tokens) -> bool:
    return condition[0].text == "\\forall" and all(
        len(t.text) == 1 and t.text not in "<>=" for t in condition[1:]
    )


def _read(vocabulary: Vocabulary, tokens: Tokens, condition: Tokens) -> Reading | None:
    with suppress(Unread):
        return vocabulary.read((*tokens, *condition))
    return None


def _choose(found: Premises, readings: dict[int, Reading]) -> None:
    """Definitions of what the claim mentions, at any depth; then what says most about nothing else."""
    claim, known = found.claim, set(variables(found.claim))
    parts: list[Term] = []
    for at, reading in readings.items():
        if (
            not known.isdisjoint(variables(reading.formula))
            or defined_by(reading.formula) is not None
            or is_bound(reading.formula)
        ):
            for whole in conjuncts(reading.formula):
                for part in instances(whole, reading.indices, claim):
                    if found.origins.setdefault(part, at) == at:
                        parts.append(part)
    own, named = set(known), set[Term]()
    for _ in range(3):
        for part in parts:
            name = defined_by(part)
            is_new = name not in named or (
                name is not None
                and name.type == "function"
                and any(found.origins[d] == found.origins[part] for d in found.definitions)
            )
            if (
                name is not None
                and name in known
                and is_new
                and part not in found.definitions
                and len(found.definitions) < MAX_DEFINITIONS
            ):
                found.definitions.append(part)
                named.add(name)
                known.update(variables(part))
    rest = [part for part in parts if part not in found.definitions]

    def foreignness(part: Term) -> float:
        mentioned = set(variables(part))
        return (len(mentioned - own) + 2 * len(mentioned - known)) / max(len(mentioned), 1)

    others = [part for part in rest if not is_bound(part) and foreignness(part) <= 1]
    found.others = sorted(others, key=foreignness)[:MAX_OTHERS]
    known.update(variables(*found.others))
    found.bounds = [part for part in rest if is_bound(part) and known.issuperset(variables(part))][
        :MAX_BOUNDS
    ]
    for at in {found.origins[part] for part in (*found.definitions, *found.others)}:
        found.sorts += [h for h in readings[at].hypotheses if h not in found.sorts]
