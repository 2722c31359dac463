"""Theorem 2: 2ⁿ − 1 threshold units suffice for n rectifiers of one sign, and may be needed.

The statement is inferred from its proof. Two networks are equivalent if they agree on all of ℝᵈ.
"""

from proofkit import *

from .counting import M
from .lower_bound import equivalent, lower_bound
from .setting import b, c, c0, d, f, m, n, u, v, w, w0, x, y, σ
from .upper_bound import has_small_equivalent, one_sided, upper_bound
from .witnesses import example


@lemma("Theorem 2, the example is a rectifier network")
def example_in_general_form():
    assume(n <= d, w0 == -1, all(σ[k] > 0 and b[k] == 0 for k in range(n)))
    assume(all(u[k, i] == (1 if i == k else 0) for k in range(n) for i in range(d)))
    assert f(x) == -1 + sum(relu(x[k]) for k in range(n))
    return y(x) == example(x)


@lemma("Theorem 2", inferred=True, main=True)
def exponential_size():
    """The first claim is about any rectifier network, the second about any m threshold units."""
    assume(M == 2**n - 1)
    with suppose(one_sided):
        upper_bound()
    with suppose(n <= d, equivalent):
        lower_bound()
    return implies(one_sided, has_small_equivalent), implies(n <= d and equivalent, m >= 2**n - 1)


@exponential_size.instances
def two_rectifiers(rng):
    """The paper's example for n = 2, and its three threshold units: both premises hold."""
    rectifiers = {n: 2, d: 2, M: 3, u: [[1, 0], [0, 1]], b: [0, 0], σ: [1, 1], w0: -1}
    return rectifiers | {m: 3, v: [[1, 0], [0, 1], [1, 1]], c: [-1, -1, -1], w: [1, 1, 1], c0: 2}


if __name__ == "__main__":
    main()
