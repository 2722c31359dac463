"""Calls z3 for those who only propose. The kernel makes its own calls."""

from __future__ import annotations

import time
from collections.abc import Container

import z3
from flint import fmpq
from z3 import Context

from ..clock import cpu_time

__all__ = ["Context", "Engine"]


class Engine:
    """A solver, linear or else nlsat. What it answers can depend on what its context has seen."""

    def __init__(
        self, context: Context, linear: bool, effort: int, seconds: float = 10**6, cores: bool = False
    ) -> None:
        self._solver = z3.SimpleSolver(ctx=context) if linear else z3.Tactic("qfnra-nlsat", context).solver()
        self._solver.set(rlimit=effort, unsat_core=cores)
        self._deadline = cpu_time() + seconds
        # Without the option in the text itself, z3's parser drops the names and every core is empty.
        self._options = "(set-option :produce-unsat-cores true)" if cores else ""

    def satisfiable(self, text: str) -> bool | None:
        """Of SMT-LIB declarations and assertions, with those before them. None if z3 cannot tell."""
        self._solver.from_string(self._options + text)
        while True:  # z3's timeout is in wall time, which a pause or a loaded machine may have used up
            seconds, start = max(self._deadline - cpu_time(), 0), time.monotonic()
            self._solver.set(timeout=int(1000 * seconds) + 1)
            if (answer := self._solver.check()) != z3.unknown:
                return bool(answer == z3.sat)
            if time.monotonic() - start < seconds or cpu_time() >= self._deadline:
                return None

    def core(self) -> list[str]:
        """The names of some assertions that contradict each other."""
        return [name.decl().name() for name in self._solver.unsat_core()]

    def model(self) -> str:
        """As SMT-LIB text."""
        return str(self._solver.model().sexpr())

    def values(self, names: Container[str]) -> dict[str, tuple[fmpq, fmpq]]:
        """c and ±r for each value c ± √r in the model. A number of higher degree is rounded."""
        model = self._solver.model()
        return {name.name(): _parts(model[name]) for name in model.decls() if name.name() in names}


def _rational(value: z3.ExprRef) -> fmpq:
    return fmpq(*map(int, value.as_string().split("/")))


def _parts(value: z3.ExprRef) -> tuple[fmpq, fmpq]:
    if not z3.is_algebraic_value(value):
        return _rational(value), fmpq(0)
    close = _rational(value.approx(20))
    if len(coefficients := value.poly()) != 3:
        return close, fmpq(0)
    c, b, a = map(_rational, coefficients)
    centre = -b / (2 * a)
    return centre, (centre * centre - c / a) * (1 if close > centre else -1)
