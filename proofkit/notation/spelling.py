"""Spells a symbol's name in Unicode, and Unicode in LaTeX.

A name in LaTeX goes both ways, so only commands that are known here ever reach a document.
"""

from __future__ import annotations

import re
import string
import unicodedata
from functools import lru_cache

_GREEK = (
    "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho varsigma sigma tau "
    "upsilon varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega "
    "epsilon phi vartheta varrho varpi"
)
_SIGNS = (
    "le ge ne in notin subseteq subset cap cup setminus Longrightarrow Longleftrightarrow to forall exists "
    "times cdot infty approx pm langle rangle lfloor rfloor lceil rceil partial nabla ell dots emptyset int "
    "dagger perp parallel circ hbar"
)
_CHARS = {
    name: char
    for chars, names in (
        ("αβγδεζηθικλμνξπρςστυφχψωΓΔΘΛΞΠΣΥΦΨΩϵϕϑϱϖ", _GREEK),
        ("≤≥≠∈∉⊆⊂∩∪∖⟹⟺→∀∃×·∞≈±⟨⟩⌊⌋⌈⌉∂∇ℓ…∅∫†⊥∥∘ℏ", _SIGNS),
    )
    for char, name in zip(chars, names.split(), strict=True)
}
SYMBOLS = {char: f"\\{name} " for name, char in _CHARS.items()}
SYMBOLS |= {"↦": r"\mapsto ", "⪰": r"\succeq ", "≻": r"\succ ", "⊙": r"\odot ", "⁺": "^{+}", "⁻": "^{-}"}
SYMBOLS |= {"−": "-", "‖": r"\| ", "√": r"\surd ", "𝟙": r"\mathbf{1}", "µ": r"\mu "}
_CHARS |= {"ast": "*", "star": "*", "prime": "′", "top": "ᵀ", "|": "‖", "leq": "≤", "geq": "≥"}
_CHARS |= {word: word for word in ("max", "min", "sup", "inf", "log")} | dict.fromkeys(",;!", "")

_ACCENTS = dict(
    zip(
        "hat tilde bar breve dot ddot check vec acute grave".split(),
        "\u0302\u0303\u0304\u0306\u0307\u0308\u030c\u20d7\u0301\u0300",
        strict=True,
    )
)
ACCENTED = re.compile(rf"\{{*\\({'|'.join(_ACCENTS)})\{{")
_ACCENT_OF = {mark: name for name, mark in _ACCENTS.items()}
_FONTS = {
    "mathbf": "BOLD",
    "mathcal": "SCRIPT",
    "mathbb": "DOUBLE-STRUCK",
    "mathfrak": "FRAKTUR",
    "mathsf": "SANS-SERIF",
}
_SYNONYMS = {"widehat": "hat", "widetilde": "tilde", "overline": "bar", "mathscr": "mathcal"}
_SYNONYMS |= dict.fromkeys(("bm", "bold", "boldsymbol"), "mathbf") | {"cal": "mathcal"}
_UPRIGHT = ("mathrm", "mathit", "text", "textrm", "operatorname", "rm")

_GROUP = r"\{(?:[^{}]|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\})*\}"
_COMMAND = re.compile(r"\\([A-Za-z]+|.) *")
_ARGUMENT = re.compile(rf"{_GROUP}|\\[A-Za-z]+ *(?:{_GROUP})?|.")
_SCRIPT = re.compile(rf"(\^|__|_)({_GROUP}|(?:[^_^{{}}]|{_GROUP})+)")
_MODIFIED = re.compile(rf"(.+?)({'|'.join([*_ACCENTS, 'prime', 'bm', 'bold', 'cal'])})", re.IGNORECASE)
_SUFFIXES = {"prime": "′", "plus": "₊", "minus": "₋", "star": "*"}
SUBSCRIPTS = str.maketrans("0123456789+-", "₀₁₂₃₄₅₆₇₈₉₊₋")
SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def printable(text: str) -> str:
    """Without control characters, or those that reorder or hide text. Lines are kept."""
    return "".join(char if char.isprintable() or char == "\n" else " " for char in text)


