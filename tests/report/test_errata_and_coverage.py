"""`proofkit errata` and `proofkit coverage`, and the marks on what is not the paper's own."""

import json
import re
from importlib import import_module

import pytest
from conftest import ROOT

from proofkit.read.script.declarations import REGISTRY
from proofkit.report import markdown, page, tex
from proofkit.report.numbered import numbered_in
from proofkit.report.records import report_record
from proofkit.run.bundled import loaded_once, module_name
from proofkit.run.survey import survey

LIST = '''"""A. Author, *On Squares*.

Only the appendix was read.
"""

NUMBERED = [("Eq. (1)", "a definition"), "Lemma 1", "Lemma 2", "Theorem 3", "Theorem 4", "Lemma 5"]
'''

PAPER = '''
@lemma("Lemma 1")
def repaired():
    assume(x > 1)
    return x**2 > x

@erratum("Lemma 1, as printed", repair=repaired, affects=["Lemma 5"])
def printed():
    """It needs x > 1."""
    assume(x > 0)
    return x**2 > x

@lemma("Lemma 2")
def user():
    assume(y > 2)
    repaired(x=y)
    return y**2 > 2

@lemma("Theorem 3", inferred=True)
def indirect():
    assume(y > 3)
    user()
    return y**2 > 1

@lemma("Theorem 4")
def apart():
    return z**2 >= 0

@lemma("Lemma 5")
def gap():
    unproved(2 > 1, "its printed proof uses Lemma 1 at 1/2")
'''


@pytest.fixture
def paper(write):
    def paper(*edits, listed=LIST):
        source = PAPER
        for old, new in edits:
            assert source.count(old) == 1
            source = source.replace(old, new)
        write(listed, "squares/__init__.py", prelude="")
        return write(source, "squares/results.py").parent

    return paper


def only_paper(result):
    (found,) = json.loads(result.stdout)["papers"]
    return found


def statuses(result):
    return {item["label"]: item["status"] for item in only_paper(result)["items"]}


def test_an_erratum_has_its_counterexample_repair_and_consequences(command, paper):
    result = command("errata", paper(), "--json")
    (erratum,) = only_paper(result)["errata"]
    (step,) = erratum["steps"]
    assert result.exit_code == 0
    assert step["text"] == "x² > x" and step["witness"] == {"x": "1"}
    assert (erratum["repair"]["label"], erratum["repair"]["verdict"]) == ("Lemma 1", "proved")
    assert [(c["label"], c["verdict"], c["through"]) for c in erratum["downstream"]] == [
        ("Lemma 2", "proved", "repair"),
        ("Theorem 3", "proved", "repair"),
        ("Lemma 5", "tested", "affects"),
    ]


def test_the_errata_as_text(command, paper):
    text = command("errata", paper()).stdout
    for words in ("On Squares", "Only the appendix was read", "It needs x > 1", "at x = 1", "x > 1:  x² > x"):
        assert words in text
    assert "tested, as declared: Lemma 5" in text and "proved: Lemma 2; Theorem 3 (inferred)" in text


def test_affects_passes_through_a_printed_result_to_its_repair(command, paper):
    printed = '@erratum("Theorem 4, as printed", repair=apart)\ndef strict():\n    return z**2 > 0\n'
    folder = paper(
        ('["Lemma 5"]', '["Theorem 4, as printed"]'), ('@lemma("Lemma 5")', f'{printed}@lemma("Lemma 5")')
    )
    downstream = only_paper(command("errata", folder, "--json"))["errata"][0]["downstream"]
    assert {c["label"]: c["status"] for c in downstream if c["through"] == "affects"} == {
        "Theorem 4, as printed": "erratum: refuted",
        "Theorem 4": "proved, as repaired",
    }


