"""The axiom schema by which a mean exists: Hölder's and Minkowski's inequalities, applied along a term.

In the total reading, a power of a negative base is no larger than that of its size.
"""

from __future__ import annotations

from ...errors import require
from ...terms.kinds.chance import ON_THE_SPACE
from ...terms.measurable import is_covered, spelt_function
from ...terms.signatures import Signature, is_random
from ...terms.space import SPACE, Frame, declared_moments, is_one
from ...terms.term import (
    FALSE,
    INFINITY,
    ONE,
    TRUE,
    ZERO,
    Term,
    along_axes,
    axes,
    conjunction,
    entry,
    fresh,
    is_position,
    layers,
    new_index,
    new_indices,
    node,
    num,
    substitute,
    subterms,
    var,
)
from ..normal import polynomial
from ..poly import decode
from .averages import frame_of

_BOUNDED = ("prob", "indicator", "sin", "cos", "atan", "erf")
_BOUNDED_LAWS = ("bernoulli", "rademacher", "uniform_range", "uniform", "sphere")


def _times(order: Term, factor: Term) -> Term:
    return order if order is INFINITY else polynomial(node("mul", order, factor)).term


def _new_number(*terms: Term) -> Term:
    return fresh(var("?c"), frozenset(subterms(*terms)))


def _has_bound(frame: Frame, term: Term, op: str) -> Term:
    bound = _new_number(term, frame.law)
    return node("exists", bound, frame.almost(node(op, term, bound)))


def _as_it_is(frame: Frame, atom: Term, order: Term) -> Term:
    if order is INFINITY:
        return node("and", _has_bound(frame, atom, "ge"), _has_bound(frame, atom, "le"))
    if atom.op == "exp":
        return frame.has_mean(node("exp", node("mul", order, atom.args[0])))
    if atom.op == "abs" and order is ONE:
        return frame.has_mean(atom.args[0])
    if order.op == "num":
        return frame.has_mean(node("pow", atom, num(max(1, order.data.ceil()))))
    return frame.has_mean(node("pow", node("abs", atom), order))


def _entries(frame: Frame, value: Term, order: Term) -> Term:
    if not (shape := axes(value)):
        return _finite(frame, value, order)
    if any(frame.x in size.free for size in shape):
        return FALSE
    indices = new_indices(len(shape), value, frame.law, order)
    return along_axes("all", indices, shape, _finite(frame, entry(value, indices), order))


def _regular(frame: Frame, function: Term, point: Term, order: Term, powers: dict[str, int]) -> Term:
    """With each of these properties, the term grows at most as that power of the point."""
    if frame.x in function.free:
        return FALSE
    constant, options = _new_number(function), []
    for name, power in powers.items():
        has_it = node("exists", constant, is_one(node(name, function, constant)))
        options.append(
            conjunction([has_it, _entries(frame, point, _times(order, num(power))) if power else TRUE])
        )
    return node("or", *options)


def _of_function(frame: Frame, atom: Term, order: Term) -> Term:
    op, args = atom.op, atom.args
    if op == "apply" and [p.op for p in Signature.of(args[0]).parameters] == ["reals"]:
        powers = {"lipschitz": 1} if len(args) > 2 else {"lipschitz": 1, "smooth": 2}
        covered = is_covered(atom, frozenset({frame.x}))
        return (
            FALSE
            if covered is FALSE
            else node("and", covered, _regular(frame, spelt_function(atom), args[1], order, powers))
        )
    if op == "grad" and args[0].op == "lambda" and args[0].args[0].data.shape == axes(args[1]):
        require(len(args) == 2 + len(axes(args[1])), "expected an entry of a gradient")
        inside = conjunction(is_position(i, ZERO, n) for i, n in zip(args[2:], axes(args[1]), strict=True))
        regular = _regular(frame, args[0], args[1], order, {"lipschitz": 0, "smooth": 1})
        return FALSE if frame.x in inside.free else node("and", inside, regular)
    if op == "derivative":
        return _regular(
            frame, node("lambda", args[0], args[2]), args[1], order, {"lipschitz": 0, "smooth": 1}
        )
    return FALSE


