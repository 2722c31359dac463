"""Declarations give a proof a script's verdicts, and its draft gets the same."""

from textwrap import dedent

import pytest

import proofkit
from proofkit.read.latex.declared import outline
from proofkit.read.latex.passages import passages
from proofkit.read.latex.structure import read_text
from proofkit.report.draft import draft

OPENING = r"\newtheorem{lemma}{Lemma}\newcommand{\R}{\mathbb{R}}\newcommand{\E}{\mathbb{E}}" + "\n"


def document(body):
    """A line that begins with `:` is a declaration."""
    return OPENING + dedent(body).replace("\n: ", "\n% proofkit: ")


def proof(body):
    return document(f"\\begin{{proof}}\n{dedent(body)}\n\\end{{proof}}\n")


def verdicts(report):
    assert not report.errors
    return [[step.verdict for step in lemma.steps] for lemma in report.lemmas]


PAPERS = {
    "entries count from 1": (
        proof(r"""
        : let $x \in \R^d$, $p \in [0, 1]^d$
        \[ x_1^2 \le \|x\|^2 = \sum_i x_i^2 \]
        \[ p_i x_i \le |x_i| \]
        \[ x_{d+1} = x_{d+1} \]
        """),
        [["proved", "proved", "proved", "undefined"]],
    ),
    "a definition is put in, and may have no value": (
        proof(r"""
        : let $w_i \ge 0$ for $i = 1, \dots, n$
        : define $W = \sum_{i=1}^n w_i$
        : define $p_i = w_i / W$ for $i = 1, \dots, n$
        : define $\phi(s) = s(1 - s)$
        \[ \phi(W) \le \frac14 \]
        \[ p_1 W = w_1 \]
        """),
        [["proved", "undefined"]],
    ),
    "a free index keeps each subscript in range": (
        proof(r"""
        : let $q \in (0, 1)$
        : let $a_t \ge 0$ for $t \ge 0$
        : assume $a_{t+1} \le q a_t$ for $t \ge 0$
        \[ a_t \le q a_{t-1} \]
        : have $a_t \le q^t a_0$ for $t \ge 0$ by induction
        """),
        [["proved"] * 4],
    ),
    "a case and what it declares end together": (
        proof(r"""
        : let $b \in \R$
        : case $b \le 0$
        : let $c > 0$
        \[ bc \le 0 \]
        : case $b > 0$
        \[ |b| = b \]
        : end
        : conclude $|b| = b$
        """),
        [["proved", "proved", "refuted"]],
    ),
    "a later let forgets what was assumed": (
        proof(r"""
        : let $k > 0$
        : let $k \in \R$, $c > 0$
        \[ c \ge 0 \]
        \[ k \ge 0 \]
        : let $c < 1$
        \[ c \ge 0 \]
        """),
        [["proved", "refuted", "refuted"]],
    ),
    "an assumption serves only the later links": (
        proof(r"""
        : let $x \in \R$
        \[ |x| = x \]
        : assume $x \ge 0$
        \[ |x| = x \]
        """),
        [["refuted", "proved"]],
    ),
    "a lemma is used at other values that meet its hypotheses": (
        document(r"""
        \begin{lemma}\label{cube}
        : let $u \ge 0$
        \[ (1 + u)^3 \ge 1 + 3u \]
        \end{lemma}
        \begin{proof}
        : conclude
        \end{proof}
        \begin{proof}
        : let $u \in \R$
        : use \ref{cube}
        \[ (1 + u^2)^3 \ge 1 + 3u^2 \]
        \[ (1 + u)^3 \ge 1 + 3u \]
        \end{proof}
        """),
        [["proved"], ["proved", "refuted"]],
    ),
    "a declaration between rows holds from there on": (
        proof(r"""
        : let $b \in \R$
        \begin{align*}
        : case $b < 0$
        |b| &= b \\
        : case $b \ge 0$
        |b| &= b \\
        &> 0 % proofkit: assume $b \ne 0$
        \end{align*}
        """),
        [["refuted", "proved", "proved"]],
    ),
    "a bare let forgets too": (
        proof("\n: let $k > 0$\n: let $k, c$\n\\[ k \\ge 0 \\]"),
        [["refuted"]],
    ),
    "what an assumption declares outlasts it": (
        document(r"""
        \begin{assumption}
        : let $c > 0$
        \end{assumption}
        \begin{proof}
        : let $u > 0$
        \[ cu > 0 \]
        \end{proof}
        """),
        [["proved"]],
    ),
    "a listed family, and a derivative": (
        proof(r"""
        : let $x_1, \dots, x_n \in [0, 1]$
        : let $f : \R \to \R$ be convex and differentiable
        \[ f(x_n) \ge f(x_1) + f'(x_1)(x_n - x_1) \]
        """),
        [["proved"]],
    ),
    "a bare for all takes the sort of a letter of which nothing is assumed": (
        proof(r"""
        : let $x > 0$
        : let $x \in \R^d$
        \[ \|x\|^2 \ge x_1^2 \quad \forall x \]
        """),
        [["proved"]],
    ),
    "listed families beside other symbols": (
        proof(r"""
        : let $a_1, \dots, a_n > 0$, $c \in \R$, $b_1, \dots, b_n > 0$
        \[ c^2 + \sum_i a_i b_i > 0 \]
        \[ c a_1 > 0 \]
        """),
        [["proved", "refuted"]],
    ),
    "adjectives": (
        proof(r"""
        : let $X, Y \in \R$ be random and independent
        : let $S \in \R^{d \times d}$ be positive definite
        : let $v \in \R^d$
        : let $g : \R \to [0, 1]$ be $L$-Lipschitz
        \[ \E[XY] = \E X \, \E Y \]
        \[ v^\top S v \ge 0 \]
        \[ g(1) - g(0) \le L \]
        """),
        [["proved"] * 3],
    ),
}