def _lookup(*names: str) -> str | None:
    for name in names:
        try:
            return unicodedata.lookup(name)
        except KeyError:
            continue
    return None


def in_font(font: str, char: str) -> str:
    letter = re.sub("LATIN |GREEK |LETTER ", "", unicodedata.name(char, ""))
    return _lookup(f"MATHEMATICAL {font} {letter}", f"{font} {letter}") or char


# LaTeX has small letters only in some fonts.
SYMBOLS |= {
    styled: rf"\{command}{{{char}}}"
    for command, font in _FONTS.items()
    for char in (string.ascii_uppercase if command in ("mathcal", "mathbb") else string.ascii_letters)
    if (styled := in_font(font, char)) != char
} | {
    styled: rf"\boldsymbol{{\{name}}}"
    for name in _GREEK.split()
    if (styled := in_font("BOLD", _CHARS[name])) != _CHARS[name]
}


def _modified(command: str, text: str) -> str | None:
    command = _SYNONYMS.get(command, command)
    if command in _FONTS:
        return "".join(in_font(_FONTS[command], char) for char in text)
    if command in _ACCENTS:  # it goes on the letter, before any index
        return text[:1] + _ACCENTS[command] + text[1:]
    return text if command in _UPRIGHT else text + "′" if command == "prime" else None


def _greek(word: str) -> str:
    if len(word) < 2 or not (word.islower() or word.istitle()):
        return word
    case = "CAPITAL" if word[0].isupper() else "SMALL"
    spelling = {"lambda": "lamda", "lam": "lamda", "eps": "epsilon"}.get(word.lower(), word)
    return _lookup(f"GREEK {case} LETTER {spelling.removeprefix('var')}") or word


def _word(word: str) -> str:
    """As sympy reads it: theta, thetahat, xbar."""
    if word == "ell":
        return "ℓ"
    if (letter := _greek(word)) == word and (parts := _MODIFIED.fullmatch(word)):
        stem = _greek(parts[1])
        return (_modified(parts[2].lower(), stem) or word) if len(stem) == 1 else word
    return letter


def _commands(source: str) -> str:
    """A command that is not known stays as it is written."""
    text = ""
    while source:
        if command := _COMMAND.match(source):
            name, source = command[1], source[command.end() :]
            if name not in _CHARS and _modified(name, "") is not None and (inner := _ARGUMENT.match(source)):
                text, source = text + (_modified(name, from_latex(inner[0])) or ""), source[inner.end() :]
            else:
                text += _CHARS.get(name, command[0])
        elif group := re.match(_GROUP, source):
            inside = from_latex(group[0][1:-1])
            is_operand = re.search(r"\\[A-Za-z]+$|\}$", text)
            text, source = text + (f"{{{inside}}}" if is_operand else inside), source[group.end() :]
        else:
            text, source = text + source[0].replace("'", "′"), source[1:]
    return text


def _script(mark: str, text: str) -> str:
    if mark == "_" and re.fullmatch(r"[0-9]+|[-+]", text):
        return text.translate(SUBSCRIPTS)
    if mark == "_":
        return f"_{text}" if re.fullmatch("(?:[A-Za-z0-9]+|[α-ω])[′*]*", text) else f"_{{{text}}}"
    return text.translate(SUPERSCRIPTS) if re.fullmatch("[0-9]+|[*′ᵀ]+", text) else f"^{{{text}}}"


def _split(name: str) -> tuple[str, list[tuple[str, str]]]:
    """What comes before the indices, and each index with its mark."""
    head = re.match(rf"(?:[^_^{{}}]|{_GROUP})+", name)
    scripts = _SCRIPT.findall(name, head.end()) if head else []
    is_whole = head and head[0] + "".join(map("".join, scripts)) == name
    return (head[0], scripts) if head and is_whole else (name, [])


def from_latex(source: str) -> str:
    r"""\hat{\theta}_{t+1} as θ̂_{t+1}."""
    head, scripts = _split(source)
    return _commands(head) + "".join(_script(mark, _commands(text)) for mark, text in scripts)


