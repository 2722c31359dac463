"""Counterexamples, and the only ways to make one."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

from ..errors import Rejected
from ..terms.build.arrays import constant_term
from ..terms.evaluate import Point
from ..terms.kinds.row import FUNCTION
from ..terms.signatures import is_random
from ..terms.term import FALSE, TRUE, Term, bare, node, substitute, variables
from .theorem import Theorem, decided
from .witness import Status, status

Prove = Callable[[Sequence[Term], Term], Theorem | None]  # from these facts, this claim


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
    is_by_proof: bool = False


def _is_proved(prove: Prove, facts: Sequence[Term], claim: Term) -> bool:
    theorem = prove(facts, claim)
    return bool(theorem and theorem.claim is claim and theorem.hypotheses <= {*facts} and not theorem.sources)


def _by_proofs(hypotheses: Sequence[Term], claim: Term, point: Point, prove: Prove) -> Status:
    """A proof may rule out a path of the evaluation, or else be of a whole formula at the point."""
    helps = partial(_is_proved, prove, ())
    found = status((), claim, point, prove=helps)
    if found in ("holds", "outside") or status((), TRUE, point, prove=helps) != "holds":
        return "unsure"
    seen = {h: status([h], TRUE, point, prove=helps) for h in hypotheses}
    if "outside" in seen.values():
        return "outside"
    if found == "unsure":
        written = at(point, claim)
        if helps(node("not", written)):
            found = "fails"
        elif _is_proved(prove, [decided(written)], FALSE):
            found = "undefined"
    is_met = found != "unsure" and all(seen[h] == "holds" or helps(at(point, h)) for h in hypotheses)
    return found if is_met else "unsure"


def refute(
    hypotheses: Sequence[Term], claim: Term, point: Point, prove: Prove | None = None
) -> Counterexample:
    """`prove` looks for a theorem, where no evaluation settles a formula."""
    found = status(hypotheses, claim, point)
    if is_by_proof := found == "unsure" and prove is not None:
        assert prove is not None
        found = _by_proofs(hypotheses, claim, point, prove)
    if found not in ("fails", "undefined"):
        raise Rejected(f"the point is no counterexample: {found}")
    kind: Literal["refuted", "undefined"] = "refuted" if found == "fails" else "undefined"
    return Counterexample(frozenset(hypotheses), claim, kind, point, is_by_proof)


def _written(variable: Term, value: Any) -> Term | None:
    """A recurrence has no term of its own, and the space none at all."""
    if variable.type != FUNCTION:
        return constant_term(value, len(variable.data.shape))
    return value if isinstance(value, Term) and not value.free and not is_random(variable) else None


def at(point: Point, formula: Term) -> Term:
    """The formula with the point's values written in."""
    values = {v: _written(v, point[v]) for v in variables(formula) if v in point}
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
    return Counterexample(frozenset(hypotheses), claim, "refuted", point, True)
