"""An event as a union of simpler ones."""

from __future__ import annotations

from collections.abc import Sequence

from ...kernel.logic import conjoin, side
from ...kernel.normal import normal
from ...kernel.poly import UNIT, decode
from ...terms.space import Frame
from ...terms.term import Term, conjuncts, in_range, node
from ..algebra import replace
from .clauses import first_value, put
from .frames import parted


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
