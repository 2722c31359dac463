"""Collects each lemma as a test. Until it meets a proof script it imports nothing else of proofkit."""

from __future__ import annotations

import re
from collections.abc import Generator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import pytest

# Whatever its decorator is called, a lemma leaves one of these in its file.
_TRACE = re.compile(rb"@|lemma|erratum|cited")
_IMPORT = re.compile(rb"(from|import)\s+proofkit\b")
_DECLARES = re.compile(rb"(%|<!--)\s*proofkit:")
_ROOT = re.compile(rb"\\documentclass")
COUNTS = pytest.StashKey[tuple[int, int]]()  # of a lemma: its proofs with no instance, its unevaluated steps
LINKS = pytest.StashKey[Sequence[str]]()  # of a proof with no declarations: the verdicts
_IS_NEAR = pytest.StashKey[dict[Path, bool]]()


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("proofkit")
    group.addoption(
        "--proofkit-locked", action="store_true", help="Replay the locks, and search for nothing."
    )
    group.addoption("--proofkit-fresh", action="store_true", help="Ignore the locks.")
    group.addoption("--proofkit-timeout", type=float, metavar="SECONDS", help="The time limit for each step.")
    group.addoption(
        "--proofkit-require-instances", action="store_true", help="Fail a proof that has no instance."
    )


def _has(pattern: re.Pattern[bytes], file: Path) -> bool:
    with suppress(OSError):
        return file.is_file() and pattern.search(file.read_bytes().replace(b"\0", b"")) is not None
    return False


def near_proofkit(file: Path, config: pytest.Config) -> bool:
    """A quick test, which spares other projects the parsing of their files."""
    known = config.stash.setdefault(_IS_NEAR, {})
    if not _has(_TRACE, file):
        return False
    for folder in (file.parent, *(above for above in file.parents if above.is_relative_to(config.rootpath))):
        if folder not in known:
            nearby = (other for pattern in ("*.py", "*/*.py") for other in folder.glob(pattern))
            known[folder] = any(_has(_IMPORT, other) for other in nearby)
        if known[folder]:
            return True
    return _has(_IMPORT, file)


def _document(file: Path, parent: pytest.Collector) -> pytest.Collector | None:
    """One that is given by name, or a whole document that holds declarations."""
    is_named = parent.session.isinitpath(file)
    sources = file.parent.rglob("*.tex") if file.suffix == ".tex" and _has(_ROOT, file) else [file]
    if not (is_named and file.suffix == ".tex") and not any(_has(_DECLARES, source) for source in sources):
        return None
    from .documents import Paper

    return Paper.from_parent(parent, path=file)


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if file_path.suffix in (".tex", ".md", ".qmd", ".Rmd"):
        return _document(file_path, parent)
    is_lock = file_path.suffix == ".prooflock" and parent.config.getoption("--proofkit-locked")
    if not is_lock and not (file_path.suffix == ".py" and near_proofkit(file_path, parent.config)):
        return None
    from .scope import is_collected

    if not is_collected(file_path, parent.session):
        return None
    from .items import Script

    return Script.from_parent(parent, path=file_path)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, Any, Any]:
    report = yield
    if report.when == "call" and COUNTS in item.stash:
        report.proofkit_counts = item.stash[COUNTS]  # on the report, which pytest-xdist passes on
    if report.when == "call" and LINKS in item.stash:
        report.proofkit_links = item.stash[LINKS]
    return report


def pytest_terminal_summary(terminalreporter: pytest.TerminalReporter, config: pytest.Config) -> None:
    from .scope import omissions

    if lines := list(omissions(terminalreporter, config)):
        terminalreporter.section("proofkit", yellow=True)
        for line in lines:
            terminalreporter.line(line)
