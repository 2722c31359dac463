"""Sums and products over different ranges: shifting the index, splitting the range, and telescoping."""

from __future__ import annotations

from collections.abc import Iterator

from flint import fmpq

from ...kernel.logic import LITERALS, literal, negate, side
from ...kernel.normal import normal, polynomial
from ...kernel.poly import UNIT, Poly, decode, is_integer
from ...terms.term import Term, conjuncts, node, num, substitute, subterms
from ..algebra import ENTRIES, deep_atoms, owner
from ..arithmetic.equations import Rewriting
from ..arithmetic.signs import quickly
from ..axioms import use
from ..scope import Scope
from .sums import INDEX, Limits, summed, total_of

MAX_STEPS = 12
MAX_GAP = 3  # terms that are written out


def folds(formula: Term) -> list[Term]:
    return [atom for atom in deep_atoms(formula) if atom.op in ("sum", "prod")]


def _over(fold: Term, low: Term, high: Term) -> Term:
    return node(fold.op, fold.args[0], low, high, *fold.args[3:])


def _term_at(fold: Term, index: Term) -> Poly:
    return polynomial(substitute(fold.args[4], {fold.args[0]: index}))


def _is_before(scope: Scope, first: Term, second: Term) -> bool:
    """Blocks begin at products, such as k·m, whose signs take a little more."""
    ordered = normal(node("le", first, second))
    has_product = ordered.op in LITERALS and any(len(monomial) > 1 for monomial in side(ordered).terms)
    return quickly(scope, ordered) or (has_product and scope.prove(ordered, 0))


def _cut(scope: Scope, fold: Term, middle: Term) -> tuple[Poly, Term] | None:
    low, high = fold.args[1:3]
    if not (_is_before(scope, low, middle) and _is_before(scope, middle, high)):
        return None
    first, second = polynomial(_over(fold, low, middle)), polynomial(_over(fold, middle, high))
    fact = use(scope, 0, "split", fold, middle)
    return None if fact is None else (first + second if fold.op == "sum" else first * second, fact)


def _shift(scope: Scope, fold: Term, offset: Poly) -> tuple[Poly, Term] | None:
    index, low, high, test, body = fold.args
    limits = ((decode(limit) + offset).term for limit in (low, high))
    moved = node(fold.op, index, *limits, test, substitute(body, {index: node("sub", index, offset.term)}))
    fact = use(scope, 0, "shift", fold, offset.term)
    return None if fact is None else (polynomial(moved), fact)


def _offsets(fold: Term) -> Iterator[tuple[str, fmpq]]:
    """Each array or function that takes the index plus a number, with that number."""
    for part in subterms(fold.args[4]):
        for argument in part.args if part.op not in ("poly", "sum", "prod", "indicator") else ():
            if argument.op in ("poly", "var") and not (argument.op == "var" and argument.data.shape):
                rest = decode(argument) - Poly.atom(fold.args[0])
                if rest.is_constant and rest.offset.q == 1:
                    yield (owner(part) if part.op in ENTRIES else part.op), rest.offset


def _moved(scope: Scope, fold: Term, others: list[Term]) -> tuple[Poly, Term] | None:
    """Shift a fold that reads ahead of another, so that both read at one place."""
    for other in others:
        theirs: dict[str, fmpq] = {}
        for place, offset in _offsets(other):
            theirs[place] = min(offset, theirs.get(place, offset))
        own = [(place, offset) for place, offset in _offsets(fold) if place in theirs]
        gaps = [min(o for p, o in own if p == place) - theirs[place] for place, _ in own]
        if gaps and min(gaps) == max(gaps) > 0:
            return _shift(scope, fold, Poly.constant(max(gaps)))
    return None


def _rebased(scope: Scope, fold: Term, others: list[Term]) -> tuple[Poly, Term] | None:
    """Shift a fold that reads a block, as a[k·m + j] does, to where another reads it."""
    theirs, index = {place for other in others for place, _ in _offsets(other)}, fold.args[0]
    entries = (part for part in subterms(fold.args[4]) if part.op in ENTRIES and owner(part) in theirs)
    starts = {(decode(at) - Poly.atom(index)).term for e in entries for at in e.args[1:] if index in at.free}
    start = starts.pop() if len(starts) == 1 else index
    is_block = start.free and start.free <= fold.free and is_integer(start)
    return _shift(scope, fold, decode(start)) if is_block else None


