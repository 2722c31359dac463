"""The rules that narrow a link: what each accepts, and the near misses that it must not."""

import pytest

import proofkit
from proofkit.clock import cpu_time
from proofkit.kernel.reduction import Problem, at_one_outcome, by_parts, hidden, unfolded, where_defined
from proofkit.read.latex.formulas import Vocabulary
from proofkit.read.latex.tokens import tokenize
from proofkit.referee.fitting import Fit
from proofkit.referee.laws import applied_law
from proofkit.referee.links import BY_CONVENTION
from proofkit.referee.proving import GLANCE, Prover
from proofkit.referee.suspicion import is_idle
from proofkit.terms.term import ONE, ZERO, node, var

ACCEPTED = ("proved", "follows")


@pytest.fixture
def last(worker):
    """The result of the last link of a proof."""

    def last(proof):
        report = proofkit.check_latex(rf"\begin{{proof}}{proof}\end{{proof}}")
        steps = [step for lemma in report.lemmas for step in lemma.steps]
        assert not report.errors and not any("internal" in step.note for step in steps)
        assert steps[-1].verdict != "unread"
        return steps[-1]

    return last


def problem_of(*texts):
    """The last formula is the claim."""
    formulas = [tuple(tokenize(text)) for text in texts]
    vocabulary = Vocabulary(formulas, None)
    readings = [vocabulary.read(tokens) for tokens in formulas]
    facts = [*(h for read in readings for h in read.hypotheses), *(read.formula for read in readings[:-1])]
    return Problem({fact: frozenset({fact}) for fact in facts}, readings[-1].formula)


def is_reduced(problem):
    """Whether any choice of rules leads to a proof. No floats stand between a wrong rule and the kernel."""
    problem = at_one_outcome(problem)
    for form in (problem,) if (opened := unfolded(problem)) is problem else (problem, opened):
        if any(all(map(is_reduced, parts)) for parts in by_parts(form)):
            return True
        coarse = hidden(form, lambda key: True)
        for leaf in (form,) if coarse == form else (coarse, form):
            if Prover(cpu_time() + 5)._solve([leaf], GLANCE) is not None:
                return True
    return False


@pytest.mark.parametrize(
    "texts",
    [
        [r"c \sum_{i=1}^n \frac{a_i^2 - 1}{a_i - 1} = \sum_{i=1}^n c (a_i + 1)"],
        [r"2 \int_0^1 f(t) |t| dt = \int_0^1 2 t f(t) dt"],
        [r"\sum_{k=1}^\infty a_k + \sum_{k=1}^\infty b_k = \sum_{k=1}^\infty (b_k + a_k)"],
        [r"\lim_{t \to 0} \frac{t f(t)}{t} = \lim_{t \to 0} f(t)"],
        [r"\max_{1 \le i \le n} \frac{a_i^2}{a_i} = \max_{1 \le i \le n} a_i"],
        [r"\mathbb{E}[X] + c = \mathbb{E}[X + c]"],
        [r"Y = 2X", r"\mathbb{E}[Y^2] + \mathbb{E}[X] = \mathbb{E}[4 X^2 + X]"],
        [r"y = a + b", r"\int_0^1 f(y t) dt = \int_0^1 f(a t + b t) dt"],
        [r"\sum_{i=1}^n a_{t,i} \le 1", r"2 \sum_{j=1}^n a_{t,j} \le 2"],
    ],
)
def test_the_rules_reach_a_true_link(texts):
    assert is_reduced(problem_of(*texts))


