"""Follows the shape in which a claim was written, which its normal form forgets."""

from __future__ import annotations

from collections.abc import Callable

from ...kernel.normal import normal, polynomial
from ...terms.term import FALSE, TRUE, ZERO, Term, bare, new_index, node, substitute, subterms
from ..arithmetic import monotone, signs
from ..scope import Scope
from ..sums.sums import Limits

Way = Callable[[Scope, Term, int], bool]


def under_premises(scope: Scope, claim: Term, effort: int, way: Way) -> bool:
    """Assume the premises of an implication; the normal form would forget which side they were on."""
    written = bare(claim)
    if written.op != "implies" or (premise := normal(written.args[0])) is FALSE:
        return way(scope, claim, effort)
    cases = []
    for option in premise.args if premise.op == "or" else (premise,):
        inner = scope.assuming(option)
        if not under_premises(inner, written.args[1], effort, way):
            return False
        cases.append(inner.discharge(normal(written.args[1])))
    return scope.follows(normal(claim), *cases)


def by_shape(scope: Scope, claim: Term, effort: int) -> bool:
    written = bare(claim)
    if written.op not in ("le", "ge"):
        return False
    small, large = written.args if written.op == "le" else written.args[::-1]
    return monotone.at_most(scope, small, large, effort, top=True) and scope.prove(normal(claim), 0)


def _summand(term: Term, index: Term, combined: bool = False) -> tuple[Limits, Term] | None:
    """The range of a sum and its term at the index. If `combined`, sums over one range may be added."""
    term = bare(term)
    term = bare(term.args[1]) if term.op == "given" else term
    if term.op == "sum":
        return (term.args[1], term.args[2]), substitute(
            node("ite", *term.args[3:], ZERO), {term.args[0]: index}
        )
    if combined and term.op in ("add", "sub", "neg"):
        parts = [part for arg in term.args if (part := _summand(arg, index, combined))]
        if len(parts) == len(term.args) and len({limits for limits, _ in parts}) == 1:
            return parts[0][0], node(term.op, *(body for _, body in parts))
    return None


def _sign_of_sum(scope: Scope, index: Term, limits: Limits, body: Term, op: str, effort: int) -> list[Term]:
    """The facts from which the sum has the sign of its terms; none if that sign is not proved."""
    each = normal(node("all", index, *limits, TRUE, node(op, body, ZERO)))
    if not scope.prove(each, effort):
        return []
    return [
        each,
        scope.axiom("sum_zero" if op == "eq" else "sum_sign", node("sum", index, *limits, TRUE, body)),
    ]


def by_terms(scope: Scope, claim: Term, effort: int) -> bool:
    """Compare a sum with 0, or with another over the same range, before its terms are multiplied out."""
    written = bare(claim)
    if written.op not in ("eq", "le", "ge"):
        return False
    large, small = written.args[::-1] if written.op == "le" else written.args
    index, op = new_index(claim), "eq" if written.op == "eq" else "ge"
    if not (total := _summand(large, index)):
        return False
    limits, body = total
    inside = bare(small).args[0] if op == "ge" and bare(small).op == "abs" else None
    other = (
        (limits, ZERO)
        if small is ZERO
        else _summand(small if inside is None else inside, index, inside is not None)
    )
    if other is None or other[0] != limits:
        return False
    facts = [] if inside is None else [scope.axiom("abs.cases", inside)]
    for gap in ("sub",) if inside is None else ("sub", "add"):
        if not (found := _sign_of_sum(scope, index, limits, node(gap, body, other[1]), op, effort)):
            return False
        facts += found
    return scope.follows(normal(claim), *facts)


def directly(scope: Scope, claim: Term, effort: int) -> bool:
    # A sum with a filter is several atoms, whose signs say less than its own does.
    for part in subterms(claim) if effort > 2 else ():
        if part.op == "sum" and part.free <= claim.free and (found := signs.sign(scope, polynomial(part), 1)):
            scope.offer(found.fact)
    return scope.prove(normal(claim), effort)
