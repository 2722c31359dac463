"""Writes what a formula means in the language of goals. Entries count from 0 there."""

from __future__ import annotations

from collections.abc import Sequence
from copy import copy

from . import signs
from .averages import Averages
from .loops import Loop
from .pieces import (
    TRUE,
    Binding,
    Piece,
    added,
    alike,
    call,
    divided,
    joined,
    multiplied,
    offset,
    plus,
    related,
    size_mark,
    transposed,
)
from .ranks import MATRIX
from .syntax import INFINITY, NOTHING, Misfit, Node, Unread, walk
from .variables import written

_CONSTANTS = {r"\pi": "pi", "e": "exp(1)"}
_OF_ORDERS = {r"\preceq": r"\le", r"\succeq": r"\ge", r"\prec": "<", r"\succ": ">"}


class Translation(Averages):
    def piece(self, node: Node) -> Piece:
        args = node.args
        match node.kind:
            case "number":
                return Piece(node.text, is_whole="." not in node.text)
            case "constant" if node == INFINITY:
                raise Unread("∞ is read only as a limit of a sum or an integral")
            case "constant":
                return Piece(_CONSTANTS[node.text])
            case "sum":
                terms = alike(self.sizes, [*map(self.piece, args)])
                is_shifted = node.text in ("++", "+-") and terms[0].is_whole and all(offset(terms[0]))
                if is_shifted and terms[1].text.isdigit():
                    return plus(terms[0], int(node.text[1] + terms[1].text))
                return added(node.text, terms)
            case "product":
                return multiplied(self.sizes, [*map(self.piece, args)], node.text == "dot")
            case "quotient":
                return divided(*map(self.piece, args))
            case "transpose":
                base = self.piece(args[0])
                if args[0].kind == "symbol" and not base.shape and not self.lexicon.is_declared:
                    raise Unread(f"`{written(args[0].text)}` is transposed, and also used as a number")
                return transposed(base)
            case "transpose_or_power":
                base = self.piece(args[0])
                is_form = not base.shape and any(part.kind.startswith("transpose") for part in walk(args[0]))
                if is_form and ("T" in self.lexicon.whole or "T" in self.lexicon.ranges):
                    raise Unread("`^T` on this number may be a power or a transpose")
                return transposed(base) if base.shape or is_form else self.power(node)
            case "square":
                return self.piece(args[0])
            case "mass":
                return call("abs", self.piece(args[0]))
            case "hadamard":
                left, right = alike(self.sizes, [*map(self.piece, args)])
                return left.written(call("hadamard", left, right).text)
            case "indicator":
                return Piece(f"1 if {self.piece(args[0]).at(Binding.OR)} else 0", Binding.CHOICE)
            case "and":
                return self._conjunction(args)
            case "or":
                return joined(node.kind, [*map(self.piece, args)])
            case "not":
                return Piece(f"not {self.piece(args[0]).at(Binding.NOT)}", Binding.NOT)
            case "implies" | "iff":
                return call(node.kind, *map(self.piece, args))
            case "optimum":
                return related(self.piece(args[0]), "in", self.fold(args[1]))
            case "mention":
                return call("", *map(self.piece, args))
            case "nothing":
                return TRUE
        found: Piece = getattr(self, node.kind)(node)
        return found

    def _conjunction(self, parts: Sequence[Node]) -> Piece:
        """`a < b and b < c` is written `a < b < c`."""
        found: list[Piece] = []
        for before, part in zip((NOTHING, *parts), parts, strict=False):
            piece = self.piece(part)
            is_chain = before.kind == part.kind == "compare" and before.args[1] == part.args[0]
            if is_chain and piece.binding == found[-1].binding == Binding.RELATION:
                middle = self.piece(part.args[0]).at(Binding.SUM)
                if piece.text.startswith(middle) and found[-1].text.endswith(middle):
                    piece = Piece(found.pop().text + piece.text.removeprefix(middle), Binding.RELATION)
            found.append(piece)
        return joined("and", found)

    def either(self, node: Node) -> Piece:
        """The reading, or else an atom."""
        before = {name: copy(part) for name, part in vars(self).items() if isinstance(part, list | dict)}
        try:
            return self.piece(node.args[0])
        except Misfit:
            raise
        except Unread:
            vars(self).update(before)
            return self.piece(node.args[1])

    def cases(self, node: Node) -> Piece:
        *pairs, last = node.args
        values = [*map(self.piece, pairs[1::2])]
        otherwise = self.piece(last)
        if values[0].shape and not otherwise.shape and last.kind == "quotient":
            otherwise = divided(values[0], Piece("0"))
        *values, found = alike(self.sizes, [*values, otherwise])
        for test, value in reversed([*zip(map(self.piece, pairs[::2]), values, strict=True)]):
            text = f"{value.at(Binding.OR)} if {test.at(Binding.OR)} else {found.text}"
            found = value.written(text, Binding.CHOICE)
        return found

    def compare(self, node: Node) -> Piece:
        left, right = map(self.piece, node.args)
        is_zero = "0" in (left.text, right.text)
        fitted = alike(self.sizes, [left, right])
        relation, model = _OF_ORDERS.get(node.text, node.text), fitted[0]
        if not model.shape or relation in ("=", r"\ne"):
            return related(fitted[0], signs.ORDERS[relation], fitted[1])
        low, high = fitted if relation in ("<", r"\le") else fitted[::-1]
        if model.rank == MATRIX and node.text in signs.LOEWNER:
            self.sizes.unify(*model.shape)
            gap = high if is_zero and low.text.startswith("zeros") else added("+-", [high, low])
            return call("pd" if relation in "<>" else "psd", gap)
        if model.rank == MATRIX or relation in "<>":
            raise Unread(f"`{node.text}` between arrays has more than one meaning")
        k = self.lexicon.names.stem("entry")
        entries = f"{low.at(Binding.ATOM)}[{k}] <= {high.at(Binding.ATOM)}[{k}]"
        return Piece(f"all({entries} for {k} in range({size_mark(model.shape[0])}))")

    def space(self, node: Node) -> Piece:
        """Its sort says the rest."""
        element = self.piece(node.args[0])
        if node.text:
            sizes = tuple(self.size(self.piece(size)) for size in node.args[1:])
            alike(self.sizes, [Piece("", shape=sizes), element])
        if node.text in ("N", "Z") and not (element.is_whole or node.args[0].text in self.lexicon.whole):
            return related(call("floor", element), "==", element)
        return TRUE

    def entrywise(self, node: Node) -> Piece:
        array, place, condition, *sizes = node.args
        self.space(Node("space", "R", (array, *sizes)))
        element = self.piece(array)
        names = [self.lexicon.names.stem(key) for key in ("entry", "column")[: len(element.shape)]]
        with self.scope():
            entry = element.at(Binding.ATOM) + "".join(f"[{name}]" for name in names)
            self.bound[place.text] = Piece(entry, is_whole=array.text in self.lexicon.whole)
            text = self.piece(condition).text
        loops = (
            Loop(name, f"range({size_mark(size)})") for name, size in zip(names, element.shape, strict=True)
        )
        return Piece(f"all({text} {' '.join(map(str, loops))})")

    def whole(self, node: Node) -> Piece:
        """A function or a family, by its name."""
        reaches = [*self.reaches]
        name = self.symbol(node.args[0]).text.partition("›")[0] + "›"
        self.reaches = reaches
        return Piece(name)

    def property(self, node: Node) -> Piece:
        name, first = node.text, self.piece(node.args[0])
        if name == "measurable":
            return call(name, first, Piece(self._algebra(node.args[1])))
        if name in ("symmetric", "invertible", "psd", "pd"):
            if first.rank != MATRIX:
                raise Misfit("this adjective is for a matrix")
            self.sizes.unify(*first.shape)
        if name == "symmetric":
            return related(transposed(first), "==", first)
        if name == "invertible":
            return related(call("det", first), "!=", Piece("0"))
        return call(name, first, *map(self.piece, node.args[1:]))

    def mapping(self, node: Node) -> Piece:
        for part in node.args:
            self.space(Node("space", part.text and "R", part.args))
        return TRUE
