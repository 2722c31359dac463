"""From tokens to rows of letters, numerals and signs, in which a command holds its arguments."""

from __future__ import annotations

import re
from collections.abc import Sequence

from . import signs
from .syntax import DOTS, INFINITY, NOTHING, Node, Unread, quoted

MAX_DEPTH = 40

_SIZE = re.compile(r"\\(left|right|middle|[bB]igg?[lrm]?)")
_SIDED = {
    "l": {"|": r"\lvert", r"\|": r"\lVert", "<": r"\langle"},
    "r": {"|": r"\rvert", r"\|": r"\rVert", ">": r"\rangle"},
    "m": {"|": r"\mid", r"\|": r"\parallel", r"\lvert": r"\mid", r"\rvert": r"\mid"},
}
_IGNORED = frozenset({" ", "~", r"\,", r"\;", r"\!", r"\:", "\\ ", r"\quad", r"\qquad", r"\limits"})
_TERM = re.compile(r"(III?|IV|\*\*|\\star)\)")  # the name of a term, after its `(`
_UNSEEN = Node("sign", r"\left.")
_NEGATED = {"=": r"\ne", r"\in": r"\notin"}
_BIG_WORDS = {signs.upright(name[1:]): name for name in signs.BIG}


def row(items: Sequence[Node]) -> Node:
    return Node("row", "", tuple(items))


def laid_out(tokens: Sequence[str]) -> Node:
    return _Layout(tokens, 0).row()


