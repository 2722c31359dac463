"""What is said of a whole matrix. Products, transposes and traces are sums of entries, and need no row.

All but `opnorm` have a stated value only on a square matrix. An empty one is definite and has determinant 1
and norm 0. `lambda_max` is the largest value of the quadratic form on the unit sphere.
"""

from __future__ import annotations

from .row import ARRAY, NUMBER, Kind, atom, test

MATRICES: dict[str, Kind] = {
    "det": atom((ARRAY,), measurable=True),
    # (matrix, row, column): an entry of the inverse, or 0 where there is none
    "inverse": atom((ARRAY, NUMBER, NUMBER), measurable=True),
    "opnorm": atom((ARRAY,), measurable=True, notation="‖{0}‖_op"),
    "lambda_max": atom((ARRAY,), measurable=True, notation="λ_max({0})"),
    "psd": test((ARRAY,), measurable=True, notation="{0} ⪰ 0"),
    "pd": test((ARRAY,), measurable=True, notation="{0} ≻ 0"),
}
