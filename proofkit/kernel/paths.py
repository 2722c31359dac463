"""Evaluation at values that are left unknown. It is repeated for each way in which the comparisons can go.

Whatever the unknowns are, one of these paths is the evaluation at those values. So a result that occurs
only on paths whose conditions conflict never occurs.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Any

from flint import fmpq

from ..errors import TooLarge
from ..terms.evaluate import Point, State, Undefined, Unsure
from ..terms.kinds.functions import FUNCTIONS
from ..terms.signatures import Signature
from ..terms.term import FALSE, TRUE, Term, node, num, substitute, subterms, var
from ..terms.text import N, X, Y, template
from ..terms.values.evaluator import Numbers
from ..terms.values.maps import at_arguments, is_recurrence, recurs_after
from .axioms.functions import FORMULAS
from .linear import contradiction
from .logic import conjoin, disjoin, literal, negate, side
from .normal import normal, polynomial
from .poly import Poly, decode
from .solver import unsatisfiable

MAX_PATHS = 160
MAX_UNKNOWNS = 16
MAX_MONOMIALS = 300
MAX_AHEAD = 8  # steps of a recurrence that are taken from an unknown place
LINEAR_WORK = 600
SOLVER_ATOMS, SOLVER_DEGREE, SOLVER_EFFORT = 14, 4, 150_000

_KINKS = ("abs", "relu", "max", "min", "sign")
# The axioms that are taken of each atom. Those of a root and of an even power are added in `_facts`.
_FACTS = {
    **{op: (f"{op}.cases",) for op in ("abs", "relu", "max")},
    **{op: (f"{op}.bounds",) for op in ("floor", "sin", "cos", "erf")},
    "exp": ("exp.positive", "exp.tangent", "exp.small"),
    "log": ("log.tangent", "log.sign"),
    "pow": ("pow.positive", "pow.large", "pow.small", "pow.zeroth"),
    "inv": ("inverse", "inverse.sign"),
}


@dataclass(frozen=True, eq=False)
class Symbol:
    """A number that depends on unknowns."""

    poly: Poly

    def floor(self) -> fmpq:
        raise Unsure


def _number(poly: Poly) -> fmpq | Symbol:
    if len(poly.terms) > MAX_MONOMIALS:
        raise Unsure
    return poly.offset if poly.is_constant else Symbol(poly)


def _without_roots(poly: Poly) -> Poly:
    """(√x)² is x, since the evaluation has found the root defined."""

    def lowered(atom: Term, power: int) -> Poly:
        if power < 2 or atom.op != "pow" or atom.args[1] is not num(fmpq(1, 2)):
            return Poly.monomial([(atom, power)])
        return _without_roots(decode(atom.args[0]) ** (power // 2) * Poly.atom(atom) ** (power % 2))

    if not any(atom.op == "pow" for atom in poly.atoms):
        return poly
    return Poly.total(Poly.product(lowered(*factor) for factor in m).scaled(c) for m, c in poly.terms.items())


def _is_linear(condition: Term) -> bool:
    return all(not m or (len(m) == 1 == m[0][1] and m[0][0].op == "var") for m in side(condition).terms)


class Path:
    """One way through an evaluation, and the arithmetic of symbols over the kernel's `balls`."""

    outcomes = 32

    def __init__(self, balls: Numbers, choices: list[bool], waiting: list[list[bool]]) -> None:
        self.balls, self._choices, self._waiting = balls, choices, waiting
        self.conditions: list[Term] = []  # in the order in which they were met
        self.enclosures: list[Term] = []  # of the irrational constants in them
        self.result: Any = None  # or `Undefined` or `Unsure` itself
        self.forks_at_kinks = False
        self._taken = self._unknowns = 0

    def unknown(self, integer: bool, shape: Sequence[int], name: str | None = None) -> Any:
        """A new one, unless it has a name."""
        if shape:
            return [self.unknown(integer, shape[1:], name and f"{name}[{n}]") for n in range(shape[0])]
        self._unknowns += name is None
        if self._unknowns > MAX_UNKNOWNS:
            raise Unsure
        return Symbol(Poly.atom(var(name or f"?u{self._unknowns}", integer, serial=1)))

    def poly(self, number: Any) -> Poly:
        if type(number) is fmpq:
            return Poly.constant(number)
        if type(number) is Symbol:
            return number.poly
        found, is_modest = _without_roots(polynomial(number.term)), abs(number.ball) < 2**60
        middle = (
            (number.ball.mid() * 2**20).floor().unique_fmpz() if is_modest else None
        )  # or FLINT may crash
        if middle is not None and abs(number.ball * 2**20 - middle) < 2:
            low, high = (Poly.constant(fmpq(middle + n, 2**20)) for n in (-2, 2))
            self.enclosures += [literal("ge", found - low), literal("ge", high - found)]
        return found

    def branch(self, condition: Term) -> bool:
        if condition is TRUE or condition in self.conditions:
            return True
        if condition is FALSE or negate(condition) in self.conditions:
            return False
        known = [*filter(_is_linear, self.conditions)] if _is_linear(condition) else []
        for answer, other in ((True, negate(condition)), (False, condition)):
            if contradiction([*known, other, *_facts(other.args[0])], LINEAR_WORK) is not None:
                return answer
        if self._taken == len(self._choices):
            self._waiting.append([*self._choices, False])
            self._choices.append(True)
        self._taken += 1
        self.conditions.append(condition if (answer := self._choices[self._taken - 1]) else negate(condition))
        return answer

    def holds(self, relation: str, left: Any, right: Any) -> bool:
        if relation in ("lt", "le"):
            relation, left, right = "gt" if relation == "lt" else "ge", right, left
        return self.branch(literal(relation, self.poly(left) - self.poly(right)))

    def compare(self, left: Any, right: Any) -> int:
        if Symbol not in (type(left), type(right)):
            return self.balls.compare(left, right)
        return 1 if self.holds("gt", left, right) else -self.holds("lt", left, right)

    def apply(self, op: str, *args: Any) -> Any:
        """Where a term is defined it has the value of its normal form."""
        if Symbol not in map(type, args):
            return self.balls.apply(op, *args)
        polys = [*map(self.poly, args)]
        match op:
            case "add" | "sub":
                return _number(polys[0] + polys[1] if op == "add" else polys[0] - polys[1])
            case "mul":
                return _number(_without_roots(polys[0] * polys[1]))
            case "pow" if type(args[0]) is fmpq and args[0] and (shift := polys[1].offset).q == 1:
                rest = polynomial(node("pow", polys[0].term, (polys[1] - Poly.constant(shift)).term))
                return _number(rest * polynomial(node("pow", polys[0].term, num(shift))))
            case "pow" if type(args[1]) is fmpq and abs(args[1].p) > 12:
                raise Unsure
        return _number(_without_roots(polynomial(node(op, *(p.term for p in polys)))))

    def enclosed(self, ball: Any, term: Term) -> Any:
        return self.balls.enclosed(ball, term)

    def limiting(self, state: Any, term: Term) -> Any:
        raise Unsure

    integral = average = limiting


