"""Reads proofkit's printed mathematics back into Python, by the usual conventions of precedence."""

import re
import unicodedata

_TOKEN = re.compile(r"( ?)((?:Σ|Π|max|min)_\{|[0-9.]+|[⁰¹²³⁴-⁹]+|[a-zA-Z]+[′″]*|.)")
_RELATIONS = {"<": "<", "≤": "<=", "=": "==", "≠": "!=", "≥": ">=", ">": ">"}
_BIG = {"Σ_{": "sum", "Π_{": "prod", "max_{": "max", "min_{": "min"}
_BRACKETS = {
    "|": ("abs", "|"),
    "‖": ("norm", "‖"),
    "⌊": ("floor", "⌋"),
    "⌈": ("ceil", "⌉"),
    "⟨": ("dot", "⟩"),
}
_NAMES = {"π": "pi", "e": "E", "Γ": "gamma", "B": "beta", "C": "binomial", "true": "True", "false": "False"}


class Ambiguous(Exception):
    """As in |2||x| − 1||, where a bar could open or close."""


class Reading:
    def __init__(self, text):
        if re.search(r"(?<![\w.])\d+\|[|(]|…", text):
            raise Ambiguous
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
            name, loop = "all" if quantifier == "∀" else "any", self.loop()
            return f"{name}({self.formula() if self.take(':') else True} {loop})"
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
        index = self.total()
        low, index = (index, self.total()) if self.take("≤") else ("0", index)
        self.closed("", "<")
        text = f"for {index} in range({low}, {self.total()})"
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
                assert not self.starts_factor(text), "a/b c could be read either way"
            elif self.take("·") or self.starts_factor(text):
                text += f"*{self.factor()}"
            else:
                return text

    def starts_factor(self, before):
        if self.next in ("|", "‖") and not self.is_spaced:  # it closes, unless it follows a coefficient
            space, after = self.tokens[1]
            return before[-1].isdigit() and not space and bool(re.match(r"[a-zA-Z0-9πΓΣΠ−√⌊⌈⟨‖]", after))
        is_word = self.next in ("and", "or", "if", "else")
        return not is_word and bool(re.match(r"[a-zA-Z0-9πΓΣΠ(√⌊⌈⟨|‖]", self.next))

    def factor(self):
        if big := self.take(*_BIG):
            loop, inner = self.closed(self.loop(), "}"), self.product()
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
            return f"{name}({', '.join(self.listed(closing))})"
        if token == "(":
            inner = self.formula()
            if self.take("if"):
                inner += f" if {self.closed(self.formula(), 'else')} else {self.formula()}"
            return self.closed(f"({inner})", ")") if self.tokens[1][1] != "!" else self.factorial(inner)
        name = _NAMES.get(token, token.replace("′", "_").replace("″", "__"))
        if not self.is_spaced and not name[0].isdigit() and self.take("("):
            return f"{name}({', '.join(self.listed(')'))})"
        return name + "".join(f"[{index}]" for index in self.listed("]")) if self.take("[") else name

    def factorial(self, inner):
        return self.closed(self.closed(f"factorial({inner})", ")"), "!")