def _trimmed(scope: Scope, fold: Term, others: list[Term]) -> tuple[Poly, Term] | None:
    """Cut a fold at a limit of another that lies within it."""
    for other in others:
        is_same = _term_at(fold, INDEX).term is _term_at(other, INDEX).term
        for end in (1, 2):
            gap = decode(other.args[end]) - decode(fold.args[end])
            far = decode(other.args[3 - end]) - decode(fold.args[3 - end])
            is_near = gap.is_constant and abs(gap.offset) <= MAX_GAP and (is_same or far.is_constant)
            is_inner = other.args[end] not in fold.args[1:3]
            if is_inner and (is_near or is_same) and (found := _cut(scope, fold, other.args[end])):
                return found
    return None


def _extended(scope: Scope, fold: Term, others: list[Term]) -> tuple[Poly, Term] | None:
    """Start a sum as early as another of the same term. Unlike a cut, that works if both are empty."""
    for other in others if fold.op == "sum" else ():
        gap = decode(fold.args[1]) - decode(other.args[1])
        if (
            gap.is_constant
            and 0 < gap.offset <= MAX_GAP
            and _term_at(fold, INDEX).term is _term_at(other, INDEX).term
        ):
            longer = _over(fold, other.args[1], fold.args[2])
            if found := _cut(scope, longer, fold.args[1]):
                return polynomial(longer) + Poly.atom(fold) - found[0], found[1]
    return None


def aligned(scope: Scope, rewriting: Rewriting, in_sight: list[Term]) -> Rewriting:
    for rule in (_moved, _rebased, _trimmed, _extended, _trimmed):
        for _ in range(MAX_STEPS):
            own = folds(literal("ge", rewriting.poly))
            steps = (
                (fold, rule(scope, fold, [o for o in (*own, *in_sight) if o is not fold and o.op == fold.op]))
                for fold in own
            )
            if not any(found and rewriting.put(fold, *found) for fold, found in steps):
                break
    return rewriting


def are_interlocked(scope: Scope, goal: Term, effort: int) -> bool:
    """Whether the folds share a range, and one of them reads neighbours, so that no shift aligns them all."""
    own = folds(goal)
    offsets = (set(_offsets(fold)) for fold in own)
    return len({fold.args[1:3] for fold in own}) == 1 and any(len(dict(o)) < len(o) for o in offsets)


def can_align(scope: Scope, goal: Term, effort: int) -> bool:
    return not are_interlocked(scope, goal, effort)


def by_aligning(scope: Scope, goal: Term, effort: int) -> bool:
    """Bring the goal's folds to the ranges of each other and of those in the facts; drop empty ones."""
    if not folds(goal):
        return False
    given = [fact for s in scope.chain for fact in conjuncts(s.given)]
    stated = [a for fact in scope.facts() if fact.op in LITERALS or fact in given for a in deep_atoms(fact)]
    in_sight = list(dict.fromkeys(a for a in stated if a.op in ("sum", "prod")))
    rewriting = aligned(scope, Rewriting(scope, side(goal)), in_sight)
    for fold in folds(literal("ge", rewriting.poly)):
        if quickly(scope, empty := literal("ge", decode(fold.args[1]) - decode(fold.args[2]))):
            rewriting.put(fold, Poly.constant(int(fold.op == "prod")), empty, scope.axiom("empty", fold))
    return rewriting.proves(goal, effort)


def by_filter(scope: Scope, goal: Term, effort: int) -> bool:
    """A filter that compares the index with a number is a shorter range."""
    rewriting = Rewriting(scope, side(goal))
    for fold in (fold for fold in folds(goal) if fold.op == "sum"):
        index = fold.args[0]
        for test in (a.args[0] for a in decode(fold.args[4]).atoms if a.op == "indicator"):
            slope = side(test).terms.get(((index, 1),)) if test.op == "ge" else None
            edge = Poly.atom(index) - side(test if slope == 1 else negate(test)) if slope in (1, -1) else None
            if edge is not None and index not in edge.term.free and (found := _cut(scope, fold, edge.term)):
                rewriting.put(fold, *found)
                break
    return rewriting.proves(goal, effort)


def telescoped(scope: Scope, height: Poly, step: Poly, limits: Limits, effort: int) -> Term | None:
    """The sum of `step`, given that it is the rise of `height` from each index to the next."""
    low, high = (decode(limit) for limit in limits)

    def at(index: Poly) -> Poly:
        return polynomial(substitute(height.term, {INDEX: index.term}))

    ahead, whole = at(Poly.atom(INDEX) + UNIT), total_of(height, (limits[0], (high + UNIT).term))
    facts = [
        use(scope, 0, "shift", total_of(ahead, limits), num(1)),
        use(scope, 0, "split", whole, (low + UNIT).term),
        use(scope, 0, "split", whole, limits[1]),
        summed(scope, step - ahead + height, limits, effort, "eq"),
    ]
    fact = literal("eq", polynomial(total_of(step, limits)) - at(high) + at(low))
    known = [f for f in facts if f is not None]
    return fact if len(known) == len(facts) and scope.follows(fact, *known) else None
