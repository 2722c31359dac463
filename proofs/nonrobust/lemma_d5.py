"""Lemma D.5: d - mp is positive."""

from proofkit import assume, erratum, lemma, main

from .setting import c_prime, d, few_examples, m, p


@lemma("Lemma D.5", reconstructed=True)
def gap_positive():
    """This also gives d - m(p + 1) > 0, which Lemma D.9 uses without saying so."""
    assume(few_examples)
    return d - m * p > d - m * (p + 1) >= (2 * d - 1) / 3 > 0


@lemma("Lemma D.5, the chain", reconstructed=True)
def chain():
    """The printed chain, with p/(p + 1) bounded by 1 in place of the division by p."""
    assume(few_examples)
    return d - m * p == d - c_prime * (d + 1) * p / (p + 1) >= d - 1 / 3 * (2 * d) == d - 2 * d / 3 > 0


@erratum("Lemma D.5, the chain as printed", repair=chain, affects=["Lemma D.5"], severity="slip")
def gap_positive_as_printed():
    """The middle term is 0/0 for orthogonal data. The chain is right for p > 0, and the lemma survives."""
    assume(few_examples)
    return (
        d - m * p == d - c_prime * (d + 1) * p / (p + 1) >= d - 1 / 3 * (2 * d * p / p) == d - 2 * d / 3 > 0
    )


if __name__ == "__main__":
    main()
