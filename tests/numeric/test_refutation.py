"""Counterexamples and instances that random draws do not find."""

import pytest

import proofkit

VECTORS = {"u": "real[k]", "w": "real[k]"}


@pytest.mark.parametrize(
    ("claim", "hypotheses", "sorts"),
    [
        pytest.param("t*log(t) >= -0.3678794", ["t > 0"], {}, id="a narrow dip"),
        pytest.param("log(log(t)) < 4.9", ["t > 2"], {}, id="a huge value"),
        pytest.param("2*t**5 != 7", [], {}, id="an irrational root"),
        pytest.param(
            "sum(u[f[i]] for i in range(k)) < 1.999*k",
            ["k >= 3", "all(0 <= f[i] < k and f[i] != i and u[i] <= 2 for i in range(k))"],
            {"f": "int[k]", "u": "real[k]"},
            id="entries as indices",
        ),
        pytest.param("exp(t - 3/11) > t + 8/11", [], {}, id="a tangency"),
        pytest.param("r + s + t >= 6.0001", ["r > 0", "s > 0", "r*s*t == 8"], {}, id="on a surface"),
        pytest.param("sum(1/(2*i + 1) for i in range(k)) < 4", [], {"k": "int"}, id="a long sum"),
        pytest.param(
            "sum((u[i] - u[i + 1])**2 for i in range(k - 1)) <= 3.8*norm(u)**2",
            [],
            VECTORS,
            id="a long array",
        ),
        pytest.param(
            "abs(dot(u, w) - 3/7) > 1/1000", ["norm(u) == 1", "norm(w) == 1"], VECTORS, id="on two spheres"
        ),
    ],
)
def test_a_rare_counterexample_is_found(worker, claim, hypotheses, sorts):
    assert proofkit.prove(claim, hypotheses, vars=sorts, timeout=120).verdict == "refuted"


def test_optimality_conditions_get_an_instance(worker):
    margin = "s[i]*dot(w, X[i])"
    hypotheses = [
        "r >= 2",
        "k >= r + 1",
        "all(s[i] == 1 or s[i] == -1 for i in range(r))",
        "all(dot(X[i], X[i]) == k for i in range(r))",
        "all(0 < abs(dot(X[i], X[j])) < 1 for i in range(r) for j in range(i))",
        "all(w[t] == sum(a[i]*s[i]*X[i][t] for i in range(r)) for t in range(k))",
        f"all(a[i] >= 0 and {margin} >= 1 and (a[i] == 0 or {margin} == 1) for i in range(r))",
    ]
    sorts = {"s": "real[r]", "a": "real[r]", "w": "real[k]", "X": "real[r][k]"}
    assert proofkit.prove("r > 0", hypotheses, vars=sorts, timeout=120).example is not None


def test_equal_numbers_shrink_together(worker):
    found = proofkit.prove("r**2 + s**2 > 2*r*s", "r > 40", timeout=120).witness
    assert found["r"] == found["s"] and found["r"].isdecimal() and int(found["r"]) <= 100


def test_a_wild_draw_does_not_stall_the_spot_checks(check_lemma):
    body = "assume(n >= 1, x > 0); unproved(sum(x**i / (1 + x) ** n for i in range(n)) > 0, 'positive terms')"
    (step,) = check_lemma(body).steps
    assert step.verdict == "tested" and not step.note.startswith("stopped")


def test_a_cubic_recurrence_among_the_hypotheses_does_not_stall_their_check(check_lemma):
    body = """
        assume(0 < x < 1, 0 < y <= 1 / 10, m >= sp.log(1 / x) / y, u[0] == x)
        assume(all(0 <= u[t] <= 1 / 2 for t in range(m + 1)))
        assume(all(u[t + 1] == u[t] + y * u[t] * (z**2 - u[t] ** 2) for t in range(m)))
        return u[0] > 0
    """
    assert check_lemma(body, "u = sp.IndexedBase('u', shape=(m + 1,))").verdict == "proved"
