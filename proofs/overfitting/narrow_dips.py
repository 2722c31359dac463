"""What survives of Proposition A.4 at every KKT point, whichever way its neurons face (not in the paper).

Call the dip at a negative sample narrow if N may turn positive early on both sides of it. At most four dips
are narrow. Each needs a downward kink on either side, and stationarity then makes one function φ, the same
for the whole sample, change sign between the nearest negative samples.
"""

import sympy as sp

from proofkit import (
    argmax,
    assume,
    choose,
    contradiction,
    definition,
    implies,
    induction,
    lemma,
    main,
    setting,
    suppose,
)

from ..standard.networks import across_kink, dip, peak, sides
from .kinks import in_order, upward_kinks
from .lemma_a7 import next_low
from .setting import *


@definition
def φ(z):
    return sum(λ[k] * y[k] * (x[k] * z + 1) for k in I)


@definition
def share(j, z):
    """The part of φ that reaches neuron j."""
    return sum(λ[k] * y[k] * s[k, j] * (x[k] * z + 1) for k in I)


@definition
def bends_down(lo, hi):
    return any(v[j] < 0 and kink_in(j, lo, hi) for j in J)


@definition
def is_wide_after(i):
    """From the negative sample i to the next, N stays negative or is convex and ends at 1."""
    return y[i + 1] == -1 or N(x[i + 1]) == 1 and not bends_down(x[i], x[i + 1])


@definition
def is_wide_before(i):
    return y[i - 1] == -1 or N(x[i - 1]) == 1 and not bends_down(x[i - 1], x[i])


@setting("between lo and hi, only the negative sample i may have a multiplier")
def alone():
    assume(i in I, y[i] == -1, lo < x[i] < hi, all(λ[k] == 0 for k in I if lo < x[k] < hi and k != i))


@setting("an upward and a downward kink between lo and hi")
def up_and_down():
    assume(j1 in J, j2 in J, v[j1] > 0 > v[j2], kink_in(j1, lo, hi), kink_in(j2, lo, hi))


@up_and_down.instances
def overshoot(rng):
    point = kkt_points.overshoot(kkt_points.rational_roots)
    up = next(j for j, weight in enumerate(point.v) if weight > 0 and point.w[j] > 0)
    down = next(j for j, weight in enumerate(point.v) if weight < 0 and point.w[j] < 0)
    return as_instance(point) | {i: 2, j1: up, j2: down, lo: point.x[1], hi: point.x[3], z: point.x[4]}


@definition
def agree(first, second):
    return first > 0 and second > 0 or first < 0 and second < 0


@definition
def differ(first, second):
    return first < 0 < second or second < 0 < first


@lemma("Narrow dips, opposite neurons", reconstructed=True)
def opposite_inputs():
    assume(up_and_down, differ(w[j1], w[j2]), z <= lo or z >= hi)
    sides(j=j1)
    sides(j=j2)
    return differ(h(j1, z), h(j2, z))


@lemma("Narrow dips, the rest of φ", reconstructed=True)
def rest():
    """The two neurons share out every sample between them, except i."""
    assume(stationary, all(x[k] >= 0 for k in I), alone, up_and_down, differ(w[j1], w[j2]), z >= 0)
    left_over = λ[i] * (s[i, j1] + s[i, j2] - 1)
    for k in I:
        with suppose(k != i, λ[k] != 0):
            opposite_inputs(z=x[k])
            assert s[k, j1] + s[k, j2] == 1
        assert implies(k != i, λ[k] * (1 - s[k, j1] - s[k, j2]) == 0)
    assert sum(λ[k] * (1 - s[k, j1] - s[k, j2]) * y[k] * (x[k] * z + 1) for k in I if k != i) == 0
    assert φ(z) - share(j1, z) - share(j2, z) == left_over * (x[i] * z + 1)
    assert implies(h(j2, x[i]) > 0, left_over >= 0) and implies(h(j2, x[i]) < 0, left_over <= 0)
    return (
        implies(h(j2, x[i]) > 0, φ(z) >= share(j1, z) + share(j2, z)),
        implies(h(j2, x[i]) < 0, φ(z) <= share(j1, z) + share(j2, z)),
    )