def test_what_uses_the_erratum_itself_is_lost(command, paper):
    result = command("errata", paper(("repaired(x=y)", "printed(x=y)")), "--json")
    downstream = only_paper(result)["errata"][0]["downstream"]
    assert result.exit_code == 1
    assert [(c["verdict"], c["through"]) for c in downstream[:2]] == [("unknown", "erratum")] * 2


@pytest.mark.parametrize("name", ["check", "errata", "coverage"])
def test_an_erratum_that_stops_failing_fails_the_check(command, paper, name):
    result = command(name, paper(("assume(x > 0)", "assume(x > 2)")))
    assert result.exit_code == 1 and "failed  Lemma 1, as printed" in result.stdout


def test_a_mistyped_label_is_an_error_only_for_the_whole_paper(command, paper):
    folder = paper(('affects=["Lemma 5"]', 'affects=["Lemma 55"]'))
    whole, part = command("errata", folder), command("errata", folder / "results.py")
    assert whole.exit_code == 2 and re.search(r"results.py:\d+: `affects` names `Lemma 55`", whole.stdout)
    assert part.exit_code == 0 and "no lemma in this check: Lemma 55" in part.stdout


def test_each_numbered_item_has_a_status(command, paper, write):
    write("@lemma('Lemma 9')\ndef tool():\n    return x == x", "library/tools.py")
    result = command("coverage", paper(), "library", "--json")
    assert result.exit_code == 0
    assert statuses(result) == {
        "Eq. (1)": "not checked",
        "Lemma 1": "proved, as repaired",
        "Lemma 2": "proved",
        "Theorem 3": "proved",
        "Theorem 4": "proved",
        "Lemma 5": "tested, as declared",
    }


@pytest.mark.parametrize(
    ("label", "words"),
    [("Theorem 4, a part", "only in part"), ("Theorem 41", "not in the list: Theorem 41")],
)
def test_an_item_that_no_lemma_states_fails(command, paper, label, words):
    result = command("coverage", paper(('"Theorem 4"', f'"{label}"')))
    assert result.exit_code == 1
    assert re.search("! Theorem 4 +no lemma", result.stdout) and words in result.stdout


def test_a_proved_lemma_hides_no_other_verdict(command, paper):
    folder = paper(('@lemma("Lemma 5")', '@lemma("Theorem 4")'), ('"Lemma 1")', '"Lemma 1, for x > 1")'))
    found = statuses(command("coverage", folder, "--json"))
    assert (found["Theorem 4"], found["Lemma 1"]) == ("tested, as declared", "erratum: refuted")


def test_a_paper_in_one_script(command, write):
    script = write("NUMBERED = ['Lemma 1', 'Lemma 2']\n@lemma('Lemma 1')\ndef one():\n    return x == x")
    assert statuses(command("coverage", script, "--json")) == {"Lemma 1": "proved", "Lemma 2": "no lemma"}


@pytest.mark.parametrize(
    ("listed", "words"),
    [
        ("", "list the paper's numbered items"),
        ("NUMBERED = 'Lemma 1'", "__init__.py:1: NUMBERED is one list"),
        ("NUMBERED = ['Lemma 1']\nNUMBERED.append('Lemma 2')", "__init__.py:2: NUMBERED is one list"),
        ("NUMBERED = ['Lemma 1', ('Eq. (1)', '')]", "a label and a reason"),
        ("NUMBERED = ['Lemma 1',\n'Lemma 1']", "__init__.py:2: `Lemma 1` is listed twice"),
    ],
)
def test_a_bad_list_is_refused(command, write, listed, words):
    write(listed, "p/__init__.py", prelude="")
    result = command("coverage", write("@lemma\ndef one():\n    return x == x", "p/one.py").parent)
    assert result.exit_code == 2 and words in result.stdout


def test_a_part_of_a_paper_has_no_coverage(command, paper):
    result = command("coverage", paper() / "results.py")
    assert result.exit_code == 2 and "give this folder" in result.stdout and "no lemma" not in result.stdout


