"""Scripts and lemmas as pytest sees them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import pytest

from ..api import STEP_SECONDS, time_limit
from ..errors import InputError
from ..lock.files import lock_path
from ..read.outline import Outline
from ..report.safe_text import one_line, safe_text
from ..report.summary import regression_line
from ..report.terminal import error_line, lemma_lines
from ..run.checker import Checker
from ..run.discover import discover, under_main
from ..run.importing import lemmas_in
from ..run.store import Store
from ..settle.workers import workers
from . import COUNTS
from .scope import sources


class NotAsDeclared(Exception):
    pass


class ErratumConfirmed(Exception):
    pass


class _Run:
    """One worker for the session. The scripts are read once, when the first lemma runs."""

    def __init__(self, config: pytest.Config) -> None:
        stack = ExitStack()
        config.add_cleanup(stack.close)
        locked, fresh = config.getoption("--proofkit-locked"), config.getoption("--proofkit-fresh")
        try:
            seconds = config.getoption("--proofkit-timeout")
            seconds = STEP_SECONDS if seconds is None else time_limit(seconds)
        except InputError as error:
            pytest.exit(str(error), pytest.ExitCode.USAGE_ERROR)
        self.checker = Checker(stack.enter_context(workers(1)), seconds, locked, fresh and not locked)
        self.outlines: dict[Path, list[Outline]] = {}

    def outline(self, item: LemmaItem) -> Outline:
        if not self.outlines:
            paths = dict.fromkeys(other.path for other in item.session.items if type(other) is LemmaItem)
            for outline in discover(list(paths), self.checker.ask).outlines:
                self.outlines.setdefault(Path(outline.lemma.file), []).append(outline)
        return self.outlines[item.path.resolve()][item.position]


_RUN = pytest.StashKey[_Run]()


def run_of(config: pytest.Config) -> _Run:
    if _RUN not in config.stash:
        config.stash[_RUN] = _Run(config)
    return config.stash[_RUN]


class Script(pytest.File):
    """A proof script, or a lock whose script is gone."""

    def collect(self) -> Iterator[pytest.Item]:
        known, path = sources(self.config), self.path.resolve()
        try:
            lemmas = lemmas_in(path) if path.suffix == ".py" else []
            for error in under_main(path, known) if path.suffix == ".py" else ():
                raise error
        except InputError as error:
            raise self.CollectError(safe_text([error_line(error)])) from None
        locks = [lock_path(path)] if self.config.getoption("--proofkit-locked") else []
        vanished = Store().vanished(locks, [lemma.heading for lemma in lemmas], known)
        seen: Counter[str] = Counter()
        for position, lemma in enumerate(lemmas):
            seen[lemma.name] += 1
            name = lemma.name if seen[lemma.name] == 1 else f"{lemma.name}[{seen[lemma.name]}]"
            item = LemmaItem.from_parent(
                self, name=name, position=position, line=lemma.line, label=lemma.label
            )
            item.extra_keyword_matches |= {lemma.label, *lemma.label.replace(",", " ").split()}
            if lemma.erratum:
                item.add_marker(
                    pytest.mark.xfail(reason=f"erratum: {item.label}", raises=ErratumConfirmed, strict=True)
                )
            yield item
        for _, record in vanished:
            yield VanishedItem.from_parent(self, name=f"{record.name}[locked]")


class VanishedItem(pytest.Item):
    def runtest(self) -> None:
        pytest.fail("the locked lemma disappeared; run `proofkit lock` to accept that", pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name


class LemmaItem(pytest.Item):
    def __init__(self, *, position: int, line: int, label: str, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.position, self.line, self.label = position, line, one_line(label)

    def runtest(self) -> None:
        self.check(run_of(self.config).outline(self))

    def check(self, outline: Outline) -> None:
        checker = run_of(self.config).checker
        ((_, checked),) = checker.results([outline])
        regressions = checker.regressions(outline, checked.result)
        unreadable = checker.store.errors.get(lock_path(outline.lemma.file))
        lines = [*lemma_lines(checked.result), *map(regression_line, regressions)]
        text = safe_text([*lines, *([error_line(unreadable)] if unreadable else [])])
        result = checked.result
        self.stash[COUNTS] = int(result.lacks_instance), result.unevaluated
        is_idle = result.lacks_instance and self.config.getoption("--proofkit-require-instances")
        if not result.ok or is_idle or unreadable or (regressions and checker.locked):
            raise NotAsDeclared(text)
        if checked.result.erratum:
            raise ErratumConfirmed(text)

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        if isinstance(excinfo.value, NotAsDeclared | ErratumConfirmed):
            return str(excinfo.value)
        return super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.line - 1, self.label
