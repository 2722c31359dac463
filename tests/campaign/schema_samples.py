"""Random arguments for each axiom schema. A schema that is missing here fails its test."""

from kernel_samples import NAMES, Writer, read

from proofkit.kernel.normal import polynomial
from proofkit.terms.term import node, num, substitute, var
from proofkit.terms.text import parse

K, M, T = NAMES["k"], NAMES["m"], var("t")
INDEX = var("i", True, serial=1)
TOLERANCES = {"distribution": (0.01,)}  # the model has 400 quantiles


def _one_of(rng, texts, **names):
    return parse(rng.choice(texts.split(";")), NAMES | {"t": T} | names)


def _fold(rng, *ops):
    loop, scope = Writer(rng).loop(1, ())
    body = rng.choice(["{}", "{}", "abs({})", "0*{}"]).format(Writer(rng).number(1, scope))
    return read(f"{rng.choice(ops)}({body} {loop})")


def _plain_fold(rng):
    body = _one_of(rng, "i;i*x + 1;a[i];1/i", i=INDEX)
    return node(rng.choice(["sum", "prod"]), INDEX, _limit(rng), _limit(rng), read("True"), body)


def _limit(rng):
    return _one_of(rng, "0;k;m;n;x;m/2;-1")


def _term(rng):
    return _one_of(rng, "0;1;-1;k;m;x;y;k + 1")


# Calculus, in the variable t. Poles and kinks lie at multiples of 1/2.

_PIECES = (
    "t;-t;t**2;t**3;1;1/t;1/(t - 1);1/t**2;abs(t);relu(t - 1/2);exp(t);sin(t);atan(t);log(t);sqrt(t);t/t"
)


def _curve(rng):
    first, second = _one_of(rng, f"{_PIECES};floor(t);sign(t);asin(t)"), _one_of(rng, f"{_PIECES};k")
    return rng.choice(
        [first, first, node("neg", first), node("add", first, second), node("mul", first, second)]
    )


def _ends(rng):
    return [_one_of(rng, "-1;0;0;1/2;1;k"), _one_of(rng, "0;1/2;1;2;2;m/2")]


def _integrals(rng):
    ends = _ends(rng)
    return [node("integral", T, *ends, _one_of(rng, f"{_PIECES};floor(t);sign(t)")) for _ in range(2)]


def _integral_sign(rng):
    f, g = _integrals(rng)
    return [f, _term(rng), _term(rng), f, _term(rng), g]


def _antiderivative(rng):
    pairs = ["2*t;t**2", "1/t;log(t)", "1/t;log(abs(t))", "1/t**2;-1/t", "sign(t);abs(t)", "0;floor(t)"]
    pairs += ["cos(t);sin(t)", "cos(t);-sin(t)", "1/(1 + t**2);-atan(1/t)", "exp(k*t);exp(k*t)/k"]
    slope, function = (_one_of(rng, text) for text in rng.choice(pairs).split(";"))
    return [node("integral", T, *_ends(rng), slope), T, function]


def _substitution(rng):
    function, ends = _one_of(rng, "2*t;t + 1;t**2;-t;-1/t;t**3;abs(t);t + floor(t)"), _ends(rng)
    limits = [substitute(function, {T: end}) for end in ends]
    return [node("integral", T, *limits, _one_of(rng, "t;t**2;1;sin(t)")), T, function, *ends]


def _on_box(rng):
    curve, x = substitute(_curve(rng), {T: NAMES["x"]}), NAMES["x"]
    limits = [node("le", num(rng.randint(-2, 0)), x), node("le", x, num(rng.randint(1, 3)))]
    above = polynomial(node("add", curve, num(rng.randrange(4)))).term
    return [num(2000), node(rng.choice(["gt", "ge"]), above, num(0)), *limits[: rng.randint(1, 2)]]


# Averages over finitely many outcomes.


def _toss(rng):
    return node("bernoulli", _one_of(rng, "1/3;1/2;1;0;x;m/3"))


def _rows(rng):
    return node("iid", _one_of(rng, "m;m;2"), _toss(rng))


def _average(rng, law, op=None, **names):
    """Entries may be out of range."""
    u = var("u", shape=law.args[:1] if law.op in ("iid", "sphere") else ())
    texts = (
        "u[0];u[k];u[0]*u[1] - u[k];sum(u[j] for j in range(m));u[u[0]]"
        if u.data.shape
        else "u;x*u;1/u;1 - u"
    )
    body = node(rng.choice(["add", "mul"]), _one_of(rng, texts, u=u), _one_of(rng, f"{texts};1;i", u=u, i=K))
    body = substitute(body, {K: names.get("k", K)})
    op = op or rng.choice(["prob", "expect"])
    return node(op, u, law, node(rng.choice(["gt", "le"]), body, _term(rng)) if op == "prob" else body)


