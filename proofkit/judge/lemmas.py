"""Checks one lemma: its hypotheses, then its steps, and from those its verdict."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator, Mapping
from itertools import takewhile

from ..advice.explain import values_of
from ..errors import InternalError, Rejected
from ..kernel.theorem import Theorem, confirm
from ..kernel.verdict import verdict
from ..kernel.witness import status
from ..notation.printer import naming, show
from ..read.naming import names_in
from ..read.outline import Assumed, Call, Claim, Outline
from ..settle.hypotheses import find_narrowing
from ..settle.workers import SHELF, Worker
from ..terms.evaluate import Point
from ..terms.term import FALSE, TRUE, Term, results_only
from .claims import UNCONFIRMED, Claims
from .facts import Context, Fact, assumed
from .formal import put_in_words, statement_of
from .jobs import HYPOTHESES, Jobs
from .results import FormalLemma, LemmaResult, Verdict
from .steps import Checked, Steps


def _unused(outline: Outline, conclusion: list[Fact]) -> list[str]:
    """A setting of which nothing was used goes by its name."""
    used = {h for fact in conclusion if fact.theorem for h in fact.theorem.hypotheses}
    smallest_first = sorted(outline.settings.items(), key=lambda setting: len(setting[1]))
    names = {h: f"“{name}”" for name, own in smallest_first if used.isdisjoint(own) for h in own}
    idle = (h for h in outline.hypotheses[outline.implicit :] if h not in used)
    return list(dict.fromkeys(names.get(h) or show(h) for h in idle))


def _chosen_examples(outline: Outline, hypotheses: list[Term]) -> Iterator[Point]:
    """A main theorem is shown at its author's instance, since at the simplest one it may say nothing."""
    for point in outline.supplied if outline.lemma.main else ():
        if set(outline.variables) <= point.keys() and status(hypotheses, TRUE, point) == "holds":
            yield {variable: point[variable] for variable in outline.variables}


