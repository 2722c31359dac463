"""The axioms for functions, against finite differences and grids."""

import math
from itertools import product

import numpy as np
import pytest

from proofkit.errors import IllFormed, Rejected
from proofkit.kernel.axioms import axiom
from proofkit.kernel.normal import canonical, normal
from proofkit.kernel.poly import decode
from proofkit.terms.term import ONE, ZERO, node, num, var
from proofkit.terms.text import declare, parse

NAMES = declare(
    {"d": "int", "c": "real", "s": "real", "a": "real", "b": "real", "g": "real[d] -> real"}
    | dict.fromkeys("uxy", "real[d]")
    | {"h": "real -> real"}
)
c, s, a, b, u, x, y = (NAMES[name] for name in "csabuxy")
GRID, STEP, SLACK = (-3, 0, 0.5, 2), 1e-4, 1e-3
FUNCTIONS = {"abs": abs, "exp": math.exp, "log": math.log, "sin": math.sin, "cos": math.cos, "max": max}
FUNCTIONS |= {"relu": lambda v: max(v, 0), "inv": lambda v: v and 1 / v, "pow": lambda v, n: abs(v) ** n}
FUNCTIONS |= {"floor": math.floor, "indicator": float}
COMPARED = {"ge": lambda v: v >= -SLACK, "gt": lambda v: v > SLACK, "eq": lambda v: abs(v) <= SLACK}
COMPARED["ne"] = lambda v: abs(v) > SLACK


def below(size):
    return range(max(math.ceil(size), 0))


def points(size, grid=GRID):
    return [np.array(p, dtype=float) for p in product(grid, repeat=size)]


def jacobian(f, at):
    rows = [(f(at + STEP * e) - f(at - STEP * e)) / (2 * STEP) for e in np.eye(len(at))]
    return np.array(rows).reshape(len(at), np.size(f(at))).T


def has_slope(f, at):
    ways = [*np.eye(len(at)), np.ones(len(at))]
    return all(abs(f(at + STEP * e) + f(at - STEP * e) - 2 * f(at)) < STEP / 10 for e in ways)


def curvatures(f, size):
    """The eigenvalues of the Hessian. At a kink they are huge."""
    hessians = [jacobian(lambda p: jacobian(f, p)[0], at) for at in points(size)]
    return [value for matrix in hessians for value in np.linalg.eigvalsh(matrix)] if size else []


def has_quality(op, f, size, constant=0):
    if op in ("convex", "strongly_convex"):
        return all(value >= constant - SLACK for value in curvatures(f, size))
    if op == "smooth":
        return all(abs(value) <= constant + SLACK for value in curvatures(f, size))
    if op == "lipschitz":
        slopes = (jacobian(f, at) for at in points(size, (*GRID, 20)))
        return size == 0 or all(np.linalg.norm(slope, 2) <= constant + SLACK for slope in slopes)
    if op == "differentiable":
        return all(has_slope(f, at) for at in points(size))
    return op == "borel" or all(np.all(abs(f(p + STEP) - f(p - STEP)) < 0.1) for p in points(size))


def size_of(variable, env):
    return len(below(value(variable.data.shape[0], env))) if variable.data.shape else 1


def bound(variable, at, env):
    return env | {variable: at if variable.data.shape else at[0]}


def callable_of(variable, body, env):
    return lambda at: np.asarray(value(body, bound(variable, np.append(at, [0, 0, 0]), env)))


def choices(variable, env, grid):
    if variable.data.integer:
        return [env | {variable: n} for n in range(-1, 4)]
    return [bound(variable, at, env) for at in points(size_of(variable, env), grid)]


def supremum(term, env):
    variable, test, body = term.args
    near, far = (
        max((value(body, e) for e in choices(variable, env, grid) if value(test, e)), default=None)
        for grid in (GRID, (*GRID, -50, 50))
    )
    return near if near == far else None


