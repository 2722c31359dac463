"""The points that a goal is about, and what the hypotheses say of them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from flint import fmpq

from ...kernel.certificate import Instance, has_sort
from ...kernel.logic import LITERALS, literal, negate, side
from ...kernel.maps import ON_THE_LINE, entrywise
from ...kernel.normal import canonical
from ...kernel.poly import Poly, decode, is_integer
from ...terms.kinds.row import FUNCTION
from ...terms.signatures import Signature
from ...terms.term import ARGUMENT, FALSE, ZERO, Term, axes, conjuncts, subterms
from ..algebra import atoms, closed_parts, coefficients, is_closed, is_range, kinds_in
from ..arithmetic.equations import tidy
from ..arithmetic.functions import describe
from ..arithmetic.matching import matches
from ..arithmetic.saturate import CLEARED_FROM, Slot, patterns, reads
from ..arithmetic.signs import quickly
from ..axioms import use
from ..scope import Scope
from ..sums.sums import INDEX, Limits
from .forms import is_plain
from .qualities import tested
from .vectors import Equations, as_inner_product, as_point, equations_in, total, vanishing

PASSES = 3
MAX_STATED = 30
MAX_VALUES = 8  # for one quantifier
MAX_FACTS = 120
NOT_POINTWISE = frozenset({"expect", "prob", "almost", "integral", "series", "limit", "eventually"})

Place = tuple[Term, int]  # a function, and the position of an argument


class Call(NamedTuple):
    """A value, gradient or derivative. An entry's index may be bound."""

    atom: Term
    place: Place

    @property
    def point(self) -> Term:
        return self.atom.args[self.place[1]]


def function_variable(term: Term) -> Term | None:
    found = [variable for variable in term.free if variable.type == FUNCTION]
    return found[0] if len(found) == 1 else None


@cache
def calls(term: Term) -> tuple[Call, ...]:
    found = []
    for part in subterms(term):
        if part.op == "apply":
            sorts = Signature.of(part.args[0]).parameters
            found += [Call(part, (part.args[0], n)) for n, s in enumerate(sorts, start=1) if s.op == "reals"]
        elif part.op in ("grad", "derivative"):
            function = function_variable(part.args[2 if part.op in ON_THE_LINE else 0])
            if function is not None:
                is_own = bool(Signature.of(function).parameters[0].args) == (part.op == "grad")
                found.append(Call(part, (function, 1) if is_own else (part, 1)))
    return tuple(found)


@cache
def vectors_in(formula: Term) -> tuple[Term, ...]:
    """Those whose inner products it takes, or that it equates."""
    sums = (part for part in subterms(formula) if part.op == "sum" and is_closed(part))
    ways = [*equations_in(formula), *(way for atom in sums for way in as_inner_product(atom)[:1])]
    found = ((limits, atom) for limits, body in ways for atom in body.atoms if INDEX in atom.free)
    return tuple(as_point(limits, Poly.atom(atom)) for limits, atom in found if limits[0] is ZERO)


def _is_drawn(scope: Scope, fact: Term, depth: int = 3) -> bool:
    """Whether it is an instance that something else has taken, perhaps far from the goal."""
    reason = next((s.reasons[fact] for s in scope.chain if fact in s.reasons), None)
    if reason is None or not depth:
        return False
    return isinstance(reason.step, Instance) or any(_is_drawn(scope, f, depth - 1) for f in reason.needs)


def _is_usable(formula: Term) -> bool:
    return kinds_in(formula).isdisjoint(NOT_POINTWISE)


def hypotheses(scope: Scope) -> list[Term]:
    given = {fact for s in scope.chain for fact in conjuncts(s.given)}
    generations, cleared = scope.session.generations, CLEARED_FROM.of(scope.session)

    def is_stated(fact: Term) -> bool:
        if fact.op in LITERALS:
            return not generations.get(fact) and cleared.get(fact, fact) is fact
        return fact.height > 0 and not _is_drawn(scope, fact)

    return [f for f in scope.facts() if _is_usable(f) and (f in given or is_stated(f))]


def ground(scope: Scope, goal: Term) -> list[Term]:
    """The goal, and the hypotheses without quantifiers."""
    return [goal, *(fact for fact in hypotheses(scope) if fact.op in LITERALS)]


