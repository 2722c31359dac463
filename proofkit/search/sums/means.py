"""Uses the inequalities of the means, of Hölder and of Minkowski, where the goal has their sides."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations

from ...kernel.logic import literal, side
from ...kernel.normal import polynomial
from ...kernel.poly import decode
from ...terms.term import TRUE, Term, node, substitute
from ..algebra import deep_atoms
from ..lemmas import means
from ..lemmas.argument import Lemma
from ..scope import Scope
from .links import as_numbers, sums_in
from .sums import INDEX, Limits, openings, total_of

Use = tuple[Lemma, dict[str, Term]]


def _over(limits: Limits, **terms: Term) -> dict[str, Term]:
    arrays = {name: node("array", INDEX, limits[1], term) for name, term in terms.items()}
    return arrays | {"l": limits[0], "h": limits[1]}


def _for_products(scope: Scope, goal: Term) -> Iterator[Use]:
    in_sight = set(sums_in([goal, *scope.facts()]))
    for product in (a for a in deep_atoms(goal) if a.op == "prod" and a.args[3] is TRUE):
        limits = product.args[1], product.args[2]
        factor = polynomial(substitute(product.args[4], {product.args[0]: INDEX})).term
        if factor.op == "pow" and INDEX in factor.args[0].free:
            use = means.weighted_geometric_mean, _over(limits, a=factor.args[0], b=factor.args[1])
            term = decode(factor.args[0]) * decode(factor.args[1])
        else:
            length = (decode(limits[1]) - decode(limits[0])).term
            use, term = (means.geometric_mean, _over(limits, a=factor) | {"k": length}), decode(factor)
        if (own := set(sums_in([literal("ge", polynomial(total_of(term, limits)))]))) and own <= in_sight:
            yield use


def _as_norm(atom: Term) -> tuple[Limits, Term, Term] | None:
    """The range, the terms and the p of (Σ aᵖ)^(1/p)."""
    if atom.op == "pow" and atom.args[0].op == "sum":
        limits, body = openings(atom.args[0])[0]
        if body.term.op == "pow" and polynomial(node("inv", body.term.args[1])).term is atom.args[1]:
            return limits, body.term.args[0], body.term.args[1]
    return None


def _for_norms(goal: Term) -> Iterator[Use]:
    for monomial, coefficient in side(goal).terms.items():
        norms = [norm for atom, _ in monomial if coefficient > 0 and (norm := _as_norm(atom))]
        for (limits, a, p), (other, b, q) in combinations(norms, 2):
            if limits == other:
                yield means.hoelder, _over(limits, a=a, b=b) | {"p": p, "q": q}
    ends = [(c, norm) for m, c in side(goal).terms.items() if len(m) == 1 and (norm := _as_norm(m[0][0]))]
    large, small = ([norm for c, norm in ends if (c > 0) == is_large] for is_large in (True, False))
    for (limits, a, p), (other, b, q), (last, c, r) in (
        (*pair, n) for pair in combinations(large, 2) for n in small
    ):
        if limits == other == last and p is q is r:
            yield means.minkowski, _over(limits, a=a, b=b, c=c) | {"p": p}


def by_means(scope: Scope, goal: Term, effort: int) -> bool:
    if goal.op not in ("ge", "gt") or not goal.height:
        return False
    for lemma, values in (*_for_products(scope, goal), *_for_norms(goal)):
        if (fact := lemma.use(scope, 1, **values)) is None:
            continue
        rest = literal(goal.op, side(goal) - side(fact)) if fact.op == "ge" else goal
        if len(sums_in([rest])) > 1 and rest.size < goal.size and scope.prove(rest, effort):
            return scope.follows(goal, rest, fact)
        if as_numbers(scope, goal, [fact], effort + 1):
            return True
    return False
