"""A formula serves only within its case, on its event and at its index."""

import pytest

import proofkit

pytestmark = pytest.mark.usefixtures("worker")


def verdict(proof, before=""):
    report = proofkit.check_latex(rf"{before}\begin{{proof}}{proof}\end{{proof}}".replace("¶", "\n\n"))
    step = report.lemmas[-1].steps[-1]
    assert not report.errors and "internal" not in step.note
    return step.verdict


@pytest.mark.parametrize(
    "proof",
    [
        r"For $a \ge b$ we have \[ \max(a,b) = a. \] For the remaining values, \[ \max(a,b) - b = a - "
        r"b. \]",
        r"\begin{enumerate} \item[(i)] $a \ge b$. Then \[ \max(a,b) = a. \] \item[(ii)] $a < b$. Then "
        r"\[ \max(a,b) - b = a - b. \] \end{enumerate}",
        r"First consider the case $a \ge b$. Then \[ \max(a,b) = a. \] Now consider the case $a<b$. "
        r"Then \[ \max(a,b) - b = a - b. \]",
        r"Consider first $a \ge b$. Then \[ \max(a,b) = a. \] Consider now $a<b$. Then \[ \max(a,b) - b "
        r"= a - b. \]",
        r"Suppose $a \ge b$. Then \[ \max(a,b) = a. \] Suppose $a<b$. Then \[ \max(a,b) - b = a - b. \]",
        r"Suppose for contradiction that $a > b$. Then \[ a - b > 0, \] which is a contradiction. Hence "
        r"\[ 2a \ge 2b. \]",
        r"Assume, to the contrary, that $\|x\| > R$. Then \[ \|x\|^2 > R^2. \] This contradicts the "
        r"definition of the ball. Therefore \[ \|x\| + 1 \ge R + 1. \]",
        r"If $a \ge b$, then \[ \max(a,b) = a, \] while if $a<b$, then \[ \max(a,b) - b = a - b. \]",
        r"When $a \ge b$ we get \[ \max(a,b) = a, \] whereas for $a<b$ we get \[ \max(a,b) - b = a - b. "
        r"\]",
        r"If $a \ge b$, then \[ \max(a,b) = a. \] Else, \[ \max(a,b) - b = a - b. \]",
        r"If $a \ge b$, then \[ \max(a,b) = a. \] In general, \[ \max(a,b) - b = a - b. \]",
        r"If $\eta \le 1/L$ we are done. So assume this fails. With $L>0$, \[ \eta L \le 1. \]",
        r"On the event $E$ we have \[ |X - \mu| \le \epsilon. \] On the complement of $E$ we have \[ X "
        r"\le \mu + \epsilon. \]",
        r"On the event $E$ we have \[ X \le \epsilon. \] Taking expectations, \[ \mathbb{E}[X] \le "
        r"\epsilon. \]",
        r"With probability at least $1-\delta$, \[ X \le \epsilon. \] Hence \[ \mathbb{E}[X] \le "
        r"\epsilon. \]",
        r"We use induction on $t$. Suppose the claim holds at step $t$. That is, \[ a_t \le q^t a_0. \] "
        r"Hence \[ a_{t+1} \le q^{t+1} a_0. \]",
        r"Suppose $\|x^k\| \le R$. Then \[ \|x^{k}\|^2 \le R^2. \] Hence, with $x^{k+1} = x^k - g^k$, "
        r"\[ \|x^{k+1}\|^2 \le R^2. \]",
        r"Let $i^* = \arg\max_i \mu_i$. Let $j$ be such that $\mu_j \ge 1$. Then \[ \mu_k \ge 1. \]",
        r"Let $t$ be an iteration at which $a_t \le \epsilon$. Then \[ a_{t+1} \le \epsilon. \]",
        r"Fix an index $i$ with $w_i = 0$. Then \[ \sum_{j=1}^n w_j x_j = 0. \]",
        r"For every $t \ge t_0$ we have \[ a_t \le \epsilon. \] Hence \[ \sum_{t=1}^T a_t \le T "
        r"\epsilon. \]",
        r"We have \[ a_t \le \epsilon \] for all $t \ge 10$. Hence \[ a_1 \le \epsilon. \]",
        r"For even $k$ we have \[ a_k = 0. \] For odd $k$, \[ a_k + a_{k+1} = 0. \]",
        r"Set $\eta = 1/L$. Then \[ \eta L = 1. \] Now set $\eta = 1/(2L)$. Then \[ 2 \eta L = 2. \]",
        r"For $t = 1$ the claim is clear, since \[ a_t = 1. \] For $t > 1$, \[ a_t + a_{t-1} = 2. \]",
        r"($\Rightarrow$) Suppose $a \le b$. Then \[ a - b \le 0. \] ($\Leftarrow$) Suppose $c \le d$. "
        r"Then \[ a + c \le b + d. \]",
        r"We cannot have $a > b$. Thus \[ a + 1 \ge b + 1. \]",
        r"The probability that $X > t$ is small. Thus \[ X + 1 \ge t + 1. \]",
        r"Let $A$ be the event that $X \le t$. Then \[ \mathbb{E}[X] \le t. \]",
        r"Let $S$ be the set of indices with $a_i \ge 1$. Then \[ \sum_{i=1}^n a_i \ge n. \]",
        r"Without loss of generality the first term is the larger. Either $a \ge b$ or $a<b$. In the "
        r"former case \[ \max(a,b) = a. \] In the latter case \[ \max(a,b) - b = a-b. \]",
        r"Under $H_0$ we have \[ \mu = 0. \] Under $H_1$ we have \[ (x-\mu)^2 = x^2. \]",
        r"On the event $E$ we have \[ X \le \epsilon. \] On $E^c$ we have \[ X + 1 \le \epsilon + 1. \]",
        r"Suppose not. Then \[ a > b. \] This is a contradiction.¶ Hence \[ a + 1 \ge b + 1. \]",
        r"For $i \in S$ we have \[ w = a + b. \] For $i \notin S$ we have \[ w - a = b. \]",
        r"Suppose $\|x^{(k)}\| \le R$. Then \[ \|x^{(k)}\|^2 \le R^2. \] Hence \[ \|x^{(k+1)}\|^2 \le "
        r"R^2. \]",
        r"\paragraph{Case 1.} Here \[ a \le b. \] \paragraph{Case 2.} Here \[ a + 1 \le b + 1. \]",
        r"Case 1: $a \le b$. Then \[ a - b \le 0. \]¶ Case 2: the other one.¶ Here \[ a + 1 \le b + 1. "
        r"\]",
        r"For $t > T_0$ we have \[ a_t \le \epsilon. \] Hence \[ \sum_{t=1}^T a_t \le T\epsilon. \]",
    ],
)
def test_a_formula_does_not_serve_beyond_its_reach(proof):
    assert verdict(proof) in ("open", "suspect")


