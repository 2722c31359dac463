"""How a formula is read when nothing is declared. Formulas after `;;` are its context."""
# ruff: noqa: E501

import random

import pytest

from proofkit.read.latex.formulas import Misfit, Unread, Vocabulary
from proofkit.read.latex.tidy import tidy
from proofkit.read.latex.tokens import tokenize


def read(source):
    formulas = [tidy(tokenize(part)) for part in source.split(";;")]
    return Vocabulary(formulas).read(formulas[0])


READINGS = {
    # A product or an application
    r"a(b + c) = ab + ac": "a * (b + c) == a * b + a * c",
    r"f(a + b) - f(a + c) = f(b - c)": "f(a + b) - f(a + c) == f(b - c)",
    r"u(a + b) = u(a + c)": "u(a + b) == u(a + c)",
    r"p(1 - p) \le \frac14": "p * (1 - p) <= 1 / 4",
    r"p(1 - x) = 1 ;; p(x) \ge 0": "p(1 - x) == 1",
    r"f(x)^2 = n(n + 1)": "f(x)**2 == n * (n + 1)",
    r"\Delta x / \Delta t = 1": "Delta_x / Delta_t == 1",
    r"(f - 2g)(a + b) = f(a) + g(b)": "f(a + b) - 2 * g(a + b) == f(a) + g(b)",
    r"N_j(t - 1) \le c(t - 1)": "N(j, t - 1) <= c * (t - 1)",
    r"c (u^*)^2 = MSE ;; c > 0": "c * u_star**2 == MSE",
    r"V(u^*)^2 = 1": "V(u_star)**2 == 1",
    r"Z'Z \ge 0 ;; Z' ;; Z \in \mathbb{R}": "Z_prime * Z >= 0",
    r"\|\mathcal{T} V - V\|_\infty = 0": "norm(T_cal(V) - V, oo) == 0",
    r"x log x \le \log 1/x": "x * log(x) <= log(1 / x)",
    r"\text{(I)} + (II) = I_1 + I_2": "termI + termII == I_1 + I_2",
    # A power, an index or a name
    r"m^0 < m^1": "m_0 < m_1",
    r"p^0 (1 - p)^1 = 1 - p": "p**0 * (1 - p)**1 == 1 - p",
    r"\|b^0 - b\| = 0": "norm(b_0 - b) == 0",
    r"w_j^{k+1} = q^k w_j^k": "w(j, k + 1) == q**k * w(j, k)",
    r"M^u = \exp(u^\top v)": "M_u == exp(dot(u, v))",
    r"g_{I_t} \le g_{j^*}": "g(I(t)) <= g(j_star)",
    r"w(i) = e^{-c(i)}": "w(i) == exp(-c(i))",
    r"(y - Zb)'(y - Zb) = b'Z'Zb": "dot(y - Z @ b, y - Z @ b) == dot(b, Z.T @ Z @ b)",
    r"(Z - Z')^2 \ge Z'Z ;; Z \in \mathbb{R}": "(Z - Z_prime)**2 >= Z_prime * Z",
    r"(y - Zb)^t (y - Zb) \ge b^t Z^t Z b": "dot(y - Z @ b, y - Z @ b) >= dot(b, Z.T @ Z @ b)",
    r"(1 - q)^t (1 - q) \le t": "(1 - q)**t * (1 - q) <= t",
    r"R^{-T} b = c ;; R \in \mathbb{R}^{d \times d} ;; b \in \mathbb{R}^d": "inv(R).T @ b == c",
    r"(1 + r)^{-T} \le 1": "((1 + r)**-1)**T <= 1",
    r"x^{k+1} = x^k - f(x^k) ;; x > 0": "x(k + 1) == x(k) - f(x(k))",
    r"s' s = 1": "s_prime * s == 1",
    r"x^{(t + 1)} = x^{(t)} - x^*": "x(t + 1) == x(t) - x_star",
    r"\|x^{k+1}\| \le q^k \|x^0\|": "norm(x(k + 1)) <= q**k * norm(x(0))",
    r"\eta_1 + \eta_2 = c'": "eta_1 + eta_2 == c_prime",
    r"(1 - \eta)^T \le x^T y": "(1 - eta)**T <= dot(x, y)",
    r"e^x \ge 2\pi": "exp(x) >= 2 * pi",
    r"\frac{1}{\pi} \le \frac{e}{1 - \pi}": "1 / pi_ <= e / (1 - pi_)",
    r"2^{\log n} = \lg n": "2**(log(n) / log(2)) == log(n) / log(2)",
    # Where an operator ends
    r"\sum_{i=1}^n a_i + b = 0": "sum(a(i) for i in range(1, n + 1)) + b == 0",
    r"\sum_{i=1}^n a_i + b_i = 0": "sum(a(i) + b(i) for i in range(1, n + 1)) == 0",
    r"\prod_{i=0}^n a_i \prod_{i=0}^n b_i = 1": "prod(a(i) for i in range(n + 1)) * prod(b(i) for i in range(n + 1)) == 1",
    r"\sin x \cos x = \ln\ln 2y": "sin(x) * cos(x) == log(log(2 * y))",
    r"\int_0^1 x + y \, dx \cdot c = 1": "integral(x + y, x, 0, 1) * c == 1",
    r"\mathbb{E} XY = \mathbb{E} X \mathbb{E} Y^2": "E(X * Y) == E(X) * E(Y**2)",
    r"1 + 2 + \dots + n = a_1 + \cdots + a_n": "sum(j for j in range(1, n + 1)) == sum(a(j) for j in range(1, n + 1))",
    r"\sum_{j \ne k} a_j = a_k ;; \sum_{j=0}^n a_j": "sum(a(j) for j in range(n + 1) if j != k) == a(k)",
    r"\sum_{i < j} a_i a_j = 0 ;; \sum_{i=0}^n a_i": "sum(a(i) * a(j) for i in range(n + 1) for j in range(n + 1) if i < j) == 0",
    r"\sum_{k \ge 0} q^k = \lim_{n \to \infty} s_n": "sum(q**k for k in range(0, oo)) == limit(s(floor(n)), n, oo)",
    r"\int_0^b x \, dx = \left. \frac{x^2}{2} \right|_0^b": "integral(x, x, 0, b) == b**2 / 2 - 0**2 / 2",
    r"\frac{\partial}{\partial m} (x - m)^2 = 0": "diff((x - m)**2, m) == 0",
    r"p(x, y) = p(y \mid x) p(x) \ne p(y)": "p_x_y(x, y) == p_y_x(y, x) * p_x(x) != p_y(y)",
    r"\frac{d}{dm} (x - m)^2 = 0": "diff((x - m)**2, m) == 0",
    r"\sum a_j = \sum_{j \ne k}^n a_j ;; \sum_{j=0}^n b_j": "sum(a(j) for j in range(n + 1)) == sum(a(j) for j in range(n + 1) if j != k)",
    r"\|u\|_\infty = \max_i |u_i|": "norm(u, oo) == max(abs(u[i]) for i in range(dim1))",
    r"\sup_{\|u\|_1 \le R_u} u^\top v = R_u": "sup(dot(u, v) for u in arrays(dim1) if norm(u, 1) <= R_u) == R_u",
    r"a_1 a_2 \cdots a_n = \min(a_1, \dots, a_n)": "prod(a(j) for j in range(1, n + 1)) == min(a(j) for j in range(1, n + 1))",
    r"1 + q + \dots + q^m < 1 + q + q^2 + \cdots": "sum(q**j for j in range(m + 1)) < sum(q**j for j in range(0, oo))",
    r"\Pr(\cup_{j=0}^n \{X_j > 0\}) = 1": "Pr(any(X(j) > 0 for j in range(n + 1))) == 1",
    r"\operatorname{\mathbb{E}}[X] = EY": "E(X) == E(Y)",
    r"\mathbb{E}(X - Y)^2 = \mathbb{E} X^2": "E((X - Y)**2) == E(X**2)",
    r"(A + E)X = AX + EX": "(A + E_) @ X == A @ X + E_ @ X",
    r"\mathbb{E}(\sum_{i=0}^n X_i)^2 = \mathbb{E} Y": "E(sum(X(i) for i in range(n + 1))**2) == E(Y)",
    r"{\rm I\!E}[X; X > c] \ge I\!E X": "E(X * (1 if X > c else 0)) >= E(X)",
    r"\sum_0^n a_k = 1": "sum(a(k) for k in range(n + 1)) == 1",
    r"\max_{j \le k} a_j = 1 ;; \sum_{j=0}^n a_j": "max(a(j) for j in range(n + 1) if j <= k) == 1",
    r"\int_1^b \frac{dx}{x} = \int_1^b \frac{x \, dx}{x^2}": "integral(1 / x, x, 1, b) == integral(x / x**2, x, 1, b)",
    r"<u, v> + 2<u, u> = \big< u, v \big>": "dot(u, v) + 2 * dot(u, u) == dot(u, v)",
    r"0 < a, b > -1": "0 < a and b > -1",
    r"c + 2<u, v> - 1 = 0": "c + 2 * dot(u, v) - 1 == 0",
    # Bars
    r"\sqrt{1/|2S|} = x^\top S^{-1} x": "sqrt(1 / det(2 * S)) == dot(x, inv(S) @ x)",
    r"\ln |S| = x^\top S^{-1} x": "log(det(S)) == dot(x, inv(S) @ x)",
    r"||x| - |y|| \le 2|x||y|": "abs(abs(x) - abs(y)) <= 2 * abs(x) * abs(y)",
    r"||u||^2 = \lVert u \rVert_1": "norm(u)**2 == norm(u, 1)",
    r"\mathbb{E}[|X| | Y] \ge 0": "E(abs(X), given=generated(Y)) >= 0",
    # Shapes
    r"AB = BA": "A @ B == B @ A",
    r"ab = ba": "a @ b == b @ a",
    r"gha = hga ;; g, h \in G ;; a \in \mathbb{R}": "a * (g @ h) == a * (h @ g)",
    r"\mathrm{tr}(abc) = \mathrm{tr}(bac)": "trace(a @ b @ c) == trace(b @ a @ c)",
    r"v = (I - cP)^{-1} r": "v == inv(eye(dim1) - c * P) @ r",
    r"u^\top \nabla^2 f(z) u \le 1": "dot(u, hess_f(z) @ u) <= 1",
    r"\nabla^2 f(z) \preceq L I": "psd(L * eye(dim1) - hess_f(z))",
    r"\|\nabla_y f(x, y)\| \le \|P(x)\|": "norm(grad_y_f(x, y)) <= norm(P(x))",
    r"\sum_{i=0}^n x_i = \|x\|": "sum(x(i) for i in range(n + 1)) == norm(x_)",
    r"x^\top A y = \mathrm{tr}(A y x^\top)": "dot(x, A @ y) == trace(outer(A @ y, x))",
    r"\|y\|^2 = \sum_{i=1}^n y_i^2": "norm(y)**2 == sum(y[i]**2 for i in range(n))",
    r"\|x\|_S^2 \ge x_1 ;; S \in \mathbb{R}^{d \times d}": "sqrt(dot(x, S @ x))**2 >= x[0]",
    r"A^\top A + \lambda I \succ 0": "pd(A.T @ A + lam * eye(dim2))",
    r"\mathbf{w} = \mathbf{v} - \eta \nabla f(\mathbf{v})": "w == v - eta * grad_f(v)",
    r"\det \begin{pmatrix} a & b \\ c & d \end{pmatrix} = 0": "det((+[[a, b], [c, d]])) == 0",
    r"(Ax)_i = 0": "(A @ x)[i - 1] == 0",
    r"\sqrt[3]{x} = 1": "sign(x) * abs(x)**(1 / 3) == 1",
    r"\sup_{t \in [0, 1]} t = 1 ;; x_{t+1} = 0": "sup(t for t in reals if 0 <= t <= 1) == 1",
    r"\prod_{i=0}^n 1/2 = 1": "prod(1 / 2 for i in range(n + 1)) == 1",
    # Formulas
    r"a, b \in (0, 1]": "0 < a <= 1 and 0 < b <= 1",
    r"f(x) \ge 0 \quad \forall x > 0": "all(f(x) >= 0 for x in reals if x > 0)",
    r"y = \begin{cases} x & \text{if } x > 0 \\ 0 & \text{otherwise} \end{cases}": "y == (x if x > 0 else 0)",
    r"\Pr[X > t \mid X > 0] \le \mathbf{1}\{t < 1\}": "Pr(X > 0 and X > t) / Pr(X > 0) <= (1 if t < 1 else 0)",
}


