"""How a lemma reads in the terminal."""

import pytest

from proofkit.report.terminal import lemma_lines, plain_text


def steps_of(result):
    """The lines of its derivation, from the column at which formulas begin."""
    lines = lemma_lines(result)
    return [
        (line.margin + line.text)[19:] for line in lines if len(line.margin) >= 19 and "spot" not in line.text
    ]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("assume(x > 1)\nreturn x**3 > x**2 > x > 0", ["x³ > x²", "   > x", "   > 0"]),
        ("return 1 < 2 < 3", ["1 < 2", "  < 3"]),
        ("return a + b == b + a == b + 1*a", ["a + b = b + a", "      = b + 1a"]),
        ("assert x**2 >= 0\nassert 0 <= y**2", ["x² ≥ 0", "0 ≤ y²"]),
        (
            "return (x + y + z)**2 + (x - y - z)**2 + (x + 1)**2 + 1 >= 1 + x**2 > 0",
            ["(x + y + z)² + (x − y − z)² + (x + 1)² + 1", "  ≥ 1 + x²", "  > 0"],
        ),
        (
            "for t in integers:\n    assert t**2 + 1 > t**2 >= t",
            ["for t ∈ ℤ:", "  t² + 1 > t²", "         ≥ t"],
        ),
        (
            "for t in range(n):\n    with suppose(t > 1):\n        assert t > 0",
            ["for t ∈ ℤ where 0 ≤ t < n:", "  where t > 1:", "    t > 0"],
        ),
    ],
)
def test_a_chain_is_printed_once_and_aligned(check_lemma, body, expected):
    assert steps_of(check_lemma(body)) == expected


def test_a_proved_lemma_gets_a_line_and_the_rest_get_detail(check):
    _, plain, resting, false = check("""
        @cited("Squares", source="a textbook")
        def squares():
            return x**2 >= 0

        @lemma
        def plain():
            assume(y > 0)
            return x + 1 > x

        @lemma(inferred=True)
        def resting():
            squares()
            return x**2 + 1 > 0

        @lemma
        def false():
            return x > 0
        """).lemmas
    assert len(lemma_lines(plain, verbose=False)) == 1 < len(lemma_lines(plain, verbose=True))
    assert plain_text(lemma_lines(plain, unused=True, verbose=False)).endswith("never used: y > 0")
    (line,) = lemma_lines(resting, verbose=False)
    assert line.text.endswith("statement inferred; rests on a textbook")
    assert lemma_lines(false, verbose=False) == lemma_lines(false, verbose=True)
