"""Imports scripts, and forgets them afterwards."""

from __future__ import annotations

import importlib
import importlib.util
import os
import sys
from collections.abc import Container, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from types import ModuleType

from ..errors import InputError, from_user_code
from ..read.script.declarations import REGISTRY, Lemma
from . import bundled


def root_of(script: Path) -> Path:
    """The folder from which the script is imported: the one above its outermost package."""
    if script.is_relative_to(bundled.FOLDER):
        return bundled.FOLDER
    folder = script.parent
    while (folder / "__init__.py").exists() and folder != folder.parent:
        folder = folder.parent
    return folder


def files_of_modules(but: set[str]) -> dict[str, Path]:
    modules = {name: sys.modules[name] for name in set(sys.modules) - but}
    return {name: Path(getattr(module, "__file__", None) or os.devnull) for name, module in modules.items()}


def forget(sources: Container[Path]) -> None:
    """Have the modules in these files imported anew. Only whole packages of plain Python can be."""
    files = files_of_modules(but=set())
    fixed = {name.partition(".")[0] for name, file in files.items() if file.suffix in (".so", ".pyd")}
    fixed |= {name for name, file in files.items() if file.suffix and file.resolve() not in sources}
    for name in files:
        if files[name].suffix and fixed.isdisjoint([name, name.partition(".")[0]]):
            del sys.modules[name]


@contextmanager
def importing_from(root: Path, scripts: Sequence[Path]) -> Iterator[None]:
    """Afterwards the modules are forgotten, so an edit is seen and another folder may use the same names."""
    scripts = [] if root == bundled.FOLDER else scripts  # they need no path, and outlast each folder
    before, folders = set(sys.modules), {script.parent for script in scripts}
    folders |= {root / script.relative_to(root).parts[0] for script in scripts}
    saved = sys.path[:], sys.dont_write_bytecode
    inner = [folder for folder in sorted(folders) if folder.is_dir() and folder != root]
    sys.path[:0] = map(str, [root, *inner] if scripts else [])
    sys.dont_write_bytecode = True  # cached bytecode can outlive an edit made within the same second
    importlib.invalidate_caches()
    try:
        with redirect_stdout(sys.stderr):  # a script's own prints must not corrupt --json
            yield
    finally:
        sys.path[:], sys.dont_write_bytecode = saved
        for name, file in files_of_modules(but=before).items():
            is_ours = name.partition(".")[0] == "proofkit"  # it may be installed inside the folder
            if not is_ours and not folders.isdisjoint([file.parent, *(p for p in file.parents if p != root)]):
                del sys.modules[name]


def _load(file: Path, root: Path) -> ModuleType:
    if root == bundled.FOLDER:
        return importlib.import_module(bundled.module_name(file))
    place = file.parent if file.name == "__init__.py" else file.with_suffix("")
    name = place.name.replace(".", "·")  # as in lemma_3.1.py, which is no module of a package lemma_3
    if place.parent != root:
        name = f"{_load(place.parent / '__init__.py', root).__name__}.{name}"
    elif place == file.parent and name == place.name:
        package = importlib.import_module(name)
        if Path(package.__file__ or "") != file:
            raise InputError(f"its package's name is taken by {package.__file__}; rename the package")
    if name in sys.modules and getattr(sys.modules[name], "__file__", None) != str(file):
        name += "·script"
    return sys.modules.get(name) or _execute(name, file)


def _execute(name: str, file: Path) -> ModuleType:
    spec = importlib.util.spec_from_file_location(name, file)
    assert spec is not None and spec.loader is not None
    sys.modules[name] = module = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except BaseException:
        del sys.modules[name]
        raise
    if package := sys.modules.get(name.rpartition(".")[0]):
        setattr(package, name.rpartition(".")[2], module)
    return module


def registered(script: Path) -> list[Lemma]:
    """The script's lemmas. Its imports must be in place."""
    try:
        return list(vars(_load(script, root_of(script))).get(REGISTRY, []))
    except (Exception, SystemExit) as raised:
        error = from_user_code(raised, str(script))
    if "cannot contain null bytes" in error.message or "'utf-8' codec can't decode" in error.message:
        is_imported = error.line and not error.message.startswith("syntax error")
        error.message = (
            f"{'a file that this line reads' if is_imported else 'it'} is not UTF-8; save it as UTF-8"
        )
    raise error


@contextmanager
def imported(script: Path) -> Iterator[list[Lemma]]:
    """A script's lemmas, which can be read for as long as its imports are in place."""
    script = script.resolve()
    with bundled.loaded_once(), importing_from(root_of(script), [script]):
        yield registered(script)


def lemmas_in(script: Path) -> list[Lemma]:
    """Import a script without reading its lemmas."""
    with imported(script) as lemmas:
        return lemmas
