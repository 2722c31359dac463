"""Each certificate step and each rule for theorems: a right use, and corrupted ones."""

import random

import pytest
from kernel_samples import NAMES, random_point, read, total

from proofkit.errors import Rejected
from proofkit.kernel import linear, solver
from proofkit.kernel import theorem as kernel
from proofkit.kernel.certificate import Axiom, Certificate, Choose, General, Have, Instance, Product, replay
from proofkit.kernel.normal import normal
from proofkit.terms.term import FALSE, ZERO, conjuncts, node, var

X, K, M, A = (NAMES[name] for name in "xkma")
R = var("r", True, serial=1)
TRIVIAL = Certificate((), (FALSE,))


def fact(text):
    return normal(read(text))


def facts(*texts):
    return tuple(part for text in texts for part in conjuncts(fact(text)))


def accepted(given, steps, conflict, needs_solver=False):
    try:
        replay(Certificate(tuple(steps), facts(*conflict), needs_solver), frozenset(facts(*given)))
    except Rejected:
        return False
    return True


@pytest.mark.parametrize("needs_solver", [False, True])
def test_conflict(needs_solver):
    assert accepted(["x > 0", "x <= 0"], [], ["x > 0", "x <= 0"], needs_solver)
    assert not accepted(["x > 0"], [], ["x > 0", "x <= 0"], needs_solver)
    for consistent in ([], ["x >= 0", "x <= 0"], ["0 < x < 1"], ["x*x == 2"], ["x != 0", "x*(1/x) == 1"]):
        assert not accepted(consistent, [], consistent, needs_solver)


def test_facts_that_hold_at_a_point_never_conflict():
    rng = random.Random(0)

    def literal():
        left = " + ".join(
            f"{rng.randint(-2, 2)}*{atom}" for atom in rng.sample(["x", "y", "k", "m", "x*y"], 2)
        )
        return f"{left} {rng.choice(['<', '<=', '==', '!=', '>=', '>'])} {rng.randint(-2, 2)}/2"

    for trial in range(150):
        point = random_point(rng)
        drawn = [fact(" or ".join(literal() for _ in range(rng.randint(1, 2)))) for _ in range(12)]
        true = tuple(f for f in drawn if total(f, point))
        assert linear.contradiction(true) is None
        assert trial % 10 or not solver.unsatisfiable(true)
        real = tuple(f for f in drawn if f.free.isdisjoint({K, M}))  # z3 does not round as `linear` does
        assert linear.contradiction(real) is None or solver.unsatisfiable(real)


def test_have():
    step = Have(fact("x > 0"), Certificate((), facts("x > 1", "x <= 0")))
    assert accepted(["x > 1", "x < 0"], [step], ["x > 0", "x < 0"])
    assert not accepted(["x < 0"], [step], ["x > 0", "x < 0"])
    assert not accepted(["x > 1"], [step], ["x > 1", "x <= 0"])  # its negation does not outlive it
    assert not accepted([], [Have(FALSE, TRIVIAL)], ["False"])


def test_general():
    proof = Certificate((), facts("k > 0", "k < 1"))

    def at(variable, value):
        return [General(read("k <= 0 or k >= 1"), proof, ((read(variable), read(value)),))]

    conflict = ["m <= 0 or m >= 1", "0 < m < 1"]
    assert accepted(["0 < m < 1"], at("k", "m"), conflict)
    assert not accepted([], at("k", "1/2"), ["False"])
    assert not accepted(["0 < x < 1"], at("k", "x"), ["x <= 0 or x >= 1", "0 < x < 1"])
    assert not accepted(["0 < m < 1"], at("k + 0", "m"), ["0 < m < 1"])
    borrowed = General(read("x > 0"), Certificate((), facts("x > 0", "x <= 0")), ((X, ZERO),))
    assert not accepted(["x > 0"], [borrowed], ["False"])


def test_instance():
    text = "all(a[i] > 0 for i in range(m))"

    def refutes(given, index):
        rest = [f"0 <= {index} < m", f"a[{index}] <= 0"]
        conflict = [*rest, f"implies(0 <= {index} < m, a[{index}] > 0)"]
        return accepted([*given, *rest], [Instance(fact(text), read(index))], conflict)

    assert refutes([text], "k")
    assert not refutes([], "k")
    assert not refutes([text], "x")
    assert not refutes([text], "k/2")
    some = "any(a[i] > 0 for i in range(m))"
    assert not accepted([some, "m < 0"], [Instance(fact(some), ZERO)], ["0 < m", "m < 0"])


def test_choose():
    some, each = "any(a[i] > 0 for i in range(m))", "all(a[i] > 0 for i in range(m))"
    absurd = ["x > 0", "x < 0"]  # so that only the step can fail
    assert accepted([some, "m <= 0"], [Choose(fact(some), K)], ["0 <= k < m", "m <= 0"])
    assert not accepted(["m <= 0"], [Choose(fact(some), K)], ["0 <= k < m", "m <= 0"])
    assert not accepted([some, "k < 0"], [Choose(fact(some), K)], ["0 <= k", "k < 0"])
    assert not accepted([some, *absurd], [Choose(fact(some), R)] * 2, absurd)
    assert not accepted([each, *absurd], [Choose(fact(each), R)], absurd)
    for name in (NAMES["y"], ZERO, NAMES["b"]):
        assert not accepted([some, *absurd], [Choose(fact(some), name)], absurd)


def test_axiom():
    step = Axiom("exp.positive", (X,))
    assert accepted(["exp(x) <= 0"], [step], ["exp(x) <= 0", "exp(x) > 0"])
    assert not accepted(["exp(y) <= 0"], [step], ["exp(y) <= 0", "exp(y) > 0"])
    assert not accepted([], [Axiom("computed", (read("1 < 0"),))], ["False"])


