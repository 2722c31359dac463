"""The trees that a formula passes through, and the errors that stop it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from ....errors import InputError


class Unread(InputError):
    """The formula has no single reading."""


class Misfit(Unread):
    """Its shapes do not fit, as when a vector is added to a number."""


@dataclass(frozen=True, slots=True)
class Node:
    """`layout.py` and `grammar.py` make the kinds that say how it is written, `meaning.py` what it means."""

    kind: str
    text: str = ""
    args: tuple[Node, ...] = ()
    letters: frozenset[str] = field(init=False, compare=False, repr=False)
    _hash: int = field(init=False, compare=False, repr=False)

    def __post_init__(self) -> None:
        own = frozenset([self.text] if self.kind == "letter" else ())
        object.__setattr__(self, "letters", own.union(*(arg.letters for arg in self.args)))
        object.__setattr__(self, "_hash", hash((self.kind, self.text, self.args)))

    def __hash__(self) -> int:
        return self._hash

    def __bool__(self) -> bool:
        return self.kind != "nothing"

    def is_sign(self, *texts: str) -> bool:
        return self.kind == "sign" and self.text in texts

    def is_fence(self, *openers: str) -> bool:
        return self.kind == "fence" and self.text.split()[0] in openers


Parts = Sequence[Node]

NOTHING = Node("nothing")
DOTS = Node("sign", r"\dots")
INFINITY = Node("constant", r"\infty")


def numeral(value: int) -> Node:
    return Node("number", str(value))


def walk(node: Node) -> Iterator[Node]:
    pending = [node]
    while pending:
        yield (part := pending.pop())
        pending += reversed(part.args)


def replaced(node: Node, old: Node, new: Node) -> Node:
    if node == old:
        return new
    return Node(node.kind, node.text, tuple(replaced(arg, old, new) for arg in node.args))


def scripts(node: Node) -> tuple[Node, Node, Node]:
    """The base, subscript and superscript."""
    return (node.args[0], node.args[1], node.args[2]) if node.kind == "script" else (node, NOTHING, NOTHING)


def scripted(base: Node, below: Node, above: Node) -> Node:
    return Node("script", "", (base, below, above)) if below or above else base


def listed(node: Node) -> tuple[Node, ...]:
    """What commas separate."""
    return node.args if node.kind == "list" else (node,) if node else ()


def factors(node: Node) -> tuple[Node, ...]:
    return node.args if node.kind == "product" else (node,)


def product(parts: tuple[Node, ...]) -> Node:
    return parts[0] if len(parts) == 1 else Node("product", "", parts)


def spelled(node: Node, letter: Callable[[str], str] = str) -> str:
    """LaTeX for how it is written, the same for all spellings that are parsed alike."""
    parts = [spelled(arg, letter) for arg in node.args]
    match node.kind:
        case "letter":
            return letter(node.text)
        case "script" | "big":
            head = parts[0] if node.kind == "script" else node.text
            below, above = parts[1:] if node.kind == "script" else parts[:2]
            head = f"{{{head}}}" if node.kind == "script" and node.args[0].kind == "script" else head
            head += f"_{{{below}}}" * bool(below) + f"^{{{above}}}" * bool(above)
            return head if node.kind == "script" else f"{head} {parts[2]}"
        case "fence":
            opener, closer = node.text.split()
            return _joined([opener, parts[0], closer])
        case "sum":
            return _joined([f"{sign}{part}" for sign, part in zip(node.text, parts, strict=True)]).lstrip("+")
        case "chain" | "binary" | "split":
            signs = [*(f" {sign} " for sign in node.text.split()), ""]
            return "".join(part + sign for part, sign in zip(parts, signs, strict=True))
        case "list":
            return ",".join(parts)
        case "command" | "^" | "_":
            return node.text + "".join(f"{{{part}}}" for part in parts)
        case "grid":
            return rf"\begin{{{node.text}}}" + r" \\ ".join(parts) + rf"\end{{{node.text}}}"
        case "cells":
            return " & ".join(parts)
        case "quantified":
            return f"{node.text} {parts[0]} : {parts[1]}"
    return _joined([*parts, node.text] if node.kind == "factorial" else [node.text, *parts])


def _joined(parts: list[str]) -> str:
    text = ""
    for part in parts:
        text += " " + part if part[:1].isalnum() and re.search(r"\\[A-Za-z]+$|\d$", text) else part
    return text


def quoted(node: Node) -> str:
    text = spelled(node)
    return f"`{text if len(text) <= 60 else text[:57] + '...'}`"
