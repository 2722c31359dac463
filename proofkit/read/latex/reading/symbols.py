"""Turns a letter with its scripts into a symbol, and what cannot be interpreted into an atom.

A symbol's text is a key such as `V^{\\pi}_{#}(@)`, with `#` for each index and `@` for each argument.
"""

from __future__ import annotations

from collections.abc import Container, Iterator, Sequence
from contextlib import contextmanager
from itertools import count

from . import signs
from .syntax import NOTHING, Node, Unread, quoted, scripted, scripts, spelled, walk
from .usage import Usage, head_of, is_transposition, linear_parts, look

ATOM = "?"  # with which the key of an atom begins

GRADIENT, HESSIAN = r"\nabla ", r"\nabla^{2} "  # before the key of a function


def is_atom(node: Node) -> bool:
    return node.kind == "symbol" and node.text.startswith(ATOM)


class Symbols:
    """`declared` holds the keys of a declared proof, in which nothing is guessed and nothing is opaque."""

    def __init__(self, usage: Usage, declared: Container[str] | None = None) -> None:
        self.usage, self.declared = usage, declared
        self.bound: list[Node] = []
        self.scalars: list[Node] = []  # those of them that have no entries
        self.sources: dict[str, Node] = {}  # of the atoms
        self.serials = count(1)

    def value(self, node: Node) -> Node:
        raise NotImplementedError

    @contextmanager
    def binding(self, variables: Sequence[Node], are_scalars: bool = False) -> Iterator[None]:
        before = len(self.bound), len(self.scalars)
        self.bound += variables
        self.scalars += (variable for variable in variables if are_scalars or variable in self.usage.whole)
        try:
            yield
        finally:
            del self.bound[before[0] :], self.scalars[before[1] :]

    def is_bound(self, letter: str) -> bool:
        return any(scripts(variable)[0].text == letter for variable in self.bound)

    def is_index(self, letter: str) -> bool:
        return letter in self.usage.index_letters or letter in self.usage.bound or self.is_bound(letter)

    def template(self, node: Node) -> tuple[str, list[Node]]:
        """How it is written, with a place for each variable that may be bound around it."""
        found: list[Node] = []

        def place(letter: str) -> str:
            if not (letter in self.usage.index_letters or Node("letter", letter) in self.bound):
                return letter
            if (symbol := Node("symbol", letter)) in found:
                return f"%{found.index(symbol)}"
            found.append(symbol)
            return "#"

        text = spelled(node, place)
        others = [v for v in self.bound if v.kind == "script" and v.args[0].text in node.letters]
        others = [Node("symbol", spelled(variable)) for variable in others]
        return text + "[#]" * len(others), found + others

    def atom(self, node: Node, error: Unread) -> Node:
        """A function of which nothing is known, of every bound variable and index that it mentions."""
        if self.declared is not None or node.kind == "sign":
            raise error
        text, args = self.template(node)
        is_vague = any(part.text in signs.VAGUE or _is_growth(part) for part in walk(node))
        key = f"{ATOM}{next(self.serials) if is_vague else ''} {text}"  # no two O(n) are the same number
        self.sources.setdefault(key, node)
        return Node("symbol", key, tuple(args))

    def symbol(self, node: Node, arguments: Sequence[Node] = (), suffix: str = "") -> Node:
        """All of its scripts are part of it."""
        base, below, above = scripts(node)
        if self.declared is not None:
            return self._declared_symbol(node, arguments, suffix)
        if node in self.usage.names:
            return Node("symbol", spelled(node) + suffix, tuple(arguments))
        has_numerals = self.key(base, below, above, "all")[0] + suffix in self.usage.families
        key, indices = self.key(base, below, above, "numerals" if has_numerals else "letters")
        if "#" in key and not has_numerals:
            key, indices = self.key(base, below, above, "numerals")
        for variable in self.bound:  # it may be a part of one, or its value at some point
            is_entry = below.kind == "number" and below.text != "0" and variable not in self.scalars
            is_part = variable == base and node != base and (indices or above or is_entry)
            if is_part or (arguments and variable in (base, node, scripted(base, below, NOTHING))):
                key, indices = key + "[#]", [*indices, Node("symbol", spelled(variable))]
        return Node("symbol", key + suffix, (*indices, *arguments))

    def _declared_symbol(self, node: Node, arguments: Sequence[Node], suffix: str) -> Node:
        assert self.declared is not None
        base, below, above = scripts(node)
        name = spelled(node)
        if node in self.bound or (
            name + suffix in self.declared and not any(map(self.is_bound, node.letters))
        ):
            return Node("symbol", name + suffix, tuple(arguments))
        for places in ("letters", "numerals", "all"):
            key, indices = self.key(base, below, above, places)
            if key + suffix in self.declared:
                break
        return Node("symbol", key + suffix, (*indices, *arguments))

    def key(self, base: Node, below: Node, above: Node, places: str) -> tuple[str, list[Node]]:
        indices: list[Node] = []

        def script(part: Node, is_raised: bool = False) -> str:
            if part.kind == "list":
                return ",".join(script(arg) for arg in part.args)
            if part.is_fence("(") and part.args[0].kind != "chain":
                return f"({script(part.args[0])})"
            if part.kind == "product" and len(part.args) <= 3 and all(map(self._is_place, part.args)):
                return ",".join(script(arg) for arg in part.args)
            is_numeral = part.kind == "number" and places != "letters" and not is_raised
            if (
                is_numeral
                or self._is_place(part)
                or (places == "all" and self.declared is not None and part.letters)
            ):
                indices.append(self.value(part))
                return "#"
            text, letters = self.template(part)
            indices.extend(letters)
            return text

        key = base.text + (f"_{{{script(below)}}}" if below else "")
        return key + (f"^{{{script(above, base.text not in self.usage.raised)}}}" if above else ""), indices

    def _is_place(self, part: Node) -> bool:
        symbols = linear_parts(part)
        if not symbols:
            return False
        if part.kind == "product" and part.args[0].kind != "number":
            return False
        return all(s in self.usage.whole or self.is_index(scripts(s)[0].text) for s in symbols)

    def split_exponent(self, node: Node) -> tuple[Node, Node]:
        """A letter with the scripts that belong to it, and the exponent if its superscript is one."""
        base, below, above = scripts(node)
        if above and self._is_exponent(base, below, above):
            return scripted(base, below, NOTHING), above
        return node, NOTHING

    def _is_exponent(self, base: Node, below: Node, above: Node) -> bool:
        if self.declared is not None:
            if above.is_fence("(") and above.args[0].kind in ("letter", "number"):
                return False  # nobody brackets such an exponent
            try:
                names = (scripted(base, script, above) for script in (below, NOTHING))  # it may be an entry
                return all(self.symbol(name).text not in self.declared for name in names)
            except Unread:
                return True
        if is_transposition(above) or above.text == "T" or (base.text == "e" and not below):
            return True
        if base.text in self.usage.raised or above.kind in ("row", "list", "sign", "chain", "split"):
            return is_inverse_transposition(above)
        if above.is_fence("("):
            return above.args[0].kind != "list" and linear_parts(above.args[0]) is None
        if head := head_of(above):
            is_policy = above.text == r"\pi" or look(head[0]).is_word or above in self.usage.arrays
            is_policy |= (
                look(head[0]).is_capital and look(base.text).is_capital and above not in self.usage.whole
            )
            return not is_policy and (self.usage.is_number(above) or bool(scripts(above)[2]))
        return above.kind != "product" or len(above.args) < 3 or not all(map(head_of, above.args))

    def variable(self, node: Node) -> Node:
        """One that a sum or a quantifier binds."""
        found = self.symbol(node)
        if found.args or not head_of(node):
            raise Unread(f"{quoted(node)} cannot be a bound variable")
        return found


def is_inverse_transposition(above: Node) -> bool:
    parts = above.args
    if above.kind == "row":
        return [part.text for part in parts] == ["-", r"\top"]
    return above.kind == "sum" and above.text == "-" and is_transposition(parts[0])


def _is_growth(node: Node) -> bool:
    pairs = zip(node.args, node.args[1:], strict=False) if node.kind == "product" else ()
    return any(scripts(a)[0].text in signs.ORDERS_OF_GROWTH and scripts(b)[0].is_fence("(") for a, b in pairs)