@pytest.mark.parametrize("name", PAPERS)
def test_a_paper_and_its_draft_get_these_verdicts(name, write, command):
    source, wanted = PAPERS[name]
    paper = write(source, "paper.tex", prelude="")
    assert verdicts(proofkit.check(paper)) == wanted
    assert command("draft", paper, "-o", "drafted.py").exit_code == 0
    assert verdicts(proofkit.check(paper.with_name("drafted.py"))) == wanted


def test_an_unread_link_costs_only_itself(write, worker):
    source = proof(r"""
    : let $x > 0$
    \[ x^2 > 0 \]
    \[ y > 0 \]
    \[ 1/2x > 0 \]
    """)
    report = proofkit.check(write(source, "paper.tex", prelude=""))
    assert verdicts(report) == [["proved", "error", "error"]]
    assert report.lemmas[0].verdict == "error"
    assert "`y` is not declared" in report.lemmas[0].steps[1].note


def test_a_definition_does_not_hide_a_bound_variable(worker):
    source = proof("\n: let $x > 0$\n: define $g = x^2$\n\\[ \\int_0^1 g \\, dx = g \\]")
    assert "`g` depends on `x`, which is bound here" in draft(read_text(source), [worker], 1)


def test_a_maximum_has_a_value_only_if_it_is_attained(worker):
    script = draft(read_text(proof("\n: let $x > 0$\n\\[ \\max_{0 < u < 1} u = 1 \\]")), [worker], 1)
    assert "if any(u == sup(u for u in reals if 0 < u < 1)" in script


@pytest.mark.parametrize(
    "lines",
    [
        r": let $x > 0$ // \[ |x| = x \quad \forall x \in \R \]",
        r": let $x > 0$ // \[ x^3 > 0 \quad \forall x \]",
        r": let $x \in \R$ // : case $x > 0$ // \[ x^3 > 0 \quad \text{for all } x \]",
        r": let $x \in \R$ // : define $y = x - 1$ // : assume $y > 0$ // \[ x > 0 \quad \forall x \]",
        r": let $x \in \R$ // : let $f : \R \to \R$ // \[ \sup_x f(x) - 1 \cdot f(x) = 0 \]",
        r": let $a_t \in \R$ for $t \ge 0$ // : case $a_t > 0$ // \[ a_{t+1} > 0 \]",
        r": let $a_i \in \R$ for $i = 1, \dots, n$ // \[ a_i = a_{i+n} + 1 \]",
        r": let $a_k \in \R$ for $k \ge 0$ // : have $a_k = a_k + 1$ for $k = 5, \dots, 1$",
        r": let $x, y \in \R$ // : assume $y = x^2$ // \[ \frac{d}{dx} y = 0 \]",
        r": let $A \in \R^{p \times p}$ // : let $p \in [0, 1]$ // \[ p^2 = p \]",
        r": let $c > 0$ // \[ c \ge 1 \] // : have $t \ge 1$ for $t \in [c]$",
        r": let $X$ be random // : let $c \in \R$ // \[ c \ge 0 \] \[ \E[\sqrt{c} X] = \E[\sqrt{c} X] \]",
        r": let $X$ be random // \[ X \ge 0 \] \[ \E[\sqrt{X}] \ge 0 \]",
        r": let $u \in \R^d$, $T \in \mathbb{N}$ // \[ (1 - u^\top u)^T = 1 - u^\top u \]",
        r": let $x, y$ be random // \[ \E x \cdot y = y \E x \]",
        r": let $x > 0$ // \[ 1 \in \mathbb{N}_{\ge 2} \land x > 0 \]",
    ],
)
def test_a_first_link_that_is_false_as_it_is_meant_is_not_proved(lines, write, worker):
    source = proof("\n" + lines.replace(" // ", "\n"))
    (lemma,) = proofkit.check(write(source, "paper.tex", prelude=""), timeout=0.5).lemmas
    assert lemma.verdict != "proved"
    assert [step.verdict for step in lemma.steps[:1]] != ["proved"]