@lemma("Narrow dips, a neuron's share", reconstructed=True)
def neuron_share():
    assume(stationary, j in J, h(j, z) != 0)
    assert v[j] * share(j, z) == h(j, z)
    return implies(v[j] > 0, agree(share(j, z), h(j, z))), implies(v[j] < 0, differ(share(j, z), h(j, z)))


@lemma("Narrow dips, the sign of φ", reconstructed=True)
def sign_of_φ():
    """Beyond the downward kink, φ has the sign of the upward neuron's input."""
    assume(stationary, all(x[k] >= 0 for k in I), alone, up_and_down, z >= 0)
    assume(x[i] < t(j2) and z >= hi or t(j2) < x[i] and z <= lo)
    upward_kinks()
    assert differ(w[j1], w[j2])
    opposite_inputs()
    with suppose(x[i] < t(j2)):
        across_kink(j=j2, lo=x[i], hi=z)
    with suppose(t(j2) < x[i]):
        across_kink(j=j2, lo=z, hi=x[i])
    assert differ(h(j2, x[i]), h(j2, z))
    neuron_share(j=j1)
    neuron_share(j=j2)
    rest()
    assert agree(h(j1, z), h(j2, x[i])) and agree(h(j1, z), share(j1, z)) and agree(h(j1, z), share(j2, z))
    return agree(h(j1, z), φ(z))


@lemma("Narrow dips, the last sample that is not above 1", reconstructed=True)
def previous_low():
    assume(all(y[k] == 1 or y[k] == -1 for k in I), is_slack(λ), 0 <= l < i < m, N(x[l]) <= 1)
    assert any(N(x[k]) <= 1 for k in range(l, i))
    start = argmax(k for k in range(l, i) if N(x[k]) <= 1)
    for c in range(start + 1, i):
        assert N(x[c]) > 1
        assert λ[c] == 0
    return any(N(x[k]) <= 1 and all(λ[c] == 0 for c in range(k + 1, i)) for k in range(l, i))


@lemma("Narrow dips, an early rise after i", reconstructed=True)
def kink_after():
    assume(sample, feasible, 0 <= i < r < m, y[i] == -1, N(x[r]) <= 1, not is_wide_after(i))
    in_order(l=i + 1)
    assert y[i + 1] == 1 and y[i + 1] * N(x[i + 1]) >= 1
    assert x[i] < x[i + 1] and N(x[i]) <= -1
    with suppose(N(x[i + 1]) > 1):
        peak(lo=x[i], z=x[i + 1], hi=x[r])
    return N(x[i + 1]) >= 1, bends_down(x[i], x[r])


@lemma("Narrow dips, an early rise before i", reconstructed=True)
def kink_before():
    assume(sample, feasible, 0 <= l < i < m, y[i] == -1, N(x[l]) <= 1, not is_wide_before(i))
    in_order(r=i - 1)
    assert y[i - 1] == 1 and y[i - 1] * N(x[i - 1]) >= 1
    assert x[i - 1] < x[i] and N(x[i]) <= -1
    with suppose(N(x[i - 1]) > 1):
        peak(lo=x[l], z=x[i - 1], hi=x[i])
    return N(x[i - 1]) >= 1, bends_down(x[l], x[i])


@definition
def is_narrow(i):
    return y[i] == -1 and not is_wide_before(i) and not is_wide_after(i)


