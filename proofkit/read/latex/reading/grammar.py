"""Parses a formula as far as that needs no sorts. What stands side by side stays a `product` for now."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import pairwise

from . import signs
from .layout import MAX_DEPTH, laid_out
from .syntax import DOTS, NOTHING, Node, Unread, factors, listed, product, quoted, scripted, scripts, walk

MAX_TOKENS = 4_000

_BARS = {"|": r"\lvert \rvert", r"\|": r"\lVert \rVert"}
_SEPARATORS = (r"\mid", r"\parallel", "|", r"\|", ";", ":")
_OPERATOR_LETTERS = {r"\Sigma": r"\sum", r"\Pi": r"\prod", r"\cup": r"\bigcup", r"\cap": r"\bigcap"}
_QUANTIFIERS = (r"\forall", r"\exists")


@lru_cache(maxsize=20_000)
def _parsed(tokens: tuple[str, ...]) -> Node | str:
    try:
        if len(tokens) > MAX_TOKENS:
            raise Unread(f"the formula has more than {MAX_TOKENS} tokens")
        items = list(laid_out(tokens).args)
        while items and items[-1].is_sign(",", ".", ";"):
            items.pop()
        return _Parser(items).whole()
    except Unread as error:
        return error.message
    except RecursionError:
        return "the formula is nested too deeply"


def parse(tokens: tuple[str, ...]) -> Node:
    found = _parsed(tokens)
    if isinstance(found, str):
        raise Unread(found)
    return found


def _lenient(row: Node) -> Node:
    """A script or a cell may be any mark at all, such as `\\le t`."""
    try:
        return _Parser(row.args).whole() if row.args else NOTHING
    except Unread:
        return row


def bound_by(below: Node) -> list[Node]:
    """The variables that the subscript of a sum or a maximum introduces."""
    if below.kind == "split":
        return bound_by(below.args[0])
    found: list[Node] = []
    for part in listed(below):
        if part.kind != "chain":
            is_value = any(earlier.kind == "chain" for earlier in below.args) and DOTS in below.args
            found += [] if is_value else listed(part.args[0]) if part.is_fence("(") else [part]
        elif len(part.args) > 2:
            found += part.args[1:-1]
        elif (base := scripts(part.args[0])[0]).is_fence("(", r"\lVert", r"\lvert"):
            found += listed(base.args[0])
        elif part.args[0].kind in ("letter", "script"):
            found.append(part.args[0])
        elif part.args[0].kind == "number":
            found.append(part.args[1])
    return [*dict.fromkeys(v for v in found if scripts(v)[0].kind == "letter")]


def _indices(big: Node) -> set[str]:
    return {scripts(variable)[0].text for variable in bound_by(big.args[0])}


def is_free(letters: set[str], node: Node) -> bool:
    if node.kind == "big":
        letters = letters - _indices(node)
    if letters.isdisjoint(node.letters):
        return False
    return node.kind == "letter" or any(is_free(letters, arg) for arg in node.args)


def _sum(terms: Sequence[tuple[str, Node]]) -> Node:
    if len(terms) == 1 and terms[0][0] == "+":
        return terms[0][1]
    return Node("sum", "".join(sign for sign, _ in terms), tuple(term for _, term in terms))


def _widened(term: Node, later: list[tuple[str, Node]]) -> Node:
    """A sum ends at `+`, unless its index is still in use. It takes those terms out of `later`."""
    *before, big = factors(term)
    if big.kind != "big":
        return term
    body = big.args[2]
    if "int" in big.text:
        return _up_to_differential(term, later)
    using = [n for n, (_, other) in enumerate(later) if is_free(_indices(big), other)]
    count = using[-1] + 1 if using else 0
    taken, later[:] = later[:count], later[count:]
    if any(other == body for _, other in taken):
        raise Unread(f"it is not clear where `{big.text}` ends; use brackets")
    body = _widened(body, taken if using else later)
    return product((*before, Node("big", big.text, (*big.args[:2], _sum([("+", body), *taken])))))


def differential(parts: Sequence[Node]) -> tuple[int, int] | None:
    """Where the first `dx` or `d\\mu(x)` begins and ends."""
    for letter in (signs.upright("d"), "d"):
        for at, (part, after) in enumerate(zip(parts, parts[1:], strict=False)):
            if part == Node("letter", letter) and scripts(after)[0].kind == "letter":
                return at, at + 2 + (at + 2 < len(parts) and parts[at + 2].is_fence("("))
    return None


def _with_differential_last(body: tuple[Node, ...]) -> tuple[Node, ...]:
    """`\\frac{dx}{x}` as `\\frac{1}{x} dx`."""
    top = factors(body[-1].args[0]) if body[-1].text == r"\frac" else ()
    if differential(top) != (len(top) - 2, len(top)) or differential(factors(body[-1].args[1])):
        return body
    rest = product(top[:-2] or (Node("number", "1"),))
    return *body[:-1], Node("command", r"\frac", (rest, body[-1].args[1])), *top[-2:]


def _up_to_differential(term: Node, later: list[tuple[str, Node]]) -> Node:
    *before, big = factors(term)
    ends = [
        n
        for n, (_, other) in enumerate(later)
        if differential(factors(other)) or factors(other)[-1].kind == "big"
    ]
    if differential(factors(big.args[2])) or not ends or not differential(factors(later[ends[0]][1])):
        return term
    *taken, (sign, last) = later[: ends[0] + 1]
    del later[: ends[0] + 1]
    end = (differential(factors(last)) or (0, 0))[1]
    body = _sum([("+", big.args[2]), *taken, (sign, product(factors(last)[:end]))])
    return product((*before, Node("big", big.text, (*big.args[:2], body)), *factors(last)[end:]))


class _Parser:
    def __init__(self, items: Sequence[Node]) -> None:
        self.items, self.at, self.depth = items, 0, 0
        self.bar = NOTHING  # the bar that would close the innermost bracket
        self.no_fence: set[int] = set()  # the bars that are known to open nothing

    @property
    def next(self) -> Node:
        return self.items[self.at] if self.at < len(self.items) else NOTHING

    def take(self) -> Node:
        self.at += 1
        return self.items[self.at - 1]

    def unexpected(self) -> Unread:
        if self.next:
            return Unread(f"{quoted(self.next)} was not expected")
        return Unread(f"something is missing after {quoted(self.items[-1])}" if self.items else "it is empty")

    def whole(self) -> Node:
        found = self.statement()
        if self.next:
            raise self.unexpected()
        return found

    def infix(
        self, kind: str, operators: Sequence[str] | frozenset[str], operand: Callable[[], Node]
    ) -> Node:
        parts, between = [operand()], []
        while self.next.kind == "sign" and self.next.text in operators and not self.closes():
            between.append(self.take().text)
            if between[-1] == "|" and self.next.is_sign("|"):
                between[-1] += self.take().text
            if between[-1] == "," and self.next.is_sign(r"\forall", r"\land"):
                if self.next.is_sign(r"\forall"):
                    between.pop()
                    break
                self.take()
            parts.append(operand())
        return Node(kind, " ".join(between) * (kind != "list"), tuple(parts)) if between else parts[0]

    def closes(self) -> bool:
        return bool(self.bar) and self.next == self.bar

    def statement(self) -> Node:
        found = self.infix("split", _SEPARATORS, self.implication)
        while self.next.is_sign(r"\forall", r"\if"):
            if self.take().text == r"\if":
                found = Node("binary", r"\implies", (self.commas(), found))
            else:
                found = Node("quantified", r"\forall", (self.commas(), found))
        return found

    def quantified(self) -> Node:
        """After a comma, the variables end with the first that is given a range."""
        quantifier, parts = self.take().text, [self.chain()]
        while self.next.is_sign(","):
            self.take()
            is_range = self.next == DOTS or parts[-1] == DOTS or self.items[self.at + 1 :][1:2] == [DOTS]
            following = self.items[self.at + 1] if self.at + 1 < len(self.items) else NOTHING
            is_variable = parts[-1].kind != "chain" and following.is_sign(",", ":", r"\in")
            if not (is_range or is_variable):
                break
            parts.append(self.chain())
        if self.next.is_sign(":", ".", ";"):
            self.take()
        variables = parts[0] if len(parts) == 1 else Node("list", "", tuple(parts))
        return Node("quantified", quantifier, (variables, self.statement()))

    def implication(self) -> Node:
        return self.infix("binary", (r"\implies", r"\iff"), self.commas)

    def commas(self) -> Node:
        return self.infix("list", (",",), lambda: self.infix("binary", (r"\land", r"\lor"), self.chain))

    def chain(self) -> Node:
        if self.next.is_sign(*_QUANTIFIERS):
            return self.quantified()
        if self.next.is_sign(r"\neg"):
            return Node("command", self.take().text, (self.chain(),))
        return self.infix("chain", signs.RELATIONS, self.loose)

    def loose(self) -> Node:
        found = self.infix("binary", signs.LOOSE, self.sum)
        for before, after in pairwise(found.args if found.kind == "binary" else ()):
            big = factors(before)[-1]
            if big.kind == "big" and (differential(factors(after)) or is_free(_indices(big), after)):
                raise Unread(f"it is not clear where `{big.text}` ends; use brackets")
        return found

    def sum(self) -> Node:
        if self.depth > MAX_DEPTH:
            raise Unread(f"the formula is nested more than {MAX_DEPTH} deep")
        terms: list[tuple[str, Node]] = []
        while not terms or self.next.is_sign("+", "-"):
            sign = self.take().text if self.next.is_sign("+", "-") else "+"
            terms.append((sign, self.negated() if terms and self.next.is_sign("-") else self.product()))
        found = []
        while terms:
            sign, term = terms.pop(0)
            found.append((sign, _widened(term, terms)))
        return _sum(found)

    def negated(self) -> Node:
        self.take()
        return Node("sum", "-", (self.product(),))

    def product(self) -> Node:
        if self.next.is_sign(r"\cdot"):  # it holds the place of an argument
            return self.take()
        parts = [*self.factors()]
        while True:
            if self.next.kind == "sign" and self.next.text in signs.TIMES:
                parts.append(self.take())
                parts += [self.negated()] if self.next.is_sign("-") else self.factors()
            elif self.next.is_sign(*_BARS):
                if self.closes() or not (fence := self.attempted_bars()):
                    break
                parts.append(fence)
            elif self.next and (self.next.kind != "sign" or self.next.text in (*signs.FENCES, DOTS.text)):
                parts += self.factors()
            else:
                break
        return product(tuple(parts))

    def attempted_bars(self) -> Node:
        """After an operand, a bar may also mean `given`."""
        start, bar, depth = self.at, self.bar, self.depth
        if start in self.no_fence:
            return NOTHING
        try:
            fence = self.scripts(self.fence())
        except Unread:
            self.no_fence.add(start)
            self.at, self.bar, self.depth = start, bar, depth
            return NOTHING
        if self.items[start + 1].is_sign("+", "-") and self.items[start] in self.items[:start]:
            raise Unread("the bars can be paired in two ways; write `\\lvert` and `\\rvert`")
        return fence

    def factors(self) -> Sequence[Node]:
        item = self.next
        if item.kind == "operator" or self._is_operator_letter():
            return self.big()
        if item.is_sign(*signs.FENCES, *_BARS):
            return [self.scripts(self.fence())]
        if item.kind in ("nothing", "^", "_") or (item.kind == "sign" and item != DOTS):
            raise self.unexpected()
        self.take()
        if item.kind == "command":
            item = Node("command", item.text, tuple(_Parser(arg.args).whole() for arg in item.args))
        elif item.kind == "grid":
            rows = (Node("cells", "", tuple(map(_cell, line.args))) for line in item.args)
            item = Node("grid", item.text, tuple(rows))
        return [self.scripts(item)]

    def _is_operator_letter(self) -> bool:
        """Some authors type `\\Sigma_{i=1}^n` for a sum, and `\\Pi_i \\exp` for a product."""
        letter, below, after = (*self.items[self.at : self.at + 3], NOTHING, NOTHING, NOTHING)[:3]
        if letter.text not in _OPERATOR_LETTERS or below.kind != "_":
            return False
        is_before_number = after.text in (r"\mathbb{E}", r"\mathbb{P}", *signs.ELEMENTARY)
        is_before_number |= [item.text for item in self.items[self.at + 2 : self.at + 4]] == ["(", "1"]
        has_range = any(item.is_sign("=", r"\in") for item in below.args[0].args)
        return (
            has_range
            or letter.kind == "sign"
            or (letter.text == r"\Pi" and is_before_number and below.letters <= {*"ijk"})
        )

    def big(self) -> Sequence[Node]:
        name = self.take().text
        name = _OPERATOR_LETTERS.get(name, name)
        _, below, above = scripts(self.scripts(Node("operator", name), is_limit=True))
        if name in (r"\max", r"\min") and not below and self.next.is_sign("(", "[", r"\{"):
            return [scripted(Node("letter", signs.upright(name[1:])), NOTHING, above)]
        body = factors(self.negated() if self.next.is_sign("-") else self.product())
        if name in (r"\sum", r"\prod") and not below:
            below = _only_counter(body)
        elif name in (r"\sum", r"\prod") and below.kind == "number" and (counter := _only_counter(body)):
            below = Node("chain", "=", (counter, below))
        elif name == r"\int" and not differential(body):
            body = _with_differential_last(body)
        big = Node("big", name, (below, above, NOTHING))
        end = len(body) if name == r"\sum" or "int" in name else _reach(big, body)
        if name == r"\int" and (found := differential(body)) and found[0]:
            end = found[1]
        return [Node("big", name, (below, above, product(body[:end]))), *body[end:]]

    def fence(self) -> Node:
        opener, outer = self.take(), self.bar
        closers = signs.FENCES.get(opener.text, ())
        self.bar = opener if opener.text in _BARS else NOTHING
        if opener.text in (r"\lvert", r"\lVert"):
            self.bar = Node("sign", closers[1])
            self.bar = NOTHING if Node("sign", closers[0]) in self.items[self.at :] else self.bar
        self.depth += 1
        inside = self.statement()
        self.depth -= 1
        if not (self.closes() or self.next.is_sign(*closers)):
            raise self.unexpected() if self.next else Unread(f"`{opener.text}` is not closed")
        closer, self.bar = self.take().text, outer
        text = _BARS.get(opener.text) or f"{opener.text} {closer if opener.text in '([' else closers[0]}"
        if text == _BARS["|"] and inside.is_fence(r"\lvert"):
            return Node("fence", _BARS[r"\|"], inside.args)
        return Node("fence", text, (inside,))

    def scripts(self, base: Node, is_limit: bool = False) -> Node:
        below = above = NOTHING
        while self.next.kind in ("^", "_") or self.next.is_sign("'", "!"):
            item = self.take()
            inside = item.args[0].args if item.args else (item,)
            if item.is_sign("!"):
                base, below, above = Node("factorial", "!", (scripted(base, below, above),)), NOTHING, NOTHING
                continue
            if (below if item.kind == "_" else above) and inside:
                base, below, above = scripted(base, below, above), NOTHING, NOTHING
            if item.kind == "_":
                below = _lenient(item.args[0])
                continue
            while inside and base.kind == "letter" and not is_limit and _is_mark(inside):
                mark = inside[0].text
                base, inside = (
                    Node("letter", base.text + (mark if mark == "'" else f"^{{{mark}}}")),
                    inside[1:],
                )
            above = _lenient(Node("row", "", inside)) if inside else above
        return scripted(base, below, above)


def _is_mark(items: Sequence[Node]) -> bool:
    """Whether a superscript begins with what is part of a name, as in `x^*`."""
    first = items[0]
    return first.is_sign("'", "*") or (len(items) == 1 and first.is_sign(*signs.MARKS))


def _cell(cell: Node) -> Node:
    items = [item for item in cell.args if not item.is_sign(r"\if", r"\forall")]
    while items and items[-1].is_sign(",", ".", ";"):
        items.pop()
    return _lenient(Node("row", "", tuple(items)))


def _only_counter(body: Sequence[Node]) -> Node:
    """The index of `\\sum x_i`. In `\\sum p_i(x)` it may as well be x."""
    whole = product(tuple(body))
    families = [part for part in walk(whole) if part.kind == "script" and part.args[0].kind == "letter"]
    counters = {letter for part in families for letter in part.args[1].letters} & {*signs.COUNTERS, "t"}
    is_applied = any(
        before in families and scripts(after)[0].is_fence("(") and scripts(after)[0].args[0].kind != "sum"
        for part in walk(whole)
        for before, after in pairwise(factors(part))
    )
    is_nested = any(part.kind == "big" for part in walk(whole))
    is_clear = len(counters) == 1 and counters <= {*"ijk"} and not is_applied and not is_nested
    return Node("letter", counters.pop()) if is_clear else NOTHING


def _reach(big: Node, body: Sequence[Node]) -> int:
    """A product or a maximum ends at a sign or another such operator, if its index is not used again."""
    for end in range(1, len(body)):
        is_break = body[end].kind in ("big", "sign") and body[end - 1].kind != "sign"
        before, after = (is_free(_indices(big), product(tuple(part))) for part in (body[:end], body[end:]))
        if is_break and before and not after:
            if big.text == r"\prod" and body[end].is_sign("/") and body[end + 1].kind != "big":
                raise Unread("it is not clear whether the division is inside `\\prod`; use brackets")
            return end
    return len(body)
