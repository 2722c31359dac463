"""A worker's job on one display: a verdict for each of its links."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace

from ..clock import cpu_time
from ..errors import TooLarge
from ..judge.results import LinkVerdict
from ..notation.latex import latex
from ..notation.names import names_for
from ..notation.printer import naming, show
from ..read.latex.formulas import Misfit, Reading, Unread, Vocabulary
from ..read.latex.tokens import spell
from ..search.rounds import forget
from ..terms.term import TRUE, bare, subterms
from .context import Scene
from .conventions import oriented, with_odd_roots, with_positive_bases
from .fitting import Fit
from .mending import Mend, give_meaning, mend
from .proving import Prover
from .trial import Trial, vocabulary_of

INTERNAL_ERROR = "internal error, please report it"
BY_CONVENTION = "it holds where real powers and Γ are of positive numbers, and integrals run upwards"
SYMMETRIC = "λ_max and λ_min are of symmetric matrices"


@dataclass(frozen=True)
class Finding:
    verdict: LinkVerdict
    text: str = ""
    typeset: str = ""
    inferred: tuple[str, ...] = ()
    given: tuple[int, ...] = ()  # positions in the scene's context; past its end, the display's own links
    edit: str = ""
    mended: str = ""
    note: str = ""
    witness: dict[str, str] = field(default_factory=dict)
    seconds: float = 0


def judge_links(scene: Scene, start: int, seconds: float) -> Iterator[list[Finding]]:
    """From the link at `start` on. The last finding of each yield stands if the job is killed."""
    findings: list[Finding] = []
    vocabulary = vocabulary_of(scene)
    for number in range(start, len(scene.links)):
        begun, found = cpu_time(), Finding("unread")
        forget()
        try:
            with suppress(TooLarge):
                for found in judge_link(scene, number, vocabulary, begun + seconds):
                    yield [*findings, found]
        except Exception as error:  # a bug must not cost the rest of the paper
            found = replace(found, note=f"{INTERNAL_ERROR}: {error!r}")
        if found.verdict == "suspect":  # nothing follows from it
            links = [replace(k, premise=True) if k is scene.links[number] else k for k in scene.links]
            scene = scene._replace(links=tuple(links))
        findings.append(replace(found, seconds=cpu_time() - begun))
    yield findings


def judge_link(scene: Scene, number: int, vocabulary: Vocabulary, deadline: float) -> Iterator[Finding]:
    """What is known of it so far."""
    link = scene.links[number]
    if link.fault or link.skipped:
        yield Finding("unread", note=link.fault or "")
        return
    try:
        reading = vocabulary.read(link.tokens)
    except Unread as error:
        yield (found := Finding("unread", note=error.message))
        if isinstance(error, Misfit) and (mended := give_meaning(scene, number, vocabulary, deadline)):
            yield _suspect(found, mended)
        return
    yield (found := _open(reading))
    if link.relation.text in ("\\coloneqq", "\\eqqcolon") or bare(reading.formula) is TRUE:
        yield replace(found, note="it is a definition, or states a sort")
        return
    usual = with_positive_bases(reading)
    whole = replace(reading, formula=with_odd_roots(oriented(reading.formula)))
    if usual.formula is not reading.formula and not Fit(reading.hypotheses, (), usual.formula).is_met:
        usual = reading
    trial = Trial(scene, number, vocabulary, usual, Prover(deadline))
    if (used := trial.grounds()) is None:
        if mended := mend(trial):
            yield _suspect(found, mended)
        return
    if whole.formula is not usual.formula:
        yield replace(found, note=BY_CONVENTION)
        trial = Trial(scene, number, vocabulary, whole, Prover(deadline))
        used = trial.grounds()
    if used and any(with_odd_roots(fact) is not fact for fact in used):
        yield replace(found, note=BY_CONVENTION)
        facts = {with_odd_roots(fact): fact for fact in (*sorted(used), *trial.premises.bounds)}
        needed = Prover(deadline).used([*trial.premises.sorts, *facts], trial.claim)
        used = None if needed is None else used.union(facts[fact] for fact in needed if fact in facts)
    if used is not None:
        if any(part.op == "lambda_max" for part in subterms(trial.claim, *used)):
            found = replace(found, inferred=(*found.inferred, SYMMETRIC))
        given = trial.premises.sources(used) if used else ()
        yield replace(found, verdict="follows" if used else "proved", given=given)


def _open(reading: Reading) -> Finding:
    with naming(names_for(reading.formula)):
        return Finding("open", show(reading.formula), latex(reading.formula), reading.inferred)


def _suspect(found: Finding, mended: Mend) -> Finding:
    link = mended.edit.link
    return replace(
        found,
        verdict="suspect",
        edit=mended.edit.description,
        mended=f"{spell(link.left)} {link.relation.text} {spell(link.right)}",
        given=mended.given,
        witness=mended.witness,
        note=mended.note or found.note,
    )
