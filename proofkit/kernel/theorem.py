"""Theorems, and the only ways to make one.

A theorem says: at every point where each hypothesis is defined and true, so is the claim. A result of
sympy's counts as defined only where it is right.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from ..errors import Rejected
from ..terms.kinds.row import FUNCTION
from ..terms.measurable import measurability
from ..terms.signatures import Signature, opened_function, shape_in, sorts_agree
from ..terms.term import (
    FALSE,
    ONE,
    TRUE,
    Term,
    along_axes,
    axes,
    bare,
    conjunction,
    conjuncts,
    entry,
    in_range,
    new_indices,
    node,
    results_only,
    substitute,
    variables,
    whole,
)
from ..terms.well_formed import ranks
from .certificate import Certificate, replay
from .definedness import necessary, sufficient
from .logic import negate
from .normal import normal
from .obligations import obligations


@dataclass(frozen=True)
class Theorem:
    hypotheses: frozenset[Term]
    claim: Term
    sources: frozenset[str] = frozenset()  # the cited results that it rests on


def facts_of(hypothesis: Term) -> tuple[Term, ...]:
    return conjuncts(normal(necessary(hypothesis)))


def goal_of(claim: Term, granted: frozenset[Term] = frozenset()) -> Term:
    return normal(sufficient(claim, granted))


def certify(
    hypotheses: Iterable[Term], claim: Term, certificate: Certificate, granted: frozenset[Term] = frozenset()
) -> Theorem:
    """The certificate proves the `granted` conditions once, and definedness does not ask for them again."""
    used = frozenset(hypotheses)
    facts = [fact for hypothesis in used for fact in facts_of(hypothesis)]
    replay(certificate, frozenset([*facts, *conjuncts(negate(goal_of(claim, granted)))]))
    return Theorem(used, claim)


def confirm(theorem: Theorem, claim: Term, facts: Iterable[Term]) -> Theorem:
    """A theorem that takes sympy's results on trust, as one about the claim and the facts as written.

    What the claim's results oblige becomes hypotheses.
    """
    if results_only(claim) is not theorem.claim:
        raise Rejected("the theorem is about another claim")
    known = list(facts)
    written = {results_only(fact): fact for fact in sorted(known, key=lambda fact: not fact.has_derived)}
    hypotheses = {written.get(h, h) for h in theorem.hypotheses}.union(obligations(claim, known))
    return Theorem(frozenset(hypotheses), claim, theorem.sources)


def on_trust(theorem: Theorem) -> Theorem:
    """Forget where the results in the claim came from."""
    return Theorem(theorem.hypotheses, results_only(theorem.claim), theorem.sources)


def cite(hypotheses: Iterable[Term], claim: Term, source: str) -> Theorem:
    return Theorem(frozenset(hypotheses), claim, frozenset({source}))


def assumption(formula: Term) -> Theorem:
    return Theorem(frozenset({formula}), formula)


def cut(theorem: Theorem, support: Theorem) -> Theorem:
    """Replace a hypothesis by what it follows from."""
    if support.claim not in theorem.hypotheses:
        return theorem
    hypotheses = theorem.hypotheses - {support.claim} | support.hypotheses
    return Theorem(hypotheses, theorem.claim, theorem.sources | support.sources)


def ends(links: Sequence[Term]) -> Term | None:
    """What a chain that runs one way says of its first and last members. Its links may share premises."""
    if len(links) < 2:
        return None
    if all(link.op == "implies" and link.args[0] is links[0].args[0] for link in links):
        inner = ends([link.args[1] for link in links])
        return None if inner is None else node("implies", links[0].args[0], inner)
    ops = {link.op for link in links}
    if not (ops <= {"eq", "le", "lt"} or ops <= {"eq", "ge", "gt"}):
        return None
    if any(before.args[1] is not after.args[0] for before, after in pairwise(links)):
        return None
    op = next(op for op in ("lt", "gt", "le", "ge", "eq") if op in ops)
    return node(op, links[0].args[0], links[-1].args[1])


def transitivity(links: Sequence[Term]) -> Theorem:
    if (claim := ends(links)) is None:
        raise Rejected("these comparisons do not form a chain")
    return Theorem(frozenset(links), claim)


def induction_premises(claim: Term) -> tuple[Term, Term]:
    """The base case and the step for an `all` over a range with no filter."""
    if claim.op != "all" or bare(claim.args[3]) is not TRUE:
        raise Rejected("induction runs over a range, with no filter")
    index, low, high, _, body = claim.args
    step = node("implies", body, substitute(body, {index: node("add", index, ONE)}))
    base = node("implies", node("lt", low, high), substitute(body, {index: low}))
    return base, node("all", index, low, node("sub", high, ONE), TRUE, step)


def induction(claim: Term) -> Theorem:
    return Theorem(frozenset(induction_premises(claim)), claim)


def decided(formula: Term) -> Term:
    """True exactly where the formula is defined."""
    return node("or", formula, node("not", formula))


def discharge(theorem: Theorem, guard: Term) -> Theorem:
    hypotheses = theorem.hypotheses - {guard} | {decided(guard)}
    return Theorem(hypotheses, node("implies", guard, theorem.claim), theorem.sources)


def _require_local(variable: Term, elsewhere: Iterable[Term]) -> None:
    if variable.op != "var" or variable in variables(*elsewhere):
        raise Rejected("the variable is not arbitrary: something else mentions it")


def generalize(theorem: Theorem, variable: Term) -> Theorem:
    _require_local(
        variable, [*theorem.hypotheses, *(size for v in theorem.claim.free for size in v.data.shape)]
    )
    return Theorem(theorem.hypotheses, node("forall", variable, theorem.claim), theorem.sources)


def promised(existence: Term, name: Term) -> Term:
    """What an `any` or `exists` formula says of its witness."""
    bound = existence.args[0] if existence.op in ("any", "exists") else None
    if bound is None or name.op != "var" or name.data[1:3] != bound.data[1:3]:
        raise Rejected("expected an existence claim and a name of its sort")
    parts = (
        [in_range(*existence.args[:3]), *existence.args[3:]] if existence.op == "any" else existence.args[1:]
    )
    return substitute(conjunction(parts), {bound: name})


def eliminate(theorem: Theorem, existence: Theorem, name: Term) -> Theorem:
    """Drop a chosen witness that the claim does not mention."""
    hypotheses = theorem.hypotheses - {promised(existence.claim, name)}
    _require_local(name, [*hypotheses, theorem.claim, existence.claim])
    return Theorem(hypotheses | existence.hypotheses, theorem.claim, theorem.sources | existence.sources)


def _fits_signature(variable: Term, values: Mapping[Term, Term]) -> list[Term]:
    """The function has the variable's sizes, is total, and is whole or measurable if it must be."""
    signature, value = Signature.of(variable), values.get(variable, variable)
    wanted = [
        substitute(size, values)
        for sort in (*signature.parameters, signature.result)
        for size in shape_in(sort)
    ]
    if value.op == "var":
        if value.type != FUNCTION or not sorts_agree(value, variable):
            raise Rejected("the function has another sort than the variable")
        sizes = [size for sort in value.data.shape[0].args for size in shape_in(sort)]
        return [node("eq", a, b) for a, b in zip(sizes, wanted, strict=True) if a is not b]
    *bound, body = opened_function(value)
    whole_ones = [sort.op == "integers" for sort in signature.parameters]
    if ranks(value) != ranks(variable) or [v.data.integer for v in bound] != whole_ones:
        raise Rejected("the function has another sort than the variable")
    sizes = [*(size for v in bound for size in v.data.shape), *axes(body)]
    if not set(bound).isdisjoint(variables(*sizes)):
        raise Rejected("the size of a function's value depends on its argument")
    indices = new_indices(len(axes(body)), body, *bound, *sizes)
    item = entry(body, indices)
    fits = whole(item) if signature.result.op == "integers" else node("eq", item, item)
    if signature.is_random:
        outcome = bound.pop()
        if (measurable := measurability(item, frozenset({outcome}))) is FALSE:
            raise Rejected("a random variable has to be measurable")
        surely = node("eq", node("almost", outcome, node("space"), fits), ONE)
        fits = conjunction([measurable, surely])
    total = along_axes("all", indices, axes(body), fits)
    for parameter in reversed(bound):
        total = node("forall", parameter, total)
    return [*(node("eq", a, b) for a, b in zip(sizes, wanted, strict=True) if a is not b), total]


