"""Past the stated limits a goal is refused or left open, under a cap on memory and CPU time."""

import json

import pytest

pytest.importorskip("resource")

CAPPED = """
import resource
from proofkit.cli import cli
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
resource.setrlimit(resource.RLIMIT_DATA, (2**31, 2**31))
cli()
"""


def nested(form, times, inner="s"):
    for _ in range(times):
        inner = form.format(inner)
    return inner


OPEN, REFUSED = {"unknown", "tested"}, {"error"}
CLAIMS = {
    "tower": ("9**9**9**9 > 0", OPEN | {"proved"}),
    "tower, false": ("9**9**9**9 < 0", OPEN | {"refuted"}),
    "brackets": ("(" * 4900 + "s" + ")" * 4900 + " > 0", REFUSED),
    "length": ("(" * 5000 + "s" + ")" * 5000 + " > 0", REFUSED),
    "signs": ("-" * 9000 + "s > 0", REFUSED),
    "abs": ("*".join(f"abs(s - {k})" for k in range(30)) + " >= 0", OPEN | {"proved"}),
    "power": ("(s + q + 1)**100000 >= 0", OPEN | {"proved"}),
    "arguments": ("max(" + ",".join(f"s+{k}" for k in range(1000)) + ") > s", REFUSED),
    "arguments, within the limit": ("max(" + ",".join(f"s+{k}" for k in range(190)) + ") < s", {"refuted"}),
    "loops": ("sum(1 " + "for i in range(q) " * 550 + ") >= 0", REFUSED),
    "doubling": (nested("(1 if 0 < {} < 2 else 0)", 60) + " >= 0", OPEN | {"proved"}),
    "range": ("sum(i for i in range(10**12)) > 0", OPEN | {"proved"}),
    "unpacking": ("max(*huge) > 0", REFUSED),
    "exponent": ("1e99999999999999999999999 > 0", REFUSED),
    "digits": ("9" * 5000 + " > 0", REFUSED),
    "afterwards": ("1 < 2", {"proved"}),
}


def test_a_goal_past_the_limits_is_refused_or_left_open(write, python):
    goals = [
        {"id": name, "vars": {"s": "real", "q": "int"}, "claim": claim} for name, (claim, _) in CLAIMS.items()
    ]
    goals[list(CLAIMS).index("unpacking")]["vars"] = {"huge": "real[1000000000]"}
    done = python("-c", CAPPED, "prove", write(json.dumps(goals), "goals.json", ""), "--json", "--timeout", 1)
    verdicts = {result["id"]: result["verdict"] for result in map(json.loads, done.stdout.splitlines())}
    assert verdicts.keys() == CLAIMS.keys() and "internal error" not in done.stdout, done.stderr
    for name, (_, allowed) in CLAIMS.items():
        # On a busy machine even an easy goal may run out of time.
        assert verdicts[name] in (allowed if allowed == REFUSED else allowed | OPEN), name
