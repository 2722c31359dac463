"""Which terms may stand under a probability or an integral, judged by their form.

Only a quantifier over numbers or arrays can make a term other than Borel. It does not if it is algebraic
(Tarski and Seidenberg). Quantifiers of one kind give an analytic set or its complement, which every law
measures; Borel operations and integration keep that property.
"""

from __future__ import annotations

from functools import cache

from .kinds import KINDS
from .kinds.row import NUMBER
from .signatures import Signature, members, sort
from .term import (
    CONNECTIVES,
    FALSE,
    ONE,
    RANGED,
    RELATIONS,
    TRUE,
    ZERO,
    Term,
    along_axes,
    axes,
    conjunction,
    entry,
    is_position,
    layers,
    new_indices,
    node,
    whole,
)

_OPPOSITE = {"forall": "exists", "exists": "forall"}
_RING = ("add", "sub", "neg", "mul", "poly", "abs", "relu", "max", "min")
_ALGEBRAIC = {*_RING, *RELATIONS, *CONNECTIVES, "var", "div", "inv", "sqrt", "ite", "indicator", "given"}


def _parts(term: Term) -> tuple[Term, ...]:
    return term.args[:1] if term.op in ("shown", "derived") else term.args


def _is_borel_step(term: Term) -> bool:
    """Whether it is Borel in its arguments. Random variables and sequences are, like arrays."""
    if term.op != "apply":
        return KINDS[term.op].measurable
    return all(p.op == "outcomes" or p is sort(True) for p in Signature.of(term.args[0]).parameters)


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
    return not term.free or (_is_borel_step(term) and all(map(_is_borel, _parts(term))))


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
    return _is_borel_step(term) and all(map(is_measurable, _parts(term)))


def spelt_function(application: Term) -> Term:
    """The function of an `apply`, as a `lambda` over arguments of the sizes that it is given there."""
    function, *args = application.args
    parameters, result = Signature.of(function)
    sorts = tuple(sort(p.op == "integers", axes(arg)) for p, arg in zip(parameters, args, strict=False))
    variables, spelt = members(sorts, application, result), []
    for variable in variables:
        shape: tuple[Term, ...] = variable.data.shape
        indices = new_indices(len(shape), *shape)
        spelt.append(along_axes("array", indices, shape, entry(variable, indices)))
    indices = new_indices(len(result.args), result, *sorts, *variables)
    body = along_axes("array", indices, result.args, node("apply", function, *spelt, *indices))
    for variable in reversed(variables):
        body = node("lambda", variable, body)
    return body


def _is_whole(term: Term) -> bool:
    if term.op in ("shown", "given"):
        return _is_whole(term.args[term.op == "given"])
    if term.op == "apply":
        return Signature.of(term.args[0]).result.op == "integers"
    return KINDS[term.op].whole == "always" or (term.op == "var" and term.data.integer)


def is_covered(application: Term, varying: frozenset[Term]) -> Term:
    """That what is said of `spelt_function` bears on this `apply`, as the variables vary."""
    parameters, result = Signature.of(application.args[0])
    args, indices = application.args[1 : len(parameters) + 1], application.args[len(parameters) + 1 :]
    conditions = [is_position(i, ZERO, size) for i, size in zip(indices, result.args, strict=True)]
    for parameter, arg in zip(parameters, args, strict=True):
        if parameter.op == "integers" and not _is_whole(arg):
            conditions.append(whole(arg) if arg.type == NUMBER else FALSE)
    fixed = (*conditions, result, *(size for arg in args for size in axes(arg)))
    return conjunction(conditions) if all(part.free.isdisjoint(varying) for part in fixed) else FALSE


def throughout(binder: Term, varying: frozenset[Term], condition: Term) -> Term:
    """The condition for each value of the variable that matters, however the others vary."""
    x = binder.args[0]
    if x not in condition.free:
        return condition
    limits = (ZERO, binder.args[1]) if binder.op == "array" else binder.args[1:3]
    if binder.op in (*RANGED, "array") and all(limit.free.isdisjoint(varying) for limit in limits):
        return node("all", x, *limits, TRUE, condition)
    return node("forall", x, condition)


@cache
def measurability(term: Term, varying: frozenset[Term]) -> Term:
    """A total formula, free of these variables, that is enough for the term to be measurable in them."""
    if term.free.isdisjoint(varying) or is_measurable(term):
        return TRUE
    op, parts, own = term.op, _parts(term), TRUE
    if op == "apply" and not _is_borel_step(term):
        if (covered := is_covered(term, varying)) is FALSE:
            return FALSE
        own = conjunction([node("eq", node("borel", spelt_function(term)), ONE), covered])
    elif op in ("grad", "has_gradient"):  # any one function has a Borel gradient
        own = TRUE if parts[0].free.isdisjoint(varying) else FALSE
    elif op in ("derivative", "has_derivative"):
        fixed = parts[2].free.isdisjoint(varying - {parts[0]})
        return measurability(parts[1], varying) if fixed else FALSE
    elif _is_uncountable(term) or not _is_borel_step(term):
        return FALSE
    binds, conditions = KINDS[op].binds, [own]
    for position, part in enumerate(parts):
        if position in binds:
            x = parts[0]  # a whole one has countably many values, so each may be taken by itself
            inner = measurability(part, varying - {x} if x.data.integer else varying | {x})
            conditions.append(throughout(term, varying, inner))
        elif position or not binds:
            conditions.append(measurability(part, varying))
    return FALSE if FALSE in conditions else conjunction(conditions)


def _is_bounded(average: Term, random: frozenset[Term], tame: frozenset[Term]) -> bool:
    """Its body, as the `random` variables vary. The `tame` ones among them have bounded support."""
    x, law, body = average.args
    is_tame = layers(law)[-1].op in ("bernoulli", "rademacher", "uniform", "sphere") and law.free.isdisjoint(
        random
    )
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
    return bool(KINDS[op := layers(law)[-1].op].outcomes) or op == "uniform_range"


def plainly_has_mean(mean: Term) -> bool:
    """Whether an expectation exists by its form: it has finitely many outcomes, or is of a bounded term."""
    return is_finite(mean.args[1]) or (is_measurable(mean) and _is_bounded(mean, frozenset(), frozenset()))
