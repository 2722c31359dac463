"""Says what it takes for a derivative, a series, an integral or a limit to be right.

Each function returns formulas that are sufficient, and proved like any others. They are not necessary
(x·|x| has a derivative at 0), so a point at which they fail refutes nothing.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, partial, reduce
from math import factorial

from ..errors import Rejected
from ..terms.kinds import KINDS
from ..terms.kinds.functions import FUNCTIONS
from ..terms.kinds.row import NUMBER
from ..terms.term import (
    FALSE,
    ONE,
    RANGED,
    RELATIONS,
    TRUE,
    ZERO,
    Term,
    conjunction,
    conjuncts,
    fresh,
    implication,
    node,
    num,
    substitute,
    subterms,
    var,
    variables,
    whole,
)
from ..terms.text import fill
from .definedness import POSSIBLE, defined
from .normal import polynomial
from .poly import UNIT, Poly, decode, is_integer

_WIDEST = frozenset({POSSIBLE})  # as a premise, the condition for being defined has to be the weakest one


def _for_all(x: Term, formula: Term) -> Term:
    """Under a new name, so that nobody takes the hypotheses on x for conditions on it."""
    other = fresh(x, formula.free)
    return node("forall", other, substitute(formula, {x: other}))


def _plus(a: Term, b: Term) -> Term:
    return b if a is ZERO else a if b is ZERO else node("add", a, b)


def _times(a: Term, b: Term) -> Term:
    return ZERO if ZERO in (a, b) else b if a is ONE else a if b is ONE else node("mul", a, b)


def derivative(term: Term, x: Term) -> tuple[Term, Term]:
    """The derivative by the real variable x, and a condition for the term to be analytic near x.

    Both presume that the term is defined at x.
    """
    symbol = x.args[0] if x.op == "read" else x
    if symbol.op != "var" or symbol.data.integer or len(symbol.data.shape) != len(x.args[1:]):
        raise Rejected("can differentiate only by a real variable or an entry of a real array")
    if symbol not in term.free or term is x:
        return ONE if term is x else ZERO, TRUE
    op, args = term.op, term.args
    if op == "read" and not any(symbol in i.free for i in (*args[1:], *x.args[1:])):
        same = conjunction(node("eq", i, j) for i, j in zip(args[1:], x.args[1:], strict=True))
        return node("ite", same, ONE, ZERO), TRUE
    if op in RANGED and args[0] in x.free:
        renamed = {args[0]: fresh(args[0], term.free | x.free)}
        return derivative(node(op, *(substitute(a, renamed) for a in args)), x)
    if op == "inv":
        return derivative(node("div", ONE, args[0]), x)
    if op == "poly":
        rows = (
            reduce(_times, (a for a, n in m for _ in range(n)), num(c)) for m, c in decode(term).terms.items()
        )
        return derivative(reduce(_plus, rows, ZERO), x)
    if op == "shown":
        return derivative(args[0], x)
    if op == "given":
        value, smooth = derivative(args[1], x)
        return value, conjunction([_stays_true(args[0], x), smooth])
    if op == "ite" and symbol not in args[0].free:
        (a, smooth_a), (b, smooth_b) = derivative(args[1], x), derivative(args[2], x)
        return node("ite", args[0], a, b), node("ite", args[0], smooth_a, smooth_b)
    if op == "sum" and not any(symbol in a.free for a in args[:4]):
        inner, smooth = derivative(args[4], x)
        return node("sum", *args[:4], inner), TRUE if smooth is TRUE else node("all", *args[:4], smooth)
    entry = FUNCTIONS.get(op)
    if entry and entry.unfold and entry.meaning:
        return derivative(fill(entry.meaning, *args), x)
    if op in RANGED or not (entry.derivative if entry else op in ("add", "sub", "neg", "mul", "div")):
        raise Rejected(f"the kernel cannot differentiate `{op}` here")

    slopes, conditions = zip(*(derivative(a, x) for a in args), strict=True)
    if entry is None:
        partials = {
            "add": ("1", "1"),
            "sub": ("1", "-1"),
            "neg": ("-1",),
            "mul": ("y", "x"),
            "div": ("1/y", "-x/y**2"),
        }
        rules, smooth = partials[op], TRUE
    elif op == "pow" and symbol not in args[1].free:
        rules = ("0 if y == 0 else y*x**(y - 1)", "0")
        smooth = fill("x > 0 or floor(y) == y", *args)
    else:
        rules, smooth = entry.derivative, fill(entry.smooth, *args)
    total = ZERO
    for rule, slope in zip(rules, slopes, strict=True):
        total = _plus(total, _times(fill(rule, *args), slope))
    return total, conjunction([*conditions, smooth])


def _stays_true(condition: Term, x: Term, equations: bool = False) -> Term:
    """Enough for a condition that says only that terms are defined to hold near x, if it holds at x.

    With `equations`, it is about the sides of every equation, and inequalities are left out.
    """
    op, args, symbol = condition.op, condition.args, x.args[0] if x.op == "read" else x
    inner = partial(_stays_true, x=x, equations=equations)
    if symbol not in condition.free:
        return TRUE
    if equations and op == "and" and any(part.op == "eq" and part.args[0] is part.args[1] for part in args):
        # A condition of calculus names its term by itself. Its other left sides are the kernel's own.
        args = tuple(node("eq", p.args[1], p.args[1]) if p.op == "eq" else p for p in args)
    if op == "and" or (equations and op == "or"):
        return conjunction(map(inner, args))
    if equations and op == "eq" and condition is whole(args[1]):
        return TRUE
    if op == "eq" and (equations or args[0] is args[1]):
        return conjunction(derivative(side, x)[1] for side in args)
    if equations and op == "forall" and args[0] not in x.free:
        # On a closed interval one neighbourhood serves all points. If its ends move, it grows too.
        region, body = args[1].args if args[1].op == "implies" else (TRUE, args[1])
        part = conjunction(inner(body, x=by) for by in (x, *args[: symbol in region.free]))
        return TRUE if part is TRUE else node(op, args[0], implication(_closed(region), part))
    if equations and op == "implies":
        return implication(args[0], inner(args[1]))
    is_fixed = op in ("all", "ite", "implies") and not any(
        symbol in a.free for a in args[: 4 if op == "all" else 1]
    )
    if is_fixed and op == "all" and args[0] in x.free:
        return inner(
            node(op, *(substitute(a, {args[0]: fresh(args[0], condition.free | x.free)}) for a in args))
        )
    if is_fixed:
        parts = [*map(inner, args[4 if op == "all" else 1 :])]
        return TRUE if set(parts) == {TRUE} else node(op, *args[: -len(parts)], *parts)
    if equations and op in (*RELATIONS, "not"):
        return TRUE
    raise Rejected("the kernel cannot differentiate a term whose domain moves like this")


def _closed(region: Term) -> Term:
    if region.op in ("and", "or"):
        return node(region.op, *map(_closed, region.args))
    return node("le", *region.args) if region.op == "lt" else region


def stays_defined(moved: Sequence[Term], condition: Term) -> Term:
    """Enough for what an inner result of sympy's stands for to be defined all around the point."""
    try:
        return conjunction(_stays_true(condition, x, equations=True) for x in moved)
    except Rejected:
        return FALSE


