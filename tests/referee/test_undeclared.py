"""The verdicts of links in a proof with no declarations."""

import pytest

import proofkit
from proofkit.referee.links import SYMMETRIC


@pytest.fixture
def last(worker):
    """The result of the last link of a proof."""

    def last(proof, before=""):
        report = proofkit.check_latex(rf"{before}\begin{{proof}}{proof}\end{{proof}}")
        steps = [step for lemma in report.lemmas for step in lemma.steps]
        assert not report.errors and not any("internal" in step.note for step in steps)
        return steps[-1]

    return last


@pytest.mark.parametrize(
    "link",
    [
        r"(a + b)^2 = a^2 + 2ab + b^2",
        r"\frac{x^2 - 1}{x - 1} = x + 1",
        r"\|u - v\|^2 = \|u\|^2 - 2 \langle u, v \rangle + \|v\|^2",
        r"\sum_{t=1}^T (a_{t+1} - a_t) = a_{T+1} - a_1",
        r"2ab \le a^2 + b^2",
        r"\frac{d}{dx} (x^2 e^x) = (2x + x^2) e^x",
    ],
)
def test_what_needs_only_the_sorts_is_proved(last, link):
    step = last(rf"\[ {link} \]")
    assert (step.verdict, step.printed.given) == ("proved", ())


def test_a_link_follows_from_the_formulas_that_are_listed(last):
    before = "Here $z > 3$.\nThe update is $w_{t+1} = w_t - \\eta g_t$.\n"
    step = last(r"\[ w_{k+2} - w_k = -\eta (g_k + g_{k+1}) \]", before)
    assert step.verdict == "follows"
    assert [(given.line, given.source) for given in step.printed.given] == [(2, r"w_{t+1} = w_t - \eta g_t")]


@pytest.mark.parametrize(
    ("before", "proof"),
    [
        (r"\begin{lemma} Let $a > 0$. Then \[ a^3 \le b + c. \]\end{lemma}", r"\[ a^3 - c \le b \]"),
        ("", r"We want to show that \[ a^3 \le b + c. \] Now \[ a^3 - c \le b \]"),
        ("", r"Here $a > 1$ and $a < 0$. \[ a^3 - 5 = 7a \]"),
        (r"\begin{proof} \[ a^3 \le b + c \] \end{proof}", r"\[ a^3 - c \le b \]"),
        ("", r"\[ a^3 = 8 \iff a = 2 \] so \[ a + 1 = 3 \]"),
        ("", r"Let $h > 0$. \[ g^2 h = 2 g^2 h \] \[ g^2 + a = 5 g^2 + a \]"),
        (r"\begin{lemma} The iterates satisfy \[ a \le b + c. \]\end{lemma}", r"\[ a - c \le b \]"),
        (r"\begin{lemma} For a convex loss, $ab \le b + c$. \end{lemma}", r"\[ ab - c \le b \]"),
        ("", r"Suppose that $a_t \le 1$. Then \[ a_{t+1} \le 1 \]"),
        ("", r"There is an $i$ with $x_i^3 = 0$. Then \[ \sum_{i=1}^n x_i^3 = 0 \]"),
        ("", r"Either $x > 1$ or $y > 1$. Then \[ x + y > 2 \]"),
        ("", r"\[ x > 1 \implies y > 1 \] Then \[ 2y > 2 \]"),
        ("", r"Let $y = x^2$. \[ \int_0^1 y \, dx = x^2 \]"),
        (r"\begin{lemma} Then \[ a \le b + c. \]\end{lemma} That is, $a - c \le b$.", r"\[ a \le c + b \]"),
        ("", r"Let $y = x_k$. \[ y + c = c + x_{k+1} \]"),
        ("", r"\[ \log(-1 - x^2) + 1 = 1 + \log(-1 - x^2) \]"),
    ],
)
def test_nothing_is_accepted_from_its_aim_a_contradiction_or_another_proof(last, before, proof):
    assert last(proof, before).verdict not in ("proved", "follows")


def test_a_formula_is_general_in_what_the_prose_quantifies(last):
    before = r"Suppose that for all $x, y \in \mathbb{R}$, \[ f(x) \le f(y) + L (x - y)^2. \]"
    assert last(r"\[ f(a + h) \le f(a) + L h^2 \]", before).verdict == "follows"


def test_a_later_line_is_no_premise(worker):
    report = proofkit.check_latex(r"\[ a^3 - c \le b \] \[ a^3 \le b + c \]")
    assert [step.verdict for step in report.lemmas[0].steps] == ["open", "follows"]


