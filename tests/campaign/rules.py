"""Properties of the axioms and of the steps of a certificate, each on its own."""

from contextlib import suppress
from functools import partial
from math import ceil, isclose
from operator import itemgetter
from unittest.mock import patch

import model
from flint import fmpq
from kernel_samples import NAMES, Writer, read
from random_goals import CurveWriter, FullWriter, by_name, some_point
from reference import TooClose, meaning
from schema_samples import ARGUMENTS, TOLERANCES

from proofkit.errors import Rejected
from proofkit.kernel import calculus, solver
from proofkit.kernel.axioms import FORMULAS, axiom, parameters
from proofkit.kernel.certificate import Certificate, Choose, General, Instance, Product, conclusion, replay
from proofkit.kernel.definedness import sufficient
from proofkit.kernel.logic import LITERALS, negate
from proofkit.kernel.normal import normal, polynomial
from proofkit.terms.term import ZERO, conjuncts, node, num, var

EDGES = ["0", "1", "-1", "2", "-2", "3", "1/2", "-1/2", "3/2", "7/5", "1/3", "pi", "pi/2", "-pi/2", "pi/4"]


def formula_holds(name, rng):
    """As Python reads its text; and in normal form, where arguments may be undefined."""
    for _ in range(8):
        values = {
            v: meaning(rng.choice(EDGES), {}) if rng.random() < 0.5 else fmpq(rng.randrange(-97, 98), 29)
            for v in "xyz"
        }
        values["n"] = rng.randrange(-2, 6)
        with suppress(TooClose), model.identities():
            assert meaning(FORMULAS[name], values), (name, values)
            yield
    texts = [
        rng.choice(["k", "m", "2", "-1", "floor(x)"])
        if v.data.integer
        else rng.choice([*EDGES, *(FullWriter(rng).number(depth) for depth in (0, 0, 0, 1) * 4)])
        for v in parameters(name)
    ]
    instance = normal(axiom(name, tuple(map(read, texts))))
    for point in (some_point(rng) for _ in range(4)):
        with suppress(TooClose), model.identities():
            assert model.value(instance, point), (name, texts, point)
            yield


def schema_holds(name, rng):
    """A case counts only if its premise is met."""
    with suppress(Rejected):
        formula = axiom(name, tuple(ARGUMENTS[name](rng)))
        premise = formula.args[0] if formula.op == "implies" else read("True")
        for point in (some_point(rng) for _ in range(3)):
            with suppress(TooClose):
                with model.identities():
                    is_met = model.value(normal(premise), point)
                with model.identities(*TOLERANCES.get(name, ())):
                    if is_met:
                        claim = formula.args[1] if formula.op == "implies" else formula
                        assert model.value(normal(claim), point), (name, formula, point)
                        yield


def each_formula_axiom_holds(rng):
    return formula_holds(rng.choice(sorted(FORMULAS)), rng)


def each_schema_holds(rng):
    return schema_holds(rng.choice(sorted(ARGUMENTS)), rng)


def no_box_hides_a_point_that_just_fails(rng):
    """The claim is that a curve stays above its value at the lowest of some points."""
    x, y = NAMES["x"], NAMES["y"]
    curve = polynomial(read(CurveWriter(rng).number(rng.randint(1, 3)))).term
    ends = {v: sorted(fmpq(rng.randrange(-12, 25), rng.choice([4, 8])) for _ in range(2)) for v in (x, y)}
    points = [
        {v: low + (high - low) * fmpq(rng.randrange(9), 8) for v, (low, high) in ends.items()}
        for _ in range(20)
    ]
    limits = [node("le", *pair) for v, (a, b) in ends.items() for pair in ((num(a), v), (v, num(b)))]
    with suppress(TooClose):
        least, point = min(((model.value(curve, point).value, point) for point in points), key=itemgetter(0))
        claim = node(
            "gt", polynomial(node("sub", curve, num(fmpq(ceil(least * 10**5) + 1, 10**5)))).term, ZERO
        )
        with suppress(Rejected):
            formula = axiom("on_box", (num(3000), claim, *rng.sample(limits, rng.choice([3, 4, 4, 4]))))
            assert not model.value(normal(formula.args[0]), point), (formula, point)
        yield


def _true_facts(rng, point):
    formulas = [normal(read(Writer(rng).formula(rng.randrange(2)))) for _ in range(6)]
    return [part for f in formulas for part in conjuncts(f if model.value(f, point) else negate(f))]


def _some_step(rng, facts):
    """It may not apply."""
    fact, term = (
        rng.choice(facts),
        read(rng.choice(["0", "k", "m - 1", "x", "k/2", "floor(y)", "b[0]", "b[x]"])),
    )
    if fact.op == "forall":
        return Instance(fact, term)
    if fact.op == "exists":
        return Choose(fact, rng.choice([NAMES["k"], NAMES["x"], var("new", True, serial=len(facts))]))
    factors = [f for f in rng.choices(facts, k=2) if f.op in LITERALS and f.size < 60]
    return Product(tuple(factors), rng.choice([None, None, polynomial(term).term]))


