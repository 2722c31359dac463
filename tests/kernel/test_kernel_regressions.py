"""Each of these once let a false claim be proved."""

from proofkit.kernel.witness import status
from proofkit.terms.text import parse


def test_a_list_of_vectors_keeps_rows_and_columns_apart():
    for claim in (
        "[[1, 2], [3, 4]][0, 1] == 2 and [[1, 2], [3, 4]][1, 0] == 3",
        "[[1, 2], [3, 4]] != [[1, 9], [9, 4]]",
        "all([[1, 2], [3, 4], [5, 6]][i, j] == 2*i + j + 1 for i in range(3) for j in range(2))",
    ):
        assert status([], parse(claim, {}), {}) == "holds"
