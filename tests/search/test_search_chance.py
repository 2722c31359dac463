"""Random variables: one claim of each kind is proved and replayed, and near misses are not."""

import pytest
from written_claims import theorem

from proofkit.errors import InputError
from proofkit.read.goal_input import recorded_goal
from proofkit.search.rounds import Search
from proofkit.terms.build.variables import implied_by_sorts
from proofkit.terms.term import variables

SORTS = (
    dict.fromkeys("ntd", "int")
    | dict.fromkeys(["a", "b", "s", "lam", "delta", "L"], "real")
    | dict.fromkeys("XYZ", "random real")
    | dict.fromkeys("DM", "random real[n]")
    | dict.fromkeys("AB", "real[d][d]")
    | dict.fromkeys("xg", "random real[d]")
    | {"P": "random(1) real", "R": "random(0) real", "I": "random int", "W": "int -> random real"}
    | {
        "F": "sigma",
        "G": "sigma",
        "H": "sigma[n + 1]",
        "w": "real[n]",
        "f": "real[d] -> real",
        "h": "real -> real",
    }
)
EACH = "for i in range(n)"
MARTINGALE = f"all(H[i] <= H[i + 1] and measurable(D[i], H[i + 1]) and E(D[i], given=H[i]) == 0 {EACH})"
SUB_GAUSSIAN = "s > 0; all(E(exp(r*{})) <= exp(r**2*s**2/2) for r in reals {})"

