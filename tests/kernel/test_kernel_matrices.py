"""The axioms for matrices and their values at a point, against numpy."""

import itertools
import math
import operator

import numpy as np
import pytest
from flint import fmpq

from proofkit.errors import IllFormed, Rejected
from proofkit.kernel.axioms import axiom, matrices
from proofkit.kernel.normal import normal
from proofkit.kernel.witness import status
from proofkit.terms.build.sorts import quantity
from proofkit.terms.term import TRUE, ZERO, node, num, subterms, var
from proofkit.terms.text import declare, parse

NAMES = declare(
    {"m": "int", "n": "int", "c": "real", "u": "real[n]", "U": "real[m][n]", "V": "real[n][m]"}
    | dict.fromkeys("AB", "real[n][n]")
)
CLOSE = 1e-7
SQUARE = [
    "A",
    "A + A.T",
    "A @ A.T",
    "A @ A.T + eye(n)",
    "outer(u, u)",
    "c*(V @ U)",
    "diag(u)",
    "-B @ B.T",
    "0*A",
]


def spelt(text):
    return quantity(parse(text, NAMES)).spelt_out()


class Reading:
    """The total reading in floats. A quantifier ranges over a few arrays, among them those of numpy's
    decompositions, so a `forall` may hold wrongly but an `exists` may not."""

    def __init__(self, values, rng):
        self.values, self.rng = values, rng

    def at(self, variable, value, term):
        return Reading(self.values | {variable: value}, self.rng)(term)

    def matrix(self, array):
        rows, columns = (max(int(self(size)), 0) for size in (array.args[1], array.args[2].args[1]))
        return np.array(self(array), float).reshape(rows, columns)

    def candidates(self, term):
        variable, shape = term.args[0], [max(int(self(size)), 0) for size in term.args[0].data.shape]
        found = [self.rng.normal(size=shape) for _ in range(2)]
        for matrix in self.values["in sight"]:
            if matrix.size:
                left, _, right = np.linalg.svd(matrix)
                found += [*left.T, *right]
            if matrix.shape[0] == matrix.shape[1]:
                values, vectors = np.linalg.eigh((matrix + matrix.T) / 2)
                found += [values, *vectors.T, *values, np.sqrt(abs(values))[:, None] * vectors.T]
        assert not variable.data.integer
        return [value for value in (*found, np.float64(1)) if list(value.shape) == shape]

    def of_matrix(self, op, matrix, *place):
        if op == "opnorm":
            return np.linalg.norm(matrix, 2) if matrix.size else 0
        determinant, values = np.linalg.det(matrix), np.linalg.eigvalsh((matrix + matrix.T) / 2)
        if op in ("psd", "pd"):
            return int(np.allclose(matrix, matrix.T) and all(values > (CLOSE if op == "pd" else -CLOSE)))
        if op == "inverse":
            return np.linalg.inv(matrix)[place] if abs(determinant) > CLOSE else 0
        return determinant if op == "det" else max(values, default=self.values["no eigenvalue"])

    def __call__(self, term):
        op, args = term.op, term.args
        match op:
            case "num":
                return float(term.data)
            case "var":
                return self.values[term]
            case "true":
                return True
            case "shown" | "given":
                return self(args[op == "given"])
            case "read":
                return self(args[0])[tuple(int(self(index)) for index in args[1:])]
            case "array":
                return [self.at(args[0], i, args[2]) for i in range(int(self(args[1])))]
            case "sum" | "prod" | "all" | "any":
                assert args[3] is TRUE
                fold = {"sum": sum, "prod": math.prod, "all": all, "any": any}[op]
                return fold(
                    self.at(args[0], i, args[4]) for i in range(int(self(args[1])), int(self(args[2])))
                )
            case "forall" | "exists":
                return (all if op == "forall" else any)(
                    self.at(args[0], v, args[1]) for v in self.candidates(term)
                )
            case "and" | "or":
                return (all if op == "and" else any)(map(self, args))
            case "implies":
                return not self(args[0]) or self(args[1])
            case "ite":
                return self(args[1 if self(args[0]) else 2])
            case "det" | "inverse" | "opnorm" | "lambda_max" | "psd" | "pd":
                return self.of_matrix(op, self.matrix(args[0]), *(int(self(index)) for index in args[1:]))
            case "eq" | "ne" | "lt" | "le" | "gt" | "ge":
                left, right = map(self, args)
                is_tie = abs(left - right) <= CLOSE * (1 + abs(left) + abs(right))
                return getattr(operator, op)(0 if is_tie else left - right, 0)
            case "poly":
                atoms = [*map(self, args)]
                return sum(p / q * math.prod(atoms[i] ** n for i, n in powers) for p, q, powers in term.data)
        return getattr(operator, op)(*map(self, args))


