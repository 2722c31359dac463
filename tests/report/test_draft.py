"""The script that `proofkit draft` makes of proofs with no declarations."""

import ast

import pytest

import proofkit


@pytest.fixture
def draft(write, command):
    def draft(source, name="paper.tex"):
        result = command("draft", write(source, name, prelude=""))
        assert result.exit_code == 0
        return result.stdout

    return draft


def proof(body, before=""):
    return f"{before}\n\\begin{{proof}}\n{body}\n\\end{{proof}}\n"


RECURRENCE = r"Let $x_t \in \mathbb{R}^d$, with $x_{t+1} = x_t - \eta g_t$."
RESTING = {
    "a sign": (proof(r"\[ |\eta x| = \eta |x| \]", r"Let $\eta > 0$."), "eta > 0,  # line 1"),
    "a formula as it is written": (
        proof(r"\[ \|x_{t+1} - x_t\|^2 = \eta^2 \|g_t\|^2 \]", RECURRENCE),
        "x(t + 1) == x(t) - eta * g(t),  # line 1",
    ),
    "a formula at another index": (
        proof(r"\[ x_{t+2} = x_{t+1} - \eta g_{t+1} = x_t - \eta (g_t + g_{t+1}) \]", RECURRENCE),
        "all(x(t + 1) == x(t) - eta * g(t) for t in integers),  # line 1",
    ),
    "a function at another point": (
        proof(r"\[ f(y + 1) = y^2 + 2y + 1 \]", r"Let $f(u) = u^2$."),
        "all(f(u) == u**2 for u in reals),  # line 1",
    ),
    "a definition in the proof": (
        proof(r"\[ s := a + b \] \[ s^2 \ge 4ab \]"),
        "s == a + b,  # line 3",
    ),
    "a denominator": (proof(r"\[ \frac{1 - q^2}{1 - q} = 1 + q \]"), "assume(1 - q != 0)  # inferred"),
    "two cases": (
        proof(r"If $x \ge 0$, then \[ |x| = x. \] If $x < 0$, then \[ |x| = -x. \]"),
        "with suppose(x < 0):",
    ),
    "an open line": (
        proof("By the lemma, \\[ a^2 + b = 2c. \\]\nHence \\[ b = 2c - a^2. \\]"),
        "a**2 + b == 2 * c,  # line 3, open",
    ),
}


@pytest.mark.parametrize("name", RESTING)
def test_what_a_link_rests_on_is_assumed_and_is_enough(name, draft, write):
    source, line = RESTING[name]
    assert line in (script := draft(source))
    (lemma,) = proofkit.check(write(script, prelude="")).lemmas
    assert lemma.verdict == "proved" and lemma.example is not None


def test_what_is_proved_above_or_suspect_or_concluded_is_not_assumed(draft):
    statement = r"\begin{lemma} Let $s = a + b$. Then $c > 0$. \end{lemma}"
    body = "\\[ s^2 = (a + b)^2 = a^2 + 3ab + b^2 \\]\n\\[ 2s^2 = 2(a + b)^2 \\] \\[ c^3 > 0 \\]"
    script = draft(proof(body, statement))
    (assumed,) = (
        node
        for node in ast.walk(ast.parse(script))
        if ast.unparse(node).startswith("assume(") and isinstance(node, ast.Call)
    )
    assert ast.unparse(assumed) == "assume(s == a + b)"
    assert "# line 3 is suspect: on the right, change" in script and "# line 4, open" in script


def test_an_unread_link_is_a_comment_with_its_place(draft, write):
    write(proof(r"\[ x^2 \ge 0 \] \[ \mystery x = 1 \]"), "part.tex", prelude="")
    assert "# part.tex:3 was not read: `\\mystery` is not known" in draft(r"\input{part}")


@pytest.mark.parametrize("declaration", ["", "% proofkit: let $x > 0$"])
@pytest.mark.parametrize(
    "text",
    [
        '"); boom(); ("',
        "'''+boom()+'''",
        "\rboom()",
        "\u2028boom()",
        "\x0cboom()",
        '\\"+boom()+"',
        "+AAo-boom()",
    ],
)
def test_an_authors_text_never_becomes_code(draft, text, declaration):
    body = rf"\[ x \ge 0 \] \[ \text{{{text}}} = x \] \[ x = \odd {text} \] \[ x > 0 \quad \text{{{text}}} \]"
    before = f"\\newtheorem{{odd}}{{{text}}}\\begin{{odd}}\\label{{{text}}}\n{declaration}\n\\end{{odd}}"
    tree = ast.parse(draft(proof(body, before), "coding=utf-7 .tex").encode())
    assert any(isinstance(node, ast.FunctionDef) for node in tree.body)
    assert not [
        node for node in ast.walk(tree) if isinstance(node, ast.Call) and ast.unparse(node.func) == "boom"
    ]


def test_a_draft_never_replaces_a_file(write, command):
    paper, script = write(proof(r"\[ x = x \]"), "paper.tex", prelude=""), write("mine", prelude="")
    assert command("draft", paper, "-o", script).exit_code == 2
    assert script.read_text() == "mine"