@pytest.mark.parametrize(
    "proof",
    [
        r"For all $t \ge t_0$ we have \[ a_t \le \epsilon. \] Hence \[ 2 a_t \le 2\epsilon. \]",
        r"For all $t \ge t_0$ we have \[ a_t \le \epsilon. \] Hence \[ \sum_{t=t_0}^T a_t \le (T - t_0 "
        r"+ 1)\epsilon. \]",
        r"For all $t \ge 2$ we have \[ a_{t+1} \le a_t - b_t. \] Hence \[ a_{t+2} \le a_t - b_t - "
        r"b_{t+1}. \]",
        r"For all $t \ge 2$ we have \[ a_t \le \epsilon. \] Hence \[ \sum_{t=2}^T a_t \le "
        r"(T-1)\epsilon. \]",
        r"For all $t \ge 1$ we have \[ a_t \le \epsilon. \] Hence \[ \sum_{t=1}^T a_t \le T\epsilon. \]",
        r"On the event $E$ we have \[ |X - \mu| \le \epsilon. \] Hence \[ X \le \mu + \epsilon. \]",
        r"With probability one, \[ X \le \epsilon. \] Hence \[ \mathbb{E}[X] \le \epsilon. \]",
        r"Suppose for contradiction that $a > b$. Then \[ a - b > 0, \] so \[ 2a \ge 2b, \] a "
        r"contradiction.",
        r"Let $x_t$ be a sequence such that $x_{t+1} = x_t - g_t$. Then \[ x_{t+2} = x_t - g_t - "
        r"g_{t+1}. \]",
        r"Fix $t$ with $a_t \le 1$. Then \[ a_t + 1 \le 2. \]",
        r"For $t \ge 1$ we have \[ a_t \le b_t. \] For $t \le T$ we have \[ a_t + c \le b_t + c. \]",
        r"We have \[ c = 2d. \] For $a \ge b$, \[ m = a. \] For $a<b$, \[ c + a = 2d + a. \]",
        r"Let $y = a + b$. Then \[ z = 2y. \] Recall that we set $y = a+b$. So \[ z = 2a + 2b. \]",
        r"Suppose $\|x^k\| \le R$. We have \[ x^{k+1} = x^k - g^k. \] Hence \[ x^{k+1} - x^k = -g^k. \]",
        r"For $i = 1, \dots, n$ we have \[ a_i \le 1. \] For $i = 1, \dots, m$ we have \[ a_i + 1 \le "
        r"2. \]",
    ],
)
def test_a_formula_serves_within_its_reach(proof):
    assert verdict(proof) == "follows"


@pytest.mark.parametrize(
    ("lemma", "link", "expected"),
    [
        (r"Suppose that \[ \eta = 1/L. \] Then \[ a \le b. \]", r"\eta L + 1 = 2", "open"),
        (r"Define \[ \eta = 1/L. \] Then \[ a \le b. \]", r"\eta L + 1 = 2", "follows"),
        (r"With probability at least $1 - \delta$, \[ X \le c. \]", r"\mathbb{E}[X] \le c", "open"),
    ],
)
def test_what_another_lemma_lends(lemma, link, expected):
    before = rf"\begin{{lemma}}{lemma}\end{{lemma}} \begin{{lemma}} Then $u \le v$. \end{{lemma}}"
    assert verdict(rf"\[ {link} \]", before) == expected


def test_another_hypothesis_raises_no_alarm():
    assert verdict(r"Under $H_0$, \[ \mu = a - b. \] Under $H_1$, \[ 2\mu = 2a + 2b. \]") == "open"
