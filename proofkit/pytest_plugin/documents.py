"""A document's proofs as pytest sees them."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from ..read.latex.document import Document, Passage
from ..read.outline import Outline
from ..report.safe_text import one_line, safe_text
from ..report.terminal import error_line, lemma_lines
from ..run.declaring import Sources
from ..run.documents import Documents, may_declare
from ..run.store import Store
from . import LINKS
from .items import LemmaItem, NotAsDeclared, VanishedItem, run_of
from .scope import is_hidden


class Paper(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        found, is_named = Documents(), self.session.isinitpath(self.path)
        if is_named or (may_declare(self.path) and not is_hidden(self.path, self.session)):
            found.add_file(self.path, only_declaring=not is_named)
        if found.errors:
            raise self.CollectError(safe_text(map(error_line, found.errors)))
        for fault in (fault for document in found.read for fault in document.faults):
            self.warn(pytest.PytestWarning(one_line(f"{fault.place}: {fault.message}")))
        proofs = [(*pair, outline) for outline, pair in found.declared.items()]
        for document, passage, outline in (*proofs, *((*pair, None) for pair in found.undeclared)):
            name = one_line(passage.name)
            item = ProofItem.from_parent(self, name=name, document=document, passage=passage, outline=outline)
            item.extra_keyword_matches |= {passage.label, *passage.label.split()}
            yield item
        locks = found.locks if self.config.getoption("--proofkit-locked") else []
        for _, record in Store().vanished(locks, [outline.lemma for outline in found.declared], Sources()):
            yield VanishedItem.from_parent(self, name=f"{one_line(record.name)}[locked]")


class ProofItem(LemmaItem):
    """With no declarations, it fails if a link is suspect."""

    def __init__(
        self, *, document: Document, passage: Passage, outline: Outline | None, **kwargs: Any
    ) -> None:
        super().__init__(position=0, line=passage.place.line, label=passage.label, **kwargs)
        self.document, self.passage, self.outline = document, passage, outline

    def runtest(self) -> None:
        if self.outline is not None:
            return self.check(self.outline)
        for result in run_of(self.config).checker.undeclared_results([(self.document, self.passage)], 1):
            self.stash[LINKS] = [step.verdict for step in result.steps]
            if not result.ok:
                raise NotAsDeclared(safe_text(lemma_lines(result, verbose=False)))
            if result.verdict == "unread":
                pytest.skip("no link could be read")

    def reportinfo(self) -> tuple[Path, int, str]:
        return Path(self.passage.place.file), self.line - 1, self.label