@lemma("Narrow dips, a narrow dip", reconstructed=True)
def narrow_dip():
    assume(sample, kkt, 0 <= l < i < r < m, y[l] == -1, y[r] == -1)
    assert N(x[l]) <= 1 and N(x[r]) <= 1
    previous_low()
    next_low()
    start = choose(k for k in range(l, i) if N(x[k]) <= 1 and all(λ[c] == 0 for c in range(k + 1, i)))
    end = choose(k for k in range(i + 1, r + 1) if N(x[k]) <= 1 and all(λ[c] == 0 for c in range(i + 1, k)))
    in_order(r=start)
    in_order(l=start, r=i - 1)
    in_order(l=i + 1, r=end)
    in_order(l=end)
    assert x[i - 1] < x[i] < x[i + 1]
    assert all(λ[k] == 0 for k in I if x[start] < x[k] < x[end] and k != i)
    with suppose(is_narrow(i)):
        kink_before(l=start)
        kink_after(r=end)
        dip(lo=x[i - 1], z=x[i], hi=x[i + 1])
        up = choose(j for j in J if v[j] > 0 and kink_in(j, x[i - 1], x[i + 1]))
        before = choose(j for j in J if v[j] < 0 and kink_in(j, x[start], x[i]))
        after = choose(j for j in J if v[j] < 0 and kink_in(j, x[i], x[end]))
        sign_of_φ(j1=up, j2=before, lo=x[start], hi=x[end], z=x[l])
        sign_of_φ(j1=up, j2=after, lo=x[start], hi=x[end], z=x[r])
        across_kink(j=up, lo=x[l], hi=x[r])
        assert differ(φ(x[l]), φ(x[r]))
    return implies(is_narrow(i), differ(φ(x[l]), φ(x[r])))


marked = sp.IndexedBase("marked", shape=(m,))
values = sp.IndexedBase("values", shape=(m,))


@definition
def count(r):
    return sum(1 for k in range(1, r) if marked[k] == 1)


@lemma("Narrow dips, the last marked sample", reconstructed=True)
def last_marked():
    assume(1 <= r <= m)
    for i in range(1, m):
        assert count(i + 1) == count(i) + (1 if marked[i] == 1 else 0)
    induction(
        count(i) == 0 or any(marked[k] == 1 and count(k) == count(i) - 1 for k in range(1, i))
        for i in range(1, m + 1)
    )
    return count(r) == 0 or any(marked[k] == 1 and count(k) == count(r) - 1 for k in range(1, r))


@lemma("Narrow dips, at most four", reconstructed=True)
def at_most_four():
    """Of five marked samples, the first, the third and the fifth would have three different signs."""
    assume(m >= 2)
    assume(
        all(
            differ(values[l], values[r])
            for r in range(1, m - 1)
            for i in range(1, r)
            for l in range(1, i)
            if marked[l] == 1 and marked[i] == 1 and marked[r] == 1
        )
    )
    with suppose(count(m - 1) > 4):
        last_marked(r=m - 1)
        fifth = choose(k for k in range(1, m - 1) if marked[k] == 1 and count(k) > 3)
        last_marked(r=fifth)
        fourth = choose(k for k in range(1, fifth) if marked[k] == 1 and count(k) > 2)
        last_marked(r=fourth)
        third = choose(k for k in range(1, fourth) if marked[k] == 1 and count(k) > 1)
        last_marked(r=third)
        second = choose(k for k in range(1, third) if marked[k] == 1 and count(k) > 0)
        last_marked(r=second)
        first = choose(k for k in range(1, second) if marked[k] == 1)
        for one, other in [(first, third), (third, fifth), (first, fifth)]:
            assert differ(values[one], values[other])
        contradiction()
    return count(m - 1) <= 4


@lemma("Narrow dips, marking narrow dips", reconstructed=True)
def few_marked():
    assume(sample, kkt, m >= 2)
    assume(all(is_narrow(k) for k in range(1, m - 1) if marked[k] == 1))
    for r in range(1, m - 1):
        for i in range(1, r):
            for l in range(1, i):
                with suppose(marked[l] == 1, marked[i] == 1, marked[r] == 1):
                    assert y[l] == -1 and y[r] == -1 and is_narrow(i)
                    narrow_dip(l=l, i=i, r=r)
                    assert differ(φ(x[l]), φ(x[r]))
    at_most_four(values=[φ(x[k]) for k in I])
    return count(m - 1) <= 4


@definition
def narrow():
    return [1 if 0 < k < m - 1 and is_narrow(k) else 0 for k in I]


@lemma("Narrow dips, few dips are narrow", reconstructed=True)
def few_narrow():
    assume(sample, kkt, m >= 2)
    for k in range(1, m - 1):
        with suppose(narrow[k] == 1):
            assert is_narrow(k)
    few_marked(marked=narrow)
    return sum(1 for k in range(1, m - 1) if narrow[k] == 1) <= 4


if __name__ == "__main__":
    main()
