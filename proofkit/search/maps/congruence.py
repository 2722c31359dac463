"""A function has one value, and one gradient, at points that the equations make equal."""

from __future__ import annotations

from ...kernel.logic import side
from ...kernel.maps import ON_THE_LINE
from ...kernel.normal import canonical, normal
from ...kernel.poly import Poly, decode
from ...terms.kinds.row import NUMBER
from ...terms.signatures import Signature, shape_in
from ...terms.term import ZERO, Term, axes, node, substitute
from ..algebra import cancelled, is_closed
from ..arithmetic.equations import HOLE
from ..scope import Scope
from ..sums.sums import INDEX
from .forms import is_plain
from .sight import Call, Sight
from .vectors import Space, as_vector, for_each_index


def _with_argument(atom: Term, position: int, value: Term) -> Term:
    return node(atom.op, *atom.args[:position], value, *atom.args[position + 1 :])


def whole_value(atom: Term) -> tuple[Space, Term] | None:
    """The vector of which the atom is an entry, or else the number that it is."""
    shape = axes(atom.args[1]) if atom.op == "grad" else ()
    shape = shape_in(Signature.of(atom.args[0]).result) if atom.op == "apply" else shape
    value = _with_argument(atom, len(atom.args) - 1, INDEX) if shape else atom
    return (
        ((ZERO, canonical(shape[0])) if shape else None, value)
        if len(shape) < 2 and is_closed(value)
        else None
    )


def _equated(sight: Sight, call: Call, other: Term, same: Term) -> Term | None:
    """The fact that the call has its value at the other point, given that the two are the same."""
    if (found := whole_value(call.atom)) is None:
        return None
    (space, value), position = found, call.place[1]
    moved = _with_argument(value, position, other)

    def prove(scope: Scope, index: Term, goal: Term) -> bool:
        if value.op in ON_THE_LINE:
            rule = scope.axiom("equals", HOLE, _with_argument(value, position, HOLE), call.point, other)
        else:
            rule = scope.axiom("congruence", *(substitute(term, {INDEX: index}) for term in (value, moved)))
        return scope.follows(goal, rule, same)

    equation = node("eq", value, moved)
    if space is None:
        return normal(equation) if prove(sight.scope, INDEX, normal(equation)) else None
    return for_each_index(sight.scope, space, equation, prove)


def _moving_numbers(sight: Sight) -> frozenset[Term]:
    """The numbers that are themselves points of a function, and its derivatives."""
    numbers = (point for points in sight.points.values() for point in points if point.type == NUMBER)
    slopes = (call.atom for call in sight.calls if call.atom.op in ON_THE_LINE)
    return frozenset({*slopes, *(point for point in numbers if decode(point).atoms == (point,))})


def identify(sight: Sight) -> None:
    """Keep one of each set of equal points, with the facts that make the others needless."""
    moving = sight.moving = set(_moving_numbers(sight))
    for fact in (fact for fact in sight.facts if fact.op == "eq" and moving):
        values = [atom for atom in side(fact).atoms if not (atom in moving or is_plain(atom))]
        if not values or (len(values) == 1 and not values[0].height):
            sight.equations.add(fact, None, side(fact), values or sorted(moving))
    for _ in range(2):
        for place, points in list(sight.points.items()):
            first: dict[Term, tuple[Term, Poly]] = {}
            for point in sorted(points, key=lambda p: p.size):
                if (vector := as_vector(point)) is None:
                    continue
                space, entry = vector
                other, its = first.setdefault(
                    cancelled(sight.equations.reduced(space, entry)).term, (point, entry)
                )
                if other is not point and (same := sight.equations.zero(space, entry - its)) is not None:
                    for call in [c for c in sight.calls if c.place == place and c.point is point]:
                        if (equation := _equated(sight, call, other, same)) is not None:
                            sight.learn(equation, 0)
                    del points[point]