def test_product():
    def yields(given, factors, result, cofactor=None):
        step = Product(facts(*factors), cofactor)
        return accepted([*given, f"not {result}"], [step], [result, f"not {result}"])

    assert yields(["x > 0", "y > 0"], ["x > 0", "y > 0"], "x*y > 0")
    assert yields(["x == 0"], ["x == 0"], "x*z == 0", NAMES["z"])
    assert not yields(["x > 0"], ["x > 0", "y > 0"], "x*y > 0")
    assert not yields(["x > 0", "y >= 0"], ["x > 0", "y >= 0"], "x*y > 0")
    assert not yields(["x > 0", "y != 0"], ["x > 0", "y != 0"], "x*y > 0")
    for result in ("x*z > 0", "x*z >= 0", "x*z != 0"):
        assert not yields(["x > 0"], ["x > 0"], result, NAMES["z"])


def test_certify_needs_the_claim_defined_and_the_hypotheses_listed():
    assert kernel.certify([], read("x + 1 > x"), TRIVIAL).hypotheses == frozenset()
    for text in ("1/x == 1/x", "0*log(x) == 0", "a[k] == a[k]", "sqrt(x) == sqrt(x)"):
        with pytest.raises(Rejected):
            kernel.certify([], read(text), TRIVIAL)
    proof = Certificate((), facts("x > 1", "x <= 0"))
    assert kernel.certify([read("x > 1")], read("x > 0"), proof).hypotheses == {read("x > 1")}
    with pytest.raises(Rejected):
        kernel.certify([], read("x > 0"), proof)


def test_cut_and_discharge_lose_no_hypothesis_or_source():
    p, q, r = map(read, ["x > 0", "y > 0", "z > 0"])
    first, second = kernel.cite([p], q, "first"), kernel.cite([q], r, "second")
    joined = kernel.cut(second, first)
    assert (joined.hypotheses, joined.claim, joined.sources) == ({p}, r, {"first", "second"})
    assert kernel.cut(first, second) == first
    assert kernel.discharge(joined, q).hypotheses == {p, read("y > 0 or not y > 0")}
    closed = kernel.discharge(joined, p)
    assert (closed.hypotheses, closed.claim, closed.sources) == (
        {read("x > 0 or not x > 0")},
        node("implies", p, r),
        joined.sources,
    )


def test_transitivity():
    assert kernel.transitivity([read("x <= y"), read("y < z")]).claim is read("x < z")
    assert kernel.transitivity([read("x == y"), read("y >= z")]).claim is read("x >= z")
    for links in (
        ["x < y"],
        ["x < y", "y > z"],
        ["x != y", "y != z"],
        ["x < y", "m < z"],
        ["implies(m > 0, x < y)", "implies(n > 0, y < z)"],
    ):
        with pytest.raises(Rejected):
            kernel.transitivity([read(link) for link in links])


def test_generalize():
    assert kernel.generalize(kernel.cite([read("y > 0")], read("x*x >= 0"), "s"), X).claim.op == "forall"
    for hypothesis, claim, variable in (
        ("x > 0", "x > 0", X),
        ("a[0] > 0", "m > 0", M),
        ("y > 0", "a[m - 1] == a[m - 1]", M),
        ("y > 0", "y > 0", ZERO),
    ):
        with pytest.raises(Rejected):
            kernel.generalize(kernel.cite([read(hypothesis)], read(claim), "s"), variable)


def test_eliminate():
    existence = kernel.assumption(read("any(a[i] > 0 for i in range(m))"))
    promise = kernel.promised(existence.claim, K)
    result = kernel.eliminate(kernel.cite([promise], read("m > 0"), "s"), existence, K)
    assert (result.hypotheses, result.sources) == (existence.hypotheses, {"s"})
    for hypotheses, claim in (([promise], "a[k] > 0"), ([promise, read("k > 3")], "m > 4")):
        with pytest.raises(Rejected):
            kernel.eliminate(kernel.cite(hypotheses, read(claim), "s"), existence, K)
    for formula, name in (
        (existence.claim, X),
        (existence.claim, M),
        (read("all(i < 0 for i in range(m))"), K),
    ):
        with pytest.raises(Rejected):
            kernel.eliminate(kernel.assumption(read("y > 0")), kernel.assumption(formula), name)


@pytest.mark.parametrize(
    ("claim", "variable", "value", "needed"),
    [
        ("k*k >= k", "k", "x", "floor(x) == x"),
        ("0*x == 0", "x", "1/y", "1/y == 1/y"),
        ("dot(a, a) >= 0", "m", "n", "m == n"),
        ("dot(a, a) >= 0", "a", "b", "n == m"),
        ("dot(b, b) >= 0", "b", "a", "all(floor(a[t]) == a[t] for t in range(n))"),
    ],
)
def test_instantiate_asks_for_the_sorts(claim, variable, value, needed):
    values = {NAMES[variable]: NAMES[value] if value in NAMES else read(value)}
    assert (
        read(needed)
        in kernel.instantiate(kernel.cite([], read(claim), "s"), [read(claim)], values).hypotheses
    )


def test_instantiate_keeps_hypotheses_and_checks_its_arguments():
    statement = [read("x > 0"), read("dot(a, a) + x > 0")]
    theorem = kernel.cite(statement[:1], statement[1], "s")
    result = kernel.instantiate(theorem, statement, {X: NAMES["y"]})
    assert (result.hypotheses, result.sources) == ({read("y > 0")}, {"s"})
    for stated, values in ((statement[1:], {}), (statement, {A: X}), (statement, {X: A})):
        with pytest.raises(Rejected):
            kernel.instantiate(theorem, stated, values)
