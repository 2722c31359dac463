"""Each kind of claim is proved and replayed. Its false twin, with one piece of text changed, is not."""

import pytest
from written_claims import EACH, goal_from, search, theorem

from proofkit.kernel.certificate import replay
from proofkit.kernel.logic import negate
from proofkit.kernel.normal import normal
from proofkit.search.lemmas import binomials, means, parts, powers, roots
from proofkit.search.lemmas.argument import Lemma
from proofkit.search.lemmas.reversal import REVERSALS
from proofkit.search.prover import prove
from proofkit.search.scope import Session
from proofkit.terms.term import conjuncts

ROW = "for j in range(N + 1)"
POSITIVE = "a > 0; b > 0; c > 0"
STEPS = "for t in range(k)"
SORTS = dict.fromkeys("XY", "real[k + 1][N]") | {"f": "real[k + 1]", "g": "real[k + 1]"}


def p_norm(entry, p="p"):
    return f"sum(abs({entry})**{p} {EACH})**(1/{p})"


TWINS = {
    "the binomial theorem": (
        f"|- sum(binomial(N, j)*(2*a)**j*b**(N - j) {ROW}) == (2*a + b)**N",
        ("(2*a + b)", "(a + b)"),
    ),
    "a row's sum": (f"|- sum(binomial(N, j)*3**j {ROW}) == 4**N", ("N + 1)", "N)")),
    "part of a row": ("0 <= k <= N |- sum(binomial(N, j) for j in range(k)) <= 2**N", ("2**N", "2**k")),
    "a row's mean": (
        f"N >= 1 |- sum(j*binomial(N, j)*p**j*(1 - p)**(N - j) {ROW}) == N*p",
        ("== N*p", "== p"),
    ),
    "Pascal's rule": (
        "k >= 1 |- binomial(a, k) - binomial(a - 1, k) == binomial(a - 1, k - 1)",
        (") - b", ") + b"),
    ),
    "symmetry in a row": ("0 <= k <= N |- binomial(N + 1, k + 1) == binomial(N + 1, N - k)", ("k + 1", "k")),
    "a coefficient's size": (
        "k >= 0 |- binomial(N, k)*factorial(k) <= N**k + 1",
        ("factorial(k)", "factorial(k + 1)"),
    ),
    "a sum read backwards": (f"|- sum(e[N - j]**2 {EACH}) == sum(e[j + 1]**2 {EACH})", ("j + 1", "j")),
    "a product read backwards": (f"|- prod(e[N - j] {ROW}) == prod(e[j] {ROW})", ("e[j]", "-e[j]")),
    "a triangle": (
        f"|- sum(M[j][i] {EACH} for i in range(j)) == sum(M[i][j] {EACH} for i in range(j + 1, N))",
        ("j + 1, N", "j, N"),
    ),
    "a difference of powers": (
        f"|- (a - b)*sum(a**j*b**(N - j) {ROW}) == a**(N + 1) - b**(N + 1)",
        ("(a - b)", "(a + b)"),
    ),
    "the geometric mean": (
        f"all(u[j] >= 0 {EACH}); sum(u[j] {EACH}) <= N |- prod(u[j] {EACH}) <= 1",
        ("u[j] >= 0", "u[j] >= -9"),
    ),
    "the geometric mean, with weights": (
        f"all(u[j] >= 0 and w[j] >= 0 {EACH}); sum(w[j] {EACH}) == 1 |- prod(u[j]**w[j] {EACH}) <= dot(w, u)",
        ("== 1", "<= 1"),
    ),
    "Hölder": (
        f"p > 1; q > 1; 1/p + 1/q == 1 |- dot(u, w) <= {p_norm('u[j]')}*{p_norm('w[j]', 'q')}",
        ("== 1", "<= 1"),
    ),
    "Minkowski": (
        f"p >= 1 |- {p_norm('u[j] - w[j]')} <= {p_norm('u[j]')} + {p_norm('w[j]')}",
        ("p >= 1", "p > 0"),
    ),
    "a whole power of a mean": (
        f"k >= 0; all(u[j] >= 0 and w[j] >= 0 {EACH}); sum(w[j] {EACH}) == 1"
        f"|- dot(w, u)**k <= sum(w[j]*u[j]**k {EACH})",
        ("u[j] >= 0", "u[j] >= -9"),
    ),
    "two places in a sequence": (
        f"0 <= k <= N; all(e[j] <= e[j + 1] {EACH}) |- e[k] <= e[N]",
        ("e[N]", "e[0]"),
    ),
    "a recurrence with a root": (
        f"all(e[j + 1] == 1 + sqrt(2 + e[j]**2) {EACH})|- all(e[j + 1]*(e[j + 1] - 2) == 1 + e[j]**2 {EACH})",
        ("== 1 + e", "== 2 + e"),
    ),
    "a step inside a fact": (
        f"L > 0; all(X[t + 1] == X[t] - Y[t]/L {STEPS});"
        f"all(f[t + 1] <= f[t] + dot(Y[t], X[t + 1] - X[t]) + L/4*norm(X[t + 1] - X[t])**2 {STEPS})"
        f"|- all(f[t + 1] <= f[t] - 3/4*norm(Y[t])**2/L {STEPS})",
        ("3/4", "4/5"),
    ),
    "norms inside a fact": (
        f"all(Y[t] == X[t] + c*u and norm(X[t + 1]) <= norm(Y[t]) {STEPS})"
        f"|- all(norm(X[t + 1])**2 <= norm(X[t] + c*u)**2 {STEPS})",
        ("+ c*u)", "- c*u)"),
    ),
    "weights in a row": (
        f"0 <= k < N; all(M[i][j] >= 0 and u[j] - z[j] <= c for i in range(N) {EACH});"
        f"all(sum(M[i][j] {EACH}) == 1 for i in range(N)) |- dot(M[k], u - z) <= c",
        ("== 1", "<= 1"),
    ),
    "a strict bound on a root": ("a > 0 |- sqrt(1 + a) > 1 + a/2 - a**2/8", ("a > 0", "a >= 0")),
    "a product of 1": (
        f"{POSITIVE}; a*b*c == 1 |- a**2/(b + c) + b**2/(c + a) + c**2/(a + b) + 3 >= 9/2",
        ("== 1", "<= 1"),
    ),
    "a constraint of even degree": (
        f"{POSITIVE}; a**2 + b**2 + c**2 == 3 |- a/b + b/c + c/a >= 9/(a + b + c)",
        ("== 3", "== 2"),
    ),
    "a constraint of two degrees": (
        f"{POSITIVE}; a + b + c == a*b*c |- a*b + b*c + c*a >= 9",
        (">= 9", ">= 10"),
    ),
    "a constraint that is a bound": (
        f"{POSITIVE}; a**2 + b**2 + c**2 <= 3 |- 1/(a*b) + 1/(b*c) + 1/(c*a) >= 3",
        ("<= 3", ">= 3"),
    ),
    "roots that are tight together": (
        f"{POSITIVE} |- sqrt(a**2 + 3*b**2) + sqrt(b**2 + 3*c**2) + sqrt(c**2 + 3*a**2) >= 2*(a + b + c)",
        (">= 2", ">= 21/10"),
    ),
    "a power of a small base": ("N >= 1; -1 < a < 1/2 |- a**N < 1", ("N >= 1", "N >= 0")),
    "two large sets": (
        f"sum(1 {EACH} if u[j] > 1) >= 2*N/3; sum(1 {EACH} if z[j] < 0) > N/3"
        f"|- any(z[j] < 0 and u[j] > 1 {EACH})",
        ("> N/3", ">= N/3"),
    ),
    "at most one member": (
        f"all(u[i] != u[j] {EACH} for i in range(N) if i != j)|- sum(1 {EACH} if u[j] == 0) <= 1",
        ("== 0", ">= 0"),
    ),
    "a heavy diagonal": (
        f"c >= 0; all(M[j][j] == 2 {EACH}); all(abs(M[i][j]) <= c {EACH} for i in range(N) if i != j)"
        "|- dot(u, M @ u) <= (2 + N*c)*dot(u, u)",
        ("2 + N*c", "2 + c"),
    ),
    "Cauchy-Schwarz through relu": (
        f"sum(w[j]*relu(u[j]) {EACH}) >= 2 |- dot(w, w)*dot(u, u) >= 4",
        (">= 4", ">= 5"),
    ),
    "a fact about all reals": (
        f"all(sum(exp(l*u[j]) {EACH}) <= c + l**2 for l in reals)|- sum(exp(-2*a*u[j]) {EACH}) <= c + 4*a**2",
        ("4*a", "2*a"),
    ),
    "a fact about all vectors": (
        "N >= 2; all(dot(v, M @ v) >= 0 for v in arrays(N)) |- M[0][1] + M[1][0] <= M[0][0] + M[1][1]",
        (" + M[1][1]", ""),
    ),
}


