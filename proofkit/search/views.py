"""Ways of looking at one claim: with few facts or all, and with named terms opened or not."""

from __future__ import annotations

from collections.abc import Container, Iterator, Sequence
from copy import copy
from functools import cache, partial
from typing import Any

from flint import fmpq

from ..errors import TooLarge
from ..kernel.certificate import Certificate, General, Have, Step, conclusion
from ..kernel.logic import conjoin, negate
from ..kernel.normal import normal
from ..kernel.poly import decode
from ..terms.evaluate import State, Undefined, Unsure
from ..terms.term import (
    ZERO,
    Term,
    along_axes,
    bare,
    conjunction,
    conjuncts,
    entry,
    implication,
    node,
    substitute,
    subterms,
)
from .abstraction import Pattern, abstract, levels, placeholder, value_of
from .chance import strategies as chance
from .logic import instances, written
from .logic.unfold import defining_arrays
from .notes import Note
from .points import Pool, truth
from .scope import OutOfBudget, Proof, Scope, Session

BUDGET = 500  # of work at effort 0, and three times as much at each level above
GLANCE = 250  # of work at effort 1, that each view has before any has more
MAX_SIGNED = 8  # monomials in a named term whose sign is looked for
MAX_ABSTRACT = 12  # sample points for which the named terms are tabulated
MAX_ENTRIES = 800  # of an array that stands for a named term, in a sample point

_ROOTS: Note[dict[tuple[Term, int | None], Scope]] = Note(
    dict
)  # shared by views with the same facts and points


class View:
    """A claim and the total formulas that it may be proved from."""

    reusable = True

    def __init__(self, session: Session, formulas: Sequence[Term], claim: Term, models: list[State]) -> None:
        self.session, self.formulas, self.claim, self.models = session, formulas, claim, models
        self.effort = -1
        self._scope: Scope | None = None
        self._cut_short: list[tuple[written.Way, int]] = []
        self._is_glancing = False
        self._round: int | None = None  # of a glance that was cut short

    def advance(self, effort: int) -> Proof | None:
        earlier: list[Proof] = self.session.proofs.setdefault(self.claim, []) if self.reusable else []
        if proof := next((p for p in earlier if p.used.issubset(self.formulas)), None):
            return proof
        while self.effort < effort:
            if proof := self._attempt(self.effort + 1):
                earlier += [proof]
                return proof
            self.effort += 1
        return None

    def glance(self) -> Proof | None:
        """Most proofs are short, in the right view. If this is cut short, `advance` goes on from there."""
        if self.effort >= 1 or self._round is not None:
            return None
        self._is_glancing = True
        proof = self.advance(1)
        self._is_glancing = False
        if not proof and self._cut_short:
            self.effort, self._cut_short, self._round = 0, [], self.session.round
        return proof

    def _ways(self, effort: int) -> Sequence[written.Way]:
        return (written.by_terms, *([written.by_shape] if effort else []), written.directly)

    def _attempt(self, effort: int) -> Proof | None:
        origin = {fact: formula for formula in reversed(self.formulas) for fact in conjuncts(normal(formula))}
        if self._scope is None:
            roots, given = _ROOTS.of(self.session), conjoin(origin)
            key = given, id(self.models) if self.models else None
            if key not in roots or not self.reusable:
                roots[key] = Scope(self.session, None, given)
                roots[key].pool = Pool(self.models)
            self._scope = roots[key]
        scope, goal = self._scope, normal(self.claim)
        self.session.rounds = max(self.session.rounds, self.session.round) + 1
        self.session.round = self._round if effort == 1 and self._round else self.session.rounds
        # A way that was cut short first goes on where it was: more effort would only widen its search.
        resumed, self._cut_short = self._cut_short, []
        for way, level in [*resumed, *((way, effort) for way in self._ways(effort))]:
            self.session.budget = GLANCE if self._is_glancing and effort else BUDGET * 3**effort
            try:
                if scope.knows(goal) or written.under_premises(scope, self.claim, level, way):
                    certificate, outside = scope.certificate(goal)
                    return Proof(certificate, frozenset(origin[fact] for fact in outside))
            except OutOfBudget:
                self._cut_short += [(way, level)] * (level == effort == 1)
            except TooLarge:
                continue
        return None


class LogicalView(View):
    """For claims that follow from instances of the formulas, and from the signs of sums as written."""

    def _ways(self, effort: int) -> Sequence[written.Way]:
        way = partial(instances.by_instances, written=self.formulas)
        return (way,) if 1 <= effort <= instances.MAX_EFFORT else ()


class MatrixView(View):
    """For claims about matrices, whose own strategies go before any that would open their sums."""

    def _ways(self, effort: int) -> Sequence[written.Way]:
        return (written.directly,) if effort else ()


class ChanceView(View):
    """For claims about random variables, whose search is directed and chooses its own facts."""

    def _ways(self, effort: int) -> Sequence[written.Way]:
        return (chance.as_written,)

    def glance(self) -> Proof | None:
        """It has a budget of its own, so it cannot be brief."""
        return None


@cache
def _arrays(formula: Term) -> frozenset[Term]:
    return frozenset(part.args[0] for part in subterms(formula) if part.op == "read") & formula.free


def narrowed(formulas: Sequence[Term], claim: Term, also: frozenset[Term] = frozenset()) -> list[Term]:
    """The formulas that speak of no other arrays than the claim does."""
    return [formula for formula in formulas if _arrays(formula) <= _arrays(claim) | also]


