"""Proposition 4.5: a network of width n has error at least 2⁻ⁿ, unless its positive neurons oppose."""

from proofkit import Pr, arrays, assume, definition, dot, erratum, lemma, main, norm, sphere, suppose

from ..standard.laws import slepian
from .causes import ORTHANT
from .section_c import d, error, n, output, v, w


@definition
def J_plus():
    return {j for j in range(n) if v[j] >= 0}


@definition
def all_silent():
    return Pr(all(dot(w[j], x) < 0 for j in J_plus) for x in sphere(d))


@lemma("Proposition 4.5, the positive neurons are silent")
def silence():
    assume(d >= 1)
    for x in arrays(d):
        with suppose(all(dot(w[j], x) < 0 for j in J_plus)):
            assert output(v, w, x) <= 0
    return error(v, w) >= all_silent


@lemma("Proposition 4.5, the orthant", reconstructed=True)
def orthant():
    assume(d >= 1, all(norm(w[j]) ** 2 > 0 for j in J_plus))
    assume(all(dot(w[j], w[l]) >= 0 for j in J_plus for l in J_plus))
    chosen = [1 if v[j] >= 0 else 0 for j in range(n)]
    slepian(W=w, chosen=chosen)
    cited = Pr(all(dot(w[j], x) < 0 for j in range(n) if chosen[j] == 1) for x in sphere(d))
    return all_silent >= cited >= 1 / 2 ** len(J_plus)


@lemma(
    "Proposition 4.5",
    inferred=True,
    reconstructed=True,
    repaired="The positive neurons are not zero, and make no obtuse angle with each other.",
)
def width_n():
    assume(d >= 1, all(norm(w[j]) ** 2 > 0 for j in J_plus))
    assume(all(dot(w[j], w[l]) >= 0 for j in J_plus for l in J_plus))
    silence()
    orthant()
    assert len(J_plus) <= n
    return error(v, w) >= all_silent >= 1 / 2 ** len(J_plus) >= 1 / 2**n


@erratum("Proposition 4.5, the orthant as printed", repair=orthant, severity="error", cause=ORTHANT)
def any_orthant():
    """Two opposite neurons are never both silent."""
    assume(d >= 2, all(norm(w[j]) ** 2 > 0 for j in J_plus))
    return all_silent >= 1 / 2 ** len(J_plus)


@erratum("Proposition 4.5, as printed", repair=width_n, inferred=True, severity="error", cause=ORTHANT)
def any_network():
    """The network |x₁| + |x₂| is positive on the whole circle.

    It fits no negative sample. If the statement in the main text asks for one, this witness refutes only
    the display of section C.2, which is for any weights.
    """
    assume(d >= 2)
    return error(v, w) >= 1 / 2**n


@any_orthant.instances
def opposite(rng):
    return {d: 2, n: 2, v: [1, 1], w: [[1, 0], [-1, 0]]}


@any_network.instances
def all_around(rng):
    return {d: 2, n: 4, v: [1, 1, 1, 1], w: [[1, 0], [-1, 0], [0, 1], [0, -1]]}


if __name__ == "__main__":
    main()
