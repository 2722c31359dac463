"""Jensen's method: a claim about means is the mean of its tangent, which is compared at each outcome."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress

from flint import fmpq

from ...errors import Rejected
from ...kernel.calculus import slope
from ...kernel.logic import literal, side
from ...kernel.normal import polynomial
from ...kernel.poly import Poly, decode
from ...terms.kinds.functions import FUNCTIONS
from ...terms.space import Frame
from ...terms.term import AVERAGES, ZERO, Term, new_index, node, substitute
from ...terms.text import fill
from ..algebra import closed_parts, coefficients, cofactor, halves, kinds_in, replace
from ..arithmetic.equations import HOLE
from ..scope import Scope
from .clauses import clauses
from .facts import sure_facts
from .frames import PLAIN, closed, frame_under, has_averages, integrand, is_leaf, mean
from .outcomes import by_numbers, same, surely
from .premises import use
from .rewriting import in_normal_form, simplified

_SLOPES = {"abs": ("1 if x >= 0 else -1",), "inv": ("-1/x**2",)}


def _change(frame: Frame, poly: Poly) -> Poly:
    """Its derivative, as each mean moves towards the value of its term."""
    total = Poly({})
    for atom in filter(has_averages, poly.atoms):
        powers = enumerate(coefficients(poly, atom))
        slope = Poly.total((part * Poly.atom(atom) ** (n - 1)).scaled(fmpq(n)) for n, part in powers if n)
        total += slope * _of_atom(frame, atom)
    return total


def _of_atom(frame: Frame, atom: Term) -> Poly:
    op, args = atom.op, atom.args
    if op in AVERAGES:
        return integrand(atom) - Poly.atom(atom) if frame_under(args[1]) == frame else Poly({})
    if op == "sum":
        i = new_index(atom, frame.under, name="?j")
        each = _change(frame, polynomial(substitute(args[4], {args[0]: i})))
        return polynomial(node("sum", i, *args[1:4], each.term))
    slopes = _SLOPES.get(op) or (FUNCTIONS[op].derivative if op in FUNCTIONS else ())
    return Poly.total(
        polynomial(fill(s, *args)) * _change(frame, decode(a)) for s, a in zip(slopes, args, strict=False)
    )


def whole_sum(frame: Frame, total: Term) -> Poly:
    """A term whose mean it is."""
    return Poly.atom(total) + _of_atom(frame, total)


def frames_of(term: Term) -> list[Frame]:
    """Those of the outermost averages."""
    if term.op in AVERAGES:
        return [frame_under(term.args[1])] if not any(v.data.name == "#" for v in term.args[1].free) else []
    return list(dict.fromkeys(frame for part in term.args if has_averages(part) for frame in frames_of(part)))


def tangent(frame: Frame, goal: Term) -> Poly | None:
    change = _change(frame, side(goal)) if goal.op in ("ge", "gt") else Poly({})
    return side(goal) + change if change.terms else None


def from_mean(scope: Scope, frame: Frame, goal: Term, term: Poly) -> bool:
    """The term is known to have the goal's sign almost surely, and its mean is the goal's side."""
    fact = use(scope, "positivity", *frame, node(goal.op, term.term, ZERO))
    if fact is None:
        return False
    gap = polynomial(frame.average(term.term)) - side(goal)
    rest = simplified(scope, gap)
    facts = [fact, same(PLAIN, gap, rest)]
    return surely(scope, PLAIN, goal, facts) or by_numbers(scope, PLAIN, goal, facts, 1) is not None


def by_tangent(scope: Scope, goal: Term, facts: Sequence[Term], effort: int) -> bool:
    if goal.op == "eq":
        both = halves(goal)
        return all(by_tangent(scope, half, facts, effort) for half in both) and surely(
            scope, PLAIN, goal, map(closed, both)
        )
    for frame in frames_of(goal):
        if (term := tangent(frame, goal)) is not None:
            found = by_numbers(scope, frame, literal(goal.op, term), [*sure_facts(scope), *facts], effort)
            if found is not None and from_mean(scope, frame, goal, term):
                return True
    return False


def by_flat_tangent(scope: Scope, goal: Term, facts: Sequence[Term]) -> Iterator[Term]:
    """A centred variable has the mean 0, so take away the multiple that makes the tangent flat there."""
    term = tangent(PLAIN, goal) if frames_of(goal) == [PLAIN] else None
    leaves = [part for part in closed_parts(term.term) if is_leaf(part)] if term is not None else []
    if (
        term is not None
        and len(leaves) == 1
        and not kinds_in(term.term) & {"indicator", "abs", "relu", "max"}
    ):
        with suppress(Rejected):
            centre = simplified(scope, mean(PLAIN, Poly.atom(leaves[0])))
            rate = substitute(
                slope(polynomial(replace(term.term, leaves[0], HOLE)), HOLE).term, {HOLE: centre.term}
            )
            flat = literal(goal.op, term - polynomial(rate) * (Poly.atom(leaves[0]) - centre))
            if by_numbers(scope, PLAIN, flat, [*sure_facts(scope), *facts], 2) is not None:
                yield from integrated(scope, PLAIN, flat)


def with_stated_bounds(scope: Scope, goal: Term, facts: Sequence[Term]) -> Iterator[Term]:
    """Where a fact bounds a mean by a number in the goal, the goal may hold with the mean instead."""
    tighter = side(goal) if goal.op in ("ge", "gt") else Poly({})
    for clause in clauses(scope) if tighter.terms else ():
        if len(clause.path) == 1 and clause.says.op in ("ge", "gt", "eq") and has_averages(clause.says):
            fixed = [
                (m, c)
                for m, c in side(clause.says).terms.items()
                if m and not any(has_averages(a) for a, _ in m)
            ]
            if len(fixed) == 1 and not has_averages((weight := cofactor(tighter, fixed[0][0])).term):
                tighter -= weight.scaled(1 / fixed[0][1]) * side(clause.says)
    claim = literal(goal.op, tighter) if tighter.terms else goal
    if claim is not goal and claim.op == goal.op and by_tangent(scope, claim, facts, 1):
        yield in_normal_form(scope, closed(claim))


def integrated(scope: Scope, frame: Frame, sure: Term) -> list[Term]:
    """The mean of a literal that is known to hold almost surely, in normal form."""
    if sure.op not in ("ge", "gt", "eq") or frame.x not in sure.free:
        return []
    body = sure.args[0]
    name, args = ("same_mean", (body, ZERO)) if sure.op == "eq" else ("positivity", (sure,))
    goal = closed(node(sure.op, frame.average(body), frame.average(ZERO) if sure.op == "eq" else ZERO))
    link = use(scope, name, *frame, *args)
    return [in_normal_form(scope, goal)] if link is not None and scope.follows(goal, link) else []
