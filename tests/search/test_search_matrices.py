"""Matrices: one claim of each kind is proved and replayed, and near misses are refuted and not proved."""

import re

import pytest
from written_claims import theorem

from proofkit.judge.goals import implied_by_sorts
from proofkit.kernel.witness import status
from proofkit.numeric.points import sample
from proofkit.read.goal_input import recorded_goal
from proofkit.search.matrices.facts import is_about_matrices
from proofkit.search.rounds import Search

SORTS = {"F": "real[N][k]", "G": "real[k][N]", "K": "real[k][k]", "W": "real[k + 1][N][N]", "D": "real[2][2]"}
SORTS |= dict.fromkeys("ABQ", "real[N][N]") | dict.fromkeys("uwz", "real[N]") | dict.fromkeys("abc", "real")
RIDGE = "inv(F.T @ F + c*eye(k))"
STEPS = "pd(W[0]); all(W[t + 1] == W[t] + A for t in range(k))"

TRUE = {
    "a projection": "A @ A == A |- (eye(N) - 2*A) @ (eye(N) - 2*A) == eye(N)",
    "a trace in a circle": "A == A.T; B == -B.T |- trace(A @ B) == 0",
    "pushing through": "det(eye(N) + F @ G) != 0 |- G @ inv(eye(N) + F @ G) == inv(eye(k) + G @ F) @ G",
    "a downdate": "det(A) != 0; dot(u, inv(A) @ u) != 1"
    "|- inv(A - outer(u, u)) @ u == (inv(A) @ u)/(1 - dot(u, inv(A) @ u))",
    "a one-sided inverse": "A @ B == 2*eye(N) |- B @ A == 2*eye(N)",
    "a diagonal": "all(u[i] > 0 for i in range(N)) |- inv(diag(u)) == diag([1/u[i] for i in range(N)])",
    "degrees of freedom": f"c > 0 |- trace(F @ {RIDGE} @ F.T) <= k",
    "a rank": "F.T @ F == eye(k) |- k <= N",
    "a singular matrix": "A @ u == zeros(N); norm(u) > 0 |- det(A) == 0",
    "inverses turn the order": "pd(A); psd(B - A) |- psd(inv(A) - inv(B))",
    "three vectors": "psd(A) |- dot(u - w - 2*z, A @ (u - w - 2*z)) >= 0",
    "three roots": "|- frobenius(A + B) <= frobenius(A) + frobenius(B)",
    "entries": "psd(A) |- all(A[i][j]**2 <= A[i][i]*A[j][j] for i in range(N) for j in range(N))",
    "a root of a factor": "psd(A); psd(B) |- 0 <= trace(A @ B) <= opnorm(A)*trace(B)",
    "a sum of forms": "all(psd(W[t]) for t in range(k)) |- psd(sum(W[t] for t in range(k)))",
    "a contraction": "psd(A); psd(b*eye(N) - A); c > 0; b*c <= 2 |- opnorm(eye(N) - c*A) <= 1",
    "a perturbed eigenvalue": "N >= 1; A == A.T; B == B.T |- lambda_min(A + B) >= lambda_min(A) - opnorm(B)",
    "a norm by entries": "c >= 0; all(abs(u[i]) <= c for i in range(N)) |- opnorm(diag(u)) <= c",
    "a recurrence": f"psd(A); {STEPS} |- det(W[k]) > 0",
    "an orthogonal matrix": "Q.T @ Q == eye(N) |- det(Q)**2 == 1",
    "the determinant of an inverse": "det(A) != 0 |- det(c*inv(A).T) == c**N/det(A)",
    "an update": "det(A) != 0 |- det(A + F @ G) == det(A)*det(eye(k) + G @ inv(A) @ F)",
    "eigenvalues": "psd(A) |- 0 <= log(det(eye(N) + A)) <= trace(A)",
    "determinants in order": "psd(A); psd(B) |- det(A) <= det(A + B)",
    "a small inverse": "a*c != b**2 |- inv([[a, b], [b, c]])[0][1] == b/(b**2 - a*c)",
    "a small form": "psd(D) |- D[0][1]**2 <= D[0][0]*D[1][1]",
}
FALSE = [
    "psd(A); psd(B) |- psd(A @ B + B @ A)",
    "A @ A == A |- opnorm(A) <= 1",
    "F.T @ F == eye(k) |- F @ F.T == eye(N)",
    "Q.T @ Q == eye(N) |- det(Q) == 1",
    "N >= 1; A == A.T |- opnorm(A) == lambda_max(A)",
    "psd(B - A) |- det(A) <= det(B)",
    "det(A) == 0 |- A @ A == zeros(N, N)",
    "pd(A); psd(B - A) |- psd(inv(B) - inv(A))",
]


def read(text):
    assumptions, claim = text.split("|-")
    sorts = {name: sort for name, sort in SORTS.items() if re.search(rf"\b{name}\b", text)}
    record = {
        "vars": {"N": "int", "k": "int"} | sorts,
        "assume": [*filter(str.strip, assumptions.split(";"))],
    }
    goal = recorded_goal(record | {"claim": claim})
    return [*implied_by_sorts(goal.variables), *goal.hypotheses], goal.claim


@pytest.mark.parametrize("name", TRUE)
def test_a_true_claim_is_proved(name):
    hypotheses, claim = read(TRUE[name])
    assert theorem(Search([hypotheses] * 2, claim, sample(hypotheses, [claim], [], 20, 600), 600), 2)


@pytest.mark.parametrize("text", FALSE)
def test_a_false_claim_fails_at_a_drawn_point(text):
    hypotheses, claim = read(text)
    assert any(status(hypotheses, claim, p) == "fails" for p in sample(hypotheses, [claim], [], 60, 600))


@pytest.mark.parametrize("text", FALSE[1:5])
def test_a_false_claim_is_not_proved_where_no_point_warns(text):
    hypotheses, claim = read(text)
    attempt = Search([hypotheses] * 2, claim, [], 600)
    attempt.session.allowance = 300
    assert not theorem(attempt, 1)


@pytest.mark.parametrize(
    "text, expected",
    [
        ("A @ u == w |- dot(w, w) >= 0", True),
        ("all(dot(F[i], F[i]) == 1 for i in range(N)) |- F[0][0] <= 1", False),
        ("all(G[j][0] == sum(u[i]*w[i]*F[i][j] for i in range(N)) for j in range(k)) |- G[0][0] <= 1", False),
        ("A @ u == w |- relu(w[0]) >= 0", False),
    ],
)
def test_sums_with_weights_or_pieces_are_left_to_other_strategies(text, expected):
    hypotheses, claim = read(text)
    assert is_about_matrices(claim, hypotheses) == expected
