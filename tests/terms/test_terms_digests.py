"""Locks hold digests, and digests order monomials. These are the ones that lock format 1 was written with."""

import pytest

from proofkit.kernel.normal import normal
from proofkit.terms.text import declare, parse

NAMES = declare({"x": "real", "η₁": "real", "n": "int", "m": "int", "a": "real[n]", "A": "int[m + 1][2*n]"})


@pytest.mark.parametrize(
    ("text", "as_written", "in_normal_form"),
    [
        ("x > -1/3", "0615b80f62379f24", "3d5707f0169e2dd3"),
        ("η₁ == pi", "9af6300a3166b519", "9c474a959222e267"),
        ("a[0] <= A[n][1]", "00857575b7d9ed90", "d026ab9f6bab1e05"),
        ("sum(a[i]**2 for i in range(n) if i != m) >= exp(x)/x", "a86e5bfe2e050774", "5e07e776250c837c"),
        ("all(A[i][0] > x*η₁ for i in range(m))", "2d40bf26d089ccb4", "21cfd4a45e6d2a9f"),
    ],
)
def test_a_digest_never_changes(text, as_written, in_normal_form):
    formula = parse(text, NAMES)
    assert (formula.digest.hex(), normal(formula).digest.hex()) == (as_written, in_normal_form)
