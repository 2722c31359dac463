"""The inequality of Eq. (6): the least width n* that classifies the sample, against its changes of label.

The network has no output bias, so it needs one neuron more than there are changes: n* ≤ changes + 1. That
adds 1 to the expectation, and the bound O(pm) stands for pm ≥ 1.
"""

import sympy as sp

from proofkit import (
    arrays,
    assume,
    choose,
    consider,
    definition,
    erratum,
    implies,
    induction,
    lemma,
    main,
    relu,
    suppose,
)

from .kinks import in_order
from .setting import *

used, more = sp.symbols("used more", integer=True)
steepness = sp.symbols("steepness", real=True)


@definition
def changes(y, r):
    """How often the label changes up to sample r."""
    return sum(1 for i in range(m - 1) if i < r and y[i] != y[i + 1])


@definition
def classifies(v, w, b):
    return all(y[i] * output(v, w, b, x[i]) > 0 for i in I)


@definition
def can_classify():
    """That n* ≤ n."""
    return any(classifies(v, w, b) for v in arrays(n) for w in arrays(n) for b in arrays(n))


@definition
def serves(v, w, b, used, r):
    """The first few neurons classify the samples up to r, and give all later ones the label of r."""
    return (
        all(v[j] == 0 for j in J if j >= used)
        and all(y[i] * output(v, w, b, x[i]) > 0 for i in I if i <= r)
        and all(y[r] * output(v, w, b, x[i]) > 0 for i in I if i > r)
    )


@definition
def can_serve(used, r):
    return any(serves(v, w, b, used, r) for v in arrays(n) for w in arrays(n) for b in arrays(n))


@lemma("Eq. (6), a witness", reconstructed=True)
def witness():
    assume(r in I, serves(v, w, b, used, r))
    consider(v, w, b)
    return can_serve(used, r)


@lemma("Eq. (6), the first neuron", reconstructed=True)
def constant():
    assume(sample, m >= 1, n >= 1)
    witness(v=[y[0] if j == 0 else 0 for j in J], w=[0 for j in J], b=[1 for j in J], used=1, r=0)
    return can_serve(1, 0)


@definition
def height():
    return 1 + sum(abs(N(x[k])) for k in I)


@definition
def push(i):
    return height / (x[r + 1] - x[r]) * relu(x[i] - x[r])


@lemma("Eq. (6), a steep kink", reconstructed=True)
def steep_kink():
    """A kink at sample r leaves the earlier samples alone, and if it is steep it decides all later ones."""
    assume(sample, r in range(m - 1), i in I)
    assert x[r] < x[r + 1] and height > 0
    with suppose(i <= r):
        in_order(l=i)
    with suppose(i > r):
        in_order(l=r + 1, r=i)
        assert push(i) >= height > abs(N(x[i]))
    return implies(i <= r, push(i) == 0), implies(i > r, y[r + 1] * (N(x[i]) + y[r + 1] * push(i)) > 0)


@lemma("Eq. (6), an idle neuron put to use", reconstructed=True)
def put_to_use():
    assume(j1 in J, v[j1] == 0)
    V, W, B = with_entry(v, steepness), with_entry(w, 1), with_entry(b, -lo)
    return output(V, W, B, z) == N(z) + steepness * relu(z - lo)


@lemma("Eq. (6), one more neuron", reconstructed=True)
def one_more():
    assume(sample, r in range(m - 1), j1 in J, j1 < more, serves(v, w, b, j1, r))
    V, W, B = with_entry(v, y[r + 1] * height / (x[r + 1] - x[r])), with_entry(w, 1), with_entry(b, -x[r])
    assert x[r] < x[r + 1] and v[j1] == 0
    for i in I:
        steep_kink(i=i)
        put_to_use(steepness=y[r + 1] * height / (x[r + 1] - x[r]), lo=x[r], z=x[i])
        assert output(V, W, B, x[i]) == N(x[i]) + y[r + 1] * push(i)
        with suppose(i <= r):
            assert y[i] * output(V, W, B, x[i]) == y[i] * N(x[i]) > 0
        with suppose(i > r):
            assert y[r + 1] * output(V, W, B, x[i]) > 0
        assert implies(i <= r + 1, y[i] * output(V, W, B, x[i]) > 0)
    assert all(V[j] == 0 for j in J if j >= more)
    witness(v=V, w=W, b=B, used=more, r=r + 1)
    return can_serve(more, r + 1)


@lemma("Eq. (6), one more sample", reconstructed=True)
def next_sample():
    assume(sample, r in range(m - 1), 0 <= used <= more <= n, y[r] == y[r + 1] or used < more)
    with suppose(can_serve(used, r)):
        V = choose(
            v for v in arrays(n) if any(serves(v, w, b, used, r) for w in arrays(n) for b in arrays(n))
        )
        W = choose(w for w in arrays(n) if any(serves(V, w, b, used, r) for b in arrays(n)))
        B = choose(b for b in arrays(n) if serves(V, W, b, used, r))
        with suppose(y[r] == y[r + 1]):
            assert all(y[r + 1] * output(V, W, B, x[i]) > 0 for i in I if i > r)
            witness(v=V, w=W, b=B, used=more, r=r + 1)
        with suppose(used < more):
            one_more(v=V, w=W, b=B, j1=used)
    return implies(can_serve(used, r), can_serve(more, r + 1))


@lemma("Eq. (6), counting changes", reconstructed=True)
def counting():
    assume(r in range(m - 1))
    return (
        changes(y, r + 1) == changes(y, r) + (1 if y[r] != y[r + 1] else 0),
        0 <= changes(y, r + 1) <= changes(y, m - 1),
    )


@lemma("Eq. (6), the width", reconstructed=True)
def width():
    assume(sample, m >= 1, n >= changes(y, m - 1) + 1)
    constant()
    for r in range(m - 1):
        counting(r=r)
        next_sample(r=r, used=changes(y, r) + 1, more=changes(y, r + 1) + 1)
        assert implies(can_serve(changes(y, r) + 1, r), can_serve(changes(y, r + 1) + 1, r + 1))
    induction(can_serve(changes(y, r) + 1, r) for r in I)
    assert can_serve(changes(y, m - 1) + 1, m - 1)
    return can_classify


@erratum("Eq. (6), the width as printed", repair=width, affects=["Eq. (6)"], severity="slip")
def width_as_printed():
    """One label throughout needs a neuron. Likewise +, -, + needs three: see `one_label.least_width`."""
    assume(sample, m >= 1, n >= changes(y, m - 1))
    return can_classify


@width_as_printed.instances
def no_change(rng):
    return quarters(1, 1, 1) | {n: 0}


if __name__ == "__main__":
    main()