@pytest.mark.parametrize(
    ("proof", "mended"),
    [
        (r"\[ (a - b)^2 = a^2 + 2ab + b^2 \]", "(a-b)^2 = a^2-2ab+b^2"),
        (r"\[ (a + b)^2 = a^2 + ab + b^2 \]", r"(a+b)^2 = a^2+2ab+b^2"),
        (r"\[ (2a)^3 = 8a^2 \]", "(2a)^3 = 8a^3"),
        (r"\[ \sum_{t=1}^T (a_{t+1} - a_t) = a_T - a_1 \]", "a_{T+1}-a_1"),
        (r"\[ (x - h g)^2 = x^2 - 2 x g + h^2 g^2 \]", r"2h\cdot xg"),
        (r"\[ a^2 + b^2 \le 2ab \]", r"a^2+b^2 \ge 2ab"),
        (r"Let $y = 2x + 1$. \[ y^2 - 1 = 4x(x - 1) \]", "4x(x+1)"),
        (
            r"Let $A \in \mathbb{R}^{m \times n}$, $x \in \mathbb{R}^n$. \[ \|Ax\|^2 = x^\top A A x \]",
            r"A^\top Ax",
        ),
        (r"\[ \ln \frac{1}{1 - r^2} = -\ln \ln (1 - r^2) \]", r"-\ln(1-r^2)"),
    ],
)
def test_a_slip_is_suspect_and_its_edit_is_shown(last, proof, mended):
    step = last(proof)
    assert step.verdict == "suspect" and step.printed.edit and mended in step.printed.mended


@pytest.mark.parametrize(
    "proof",
    [
        r"\[ x_{t+1} = x_t - \eta g_t \]",
        r"Since $P$ is a projection, \[ P^2 = P \]",
        r"The noise has mean zero, so \[ \mathbb{E}[(a + X)^2] = a^2 + \mathbb{E}[X^2] \]",
        r"As the step is small, \[ -h g^2 + \frac{L h^2}{2} g^2 \le -\frac{h}{2} g^2 \]",
        r"For a small step, \[ a h + b h^2 \le (a + b) h \]",
        r"The rest is positive, so \[ u \le u + r \]",
        r"We solve \[ (x + 1)^2 = x^2 - 2x + 1 \]",
        r"The rows sum to zero, so \[ \mathbf{1}^\top (A - B) \mathbf{1} = 0 \]",
        r"By symmetry, \[ f(-x) = f(x) \]",
        r"The two are equal, so \[ a(u + v) = b u + b v \]",
    ],
)
def test_a_step_that_rests_on_prose_is_left_open(last, proof):
    assert last(proof).verdict == "open"


def test_an_unread_link_names_what_stopped_the_reader(last):
    step = last(r"\[ \mystery{x} = x \]")
    assert step.verdict == "unread" and r"\mystery" in step.note


@pytest.mark.parametrize(
    "proof",
    [
        r"\[ \int_0^1 \frac{1}{t} \, dt = 5 \]",
        r"\[ \int_{-1}^1 \frac{1}{t^2} \, dt = -2 \]",
        r"\[ \int_1^0 f(t) \, dt = 7 \]",
        r"\[ \sum_{k=1}^\infty \frac{1}{k} \le 300 \]",
        r"\[ \sum_{k=0}^\infty 2^k = -1 \]",
        r"\[ \sum_{k=1}^\infty \frac{(-1)^k}{k} = 5 \]",
        r"\[ \sum_{k=1}^\infty \frac{a^2 + 1}{k} = 3 \]",
        r"\[ \sum_{i=1}^n a_i \int_0^1 \frac{i}{t} \, dt = 5 \]",
        r"\[ \lim_{x \to \infty} \sin x = 0 \]",
        r"Let $a > 0$. \[ \int_0^\infty e^{ax} \, dx = -1/a \]",
        r"Here $\sum_{k=1}^\infty \frac{1}{k} \ge c$. \[ c \le 50 \]",
    ],
)
def test_nothing_is_accepted_because_a_total_does_not_exist(last, proof):
    assert last(proof).verdict == "open"


@pytest.mark.parametrize(
    ("proof", "verdict"),
    [
        (r"\[ \sum_{k=0}^\infty \frac{x^k}{k!} = e^x \]", "proved"),
        (r"\[ \sum_{k=1}^\infty 2 a_k = 2 \sum_{k=1}^\infty a_k \]", "proved"),
        (r"Let $0 < q < 1$. \[ \sum_{k=0}^\infty q^k = \frac{1}{1 - q} \]", "follows"),
        (r"Let $\lambda > 0$. \[ \int_0^\infty e^{-\lambda x} \, dx = 1/\lambda \]", "follows"),
    ],
)
def test_a_total_that_exists_somewhere_is_judged_there(last, proof, verdict):
    assert last(proof).verdict == verdict


