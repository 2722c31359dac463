"""Turns a document into a script to carry on from."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ..judge.team import on_team
from ..read.latex.document import Display, Document, Link, Passage
from ..read.latex.formulas import Reading, Unread, Vocabulary, mentions
from ..read.latex.planning.planner import Plans, conjunction, members
from ..read.latex.planning.plans import Calculation, Omitted, Plan, inside
from ..read.latex.planning.scripting import Margins, script
from ..read.latex.reading.lexicon import Names
from ..read.latex.reading.loops import Loop
from ..read.latex.reading.pieces import names_in
from ..read.latex.tokens import Place, spell
from ..referee.context import Formula, Premise, Scene, Surroundings
from ..referee.fitting import defined_by
from ..referee.instances import instances
from ..referee.links import Finding
from ..referee.proofs import findings_of
from ..referee.relevance import premises_of, read_premise
from ..referee.trial import vocabulary_of
from ..settle.workers import Worker
from ..terms.term import conjuncts
from .domains import domain_of, is_evident

ASSUMED = "Open lines that others follow from are assumed. Replace each by what it rests on."
ACCEPTED = ("proved", "follows")


class Judged(NamedTuple):
    scene: Scene
    context: list[Formula]
    findings: list[Finding]


def draft(
    document: Document,
    team: Sequence[Worker],
    seconds: float,
    on_display: Callable[[int], object] = lambda total: None,
) -> str | None:
    """None if it has nothing to check. Proofs with no declarations are judged, to find what they rest on."""
    plans, surroundings, margins = Plans(document), Surroundings(document), Margins(document.file)
    displays = [display for passage in plans.passages if not passage.declared for display in passage.displays]

    def judge(display: Display, worker: Worker) -> Judged:
        scene, context = surroundings.around(display)
        findings = findings_of(scene, worker, seconds)
        on_display(len(displays))
        return Judged(scene, context, findings)

    judged, made = on_team(team, judge, displays), []
    for passage in plans.passages:
        if passage.declared:
            made.append(plans.of(passage))
            continue
        proof = _Proof(passage, plans.names, margins)
        for display in passage.displays:
            proof.add(display, next(judged))
        made.append(proof.finished())
    return script(made, plans.names, margins) if made else None


@dataclass
class _Step:
    place: Place
    text: str
    verdict: str
    grounds: list[str]  # the formulas of the text that it needs, also through the steps above
    domain: list[str]  # the document's verdict is for where these hold
    is_after_gap: bool  # it or an earlier link of its chain is open or unread


@dataclass
class _Proof:
    """One with no declarations."""

    passage: Passage
    names: Names
    margins: Margins
    chains: list[list[_Step] | Omitted] = field(default_factory=list)
    steps: dict[Place, _Step] = field(default_factory=dict)
    readings: list[Reading] = field(default_factory=list)
    grounds: dict[str, Place] = field(default_factory=dict)
    subjects: dict[str, str] = field(default_factory=dict)  # what each ground is about
    passing: set[str] = field(default_factory=set)  # the grounds that may hold for only a part of the proof
    conditions: set[str] = field(default_factory=set)  # those that stand beside a link
    remarks: list[str] = field(default_factory=list)

    def add(self, display: Display, judged: Judged) -> None:
        scene, vocabulary = judged.scene, vocabulary_of(judged.scene, self.names)
        starts, posed, has_gap = [chain.links[0] for chain in display.chains], list[str](), False
        for number, (link, found) in enumerate(zip(scene.links, judged.findings, strict=True)):
            has_gap &= link not in starts
            self.remarks += [f"{self.margins.where(link.place)} is suspect: {found.edit}"] * bool(found.edit)
            reading = None if link.skipped else self._read(link, vocabulary)
            if reading is None:
                has_gap = True
            elif reading.text == "True":
                continue
            elif found.verdict == "open" and (link.premise or _defines(link, reading, scene)):
                self._ground(reading, reading.text, link.place, is_passing=True)
                posed.append(reading.text)
            else:
                grounds = [*posed, *self._grounds(judged, number, reading, vocabulary)]
                domain = domain_of(reading.text, reading.sorts) if found.verdict in ACCEPTED else []
                has_gap |= found.verdict == "open"
                self._append(
                    _Step(link.place, reading.text, found.verdict, grounds, domain, has_gap), link in starts
                )

    def _read(self, link: Link, vocabulary: Vocabulary) -> Reading | None:
        try:
            if link.fault:
                raise Unread(link.fault)
            self.readings.append(vocabulary.read(link.tokens))
        except Unread as error:
            self.chains.append(Omitted(link.place, spell(link.tokens), error.message))
            return None
        return self.readings[-1]

    def _append(self, step: _Step, is_first: bool) -> None:
        self.steps[step.place], self.margins.verdicts[step.place] = step, step.verdict
        if is_first or not self.chains or isinstance(last := self.chains[-1], Omitted):
            self.chains.append(last := [])
        last.append(step)

    def _grounds(self, judged: Judged, number: int, claim: Reading, vocabulary: Vocabulary) -> Iterator[str]:
        """A step above that the script proves too stands for its own grounds."""
        scene, context, found = judged.scene, judged.context, judged.findings[number]
        premises, link = premises_of(scene, number), scene.links[number]
        places = [*(formula.place for formula in context), *(k.place for k in scene.links[: number + 1])]
        last, signs = len(premises) - 1, _signs(scene.context, claim, vocabulary)
        for at in sorted({*found.given, *signs, *[last] * bool(premises[last].tokens)}):
            read = read_premise(vocabulary, premises[at])
            if read is None or (at == last and read.text.startswith("all(")):
                self.remarks.append(f"{self.margins.where(link.place)} is stated {spell(link.condition)}")
                continue
            text = _closed(read, premises[at], claim)
            above = self.steps.get(places[at]) if text == read.text and not premises[at].condition else None
            is_summary = at < len(context) and context[at].is_derived
            if (
                above is not None
                and at != last
                and not (above.is_after_gap if is_summary else above.verdict == "open")
            ):
                chain = next(chain for chain in self.chains if isinstance(chain, list) and above in chain)
                yield from (ground for step in chain for ground in step.grounds)
            elif text != "True":
                is_own = premises[at].is_inline and context[at].block is self.passage.block
                is_passing = is_own or at == last
                self._ground(read, text, places[at], is_passing=is_passing)
                self.conditions.update([text] * (at == last))
                yield text

    def _ground(self, reading: Reading, text: str, place: Place, *, is_passing: bool) -> None:
        self.readings.append(reading)
        self.grounds.setdefault(text, place)
        name = defined_by(reading.formula)
        self.subjects[text] = name.data.name if name is not None else " ".join(sorted(reading.sorts))
        is_random = any("random" in sort for sort in reading.sorts.values())  # which cannot be supposed
        self.passing.update([text] * (is_passing and not is_random))

    def finished(self) -> Plan:
        """Formulas about the same thing may belong to different cases, so they are supposed where needed."""
        passage, rivals = self.passage, Counter(self.subjects.values())
        plan = Plan(passage.name, passage.label, passage.place, is_declared=False)
        cases = {text for text in self.passing if rivals[self.subjects[text]] > 1 or text in self.conditions}
        stated = [text for text in self.grounds if text not in cases]
        # A formula that is assumed for all indices need not be for one.
        stated = [text for text in stated if not any(s.startswith(f"all({text} for ") for s in stated)]
        known = [*dict.fromkeys([*(fact for read in self.readings for fact in read.facts), *stated])]
        for chain in self.chains:
            if isinstance(chain, Omitted):
                plan.steps.append(chain)
                continue
            supposed = [
                text for text in self.grounds if text in cases and any(text in s.grounds for s in chain)
            ]
            domain = dict.fromkeys(text for step in chain for text in step.domain)
            (supposed or known).extend([text for text in domain if not is_evident(text, [*known, *supposed])])
            block = inside(plan.steps, chain[0].place, [Loop("", "", conjunction(supposed))] * bool(supposed))
            block.append(Calculation([(step.place, step.text) for step in chain]))
        plan.sorts = {name: sort for reading in self.readings for name, sort in reading.sorts.items()}
        plan.hypotheses, self.margins.origins[plan] = known, self.grounds
        atoms = (f"{name} stands for {text}" for read in self.readings for name, text in read.atoms.items())
        is_resting = any(self.steps[at].is_after_gap for at in self.grounds.values() if at in self.steps)
        plan.remarks = [*dict.fromkeys([*[ASSUMED] * is_resting, *atoms, *self.remarks])]
        return plan


def _defines(link: Link, reading: Reading, scene: Scene) -> bool:
    """Whether it is posed, or gives a value to a letter that is new."""
    is_new = not any(mentions(link.left) <= mentions(premise.tokens) for premise in scene.context)
    is_naming = defined_by(reading.formula) is not None and (is_new or scene.is_posed)
    return is_naming or link.relation.text in (r"\coloneqq", r"\eqqcolon")


def _signs(premises: Sequence[Premise], claim: Reading, vocabulary: Vocabulary) -> Iterator[int]:
    """For each number, the likeliest inline formula that bounds it by numerals, so that it is defined."""
    pending = {name for name, sort in claim.sorts.items() if sort in ("real", "int")}
    for at, premise in enumerate(premises):
        read = read_premise(vocabulary, premise) if premise.is_inline else None
        if read and len(read.sorts) == 1 and pending & read.sorts.keys() and {"<", ">"} & {*read.text}:
            pending -= read.sorts.keys()
            yield at


def _closed(reading: Reading, premise: Premise, claim: Reading) -> str:
    """For all values of its free indices and of the x in f(x) = ..., if the claim needs other values."""
    indices = () if premise.is_particular else reading.indices
    if all(instances(part, indices, claim.formula) == [part] for part in conjuncts(reading.formula)):
        return reading.text
    applied = re.match(r"\w+\(([\w, ]+)\) == (.*)", reading.text)
    parameters = [name for name in applied[1].split(", ") if name in names_in(applied[2])] if applied else []
    loops = [
        f"for {name} in {values}"
        for name in dict.fromkeys([*(index.data.name for index in indices), *parameters])
        if (values := members(reading.sorts, name))
    ]
    return f"all({reading.text} {' '.join(loops)})" if loops else reading.text
