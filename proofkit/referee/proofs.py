"""Judges the proofs that have no declarations, display by display, on a team of workers."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from hashlib import blake2b

from ..judge.results import Given, LemmaResult, LinkVerdict, Printed, StepResult
from ..judge.team import on_team
from ..read.latex.document import Display, Document, Link, Passage
from ..read.latex.macros import texts
from ..settle.workers import Worker
from .context import Formula, Scene, Surroundings
from .links import Finding, judge_links

_WORST_FIRST: tuple[LinkVerdict, ...] = ("suspect", "open", "follows", "proved")

Remembered = dict[bytes, list[Finding]]


def judge_proofs(
    proofs: Sequence[tuple[Document, Passage]],
    team: Sequence[Worker],
    seconds: float,
    remembered: Remembered,
    on_display: Callable[[Passage], object] = lambda passage: None,
) -> Iterator[LemmaResult]:
    """In their order. A display whose formulas and surroundings are `remembered` is not judged again."""
    surroundings = cache(Surroundings)
    for document, _ in proofs:
        surroundings(document)

    def steps(task: tuple[Document, Passage, Display], worker: Worker) -> list[StepResult]:
        document, passage, display = task
        scene, context = surroundings(document).around(display)
        on_display(passage)
        if (key := _key(scene)) not in remembered:
            remembered[key] = findings_of(scene, worker, seconds)
        pairs = enumerate(zip(scene.links, remembered[key], strict=True))
        return [
            _step(document, scene.links[: n + 1], context, found) for n, (k, found) in pairs if not k.skipped
        ]

    tasks = [(document, passage, display) for document, passage in proofs for display in passage.displays]
    results = on_team(team, steps, tasks)
    for _, passage in proofs:
        yield _result(passage, [step for _ in passage.displays for step in next(results)])


def _key(scene: Scene) -> bytes:
    links = [(texts(k.tokens), texts(k.condition), k.fault, k.skipped, k.premise) for k in scene.links]
    formulas = [(texts(tokens), texts(condition), *marks) for tokens, condition, *marks in scene.context]
    return blake2b(repr((links, formulas, [*map(texts, scene.sorting)], scene.is_posed)).encode()).digest()


def findings_of(scene: Scene, worker: Worker, seconds: float) -> list[Finding]:
    findings: list[Finding] = []
    while len(findings) < len(scene.links):
        worker.begin()
        allowed = seconds * min(len(scene.links) - len(findings), 3) + 1
        found = worker.run(allowed, judge_links, scene, len(findings), seconds) or [Finding("unread")]
        # A link that was cut short by the work on those before it gets a turn of its own.
        if worker.stopped:
            found = found[:-1] or [replace(found[0], note=worker.stopped)]
        findings += found
    return findings


def _step(
    document: Document, links: Sequence[Link], context: Sequence[Formula], found: Finding
) -> StepResult:
    *earlier, link = links
    places = [(formula.place, formula.tokens, formula.printed) for formula in context]
    places += [(other.place, other.tokens, other.tokens) for other in earlier]
    places.append((link.place, link.condition, link.condition))
    given = tuple(
        Given(
            place.file, place.line, ("" if len(tokens) == len(printed) else "… ") + document.source(printed)
        )
        for place, tokens, printed in (places[number] for number in found.given)
    )
    source = document.printed(link)
    printed = Printed(source, found.typeset, found.inferred, given, found.edit, found.mended)
    return StepResult(
        *link.place[:2],
        found.text,
        found.verdict,
        witness=dict(found.witness) or None,
        note=found.note,
        seconds=round(found.seconds, 3),
        printed=printed,
    )


def _result(passage: Passage, steps: list[StepResult]) -> LemmaResult:
    """Its verdict is that of its worst link. One that is unread leaves it open."""
    verdicts = {"open" if step.verdict == "unread" else step.verdict for step in steps}
    verdict: LinkVerdict = next((verdict for verdict in _WORST_FIRST if verdict in verdicts), "open")
    if steps and all(step.verdict == "unread" for step in steps):
        verdict = "unread"
    return LemmaResult(
        passage.name,
        passage.label,
        *passage.place[:2],
        verdict,
        steps=steps,
        notes=["the verdict covers its links alone"],
        ok=verdict != "suspect",
        seconds=sum(step.seconds for step in steps),
        is_undeclared=True,
    )
