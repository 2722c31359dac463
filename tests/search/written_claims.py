"""Claims written as `hypotheses; ... |- claim`, for the tests of the search."""

from proofkit.kernel.theorem import certify
from proofkit.numeric.points import sample
from proofkit.read.goal_input import typed_goal
from proofkit.search.rounds import Search

SORTS = (
    dict.fromkeys("NKk", "int") | {"e": "real[N + 1]", "M": "real[N][N]"} | dict.fromkeys("uwz", "real[N]")
)
EACH = "for j in range(N)"


def goal_from(text, sorts=None):
    assumptions, claim = text.split("|-")
    hypotheses = ["N >= 0", *(a for a in assumptions.split(";") if a.strip())]
    return typed_goal(claim, hypotheses, SORTS | (sorts or {}))


def search(text, points=30, sorts=None):
    goal = goal_from(text, sorts)
    found = sample(goal.hypotheses, [goal.claim], [], points, 600) if points else []
    return Search([goal.hypotheses] * 2, goal.claim, found, 600)


def theorem(attempt, effort):
    """What the kernel makes of the certificate, if one is found."""
    found = attempt.up_to(effort)
    return found and certify(found.used, attempt.claim, found.certificate, found.granted)
