"""Finds proof scripts, imports them, and reads their lemmas."""

from __future__ import annotations

import importlib
import importlib.util
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from types import ModuleType

from ..errors import InputError, from_user_code
from ..lock.files import SUFFIX, lock_path
from ..read.outline import Outline
from ..read.script.declarations import REGISTRY, Lemma
from ..read.script.uses import Library
from . import bundled


def _entries(folder: Path) -> list[Path]:
    """Installed packages are no part of a project, wherever they lie."""
    is_environment = (folder / "pyvenv.cfg").exists() or (folder / "conda-meta").exists()
    if is_environment or folder.name == "site-packages" or folder.resolve() == bundled.PACKAGE:
        return []
    return sorted(
        p for p in folder.iterdir() if not p.name.startswith((".", "_")) and p.name != "conftest.py"
    )


def scripts_in(path: Path) -> list[Path]:
    if path.is_dir():
        return [script for p in _entries(path) if p.is_dir() or p.suffix == ".py" for script in scripts_in(p)]
    if not path.exists():
        raise InputError("no such file or folder", str(path))
    if path.suffix != ".py":
        raise InputError("a proof script is a .py file; for a goal file use `proofkit prove`", str(path))
    return [path]


def _root(script: Path) -> Path:
    """The folder from which the script is imported: the one above its outermost package."""
    if script.is_relative_to(bundled.FOLDER):
        return bundled.FOLDER
    folder = script.parent
    while (folder / "__init__.py").exists() and folder != folder.parent:
        folder = folder.parent
    return folder


@contextmanager
def _importing_from(root: Path, scripts: Sequence[Path]) -> Iterator[None]:
    """Afterwards the modules are forgotten, so another folder may use the same names."""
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
        for name in set(sys.modules) - before:
            file = Path(getattr(sys.modules[name], "__file__", None) or os.devnull)
            is_ours = name.partition(".")[0] == "proofkit"  # it may be installed inside the folder
            if not is_ours and not folders.isdisjoint([file.parent, *(p for p in file.parents if p != root)]):
                del sys.modules[name]


def _load(script: Path, root: Path) -> ModuleType:
    if root == bundled.FOLDER:
        return importlib.import_module(bundled.module_name(script))
    name = ".".join(script.relative_to(root).with_suffix("").parts)
    if script.parent != root:
        module = importlib.import_module(name)
        if Path(module.__file__ or "") != script:
            raise InputError(f"its package's name is taken by {module.__file__}; rename the package")
        return module
    if name in sys.modules:
        if getattr(sys.modules[name], "__file__", None) == str(script):
            return sys.modules[name]
        name = f"proofkit_script_{name}"
    spec = importlib.util.spec_from_file_location(name, script)
    assert spec is not None and spec.loader is not None
    sys.modules[name] = module = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except BaseException:
        del sys.modules[name]
        raise
    return module


def locks_in(path: Path) -> list[Path]:
    """The locks under a path, whether or not their scripts are still there."""
    if path.is_dir():
        return [
            lock
            for entry in _entries(path)
            for lock in locks_in(entry)
            if entry.is_dir() or entry.suffix == SUFFIX
        ]
    return [lock_path(path.resolve())] if lock_path(path).is_file() else []


@contextmanager
def imported(script: Path) -> Iterator[list[Lemma]]:
    """A script's lemmas, which can be read for as long as its imports are in place."""
    script = script.resolve()
    with bundled.loaded_once(), _importing_from(_root(script), [script]):
        yield _registered(script, _root(script))


def lemmas_in(script: Path) -> list[Lemma]:
    """Import a script without reading its lemmas."""
    with imported(script) as lemmas:
        return lemmas


def _registered(script: Path, root: Path) -> list[Lemma]:
    try:
        return list(vars(_load(script, root)).get(REGISTRY, []))
    except (Exception, SystemExit) as raised:
        raise from_user_code(raised, str(script)) from None


def discover(paths: Sequence[Path]) -> tuple[list[Outline], list[InputError]]:
    """The lemmas under these paths, and what kept any script from loading."""
    outlines: list[Outline] = []
    errors: dict[str, InputError] = {}
    by_root: dict[Path, dict[Path, None]] = {}
    for path in paths:
        try:
            for script in scripts_in(bundled.located(path)):
                by_root.setdefault(_root(script.resolve()), {})[script.resolve()] = None
        except InputError as error:
            errors[str(error)] = error
    with bundled.loaded_once():
        for root, scripts in by_root.items():
            library = Library()
            with _importing_from(root, list(scripts)):
                for script in scripts:
                    try:
                        outlines += [library.outline(lemma) for lemma in _registered(script, root)]
                    except InputError as problem:
                        errors[str(problem)] = problem
    return outlines, list(errors.values())
