import sympy as sp

from proofkit import assume, big_o, definition, erratum, lemma

x = sp.Symbol("x", real=True)
n = sp.Symbol("n", integer=True)
a = sp.IndexedBase("a", shape=(n,))


@definition
def bound():
    return 2 * x


@lemma("Lemma 1")
def small():
    assume(0 <= x <= 2)
    return x**2 <= bound


@lemma("Lemma 2")
def smaller():
    assume(0 <= x <= 1)
    small()
    return sp.exp(x**2) <= sp.exp(2)


@lemma("Lemma 3")
def squares():
    return sum(a[i] ** 2 + 1 for i in range(n)) >= n


@lemma("Lemma 4")
def growth():
    assume(n >= 1)
    return big_o(3 * n**2 + 5 * n, n**2)


@erratum("Lemma 5")
def needle():
    return (x - 12345) ** 2 > 0
