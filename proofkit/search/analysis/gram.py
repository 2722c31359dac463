"""Finds a positive semidefinite matrix that meets linear equations, in floats, and its range."""

from __future__ import annotations

from fractions import Fraction

import numpy as np
from flint import fmpq
from numpy.typing import NDArray

Array = NDArray[np.float64]

MAX_STEPS = 40
NEGLIGIBLE = 1e-4  # an eigenvalue, relative to the largest


def _step_length(matrix: Array, change: Array) -> float:
    """Most of the way to the edge of the cone."""
    root = np.linalg.inv(np.linalg.cholesky(matrix))
    return min(1.0, 0.9 / max(1e-9, -float(np.linalg.eigvalsh(root @ change @ root.T)[0])))


def central(equations: Array, values: Array) -> Array | None:
    """X with ⟨Aₖ, X⟩ = bₖ, by an interior-point method, which makes its rank as high as it can be."""
    count, size, _ = equations.shape
    flat, scale = equations.reshape(count, -1), max(1.0, float(np.abs(values).max()))
    x, dual, y = 10 * np.eye(size), 10 * np.eye(size), np.zeros(count)
    error = np.inf
    try:
        for _ in range(MAX_STEPS):
            residual, gap = values / scale - flat @ x.ravel(), float(np.vdot(x, dual)) / size
            if (error := float(np.abs(residual).max())) < 1e-11 or np.abs(y).max() > 1e12:
                break
            inverse, slack = np.linalg.inv(dual), -dual - (y @ flat).reshape(size, size)
            target = 0.25 * gap * inverse - x - x @ slack @ inverse
            schur = flat @ (x @ equations @ inverse).reshape(count, -1).T
            dy = np.linalg.solve(schur, residual - flat @ target.ravel())
            turn = (dy @ flat).reshape(size, size)
            dx = target + x @ turn @ inverse
            dx = (dx + dx.T) / 2
            length = min(_step_length(x, dx), _step_length(dual, slack - turn))
            x, y, dual = x + length * dx, y + length * dy, dual + length * (slack - turn)
    except np.linalg.LinAlgError:  # on the edge of the cone, as far as floats can tell
        pass
    return scale * x if error < 1e-6 else None


def simple(value: float, denominator: int) -> fmpq:
    fraction = Fraction(value).limit_denominator(denominator)
    return fmpq(fraction.numerator, fraction.denominator)


def span(block: Array, largest: float) -> list[list[fmpq]]:
    """A basis, in echelon form and simple fractions, of what the matrix does not send to 0."""
    values, vectors = np.linalg.eigh(block)
    rows = vectors[:, values > NEGLIGIBLE * largest].T.copy()
    for n in range(len(rows)):
        column = int(np.argmax(np.abs(rows[n:]).max(axis=0).round(3)))
        best = n + int(np.argmax(np.abs(rows[n:, column])))
        rows[[n, best]] = rows[[best, n]]
        pivot = rows[n] / rows[n, column]
        rows -= np.outer(rows[:, column], pivot)
        rows[n] = pivot
    return [[simple(float(entry), 24) for entry in row] for row in rows]
