"""Calls z3 for those who only propose. The kernel makes its own calls."""

from __future__ import annotations

import time
from collections.abc import Container, Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache

import z3
from flint import fmpq
from z3 import Context

from ..clock import cpu_time

__all__ = ["Context", "Engine", "LinearEngine"]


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

    def values(self, names: Container[str]) -> dict[str, tuple[fmpq, fmpq]]:
        """c and ±r for each value c ± √r in the model. A number of higher degree is rounded."""
        model = self._solver.model()
        return {name.name(): _parts(model[name]) for name in model.decls() if name.name() in names}


class LinearEngine(Engine):
    """One solver for many queries, since to set one up takes longer than most of them do."""

    def __init__(self, context: Context, effort: int) -> None:
        super().__init__(context, True, effort)
        self.context = context
        self._unknowns: dict[str, tuple[z3.FuncDeclRef, bool]] = {}  # each with whether it is a Boolean

    @contextmanager
    def query(self) -> Iterator[None]:
        """What is asserted meanwhile is taken back. Declarations stay."""
        self._solver.push()
        try:
            yield
        finally:
            self._solver.pop()

    def declare(self, sorts: Iterable[tuple[str, str]]) -> None:
        """Names, each always with the same one of `Real` and `Bool`."""
        if new := [(name, sort) for name, sort in sorts if name not in self._unknowns]:
            self._solver.from_string("".join(f"(declare-const {name} {sort})" for name, sort in new))
        for name, sort in new:
            unknown = (z3.Bool if sort == "Bool" else z3.Real)(name, self.context)
            self._unknowns[name] = unknown.decl(), sort == "Bool"

    def model(self, names: Iterable[str]) -> list[fmpq]:
        """With 1 for true. z3's printer, or its Python classes, would take longer than solving."""
        model, context, values = self._solver.model(), self.context.ref(), []
        for name in names:
            unknown, is_boolean = self._unknowns[name]
            if not (value := z3.Z3_model_get_const_interp(context, model.model, unknown.ast)):
                text = "0"
            elif is_boolean:
                text = "1" if z3.Z3_get_bool_value(context, value) == z3.Z3_L_TRUE else "0"
            else:
                text = z3.Z3_get_numeral_string(context, value)
            values.append(_fraction(text))
        return values


@lru_cache(maxsize=1024)
def _fraction(text: str) -> fmpq:
    return fmpq(*map(int, text.split("/")))


def _rational(value: z3.ExprRef) -> fmpq:
    return _fraction(value.as_string())


def _parts(value: z3.ExprRef) -> tuple[fmpq, fmpq]:
    if not z3.is_algebraic_value(value):
        return _rational(value), fmpq(0)
    close = _rational(value.approx(20))
    if len(coefficients := value.poly()) != 3:
        return close, fmpq(0)
    c, b, a = map(_rational, coefficients)
    centre = -b / (2 * a)
    return centre, (centre * centre - c / a) * (1 if close > centre else -1)
