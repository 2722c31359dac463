"""Terms and names as text."""

import pytest

from proofkit.notation.latex import latex
from proofkit.notation.printer import show, statement
from proofkit.notation.spelling import pretty_name, spelled
from proofkit.report.mathml import mathml
from proofkit.terms.term import node, num, var
from proofkit.terms.text import declare, parse

SYMBOLS = declare({"x": "real", "y": "real", "n": "int", "a": "real[n]", "a_0": "real", "e": "real"})


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("-x*prod(2 for j in range(2))/y", "(−x Π_{j < 2} 2)/y"),
        ("-x*sum(a[j] for j in range(n))*y", "(−x Σ_{j < n} a[j]) y"),
        ("-x*y*max(a[j] for j in range(n))/y", "(−x y max_{j < n} a[j])/y"),
        ("-x*sum(a[j]/y for j in range(n))", "−x Σ_{j < n} a[j]/y"),
        ("-x*y/y", "−x y/y"),
        ("abs(2*abs(x) - 1)", "abs(2|x| − 1)"),
        ("sqrt(x)*y", "√x·y"),
        ("x**factorial(n)", "x^((n)!)"),
        ("1e-3*x + 2.5e3", "10^(−3) x + 2.5·10³"),
        ("x != y != 1", "x ≠ y and y ≠ 1"),
        ("e < E", "e < exp(1)"),
        ("sum(E*e for e in range(n))", "Σ_{e′ < n} e e′"),
        ("len(range(n) - (range(2) - {1}))", "|[n]∖([2]∖{1})|"),
        ("len((range(n) - range(2)) - {1})", "|([n]∖[2])∖{1}|"),
    ],
)
def test_what_could_be_read_in_two_ways(text, expected):
    assert show(parse(text, SYMBOLS)) == expected


def test_a_fraction_before_a_factor_is_bracketed():
    assert show(node("mul", node("inv", var("x")), var("y"))) == "(1/x) y"


@pytest.mark.parametrize(
    ("name", "text", "typeset"),
    [
        (r"\hat{\theta}_{t+1}", "θ̂_{t+1}", r"\hat{\theta}_{t+1}"),
        (r"\hat\theta_t", "θ̂_t", r"\hat{\theta}_{t}"),
        (r"\sigma", "σ", r"\sigma"),
        (r"\sigma^2", "σ²", r"\sigma^{2}"),
        ("w^*", "w*", r"w^{\ast}"),
        (r"w^{\star}_i", "w*_i", r"w_{i}^{\ast}"),
        ("x_{max}", "x_max", r"x_{\mathrm{max}}"),
        (r"\lambda_{\min}", "λ_min", r"\lambda_{\mathrm{min}}"),
        (r"L_{\text{train}}", "L_train", r"L_{\mathrm{train}}"),
        ("w^{(t)}", "w^{(t)}", "w^{(t)}"),
        ("x__k", "x^{k}", "x^{k}"),
        ("x_{t_{0}}", "x_{t₀}", "x_{t_{0}}"),
        (r"\mathcal{L}_1", "ℒ₁", r"\mathcal{L}_{1}"),
        (r"\tilde{\mathbf{x}}", "𝐱̃", r"\tilde{\mathbf{x}}"),
        (r"\boldsymbol\mu", "𝛍", r"\boldsymbol{\mu}"),
        (r"\Delta t", "Δt", r"\Delta t"),
        (r"\ell_\infty", "ℓ_{∞}", r"\ell_{\infty}"),
        ("thetahat", "θ̂", r"\hat{\theta}"),
        ("x_bar", "x̄", r"\bar{x}"),
        ("varepsilon", "ε", r"\varepsilon"),
        ("y'", "y′", r"y^{\prime}"),
        ("radical", "radical", r"\mathrm{radical}"),
    ],
)
def test_sympys_names(name, text, typeset):
    assert show(var(name)) == text
    assert latex(var(name)).replace(" ", "") == typeset.replace(" ", "")
    assert "\\" not in mathml(latex(var(name)))


@pytest.mark.parametrize(
    "name", [r"\input{x}", r"\hat{\input{x}}", r"x_{\def\a{}}", "x_{", r"\hat", "x^", "{}"]
)
def test_other_commands_stay_text(name):
    formula = spelled(pretty_name(name))
    bare = formula.replace(r"\{", "").replace(r"\}", "")
    assert r"\input" not in formula and r"\def" not in formula and bare.count("{") == bare.count("}")


@pytest.mark.parametrize(
    "names",
    [
        ("eps", "epsilon", "ε", r"\epsilon", "ϵ"),
        ("x1", "x_1", "x_{1}", "x₁"),
        ("lam", "lambda", "lambda_"),
        ("c_prime", "c'", "c′"),
        ("x\u200b", "x\u202e", "x"),
        ("x_i_j", "x_ij"),
    ],
)
@pytest.mark.parametrize("printer", [show, latex])
def test_symbols_never_look_alike(names, printer):
    parts = printer(node("or", *(node("gt", var(name), num(0)) for name in names))).split("or")
    assert len({part.replace(r"\text{", "").strip(" }") for part in parts}) == len(names)


def test_a_name_does_not_pass_for_a_formula():
    σ, square = var("sigma"), var("sigma^2")
    assert show(node("ne", square, node("pow", σ, num(2)))) == "“σ²” ≠ σ²"
    assert show(node("pow", square, num(2))) == "(σ²)²"
    assert show(node("mul", num(2), var("x+y"))) == "2“x+y”"
    assert show(node("lt", var("pi"), node("pi"))) == "pi < π"
    assert latex(parse("a_0 < a[0] + a[1]", SYMBOLS)) == "a_{0} < a[0] + a_{1}"


def test_a_goal_states_what_its_sizes_assume():
    symbols = declare({"m": "int", "b": "real[m - 5]", "c": "real[3]"})
    text = statement(list(symbols.values()), [], parse("m >= 5", symbols))
    assert text == "For m ∈ ℤ; b ∈ ℝ^(m − 5); c ∈ ℝ^3 with m − 5 ≥ 0:  m ≥ 5"
