"""What is said of a whole matrix. Products, transposes and traces are sums of entries, and need no row."""

from __future__ import annotations

from .row import ARRAY, NUMBER, Kind, atom, test

MATRICES: dict[str, Kind] = {
    "det": atom((ARRAY,), measurable=True),
    # (matrix, row, column): an entry of the inverse, or 0 where there is none
    "inverse": atom((ARRAY, NUMBER, NUMBER), measurable=True),
    "opnorm": atom((ARRAY,), measurable=True),
    "lambda_max": atom((ARRAY,), measurable=True),
    "psd": test((ARRAY,), measurable=True, notation="{0} ⪰ 0"),
    "pd": test((ARRAY,), measurable=True, notation="{0} ≻ 0"),
}
