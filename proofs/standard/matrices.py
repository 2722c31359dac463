"""Quadratic forms and operator norms. The norm is never a term: `norm_at_most(A, c)` says that ‖A‖ ≤ c."""

import sympy as sp

from proofkit import arrays, assume, consider, definition, dot, lemma, main, norm, setting

from .inequalities import cauchy_schwarz, weighted_cauchy_schwarz

m, d = sp.symbols("m d", integer=True)
c, larger, η = sp.symbols("c larger eta", real=True)
A = sp.IndexedBase("A", shape=(m, m))
X = sp.IndexedBase("X", shape=(m, d))
α = sp.IndexedBase("alpha", shape=(m,))


@definition("I")
def identity(size):
    return [[1 if i == l else 0 for l in range(size)] for i in range(size)]


@definition
def form(A, u):
    """The quadratic form uᵀAu."""
    return dot(u, A @ u)


@definition
def norm_at_most(A, c):
    return c >= 0 and all(norm(A @ u) ** 2 <= c**2 * norm(u) ** 2 for u in arrays(A.shape[1]))


@setting("‖X‖ ≤ c")
def bounded():
    assume(norm_at_most(X, c))


@bounded.instances
def a_row(rng):
    return {m: 1, d: 2, X: [[3, 4]], c: 5, larger: 6}


@setting("‖XXᵀ‖ ≤ c")
def bounded_gram():
    assume(norm_at_most(X @ X.T, c))


@bounded_gram.instances
def a_unit_row(rng):
    return {m: 1, d: 2, X: [[0, 1]], c: 1}


@lemma("operator norm, a weaker bound")
def weaker():
    assume(bounded, c <= larger)
    for u in arrays(d):
        consider(u)
        assert norm(X @ u) ** 2 <= c**2 * norm(u) ** 2 <= larger**2 * norm(u) ** 2
    return norm_at_most(X, larger)


@lemma("operator norm, quadratic form")
def form_bound():
    assume(norm_at_most(A, c))
    consider(α)
    cauchy_schwarz(n=m, a=α, b=A @ α)
    assert norm(A @ α) ** 2 <= c**2 * norm(α) ** 2
    assert form(A, α) ** 2 <= norm(α) ** 2 * norm(A @ α) ** 2 <= (c * norm(α) ** 2) ** 2
    return abs(form(A, α)) <= c * norm(α) ** 2


@form_bound.instances
def a_reflection(rng):
    return {m: 1, A: [[-1]], c: 1, α: [2]}


@lemma("operator norm, transpose")
def transpose():
    assume(bounded)
    for u in arrays(m):
        image = X.T @ u
        consider(image)
        cauchy_schwarz(n=m, a=u, b=X @ image)
        assert norm(X @ image) ** 2 <= c**2 * norm(image) ** 2
        assert norm(image) ** 2 == dot(u, X @ image)
        assert (
            (norm(image) ** 2) ** 2
            <= norm(u) ** 2 * norm(X @ image) ** 2
            <= norm(u) ** 2 * c**2 * norm(image) ** 2
        )
        assert norm(image) ** 2 <= c**2 * norm(u) ** 2
    return norm_at_most(X.T, c)


@lemma("operator norm, from the Gram matrix")
def from_gram():
    assume(bounded_gram)
    for u in arrays(m):
        form_bound(A=X @ X.T, α=u)
        assert norm(X.T @ u) ** 2 == form(X @ X.T, u) <= c * norm(u) ** 2
    assert norm_at_most(X.T, sp.sqrt(c))
    transpose(m=d, d=m, X=X.T, c=sp.sqrt(c))
    return norm_at_most(X, sp.sqrt(c)), norm_at_most(X.T, sp.sqrt(c))


@lemma("operator norm, XᵀX against XXᵀ")
def other_gram():
    assume(bounded_gram)
    from_gram()
    for u in arrays(d):
        consider(u, X @ u)
        assert (
            norm(X.T @ X @ u) ** 2 == norm(X.T @ (X @ u)) ** 2 <= c * norm(X @ u) ** 2 <= c**2 * norm(u) ** 2
        )
    return norm_at_most(X.T @ X, c)


