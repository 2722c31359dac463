"""`proofkit mutate` and `proofkit check --unused`: slack, and needless hypotheses."""

import json

import pytest

from proofkit.kernel.theorem import cite
from proofkit.mutation.edits import edits_of
from proofkit.run.importing import lemmas_in
from proofkit.settle.claims import Outcome, settle

ARRAY = 'u = sp.IndexedBase("u", shape=(17,))'


def fates(result):
    (lemma,) = json.loads(result.stdout)["lemmas"]
    return {m["after"] or f"without {m['before']}": m["fate"] for m in lemma["mutants"]}


def test_slack_and_a_needless_hypothesis_pass(command, write_lemma, tmp_path):
    script = write_lemma("assume(x >= 3, y > z)\nreturn x + x >= 5")
    assert command("lock", script).exit_code == 0
    files = {path: path.read_bytes() for path in tmp_path.rglob("*")}
    result = command("mutate", script, "--json")
    assert result.exit_code == 0
    assert fates(result) == {
        "without x >= 3": "refuted",
        "x <= 3": "refuted",
        "x >= 2": "refuted",
        "x >= 4": "weaker",
        "without y > z": "passes",
        "y >= z": "passes",
        "y < z": "passes",
        "x - x >= 5": "refuted",
        "x + x > 5": "passes",
        "x + x <= 5": "refuted",
        "x + x >= 4": "weaker",
        "x + x >= 6": "passes",
    }
    assert {path: path.read_bytes() for path in tmp_path.rglob("*")} == files


def test_the_text_shows_only_what_passes(command, write_lemma):
    script = write_lemma("assume(x > y, x >= y)\nreturn y < x")
    text = command("mutate", script).stdout
    assert f"{script.line_of('assume')} hypothesis without x >= y" in text and "without x > y" not in text
    assert "1 proved lemma, 6 mutants: 1 still proved, 3 refuted, 2 vacuous" in text


def test_a_sample_is_seeded_and_a_label_selects(command, write_lemma):
    script = write_lemma("return x + 1 + 2 > x - 3", above="@lemma\ndef other():\n    return x**2 >= 0")
    first, again, second = (
        list(fates(command("mutate", script, "--label=claim", "--sample=2", f"--seed={seed}", "--json")))
        for seed in (0, 0, 1)
    )
    assert len(first) == 2 and first == again != second


def test_mutants_use_other_scripts(command, write):
    write("@lemma\ndef square():\n    return x**2 >= 0", "tools.py")
    source = "from tools import *\n@lemma\ndef user():\n    square(x=y)\n    return y * y >= x - x"
    found = fates(command("mutate", write(source, prelude=""), "--json"))
    assert set(found.values()) == {"refuted"} and len(found) == 3


def test_what_is_not_proved_is_not_mutated(command, write_lemma):
    result = command("mutate", write_lemma("return x > 1"))
    assert result.exit_code == 1 and "0 proved lemmas" in result.stdout


def test_a_proved_mutant_that_is_false_is_an_internal_error(command, write_lemma, worker, monkeypatch):
    run = worker.run

    def unsound(seconds, job, *args):
        if job is settle:
            return Outcome(theorem=cite([], args[0].claim, "granted"))
        return run(seconds, job, *args)

    monkeypatch.setattr(worker, "run", unsound)
    result = command("mutate", write_lemma("return x * x >= y - y"))
    assert result.exit_code == 2
    assert result.stdout.count("a proved mutant is refuted at") == 3


@pytest.mark.parametrize(
    ("claim", "changes"),
    [
        ("(η)  # a < b\n    <= (0.25)", ["<", ">=", "0.125", "0.50"]),
        ("-η != 0", ["", "==", "(-1)", "1"]),
        ("all(i in range(n) - {j} for i in range(n))", []),
    ],
)
def test_edits_fall_on_the_right_characters(write_lemma, claim, changes):
    (lemma,) = lemmas_in(write_lemma(f"return ({claim})", above="η = sp.Symbol('eta')"))
    edits = edits_of(lemma)
    assert [edit.new for edit in edits] == changes
    for edit in edits:
        mutant = edit.applied_to(lemma)
        assert mutant.ancestry and mutant.source.count("η") == lemma.source.count("η")


def test_unused_hypotheses_are_named_on_request(command, write_lemma):
    setting = "@setting('small z')\ndef small():\n    assume(z > 0, z < 1)"
    script = write_lemma("assume(small, x > 1, y > 2)\nreturn x > 0", above=setting)
    assert "never used" not in command("check", script).stdout
    text = command("check", script, "--unused").stdout
    assert [line.strip() for line in text.splitlines() if "never used" in line] == [
        "never used: “small z”",
        "never used: y > 2",
    ]


@pytest.mark.parametrize(
    ("body", "unused"),
    [
        ("assume(x != 0)\nreturn 1 / x == 1 / x", []),
        ("assume(x > 1)\nassert x > 0\nreturn sum(a[i] ** 2 for i in range(n)) >= 0", ["x > 1"]),
        ("assume(x > 1, y > 0)\nreturn x > 2", None),
    ],
)
def test_unused_is_of_a_proved_conclusion(check_lemma, body, unused):
    assert check_lemma(body).unused == unused


def test_a_cited_step_does_not_stop_a_mutant(command, write_lemma):
    above = "@schema('Squares', source='a book')\ndef squares(t):\n    return t**2 >= 0"
    script = write_lemma("assume(y > z)\nsquares(x)\nreturn x * x >= x - x", above=above)
    assert fates(command("mutate", script, "--json"))["without y > z"] == "passes"


def test_a_long_linear_recurrence_has_its_mutants_refuted(command, write_lemma):
    premise = "assume(u[0] <= x, all(u[t + 1] <= u[t] + y for t in range(16)))"
    script = write_lemma(f"{premise}\nassert u[1] <= x + y\nreturn u[2] <= x + 2 * y", ARRAY)
    result = command("mutate", script, "--json")
    assert fates(result)["u[2] <= x + 1 * y"] == fates(result)["u[2] <= x + 3 * y"] == "refuted"
    (lemma,) = json.loads(result.stdout)["lemmas"]
    (beyond,) = (mutant for mutant in lemma["mutants"] if "range(17)" in (mutant["after"] or ""))
    assert beyond["fate"] == "vacuous" or "no instance" in beyond["note"]
