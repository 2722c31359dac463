"""Writes expectations, probabilities and laws."""

from __future__ import annotations

from .arrays import Arrays
from .pieces import (
    Piece,
    call,
    divided,
    multiplied,
    related,
)
from .syntax import NOTHING, Node, Unread, numeral
from .variables import written


class Averages(Arrays):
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

    def growing(self, node: Node) -> Piece:
        earlier, later = (Piece(self._algebra(member)) for member in node.args)
        return related(earlier, "<=", later)
