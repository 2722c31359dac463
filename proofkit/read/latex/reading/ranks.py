"""Infers which symbols are numbers, vectors and matrices: first from what must be, then from custom."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from enum import IntEnum
from functools import lru_cache
from itertools import product as choices

from . import signs
from .symbols import ATOM, GRADIENT, HESSIAN, is_atom
from .syntax import Node, walk
from .usage import look

NUMBER, VECTOR, MATRIX, ROW = "number", "vector", "matrix", "row"
RANKS = (NUMBER, VECTOR, MATRIX)  # by the number of indices
MAX_UNKNOWN = 6  # factors of one product whose ranks are tried together

_TRANSPOSED = {NUMBER: NUMBER, VECTOR: ROW, ROW: VECTOR, MATRIX: MATRIX}
_TIMES = {(MATRIX, MATRIX): MATRIX, (MATRIX, VECTOR): VECTOR, (ROW, MATRIX): ROW, (VECTOR, ROW): MATRIX}
_OF_MATRIX = ("trace", "det", "lambda_min", "lambda_max")
_RATES = frozenset({"q", *(f"\\{name}" for name in ("gamma", "rho", "eta", "kappa", "delta"))})
_OF_ANY = ("exp", "log", "sqrt", "relu", "sign", "tanh", "sin", "cos")


class Level(IntEnum):
    """How bold a guess may be."""

    FORCED = 0
    FONT = 1
    CASE = 2
    NUMBERS = 3
    VECTORS = 4
    PRODUCTS = 5
    REST = 6


def multiplied(ranks: Sequence[str], is_dot: bool = False) -> str | None:
    """The rank of a product, if it has one. A row and the next vector make a number."""
    arrays: list[str] = []
    for rank in ranks:
        if arrays[-1:] == [ROW] and rank in (MATRIX, VECTOR):
            del arrays[len(arrays) - (rank == VECTOR) :]
        elif rank != NUMBER:
            arrays.append(rank)
    if is_dot and arrays == [VECTOR, VECTOR]:
        return NUMBER
    found: str | None = arrays[0] if arrays else NUMBER
    for rank in arrays[1:]:
        found = _TIMES.get((found or "", rank))
    return found


@lru_cache(maxsize=4096)
def _fits(
    options: tuple[tuple[tuple[str, float], ...], ...], want: str | None, is_dot: bool
) -> list[list[str]]:
    """The ranks of the factors that give the wanted one, the likeliest first."""
    found = []
    for choice in choices(*options):
        ranks = [rank for rank, _ in choice]
        if (rank := multiplied(ranks, is_dot)) and want in (None, rank):
            found.append((sum(cost for _, cost in choice) + 3 * (rank == ROW), ranks))
    return [ranks for _, ranks in sorted(found)]


def slot(symbol: Node, position: int) -> str:
    """The key of a function's argument."""
    return f"{symbol.text} {position}"


def arguments(symbol: Node) -> range:
    return range(len(symbol.args) - symbol.text.count("@"), len(symbol.args))


def modulus(rank: str) -> Node:
    """Bars round an array may give a number or an array."""
    return Node("symbol", f"{ATOM} modulus of a {rank}")


def _last_factor(node: Node) -> Node:
    return node.args[-1] if node.kind == "product" else node


def _are_swapped(nodes: Sequence[Node]) -> bool:
    """Nobody compares `ab` with `ba` if they are numbers."""
    is_plain = all(node.kind == "product" and {arg.kind for arg in node.args} == {"symbol"} for node in nodes)
    return len(nodes) == 2 and is_plain and nodes[0].args == nodes[1].args[::-1] != nodes[1].args


def _is_image(node: Node, norm: str) -> bool:
    """Whether its capital is by custom a map of vectors, or in a maximum norm a value function."""
    first = _last_factor(node.args[0] if node.kind == "sum" else node)
    if first.kind != "symbol" or look(first.text).is_bold:
        return False
    letter = look(first.text).letter
    return ("@" in first.text and letter in (*"FGPT", r"\Pi")) or (norm == "oo" and letter in "QV")