@pytest.mark.parametrize("source", READINGS)
def test_a_formula_is_read_as_it_is_meant(source):
    reading = read(source)
    assert (reading.text, reading.opaque) == (READINGS[source], ())


@pytest.mark.parametrize(
    ("source", "sorts"),
    [
        (r"\mathbb{E}[aX + Y] = a \mathbb{E}[X] + \mathbb{E}[Y]", {"a": "real", "X": "random real"}),
        (r"\mathbb{E}[xy] = xy", {"x": "random real", "y": "random real"}),
        (r"\mathbb{E}[f(x_{t+1})] = f(x_t)", {"x": "int -> random real", "f": "real -> real"}),
        (r"m \le 1 ;; \mathbb{E}[z] = 0 ;; m = z^2", {"m": "random real"}),
        (r"\mathbb{E}[x^2] = x^2 ;; \int_0^1 x \, dx", {"x": "random real"}),
        (r"\mathbb{E}[\nabla f_i(x)] = \nabla f_i(x)", {"i": "random int"}),
        (r"\mathbb{E}[a x] = x \mathbb{E}[a] ;; x \sim \mathcal{D}", {"x": "random real"}),
        (r"\mathbb{E}[zY] = z \mathbb{E}[Y] ;; z = X^2", {"z": "random real"}),
        (r"\mathrm{Var}(\mathbb{E}_x[f(x, Y)]) = 0", {"atom1": "random real"}),
        (r"w \le 1 ;; \mathbb{E}[z] = 0 ;; z = w + 1", {"w": "random real"}),
        (r"B_\alpha \le \alpha", {"alpha": "real", "B_alpha": "real"}),
        (r"f(x) \le f(y) ;; f : \mathbb{R}^d \to \mathbb{R}", {"y": "real[d]", "d": "int"}),
        (r"c^2 \ge c ;; i \in [c]", {"c": "real"}),
        (r"c \ge 1 ;; x \in \mathbb{R}^c", {"c": "real"}),
        (r"c \ge \sum_{i=1}^c a_i ;; c > 0", {"c": "int"}),
        (r"c^2 \ge c ;; c \in (0, 1) ;; i \in [c]", {"c": "real"}),
        (r"x^2 \ge 0 ;; x \in \mathbb{R}^d", {"x": "real"}),
    ],
)
def test_sorts_come_from_use_and_from_the_nearest_text(source, sorts):
    assert read(source).sorts.items() >= sorts.items()