class Symbolic(State):
    """A state on a path. `rule` gives what is said of all numbers or arrays there."""

    __slots__ = ("path", "root", "rule")

    def __init__(self, outer: State, path: Path, rule: Callable[[Symbolic, Term], Any]) -> None:
        super().__init__({}, path, outer.meter)
        self.values, self.path, self.rule = dict(outer.values), path, rule
        self.root: State = outer.root if isinstance(outer, Symbolic) else outer  # where the path began

    def child(self, values: Point, inexact: Numbers | None = None) -> State:
        if inexact is not None:
            return super().child(values, inexact)
        inner = Symbolic(self, self.path, self.rule)
        inner.values, inner.outcomes, inner.calls = values, self.outcomes, self.calls
        return inner

    def decide(self, term: Term) -> Any:
        return self.rule(self, term)

    def holds(self, relation: str, left: Any, right: Any) -> bool:
        if Symbol not in (type(left), type(right)):
            with suppress(Unsure):
                return super().holds(relation, left, right)
        return self.path.holds(relation, left, right)

    def function(self, term: Term, args: list[Any]) -> Any:
        """A kink stays an atom, which saves a fork."""
        if Symbol not in map(type, args) or (self.path.forks_at_kinks and term.op in _KINKS):
            return super().function(term, args)
        is_natural = term.op == "pow" and type(args[1]) is fmpq and args[1].q == 1 and args[1] >= 0
        inner = self.child(dict(zip((X, Y), args, strict=False)))
        if (domain := FUNCTIONS[term.op].domain) is None:
            raise Unsure
        if not (is_natural or inner(template(domain))):
            raise Undefined(term)
        return self.path.apply(term.op, *args)

    def sizes(self, shape: Sequence[Term]) -> list[int]:
        found = [self(size) for size in shape]
        if not all(type(n) is fmpq and n.q == 1 and 0 <= n <= MAX_UNKNOWNS for n in found):
            raise Unsure
        return [int(n.p) for n in found]

    def call(self, function: Term, arguments: list[Any]) -> Any:
        """A recurrence is followed back to just before an unknown place, and its value there is unknown."""
        value, (place, *rest) = self.values.get(function), arguments
        if not (isinstance(value, Term) and is_recurrence(value) and type(place) is Symbol):
            return super().call(function, arguments)
        if place.poly.offset > MAX_AHEAD or (start := recurs_after(value)) is None:
            raise Unsure
        if place.poly.offset >= 0 or self.holds("le", place, start):
            return at_arguments(self, value, arguments)
        if not all(type(argument) is fmpq for argument in rest):
            raise Unsure
        result = Signature.of(function).result
        name = f"?{function.digest.hex()}({place.poly.term.digest.hex()}, {rest})"
        return self.path.unknown(result.op == "integers", self.sizes(result.args), name)


