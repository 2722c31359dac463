"""The LaTeX and Markdown documents of a check: which they are, and what in them is to be checked."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError
from ..judge.results import LemmaResult, Printed, Report, Verdict
from ..lock.files import lock_path
from ..read.latex.declared import outline
from ..read.latex.document import Declaration, Display, Document, Passage
from ..read.latex.passages import is_at, misplaced, passages
from ..read.latex.sources import MARKDOWN_SUFFIXES, read_source
from ..read.latex.structure import read_file, read_text
from ..read.latex.tokens import Place
from ..read.outline import Outline

_DECLARES = re.compile(r"(%|<!--+)\s*proofkit\s*:", re.IGNORECASE)
_ROOT = re.compile(r"^\s*\\documentclass", re.MULTILINE)
_WORST_FIRST: tuple[Verdict, ...] = (
    "error",
    "refuted",
    "undefined",
    "vacuous",
    "unknown",
    "tested",
    "cited",
    "proved",
)


class Text(NamedTuple):
    """A document that is in no file."""

    text: str

    def read(self) -> Document:
        """Mathematics with no delimiters is one display, and so is one inline formula alone."""
        if re.search("[\a\b\f\v]", self.text):
            raise InputError("Python has taken a backslash for an escape; write a raw string, as r'\\frac'")
        text = re.sub(r"\A\s*\$([^$]+)\$\s*\Z", r"\1", self.text)
        if not re.search(r"\$|\\\[|\\begin\{(?!aligned|split|cases|.?matrix)", re.sub("%.*", "", text)):
            text = f"\\[{text}\n\\]"
        return read_text(text, "<latex>", markdown="<!--" in text)


def _has(pattern: re.Pattern[str], file: Path) -> bool:
    with suppress(InputError):
        return file.is_file() and pattern.search(read_source(file)) is not None
    return False


def may_declare(file: Path) -> bool:
    """Whether it is a whole document, with a declaration in it or in a source beside it or below."""
    if file.suffix.lower() in MARKDOWN_SUFFIXES:
        return _has(_DECLARES, file)
    return _has(_ROOT, file) and any(_has(_DECLARES, other) for other in file.parent.rglob("*.tex"))


def _main_file(file: Path) -> Path | None:
    """The document beside it or one folder up that inputs it."""
    if file.suffix != ".tex" or _has(_ROOT, file):
        return None
    inputs = re.compile(rf"^[^%\n]*\\(input|include)\{{(.*/)?{re.escape(file.stem)}(\.tex)?\}}", re.MULTILINE)
    others = (other for folder in file.parents[:2] for other in sorted(folder.glob("*.tex")))
    return next((other for other in others if _has(inputs, other) and _has(_ROOT, other)), None)


def declares(document: Document) -> bool:
    return any(isinstance(item, Declaration) for item in document.items)


@dataclass
class Documents:
    at: Collection[Place] = ()
    read: list[Document] = field(default_factory=list)
    declared: dict[Outline, tuple[Document, Passage]] = field(default_factory=dict)
    undeclared: list[tuple[Document, Passage]] = field(default_factory=list)
    errors: list[InputError] = field(default_factory=list)

    @property
    def files(self) -> list[Path]:
        return [Path(file).resolve() for document in self.read for file in document.sources]

    @property
    def locks(self) -> list[Path]:
        """Also those of missing inputs, whose proofs have then disappeared."""
        missing = (Path(os.path.realpath(file)) for document in self.read for file in document.missing)
        return [lock for lock in map(lock_path, (*self.files, *missing)) if os.path.isfile(lock)]

    def add_file(self, file: Path, *, only_declaring: bool = False) -> bool:
        """Whether it was taken, or else refused with an error."""
        if any(document.file == str(file.resolve()) for document in self.read):
            return True
        try:
            document = read_file(file.resolve())
        except InputError as error:
            self.errors.append(error)
            return True
        if only_declaring and not declares(document):
            return False
        self.add(document)
        return True

    def add_folder(self, files: Sequence[Path], *, has_scripts: bool) -> bool:
        """Those that hold declarations; or, in a folder with nothing else to check, every LaTeX document."""
        if sum(self.add_file(file, only_declaring=True) for file in files if may_declare(file)):
            return True
        roots = [file for file in files if file.suffix == ".tex" and not has_scripts and _has(_ROOT, file)]
        return sum(map(self.add_file, roots)) > 0

    def add(self, document: Document) -> None:
        self.read.append(document)
        message = "this belongs in the proof, and not in its statement"
        self.errors += [InputError(message, *step.place[:2]) for step in misplaced(document)]
        found = passages(document, self.at)
        for passage in found:
            if passage.declared:
                self.declared[outline(document, passage)] = document, passage
            else:
                self.undeclared.append((document, passage))
        if not found and not self.at:
            self.errors.append(InputError("it has no displayed relation in a proof to check", document.file))

    def absences(self) -> Iterator[InputError]:
        displays = [item for document in self.read for item in document.items if isinstance(item, Display)]
        for place in self.at:
            if Path(place.file).resolve() not in self.files:
                yield InputError("the document reads no such file", place.file)
            elif not any(display.chains and is_at(display, [place]) for display in displays):
                yield InputError("no display with a relation is there", place.file, place.line)

    def note_omissions(self, report: Report) -> None:
        faults = dict.fromkeys(fault for document in self.read for fault in document.faults)
        report.warnings += [InputError(fault.message, *fault.place[:2]) for fault in faults]
        for file in (Path(document.file) for document in self.read):
            if main := _main_file(file):
                message = f"this is a part of {main.name}; check that, which may define its macros"
                report.warnings.append(InputError(message, str(file)))
        for _, passage in (*self.declared.values(), *self.undeclared):
            report.skipped_links += sum(
                link.skipped for display in passage.displays for link in display.links
            )

    def with_sources(self, outline: Outline, result: LemmaResult) -> LemmaResult:
        """The result of a declared proof, with each step beside its source."""
        if outline not in self.declared:
            return result
        document, passage = self.declared[outline]
        links = {link.place[:2]: link for display in passage.displays for link in display.links}
        steps = []
        for step in result.steps:
            link = links.get((step.file, step.line))
            source = document.printed(link) if link else document.line(Place(step.file, step.line))
            steps.append(replace(step, printed=Printed(source)))
        if not self.at or result.verdict in ("error", "vacuous"):
            return replace(result, steps=steps)
        asked = {k.place[:2] for shown in passage.displays if is_at(shown, self.at) for k in shown.links}
        steps = [step for step in steps if (step.file, step.line) in asked]
        verdicts = {step.verdict for step in steps} or {"unknown"}
        verdict = next(verdict for verdict in _WORST_FIRST if verdict in verdicts)
        return replace(result, steps=steps, verdict=verdict, ok=verdict == "proved")