def value(term, env):
    """Of a normal form."""
    op, args = term.op, term.args
    match op:
        case "num":
            return float(term.data)
        case "var":
            return env[term]
        case "true" | "false":
            return op == "true"
        case "and" | "or":
            return (all if op == "and" else any)(value(part, env) for part in args)
        case "forall" | "exists":
            grid = env["slopes"] if op == "exists" and "slopes" in env else env.get("grid", GRID)
            return (all if op == "forall" else any)(value(args[1], e) for e in choices(args[0], env, grid))
        case "poly":
            terms = decode(term).terms.items()
            return sum(float(k) * math.prod(value(atom, env) ** n for atom, n in m) for m, k in terms)
        case "read":
            entries, index = env[args[0]], round(value(args[1], env))
            return entries[index] if 0 <= index < len(entries) else 7.0
        case "array":
            return np.array([value(args[2], env | {args[0]: i}) for i in below(value(args[1], env))])
        case "sum":
            return sum(value(args[4], env | {args[0]: i}) for i in below(value(args[2], env)))
        case "apply":
            return env[args[0]](value(args[1], env))
        case "grad" | "has_gradient" | "derivative" | "has_derivative":
            parts = args[0].args if "grad" in op else (args[0], args[2])
            f, at = callable_of(*parts, env), np.atleast_1d(value(args[1], env))
            index = round(value(args[2], env)) if op == "grad" else 0
            if op.startswith("has"):
                return float(has_slope(f, at))
            return jacobian(f, at)[0, index] if 0 <= index < len(at) and has_slope(f, at) else 0.0
        case "sup" | "has_sup":
            return supremum(term, env) or 0 if op == "sup" else float(supremum(term, env) is not None)
    if op in COMPARED:
        return COMPARED[op](value(args[0], env))
    if op in FUNCTIONS:
        return FUNCTIONS[op](*(value(part, env) for part in args))
    f, constants = callable_of(*args[0].args, env), (value(part, env) for part in args[1:])
    return float(has_quality(op, f, size_of(args[0].args[0], env), *constants))


def function(text, variable):
    body = parse(text, NAMES)
    return canonical(node("lambda", variable, body if hasattr(body, "op") else body.spelt_out()))


def settings(constants=(0,)):
    """Among the sizes are an empty, a negative and a fractional one."""
    for (size, start), constant in product([(2, 0.5), (1, 0), (0, 2), (-1, 2), (1.5, -3)], constants):
        yield {
            NAMES["d"]: size,
            c: constant,
            s: 0.25,
            a: start,
            b: 2,
            x: np.array([start, 2, 9]),
            y: np.array([2, -3, 5]),
            NAMES["g"]: lambda v: math.sin(v.sum()) + v @ v,
            NAMES["h"]: lambda v: abs(v),
        }


def outcomes(name, args, envs):
    """Whether the premise held, each time. The axiom itself always has to."""
    formula = axiom(name, tuple(args))
    for env in envs:
        assert value(normal(formula), env), (name, env)
        yield bool(value(normal(formula.args[0]), env))


ON_ARRAYS = ["norm(u)**2", "-norm(u)**2/2", "norm(u, 1)", "u[0]**2 - u[1]**2", "2*u[0] + 1"]
ON_NUMBERS = ["s**2", "-s**2", "abs(s)", "2*s"]
SPACES = [([function(t, u) for t in ON_ARRAYS], (x, y)), ([function(t, s) for t in ON_NUMBERS], (a, b))]
# Each with the values that it takes beside the quality: how many points, and whether a share of the way.
ABOUT_QUALITIES = [
    *(("from_definition", op, 2, True) for op in ("convex", "strongly_convex")),
    ("from_definition", "lipschitz", 2, False),
    ("from_definition", "differentiable", 1, False),
    ("from_definition", "smooth", 0, False),
    *(("first_order", op, 2, False) for op in ("convex", "strongly_convex")),
    ("descent", "smooth", 2, False),
    *(("continuity", op, 0, False) for op in ("convex", "lipschitz", "differentiable")),
]


def quality(op, f):
    return node(op, f, c) if op in ("strongly_convex", "lipschitz", "smooth") else node(op, f)


@pytest.mark.parametrize(("name", "op", "count", "has_share"), ABOUT_QUALITIES)
def test_what_follows_from_a_quality(name, op, count, has_share):
    met = set()
    for functions, ends in SPACES:
        for f in functions:
            envs = list(settings((-1, 2)))[:: 1 if op in ("smooth", "strongly_convex") else 3]
            met.update(outcomes(name, [quality(op, f), *ends[:count], *[s] * has_share], envs))
    assert met == {True, False}


@pytest.mark.parametrize("op", ["convex", "strongly_convex", "lipschitz", "differentiable", "smooth"])
def test_a_quality_from_its_definition(op):
    envs = [env | {"grid": (*GRID, 20)} for env in settings((-1, 1, 2)) if env[NAMES["d"]] in (0, 1)]
    functions = [f for own, _ in SPACES for f in own[:4]]
    met = {held for f in functions for held in outcomes("by_definition", [quality(op, f)], envs)}
    assert met == {True, False}


