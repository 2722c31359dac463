"""Macros: the ways to define one, and what a call of one is replaced by."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from proofkit.read.latex.stream import Stream
from proofkit.read.latex.tokens import Token, Tokens, tokenize

NO_VALUE, TRUE, FALSE = "\\NoValue", "\\BooleanTrue", "\\BooleanFalse"


def words(text: str) -> tuple[str, ...]:
    return texts(tokenize(text))


def texts(tokens: Sequence[Token]) -> tuple[str, ...]:
    return tuple(token.text for token in tokens)


class Parameter(NamedTuple):
    kind: str  # "plain", "optional", "flag", "until", or "prefix", which is no argument
    marks: tuple[str, ...] = ()
    default: tuple[str, ...] = (NO_VALUE,)


PLAIN, STAR, BRACKETS = Parameter("plain"), Parameter("flag", ("*",)), Parameter("optional", ("[", "]"))


@dataclass(frozen=True)
class Macro:
    body: tuple[str, ...]
    parameters: tuple[Parameter, ...] = ()
    alias: bool = False  # its body is what that command meant before any macro had its name

    def replacement(self, call: Token, stream: Stream) -> list[Token] | None:
        """Takes the arguments from the stream. `None` if they are not there."""
        arguments: list[Sequence[Token]] = []
        for kind, marks, default in self.parameters:
            found: Sequence[Token] | None
            if kind == "plain":
                found = stream.argument()
            elif kind == "optional":
                found = stream.optional(*marks)
                found = [Token(text, call.place) for text in default] if found is None else found
            elif kind == "flag":
                found = [Token(TRUE if stream.accept(marks[0]) else FALSE, call.place)]
            elif kind == "until":
                found = stream.until(*marks)
            else:
                found = () if all(stream.accept(mark) for mark in marks) else None
            if found is None:
                stream.push([token for taken in arguments for token in taken])
                return None
            if kind != "prefix":
                arguments.append(found)
        return self._filled(call, arguments)

    def _filled(self, call: Token, arguments: list[Sequence[Token]]) -> list[Token]:
        tokens: list[Token] = []
        body = iter(self.body)
        for text in body:
            if text == "#":
                text = next(body, "#")
                if text in _DIGITS[: len(arguments)]:
                    tokens += arguments[int(text) - 1]
                    continue
            tokens.append(Token(text, call.place))
        return tokens


_DIGITS = tuple("123456789")
_OF_TWO = frozenset(
    words(r"\frac\dfrac\tfrac\cfrac\nicefrac\sfrac\binom\dbinom\tbinom\overset\underset\stackrel")
)
_LONGEST_NUMERATOR = 2_000


def unknown(name: str) -> Macro:
    """It is defined, but as what cannot be told. So it stands for itself."""
    return Macro((name,), alias=True)


def awaits_argument(before: Sequence[Token]) -> bool:
    """Whether an argument of `\\frac` or its like comes next. TeX takes a macro there as a whole."""
    depth = taken = 0
    for token in islice(reversed(before), _LONGEST_NUMERATOR):
        if depth == 0 and token.text in _OF_TWO:
            return True
        if depth == 0 and token.text != " " and (taken := taken + 1) > 1:
            return False
        depth += (token.text == "}") - (token.text == "{")
        if depth < 0:
            return False
    return False


def latex_parameters(stream: Stream) -> tuple[Parameter, ...]:
    """`[2][default]`."""
    count = "".join(texts(stream.optional() or ())).strip()
    default = stream.optional()
    parameters = [PLAIN] * (int(count) if count in _DIGITS else 0)
    if default is not None and parameters:
        parameters[0] = BRACKETS._replace(default=texts(default))
    return tuple(parameters)


def key_values(tokens: Tokens) -> dict[str, tuple[str, ...]]:
    """`name={x}, text=y`."""
    stream, found = Stream([*tokens, *(token._replace(text=",") for token in tokens[-1:])]), {}
    while (key := stream.until("=")) is not None:
        found["".join(texts(key)).split(",")[-1].strip()] = texts(Stream(stream.until(",") or ()).argument())
    return found


def _command(stream: Stream) -> Macro:
    parameters = latex_parameters(stream)
    return Macro(texts(stream.argument()), parameters)


def _def(stream: Stream) -> Macro:
    pattern: list[list[str]] = [[]]
    while stream.peek() not in ("", "{", "}", "\\par"):
        text = stream.rest.pop().text
        if text == "#" and stream.peek() in _DIGITS:
            stream.rest.pop()
            pattern.append([])
        else:
            pattern[-1].append(text)
    prefix = tuple(text for text in pattern[0] if text != " ")
    parameters = [Parameter("until", tuple(marks)) if marks else PLAIN for marks in pattern[1:]]
    return Macro(texts(stream.argument()), (*([Parameter("prefix", prefix)] if prefix else []), *parameters))


def _document_command(stream: Stream) -> Macro | None:
    """xparse's `{s O{default} m}`."""
    letters, body = Stream(stream.argument()), texts(stream.argument())
    parameters = []
    while letters.rest:
        letter = letters.rest.pop().text
        if letter in (" ", "+", "!"):
            continue
        if letter in ("m", "s"):
            parameters.append(PLAIN if letter == "m" else STAR)
        elif letter == "t":
            parameters.append(Parameter("flag", (letters.name(),)))
        elif letter.lower() in ("o", "g", "d", "r"):
            marks = {"o": ("[", "]"), "g": ("{", "}")}.get(letter.lower()) or (letters.name(), letters.name())
            default = texts(letters.argument()) if letter.isupper() else (NO_VALUE,)
            parameters.append(Parameter("optional", marks, default))
        else:
            return None
    return Macro(body, tuple(parameters))


