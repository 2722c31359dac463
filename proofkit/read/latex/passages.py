"""Which displays of a document are checked, and which of them together."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Collection, Iterator

from proofkit.read.latex.document import Block, Declaration, Display, Document, Passage
from proofkit.read.latex.environments import SETTINGS
from proofkit.read.latex.tokens import Place


def passages(document: Document, at: Collection[Place] = ()) -> list[Passage]:
    """If places are given, just the displays there. A declared passage then keeps those before them too."""
    declaring: dict[Block | None, Declaration] = {}
    grouped: dict[Block | None, list[Display]] = {}
    proofs = [block for block in document.blocks if block.kind == "proof"]
    proved = {proof.statement for proof in proofs}
    concluding: list[Block | None] = []
    for item in document.items:
        if isinstance(item, Declaration) and item.parts != ("skip",):
            declaring.setdefault(item.block, item)
            if item.parts[:1] in (("have",), ("conclude",)):
                concluding.append(item.block)
                grouped.setdefault(item.block, [])
        elif isinstance(item, Display) and item.chains:
            block = item.block
            is_declared = block is not None and block in declaring and block not in proved
            is_declared |= block not in proved and _is_in_declared_proof(block, declaring)
            counts = not proofs or is_declared or (block is not None and block.kind == "proof")
            if counts or is_at(item, at):
                grouped.setdefault(block, []).append(item)

    found, names = [], Counter[str]()
    for block, displays in grouped.items():
        statement = block.statement if block and block.statement else block
        declared = block in declaring and (block is not None or not proofs or block in concluding)
        declared |= statement is not None and statement in declaring
        declared |= _is_in_declared_proof(block, declaring)
        declared &= block is None or block not in proved
        name = statement.labels[0] if statement and statement.labels else _title(statement)
        name = re.sub(r"\s+", "_", name if statement and statement.labels else name.lower())
        names[name] += 1
        name += f"_{names[name]}" if names[name] > 1 else ""
        if at:
            chosen = [number for number, display in enumerate(displays) if is_at(display, at)]
            if not chosen:
                continue
            displays = displays[: chosen[-1] + 1] if declared else [displays[number] for number in chosen]
        place = block.place if block else displays[0].place if displays else declaring[None].place
        found.append(Passage(name, _title(statement), place, block, tuple(displays), declared))
    return found


def _is_in_declared_proof(block: Block | None, declaring: Collection[Block | None]) -> bool:
    """As a claim or an inner proof may be. A definition there asserts nothing."""
    outer = block.parent if block and block.environment not in SETTINGS else None
    while outer is not None:
        if outer.kind == "proof" and (outer in declaring or (outer.statement or outer) in declaring):
            return True
        outer = outer.parent
    return False


def misplaced(document: Document) -> Iterator[Declaration]:
    """The steps that are declared in a statement, and not in its proof."""
    proved = {block.statement for block in document.blocks if block.statement}
    declarations = (item for item in document.items if isinstance(item, Declaration) and item.block in proved)
    return (item for item in declarations if item.parts[:1] in (("have",), ("conclude",)))


def is_at(display: Display, places: Collection[Place]) -> bool:
    return any(
        display.place.line <= place.line <= display.last_line
        and os.path.realpath(place.file) == os.path.realpath(display.place.file)
        for place in places
    )


def _title(block: Block | None) -> str:
    return block.title if block else "Text"
