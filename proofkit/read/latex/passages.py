"""Which displays of a document are checked, and which of them together."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Collection

from proofkit.read.latex.document import Block, Declaration, Display, Document, Passage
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
            counts = not proofs or is_declared or (block is not None and block.kind == "proof")
            if counts or is_at(item, at):
                grouped.setdefault(block, []).append(item)

    found, names = [], Counter[str]()
    for block, displays in grouped.items():
        statement = block.statement if block and block.statement else block
        declared = block in declaring and (block is not None or not proofs or block in concluding)
        declared |= statement is not None and statement in declaring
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


def is_at(display: Display, places: Collection[Place]) -> bool:
    return any(
        display.place.line <= place.line <= display.last_line
        and os.path.realpath(place.file) == os.path.realpath(display.place.file)
        for place in places
    )


def _title(block: Block | None) -> str:
    return block.title if block else "Text"
