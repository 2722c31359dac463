"""Draws the cheap consequences of the facts: instances, witnesses, axioms, settled clauses."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import chain, islice

from ...kernel.certificate import Certificate, Choose, Have, Instance, Product, has_sort
from ...kernel.logic import LITERALS, conjoin, disjoin, literal, negate, side
from ...kernel.normal import polynomial
from ...kernel.poly import Monomial, Poly, decode
from ...terms.kinds.functions import FUNCTIONS
from ...terms.kinds.row import NUMBER
from ...terms.term import ARGUMENT, FALSE, TRUE, Term, conjuncts, substitute, subterms, var
from ..algebra import ENTRIES, atoms, closed_parts, deep_atoms, is_closed, is_range, kinds_in, literals, owner
from ..notes import Chore, Note
from ..scope import Scope
from .denominators import cleared_fact
from .equations import renamings, tidy
from .functions import at_bounds, compare, describe
from .matching import matches
from .signs import quickly

MAX_GENERATIONS = 2  # instances may prompt instances, this many times over
MAX_CANDIDATES = 8
MAX_PAIRS = 6
MAX_OPTIONS = 8  # of a clause that the kernel is sure to resolve within its limit
MAX_FACTS = 600

Slot = tuple[str, int]  # an array and one of its axes


@dataclass(slots=True)
class _Saturation:
    """What has come into sight in one scope, and how far its consequences are drawn."""

    reads: dict[tuple[Slot, Term], None] = field(default_factory=dict)
    variables: set[Term] = field(default_factory=set)
    atoms: dict[str, list[Term]] = field(default_factory=dict)  # those described, by their kind
    goal: Term = TRUE  # the latest
    version: int | None = None  # of the scope, when it was last saturated
    passed: dict[Scope, tuple[int, int]] = field(default_factory=dict)  # facts and reads at the last pass
    busy: bool = False

    @property
    def in_sight(self) -> int:
        return len(self.reads) + len(self.variables)


CLEARED_FROM: Note[dict[Term, Term]] = Note(dict)  # each fact as it was with its denominators
_SATURATION = Note(_Saturation)
_NOTICED: Chore[Term] = Chore()
_DESCRIBED: Chore[Term] = Chore()
_COMPARED: Chore[Term] = Chore()
_DIGESTED: Chore[Term] = Chore()
_INSTANTIATED: Chore[tuple[Term, Term]] = Chore()
# These two are done again when more facts bear on them.
_TIDIED: Chore[tuple[Term, int]] = Chore()
_RESOLVED: Chore[tuple[Term, int]] = Chore()


@cache
def reads(term: Term) -> tuple[tuple[Slot, Term], ...]:
    """What stands as an index of an array, or as a number among a function's arguments."""
    found = ((r, n, i) for r in subterms(term) if r.op in ENTRIES for n, i in enumerate(r.args[1:]))
    return tuple(dict.fromkeys(((owner(r), axis), at) for r, axis, at in found if at.type == NUMBER))


@cache
def patterns(quantified: Term) -> tuple[tuple[Slot, Poly], ...]:
    """Where the bound variable is an index, each with what is added to it there."""
    bound = quantified.args[0]
    if bound.data.shape:
        return ()
    shifts = ((slot, decode(index) - Poly.atom(bound)) for slot, index in reads(quantified.args[1]))
    return tuple((slot, shift) for slot, shift in shifts if is_closed(shift.term))


@cache
def _less(index: Term, shift: Poly) -> Term:
    return (decode(index) - shift).term