def test_a_lipschitz_map_has_arrays_as_values():
    doubled = node("lipschitz", function("2*u", u), c)
    assert set(outcomes("from_definition", [doubled, x, y], settings((1, 2)))) == {True, False}


@pytest.mark.parametrize("text", ["abs(s)", "s**2", "-s**2"])
def test_a_subgradient(text):
    envs = [env | {"slopes": (-6, -1, 0, 1, 4)} for env in settings((0, 2, 3))]
    met = set(outcomes("subgradient", [node("strongly_convex", function(text, s), c), a], envs))
    assert met == ({False} if text == "-s**2" else {True, False})


def test_the_slope_at_a_least_point():
    envs = [env | {"grid": (0.01, 0.5, 1)} for env in settings()]
    met = {held for own, ends in SPACES for f in own for held in outcomes("fermat", [f, *ends], envs)}
    assert met == {True, False}


@pytest.mark.parametrize(
    ("text", "variable"),
    [
        ("sum(log(1 + exp(u[i]*y[i]/4)) for i in range(d))*dot(u, x)", u),
        ("g(2*u - y)/(1 + norm(u)**2) + h(dot(u, y))", u),
        ("norm(u) + norm(u, 1)", u),
        ("u[0]*u[1]*u[2] + max(u[0], 0)", u),
        ("g(x + s*y) + h(s)*sin(s)", s),
        ("relu(s) + s**3", s),
    ],
)
def test_the_chain_rule(text, variable):
    f = function(text, variable)
    met = set(outcomes("gradient_by_form", [f, x if variable is u else a], settings()))
    assert True in met and all(outcomes("continuous_by_form", [f], list(settings())[2:3]))


def test_a_pole_is_not_continuous():
    assert not any(outcomes("continuous_by_form", [function("1/s", s)], settings()))


def test_functions_with_the_same_values():
    f, others = function("abs(s)**2", s), [function(text, s) for text in ("s**2", "s*abs(s)")]
    terms = [node("convex", f), node("smooth", f, num(2)), node("derivative", f.args[0], a, f.args[1])]
    for term, (other, is_same) in product(terms, zip(others, (True, False), strict=True)):
        assert set(outcomes("same_function", [term, other], settings())) == {is_same}


@pytest.mark.parametrize(
    ("text", "exists"),
    [
        ("sup(1 - (s - 2)**2 for s in reals)", True),
        ("sup(s for s in reals if s <= 1/2)", True),
        ("sup(s for s in reals)", False),
        ("sup(s for s in reals if s < s)", False),
    ],
)
def test_a_supremum(text, exists):
    term = canonical(parse(text, NAMES))
    envs = [env | {"grid": (*GRID, 50)} for env in settings((0, 1, 3))]
    assert set(outcomes("upper_bound", [term], envs)) == {exists}
    assert set(outcomes("least_bound", [term, c], envs)) == {False, exists}


WHOLE = var("k", integer=True)
SQUARE = function("s**2", s)


@pytest.mark.parametrize(
    ("name", "args"),
    [
        ("first_order", (node("smooth", SQUARE, ONE), a, b)),
        ("first_order", (node("convex", SQUARE), x, y)),
        ("first_order", (node("convex", function("2*u", u)), x, y)),
        ("descent", (node("lipschitz", SQUARE, ONE), a, b)),
        ("by_definition", (node("convex", node("lambda", WHOLE, WHOLE)),)),
        ("by_definition", (node("continuous", SQUARE),)),
        ("from_definition", (node("convex", SQUARE), a, b)),
        ("continuity", (node("borel", SQUARE),)),
        ("gradient_by_form", (function("floor(s)", s), a)),
        ("gradient_by_form", (function("1 if s > 0 else 0", s), a)),
        ("gradient_by_form", (function("x[floor(s)]", s), a)),
        ("continuous_by_form", (function("sum(1 for i in range(floor(s)))", s),)),
        ("same_function", (node("convex", SQUARE), function("norm(u)", u))),
        ("least_bound", (node("sup", s, node("true"), s), s)),
        ("upper_bound", (ZERO,)),
    ],
)
def test_other_arguments_are_refused(name, args):
    with pytest.raises((Rejected, IllFormed)):
        axiom(name, args)
