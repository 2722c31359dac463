"""Eq. (6): the expected number of label changes, which bounds the least width that classifies the sample."""

import sympy as sp

from proofkit import E, Pr, assume, definition, lemma, main

from ..standard.probability import mean_root
from .clean_error import flips, labelled, p
from .eq_6_width import can_classify, changes, width
from .setting import m, n, sample, y


@definition
def differ(i):
    return Pr(labelled(f)[i] != labelled(f)[i + 1] for f in flips)


@definition
def expected_changes():
    return E(changes(labelled(f), m - 1) for f in flips)


@lemma("Eq. (6), the expectation")
def expectation():
    assume(m >= 2, 0 <= p <= 1)
    for i in range(m - 1):
        assert differ(i) == 2 * p * (1 - p)
    return (
        expected_changes
        == sum(differ(i) for i in range(m - 1))
        == sum(2 * p * (1 - p) for i in range(m - 1))
        == 2 * (m - 1) * p * (1 - p)
    )


@lemma(
    "Eq. (6)", repaired="The bound has a further term + 1, for the neuron that stands in for an output bias."
)
def expected_width():
    """A width of one more than the changes is always enough, so E n* ≤ 1 + 2pm."""
    assume(sample, m >= 2, 0 <= p <= 1, n == changes(y, m - 1) + 1)
    width()
    expectation()
    return can_classify, expected_changes + 1 == 2 * (m - 1) * p * (1 - p) + 1 <= 2 * p * m + 1


@lemma("Theorem 3.1, Jensen", reconstructed=True)
def root_of_changes():
    assume(m >= 2, 0 <= p <= 1)
    mean_root(lambda f: changes(labelled(f), m - 1), flips)
    expectation()
    assert expected_changes <= 2 * p * m
    return (
        E(sp.sqrt(changes(labelled(f), m - 1)) for f in flips)
        <= sp.sqrt(expected_changes)
        <= sp.sqrt(2 * p * m)
    )


if __name__ == "__main__":
    main()
