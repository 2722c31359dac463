"""The kernel's irrational numbers: Arb's balls, each with the constant that it encloses."""

from __future__ import annotations

import operator
from contextlib import suppress
from typing import Any

from flint import arb, ctx, fmpq

from ..errors import TooLarge
from ..terms.evaluate import Inexact, State, Undefined, Unsure
from ..terms.kinds import KINDS
from ..terms.term import Term, make, node, num
from .normal import polynomial
from .poly import Poly

PRECISIONS = (128, 1024, 8192)  # bits
MAX_ARGUMENT = 10**30  # of exp, gamma and the like


class Ball(Inexact):
    """An enclosure of the constant `term`."""

    outcomes = 512

    def __init__(self, ball: arb, term: Term) -> None:
        if not ball.is_finite():
            raise Unsure
        self.ball, self.term = ball, term

    @classmethod
    def of(cls, value: fmpq | Ball) -> Ball:
        return value if isinstance(value, Ball) else Ball(arb(value), num(value))

    @classmethod
    def enclosed(cls, ball: arb, term: Term) -> Ball:
        return cls(ball, term)

    @classmethod
    def apply(cls, op: str, *args: Any) -> Ball:
        term = make(op, tuple(Ball.of(a).term for a in args))
        balls = [Ball.of(a).ball for a in args]
        if op in ("add", "sub", "mul", "div"):
            return Ball(getattr(operator, "truediv" if op == "div" else op)(*balls), term)
        if op == "pi":
            return Ball(arb.pi(), term)
        if op not in ("log", "atan") and not abs(balls[-1]) < MAX_ARGUMENT:
            raise Unsure
        if op != "pow":
            if not (method := KINDS[op].arb):
                raise Unsure
            return Ball(getattr(balls[0], method)(), term)
        if isinstance(args[1], fmpq) and args[1].q == 1:
            return Ball(_integer_power(balls[0], int(args[1].p)), term)
        return cls(cls.apply("exp", cls.apply("mul", args[1], cls.apply("log", args[0]))).ball, term)

    @classmethod
    def compare(cls, left: Any, right: Any) -> int:
        difference = cls.apply("sub", left, right)
        if difference.ball > 0 or difference.ball < 0:
            return 1 if difference.ball > 0 else -1
        if _vanishes(difference.term):
            return 0
        raise Unsure

    def floor(self) -> fmpq:
        if not abs(self.ball) < MAX_ARGUMENT:
            raise Unsure
        nearest = (self.ball + fmpq(1, 2)).mid().floor().unique_fmpz()
        if nearest is None or not abs(self.ball - nearest) < 1:
            raise Unsure
        return fmpq(nearest - (self.compare(self, fmpq(nearest)) < 0))


def _integer_power(base: arb, exponent: int) -> arb:
    """By squaring, since Arb's own power of a ball around 0 is not a number."""
    if exponent <= 0:
        return 1 / _integer_power(base, -exponent) if exponent else arb(1)
    half = _integer_power(base, exponent // 2)
    return half * half * (base if exponent % 2 else 1)


def _vanishes(constant: Term) -> bool:
    """Whether a constant is 0 by its normal form, once (c^(1/q))^q is read as c, and log c by c's primes."""

    def lowered(atom: Term, power: int) -> Poly:
        if atom.op == "pow" and atom.args[0].op == atom.args[1].op == "num":
            base, exponent = atom.args[0].data, atom.args[1].data
            if base > 0 and exponent.p == 1:
                whole, rest = divmod(power, int(exponent.q))
                return (Poly.atom(atom) ** rest).scaled(base**whole)
        if (
            atom.op == "log"
            and atom.args[0].op == "num"
            and 0 < (r := atom.args[0].data)
            and r.height_bits() < 64
        ):
            primes = [*r.p.factor(), *((p, -n) for p, n in r.q.factor())]
            return Poly.total(Poly.atom(node("log", num(p))).scaled(fmpq(n)) for p, n in primes) ** power
        return Poly.monomial([(atom, power)])

    try:
        terms = polynomial(constant).terms if constant.size < 500 else {(): fmpq(1)}
        return not Poly.total(Poly.product(lowered(*f) for f in m).scaled(c) for m, c in terms.items()).terms
    except TooLarge:
        return False


def is_computed(formula: Term) -> bool:
    """Whether a closed formula evaluates to true. Proofs rest on this, so it decides no quantifier."""
    for bits in () if formula.free else PRECISIONS:
        with ctx.workprec(bits), suppress(Undefined, Unsure):
            return bool(State({}, Ball)(formula))
    return False
