"""Eq. (8): the chance of an error at a test point z, conditioned on the labels (+, -, +) around it."""

import sympy as sp

from proofkit import Pr, assume, definition, describe, erratum, lemma, main

from .clean_error import flips, p
from .setting import I, i, m, n, output, x, z

# The network may depend on the labels in any way: row c has the one for the labels whose binary code is c.
cases = sp.Symbol("cases", integer=True)
V, W, B = (sp.IndexedBase(name, shape=(cases, n)) for name in "VWB")

describe(
    {
        cases: "the number of label patterns",
        V: "the table of output weights",
        W: "the table of hidden weights",
        B: "the table of biases",
    }
)


@definition
def code(f):
    number = sp.floor(sum(2**l * f[l] for l in I))
    return number if 0 <= number < cases else 0


@definition
def errs(f):
    return output(V[code(f)], W[code(f)], B[code(f)], z) < 0


@definition("A")
def isolated(f, i):
    return f[i - 1] == 0 and f[i] == 1 and f[i + 1] == 0


@lemma("Eq. (8), the pattern")
def pattern():
    assume(0 <= p <= 1 / 2, 1 <= i < m - 1)
    return Pr(isolated(f, i) for f in flips) == p * (1 - p) ** 2 >= p / 4


@erratum("Eq. (8), the pattern as printed", repair=pattern, affects=["Theorem 3.2"], severity="slip")
def at_any_point():
    """Left of the second sample and right of the last, the pattern cannot occur."""
    assume(0 < p <= 1 / 2, m >= 3, 0 < z < 1, all(0 < x[l] < x[l + 1] < 1 for l in range(m - 1)))
    around = Pr(any(x[l] <= z < x[l + 1] and isolated(f, l) for l in range(1, m - 1)) for f in flips)
    return around == p * (1 - p) ** 2


@lemma(
    "Eq. (8)", weaker="It is for one test point in an inner gap, and is not integrated over the test point."
)
def conditioning():
    """For each z in a gap i that has such a pattern. The paper integrates this over z."""
    assume(0 < p <= 1 / 2, 1 <= i < m - 1, cases >= 1)
    pattern()
    chance = Pr(isolated(f, i) for f in flips)
    assert chance > 0 and Pr(isolated(f, i) and errs(f) for f in flips) >= 0
    given = Pr(errs(f) for f in flips if isolated(f, i))
    return (
        Pr(errs(f) for f in flips)
        >= Pr(isolated(f, i) and errs(f) for f in flips)
        == given * chance
        >= p / 4 * given
    )


if __name__ == "__main__":
    main()
