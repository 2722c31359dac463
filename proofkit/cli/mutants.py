"""The work of `proofkit mutate`: it prints the mutants that still pass, a lemma at a time."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, get_args

from ..api import open_checker
from ..judge.results import LemmaResult, Skipped
from ..mutation.trial import Fate, Mutant, families, fates
from ..report.printed import is_printed
from ..report.records import mention, outcome_record, short_path
from ..report.safe_text import one_line
from ..report.summary import summary_lines
from ..report.terminal import Line, count
from .console import Screen, print_json
from .session import run_quietly

_WORDS = {"passes": "still proved", "weaker": "proved but weaker"}


def _tally(mutants: Iterable[Mutant]) -> dict[str, int]:
    counts = Counter(mutant.fate for mutant in mutants)
    return {fate: counts[fate] for fate in get_args(Fate)}


def _summary(mutants: Sequence[Mutant]) -> str:
    counts = ", ".join(f"{n} {_WORDS.get(fate, fate)}" for fate, n in _tally(mutants).items() if n)
    return f"{count(len(mutants), 'mutant')}: {counts}" if mutants else "nothing to alter"


def _lines(lemma: LemmaResult, mutants: Sequence[Mutant]) -> Iterator[Line]:
    shown = [mutant for mutant in mutants if mutant.fate in ("passes", "internal error")]
    title = f"{lemma.label} — {_summary(mutants)}  ({short_path(lemma.file)}:{lemma.line})"
    yield Line("", title, style="bold" if shown else "dim")
    for mutant in shown:
        edit, colour = mutant.edit, "yellow" if mutant.fate == "passes" else "bold red"
        margin = f"  {edit.line:4} {edit.kind:11}"
        yield Line(margin, edit.after or f"without {edit.before}", "dim", colour)
        if edit.after:
            yield Line("in place of ".rjust(len(margin)), edit.before, "dim", "dim")
        if mutant.note:
            yield Line("! ", mutant.note, colour, colour)


def _record(mutant: Mutant) -> dict[str, Any]:
    edit = mutant.edit
    change = {"line": edit.line, "kind": edit.kind, "before": edit.before, "after": edit.after or None}
    return change | {"fate": mutant.fate, "note": mutant.note}


def mutate_and_print(
    paths: Sequence[Path], as_json: bool, sample: int | None, seed: int, **options: Any
) -> int:
    """What passes is no failure. The exit status is that of the check, or 2 after an internal error."""
    screen, records, everything = Screen(), [], list[Mutant]()
    with open_checker(**options) as checker:
        report = run_quietly(checker, paths, screen)
        proved = [lemma for lemma in report.lemmas if lemma.verdict == "proved" and not lemma.erratum]
        for file in dict.fromkeys(lemma.file for lemma in report.lemmas if is_printed(lemma)):
            report.skipped.append(Skipped(file, "only a script is mutated; `proofkit draft` makes one"))
        proved = [lemma for lemma in proved if not is_printed(lemma)]
        screen.write([] if as_json else summary_lines(report))
        with screen.progress as progress:
            task = progress.add_task("", total=len(proved))
            for family in families(proved, sample, seed, checker.ask):
                progress.update(task, description=one_line((lemma := family.lemma).label))
                mutants = list(fates(family, checker))
                progress.advance(task)
                everything += mutants
                records.append(mention(lemma) | {"mutants": list(map(_record, mutants))})
                screen.write([] if as_json else _lines(lemma, mutants))
    tally = _tally(everything)
    if as_json:
        print_json({"lemmas": records, "counts": tally, **outcome_record(report)})
    elif report.lemmas:
        total = f"{count(len(proved), 'proved lemma')}, {_summary(everything)}"
        screen.write([Line("", total, style="bold red" if tally["internal error"] else "bold")])
    return 2 if tally["internal error"] else report.exit_status
