"""From a source to links: macros, files, structure, Markdown, and the splitting of displays."""

import pytest

from proofkit.read.latex.document import Declaration, Display, Inline
from proofkit.read.latex.passages import passages
from proofkit.read.latex.structure import read_file, read_text
from proofkit.read.latex.tidy import with_definitions
from proofkit.read.latex.tokens import Place, spell, tokenize


def links_in(document):
    return [link for item in document.items if isinstance(item, Display) for link in item.links]


def spelled(document):
    return [spell(link.tokens) for link in links_in(document)]


@pytest.mark.parametrize(
    ("preamble", "written", "meant"),
    [
        (r"\newcommand{\p}[2][n]{#2^{#1}}", r"\p{x}+\p[2]y", "x^{n}+y^{2}"),
        (r"\def\pair(#1,#2){#2-#1}", r"\pair(a,b)", "b-a"),
        (r"\let\old\alpha\renewcommand\alpha{2\old}", r"\alpha", r"2\alpha"),
        (r"\newcommand\a{x}\providecommand\a{y}", r"\a", "x"),
        (r"\DeclareMathOperator*{\tr}{tr}", r"\tr A", r"\operatorname{tr}A"),
        (r"\DeclarePairedDelimiter\abs||", r"\abs*{x}\abs[\big]y", r"\left|x\right|\left|y\right|"),
        (r"\DeclarePairedDelimiterX\ip[2](){#1,#2}", r"\ip ab", r"\left(a,b\right)"),
        (r"\NewDocumentCommand\m{s o m}{\IfBooleanT{#1}{-}#3\IfValueT{#2}{_#2}}", r"\m*[i]x\m y", "-x_iy"),
        (r"\newcommand\e[1][]{E\ifthenelse{\isempty{#1}}{}{_#1}}", r"\e\e[q]", "EE_q"),
        (r"\def\v{\@ifstar{a}{b}}", r"\v*\v", "ab"),
        (r"\newif\iflong\longtrue\iflong\def\c{1}\else\def\c{2}\fi", r"\c", "1"),
        (r"\def\c{1}\iftoggle{a}{\def\c{2}}{}", r"\c", r"\c"),
        (r"\ifnum\pdfoutput>0\def\c{1}\else\def\c{2}\fi", r"\c", r"\c"),
        (r"\def\c{1}\ifodd\x\def\c{2}\else\def\c{3}\fi", r"\c", r"\c"),
        (r"\newif\ifa\ifodd\x\atrue\else\afalse\fi\ifa\def\c{1}\else\def\c{2}\fi", r"\c", r"\c"),
        (r"\def\full{10}\ifnum\full>9\def\c{1}\else\def\c{2}\fi", r"\c", "1"),
        (r"\def\c{1}\ifnum 0=1 \def\c{2}\fi", r"\c", "1"),
        (r"\excludecomment{old}\def\c{1}\begin{old}\gdef\c{2}\end{old}", r"\c", "1"),
        (r"\iffalse \url{a%20b}", "x", "x"),
        (r"\def\c{1}\DeclareOption{big}{\def\c{2}}", r"\c", r"\c"),
        (r"\@ifpackageloaded{bm}{\def\c{1}}{\def\c{2}}", r"\c", r"\c"),
        (r"\def\c{1}\[\def\c{2}\]", r"\c", "1"),
        (r"\def\c{1}{\def\c{2}\gdef\c{3}}", r"\c", "3"),
        (r"\unless\iftrue\def\c{1}\else\def\c{2}\fi", r"\c", "2"),
        (r"\def\m{n+1}\def\k{\m}", r"\frac\m\k+\frac{\m}\m\m", r"\frac{n+1}{n+1}+\frac{n+1}{n+1}n+1"),
        (r"\def\c{1}{\def\c{2}}\begin{center}\def\c{3}\end{center}", r"\c", "1"),
        (
            r"\def\each#1{\ifx\each#1\else\expandafter\def\csname b#1\endcsname{\mathbf#1}"
            r"\expandafter\each\fi}\each xy\each",
            r"\bx\by",
            r"\mathbf x\mathbf y",
        ),
        (r"\usepackage{physics}", r"\qty(\norm{x})", r"\left(\left\lVert x\right\rVert\right)"),
        (r"\newglossaryentry{t}{name={no}, text={\top}}", r"A^{\gls{t}}", r"A^{\top}"),
        ("", r"{a \over b}\,\textcolor{red}{\bm c}\mbox{$d$}", r"{\frac{a}{b}}\boldsymbol cd"),
        ("", r"\underbrace{a}_{= 0} + α", r"{a}+\alpha"),
    ],
)
def test_macros_are_expanded(preamble, written, meant):
    assert spelled(read_text(rf"{preamble}\[ {written} = 0 \]")) == [f"{meant}=0"]


