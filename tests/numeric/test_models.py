"""False claims about functions and random variables get a witness that can be read; their true twins none."""

import json
import math

import pytest

from proofkit.advice.values import CHANCE, split_space, values_of
from proofkit.kernel.counterexample import opened
from proofkit.kernel.witness import status
from proofkit.lock.shelf import Shelf
from proofkit.read.goal_input import recorded_goal
from proofkit.settle.claims import derive
from proofkit.settle.unbounded import Refuter, instances
from proofkit.terms.build.variables import implied_by_sorts
from proofkit.terms.term import TRUE

SORTS = {"d": "int", "n": "int", "c": "real", "L": "real", "x": "real[d]", "y": "real[d]", "a": "int -> real"}
SORTS |= {"f": "real[d] -> real", "g": "real -> real", "h": "real -> real", "F": "sigma", "G": "sigma[n + 1]"}
SORTS |= {"X": "random real", "Y": "random real", "V": "random real[n]", "W": "random(2) real"}
SORTS |= {"s": "int -> random real", "e": "int -> random real", "H": "int -> sigma"}
DESCENT = "L > 0; convex(f); smooth(f, L)"
MARTINGALE = (
    "all(G[t] <= G[t + 1] and measurable(V[t], G[t + 1]) and E(V[t], given=G[t]) == 0 for t in range(n))"
)
WALK = (
    "n >= 0; s(0) == 0; all(s(k + 1) == s(k) + e(k) for k in range(0, oo)); "
    "all(E(e(k), given=H(k)) == 0 and measurable(s(k), H(k)) for k in range(0, oo))"
)
TAIL = "all(E(exp(t*X)) <= exp(t**2/2) for t in reals)"

# Hypotheses, a false claim, and a true one like it.
TWINS = [
    (DESCENT + "; y == x - (1/L)*grad(f, x)", "f(y) <= f(x) - norm(grad(f, x))**2/L", "f(y) <= f(x)"),
    ("convex(g); convex(h); all(h(u) == -g(u) for u in reals)", "g(1) == g(0)", "g(1) + g(-1) == 2*g(0)"),
    ("lipschitz(g, 1); all(h(u) == g(u) + g(2*u) for u in reals)", "lipschitz(h, 2)", "lipschitz(h, 3)"),
    ("convex(f); x in argmin(f(u) for u in arrays(d))", "f(x) < f(y) or x == y", "f(x) <= f(y)"),
    ("n >= 0; a(0) == 0; all(a(k + 1) == a(k)/2 + 1 for k in range(0, oo))", "a(n) < 15/8", "a(n) < 2"),
    ("n >= 0; a(0) == 1; all(a(k + 1)**2 == a(k)**2 + 1 for k in range(0, oo))", "a(n) <= 1", "a(n)**2 >= 1"),
    ("all(g(u) == 1/u for u in reals if u > 0); c > 0", "g(c) <= 1", "c*g(c) == 1"),
    ("0 <= X <= 2", "Var(X) <= 1/2", "Var(X) <= 1"),
    ("independent(X, Y)", "Var(X - Y) == Var(X) - Var(Y)", "Var(X - Y) == Var(X) + Var(Y)"),
    ("", "E(X**2, given=F) <= E(X, given=F)**2", "E(X**2, given=F) >= E(X, given=F)**2"),
    ("n >= 2; " + MARTINGALE, "independent(V[0], V[1])", "E(V[0]*V[1]) == 0"),
    (
        "n >= 2; independent(V); identically_distributed(V)",
        "E(V[0]*V[1]) == E(V[0]**2)",
        "E(V[0]) == E(V[1])",
    ),
    (WALK, "E(s(n + 1)**2) == E(s(n)**2)", "E(s(n + 1)**2) >= E(s(n)**2)"),
    ("c > 0; distributed(X, gaussian(0, c))", "E(X**4) == c**4", "E(X**4) == 3*c**4"),
    ("c > 0; distributed(X, poisson(c))", "Pr(X >= 1) == exp(-c)", "Pr(X >= 1) == 1 - exp(-c)"),
    (TAIL, "Pr(X >= 1) <= 1/4", "Pr(X >= 1) <= exp(-1/2)"),
]
UNDEFINED = [
    ("lipschitz(f, 1)", "norm(grad(f, x)) <= 1"),
    ("convex(g)", "inf(g(u) for u in reals) <= g(0)"),
    ("c > 0; strongly_convex(g, c)", "grad(g, L)**2/c >= 0"),
    ("convex(g)", "g(E(X)) <= E(g(X))"),
    ("X >= 0", "E(exp(X)) >= 1"),
    ("", "E(W**4) >= 0"),
]


