"""Counterexamples, and the only ways to make one."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from ..errors import Rejected
from ..terms.build.arrays import constant_term
from ..terms.evaluate import Point
from ..terms.term import TRUE, Term, bare, node, substitute, variables
from .theorem import Theorem, decided
from .witness import status


def opened(claim: Term) -> tuple[list[Term], Term]:
    """A claim about all numbers or arrays as one about free variables, with its premises."""
    premises, inner, matrix, kept = [], bare(claim), claim, 0
    if inner.op == "and" and len(inner.args) == 2 and bare(inner.args[1]).op == "forall":
        premises, inner = [inner.args[0]], bare(inner.args[1])
    while inner.op in ("forall", "implies"):
        if inner.op == "implies":
            premises.append(inner.args[0])
        elif inner.args[0] in claim.free:
            break
        inner = bare(inner.args[1])
        if matrix is not claim or inner.free - claim.free:
            matrix, kept = inner, len(premises)
    return premises[:kept], matrix


def parts_of(claim: Term) -> list[tuple[list[Term], Term]]:
    """What the claim needs, each with its premises: its matrix, and that each premise is defined."""
    premises, matrix = opened(claim)
    return [(premises, matrix), *((premises[:n], decided(premise)) for n, premise in enumerate(premises))]


@dataclass(frozen=True)
class Counterexample:
    """A point that meets the hypotheses, and at which the claim is false or has no value."""

    hypotheses: frozenset[Term]
    claim: Term
    verdict: Literal["refuted", "undefined"]
    point: Point


def refute(hypotheses: Sequence[Term], claim: Term, point: Point) -> Counterexample:
    found = status(hypotheses, claim, point)
    if found not in ("fails", "undefined"):
        raise Rejected(f"the point is no counterexample: {found}")
    return Counterexample(frozenset(hypotheses), claim, "refuted" if found == "fails" else "undefined", point)


def at(point: Point, formula: Term) -> Term:
    """The formula with the point's values written in."""
    values = {v: constant_term(point[v], len(v.data.shape)) for v in variables(formula) if v in point}
    if len(values) < len(variables(formula)) or None in values.values():
        raise Rejected("the point has no value for a variable")
    return substitute(formula, {v: value for v, value in values.items() if value is not None})


def disprove(
    hypotheses: Sequence[Term], claim: Term, point: Point, facts: Sequence[Theorem], proofs: Sequence[Theorem]
) -> Counterexample:
    """Where evaluation does not settle a hypothesis or the negated claim, a proof at the point may.

    Each proof may rest on the `facts` whose hypotheses are known by then to hold there.
    """
    wanted = [*hypotheses, node("not", claim)]
    met = {formula for formula in wanted if status([formula], TRUE, point) == "holds"}
    for proof in proofs:
        usable = (f.claim for f in facts if f.hypotheses <= met and point.keys() >= set(variables(f.claim)))
        if proof.hypotheses <= {at(point, formula) for formula in usable}:
            met |= {formula for formula in wanted if at(point, formula) is proof.claim}
    if status((), TRUE, point) != "holds" or not met.issuperset(wanted):
        raise Rejected("the point is not shown to be a counterexample")
    return Counterexample(frozenset(hypotheses), claim, "refuted", point)
