"""The premises that bear on one link, as terms, and the sets of them that are worth trying."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache

from ..kernel.normal import canonical
from ..read.latex.formulas import Reading, Unread, Vocabulary
from ..read.latex.macros import texts
from ..read.latex.tokens import Tokens, argument, spell, tokenize
from ..terms.term import BINDERS, Term, conjuncts, subterms, variables
from .context import Premise, Scene, asserted_by, is_asserted
from .fitting import Fit, core, defined_by, is_bound, is_equation
from .instances import instances
from .laws import applied_law

MAX_DEFINITIONS, MAX_OTHERS, MAX_BOUNDS, MAX_SINGLES, MAX_IDENTITIES = 6, 5, 10, 3, 2
_VARYING = ("derivative", "integral", "limit")
_TRANSPOSED = re.compile(r"([A-Z])\}*\^\{?(?:\\math[a-z]+\{)?(?:T|\\top|\\intercal)")
OWN_LINKS = 4  # of the same display, before the link


def premises_of(scene: Scene, number: int) -> list[Premise]:
    """The context, then the display's earlier links, and last the link's condition."""
    own = [Premise(k.tokens if k.fault else asserted_by(k), k.condition) for k in scene.links[:number]]
    return [*scene.context, *own, Premise(_restriction(scene.links[number].condition))]


class Premises:
    def __init__(self, scene: Scene, number: int, reading: Reading, vocabulary: Vocabulary) -> None:
        link, self.claim, self.sorts = scene.links[number], reading.formula, list(reading.hypotheses)
        earlier = scene.links[:number]
        self.formulas = premises_of(scene, number)
        last, count = len(self.formulas) - 1, len(scene.context)
        asserted = [count + at for at, other in enumerate(earlier) if is_asserted(other)]
        order = [last] * bool(link.condition) + [*range(count)]
        order[3:3] = asserted[::-1][:OWN_LINKS]
        readings = {at: read for at in order if (read := read_premise(vocabulary, self.formulas[at]))}
        self.has_unread_condition = bool(self.formulas[last].tokens) and last not in readings

        self.origins: dict[Term, int] = {}
        self._count = count
        self._readings, self._fits = readings, dict[tuple[Term, ...], Fit]()
        self._lopsided = _lopsided(scene, number)
        # Under a bare ∀ a letter is a new one.
        self._general = (
            set(texts(link.condition))
            if texts(link.condition[:1]) == ("\\forall",) and not self.formulas[last].tokens
            else set()
        )
        self._choose(self._new_instances(self.claim))
        for at in sorted({self.origins[part] for part in (*self.definitions, *self.others)}):
            self.sorts += [h for h in readings[at].hypotheses if h not in self.sorts]

    def _new_instances(self, about: Term) -> list[Term]:
        known = len(self.origins)
        for at, read in self._readings.items():
            for whole in conjuncts(read.formula):
                parts = instances(whole, None if self.formulas[at].is_particular else read.indices, about)
                if about is self.claim and (law := applied_law(whole, about)) is not None:
                    parts = [law]
                for part in parts:
                    self.origins.setdefault(part, at)
        # If y = x², then y is no constant under d/dx, as the link's reading takes it to be.
        varied = {part.args[0].data.name for part in subterms(self.claim) if part.op in _VARYING}
        new = (
            part for part in list(self.origins)[known:] if not (_names_an_atom(part) or self._restricts(part))
        )
        return [part for part in new if varied.isdisjoint(v.data.name for v in part.free)]

    def _restricts(self, part: Term) -> bool:
        """Whether it says which value a letter has, where the link speaks of all."""
        named = part.free if is_bound(part) else {defined_by(part)}
        return any(v is not None and not v.data.integer and v.data.name in self._general for v in named)

    def _choose(self, parts: list[Term]) -> None:
        """Definitions of what the claim mentions, at any depth, and what explains how its sides differ."""
        known = set(variables(self.claim))
        self.definitions: list[Term] = []
        named: dict[Term, int] = {}
        for part in parts * 3:
            name = defined_by(part)
            is_wanted = name is not None and name in known and part not in self.definitions
            if (
                name is not None
                and is_wanted
                and named.setdefault(name, self.origins[part]) == self.origins[part]
            ):
                self.definitions.append(part)
                known.update(variables(part))
        del self.definitions[MAX_DEFINITIONS:]

        left = [part for part in parts if part not in self.definitions and not is_bound(part)]
        familiar = set(_landmarks(self.claim)).union(*map(_landmarks, self.definitions))
        sides = [_landmarks(side) for side in core(self.claim).args[:2]]
        wanted = set(sides[0] ^ sides[1] if len(sides) == 2 else ()) or set(familiar)

        def worth(part: Term) -> float:
            marks = _landmarks(part)
            shared = _weight(marks & familiar) + 2 * _weight(marks & wanted)
            return shared / (_weight(marks) + 2) - self.origins[part] / 150 * (
                self.origins[part] < self._count
            )

        self.others: list[Term] = []
        self.identities: list[Term] = []
        while left and len(self.others) < MAX_OTHERS and worth(best := max(left, key=worth)) > 0.4:
            left.remove(best)
            if _is_identity(best):
                self.identities += [best] * (len(self.identities) < MAX_IDENTITIES)
                continue
            self.others.append(best)
            left += (
                [part for part in self._new_instances(best) if not is_bound(part)]
                if len(self.others) == 1
                else []
            )
            wanted = (wanted - _landmarks(best)) | (_landmarks(best) - familiar)
            familiar |= _landmarks(best)
        known.update(variables(*self.others))
        bounds = (part for part in parts if is_bound(part) and part not in self.definitions)
        self.bounds = [part for part in bounds if known.issuperset(variables(part))][:MAX_BOUNDS]

    def fits(self) -> Iterator[Fit]:
        """With no context, and then with the likely parts of it."""
        others, definitions = self.others, self.definitions
        sets = [[], others[:1], definitions, [*others[:1], *definitions], others, [*others, *definitions]]
        sets += [[other] for other in others[1:MAX_SINGLES]]
        if not is_equation(self.claim) and self.fit().holds(self.claim):  # floats cannot tell what it needs
            sets = [[], others, [*others, *definitions]]
        return map(self.fit, dict.fromkeys([(), *((*formulas, *self.bounds) for formulas in sets)]))

    def fit(self, formulas: tuple[Term, ...] = ()) -> Fit:
        if formulas not in self._fits:
            self._fits[formulas] = Fit(self.sorts, formulas, self.claim, self._lopsided)
        return self._fits[formulas]

    def narrowed(self, found: Fit, claim: Term) -> Iterator[list[Term]]:
        """First just those of its formulas without which the claim is seen to fail, and then all."""
        fewer = facts = list(found.formulas)
        for formula in reversed(facts if found.holds(claim) and is_equation(claim) else ()):
            rest = tuple(other for other in fewer if other is not formula)
            if formula not in self.bounds and self.fit(rest).holds(claim):
                fewer = list(rest)
        mentioned = set(variables(claim, *(formula for formula in fewer if formula not in self.bounds)))
        yield [formula for formula in fewer if mentioned.issuperset(variables(formula))]
        hints = [hint for hint in self.identities if found.holds(hint)]
        if hints and is_equation(claim):
            yield [*fewer, *hints]

    def sources(self, used: frozenset[Term]) -> tuple[int, ...]:
        return tuple(sorted({self.origins[fact] for fact in used if fact not in self.sorts}))


def _lopsided(scene: Scene, number: int) -> frozenset[str]:
    """The letters that the text keeps transposing. A step by symmetry has the transpose on just one side."""

    def transposed(tokens: Tokens) -> set[str]:
        return set(_TRANSPOSED.findall(spell(tokens).replace(" ", "")))

    link = scene.links[number]
    shown = (transposed(premise.tokens) for premise in scene.context if not premise.is_inline)
    return frozenset[str]().union(*shown) - (transposed(link.left) ^ transposed(link.right))


def _restriction(condition: Tokens) -> Tokens:
    """The formula in a condition. `\\forall x` has none."""
    while condition and condition[0].text in ("\\text", "\\forall"):
        condition = condition[argument(condition, 1)[1] if condition[0].text == "\\text" else 1 :]
    is_plain = all(text == "," or text.lstrip("\\").isalpha() and len(text) == 1 for text in texts(condition))
    return () if is_plain else condition


def read_premise(vocabulary: Vocabulary, premise: Premise) -> Reading | None:
    tokens, condition = premise.tokens, premise.condition
    if spell(condition[:12]).replace(" ", "").startswith(("\\text{where", "\\text{with")):
        condition = (*tokenize("\\text{for}"), *condition[argument(condition, 1)[1] :])
    elif condition and condition[0].text not in ("\\text", "\\forall"):
        condition = (*tokenize("\\text{for}"), *condition)
    with suppress(Unread):
        found = vocabulary.read((*tokens, *condition))
        marks = texts(condition)
        # A set of which nothing is known, such as dom f, is taken to hold every value of the sort.
        if (
            found.opaque
            and marks.count("\\in") == 1
            and len(found.opaque) > len(vocabulary.read(tokens).opaque)
        ):
            return vocabulary.read((*tokens, *condition[: marks.index("\\in")]))
        return found
    return None


@cache
def _landmarks(term: Term) -> frozenset[Term]:
    """Its variables, and the values, sums and averages in it."""
    free = term.free
    parts = (part for part in subterms(term) if part.op in (*BINDERS, "apply") and part.type == "number")
    whole = (canonical(part) if part.op == "apply" else part for part in parts if part.free <= free)
    return frozenset((*whole, *(v for v in free if v.data.serial == 0)))


def _weight(marks: Sequence[Term] | frozenset[Term]) -> float:
    return sum(2 if mark.op != "var" else 0.3 if mark.data.integer else 1 for mark in marks)


@cache
def _is_identity(formula: Term) -> bool:
    return is_equation(formula) and Fit((), (), formula).holds(formula)


def _names_an_atom(formula: Term) -> bool:
    """As y = {y_1, ..., y_n} does, which says nothing that can be used."""
    if defined_by(formula) is None:
        return False
    value = core(core(formula).args[1])
    head = value.args[0] if value.op in ("apply", "read") else value
    return head.op == "var" and head.data.name.startswith("atom")