class _Layout:
    def __init__(self, tokens: Sequence[str], depth: int) -> None:
        if depth > MAX_DEPTH:
            raise Unread(f"the formula is nested more than {MAX_DEPTH} deep")
        self.tokens, self.at, self.depth = tokens, 0, depth

    def inner(self, tokens: Sequence[str]) -> Node:
        return _Layout(tokens, self.depth + 1).row()

    def peek(self) -> str:
        while self.at < len(self.tokens) and self.tokens[self.at] in _IGNORED:
            self.at += 1
        return self.tokens[self.at] if self.at < len(self.tokens) else ""

    def take(self) -> str:
        if not (token := self.peek()):
            raise Unread(f"something is missing after `{self.tokens[-1]}`")
        self.at += 1
        return token

    def until(self, opener: str, closer: str) -> Sequence[str]:
        start, depth = self.at, 1
        while depth:
            if self.at == len(self.tokens):
                raise Unread(f"`{opener}` is not closed")
            depth += (self.tokens[self.at] == opener) - (self.tokens[self.at] == closer)
            self.at += 1
        return self.tokens[start : self.at - 1]

    def argument(self) -> Sequence[str]:
        token = self.take()
        start = self.at - 1
        if token == "{":
            return self.until("{", "}")
        for _ in range(2 if token == r"\frac" else token in signs.FONTS or token in signs.ACCENTS):
            self.argument()
        return self.tokens[start : self.at]

    def row(self) -> Node:
        items: list[Node] = []
        while self.peek():
            if self.peek() == "{":
                self.group(items)
            else:
                items += self.item()
        return row(_merged(_evaluations(items)))

    def group(self, items: list[Node]) -> None:
        """Braces are not printed, so they must not be what keeps a sum together."""
        inside = self.inner(self.argument())
        after = signs.SYNONYMS.get(self.peek(), self.peek())
        is_term = (not items or _is_break(items[-1].text) and items[-1].text != "-") and _is_break(after)
        if not is_term and _is_sum(inside.args):
            raise Unread(f"{quoted(inside)} is grouped by braces alone, which are not printed")
        items += inside.args

    def item(self) -> list[Node]:
        token = self.take()
        token = signs.SYNONYMS.get(token, token)
        if token.isascii() and token.isdigit() or (token == "." and self.peek().isdigit()):
            return [self.numeral(token)]
        if token.isascii() and token.isalpha():
            return [self.plain_letter(token)]
        if token in signs.LETTERS:
            return [Node("letter", token)]
        if token in ("^", "_"):
            return [Node(token, token, (self.inner(self.argument()),))]
        if token == "(" and (name := _TERM.match(self.ahead(4))):
            self.at += 2 if name[1][0] == "\\" else len(name[0])
            return [_term(name[1])]
        if token in signs.SIGNS:
            return [Node("sign", token)]
        if token in signs.NAMED:
            return [Node("letter", signs.upright(token[1:]))]
        if token in signs.BIG:
            return [Node("operator", token)]
        if _SIZE.fullmatch(token):
            return self.delimiter(token)
        if token in signs.FONTS:
            return self.styled(signs.FONTS[token])
        return self.command(token)

    def numeral(self, text: str) -> Node:
        while found := re.match(r"[0-9]" if "." in text else r"\.?[0-9]", self.ahead(2)):
            text, self.at = text + found[0], self.at + len(found[0])
        if re.match(r"e-?[0-9]", self.ahead(3)):
            raise Unread(
                f"`{text}{self.ahead(3)}` may be a numeral with an exponent; write `\\cdot 10^{{...}}`"
            )
        whole, point, rest = text.partition(".")
        return Node("number", (whole.lstrip("0") or "0") + point + rest)

    def ahead(self, count: int) -> str:
        return "".join(self.tokens[self.at : self.at + count])

    def plain_letter(self, token: str) -> Node:
        if found := signs.BARE_WORD.match(token + self.ahead(5)):
            self.at += len(found[0]) - 1
            return _word(found[0])
        return Node("letter", token)

    def delimiter(self, size: str) -> list[Node]:
        token = self.take()
        token = signs.SYNONYMS.get(token, token)
        side = {r"\left": "l", r"\right": "r", r"\middle": "m"}.get(size, size[-1])
        if token not in signs.SIGNS:
            raise Unread(f"`{token}` is not a bracket")
        if token in ("|", r"\|") and side not in _SIDED:  # a size tells a bar from those inside it
            return [Node("sign", token, (Node("size", "", (Node(size),)),))]
        if token == ".":
            return [_UNSEEN] * (side == "l")
        return [Node("sign", _SIDED.get(side, {}).get(token, token))]

    def styled(self, font: str) -> list[Node]:
        if self.peek() == "*":
            self.take()
        tokens = self.argument()
        text = "".join(" " if token in _IGNORED else token for token in tokens if token not in "{}").strip()
        if font in (r"\mathrm", r"\mathit") and text.strip(" .,") in signs.PHRASES:
            return [Node("sign", signs.PHRASES[text.strip(" .,")])]
        if font == r"\mathrm" and re.fullmatch(r"[A-Za-z][A-Za-z0-9.-]*|arg m(ax|in)", text):
            return [_word(text.replace(" ", ""))]
        if re.fullmatch(r"[A-Za-z]{2,}", text) and (font == r"\mathit" or signs.BARE_WORD.match(text + "(")):
            return [_word(text)]
        if font == r"\mathrm" and (name := re.fullmatch(r"\(([IV]{1,3}|[A-Z]\d?)\)", text)):
            return [_term(name[1])]
        if font in (r"\mathrm", r"\mathit") and re.search(r"[A-Za-z] +[A-Za-z]|^\(", text):
            return [Node("sign", rf"\text{{{text}}}")]
        return [_in_font(font, item) for item in self.inner(tokens).args]

    def command(self, token: str) -> list[Node]:
        match token:
            case r"\infty":
                return [INFINITY]
            case r"\frac" | r"\binom":
                return [Node("command", token, (self.inner(self.argument()), self.inner(self.argument())))]
            case r"\sqrt":
                degree = self.inner(self.until("[", "]")) if self.peek() == "[" and self.take() else NOTHING
                return [Node("command", token, (self.inner(self.argument()), *[degree] * bool(degree)))]
            case r"\not" if self.peek() in _NEGATED:
                return [Node("sign", _NEGATED[self.take()])]
            case r"\substack":
                return [*self.inner(["," if t == r"\\" else t for t in self.argument()]).args]
            case r"\begin":
                return self.grid()
            case _ if token in signs.ACCENTS:
                return _accented(signs.ACCENTS[token], self.inner(self.argument()))
        raise Unread(f"`{token}` is not known" if token[0] == "\\" else f"`{token}` was not expected")

    def grid(self) -> list[Node]:
        name = "".join(self.argument()).rstrip("*")
        if name == "array":
            self.argument()
        items = self.inner(self.until(r"\begin", r"\end")).args
        self.argument()
        lines = (line for line in _cut(items, r"\\") if line)
        rows = tuple(Node("cells", "", tuple(map(row, _cut(line, "&")))) for line in lines)
        return [Node("grid", "cases" if name.endswith("cases") else name, rows)]