def _combination(rng, law):
    first, second = (_average(rng, law) for _ in range(2))
    joined = node(rng.choice(["add", "sub", "mul"]), node("mul", _term(rng), first), second)
    return polynomial(node("add", joined, _term(rng))).term


def claim_about_averages(rng):
    law = rng.choice([_toss, _rows])(rng)
    right = rng.choice([_term(rng), _term(rng), _average(rng, law)])
    return node(rng.choice(["le", "le", "ge", "ge", "eq", "lt"]), _average(rng, law), right)


def _expectation(rng):
    law = rng.choice([_toss, _rows])(rng)
    return [_combination(rng, law), law]


def _cover(rng):
    law = rng.choice([_toss, _rows])(rng)
    return [num(rng.randrange(3)), *(_average(rng, law, "prob") for _ in range(rng.randint(1, 3)))]


def _dominated_mean(rng):
    total, law = _expectation(rng)
    return [_average(rng, law, "expect"), total]


def _exchange(rng):
    inner = _average(rng, rng.choice([_toss, _rows])(rng), "prob")
    return [node("expect", NAMES["y"], _toss(rng), inner)]


def _distribution(rng):
    name = rng.choice(["uniform", "gaussian", "exponential"])
    return [node(name, *(_term(rng) for _ in range(1 + (name != "exponential")))), _term(rng)]


ARGUMENTS = {
    "sum_sign": lambda rng: [_fold(rng, "sum")],
    "sum_positive": lambda rng: [_fold(rng, "sum")],
    "sum_zero": lambda rng: [_fold(rng, "sum")],
    "count": lambda rng: [INDEX, _limit(rng), _limit(rng)],
    "empty": lambda rng: [rng.choice([_fold(rng, "sum", "prod"), _plain_fold(rng)])],
    "last_term": lambda rng: [_plain_fold(rng)],
    "split": lambda rng: [_fold(rng, "sum", "prod"), read(rng.choice(["0", "1", "k", "m", "x", "m/2"]))],
    "shift": lambda rng: [_fold(rng, "sum", "prod"), read(rng.choice(["1", "-2", "k", "x", "m/2"]))],
    "product_order": lambda rng: [
        fold := _fold(rng, "prod"),
        node("add", fold.args[4], read(rng.choice(["0", "1", "x"]))),
    ],
    "product_log": lambda rng: [_fold(rng, "prod")],
    "maximum": lambda rng: [_fold(rng, "max")],
    "indicator": lambda rng: [read(Writer(rng).formula(1))],
    "equals": lambda rng: [
        NAMES[rng.choice("xk")],
        read(rng.choice([Writer.number, Writer.formula])(Writer(rng), 2)),
        _term(rng),
        _term(rng),
    ],
    "induction": lambda rng: [
        K,
        _one_of(rng, "0;m;x;m/2"),
        _one_of(rng, "k >= x;k <= m;k*k >= n;k != n;floor(k) != k;2*k != 1;k == m"),
    ],
    "computed": lambda rng: [
        _one_of(rng, "1/3 < 1/2;pi < 3;exp(1) > 2.7;log(6) == log(2) + log(3);1/0 == 1")
    ],
    "integral_sign": _integral_sign,
    "dominated": _integrals,
    "continuous": lambda rng: _integrals(rng)[:1],
    "antiderivative": _antiderivative,
    "substitution": _substitution,
    "mean_value": lambda rng: [T, node(rng.choice(["gt", "ge"]), _curve(rng), read("0")), *_ends(rng)],
    "on_box": _on_box,
    "expectation": _expectation,
    "cover": _cover,
    "dominated_mean": _dominated_mean,
    "conditioning": lambda rng: [_average(rng, _rows(rng)), _term(rng), _term(rng), _term(rng)],
    "one_row": lambda rng: [_average(rng, _rows(rng)), _term(rng)],
    "marginal": lambda rng: [_average(rng, _toss(rng)), _limit(rng), _term(rng)],
    "independence": lambda rng: [_average(rng, _toss(rng), k=INDEX), _limit(rng), INDEX],
    "coin": lambda rng: rng.choice([[_average(rng, _toss(rng))], [_average(rng, _rows(rng)), _term(rng)]]),
    "distribution": _distribution,
    "antipodal": lambda rng: [_average(rng, node("sphere", read("1")))],
    "exchange": _exchange,
}
