"""Finds the lemmas that a check is about, and names those that it leaves out."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError
from ..judge.results import Skipped
from ..read.latex.tokens import Place
from ..read.outline import Outline
from ..read.script.declarations import REGISTRY, Lemma
from ..read.script.suggest import Ask
from ..read.script.uses import Library
from . import bundled
from .declaring import Sources
from .documents import Documents, Text
from .importing import files_of_modules, importing_from, registered, root_of
from .survey import Survey, is_installed, survey


class Running(NamedTuple):
    """A script that Python is running, and that has come as far as this line."""

    script: Path
    line: int
    lemmas: Sequence[Lemma]


Target = str | os.PathLike[str] | Lemma | Running | Text


@dataclass
class Discovery:
    outlines: list[Outline] = field(default_factory=list)
    errors: list[InputError] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    locks: list[Path] = field(default_factory=list)  # under the paths
    empty: list[Path] = field(default_factory=list)  # the paths that hold no lemma, and serve none
    sources: Sources = field(default_factory=Sources)
    documents: Documents = field(default_factory=Documents)
    loaded: dict[Path, bool] = field(default_factory=dict)  # the user's files that ran; have they lemmas?
    on_read: Callable[[Sequence[Outline]], object] = lambda outlines: None  # is told of each script's lemmas


def under_main(script: Path, sources: Sources) -> list[InputError]:
    message = 'only Python would see a lemma under `if __name__ == "__main__"`; move it above that line'
    hidden = (found for found in sources.declarations(script) if found.under_main)
    return [InputError(message, str(script), found.line) for found in hidden]


def skipped_with_lemmas(surveyed: Survey, sources: Sources, loaded: dict[Path, bool]) -> Iterator[Skipped]:
    for file, why in surveyed.skipped.items():
        if loaded.get(file.resolve(), bool(sources.declarations(file))):
            yield Skipped(str(file.resolve()), f"it holds lemmas, but {why}")


def _read(scripts: Sequence[Path], found: Discovery, ask: Ask) -> set[Path]:
    """Adds their lemmas. Gives the scripts that hold none and could be loaded."""
    by_root: dict[Path, list[Path]] = {}
    for script in scripts:
        by_root.setdefault(root_of(script), []).append(script)
    bare = set()
    with bundled.loaded_once():
        for root, own in by_root.items():
            library, before = Library(ask), set(sys.modules)
            with importing_from(root, own):
                for script in own:
                    try:
                        lemmas = registered(script)
                        found.outlines += (outlines := [*map(library.outline, lemmas)])
                        found.on_read(outlines)
                        bare |= set() if lemmas else {script}
                    except InputError as error:
                        found.errors.append(error)
                for name, file in files_of_modules(but=before).items():
                    if file.suffix == ".py" and not is_installed(file):
                        found.loaded[file.resolve()] = bool(vars(sys.modules[name]).get(REGISTRY))
    return bare


def _add_paths(paths: Sequence[Path], found: Discovery, ask: Ask) -> None:
    sources = found.sources
    surveys = {path: survey(path) for path in paths}
    scripts = {path: [script.resolve() for script in own.scripts] for path, own in surveys.items()}
    everything = dict.fromkeys(script for own in scripts.values() for script in own)
    bare = _read(list(everything), found, ask)
    hidden = [error for script in everything for error in under_main(script, sources)]
    bare -= {Path(str(error.file)) for error in hidden}
    found.errors += hidden
    helpers = sources.imported_by(everything.keys() - bare)
    for path, surveyed in surveys.items():
        found.errors += surveyed.errors
        found.locks += surveyed.locks
        skipped = skipped_with_lemmas(surveyed, sources, found.loaded)
        found.skipped += [entry for entry in skipped if Path(entry.file) not in everything]
        is_bare = bare.issuperset(scripts[path])
        if path.is_dir():
            is_bare &= not found.documents.add_folder(surveyed.documents, has_scripts=not is_bare)
        elif surveyed.documents:
            is_bare = not found.documents.add_file(path)
        if not surveyed.errors and is_bare:
            if helpers.isdisjoint(scripts[path]):
                found.empty.append(path)
            else:
                found.skipped.append(
                    Skipped(str(path.resolve()), "it holds no lemmas, but a script imports it")
                )


def _add_running(running: Running, found: Discovery) -> None:
    sources = found.sources
    script, message = running.script, "this lemma comes after `main()`, which would never check it"
    late = (declared.line for declared in sources.declarations(script) if declared.line > running.line)
    found.errors += [InputError(message, str(script), line) for line in late]
    found.locks += survey(script).locks if running.lemmas else []


def paths_among(targets: Sequence[Target]) -> list[Path]:
    return [bundled.located(Path(target)) for target in targets if isinstance(target, str | os.PathLike)]


def discover(
    targets: Sequence[Target],
    ask: Ask,
    on_read: Callable[[Sequence[Outline]], object] = lambda outlines: None,
    at: Collection[Place] = (),
) -> Discovery:
    found, library = Discovery(documents=Documents(at), on_read=on_read), Library(ask)
    _add_paths(paths_among(targets), found, ask)
    for target in targets:
        if isinstance(target, Running):
            _add_running(target, found)
            found.outlines += map(library.outline, target.lemmas)
        elif isinstance(target, Lemma):
            found.outlines.append(library.outline(target))
        elif isinstance(target, Text):
            found.documents.add(target.read())
    found.outlines += found.documents.declared
    found.errors += [*found.documents.errors, *found.documents.absences()]
    found.locks += found.documents.locks
    found.errors = list({str(error): error for error in found.errors}.values())
    found.skipped, found.locks = list(dict.fromkeys(found.skipped)), list(dict.fromkeys(found.locks))
    return found