def linked_arrays(formulas: Sequence[Term], claim: Term) -> frozenset[Term]:
    """The arrays that unfolding the claim will bring in."""
    names = defining_arrays((part for f in formulas for part in conjuncts(normal(f))), claim)
    linked = frozenset(a for formula in formulas for a in _arrays(formula) if a.data.name in names)
    reals = {variable for variable in claim.free if not (variable.data.integer or variable.data.shape)}
    defining = (f for f in formulas if bare(f).op == "eq" and not reals.isdisjoint(bare(f).args))
    return linked.union(*map(_arrays, defining))


class AbstractView(View):
    reusable = False  # its proofs are of the concrete claim

    def __init__(
        self, concrete: View, formulas: Sequence[Term], claim: Term, patterns: dict[Term, Pattern]
    ) -> None:
        self.origin = dict(zip(reversed(formulas), reversed(concrete.formulas), strict=True))
        self.concrete, self.patterns = concrete, patterns
        # What is said of the claim's named terms may bring in others, and what is said of those.
        near = _arrays(claim) | claim.free
        for _ in range(2):
            named = near.intersection(patterns)
            near = near.union(
                *(f.free for f in formulas if f.free & named and not _is_about_much(f, patterns))
            )
        kept = narrowed(formulas, claim, near)
        self.relevant = sorted(near.intersection(patterns))
        self.signs: dict[Term, Have] = {}
        self.signs_used: dict[Term, frozenset[Term]] = {}
        super().__init__(concrete.session, kept, claim, [])
        self.effort = 0

    def _attempt(self, effort: int) -> Proof | None:
        if self._scope is None and not self.models:
            in_sight = self.claim.free.union(*(f.free for f in self.formulas)).intersection(self.patterns)
            self.models = [
                m
                for model in self.concrete.models[:MAX_ABSTRACT]
                if (m := self._model(model, sorted(in_sight)))
            ]
            self.formulas = [*self.formulas, *(sign for name in self.relevant for sign in self._sign(name))]
        proof = super()._attempt(effort)
        if proof is None:
            return None
        premises, values = (
            sorted(proof.used),
            {name: value_of(found) for name, found in self.patterns.items()},
        )
        rule = implication(conjunction(premises), self.claim)
        step = General(
            rule, proof.certificate, tuple(pair for pair in values.items() if pair[0] in rule.free)
        )
        facts = [normal(substitute(premise, values)) for premise in premises]
        goal = normal(self.concrete.claim)
        originals = [self.signs[p].formula if p in self.signs else normal(self.origin[p]) for p in premises]
        if facts != originals or normal(substitute(self.claim, values)) is not goal:
            return None
        steps: tuple[Step, ...] = (*(self.signs[p] for p in premises if p in self.signs), step)
        used = (self.signs_used[p] if p in self.signs else {self.origin[p]} for p in premises)
        return Proof(Certificate(steps, (conclusion(step), negate(goal), *facts)), frozenset().union(*used))

    def _model(self, model: State, names: Sequence[Term]) -> State | None:
        def table(found: Pattern, indices: tuple[fmpq, ...]) -> Any:
            if len(indices) < len(found.sizes):
                size = model.whole(model(found.sizes[len(indices)]), found.body)
                if size ** len(found.sizes) > MAX_ENTRIES:
                    raise Unsure
                return [table(found, (*indices, fmpq(n))) for n in range(size)]
            inner = copy(model)
            inner.values = model.values | {placeholder(n): index for n, index in enumerate(indices)}
            return inner(found.body)

        try:
            extended = copy(model)
            extended.values = model.values | {name: table(self.patterns[name], ()) for name in names}
        except (Undefined, Unsure, KeyError):
            return None
        extended.known = {}  # those of the point are for terms in its own variables
        return extended

    def _sign(self, name: Term) -> Iterator[Term]:
        """The sign of a named term, if it is plain from the term's own parts."""
        found = self.patterns[name]
        indices = tuple(map(placeholder, range(len(found.sizes))))
        if len(decode(found.key).terms) > MAX_SIGNED:
            return
        for op in ("gt", "ge", "lt", "le"):
            general = along_axes("all", indices, found.sizes, node(op, entry(name, indices), ZERO))
            claim = substitute(general, {name: value_of(found)})
            # A sign is only an offer, so one that has failed in this lemma is not tried again.
            if self.session.proofs.get(claim) == [] or any(truth(m, general) is False for m in self.models):
                continue
            view = View(self.session, narrowed(self.concrete.formulas, claim), claim, [])
            if proof := view.advance(int(op in ("ge", "le") and bool(self.models and indices))):
                self.signs[general], self.signs_used[general] = (
                    Have(normal(claim), proof.certificate),
                    proof.used,
                )
                yield general
                return


def _is_about_much(formula: Term, patterns: dict[Term, Pattern]) -> bool:
    return len(_arrays(formula).difference(patterns)) > 5


def abstract_views(concrete: View, conditions: Container[Term]) -> Iterator[View]:
    """A term is not worth hiding if only the `conditions` for the claim to be defined speak of it."""
    seen = set()
    stated = [formula for formula in concrete.formulas if formula not in conditions]
    for opens in levels(concrete.claim):
        (claim, *formulas), patterns = abstract([concrete.claim, *concrete.formulas], opens)
        meanings = frozenset(found.key for name, found in patterns.items() if name in claim.free)
        if meanings and any(formula.height for formula in concrete.formulas if formula in conditions):
            (bare_claim, *_), recurring = abstract([concrete.claim, *stated], opens)
            if bare_claim.free.isdisjoint(recurring):
                continue
        if meanings and meanings not in seen:
            seen.add(meanings)
            yield AbstractView(concrete, formulas, claim, patterns)
