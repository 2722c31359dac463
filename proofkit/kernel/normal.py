"""The normal form. It ignores definedness: here every term has some value, and 1/0 is 0.

Wherever a term is defined it has the value of its normal form, so `x/x` becomes `x·inv(x)` and never 1.
A sum becomes a combination of multi-sums of one monomial each, which makes linearity, splitting by a
filter, swapping the order of summation and collapsing at `i = r` matters of form.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import count, islice, permutations

from flint import fmpq

from ..errors import Rejected, TooLarge
from ..terms.kinds import KINDS, exact_value
from ..terms.kinds.functions import FUNCTIONS
from ..terms.kinds.row import NUMBER
from ..terms.term import (
    FALSE,
    RELATIONS,
    TRUE,
    Term,
    conjunction,
    in_range,
    is_formula,
    make,
    new_indices,
    node,
    num,
    substitute,
    var,
    with_sizes,
)
from ..terms.text import fill
from .labelling import has_inverse, refined_orderings
from .logic import conjoin, disjoin, indicator, literal, negate, side
from .poly import UNIT, Poly, decode, expand, is_integer

MAX_UNROLLED = 24  # a constant range up to this length is written out
MAX_ORDERINGS = 120  # of the binders of one multi-sum
MAX_BINDERS, MAX_BINDERS_WITH_INVERSE = 8, 24

Range = tuple[Term, Term, Term]  # index, low, high


@cache
def polynomial(term: Term) -> Poly:
    op, args = term.op, term.args
    match op:
        case "num":
            return Poly.constant(term.data)
        case "pi":
            return Poly.atom(term)
        case "var" if not term.data.shape:
            return Poly.atom(term)
        case "read":
            return Poly.atom(node("read", args[0], *(polynomial(i).term for i in args[1:])))
        case "shown" | "derived":
            return polynomial(args[0])
        case "given":
            return polynomial(args[1])
        case "poly":
            return expand(term, [polynomial(a) for a in args])
        case "add":
            return polynomial(args[0]) + polynomial(args[1])
        case "sub":
            return polynomial(args[0]) - polynomial(args[1])
        case "neg":
            return -polynomial(args[0])
        case "mul":
            return polynomial(args[0]) * polynomial(args[1])
        case "div":
            return polynomial(args[0]) * _reciprocal(args[1])
        case "inv":
            return _reciprocal(args[0])
        case "indicator":
            return indicator(normal(args[0]))
        case "ite":
            chosen = indicator(normal(args[0]))
            return chosen * polynomial(args[1]) + (UNIT - chosen) * polynomial(args[2])
        case "minimum":
            return -polynomial(node("maximum", *args[:4], node("neg", args[4])))
        case "almost" if args[0] not in (body := normal(args[2])).free:
            return indicator(body)
        case "inf":
            return -polynomial(node("sup", *args[:2], node("neg", args[2])))
        case "sum" | "prod" | "maximum":
            return _fold(term)
    if KINDS[op].opaque:
        return Poly.atom(_kept_whole(term))
    if op not in FUNCTIONS:
        raise Rejected(f"`{op}` is not a number")
    return _function(op, args)


def _function(op: str, args: tuple[Term, ...]) -> Poly:
    entry = FUNCTIONS[op]
    if entry.unfold and entry.meaning:
        return polynomial(fill(entry.meaning, *args))
    polys = [polynomial(a) for a in args]
    if (
        all(p.is_constant for p in polys)
        and (value := exact_value(op, *(p.offset for p in polys))) is not None
    ):
        return Poly.constant(value)
    x = polys[0]
    if op == "pow" and polys[1].is_constant:
        exponent = polys[1].offset
        root = args[0] if exponent.q == 1 else node("pow", x.term, num(fmpq(1, exponent.q)))
        if exponent < 0:
            return _reciprocal(root) ** int(-exponent.p)
        return (x if exponent.q == 1 else Poly.atom(root)) ** int(exponent.p)
    if op == "log" and x.term.op == "exp":
        return decode(x.term.args[0])
    if op == "floor" and is_integer(x.term):
        return x
    if op == "abs":
        scale = x.content if x.leading > 0 else -x.content
        return Poly.atom(node("abs", x.scaled(1 / scale).term)).scaled(abs(scale))
    if op == "max" and not all(p.terms for p in polys):
        return _function("relu", ((x + polys[1]).term,))
    terms = [p.term for p in polys]
    return Poly.atom(make(op, tuple(sorted(terms) if op == "max" else terms)))


def _reciprocal(term: Term) -> Poly:
    """With 1/0 = 0, the reciprocal of a product is the product of the reciprocals."""
    match term.op, term.args:
        case (("shown" | "derived"), (inner, *_)) | ("given", (_, inner)):
            return _reciprocal(inner)
        case "mul", (left, right):
            return _reciprocal(left) * _reciprocal(right)
        case "div", (top, bottom):
            return _reciprocal(top) * polynomial(bottom)
        case "pow", (base, exponent) if exponent.op == "num" and exponent.data.q == 1 and exponent.data > 0:
            return _reciprocal(base) ** int(exponent.data.p)
    poly = polynomial(term)
    if poly.is_constant:
        return Poly.constant(1 / poly.offset) if poly.terms else poly
    common = {a: n for a in poly.atoms if (n := min(dict(m).get(a, 0) for m in poly.terms))}
    rest = Poly(
        {
            tuple((a, n - common.get(a, 0)) for a, n in m if n > common.get(a, 0)): c
            for m, c in poly.terms.items()
        }
    )
    scale = rest.offset if rest.is_constant else rest.content if rest.leading > 0 else -rest.content
    factors = [
        (decode(a.args[0]) if a.op == "inv" else Poly.atom(node("inv", a))) ** n for a, n in common.items()
    ]
    if not rest.is_constant:
        factors.append(Poly.atom(node("inv", rest.scaled(1 / scale).term)))
    return Poly.product(factors).scaled(1 / scale)


# Formulas


@cache
def normal(formula: Term) -> Term:
    op, args = formula.op, formula.args
    if op in RELATIONS:
        difference = polynomial(args[0]) - polynomial(args[1])
        flipped = {"lt": "gt", "le": "ge"}.get(op)
        return literal(flipped, -difference) if flipped else literal(op, difference)
    match op:
        case "true" | "false":
            return formula
        case "shown" | "derived":
            return normal(args[0])
        case "given":
            return normal(args[1])
        case "not":
            return negate(normal(args[0]))
        case "and":
            return conjoin(map(normal, args))
        case "or":
            return disjoin(map(normal, args))
        case "implies":
            return disjoin([negate(normal(args[0])), normal(args[1])])
        case "ite":
            test = normal(args[0])
            return conjoin([disjoin([negate(test), normal(args[1])]), disjoin([test, normal(args[2])])])
        case "any":
            return negate(normal(node("all", *args[:4], node("not", args[4]))))
        case "exists":
            return negate(normal(node("forall", args[0], node("not", args[1]))))
        case "all":
            index, low, high, test, body = args
            if (cases := _unrolled(index, low, high, node("implies", test, body))) is not None:
                return conjoin(map(normal, cases))
            return normal(
                node("forall", index, node("implies", conjunction([in_range(index, low, high), test]), body))
            )
        case "forall":
            inner = normal(args[1])
            return conjoin(_forall(args[0], part) for part in (inner.args if inner.op == "and" else (inner,)))
    raise Rejected(f"`{op}` is not a formula")


def _forall(variable: Term, body: Term) -> Term:
    if variable not in body.free:
        return body
    # Every whole number is at most a or at least b just when none lies between them.
    options = body.args if body.op == "or" else (body,)
    own = [side(o) for o in options if variable in o.free and o.op == "ge" and is_integer(o.args[0])]
    if len(own) == 2 == sum(variable in o.free for o in options) and variable.data.integer:
        slopes = [p.terms.get(((variable, 1),), fmpq(0)) for p in own]
        rests = [p - Poly.atom(variable).scaled(slope) for p, slope in zip(own, slopes, strict=True)]
        if sorted(slopes) == [-1, 1] and not any(variable in rest.term.free for rest in rests):
            gapless = literal("ge", rests[0] + rests[1] + UNIT)
            return disjoin([gapless, *(o for o in options if variable not in o.free)])
    name = next(_names(variable, [body], body.free))
    return node("forall", name, normal(substitute(body, {variable: name})))


# Binders


def _names(old: Term, inside: list[Term], free: frozenset[Term]) -> Iterator[Term]:
    """Canonical names for the variable `old`, numbered by the height of what the binder holds."""
    start = 1 + max(t.height for t in inside)
    shape = tuple(polynomial(size).term for size in old.data.shape)
    free = with_sizes(free)
    names = (var("#", old.data.integer, shape, n) for n in count(start))
    return (name for name in names if name is old or name not in free)


def _unrolled(index: Term, low: Term, high: Term, body: Term) -> list[Term] | None:
    start, length = polynomial(low), polynomial(high) - polynomial(low)
    if not (length.is_constant and length.offset <= MAX_UNROLLED and is_integer(start.term)):
        return None
    return [substitute(body, {index: node("add", low, num(n))}) for n in range(int(length.offset.ceil()))]


def _fold(term: Term) -> Poly:
    index, low, high, test, body = term.args
    low, high = polynomial(low).term, polynomial(high).term
    if term.op != "maximum":
        body = body if test is TRUE else node("ite", test, body, num(int(term.op == "prod")))
        join: Callable[[Iterable[Poly]], Poly] = Poly.total if term.op == "sum" else Poly.product
        if (cases := _unrolled(index, low, high, body)) is not None:
            return join(map(polynomial, cases))
        if term.op == "sum":
            return _sum(index, low, high, polynomial(body))
        test = TRUE
    test, body = normal(test), polynomial(body).term
    name = next(_names(index, [low, high, test, body], low.free | high.free | test.free | body.free))
    test, body = (substitute(t, {index: name}) for t in (test, body))
    return Poly.atom(node(term.op, name, low, high, normal(test), polynomial(body).term))


def canonical(term: Term) -> Term:
    """The normal form of a term of any type."""
    if term.type == NUMBER:
        return polynomial(term).term
    return normal(term) if is_formula(term) else term if term.op == "var" else _kept_whole(term)


@cache
def _kept_whole(term: Term) -> Term:
    """Only its parts are normalised: to split or swap integrals, series and averages needs conditions."""
    binds = KINDS[term.op].binds
    if not binds:
        return node(term.op, *map(canonical, term.args))
    variable, parts = term.args[0], list(map(canonical, term.args[1:]))
    name = next(_names(variable, parts, frozenset().union(*(part.free for part in parts))))
    renamed = (
        canonical(substitute(p, {variable: name})) if n in binds else p for n, p in enumerate(parts, start=1)
    )
    return node(term.op, name, *renamed)


def _sum(index: Term, low: Term, high: Term, body: Poly) -> Poly:
    return Poly.total(
        Poly.monomial((f for f in monomial if index not in f[0].free), c)
        * _sum_monomial(index, low, high, Poly.monomial(f for f in monomial if index in f[0].free).term)
        for monomial, c in body.terms.items()
    )


def unnest(atom: Term) -> tuple[list[Range], Term]:
    """The ranges of a multi-sum, outermost first, and its monomial. No range depends on another."""
    ranges: list[Range] = []
    while atom.op == "sum" and atom.args[3] is TRUE:
        limits = atom.args[1].free | atom.args[2].free
        if any(i is atom.args[0] or i in limits or atom.args[0] in a.free | b.free for i, a, b in ranges):
            break
        ranges.append((atom.args[0], atom.args[1], atom.args[2]))
        atom = atom.args[4]
    return ranges, atom


def _settled(test: Term, index: Term, low: Term, high: Term) -> bool:
    """Whether an inequality follows from one of the two limits alone."""
    if test.op != "ge":
        return False
    limits = (normal(limit) for limit in in_range(index, low, high).args)
    return any((gap := side(test) - side(limit)).is_constant and gap.offset >= 0 for limit in limits)


def _forced(atom: Term, index: Term) -> Term | None:
    """The one whole value of the index at which an indicator is 1."""
    if atom.op != "indicator" or atom.args[0].op != "eq":
        return None
    slope = side(atom.args[0]).terms.get(((index, 1),))
    value = index if slope is None else (Poly.atom(index) - side(atom.args[0]).scaled(1 / slope)).term
    return value if index not in value.free and is_integer(value) else None


@cache
def _sum_monomial(index: Term, low: Term, high: Term, body: Term) -> Poly:
    """Every factor of `body` depends on the index."""
    (monomial,) = decode(body).terms
    for atom, _ in monomial:
        test = atom.args[0] if atom.op == "indicator" else FALSE
        if (value := _forced(atom, index)) is not None:
            return indicator(normal(in_range(value, low, high))) * polynomial(
                substitute(body, {index: value})
            )
        elif _settled(test, index, low, high):
            return _sum_monomial(
                index, low, high, Poly.monomial(f for f in monomial if f[0] is not atom).term
            )
        elif _settled(negate(test), index, low, high):
            return Poly({})

    # Each factor, with the positions in `ranges` of the indices that it uses.
    ranges = [(low, high)]
    factors: list[tuple[Term, dict[Term, int]]] = []
    for atom, power in monomial:
        inner, rest = unnest(atom)
        if not inner or any(index is i or index in a.free | b.free for i, a, b in inner):
            factors.append((Poly.monomial([(atom, power)]).term, {index: 0}))
            continue
        if power == 1 and any(_forced(part, index) is not None for part in decode(rest).atoms):
            # The inner sum pins this index down, so that it collapses once it stands innermost.
            new = dict(zip((i for i, _, _ in inner), new_indices(len(inner), body, low, high), strict=True))
            others = Poly.monomial(f for f in monomial if f[0] is not atom).term
            swapped = node("sum", index, low, high, TRUE, node("mul", others, substitute(rest, new)))
            for i, a, b in inner:
                swapped = node("sum", new[i], a, b, TRUE, swapped)
            return polynomial(swapped)
        for _ in range(power):
            factors.append((rest, {index: 0} | {i: len(ranges) + n for n, (i, _, _) in enumerate(inner)}))
            ranges += [(a, b) for _, a, b in inner]
    if len(ranges) > (most := MAX_BINDERS_WITH_INVERSE if has_inverse(body) else MAX_BINDERS):
        raise TooLarge(f"a sum has more than {most} indices")
    return _multi_sum(index, ranges, factors, body)


def _multi_sum(
    index: Term, ranges: list[tuple[Term, Term]], factors: list[tuple[Term, dict[Term, int]]], body: Term
) -> Poly:
    """Name the indices canonically, trying each order of those with equal ranges."""
    limits = [limit for pair in ranges for limit in pair]
    free = body.free.union(*(limit.free for limit in limits))
    names = list(islice(_names(index, [*limits, *(factor for factor, _ in factors)], free), len(ranges)))
    ordered = sorted(ranges)

    def named(slots: tuple[int, ...]) -> Poly:
        return Poly.product(
            polynomial(substitute(factor, {i: names[slots[place]] for i, place in indices.items()}))
            for factor, indices in factors
        )

    # Refinement is faster and scales, but would change the normal form of sums that locks already hold.
    orderings = (
        refined_orderings(ranges, factors, polynomial)
        if has_inverse(body)
        else permutations(range(len(ranges)))
    )
    orderings = (s for s in orderings if [ordered[n] for n in s] == ranges)
    best = min(map(named, islice(orderings, MAX_ORDERINGS)), key=lambda p: (len(p.terms), p.term.digest))
    atoms = []
    for monomial, c in best.terms.items():
        atom = Poly.monomial(monomial).term
        for name, (low, high) in zip(names, ordered, strict=True):
            atom = node("sum", name, low, high, TRUE, atom)
        atoms.append(Poly.atom(atom).scaled(c))
    return Poly.total(atoms)