def candidates(scope: Scope, quantified: Term, *more: Term) -> list[Term]:
    """The values at which a quantified formula would speak of something in sight."""
    bound = quantified.args[0]
    own = patterns(quantified)
    indices: dict[Slot, list[Term]] = {slot: [] for slot, _ in own}
    for slot, index in chain(*map(reads, more), *(_SATURATION.of(s).reads for s in scope.chain)):
        if slot in indices and is_closed(index):
            indices[slot].append(index)
    found = [_less(index, shift) for slot, shift in own for index in indices[slot]]
    if len(set(found)) > MAX_CANDIDATES and "apply" in kinds_in(quantified):
        # One sequence must not crowd out what the goal reads of another.
        wanted = {read for term in more for read in reads(term) if is_closed(read[1])}
        found = [_less(i, shift) for slot, shift in own for i in indices[slot] if (slot, i) in wanted] + found
    if not own:
        in_sight = {v for s in scope.chain for v in s.given.free} | {v for term in more for v in term.free}
        in_sight |= {v for s in scope.chain for v in _SATURATION.of(s).variables}
        found = sorted(
            v
            for v in in_sight
            if v.data[1:3] == bound.data[1:3] and (v.data.serial or v not in quantified.free)
        )
        found = [*matches(quantified, _SATURATION.of(scope).goal), *found]
    hinted = [
        h
        for h in reversed(scope.session.hints)
        if ARGUMENT not in h.free and hint_shape(h) == bound.data.shape
    ]
    return [v for v in dict.fromkeys([*hinted, *found]) if has_sort(v, bound)][:MAX_CANDIDATES]


def hint_shape(value: Term) -> tuple[Term, ...]:
    if value.op == "array":
        return (value.args[1], *hint_shape(value.args[2]))
    return value.data.shape if value.op == "var" else ()


def sighted(scope: Scope) -> Iterator[tuple[Slot, Term]]:
    return (pair for s in scope.chain for pair in _SATURATION.of(s).reads)


def _sight(scope: Scope, formula: Term) -> None:
    state = _SATURATION.of(scope)
    state.reads.update(dict.fromkeys(r for r in reads(formula) if is_closed(r[1])))
    state.variables.update(formula.free)


def notice(scope: Scope, goal: Term, functions: bool = False) -> None:
    """Saturate the scope, with the goal in sight, and if asked with the axioms of its functions.

    A second call from within the first does nothing.
    """
    state = _SATURATION.of(scope)
    if state.busy:
        return
    state.busy = True
    scope.session.saturating += 1
    try:
        if goal.op != "or" and _NOTICED.first_time(scope, goal):
            before = state.in_sight
            _sight(scope, goal)
            state.goal = goal
            crowded = any(n > MAX_CANDIDATES for n in Counter(slot for slot, _ in sighted(scope)).values())
            if crowded or before != state.in_sight:
                state.version = None
            _describe(scope, (part for part in closed_parts(goal) if part.op == "maximum"), 0)
        if functions:
            _describe(scope, deep_atoms(goal), 0, in_goal=True)
        while state.version != scope.version < MAX_FACTS:
            scope.session.time_left()
            state.version = scope.version
            scope.session.budget -= scope.version // 20
            _pass_over(scope)
    finally:
        state.busy = False
        scope.session.saturating -= 1


def _pass_over(scope: Scope) -> None:
    """Digest the facts that are new, and those that something new bears on."""
    states = [_SATURATION.of(outer) for outer in scope.chain]
    before = next((state.passed for state in states if state.passed), {})
    now, new, slots = {}, set[Term](), {slot for slot, _ in reads(states[0].goal)}
    for outer, state in zip(scope.chain, states, strict=True):
        now[outer], (facts, places) = (len(outer.offered), len(state.reads)), before.get(outer, (0, 0))
        new.update(islice(outer.offered, facts, None))
        slots.update(slot for slot, _ in islice(state.reads, places, None))
    news = slots.union(*(side(fact).terms for fact in new if fact.op in LITERALS))
    for fact in scope.facts():
        awaited = _awaited(fact)
        if (
            fact in new
            or awaited is None
            or not awaited.isdisjoint(news)
            or (fact.op == "or" and any(map(scope.knows, fact.args)))
        ):
            _digest(scope, fact)
    states[0].passed = now


@cache
def _awaited(fact: Term) -> frozenset[Monomial | Slot] | None:
    """News of these is a reason to digest the fact again. None, if any news may be."""
    if fact.op != "forall":
        return _deciding(fact) if fact.op in ("or", *LITERALS) else frozenset()
    return frozenset(slot for slot, _ in patterns(fact)) or None if fact.args[0].data.integer else None


def _offer(scope: Scope, formula: Term, generation: int) -> None:
    for fact in conjuncts(formula):
        scope.session.generations.setdefault(fact, generation)
    scope.offer(formula)


