"""What LaTeX's commands and the usual names of operators stand for."""

from __future__ import annotations

import re


def _commands(names: str) -> frozenset[str]:
    return frozenset(f"\\{name}" for name in names.split())


def _spellings(table: dict[str, str]) -> dict[str, str]:
    return {other: usual for usual, others in table.items() for other in others.split()}


def upright(word: str) -> str:
    return rf"\mathrm{{{word}}}"


LETTERS = _commands(
    "alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa varkappa lambda mu nu xi "
    "pi varpi rho varrho sigma varsigma tau upsilon phi varphi chi psi omega Gamma Delta Theta Lambda Xi Pi "
    "Sigma Upsilon Phi Psi Omega varGamma varDelta varTheta varLambda varSigma varPhi varPsi varOmega "
    "ell hbar imath jmath aleph wp nabla partial emptyset"
)
NAMED = _commands(
    "log ln lg exp sin cos tan cot sec csc sinh cosh tanh coth arcsin arccos arctan det dim ker deg gcd Pr "
    "arg Re Im"
)
BIG = _commands(
    "sum prod int iint iiint oint max min sup inf lim limsup liminf argmax argmin bigcup bigcap bigoplus "
    "bigotimes bigvee bigwedge"
)
FONTS = _spellings(
    {
        r"\mathbf": r"\mathbf \boldsymbol \bm \pmb \textbf \mathbold \mathbfit \symbf",
        r"\mathbb": r"\mathbb \mathbbm \mathds \Bbb \mathbbold",
        r"\mathcal": r"\mathcal",
        r"\mathscr": r"\mathscr",
        r"\mathfrak": r"\mathfrak",
        r"\mathrm": r"\mathrm \operatorname \text \textnormal \textup \mathsf \textsf \mathtt \textsc",
        r"\mathit": r"\mathit \textit \mathnormal \emph",
    }
)
ACCENTS = _spellings({r"\hat": r"\widehat", r"\tilde": r"\widetilde", r"\bar": r"\overline"}) | {
    accent: accent for accent in _commands("hat tilde bar underline dot ddot check breve vec mathring")
}
SYNONYMS = _spellings(
    {
        r"\le": r"\leq \leqslant \leqq",
        r"\ge": r"\geq \geqslant \geqq",
        r"\ne": r"\neq",
        "<": r"\lt",
        ">": r"\gt",
        "=": r"\coloneqq \eqqcolon \triangleq",
        r"\preceq": r"\preccurlyeq",
        r"\succeq": r"\succcurlyeq",
        r"\implies": r"\Rightarrow \Longrightarrow",
        r"\iff": r"\Leftrightarrow \Longleftrightarrow",
        r"\to": r"\rightarrow \longrightarrow",
        r"\dots": r"\ldots \cdots \dotsc \dotsb \dotsm \hdots",
        r"\top": r"\intercal",
        "*": r"\ast \star",
        "'": r"\prime",
        ":": r"\colon",
        "[": r"\lbrack",
        "]": r"\rbrack",
        r"\neg": r"\lnot",
        r"\setminus": r"\backslash \smallsetminus",
        r"\emptyset": r"\varnothing",
        r"\frac": r"\sfrac \cfrac",
        r"\binom": r"\dbinom \tbinom",
    }
)
# Words in `\text` that belong to the formula.
PHRASES = {
    "and": r"\land",
    "or": r"\lor",
    "if": r"\if",
    "when": r"\if",
    "otherwise": r"\otherwise",
    "else": r"\otherwise",
    **dict.fromkeys(("for", "for all", "for any", "for each", "for every"), r"\forall"),
    **dict.fromkeys(("s.t", "such that"), ":"),
}