def explore(
    state: State, question: Callable[[Symbolic], Any], rule: Callable[[Symbolic, Term], Any]
) -> Iterator[Path]:
    waiting: list[list[bool]] = [[]]
    for _ in range(MAX_PATHS):
        path = Path(state.inexact, waiting.pop(), waiting)
        try:
            path.result = question(Symbolic(state, path, rule))
        except Undefined:
            path.result = Undefined
        except (Unsure, TooLarge):
            path.result = Unsure
        state.meter.work += 10 + 5 * len(path.conditions)
        yield path
        if not waiting:
            return
    rest = Path(state.inexact, [], [])
    rest.result = Unsure
    yield rest


@cache
def _facts(term: Term) -> tuple[Term, ...]:
    """What is true of one part of a normal formula, in the total reading."""
    if term.op == "poly":
        squares = (m for m in polynomial(term).terms if m and all(power % 2 == 0 for _, power in m))
        return tuple(literal("ge", Poly.monomial(m)) for m in squares)
    names, values = _FACTS.get(term.op, ()), dict(zip((X, Y), term.args, strict=False))
    if term.op == "pow" and (exponent := term.args[1]).op == "num" and exponent.data.p == 1:
        names, values = ("root",), {X: term.args[0], N: num(exponent.data.q)}
    return tuple(normal(substitute(template(FORMULAS[name]), values)) for name in names)


def _with_facts(formulas: Sequence[Term]) -> tuple[Term, ...]:
    return tuple(dict.fromkeys([*formulas, *(fact for part in subterms(*formulas) for fact in _facts(part))]))


def plainly_conflicts(path: Path) -> bool:
    return contradiction(_with_facts([*path.conditions, *path.enclosures]), LINEAR_WORK) is not None


def all_conflict(paths: Sequence[Path]) -> bool:
    """By nlsat, which is asked only small questions."""
    facts = _with_facts([disjoin(conjoin([*path.conditions, *path.enclosures]) for path in paths)])
    sides = [side(part) for part in subterms(*facts) if part.op in ("gt", "ge", "eq", "ne")]
    degree = max((sum(power for _, power in m) for poly in sides for m in poly.terms), default=0)
    is_small = degree <= SOLVER_DEGREE and len({a for poly in sides for a in poly.atoms}) <= SOLVER_ATOMS
    return is_small and unsatisfiable(facts, SOLVER_EFFORT)


def denial(path: Path) -> Term:
    """That no values take this path. Each condition guards the later ones, as it did on the path."""
    *premises, last = path.conditions or [TRUE]
    formula = negate(last)
    for premise in reversed(premises):
        formula = node("implies", premise, formula)
    return formula