def _describe(scope: Scope, found: Iterable[Term], generation: int, in_goal: bool = False) -> None:
    for atom in found:
        if atom.op in ("var", *ENTRIES):
            continue
        facts: list[Term] = []
        if _DESCRIBED.first_time(scope, atom):
            facts += describe(scope, atom)
            _SATURATION.of(scope).atoms.setdefault(atom.op, []).append(atom)
        if in_goal and _COMPARED.first_time(scope, atom):
            facts += at_bounds(scope, atom)
            others = [
                a
                for s in scope.chain
                for a in reversed(_SATURATION.of(s).atoms.get(atom.op, ()))
                if a is not atom
            ]
            for other in others[:MAX_PAIRS]:
                facts += compare(scope, atom, other)
        for fact in facts:
            _offer(scope, fact, generation + 1)


def _digest(scope: Scope, fact: Term) -> None:
    generation = scope.session.generations.get(fact, 0)
    if fact.op in LITERALS and _TIDIED.first_time(scope, (fact, _assumptions(scope, fact))):
        _tidy(scope, fact, generation)
    elif fact.op == "or":
        _resolve(scope, fact, generation)
    if scope.has_retired(fact):
        return
    if _DIGESTED.first_time(scope, fact) and not (generation and _may_be_out_of_range(fact)):
        if generation < MAX_GENERATIONS and not (generation and _runs_ahead(scope, fact)):
            _sight(scope, fact)
        if generation <= MAX_GENERATIONS + 1:
            _describe(scope, (a for a in deep_atoms(fact) if not _is_bookkeeping(a)), generation)
        if fact.op == "exists":
            bound = fact.args[0].data
            name = var(f"?{fact.digest.hex()}", bound.integer, bound.shape, len(scope.chain))
            scope.session.witnesses[name] = scope.derive(Choose(fact, name))
            _offer(scope, scope.session.witnesses[name], generation)
        elif fact.op == "or" and all(option.op == "eq" for option in fact.args) and len(atoms(fact)) == 1:
            _offer(scope, _one_equation(scope, fact), generation)
            _offer(scope, _between_values(scope, fact), generation)
        elif fact.op == "eq" and scope.parent and fact in conjuncts(scope.given):
            for renamed in renamings(scope, fact):
                if quickly(scope, negate(renamed)):
                    scope.follows(FALSE, renamed, negate(renamed))
                _offer(scope, renamed, generation)
    if fact.op == "forall":
        first = [_SATURATION.of(scope).goal] if patterns(fact) else []
        for value in candidates(scope, fact, *first):
            if _is_promising(scope, fact, value) and _INSTANTIATED.first_time(scope, (fact, value)):
                instance = scope.derive(Instance(fact, value))
                nested = any(part.op == "forall" for part in instance.args)
                _offer(scope, instance, generation + (not nested))


def _runs_ahead(scope: Scope, instance: Term) -> bool:
    """Whether it reads a sequence beyond the members in sight. No range would stop its recurrence."""
    for slot, index in reads(instance) if "apply" in kinds_in(instance) else ():
        gaps = (decode(index) - decode(at) for own, at in sighted(scope) if own == slot)
        offsets = [gap.offset for gap in gaps if gap.is_constant]
        if offsets and not min(offsets) <= 0 <= max(offsets):
            return True
    return False


def _may_be_out_of_range(instance: Term) -> bool:
    """Following such an instance up would unwind a recurrence in both directions, to no purpose."""
    return (
        instance.op == "or"
        and any(o.op == "ge" and is_range(o) for o in instance.args)
        and bool(reads(instance))
    )


def _is_promising(scope: Scope, fact: Term, value: Term) -> bool:
    """A fact about f(x) for all real x is not worth having at each symbol, only where f of it is in sight."""
    bound = fact.args[0]
    if (
        bound.data.integer
        or bound.data.shape
        or value.op != "var"
        or value.data.serial
        or value in scope.session.hints
    ):
        return True
    functions = [a for a in deep_atoms(fact.args[1]) if bound in a.free and a.op in FUNCTIONS]
    instances = (polynomial(substitute(atom, {bound: value})).term for atom in functions)
    if value in matches(fact, _SATURATION.of(scope).goal):
        return True
    return not functions or any(_COMPARED.is_done(scope, atom) for atom in instances)


