"""Rewriting a polynomial by known equations, keeping the evidence that its value has not changed."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from ...kernel.certificate import Product
from ...kernel.logic import LITERALS, literal, negate, side
from ...kernel.normal import normal, polynomial
from ...kernel.poly import Monomial, Poly, decode, is_integer
from ...terms.term import Term, conjuncts, substitute, var
from ..algebra import ENTRIES, closed_parts, coefficients, cofactor, replace, root_degree
from ..scope import Scope
from .signs import quickly

HOLE = var("?hole")
MAX_REWRITES = 40


class Rewriting:
    """`poly` equals the polynomial that it started as, by linear arithmetic from `evidence`."""

    def __init__(self, scope: Scope, poly: Poly) -> None:
        self.scope, self.poly = scope, poly
        self.evidence: list[Term] = []

    def reduce(self, equation: Term, lead: Monomial) -> bool:
        """Subtract the multiple of the equation that removes what its monomial `lead` divides."""
        multiple = cofactor(self.poly, lead).scaled(1 / side(equation).terms[lead])
        if not multiple.terms:
            return False
        self.evidence.append(self.scope.derive(Product((equation,), multiple.term)))
        self.poly -= multiple * side(equation)
        return True

    def put(self, atom: Term, value: Poly, *reasons: Term) -> bool:
        """Replace the atom everywhere, given facts from which it equals the value."""
        context = replace(self.poly.term, atom, HOLE)
        equation = literal("eq", Poly.atom(atom) - value)
        if HOLE not in context.free or not self.scope.follows(equation, *reasons):
            return False
        result = polynomial(replace(context, HOLE, value.term))
        change = literal("eq", self.poly - result)
        if not self.scope.follows(
            change, equation, self.scope.axiom("equals", HOLE, context, atom, value.term)
        ):
            return False
        self.evidence.append(change)
        self.poly = result
        return True

    def proves(self, goal: Term, effort: int) -> bool:
        """Prove the literal whose polynomial this started as."""
        simpler = literal(goal.op, self.poly)
        if simpler is goal or not self.scope.prove(simpler, effort):
            return False
        return self.scope.follows(goal, simpler, *self.evidence)


def branch_test(atom: Term) -> Term:
    """The condition that picks the piece of a piecewise atom."""
    if atom.op == "indicator":
        return atom.args[0]
    first = decode(atom.args[0])
    return literal("ge", first - decode(atom.args[1]) if atom.op == "max" else first)


def _decided(rewriting: Rewriting, atom: Term) -> bool:
    """Replace an indicator, a count, or the size of one number, where its value is plain."""
    scope = rewriting.scope
    if atom.op == "indicator":
        for value, test in ((1, atom.args[0]), (0, negate(atom.args[0]))):
            if quickly(scope, test):
                return rewriting.put(atom, Poly.constant(value), test, scope.axiom("indicator", atom.args[0]))
    elif atom.op == "sum" and atom.args[4].op == "num":
        length = decode(atom.args[2]) - decode(atom.args[1])
        if quickly(scope, test := literal("ge", length)):
            return rewriting.put(atom, length, test, scope.axiom("count", *atom.args[:3]))
    elif atom.op in ("abs", "relu") and not atom.height and len(decode(atom.args[0]).terms) == 1:
        return _piece(rewriting, atom, quickly)
    return False


def _piece(rewriting: Rewriting, atom: Term, shown: Callable[[Scope, Term], bool]) -> bool:
    """Replace abs, relu or max by the piece that applies."""
    scope, first = rewriting.scope, decode(atom.args[0])
    other = {"abs": -first, "relu": Poly({}), "max": decode(atom.args[-1])}[atom.op]
    for value, difference in ((first, first - other), (other, other - first)):
        if shown(scope, test := literal("ge", difference)):
            return rewriting.put(atom, value, test, scope.axiom(f"{atom.op}.cases", *atom.args))
    return False


def _fixed(rewriting: Rewriting, atom: Term) -> bool:
    """Replace a variable or entry that is known to be a constant, or an index known to be another."""
    for fact in rewriting.scope.literals_with(((atom, 1),)):
        if fact.op == "eq" and len(parts := coefficients(side(fact), atom)) == 2 and parts[1].is_constant:
            value = parts[0].scaled(-1 / parts[1].offset)
            earlier = atom.op == "var" and atom.data.serial and is_integer(value.term)
            earlier = earlier and all(a.op == "var" and _age(a) < _age(atom) for a in value.atoms)
            # Two atoms that differ only in the names of equal numbers become one.
            twin = value.term.op == atom.op == "var" and _age(value.term) < _age(atom)
            twin = twin and any(
                polynomial(substitute(a, {atom: value.term})).term in rewriting.poly.atoms
                for a in rewriting.poly.atoms
                if a is not atom and atom in a.free
            )
            if value.is_constant or earlier or twin:
                return rewriting.put(atom, value, fact)
    return False


def renamings(scope: Scope, equation: Term) -> Iterator[Term]:
    """What has been assumed of a variable, said of the one that it has turned out to equal."""
    poly = side(equation)
    if not all(atom.op == "var" for atom in poly.atoms):
        return
    old = max(poly.atoms, key=_age)
    parts = coefficients(poly, old)
    if len(parts) != 2 or not parts[1].is_constant:
        return
    new = parts[0].scaled(-1 / parts[1].offset).term
    for fact in (f for s in scope.chain for f in conjuncts(s.given) if f.op in LITERALS):
        if any(old in atom.free and atom is not old for atom in side(fact).atoms):
            renamed = normal(substitute(fact, {old: new}))
            if scope.follows(renamed, fact, equation, scope.axiom("equals", old, fact, old, new)):
                yield renamed


def _age(variable: Term) -> tuple[bool, bool, int, str]:
    """Least is known of an arbitrary index, then of a witness, so these are the ones to replace."""
    name, _, _, serial = variable.data
    return name == "?", name.startswith("?"), serial, name


def _squared_size(scope: Scope, atom: Term) -> Term | None:
    """The fact that |x|² = x²."""
    size, inner = Poly.atom(atom), decode(atom.args[0])
    fact, cases = literal("eq", size * size - inner * inner), []
    for value in (inner, -inner):
        case = scope.assuming(equation := literal("eq", size - value))
        if not case.follows(fact, case.derive(Product((equation,), (size + value).term))):
            return None
        cases.append(case.discharge(fact))
    return fact if scope.follows(fact, scope.axiom("abs.cases", *atom.args), *cases) else None


def _lower_power(rewriting: Rewriting, atom: Term, power: int) -> bool:
    """Use y² = 1, (√x)² = x, or |x|² = x²."""
    scope, degree = rewriting.scope, root_degree(atom)
    is_even = all(dict(m).get(atom, 0) % 2 == 0 for m in rewriting.poly.terms)
    if (
        atom.op == "abs"
        and is_even
        and not atom.height
        and (square := _squared_size(scope, atom)) is not None
    ):
        scope.offer(square)
        return rewriting.reduce(square, ((atom, 2),))
    for n in range(2, power + 1):
        for fact in scope.literals_with(((atom, n),)):
            if fact.op == "eq" and (n == degree or side(fact).atoms == (atom,)):
                lead = ((atom, n),)
                if all(dict(m).get(atom, 0) < n for m in side(fact).terms if m != lead):
                    return rewriting.reduce(fact, lead)
    return False


def tidy(scope: Scope, poly: Poly) -> Rewriting:
    """Remove what the nearest facts decide. Goals and facts are tidied alike, so nothing is lost."""
    rewriting = Rewriting(scope, poly)
    for _ in range(MAX_REWRITES):
        if not any(_decided(rewriting, part) for part in closed_parts(rewriting.poly.term)):
            break
    return rewriting


def simplify(scope: Scope, poly: Poly) -> Rewriting:
    """Apply the equations that can only make things simpler."""
    rewriting = Rewriting(scope, poly)

    def step() -> bool:
        parts = closed_parts(rewriting.poly.term)
        return (
            any(_decided(rewriting, part) for part in parts)
            or any(_fixed(rewriting, part) for part in parts if part.op in ("var", *ENTRIES))
            or any(
                _piece(rewriting, part, lambda scope, test: scope.prove(test, 0))
                for part in reversed(parts)
                if part.op in ("abs", "relu", "max")
            )
            or any(_lower_power(rewriting, a, n) for m in rewriting.poly.terms for a, n in m if n > 1)
        )

    for _ in range(MAX_REWRITES):
        if not step():
            break
    return rewriting