@pytest.mark.parametrize(
    ("display", "links"),
    [
        (r"a &= b \\ &\leq c + {} \\ &\quad d.", ["a=b", r"b\le c+d"]),
        (r"a &= b \\ &\quad - c \\ -d &= e", ["a=b-c", "-d=e"]),
        (r"a &= b && \text{since $x = y$} \\ &< c \tag{1}", ["a=b", "b<c"]),
        (r"a &= b & c &= d \\ &= e & &= f", ["a=b", "b=e", "c=d", "d=f"]),
        (r"a = b, \quad c^2 = d \quad\text{and}\quad e = f", ["a=b", "c^2=d", "e=f"]),
        (r"& a + b \\ \overset{(i)}{=} {} & c", ["a+b=c"]),
        (r"x \le M, \quad y \le M", [r"x\le M", r"y\le M"]),
        (r"x = x \text{ and therefore } y = z \hspace{1pt} w...", ["x=x", r"y=zw\dots"]),
        (r"x \le y, \qquad x < y", [r"x\le y", "x<y"]),
        (r"f(x) = 1, \quad 0 \le g(x)", ["f(x)=1", r"0\le g(x)"]),
        (r"a + b \quad \text{where} \quad b := 1", [r"b\coloneqq1"]),
        (r"a \equiv b \equiv c \pmod p", [r"a\equiv b", r"b\equiv c\pmod p"]),
        (
            r"a &= b \\ &= \cdots \\ &\le c \\ &\quad \vdots \\ &\le_{(a)} d \, \square",
            ["a=b", r"b\le c", r"c\le d"],
        ),
        (r"\Rightarrow a &= b && {\text{(a lemma)}} \\ &= c && \text{Jensen}", ["a=b", "b=c"]),
        (r"a \le b, \quad \{X_i\} \text{ are independent}", [r"a\le b"]),
        (r"\left\{ \begin{aligned} a &= b \\ c &= \cancel{d} \end{aligned} \right.", ["a=b", "c={d}"]),
        (r"a \le \\ \le b", [r"a\le b"]),
        (r"P(X \le 1) = \sum_{i=1}^n x_i", [r"P(X\le1)=\sum_{i=1}^nx_i"]),
        (r"a &= \left( b \right. \\ & \left. + c \right)", [r"a=\left(b\right.\left.+c\right)"]),
        (r"a = \left[ \left. F \right|_0^1 - b \right]", [r"a=\left[\left.F\right|_0^1-b\right]"]),
        (r"a = \max_x \;\; (x)", [r"a=\max_x(x)"]),
        (r"a = b \iff c = d", ["a=b", r"a=b\iff c=d"]),
        (r"a &= b \\ \Rightarrow c &= d = e", ["a=b", r"a=b\implies c=d", "d=e"]),
        (
            r"\begin{aligned}[t] a &:= b \\[2pt] &\stackrel{d}{=} c \end{aligned}",
            [r"a\coloneqq b", r"b\sim c"],
        ),
        (
            r"a = \begin{cases} 1 & x > 0 \\ 2 & x \le 0 \end{cases}",
            [r"a=\begin{cases}1&x>0\\2&x\le0\end{cases}"],
        ),
    ],
)
def test_displays_are_split_into_links(display, links):
    assert spelled(read_text(rf"\begin{{align}} {display} \end{{align}}")) == links


@pytest.mark.parametrize(
    ("display", "condition"),
    [
        (r"x_t = 0, \quad t \ge 0", r"t\ge0"),
        (r"x_t = 0 \quad \forall t \ge 0.", r"\forall t\ge0"),
        (r"\forall t \in T, \quad x_t = 0", r"\forall t\in T"),
        (r"x_t = 0 & (t > 2a)", "t>2a"),
        (r"x_t = 0 \quad \text{if } t > 0", r"\text{if }t>0"),
        (r"x_t = 0 \quad \text{(by Jensen)}", ""),
        (r"x_t = 0 \ \ \ (\text{Jensen's inequality})", ""),
        (r"x_t = 0, ~~ (t > 2)", "t>2"),
        (r"x_t = 0, \text{ as required}", ""),
        (r"x_t = 0 \quad \text{in distribution}", r"\text{in distribution}"),
        (r"x_t = 0 \quad \text{(mod 2)}", r"\text{(mod 2)}"),
        (r"x_t = 0 \quad \text{is impossible}", r"\text{is impossible}"),
        (r"x_t = 0 \quad \text{and $y = 1$}", r"\text{and $y = 1$}"),
        (r"x_t = 0 \text{ with probability } p", r"\text{ with probability }p"),
    ],
)
def test_a_condition_is_kept_beside_its_link(display, condition):
    (link,) = links_in(read_text(rf"\[ {display} \]"))
    assert (spell(link.tokens), spell(link.condition)) == ("x_t=0", condition)


