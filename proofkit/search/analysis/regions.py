"""Regions: scopes with a few facts on real variables. What holds on one is a lemma for any other scope."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import NamedTuple

from flint import arb, fmpq

from ...kernel import linear
from ...kernel.certificate import General
from ...kernel.logic import LITERALS, conjoin, literal, negate, side
from ...kernel.normal import normal
from ...kernel.poly import Poly
from ...terms.term import Term, conjunction, conjuncts, implication, node, num, substitute
from ..notes import Note
from ..scope import Scope, Session
from .expressions import linear_in
from .samples import exactly, is_moderate, value_of

_REGIONS: Note[dict[Term, Scope]] = Note(dict)


class Limit(NamedTuple):
    """The known `fact` puts an atom above `value` if `direction` is 1, and below it if -1."""

    value: Poly
    direction: int
    fact: Term


@cache
def _implies(fact: Term, other: Term) -> bool:
    return linear.contradiction([fact, negate(other)]) is not None


def _strongest(facts: Iterable[Term]) -> Iterator[Term]:
    """Of the facts that differ only in a constant, those that no other implies."""
    alike: dict[object, list[Term]] = defaultdict(list)
    for fact in dict.fromkeys(facts):
        alike[frozenset(side(fact).terms) - {()} if fact.op in LITERALS else fact].append(fact)
    for group in alike.values():
        yield from (f for f in group if not any(g is not f and _implies(g, f) for g in group))


def region(session: Session, facts: Iterable[Term]) -> Scope:
    regions, given = _REGIONS.of(session), conjoin(_strongest(facts))
    if given not in regions:
        regions[given] = Scope(session, None, given)
    return regions[given]


def borrow(scope: Scope, source: Scope, lemma: Term, values: Mapping[Term, Term], effort: int = 0) -> bool:
    """Make known an instance of what is known on a region, by proving the facts that it rests on."""
    certificate, used = source.certificate(lemma)
    needed = [normal(substitute(fact, values)) for fact in used]
    if not all(scope.knows(fact) or scope.prove(fact, effort) for fact in needed):
        return False
    rule = implication(conjunction(used), lemma)
    instance = scope.derive(General(rule, certificate, tuple(p for p in values.items() if p[0] in rule.free)))
    return scope.follows(normal(substitute(lemma, values)), instance, *needed)


def apply(scope: Scope, rule: Term, fact: Term, effort: int = 0) -> bool:
    """Draw a fact from a known rule, by proving the premises of the part that speaks of it."""
    for clause in conjuncts(rule):
        options = clause.args if clause.op == "or" else (clause,)
        premises = [negate(o) for o in options if linear.contradiction([o, negate(fact)]) is None]
        if len(premises) < len(options) and all(scope.prove(p, effort) for p in premises):
            return scope.follows(fact, clause, *premises)
    return scope.knows(fact)


@cache
def _limits_in(fact: Term, atom: Term) -> tuple[Limit, ...]:
    line = linear_in(side(fact), atom)
    if not line or not line[1].is_constant or fact.op == "ne":
        return ()
    directions = (1, -1) if fact.op == "eq" else (1 if line[1].offset > 0 else -1,)
    return tuple(Limit(line[0].scaled(-1 / line[1].offset), d, fact) for d in directions)


def limits(scope: Scope, atom: Term) -> list[Limit]:
    """From the facts in which the atom stands alone, with a number for its coefficient."""
    return [limit for fact in scope.literals_with(((atom, 1),)) for limit in _limits_in(fact, atom)]


def end(scope: Scope, atom: Term, direction: int) -> Limit | None:
    """The best constant limit on one side."""
    best = None
    for limit in limits(scope, atom):
        if limit.direction == direction and not limit.value.term.free and value_of(limit.value).is_finite():
            gain = arb(1) if best is None else value_of(limit.value - best.value) * direction
            if gain > 0 or (gain == 0 and limit.fact.op == "gt"):
                best = limit
    return best


def beyond(atom: Term, value: Poly, direction: int, op: str = "ge") -> Term:
    return literal(op, (Poly.atom(atom) - value).scaled(fmpq(direction)))


def rounded(value: arb, direction: int, bits: int) -> fmpq:
    """A short number just below the value if `direction` is 1, and just above it if -1."""
    edge = exactly(value.lower() if direction > 0 else value.upper())
    unit = fmpq(2) ** (edge.p.bit_length() - edge.q.bit_length() + 1 - bits)
    return unit * ((edge / unit).floor() if direction > 0 else (edge / unit).ceil())


def rational_end(scope: Scope, atom: Term, direction: int) -> fmpq | None:
    """A number that is known to limit the atom."""
    limit = end(scope, atom, direction)
    if limit is None or not is_moderate(value := value_of(limit.value)):
        return None
    number, evidence = limit.value.offset, [limit.fact]
    if not limit.value.is_constant:
        number = rounded(value - fmpq(direction, 2**60), direction, 48)
        evidence.append(
            scope.axiom("computed", node("gt" if direction > 0 else "lt", limit.value.term, num(number)))
        )
    return number if scope.follows(beyond(atom, Poly.constant(number), direction), *evidence) else None
