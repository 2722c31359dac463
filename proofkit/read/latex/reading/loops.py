"""Writes what binds a variable: sums, extremes, quantifiers, integrals and limits."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from .lexicon import Lexicon, Shape
from .pieces import (
    TRUE,
    Binding,
    Piece,
    call,
    names_in,
    number,
    offset,
    plus,
    related,
    size_mark,
)
from .syntax import INFINITY, Node, Unread, replaced, walk
from .variables import Variables, sort_text, written


class Loop(NamedTuple):
    """`for name in over if test`."""

    name: str
    over: str
    test: str = ""

    def __str__(self) -> str:
        return f"for {self.name} in {self.over}" + f" if {self.test}" * bool(self.test)


class Loops(Variables):
    def __init__(self, lexicon: Lexicon) -> None:
        super().__init__(lexicon)
        self.loops: list[Loop] = []  # around what is being written
        self.facts: list[str] = []
        self.means: list[tuple[str, list[Loop]]] = []  # that each expectation exists

    def state(self, fact: Piece) -> None:
        """What the notation takes for granted. It is left out if it may depend on a bound variable."""
        bound = names_in(" ".join(piece.text for piece in self.bound.values()))
        if bound.isdisjoint(names_in(fact.text)) and fact.text not in self.facts:
            self.facts.append(fact.text)

    @contextmanager
    def scope(self) -> Iterator[None]:
        bound, loops = {**self.bound}, [*self.loops]
        yield
        self.bound, self.loops = bound, loops

    def _bind(self, variable: Node, is_whole: bool = False, shape: Shape = ()) -> Piece:
        name = self.lexicon.bound_name(variable.text)
        if any(name in names_in(piece.text) for key, piece in self.bound.items() if key != variable.text):
            raise Unread(f"`{variable.text}` is bound twice")
        self.bound[variable.text] = Piece(name, shape=shape, is_whole=is_whole)
        return self.bound[variable.text]

    def fold(self, node: Node) -> Piece:
        *clauses, body = node.args
        if any(clause.text == "listed" for clause in clauses):
            return self._unrolled(node)
        with self.scope():
            before = len(self.loops)
            for position, clause in enumerate(clauses):
                self.loop(clause, [*clauses[position + 1 :], body])
            value, own, name = self.piece(body), self.loops[before:], node.text
        is_finite = all(loop.over.startswith("range(") and not loop.over.endswith("oo)") for loop in own)
        if name in ("max", "min") and not is_finite and not value.shape:
            return self._attained(name, value, own)
        if value.shape and name != "sum":
            raise Unread(f"`\\{node.text}` of a {value.rank} is not read")
        return value.written(f"{name}({value.text} {' '.join(map(str, own))})")

    def _attained(self, name: str, value: Piece, loops: Sequence[Loop]) -> Piece:
        """In a declared proof, a maximum over an infinite set has to exist."""
        inside = f"{value.text} {' '.join(map(str, loops))}"
        bound = Piece(f"{'sup' if name == 'max' else 'inf'}({inside})")
        if not self.lexicon.is_declared:
            return bound
        exists = f"any({value.at(Binding.SUM)} == {bound.text} {' '.join(map(str, loops))})"
        return Piece(f"{bound.text} if {exists} else 0 / 0", Binding.CHOICE)

    def _unrolled(self, node: Node) -> Piece:
        first, *rest = node.args
        variable, test, *items = first.args
        if first.text != "listed" or test or node.text.startswith("arg"):
            raise Unread("a list of values is read only for the first variable, and with no condition")
        inner = Node("fold", node.text, tuple(rest)) if len(rest) > 1 else rest[0]
        parts = tuple(replaced(inner, variable, item) for item in items)
        if any(
            part.kind in ("clause", "integral", "limit") and part.args[0] == variable for part in walk(inner)
        ):
            raise Unread(f"`{variable.text}` is bound twice")
        kind = {"sum": "sum", "prod": "product", "all": "and", "any": "or"}.get(node.text, "function")
        text = {"sum": "+" * len(parts), "sup": "max", "inf": "min"}.get(node.text, node.text)
        return self.piece(Node(kind, text, parts) if len(parts) > 1 else parts[0])

    def loop(self, clause: Node, inside: Sequence[Node]) -> None:
        """Bind its variable, for the nodes `inside`."""
        variable, test, *limits = clause.args
        if clause.text == "range":
            over = self._range(variable, limits[0], limits[1], [test, *inside])
        elif clause.text == "own":
            over = self._own_range(variable, limits, [test, *inside])
        elif clause.text == "members":
            self._require_shown(variable, inside[-1])
            over, indices = f"range({self._count(limits[0])})", [*map(self.piece, limits[1].args)]
            index, is_whole = (
                self._bind(variable, True, self.shape(variable.text)),
                variable.text in self.lexicon.whole,
            )
            args = [*indices, index._replace(shape=())]
            member = self.applied(limits[1].text, args, sort_text(index.shape, is_whole))
            self.bound[variable.text] = Piece(member, shape=index.shape, is_whole=is_whole)
        else:
            sizes = tuple(self.size(self.piece(limit)) for limit in limits)
            shape, is_whole = (
                self.shape(variable.text) if clause.text == "any" else sizes,
                clause.text == "integers",
            )
            self._bind(variable, is_whole and not shape, shape)
            over = ", ".join([*map(size_mark, shape), *["of=integers"] * is_whole])
            over = f"arrays({over})" if shape else "integers" if is_whole else "reals"
        self.loops.append(Loop(self.lexicon.bound_name(variable.text), over))
        if (condition := self.piece(test)) != TRUE:
            self.loops[-1] = self.loops[-1]._replace(test=condition.at(Binding.OR))

    def _count(self, size: Node) -> str:
        return self.applied(size.text, [*map(self.piece, size.args)], "int")

    def _range(self, variable: Node, low: Node, high: Node, inside: Sequence[Node]) -> str:
        first, last = self.piece(low), None if high == INFINITY else self.piece(high)
        number(first), number(last or first)
        if last and "‹" in first.text + last.text and not self.lexicon.is_declared:
            is_size = not offset(first)[0] and offset(last)[1] >= offset(first)[1] - 1
            self.state(related(last, ">=", first if is_size else plus(first, -1)))
        shift = int(self.counts_from_one(variable, inside))
        if shift and last and first.text == "1" and high.kind == "symbol" and not self.lexicon.is_declared:
            self._guess_sizes(variable, last, inside)
        self.bound[variable.text] = plus(self._bind(variable, True), shift)
        start, end = plus(first, -shift).text, plus(last, 1 - shift).text if last else "oo"
        return f"range({end})" if start == "0" and last else f"range({start}, {end})"

    def _own_range(self, variable: Node, unknown: Sequence[Node], inside: Sequence[Node]) -> str:
        """An index with no range has the declared one of the symbols that it is the index of."""
        found = set()
        for symbol in (part for node in inside for part in walk(node) if part.kind == "symbol"):
            if entry := self.entry_of(symbol):
                sizes = zip(entry[1], self.shape(entry[0].text), strict=True)
                found |= {
                    f"range({size_mark(self.sizes.root(size))})" for index, size in sizes if index == variable
                }
                self.bound[variable.text] = plus(self._bind(variable, True), 1)
            for index, (low, high) in zip(
                symbol.args, self.lexicon.ranges.get(symbol.text, ()), strict=False
            ):
                found |= {self._range(variable, low, high, inside)} if index == variable else set()
        if unknown and not found:
            self._bind(variable, True)
            return f"range({self._count(unknown[0])}, {self._count(unknown[1])} + 1)"
        if not unknown and len({*map(self.finished, found)}) != 1:
            raise Unread(f"give `{variable.text}` a range")
        first, *others = (
            int(size) for text in sorted(found) for size in re.findall(r"«(\d+)»", text) or [-1]
        )
        for size in others if unknown else ():
            self.sizes.unify(first, size)
        return min(found)

    def _positions(self, variable: Node, inside: Sequence[Node]) -> Iterator[tuple[str, int]]:
        """The arrays that count from 1 and have the variable as an index, each with the axis."""
        for symbol in (part for node in inside for part in walk(node) if part.kind == "symbol"):
            if entry := self.entry_of(symbol):
                yield from ((entry[0].text, n) for n, index in enumerate(entry[1]) if variable in walk(index))
            ranges = self.lexicon.ranges.get(symbol.text, ())
            for n, (index, (low, high)) in enumerate(zip(symbol.args, ranges, strict=False)):
                if low.text == "1" and high != INFINITY and variable in walk(index):
                    yield symbol.text, n

    def counts_from_one(self, variable: Node, inside: Sequence[Node]) -> bool:
        """Then the loop counts from 0, so that `a[i]` stands for the entry."""
        entries = (part for node in inside for part in walk(node) if part.kind == "entry")
        return any(self._positions(variable, inside)) or any(variable in entry.args[1:] for entry in entries)

    def count_like(self, parameters: Sequence[Node], ranges: Sequence[tuple[Node, Node]]) -> None:
        """Bind the parameters of a definition, whose indices count as those of an array would."""
        for position, parameter in enumerate(parameters):
            low, high = ranges[position] if position < len(ranges) else (INFINITY, INFINITY)
            before = self.bound[parameter.text]
            name = self._bind(parameter, before.is_whole, before.shape)
            self.bound[parameter.text] = plus(name, 1) if low.text == "1" and high != INFINITY else name

    def _guess_sizes(self, variable: Node, last: Piece, inside: Sequence[Node]) -> None:
        for key, axis in self._positions(variable, inside):
            if self.sizes.text(size := self.shape(key)[axis]) is None:
                self.sizes.unify(size, self.size(last))

    def _end(self, node: Node) -> Piece:
        if node == INFINITY or (node.kind == "sum" and node.args == (INFINITY,)):
            return Piece("-oo" if node.text == "-" else "oo")
        return number(self.piece(node))

    def _require_shown(self, variable: Node, body: Node) -> None:
        for part in walk(body):
            if (
                part.kind == "symbol"
                and "@" not in part.text
                and (part.text, variable.text) in self.lexicon.ties
            ):
                raise Unread(f"`{written(part.text)}` may depend on `{variable.text}`; give it an argument")

    def _with_real(self, variable: Node, body: Node, is_whole: bool = False) -> tuple[Piece, Piece]:
        self._require_shown(variable, body)
        with self.scope():
            means, name = [*self.means], self._bind(variable)
            self.bound[variable.text] = call("floor", name)._replace(is_whole=True) if is_whole else name
            found = self.piece(body)
            self.means = means
        if found.shape:
            raise Unread(f"integrals and limits of a {found.rank} are not read")
        return found, name

    def integral(self, node: Node) -> Piece:
        return call("integral", *self._with_real(node.args[0], node.args[1]), *map(self._end, node.args[2:]))

    def limit(self, node: Node) -> Piece:
        side = [Piece(f'"{node.text}"')] * (node.text in ("+", "-"))
        return call(
            "limit",
            *self._with_real(node.args[0], node.args[1], node.text == "whole"),
            self._end(node.args[2]),
            *side,
        )

    def derivative(self, node: Node) -> Piece:
        self._require_shown(*node.args)
        variable, body = map(self.piece, node.args)
        if variable.shape or body.shape or variable.is_whole:
            raise Unread("only a number is differentiated, and by a real variable")
        return call("diff", body, variable)