def _by_parts(frame: Frame, atom: Term, order: Term) -> Term:
    """FALSE, if the parts of the atom say nothing of it."""
    x, op, args = frame.x, atom.op, atom.args
    if atom is x or (op == "read" and args[0] is x):  # each named law has all its moments
        is_bounded = layers(frame.law)[-1].op in _BOUNDED_LAWS
        has_all = layers(frame.law)[-1].op not in ON_THE_SPACE and (is_bounded or order is not INFINITY)
        return TRUE if has_all else FALSE
    if op in ("abs", "relu", "max", "floor"):
        return conjunction(_finite(frame, arg, order) for arg in args)
    if op == "exp":
        return _finite(frame, args[0], INFINITY) if order is INFINITY else FALSE
    if op == "log":
        sizes = (_finite(frame, part, order) for part in (args[0], node("inv", args[0])))
        return conjunction([frame.almost(node("gt", args[0], ZERO)), *sizes])
    if op == "pow" and x not in args[1].free:
        return conjunction([node("ge", args[1], ZERO), _finite(frame, args[0], _times(order, args[1]))])
    if op in ("sum", "prod", "maximum") and x not in args[1].free | args[2].free:
        i = new_index(atom, frame.law, order)
        count = node("relu", node("sub", node("ceil", args[2]), node("ceil", args[1])))
        each = _finite(
            frame, substitute(args[4], {args[0]: i}), _times(order, count) if op == "prod" else order
        )
        return node("all", i, args[1], args[2], TRUE, each) if i in each.free else each
    if frame.law is SPACE and op == "expect" and args[1].op == "conditional" and args[1].args[1] is x:
        at_least_one = order if order is INFINITY else polynomial(node("max", order, ONE)).term
        is_fixed = x not in args[1].args[0].free | args[2].free - {args[0]}
        return _finite(frame, substitute(args[2], {args[0]: x}), at_least_one) if is_fixed else FALSE
    if frame.law is SPACE and op == "apply" and is_random(args[0]) and order is not INFINITY:
        place, moments = len(Signature.of(args[0]).parameters), declared_moments(args[0])
        if args[place] is not x or any(x in arg.free for n, arg in enumerate(args) if n != place):
            return FALSE
        most = moments.args[1]
        return conjunction([TRUE if most is INFINITY else node("le", order, most), is_one(moments)])
    return _of_function(frame, atom, order)


def _finite(frame: Frame, term: Term, order: Term) -> Term:
    """Enough for a measurable term to have this moment, which is not negative, or else to be bounded."""
    conditions = []
    for monomial in decode(polynomial(term).term).terms:
        factors = [(a, n) for a, n in monomial if frame.x in a.free and a.op not in _BOUNDED]
        own = _times(order, num(sum(n for _, n in factors)))
        for atom, _ in factors:
            conditions.append(node("or", _by_parts(frame, atom, own), _as_it_is(frame, atom, own)))
    return conjunction(conditions)


def growth(x: Term, law: Term, body: Term, order: Term) -> Term:
    """A measurable term with a moment of order 1 or more has a mean. The order ∞ is that it is bounded."""
    frame = frame_of(x, law)
    require(order is INFINITY or (order.op == "num" and order.data >= 1), "expected an order of at least 1")
    premise = node("and", frame.measurable(body), _finite(frame, body, order))
    return node("implies", premise, is_one(node("has_mean", x, frame.law, body)))


def all_moments(moments: Term) -> Term:
    """The same for each member of a family, and perhaps for every order."""
    require(moments.op == "moments" and moments.args[0].op == "lambda", "expected the moments of a function")
    function, order = moments.args
    variables: list[Term] = []
    used = frozenset(subterms(moments))
    while function.op == "lambda":
        variables.append(fresh(function.args[0], used.union(variables)))
        function = substitute(function.args[1], {function.args[0]: variables[-1]})
    frame = frame_of(variables.pop(), SPACE)
    if order is INFINITY:
        variables.append(order := fresh(var("?p", integer=True), used.union(variables)))
    premise = node("implies", node("gt", order, ZERO), _finite(frame, function, order))
    premise = node("and", frame.measurable(function), premise)
    for variable in variables:
        premise = node("forall", variable, premise)
    return node("implies", premise, is_one(moments))


SCHEMAS = (growth, all_moments)
