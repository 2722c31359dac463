"""A paper's list of its numbered statements and equations. It is read from the source, which is not run."""

from __future__ import annotations

import ast
from dataclasses import dataclass
from pathlib import Path

from ..errors import InputError
from ..judge.results import LemmaResult

NAME = "NUMBERED"
EXAMPLE = f'{NAME} = ["Theorem 1", ("Eq. (2)", "a definition")]'


@dataclass(frozen=True)
class Item:
    label: str
    reason: str = ""  # why no lemma need state it


def number_of(lemma: LemmaResult) -> str:
    return lemma.label.partition(",")[0]


def syntax_of(file: Path) -> ast.Module:
    """Empty if the file cannot be read. Importing it reports why."""
    try:
        return ast.parse(file.read_bytes())
    except (OSError, SyntaxError, ValueError):
        return ast.Module([], [])


def _item(entry: ast.expr, file: Path) -> Item:
    parts = entry.elts if isinstance(entry, ast.Tuple) and len(entry.elts) == 2 else [entry]
    words = [part.value for part in parts if isinstance(part, ast.Constant) and isinstance(part.value, str)]
    if len(words) < len(parts) or not all(map(str.strip, words)):
        message = f"an entry of {NAME} is a label, or a label and a reason, written out as in {EXAMPLE}"
        raise InputError(message, str(file), entry.lineno)
    return Item(*words)


def numbered_in(file: Path) -> list[Item] | None:
    module = syntax_of(file)
    mentions = [node for node in ast.walk(module) if _is_the_name(node)]
    if not mentions:
        return None
    lists = [
        statement.value
        for statement in module.body
        if isinstance(statement, ast.Assign | ast.AnnAssign) and any(map(_is_the_name, ast.walk(statement)))
    ]
    # A list that is extended afterwards would lose those items without a word.
    if len(mentions) > 1 or not lists or not isinstance(lists[0], ast.List) or not lists[0].elts:
        line = max(getattr(node, "lineno", 0) for node in mentions)
        raise InputError(f"{NAME} is one list, written out as in {EXAMPLE}", str(file), line)
    items: dict[str, Item] = {}
    for entry in lists[0].elts:
        if (item := _item(entry, file)).label in items:
            raise InputError(f"`{item.label}` is listed twice", str(file), entry.lineno)
        items[item.label] = item
    return list(items.values())


def _is_the_name(node: ast.AST) -> bool:
    return isinstance(node, ast.Name) and node.id == NAME
