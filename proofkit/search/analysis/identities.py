"""Rewrites by the laws of powers, logarithms, angles and the Gamma function."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from flint import fmpq

from ...kernel.logic import literal, side
from ...kernel.poly import UNIT, Poly, decode
from ...terms.term import PI, Term, conjuncts, make, num
from ..algebra import root_degree
from ..arithmetic import logarithms
from ..arithmetic.equations import HOLE, Rewriting
from ..notes import Note
from ..scope import Scope
from .expressions import call, fraction, parts, power, zero_of
from .regions import apply
from .samples import plausible

MAX_STEPS = 40
MAX_MULTIPLE = 8  # of an angle or an exponent that is taken apart

Rule = Callable[[Rewriting, Term], bool]


def _by_axiom(rewriting: Rewriting, atom: Term, value: Poly, name: str, *args: Poly) -> bool:
    scope, equation = rewriting.scope, literal("eq", Poly.atom(atom) - value)
    rule = scope.axiom(name, *(arg.term for arg in args))
    return apply(scope, rule, equation, 1) and rewriting.put(atom, value, equation)


def _by_logarithm(rewriting: Rewriting, atom: Term, value: Poly) -> bool:
    """Replace a positive atom by something with the same logarithm."""
    scope, old = rewriting.scope, Poly.atom(atom)
    signs = [literal("gt", old), literal("gt", value)]
    if not all(scope.prove(fact, 1) for fact in signs):
        return False
    gap = logarithms.expanded(scope, call("log", old) - call("log", value), 1)
    return not gap.poly.terms and rewriting.put(
        atom, value, *signs, *gap.evidence, *logarithms.monotone(scope, old, value)
    )


def _arguments(rewriting: Rewriting, atom: Term) -> bool:
    scope = rewriting.scope
    for n, old in enumerate(atom.args):
        inner = simplified(scope, decode(old))
        top, bottom = fraction(inner.poly.term)
        new, evidence = top * call("inv", bottom), inner.evidence
        if _weight(new) < _weight(inner.poly) and scope.prove(same := literal("eq", new - inner.poly), 1):
            evidence = [*evidence, same]
        else:
            new = inner.poly
        if new.term is not old:
            context = make(atom.op, (*atom.args[:n], HOLE, *atom.args[n + 1 :]))
            value = call(atom.op, *(new if k == n else decode(a) for k, a in enumerate(atom.args)))
            return rewriting.put(atom, value, *evidence, scope.axiom("equals", HOLE, context, old, new.term))
    return False


def _weight(poly: Poly) -> int:
    return sum(1 + sum(n * a.size for a, n in monomial) for monomial in poly.terms)


def _root(rewriting: Rewriting, atom: Term) -> bool:
    """(√x)² is x."""
    root = atom.args[0] if atom.op == "inv" else atom
    degree = root_degree(root)
    if not degree or all(dict(m).get(atom, 0) < degree for m in rewriting.poly.terms):
        return False
    scope, base = rewriting.scope, decode(root.args[0])
    equation = literal("eq", Poly.atom(atom) ** degree - (base if root is atom else call("inv", base)))
    if root is atom:
        known = apply(scope, scope.axiom("root", base.term, num(degree)), equation, 3)
    else:
        known = scope.prove(equation, 1)
    return known and rewriting.reduce(equation, ((atom, degree),))


def _power(rewriting: Rewriting, atom: Term) -> bool:
    if atom.op != "pow" or root_degree(atom):
        return False
    base, exponent = map(decode, atom.args)
    if base.term is UNIT.term:
        return _by_axiom(rewriting, atom, UNIT, "pow.one", base, exponent)
    if plausible(rewriting.scope, literal("eq", base)):
        return _by_axiom(rewriting, atom, Poly({}), "pow.zero", base, exponent)
    for other in rewriting.poly.atoms:
        if other.op == "pow" and other.args[0] is base.term and not root_degree(other):
            gap = exponent - decode(other.args[1])
            if gap.is_constant and 0 < gap.offset <= MAX_MULTIPLE:
                return _by_logarithm(rewriting, atom, Poly.atom(other) * power(base, gap.offset))
    return False


def _exponential(rewriting: Rewriting, atom: Term) -> bool:
    """exp(2·log(x) + y) is x²·exp(y)."""
    inner = decode(atom.args[0]) if atom.op == "exp" else Poly({})
    for log in (a for a in inner.atoms if a.op == "log"):
        c = inner.terms.get(((log, 1),), fmpq(0))
        if c and abs(c.p) <= MAX_MULTIPLE and c.q <= 2:
            rest = call("exp", inner - Poly.atom(log).scaled(c))
            return _by_logarithm(rewriting, atom, power(decode(log.args[0]), c) * rest)
    return False


def _logarithm(rewriting: Rewriting, atom: Term) -> bool:
    return atom.op == "log" and logarithms.expand(rewriting, atom, 1)


def sum_of_angles(op: str, first: Poly, second: Poly) -> Poly:
    (sin_a, sin_b), (cos_a, cos_b) = ((call(name, first), call(name, second)) for name in ("sin", "cos"))
    return sin_a * cos_b + cos_a * sin_b if op == "sin" else cos_a * cos_b - sin_a * sin_b


def _add_angles(rewriting: Rewriting, atom: Term, first: Poly) -> bool:
    rest = decode(atom.args[0]) - first
    return _by_axiom(rewriting, atom, sum_of_angles(atom.op, first, rest), f"{atom.op}.add", first, rest)


def _angle(rewriting: Rewriting, atom: Term) -> bool:
    """Signs, quarter turns and well-known values."""
    if atom.op not in ("sin", "cos", "asin", "atan", "erf"):
        return False
    inner = decode(atom.args[0])
    turns = inner.terms.get(((PI, 1),), fmpq(0))
    rest = inner - Poly.atom(PI).scaled(turns)
    if (rest if rest.terms else inner).leading < 0:
        mirrored = call(atom.op, -inner)
        return _by_axiom(
            rewriting, atom, mirrored if atom.op == "cos" else -mirrored, f"{atom.op}.reflect", -inner
        )
    for fact in (
        conjuncts(rewriting.scope.axiom(f"{atom.op}.values")) if not atom.free and atom.op != "erf" else ()
    ):
        if (value := zero_of(side(fact), atom)) is not None:
            return rewriting.put(atom, value, fact)
    if atom.op in ("sin", "cos") and 1 <= 2 * abs(turns) <= 4 * MAX_MULTIPLE:
        return _add_angles(rewriting, atom, Poly.atom(PI).scaled(fmpq(1 if turns > 0 else -1, 2)))
    return False


def _inverse_angle(rewriting: Rewriting, atom: Term) -> bool:
    inner = atom.args[0]
    if atom.op in ("sin", "cos") and inner.op == "asin":
        x = decode(inner.args[0])
        return _by_axiom(
            rewriting, atom, x if atom.op == "sin" else call("sqrt", UNIT - x * x), "asin.inverse", x
        )
    if (
        atom.op == "atan"
        and inner.op == "inv"
        and (other := call("atan", decode(inner.args[0]))).term in rewriting.poly.atoms
    ):
        return _by_axiom(
            rewriting, atom, Poly.atom(PI).scaled(fmpq(1, 2)) - other, "atan.inverse", decode(inner.args[0])
        )
    return False


def _gamma(rewriting: Rewriting, atom: Term) -> bool:
    """Step down to within 1 of another argument."""
    if atom.op != "gamma":
        return False
    inner, half = decode(atom.args[0]), Poly.constant(fmpq(1, 2))
    if inner.term is half.term:
        return _by_axiom(rewriting, atom, call("sqrt", Poly.atom(PI)), "gamma.half")
    others = [half, *(decode(a.args[0]) for a in parts(rewriting.poly.term) if a.op == "gamma")]
    below = inner - UNIT
    return any(
        (inner - o).is_constant and 1 <= (inner - o).offset <= MAX_MULTIPLE for o in others
    ) and _by_axiom(rewriting, atom, below * call("gamma", below), "gamma.successor", below)


def _merge(rewriting: Rewriting, atom: Term) -> bool:
    """Leave one exponential in each product."""
    if atom.op == "inv" and atom.args[0].op == "exp":
        return _by_logarithm(rewriting, atom, call("exp", -decode(atom.args[0].args[0])))
    for monomial in rewriting.poly.terms if atom.op == "exp" else ():
        found = [a for a, n in monomial if a.op == "exp" for _ in range(min(n, 2))]
        if len(found) > 1 and found[0] is atom:
            (lead,) = (Poly.atom(atom) * Poly.atom(found[1])).terms
            return rewriting.reduce(rewriting.scope.axiom("exp.add", atom.args[0], found[1].args[0]), lead)
    return False


def _as_exponential(rewriting: Rewriting, atom: Term) -> bool:
    if atom.op != "pow" or root_degree(atom):
        return False
    return _by_logarithm(
        rewriting, atom, call("exp", decode(atom.args[1]) * call("log", decode(atom.args[0])))
    )


def _apart(rewriting: Rewriting, atom: Term) -> bool:
    """Write functions of sums and multiples by functions of their terms, and cos² as 1 - sin²."""
    if atom.op not in ("exp", "sin", "cos") or not atom.free:
        return False
    inner, scope = decode(atom.args[0]), rewriting.scope
    monomial, c = inner.ordered[0]
    unit = c
    for other in parts(rewriting.poly.term):
        if other.op in (("exp",) if atom.op == "exp" else ("sin", "cos")):
            unit = unit.gcd(decode(other.args[0]).terms.get(monomial, fmpq(0)))
    if len(inner.terms) > 1 or unit < c <= MAX_MULTIPLE * unit:
        first = Poly.monomial(monomial, c if len(inner.terms) > 1 else unit)
        if atom.op != "exp":
            return _add_angles(rewriting, atom, first)
        return _by_axiom(
            rewriting, atom, call("exp", first) * call("exp", inner - first), "exp.add", first, inner - first
        )
    if atom.op == "exp" and c < 0:
        return _by_logarithm(rewriting, atom, call("inv", call("exp", -inner)))
    if atom.op == "cos" and any(dict(m).get(atom, 0) > 1 for m in rewriting.poly.terms):
        circle = next(f for f in conjuncts(scope.axiom("sin.bounds", inner.term)) if f.op == "eq")
        return rewriting.reduce(circle, ((atom, 2),))
    return False


SIMPLER: tuple[Rule, ...] = (
    _root,
    _arguments,
    _power,
    _exponential,
    _logarithm,
    _angle,
    _inverse_angle,
    _gamma,
)
MERGED, APART = (*SIMPLER, _merge), (*SIMPLER, _apart)
EXPONENTIAL = (*MERGED, _as_exponential)

_SIMPLIFIED: Note[dict[tuple[Term, tuple[Rule, ...]], Rewriting]] = Note(dict)


def simplified(scope: Scope, poly: Poly, rules: Sequence[Rule] = SIMPLER) -> Rewriting:
    known, key = _SIMPLIFIED.of(scope), (poly.term, tuple(rules))
    if key not in known:
        known[key] = Rewriting(scope, poly)  # what a proof of one of the steps will find
        rewriting = Rewriting(scope, poly)
        try:
            for _ in range(MAX_STEPS):
                atoms = [atom for atom in rewriting.poly.atoms if atom.args]
                if not any(rule(rewriting, atom) for atom in atoms for rule in rules):
                    break
                scope.session.spend(4 + len(rewriting.poly.terms) // 2)
        finally:
            del known[key]
        known[key] = rewriting
    return known[key]


def by_joining_logarithms(scope: Scope, goal: Term, effort: int) -> bool:
    """Compare the products of which both sides are the logarithms."""
    poly = side(goal)
    rows = [(monomial[0][0], c) for monomial, c in poly.terms.items() if monomial]
    is_sum = all(atom.op == "log" and ((atom, 1),) in poly.terms for atom, _ in rows) and len(rows) == len(
        poly.atoms
    )
    if not is_sum or sum(abs(c) for _, c in rows) > MAX_MULTIPLE:
        return False
    sides, laws = [call("exp", Poly.constant(poly.offset)), UNIT], []
    signs = [literal("gt", sides[0])]
    for atom, c in rows:
        for _ in range(abs(int(c.p))):
            laws.append(scope.axiom("log.product", sides[c < 0].term, atom.args[0]))
            sides[c < 0] *= decode(atom.args[0])
            signs += [literal("gt", decode(atom.args[0])), literal("gt", sides[c < 0])]
    claim = literal(goal.op, sides[0] - sides[1])
    return all(scope.prove(fact, effort) for fact in (claim, *signs)) and scope.follows(
        goal, claim, *signs, *laws, *logarithms.monotone(scope, *sides)
    )


def by_other_forms(scope: Scope, goal: Term, effort: int) -> bool:
    forms = (MERGED, EXPONENTIAL, APART) if len(goal.free) != 1 or goal.op == "eq" else (EXPONENTIAL,)
    return any(simplified(scope, side(goal), rules).proves(goal, effort - 1) for rules in forms)
