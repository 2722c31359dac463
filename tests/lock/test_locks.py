"""Locks: nothing stale passes, nothing stored is believed, and regressions are named."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from proofkit.cli import cli
from proofkit.lock.files import Entry, read_lock, write_lock

ROOT = Path(__file__).parents[2]

SCRIPT = """\
import sympy as sp

from proofkit import assume, big_o, cited, definition, erratum, lemma, unproved

x = sp.Symbol("x", real=True)
n = sp.Symbol("n", integer=True)
a = sp.IndexedBase("a", shape=(n,))


@definition
def bound():
    return 2 * x


@lemma("Lemma 1")
def small():
    assume(0 <= x <= 2)
    return x**2 <= bound


@lemma("Lemma 2")
def smaller():
    assume(0 <= x <= 1)
    small()
    return sp.exp(x**2) <= sp.exp(2)


@lemma("Lemma 3")
def squares():
    return sum(a[i] ** 2 + 1 for i in range(n)) >= n


@lemma("Lemma 4")
def growth():
    assume(n >= 1)
    return big_o(3 * n**2 + 5 * n, n**2)


@erratum("Lemma 5")
def needle():
    return (x - 12345) ** 2 > 0
"""


@pytest.fixture
def project(tmp_path, monkeypatch, worker):
    monkeypatch.chdir(tmp_path)
    Path("paper.py").write_text(SCRIPT, encoding="utf-8")
    assert run("lock", ".").exit_code == 0


def run(*args):
    return CliRunner(env={"GITHUB_ACTIONS": None}).invoke(cli, args, catch_exceptions=False)


def locked(*options):
    result = run("check", ".", "--json", *(options or ["--locked"]))
    report = json.loads(result.stdout)
    verdicts = {lemma["name"]: lemma["verdict"] for lemma in report["lemmas"]}
    return result.exit_code, verdicts, report


def edit(old, new, file="paper.py"):
    text = Path(file).read_text(encoding="utf-8")
    assert old in text
    Path(file).write_text(text.replace(old, new), encoding="utf-8")


def test_a_lock_replays_proofs_witnesses_and_constants_without_search(project):
    status, verdicts, report = locked()
    assert (status, verdicts.pop("needle"), set(verdicts.values())) == (0, "refuted", {"proved"})
    assert "≤ 8n²" in report["lemmas"][3]["statement"]
    assert report["lemmas"][0]["steps"][0]["samples"] > 0
    assert not report["regressions"]


def test_without_a_lock_nothing_is_searched_for(project):
    Path("paper.prooflock").unlink()
    status, verdicts, report = locked()
    assert status == 1
    assert "proved" not in verdicts.values()
    assert "missing from the lock" in report["lemmas"][0]["steps"][0]["note"]


def test_moving_and_reformatting_invalidate_nothing(project):
    before = Path("paper.prooflock").read_bytes()
    head, *parts = SCRIPT.split("\n\n\n")
    parts[1:4] = [parts[3], parts[1], parts[2]]
    Path("paper.py").write_text("# A comment.\n" + "\n\n\n".join([head, *parts]), encoding="utf-8")
    edit("x**2 <= bound", "(\n        x ** 2\n        <= bound  # so there\n    )")
    edit("a[i] ** 2 + 1 for i in", "a[k] ** 2 + 1 for k in")
    assert locked()[0] == 0
    assert run("lock", ".").exit_code == 0
    assert Path("paper.prooflock").read_bytes() == before


def test_a_lemma_may_move_to_another_script(project):
    head, *parts = SCRIPT.split("\n\n\n")
    edit(parts[3], "")
    Path("other.py").write_text(f"{head}\n\n\n{parts[3]}\n", encoding="utf-8")
    assert locked()[0] == 0


def test_a_changed_definition_invalidates_exactly_what_depends_on_it(project):
    edit("2 * x", "x + 2")
    status, verdicts, _ = locked()
    assert status == 1
    assert verdicts == {
        "small": "tested",
        "smaller": "unknown",
        "squares": "proved",
        "growth": "proved",
        "needle": "refuted",
    }
    assert locked("--jobs", "1")[:2] == (0, {**verdicts, "small": "proved", "smaller": "proved"})


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ("assume(n >= 1)", "assume(n >= 1, x > 7)", "a hypothesis was added: x > 7"),
        ("range(n)) >= n", "range(n)) >= n - 1", "the statement changed"),
        (
            "    return sum(",
            "    unproved(x - x == 0, 'later')\n    return sum(",
            "weakened from proved to tested",
        ),
        ('@lemma("Lemma 1")', '@cited("Lemma 1", source="a book")', "a cited result was added: a book"),
        ('@lemma("Lemma 3")\n', "", "the locked lemma disappeared"),
    ],
)
def test_regressions_are_named_and_fail_only_a_locked_check(project, old, new, named):
    edit(old, new)
    status, _, report = locked()
    assert status == 1
    assert any(named in found["text"] for found in report["regressions"])
    plain = run("check", ".")
    assert plain.exit_code == 0
    assert named in plain.output
    assert not locked("--fresh")[2]["regressions"]


def test_a_deleted_script_is_noticed_and_its_lock_removed_by_locking(project):
    Path("paper.py").unlink()
    status, _, report = locked()
    assert (status, len(report["regressions"])) == (1, 5)
    assert run("lock", ".").exit_code == 0
    assert not Path("paper.prooflock").exists()


def tampered(change):
    records = read_lock(Path("paper.prooflock"))
    for record in records:
        record.entries = [change(record, entry) for entry in record.entries]
    write_lock(Path("paper.prooflock"), records)


@pytest.mark.parametrize(
    "forgery",
    [
        [[], [], [[], [], 0]],
        [[], [], [[], [["false"]], 0]],
        [[], [], [[["have", ["false"], [[], [], 1]]], [], 0]],
        7,
    ],
)
def test_a_forged_certificate_proves_nothing(project, forgery):
    tampered(
        lambda record, entry: Entry.of(entry.kind, entry.key, forgery) if record.name == "squares" else entry
    )
    status, verdicts, _ = locked()
    assert (status, verdicts["squares"]) == (1, "tested")


def test_a_stored_constant_must_be_a_number(project):
    variable = ["var", "n", True, 0]
    tampered(lambda _, entry: Entry.of("number", entry.key, variable) if entry.kind == "number" else entry)
    assert locked()[1]["growth"] == "unknown"


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[: len(text) // 2], "truncated"),
        (lambda text: "", "empty"),
        (lambda text: text.replace("\nproof ", "\n<<<<<<< HEAD\nproof ", 1), "merge conflict"),
        (lambda text: text.replace("proofkit-lock 1", "proofkit-lock 2"), "newer"),
        (lambda text: text.replace(" eN", " xN", 1), "corrupt"),
        (lambda text: text.replace('"cites": []', '"cites": 3', 1), "corrupt"),
    ],
)
def test_a_damaged_lock_gets_a_clear_message_and_is_not_overwritten(project, damage, message):
    lock = Path("paper.prooflock")
    lock.write_text(text := damage(lock.read_text()))
    for command in (["check", "--locked"], ["lock"]):
        result = run(*command, ".")
        assert result.exit_code == 2
        assert "paper.prooflock:" in result.output and message in result.output
    assert lock.read_text() == text
    assert run("lock", "--fresh", ".").exit_code == (2 if message == "newer" else 0)


def test_a_lock_with_windows_line_ends_still_replays(project):
    lock = Path("paper.prooflock")
    lock.write_bytes(b"\xef\xbb\xbf" + lock.read_bytes().replace(b"\n", b"\r\n"))
    assert locked()[0] == 0


def test_a_failing_script_keeps_its_lock(project):
    before = Path("paper.prooflock").read_bytes()
    edit("range(n)) >= n", "range(n)) >= n + 1")
    assert run("lock", ".").exit_code == 1
    assert Path("paper.prooflock").read_bytes() == before


def test_an_interrupted_write_leaves_the_old_lock_and_no_litter(project, monkeypatch):
    lock = Path("paper.prooflock")
    before = lock.read_bytes()

    def interrupt(descriptor):
        raise KeyboardInterrupt

    monkeypatch.setattr("os.fsync", interrupt)
    with pytest.raises(KeyboardInterrupt):
        write_lock(lock, [])
    assert lock.read_bytes() == before
    assert sorted(path.name for path in Path().iterdir()) == ["paper.prooflock", "paper.py"]


def test_runs_at_once_under_other_hash_seeds_write_the_same_bytes(project):
    before = Path("paper.prooflock").read_bytes()
    Path("paper.prooflock").unlink()
    line = [sys.executable, "-m", "proofkit", "lock", "--fresh", "--jobs"]
    runs = [
        subprocess.Popen(
            [*line, seed, "."], env={**os.environ, "PYTHONHASHSEED": seed}, stdout=subprocess.DEVNULL
        )
        for seed in ("1", "2")
    ]
    assert [process.wait() for process in runs] == [0, 0]
    assert Path("paper.prooflock").read_bytes() == before


def test_a_lock_of_format_1_still_replays(tmp_path, monkeypatch, worker):
    """The fixture is never written again: it stands for what users have stored."""
    shutil.copytree(ROOT / "tests" / "data" / "format_1", tmp_path / "old")
    monkeypatch.chdir(tmp_path / "old")
    status, verdicts, _ = locked()
    assert (status, len(verdicts)) == (0, 5)


def test_selection_by_label_or_name(project):
    assert list(locked("--label", "Lemma 2", "--label", "squares")[1]) == ["smaller", "squares"]
    assert "no lemma has the label" in run("check", ".", "--label", "Lemma 9").output


def test_github_annotations_name_the_line_and_keep_text_as_text(project):
    edit('"Lemma 3"', '"Lemma 3, 50%\\n::warning::"')
    edit("range(n)) >= n", "range(n)) >= n + 1")
    first, *rest = run("check", ".", "--github", "--fresh").output.splitlines()
    lines = rest[rest.index(f"::{first.removeprefix('::stop-commands::')}::") + 1 :]
    assert len(lines) == 1
    assert lines[0].startswith(
        "::error file=paper.py,line=30,title=Lemma 3%2C 50%25%0A%3A%3Awarning%3A%3A%3A refuted::"
    )


def test_init_starts_a_project_that_passes_and_overwrites_nothing(tmp_path, monkeypatch, worker):
    monkeypatch.chdir(tmp_path)
    assert run("init").exit_code == 0
    assert run("check", "--locked", "proofs").exit_code == 0
    assert "proofkit check --locked proofs" in Path(".github/workflows/proofs.yml").read_text()
    edit("One step", "My step", "proofs/gradient_descent.py")
    assert run("init").exit_code == 2
    assert "My step" in Path("proofs/gradient_descent.py").read_text(encoding="utf-8")


def test_watch_rechecks_only_what_an_edit_touches(project, monkeypatch):
    def changes(paths, used):
        yield []
        edit("x = sp", "\n\nx = sp")
        edit("range(n)) >= n", "range(n)) >= n + 1")
        yield [Path("paper.py")]
        raise KeyboardInterrupt

    monkeypatch.setattr("proofkit.cli.session.changes", changes)
    result = run("check", "--watch", ".")
    first, second, _ = result.output.split("watching for changes")
    assert "Lemma 1 — proved" in first and "Lemma 1 — proved" not in second
    assert "Lemma 3 — refuted" in second and "paper.py:32" in second
    assert result.exit_code == 1