def admissible(statement: Iterable[Term], values: Mapping[Term, Term]) -> list[Term]:
    """What must hold for the values to have the sorts of the variables that they replace."""
    conditions = []
    for variable in variables(*statement):
        if variable.type == FUNCTION:
            conditions += _fits_signature(variable, values)
            continue
        sizes = [substitute(size, values) for size in variable.data.shape]
        if variable not in values and sizes == list(variable.data.shape):
            continue
        value = values.get(variable, variable)
        shape = axes(value)
        if len(shape) != len(sizes):
            raise Rejected("the value has another number of dimensions than the variable")
        conditions += [node("eq", a, b) for a, b in zip(shape, sizes, strict=True) if a is not b]
        if value.op != "var" or value.data.integer < variable.data.integer:
            indices = new_indices(len(sizes), value, *sizes)
            item = entry(value, indices)
            fits = whole(item) if variable.data.integer else node("eq", item, item)
            conditions.append(along_axes("all", indices, sizes, fits))
    return conditions


def instantiate(theorem: Theorem, statement: Sequence[Term], values: Mapping[Term, Term]) -> Theorem:
    """The theorem at other values of its variables. `statement` holds its hypotheses and its claim."""
    if not theorem.hypotheses | {theorem.claim} <= set(statement):
        raise Rejected("this is not the statement of the theorem")
    if any(variable.op != "var" for variable in values):
        raise Rejected("only variables can be replaced")
    hypotheses = [*admissible(statement, values), *(substitute(h, values) for h in theorem.hypotheses)]
    return Theorem(frozenset(hypotheses), substitute(theorem.claim, values), theorem.sources)
