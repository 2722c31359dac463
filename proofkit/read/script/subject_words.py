"""The words for functions, calculus, matrices and random variables, as in `words.py`."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from .words import outside


def grad(f: Any, point: Any) -> Any:
    """The gradient of f at the point. It is defined where f is differentiable."""
    raise outside("grad")


def borel(f: Any) -> Any:
    """f is Borel measurable, as each of its other properties implies."""
    raise outside("borel")


def continuous(f: Any) -> Any:
    """f is continuous everywhere."""
    raise outside("continuous")


def differentiable(f: Any) -> Any:
    """f is differentiable everywhere."""
    raise outside("differentiable")


def convex(f: Any) -> Any:
    """f is convex on the whole space."""
    raise outside("convex")


def lipschitz(f: Any, constant: Any) -> Any:
    """‖f(u) − f(v)‖ ≤ constant·‖u − v‖ for all u and v."""
    raise outside("lipschitz")


def smooth(f: Any, constant: Any) -> Any:
    """f is differentiable, and its gradient is Lipschitz with this constant."""
    raise outside("smooth")


def strongly_convex(f: Any, constant: Any) -> Any:
    """f − (constant/2)‖·‖² is convex."""
    raise outside("strongly_convex")


def sup(values: Iterable[Any]) -> Any:
    """`sup(t for u in arrays(d) if p)`. It is defined if the values are some, and bounded above."""
    raise outside("sup")


def inf(values: Iterable[Any]) -> Any:
    """`inf(t for u in arrays(d) if p)`. It is defined if the values are some, and bounded below."""
    raise outside("inf")


def diff(term: Any, x: Any) -> Any:
    """The derivative by the real symbol x. Unlike `sp.diff`, it asks sympy nothing."""
    raise outside("diff")


def integral(term: Any, x: Any, low: Any, high: Any) -> Any:
    """Lebesgue's integral over x, which it binds. The ends may be `-sp.oo` and `sp.oo`."""
    raise outside("integral")


def limit(term: Any, x: Any, target: Any, side: str = "+-") -> Any:
    """The limit as x, which it binds, tends to the target from both sides, or from "+" or "-"."""
    raise outside("limit")


def zeros(*shape: Any) -> Any:
    """The vector or matrix of zeros. `sp.zeros(n)` is a square matrix instead."""
    raise outside("zeros")


def ones(*shape: Any) -> Any:
    """The vector or matrix of ones. `sp.ones(n)` is a square matrix instead."""
    raise outside("ones")


def unit(size: Any, position: Any) -> Any:
    """The vector that is 1 at the position, and 0 elsewhere."""
    raise outside("unit")


def hadamard(left: Any, right: Any) -> Any:
    """The product of two arrays, entry by entry."""
    raise outside("hadamard")


def eye(size: Any) -> Any:
    """The identity matrix."""
    raise outside("eye")


def diag(vector: Any) -> Any:
    """The diagonal matrix with these entries."""
    raise outside("diag")


def trace(matrix: Any) -> Any:
    """The sum of the diagonal."""
    raise outside("trace")


def det(matrix: Any) -> Any:
    """The determinant."""
    raise outside("det")


def inv(matrix: Any) -> Any:
    """The inverse. It is defined where the determinant is not 0."""
    raise outside("inv")


def psd(matrix: Any) -> Any:
    """The matrix is symmetric and positive semidefinite. The Loewner order is `psd(B - A)`."""
    raise outside("psd")


def pd(matrix: Any) -> Any:
    """The matrix is symmetric and positive definite."""
    raise outside("pd")


def opnorm(matrix: Any) -> Any:
    """The largest singular value."""
    raise outside("opnorm")


def frobenius(matrix: Any) -> Any:
    """The root of the sum of the squared entries."""
    raise outside("frobenius")


def lambda_min(matrix: Any) -> Any:
    """The least eigenvalue of a symmetric matrix."""
    raise outside("lambda_min")


def lambda_max(matrix: Any) -> Any:
    """The largest eigenvalue of a symmetric matrix."""
    raise outside("lambda_max")


def Var(term: Any, *, given: Any = None) -> Any:
    """The variance, perhaps `given` a σ-algebra."""
    raise outside("Var")


def Cov(left: Any, right: Any) -> Any:
    """The covariance."""
    raise outside("Cov")


def generated(*variables: Any) -> Any:
    """The σ-algebra that these random variables generate."""
    raise outside("generated")


def integrable(term: Any) -> Any:
    """E|term| is finite."""
    raise outside("integrable")


def measurable(term: Any, algebra: Any) -> Any:
    """The term is measurable for the σ-algebra, up to a null set."""
    raise outside("measurable")


def independent(*variables: Any) -> Any:
    """Two random variables, arrays or σ-algebras are independent; or the rows of one array, mutually."""
    raise outside("independent")


def distributed(variable: Any, law: Any) -> Any:
    """The random variable has this law."""
    raise outside("distributed")


def identically_distributed(array: Any) -> Any:
    """The entries or rows of the array have one law."""
    raise outside("identically_distributed")


def same_law(left: Any, right: Any) -> Any:
    """The two have one law."""
    raise outside("same_law")


def rademacher() -> Any:
    """The law of a fair sign."""
    raise outside("rademacher")


def poisson(rate: Any) -> Any:
    """Poisson's law, with mean `rate`."""
    raise outside("poisson")