def _split(index: Term) -> tuple[Term, fmpq]:
    poly = decode(index)
    return (poly - Poly.constant(poly.offset)).term, poly.offset


def _other_sides(goal: Term) -> Iterator[Term]:
    """What the goal compares a variable with."""
    for atom in side(goal).atoms if goal.op in LITERALS and not goal.height else ():
        rest, slope, *higher = coefficients(side(goal), atom)
        if atom.op in ("var", "read") and not is_integer(atom) and slope.is_constant and not higher:
            yield rest.scaled(-1 / slope.offset).term


def _spelt(value: Term) -> Term:
    return canonical(entrywise(axes(value), lambda x: x, value))


class Sight:
    """With a `reach` of 1 it looks one step further along sequences, and at more points.

    A `step` is an index from which sequences are followed to the next.
    """

    def __init__(self, scope: Scope, seeds: Sequence[Term], reach: int = 0, step: Term | None = None) -> None:
        self.scope, self.seeds, self.reach, self.step = scope, seeds, reach, step
        self.facts: dict[Term, None] = {}  # literals
        self.quantified: dict[Term, None] = {}
        self.equations = Equations(scope)
        self.calls: dict[Call, None] = {}
        self.points: dict[Place, dict[Term, None]] = defaultdict(dict)
        self.ages: dict[Term, int] = {}  # of points and vectors: how many instances it took to meet them
        self.taken: dict[tuple[Term, Term], None] = {}  # facts about all points, each with one
        self.moving: set[Term] = set()  # the numbers that are read as vectors of one entry
        self._indices: dict[Slot, dict[Term, None]] = defaultdict(dict)
        self._offsets: dict[Term, set[fmpq]] = defaultdict(set)  # of the indices that were in sight at first
        self._clauses: list[tuple[Term, int]] = []
        self._done: set[Term | tuple[Term, Term]] = set()
        known = hypotheses(scope)
        own = {atom for seed in seeds for atom in subterms(seed)}
        ground = [fact for fact in known if fact.op in LITERALS and not is_range(fact)]
        ground.sort(key=lambda fact: sum(a not in own and not is_plain(a) for a in side(fact).atoms))
        for seed in seeds:
            self.see(seed, 0)
            self.ages |= dict.fromkeys(_other_sides(seed), 0)
        for fact in (*ground[:MAX_STATED], *(f for f in known if f.op not in LITERALS)):
            self.learn(fact, 0)
        for index in (index for indices in self._indices.values() for index in indices):
            self._offsets[_split(index)[0]].add(_split(index)[1])
        if min(self._offsets[ZERO], default=0) == 1:  # the first step is a usual base of an induction
            self._offsets[ZERO].add(fmpq(0))
        if step is not None:
            base, offset = _split(step)
            self._offsets[base] |= {offset, offset + 1}
        self.look(PASSES)

    def see(self, term: Term, age: int) -> None:
        for call in calls(term):
            if is_closed(call.point):
                self.calls[call] = self.points[call.place][call.point] = None
                self.ages.setdefault(call.point, age)
        for vector in vectors_in(term):
            self.ages.setdefault(vector, age + (vector.args[2].op == "grad"))
        for slot, index in reads(term):
            if is_closed(index):
                self._indices[slot][index] = None
        for piece in (a for a in atoms(term) if a.op in ("abs", "relu", "max") and not is_plain(a)):
            for fact in describe(self.scope, piece):
                self.learn(fact, age)
        for part in closed_parts(term) if "sup" in kinds_in(term) else ():
            if part.op == "sup" and part not in self._done:
                self._done.add(part)
                if (bounds := use(self.scope, 0, "upper_bound", part)) is not None:
                    self.learn(bounds, age)

    def learn(self, formula: Term, age: int) -> None:
        """Take in a known formula."""
        for fact in (fact for fact in conjuncts(formula) if fact not in self._done):
            self._done.add(fact)
            if fact.op in LITERALS:
                self._learn_literal(fact, age)
            elif fact.op == "or" and not self._resolved(fact, age):
                self._clauses.append((fact, age))
            elif fact.op == "exists":
                for limits, vector in equations_in(negate(fact)):
                    self._learn_length(fact, limits, vector)
            elif fact.op == "forall":
                self.quantified[fact] = None
                is_recurrence = any(shift.terms for _, shift in patterns(fact))
                if not is_recurrence and any(limits[0] is ZERO for limits, _ in equations_in(fact)):
                    self.equations.add_vectors(fact)
                    self.scope.offer(fact)
                    self.see(fact, age)

    def _learn_length(self, differs: Term, limits: Limits, vector: Poly) -> None:
        positive = literal("gt", total(limits, vector * vector))
        denied = self.scope.assuming(negate(positive))
        if (zero := vanishing(denied, limits, vector)) is not None and denied.follows(FALSE, zero, differs):
            self.learn(denied.discharge(FALSE), 0)

    def _learn_literal(self, fact: Term, age: int) -> None:
        if "indicator" in kinds_in(fact):
            rewriting = tidy(self.scope, side(fact))
            simpler = literal(fact.op, rewriting.poly)
            fact = simpler if self.scope.follows(simpler, fact, *rewriting.evidence) else fact
        if (
            fact.op in LITERALS
            and not is_range(fact)
            and tested(fact) is None
            and len(self.facts) < MAX_FACTS
        ):
            self.facts[fact] = None
            self.see(fact, age)
            if all(map(is_plain, side(fact).atoms)):
                self.scope.offer(fact)

    def holds(self, formula: Term) -> bool:
        if formula.op in LITERALS and all(map(is_plain, side(formula).atoms)) and not is_range(formula):
            return self.scope.prove(formula, 0)
        return quickly(self.scope, formula)

    def _resolved(self, clause: Term, age: int) -> bool:
        left = [option for option in clause.args if not self.holds(negate(option))]
        denials = (negate(option) for option in clause.args if option not in left)
        if len(left) == 1 and self.scope.follows(left[0], clause, *denials):
            self.learn(left[0], age)
        return len(left) < 2

    def look(self, passes: int) -> None:
        for _ in range(passes):
            before = len(self._done)
            for is_index in (True, False):
                waiting = list(self.quantified)
                for fact in waiting:
                    if fact.args[0].data.integer == is_index:
                        for value in self._near_indices(fact) if is_index else self._near_points(fact):
                            self.instantiate(fact, value)
                    waiting += list(self.quantified)[len(waiting) :]
            self._clauses = [pair for pair in self._clauses if not self._resolved(*pair)]
            if len(self._done) == before:
                break

    def instantiate(self, fact: Term, value: Term) -> None:
        if (
            (fact, value) not in self._done
            and axes(value) == fact.args[0].data.shape
            and has_sort(value, fact.args[0])
        ):
            self._done.add((fact, value))
            self.scope.session.spend(1)
            instance = self.scope.derive(Instance(fact, value))
            if not fact.args[0].data.integer:
                self.taken[fact, value] = None
            self.learn(instance, 0 if fact.args[0].data.integer else self.ages.get(value, 1) + 1)

    def _is_near(self, index: Poly) -> bool:
        base, offset = _split(index.term)
        offsets = self._offsets[base]
        return bool(offsets) and min(offsets) - self.reach <= offset <= max(offsets) + self.reach

    def _near_indices(self, fact: Term) -> list[Term]:
        own = patterns(fact)
        values = {(decode(at) - shift).term for slot, shift in own for at in self._indices[slot]}
        values |= {self.step} if own and self.step is not None else set()
        return [v for v in sorted(values) if all(self._is_near(decode(v) + shift) for _, shift in own)]

    def values_like(self, variable: Term, points: Iterable[Term]) -> Iterator[Term]:
        return (p for p in points if axes(p) == variable.data.shape and self.ages.get(p, 0) <= 1)

    def _near_points(self, fact: Term) -> list[Term]:
        """Where its functions are in sight. If only its conditions have any, then wherever those may hold."""
        bound, body = fact.args
        while (main := max(body.args, key=lambda o: o.size) if body.op == "or" else body).op == "forall":
            body = main.args[1]
        moved = [call for call in calls(main) if bound in call.point.free]
        own = [call.place for call in moved if call.point is _spelt(bound)] or [call.place for call in moved]
        found = [point for place in own for point in self.points[place]]
        if not found or self.reach:
            found += [*self.ages, *(v for seed in self.seeds if self.reach for v in matches(fact, seed))]
        found += (_spelt(hint) for hint in self.scope.session.hints if ARGUMENT not in hint.free)
        return list(dict.fromkeys(self.values_like(bound, found)))[:MAX_VALUES]