TRUE = {
    "variance algebra": "|- Var(a*X - Y) == a**2*Var(X) - 2*a*Cov(X, Y) + Var(Y)",
    "a vector": "|- E(norm(x - a*g)**2) == E(norm(x)**2) - 2*a*E(dot(x, g)) + a**2*E(norm(g)**2)",
    "two copies": "independent(X, Y); same_law(X, Y) |- E((X - Y)**2) == 2*Var(X)",
    "cross terms": f"independent(D); all(E(D[i]) == 0 {EACH})"
    f"|- E(dot(w, D)**2) == sum(w[i]**2*E(D[i]**2) {EACH})",
    "a sequence": "n >= 0; identically_distributed(W) |- E(sum(W(i) for i in range(1, n + 1))) == n*E(W(1))",
    "images": "independent(X, Y); borel(h) |- independent(h(X), Y**2)",
    "events": f"independent(D); all(Pr(D[i] > a) == b {EACH}) |- Pr(all(D[i] > a {EACH})) == b**n",
    "a definition": "Z == X + 2*Y; E(X) == 1; E(Y) == 2 |- E(Z) == 5",
    "what is known": "measurable(Y, F) |- Var(X + Y, given=F) == Var(X, given=F)",
    "the tower": "F <= G; E(X, given=G) == 0; measurable(Y, G) |- E(X*Y, given=F) == 0",
    "a version": "E(X, given=F) == Y |- E((X - Y)*Y) == 0",
    "total variance": "|- Var(X) == E(Var(X, given=F)) + Var(E(X, given=F))",
    "a filtration": f"{MARTINGALE}; 0 <= t < n - 2 |- Cov(D[t], D[t + 2]) == 0",
    "a martingale": f"{MARTINGALE}; 0 <= t < n"
    "|- E(sum(D[i] for i in range(t + 1)), given=H[t]) == sum(D[i] for i in range(t))",
    "a bound given the past": "measurable(Y, F); E(X**2, given=F) <= s |- E((X*Y)**2) <= s*E(Y**2)",
    "a random index": f"n >= 1; distributed(I, uniform(range(n))); independent(I, F); measurable(D, F)"
    f"|- n*E(D[I], given=F) == sum(D[i] {EACH})",
    "telescoping": "n >= 0; all(W(i) >= 0 for i in integers);"
    f"all(E(W(i + 1), given=H[i]) <= W(i) - D[i] + b {EACH}) |- sum(E(D[i]) {EACH}) <= E(W(0)) + n*b",
    "a smooth function": "smooth(f, L); E(g) == zeros(d)"
    "|- E(f(ones(d) + g)) <= f(ones(d)) + L/2*E(norm(g)**2)",
    "Jensen": "X >= 1 |- E(log(X)) <= log(E(X))",
    "Jensen for any function": "convex(f); lipschitz(f, L) |- f(E(x, given=F)) <= E(f(x), given=F)",
    "Cauchy-Schwarz": "|- Cov(X, Y)**2 <= Var(X)*Var(Y)",
    "deviations": "|- sqrt(Var(X - 2*Y)) <= sqrt(Var(X)) + 2*sqrt(Var(Y))",
    "a term above its share": f"n >= 1 |- Pr(sum(D[i] {EACH}) > n*a) <= sum(Pr(D[i] > a) {EACH})",
    "a range": "a <= X <= b |- E(X**2) <= (a + b)*E(X) - a*b",
    "no variance": "Var(X) == 0 |- X == E(X)",
    "Markov": "X >= 0; E(X) <= s; s > 0; 0 < delta |- Pr(X <= s/delta) >= 1 - delta",
    "Chebyshev": "a > 0; E(X) == b; Var(X) <= s |- Pr(abs(X - b) >= a) <= s/a**2",
    "Chernoff": SUB_GAUSSIAN.format("X", "") + "; a >= 0 |- Pr(X <= -a) <= exp(-a**2/(2*s**2))",
    "a maximum": SUB_GAUSSIAN.format("D[i]", EACH)
    + f"; n >= 1; a >= 0 |- Pr(max(D[i] {EACH}) > a) <= n*exp(-a**2/(2*s**2))",
    "Hoeffding": "0 <= R <= 2; E(R) == 1 |- E(exp(lam*R)) <= exp(lam + lam**2/2)",
    "the union bound": f"n >= 1; all(Pr(D[i] > a) <= delta/n {EACH})"
    f"|- Pr(all(D[i] <= a {EACH})) >= 1 - delta",
    "with a filter": "n >= 0 |- Pr(any(D[i] > a and M[i] > b for i in range(n) if i != t), given=F)"
    "<= sum(Pr(D[i] > a and M[i] > b, given=F) for i in range(n) if i != t)",
    "over pairs": f"n >= 0 |- Pr(any(D[i] > M[j] {EACH} for j in range(n)))"
    f"<= sum(Pr(D[i] > M[j]) {EACH} for j in range(n))",
    "shared among pairs": "n >= 1; d >= 1;"
    f"all(Pr(D[i] > x[j]) <= delta/(n*d) {EACH} for j in range(d))"
    f"|- Pr(all(D[i] <= x[j] {EACH} for j in range(d))) >= 1 - delta",
    "a second moment is symmetric": "E(outer(x, x)) == A |- E(dot(x, B @ x)) == trace(B @ A)",
    "over a few": "n >= 3 |- Pr(max(D[i] for i in range(3)) > a) <= sum(Pr(D[i] > a) for i in range(3))",
    "two tails": "Pr(X >= a) <= b; Pr(X <= -a) <= b |- Pr(abs(X) < a) >= 1 - 2*b",
    "a bad event": "X <= b; a >= 0; b >= 0; Pr(X > a) <= delta |- E(X) <= a + b*delta",
    "moments of a law": "a > 0; distributed(X, poisson(a)) |- Var(X) == a and Pr(X == 1) == a*exp(-a)",
    "a generating function": "lam < 1/2; distributed(Z, gaussian(0, 1))"
    "|- E(exp(lam*Z**2)) == 1/sqrt(1 - 2*lam)",
    "signs": "n >= 1"
    "|- E(abs(z[0] - 2) for z in iid(n, rademacher())) == E(abs(z[0] + 2) for z in iid(n, rademacher()))",
    "vectors with one law": "same_law(x, g) |- E(dot(x, A @ x)) == E(dot(g, A @ g))",
    "a Gaussian vector": "distributed(D, iid(n, gaussian(0, 1))) |- E(exp(dot(w, D))) == exp(norm(w)**2/2)",
    "its tail": "distributed(D, iid(n, gaussian(0, 1))); norm(w) == 1; a > 0"
    "|- Pr(dot(w, D) >= a) <= exp(-a**2/2)",
    "a bound on a second moment": "psd(E(outer(x, x)) - a*eye(d)) |- E(dot(ones(d), x)**2) >= a*d",
    "the range of a copy": f"n >= 1; identically_distributed(D); 0 <= D[0] <= 1 |- all(D[i] <= 1 {EACH})",
    "two rows": "0 <= t < d < n |- E(z[t]*z[d]**2 for z in iid(n, gaussian(1, 2))) == 5",
    "a bounded factor": "abs(R) <= 2 |- integrable(P*R) and integrable(exp(R))",
    "independent factors": "independent(P, X) |- E(P*X) == E(P)*E(X)",
    "impossible": "X >= 0; E(X) <= 1; Pr(X >= 4) >= 1/2 |- False",
}
FALSE = {
    "no independence": "Cov(X, Y) == 0 |- E(X**2*Y) == E(X**2)*E(Y)",
    "shares that are too large": f"n >= 1 |- Pr(sum(D[i] {EACH}) > a) <= sum(Pr(D[i] > a) {EACH})",
    "only in pairs": "independent(X, Y); independent(X, Z); E(X) == 0 |- E(X*Y*Z) == 0",
    "the other factor": "measurable(X, F) |- E(X*Y, given=F) == Y*E(X, given=F)",
    "one law, not one variable": "same_law(X, Y) |- E(X*Z) == E(Y*Z)",
    "a mixed moment is not symmetric": "E(outer(x, g)) == A |- A == A.T",
    "nor one order": "same_law(X, Y); X >= Z |- Y >= Z",
    "one moment": "|- Var(P) >= 0",
    "all moments are not enough": "|- integrable(P*X)",
    "nor for an exponential": "|- integrable(exp(X))",
    "nor for a reciprocal": "X > 0 |- integrable(1/X)",
    "nor at a random time": "|- integrable(W(I))",
    "not measurable": "all(0 <= h(u) <= 1 for u in reals) |- Pr(h(X) > 1/2) <= 1",
    "convex but not integrable": "convex(h) |- h(E(X)) <= E(h(X))",
    "uncountably many null sets": "all(Pr(X == u) == 0 for u in reals) |- False",
    "and versions": "all(Pr(X == u, given=F) == 0 for u in reals); measurable(X, F) |- False",
}