def _cut(items: Sequence[Node], sign: str) -> list[list[Node]]:
    parts: list[list[Node]] = [[]]
    for item in items:
        if item.is_sign(sign):
            parts.append([])
        else:
            parts[-1].append(item)
    return parts


def _word(word: str) -> Node:
    name = signs.upright(word)
    return Node("operator", _BIG_WORDS[name]) if name in _BIG_WORDS else Node("letter", name)


def _term(name: str) -> Node:
    return _word("term" + {"**": "Stars", r"\star": "Star"}.get(name, name))


def _in_font(font: str, item: Node) -> Node:
    if item.kind == "letter" and (accent := re.fullmatch(r"(\\\w+)\{(.*)\}", item.text)):
        if accent[1] in signs.ACCENTS:  # either order prints the same
            return Node("letter", f"{accent[1]}{{{_in_font(font, Node('letter', accent[2])).text}}}")
        return item if font in (accent[1], r"\mathrm") else Node("letter", f"{font}{{{item.text}}}")
    is_styled = item.kind == "letter" or (item.text == "1" and font in (r"\mathbf", r"\mathbb"))
    return Node("letter", f"{font}{{{item.text}}}") if is_styled and font != r"\mathit" else item


def _accented(accent: str, inside: Node) -> list[Node]:
    first, *rest = inside.args or (NOTHING,)
    if first.kind == "letter" and all(item.kind == "_" for item in rest):
        return [Node("letter", f"{accent}{{{first.text}}}"), *rest]
    return [Node("command", accent, (inside,))]


def _is_break(token: str) -> bool:
    closers = (")", "]", r"\}", r"\right", "}")
    return token in ("", "+", "-", ",", "(", "[", r"\{", *closers) or token in signs.RELATIONS


def _is_sum(items: Sequence[Node]) -> bool:
    depth = 0
    for position, item in enumerate(items):
        if item.kind == "sign":
            depth += (item.text in signs.FENCES) - any(item.text == c[0] for c in signs.FENCES.values())
            if item.text in "+-" and position and not depth and not items[0].is_sign("|", r"\|"):
                return True
    return False


def _evaluations(items: list[Node]) -> list[Node]:
    """`\\left. F \\right|_a^b` as `[F]_a^b`. Any other `\\left.` only goes on from a broken line."""
    opened: list[int] = []
    for at, item in enumerate(items):
        if item == _UNSEEN or item.is_sign(r"\lvert"):
            opened.append(at)
        elif item.is_sign(r"\rvert") and opened and items[start := opened.pop()] == _UNSEEN:
            is_evaluated = [after.kind for after in items[at + 1 : at + 2]] in (["_"], ["^"])
            items[start], items[at] = (
                (Node("sign", "["), Node("sign", "]")) if is_evaluated else (_UNSEEN, item)
            )
    return [item for item in items if item != _UNSEEN]


def _merged(items: list[Node]) -> list[Node]:
    """Signs that are typed as several tokens."""
    merged: list[Node] = []
    for item in items:
        last = merged[-1] if merged else NOTHING
        if item.is_sign(".", r"\cdot") and merged[-2:] == [item, item]:
            merged[-2:] = [DOTS]
        elif item.is_sign("=") and last.is_sign(":"):
            merged[-1] = item
        elif (
            item.kind == "operator" and item.text in (r"\max", r"\min") and last.text == signs.upright("arg")
        ):
            merged[-1] = Node("operator", r"\arg" + item.text[1:])
        else:
            merged.append(item)
    return merged
