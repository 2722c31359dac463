"""Tells from a file's source where it declares lemmas. This is for files, and lines, that must not be run."""

from __future__ import annotations

import ast
import json
import os
import warnings
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

DECORATORS = frozenset({"lemma", "erratum", "cited"})


class Declaration(NamedTuple):
    line: int
    under_main: bool  # it runs only if Python runs the file as a program
    name: str = ""  # this and the label, where they are written out
    label: str = ""


@dataclass
class _Module:
    declarers: set[str] = field(
        default_factory=set
    )  # its names for the decorators, and for what applies them
    declarations: list[Declaration] = field(default_factory=list)
    imports: set[Path] = field(default_factory=set)


def _parsed(text: str) -> ast.Module:
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(text)


def _syntax(file: Path) -> ast.Module:
    """Of a file with a syntax error, only the imports and the decorators that stand on one line."""
    try:
        data = file.read_bytes() if file.is_file() else b""
    except OSError:
        data = b""
    text = data.decode(json.detect_encoding(data), "replace")
    try:
        return _parsed(text)
    except (SyntaxError, ValueError, RecursionError):
        body: list[ast.stmt] = []
        for number, line in enumerate(map(str.strip, text.splitlines())):
            if line.startswith(("@", "from ", "import ")):
                with suppress(SyntaxError, ValueError):
                    part = _parsed(line.partition("(")[0] + "\ndef f(): ..." if line[0] == "@" else line)
                    body += ast.increment_lineno(part, number).body
        return ast.Module(body, [])


def _is_declarer(tree: ast.expr, declarers: set[str]) -> bool:
    """As `lemma`, `proofkit.lemma`, `lemma("A")` and `partial(lemma, inferred=True)` are."""
    if isinstance(tree, ast.Call):
        is_partial = tree.args and ast.unparse(tree.func).endswith("partial")
        return _is_declarer(tree.args[0] if is_partial else tree.func, declarers)
    return isinstance(tree, ast.Name | ast.Attribute) and ast.unparse(tree) in declarers


def _applications(tree: ast.AST, declarers: set[str]) -> Iterator[ast.expr]:
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef):
            yield from (found for found in node.decorator_list if _is_declarer(found, declarers))
        elif isinstance(node, ast.Call) and _is_declarer(node.func, declarers):
            yield node


def _label(decorator: ast.expr) -> str | None:
    first = decorator.args[0] if isinstance(decorator, ast.Call) and decorator.args else None
    return first.value if isinstance(first, ast.Constant) and isinstance(first.value, str) else None


def _is_main_test(tree: ast.AST) -> bool:
    return isinstance(tree, ast.If) and any(
        ast.unparse(node) in ("__name__ == '__main__'", "'__main__' == __name__")
        for node in ast.walk(tree.test)
    )


def _top_level(tree: ast.AST, under_main: bool = False) -> Iterator[tuple[ast.stmt, bool]]:
    """The statements that run as the file does, in order."""
    guarded = tree.body if isinstance(tree, ast.If) and _is_main_test(tree) else []
    for child in ast.iter_child_nodes(tree):
        if isinstance(child, ast.stmt):
            yield child, under_main or child in guarded
        if not isinstance(child, ast.expr | ast.FunctionDef | ast.AsyncFunctionDef):
            yield from _top_level(child, under_main or child in guarded)


def _take_in(statement: ast.stmt, under_main: bool, module: _Module) -> None:
    declarers = module.declarers
    if isinstance(statement, ast.FunctionDef):
        if found := next((tree for tree in statement.decorator_list if _is_declarer(tree, declarers)), None):
            name = statement.name
            module.declarations.append(Declaration(found.lineno, under_main, name, _label(found) or name))
        elif any(_applications(statement, declarers)):
            declarers.add(statement.name)
    elif isinstance(statement, ast.Expr | ast.Assign | ast.AnnAssign) and statement.value:
        is_assigned = not isinstance(statement, ast.Expr)
        if any(not (is_assigned and _label(call)) for call in _applications(statement, declarers)):
            module.declarations.append(Declaration(statement.lineno, under_main))
        if is_assigned and _is_declarer(statement.value, declarers):
            declarers.update(ast.unparse(tree) for tree in ast.walk(statement) if _is_target(tree))


def _is_target(tree: ast.AST) -> bool:
    return isinstance(tree, ast.Name) and isinstance(tree.ctx, ast.Store)


def _source(name: str, level: int, importer: Path) -> Path | None:
    for folder in importer.parents[level - 1 : level] if level else importer.parents:
        stem = folder.joinpath(*name.split("."))
        for source in (stem / "__init__.py", Path(f"{stem}.py")):
            if os.path.isfile(source):
                return source
    return None


class Sources:
    """It follows imports through the folders around a file, so a decorator may go by any name."""

    def __init__(self) -> None:
        self._modules: dict[Path, _Module] = {}

    def declarations(self, file: Path) -> list[Declaration]:
        return self._module(Path(os.path.realpath(file))).declarations

    def imported_by(self, files: Iterable[Path]) -> set[Path]:
        """At any depth, and with the packages that they are in."""
        found: set[Path] = set()
        pending = list(files)
        for file in pending:
            packages = {folder / "__init__.py" for folder in file.parents}
            pending += (new := (self._module(file).imports | packages) - found)
            found |= new
        return found

    def _module(self, file: Path) -> _Module:
        if file not in self._modules:
            module = self._modules[file] = _Module()  # before it is read, since imports may go in a circle
            with suppress(RecursionError):
                for statement, under_main in _top_level(_syntax(file)):
                    if isinstance(statement, ast.Import | ast.ImportFrom):
                        module.declarers.update([*self._imported(statement, file)])
                    elif module.declarers:
                        _take_in(statement, under_main, module)
        return self._modules[file]

    def _imported(self, statement: ast.Import | ast.ImportFrom, file: Path) -> Iterator[str]:
        for alias in statement.names:
            own = alias.asname or alias.name
            if isinstance(statement, ast.Import):
                yield from (f"{own}.{name}" for name in self._declarers(alias.name, 0, file))
                continue
            module, level = statement.module or "", statement.level
            for name in self._declarers(module, level, file):
                if alias.name in ("*", name.partition(".")[0]):
                    yield name if own == "*" else own + name.removeprefix(alias.name)
            yield from (f"{own}.{name}" for name in self._declarers(f"{module}.{alias.name}", level, file))

    def _declarers(self, name: str, level: int, importer: Path) -> Iterable[str]:
        if name.partition(".")[0] == "proofkit" and not level:
            return DECORATORS if name == "proofkit" else ()
        if (source := _source(name, level, importer)) is None:
            return ()
        self._modules[importer].imports.add(source)
        return self._module(source).declarers