@pytest.mark.parametrize(
    "texts",
    [
        # What moves under a binder
        [r"c + \sum_{i=1}^n a_i = \sum_{i=1}^n (c + a_i)"],
        [r"\frac{1}{\sum_{i=1}^n a_i} = \sum_{i=1}^n \frac{1}{a_i}"],
        [r"(\sum_{i=1}^n a_i) (\sum_{i=1}^n b_i) = \sum_{i=1}^n a_i b_i"],
        [r"c + \int_0^2 f(t) dt = \int_0^2 (c + f(t)) dt"],
        [r"t \int_0^1 f(t) dt = \int_0^1 t f(t) dt"],
        [r"c \prod_{i=1}^n a_i = \prod_{i=1}^n (c a_i)"],
        [r"c \max_{1 \le i \le n} a_i = \max_{1 \le i \le n} (c a_i)"],
        [r"\mathbb{E}[X] \mathbb{E}[Y] = \mathbb{E}[X Y]"],
        [r"X \mathbb{E}[X] = \mathbb{E}[X^2]"],
        [r"X \mathbb{E}[Y \mid \mathcal{F}] = \mathbb{E}[X Y \mid \mathcal{F}]"],
        # Ranges, and the point in them
        [r"\sum_{i=1}^n a_i = \sum_{i=0}^n a_i"],
        [r"\sum_{k=1}^\infty a_k = \sum_{k=2}^\infty a_k"],
        [r"\int_{-1}^1 f(t) |t| dt = \int_{-1}^1 f(t) t dt"],
        [r"\lim_{t \to 0} f(t) = \lim_{t \to 1} f(t)"],
        [r"\mathbb{E}[X \mid \mathcal{F}] = \mathbb{E}[X \mid \mathcal{G}]"],
        [r"t = 1", r"\int_0^1 t f(t) dt = \int_0^1 f(t) dt"],
        [r"a_i = 0", r"\sum_{i=1}^n (a_i + b_i) = \sum_{i=1}^n b_i"],
        # Cancelling, and equal arguments
        [r"\frac{a}{c} = b c"],
        [r"c - a = c + a"],
        [r"c = \frac{c}{x}"],
        [r"c = c - x"],
        [r"f(x + 1) + g(0) = g(1 + x) + g(0)"],
        # One outcome is not all of them
        [r"X = \mathbb{E}[Y \mid \mathcal{F}]", r"\mathbb{E}[X^2] = \mathbb{E}[Y^2]"],
        [r"\mathbb{E}[X] = 0", r"\mathbb{E}[X Y] = \mathbb{E}[0 \cdot Y]"],
        # Definitions
        [r"y = y^2", r"f(y) + f(0) = f(1) + f(0)"],
        [r"y_1 = a", r"\sum_{i=1}^n y_i = \sum_{i=1}^n a"],
        # What is hidden keeps its arguments apart
        [r"\sum_{i=1}^n a_{t,i} \le \sum_{i=1}^n a_{t+1,i}"],
        [r"\sum_{i=1}^n a_{s,i} b_{t,i} \le \sum_{i=1}^n a_{t,i} b_{s,i}"],
        [r"\sum_{j=1}^n \prod_{i=1}^j a_i \le n \prod_{i=1}^j a_i"],
        [r"\int_0^1 \prod_{i=1}^n (t + a_i) dt \le \prod_{i=1}^n (t + a_i)"],
        # A value grants no more than it needs
        [r"\sqrt{x} + \frac{|x|}{1 + x} > 0"],
        [r"\sum_{i=2}^n \sqrt{x} + |x| = x + \sum_{i=2}^n \sqrt{x}"],
    ],
)
def test_no_choice_of_rules_reaches_a_false_link(texts):
    assert not is_reduced(problem_of(*texts))


def test_a_condition_is_not_taken_out_of_a_sum_that_may_be_empty():
    x, i, n = var("x"), var("i", True), var("n", True)
    total = node("sum", i, ZERO, n, node("true"), node("div", ONE, x))
    assert node("ne", x, ZERO) not in where_defined(node("eq", total, ONE))


@pytest.mark.parametrize(
    "proof",
    [
        r"Let $y = a+b+c+d$. \[ \sum_{i=1}^n (y + x_i + z_i)^9 = \sum_{i=1}^n (a+b+c+d + x_i + z_i)^9 \]",
        r"Let $y = a+b$. \[ \lim_{t \to 0} \frac{f(y + t)}{g(t)} = \lim_{t \to 0} \frac{f(a+b+t)}{g(t)} \]",
    ],
)
def test_a_definition_that_makes_the_sides_alike_is_listed(last, proof):
    step = last(proof)
    assert (step.verdict, len(step.printed.given)) == ("follows", 1)