@lemma("operator norm, adding the identity")
def shifted():
    assume(norm_at_most(A - identity(m), c))
    for u in arrays(m):
        consider(u)
        rest = A - identity(m)
        form_bound(A=rest, α=u)
        assert norm(rest @ u) ** 2 <= c**2 * norm(u) ** 2
        assert (
            norm(A @ u) ** 2
            == norm(rest @ u) ** 2 + 2 * form(rest, u) + norm(u) ** 2
            <= (1 + c) ** 2 * norm(u) ** 2
        )
    return norm_at_most(A, 1 + c)


@shifted.instances
def a_double(rng):
    return {m: 1, A: [[2]], c: 1}


@lemma("Gershgorin")
def gershgorin():
    """In Schur's form, with rows and columns. For a symmetric matrix it bounds every eigenvalue."""
    assume(c >= 0)
    assume(all(sum(abs(X[i, t]) for t in range(d)) <= c for i in range(m)))
    assume(all(sum(abs(X[i, t]) for i in range(m)) <= c for t in range(d)))
    for u in arrays(d):
        for i in range(m):
            weighted_cauchy_schwarz(
                n=d,
                weight=[abs(X[i, t]) for t in range(d)],
                a=[1 for t in range(d)],
                b=[abs(u[t]) for t in range(d)],
            )
            assert abs(dot(X[i], u)) <= sum(abs(X[i, t]) * abs(u[t]) for t in range(d))
            assert (
                dot(X[i], u) ** 2
                <= sum(abs(X[i, t]) * abs(u[t]) for t in range(d)) ** 2
                <= sum(abs(X[i, t]) for t in range(d)) * sum(abs(X[i, t]) * u[t] ** 2 for t in range(d))
                <= c * sum(abs(X[i, t]) * u[t] ** 2 for t in range(d))
            )
        assert (
            norm(X @ u) ** 2
            <= sum(c * sum(abs(X[i, t]) * u[t] ** 2 for t in range(d)) for i in range(m))
            == sum(c * u[t] ** 2 * sum(abs(X[i, t]) for i in range(m)) for t in range(d))
            <= sum(c * u[t] ** 2 * c for t in range(d))
            == c**2 * norm(u) ** 2
        )
    return norm_at_most(X, c)


@definition
def unit_rows(X):
    return all(norm(X[i]) ** 2 == 1 for i in range(X.shape[0]))


@definition
def nearly_orthogonal(X, η):
    rows = range(X.shape[0])
    return all(abs(dot(X[i], X[l])) <= η for i in rows for l in rows - {i})


@lemma("operator norm, more rows than columns")
def crowded():
    """The trace of XXᵀ is m, and its rank at most d."""
    assume(bounded_gram, unit_rows(X))
    from_gram()
    for t in range(d):
        axis = identity(d)[t]
        consider(axis)
        assert sum(X[i, t] ** 2 for i in range(m)) == norm(X @ axis) ** 2 <= c * norm(axis) ** 2 == c
    return m == sum(norm(X[i]) ** 2 for i in range(m)) <= c * d


@setting("nearly orthonormal rows")
def nearly_orthonormal():
    assume(m >= 1, η >= 0, unit_rows(X), nearly_orthogonal(X, η))


@nearly_orthonormal.instances
def two_rows(rng):
    t = sp.Rational(1, int(rng.integers(2, 9)))
    sine, cosine = 2 * t / (1 + t**2), (1 - t**2) / (1 + t**2)
    return {m: 2, d: 2, X: [[1, 0], [sine, cosine]], η: sine}


@lemma("Gershgorin, for a Gram matrix")
def gram_near_identity():
    assume(nearly_orthonormal)
    gram = X @ X.T
    for i in range(m):
        for l in range(m):
            assert abs(gram[i, l] - identity(m)[i, l]) <= (0 if i == l else η)
    gershgorin(d=m, X=gram - identity(m), c=(m - 1) * η)
    shifted(A=gram, c=(m - 1) * η)
    return norm_at_most(gram - identity(m), (m - 1) * η), norm_at_most(gram, 1 + (m - 1) * η)


@lemma("Gershgorin, for a combination of rows")
def combination():
    assume(nearly_orthonormal)
    gram_near_identity()
    form_bound(A=X @ X.T - identity(m), c=(m - 1) * η)
    return abs(norm(X.T @ α) ** 2 - norm(α) ** 2) <= (m - 1) * η * norm(α) ** 2


if __name__ == "__main__":
    main()