@pytest.mark.parametrize(
    "display",
    [
        r"a_1 \le \dots \le a_n",
        r"2 a_2 = \cdots = n a_n",
        r"a_1 &\le a_2 \\ &\vdots \\ &\le a_n",
        r"a_1 &= 1 \\ &\vdots \\ a_n &= n",
        r"x^2 \ge 0, \quad x - 1 \text{ is positive}",
        r"x = y \quad \text{const}",
    ],
)
def test_a_display_that_claims_more_than_its_links_has_a_fault(display):
    assert any(link.fault for link in links_in(read_text(rf"\begin{{align}} {display} \end{{align}}")))


@pytest.mark.parametrize(("prose", "sign"), [("In a model", r"\coloneqq"), ("Modulo 7", r"\equiv")])
def test_three_bars_define_only_in_a_text_with_no_congruence(prose, sign):
    assert sign in spell(with_definitions(list(tokenize(rf"{prose}, $a \equiv b$"))))


def test_a_link_has_the_place_of_its_relation_even_from_a_macro():
    document = read_text("\\def\\is{=}\n\\begin{align}\na &\n  \\is b\n\\end{align}\nand so\n\\[ \\le c \\]")
    assert [link.place[1:] for link in links_in(document)] == [(4, 3), (7, 4)]
    assert [*map(document.printed, links_in(document))] == [r"a \is b", r"b \le c"]


@pytest.mark.parametrize("broken", [r"\frac{b}{2", "(b", "b}"])
def test_an_unbalanced_row_costs_only_its_links(broken):
    document = read_text(f"\\begin{{align}}\nz &= a \\\\\n&= {broken} \\\\\n&= c \\\\\n&= d\n\\end{{align}}")
    assert [bool(link.fault) for link in links_in(document)] == [False, True, True, False]
    assert "line 3" in links_in(document)[1].fault


@pytest.mark.parametrize(
    "source",
    [
        r"\[ x = x \quad (1 + y) \]",
        r"\[ x = x \quad \text{(by Lemma 1)} + 1 \]",
        r"\[ x &= x && + 1 \]",
        r"\[ x = x \quad \text{only if } x = 1 \]",
        r"\[ x = x \text{(II)} \]",
        r"\[ x = x, \\ & \quad + 1 \]",
        r"\[ \begin{cases} x = 1 \\ y = 2 \end{cases} \]",
        r"\[ x \nleq y \]",
        r"\[ x \myeq y \]",
        r"\[ x = 1 \implies \]",
        r"\[ x = x \] Next, $y$ \[ = x \]",
        r"\begin{proof} \input{gone} \end{proof}",
        r"\begin{proof} So \beq x = 1 \eeq \end{proof}",
        r"\begin{proof} So \beq x ≤ 1 \eeq \end{proof}",
        r"\begin{proof} So \beq x \in S \eeq \end{proof}",
        r"\begin{lemma} \[ x = x \] and \beq x = 1 \eeq \end{lemma}",
        r"\begin{lemma} \[ x = x \] \input{gone} \end{lemma}",
        "% proofkit: let $x > 0$\n" + r"\[ x = x \] and \beq x = 1 \eeq",
        r"\begin{proof} \begin{eqn} x \le 1 \end{eqn} \end{proof}",
        r"\begin{numcases}{} x = 1 \end{numcases}",
    ],
)
def test_what_may_hold_a_claim_is_never_dropped_in_silence(source):
    assert links_in(read_text(source))[-1].fault


def test_what_lies_inside_a_declared_proof_is_declared():
    inner = r"\begin{claim} \[ x = 1 \] \end{claim} \begin{remark} \[ x = 2 \] \end{remark} \end{proof}"
    (passage,) = passages(read_text("\\begin{proof}\n% proofkit: let $x > 0$\n" + inner))
    assert passage.declared and spell(passage.displays[0].tokens) == "x=1"