@pytest.mark.parametrize(
    "unclear",
    [
        r"1/2x",
        r"\log n / m",
        r"\log x y",
        r"\ln(1 + x)^2",
        r"\mathbb{E}(X - a)(Y - b)",
        r"2\frac12",
        r"\frac{dy}{dx}",
        r"(f + g)(x)",
        r"\max(a_1, a_3, \dots, a_n)",
        r"1 + q^2 + \dots + q^m",
        r"\mathbb{E}^2[X]",
        r"\sup_\theta f(w)",
        r"\sup_{U : \|u_n\| \le 1} f(U)",
        r"\operatorname{med} X Y",
        r"\nabla^\top f(x)",
        r"\sin[2](x)",
        r"\frac{d}{dx}(x y)",
        r"\frac{d}{d\theta}(L + \theta)",
        r"x_1 + x_3 + \dots + x_n",
        r"a \otimes b",
        r"\mathbb{E}(XY)^2",
        r"\mathrm{tr}(X^\top X)^{-1}",
        r"\frac{\delta F}{\delta u}",
    ],
)
def test_what_is_ambiguous_is_one_atom(unclear):
    reading = read(f"{unclear} = c")
    assert len(reading.opaque) == 1
    assert reading.text in ("atom1 == c", "atom1(n) == c")