@pytest.mark.parametrize("kind", TWINS)
def test_it_is_proved_and_the_kernel_agrees(kind):
    attempt = search(TWINS[kind][0], sorts=SORTS)
    assert theorem(attempt, 2).claim is attempt.claim


@pytest.mark.parametrize("kind", TWINS)
def test_its_false_twin_is_not_proved_even_with_no_points_to_warn(kind):
    text, change = TWINS[kind]
    assert goal_from(text, SORTS) != goal_from(twin := text.replace(*change), SORTS)
    attempt = search(twin, points=0, sorts=SORTS)
    attempt.session.allowance = 600
    assert attempt.up_to(1) is None


LEMMAS = {
    n: v
    for module in (binomials, means, parts, powers)
    for n, v in vars(module).items()
    if isinstance(v, Lemma)
}
LEMMAS |= REVERSALS | {b.conclusion: b for side in (*roots.FOR_ROOTS, *roots.FOR_RECIPROCALS) for b in side}


@pytest.mark.parametrize("name", LEMMAS)
def test_the_kernel_replays_each_standard_result_from_no_facts(name):
    lemma = LEMMAS[name]
    certificate = lemma.certificate(Session(prove, 600, (), {}))
    assert replay(certificate, frozenset(conjuncts(negate(normal(lemma.statement))))) is None
