"""Which files under a path are scripts, documents and locks, and which are skipped. Nothing is imported."""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import InputError
from ..read.latex.sources import DOCUMENT_SUFFIXES
from . import bundled

LOCK_SUFFIX = ".prooflock"
_TOOLS_OWN = (".git", ".ipynb_checkpoints", "__pycache__")
_INSTALLED = ("site-packages", "dist-packages")


def why_skipped(entry: Path) -> str | None:
    """Of a file or folder that is met in a folder. One that is given by name is never skipped."""
    if entry.name.startswith((".", "_")):
        return f"the name `{entry.name}` begins with `{entry.name[0]}`"
    if entry.name == "conftest.py":
        return "it belongs to pytest"
    if entry.suffix != ".py" and entry.suffix.lower() == ".py":
        return "its name must end in `.py`, in lower case"
    return None


def is_installed(file: Path) -> bool:
    folders = {Path(os.__file__).parent, bundled.PACKAGE}
    return any(folder.name in _INSTALLED or folder in folders for folder in file.parents)


def _is_foreign(folder: Path) -> bool:
    """Installed packages and caches are no part of a project, wherever they lie."""
    is_marked = any(os.path.exists(folder / name) for name in ("pyvenv.cfg", "conda-meta", "CACHEDIR.TAG"))
    return is_marked or folder.name in (*_INSTALLED, *_TOOLS_OWN) or folder.resolve() == bundled.PACKAGE


@dataclass
class Survey:
    scripts: list[Path] = field(default_factory=list)
    documents: list[Path] = field(default_factory=list)  # in a folder, any that may be one or part of one
    locks: list[Path] = field(default_factory=list)  # whether or not their scripts are still there
    skipped: dict[Path, str] = field(default_factory=dict)  # Python files, with the reason
    errors: list[InputError] = field(default_factory=list)

    def _files(self, folder: Path, why: str | None, above: set[Path]) -> Iterator[tuple[Path, str | None]]:
        if folder.resolve() in above or _is_foreign(folder):  # a link may lead in a circle
            return
        try:
            entries = [(entry, entry.is_dir()) for entry in sorted(folder.iterdir())]
        except OSError as error:
            self.errors += [] if why else [_unreadable(folder, error)]
            return
        for entry, is_folder in entries:
            if is_folder:
                yield from self._files(entry, why or why_skipped(entry), {*above, folder.resolve()})
            else:
                yield entry, why or why_skipped(entry)

    def _add_folder(self, folder: Path) -> None:
        for file, why in self._files(folder, None, set()):
            if file.suffix.lower() == ".py" and why:
                self.skipped[file] = why
            elif file.suffix == ".py":
                self.scripts.append(file)
            elif file.suffix.lower() in DOCUMENT_SUFFIXES and not why:
                self.documents.append(file)
            elif file.suffix == LOCK_SUFFIX and not why:
                self.locks.append(file.parent.resolve() / file.name)

    def _add_file(self, file: Path) -> None:
        if not file.exists():
            self.errors.append(InputError("no such file or folder", str(file)))
        elif file.suffix.lower() in DOCUMENT_SUFFIXES:
            self.documents.append(file)
        elif file.suffix != ".py":
            message = "a proof script is a .py file, and a document a .tex or .md file"
            message += "; for a goal file use `proofkit prove`"
            self.errors.append(InputError(message, str(file)))
        else:
            self.scripts.append(file)
            self.locks += filter(Path.is_file, [file.resolve().with_suffix(LOCK_SUFFIX)])


def _unreadable(path: Path, error: OSError) -> InputError:
    return InputError(f"cannot be read: {error.strerror}", str(path))


def survey(path: Path) -> Survey:
    found = Survey()
    try:
        (found._add_folder if path.is_dir() else found._add_file)(path)
    except OSError as error:
        found.errors.append(_unreadable(path, error))
    return found
