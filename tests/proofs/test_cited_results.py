"""A misquotation of any cited law is flagged."""

import pytest

LAWS, TAILS = "standard/laws.py", "standard/concentration.py"

# The script that is edited, the cited result, what it says, and what is put in its place.
MISQUOTED = {
    "Beta, a factor 5": (
        "nonrobust/lemma_3_1.py",
        "coordinate_law",
        "sphere(d)) == sp.Integral(square_density(y), (y, t, 1))",
        "sphere(d)) == 5 * sp.Integral(square_density(y), (y, t, 1))",
    ),
    "Beta, a factor 4/5": (
        "nonrobust/lemma_3_1.py",
        "coordinate_law",
        "sphere(d)) == sp.Integral(square_density(y), (y, t, 1))",
        "sphere(d)) == 0.8 * sp.Integral(square_density(y), (y, t, 1))",
    ),
    "Beta, an exponent": (
        "nonrobust/lemma_3_1.py",
        "coordinate_law",
        "sp.Integral(square_density(y), (y, t, 1))",
        "sp.Integral(square_density(y) * (1 - y), (y, t, 1))",
    ),
    "binomial": (LAWS, "binomial_law", "(1 - p) ** (m - k)", "(1 - p) ** m"),
    "order statistic": (LAWS, "order_statistic", "sp.beta(i + 1, m - i)", "sp.beta(i + 1, m - i + 1)"),
    "last point": (LAWS, "last_point", "== t**m", "== t ** (m + 1)"),
    "spacing": (
        LAWS,
        "spacing",
        "> r for x in points) == (1 - r) ** m",
        "> r for x in points) == (1 - r) ** (m + 1)",
    ),
    "small spacings": (
        LAWS,
        "few_small_spacings",
        "(m - 1) * (1 - (1 - r) ** m)",
        "(m - 1) * (1 - (1 - r) ** m) / 2",
    ),
    "chosen spacings": (LAWS, "chosen_spacings", "len(gaps) / (m + 1) - t", "2 * len(gaps) / (m + 1) - t"),
    "orthogonal signs": (LAWS, "orthogonal_signs", "orthant == 1 / 2 **", "orthant == 1 / 3 **"),
    "Slepian": (LAWS, "slepian", "orthant >= 1 / 2 ** len(rows)", "orthant >= (2 / 3) ** len(rows)"),
    "cap": (TAILS, "cap", "<= sp.exp(-d * t**2 / 2)", "<= sp.exp(-2 * d * t**2)"),
}


@pytest.mark.parametrize(("script", "name", "right", "wrong"), MISQUOTED.values(), ids=MISQUOTED)
def test_a_misquoted_law_is_flagged(proofs, script, name, right, wrong):
    proofs.edit(script, right, wrong)
    result = proofs.check(script, name)[name]
    (step,) = result.steps
    assert not result.ok
    assert step.verdict == "refuted" or (step.verdict == "unknown" and "contradict it" in step.note)


@pytest.mark.parametrize(
    ("name", "right", "wrong"),
    [
        ("kernel_in_the_plane", "any(t[i] != 0 for", "all(t[i] != 0 for"),
        ("free_point_on_the_line", "c[j] == λ * h0", "c[j] == -λ * h0"),
    ],
)
def test_a_misquoted_existence_claim_fails_in_its_small_case(proofs, name, right, wrong):
    path = proofs.folder / "rectifier/tools.py"
    path.write_text(path.read_text(encoding="utf-8").replace(right, wrong, 1), encoding="utf-8")
    assert not proofs.check("rectifier/tools.py", name, timeout=2)[name].ok
