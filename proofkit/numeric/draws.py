"""Seeded random values for variables: small, on the boundaries that a statement mentions, and huge."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np
from flint import fmpq

from ..terms.kinds.matrices import MATRICES
from ..terms.term import RANGED, Term, subterms, variables

T = TypeVar("T")

_STYLES = ("small", "positive", "unit", "positive", "wide", "mixed")
_ARRAY_STYLES = ("entries", "entries", "entries", "signs", "bits", "axis", "constant", "weights")


class Draws:
    def __init__(self, terms: Sequence[Term], seed: int) -> None:
        self.rng = np.random.default_rng(seed)
        self._uniform: list[float] = []
        parts = list(subterms(*terms))
        numbers = {(t.data.p, t.data.q) for t in parts if t.op == "num"}
        numbers |= {(t.args[0].data.p, t.args[1].data.p) for t in parts if _is_fraction(t)}
        self.constants = sorted({fmpq(0), fmpq(1), *(fmpq(p, q) for p, q in numbers)})
        limits = [limit for t in parts if t.op in RANGED for limit in t.args[1:3]]
        self.sizes = {s for v in variables(*terms) for size in v.data.shape for s in size.free}
        self.lengths = self.sizes.union(*(limit.free for limit in limits))
        self.indices = {v for t in parts if t.op == "read" for i in t.args[1:] for v in i.free}
        self.has_matrices = any(t.op in MATRICES for t in parts)  # long ones make products dear
        self.style = "small"

    def below(self, n: int) -> int:
        if not self._uniform:
            self._uniform = self.rng.random(512).tolist()
        return int(self._uniform.pop() * n)

    def pick(self, options: Sequence[T]) -> T:
        return options[self.below(len(options))]

    def restyle(self) -> None:
        self.style = self.pick(_STYLES)

    def scalar(self, variable: Term) -> fmpq:
        if self.has_matrices and variable in self.sizes:
            return fmpq(self.pick((0, 1, 1, 2, 2, 2, 2, 3, 3)))
        if variable in self.lengths or variable in self.indices:
            return fmpq(
                self.pick(
                    (0, 0, 1, 1, 2, 2, 2, 3, 3, 3, 4, 5, 8 if variable in self.sizes else self.below(40))
                )
            )
        return self.number(variable.data.integer)

    def number(self, integer: bool) -> fmpq:
        style = self.pick(_STYLES[:5]) if self.style == "mixed" else self.style
        sign = 1 if style in ("positive", "unit") or self.below(2) else -1
        if not self.below(5):
            near = self.pick(self.constants) * (sign if self.below(2) else 1)
            if integer:
                return fmpq(near.floor() + self.below(3) - 1)
            return near + self.pick((0, 0, 1, -1)) * fmpq(1, 10 ** self.pick((1, 3, 9)))
        if style == "wide" and self.below(3):
            scale = fmpq(10) ** self.pick((1, 2, 3, 4, 6, 9, 15, 30))
            return sign * (1 + self.below(9)) * (scale if integer or self.below(2) else 1 / scale)
        if integer:
            return fmpq(sign * self.below(self.pick((4, 8, 40))))
        if style == "unit":
            bottom = self.pick((2, 3, 4, 10, 100))
            return fmpq(self.below(bottom + 1), bottom)
        return fmpq(sign * self.below(self.pick((4, 8, 30))), self.pick((1, 1, 2, 3, 10)))

    def regular(self, size: int) -> list[fmpq]:
        """Entries that follow a power of the position, or a geometric sequence, in short numerals."""
        positions = np.arange(1.0, size + 1)
        exponent = self.pick((0, -0.5, -1, -0.5, -1, -2, 1, None))
        values = 0.8 ** np.minimum(positions, 40) if exponent is None else positions**exponent
        entries = [fmpq(round(x * 10**6), 10**6) for x in values[:: self.pick((1, 1, 1, -1))].tolist()]
        total = sum(entries, fmpq(0))
        match self.below(6):
            case 0:
                return [x * (-1) ** n for n, x in enumerate(entries)]
            case 1:
                return [x / total for x in entries]
        return entries

    def array(self, integer: bool, shape: Sequence[int], style: str | None = None) -> list[Any]:
        style = style or self.pick(_ARRAY_STYLES)
        size = shape[0]
        if len(shape) > 1:
            return [self.array(integer, shape[1:], style) for _ in range(size)]
        if style in ("signs", "bits"):
            return [fmpq(self.pick((1, -1 if style == "signs" else 0))) for _ in range(size)]
        if style == "axis":
            axis = self.below(size)
            return [fmpq(int(n == axis)) for n in range(size)]
        if style == "constant":
            return [self.number(integer)] * size
        if style == "weights" and not integer:
            weights = [1 + self.below(9) for _ in range(size)]
            return [fmpq(w, sum(weights)) for w in weights]
        return [self.number(integer) for _ in range(size)]


def _is_fraction(term: Term) -> bool:
    return term.op == "div" and all(a.op == "num" and a.data.q == 1 and a.data != 0 for a in term.args)
