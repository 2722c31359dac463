"""The counting that the supplement takes for granted: binary numbering, and the pigeonhole principle.

M stands for 2ⁿ − 1. A subset is the vector that is 1 at its members, read as the digits of a number.
"""

import sympy as sp

from proofkit import *

from .setting import m, n

M, j, r = sp.symbols("M j r", integer=True)
p = sp.IndexedBase("p", shape=(n,), integer=True)
q = sp.IndexedBase("q", shape=(n,), integer=True)
B = sp.IndexedBase("B", shape=(M, n))
C = sp.IndexedBase("C", shape=(m, n))
hole = sp.IndexedBase("hole", shape=(m,), integer=True)

describe({M: "the number of non-empty subsets", B: "a table with a row for each non-empty subset"})


@definition
def number(p, length):
    return sum(2**i * p[i] for i in range(length))


@definition
def binary(p):
    return all(0 <= p[i] <= 1 for i in range(n))


@definition
def quotient(j, i):
    return sp.floor(j / 2**i)


@definition
def digits(j):
    return [quotient(j, i) - 2 * quotient(j, i + 1) for i in range(n)]


@definition
def table():
    """Row j holds the digits of j + 1."""
    return [digits(j + 1) for j in range(M)]


@definition
def lists_subsets(B, rows):
    """Each non-empty subset is where some row has its ones."""
    return all(
        any(all(iff(B[j, i] == 1, i in S) for i in range(n)) for j in range(rows))
        for S in subsets(range(n))
        if any(i in S for i in range(n))
    )


@lemma("Theorem 2, size of a binary number")
def bounded():
    assume(binary(p))
    induction(0 <= number(p, l) <= 2**l - 1 for l in range(n + 1))
    return all(0 <= number(p, l) <= 2**l - 1 for l in range(n + 1))


@lemma("Theorem 2, digits are unique")
def unique():
    """Numbers are compared to within 1, which spares showing that they are whole."""
    assume(binary(p), binary(q), abs(number(p, n) - number(q, n)) < 1)
    bounded()
    bounded(p=q)
    induction(
        implies(abs(number(p, l) - number(q, l)) < 1, all(p[i] == q[i] for i in range(l)))
        for l in range(n + 1)
    )
    return p == q


@lemma("Theorem 2, digits exist")
def expansion():
    assume(0 <= j < 2**n, p == digits(j))
    for i in range(n):
        assert j / 2**i == 2 * (j / 2 ** (i + 1))
    induction(number(p, l) == j - 2**l * quotient(j, l) for l in range(n + 1))
    assert quotient(j, n) == 0
    return binary(p), number(p, n) == j


@lemma("Theorem 2, the number of a subset")
def numbered():
    assume(M == 2**n - 1, B == table, binary(p), any(p[i] == 1 for i in range(n)))
    bounded()
    assert number(p, n) >= sum(p[i] for i in range(n)) >= 1
    row = sp.floor(number(p, n)) - 1
    assert row in range(M)
    expansion(j=row + 1, p=digits(row + 1))
    unique(q=digits(row + 1))
    assert B[row] == p
    return any(B[j] == p for j in range(M))


@lemma("Theorem 2, numbering the subsets")
def numbering():
    assume(M == 2**n - 1, B == table)
    for S in subsets(range(n)):
        with suppose(any(i in S for i in range(n))):
            numbered(p=S)
    return lists_subsets(B, M)


@lemma("Theorem 2, pigeonhole")
def pigeonhole():
    """It takes M pigeons to occupy M holes."""
    assume(M >= 0, all(any(hole[j] == r for j in range(m)) for r in range(M)))

    def below(r):
        return len({j for j in range(m) if hole[j] < r})

    assert all(below(r + 1) > below(r) for r in range(M))
    induction(below(r) >= r for r in range(M + 1))
    return M <= below(M) <= m


@definition
def row_number(j):
    return number([1 if C[j, i] == 1 else 0 for i in range(n)], n)


@lemma("Theorem 2, the row of a number")
def has_row():
    assume(lists_subsets(C, m), binary(p), number(p, n) == r + 1, r >= 0)
    with suppose(all(p[i] == 0 for i in range(n))):
        assert number(p, n) == 0
    l = choose(l for l in range(m) if all(iff(C[l, i] == 1, p[i] == 1) for i in range(n)))
    assert row_number(l) == number(p, n)
    return any(sp.floor(row_number(j)) - 1 == r for j in range(m))


@lemma("Theorem 2, counting the subsets")
def many_rows():
    """A matrix with a row for each non-empty subset has at least 2ⁿ − 1 rows."""
    assume(lists_subsets(C, m), M == 2**n - 1)
    for k in range(M):
        expansion(j=k + 1, p=digits(k + 1))
        has_row(r=k, p=digits(k + 1))
    pigeonhole(hole=[sp.floor(row_number(j)) - 1 for j in range(m)])
    return m >= M


if __name__ == "__main__":
    main()
