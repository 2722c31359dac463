"""First-order reasoning: nested quantifiers, congruence and counts. Each claim has a false twin."""

import pytest

from proofkit.kernel.normal import normal
from proofkit.search.arithmetic import ground
from proofkit.search.scope import Scope, Session
from proofkit.terms.term import ONE, TRUE, ZERO, node, var

EACH_ROW = "assume(all(any(A[i, j] > c[i] for j in range(n)) for i in range(m)))"
TWO_MEMBERS = "S = {i for i in range(n) if a[i] > 0}; assume(len(S) >= %d); assert len(S - {k}) >= 0"
BEFORE = "assume(n >= 2, 0 <= k < n, all(a[j] == b[k] for j in range(n) if j %s k))"

TWINS = [
    (
        f"{EACH_ROW}; return all(any(A[i, j] > 0 for j in range(n)) for i in range(m) if c[i] >= 0)",
        f"{EACH_ROW}; return any(all(A[i, j] > c[i] for i in range(m)) for j in range(n)) or m == 0",
    ),
    (
        BEFORE % "<=" + "; return all(a[j] == b[j] for j in range(k, k + 1))",
        BEFORE % "<" + "; return all(a[j] == b[j] for j in range(k, k + 1))",
    ),
    (
        TWO_MEMBERS % 2 + "; return any(i != k for i in S)",
        TWO_MEMBERS % 1 + "; return any(i != k for i in S)",
    ),
]


@pytest.mark.parametrize(("true", "false"), TWINS)
def test_only_the_true_twin_is_proved(check_lemma, true, false):
    assert check_lemma(true).verdict == "proved"
    assert check_lemma(false, timeout=3).verdict in ("refuted", "tested", "unknown")


def test_z3_names_the_facts_that_conflict():
    x, y = var("x"), var("y")
    facts = [normal(f) for f in (node("gt", x, ONE), node("gt", y, ZERO), node("lt", x, ZERO))]
    session = Session(lambda *_: False, 10, (), {})
    session.budget = 100
    core = ground.refuted(Scope(session, None, TRUE), facts, "linear", ground.LINEAR_EFFORT)
    assert core == [facts[0], facts[2]]


def test_the_start_of_an_array_can_be_given_to_a_lemma(check_lemma):
    above = """
        @lemma
        def squares():
            return sum(c[i] ** 2 for i in range(m)) >= 0
    """
    body = "assume(0 <= k <= n); return squares(m=k, c=[a[i] for i in range(k)])"
    assert check_lemma(body, above).verdict == "proved"
