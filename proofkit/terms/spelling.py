"""Turns a formula as people type or paste it into a syntax tree, or says what is ambiguous about it.

Signs are replaced before Python parses the text, so `^` and `²` bind as `**` does. Names are hidden from
the parser, which would otherwise read `xⁿ` as `xn` and `ϵ` as `ε`.
"""

from __future__ import annotations

import ast
import keyword
import re
import unicodedata
import warnings
from bisect import bisect_right
from itertools import accumulate

from ..errors import InputError

MAX_LENGTH = 10_000
MAX_DIGITS = 4_000  # Python reads no longer whole numbers

_SPELLINGS = {
    "**": "^",
    "-": "−–",
    "*": "·⋅∙×∗",
    "/": "÷∕",
    "<=": "≤⩽≦",
    ">=": "≥⩾≧",
    "!=": "≠",
    "and": "∧",
    "or": "∨",
    "not": "¬",
}
_SIGNS = {sign: f" {python} " for python, signs in _SPELLINGS.items() for sign in signs}
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ"
_LOWERED = "₀₁₂₃₄₅₆₇₈₉"
_INVISIBLE = "\u200b\u2060\ufeff"
_NAME = rf"[^\W\d{_RAISED}{_LOWERED}](?:[^\W{_RAISED}]|[\u0300-\u036f])*"
_NUMBER = r"(?:[0-9][0-9_]*\.?[0-9_]*|\.[0-9][0-9_]*)(?:[eE][-+]?[0-9][0-9_]*)?"
_TOKEN = re.compile(
    rf"(?P<space>[\s{_INVISIBLE}]+|#[^\r\n]*)|(?P<raised>[{_RAISED}]+)|(?P<name>{_NAME})|(?P<number>{_NUMBER})|."
)
_HIDDEN = "_hidden_"

# Python would accept these, and perhaps not as they were meant.
_AMBIGUOUS = {
    rf"[{_RAISED}]\s*(\^|\*\*)|[{_RAISED}]\s+[{_RAISED}]": "a second power needs brackets, as in `(x²)^3`",
    rf"[{_RAISED}]\s*\(": "write `sin(x)²` for the power of a function, and `x²*(y)` for a product",
    rf"[{_RAISED[12:]}]{{2}}": "write this exponent with `^`, as in `x^(m*n)`",
    r"(\^|\*\*)\s*\{": "an exponent goes in round brackets, as in `x^(n + 1)`",
}
# Likely causes of a syntax error.
_CAUSES = {
    r"\\": "LaTeX is not read; write `<=`, `a/b`, `sqrt(x)`",
    r"=>|->|[⇒⟹→]": "write `implies(p, q)` for an implication, and `>=` for at least",
    r"=<": "at most is written `<=`",
    r"<>|~=|/=": "unequal is written `!=`",
    r"(?<![<>=!])=(?!=)|===": "equality is written `==`",
    r"&&": "write `and`",
    r"[|‖]": "write `abs(x)` for |x|, `norm(v)` for ‖v‖, and `or` between formulas",
    r"[\w)\]]\s*!(?!=[^=])": "write `factorial(n)`",
    r"!(?!=)": "write `not`",
    r"√": "write `sqrt(...)`, whose brackets show how far the root reaches",
    r"[∑∏∀∃]": "write `sum(... for i in range(n))`, and likewise `prod`, `all` and `any`",
    r"[\w)]['′’]": "a name has no prime; write `x_prime`",
}
_NO_PRODUCT = "a product needs its `*`, as in `2*x`, and a function its brackets, as in `log(x)`"


def is_name(text: str) -> bool:
    """Python's names, with `lambda` and `η₁`, and without any that ends in an exponent."""
    return (
        re.fullmatch(_NAME, text) is not None
        and re.sub(f"[{_LOWERED}]", "0", text).isidentifier()
        and (text == "lambda" or not keyword.iskeyword(text))
        and not any(unicodedata.decomposition(letter).startswith("<super>") for letter in text)
    )


def _quoted(text: str) -> str:
    text = " ".join(text.split()).encode(errors="backslashreplace").decode()
    return f"`{text if len(text) <= 80 else text[:77] + '...'}`"


def _python(token: re.Match[str]) -> str:
    text = token[0]
    if token.lastgroup == "space":
        return " "
    if token.lastgroup == "raised":
        return f" **({unicodedata.normalize('NFKC', text).replace('−', '-')})"
    if token.lastgroup == "number":
        if len(text) > MAX_DIGITS or len(text.lower().partition("e")[2]) > 9:
            raise InputError(f"the numeral {_quoted(text)} is too long")
        return f"{text} "  # so that `2j` and `0x1` are products that lack their sign
    if token.lastgroup == "name" and (text == "lambda" or text.startswith(_HIDDEN) or not text.isascii()):
        if not is_name(text):
            raise InputError(f"{_quoted(text)} is neither a name nor a number; write it in plain signs")
        return _HIDDEN + unicodedata.normalize("NFC", text).encode().hex()
    return _SIGNS.get(text, text)


def _cause(text: str, tokens: list[re.Match[str]], message: str) -> str:
    for pattern, cause in _CAUSES.items():
        if re.search(pattern, text):
            return cause
    kinds = "".join(
        "v" if token.lastgroup and (token[0] == "lambda" or not keyword.iskeyword(token[0])) else token[0][0]
        for token in tokens
        if token.lastgroup not in ("space", "raised")
    )
    return _NO_PRODUCT if re.search(r"[v)\]]v", kinds) and "character" not in message else message


def syntax(text: str) -> tuple[ast.expr, str]:
    """The tree, and the Python source to which its positions refer."""
    if len(text) > MAX_LENGTH:
        raise InputError(f"the formula is longer than {MAX_LENGTH} characters")
    for pattern, advice in _AMBIGUOUS.items():
        if re.search(pattern, text):
            raise InputError(f"{_quoted(text)} is ambiguous: {advice}")
    tokens = list(_TOKEN.finditer(text))
    pieces = ["", *map(_python, tokens)]
    padded = "".join(pieces)
    if not (source := padded.strip()):
        raise InputError("the formula is empty")
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source, mode="eval").body
    except SyntaxError as error:
        offset = (error.offset or len(source)) - 1 + len(padded) - len(padded.lstrip())
        token = tokens[min(bisect_right(list(accumulate(map(len, pieces))), offset), len(tokens)) - 1]
        cause = _cause(text, tokens, error.msg.partition(";")[0])
        raise InputError(f"syntax error at column {token.start() + 1} of {_quoted(text)}: {cause}") from None
    except (RecursionError, MemoryError, ValueError):
        raise InputError(f"{_quoted(text)} is nested too deeply or is not text") from None
    if isinstance(tree, ast.Tuple):
        raise InputError(
            f"{_quoted(text)} has a stray comma; join formulas with `and`, and write numbers as 1234.5"
        )
    for part in ast.walk(tree):
        if isinstance(part, ast.Starred):
            raise InputError(f"{_quoted(text)} has a `*` with nothing on its left")
        if isinstance(part, ast.Name) and part.id.startswith(_HIDDEN):
            part.id = bytes.fromhex(part.id.removeprefix(_HIDDEN)).decode()
    return tree, source
