"""Sums, products and recurrences: one claim of each kind is proved and replayed; near misses are not."""

import pytest
from written_claims import EACH, search

from proofkit.kernel.theorem import certify
from proofkit.notation.printer import show

WEIGHTS = f"all(w[j] > 0 {EACH}); sum(w[j] {EACH}) == 1"
POSITIVE = f"N >= 1; all(u[j] > 0 {EACH})"

TRUE = {
    "bounded factors": f"all((z[j] == 1 or z[j] == -1) and abs(u[j]) <= c and w[j] >= 0 {EACH})"
    f"|- sum(w[j]*z[j]*(u[j] + 2) {EACH}) <= (c + 2)*sum(w[j] {EACH})",
    "off the diagonal": f"0 <= k < N; z[k] > 0; all(M[j][k] <= c {EACH} if j != k)"
    f"|- sum(M[j][k] - c {EACH} if z[j] < 0) <= 0",
    "a sum inside relu": f"N*c <= 1; all(abs(u[j]) <= c {EACH}) |- relu(sum(u[j] {EACH}) - 1) == 0",
    "the size of a sum with a filter": f"0 <= k < N |- abs(sum(u[j]*w[k] {EACH} if j != k and z[j] < 0))"
    f"<= sum(abs(u[j]*w[k]) {EACH} if j != k and z[j] < 0)",
    "the size of a difference": f"|- abs(sum(u[j] {EACH} if z[j] > 0) - sum(w[j] {EACH}))"
    f"<= sum(abs((u[j] if z[j] > 0 else 0) - w[j]) {EACH})",
    "squares of sizes": f"|- sum(abs(u[j])*abs(z[j]) {EACH}) <= norm(u)*norm(z)",
    "a count of 0": f"sum(1 {EACH} if u[j] > 3) == 0 |- all(u[j] <= 3 {EACH})",
    "neighbours": f"|- sum(e[j + 1]**2 - 2*e[j]*e[j + 1] {EACH}) >= -sum(e[j]**2 {EACH})",
    "the step of an induction": f"all(e[j + 1] == e[j]*exp(3*u[j]) {EACH}) |- all(implies("
    "e[j] == exp(3*sum(u[i] for i in range(j))),"
    f"e[j + 1] == exp(3*sum(u[i] for i in range(j + 1)))) {EACH})",
    "pairs of terms": f"all(implies(u[i] < u[j], z[i] <= z[j]) for i in range(N) {EACH})"
    f"|- sum(u[j] {EACH})*sum(z[j] {EACH}) <= N*dot(u, z)",
    "a range that may be empty": "k >= 0; 0 < r < 1 |- sum(3*r**j for j in range(k, N)) <= 3*r**k/(1 - r)",
    "the size of a product": f"all(abs(u[j]) <= w[j] {EACH}) |- abs(prod(u[j] {EACH})) <= prod(w[j] {EACH})",
    "a maximum": f"N >= 1; {WEIGHTS} |- dot(w, u) <= max(u[j] {EACH})",
    "a witness": f"sum(w[j]*(relu(u[j]) - 2) {EACH}) > 0 |- any(w[j]*(relu(u[j]) - 2) > 0 {EACH})",
    "equal arguments": f"a <= b; sum(abs(u[j] - a) {EACH}) > sum(abs(u[j] - b) {EACH}) |- a < b",
    "a filter on the index": f"0 <= k <= N |- sum(3 {EACH} if j >= k) == 3*(N - k)",
    "a shorter range": f"N >= 2 |- sum(u[j]**2 for j in range(1, N - 1)) <= sum(u[j]**2 {EACH})",
    "telescoping": f"all(u[j] <= 3*(e[j] - e[j + 1]) {EACH}); e[N] >= 0 |- sum(u[j] {EACH}) <= 3*e[0]",
    "a block": "k >= 0; k*k + k <= N"
    "|- sum(u[k*k + j] for j in range(k)) == sum(u[j] for j in range(k*k, k*k + k))",
    "epochs": "k >= 0; K >= 0; K*k <= N"
    "|- sum(u[i*k + j] for i in range(K) for j in range(k)) == sum(u[j] for j in range(K*k))",
    "a geometric sum": f"0 < r < 1 |- sum(r**(2*j) {EACH}) <= 1/(1 - r**2)",
    "a harmonic sum": f"|- sum(1/(j + 2) {EACH}) <= log(N + 1)",
    "a convergent series": "N >= 1 |- sum(1/j**3 for j in range(1, N + 1)) <= 2",
    "a recurrence": f"all(e[j + 1] <= e[j]/3 + 2 {EACH}) |- e[N] <= (1/3)**N*(e[0] - 3) + 3",
    "partial sums": f"all(u[j] >= 0 {EACH})"
    f"|- sum(u[j]/(2 + sum(u[i] for i in range(j + 1))) {EACH}) <= log(2 + sum(u[j] {EACH}))",
    "Cauchy-Schwarz": "norm(u) <= 2; norm(z) <= 3 |- dot(u, z) >= -6",
    "Cauchy-Schwarz with weights": f"{WEIGHTS} |- dot(w, u)**2 <= sum(w[j]*u[j]**2 {EACH})",
    "conflicting norms": "norm(u) == 1; norm(z) == 2; dot(u, z) > 2 |- 1 < 0",
    "Jensen": f"{POSITIVE}; {WEIGHTS} |- sum(w[j]*log(u[j]) {EACH}) <= log(dot(w, u))",
    "the logarithm of a sum": f"0 <= k < N |- log(sum(exp(2*u[j]) {EACH})) >= 2*u[k]",
    "the logarithm of two terms": "|- log(exp(2*c) + exp(r)) >= max(2*c, r)",
    "a product": f"all(u[j] >= -1 {EACH}) |- prod(1 + u[j] {EACH}) <= exp(sum(u[j] {EACH}))",
    "a product of ones": f"|- prod(1 {EACH}) + abs(c) >= 1",
    "the logarithm of a product": f"{POSITIVE} |- log(prod(u[j] {EACH})) <= sum(u[j] - 1 {EACH})",
}
FALSE = [
    f"|- abs(sum(u[j] {EACH})) <= sum(relu(u[j]) {EACH})",
    f"sum(1 {EACH} if u[j] > 3) == 1 |- all(u[j] <= 3 {EACH})",
    f"0 <= k <= N + 1 |- sum(3 {EACH} if j >= k) == 3*(N - k)",
    f"all(u[j] <= 3*(e[j] - e[j + 1]) {EACH}) |- sum(u[j] {EACH}) <= 3*e[0]",
    f"sum(w[j] {EACH}) == 1 |- dot(w, u)**2 <= sum(w[j]*u[j]**2 {EACH})",
]