def _keys(formula: Node) -> set[str]:
    """Of all in it that has a rank of its own."""
    parts = [*walk(formula)]
    symbols = [
        own_gradient(p) if p.kind == "gradient" else p for p in parts if p.kind in ("symbol", "gradient")
    ]
    applied = {part.args[0] for part in parts if part.kind == "gradient"}
    return {key for s in symbols if s not in applied for key in (s.text, *(slot(s, n) for n in arguments(s)))}


class Ranks:
    def __init__(self, known: dict[str, str], sources: Mapping[str, Node], is_declared: bool) -> None:
        self.known, self.sources, self.is_declared = known, sources, is_declared
        self.arrays: set[str] = set()  # known to be no numbers
        self.level = Level.FORCED
        self.averaging = 0  # how many means are open

    def learn(self, formulas: Sequence[Node], up_to: Level = Level.REST) -> None:
        """The earlier formulas have the last word."""
        pending = {formula: _keys(formula) for formula in formulas}
        for level in map(Level, range(up_to + 1)):
            for formula, keys in pending.items():
                if level > Level.FORCED and keys <= self.known.keys() and level < Level.REST:
                    continue
                self.level, before = level, len(self.known)
                self.of(formula)
                if Level.FORCED < level < Level.REST:
                    self._spread(pending, before)
            self._spread(pending, 0 if level == Level.FORCED else len(self.known))

    def _spread(self, formulas: Mapping[Node, set[str]], start: int) -> None:
        """Draw what is forced by the ranks that were found from `start` on."""
        self.level = Level.FORCED
        while new := [*self.known][start:]:
            start = len(self.known)
            for formula, keys in formulas.items():
                if not keys.isdisjoint(new) and not keys <= self.known.keys():
                    self.of(formula)

    def of(self, node: Node, want: str | None = None) -> str | None:
        """Its rank, if that is known once it has been asked to have the wanted one."""
        args = node.args
        match node.kind:
            case "symbol":
                return self._symbol(node, want)
            case "number":
                return want if node.text == "0" else NUMBER
            case "sum" | "hadamard":
                has_identity = any(_last_factor(arg).kind == "identity" for arg in args)
                is_shift = has_identity and all(map(self._is_matrix_like, args))  # as in I - P
                return self._alike(args, want) or (
                    self._guess(Level.CASE, args, MATRIX) if is_shift else None
                )
            case "product":
                return self._product(node, want)
            case "quotient":
                self.of(args[1], NUMBER)
                return self.of(args[0], want)
            case "power":
                return self._power(args[0], args[1], want)
            case "transpose":
                self._is_array(args[0])
                rank = self.of(args[0], want and _TRANSPOSED[want])
                if rank is None and self.level >= Level.CASE and args[0].kind == "symbol":
                    rank = self.of(args[0], MATRIX if self._is_matrix_like(args[0]) else VECTOR)
                return rank and _TRANSPOSED[rank]
            case "transpose_or_power":
                is_rate = args[0].kind == "symbol" and look(args[0].text).letter in _RATES
                rank = self.of(args[0], NUMBER if is_rate and self.level >= Level.CASE else None)
                is_power = rank == NUMBER or (is_rate and rank is None)
                return rank if is_power else self.of(Node("transpose", "", args[:1]), want)
            case "grid":
                for cell in args:
                    self.of(cell, MATRIX if self.level >= Level.CASE and self._is_matrix_like(cell) else None)
                ranks, rows = {self.of(cell) for cell in args}, int(node.text.split()[0])
                if rows == len(args) and ranks <= {None, NUMBER, VECTOR}:
                    return VECTOR
                return ROW if rows == 1 and ranks <= {None, NUMBER, ROW} else MATRIX
            case "distributed":
                self._alike([args[0].args[1], *args[1:2] * (node.text == "gaussian")], None)
                self.of(args[-1])
            case "either":
                return self._alike(args, want)
            case "square":
                return self.of(args[0], MATRIX)
            case "mass" | "density":
                self.of(args[0], NUMBER)
            case "function":
                return self._function(node, want)
            case "norm" | "inner" | "weighted":
                parts = args[:1] if node.kind == "norm" else args[:-2] if node.kind == "weighted" else args
                if node.kind == "weighted":
                    self.of(args[-2])
                for part in parts:
                    self._is_array(part)
                if not self._alike(parts, MATRIX if node.text in ("F", "op") else None):
                    is_matrix = self._is_matrix_like(parts[0]) and not _is_image(parts[0], node.text)
                    self._guess(Level.VECTORS, parts, MATRIX if is_matrix else VECTOR)
                return NUMBER
            case "identity":
                return self.of(args[0], want or (MATRIX if self.level >= Level.CASE and args[1:] else None))
            case "ones":
                return VECTOR
            case "gradient":
                if self.is_declared:
                    return self.of(args[0].args[-1], want)
                rank = self._alike(
                    [args[0].args[-1], own_gradient(node)] if args[0].text.count("@") == 1 else [], want
                )
                return self.of(
                    own_gradient(node), rank or want or (VECTOR if self.level >= Level.CASE else None)
                )
            case "fold":
                for clause in args[:-1]:
                    self._clause(clause)
                if node.text.startswith("arg"):
                    self.of(args[-1], NUMBER)
                    return self.of(args[0].args[0], want)
                return self.of(args[-1], want)
            case "mean":
                self.of(args[0])
                self.averaging += 1
                rank = self._alike(
                    args[1:], want if node.text in ("E", "measure") or want == NUMBER else None
                )
                self.averaging -= 1
                return rank if node.text in ("E", "measure") or rank in (None, NUMBER) else MATRIX
            case "derivative":
                body = self.of(args[1], NUMBER if self.level >= Level.PRODUCTS else None)
                return self.of(args[0], want) if body == NUMBER else self.of(args[0]) and body
            case "integral" | "limit":
                for part in (args[0], *args[2:]):
                    self.of(part, NUMBER)
                return self.of(args[1], want)
            case "cases":
                for condition in args[:-1:2]:
                    self.of(condition)
                return self._alike([*args[1::2], *args[-1:] * (args[-1].kind != "quotient")], want)
            case "compare":
                return self._compare(node)
            case "optimum":
                self._alike(args, None)
            case "space":
                self.of(args[0], RANKS[len(args) - 1] if node.text else None)
            case "entry":
                self.of(args[0], RANKS[len(args) - 1])
                self._alike(args[1:], NUMBER)
            case "entrywise":
                self.of(args[0], RANKS[len(args) - 3])
            case "mapping":
                for part in args:
                    self.of(part)
                self.of(args[-1])
            case _:
                for part in args:
                    self.of(part)
        return NUMBER

    def _clause(self, clause: Node) -> None:
        variable, test, *limits = clause.args
        if clause.text in ("reals", "integers"):
            self.of(variable, RANKS[len(limits)])
        elif clause.text not in ("members", "any"):
            self.of(variable, NUMBER)
        for part in (variable, test):
            self.of(part)
        for limit in limits if clause.text != "members" else ():
            self.of(limit, NUMBER)

    def _symbol(self, node: Node, want: str | None) -> str | None:
        key = node.text
        for position, arg in enumerate(node.args):
            if position not in arguments(node):
                self.of(arg)
            elif (rank := self.of(arg, self.known.get(slot(node, position)))) in RANKS:
                self.known.setdefault(slot(node, position), rank or NUMBER)
        if key in self.known:
            return self.known[key]
        if key.startswith(HESSIAN) and node.args:
            is_scalar = all(self.known.get(slot(node, n)) == NUMBER for n in arguments(node))
            want = want or (NUMBER if is_scalar else MATRIX if self.level >= Level.FONT else None)
        name = look(key)
        is_array = key in self.arrays or (
            name.is_bold and not name.is_word and not node.args and "_" not in key
        )
        if want in RANKS and not (want == NUMBER and is_array and not self.is_declared):
            self.known[key] = want or NUMBER
        elif (
            name.is_bold and not self.is_declared and self.level >= (Level.REST if "@" in key else Level.FONT)
        ):
            is_entry = "@" in key and key not in self.arrays  # as in w(e)
            self.known[key] = MATRIX if name.is_capital else NUMBER if is_entry else VECTOR
        elif self.level == Level.REST:
            self.known[key] = VECTOR if key in self.arrays else NUMBER
        return self.known.get(key)

    def _is_array(self, node: Node) -> None:
        for term in node.args if node.kind == "sum" else (node,):
            if term.kind == "symbol" and self.known.get(term.text) != NUMBER:
                self.arrays.add(term.text)

    def _guess(self, level: Level, nodes: Sequence[Node], rank: str) -> str | None:
        return self._alike(nodes, rank) if self.level >= level else None

    def _alike(self, nodes: Sequence[Node], want: str | None) -> str | None:
        if self.level >= Level.CASE and _are_swapped(nodes):
            for factor in nodes[0].args if not any(map(self.of, nodes[0].args)) else ():
                self.of(factor, MATRIX)
        ranks: list[str | None] = []
        for node in nodes:  # or each would make a guess of its own
            ranks.append(self.of(node, want or next(filter(None, ranks), None)))
        rank = next(filter(None, ranks), None)
        if rank and want is None:
            for node, found in zip(nodes, ranks, strict=True):
                if found is None:
                    self.of(node, rank)
        return rank

    def _compare(self, node: Node) -> str:
        if self._alike(node.args, None) is None:
            if node.text in signs.LOEWNER:
                self._guess(Level.CASE, node.args, MATRIX)
            elif node.text not in ("=", r"\ne"):
                self._guess(Level.FORCED if node.text in "<>" else Level.NUMBERS, node.args, NUMBER)
        return NUMBER

    def _power(self, base: Node, exponent: Node, want: str | None) -> str | None:
        self.of(exponent, NUMBER)
        if (rank := self.of(base, want)) or base.kind != "symbol":
            return rank
        name = look(base.text)
        if self._is_matrix_like(base):
            return self._guess(Level.PRODUCTS, [base], MATRIX) if exponent.text == "-" else None
        is_plain = (
            not name.is_bold and not exponent.args and exponent.kind == "number" and exponent.text == "2"
        )
        return self.of(base, NUMBER) if is_plain else None

    def _function(self, node: Node, want: str | None) -> str | None:
        if node.text in _OF_ANY:
            return self.of(node.args[0], want) or self._guess(Level.NUMBERS, node.args, NUMBER)
        if node.text in _OF_MATRIX:
            self.of(node.args[0], MATRIX) if node.args[0].kind != "product" else self._square(node.args[0])
        elif node.text == "diag":
            rank = self.of(node.args[0], VECTOR if want == MATRIX else None)
            rank = rank or self._guess(Level.VECTORS, node.args, VECTOR)
            return rank and (VECTOR if rank == MATRIX else MATRIX)
        elif node.text in ("abs", "abs_or_det"):
            level = (
                Level.REST if self._is_matrix_like(node.args[0]) else Level.VECTORS
            )  # it may be a determinant
            rank = self.of(node.args[0]) or self._guess(level, node.args, NUMBER)
            return self.of(modulus(rank), want) if rank and rank != NUMBER else rank or want
        else:
            self._alike(node.args, NUMBER)
        return NUMBER

    def _square(self, product: Node) -> None:
        """The trace of a number is that number, so only an unknown product is made a matrix."""
        if self.of(product) is None and self.level >= Level.CASE:
            factors = [*filter(self._is_matrix_like, product.args)]
            is_plain = all(arg.kind in ("symbol", "number") for arg in product.args)
            unknown = [arg for arg in product.args if self.of(arg) is None]
            for factor in factors or unknown * is_plain:
                self.of(factor, MATRIX)
            self.of(product, MATRIX)

    def _is_matrix_like(self, node: Node) -> bool:
        if is_atom(node) and node.text in self.sources:
            source = self.sources[node.text]
            return source.kind == "grid" or any(self._is_matrix(letter) for letter in source.letters)
        if node.kind == "symbol":
            return look(node.text).is_capital and "cal{" not in node.text[:9]
        if node.kind == "product":
            return self._is_matrix_like(node.args[-1])
        return (
            node.kind != "quotient"
            and bool(node.args)
            and self._is_matrix_like(node.args[-(node.kind == "fold")])
        )

    def _is_matrix(self, letter: str) -> bool:
        return self.known.get(letter) == MATRIX or (look(letter).is_bold and look(letter).is_capital)

    def _options(self, node: Node, position: float, is_late: bool) -> tuple[tuple[str, float], ...]:
        """The ranks that a factor may have, each with how unusual it would be. Numbers seldom come late."""
        is_matrix = self._is_matrix_like(node) or (is_late and is_atom(node) and position < 1)
        if node.kind.startswith("transpose"):
            return (MATRIX, 0 if is_matrix else 2), (ROW, 1)
        if node.kind == "power" and node.args[1].text != "0":
            return (NUMBER, 0.5), (MATRIX, 0 if is_matrix else 3)
        is_bold = node.kind == "symbol" and look(node.text).is_bold
        cost = 2 if is_late and node.kind != "quotient" or is_bold else 0.6 if is_matrix else 0
        number = [(NUMBER, cost)] * (node.kind != "symbol" or node.text not in self.arrays)
        row = [(ROW, 1.0)] * (
            node.kind != "symbol" and any(part.kind.startswith("transpose") for part in walk(node))
        )
        vector = 2 if is_matrix or node.kind == "quotient" else 1.9 - position
        return (*number, (VECTOR, vector), (MATRIX, 0 if is_matrix else 3), *row)

    def _product(self, node: Node, want: str | None) -> str | None:
        if self.level >= Level.CASE and [arg.kind for arg in node.args] == ["symbol", "identity"]:
            self.of(node.args[0], NUMBER)
        ranks, is_dot = [self.of(arg) for arg in node.args], node.text == "dot"
        unknown = [position for position, rank in enumerate(ranks) if rank is None]
        if not unknown:
            return multiplied([*filter(None, ranks)], is_dot)
        has_arrays = any(rank not in (None, NUMBER) for rank in ranks) or want not in (None, NUMBER)
        is_guess = self.level >= Level.PRODUCTS and (has_arrays or self._has_two_matrices(node, ranks))
        if not is_guess and (want is None or len(unknown) > MAX_UNKNOWN):
            return None
        options = tuple(
            ((rank or NUMBER, 0.0),)
            if rank or position not in unknown[-MAX_UNKNOWN:]
            else self._options(arg, (position + 1) / len(ranks), MATRIX in ranks[:position])
            for position, (arg, rank) in enumerate(zip(node.args, ranks, strict=True))
        )
        fits = _fits(options, want, is_dot)
        for position in unknown if fits else ():
            if is_guess or all(fit[position] == fits[0][position] for fit in fits):
                self.of(node.args[position], fits[0][position])
        return want or (multiplied(fits[0], is_dot) if fits else None)

    def _has_two_matrices(self, node: Node, ranks: Sequence[str | None]) -> bool:
        """Capitals side by side, of which nothing says that they are numbers, may not commute."""
        if self.averaging or any("@" in arg.text and not look(arg.text).is_bold for arg in node.args):
            return False
        return sum(r is None and self._is_matrix_like(a) for a, r in zip(node.args, ranks, strict=True)) > 1


def own_gradient(node: Node) -> Node:
    """With no declarations, the gradient is a function of its own."""
    return Node("symbol", GRADIENT + node.args[0].text, node.args[0].args)
