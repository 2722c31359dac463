"""Asks z3 for a point that meets an unrolled formula of algebraic functions."""

from __future__ import annotations

from functools import cache, partial

from flint import fmpq

from ..clock import cpu_time
from ..terms.evaluate import Point, Unsure
from ..terms.kinds.functions import FUNCTIONS
from ..terms.term import Term, node, num, subterms
from ..terms.text import fill
from .engine import Context, Engine
from .isolation import isolated

MAX_POWER = 12
_UNSATISFIABLE, _SATISFIABLE = range(2)

_NAMES = {"add": "+", "sub": "-", "neg": "-", "mul": "*", "lt": "<", "le": "<=", "ge": ">=", "gt": ">"}
_NAMES |= {"eq": "=", "ne": "distinct", "and": "and", "or": "or", "ite": "ite"}
_PIECEWISE = ("abs", "relu", "max", "min", "sign", "ceil")


def _is_algebraic(term: Term) -> bool:
    if term.op == "pow":
        exponent = term.args[1]
        return exponent.op == "num" and max(abs(exponent.data.p), exponent.data.q) <= MAX_POWER
    return term.op in (*_NAMES, *_PIECEWISE, "num", "var", "div", "sqrt", "floor", "true", "false")


def beyond_algebra(formula: Term) -> list[Term]:
    return [part for part in subterms(formula) if not _is_algebraic(part)]


class _Encoding:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self.names: dict[Term, str] = {}

    def name(self, term: Term) -> str:
        if term not in self.names:
            self.names[term] = self._text(term)
        return self.names[term]

    def _unknown(self, sort: str) -> str:
        self.lines.append(f"(declare-const x{len(self.lines)} {sort})")
        return f"x{len(self.lines) - 1}"

    def _defined(self, text: str, sort: str = "Real") -> str:
        self.lines.append(f"(define-fun x{len(self.lines)} () {sort} {text})")
        return f"x{len(self.lines) - 1}"

    def _root(self, base: str, degree: int) -> str:
        root = self._unknown("Real")
        self.lines.append(f"(assert (and (>= {root} 0.0) (= (* {' '.join([root] * degree)}) {base})))")
        return root

    def _quotient(self, top: str, bottom: str) -> str:
        self.lines.append(f"(assert (distinct {bottom} 0.0))")
        return self._defined(f"(/ {top} {bottom})")

    def _text(self, term: Term) -> str:
        op = term.op
        if not _is_algebraic(term):
            raise Unsure
        if op in _PIECEWISE:
            return self.name(fill(FUNCTIONS[op].meaning or "", *term.args))
        args = [self.name(arg) for arg in term.args]
        match op:
            case "true" | "false":
                return op
            case "num":
                size = f"(/ {abs(term.data.p)}.0 {term.data.q}.0)"
                return size if term.data >= 0 else f"(- {size})"
            case "var":
                return f"(to_real {self._unknown('Int')})" if term.data.integer else self._unknown("Real")
            case "floor":
                floor = f"(to_real {self._unknown('Int')})"
                self.lines.append(f"(assert (and (<= {floor} {args[0]}) (< {args[0]} (+ {floor} 1.0))))")
                return floor
            case "div":
                return self._quotient(*args)
            case "sqrt":
                return self._root(args[0], 2)
            case "pow":
                top, bottom = int(term.args[1].data.p), int(term.args[1].data.q)
                base = args[0] if bottom == 1 else self._root(args[0], bottom)
                power = self._defined(f"(* 1.0 1.0 {' '.join([base] * abs(top))})")
                return power if top >= 0 else self._quotient("1.0", power)
        sort = "Real" if op in ("add", "sub", "neg", "mul", "ite") else "Bool"
        return self._defined(f"({_NAMES[op]} {' '.join(args)})", sort)


@cache
def _context() -> Context:
    return Context()


def model(formula: Term, effort: int, deadline: float) -> tuple[Point | None, bool]:
    """A point if z3 finds one within `effort` steps, and whether it has shown that there is none."""
    encoding, unknowns = _Encoding(), sorted(formula.free)
    assertion = f"(assert {encoding.name(formula)})"
    names = [encoding.names[v].removeprefix("(to_real ").rstrip(")") for v in unknowns]
    seconds = max(deadline - cpu_time(), 0.001)
    # nlsat can crash when its limit stops it among algebraic numbers. A copy also leaves the context unused.
    ask = partial(_ask, "".join([*encoding.lines, assertion]), names, effort, seconds, _context())
    if not (answer := isolated(ask, seconds)) or answer[0] == _UNSATISFIABLE:
        return None, bool(answer)
    numbers = [fmpq(p, q) for p, q in zip(answer[1::2], answer[2::2], strict=True)]
    return dict(zip(unknowns, map(_value, numbers[::2], numbers[1::2]), strict=True)), False


def _ask(text: str, names: list[str], effort: int, seconds: float, context: Context) -> list[int] | None:
    """The verdict, and then the numerators and denominators of two rationals for each name."""
    engine = Engine(context, False, effort, seconds)
    if not (answer := engine.satisfiable(text)):
        return None if answer is None else [_UNSATISFIABLE]
    values = engine.values(names)
    numbers = (x for name in names for x in values.get(name, (fmpq(0), fmpq(0))))
    return [_SATISFIABLE, *(int(n) for x in numbers for n in (x.p, x.q))]


def _value(centre: fmpq, square: fmpq) -> fmpq | Term:
    if not square:
        return centre
    radius = node("pow", num(abs(square)), num(fmpq(1, 2)))
    if centre:
        return node("add" if square > 0 else "sub", num(centre), radius)
    return radius if square > 0 else node("neg", radius)