def search(text):
    assumptions, claim = text.split("|-")
    goal = recorded_goal(
        {"vars": SORTS, "assume": [a for a in assumptions.split(";") if a.strip()], "claim": claim}
    )
    facts = [*implied_by_sorts(variables(goal.claim, *goal.hypotheses)), *goal.hypotheses]
    return Search([facts, facts], goal.claim, [], 600)


@pytest.mark.parametrize("name", TRUE)
def test_a_true_claim_is_proved(name):
    assert theorem(search(TRUE[name]), 2)


@pytest.mark.parametrize("name", FALSE)
def test_a_near_miss_is_not(name):
    assert not search(FALSE[name]).up_to(1)


@pytest.mark.parametrize(
    ("claim", "words"),
    [
        ("E(X, given=H[I]) == 0", "cannot be random"),
        ("any(E(exp(u*X), given=F) <= 2 for u in reals)", "up to a null set"),
        ("distributed(x, gaussian(0, 1))", "iid"),
        ("distributed(X, bernoulli(Y))", "cannot be random"),
        ("same_law(X, x)", "shape mismatch"),
        ("independent(X)", "an array, a list or a sequence"),
        ("F < G", "<=, >= or =="),
        ("W(1, 2) == 0", "takes 1 argument"),
        ("borel(W)", "random sequence"),
    ],
)
def test_what_has_no_meaning_is_refused(claim, words):
    with pytest.raises(InputError, match=words):
        search(f"|- {claim}")