def _is_bookkeeping(atom: Term) -> bool:
    """An indicator of a range, which `tidy` will remove once the fact that holds it stands alone."""
    return atom.op == "indicator" and all(a.op == "var" and a.data.integer for a in atoms(atom.args[0]))


@cache
def _deciding(fact: Term) -> frozenset[Monomial]:
    """The monomials of which some knowledge could simplify a literal, or settle an option of a clause."""
    if fact.op == "or":
        return frozenset(m for part in literals(fact) for m in side(part).terms if m)
    tests = [p.args[0] for p in closed_parts(fact) if p.op == "indicator"]
    monomials = [m for test in tests for part in literals(test) for m in side(part).terms if m]
    monomials += [
        m
        for p in closed_parts(fact)
        if p.op in ("abs", "relu") and not p.height
        for m in decode(p.args[0]).terms
        if m
    ]
    monomials += [m for a in side(fact).atoms if a.op == "inv" for m in decode(a.args[0]).terms if m]
    return frozenset(monomials)


def _assumptions(scope: Scope, fact: Term) -> int:
    """Changes when something new is known that could simplify the fact."""
    if not (monomials := _deciding(fact)):
        return 0
    return sum([len(side(known).terms) <= 4 for m in monomials for known in scope.literals_with(m)])


def _resolve(scope: Scope, clause: Term, generation: int) -> None:
    """Drop the options of a clause that plainly fail."""
    for option in filter(scope.knows, clause.args):
        scope.offer(option)
        scope.retire(clause)
        return
    if not _RESOLVED.first_time(scope, (clause, scope.mentions(_deciding(clause)))):
        return
    *others, main = _plain_first(clause)
    left = [option for option in others if not quickly(scope, negate(option))]
    # Where the facts can be met, not every option fails.
    left += [main] * ((not left and bool(scope.models)) or not quickly(scope, negate(main)))
    if len(left) < len(clause.args):
        rest, needs = disjoin(left), (clause, *(negate(o) for o in clause.args if o not in left))
        if len(clause.args) <= MAX_OPTIONS and all(option.op in LITERALS for option in others):
            scope.derive(Have(rest, Certificate((), (negate(rest), *needs))), needs)
        elif not scope.follows(rest, *needs):
            return
        scope.retire(clause)
        _offer(scope, rest, generation)


@cache
def _plain_first(clause: Term) -> list[Term]:
    return sorted(
        clause.args, key=lambda option: (option.op not in LITERALS, not is_range(option), option.size)
    )


def _tidy(scope: Scope, fact: Term, generation: int) -> None:
    if any(a.op == "inv" for a in side(fact).atoms) and not _is_axiom(scope, fact):
        simpler = cleared_fact(scope, fact)
        CLEARED_FROM.of(scope.session).setdefault(simpler, fact)
        _offer(scope, simpler, generation)
    rewriting = tidy(scope, side(fact))
    if rewriting.evidence and len(side(fact).atoms) > 1:
        simpler = literal(fact.op, rewriting.poly)
        if simpler.op != "true" and scope.follows(simpler, fact, *rewriting.evidence):
            scope.retire(fact)
            _offer(scope, simpler, generation)


def _is_axiom(scope: Scope, fact: Term) -> bool:
    return len(side(fact).atoms) == 1 and fact.op != "eq" and side(fact).offset == 0


def _one_equation(scope: Scope, clause: Term) -> Term:
    """y = 1 or y = -1 gives y² = 1."""
    product = literal("eq", Poly.product(map(side, clause.args)))
    cases = []
    for option in clause.args:
        case = scope.assuming(option)
        others = Poly.product(side(other) for other in clause.args if other is not option)
        cases.append(case.discharge(case.derive(Product((option,), others.term))))
    return product if product is not FALSE and scope.follows(product, clause, *cases) else clause


def _between_values(scope: Scope, clause: Term) -> Term:
    """y = 1 or y = -1 gives -1 ≤ y ≤ 1."""
    atom = Poly.atom(atoms(clause)[0])
    values = sorted(-side(option).offset / side(option).leading for option in clause.args)
    ends = [literal("ge", atom - Poly.constant(values[0])), literal("ge", Poly.constant(values[-1]) - atom)]
    return conjoin(end for end in ends if scope.follows(end, clause))