def holds_nearby(moved: Sequence[Term], condition: Term) -> Term:
    """The condition of an inner result, at all values at which it is defined.

    That of a derivative is asked only where its term is analytic, since that set is open.
    """
    *earlier, last = conjuncts(condition) or (TRUE,)
    is_open = not any(
        part.op == "forall" or (part.op == "eq" and len(set(part.args)) > 1) for part in earlier
    )
    premise, claim = (conjunction(earlier), last) if is_open else (TRUE, condition)
    general = implication(conjunction([defined(premise, _WIDEST), premise, defined(claim, _WIDEST)]), claim)
    for x in (x for x in moved if x in condition.free):
        general = _for_all(x, general)
    return general


def analytic(term: Term, x: Term) -> tuple[Term, Term]:
    slope, smooth = derivative(term, x)
    return slope, conjunction([node("eq", term, term), smooth])


def is_derivative(term: Term, by: list[Term], result: Term) -> Term:
    """The term has to be analytic in all the variables: one derivative may hide a fault from the next."""
    conditions = [analytic(term, x)[1] for x in by if x is not by[0]]
    for x in by:
        conditions.append(node("eq", x, x))
        term, smooth = analytic(term, x)
        conditions.append(smooth)
    return conjunction([*conditions, node("eq", term, result)])


