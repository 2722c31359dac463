"""Inequalities between real functions: one of each kind is proved and replayed; near misses are not."""

import json
import os

import pytest

from proofkit.kernel.theorem import certify
from proofkit.lock.codec import Table
from proofkit.numeric.isolation import isolated
from proofkit.read.goal_input import typed_goal
from proofkit.search.rounds import Search

TRUE = {
    "a box": "0 <= t <= 2 |- abs(sin(t) - t + t**3/6) < 0.243",
    "a box in two variables": "1 <= s <= 2; 0 <= t <= 1 |- sin(s*t) + cos(s + t) < 1.2",
    "a tangency": "-1/3 <= t |- log(1 + t) >= t - 2*t**2/3",
    "a tangency off 0 and 1": "|- exp(3*t - 1) >= 3*t",
    "a pole at an irrational end": "0 < t < pi/2 |- tan(t) > t + t**3/3",
    "a root that vanishes": "0 <= t <= 1 |- sqrt(1 - cos(t)) >= t/2",
    "a logarithm at 0": "t > 0 |- t**2*log(t) > -1/5",
    "growth": "t >= 20 |- log(t)**2 < t/2",
    "decay to 0": "t > 0 |- log(1 + 2/t) > 2/(t + 1)",
    "the tail of erf": "t >= 1 |- 1 - erf(t) < exp(-t**2)",
    "an excluded point": "t != 0 |- cosh(t) > 1 + t**2/2",
    "one compound variable": "|- exp(s*t) + exp(-s*t) >= 2 + s**2*t**2",
    "a parameter": "t >= 0; 0 <= c <= 1 |- c*log(1 + t) <= log(1 + c*t)",
    "a critical point": "c > 0; t >= 0 |- t*exp(-c*t) <= 1/(E*c)",
    "a sample size": "0 < r < 1; 0 < q < 1; k >= 3*log(5/q)/r**2 |- 5*exp(-k*r**2/3) <= q",
    "a logarithm on both sides": "c > 0; t > 0; t >= 6*c*log(3*c) |- t >= 3*c*log(t)",
    "roots of logarithms": "k >= 4; 0 < q < 1 |- sqrt(log(3*k/q)/k) <= sqrt(2*log(k/q)/k)",
    "a base that may be 0": "0 <= r <= 1; k >= 1 |- (1 - r)**k >= 1 - k*r",
    "joined logarithms": "s >= 0; t >= 0 |- log(1 + s + t) <= log(1 + s) + log(1 + t)",
    "a ratio of Gammas": "k >= 1 |- gamma(k + 1/2) <= sqrt(k)*gamma(k)",
    "the growth of Gamma": "k >= 1 |- gamma(k + 1) >= (k/3)**k",
    "angles": "|- cos(2*t + pi) == 2*sin(t)**2 - 1",
    "powers": "s > 0; t > 0 |- (s/t)**c*t**c == s**c",
    "an ordering": "r >= 0; s >= 0; t >= 0 |- r**6 + s**6 + t**6 >= r**4*s*t + s**4*t*r + t**4*r*s",
    "a constraint": "r > 0; s > 0; t > 0; r + s + t == 6 |- 1/(r + 1) + 1/(s + 1) + 1/(t + 1) >= 1",
    "squares": "|- (q + r + s - t)**4 <= 64*(q**4 + r**4 + s**4 + t**4)",
    "squares on spheres": "p**2 + q**2 + r**2 == 4; s**2 + t**2 + u**2 == 1 |- p*s + q*t - r*u <= 2",
    "squares in a ball": "p**2 + q**2 + r**2 + s**2 < 1 |- p*q + q*r + r*s + s*p + p**4 <= 2",
}
FALSE = [
    "0 <= t <= 2 |- abs(sin(t) - t + t**3/6) < 0.242",
    "|- exp(3*t - 1) > 3*t",
    "t > 0 |- t**2*log(t) > -0.1839397",
    "t >= 1 |- log(t) < t**(1/40) + 200 - t/10**40",
    "-1 <= t <= 1 |- sin(t)/t <= 1",
    "0 <= r <= 1; k >= 0 |- (1 - r)**k >= 1 - k*r",
]


def search(text, effort):
    assumptions, claim = text.split("|-")
    goal = typed_goal(claim, [a for a in assumptions.split(";") if a.strip()], {})
    return goal, Search([goal.hypotheses] * 2, goal.claim, [], 600).up_to(effort)


@pytest.mark.parametrize("kind", TRUE)
def test_is_proved_by_a_certificate_that_can_be_stored(kind):
    goal, found = search(TRUE[kind], 2)
    assert found is not None
    stored = json.loads(json.dumps(Table().write_certificate(found.certificate)))
    theorem = certify(found.used, goal.claim, Table().read_certificate(stored), found.granted)
    assert theorem.hypotheses <= set(goal.hypotheses)


@pytest.mark.parametrize("text", FALSE)
def test_a_near_miss_is_not_proved(text):
    assert search(text, 1)[1] is None


def test_a_fact_that_fails_wherever_the_others_hold_is_a_contradiction():
    assert search("t > 0; t*log(t) < -0.37 |- False", 3)[1] is not None


def test_a_crash_of_the_solver_is_only_a_failure_to_prove():
    assert isolated(lambda: [3, 1], 60) == [3, 1]
    if hasattr(os, "fork"):
        assert isolated(lambda: os._exit(11), 60) is None
    assert search("r >= 0; s >= 0; t >= 0 |- r*s*t*(r**2 + s**2 + t**2) < r**5 + s**5 + t**5", 2)[1] is None