def test_the_page_has_both(command, paper, tmp_path):
    assert command("report", paper(listed=LIST.replace("a definition", "<i>")), "-or.html").exit_code == 0
    html = (tmp_path / "r.html").read_text(encoding="utf-8")
    (table,) = re.findall(r'<table class="coverage">.*?</table>', html, re.DOTALL)
    (downstream,) = re.findall(r'<p class="downstream">.*?</p>', html, re.DOTALL)
    assert table.count("<tr>") == 6 and "proved, as repaired" in table and "&lt;i&gt;" in table
    assert re.findall(r'href="#(.*?)"', downstream) == ["of-lemma-5", "of-lemma-2", "of-theorem-3"]


@pytest.mark.parametrize("name", ["nonrobust", "overfitting", "rectifier"])
def test_a_bundled_paper_leaves_nothing_out(name):
    folder = ROOT / "proofs" / name
    with loaded_once():
        modules = [import_module(module_name(script)) for script in survey(folder).scripts]
    lemmas = [lemma for module in modules for lemma in vars(module).get(REGISTRY, ())]
    stated = {lemma.label.removesuffix(suffix) for lemma in lemmas for suffix in ("", ", as printed")}
    assert {label for lemma in lemmas for label in lemma.affects} <= stated
    assert {item.label for item in numbered_in(folder / "__init__.py") if not item.reason} <= stated


MARKED = """
@setting("the model", inferred=True)
def model():
    assume(x > 1)

@lemma("Lemma 1", inferred=True, reconstructed=True)
def first():
    assume(model)
    return x > 0

@lemma("Lemma 2")
def second():
    assume(y > 1)
    return first(x=y)

@lemma("Lemma 3")
def third():
    assume(y > 2)
    return second()
"""


def notebook(report):
    return report._repr_mimebundle_()["text/markdown"]


def test_marks_and_hints_are_in_every_report(check):
    report = check(MARKED)
    step = report.lemmas[0].steps[0]
    step.repairs, step.stuck_at = ("holds from five on",), "a small goal"
    for render in (str, notebook, markdown.render, tex.render, page.render):
        text = render(report).lower().partition('<section id="legend">')[0]
        assert text.count("statement inferred") == text.count("derivation reconstructed") == 1
        assert text.count("rests on what is inferred: lemma 1; the model") == 2
        assert "hint: holds from five on" in text and "stuck at: a small goal" in text
    marks = [
        (r["inferred"], r["reconstructed"], r["rests_on_inferred"]) for r in report_record(report)["lemmas"]
    ]
    assert marks == [(True, True, ["the model"]), *[(False, False, ["Lemma 1", "the model"])] * 2]


@pytest.mark.parametrize(
    ("decorator", "words"),
    [('lemma("A", inferred="lost")', "True or False"), ('erratum("A", affects="B")', "a list of labels")],
)
def test_a_bad_mark_is_refused(check, decorator, words):
    (error,) = check(f"@{decorator}\ndef one():\n    return x == x").errors
    assert words in error.message and error.line


def test_a_crowded_graph_folds_parts_but_not_gaps(check):
    parts = "".join(f"@lemma('Lemma 2, part {k}')\ndef part{k}():\n    return first()\n" for k in range(18))
    report = check(
        "@lemma('Lemma 1')\ndef first():\n    return x == x\n"
        f"{parts}@lemma('Lemma 2, gap')\ndef gap():\n    unproved(2 > 1, 'left out')\n"
        "@lemma('Lemma 2')\ndef whole():\n    gap()\n    return part7()\n"
    )
    html = page.render(report)
    assert re.findall(r'data-ends="(.*?)"', html) == ["of-lemma-1 of-lemma-2", "of-lemma-2-gap of-lemma-2"]
    assert html.count('class="node') == 3 and "with 18 parts" in html


def test_forced_colour_puts_no_progress_bar_in_a_pipe(command, paper, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    result = command("errata", paper(), "--json")
    assert only_paper(result)["errata"] and not result.stderr