def is_nth_derivative(term: Term, x: Term, order: Term, k: Term, general: Term) -> Term:
    """`general` is the k-th derivative, by induction on k, on the open set where the term is analytic."""
    if x.op != "var" or x in order.free or k.data[1:3] != (True, ()) or k in variables(term, x):
        raise Rejected("expected a variable that the order does not mention, and a new whole one")
    here, (slope, smooth) = analytic(term, x)[1], analytic(general, x)
    step = conjunction([smooth, node("eq", slope, substitute(general, {k: node("add", k, ONE)}))])
    base = node("eq", substitute(general, {k: ZERO}), term)
    each = node("and", base, node("forall", k, implication(node("ge", k, ZERO), step)))
    return conjunction(
        [
            whole(order),
            node("ge", order, ZERO),
            here,
            _for_all(x, implication(conjunction([defined(here, _WIDEST), here]), each)),
        ]
    )


def is_series(term: Term, x: Term, centre: Term, order: int, result: Term) -> Term:
    """`result` is the Taylor polynomial of the term, up to an error O((x - centre)^order)."""
    if x.op != "var" or x in centre.free:
        raise Rejected("a series needs a variable that its centre does not mention")
    taylor, conditions = ZERO, []
    for n in range(order):
        coefficient = node("div", substitute(term, {x: centre}), num(factorial(n)))
        taylor = _plus(taylor, node("mul", coefficient, node("pow", node("sub", x, centre), num(n))))
        term, smooth = analytic(term, x)
        conditions.append(substitute(smooth, {x: centre}))
    if not conditions:
        raise Rejected("a series needs at least one term")
    return conjunction([*conditions, node("eq", taylor, result)])


def is_limit(term: Term, x: Term, point: Term, result: Term) -> Term:
    """The term is continuous at the point, and has this value there."""
    if x.op != "var":
        raise Rejected("a limit needs a variable")
    return conjunction(
        [substitute(analytic(term, x)[1], {x: point}), node("eq", substitute(term, {x: point}), result)]
    )


def is_integral(term: Term, x: Term, low: Term, high: Term, antiderivative: Term, result: Term) -> Term:
    """The fundamental theorem of calculus, on the closed interval between the limits."""
    if x.op != "var" or x in low.free | high.free:
        raise Rejected("an integral needs a variable that its limits do not mention")
    slope, smooth = analytic(antiderivative, x)
    between = fill("y <= x <= z or z <= x <= y", x, low, high)
    inside = _for_all(x, implication(between, conjunction([smooth, node("eq", slope, term)])))
    change = node("sub", substitute(antiderivative, {x: high}), substitute(antiderivative, {x: low}))
    return conjunction([inside, node("eq", change, result)])


def slope(poly: Poly, x: Term) -> Poly:
    """The derivative of a normal form, wherever `regular` says that it has one."""
    return Poly.total(
        Poly.monomial(((a, n - (a is atom)) for a, n in monomial if n > (a is atom)), c * power)
        * _slope_of_atom(atom, x)
        for monomial, c in poly.terms.items()
        for atom, power in monomial
        if x in atom.free
    )


