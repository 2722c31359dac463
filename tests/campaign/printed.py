"""Reads proofkit's printed mathematics back into Python, by the usual conventions of precedence."""

import itertools
import re
import unicodedata

_TOKEN = re.compile(r"( ?)((?:Σ|Π|max|min)_\{|[0-9.]+|[⁰¹²³⁴-⁹]+|[a-zA-Zα-ω]+(?:_?[0-9]|[₀-₉])*′*|.)")
_RELATIONS = {"<": "<", "≤": "<=", "=": "==", "≠": "!=", "≥": ">=", ">": ">"}
_BIG = {"Σ_{": "sum", "Π_{": "prod", "max_{": "max", "min_{": "min"}
_COUNT = itertools.count()
_BRACKETS = {
    "|": ("abs", "|"),
    "‖": ("norm", "‖"),
    "⌊": ("floor", "⌋"),
    "⌈": ("ceil", "⌉"),
    "⟨": ("dot", "⟩"),
}
_NAMES = {"π": "pi", "e": "E", "Γ": "gamma", "B": "beta", "C": "binomial", "true": "True", "false": "False"}


class Ambiguous(Exception):
    """The text was cut short."""


class Reading:
    def __init__(self, text, names=()):
        """`names` gives the Python for each printed name that is not its own."""
        if "…" in text:
            raise Ambiguous
        self.names, self.open = _NAMES | dict(names), []
        self.tokens = [*_TOKEN.findall(text), ("", ""), ("", "")]
        self.python = self.formula()
        assert self.next == "", (text, self.tokens)

    @property
    def next(self):
        return self.tokens[0][1]

    @property
    def is_spaced(self):
        return bool(self.tokens[0][0])

    def take(self, *options):
        return self.tokens.pop(0)[1] if self.next in options else None

    def closed(self, text, bracket):
        assert self.take(bracket), (bracket, self.tokens)
        return text

    def formula(self):
        if quantifier := self.take("∀", "∃"):
            outer, name, loop = self.names, "all" if quantifier == "∀" else "any", self.loop()
            body, self.names = self.formula() if self.take(":") else True, outer
            return f"{name}({body} {loop})"
        left = self.joined("or", lambda: self.joined("and", self.negation))
        return f"implies({left}, {self.formula()})" if self.take("⟹") else left

    def joined(self, word, part):
        parts = [part()]
        while self.take(word):
            parts.append(part())
        return f" {word} ".join(parts)

    def negation(self):
        text = f"not {self.negation()}" if self.take("not") else self.total()
        while sign := self.take(*_RELATIONS):
            text += f" {_RELATIONS[sign]} {self.total()}"
        return text

    def loop(self):
        """The index hides whatever else has its name, from the end of its range on."""
        low = "0" if self.tokens[1][1] == "<" else self.closed(self.total(), "≤")
        name = self.closed(self.take(self.next), "<")
        index = f"index{next(_COUNT)}"
        text = f"for {index} in range({low}, {self.total()})"
        self.names = self.names | {name: index}
        while self.take(","):
            text += f" if ({self.formula()})"
        return text

    def total(self):
        text = f"-({self.product()})" if self.take("−") else self.product()
        while sign := self.take("+", "−"):
            text += f" {sign.replace('−', '-')} {self.product()}"
        return text

    def product(self):
        text = self.factor()
        while True:
            if self.take("/"):
                text += f"/{self.factor()}"
                assert not self.starts_factor(), "a/b c could be read either way"
            elif self.take("·") or self.starts_factor():
                text += f"*{self.factor()}"
            else:
                return text

    def starts_factor(self):
        if self.next in self.open:  # bars do not nest
            return False
        is_word = self.next in ("and", "or", "if", "else")
        return not is_word and bool(re.match(r"[a-zA-Z0-9α-ωΓΣΠ(√⌊⌈⟨|‖]", self.next))

    def factor(self):
        if big := self.take(*_BIG):
            outer = self.names
            loop, inner, self.names = self.closed(self.loop(), "}"), self.product(), outer
            # A maximum over two indices needs only one pair of them.
            if big[0] == "m" and isinstance(self.last, tuple) and self.last[:2] == (big, inner):
                inner, loop = "item", f"{loop} for item in ({self.last[2]} {self.last[3]})"
            self.last = big, f"{_BIG[big]}({inner} {loop})", inner, loop
            return self.last[1]
        if self.take("√"):
            return f"sqrt({self.atom()})"
        base = self.atom()
        if re.match("[⁰¹²³⁴-⁹]", self.next):
            return f"({base}**{unicodedata.normalize('NFKC', self.take(self.next))})"
        return f"({base}**{self.atom()})" if self.take("^") else base

    last = None

    def listed(self, bracket):
        parts = [self.formula()]
        while self.take(","):
            parts.append(self.formula())
        return self.closed(parts, bracket)

    def atom(self):
        token = self.take(self.next)
        if token in _BRACKETS:
            name, closing = _BRACKETS[token]
            self.open.append(closing)
            parts = self.listed(closing)
            self.open.pop()
            return f"{name}({', '.join(parts)})"
        if token == "(":
            inner = self.formula()
            if self.take("if"):
                inner += f" if {self.closed(self.formula(), 'else')} else {self.formula()}"
            return self.closed(f"({inner})", ")") if self.tokens[1][1] != "!" else self.factorial(inner)
        name = self.names.get(token, token.replace("′", "_"))
        if not self.is_spaced and not name[0].isdigit() and self.take("("):
            return f"{name}({', '.join(self.listed(')'))})"
        return name + "".join(f"[{index}]" for index in self.listed("]")) if self.take("[") else name

    def factorial(self, inner):
        return self.closed(self.closed(f"factorial({inner})", ")"), "!")


def statement(text, symbols):
    """The sorts, hypotheses and claim of a printed statement, the last two as Python with no names left.

    `symbols` gives the Python name of each printed one.
    """
    text, _, where = text.partition(",  where ")
    opening, _, claim = text.rpartition(":  ")
    sorts, _, hypotheses = opening.removeprefix("For ").replace("If ", " with ").partition(" with ")
    meanings = [re.split(" = | ⟺ ", meaning, maxsplit=1) for meaning in where.split("; ") if meaning]
    declared = [
        (name, sort.partition(" ∈ ")[2])
        for sort in filter(None, sorts.split("; "))
        for name in sort.partition(" ∈ ")[0].split(", ")
    ]
    printed = [name for name, _ in (*declared, *meanings)]
    assert len(set(printed)) == len(printed), f"two things have one name in {text}"
    names = {name: symbols[name] for name, _ in declared}
    for _ in meanings:  # one may mention another
        names |= {name: f"({Reading(meaning, names).python})" for name, meaning in meanings}
    conditions = [Reading(h, names).python for h in hypotheses.split("; ") if h]
    return {symbols[name]: sort for name, sort in declared}, conditions, Reading(claim, names).python
