"""What is said of a whole matrix, at a point."""

from __future__ import annotations

from typing import Any

from ..kinds.matrices import MATRICES
from ..matrices import matrix_value
from ..term import Term
from .evaluator import Evaluator, Rule, Unsure
from .maps import item


def _of_matrix(state: Evaluator, term: Term) -> Any:
    array, *indices = term.args
    value = state.once(term.op, array, lambda: matrix_value(state, term.op, state(array)))
    if value is None:
        raise Unsure
    return item(value, [*map(state, indices)])


VALUES: dict[str, Rule] = dict.fromkeys(MATRICES, _of_matrix)