ORDERS = {"=": "==", "<": "<", ">": ">", r"\le": "<=", r"\ge": ">=", r"\ne": "!="}
LOEWNER = _commands("preceq succeq prec succ")
RELATIONS = frozenset(ORDERS) | LOEWNER
RELATIONS |= _commands(
    "in notin ni subset subseteq subsetneq supset supseteq sim simeq approx cong equiv propto lesssim gtrsim "
    "asymp ll gg to uparrow downarrow nearrow searrow leftarrow gets perp"
)
LOOSE = _commands("cup cap setminus wedge vee mapsto oplus pm mp bmod mod")  # they bind less than a sum
TIMES = frozenset({r"\cdot", r"\times", "/", "*"}) | _commands("div otimes odot circ bullet")
FENCES = {
    "(": (")", "]"),
    "[": ("]", ")"),
    r"\{": (r"\}",),
    r"\langle": (r"\rangle",),
    r"\lfloor": (r"\rfloor",),
    r"\lceil": (r"\rceil",),
    r"\lvert": (r"\rvert", "|"),
    r"\lVert": (r"\rVert", r"\|"),
    r"\llbracket": (r"\rrbracket",),
}
OTHER_SIGNS = frozenset("+-,;:!'.|&") | {r"\|", r"\\", r"\#", r"\%"}
OTHER_SIGNS |= _commands(
    "mid parallel implies iff land lor neg forall exists dots vdots ddots top bot dagger sharp flat diamond"
)
SIGNS = RELATIONS | LOOSE | TIMES | OTHER_SIGNS | {*FENCES, *(c for cs in FENCES.values() for c in cs)}
MARKS = frozenset({"'", "*", "+", "-", r"\circ", r"\sharp", r"\flat", r"\diamond", r"\perp", r"\bot"})

# Functions of one number, by their names in goals.
ELEMENTARY = {
    upright(written): name
    for written, name in _spellings(
        {"log": "ln", "asin": "arcsin", "acos": "arccos", "atan": "arctan", "sign": "sgn", "relu": "ReLU"}
        | {name: name for name in "exp sin cos tan sinh cosh tanh erf".split()}
    ).items()
} | {upright(name): name for name in ("log", "lg", "sign", "relu")}
OF_MATRICES = {
    upright(written): name
    for written, name in _spellings({"trace": "tr Tr trace Trace", "det": "det", "diag": "diag Diag"}).items()
}
MEANS = _spellings(
    {
        "E": r"\mathbb{E} \mathrm{E} \mathbf{E} \mathrm{Exp}",
        "Pr": r"\mathbb{P} \mathrm{Pr} \mathrm{P} \mathrm{Prob} \mathbf{Pr}",
        "Var": r"\mathrm{Var} \mathrm{var} \mathbb{V} \mathbf{Var}",
        "Cov": r"\mathrm{Cov} \mathrm{cov} \mathbf{Cov}",
    }
)
LAWS = _spellings(
    {
        "gaussian": r"N \mathcal{N} \mathrm{N} \mathrm{Normal}",
        "uniform": r"U \mathcal{U} \mathrm{U} \mathrm{Unif} \mathrm{Uniform}",
        "bernoulli": r"\mathrm{Ber} \mathrm{Bern} \mathrm{Bernoulli}",
        "poisson": r"\mathrm{Poi} \mathrm{Poiss} \mathrm{Poisson}",
    }
)
INDICATORS = frozenset({r"\mathbb{1}", r"\mathbf{1}", r"\mathbb{I}", r"\mathrm{1}", r"\mathrm{Ind}"})
IDENTITIES = frozenset({"I", r"\mathbf{I}", r"\mathrm{I}", r"\mathrm{Id}", r"\mathbb{I}"})
ORDERS_OF_GROWTH = frozenset(
    {"O", "o", r"\Theta", r"\Omega", r"\mathcal{O}", r"\mathrm{O}", r"\tilde{O}", r"\tilde{\mathcal{O}}"}
)
VAGUE = frozenset({r"\pm", r"\mp", *map(upright, ("const", "const.", "constant", "poly", "polylog"))})
MATRICES = frozenset({"matrix", "pmatrix", "bmatrix", "vmatrix", "smallmatrix", "array"})
COUNTERS = frozenset({*"ijklmn", r"\ell"})
NUMBER_SETS = {rf"\{font}{{{name}}}": name for font in ("mathbb", "mathbf") for name in "RNZ"}
# Names that authors also type without a backslash.
BARE_WORD = re.compile(
    r"(Var|Cov|var|cov|sinh|cosh|tanh?|max|min|det|diag|rank|sign|Pr|Tr|tr|ln|KL|TV)(?=[(\[]|\\left|\\[bB]ig)"
    r"|(log|exp|sin|cos)(?=[^A-Za-z]|[nxy](?![a-z]))|ln(?=\\frac)"  # but not in `cost` or `logit`
    r"|MSE|[RTE]SS|SS[ERT]|ELBO|OPT|ALG|SNR"
)
