"""Sampling counts a point only where the claim holds throughout its confidence intervals."""

import pytest

NORMAL, UNIT = "for z in gaussian(0, 1)", "for z in uniform(0, 1)"


def step_of(check_lemma, claim, hypothesis="1 <= x <= 2"):
    (step,) = check_lemma(f"assume({hypothesis})\nunproved({claim}, 'only sampled')").steps
    return step


@pytest.mark.parametrize(
    "claim",
    [
        f"Pr(z > x {NORMAL}) <= 1 / 4",
        f"Pr(sp.erf(z) > x / 4 {NORMAL}) >= 1 / 10",
        f"E(x * z**2 {NORMAL}) <= 3",
        f"E(E(abs(y - z) {UNIT}) for y in uniform(0, x)) <= 1",
        f"Pr(z > x {NORMAL}) <= 2 * sp.Integral(sp.exp(-y**2 / 2), (y, x, 9)) + 1 / 20",
        "Pr(sum(u[i] / 3 for i in range(40)) == 20 / 3 for u in iid(40, bernoulli(1 / 2))) >= x / 40",
        "Pr(u[0] <= u[2] / x for u in ordered(3, exponential(x))) >= 1 / 2",
        "E(u[0] ** 2 for u in sphere(4)) <= x / 3",
    ],
)
def test_a_claim_with_room_to_spare_is_tested(check_lemma, claim):
    assert step_of(check_lemma, claim).verdict == "tested"


def test_an_array_among_the_parameters(check_lemma):
    claim = "Pr(dot(a, u) >= 0 for u in sphere(n)) >= 2 / 5"
    assert step_of(check_lemma, claim, "n >= 2").verdict == "tested"


@pytest.mark.parametrize(
    "claim",
    [
        f"Pr(z > 4 * x {NORMAL}) <= sp.exp(-50 * x)",  # too rare to tell
        f"E(z**2 {NORMAL}) == 1 + x / 1000",  # too close to tell
        f"Pr(z > 9 {NORMAL}) / Pr(z > 8 {NORMAL}) >= x / 2",  # 0/0 in the sample
        f"(1 if Pr(z > 0 {NORMAL}) >= 1 / 2 else 2) >= 5 * x",  # undecided before the false part
        f"E(10**12 * relu(z - 6) {NORMAL}) <= x",  # no draw carries the mean
        f"Pr(sp.exp(-10**4 * z) <= 0 {UNIT}) >= x / 4",  # underflow
        f"Pr(z + x / 10**30 <= z {UNIT}) >= 1 / 2",  # rounding
        f"Pr(sp.log(z) > 5 * x {NORMAL}) <= 1 / 2",  # undefined at half of the draws
        f"Pr(0 * sp.log(z) > x {NORMAL}) <= 1 / 2",
    ],
)
def test_a_sample_that_cannot_tell_is_no_evidence(check_lemma, claim):
    step = step_of(check_lemma, claim)
    assert step.verdict in ("unknown", "refuted", "undefined") and not step.samples


def test_an_equality_stays_cited_unless_draws_contradict_it(check):
    source = '@cited("{0}", source="a book")\ndef {0}():\n    return E(2*u[0]**2 for u in sphere(2)) == {1}\n'
    right, wrong = check(source.format("right", 1) + source.format("wrong", 2)).lemmas
    assert (right.verdict, right.steps[0].samples) == ("cited", 0)
    assert "never confirm" in right.steps[0].note
    assert wrong.verdict == "unknown" and "contradict it" in wrong.steps[0].note


def test_draws_that_contradict_a_mean_outweigh_the_points_where_it_held(check_lemma):
    claim = "E(sum(u[i] for i in range(n)) for u in iid(n, bernoulli(1 / 2))) <= 3"
    (step,) = check_lemma(f"assume(n == 2 or n == 40)\nreturn {claim}", timeout=3).steps
    assert (step.verdict, step.samples) == ("unknown", 0) and "contradict it" in step.note


def test_a_guess_at_a_mean_does_not_overrule_a_proof(check_lemma):
    rare = "(10**9 if z < 10**-9 else 0)"
    body = f"return E(z + {rare} {UNIT}) >= E(z {UNIT}) + 10**9 * Pr(z < 10**-9 {UNIT})"
    assert check_lemma(body, timeout=3).verdict in ("proved", "unknown")
    result = check_lemma(f"return E(z + {rare} {UNIT}) >= 1", timeout=3)
    assert result.verdict in ("proved", "unknown") and not result.steps[0].samples


def test_ties_are_audited_at_an_irrational_point(check_lemma):
    body = "assume(x == sp.sqrt(2), n >= 6)\n"
    body += "return Pr(x * z[0] >= x for z in iid(n, bernoulli(1 / 2))) <= 3 / 4"
    assert check_lemma(body, timeout=5).verdict in ("proved", "tested")
