"""Which terms may stand under a probability or an integral, judged by their form alone.

Only a quantifier over numbers or arrays can make a term other than Borel. It does not if it is algebraic
(Tarski and Seidenberg). Quantifiers of one kind give an analytic set or its complement, which every law
measures; Borel operations and integration keep that property.
"""

from __future__ import annotations

from functools import cache

from .kinds import KINDS
from .term import CONNECTIVES, RANGED, RELATIONS, Term, layers

_OPPOSITE = {"forall": "exists", "exists": "forall"}
_RING = ("add", "sub", "neg", "mul", "poly", "abs", "relu", "max", "min")
_ALGEBRAIC = {*_RING, *RELATIONS, *CONNECTIVES, "var", "div", "inv", "sqrt", "ite", "indicator", "given"}


def _parts(term: Term) -> tuple[Term, ...]:
    return term.args[:1] if term.op in ("shown", "derived") else term.args


def _is_uncountable(term: Term) -> bool:
    return term.op in _OPPOSITE and bool(not term.args[0].data.integer or term.args[0].data.shape)


@cache
def _is_algebraic(term: Term, bound: frozenset[Term]) -> bool:
    """In the `bound` variables. What does not mention them is a parameter."""
    op, args = term.op, term.args
    if op in _OPPOSITE and not args[0].data.integer:
        return _is_algebraic(args[1], bound | {args[0]})
    if term.free.isdisjoint(bound):
        return _is_borel(term)
    if op == "read" or op in RANGED:
        fixed = args[1:] if op == "read" else args[1:3]
        if not all(part.free.isdisjoint(bound) for part in fixed):
            return False
    elif op in _OPPOSITE:
        return _has_range(term, bound) and _is_algebraic(args[1], bound)
    elif not (op in _ALGEBRAIC or op in ("shown", "derived") or (op == "pow" and args[1].op == "num")):
        return False
    return all(_is_algebraic(part, bound) for part in _parts(term))


def _has_range(quantifier: Term, bound: frozenset[Term]) -> bool:
    """Whether this is the normal form of `all` or `any`, whose whole index has a limit on either side."""
    index, body = quantifier.args
    if index.data.shape or body.op != ("or" if quantifier.op == "forall" else "and"):
        return False
    rising = set()
    for test in (part for part in body.args if part.op == "ge" and part.args[1].op == "num"):
        poly = test.args[0]
        atoms = poly.args if poly.op == "poly" else (poly,)
        if index in atoms and all(atom is index or atom.free.isdisjoint({index, *bound}) for atom in atoms):
            rows = poly.data if poly.op == "poly" else [(1, 1, ((0, 1),))]
            own = [(p, powers) for p, _, powers in rows if atoms.index(index) in dict(powers)]
            if len(own) == 1 and tuple(own[0][1]) == ((atoms.index(index), 1),):
                rising.add(own[0][0] > 0)
    return len(rising) == 2


@cache
def _is_borel(term: Term) -> bool:
    if term.free and _is_uncountable(term):
        return not term.args[0].data.integer and _is_algebraic(term, frozenset())
    return not term.free or (KINDS[term.op].measurable and all(map(_is_borel, _parts(term))))


def _has_one_kind(formula: Term, kind: str) -> bool:
    op, args = formula.op, formula.args
    if _is_borel(formula):
        return True
    if op in _OPPOSITE:
        return (op == kind or not _is_uncountable(formula)) and _has_one_kind(args[1], kind)
    if op in ("not", "implies"):
        return _has_one_kind(args[0], _OPPOSITE[kind]) and all(_has_one_kind(a, kind) for a in args[1:])
    if op in ("all", "any", "given"):
        return all(map(_is_borel, args[:-1])) and _has_one_kind(args[-1], kind)
    return op in ("and", "or", "shown", "derived") and all(
        _has_one_kind(part, kind) for part in _parts(formula)
    )


@cache
def is_measurable(term: Term) -> bool:
    if _is_uncountable(term):
        return _has_one_kind(term, term.op)
    return KINDS[term.op].measurable and all(map(is_measurable, _parts(term)))


def _is_bounded(average: Term, random: frozenset[Term], tame: frozenset[Term]) -> bool:
    """Its body, as the `random` variables vary. The `tame` ones among them have bounded support."""
    x, law, body = average.args
    is_tame = layers(law)[-1].op in ("bernoulli", "uniform", "sphere") and law.free.isdisjoint(random)
    random, tame = random | {x}, tame | {x} if is_tame else tame - {x}

    def is_fixed(*terms: Term) -> bool:
        return all(term.free.isdisjoint(random) for term in terms)

    def bounded(term: Term) -> bool:
        op, args = term.op, term.args
        if is_fixed(term) or op in ("prob", "indicator", "sin", "cos", "atan", "erf"):
            return True
        match op:
            case "var" | "read":
                return (args[0] if args else term) in tame
            case "expect":
                return _is_bounded(term, random, tame)
            case "sum" | "prod":
                return is_fixed(*args[1:3]) and bounded(args[4])
            case "div":
                return is_fixed(args[1]) and bounded(args[0])
            case "pow":
                return args[1].op == "num" and args[1].data >= 0 and bounded(args[0])
            case "ite" | "given":
                return all(map(bounded, args[1:]))
        return op in (*_RING, "shown", "derived", "exp", "sqrt") and all(map(bounded, _parts(term)))

    return bounded(body)


def is_finite(law: Term) -> bool:
    """Whether it has finitely many outcomes."""
    return bool(KINDS[layers(law)[-1].op].outcomes)


def plainly_has_mean(mean: Term) -> bool:
    """Whether an expectation exists by its form: it has finitely many outcomes, or is of a bounded term."""
    return is_finite(mean.args[1]) or (is_measurable(mean) and _is_bounded(mean, frozenset(), frozenset()))
