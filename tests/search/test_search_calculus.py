"""Limits, derivatives, series and integrals: the kernel accepts what the search finds, and no near miss."""

import pytest
from written_claims import search, theorem

SORTS = (
    dict.fromkeys(("n", "H"), "int")
    | dict.fromkeys("fg", "real -> real")
    | dict.fromkeys("rs", "int -> real")
    | {"w": "real"}
)
ALL = "for k in range(0, oo)"
FALLING = "all(f(v) <= f(t) for t in reals for v in reals if 1 <= t <= v)"

TRUE = {
    "a shifted Gaussian's moment": "|- integral(x**2*exp(-(x - c)**2), x, -oo, oo) == sqrt(pi)*(c**2 + 1/2)",
    "a Gamma integral": "p > 0 |- integral(abs(x)**p*exp(-x**2), x, -oo, oo) == gamma((p + 1)/2)",
    "an inverted one": "a > 0 |- integral(x**(-a - 1)*exp(-1/x), x, 0, oo) == gamma(a)",
    "a Beta integral": "p > 0 |- integral((1 - x**2)**(p - 1), x, -1, 1) == beta(1/2, p)",
    "a power of a logarithm": "|- integral(sqrt(log(1/x)), x, 0, 1) == sqrt(pi)/2",
    "partial fractions": "|- integral(1/(x*(x + 1)), x, 1, oo) == log(2)",
    "a wave": "a > 0 |- integral(exp(-a*x)*sin(x), x, 0, oo) == 1/(1 + a**2)",
    "a substitution": "|- integral(1/(x*log(x)**2), x, 2, oo) == 1/log(2)",
    "a kink in or out": "|- integral(relu(x - a)*exp(-x), x, 0, oo) == (exp(-a) if a >= 0 else 1 - a)",
    "a double integral": "|- integral(integral(x*y, y, 0, x), x, 0, 1) == 1/8",
    "an empty interval": "a == b |- integral(f(x), x, a, b) == 0",
    "an enclosure": "|- 1.4626 <= integral(exp(x**2), x, 0, 1) <= 1.4627",
    "a simpler integrand": "|- integral(1/(1 + x**4), x, 1, oo) <= 1/3",
    "adjacent intervals": "continuous(f) |- integral(f(x), x, 0, 1) + integral(f(x + 1), x, 0, 1)"
    " == integral(f(x), x, 0, 2)",
    "by parts": "smooth(f, 1) |- integral(x*diff(f(x), x), x, 0, 1) == f(1) - integral(f(x), x, 0, 1)",
    "Cauchy-Schwarz": "continuous(f) |- integral(f(x), x, 0, 2)**2 <= 2*integral(f(x)**2, x, 0, 2)",
    "Markov": "all(f(v) >= 0 for v in reals); integral(x*f(x), x, 0, oo) <= c"
    " |- integral(f(x), x, 2, oo) <= c/2",
    "under a curve": f"n >= 1; {FALLING} |- sum(f(k) for k in range(2, n + 1)) <= integral(f(x), x, 1, n)",
    "a geometric series": f"-1 < q < 1 |- sum((k + 1)*q**k {ALL}) == 1/(1 - q)**2",
    "its tail": "0 <= q < 1; H >= 0 |- sum(q**(2*k) for k in range(H, oo)) == q**(2*H)/(1 - q**2)",
    "an exponential series": f"|- sum(k**2*x**k/factorial(k) {ALL}) == (x + x**2)*exp(x)",
    "a logarithmic series": "-1 < q < 1 |- sum(q**k/k for k in range(1, oo)) == -log(1 - q)",
    "a series of even terms": f"|- sum(x**(2*k)/factorial(2*k) {ALL}) == cosh(x)",
    "and of odd ones": f"|- sum(4**k/factorial(2*k + 1) {ALL}) == sinh(2)/2",
    "the Basel series": "|- sum(1/k**2 for k in range(2, oo)) == pi**2/6 - 1",
    "a factor with a limit": "|- sum(atan(k)/k**2 for k in range(1, oo)) >= 0",
    "telescoping": "n >= 1 |- sum(1/(k*(k + 2)) for k in range(n, oo)) == (1/n + 1/(n + 1))/2",
    "the integral test": "|- sum(k**(-3/2) for k in range(1, oo)) <= 3",
    "bounded terms": f"all(abs(r(k)) <= R {ALL}) |- abs(sum(r(k)/3**k {ALL})) <= 3*R/2",
    "a shift": f"all(0 <= r(k) <= 1 {ALL}) |- sum((r(k) - r(k + 1)/2)/2**k {ALL}) == r(0)",
    "a recurrence": f"all(0 <= r(k + 1) <= r(k) - s(k)**2 {ALL}) |- sum(s(k)**2 {ALL}) <= r(0)",
    "a partial sum": f"n >= 0; all(r(k) >= 0 {ALL}); sum(r(k) {ALL}) <= c"
    " |- sum(r(k) for k in range(n)) <= c",
    "l'Hôpital": "|- limit((exp(x) - 1 - x)/x**2, x, 0) == 1/2",
    "one side": "|- limit(x**x, x, 0, '+') == 1",
    "a race": "c > 0 |- limit(x**p*exp(-c*x), x, oo) == 0",
    "a leading term": "x > y |- limit(log(exp(b*x) + exp(b*y))/b, b, oo) == x",
    "a squeeze": "|- limit(x*sin(1/x), x, 0) == 0",
    "a sequence": "|- limit(sum(1/3**k for k in range(floor(x))), x, oo) == 3/2",
    "a central difference": "differentiable(f) |- limit((f(x + h) - f(x - h))/h, h, 0) == 2*diff(f(x), x)",
    "the order of limits": "limit(f(x), x, oo) == a; all(f(v) <= 1 + 1/v for v in reals if v >= 5) |- a <= 1",
    "a derivative across a kink": "|- diff(x*abs(x), x) == 2*abs(x)",
    "a second derivative": "x > 0 |- diff(diff(x*log(x), x), x) == 1/x",
    "the chain rule": "differentiable(f) |- diff(f(x**2)**2, x) == 4*x*f(x**2)*grad(f, x**2)",
    "by the upper end": "continuous(f); x > 0 |- diff(integral(f(t), t, 0, x), x) == f(x)",
    "Grönwall": "all(diff(f(v), v) <= -c*f(v) for v in reals); t >= 0 |- f(t) <= f(0)*exp(-c*t)",
}
# What is written for each has no value, so to assume anything of it is absurd.
DIVERGENT = (
    "integral(1/x, x, -1, 1)",
    "integral(x/(1 + x**2), x, -oo, oo)",
    "integral(exp(-x)/x, x, 0, oo)",
    "integral(cos(x)/x, x, 1, oo)",
    "sum((-1)**k/k for k in range(1, oo))",
    "sum(1/(k*log(k)) for k in range(2, oo))",
    "limit(abs(x)/x, x, 0)",
    "limit(x*log(x), x, 0)",
    "limit(log(x), x, oo)",
    "limit(sin(1/x), x, 0)",
)
NEAR_MISSES = {
    "a principal value": "|- integral(1/x, x, -1, 1) == 0",
    "a rate that may be 0": "a >= 0 |- integral(a*exp(-a*x), x, 0, oo) == 1",
    "an exponent that may be -1": "|- (p + 1)*integral(x**p, x, 0, 1) == 1",
    "ends out of order": "|- integral(1, x, a, b) == b - a",
    "a ratio that may be 1": f"0 <= q <= 1 |- (1 - q)*sum(q**k {ALL}) == 1",
    "no measurability": "all(0 <= f(v) <= 1 for v in reals) |- integral(f(x), x, 0, 1) <= 1",
    "a strict bound in the limit": "|- limit(1/x, x, oo) > 0",
    "a kink": "|- diff(abs(x), x)**2 <= 1",
    "a function that need not be differentiable": "continuous(f) |- diff(f(x) + x, x) == diff(f(x), x) + 1",
}


@pytest.mark.parametrize("text", TRUE.values(), ids=TRUE)
def test_it_is_proved(text):
    assert theorem(search(text, points=6, sorts=SORTS), effort=2)


@pytest.mark.parametrize("text", DIVERGENT)
def test_what_does_not_exist_is_shown_not_to(text):
    assert theorem(search(f"{text} <= c |- False", points=0, sorts=SORTS), effort=2)


@pytest.mark.parametrize("text", NEAR_MISSES.values(), ids=NEAR_MISSES)
def test_a_near_miss_is_not_proved(text):
    """With no sample points to rule it out, the search runs into each side condition."""
    attempt = search(text, points=0, sorts=SORTS)
    attempt.session.allowance = 800
    assert not theorem(attempt, effort=1)


def test_sympy_suggests_what_the_tables_lack():
    attempt = search("|- integral(1/(1 + cos(x)), x, 0, 1) == tan(1/2)", points=1)
    assert theorem(attempt, effort=3)
