"""`help()` and a notebook show what a declaration states."""

import pydoc
import runpy

import pytest

from proofs.standard.inequalities import hoelder, l1, weights
from proofs.standard.probability import chebyshev, mcdiarmid


@pytest.mark.parametrize(
    ("declared", "shown"),
    [
        (hoelder, ["hoelder(n=…, p=…, q=…, s=…, t=…, a=…, b=…)", "1/p + 1/q = 1", "≤ s t", "For any bounds"]),
        (
            mcdiarmid,
            ["mcdiarmid(f, law, m, c, t)", "c > 0", "return Pr(", "McDiarmid (1989)"],
        ),
        (weights, ["assume(weights)", "Σ_{i < n} weight[i] = 1"]),
        (l1, ["l1(u)", "abs(u[i])"]),
    ],
)
def test_help(declared, shown):
    text = pydoc.render_doc(declared, renderer=pydoc.plaintext)
    assert [words for words in shown if words not in text] == []


def test_a_notebook_shows_the_statement_and_the_parameters():
    lemma, schema = (shown._repr_mimebundle_()["text/markdown"] for shown in (hoelder, chebyshev))
    assert "hoelder(n=…" in lemma and r"\frac{1}{p} + \frac{1}{q} = 1" in lemma
    assert "chebyshev(f, law, t)" in schema and "variance = E(" in schema and "assert" not in schema


def test_help_says_why_a_lemma_cannot_be_read(write_lemma):
    claim = runpy.run_path(str(write_lemma('"""My words."""\nreturn q > 0')))["claim"]
    assert "`q` is not declared" in claim.__doc__ and "My words." in claim.__doc__