def _operator(stream: Stream) -> Macro:
    return Macro(("\\operatorname", "{", *texts(stream.argument()), "}"))


def _paired(stream: Stream, *, body: bool = False, around: bool = False) -> Macro:
    """mathtools' delimiters, which take a star or a size before their arguments."""
    parameters = latex_parameters(stream) if body else (PLAIN,)
    before: Tokens = stream.argument() if around else ()
    left, right = _delimiter(stream), _delimiter(stream)
    after: Tokens = stream.argument() if around else ()
    inside = list(texts(stream.argument())) if body else ["#", "1"]
    for position in range(1, len(inside)):
        if inside[position - 1] == "#" and inside[position] in _DIGITS:
            inside[position] = str(int(inside[position]) + 2)
    inside = ["\\middle" if text == "\\delimsize" else text for text in inside]
    whole = (*texts(before), "\\left", *left, *inside, "\\right", *right, *texts(after))
    return Macro(whole, (STAR, BRACKETS, *parameters))


def _delimiter(stream: Stream) -> tuple[str, ...]:
    return tuple(text for text in texts(stream.argument()) if text != " ") or (".",)


def _alphabet(stream: Stream) -> None:
    for _ in range(4):
        stream.argument()


# What reads the rest of a definition, once the name is taken. `None` leaves the name unknown.
DEFINERS: dict[str, Callable[[Stream], Macro | None]] = {
    **dict.fromkeys(words(r"\newcommand\renewcommand\providecommand\DeclareRobustCommand"), _command),
    **dict.fromkeys(words(r"\newrobustcmd\renewrobustcmd"), _command),
    **dict.fromkeys(words(r"\def\gdef\edef\xdef"), _def),
    **{f"\\{verb}DocumentCommand": _document_command for verb in ("New", "Renew", "Provide", "Declare")},
    "\\DeclareMathOperator": _operator,
    "\\DeclarePairedDelimiter": _paired,
    "\\DeclarePairedDelimiterX": lambda stream: _paired(stream, body=True),
    "\\DeclarePairedDelimiterXPP": lambda stream: _paired(stream, body=True, around=True),
    "\\DeclareMathAlphabet": _alphabet,
}