def random_values(rng, m, n):
    rows, columns = max(m, 0), max(n, 0)
    shapes = {"c": (), "u": (columns,), "U": (rows, columns), "V": (columns, rows)}
    drawn = {name: rng.integers(-2, 3, shapes.get(name, (columns, columns))) for name in "cuUVAB"}
    return {NAMES[name]: value for name, value in (drawn | {"m": m, "n": n}).items()}


def holds(formula, arrays, seed):
    """At small sizes, also negative ones."""
    rng = np.random.default_rng(seed)
    for m, n in [(2, -1), (-2, 2), (1, 0), (0, 1), (1, 2), (2, 2), (2, 3)]:
        reading = Reading(random_values(rng, m, n) | {"no eigenvalue": rng.normal()}, rng)
        reading.values["in sight"] = [reading.matrix(a) for a in arrays if a.args[2].op == "array"]
        if not reading(formula):
            return False
    return True


ARGUMENTS = {
    **dict.fromkeys(
        "inverse_matrix null_vector det_transposed semidefinite definite square_root largest_eigenvalue"
        " eigenvalues".split(),
        [[text] for text in SQUARE],
    ),
    "det_product": [["A", "B"], ["A + B.T", "outer(u, u) + eye(n)"]],
    "det_diagonal": [["u"], ["A @ u"], ["c*ones(m)"]],
    "det_sylvester": [["U", "V"], ["V", "U @ A"], ["A", "c*B"]],
    "det_expansion": [["[[c]]"], ["[[c, 1], [m, n]]"], ["[[c, 1, n], [2, m, -1], [n, c, 5]]"], ["c*eye(4)"]],
    "operator_norm": [["U"], ["V"], ["0*U"], ["outer(u, u)"], ["A"]],
}


@pytest.mark.parametrize("name", [rule.__name__ for rule in matrices.SCHEMAS])
def test_an_axiom_holds(name):
    for seed, texts in enumerate(ARGUMENTS[name]):
        arrays = tuple(map(spelt, texts))
        assert holds(axiom(name, arrays), arrays, seed), texts


@pytest.mark.parametrize(
    "text",
    [
        "det(A + B) == det(A) + det(B)",
        "any(dot(x, x) == 1 and dot(x, A @ x) == lambda_max(A) for x in arrays(n))",
        "any(A == R.T @ R for R in arrays(n, n))",
        "all(norm(A @ x)**2 <= lambda_max(A)**2*dot(x, x) for x in arrays(n))",
    ],
)
def test_the_reading_finds_a_near_miss(text):
    assert not all(holds(parse(text, NAMES), [spelt("A")], seed) for seed in range(3))


I, J = (var(name, integer=True, serial=1) for name in "ij")  # noqa: E741
RAGGED = node("array", I, NAMES["n"], node("array", J, I, ZERO))
FRACTIONAL = node("array", I, NAMES["c"], node("array", J, NAMES["c"], ZERO))


@pytest.mark.parametrize(
    "name, arrays",
    [
        ("inverse_matrix", [spelt("U")]),
        ("eigenvalues", [spelt("u")]),
        ("semidefinite", [NAMES["A"]]),
        ("definite", [FRACTIONAL]),
        ("operator_norm", [RAGGED]),
        ("null_vector", [num(1)]),
        ("det_product", [spelt("A"), spelt("U @ V")]),
        ("det_sylvester", [spelt("U"), spelt("U")]),
        ("det_expansion", [spelt("A")]),
        ("det_expansion", [spelt("eye(6)")]),
    ],
)
def test_an_axiom_refuses_what_does_not_fit(name, arrays):
    with pytest.raises((Rejected, IllFormed)):
        axiom(name, tuple(arrays))


