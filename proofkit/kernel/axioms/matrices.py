"""The axiom schemas for matrices. A matrix is a spelt-out array, and one of negative size is empty."""

from __future__ import annotations

from functools import cache, partial, reduce
from itertools import combinations, permutations

from ...errors import require
from ...terms.term import ONE, ZERO, Term, axes, entry, node, num, substitute
from ...terms.text import declare, parse
from ..normal import polynomial
from ..poly import is_integer

MAX_EXPANDED = 5  # rows of a determinant that is written out

_NAMES = declare(
    {"m": "int", "n": "int", "u": "real[n]", "U": "real[m][n]", "V": "real[n][m]"}
    | dict.fromkeys("AB", "real[n][n]")
)


@cache
def _read(text: str) -> Term:
    formula: Term = parse(text, _NAMES)
    return formula


def _stated(text: str, **arrays: Term) -> Term:
    """The formula at these arrays, whose sizes have to be whole and to fit."""
    values: dict[Term, Term] = {}
    for name, array in arrays.items():
        variable = _NAMES[name]
        require(array.op == "array" and len(axes(array)) == len(axes(variable)), "expected another array")
        require(array.args[0] not in axes(array)[-1].free, "the rows do not have one length")
        for symbol, size in zip(axes(variable), axes(array), strict=True):
            size = polynomial(size).term
            require(is_integer(size) and values.setdefault(symbol, size) is size, "the sizes do not fit")
        values[variable] = array
    return substitute(_read(text), values)


def inverse_matrix(a: Term) -> Term:
    return _stated("implies(det(A) != 0, A @ inv(A) == eye(n) and inv(A) @ A == eye(n))", A=a)


def null_vector(a: Term) -> Term:
    return _stated("implies(det(A) == 0, any(dot(x, x) > 0 and A @ x == zeros(n) for x in arrays(n)))", A=a)


def det_product(a: Term, b: Term) -> Term:
    return _stated("det(A @ B) == det(A)*det(B)", A=a, B=b)


def det_transposed(a: Term) -> Term:
    return _stated("det(A.T) == det(A)", A=a)


def det_diagonal(u: Term) -> Term:
    return _stated("det(diag(u)) == prod(u[i] for i in range(n))", u=u)


def det_sylvester(u: Term, v: Term) -> Term:
    return _stated("det(eye(m) + U @ V) == det(eye(n) + V @ U)", U=u, V=v)


def det_expansion(a: Term) -> Term:
    """Leibniz's formula, for a small matrix of constant size."""
    determinant, size = _stated("det(A)", A=a), polynomial(a.args[1])
    require(size.is_constant and size.offset <= MAX_EXPANDED, "expected a small constant size")
    total = ZERO
    for columns in permutations(range(int(size.offset.p))):
        entries = (entry(a, (num(row), num(column))) for row, column in enumerate(columns))
        is_odd = sum(first > second for first, second in combinations(columns, 2)) % 2
        total = node("sub" if is_odd else "add", total, reduce(partial(node, "mul"), entries, ONE))
    return node("eq", determinant, total)


def semidefinite(a: Term) -> Term:
    meaning = "A == A.T and all(dot(x, A @ x) >= 0 for x in arrays(n))"
    return _stated(f"implies(psd(A), {meaning} and det(A) >= 0) and implies({meaning}, psd(A))", A=a)


def definite(a: Term) -> Term:
    margin = "any(c > 0 and all(dot(x, A @ x) >= c*dot(x, x) for x in arrays(n)) for c in reals)"
    meaning = "psd(A) and det(A) != 0"
    return _stated(f"implies(pd(A), {meaning} and {margin}) and implies({meaning}, pd(A))", A=a)


def square_root(a: Term) -> Term:
    return _stated("implies(psd(A), any(A == R.T @ R for R in arrays(n, n)))", A=a)


def operator_norm(u: Term) -> Term:
    """It bounds the matrix and its transpose, and is attained unless it is 0."""
    return _stated(
        "opnorm(U) >= 0"
        " and all(norm(U @ x)**2 <= opnorm(U)**2*dot(x, x) for x in arrays(n))"
        " and all(norm(U.T @ x)**2 <= opnorm(U)**2*dot(x, x) for x in arrays(m))"
        " and implies(opnorm(U) != 0,"
        " any(dot(x, x) == 1 and norm(U @ x)**2 == opnorm(U)**2 for x in arrays(n)))",
        U=u,
    )


def largest_eigenvalue(a: Term) -> Term:
    """In the total reading it is the largest value of the form on the unit sphere, symmetric or not."""
    return _stated(
        "all(dot(x, A @ x) <= lambda_max(A)*dot(x, x) for x in arrays(n))"
        " and implies(n >= 1, any(dot(x, x) == 1 and dot(x, A @ x) == lambda_max(A) for x in arrays(n)))",
        A=a,
    )


def eigenvalues(a: Term) -> Term:
    """From the spectral theorem: each is a value of the form at a unit vector."""
    return _stated(
        "implies(A == A.T, any("
        "det(A) == prod(e[k] for k in range(n)) and trace(A) == sum(e[k] for k in range(n))"
        " and all(any(dot(x, x) == 1 and dot(x, A @ x) == e[k] for x in arrays(n)) for k in range(n))"
        " for e in arrays(n)))",
        A=a,
    )


SCHEMAS = (
    inverse_matrix,
    null_vector,
    det_product,
    det_transposed,
    det_diagonal,
    det_sylvester,
    det_expansion,
    semidefinite,
    definite,
    square_root,
    operator_norm,
    largest_eigenvalue,
    eigenvalues,
)
