"""Pieces of a formula in the language of goals, with their shapes, and the arithmetic on them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from .lexicon import Shape, Sizes
from .ranks import MATRIX, RANKS, ROW, VECTOR
from .syntax import Misfit


class Binding(IntEnum):
    CHOICE = 0
    OR = 1
    AND = 2
    NOT = 3
    RELATION = 4
    SUM = 5
    PRODUCT = 6
    SIGN = 7
    POWER = 8
    ATOM = 9


class Piece(NamedTuple):
    text: str  # of a row, that of its transpose
    binding: Binding = Binding.ATOM
    shape: Shape = ()
    is_row: bool = False
    is_whole: bool = False

    @property
    def rank(self) -> str:
        return ROW if self.is_row else RANKS[len(self.shape)]

    def at(self, binding: int) -> str:
        return self.text if self.binding >= binding else f"({self.text})"

    def written(self, text: str, binding: Binding = Binding.ATOM) -> Piece:
        """Another piece of the same shape."""
        return Piece(text, binding, self.shape, self.is_row)


TRUE = Piece("True")


def names_in(text: str) -> set[str]:
    return set(re.findall(r"[A-Za-z_]\w*", text))


def call(name: str, *args: Piece, shape: Shape = ()) -> Piece:
    return Piece(f"{name}({', '.join(arg.text for arg in args)})", shape=shape)


def number(piece: Piece) -> Piece:
    if piece.shape:
        raise Misfit(f"a {piece.rank} stands where a number is needed")
    return piece


def offset(piece: Piece) -> tuple[str, int]:
    """`i + 1` as `i` and 1. The first is empty for a numeral."""
    if re.fullmatch(r"-?\d+", piece.text):
        return "", int(piece.text)
    found = re.fullmatch(r"(.*) ([-+]) (\d+)", piece.text) if piece.binding == Binding.SUM else None
    return (found[1], int(found[2] + found[3])) if found else (piece.at(Binding.SUM), 0)


def plus(piece: Piece, amount: int) -> Piece:
    """With the numerals at its end added up."""
    stem, total = offset(piece)
    total += amount
    if not stem:
        return Piece(str(total), Binding.ATOM if total >= 0 else Binding.SIGN, is_whole=True)
    text = f"{stem} {'-+'[total > 0]} {abs(total)}" if total else stem
    return Piece(
        text,
        Binding.ATOM if re.fullmatch(r"\W?\w+[›»⟧]?", text) and text[0] != "-" else Binding.SUM,
        is_whole=piece.is_whole,
    )


def minus(left: Piece, right: Piece) -> Piece:
    stem, amount = offset(right)
    if not stem:
        return plus(left, -amount)
    return Piece(f"{left.at(Binding.SUM)} - {right.at(Binding.PRODUCT)}", Binding.SUM, is_whole=True)


def joined(word: str, parts: Sequence[Piece]) -> Piece:
    """By `and` or `or`."""
    binding = Binding.AND if word == "and" else Binding.OR
    parts = [part for part in parts if part != TRUE or word == "or"] or [TRUE]
    return parts[0] if len(parts) == 1 else Piece(f" {word} ".join(p.at(binding) for p in parts), binding)


def related(left: Piece, relation: str, right: Piece) -> Piece:
    return Piece(f"{left.at(Binding.SUM)} {relation} {right.at(Binding.SUM)}", Binding.RELATION)


def transposed(piece: Piece) -> Piece:
    if piece.rank == MATRIX:
        return Piece(f"{piece.at(Binding.ATOM)}.T", shape=piece.shape[::-1])
    return piece._replace(is_row=piece.rank == VECTOR)


def alike(sizes: Sizes, parts: Sequence[Piece]) -> list[Piece]:
    """The parts, once their shapes agree. A 0 takes the shape of the others."""
    model = next((part for part in parts if part.text != "0"), parts[0])
    for part in parts:
        if part.text != "0":
            if part.rank != model.rank:
                raise Misfit(f"a {model.rank} and a {part.rank} are added or compared")
            for left, right in zip(model.shape, part.shape, strict=True):
                sizes.unify(left, right)
    zero = model.written(f"zeros({', '.join(map(size_mark, model.shape))})")
    return [zero if part.text == "0" and model.shape else part for part in parts]


def size_mark(size: int) -> str:
    """It stands for the size until all sizes have been matched."""
    return f"«{size}»"


def added(signs: str, terms: Sequence[Piece]) -> Piece:
    if signs == "+":
        return terms[0]
    first = terms[0].at(Binding.SUM) if signs[0] == "+" else "-" + terms[0].at(Binding.PRODUCT)
    rest = (f" {sign} {term.at(Binding.PRODUCT)}" for sign, term in zip(signs[1:], terms[1:], strict=True))
    binding = Binding.SUM if len(terms) > 1 else min(Binding.SIGN, max(terms[0].binding, Binding.PRODUCT))
    return terms[0].written(first + "".join(rest), binding)._replace(is_whole=all(t.is_whole for t in terms))


def _infix(left: Piece, sign: str, right: Piece, shape: Shape, is_row: bool = False) -> Piece:
    text = f"{left.at(Binding.PRODUCT)} {sign} {right.at(Binding.POWER)}"
    return Piece(text, Binding.PRODUCT, shape, is_row, left.is_whole and right.is_whole and sign == "*")


def divided(left: Piece, right: Piece) -> Piece:
    return _infix(left, "/", number(right), left.shape, left.is_row)


def _times(sizes: Sizes, left: Piece, right: Piece) -> Piece:
    if (left.rank, right.rank) == (VECTOR, ROW):
        return call("outer", left, right, shape=left.shape + right.shape)
    if left.rank == VECTOR or right.rank == ROW:
        raise Misfit(f"a {left.rank} is multiplied by a {right.rank}")
    sizes.unify(left.shape[-1], right.shape[0])
    if right.rank == VECTOR and left.is_row:
        return call("dot", left, right)
    if left.is_row:
        return _infix(transposed(right), "@", left, right.shape[1:], is_row=True)
    return _infix(left, "@", right, left.shape[:1] + right.shape[1:])


def multiplied(sizes: Sizes, factors: Sequence[Piece], is_dot: bool = False) -> Piece:
    numbers: list[Piece] = []
    arrays: list[Piece] = []
    for factor in factors:
        (arrays if factor.shape else numbers).append(factor)
        ranks = [array.rank for array in arrays]
        if (
            factor.rank == VECTOR
            and ROW in ranks
            and {*ranks[(start := _last(ranks, ROW)) + 1 : -1]} <= {MATRIX}
        ):
            numbers.append(_times(sizes, arrays[start], _chain(sizes, arrays[start + 1 :])))
            del arrays[start:]
    if is_dot and [array.rank for array in arrays] == [VECTOR, VECTOR]:
        numbers, arrays = [*numbers, _times(sizes, transposed(arrays[0]), arrays[1])], []
    numbers += [_chain(sizes, arrays)] if arrays else []
    found = numbers[0]
    for factor in numbers[1:]:
        found = _infix(found, "*", factor, factor.shape, factor.is_row)
    return found


def _last(ranks: list[str], rank: str) -> int:
    return len(ranks) - 1 - ranks[::-1].index(rank)


def _chain(sizes: Sizes, arrays: Sequence[Piece]) -> Piece:
    found = arrays[0]
    for array in arrays[1:]:
        found = _times(sizes, found, array)
    return found
