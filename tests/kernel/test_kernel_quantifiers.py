"""Induction, granted conditions, quantifiers, collapsing sums, and derivatives by an array's entry."""

import random
from itertools import product

import pytest
from flint import fmpq
from kernel_samples import NAMES, random_point, read, total, value_at

from proofkit.errors import Rejected
from proofkit.kernel import calculus
from proofkit.kernel import theorem as kernel
from proofkit.kernel.certificate import Certificate
from proofkit.kernel.counterexample import opened
from proofkit.kernel.definedness import defined
from proofkit.kernel.normal import normal, polynomial
from proofkit.kernel.witness import status
from proofkit.terms.term import FALSE, ONE, TRUE, ZERO, conjunction, node, substitute, var

X, Y, K, M, N, A, B = (NAMES[name] for name in "xykmnab")
POINTS = [random_point(random.Random(seed)) for seed in range(60)]


@pytest.mark.parametrize(
    "claim",
    [
        "all(i != k for i in range(m))",
        "all(i <= 1 for i in range(k, m + 1))",
        "all(a[i] >= 0 for i in range(n))",
        "all(1/(i - 1) != 0 for i in range(k, m))",
        "all(i >= 0 for i in range(m/2))",
    ],
)
def test_induction_asks_for_exactly_what_it_concludes(claim):
    theorem = kernel.induction(read(claim))
    for point in POINTS:
        premises = all(value_at(h, point) for h in theorem.hypotheses)
        assert premises == bool(value_at(theorem.claim, point)), point


@pytest.mark.parametrize("claim", ["all(i > 0 for i in range(m) if i != 1)", "any(i > 0 for i in range(m))"])
def test_induction_takes_no_filter_and_no_other_formula(claim):
    with pytest.raises(Rejected):
        kernel.induction(read(claim))


def test_a_granted_condition_must_itself_be_proved():
    condition, claim = read("x != 0"), read("1/x == 1/x")
    granted = frozenset({condition})
    assert defined(claim, granted) is TRUE
    proof = Certificate((), (normal(condition), normal(read("x == 0"))))
    assert kernel.certify([condition], claim, proof, granted).claim is claim
    for certificate in (proof, Certificate((), (FALSE,))):
        with pytest.raises(Rejected):
            kernel.certify([], claim, certificate, granted)


def test_a_granted_condition_says_nothing_of_a_bound_variable_of_the_same_name():
    body = read("1/k == 1/k")
    for claim in (node("forall", K, body), node("all", K, ZERO, M, TRUE, body)):
        assert defined(claim, frozenset({read("k != 0")})) is defined(claim) is not TRUE


def test_a_quantifier_over_a_gap_is_eliminated():
    for below, above in product(["k <= m", "k < n - 1", "2*k <= 2*m + 1"], ["k >= n", "k > m", "k >= 2*n"]):
        body = read(f"{below} or {above} or x > 0")
        eliminated = normal(node("forall", K, body))
        assert not eliminated.height
        for point in POINTS:
            assert total(eliminated, point) == total(node("forall", K, normal(body)), point)


@pytest.mark.parametrize(
    ("variable", "body"),
    [(X, "x <= m or x >= n"), (K, "k <= x or k >= y"), (K, "2*k <= m or k >= n"), (K, "k*k <= m or k >= n")],
)
def test_other_quantifiers_are_kept(variable, body):
    assert normal(node("forall", variable, read(body))).op == "forall"


@pytest.mark.parametrize(
    "text",
    [
        "sum(a[i]*sum(b[j] for j in range(n) if i == j + k) for i in range(m))",
        "sum(i*sum(j*k for j in range(n) for k in range(m) if i == j - k) for i in range(k, m))",
        "sum(sum(b[j] for j in range(n) if i == 2*j)**2 for i in range(m))",
        "sum(sum(b[j] for j in range(n) if 2*i == j) for i in range(m))",
        "sum(sum(j for j in range(i) if i == j + 1) for i in range(m))",
    ],
)
def test_a_sum_that_an_inner_one_pins_down_keeps_its_value(text):
    for point in POINTS:
        assert total(polynomial(read(text)).term, point) == value_at(read(text), point)


@pytest.mark.parametrize(
    "text",
    ["dot(a, a)", "a[0]*a[k]", "sum(a[k]*a[i]*i for i in range(m))", "sum(a[k]*k for k in range(m))**2"],
)
def test_a_derivative_by_an_entry_agrees_with_a_difference(text):
    """The central difference is exact for these, which are quadratic."""
    term = read(text)
    slope, smooth = calculus.derivative(term, node("read", A, K))
    for point in (p for p in POINTS if 0 <= p[K] < p[M]):
        above, below = (
            value_at(term, point | {A: [v + h * (point[K] == i) for i, v in enumerate(point[A])]})
            for h in (1, -1)
        )
        assert value_at(smooth, point) and value_at(slope, point) == (above - below) / 2


@pytest.mark.parametrize(("text", "by"), [("b[0]", "b[0]"), ("a[floor(a[0])]", "a[0]"), ("a[0]", "2*a[0]")])
def test_a_derivative_is_by_a_real_entry_only(text, by):
    with pytest.raises(Rejected):
        calculus.derivative(read(text), read(by))


def test_a_binder_does_not_capture_an_index_in_the_size_of_an_array():
    claim = node("forall", A, read("all(a[i - 1] == 0 for i in range(1, 9))"))
    index = claim.args[1].args[0]
    array, body = substitute(claim, {M: index}).args
    assert array.data.shape == (index,) and body.args[0] is not index


def test_subsets_are_listed_but_vectors_are_not():
    def at(size, quantifier, body):
        return status([], node(quantifier, B, read(body)), {N: fmpq(size)})

    members = "sum(1 for i in range(n) if b[i] == 1)"
    assert at(3, "forall", f"{members} <= n") == at(3, "exists", f"{members} == 2") == "holds"
    assert at(3, "forall", f"{members} < n") == at(0, "exists", f"{members} > 0") == "fails"
    assert at(2, "forall", f"1/{members} > 0") == "undefined"
    assert at(-1, "forall", f"{members} < 0") == at(30, "forall", f"{members} <= n") == "unsure"
    assert (at(1, "forall", "b[0] <= 1"), at(1, "exists", "b[0] == 2")) == ("fails", "holds")


def test_no_integral_is_evaluated_for_a_witness():
    claim = node("eq", node("integral", X, ZERO, Y, X), ONE)
    assert status([], claim, {Y: fmpq(1)}) == "unsure"
    assert status([], claim, {Y: fmpq(-1)}) == "undefined"


def test_a_claim_is_opened_only_where_a_failure_would_refute_it():
    local = var("t", serial=1)
    premise, body = node("gt", local, X), node("gt", local, Y)
    assert opened(node("forall", local, node("implies", premise, body))) == ([premise], body)
    for claim in (
        node("exists", local, body),
        node("implies", node("forall", local, body), read("x > 0")),
        conjunction([read("x > 0"), node("forall", X, read("x > y"))]),  # x is also free
    ):
        assert opened(claim) == ([], claim)
