"""`proofkit check paper.tex`, with its reports, locks and pytest."""

import json
import re

import pytest

import proofkit

pytest_plugins = ["pytester"]

PAPER = r"""\documentclass{article}
\newcommand{\sq}[1]{\left(#1\right)^2}
\begin{document}
\input{gone}
Let $s = a + b$.
\begin{lemma}\label{lem:square} The square expands. \end{lemma}
\begin{proof}
\begin{align}
s^2 &= \sq{a + b} \\
    &= a^2 + 2ab + b^2 \\
    &= \sq{a - b} - 4ab
\end{align}
\[ \odd<script> = 1 \]
\end{proof}
\end{document}
"""
DECLARED = r"""\documentclass{article}
\begin{document}
\begin{lemma}\label{lem:mean}
% proofkit: let $a > 0$, $b > 0$
\end{lemma}
\begin{proof}
\[ (a + b)^2 \ge 4ab \]
% proofkit: skip
\[ a = b \]
\[ a + b > a \]
\end{proof}
\end{document}
"""


@pytest.fixture
def paper(write):
    return lambda source=PAPER, name="paper.tex": write(source, name, prelude="").name


def steps_of(result):
    return [step for lemma in json.loads(result.stdout)["lemmas"] for step in lemma["steps"]]


def test_json_has_each_link_at_its_relation(paper, command):
    result = command("check", paper(), "--json")
    steps = steps_of(result)
    assert [(step["line"], step["verdict"]) for step in steps[:4]] == [
        (9, "follows"), (10, "proved"), (11, "suspect"), (13, "unread"),
    ]  # fmt: skip
    assert steps[0]["given"] == [{"file": "paper.tex", "line": 5, "source": "s = a + b"}]
    assert steps[0]["source"] == r"s^2 = \sq{a + b}" and steps[0]["reading"] == "s² = (a + b)²"
    assert "+4ab" in steps[2]["edit"] and result.exit_code == 1
    assert json.loads(result.stdout)["warnings"][0]["line"] == 4


def test_the_summary_counts_every_verdict_and_annotates_the_suspect(paper, command):
    output = command("check", paper(), "--github").stdout
    assert "1 proved, 1 follows, 1 suspect, 0 open, 3 unread" in output
    assert "::error file=paper.tex,line=11," in output and "::warning file=paper.tex,line=4," in output


@pytest.mark.parametrize(("place", "status"), [("paper.tex:13", 2), ("paper.tex:5", 2), ("paper.tex", 2)])
def test_a_run_that_reads_no_link_is_bad_input(paper, command, place, status):
    assert command("check", paper(), "--at", place).exit_code == status


def test_at_checks_only_that_display(paper, command):
    result = command("check", paper(DECLARED), "--json", "--at", "paper.tex:10")
    assert [(step["line"], step["verdict"]) for step in steps_of(result)] == [(10, "proved")]


@pytest.mark.parametrize("name", ["out.html", "out.md", "out.tex"])
def test_a_report_has_the_source_beside_the_reading_and_keeps_it_text(paper, command, tmp_path, name):
    assert command("report", paper(), paper(DECLARED, "other.tex"), "-o", name).exit_code == 1
    text = (tmp_path / name).read_text(encoding="utf-8")
    assert "suspect" in text and "sq" in text and "4ab" in text and "odd<script>" not in text


def test_a_declared_document_is_locked_and_found_in_its_folder(paper, command, tmp_path):
    paper(DECLARED)
    paper("$$ a = a + 1 $$", "README.md")
    assert command("check", ".", "--locked").exit_code == 1
    assert command("lock", ".").exit_code == 0 and (tmp_path / "paper.tex.prooflock").exists()
    result = command("check", ".", "--locked")
    assert result.exit_code == 0 and "1 link skipped" in result.stdout and "README" not in result.stdout
    paper(DECLARED.replace("4ab", "3ab"))
    assert command("check", ".", "--locked").exit_code == 1


def test_the_locked_proofs_of_a_missing_input_have_disappeared(paper, command, tmp_path):
    part = tmp_path / "parts" / paper(DECLARED.partition("{document}")[2], "parts/one.tex")
    paper(r"\documentclass{article}\input{parts/one}" + DECLARED)
    assert command("lock", "paper.tex").exit_code == 0
    assert "a part of paper.tex" in command("check", part).output
    assert "no such file" in command("check", "paper.tex", "--at", "one.tex:3").output
    part.unlink()
    result = command("check", "paper.tex", "--locked")
    assert result.exit_code == 1 and "disappeared" in result.stdout


