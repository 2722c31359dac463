"""Lemma D.3: no neuron is far below its kink at any example."""

from proofkit import assume, lemma, main, suppose

from .kkt import others, preactivation, pull, reach
from .setting import *


@lemma("Lemma D.3")
def input_floor():
    assume(data, stationary, i in I, j in J)
    with suppose(h(j, x[i]) < 0):
        preactivation(r=i)
        others(r=i)
        assert (
            h(j, x[i])
            == sum(pull(l, j, i) for l in I - {i})
            >= -abs(v[j]) * reach(j, i)
            == -(p + 1) * abs(v[j]) * T(j)
        )
    return h(j, x[i]) >= -(p + 1) * abs(v[j]) * T(j)


if __name__ == "__main__":
    main()