class LemmaCheck:
    def __init__(
        self,
        outline: Outline,
        others: Mapping[Outline, Checked],
        worker: Worker,
        seconds: float,
        on_step: Callable[[], None],
    ) -> None:
        self.outline, self.others, self.jobs = outline, others, Jobs(worker, seconds)
        self.claims = Claims(outline, self.jobs, on_step)
        self.steps = Steps(self.claims, others)
        lemma = outline.lemma
        self.result = LemmaResult(lemma.name, lemma.label, lemma.file, lemma.line, "unknown")
        self.result.erratum, self.result.description = lemma.erratum, lemma.description
        self.result.uses = list(dict.fromkeys(used.lemma.name for used in outline.uses))
        self.result.inferred, self.result.reconstructed = lemma.inferred, lemma.reconstructed
        self.result.affects = list(lemma.affects)
        self.result.severity, self.result.cause, self.result.main = lemma.severity, lemma.cause, lemma.main
        self.result.form, self.result.difference = lemma.form, lemma.difference
        names = (variable.data.name for variable in outline.variables)
        self.result.meanings = {name: outline.meanings[name] for name in names if name in outline.meanings}
        used = [others[other].result for other in outline.uses]
        self.result.rests_on_inferred = sorted(
            {*outline.inferred_settings, *(other.label for other in used if other.inferred)}.union(
                *(o.rests_on_inferred for o in used)
            )
        )

    def run(self) -> Checked:
        start, outline, result = time.monotonic(), self.outline, self.result
        conclusion: list[Fact] = []
        if outline.error:
            result.verdict, result.notes = "error", [str(outline.error)]
        elif outline.unfinished:
            result.notes, result.unfinished = [outline.unfinished], outline.unfinished
        elif outline.unreadable_use:
            result.notes = [f"blocked by {outline.unreadable_use}, which could not be read"]
        else:
            try:
                with naming(names_in(outline)):
                    conclusion = self._check()
            except (InternalError, Rejected) as error:
                result.verdict, result.notes = "error", [f"internal error, please report it:\n{error}"]
        result.seconds = time.monotonic() - start
        result._formal = FormalLemma(
            statement_of(outline, self.claims.explicit, result.verdict in ("refuted", "undefined")),
            [self.others[used].result for used in dict.fromkeys(outline.uses)],
            self.others[outline.repair].result if outline.repair else None,
        )
        return Checked(result, conclusion)

    def _check(self) -> list[Fact]:
        outline, result = self.outline, self.result
        put_in_words(result, outline, self.claims.explicit)
        on_trust = [*map(results_only, outline.hypotheses)]
        instances = self.jobs.instances(on_trust, outline.variables, outline.instances)
        context = Context(
            tuple(outline.hypotheses), (), tuple(map(assumed, outline.hypotheses)), instances.points
        )
        if instances.contradiction:
            self._judge_contradiction(instances.contradiction, context)
            return []
        result.samples = len(instances.points)
        example = next(_chosen_examples(outline, on_trust), instances.example)
        result.example = None if example is None else values_of(example)
        for hypothesis, condition in (
            self.jobs.finish(HYPOTHESES, find_narrowing, on_trust, self.jobs.seconds, SHELF) or ()
        ):
            result.notes.append(
                f"the hypothesis {show(hypothesis)} is met only where it is defined: {show(condition)}"
            )

        if not outline.conclusion:
            result.notes.append("it states no conclusion, so only its steps were checked")
        result.steps = self.claims.results
        facts = self.steps.items(outline.items, context)
        known = {fact.formula: fact for fact in sorted(facts, key=lambda fact: fact.theorem is not None)}
        stated = [self.claims.explicit.get(f, f) for chain in outline.conclusion for f in chain.formulas]
        conclusion = [known[f] for f in stated if f in known]
        if self.claims.explicit:
            put_in_words(result, outline, self.claims.explicit)
        self._judge(conclusion, self.claims.sympy.known_in(context).theorems)
        return conclusion

    def _judge_contradiction(self, theorem: Theorem, context: Context) -> None:
        """It may be the fault of a result of sympy's in a hypothesis."""
        hypotheses, result = self.outline.hypotheses, self.result
        theorem = confirm(theorem, FALSE, hypotheses)
        decided = verdict(hypotheses, TRUE, theorem)
        if decided is None:
            self.steps.items(
                [*takewhile(lambda item: isinstance(item, Call | Assumed), self.outline.items)], context
            )
            decided = verdict(hypotheses, TRUE, theorem, self.claims.sympy.known_in(context).theorems)
        clash = "; ".join(show(h) for h in hypotheses if h in theorem.hypotheses)
        if decided:
            result.verdict = decided
            result.notes.append(f"no point meets all of: {clash}")
        else:
            result.steps = self.claims.results
            result.notes.append(
                f"{UNCONFIRMED} in a hypothesis; if it is right, no point meets all of: {clash}"
            )

    def _explicit(self, claim: Claim) -> Term:
        return self.claims.explicit.get(claim.formula, claim.formula)

    def _judge(self, conclusion: list[Fact], confirmations: list[Theorem]) -> None:
        outline, result = self.outline, self.result
        used = [self.others[other].result for other in outline.uses]
        blockers = [other for other in used if other.verdict not in ("proved", "cited")]
        verdicts = {step.verdict for step in result.steps}
        result.cites = sorted({*outline.sources, *(source for other in used for source in other.cites)})
        result.notes += [
            f"blocked by {label}" for label in dict.fromkeys(f"{b.label} ({b.verdict})" for b in blockers)
        ]
        if result.steps and all(step.unevaluated for step in result.steps):
            result.samples = 0
        if self.jobs.unfinished:
            result.notes.append(self.jobs.unfinished)
        waiting = (f"the check of {other.label} did not finish" for other in blockers if other.unfinished)
        result.unfinished = self.jobs.unfinished or next(waiting, "")
        failed: list[Verdict] = [v for v in ("refuted", "undefined", "vacuous", "error") if v in verdicts]
        if failed:
            result.verdict = failed[0]
        elif result.unfinished:
            result.verdict = "unknown"
        elif outline.lemma.cited_from and "unknown" not in verdicts:
            result.verdict, result.cites = "cited", [outline.lemma.cited_from]
        elif blockers or "unknown" in verdicts:
            result.verdict = "unknown"
        elif "tested" in verdicts:
            result.verdict = "tested"
        else:
            theorems = {fact.formula: fact.theorem for fact in conclusion}
            links = (self._explicit(link) for chain in outline.conclusion for link in chain.links)
            if any(
                verdict(outline.hypotheses, link, theorems.get(link), confirmations) != "proved"
                for link in links
            ):
                raise InternalError("every step is proved, but the kernel has no theorem for the conclusion")
            result.verdict = "proved"
            result.unused = _unused(outline, conclusion) if outline.conclusion else None

        settled = ("proved", "cited", "refuted", "undefined") if result.erratum else ("proved", "cited")
        result.ok = all(step.verdict in settled or step.declared for step in result.steps)
        result.ok &= not result.unfinished and all(other.ok and not other.erratum for other in blockers)
        if result.erratum and not failed and not result.unfinished:
            result.ok = False
            result.notes.append("it is declared an erratum, but no counterexample was found")
        if outline.repair is not None:
            repair = self.others[outline.repair].result
            result.repair = repair.label
            if repair.verdict != "proved":
                result.ok = False
                result.notes.append(f"its repair, {repair.label}, is not proved")