@pytest.mark.parametrize("kind", TRUE)
def test_it_is_proved_and_the_kernel_agrees(kind):
    attempt = search(TRUE[kind], points=0 if kind == "conflicting norms" else 30)
    found = attempt.up_to(2)
    assert found is not None
    assert certify(found.used, attempt.claim, found.certificate, found.granted).claim is attempt.claim


@pytest.mark.parametrize("text", FALSE)
def test_a_near_miss_is_not_proved_even_with_no_points_to_warn(text):
    assert search(text, points=0).up_to(1) is None


def test_a_square_whose_normal_form_differs_gives_no_faulty_certificate():
    count = f"sum(sum(3 for i in range(k) if i > j) {EACH})"
    attempt = search(f"|- c**2 + {count}**2 >= 2*c*{count}")
    found = attempt.up_to(0)
    assert found is None or certify(found.used, attempt.claim, found.certificate, found.granted)


def test_a_limit_that_is_not_whole_by_form_gives_no_faulty_certificate():
    half = "for j in range(N/2)"
    attempt = search(f"N == 2*k |- sum(u[j] {half})**2 <= k*sum(u[j]**2 {half})")
    found = attempt.up_to(2)
    assert found is None or certify(found.used, attempt.claim, found.certificate, found.granted)


def test_a_hypothesis_that_is_false_by_form_gives_a_certificate_that_replays():
    ratio = "(M[0][1]/(u[k]*0))"
    attempt = search(f"{ratio} > 0 |- log({ratio}) <= {ratio} - 1", points=0)
    found = attempt.up_to(2)
    assert certify(found.used, attempt.claim, found.certificate, found.granted).claim is attempt.claim


def test_a_maximum_of_the_index_inside_a_sum_does_not_upset_the_search():
    assert search(f"N >= 1 |- sum(max(j for i in range(N)) {EACH}) < 0", points=0).up_to(1) is None


def test_a_failed_search_names_the_part_that_was_left():
    attempt = search("|- u[0] >= u[0]")
    assert attempt.up_to(1) is None
    assert show(attempt.stuck_at) in ("0 < N", "N > 0", "N ≥ 1")
