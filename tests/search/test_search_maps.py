"""Arbitrary functions, vectors and sequences. In a claim, «true|false» marks where its false twin differs."""

import re

import pytest
from written_claims import goal_from, theorem

from proofkit.search.rounds import Search
from proofkit.terms.build.variables import implied_by_sorts
from proofkit.terms.term import FALSE

SORTS = (
    dict.fromkeys("dT", "int") | dict.fromkeys("xyzpg", "real[d]") | dict.fromkeys("fhc", "real[d] -> real")
)
SORTS |= {"F": "real[d] -> real[d]", "φ": "real -> real", "X": "int -> real[d]", "r": "int -> real"}
SORTS |= {"G": "real[T][d]", "W": "real[T]"}
SHORT = {"@u": "for u in arrays(d)", "@t": "for t in range(T)", "@j": "for j in range(0, oo)"}
NICE = "L > 0; convex(f); smooth(f, L)"
DESCENT = "all(X(j + 1) == X(j) - grad(f, X(j))/L @j)"
PLAIN_TWINS = [
    "L > 0; 0 < η <= «1|3»/L; smooth(f, L); y == x - η*grad(f, x) |- f(y) <= f(x) - η/2*norm(grad(f, x))**2",
    f"{NICE} |- L*dot(grad(f, x) - grad(f, y), x - y) >= «1|2»*norm(grad(f, x) - grad(f, y))**2",
    "μ > 0; strongly_convex(f, μ); p in argmin(f(u) @u) |- f(x) - f(p) >= μ/«2|1»*norm(x - p)**2",
    "«convex|continuous»(f); 0 <= a <= 1 |- f(a*x + (1 - a)*y) <= max(f(x), f(y))",
    "T >= 1; convex(f) |- f(sum(G[t] @t)/T) «<=|>=» sum(f(G[t]) @t)/T",
    "differentiable(f); all(f(p) <= f(u) @u «if True|if c(u) <= 0») |- grad(f, p) == zeros(d)",
    "«convex|borel»(c); p in argmin(norm(u - y) @u if c(u) <= 0); c(z) <= 0 |- dot(y - p, z - p) <= 0",
    "K >= 0; lipschitz(f, K); all(f(u) >= f(x) + dot(g, u - x) @u) |- norm(g) <= K/«1|2»",
    "0 <= q < 1; lipschitz(F, q); F(p) == p |- (1 «-|+» q)*norm(x - p) <= norm(x - F(x))",
    "convex(f); all(h(u) == f(u) + a/2*norm(u)**2 @u) |- strongly_convex(h, a «-|+» 1)",
    "«continuous|borel»(f); all(h(u) == f(u)**2 + norm(u) @u) |- continuous(h)",
    "differentiable(f); all(h(u) == f(a*u) @u) |- grad(h, x) == «a|1»*grad(f, a*x)",
    "convex(φ); a < s < b |- (φ(s) - φ(a))/(s - a) «<=|>=» (φ(b) - φ(s))/(b - s)",
    "all(f(u) <= B and h(u) <= B @u) |- sup(f(u) + h(u) @u) «<=|>=» sup(f(u) @u) + sup(h(u) @u)",
    "μ «>|>=» 0 |- sup(dot(y, u) - μ/2*norm(u)**2 @u) >= 0",
    "|- 2*dot(x, y) <= norm(x, «1|oo»)**2 + norm(y, oo)**2",
    "a > 0; p in argmin(a*norm(u, 1) + norm(u - y)**2/2 @u); 0 <= k < d; abs(y[k]) <= «a|2*a» |- p[k] == 0",
    "d >= «1|0»; strongly_convex(f, μ); smooth(f, L) |- μ <= L",
]
RATE_TWINS = [
    f"T >= 1; {NICE}; {DESCENT} |- f(X(T)) - f(z) <= L*norm(X(0) - z)**2/(«2|8»*T)",
    "T >= 0; 0 <= q < 1; lipschitz(F, q); F(p) == p; all(X(j + 1) == F(X(j)) @j)"
    " |- norm(X(T) - p) <= q**«T|(T + 1)»*norm(X(0) - p)",
    "T >= 1; all(W[t] > 0 @t); all(W[t + 1] «<=|>=» W[t] for t in range(T - 1)); all(norm(X(j)) <= D @j)"
    " |- sum((norm(X(t))**2 - norm(X(t + 1))**2)/W[t] @t) <= D**2/W[T - 1]",
    "T >= 1; all(r(j + 1) <= r(j) - 1 @j) |- sum(r(t + 1) - r(t) @t) <= -«T|2*T»",
]
CONFLICTS = [
    "d >= 1; μ > L; strongly_convex(f, μ); smooth(f, L)",
    "ε > 0; all(r(j) >= 0 @j); all(r(j + 1) <= r(j) - ε @j)",
]


def attempt(text, claim=None):
    goal = goal_from(re.sub("@.", lambda short: SHORT[short[0]], text), SORTS)
    facts = [*goal.hypotheses, *implied_by_sorts(goal.variables)]
    return Search([facts] * 2, goal.claim if claim is None else claim, [], 600)


def twin(text, number):
    return re.sub("«(.*?)»", lambda both: both[1].split("|")[number], text)


@pytest.mark.parametrize("text", [*PLAIN_TWINS, *RATE_TWINS])
def test_only_the_true_twin_is_proved(text):
    assert theorem(attempt(twin(text, 0)), 3)
    wrong = attempt(twin(text, 1))
    wrong.session.allowance = 500
    assert not theorem(wrong, 3)


@pytest.mark.parametrize("hypotheses", CONFLICTS)
def test_hypotheses_that_nothing_meets(hypotheses):
    assert theorem(attempt(f"{hypotheses} |- True", FALSE), 3)
