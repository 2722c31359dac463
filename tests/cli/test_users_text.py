"""A label or an id is text: it starts no line, and moves no cursor."""

import json
from pathlib import Path

import pytest

LABEL = "::error::a\n::error::b\n✓ Theorem 1 — proved\r\x1b[2J\x9b2J\u202e\u2028##[error]c"
SCRIPT = f"""
NUMBERED = [{LABEL!r}]

@lemma({LABEL!r})
def true():
    return x**2 >= 0

@lemma({LABEL!r})
def false():
    return x > 0

@erratum({LABEL!r}, repair=true)
def printed():
    return x**2 > 0
"""
CONTROLS = set("\r\x1b\x9b\u202e\u2028")


@pytest.mark.parametrize(
    "args",
    [
        "check paper.py --no-github",
        "check paper.py --no-github --json",
        "lock paper.py",
        "errata paper.py",
        "coverage paper.py",
        "mutate paper.py --sample 1",
        "report paper.py -o r.html -o r.md -o r.tex",
        "prove goals.jsonl",
    ],
)
def test_a_label_forges_nothing(write, command, args):
    write(SCRIPT)
    write(json.dumps({"id": LABEL, "claim": "1 > 2"}), "goals.jsonl", prelude="")
    output = command(*args.split()).stdout_bytes.decode().replace("\r\n", "\n")
    assert "Theorem 1" in output and "##[" not in output
    assert not any(line.lstrip().startswith(("::", "✓ Theorem 1")) for line in output.split("\n"))
    for text in [output, *(path.read_bytes().decode() for path in Path().glob("r.*"))]:
        assert CONTROLS.isdisjoint(text)


def test_json_keeps_a_label_as_it_is(write, command):
    assert json.loads(command("check", write(SCRIPT), "--json").stdout)["lemmas"][0]["label"] == LABEL


def test_annotations_hold_no_controls(write, command):
    output = command("check", write(SCRIPT), "--github").stdout
    assert "::error file=paper.py" in output and CONTROLS.isdisjoint(output)


def test_no_failure_is_lost_to_the_limit_on_annotations(write, command):
    assert command("lock", write("@lemma\ndef gone():\n    return x**2 >= 0\n")).exit_code == 0
    script = write("".join(f"@lemma\ndef false_{n}():\n    return x > {n}\n" for n in range(12)))
    output = command("check", script, "--github", "--locked").stdout
    errors = [line for line in output.splitlines() if line.startswith("::error")]
    assert len(errors) == 10 and any("disappeared" in line for line in errors[:9])
    assert all(f"false_{n}" in "".join(errors) for n in range(12))
