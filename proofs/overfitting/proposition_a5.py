"""Proposition A.5: between two neighbouring positive samples, the network is not negative.

The printed proof takes every neuron to face right, which cannot be arranged. This one does without, and
shows more: at every KKT point, N ≥ 1 there.
"""

from proofkit import (
    argmax,
    arrays,
    assume,
    choose,
    contradiction,
    implies,
    lemma,
    main,
    setting,
    suppose,
)

from ..standard.networks import dip, peak, sides
from .kinks import downward_kinks, faces_a_negative
from .local_minima import multiplier_rule
from .setting import *


@setting("z lies between two neighbouring positive samples")
def positive_gap():
    assume(i in range(m - 1), y[i] == 1, y[i + 1] == 1, x[i] <= z <= x[i + 1])


@setting("the samples l and r end a run of positive samples")
def run():
    assume(0 <= l < r < m, all(y[k] == 1 for k in range(l + 1, r)))
    assume(y[l] == -1 or l == 0, y[r] == -1 or r == m - 1)


@lemma("Proposition A.5, a kink faces a negative end", reconstructed=True)
def faces_an_end():
    assume(sample, stationary, run, j in J, kink_in(j, x[l], x[r]))
    faces_a_negative()
    k = choose(k for k in I if y[k] < 0 and h(j, x[k]) >= 0)
    sides(z=x[k])
    assert k <= l or k >= r
    with suppose(k <= l):
        assert x[k] <= x[l] and w[j] < 0 and y[l] == -1
    with suppose(k >= r):
        assert x[k] >= x[r] and w[j] > 0 and y[r] == -1
    return w[j] < 0 and y[l] == -1 or w[j] > 0 and y[r] == -1


@lemma("Proposition A.5, within a run", reconstructed=True)
def no_dip():
    """A dip has an upward kink, and a downward one on each side: three kinks, for two ways to face."""
    assume(sample, stationary, feasible, run, positive_gap, l <= i < r)
    assert x[l] <= x[i] < x[i + 1] <= x[r]
    assert N(x[i]) >= 1 and N(x[i + 1]) >= 1
    assert all(y[k] == 1 for k in I if x[l] < x[k] < x[r])
    downward_kinks(lo=x[l], hi=x[r])
    for j in J:
        with suppose(kink_in(j, x[l], x[r])):
            faces_an_end(j=j)
    with suppose(N(z) < 1):
        dip(lo=x[i], hi=x[i + 1])
        with suppose(y[l] == -1):
            assert x[l] < x[i] and N(x[l]) <= -1
            peak(lo=x[l], z=x[i], hi=z)
        with suppose(y[r] == -1):
            assert x[i + 1] < x[r] and N(x[r]) <= -1
            peak(lo=z, z=x[i + 1], hi=x[r])
        up = choose(j for j in J if v[j] > 0 and kink_in(j, x[i], x[i + 1]))
        assert y[l] == -1 or y[r] == -1
        down = choose(j for j in J if v[j] < 0 and kink_in(j, x[l], x[r]))
        assert w[up] > 0 and w[down] < 0 or w[up] < 0 and w[down] > 0
        assert y[l] == -1 and y[r] == -1
        before = choose(j for j in J if v[j] < 0 and kink_in(j, x[l], z))
        after = choose(j for j in J if v[j] < 0 and kink_in(j, z, x[r]))
        assert t(before) < t(after)
        contradiction()
    return N(z) >= 1


@lemma("Proposition A.5, at KKT points", reconstructed=True)
def positive_between():
    assume(sample, stationary, feasible, positive_gap)
    assert any(y[k] == -1 or k == 0 for k in range(i + 1))
    assert any(y[k] == -1 or k == m - 1 for k in range(i + 1, m))
    start = argmax(k for k in range(i + 1) if y[k] == -1 or k == 0)
    end = argmax(-k for k in range(i + 1, m) if y[k] == -1 or k == m - 1)
    no_dip(l=start, r=end)
    return N(z) >= 1


@lemma("Proposition A.5, either label", reconstructed=True)
def like_labels():
    """At a KKT point, two neighbours with one label pass their margin on to the whole gap between them."""
    assume(sample, stationary, feasible, i in range(m - 1), y[i] == y[i + 1], x[i] <= z <= x[i + 1])
    with suppose(y[i] == 1):
        positive_between()
    with suppose(y[i] == -1):
        positive_between(v=-v, y=-y)
        assert y[i] * N(z) >= 1
    return y[i] * N(z) >= 1


@lemma("Proposition A.5", reconstructed=True)
def proposition():
    assume(sample, positive_gap)
    multiplier_rule()
    with suppose(is_local_minimum):
        μ = choose(λ for λ in arrays(m) if any(is_kkt(λ, s) for s in arrays(m, n)))
        σ = choose(s for s in arrays(m, n) if is_kkt(μ, s))
        positive_between(λ=μ, s=σ)
    return implies(is_local_minimum, N(z) >= 0)


if __name__ == "__main__":
    main()
