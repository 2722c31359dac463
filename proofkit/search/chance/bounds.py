"""Suggests fixed bounds on a random term, from the facts and from its form."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice, product

from ...kernel.axioms.averages import test_of
from ...kernel.logic import LITERALS, side
from ...kernel.normal import polynomial
from ...kernel.poly import UNIT, Poly, decode
from ...terms.laws import chances
from ...terms.space import OUTCOME, Frame
from ...terms.term import Term, node, subterms
from ..algebra import coefficients, is_closed, literals, root_degree
from ..scope import Scope
from .facts import sure_facts
from .frames import is_leaf, opened, random_variables
from .matching import guesses, put
from .premises import WITNESSES

MAX_BOUNDS = 3


def stated_bounds(scope: Scope, atom: Term, upper: bool, may_be_random: bool = False) -> Iterator[Poly]:
    """What some fact would put on that side of the atom, were its conditions met."""
    given = [*sure_facts(scope), *(outer.given for outer in scope.chain)]
    for fact in dict.fromkeys(t for t in subterms(*given) if t.op in LITERALS):
        test = test_of(fact)
        said = opened(test)[1] if test is not None and test.op == "almost" else fact
        for part in literals(said):
            for pattern in side(part).atoms:
                if (
                    _is_like(pattern, atom)
                    and len(parts := coefficients(side(part), pattern)) == 2
                    and parts[1].is_constant
                ) and (part.op == "eq" or said.op == "or" or (parts[1].offset < 0) == upper):
                    variables = sorted(v for v in pattern.free if v.data.name == "#" and not v.data.shape)
                    for values in [*islice(guesses(variables, pattern, atom), MAX_BOUNDS), {}]:
                        bound = put(parts[0].scaled(-1 / parts[1].offset).term, values)
                        if is_closed(bound) and (may_be_random or OUTCOME not in bound.free):
                            yield decode(bound)


def _is_like(pattern: Term, atom: Term) -> bool:
    if pattern.op == atom.op == "apply":
        return pattern.args[0] is atom.args[0]
    return pattern is atom or (
        pattern.op == atom.op != "var"
        and bool(random_variables(atom))
        and random_variables(pattern) == random_variables(atom)
    )


def bounds(scope: Scope, frame: Frame, term: Poly, upper: bool) -> list[Poly]:
    """Fixed terms that may well bound this one. They are only suggested."""
    found = list(stated_bounds(scope, term.term, upper)) if len(term.terms) == 1 else []
    for test in (t for t in subterms(*sure_facts(scope)) if t.op == "almost" and is_closed(t)):
        if (said := opened(test)[1]).op == "ge" and term.term.op == "poly":
            gap = side(said).scaled(abs(term.ordered[0][1] / side(said).terms.get(term.ordered[0][0], 1)))
            found.append(term + gap if upper else term - gap)
    options = []
    for monomial, c in term.terms.items():
        random = [f for f in monomial if frame.x in f[0].free]
        fixed = Poly.monomial((f for f in monomial if f not in random), c)
        if not random:
            options.append([fixed])
        elif len(random) == 1 and random[0][1] == 1 and fixed.is_constant:
            options.append([fixed * b for b in _of_atom(scope, frame, random[0][0], upper == (c > 0))])
        elif len(random) == 1 and fixed.is_constant:
            (atom, power), is_far = random[0], upper == (c > 0)
            ends = (b**power for high in (True, False) for b in _of_atom(scope, frame, atom, high)[:1])
            options.append([fixed * b for b in (*ends, Poly({}))[:: 1 if is_far else -1]])
        else:
            options.append([Poly({})] if upper != (c > 0) else [])
    found += map(Poly.total, islice(product(*options), MAX_BOUNDS))
    return list({b.term: b for b in found if frame.x not in b.term.free}.values())


def _of_atom(scope: Scope, frame: Frame, atom: Term, upper: bool) -> list[Poly]:
    found, op = list(stated_bounds(scope, atom, upper)), atom.op
    if atom is frame.x and frame.law.op == "uniform":
        found.append(polynomial(frame.law.args[upper]))
    if atom is frame.x and (values := [value for value, _ in chances(frame.law)]):
        found.append(polynomial(values[upper]))
    if op in ("inv", "log", "exp"):
        inner = bounds(scope, frame, decode(atom.args[0]), upper != (op == "inv"))
        found += (polynomial(node(op, b.term)) for b in inner if b.terms or op == "exp")
    if op == "max" and not upper:
        found += (decode(arg) for arg in atom.args if frame.x not in arg.free)
    if op == "indicator" and upper:
        found.append(UNIT)
    if not upper and (op in ("inv", "abs", "relu", "exp", "indicator", "sum") or root_degree(atom)):
        found.append(Poly({}))
    if is_leaf(atom):
        sizes = (*stated_bounds(scope, polynomial(node("abs", atom)).term, True),)
        found += (size if upper else -size for size in sizes)
    return found


def _witnesses(scope: Scope, goal: Term) -> list[Term]:
    """For a term to be almost surely on one side of some number."""
    if (test := test_of(goal.args[1])) is None or test.op != "almost":
        return []
    frame, said = opened(test)
    rest, *weight = coefficients(side(said), goal.args[0]) if said.op == "ge" else [UNIT]
    if len(weight) != 1 or not weight[0].is_constant:
        return []
    return [b.term for b in bounds(scope, frame, rest.scaled(-1 / weight[0].offset), weight[0].offset > 0)]


WITNESSES.append(_witnesses)
