"""The benchmark against other tools counts what each one settles, and what it gets wrong."""

import json
from pathlib import Path

SCRIPT = Path(__file__).parents[2] / "benchmarks" / "peers.py"
GOALS = [
    {"vars": {"t": "real"}, "assume": ["t > 2"], "claim": "t**2 > 4", "expect": "true"},
    {"vars": {"k": "int"}, "assume": ["k >= 0"], "claim": "k**2 + 1 < 0", "expect": "false"},
    {"id": "mislabelled", "vars": {"t": "real"}, "claim": "t**2 >= 0", "expect": "false"},
]


def test_each_tool_gets_a_row(python, tmp_path):
    path = tmp_path / "small.jsonl"
    path.write_text("\n".join(map(json.dumps, GOALS)))
    done = python(SCRIPT, path, "--tools", "proofkit,z3,sympy", "--timeout", "20")
    for tool in ("proofkit", "z3", "sympy"):
        assert f"| {tool} | 1/1 (100%) | 1/2 (50%) | 1 |" in done.stdout
        assert f"wrong: {tool} says proved of mislabelled" in done.stderr


def test_a_goal_without_a_label_is_refused(python, tmp_path):
    path = tmp_path / "small.jsonl"
    path.write_text('\n{"claim": "1 < 2"}')
    done = python(SCRIPT, path, "--tools", "z3")
    assert done.returncode == 2 and "small.jsonl:2: `expect` must be" in done.stderr
