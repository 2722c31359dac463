"""A function has one value, and one gradient, at points that the equations make equal."""

from __future__ import annotations

from ...kernel.logic import side
from ...kernel.maps import ON_THE_LINE, gradient
from ...kernel.normal import MAX_UNROLLED, canonical, normal
from ...kernel.poly import Poly, decode
from ...terms.kinds.row import NUMBER
from ...terms.signatures import Signature, shape_in
from ...terms.term import ZERO, Term, axes, entry, node, num, substitute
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


def _numbers_in(value: Term) -> list[Term]:
    """A number, or the entries of an array that is short enough for its sums to be written out."""
    if value.type == NUMBER:
        return [value]
    is_short = len(axes(value)) == 1 and value.args[1].op == "num" and value.args[1].data <= MAX_UNROLLED
    return [canonical(entry(value, (num(i),))) for i in range(int(value.args[1].data))] if is_short else []


def _moving_numbers(sight: Sight) -> set[Term]:
    """The numbers that are themselves points of a function, and its slopes."""
    found = {n for points in sight.points.values() for point in points for n in _numbers_in(point)}
    for call in sight.calls:
        if call.atom.op in ON_THE_LINE:
            found.add(call.atom)
        elif call.atom.op == "grad":
            found.update(_numbers_in(canonical(gradient(call.atom.args[0], call.point))))
    return {number for number in found if decode(number).atoms == (number,)}


def identify(sight: Sight) -> None:
    """Keep one of each set of equal points, with the facts that make the others needless."""
    moving = sight.moving = _moving_numbers(sight)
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
                space, own = vector
                other, its = first.setdefault(
                    cancelled(sight.equations.reduced(space, own)).term, (point, own)
                )
                if other is not point and (same := sight.equations.zero(space, own - its)) is not None:
                    for call in [c for c in sight.calls if c.place == place and c.point is point]:
                        if (equation := _equated(sight, call, other, same)) is not None:
                            sight.learn(equation, 0)
                    del points[point]
