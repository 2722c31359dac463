"""Severities, causes, forms, main results and the meanings of symbols."""

import json

import pytest

from proofkit.report import markdown, tex
from proofkit.report.records import report_record

PAPER = '''
NUMBERED = ["Lemma 1", "Lemma 2", "Lemma 3", "Theorem 4", "Theorem 5"]

@lemma("Lemma 1")
def one():
    assume(x > 1)
    return x**2 > x

@erratum("Lemma 1, as printed", repair=one, severity="slip")
def typo():
    """It needs a larger number. Here is more."""
    return x**2 > x

@lemma("Lemma 2")
def two():
    return x**2 >= 0

@erratum("Lemma 2, a step", severity="gap", cause="the sign of x")
def step():
    return abs(x) == x

@erratum("Lemma 2, an aside")
def aside():
    return x**2 > 0

@erratum("Lemma 3, as printed", severity="error", cause="the sign of x")
def false():
    return x**3 >= 0

@lemma("Theorem 4", main=True, weaker="The bound is 2, not 1.")
def four():
    return sp.sin(x) <= 2

@lemma("Theorem 5", main=True, inferred=True)
def five():
    return sp.sin(x) <= 1
'''


def test_errata_are_sorted_by_severity_and_grouped_by_cause(command, write):
    script = write(PAPER)
    (paper,) = json.loads(command("errata", script, "--json").stdout)["papers"]
    assert [(e["name"], e["severity"]) for e in paper["errata"]] == [
        ("false", "error"),
        ("step", "gap"),
        ("aside", None),
        ("typo", "slip"),
    ]
    assert paper["severities"] == {"error": 1, "gap": 1, "slip": 1, "unrated": 1}
    text = command("errata", script).stdout
    assert text.count("Cause: the sign of x") == 1 and "1 error, 1 gap, 1 slip, 1 unrated" in text


def test_a_result_has_its_form(check):
    report = check(PAPER)
    forms = {r["name"]: (r["form"], r["difference"], r["main"]) for r in report_record(report)["lemmas"]}
    assert forms["one"] == ("repaired", "It needs a larger number.", False)
    assert forms["two"] == ("printed", "", False)
    assert forms["four"] == ("weaker", "The bound is 2, not 1.", True)
    assert forms["five"] == ("inferred", "", True)
    assert "main result  Theorem 4 — proved, in a weaker form" in str(report)
    assert "errata  1 error, 1 gap, 1 slip, 1 unrated" in str(report)


@pytest.mark.parametrize("render", [markdown.render, tex.render])
def test_a_document_opens_with_the_findings(check, render):
    text = render(check(f"from proofkit import describe\ndescribe({{x: 'the input'}})\n{PAPER}"))
    parts = [
        "1 error, 1 gap, 1 slip",
        "Main result: Theorem 4",
        "Error: Lemma 3",
        "Gap: Lemma 2",
        "Slip: Lemma 1",
    ]
    assert [text.index(part) for part in parts] == sorted(text.index(part) for part in parts)
    assert text.count("The bound is 2, not 1.") == 2 and "$x$ is the input" in text


def test_a_size_has_its_meaning_and_a_main_result_its_own_instance(check):
    (result,) = check("""
from proofkit import describe
size = sp.Symbol("size", integer=True)
row = sp.IndexedBase("row", shape=(size,))
describe({row: "a row", size: "its length"})

@lemma(main=True)
def square():
    assume(norm(row) <= 5)
    return norm(row) ** 2 <= 25

@square.instances
def too_long(rng):
    return {size: 1, row: [6]}

@square.instances
def sharp(rng):
    return {size: 2, row: [3, 4]}
""").lemmas
    assert result.meanings == {"row": "a row", "size": "its length"}
    assert result.example == {"size": "2", "row": ["3", "4"]}


def test_coverage_counts_the_forms_apart(command, write):
    text = " ".join(command("coverage", write(PAPER)).stdout.split())
    assert (
        "1 proved as printed, 1 proved as inferred, 1 proved as repaired, 1 proved in a weaker form" in text
    )
    assert "≈ Theorem 4 proved, in a weaker form main result; The bound is 2, not 1" in text


def test_an_erratum_repairs_nothing_in_another_paper(command, write):
    write(PAPER, "first/results.py")
    write("@lemma('Lemma 1')\ndef other():\n    return x == x", "second/others.py")
    lemmas = json.loads(command("check", "first", "second", "--json").stdout)["lemmas"]
    assert {r["name"]: r["form"] for r in lemmas if r["label"] == "Lemma 1"} == {
        "one": "repaired",
        "other": "printed",
    }


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ('@erratum("A", severity="fatal")', '"error", "gap" or "slip"'),
        ('@erratum("A", cause=3)', "a line of text"),
        ('@lemma("A", weaker=True)', "a line of text"),
        ('@lemma("A", weaker="less", changed="other")', "only one of"),
        ('@lemma("A", main="yes")', "True or False"),
        ('from proofkit import describe; describe({"x": "a number"})', "symbols and their meanings"),
        ("from proofkit import describe; describe({x: 1})", "symbols and their meanings"),
    ],
)
def test_a_bad_mark_is_refused_with_its_line(check, line, words):
    (error,) = check(f"{line}\ndef one():\n    return x == x").errors
    assert words in error.message and error.line


def test_a_meaning_follows_its_symbol_and_no_equal_one(command, write):
    header = "import sympy as sp\nfrom proofkit import assume, describe, lemma, setting\n"
    sources = {
        "network": "a, b = sp.symbols('a b')\ndescribe({a: 'the rate', b: 'the width'})\n"
        "@setting\ndef wide():\n    assume(b > 1)",
        "relay": "from network import a as rate",
        "user": "from network import wide\nfrom relay import rate\n"
        "@lemma\ndef imported():\n    assume(wide)\n    return rate == rate",
        "own": "from network import a\ndescribe({a: 'the step'})\n@lemma\ndef again():\n    return a == a",
        "stranger": "a = sp.Symbol('a')\n@lemma\ndef unrelated():\n    return a == a",
    }
    for name, source in sources.items():
        write(source, f"paper/{name}.py", prelude=header)
    lemmas = json.loads(command("check", "paper", "--json").stdout)["lemmas"]
    assert {r["name"]: r["meanings"] for r in lemmas} == {
        "imported": {"a": "the rate", "b": "the width"},
        "again": {"a": "the step"},
        "unrelated": {},
    }
    assert "where a is the step" in command("check", "paper/own.py").stdout