def true_facts_lead_to_no_conflict(rng):
    """Each step keeps the facts true at a point, and neither solver finds them in conflict."""
    with suppress(TooClose):
        point = some_point(rng)
        given = _true_facts(rng, point) or [normal(read("m >= 0"))]
        facts, steps = list(given), []
        for step in (_some_step(rng, facts) for _ in range(5)):
            with suppress(Rejected):
                new = conclusion(step)
                if isinstance(step, Choose):
                    if step.name in point:  # the kernel has to refuse it, or else it must do no harm
                        if any(step.name in fact.free for fact in facts):
                            _assert_rejected(
                                Certificate((*steps, step), (new, negate(new))), [*given, negate(new)]
                            )
                        continue
                    options = (point | {step.name: index} for index in model.WHOLE)
                    point = next((option for option in options if model.value(new, option)), None)
                    assert point, step
                assert model.value(new, point), (step, point)
                facts, steps = [*facts, *conjuncts(new)], [*steps, step]
                yield
        for needs_solver in (False, True):
            _assert_rejected(Certificate(tuple(steps), tuple(facts), needs_solver), given)
            yield


def a_general_rule_keeps_the_sorts(rng):
    """What is proved of every whole k is not thereby known of a real number."""
    rule = read(
        rng.choice(["k <= 0 or k >= 1", "floor(k) == k", "b[0] <= 0 or b[0] >= 1", "k > x or k <= x"])
    )
    variable = rng.choice(sorted(rule.free))
    value = NAMES[rng.choice("ab")] if variable.data.shape else read(Writer(rng).number(rng.randrange(3)))
    with suppress(Rejected, TooClose):
        instance = conclusion(General(rule, Certificate((), ()), ((variable, value),)))
        for point in (some_point(rng) for _ in range(4)):
            assert model.value(instance, point), (rule, variable, value, point)
            yield


def a_general_rule_may_use_no_fact(rng):
    fact = normal(read(Writer(rng).formula(0)))
    with suppress(TooClose):
        if not all(model.value(fact, some_point(rng)) for _ in range(4)):
            step = General(fact, Certificate((), (fact, negate(fact))), ())
            _assert_rejected(Certificate((step,), (fact, negate(fact))), [fact, negate(fact)])
            yield


def z3_finds_no_conflict_at_a_point_where_all_is_tight(rng):
    """Roots, double roots and vanishing coefficients are where a solver would go wrong."""
    point, facts = some_point(rng), []
    for _ in range(rng.randint(2, 5)):
        monomials = ("*".join(rng.choices(["x", "y", "z", "2", "-1"], k=3)) for _ in range(rng.randint(1, 3)))
        text = " + ".join(monomials)
        gap = f"({text} - ({meaning(text, by_name(point))}))"
        forms = ["{} == 0", "{} >= 0", "{} <= 0", "{}**2 <= 0", "{}*x >= 0", "{} < 1/1000", "{} != 1"]
        facts.append(normal(read(rng.choice(forms).format(gap))))
    with patch.object(solver, "unsatisfiable", partial(solver.unsatisfiable, effort=30_000)):
        _assert_rejected(Certificate((), tuple(facts), needs_solver=True), facts)
    yield


def a_derivative_is_a_difference_quotient(rng):
    text, step = CurveWriter(rng).number(rng.randint(1, 3)), fmpq(1, 2**30)
    with suppress(Rejected):
        slope, smooth = calculus.analytic(read(text), NAMES["x"])
        for point in (some_point(rng) for _ in range(4)):
            with suppress(TooClose):
                if model.value(normal(sufficient(smooth)), point):
                    moved = (by_name(point) | {"x": point[NAMES["x"]] + n * step} for n in (-1, 0, 1))
                    left, here, right = (meaning(text, values).value for values in moved)
                    sides = sorted(float(gap * 2**30) for gap in (here - left, right - here))
                    found = float(model.value(polynomial(slope).term, point).value)
                    assert all(isclose(found, side, rel_tol=0.01, abs_tol=0.01) for side in sides), (
                        text,
                        point,
                    )
                    yield


def _assert_rejected(certificate, given):
    with suppress(Rejected):
        replay(certificate, frozenset(given))
        raise AssertionError(certificate)


PROPERTIES = [
    each_formula_axiom_holds,
    each_schema_holds,
    no_box_hides_a_point_that_just_fails,
    true_facts_lead_to_no_conflict,
    a_general_rule_keeps_the_sorts,
    a_general_rule_may_use_no_fact,
    z3_finds_no_conflict_at_a_point_where_all_is_tight,
    a_derivative_is_a_difference_quotient,
]
