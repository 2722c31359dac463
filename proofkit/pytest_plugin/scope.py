"""Which files pytest takes for scripts, by the rules of `proofkit check`, and what it leaves unchecked."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path

import pytest

from ..read.latex.sources import DOCUMENT_SUFFIXES
from ..run.declaring import Sources
from ..run.survey import survey, why_skipped
from . import near_proofkit

_SOURCES = pytest.StashKey[Sources]()


def sources(config: pytest.Config) -> Sources:
    return config.stash.setdefault(_SOURCES, Sources())


def is_hidden(file: Path, session: pytest.Session) -> bool:
    return any(map(why_skipped, takewhile(lambda path: not session.isinitpath(path), [file, *file.parents])))


def is_collected(file: Path, session: pytest.Session) -> bool:
    """A script that declares lemmas, or a lock that has no such script."""
    if is_hidden(file, session):
        return False
    if file.suffix != ".py" and file.with_suffix("").suffix.lower() in DOCUMENT_SUFFIXES:
        return not file.with_suffix("").exists()
    return bool(sources(session.config).declarations(file.with_suffix(".py"))) == (file.suffix == ".py")


def _why_not_entered(script: Path, given: Path, config: pytest.Config) -> str | None:
    for folder in takewhile(lambda folder: folder != given, script.parents if script != given else ()):
        if any(folder.match(pattern) for pattern in config.getini("norecursedirs")):
            return f"`norecursedirs` keeps pytest out of `{folder.name}`"
    return None


def omissions(reporter: pytest.TerminalReporter, config: pytest.Config) -> Iterator[str]:
    """With pytest-xdist this process has collected nothing, so it looks at the files and the reports."""

    def holds_lemmas(file: Path) -> bool:
        return near_proofkit(file, config) and bool(sources(config).declarations(file))

    reports = [r for group in reporter.stats.values() for r in group if isinstance(r, pytest.TestReport)]
    lemmas = [report.proofkit_counts for report in reports if hasattr(report, "proofkit_counts")]
    tested = {config.rootpath / report.fspath for report in reports}
    skipped: dict[Path, str] = {}
    for given in (
        Path(config.invocation_params.dir, text.partition("::")[0]).resolve() for text in config.args
    ):
        found = survey(given)
        unseen = {script: why for script in found.scripts if (why := _why_not_entered(script, given, config))}
        for file, why in (found.skipped | unseen).items():
            if file not in tested and holds_lemmas(file):
                skipped[file] = f"it holds lemmas, but {why}"
        is_idle = lemmas and not any(file.is_relative_to(given) for file in tested)
        if is_idle and given.exists() and not any(map(holds_lemmas, found.scripts)):
            skipped[given] = "no lemmas were found in it, and no test ran"
    if links := [verdict for report in reports for verdict in getattr(report, "proofkit_links", ())]:
        from ..report.printed import tally_of

        yield f"  links with no declarations  {tally_of(links)}"
    if skipped or lemmas:
        from ..judge.results import Skipped
        from ..report.safe_text import safe_text
        from ..report.summary import omission_lines

        files = [Skipped(str(file), why) for file, why in skipped.items()]
        lines = omission_lines(files, sum(pair[0] for pair in lemmas), sum(pair[1] for pair in lemmas))
        yield from safe_text(lines).splitlines()
