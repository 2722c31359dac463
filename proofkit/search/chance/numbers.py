"""Hands a question to the rest of the search, with numbers and arrays in place of all that is random."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import permutations
from typing import NamedTuple

from ...errors import Rejected, TooLarge
from ...kernel.certificate import General
from ...kernel.logic import conjoin
from ...kernel.normal import normal, polynomial
from ...kernel.poly import is_integer
from ...numeric.sampler import Sampler
from ...terms.evaluate import State
from ...terms.kinds.row import NUMBER
from ...terms.meter import Meter
from ...terms.signatures import Signature
from ...terms.space import OUTCOME
from ...terms.term import (
    ONE,
    RELATIONS,
    Term,
    along_axes,
    axes,
    conjunction,
    conjuncts,
    entry,
    implication,
    make,
    node,
    substitute,
    subterms,
    var,
    variables,
)
from ..algebra import ENTRIES
from ..logic.instances import by_instances
from ..notes import Note
from ..points import Pool, models_at, truth
from ..scope import OutOfBudget, Scope, Session
from .frames import MEANS, indices_of, is_leaf

BUDGETS = (150, 900, 4000, 12_000)  # of work, at each effort
DRAWS, DRAWING_WORK = 12, 30_000
PROBES, PROBING_WORK = 3, 4000
MAX_PERMUTED = 4
_ANY_SIZE = var("size?", integer=True)

_ROOTS: Note[dict[tuple[Term, frozenset[Term]], Scope]] = Note(dict)
_TRIED: Note[dict[tuple[Term, Term], int]] = Note(dict)


def _placeholder(position: int) -> Term:
    return var("?p", True, serial=position + 1)


def sizes_in(item: Term) -> list[Term]:
    """One for each argument of an entry, after the first."""
    if item.op == "read":
        return list(item.args[0].data.shape)
    if item.op == "grad":
        return [_ANY_SIZE, *axes(item.args[1])]
    parameters, result = Signature.of(item.args[0])
    return [*(_ANY_SIZE for _ in parameters), *result.args]


class _Pattern(NamedTuple):
    key: Term  # with placeholders for its indices
    sizes: tuple[Term, ...]
    indices: tuple[Term, ...]


@cache
def pattern_of(average: Term) -> _Pattern:
    """Averages that differ only in their indices are the entries of one array."""

    def is_index(at: Term) -> bool:
        return (
            at.type == NUMBER
            and not at.height
            and at.free <= average.free
            and is_integer(at)
            and OUTCOME not in at.free
        )

    sizes: dict[Term, Term] = {}
    for item in (part for part in subterms(average) if part.op in ENTRIES):
        for at, size in zip(item.args[1:], sizes_in(item), strict=False):
            if is_index(at) and sizes.get(at, _ANY_SIZE) is _ANY_SIZE:
                sizes[at] = size

    # The mean of a function of a partial sum is a sequence too. Other sums come out of the mean.
    inside = (t.args[0] for t in subterms(average) if t.op in ("exp", "abs", "indicator", *RELATIONS))
    partial_sums = dict.fromkeys(t for t in subterms(*inside) if t.op == "sum" and is_index(t.args[2]))
    for total in partial_sums:
        items = (item for item in subterms(total) if item.op in ENTRIES)
        own = (
            n
            for item in items
            for at, n in zip(item.args[1:], sizes_in(item), strict=False)
            if at is total.args[0]
        )
        sizes.setdefault(total.args[2], polynomial(node("add", next(own, _ANY_SIZE), ONE)).term)

    def keyed(indices: Sequence[Term]) -> _Pattern:
        places = {at: _placeholder(n) for n, at in enumerate(indices)}

        @cache
        def visit(term: Term) -> Term:
            if term in partial_sums:
                return make("sum", (*term.args[:2], places[term.args[2]], *map(visit, term.args[3:])))
            if term.op in ENTRIES:
                return make(term.op, tuple(places[a] if a in places else visit(a) for a in term.args))
            return make(term.op, tuple(map(visit, term.args)), term.data) if term.args else term

        key = visit(average)
        for bound in sorted(v for v in key.free if v.data.name == "#"):
            key = substitute(key, {bound: places.setdefault(bound, _placeholder(len(places)))})
        return _Pattern(polynomial(key).term, tuple(sizes.get(at, _ANY_SIZE) for at in places), tuple(places))

    orders = permutations(sizes) if len(sizes) <= MAX_PERMUTED else [tuple(sizes)]
    return min(map(keyed, orders), key=lambda found: found.key.digest)


VALUES: dict[Term, Term] = {}  # what each name stands for; a name is a digest of that


def _name(value: Term, shape: tuple[Term, ...], item: Term) -> Term:
    name = var(f"v{value.digest.hex()}", is_integer(item), shape)
    VALUES[name] = value
    return name


@cache
def _hidden(term: Term) -> Term:
    if term.op in MEANS:
        key, sizes, indices = pattern_of(term)
        value = along_axes("array", [_placeholder(n) for n in range(len(sizes))], sizes, key)
        return entry(_name(value, sizes, key), tuple(map(_hidden, indices)))
    if is_leaf(term):
        places = [_placeholder(n) for n in range(len(indices_of(term)))]
        whole = len(Signature.of(term.args[0]).parameters) - 1
        item = node("apply", term.args[0], *places[:whole], OUTCOME, *places[whole:])
        sizes = tuple(size for n, size in enumerate(sizes_in(term)) if n != whole)
        return entry(
            _name(along_axes("array", places, sizes, item), sizes, item),
            tuple(map(_hidden, indices_of(term))),
        )
    if term.op == "var" and term.data.name.startswith("?"):  # the search will want such names for itself
        return _name(term, term.data.shape, term)
    return make(term.op, tuple(map(_hidden, term.args)), term.data) if term.args else term


@cache
def hidden(formula: Term) -> Term:
    return normal(_hidden(formula))


def _points(given: Term, others: Sequence[Term]) -> Iterator[State]:
    sampler = Sampler(conjuncts(given), others, 0, meter := Meter())
    for _ in range(DRAWS):
        if meter.work < DRAWING_WORK and (point := sampler.complete({})) is not None:
            yield from models_at([point])


def _fails_somewhere(given: Term, goal: Term) -> bool:
    """Most guesses are wrong, and a point that shows it costs far less than the search."""
    sampler = Sampler([*conjuncts(given), node("not", goal)], [], 0, meter := Meter())
    points = (sampler.complete({}) for _ in range(PROBES) if meter.work < PROBING_WORK)
    return any(truth(model, goal) is False for point in points if point for model in models_at([point]))


def _root(session: Session, given: Term, claim: Term) -> Scope:
    others = variables(claim)
    key = given, frozenset(others) - given.free
    if key not in (roots := _ROOTS.of(session)):
        roots[key] = Scope(session, None, given)
        roots[key].pool = Pool(_points(given, others))
    return roots[key]


def _proves(scope: Scope, goal: Term, effort: int) -> bool:
    session = scope.session
    saved = session.budget, session.saturating, len(session.left)
    try:
        session.saturating = 0
        for level in range(effort + 1):
            if level and not scope.plausible(goal, thoroughly=True):
                return False
            if _TRIED.of(session).get((scope.given, goal), -1) >= level:
                continue
            if level == 1 and _fails_somewhere(scope.given, goal):
                _TRIED.of(session)[scope.given, goal] = len(BUDGETS)
                return False
            session.budget = BUDGETS[level]
            session.round += 1
            with suppress(OutOfBudget, Rejected, TooLarge):
                if scope.prove(goal, level) or (
                    level == 1 and _is_logical(scope, goal) and by_instances(scope, goal, 1, ())
                ):
                    return True
            _TRIED.of(session)[scope.given, goal] = level
        return scope.knows(goal)
    finally:
        session.budget, session.saturating = saved[:2]
        del session.left[saved[2] :]


def _is_logical(scope: Scope, goal: Term) -> bool:
    return goal.op in ("or", "false", "exists") and bool(goal.height or scope.given.height)


def implied(
    session: Session, premises: Sequence[Term], claim: Term, effort: int
) -> tuple[General, list[Term]] | None:
    """A step by which some of these normal formulas imply the claim, and which they are."""
    origin = {part: premise for premise in reversed(premises) for part in conjuncts(hidden(premise))}
    goal = hidden(claim)
    linear = Scope(session, None, conjoin(origin))
    is_linear = linear.follows(
        goal, *(f for f in origin if not f.height or f.op not in ("or", "forall")), work=2000
    )
    scope = linear if is_linear else _root(session, linear.given, goal)
    if not (scope.knows(goal) or _proves(scope, goal, min(effort, len(BUDGETS) - 1))):
        return None
    proof, outside = scope.certificate(goal)
    used = list(dict.fromkeys(origin[fact] for fact in outside))
    rule = implication(conjunction(map(hidden, used)), goal)
    return General(rule, proof, tuple((v, VALUES[v]) for v in sorted(rule.free) if v in VALUES)), used
