"""Writes what a formula means in the language of goals. Entries count from 0 there."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from typing import NamedTuple

from . import signs
from .lexicon import Lexicon, Shape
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
    number,
    offset,
    plus,
    related,
    size_mark,
    transposed,
)
from .ranks import MATRIX, NUMBER, ROW, VECTOR, modulus, own_gradient
from .syntax import INFINITY, NOTHING, Misfit, Node, Unread, numeral, replaced, walk
from .variables import Variables, sort_text, written

MAX_POWER = 4  # of a matrix, that is multiplied out

_CONSTANTS = {r"\pi": "pi", "e": "exp(1)"}
_OF_ORDERS = {r"\preceq": r"\le", r"\succeq": r"\ge", r"\prec": "<", r"\succ": ">"}


class Loop(NamedTuple):
    """`for name in over if test`."""

    name: str
    over: str
    test: str = ""

    def __str__(self) -> str:
        return f"for {self.name} in {self.over}" + f" if {self.test}" * bool(self.test)


class Translation(Variables):
    def __init__(self, lexicon: Lexicon) -> None:
        super().__init__(lexicon)
        self.loops: list[Loop] = []  # around what is being written
        self.facts: list[str] = []
        self.means: list[tuple[str, list[Loop]]] = []  # that each expectation exists

    def state(self, fact: Piece) -> None:
        """What the notation takes for granted. It is left out if it may depend on a bound variable."""
        words = set(re.findall(r"[A-Za-z_]\w*", fact.text))
        if words.isdisjoint(map(self.lexicon.names.stem, self.bound)) and fact.text not in self.facts:
            self.facts.append(fact.text)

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
                return transposed(self.piece(args[0]))
            case "transpose_or_power":
                base = self.piece(args[0])
                is_power = not base.shape and not any(p.kind.startswith("transpose") for p in walk(args[0]))
                return self.power(node) if is_power else transposed(base)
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
        if name in ("trace", "det", "lambda_min", "lambda_max"):
            if first.rank not in (MATRIX, NUMBER):
                raise Misfit(f"`{name}` is applied to a vector")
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
        name, _, point = number(self.symbol(applied)).text.partition("(")
        return Piece(f"grad({name}, {point}", shape=self.shape(f"{applied.text} 0"))

    def grid(self, node: Node) -> Piece:
        """Of blocks, only that equal ones give equal wholes is known."""
        cells, count = [*map(self.piece, node.args)], int(node.text.split()[0])
        width, ranks = len(cells) // count, {cell.rank for cell in cells}
        is_row = count == 1 and width > 1 and ranks <= {NUMBER, ROW}
        rank = VECTOR if is_row or (width == 1 and ranks <= {NUMBER, VECTOR}) else MATRIX
        if ranks != {NUMBER}:
            name = f"array of {count} by {width} blocks ({', '.join(cell.rank for cell in cells)})"
            return self.operator(name, cells, self.shape(node.text, rank))._replace(is_row=is_row)
        rows = [", ".join(cell.text for cell in cells[at : at + width]) for at in range(0, len(cells), width)]
        sizes = (len(cells),) if rank == VECTOR else (count, width)
        text = ", ".join(rows if rank == VECTOR else (f"[{row}]" for row in rows))
        return Piece(f"(+[{text}])", shape=tuple(self.sizes.written(str(n)) for n in sizes), is_row=is_row)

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

    def growing(self, node: Node) -> Piece:
        earlier, later = (Piece(self._algebra(member)) for member in node.args)
        return related(earlier, "<=", later)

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

    def mean(self, node: Node) -> Piece:
        (given, *parts), name = node.args, node.text
        args = [*map(self.piece, parts)]
        is_reweighted = given.kind in ("event", "density")
        if is_reweighted and name not in ("Var", "Cov"):
            return self._reweighted(node)
        if name in ("Var", "Cov") and (args[0].shape or is_reweighted):
            centred = [Node("sum", "+-", (part, Node("mean", "E", (given, part)))) for part in parts]
            square = Node("product", "", (centred[0], Node("transpose", "", (centred[-1],))))
            return self.mean(Node("mean", "E", (given, square)))
        needed = (
            args if name == "E" else [] if name == "Pr" else [*args, multiplied(self.sizes, (args * 2)[:2])]
        )
        self.means += [(f"integrable({term.text})", [*self.loops]) for term in needed]
        condition = [Piece(f"given={self._algebra(given)}")] if given else []
        return args[0].written(call(name, *args, *condition).text)

    def distributed(self, node: Node) -> Piece:
        variable, *parameters = map(self.piece, (node.args[0].args[1], *node.args[1:]))
        if any(piece.shape for piece in (variable, *parameters)):
            raise Unread("only the law of a number is read")
        if node.text == "gaussian":
            parameters[1] = call("sqrt", parameters[1])
        return call("distributed", variable, call(node.text, *parameters))

    def _reweighted(self, node: Node) -> Piece:
        """Given an event, or under a law with some density."""
        (given, first, *_), name = node.args, node.text
        if given.kind == "event":
            event = given.args[0]
            part = (
                Node("and", "", (event, first))
                if name == "Pr"
                else Node("cases", "", (event, first, numeral(0)))
            )
            top, bottom = Node("mean", name, (NOTHING, part)), Node("mean", "Pr", (NOTHING, event))
        else:
            weight, value = (
                Node("mass", "", given.args),
                Node("indicator", "", (first,)) if name == "Pr" else first,
            )
            top, bottom = (
                Node("mean", "E", (NOTHING, x)) for x in (Node("product", "", (weight, value)), weight)
            )
        return self.mean(top) if name == "measure" else divided(self.mean(top), self.mean(bottom))

    def _algebra(self, given: Node) -> str:
        args = [*map(self.piece, given.args)]
        if given.kind == "generated":
            return call("generated", *args).text
        if self.lexicon.is_declared:
            if given.text != "filtration":
                raise Unread("a σ-algebra was expected")
            self._ranges(self.lexicon.filtration, args)
            return self.applied(self.lexicon.filtration, args, "sigma")
        if not all(arg.is_whole for arg in args):
            raise Unread(f"the index of `{written(given.text)}` is not whole")
        return self.applied(f"{given.text} ", args, "sigma")

    @contextmanager
    def scope(self) -> Iterator[None]:
        bound, loops = {**self.bound}, [*self.loops]
        yield
        self.bound, self.loops = bound, loops

    def _bind(self, variable: Node, is_whole: bool = False, shape: Shape = ()) -> Piece:
        self.bound[variable.text] = Piece(
            self.lexicon.names.stem(variable.text), shape=shape, is_whole=is_whole
        )
        return self.bound[variable.text]

    def fold(self, node: Node) -> Piece:
        *clauses, body = node.args
        if any(clause.text == "listed" for clause in clauses):
            return self._unrolled(node)
        with self.scope():
            before = len(self.loops)
            for position, clause in enumerate(clauses):
                self.loop(clause, [*clauses[position + 1 :], body])
            value, loops, name = self.piece(body), " ".join(map(str, self.loops[before:])), node.text
        is_finite = all(
            c.text == "members" or (c.text == "range" and INFINITY not in c.args) for c in clauses
        )
        if name in ("max", "min") and not is_finite:
            if self.lexicon.is_declared:
                raise Unread(f"`\\{name}` is read over finite ranges; write `\\sup` or `\\inf`")
            name = "sup" if name == "max" else "inf"
        if value.shape and name != "sum":
            raise Unread(f"`\\{node.text}` of a {value.rank} is not read")
        return value.written(f"{name}({value.text} {loops})")

    def _unrolled(self, node: Node) -> Piece:
        first, *rest = node.args
        variable, test, *items = first.args
        if first.text != "listed" or test or node.text.startswith("arg"):
            raise Unread("a list of values is read only for the first variable, and with no condition")
        inner = Node("fold", node.text, tuple(rest)) if len(rest) > 1 else rest[0]
        parts = tuple(replaced(inner, variable, item) for item in items)
        if any(part.kind in ("clause", "integral") and part.args[0] == variable for part in walk(inner)):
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
        self.loops.append(Loop(self.lexicon.names.stem(variable.text), over))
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
        return any(self._positions(variable, inside))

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

    def _with_real(self, variable: Node, body: Node, is_whole: bool = False) -> tuple[Piece, Piece]:
        with self.scope():
            means, name = [*self.means], self._bind(variable)
            self.bound[variable.text] = call("floor", name)._replace(is_whole=True) if is_whole else name
            found = self.piece(body)
            self.means = means
        if found.shape:
            raise Unread(f"integrals and limits of a {found.rank} are not read")
        return found, name

    def integral(self, node: Node) -> Piece:
        return call("integral", *self._with_real(*node.args[:2]), *map(self._end, node.args[2:]))

    def limit(self, node: Node) -> Piece:
        side = [Piece(f'"{node.text}"')] * (node.text in ("+", "-"))
        return call(
            "limit",
            *self._with_real(node.args[0], node.args[1], node.text == "whole"),
            self._end(node.args[2]),
            *side,
        )

    def derivative(self, node: Node) -> Piece:
        variable, body = map(self.piece, node.args)
        if variable.shape or body.shape or variable.is_whole:
            raise Unread("only a number is differentiated, and by a real variable")
        return call("diff", body, variable)
