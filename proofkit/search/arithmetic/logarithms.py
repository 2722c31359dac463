"""Compares products of powers by their logarithms, and expands the logarithms of products."""

from __future__ import annotations

from flint import fmpq

from ...kernel.logic import LITERALS, literal, side
from ...kernel.normal import polynomial
from ...kernel.poly import Monomial, Poly, decode
from ...terms.term import Term, conjuncts, node, num
from ..algebra import factors, root_degree, within
from ..notes import Chore
from ..scope import Scope
from .equations import Rewriting
from .signs import sign

MAX_STEPS = 40

_LOGARITHM_OFFERED: Chore[Term] = Chore()


def _log(poly: Poly) -> Poly:
    return polynomial(node("log", poly.term))


def _positive(scope: Scope, effort: int, *polys: Poly) -> list[Term] | None:
    facts = [literal("gt", poly) for poly in polys]
    return facts if all(scope.prove(fact, effort) for fact in facts) else None


def _split(scope: Scope, inner: Poly, effort: int) -> tuple[Poly, Poly] | None:
    """Two positive factors of a positive polynomial, neither of them 1."""
    constant, parts = factors(inner.term)
    if not parts:
        if constant <= 0 or constant.height_bits() > 60:
            return None
        prime = fmpq(constant.p.factor()[0][0]) if constant.p > 1 else 1 / fmpq(constant.q.factor()[0][0])
        return None if prime == constant else (Poly.constant(prime), Poly.constant(constant / prime))
    if sum(power for _, power in parts) == 1 and abs(constant) == 1:
        return None
    if effort < 2 and len(parts) > 1 and len(parts[0][0].terms) > 1:
        return None  # 1 - y² is at first left whole
    for part, _ in parts:
        if found := sign(scope, part, effort, strict=True):
            rest = Poly.product(p ** (n - (p is part)) for p, n in parts)
            return found.poly, rest.scaled(constant * found.direction)
    return None


def _denominator(term: Term) -> Term | None:
    """The x of 1/x. The normal form may have moved a minus sign out of it."""
    if term.op == "num":
        return num(1 / term.data) if term.data.p == 1 else None
    signs = (term, (-decode(term)).term)
    return polynomial(node("inv", term)).term if any(t.op == "inv" for t in signs) else None


def expand(rewriting: Rewriting, atom: Term, effort: int) -> bool:
    scope, inner = rewriting.scope, atom.args[0]
    if inner.op == "pow":
        value, needed = decode(inner.args[1]) * _log(decode(inner.args[0])), [decode(inner.args[0])]
        name, args = "pow.log", inner.args
    elif (bottom := _denominator(inner)) is not None:
        value, needed, name, args = -_log(decode(bottom)), [decode(bottom)], "log.inverse", (bottom,)
    elif pair := _split(scope, decode(inner), effort):
        value, needed = _log(pair[0]) + _log(pair[1]), list(pair)
        name, args = "log.product", (pair[0].term, pair[1].term)
    else:
        return False
    facts = _positive(scope, effort, *needed)
    return facts is not None and rewriting.put(atom, value, scope.axiom(name, *args), *facts)


def _cancel(rewriting: Rewriting, atom: Term, effort: int) -> bool:
    """exp(log x) is x."""
    inner = atom.args[0]
    facts = _positive(rewriting.scope, effort, decode(inner.args[0])) if inner.op == "log" else None
    return facts is not None and rewriting.put(
        atom, decode(inner.args[0]), rewriting.scope.axiom("log.exp", *inner.args), *facts
    )


def expanded(scope: Scope, poly: Poly, effort: int) -> Rewriting:
    rewriting, rules = Rewriting(scope, poly), {"log": expand, "exp": _cancel}
    for _ in range(MAX_STEPS):
        found = [inner for outer in rewriting.poly.atoms for inner in within(outer) if inner.op in rules]
        if not any(rules[atom.op](rewriting, atom, effort) for atom in found):
            break
    return rewriting


def by_expanding(scope: Scope, goal: Term, effort: int) -> bool:
    return expanded(scope, side(goal), min(effort, 2)).proves(goal, effort - 1)


def _is_power(atom: Term) -> bool:
    return atom.op in ("exp", "gamma") or (atom.op == "pow" and not root_degree(atom))


def _sides(comparison: Term) -> list[tuple[Poly, Poly]]:
    """Both ways to read it as larger - smaller, if each side has just one product of powers."""
    groups: dict[Monomial, dict[Monomial, fmpq]] = {}
    for monomial, c in side(comparison).terms.items():
        groups.setdefault(tuple(f for f in monomial if _is_power(f[0])), {})[monomial] = c
    if len(groups) != 2 or comparison.op == "ne":
        return []
    first, second = map(Poly, groups.values())
    return [(first, -second), (second, -first)]


def monotone(scope: Scope, larger: Poly, smaller: Poly) -> list[Term]:
    ends = (larger.term, smaller.term)
    return [
        scope.axiom(f"log.rising{kind}", *pair) for kind in ("", ".strictly") for pair in (ends, ends[::-1])
    ]


def offer_logarithm(scope: Scope, fact: Term) -> None:
    for larger, smaller in _sides(fact) if _LOGARITHM_OFFERED.first_time(scope, fact) else ():
        if (positive := _positive(scope, 0, larger, smaller)) is not None:
            rewriting = expanded(scope, _log(larger) - _log(smaller), 1)
            result = literal(fact.op, rewriting.poly)
            if scope.follows(result, fact, *rewriting.evidence, *positive, *monotone(scope, larger, smaller)):
                scope.offer(result)


def by_logarithms(scope: Scope, goal: Term, effort: int) -> bool:
    for larger, smaller in _sides(goal):
        if (positive := _positive(scope, effort - 1, larger, smaller)) is None:
            continue
        for fact in conjuncts(scope.chain[-1].given):
            if fact.op in LITERALS and fact.free <= goal.free:
                offer_logarithm(scope, fact)
        for thoroughness in (1, 2):
            rewriting = expanded(scope, _log(larger) - _log(smaller), thoroughness)
            if scope.prove(simpler := literal(goal.op, rewriting.poly), max(effort - 1, 1)):
                return scope.follows(
                    goal, simpler, *rewriting.evidence, *positive, *monotone(scope, larger, smaller)
                )
    return False
