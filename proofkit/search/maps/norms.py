"""What relates lengths, and the 1- and ∞-norms, to inner products and to each other."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import combinations, permutations, product

from ...kernel.certificate import Product
from ...kernel.logic import LITERALS, literal, side
from ...kernel.normal import polynomial
from ...kernel.poly import Poly, decode
from ...terms.term import TRUE, Term, node, num, substitute
from ..algebra import cofactor, root_degree
from ..arithmetic.roots import by_sides
from ..arithmetic.saturate import notice
from ..arithmetic.signs import guessing
from ..lemmas import lengths
from ..scope import Scope
from ..sums import cauchy
from ..sums.links import Link
from ..sums.maxima import by_attaining
from ..sums.sums import INDEX, Limits, openings, summed, termwise
from .combination import Row
from .forms import is_plain
from .vectors import Equations, opened, squared_norm, total

MAX_NORMS = 6
_ORDER = ("maximum", "pow", "sum")
MAX_SIDES = 3  # that one length is bounded by


def is_length(atom: Term) -> bool:
    return root_degree(atom) == 2 and not is_plain(atom)


@cache
def _measured(length: Term) -> tuple[Limits, Poly] | None:
    """The vector under a root, if there is one."""
    parts = {space: body for space, body in opened(decode(length.args[0])).items() if body.terms}
    for space, body in parts.items() if len(parts) == 1 else ():
        if space is not None and (root := cauchy.root_factors(body)) is not None:
            return space, Poly.product(root)
    return None


def sized(atom: Term) -> tuple[Limits, Poly] | None:
    """The vector of a 1-norm or of an ∞-norm."""
    if atom.op not in ("sum", "maximum") or atom.args[3] is not TRUE or atom.args[4].op != "abs":
        return None
    return (atom.args[1], atom.args[2]), polynomial(substitute(atom.args[4].args[0], {atom.args[0]: INDEX}))


def _from_root(scope: Scope, length: Term, fact: Term) -> Term | None:
    if measured := _measured(length):
        squared_norm(scope, *measured)
    is_real = literal("ge", decode(length.args[0]))
    rule = scope.axiom("root", length.args[0], num(2))
    return fact if scope.prove(is_real, 1) and scope.follows(fact, rule, is_real) else None


def meaning(scope: Scope, length: Term) -> bool:
    """Offer that it is at least 0, and what its square is."""
    links = [link for link in (_sign(scope, length), _square(scope, length)) if link.prove() is not None]
    for link in links:
        scope.offer(link.fact)
    return len(links) == 2


def _shown(scope: Scope, fact: Term) -> Term | None:
    return fact if scope.prove(fact, 1) else None


def _sign(scope: Scope, norm: Term) -> Link:
    fact = literal("ge", Poly.atom(norm))
    return Link(
        fact, partial(_from_root, scope, norm, fact) if is_length(norm) else partial(_shown, scope, fact)
    )


def _product(scope: Scope, first: Link, second: Link) -> Link:
    def prove() -> Term | None:
        are_known = first.prove() is not None and second.prove() is not None
        return scope.derive(Product((first.fact, second.fact))) if are_known else None

    return Link(literal("ge", side(first.fact) * side(second.fact)), prove)


def _cauchy(scope: Scope, first: Term, second: Term) -> Iterator[Link]:
    u, v = _measured(first), _measured(second)
    if u is None or v is None or u[0] != v[0]:
        return

    def prove(values: dict[str, Term]) -> Term | None:
        squared_norm(scope, *u), squared_norm(scope, *v)
        cauchy.inequality(scope, u[0], u[1] * u[1], v[1] * v[1], u[1] * v[1])
        return lengths.between_roots.use(scope, 0, **values)

    for cross in (u[1] * v[1], -u[1] * v[1]):
        values = {"x": first.args[0], "y": second.args[0], "p": total(u[0], cross).term}
        yield Link(lengths.between_roots.at(**values)[1], partial(prove, values))


def _hoelder(scope: Scope, spread: Term, largest: Term) -> Iterator[Link]:
    u, v = sized(spread), sized(largest)
    if u and v and u[0] == v[0] and (spread.op, largest.op) == ("sum", "maximum"):
        for cross in (u[1] * v[1], -u[1] * v[1]):
            body = openings(spread)[0][1] * Poly.atom(largest) - cross
            yield Link(literal("ge", total(u[0], body)), partial(summed, scope, body, u[0], 1))


def _compared(scope: Scope, norms: Sequence[Term]) -> Iterator[Link]:
    """Of one vector, the ∞-, 2- and 1-norm rise in turn, each time by at most the root of the dimension."""
    vectors = {norm: (v[0], (v[1] * v[1]).term) for norm in norms if (v := sized(norm) or _measured(norm))}
    for less, more in permutations(vectors, 2):
        gap, (low, high) = _ORDER.index(more.op) - _ORDER.index(less.op), vectors[less][0]
        if gap > 0 and vectors[less] == vectors[more]:
            count = node("sub", high, low)
            factor = polynomial(count if gap == 2 else node("sqrt", count))
            for slack in (Poly.atom(more) - Poly.atom(less), factor * Poly.atom(less) - Poly.atom(more)):
                yield Link(fact := literal("ge", slack), partial(_by_entries, scope, fact))


def _by_entries(scope: Scope, fact: Term) -> Term | None:
    """Left to the strategies for sums: as a goal of this search it would be its own reason."""
    with guessing(scope):
        return _shown(scope, fact)


def _as_combination(
    vector: Poly, others: Sequence[tuple[Term, Poly]], most: int
) -> list[tuple[Term, Poly]] | None:
    """Lengths, each with the multiple of its vector that the given one holds."""
    if not vector.terms:
        return []
    for n, (length, other) in enumerate(others if most else ()):
        rest = [*others[:n], *others[n + 1 :]]
        for monomial, c in other.terms.items():
            multiple = cofactor(vector, monomial).scaled(1 / c)
            left = vector - multiple * other
            is_shorter = multiple.terms and len(left.terms) <= len(vector.terms)
            if is_shorter and (found := _as_combination(left, rest, most - 1)) is not None:
                return [(length, multiple), *found]
    return None


def _triangle(scope: Scope, norm: Term, bound: Poly) -> Term | None:
    fact = literal("ge", bound - Poly.atom(norm))
    if not is_length(norm):
        notice(scope, fact)
        return fact if (by_attaining if norm.op == "maximum" else termwise)(scope, fact, 1) else None
    are_real = all(meaning(scope, length) for length in filter(is_length, side(fact).atoms))
    return fact if are_real and by_sides(scope, fact, bound, Poly.atom(norm), 1) else None


def _triangles(scope: Scope, equations: Equations, norms: Sequence[Term]) -> Iterator[Link]:
    vectors = {norm: (v[0], equations.reduced(*v)) for norm in norms if (v := sized(norm) or _measured(norm))}
    for norm, (space, vector) in vectors.items():
        alike = (other for other in vectors if other is not norm and other.op == norm.op)
        others = [(other, vectors[other][1]) for other in alike if vectors[other][0] == space]
        ways = (_as_combination(vector, others, most) for most in range(1, MAX_SIDES + 1))
        bound = Poly({})
        for other, multiple in next(filter(None, ways), ()):
            sizes = (size for size in (multiple, -multiple) if scope.prove(literal("ge", size), 0))
            bound += next(sizes, polynomial(node("abs", multiple.term))) * Poly.atom(other)
        if bound.terms:
            yield Link(literal("ge", bound - Poly.atom(norm)), partial(_triangle, scope, norm, bound))


def _square(scope: Scope, length: Term) -> Link:
    fact = literal("eq", Poly.atom(length) ** 2 - decode(length.args[0]))
    return Link(fact, partial(_from_root, scope, length, fact))


def rows(scope: Scope, equations: Equations, target: Poly, others: Sequence[Row]) -> Iterator[Row]:
    seen = dict.fromkeys(atom for poly in (target, *(row.poly for row in others)) for atom in poly.atoms)
    norms = [atom for atom in seen if is_length(atom) or sized(atom)][:MAX_NORMS]
    roots, signs = list(filter(is_length, norms)), [_sign(scope, norm) for norm in norms]
    found = [*signs, *(_square(scope, root) for root in roots)]
    if all(sum(power for atom, power in m if is_length(atom)) < 2 for m in target.terms):
        found += _triangles(scope, equations, norms)
    found += _compared(scope, norms)
    found += (link for pair in combinations(roots, 2) for link in _cauchy(scope, *pair))
    found += (link for pair in product(norms, repeat=2) for link in _hoelder(scope, *pair))
    found += (_product(scope, *pair) for pair in combinations(signs, 2))
    bounds = [
        row.link
        for row in others
        if row.link and row.is_signed and [a in norms for a in row.poly.atoms if not is_plain(a)] == [True]
        if all(power == 1 for m in row.poly.terms for atom, power in m if atom in norms)
    ]
    found += (_product(scope, *pair) for pair in product(bounds, signs))
    yield from (Row.of(link, 2) for link in found if link.fact.op in LITERALS)
