"""Writes symbols in the language of goals, and collects the sorts of their variables."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from .lexicon import Lexicon, Shape
from .pieces import Binding, Piece, alike, call, minus, number, plus, size_mark
from .ranks import NUMBER, RANKS, arguments, slot
from .symbols import ATOM, GRADIENT, is_atom
from .syntax import INFINITY, Misfit, Node, Unread, numeral

SEED = "chance"  # what a random function takes as one more argument

_ENTRY = re.compile(r"(?P<letter>[^_]*)_\{(?P<places>#(,#){0,2}|[1-9])\}(?P<rest>(\^\{.*\})?)")


class Undeclared(Unread):
    def __init__(self, key: str) -> None:
        super().__init__(f"`{written(key)}` is not declared")
        self.key = key


class Variable(NamedTuple):
    key: str
    sort: str


class Reach(NamedTuple):
    """An index of a declared symbol, and the first and last values that it may have."""

    value: Piece
    low: Piece
    high: Piece | None


def sort_text(shape: Shape, is_whole: bool = False) -> str:
    return ("int" if is_whole else "real") + "".join(f"[{size_mark(size)}]" for size in shape)


def written(key: str) -> str:
    """A key, as a message shows it."""
    return key.replace("[#]", "").replace("#", "·").replace("@", "·")


class Variables:
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon, self.sizes = lexicon, lexicon.sizes
        self.bound: dict[str, Piece] = {}
        self.found: list[Variable] = []
        self.reaches: list[Reach] = []

    def piece(self, node: Node) -> Piece:
        raise NotImplementedError

    def variable(self, key: str, sort: str) -> str:
        """A mark that stands for its name until its sizes are known."""
        if (found := Variable(key, sort)) not in self.found:
            self.found.append(found)
        return f"‹{self.found.index(found)}›"

    def finished(self, text: str) -> str:
        """With names for the marks."""
        text = re.sub(r"«(\d+)»", lambda mark: self.lexicon.size_text(int(mark[1])), text)
        return re.sub(r"‹(\d+)›", lambda mark: self.name(self.found[int(mark[1])]), text)

    def name(self, variable: Variable) -> str:
        if variable.key in self.lexicon.defined:
            return self.lexicon.defined[variable.key]
        version = self.lexicon.versions.get(variable.key, 0)
        return self.lexicon.names.of(variable.key + " " * version, self.finished(variable.sort))

    def sorts(self, text: str) -> dict[str, str]:
        found = {self.name(v): self.finished(v.sort) for v in self.found if v.key not in self.lexicon.defined}
        sizes = {name for sort in (text, *found.values()) for name in re.findall(r"\w+", sort)}
        return dict.fromkeys(sorted(sizes & self.lexicon.dimensions), "int") | found

    def shape(self, key: str, rank: str | None = None) -> Shape:
        count = RANKS.index(rank or self.lexicon.ranks.get(key, NUMBER))
        if key not in self.lexicon.shapes:
            self.lexicon.shapes[key] = tuple(self.sizes.new() for _ in range(count))
        return self.lexicon.shapes[key]

    def size(self, piece: Piece) -> int:
        """The size with this value. One that is no plain whole number is not known."""
        marks = [self.found[int(n)] for n in re.findall(r"‹(\d+)›", piece.text)]
        is_plain = re.fullmatch(r"(‹\d+›|[-+*\d ()])+", piece.text) and all(v.sort == "int" for v in marks)
        if not is_plain or any(v.key in self.lexicon.defined for v in marks):
            if self.lexicon.is_declared:
                raise Unread("a size is built from whole numbers and letters with +, - and products")
            return self.sizes.new()
        self.lexicon.dimensions.update(map(self.name, marks))
        self.lexicon.positive.update(map(self.name, marks if piece.binding == Binding.ATOM else ()))
        return self.sizes.written(self.finished(piece.text))

    def entry_of(self, node: Node) -> tuple[Node, Sequence[Node]] | None:
        """The array of which the symbol is an entry, and the indices."""
        ranks, found = self.lexicon.ranks, _ENTRY.fullmatch(node.text.removesuffix("[#]"))
        args = node.args[: -1 if node.text.endswith("[#]") else None]  # the array itself, if it is bound
        is_number = self.lexicon.is_declared or ranks.get(node.text, NUMBER) == NUMBER
        if not found or not is_number or node.text in self.lexicon.ranges:
            return None
        letter, rest, count = found["letter"], found["rest"], found["places"].count("#")
        is_from_zero = f"{letter}_{{0}}{rest}" in ranks or letter in self.lexicon.from_zero
        if is_from_zero and not self.lexicon.is_declared:
            return None
        own = args[:count] if count else (numeral(int(found["places"])),)
        options = [(letter + rest, 0), (rf"\mathbf{{{letter}}}{rest}", 0), (f"{letter}_{{#}}{rest}", 1)]
        for key, kept in options if self.lexicon.is_declared else options[:2]:
            if kept < len(own) < 3 + kept and ranks.get(key) == RANKS[len(own) - kept]:
                return Node("symbol", key, (*own[:kept], *args[count:])), own[kept:]
        return None

    def symbol(self, node: Node) -> Piece:
        key, lexicon = node.text, self.lexicon
        if key in self.bound:
            return self.bound[key]
        if entry := self.entry_of(node):
            array, indices = self.symbol(entry[0]), [number(self.piece(index)) for index in entry[1]]
            if lexicon.is_declared or all(index.is_whole and index.text != "0" for index in indices):
                return self._entry(array, indices)._replace(is_whole=entry[0].text in lexicon.whole)
        if lexicon.is_declared and key not in lexicon.ranges:
            raise Undeclared(key)
        args = [self._argument(node, position) for position in range(len(node.args))]
        shape, is_whole = self.shape(key), key in lexicon.whole
        result = Piece("", shape=shape, is_whole=is_whole and not shape)
        ranges = self._ranges(key, args)
        if key in lexicon.defined:
            if hidden := lexicon.mentioned[key] & self.bound.keys():
                raise Unread(
                    f"`{written(key)}` depends on `{min(hidden)}`, which is bound here; give it an argument"
                )
            args[: len(ranges)] = [
                plus(r.value, -1) if r.high and r.low.text == "1" else r.value for r in ranges
            ]
        if ranges and len(ranges) == len(args) and all(r.high for r in ranges) and key not in lexicon.defined:
            sizes = tuple(self.size(plus(minus(reach.high or reach.low, reach.low), 1)) for reach in ranges)
            name = self.variable(
                key, "random " * (key in lexicon.random) + sort_text(sizes + shape, is_whole)
            )
            return result._replace(text=name + "".join(f"[{minus(r.value, r.low).text}]" for r in ranges))
        return result._replace(text=self.applied(key, args, sort_text(shape, is_whole), arguments(node)))

    def entry(self, node: Node) -> Piece:
        array, *indices = map(self.piece, node.args)
        return self._entry(array, [*map(number, indices)])

    def _entry(self, array: Piece, indices: Sequence[Piece]) -> Piece:
        if len(indices) != len(array.shape):
            raise Misfit(f"a {array.rank} has no entry with {len(indices)} indices")
        for index, size in zip(indices, array.shape, strict=True):
            self.reaches.append(Reach(index, Piece("1"), Piece(size_mark(size))))
        return Piece(array.at(Binding.ATOM) + "".join(f"[{plus(index, -1).text}]" for index in indices))

    def _ranges(self, key: str, args: Sequence[Piece]) -> list[Reach]:
        outer, self.bound = self.bound, {}
        ranges = [
            Reach(index, self.piece(low), None if high == INFINITY else self.piece(high))
            for index, (low, high) in zip(args, self.lexicon.ranges.get(key, ()), strict=False)
        ]
        self.bound = outer
        self.reaches += ranges
        return ranges

    def _argument(self, node: Node, position: int) -> Piece:
        found = self.piece(node.args[position])
        if position not in arguments(node):
            return number(found) if self.lexicon.is_declared else found._replace(is_row=False)
        key = slot(node, position)
        if self.lexicon.ranks.get(key, found.rank) == found.rank and not found.is_row or found.text == "0":
            model = Piece("", shape=self.shape(key, self.lexicon.ranks.get(key, found.rank)))
            is_rigid = self.lexicon.is_declared or not all(map(self.sizes.text, model.shape + found.shape))
            return alike(self.sizes, [model, found])[1] if is_rigid or found.text == "0" else found
        if self.lexicon.is_declared:
            raise Misfit(f"`{written(node.text)}` is not declared for a {found.rank}")
        return found._replace(is_row=False)

    def applied(self, key: str, args: Sequence[Piece], result: str, real: Sequence[int] = ()) -> str:
        """A variable with these arguments. Those at the `real` positions need not be whole."""
        is_random, is_declared = key.removeprefix(GRADIENT) in self.lexicon.random, self.lexicon.is_declared
        if is_random and all(arg.is_whole for arg in args):
            real = ()
        wholes = [
            (arg.is_whole or is_declared) and n not in real or f"{key} {n}" in self.lexicon.whole
            for n, arg in enumerate(args)
        ]
        if is_random and not all(wholes):
            seed = Piece(self.variable(SEED, "random real"))
            args, wholes, is_random = [*args, seed], [*wholes, False], False
        parameters = ", ".join(sort_text(arg.shape, whole) for arg, whole in zip(args, wholes, strict=True))
        arrow = f"({parameters}) -> " if len(args) > 1 else f"{parameters} -> " if args else ""
        name = self.variable(key, arrow + "random " * is_random + result)
        return call(name, *args).text if args else name

    def operator(self, name: str, args: Sequence[Piece], shape: Shape = ()) -> Piece:
        """A function of which nothing is known, such as the exponential of a matrix."""
        if self.lexicon.is_declared:
            raise Unread(f"the {name} is not read")
        key = name if is_atom(Node("symbol", name)) else f"{ATOM} {name}"
        return Piece(self.applied(key, args, sort_text(shape), range(len(args))), shape=shape)
