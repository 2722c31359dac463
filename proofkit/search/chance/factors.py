"""A random monomial as a product, in which the exponential of a sum is several factors."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import combinations

from ...kernel.axioms import axiom
from ...kernel.certificate import Product
from ...kernel.logic import LITERALS, literal, side
from ...kernel.normal import normal, polynomial
from ...kernel.poly import Poly, decode
from ...terms.space import Frame
from ...terms.term import TRUE, ZERO, Term, in_range, node, substitute, subterms, var
from ..algebra import atoms, cancelled, coefficients, cofactor, root_degree
from ..arithmetic.equations import HOLE, Rewriting
from ..lemmas.argument import lemma, plainly
from ..measure.averages import of_one_row
from ..scope import Scope
from .clauses import for_each
from .facts import pointwise
from .frames import PLAIN
from .outcomes import citing, replaced, same, surely
from .premises import establish, use

MAX_FACTORS = 5


def exponential(exponent: Poly) -> Poly:
    return polynomial(node("exp", exponent.term))


def factors(body: Poly) -> list[Poly]:
    """Nothing, unless it is one monomial."""
    found: list[Poly] = []
    for atom, power in next(iter(body.terms)) if list(body.terms.values()) == [1] else ():
        if atom.op == "exp":
            found += (exponential(Poly({m: c * power})) for m, c in decode(atom.args[0]).ordered)
        else:
            found.append(Poly.monomial([(atom, power)]))
    return found


def joined(parts: Iterable[Poly]) -> Poly:
    """Their product, with one exponential."""
    parts = list(parts)
    exponents = [decode(p.term.args[0]) for p in parts if p.term.op == "exp"]
    return Poly.product(p for p in parts if p.term.op != "exp") * exponential(Poly.total(exponents))


def last_terms_apart(scope: Scope, frame: Frame, body: Poly) -> Poly:
    """In an exponent, a sum that ends at k + 1 becomes one that ends at k and a term. That is made known."""
    values = {}
    for total in decode(body.term.args[0]).atoms if body.term.op == "exp" else ():
        if total.op == "sum" and decode(total.args[2]).offset > 0:
            premise, split = map(normal, axiom("last_term", (total,)).args)
            if establish(scope, premise) and surely(
                scope, frame, split, [premise], citing("last_term", total)
            ):
                values[total] = Poly.atom(total) - side(split).scaled(1 / side(split).terms[((total, 1),)])
    result = replaced(scope, frame, body.term, values) if values else None
    return body if result is None else decode(result)


def splits(body: Poly) -> Iterator[tuple[Poly, Poly]]:
    parts = factors(body)
    for size in range(1, len(parts) // 2 + 1) if len(parts) <= MAX_FACTORS else (1,):
        for chosen in combinations(range(len(parts)), size):
            if 2 * size < len(parts) or 0 in chosen:
                yield (
                    joined(parts[n] for n in chosen),
                    joined(p for n, p in enumerate(parts) if n not in chosen),
                )


def _exponents(monomial: Poly) -> list[Poly]:
    return [decode(a.args[0]) for m in monomial.terms for a, n in m if a.op == "exp" for _ in range(n)]


_size_squared = lemma("True", "abs(x)**2 == x**2")(plainly)
_root_squared = lemma("x >= 0", "sqrt(x)**2 == x")(plainly)


def _merging(scope: Scope, body: Poly) -> Iterator[Term]:
    """From these, the monomial is itself with one exponential."""
    exponents = _exponents(body)
    rest = Poly({tuple(f for f in m if f[0].op != "exp"): c for m, c in body.terms.items()})
    while len(exponents) > 1:
        first, second, *others = exponents
        rule = scope.axiom("exp.add", first.term, second.term)
        if rule.op == "eq":
            yield scope.derive(Product((rule,), (rest * Poly.product(map(exponential, others))).term))
        exponents = [first + second, *others]


def _squaring(scope: Scope, body: Poly) -> Iterator[Term]:
    """From these, it is itself with no square of a size or of a root."""
    rewriting = Rewriting(scope, body)
    for atom in (a for a in body.atoms if a.op == "abs" or root_degree(a) == 2):
        if cofactor(rewriting.poly, ((atom, 2),)).terms:
            rule = (_size_squared if atom.op == "abs" else _root_squared).use(scope, 1, x=atom.args[0])
            while rule is not None and rule.op == "eq" and rewriting.reduce(rule, ((atom, 2),)):
                pass
    return iter(rewriting.evidence)


def alike(scope: Scope, frame: Frame, first: Poly, second: Poly) -> bool:
    """Make known that they are almost surely the same, where that is a matter of exponentials or is plain."""
    claim = literal("eq", first - second)

    def steps(inside: Scope) -> Iterable[Term]:
        merged = (fact for body in (first, second) if len(body.terms) == 1 for fact in _merging(inside, body))
        return [*merged, *_squaring(inside, first - second)]

    return claim is TRUE or surely(scope, frame, claim, [], steps) or pointwise(scope, frame, claim)


def with_same_mean(scope: Scope, frame: Frame, first: Poly, second: Poly) -> bool:
    """Make known that the means are the same, and that the second exists if the first does."""
    return first.term is second.term or (
        alike(scope, frame, first, second)
        and use(scope, "same_mean", *frame, first.term, second.term) is not None
    )


def tidied(frame: Frame, body: Poly) -> Poly:
    """With no even power of a size or of a root, and one random exponential."""
    parts = []
    for part in factors(body):
        (((atom, power),),) = part.terms
        degree = 2 if atom.op == "abs" else root_degree(atom)
        if degree and power >= degree:
            whole = decode(atom.args[0]) ** (power // degree * (2 if atom.op == "abs" else 1))
            part = whole * Poly.atom(atom) ** (power % degree)
        elif atom.op == "inv" and power > 1 and root_degree(atom.args[0]) == 2:
            part = polynomial(node("inv", atom.args[0].args[0])) ** (power // 2) * Poly.atom(atom) ** (
                power % 2
            )
        elif (
            atom.op == "log"
            and (exponents := _exponents(inside := decode(atom.args[0])))
            and len(inside.terms) == 1
        ):
            rest = Poly({tuple(f for f in m if f[0].op != "exp"): c for m, c in inside.terms.items()})
            part = (polynomial(node("log", rest.term)) + Poly.total(exponents)) ** power
        parts.append(part)
    fixed = [p for p in parts if frame.x not in p.term.free]
    return joined(fixed) * joined(p for p in parts if frame.x in p.term.free) if parts else body


def as_product(scope: Scope, frame: Frame, body: Term) -> Term | None:
    """A product over a range, which is made known to be the same."""
    if body.op != "exp":
        return body if body.op == "prod" else None
    exponent, i, summand = decode(body.args[0]), var("?factor", integer=True), Poly({})
    totals = [atom for atom in exponent.atoms if frame.x in atom.free]
    for total in totals:
        weights = coefficients(exponent, total)
        if total.op != "sum" or len(weights) != 2 or total.args[1:3] != totals[0].args[1:3]:
            return None
        summand += weights[1] * polynomial(substitute(total.args[4], {total.args[0]: i}))
    product = node("prod", i, *totals[0].args[1:3], TRUE, node("exp", summand.term))

    def steps(inside: Scope) -> list[Term] | None:
        return product_of_exponentials(inside, product)

    return product if surely(scope, frame, normal(node("eq", body, product)), [], steps) else None


def over_rows(scope: Scope, frame: Frame, body: Term) -> tuple[Term, Term, Term] | None:
    """Under independent rows: an equal product, that of its factors' means, and the fact that links them."""
    if frame.law.op != "iid" or (product := as_product(scope, frame, body)) is None:
        return None
    i, count = var("?row", integer=True), frame.law.args[0]
    factor = substitute(product.args[4], {product.args[0]: i})
    rows = {read.args[1] for read in subterms(factor) if read.op == "read" and read.args[0] is frame.x}
    if product.args[1:3] != (ZERO, count) or rows != {i}:
        return None
    single = of_one_row(frame.average(factor), factor)
    link = use(scope, "independence", single, count, i)
    return None if link is None else (product, node("prod", i, ZERO, count, TRUE, single), link)