def test_an_unclosed_formula_does_not_swallow_the_next():
    document = read_text("Let $x be.\n\n\\begin{proof}\\[ a = b \\end{proof} \\[ c = d \\]")
    assert [bool(link.fault) for link in links_in(document)] == [True, False]
    assert spelled(document)[1] == "c=d" and [fault.place.line for fault in document.faults] == [1, 3]


def test_only_tex_sources_on_relative_paths_are_read(tmp_path):
    (tmp_path / "parts").mkdir()
    (tmp_path / "own.sty").write_text(r"\newcommand\half{\frac12} \[ style = ignored \]")
    (tmp_path / "parts/one.tex").write_text("\n\\[ a = \\half \\]\\endinput \\[ b = 0 \\]")
    (tmp_path / "notes.txt").write_text(r"\[ c = 0 \]")
    main = tmp_path / "main.tex"
    main.write_text(
        rf"\usepackage{{own}}\include{{parts/one}}\input{{notes.txt}}\input{{{tmp_path}/parts/one}}"
    )
    document = read_file(main)
    assert spelled(document) == [r"a=\frac12"] and len(document.faults) == 2
    assert links_in(document)[0].place[:2] == (str(tmp_path / "parts/one.tex"), 2)


def test_what_a_style_leaves_open_or_misses_costs_nothing(tmp_path):
    (tmp_path / "own.cls").write_text(r"\InputIfFileExists{own.cfg}{}{} \ifodd\x \let\stop\fi")
    (tmp_path / "a.tex").write_text(r"\documentclass{own} \def\c{1} \def\c{2} \[ a = \c \]")
    document = read_file(tmp_path / "a.tex")
    assert spelled(document) == ["a=2"] and not document.faults


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8-sig", "\n"), ("latin-1", "\r\n")])
def test_the_encoding_changes_nothing(tmp_path, encoding, newline):
    (tmp_path / "a.tex").write_text("\\def\\x{y} Hölder\n\\[ \\x\n= z \\]\n", encoding, newline=newline)
    (link,) = links_in(read_file(tmp_path / "a.tex"))
    assert (spell(link.tokens), link.place.line) == ("y=z", 3)


PAPER = r"""\newtheorem{thm}{Theorem}[section] \newtheorem{lem}[thm]{Lemma}
\section{Results} \[ o = 1 \]
\begin{lem}\label{first} \[ s = 1 \] \end{lem}
\begin{thm}
% proofkit: let $x > 0$, $y > 0$
\[ s = 2 \] \end{thm}
\begin{proof} \[ p = 2 \] \end{proof}
\begin{proof}[Proof of Lemma~\ref{first}] \[ p = 1 \] \end{proof}
\begin{verbatim}
\begin{proof} \[ v = 0 \] \end{proof}
\end{verbatim}
\iffalse \begin{proof} \[ f = 0 \] \end{proof} \fi
\paragraph{Proof.} \[ p = 3 \] \qed
\section{More} \[ o = 2 \]
"""


def test_proofs_are_found_and_named_by_their_statements():
    found = passages(read_text(PAPER))
    assert [(p.name, p.label, p.declared) for p in found] == [
        ("theorem_1.2", "Theorem 1.2", True),
        ("first", "Lemma 1.1", False),
        ("proof", "Proof", False),
    ]
    assert [spell(display.tokens) for p in found for display in p.displays] == ["p=2", "p=1", "p=3"]


@pytest.mark.parametrize(
    ("title", "label"),
    [("Proof of Theorem 7", "Proof"), ("Proof by Lemma 1", "Lemma 2"), ("Proof of the lemma", "Lemma 2")],
)
def test_a_proof_gets_no_statement_that_its_title_rules_out(title, label):
    source = r"\begin{lemma}\end{lemma}" * 2 + rf"\begin{{proof}}[{title}] \[ a = b \] \end{{proof}}"
    assert [passage.label for passage in passages(read_text(source))] == [label]


def test_a_hidden_display_is_named_by_what_opens_it():
    source = r"""\begin{proof} \includegraphics[width=3cm]{a} \emph{LHS = RHS}
    \begin{tikzpicture} \draw[color=red]; \end{tikzpicture}
    \wlog the following holds \beq \frac12 = x \le y \eeq \end{proof}"""
    (link,) = links_in(read_text(source))
    assert (link.fault, link.place.line) == (r"`=` stands outside any formula; is `\beq` defined?", 3)