def test_a_string_may_be_one_inline_formula_but_must_be_raw(worker):
    assert proofkit.check_latex(r"$x^2 \ge 0$").lemmas[0].verdict == "proved"
    with pytest.raises(proofkit.InputError, match="raw string"):
        proofkit.check_latex("\frac{a}{c} = 1")


def test_a_string_is_checked_and_shown_in_a_notebook(worker):
    report = proofkit.check_latex(r"(x + 1)^2 &= x^2 + 2x + 1 \\ &\ge 4x")
    assert [step.verdict for step in report.lemmas[0].steps] == ["proved", "proved"]
    assert "2 proved" in report._repr_mimebundle_()["text/markdown"]


def test_pytest_collects_the_proofs_of_documents(pytester):
    pytester.makefile(".tex", declared=DECLARED, plain=PAPER)
    pytester.runpytest_inprocess().assert_outcomes(passed=1)
    result = pytester.runpytest_inprocess("plain.tex")
    result.assert_outcomes(failed=1, warnings=1)
    result.stdout.fnmatch_lines(["*links with no declarations  1 proved, 1 follows, 1 suspect, 0 open*"])


def test_a_verdict_that_leaves_out_the_statement_says_so_wherever_it_is_shown(paper, command, tmp_path):
    paper(DECLARED.replace("lemma", "theorem"), "parts/one.tex")
    paper(r"\input{parts/one}" * 3 + DECLARED)
    for options in ([], ["--verbose"], ["--json"]):
        assert command("check", "paper.tex", *options).stdout.count("covers its links alone") == 4
    command("report", "paper.tex", "-o", "out.html")
    findings = (tmp_path / "out.html").read_text(encoding="utf-8").partition("</header>")[0]
    assert "All 4 declared proofs are proved" in findings and findings.count("covers its links alone") == 4


def test_the_summary_names_what_costs_the_most_links_and_each_sort_is_given_once(paper, command):
    output = command(
        "check", paper(r"\[ \odd a = 1 = \odd b \] \[ a + b = b + a \] \[ c + b = b + c \]")
    ).stdout
    assert "unread  2 links: `\\odd` is not known" in output and "inferred a, b, c: real\n" in output


def test_what_is_inferred_goes_by_the_names_of_the_reading(paper, command):
    output = command("check", paper(r"\[ \beta + \sum_{t=1}^n t = O(\beta) \]")).stdout
    assert "β + Σ_{1 ≤ t ≤ n} t = atom₁" in output
    assert "β: real" in output and r"atom₁ stands for O(\beta)" in output


@pytest.mark.parametrize("first", [r"a > 0", r"a > 1"])
def test_every_format_has_an_unread_link_among_the_steps_of_a_declared_proof(paper, command, tmp_path, first):
    paper(DECLARED.replace(r"(a + b)^2 \ge 4ab", rf"{first} > \odd"))
    notebook = proofkit.check(tmp_path / "paper.tex")._repr_mimebundle_()
    texts = [command("check", "paper.tex").stdout, notebook["text/markdown"]]
    for name in ("out.html", "out.md", "out.tex"):
        assert command("report", "paper.tex", "-o", name).exit_code in (1, 2)
        texts.append((tmp_path / name).read_text(encoding="utf-8"))
    assert all("is not known" in text and re.search("a [+] b", text) for text in texts)


def test_a_report_is_named_after_the_document_and_not_its_parts(paper, command, tmp_path):
    paper(DECLARED, "parts/one.tex")
    command("report", paper(r"\input{parts/one}", "thesis.tex"), "-o", "out.md")
    assert "\n## thesis\n" in (tmp_path / "out.md").read_text(encoding="utf-8")


def test_markdown_has_a_source_as_code_unless_it_could_end_that(paper, command, tmp_path):
    command("report", paper(r"\[ x^2 \ge 0 \] \[ \text{`<b>`} = 1 \]"), "-o", "out.md")
    text = (tmp_path / "out.md").read_text(encoding="utf-8")
    assert r"source: `x^2 \ge 0`" in text and "<b>" not in text


def test_init_locks_the_folders_paper_and_puts_it_in_the_workflow(paper, command, tmp_path):
    for name in ("paper.tex", "a; b.tex"):
        paper(DECLARED, name)
    paper(r"\documentclass{letter}", "letter.tex")
    assert command("init").exit_code == 0
    line = (tmp_path / ".github/workflows/proofs.yml").read_text().partition("run: proofkit ")[2].split()
    assert line == ["check", "--locked", "proofs", "paper.tex"] and command(*line).exit_code == 0


def test_the_commands_for_scripts_and_goals_say_what_to_do_with_a_document(paper, command):
    assert "`proofkit draft` makes one" in command("mutate", paper(DECLARED)).stdout
    assert "use `proofkit check`" in command("prove", "paper.tex").stderr