@lru_cache(maxsize=4096)
def pretty_name(name: str) -> str:
    r"""eta1 as η₁, c_prime as c′, J_plus as J₊, x_hat and \hat{x} as x̂."""
    head, scripts = _split(name if name.startswith("_") else name.rstrip("_"))
    stem = head.rstrip(string.digits) or head
    text = _commands(_word(stem)) + head[len(stem) :].translate(SUBSCRIPTS)
    for mark, tail in scripts:
        if mark == "_" and tail in (*_ACCENTS, "cal") and len(_word(stem)) == 1:
            text = _modified(tail, text) or text
        else:
            text += (mark == "_" and _SUFFIXES.get(tail)) or _script(mark, _commands(_word(tail)))
    return "".join(char if char.isprintable() else "\ufffd" for char in text or name)


# A name is the user's text, so none of these may act as markup, in LaTeX or in what surrounds it.
_ESCAPES = {char: f"\\{char}" for char in "{}#%&_$"} | {
    "\\": r"\backslash ",
    "^": r"\wedge ",
    "~": r"\sim ",
    "<": "< ",
    "`": r"\prime ",
    "'": r"\prime ",
    " ": r"\ ",
}
_LOWERED, _RAISED, _MARKS = "₀₁₂₃₄₅₆₇₈₉₊₋ᵢⱼₖₙ", "⁰¹²³⁴⁵⁶⁷⁸⁹ⁿᵀ′″", "".join(_ACCENT_OF)
_TOKEN = re.compile(
    rf"(?P<marked>.[{_MARKS}]+)|(?P<word>[A-Za-z]{{2,}}(?:_[A-Za-z]+)*(?![{_MARKS}]))"
    rf"|(?P<low>[{_LOWERED}]+|_(?:[A-Za-z0-9]+|[α-ω])²?|_{_GROUP}|(?<=‖)∞)"
    rf"|(?P<high>[{_RAISED}]+|\^{_GROUP}|(?<=[\w}}{_MARKS}])\*)|(?P<sign> [-+−<>=≤≥≠∈⊆⟹⟺] )|(?s:.)"
)


def _char(char: str) -> str:
    if char in SYMBOLS or char in _ESCAPES:
        return SYMBOLS.get(char) or _ESCAPES[char]
    if not char.isprintable():
        return r"\ "
    return char if char.isascii() else rf"\text{{{char}}}"


def spelled(text: str) -> str:
    """Unicode notation, such as η₁ or ‖θ‖², as LaTeX."""
    result, scripts = "", {"low": "", "high": ""}

    def attached() -> str:
        marks = "".join(f"{mark}{{{s}}}" for mark, s in zip("_^", scripts.values(), strict=True) if s)
        scripts.update(low="", high="")
        return "{}" + marks if marks and not result else marks

    for token in _TOKEN.finditer(text):
        part, kind = token[0], token.lastgroup
        if kind in ("low", "high"):
            if part[0] in "_^":
                plain = part[2:-1] if part[1] == "{" else part[1:]
            else:
                plain = unicodedata.normalize("NFKC", part).replace("′", "'")
            scripts[kind] += r"\ast " if plain == "*" else spelled(plain)
            continue
        result += attached()
        if kind == "word":
            result += r"\mathrm{" + part.replace("_", r"\_") + "}"
        elif kind == "marked":
            accents = "".join(rf"\{_ACCENT_OF[mark]}{{" for mark in reversed(part[1:]))
            result += accents + _char(part[0]) + "}" * len(part[1:])
        else:
            result += f" {_char(part[1]).strip()} " if kind == "sign" else _char(part)
    return result + attached()


def squeezed(formula: str) -> str:
    """What two LaTeX formulas that look alike have in common."""
    return re.sub(r"[{} ]|(?<=\\)var|\\mathrm", "", formula)


@lru_cache(maxsize=4096)
def look(text: str) -> str:
    """What two names have in common that look alike, in a terminal or typeset."""
    return squeezed(spelled(unicodedata.normalize("NFD", text)))
