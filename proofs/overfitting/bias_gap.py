"""The lemma after Lemma B.7: if few labels are negative, the output at the origin exceeds 1/4.

Its statement and number are lost from the text that was read. This is what the proof of Theorem 4.3 uses.
"""

from proofkit import assume, contradiction, lemma, main, suppose

from .benign_setting import *
from .lemma_b7 import T, balance, dimension, fixed_kkt, high_dimension, multipliers_bounded


@lemma("Lemma after B.7, for any small η", inferred=True, reconstructed=True)
def gap():
    assume(fixed_kkt, k <= m / 8)
    multipliers_bounded()
    balance(Λ=16 / 7)
    with suppose(B <= 1 / 4):
        assert all(T(i) >= 17 / 28 for i in I_plus) and all(T(i) <= 39 / 28 for i in I_minus)
        assert (
            B
            == sum(y[i] * T(i) for i in I)
            >= sum(-39 / 28 if y[i] == -1 else 17 / 28 for i in I)
            == 17 / 28 * m - 2 * k
            >= 5 / 14
        )
        contradiction()
    return B > 1 / 4


@lemma("Lemma after B.7", inferred=True, reconstructed=True)
def bias_gap():
    """This covers Property 2, that k ≤ c₁m/n², for every c₁ ≤ 1/2."""
    assume(high_dimension, is_data(x, y, η2), fixed_output, kkt, k <= m / 8)
    dimension()
    gap(η=η2)
    return B > 1 / 4


@bias_gap.instances
def one_example(rng):
    return in_dimension(91, 1, 0)


if __name__ == "__main__":
    main()