@pytest.mark.parametrize(
    ("before", "inside"),
    [("", r": let $x \in \mathbb{Z}$"), (r": let $x \in \mathbb{Z}$", ""), (r": assume $x \ge 1$", "")],
)
def test_what_follows_a_statement_cannot_change_what_is_concluded(before, inside):
    lines = [r": let $x \in \R$", r"\begin{lemma}\label{l} \[ x^2 \ge x \] \end{lemma}", before]
    lines += [r"\begin{proof}[Proof of Lemma \ref{l}]", inside, ": conclude", r"\end{proof}"]
    found = read_text(document("\n" + "\n".join(lines)))
    assert "after the statement" in outline(found, passages(found)[-1]).error.message


def test_a_lemma_that_is_used_adds_no_hypothesis():
    found = read_text(
        document(r"""
        \begin{lemma}\label{norm}
        : let $x \in \R^n$
        \[ \|x\| \ge 0 \]
        \end{lemma}
        \begin{proof}[Proof of the theorem]
        : let $n \in \mathbb{Z}$
        : use \ref{norm}
        \[ n \ge 1 \]
        \end{proof}
        """)
    )
    assert outline(found, passages(found)[-1]).hypotheses == []


@pytest.mark.parametrize(
    ("line", "restricts"), [(r"assume $x > 0$", True), (r"let $y \in (0, x)$", True), ("let $y > 0$", False)]
)
def test_a_proof_that_assumes_more_than_its_statement_says_so(line, restricts):
    lemma = "\\begin{lemma}\n: let $x \\in \\R$\n\\[ x > 0 \\]\\end{lemma}"
    found = read_text(document(f"{lemma}\\begin{{proof}}\n: {line}\n: conclude\n\\end{{proof}}"))
    description = outline(found, passages(found)[0]).lemma.description
    assert ("At line 5 its proof assumes" in description) == restricts


def test_what_rests_on_a_false_lemma_is_not_proved(write, worker):
    source = document(r"""
    : let $x \in \R$
    \begin{lemma}\label{false} \[ x \ge 0 \] \end{lemma}
    \begin{proof}
    : use \ref{false}
    \[ x + 1 > 0 \]
    \end{proof}
    """)
    report = proofkit.check(write(source, "paper.tex", prelude=""))
    assert "proved" not in [lemma.verdict for lemma in report.lemmas]


@pytest.mark.parametrize(
    ("declaration", "words"),
    [
        ("suppose $x > 0$", "begins with one of"),
        ("let x > 0", "between dollar signs"),
        (r"let $f : \R \to \R$ be concave", "`concave` is not an adjective"),
        (r"let $f : [0, 1] \to \R$ be convex", "on all of a set"),
        (r"let $y \in \R$ be convex", "not one function"),
        (r"assume $y > 0$", "`y` is not declared"),
        (r"define $a_{t+1} = a_t$ for $t \ge 0$", "each index"),
        (r"define $x = x + 1$", "by itself"),
        (r"use \ref{nowhere}", "`nowhere`"),
        (r"use \ref{own}", "circular"),
        ("end", "none is open"),
    ],
)
def test_a_bad_declaration_is_an_error_at_its_line(declaration, words):
    source = proof(f"\n: let $x > 0$\n: {declaration}\n\\[ x > 0 \\label{{own}} \\]")
    found = read_text(source)
    error = outline(found, passages(found)[0]).error
    assert words in error.message
    assert declaration in source.splitlines()[error.line - 1]


def test_a_later_hypothesis_that_nothing_meets_proves_nothing(worker):
    report = proofkit.check_latex(
        proof(r"""
        : let $x > 1$
        \[ x^2 \ge x \]
        : assume $x < 0$
        \[ 1 = 2 \]
        """)
    )
    assert verdicts(report) == [["proved", "vacuous"]] and report.exit_status == 1


def test_a_claim_on_an_empty_interval_is_vacuous(worker):
    report = proofkit.check_latex(proof("\n: let $x > 1$\n: have $x > x + t^2$ for $t \\in [1, 0]$"))
    assert verdicts(report) == [["vacuous"]]


def test_a_step_in_a_statement_is_not_passed_over(worker):
    lemma = "\\begin{lemma}\n: let $x > 1$\n: have $x > x$\n\\end{lemma}\n"
    report = proofkit.check_latex(document(lemma + r"\begin{proof} \[ x = x \] \end{proof}"))
    assert report.exit_status and "belongs in the proof" in str(report)