@pytest.mark.parametrize(
    ("proof", "is_accepted"),
    [
        (r"Case 1: $a = b^2$. Then \[ a + c = c + b^2 \]", True),
        (r"Case 1: $a = b^2$. This is plain. Case 2: $c > 0$. Then \[ a + c = c + b^2 \]", False),
        (r"Let $a = b^2$. Now let $a = b^3$. Then \[ a + c = c + b^3 \]", True),
        (r"Let $a = b^2$. Now let $a = b^3$. Then \[ a + c = c + b^2 \]", False),
    ],
)
def test_a_formula_ends_with_its_case_or_its_name(last, proof, is_accepted):
    assert (last(proof).verdict == "follows") == is_accepted


@pytest.mark.parametrize(
    "proof",
    [
        r"\[ \tan(\pi/2) \cos(\pi/2) = 1 \]",
        r"\[ \frac{1}{0.1 + 0.2 - 0.3} > 0 \]",
        r"\[ \frac{\mathbb{E}[X - \mathbb{E}[X]]}{\mathbb{E}[X - \mathbb{E}[X]]} = 1 \]",
        r"Let $y = \tan(\pi/2)$. \[ y \ge 5 \]",
    ],
)
def test_rounding_gives_no_value_to_a_pole(last, proof):
    assert last(proof).verdict == "open"


@pytest.mark.parametrize(
    "proof",
    [
        r"\[ \sum_{i=k+1}^n \frac{1}{n - i} = 0 \]",
        r"\[ \prod_{i=3}^n \frac{i}{i - 3} = 1 \]",
        r"\[ \sum_{i=1}^n \sum_{j=3}^i \frac{1}{j - 3} = 0 \]",
        r"Let $x \in \mathbb{R}^n$. \[ \sum_{i=3}^n (x_{i+1} - x_i) = x_n - x_2 \]",
        r"\[ \int_p^q \frac{1}{t - p} \, dt = 0 \]",
        r"\[ \int_0^1 \frac{f(x)}{t} \, dt = 0 \]",
        r"\[ \sum_{i=1}^n \int_0^1 \frac{a_i}{t} \, dt = 0 \]",
        r"\[ \sum_{k=1}^\infty \mathbb{E}[X^2] = 0 \]",
    ],
)
def test_a_total_must_exist_where_it_is_neither_empty_nor_of_zeros(last, proof):
    assert last(proof).verdict == "open"


@pytest.mark.parametrize(
    "link",
    [
        r"\log(10^{-12} x) = \log x + \log 10^{-12}",
        r"\sum_{i=7}^n \frac{2}{i} = 2 \sum_{i=7}^n \frac{1}{i}",
        r"\sum_{i=1}^n \int_0^1 a_i t \, dt = \frac12 \sum_{i=1}^n a_i",
        r"\int_{x_i}^{x_{i+1}} t \, dt = (x_{i+1}^2 - x_i^2)/2",
        r"\inf_{x > 0} (x + 1/x) \ge 2",
    ],
)
def test_a_small_number_a_late_start_or_an_unknown_constant_is_no_obstacle(last, link):
    assert last(rf"\[ {link} \]").verdict == "proved"


@pytest.mark.parametrize(
    ("proof", "verdict"),
    [
        (r"\[ x^{1/3} = |x|^{1/3} \]", "open"),
        (r"\[ \mathbb{E}[X^{1/3}] \ge 0 \]", "open"),
        (r"Let $y = x^{1/3}$. \[ y \ge 0 \]", "open"),
        (r"\[ (x^{1/3})^3 = x \]", "proved"),
        (r"\[ x^{2/3} \ge 0 \]", "proved"),
        (r"Let $x > 0$ and $y = x^{1/3}$. \[ y \ge 0 \]", "follows"),
    ],
)
def test_an_odd_root_may_be_of_a_negative_number(last, proof, verdict):
    assert last(proof).verdict == verdict


@pytest.mark.parametrize(
    "proof",
    [
        r"\[ \lambda_{\max}(A + A^\top) = 2 \lambda_{\max}(A) \]",
        r"Let $L = \lambda_{\min}(A)$. \[ A = A^\top \]",
    ],
)
def test_the_symmetry_that_an_eigenvalue_needs_is_listed(last, proof):
    step = last(rf"Let $A \in \mathbb{{R}}^{{n \times n}}$. {proof}")
    assert step.verdict in ("proved", "follows") and SYMMETRIC in step.printed.inferred


@pytest.mark.parametrize(
    "proof",
    [
        r"\[ \frac{d}{dt} (e_1^2 + e^{-t}) = -e^{-t} \]",
        r"\[ \sum_{k=1}^\infty \frac{a}{k} = 0 \]",
        r"\[ \lim_{x \to 0} (\sqrt{x} + a) = a \]",
    ],
)
def test_what_floats_or_the_reading_cannot_settle_stays_open(last, proof):
    assert last(proof).verdict == "open"