@pytest.mark.parametrize(
    "text",
    [
        "It costs $5, and\n$$a = b$$",
        "<!-- proofkit: let $a > 0$ --> Hence $$a = b$$ holds.",
        "- ```sh\n  ls\n  ```\n\n$$a = b$$",
        "\\[a = b\\]",
        "As in \\[1\\], \\[a\n= b\\] holds.",
        "Then $x$ gives $$a = b$$\n---",
        "\\begin{aligned} a &= b \\end{aligned}",
        "```{math}\n:label: one\na = b\n```",
        ":::{math}\n:label: one\na = b\n:::",
        "```{note}\n$$a = b$$\n```",
        "```{=latex}\n\\[ a = b \\]\n```",
        "### Step 2\n\n$$a = b$$",
    ],
)
def test_markdown_hides_no_display_of_a_proof(text):
    (passage,) = passages(read_text(f"**Proof.**\n\n{text}\n", markdown=True))
    assert [spell(link.tokens) for display in passage.displays for link in display.links] == ["a=b"]


@pytest.mark.parametrize(
    "text",
    [
        "```{prf:lemma}\n:label: one\n```\n````{prf:proof}\n```{math}\na = b\n```\n````",
        "::: {#prp-a}\n:::\n::: {#lem-b}\n:::\n::: {#sol-c}\n$$a = b$$\n:::",
        '<div class="lemma"></div>\n<div class="proof"><div></div>\n$$a = b$$\n</div>',
        "<p><strong>Lemma 1.</strong></p>\n<p><em>Proof.</em></p>\n<p>$$a = b$$</p>\n<h2>Next</h2>",
        "**Lemma 1 (for $L$-smooth maps).**\n\n<details><summary>Proof</summary>\n\n$$a = b$$\n# Next",
        "> [!lemma] One\n> Equal.\n\n> [!proof]-\n> $$\n> a = b\n> $$",
    ],
)
def test_directives_and_callouts_hold_statements_and_proofs(text):
    (passage,) = passages(read_text(f"{text}\n\n$$c = d$$\n", markdown=True))
    assert passage.label == "Lemma 1" and [spell(display.tokens) for display in passage.displays] == ["a=b"]


@pytest.mark.parametrize(("prose", "sign"), [("Put", r"\coloneqq"), ("Modulo 7,", r"\equiv")])
def test_a_congruence_defines_nothing(prose, sign):
    assert [link.relation.text for link in links_in(read_text(prose + r" \[ a \equiv b \]"))] == [sign]


def test_double_dollars_with_no_partner_are_named():
    (link,) = links_in(read_text("**Proof.**\n\n$$a = b$\n", markdown=True))
    assert "never closed" in link.fault


def test_skip_does_not_reach_into_the_next_proof():
    source = "\\begin{proof}\n% Proofkit: skip\n$a = b$\\end{proof}\\begin{proof} \\[ c = d \\] \\end{proof}"
    document = read_text(source)
    assert isinstance(document.items[0], Declaration) and not links_in(document)[0].skipped


def test_a_place_chooses_a_display_outside_any_proof():
    (passage,) = passages(read_text(PAPER), [Place("<string>", 14)])
    assert [spell(display.tokens) for display in passage.displays] == ["o=2"]


def test_a_declaration_has_its_words_and_expanded_formulas():
    (declaration,) = read_text("\\def\\R{\\mathbb{R}}\n% proofkit: let $x \\in \\R$, use \\eqref{a}").items
    assert isinstance(declaration, Declaration)
    parts = [part if isinstance(part, str) else spell(part) for part in declaration.parts]
    assert parts == ["let", r"x\in\mathbb{R}", ",", "use", r"\ref{a}"]


def test_skip_passes_over_a_display_or_a_row():
    source = "% proofkit: skip\n\\[ a = b \\]\n\\[ c = d \\\\ % proofkit: skip\n= e \\]\n"
    source += "\\[ f = g \\] % proofkit: skip"
    assert [link.skipped for link in links_in(read_text(source))] == [True, True, False, True]


NOTES = """---
title: $$a = 0$$
---
**Theorem.** Let $x > 0$, at a cost of \\$5.

```python
print("$$b = 0$$")
```

**Proof.** <!-- proofkit: let $x > 0$ -->

> $$
> x + x
> = 2x
> $$

```math
y = y
```

## Remarks
$$z = 0$$
"""


def test_markdown_is_read_the_same_way():
    document = read_text(NOTES, markdown=True)
    (passage,) = passages(document)
    assert (passage.label, passage.declared) == ("Theorem", True)
    links = [link for display in passage.displays for link in display.links]
    assert [(spell(link.tokens), link.place.line) for link in links] == [("x+x=2x", 14), ("y=y", 18)]
    inline = next(item for item in document.items if isinstance(item, Inline))
    assert inline.before.endswith("Let") and spelled(document)[-1] == "z=0"
