"""The union bound: an event as a union of simpler ones, or of those that the facts make unlikely."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ...kernel.axioms.averages import at_outcome
from ...kernel.logic import LITERALS, conjoin, negate, side
from ...kernel.normal import normal
from ...kernel.poly import UNIT, decode
from ...terms.space import Frame
from ...terms.term import Term, conjuncts, in_range, node
from ..algebra import replace
from ..scope import Scope
from .clauses import Clause, clauses, first_value, plain_facts
from .facts import sure_facts
from .frames import (
    is_about_chance,
    opened,
    parted,
    unconditioned,
)
from .matching import put
from .numbers import implied
from .outcomes import can_hide, surely
from .premises import use
from .rewriting import in_normal_form


def over_range(index: Term, conditions: Sequence[Term], body: Term) -> Term | None:
    """`any`, over the whole numbers that meet the conditions."""
    guard = conjoin(conditions)
    low, last = first_value(guard, index), first_value(put(guard, {index: node("neg", index)}), index)
    if low is None or last is None:
        return None
    high = (UNIT - decode(last)).term
    rest = conjoin(c for c in conditions if c not in conjuncts(normal(in_range(index, low, high))))
    return node("any", index, low, high, rest, body)


def _ranged(formula: Term, x: Term) -> Term | None:
    """A normal `exists` as `any`, with what does not depend on the outcome x as its range and filter."""
    if formula.op != "exists" or formula.args[0].data[1:3] != (True, ()):
        return None
    fixed = [part for part in conjuncts(formula.args[1]) if x not in part.free]
    return over_range(
        formula.args[0], fixed, conjoin(p for p in conjuncts(formula.args[1]) if p not in fixed)
    )


def options_of(frame: Frame, event: Term) -> list[Term]:
    """Events of which one occurs if this one does."""
    if event.op == "or":
        return list(event.args)
    if (found := _ranged(event, frame.x)) is not None:
        return [found]
    random = parted(side(event), frame.x)[1] if event.op in ("ge", "gt") else UNIT
    if len(random.atoms) != 1 or random.leading < 0:
        return []
    (atom,) = random.atoms
    if atom.op == "maximum":
        return [node("any", *atom.args[:4], replace(event, atom, atom.args[4]))]
    values = (
        (atom.args[0], node("neg", atom.args[0]))
        if atom.op == "abs"
        else atom.args
        if atom.op == "max"
        else ()
    )
    return [normal(replace(event, atom, value)) for value in values]


def bounded_sides(formula: Term, average: Term) -> list[bool]:
    """Whether the literal bounds it from above, or from below, or both."""
    signs = (
        {c < 0 for m, c in side(formula).terms.items() if average in dict(m)}
        if formula.op in ("ge", "gt")
        else {True, False}
    )
    return sorted(signs or {True}, reverse=True)


def _unlikely(clause: Clause, frame: Frame) -> Iterator[Term]:
    """The events whose chance the clause bounds from above, for any of its indices."""
    says = clause.says
    for chance in (
        (a for a in side(says).atoms if a.op == "prob") if says.op in LITERALS and clause.is_countable else ()
    ):
        own, event = opened(chance)
        for is_upper in bounded_sides(says, chance) if own == frame else ():
            found: Term | None = event if is_upper else negate(event)
            for outer, inner in reversed(list(zip(clause.path, clause.path[1:], strict=False))):
                if outer.op == "forall" and found is not None:
                    limits = (
                        [negate(o) for o in inner.args if not is_about_chance(o)] if inner.op == "or" else []
                    )
                    found = over_range(outer.args[0], limits, found)
            if found is not None:
                yield found


def by_stated_events(scope: Scope, frame: Frame, event: Term) -> Iterator[Term]:
    """Outside the events that the facts make unlikely, this one cannot occur."""
    avoided = {normal(node("not", bad)): bad for clause in clauses(scope) for bad in _unlikely(clause, frame)}
    avoided.pop(normal(event), None)
    premises = [
        *plain_facts(scope),
        *(normal(at_outcome(fact, unconditioned(frame))) for fact in sure_facts(scope)),
    ]
    found = (
        implied(scope.session, [*filter(can_hide, premises), *avoided], negate(event), 2) if avoided else None
    )
    if found is not None:
        step, used = found
        others = [avoided[f] for f in used if f in avoided]
        facts = [fact for fact in sure_facts(scope) if normal(at_outcome(fact, unconditioned(frame))) in used]
        claim = normal(node("implies", event, node("or", *others)))
        facts += (f for f in used if scope.knows(f))
        is_implied = surely(scope, frame, claim, facts, lambda inside: [inside.derive(step)])
        if is_implied and (fact := use(scope, "union_bound", *frame, event, *others)) is not None:
            yield in_normal_form(scope, fact)