@pytest.mark.parametrize(
    "proof",
    [
        r"\[ x^2 + 1 > 2x \] since $u^2 + 1 > 2u$.",
        r"\[ x^2 + 0.9999 \ge 2x \] since $u^2 + 0.9999 \ge 2u$.",
        r"\[ \lfloor x \rfloor < x \] since $\lfloor u \rfloor < u$.",
        r"\[ x - 1 \ge -1 \] since $\log u \le u - 1$.",
        r"\[ (1+x)/2 \ge 1/2 \] since $\sqrt{u} \le (1+u)/2$.",
    ],
)
def test_a_formula_in_other_letters_gives_only_what_is_true_of_all_values(last, proof):
    assert last(proof).verdict not in ACCEPTED


@pytest.mark.parametrize(
    ("law", "link"),
    [
        (r"\log(1+u) \le u", r"\log(1 + a b) \le a b"),
        (r"\frac{u}{1+u} \le u", r"\frac{a^2}{1+a^2} \le a^2"),
    ],
)
def test_a_law_has_an_instance(law, link):
    problem = problem_of(law, link)
    instance = applied_law(next(iter(problem.facts)), problem.claim)
    assert instance is not None and instance.free == problem.claim.free


@pytest.mark.parametrize(
    "link",
    [
        r"\sqrt{x^2} x^a = x^{a+1}",
        r"(x^2)^{p/2} = x^p",
        r"\int_0^x |t| \, dt = \int_0^x t \, dt",
        r"\int_0^x 1 \, dt = |x|",
        r"\int_0^x f(t)^2 \, dt \ge 0",
    ],
)
def test_what_holds_only_by_convention_needs_the_text_to_say_so(last, link):
    step = last(rf"\[ {link} \]")
    assert (step.verdict, step.note) == ("open", BY_CONVENTION)
    assert last(rf"Let $x > 0$. \[ {link} \]").verdict == "follows"


@pytest.mark.parametrize(
    ("link", "holds"),
    [
        (r"\int_a^b 1 \, dt = b - a", True),
        (r"\int_1^x \frac{1}{t} \, dt = \log x", True),
        (r"\int_0^1 \int_0^x t \, dt \, dx = \frac{1}{6}", True),
        (r"\int_1^0 t \, dt = \frac{1}{2}", False),
        (r"\int_{\pi}^{3} 1 \, dt \ge 0", False),
        (r"\int_a^{\infty} e^{-|x|} \int_0^x 1 \, dt \, dx \ge 0", False),
    ],
)
def test_an_integral_that_runs_downwards_changes_sign(last, link, holds):
    assert (last(rf"\[ {link} \]").verdict in ACCEPTED) == holds


@pytest.mark.parametrize(
    "link",
    [
        r"\sum_{k=1}^n (3-k)^p k = \sum_{k=1}^n (3-k)^p k^2 - \sum_{k=2}^n 2 (3-k)^p",
        r"\sum_{k=1}^n \Gamma(13/2 - k) \min(k, 6) = \sum_{k=1}^n \Gamma(13/2-k) k",
        r"|x| x^a = x^{a+1}",
    ],
)
def test_positive_bases_neither_shorten_a_sum_nor_settle_a_sign(last, link):
    assert last(rf"\[ {link} \]").verdict not in ACCEPTED


@pytest.mark.parametrize(("index", "is_cheap"), [(1, False), (2, True)])
def test_an_edit_that_leaves_a_fraction_of_equals_mends_nothing(index, is_cheap):
    mended = problem_of(rf"K = \log \frac{{1 + u_{index}^2}}{{1 + u_2^2}}").claim
    assert is_idle(mended, [], Fit((), (), mended)) == is_cheap
