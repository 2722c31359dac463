"""Writes the functions, powers and norms whose meaning depends on shapes."""

from __future__ import annotations

import re

from .loops import Loops
from .pieces import (
    Binding,
    Piece,
    alike,
    call,
    multiplied,
    number,
    offset,
    related,
    size_mark,
    transposed,
)
from .ranks import MATRIX, NUMBER, ROW, VECTOR, modulus, own_gradient
from .syntax import Misfit, Node, Unread, numeral, walk
from .variables import written

MAX_POWER = 4  # of a matrix, that is multiplied out


class Arrays(Loops):
    def identity(self, node: Node) -> Piece:
        name, *size = node.args
        if not self.lexicon.is_declared and self.lexicon.ranks.get(name.text) != MATRIX:
            return self.symbol(name)
        side = self.size(self.piece(size[0])) if size else self.sizes.new()
        return Piece(f"eye({size_mark(side)})", shape=(side, side))

    def ones(self, node: Node) -> Piece:
        size = self.size(self.piece(node.args[0])) if node.args else self.sizes.new()
        return Piece(f"ones({size_mark(size)})", shape=(size,))

    def power(self, node: Node) -> Piece:
        base, exponent = self.piece(node.args[0]), number(self.piece(node.args[1]))
        if not base.shape:
            return Piece(f"{base.at(Binding.ATOM)}**{exponent.at(Binding.SIGN)}", Binding.POWER)
        if base.rank != MATRIX:
            raise Misfit("a vector is raised to a power")
        self.sizes.unify(*base.shape)
        stem, times = offset(exponent)
        if halves := re.fullmatch(r"(-?\d+) / 2|(-?)0\.5", exponent.text):
            stem, times = "", int(halves[1] or halves[2] + "1")
            base, square = self.operator("root of a matrix", [base], base.shape), base
            self.state(related(multiplied(self.sizes, [base, base]), "==", square))
        if stem or not 0 < abs(times) <= MAX_POWER:
            return self.operator("power of a matrix", [base, exponent], base.shape)
        factor = base if times > 0 else call("inv", base, shape=base.shape)
        return multiplied(self.sizes, [factor] * abs(times))

    def function(self, node: Node) -> Piece:
        name, args = node.text, [*map(self.piece, node.args)]
        first = args[0]
        if name == "abs_or_det":
            name = "det" if first.rank == MATRIX else "abs"
        if name in ("trace", "det", "lambda_min", "lambda_max"):
            is_form = not first.shape and any(part.kind.startswith("transpose") for part in walk(node))
            if first.rank != MATRIX and not is_form:
                raise Misfit(f"`{name}` is applied to a {first.rank}")
            if first.shape:
                self.sizes.unify(*first.shape)
            return call(name, first) if first.shape else first
        if name == "diag" and first.rank == VECTOR:
            return call(name, first, shape=first.shape * 2)
        if name == "diag":
            return self.operator("diagonal", [first], first.shape[:1])
        if name == "abs" and first.shape:
            key = modulus(first.rank).text
            is_number = self.lexicon.ranks.get(key, NUMBER) == NUMBER
            return self.operator(key.partition(" ")[2], [first], () if is_number else first.shape)
        if first.rank == MATRIX and len(args) == 1:
            if name == "sqrt":
                return self.power(
                    Node("power", "", (*node.args, Node("quotient", "", (numeral(1), numeral(2)))))
                )
            return self.operator(f"{name} of a matrix", [first], first.shape)
        if len(args) == 1:
            return first.written(call(name, first).text)._replace(is_whole=name in ("floor", "ceil"))
        return call(name, *map(number, args))

    def norm(self, node: Node) -> Piece:
        inside, kind = self.piece(node.args[0]), node.text
        if inside.rank == NUMBER and kind == "":
            return call("abs", inside)
        if len(inside.shape) == 1 and kind in ("", "2", "1", "oo"):
            return call("norm", inside, *[Piece(kind)] * (kind in ("1", "oo")))
        if inside.rank == MATRIX and kind in ("", "2", "op", "F"):
            return call("frobenius" if kind == "F" else "opnorm", inside)
        name = kind if kind.startswith("?") else f"{kind}-norm of a {inside.rank}"
        return self.operator(name, [inside._replace(is_row=False), *map(self.piece, node.args[1:])])

    def inner(self, node: Node) -> Piece:
        left, right = alike(self.sizes, [*map(self.piece, node.args)])
        if left.rank == MATRIX:
            return call("trace", multiplied(self.sizes, [transposed(left), right]))
        return call("dot", left, right) if left.shape else multiplied(self.sizes, [left, right])

    def weighted(self, node: Node) -> Piece:
        *args, weight = map(self.piece, node.args[:-1])
        if weight.rank == MATRIX and all(arg.rank == VECTOR for arg in args):
            found = multiplied(self.sizes, [transposed(args[0]), weight, args[-1]])
            return call("sqrt", found) if node.text == "norm" else found
        name = node.args[-1]
        return self.operator(name.text or f"weighted {node.text}", [*args, *map(self.piece, name.args)])

    def gradient(self, node: Node) -> Piece:
        applied = node.args[0]
        if not self.lexicon.is_declared:
            found = self.symbol(own_gradient(node))
            point = self.piece(applied.args[-1])
            is_alike = applied.text.count("@") == 1 and point.rank == found.rank
            return alike(self.sizes, [found, point])[0] if is_alike else found
        if len(applied.args) > 1 or applied.text in self.lexicon.defined:
            raise Unread(f"`{written(applied.text)}` is not a function of one argument that `let` declares")
        name, _, rest = number(self.symbol(applied)).text.partition("(")
        return Piece(f"grad({name}, {rest}", shape=self.shape(f"{applied.text} 0"))

    def grid(self, node: Node) -> Piece:
        """Of blocks, only that equal ones give equal wholes is known."""
        cells, count = [*map(self.piece, node.args)], int(node.text.split()[0])
        width, ranks = len(cells) // count, {cell.rank for cell in cells}
        is_row = count == 1 and width > 1 and ranks <= {NUMBER, ROW}
        rank = VECTOR if is_row or (width == 1 and ranks <= {NUMBER, VECTOR}) else MATRIX
        if (width, ranks) == (1, {ROW}) or (count, ranks) == (1, {VECTOR}):
            shape = (self.sizes.written(str(len(cells))), *alike(self.sizes, cells)[0].shape)
            lines = Piece(f"(+[{', '.join(cell.text for cell in cells)}])", shape=shape)
            return lines if ranks == {ROW} else transposed(lines)
        if ranks != {NUMBER}:
            name = f"array of {count} by {width} blocks ({', '.join(cell.rank for cell in cells)})"
            return self.operator(name, cells, self.shape(node.text, rank))._replace(is_row=is_row)
        rows = [", ".join(cell.text for cell in cells[at : at + width]) for at in range(0, len(cells), width)]
        sizes = (len(cells),) if rank == VECTOR else (count, width)
        text = ", ".join(rows if rank == VECTOR else (f"[{row}]" for row in rows))
        return Piece(f"(+[{text}])", shape=tuple(self.sizes.written(str(n)) for n in sizes), is_row=is_row)
