"""Brings averages to a normal form: means of monomials, of which no fact gives the value."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache

from ...kernel.logic import LITERALS, literal, side
from ...kernel.normal import normal, polynomial
from ...kernel.poly import Poly, decode
from ...terms.space import OUTCOME, Frame
from ...terms.term import AVERAGES, TRUE, ZERO, Term, in_range, node, substitute
from ..algebra import is_closed
from ..lemmas.argument import Argument, lemma, plainly
from ..notes import Note
from ..scope import Scope
from .clauses import Clause, for_each
from .definitions import definitions, unfolded
from .factors import with_same_mean
from .frames import (
    PLAIN,
    can_open,
    closed,
    has_averages,
    integrand,
    is_leaf,
    opened,
    stated,
)
from .outcomes import chained, citing, replaced, same, surely
from .premises import learnt

MAX_DEPTH = 40

# Each finds a simpler value for an average, and makes known that it is the same.
RULES: list[Callable[[Scope, Term], Poly | None]] = []
SET_ASIDE: Note[set[Clause]] = Note(set)  # an equation is no rule while its own normal form is sought

_DONE: Note[dict[tuple[Term, int], Poly]] = Note(dict)
_UNDER_WAY: Note[list[tuple[Scope, Term]]] = Note(list)


@cache
def _units(term: Term, defined: frozenset[Term]) -> tuple[Term, ...]:
    """The outermost parts that may have a simpler value."""
    if term.op in AVERAGES:
        return (term,) * can_open(term)
    if not has_averages(term) and term.free.isdisjoint(defined):
        return ()
    is_fixed_sum = (
        term.op == "sum" or (term.op == "prod" and OUTCOME not in term.free)
    ) and OUTCOME not in term.args[1].free | term.args[2].free
    if is_closed(term) and (is_fixed_sum or (is_leaf(term) and term.args[0] in defined)):
        return (term,)
    return tuple(dict.fromkeys(unit for part in term.args for unit in _units(part, defined)))


def simplified(scope: Scope, poly: Poly, frame: Frame = PLAIN, unfolds: bool = False) -> Poly:
    """It is made known to be the same, almost surely. If it `unfolds`, definitions are put in too."""
    defined = frozenset(leaf.args[0] for _, leaf in definitions(scope)) if unfolds else frozenset()
    units = (unit for unit in _units(poly.term, defined) if frame.x is OUTCOME or frame.x not in unit.free)
    values = {unit: value for unit in units if (value := _simpler(scope, unit, unfolds)).term is not unit}
    result = replaced(scope, frame, poly.term, values) if values else None
    return poly if result is None else decode(result)


def _simpler(scope: Scope, unit: Term, unfolds: bool) -> Poly:
    key, itself, under_way = (
        (unit, 2 * learnt(scope) + (unfolds and unit.op == "sum")),
        Poly.atom(unit),
        _UNDER_WAY.of(scope.session),
    )
    for outer in scope.chain:
        if (found := _DONE.of(outer).get(key)) is not None and (outer is scope or found.term is not unit):
            return found
    if (scope, unit) in under_way or len(under_way) > MAX_DEPTH:
        return itself
    scope.session.spend(1)
    under_way.append((scope, unit))
    try:
        if unit.op == "sum":
            value = _termwise(scope, unit, unfolds)
        elif unit.op == "prod":
            value = _as_power(scope, unit)
        else:
            rules = RULES if unit.op in AVERAGES else [unfolded]
            first = next((v for rule in rules if (v := rule(scope, unit)) is not None), itself)
            value = itself if first is itself else simplified(scope, first, unfolds=is_leaf(unit))
            value = value if chained(scope, PLAIN, itself, first, value) else itself
    finally:
        under_way.pop()
    _DONE.of(scope)[key] = value
    return value


def _termwise(scope: Scope, total: Term, unfolds: bool) -> Poly:
    index, low, high, _, body = total.args
    changes: list[tuple[Term, Poly]] = []

    def each(inside: Scope, at: Term) -> Iterator[Term]:
        old = polynomial(substitute(body, {index: at}))
        if (new := simplified(inside, old, unfolds=unfolds)).term is not old.term:
            changes.append((at, old - new))
            yield same(PLAIN, old, new)

    facts = for_each(scope, index, lambda at: in_range(at, low, high), each)
    if not changes:
        return Poly.atom(total)
    change = node("sum", changes[0][0], low, high, TRUE, changes[0][1].term)
    claim = normal(node("eq", change, ZERO))
    is_known = surely(scope, PLAIN, claim, facts, citing("sum_zero", change))
    return Poly.atom(total) - polynomial(change) if is_known else Poly.atom(total)


@lemma(
    "k >= 0 and all(a[i] == x for i in range(l, l + k))",
    "prod(a[i] for i in range(l, l + k)) == x**k",
    base=plainly,
)
def _power(here: Argument) -> None:
    shorter = "prod(a[i] for i in range(l, l + k))"
    facts = here.times(here.have("a[l + k] == x"), shorter), here.times(here.have(_power.conclusion), "x")
    rules = (
        here.axiom("last_term", "prod(a[i] for i in range(l, l + k + 1))"),
        here.axiom("pow.successor", "x", "k"),
    )
    here.have("prod(a[i] for i in range(l, l + k + 1)) == x**(k + 1)", *facts, *rules)


def _as_power(scope: Scope, product: Term) -> Poly:
    """If all its factors have one value."""
    index, low, high, _, body = product.args
    values: list[Term] = []

    def each(inside: Scope, at: Term) -> Iterator[Term]:
        old = polynomial(substitute(body, {index: at}))
        if at not in (new := simplified(inside, old)).term.free:
            values.append(new.term)
            yield same(PLAIN, old, new)

    count = (decode(high) - decode(low)).term
    if for_each(scope, index, lambda at: in_range(at, low, high), each):
        fact = _power.use(scope, 0, a=node("array", index, high, body), x=values[0], k=count, l=low)
        if fact is not None:
            return polynomial(node("pow", values[0], count))
    return Poly.atom(product)


def reworded(scope: Scope, formula: Term, unfolds: bool = False) -> tuple[Term, Term]:
    """A literal in normal form, and the known fact by which either follows from the other."""
    if formula.op not in LITERALS:
        return formula, TRUE
    value = simplified(scope, side(formula), unfolds=unfolds)
    return literal(formula.op, value), same(PLAIN, side(formula), value)


def in_normal_form(scope: Scope, fact: Term) -> Term:
    """A known literal, or one that is known almost surely."""
    simpler, link = reworded(scope, stated(fact))
    return closed(simpler) if surely(scope, PLAIN, simpler, [fact, link]) else fact


def valued(scope: Scope, average: Term, value: Poly, *facts: Term | None) -> Poly | None:
    """The value, if the known facts show by linear arithmetic that it is that of the average."""
    known = [fact for fact in facts if fact is not None]
    is_new = value.term is not average and len(known) == len(facts)
    return (
        value if is_new and surely(scope, PLAIN, literal("eq", Poly.atom(average) - value), known) else None
    )


def average_of(frame: Frame, body: Poly) -> Poly:
    return polynomial(frame.average(body.term))


def with_body(scope: Scope, average: Term, body: Poly) -> Term | None:
    """The fact that it is the mean of this other term."""
    frame, own = opened(average)[0], integrand(average)
    return (
        same(PLAIN, Poly.atom(average), average_of(frame, body))
        if with_same_mean(scope, frame, own, body)
        else None
    )