def product_of_exponentials(scope: Scope, product: Term) -> list[Term]:
    """The facts from which it is the exponential of a sum."""
    own, low, high, _, factor = product.args

    def positive(inside: Scope, i: Term) -> list[Term]:
        return [inside.axiom("exp.positive", substitute(factor.args[0], {own: i}))]

    return [
        *for_each(scope, own, lambda i: in_range(i, low, high), positive),
        scope.axiom("product_log", product),
    ]


def cleaned(scope: Scope, fact: Term) -> Term:
    """A known literal in whose exponents reciprocals have cancelled, and roots have been squared."""
    values = {}
    for atom in (a for a in atoms(fact) if a.op == "exp" and fact.op in LITERALS):
        old = decode(atom.args[0])
        new = cancelled(Poly.total(tidied(PLAIN, Poly.monomial(m)).scaled(c) for m, c in old.terms.items()))
        if new.term is not old.term and pointwise(scope, PLAIN, equal := literal("eq", old - new)):
            link = scope.axiom("equals", HOLE, node("exp", HOLE), old.term, new.term)
            if scope.follows(same(PLAIN, Poly.atom(atom), exponential(new)), equal, link):
                values[atom] = exponential(new)
    if not values or (result := replaced(scope, PLAIN, fact.args[0], values)) is None:
        return fact
    simpler = literal(fact.op, decode(result))
    return simpler if scope.follows(simpler, fact, same(PLAIN, side(fact), decode(result))) else fact
