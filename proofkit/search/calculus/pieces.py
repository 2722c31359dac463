"""Looking at the term under a binder: which of its pieces applies, and what bounds its unknown parts."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ...kernel.logic import LITERALS, negate, side
from ...kernel.poly import UNIT, Poly, decode, is_integer
from ...terms.term import Term
from ..algebra import factors, kinds_in, root_degree
from ..analysis.expressions import PIECES, at, branches, call, linear_in, parts
from ..analysis.regions import limits
from ..arithmetic.saturate import notice
from ..lemmas import powers
from ..scope import Scope
from .identities import rewritten
from .rational import lowest, ratio
from .reasoning import (
    NOTHING,
    at_least,
    by_axiom,
    evaluate,
    holds,
    moving_parts,
    same,
    signed,
    weak_sign,
)

BINDERS = ("integral", "series", "limit", "derivative")


def is_piece(atom: Term) -> bool:
    return atom.op in PIECES or (atom.op == "indicator" and atom.args[0].op in LITERALS)


def border(atom: Term) -> Poly:
    """The sign of this decides between the pieces."""
    if atom.op == "indicator":
        return side(atom.args[0])
    first, second = branches(atom)
    return first if atom.op == "abs" else first - second


def _piece(scope: Scope, atom: Term, in_sight: Sequence[Term]) -> Poly | None:
    own = Poly.atom(atom)
    if atom.op == "indicator":
        for value, test in ((UNIT, atom.args[0]), (NOTHING, negate(atom.args[0]))):
            if holds(scope, test) and by_axiom(scope, same(own, value), "indicator", *atom.args):
                return value
    elif atom.op in PIECES and (direction := weak_sign(scope, border(atom))):
        value, test = branches(atom)[direction < 0], at_least(signed(border(atom), direction))
        return (
            value
            if by_axiom(scope, same(own, value), f"{atom.op}.cases", *atom.args, using=(test,))
            else None
        )
    return None


def _closed_form(scope: Scope, atom: Term, in_sight: Sequence[Term]) -> Poly | None:
    return None if is_unknown(atom) else evaluate(scope, atom)


def resolved(scope: Scope, poly: Poly, x: Term | None) -> Poly:
    """With the pieces that apply here, and closed forms for inner binders, where they move with x."""

    def rule(scope: Scope, atom: Term, in_sight: Sequence[Term]) -> Poly | None:
        is_wanted = (x is None or x in atom.free) and (is_piece(atom) or atom.op in BINDERS)
        return (_piece if is_piece(atom) else _closed_form)(scope, atom, in_sight) if is_wanted else None

    return rewritten(scope, poly, [rule])


def pieces(poly: Poly, x: Term) -> list[Term]:
    return [atom for atom in parts(poly.term) if x in atom.free and is_piece(atom)]


def is_unknown(atom: Term) -> bool:
    """Whether it is the value of an arbitrary function, or a derivative of one."""
    if atom.op != "derivative":
        return atom.op == "apply"
    x, _, body = atom.args
    arguments = body.args[1 : 2 if body.op == "derivative" else None]
    return is_unknown(body) and [arg for arg in arguments if x in arg.free] == [x]


def is_concrete(poly: Poly, x: Term) -> bool:
    return all("apply" not in kinds_in(atom) for atom in parts(poly.term) if x in atom.free)


def zeros(poly: Poly, x: Term) -> Iterator[Poly]:
    """Suggests where it vanishes."""
    for factor, _ in factors(ratio(poly.term)[0].term)[1]:
        groups = moving_parts(factor, x)
        rest = groups.pop((), NOTHING)
        if groups.keys() == {((x, 1),), ((x, 2),)}:
            a, b = groups[((x, 2),)], groups[((x, 1),)]
            root = call("sqrt", b * b - a * rest * Poly.constant(4))
            yield from (lowest((signed(root, d) - b) * call("inv", a + a)) for d in (-1, 1))
        elif len(groups) == 1 and len(monomial := next(iter(groups))) == 1:
            ((atom, degree),), value = monomial, lowest(-rest * call("inv", groups[monomial]))
            root = call("pow", value, call("inv", Poly.constant(degree)))
            for image in (root, -root) if degree % 2 == 0 else (root,):
                yield from _preimages(atom, image, x)


def _preimages(atom: Term, value: Poly, x: Term) -> Iterator[Poly]:
    if atom is x:
        yield value
    elif atom.op in ("exp", "log") and (value.terms or atom.op == "log"):
        yield from zeros(decode(atom.args[0]) - call("log" if atom.op == "exp" else "exp", value), x)
    elif atom.op == "pow" and (value.terms or root_degree(atom)):
        base, exponent = map(decode, atom.args)
        if x in exponent.term.free:
            yield from zeros(exponent * call("log", base) - call("log", value), x)
        else:
            yield from zeros(base - call("pow", value, call("inv", exponent)), x)


def _open_sizes(scope: Scope, atom: Term) -> None:
    """Offer both halves of each bound on the size of a term with this atom."""
    for fact in (f for f in scope.facts() if f.op in ("ge", "gt")):
        for size in (a for a in side(fact).atoms if a.op == "abs" and atom in decode(a.args[0]).atoms):
            line = linear_in(side(fact), size)
            for direction in (1, -1) if line and line[1].is_constant and line[1].offset < 0 else ():
                half = at_least(at(side(fact), size, signed(decode(size.args[0]), direction)))
                if scope.follows(half, fact, scope.axiom("abs.above", *size.args)):
                    scope.offer(half)


def bounds(scope: Scope, atom: Term, direction: int) -> list[Poly]:
    """Terms known to lie below the atom if the direction is 1, and above it if -1. Simplest first."""
    own = Poly.atom(atom)
    if atom.op == "pow" and is_integer(atom.args[1]) and scope.session.has_lemmas:
        powers.size.offer(scope, x=atom.args[0], k=atom.args[1])
    notice(scope, at_least(own), functions=True)
    _open_sizes(scope, atom)
    usable = {
        limit.value.term
        for limit in limits(scope, atom)
        if limit.direction == direction
        and not any(_is_like(part, atom) for part in parts(limit.value.term))
        and scope.follows(at_least(signed(own - limit.value, direction)), limit.fact)
    }
    return [decode(term) for term in sorted(usable, key=lambda term: (term.size, term.order))]


def _is_like(part: Term, atom: Term) -> bool:
    """A bound by another value of the same function would only lead on to the next."""
    return part.op == atom.op and part.args[:1] == atom.args[:1] and (part is atom or part.free >= atom.free)
