"""The tests that macros make, where their outcome does not depend on typesetting."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from functools import partial

from proofkit.read.latex.macros import NO_VALUE, TRUE, Macro, texts
from proofkit.read.latex.stream import Stream
from proofkit.read.latex.tokens import Tokens

Macros = Mapping[str, Macro]

_NO_CONDITIONALS = frozenset(
    r"\iff \ifthenelse \iftoggle \ifbool \ifdef \ifundef \ifcsdef \ifcsundef \ifdefempty \ifstrequal \ifblank"
    r" \ifstrempty \ifnumcomp \ifboolexpr \ifnumequal \ifdefstring".split()
)
_UNDEFINED = ("\\undefined", "\\@undefined")


def opens_conditional(text: str, macros: Macros) -> bool:
    if text in macros:
        body = macros[text].body
        return len(body) == 1 and opens_conditional(body[0], {})
    return text.startswith("\\if") and text not in _NO_CONDITIONALS


def outcome(test: str, stream: Stream, macros: Macros) -> bool | None:
    """Of one of TeX's `\\if...`, or `None` if it cannot be told. Takes the operands that it knows of."""
    if test in ("\\iftrue", "\\ifmmode", "\\iffalse"):
        return test != "\\iffalse"
    if test == "\\ifdefined" and stream.rest:
        return stream.rest.pop().text in macros
    if test == "\\ifx" and len(stream.rest) > 1:
        first, second = stream.rest.pop().text, stream.rest.pop().text
        if first in _UNDEFINED or second in _UNDEFINED:
            return first not in macros and second not in macros
        return macros.get(first, first) == macros.get(second, second)
    if test == "\\if" and stream.peek() == "0":
        stream.rest.pop()
        return False if stream.peek() in (" ", "\\par") else None
    return _compared(stream, macros) if test == "\\ifnum" else None


def _compared(stream: Stream, macros: Macros) -> bool | None:
    """Of two numerals, each of which may be a macro."""
    said = ""
    for count, token in enumerate(reversed(stream.rest[-20:])):
        part = "".join(macros[token.text].body) if token.text in macros else token.text
        if not part.isdigit() and (found := re.fullmatch(r" *([0-9]{1,9}) *([<=>]) *([0-9]{1,9})", said)):
            del stream.rest[-count:]
            return found[2] == "<=>"[1 + (int(found[1]) > int(found[3])) - (int(found[1]) < int(found[3]))]
        said += part
    return None


def skip_branch(stream: Stream, macros: Macros, *, to_else: bool) -> str | None:
    """Drops tokens up to the matching `\\fi`, or `\\else` if that is wanted, and says which came, if any."""
    depth, previous = 0, ""
    for position in range(len(stream.rest) - 1, -1, -1):
        text = stream.rest[position].text
        if depth == 0 and (text == "\\fi" or (to_else and text == "\\else")):
            del stream.rest[position:]
            return text
        depth += (opens_conditional(text, macros) and previous != "\\newif") - (text == "\\fi")
        previous = text
    return None


def _plain(tokens: Tokens) -> str:
    return "".join(texts(tokens)).strip()


def _ifthen(stream: Stream, macros: Macros) -> bool | None:
    test = Stream(stream.argument())
    if test.accept("\\isempty"):
        result = not test.name()
    elif test.accept("\\equal"):
        sides = test.argument(), test.argument()
        if all(sides) and any(token.text in macros for side in sides for token in side):
            return None
        result = _plain(sides[0]) == _plain(sides[1])
    else:
        return None
    test.skip_spaces()
    return None if test.rest else result


def _unknown(operands: int, stream: Stream, _: Macros) -> None:
    for _operand in range(operands):
        stream.argument()


_UNKNOWN = {
    1: r"\iftoggle \nottoggle \ifbool \notbool \ifdef \ifundef \ifcsdef \ifcsundef \ifdefempty \ifboolexpr"
    r" \IfFileExists \@ifpackageloaded \@ifclassloaded \IfPackageLoadedTF \IfClassLoadedTF",
    2: r"\ifnumequal \ifnumgreater \ifnumless \ifdefstring \ifdefequal \IfStrEq \IfEq \@ifpackagewith",
    3: r"\ifnumcomp",
}
# Commands that take a test and then their branches: the test, and which branches follow.
Test = Callable[[Stream, Macros], bool | None]
_XPARSE: dict[str, Test] = {
    "\\IfNoValue": lambda stream, _: stream.name() == NO_VALUE,
    "\\IfValue": lambda stream, _: stream.name() != NO_VALUE,
    "\\IfBoolean": lambda stream, _: stream.name() == TRUE,
    "\\IfBlank": lambda stream, _: not stream.name(),
}
CHOICES: dict[str, tuple[Test, str]] = {
    **{name + branches: (test, branches) for name, test in _XPARSE.items() for branches in ("TF", "T", "F")},
    **{name: (partial(_unknown, count), "TF") for count, names in _UNKNOWN.items() for name in names.split()},
    "\\DeclareOption": (partial(_unknown, 1), "T"),
    "\\ifthenelse": (_ifthen, "TF"),
    "\\ifstrempty": (lambda stream, _: not stream.argument(), "TF"),
    "\\ifblank": (lambda stream, _: not stream.name(), "TF"),
    "\\notblank": (lambda stream, _: bool(stream.name()), "TF"),
    "\\ifstrequal": (lambda stream, _: stream.name() == stream.name(), "TF"),
    "\\@ifundefined": (lambda stream, macros: "\\" + stream.name() not in macros, "TF"),
}
