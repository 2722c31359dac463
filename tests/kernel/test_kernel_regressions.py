"""Each of these once let a false claim be proved."""

import pytest
import sympy as sp
from flint import fmpq

from proofkit.errors import InputError, Rejected
from proofkit.kernel.certificate import Certificate
from proofkit.kernel.theorem import certify, instantiate
from proofkit.kernel.witness import status
from proofkit.read.bridge import Bridge
from proofkit.terms.term import FALSE, var
from proofkit.terms.text import declare, parse


def test_a_list_of_vectors_keeps_rows_and_columns_apart():
    for claim in (
        "[[1, 2], [3, 4]][0, 1] == 2 and [[1, 2], [3, 4]][1, 0] == 3",
        "[[1, 2], [3, 4]] != [[1, 9], [9, 4]]",
        "all([[1, 2], [3, 4], [5, 6]][i, j] == 2*i + j + 1 for i in range(3) for j in range(2))",
    ):
        assert status([], parse(claim, {}), {}) == "holds"


@pytest.mark.parametrize("total", ["sum(v for i in range(t))", "sum(v for i in range(3) if i < t)"])
@pytest.mark.parametrize("outer", ["", "for r in range(1)", "for r in range(1) for s in range(1)"])
def test_a_sum_of_vectors_does_not_capture_an_index_in_its_limits(total, outer):
    names = declare({"v": "real[1]"})
    claim = parse(f"all({total}[0] == t*v[0] {outer} for t in range(3))", names)
    assert status([], claim, {names["v"]: [fmpq(5)]}) == "holds"


def test_a_theorem_is_instantiated_at_variables_only():
    x = var("x")
    claim = parse("x + 1 > x", {"x": x})
    theorem = certify([], claim, Certificate((), (FALSE,)))
    with pytest.raises(Rejected):
        instantiate(theorem, [claim], {x: x, claim.args[0]: x})


@pytest.mark.parametrize("sort", ["complex", "extended_real"])
def test_a_symbol_of_a_sort_wider_than_real_is_refused(sort):
    with pytest.raises(InputError, match=sort):
        Bridge().variable(sp.Symbol("z", **{sort: True}))
    assert Bridge().variable(sp.Symbol("z", real=True, **{sort: True})) is var("z")


@pytest.mark.parametrize("names", ["ℓl", "εϵ", "ϕφ"])
def test_two_names_that_python_reads_as_one_are_refused(names):
    with pytest.raises(InputError, match="same name"):
        declare(dict.fromkeys(names, "real"))
