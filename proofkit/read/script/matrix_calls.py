"""sympy's matrix functions and methods, as terms. sympy does not run."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from ...errors import InputError
from ...terms.build import matrices, words
from ...terms.build.arrays import Array
from ...terms.build.leftovers import keeping
from ...terms.build.sorts import number, quantity


def _sympys(array: Any) -> Array:
    assert isinstance(array, Array)
    return replace(array, is_sympy_matrix=True, is_list=False)


def _explicit(rows: Any, /) -> Any:
    """A flat list is a column."""
    if isinstance(rows, Array):
        return _sympys(rows if len(rows.shape) == 2 else rows.as_column())
    if not isinstance(rows, list | tuple) or not rows:
        raise InputError("`Matrix` takes a list of rows, or of the entries of a column")
    listed = [list(row) if isinstance(row, list | tuple) else [number(row)] for row in rows]
    return keeping(_sympys(quantity([[number(entry) for entry in row] for row in listed])), listed)


def _filled(word: str) -> Callable[..., Array]:
    return lambda rows, columns=None, /: _sympys(
        words.apply(word, [rows, rows if columns is None else columns])
    )


def _norm(value: Any, /) -> Any:
    """To sympy, that of a matrix is Frobenius's."""
    found = quantity(value)
    is_vector = isinstance(found, Array) and len(found.as_vector().shape) == 1
    return words.apply("norm" if is_vector else "frobenius", [found])


MATRIX_CALLS: dict[str, Callable[..., Any]] = {
    **dict.fromkeys(("Matrix", "ImmutableMatrix", "ImmutableDenseMatrix", "MutableDenseMatrix"), _explicit),
    **dict.fromkeys(("Identity", "eye"), lambda size, /: _sympys(matrices.eye(size))),
    **dict.fromkeys(("ZeroMatrix", "zeros"), _filled("zeros")),
    **dict.fromkeys(("OneMatrix", "ones"), _filled("ones")),
    **dict.fromkeys(("Trace", "trace"), lambda matrix, /: matrices.trace(matrix)),
    **dict.fromkeys(("Determinant", "det"), lambda matrix, /: matrices.det(matrix)),
    **dict.fromkeys(("Inverse", "inverse", "inv"), lambda matrix, /: matrices.inv(matrix)),
    **dict.fromkeys(("Transpose", "transpose"), lambda matrix, /: matrices.matrix(matrix).transposed()),
    **dict.fromkeys(("HadamardProduct", "hadamard_product"), lambda a, b, /: matrices.hadamard(a, b)),
    "dot": lambda left, right, /: words.apply("dot", [left, right]),
    "norm": _norm,
}