def test_an_atom_is_a_function_of_the_variables_bound_around_it():
    assert read(r"\int_0^1 (x \otimes y) dx = x \otimes y").text == "integral(atom1(x), x, 0, 1) == atom2"
    assert read(r"\sum_{i=0}^n a_i \otimes b = a_j \otimes b").text == (
        "sum(atom1(i) for i in range(n + 1)) == atom1(j)"
    )


def test_a_letter_that_the_text_defines_is_no_constant_of_an_integral():
    assert read(r"\int_0^1 y \, dx = y ;; y = x^2").text == "atom1 == y"


def test_a_function_that_is_bound_varies():
    assert read(r"\sup_{f} f(x) \le f(x)").text == "sup(f_(f, x) for f in reals) <= f_b(x)"
    assert read(r"\max_w w_1 = w_1").text == "sup(w_1(w) for w in reals) == w_1_"


def test_an_atom_inside_an_expectation_is_random():
    assert read(r"\mathbb{E}[a \otimes b] = a \otimes b").sorts["atom1"] == "random real"


@pytest.mark.parametrize("word", ["cost", "sinc", "logit", "expr"])
def test_a_word_that_begins_like_a_function_is_not_that_function(word):
    assert f"{word[:3]}(" not in read(rf"{word}(p) \le 1").text