@pytest.mark.parametrize("name", ["semidefinite", "operator_norm", "largest_eigenvalue", "eigenvalues"])
def test_an_axiom_captures_no_variable(name):
    own = {part.args[0] for part in subterms(axiom(name, (spelt("A"),))) if part.op in ("forall", "exists")}
    for vector in (variable for variable in own if len(variable.data.shape) == 1):
        array = parse("outer(x, x)", NAMES | {"x": vector}).spelt_out()
        rng = np.random.default_rng(0)
        reading = Reading(random_values(rng, 2, 2) | {vector: np.array([1, 2]), "no eigenvalue": 0}, rng)
        reading.values["in sight"] = [reading.matrix(array)]
        assert reading(axiom(name, (array,)))


def exact(value):
    return [*map(exact, value)] if np.ndim(value) else fmpq(int(value))


@pytest.mark.parametrize("scale", ["1", "sqrt(2)"])
@pytest.mark.parametrize("size", [1, 2, 3])
def test_values_agree_with_numpy(size, scale):
    rng, factor = np.random.default_rng(size), 1 if scale == "1" else math.sqrt(2)
    values = random_values(rng, 2, size)
    point = {variable: exact(value) for variable, value in values.items()}
    a, u = values[NAMES["A"]] * factor, values[NAMES["U"]] * factor
    expected = {
        "det({0}*A)": np.linalg.det(a),
        "opnorm({0}*U)": np.linalg.norm(u, 2),
        "inv({0}*A + 9*eye(n))[0][n - 1]": np.linalg.inv(a + 9 * np.eye(size))[0, -1],
    }
    if scale == "1" or size < 3:
        expected |= {
            "lambda_min({0}*(A + A.T))": np.linalg.eigvalsh(a + a.T)[0],
            "opnorm({0}*A)": np.linalg.norm(a, 2),
        }
    for text, value in expected.items():
        claim = parse(f"abs({text.format(scale)} - {value:.12f}) < 1/10**9", NAMES)
        assert status([], claim, point) == "holds", text


@pytest.mark.parametrize(
    "text, rows, expected",
    [
        ("psd(A) and not pd(A)", [[1, 1], [1, 1]], "holds"),
        ("psd(A)", [[0, 0], [0, -1]], "fails"),
        ("psd(A)", [[1, 1], [0, 1]], "fails"),
        ("lambda_max(A) == (3 + sqrt(5))/2", [[2, 1], [1, 1]], "holds"),
        ("lambda_max(A) >= 0", [[1, 1], [0, 1]], "undefined"),
        ("inv(A) == inv(A)", [[1, 1], [1, 1]], "undefined"),
        ("det(A) == 1 and opnorm(A) == 0 and pd(A) and inv(A) == A", [], "holds"),
        ("lambda_min(A) <= 1", [], "undefined"),
    ],
)
def test_values_at_the_edges(text, rows, expected):
    found = status([], parse(text, NAMES), {NAMES["n"]: fmpq(len(rows)), NAMES["A"]: [*map(exact, rows)]})
    assert found == expected


def test_a_long_product_with_an_inverse_has_one_normal_form():
    factors = ["A", "B", "inv(A)", "B.T", "A", "A", "B", "inv(B)", "A.T", "B"]
    turns = (" @ ".join(factors[n:] + factors[:n]) for n in range(0, len(factors), 3))
    for first, second in itertools.pairwise(turns):
        assert normal(parse(f"trace({first}) == trace({second})", NAMES)) is TRUE
    swapped = " @ ".join(["B", "A", *factors[2:]])
    assert normal(parse(f"trace({' @ '.join(factors)}) == trace({swapped})", NAMES)) is not TRUE