def _has_rule(atom: Term) -> bool:
    return atom.op == "inv" or (atom.op in FUNCTIONS and bool(FUNCTIONS[atom.op].derivative))


def _is_whole_power(atom: Term, moving: frozenset[Term]) -> bool:
    return atom.op == "pow" and moving.isdisjoint(atom.args[1].free) and is_integer(atom.args[1])


def _is_fixed_sum(atom: Term, moving: frozenset[Term]) -> bool:
    return atom.op == "sum" and all(moving.isdisjoint(part.free) for part in atom.args[:4])


def _composed(atom: Term, moving: frozenset[Term]) -> tuple[Term, Term, Term]:
    """An atom such as f(2x), as a new variable u, the number 2x, and f(u), in which nothing moves."""
    kind = KINDS[atom.op]
    if kind.opaque:
        u = fresh(var("u"), frozenset(subterms(atom)) | moving)
        for n, inner in enumerate(atom.args):
            if inner.type == NUMBER and n not in kind.binds and not moving.isdisjoint(inner.free):
                outer = node(atom.op, *atom.args[:n], u, *atom.args[n + 1 :])
                if moving.isdisjoint(outer.free):
                    return u, inner, outer
        if len(own := atom.free & moving) == 1:
            return u, min(own), substitute(atom, {min(own): u})
    raise Rejected(f"the kernel cannot differentiate `{atom.op}` here")


@cache
def _slope_of_atom(atom: Term, x: Term) -> Poly:
    moving = frozenset({x})
    if atom is x:
        return UNIT
    if _is_fixed_sum(atom, moving):
        return polynomial(node("sum", *atom.args[:4], slope(decode(atom.args[4]), x).term))
    if not _has_rule(atom):
        u, inner, outer = _composed(atom, moving)
        return polynomial(node("derivative", u, inner, outer)) * slope(decode(inner), x)
    # These forms bring in no new power, unless the base may be 0.
    by_base = "y*x**(y - 1)" if _is_whole_power(atom, moving) else "y*x**y/x"
    own = {"inv": ("-(1/x)**2",), "pow": (by_base, "x**y*log(x)")}
    rules = own.get(atom.op) or FUNCTIONS[atom.op].derivative
    return Poly.total(
        polynomial(fill(rule, *atom.args)) * slope(decode(arg), x)
        for rule, arg in zip(rules, atom.args, strict=True)
        if x in arg.free
    )


def regular(poly: Poly, *moving: Term) -> tuple[Term, Term]:
    """Two conditions on a normal form, as a function of some real variables together.

    It is continuous on the set where the first holds. Where both hold it is differentiable.
    """
    return _regular(poly.term, frozenset(moving))


@cache
def _regular(term: Term, moving: frozenset[Term]) -> tuple[Term, Term]:
    if term in moving or moving.isdisjoint(term.free):
        return TRUE, TRUE
    if _is_fixed_sum(term, moving):
        each = [c if c is TRUE else node("all", *term.args[:4], c) for c in _regular(term.args[4], moving)]
        return each[0], each[1]
    parts = term.args
    if term.op == "poly":
        own = TRUE, TRUE
    elif _is_whole_power(term, moving):
        own = fill("x != 0 or y >= 0", *parts), TRUE
    elif _has_rule(term):
        special = {"inv": ("x != 0", "True"), "pow": ("x >= 0 and (x > 0 or y > 0)", "x > 0")}
        texts = special.get(term.op) or (FUNCTIONS[term.op].domain or "False", FUNCTIONS[term.op].smooth)
        own = fill(texts[0], *parts), fill(texts[1], *parts)
    else:
        u, inner, outer = _composed(term, moving)
        smooth = node("eq", node("has_derivative", u, inner, outer), ONE)
        own = node("or", node("eq", node("continuous", node("lambda", u, outer)), ONE), smooth), smooth
        parts = (inner,)
    continuous, differentiable = zip(own, *(_regular(part, moving) for part in parts), strict=True)
    return conjunction(continuous), conjunction(differentiable)