def test_what_is_only_taken_for_granted_is_listed():
    assert "a, b: real" in read(r"(a + b)^2 = a^2 + 2ab + b^2").inferred
    for source in (r"\sum_{x \in S} f(x)", r"\sum_i a_i", r"\int f(x) \, dx"):
        assert "finite" in " ".join(read(f"{source} = 1").inferred)


def test_an_operator_on_a_function_is_no_factor():
    assert read(r"(Tf)(x) = f(x)").opaque == ("(Tf)(x)",)


def test_a_named_event_is_the_same_in_an_indicator_and_in_a_difference():
    text = read(r"\mathbb{E}[\mathbf{1}_A] \ge \Pr(A \setminus B)").text
    assert text == "E(1 if atom1 > 0 else 0) >= Pr(atom1 > 0 and not atom2 > 0)"


def test_no_two_orders_of_growth_are_the_same_number():
    assert read(r"O(n) - O(n) = 0").text in ("atom1 - atom2 == 0", "atom1(n) - atom2(n) == 0")


@pytest.mark.parametrize("laws", [("_p", "_q"), (r"^\pi", r"^{\pi'}")])
def test_expectations_under_two_laws_differ(laws):
    left, right = read(" = ".join(rf"\mathbb{{E}}{law}[X]" for law in laws)).text.split(" == ")
    assert left == "E(X)" != right


@pytest.mark.parametrize(
    ("source", "words"),
    [
        (r"\unknown{x} = 1", r"`\unknown` is not known"),
        (r"(a + b = c", "not closed"),
        (r"a + b) = c", "`)` was not expected"),
        (r"a \approx b", r"`\approx` is not read"),
        (r"{a + b} c = 1", "braces alone"),
        (r"|2|x| - 1| = 0", "paired in two ways"),
        (r"|z|^2 = z^2 ;; z \in \mathbb{C}", "complex"),
        (r"\max_i a_i - a_i = 0", "where `\\max` ends"),
        (r"\prod_{i=1}^n a_i / 2 = 1", "inside `\\prod`"),
        (r"\sum_{i=1}^n a_i \wedge b_i = 1", "where `\\sum` ends"),
        (r"|e^{i\theta}| = 1", "imaginary"),
        (r"d(xy) = x \, dy", "differential"),
        (r"\vec u \times \vec v = \vec v \times \vec u", "multiplied by a vector"),
        (r"[x/2] = x/2", "whole or a fractional"),
        (r"1e-3 = e - 3", "exponent"),
        (r"a + b", "not a relation"),
        ("(" * 500 + "x" + ")" * 500 + "= 1", "nested"),
        ("x+" * 3000 + "x = 1", "tokens"),
    ],
)
def test_a_refusal_names_its_cause(source, words):
    with pytest.raises(Unread) as caught:
        read(source)
    assert words in caught.value.message


def test_shapes_that_the_text_declares_have_to_fit():
    with pytest.raises(Misfit):
        read(r"\|Ax\| = 1 ;; A \in \mathbb{R}^{m \times n} ;; x \in \mathbb{R}^m")


def test_reading_an_edit_teaches_the_vocabulary_nothing():
    link, edit = (tidy(tokenize(text)) for text in (r"\|x\| \le c", r"\|x + y\| \le c"))
    vocabulary = Vocabulary([link])
    before = vocabulary.read(link)
    vocabulary.read(edit)
    assert vocabulary.read(link).formula is before.formula
    assert vocabulary.read(tidy(tokenize("y = 1"))).text.endswith(" == 1")


def damaged(rng):
    """One of the formulas above with a few tokens dropped, or taken from another."""
    tokens, other = (tokenize(rng.choice([*READINGS]).replace(";;", ",")) for _ in range(2))
    for _ in range(rng.randint(1, 3)):
        at, start = rng.randrange(len(tokens) + 1), rng.randrange(len(other))
        tokens[at : at + rng.randint(0, 2)] = other[start : start + rng.randint(0, 6)]
    return tokens


def test_a_damaged_formula_is_read_or_refused():
    rng, count = random.Random(0), 0
    for _ in range(800):
        tokens = tidy(damaged(rng))
        try:
            count += Vocabulary([tokens]).read(tokens).formula.type == "formula"
        except Unread as error:
            assert error.message
    assert count > 80