def read(hypotheses, claim):
    goal = recorded_goal({"vars": SORTS, "assume": [*filter(None, hypotheses.split("; "))], "claim": claim})
    premises, matrix = opened(goal.claim)
    used = {v for formula in (goal.claim, *goal.hypotheses) for v in formula.free}
    return [*implied_by_sorts(sorted(used)), *goal.hypotheses, *premises], matrix


def counterexample(hypotheses, claim, work=400_000, shelf=None):
    def prove(facts, formula):
        return derive(facts, formula, 60, shelf or Shelf(), 2, 3000)

    return Refuter(*read(hypotheses, claim), [], math.inf, prove).go_on(work)


@pytest.mark.parametrize(("hypotheses", "false", "true"), TWINS)
def test_a_false_claim_is_refuted_and_its_true_twin_is_not(hypotheses, false, true):
    assert counterexample(hypotheses, false).verdict == "refuted"
    assert counterexample(hypotheses, true, 50_000) is None


@pytest.mark.parametrize(("hypotheses", "claim"), UNDEFINED)
def test_what_need_not_exist_is_shown_not_to(hypotheses, claim):
    assert counterexample(hypotheses, claim).verdict == "undefined"


@pytest.mark.parametrize("hypotheses", [DESCENT, MARTINGALE, WALK, TAIL, "distributed(X, uniform(1, 3))"])
def test_hypotheses_have_instances(hypotheses):
    conditions, _ = read(hypotheses, "True")
    found, _ = instances(conditions, [], range(4), math.inf)
    assert found
    assert all(status(conditions, TRUE, point) == "holds" for point in found)


@pytest.mark.parametrize(("hypotheses", "false"), [TWINS[n][:2] for n in (0, 4, -4, -3, -1)])
def test_a_witness_survives_a_lock(hypotheses, false):
    shelf, (conditions, claim) = Shelf(keeping=True), read(hypotheses, false)
    shelf.keep_counterexample(claim, found := counterexample(hypotheses, false, shelf=shelf))
    revived = Shelf(shelf.used, locked=True).counterexample(conditions, claim)
    assert (revived.point, revived.is_by_proof) == (found.point, hypotheses == TAIL)
    assert Shelf(shelf.used, locked=True).counterexample([*conditions, claim], claim) is None


def test_a_function_is_written_so_that_python_can_check_it():
    found = values_of(counterexample("convex(g); g(0) == 0; c > 1", "g(c) <= c*g(1)").point)
    g, c = eval("lambda " + found["g"].replace(" ↦", ":")), eval(found["c"])
    assert g(0) == 0
    assert g(c) > c * g(1)


def test_a_space_is_written_as_a_table():
    fixed, rows = split_space(values_of(counterexample("c == 1; abs(X) <= 9", "E(X, given=F) == c*X").point))
    assert (fixed, [*rows]) == ({"c": "1"}, [CHANCE, "F", "X"])
    assert sum(map(eval, rows[CHANCE])) == pytest.approx(1)
    assert len({*zip(rows["F"], rows["X"], strict=True)}) > len({*rows["F"]})


def test_a_step_of_a_script_is_refuted_and_stays_so_under_its_lock(write, command):
    script = write(
        """
        f, X = sp.Function("f"), declare("X", "random real")

        @erratum("Lemma 1")
        def backwards():
            assume(convex(f), integrable(f(X)))
            return E(f(X)) <= f(E(X))
        """
    )
    assert command("lock", script).exit_code == 0
    for options in ([], ["--locked"]):
        ((step,),) = (
            lemma["steps"]
            for lemma in json.loads(command("check", "--json", *options, script).stdout)["lemmas"]
        )
        assert step["verdict"] == "refuted"
        assert "↦" in step["witness"]["f"]
        assert len(step["witness"]["X"]) == len(step["witness"][CHANCE]) > 1
