"""Properties of the script reader: what is read, and its verdict, against what Python makes of the script."""

import re
import tempfile
import traceback
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np
import sympy as sp
from flint import fmpq
from plain_python import Step, outcome
from plain_values import Array, run
from random_scripts import Author, some_point
from reference import TooClose

from proofkit.errors import InternalError
from proofkit.kernel.witness import status
from proofkit.lock.shelf import Shelf
from proofkit.read.outline import Block, Chain
from proofkit.read.script.suggest import answer
from proofkit.run.checker import Checker
from proofkit.run.discover import discover
from proofkit.search.rounds import forget
from proofkit.settle.workers import SHELF
from proofkit.terms.term import TRUE, Term, variables

POINTS = 4
WINDOW = range(-12, 25)  # it holds the range of any block
SECONDS = 0.3  # for a step


class Inline:
    """A worker that is this process, so that a case's CPU time is counted and nothing has to start."""

    cut_short = lost = False
    stopped = ""

    def begin(self, entries=(), locked=False, keeping=False):
        forget()
        self.shelf, self.used = Shelf(entries, locked, keeping), []

    def run(self, seconds, job, *args):
        try:
            return [None, *job(*(self.shelf if arg is SHELF else arg for arg in args))][-1]
        except Exception:
            raise InternalError(traceback.format_exc(limit=-3)) from None


@contextmanager
def written(source):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "random_script.py")
        path.write_text(source, encoding="utf-8")
        yield path


def in_python(source, point):
    """None also if Python cannot tell, or meets a name before it is bound, which the reader refuses."""
    try:
        return outcome(source, point)
    except (TooClose, NameError) as error:
        if type(error) is NameError and "free variable" not in str(error):  # a word that Python lacks
            raise
        return None


def _literal(value):
    if value.is_Rational:
        return f"({value})"
    return re.sub(r"\b(?=[a-zA-Z])", "sp.", f"({value})".replace("E", "exp(1)").replace("pi", "atan(1)*4"))


def some_script(rng, slips=0.0):
    """A script, and a point at which most of its steps hold. Some of its values are off by one."""
    tries = []
    while not tries:
        draft = Author(rng).script()
        tries = [(point, in_python(draft, point)) for point in (some_point(rng) for _ in range(3))]
        tries = [(point, found) for point, found in tries if found and found.steps]
    point, found = max(tries, key=lambda pair: len(pair[1].values))

    def value(blank):
        return _literal(found.values.get(int(blank[1]), sp.S.One) + int(rng.random() < slips))

    return re.sub(r"SOME\((\d+)\)", value, draft), point


def _rationals(value):
    if isinstance(value, Array | np.ndarray):
        return [*map(_rationals, getattr(value, "entries", value))]
    return fmpq(value.p, value.q)


def _as_read(items, point, steps):
    """By line, as `outcome` gives them."""

    def record(claim):
        found = status([], claim.formula, point)
        if steps.get(claim.place.line, "holds") == "holds":
            steps[claim.place.line] = found
        return found

    for item in items:
        if isinstance(item, Chain):
            for link in item.links:
                record(link)
        elif isinstance(item, Block):
            outer = point
            for value in [None] if item.variable is None else WINDOW:
                point = outer if value is None else outer | {item.variable: fmpq(value)}
                if record(item.has_value) == "unsure":
                    raise TooClose
                if status([], item.guard, point) == "holds":
                    _as_read(item.items, point, steps)
            point = outer
    return steps


def comparisons(source, outline, point):
    """For each step, how it fares at the point both in Python and as it was read."""
    values = {v: _rationals(point[v.data.name]) for v in variables(*outline.variables)}
    expected, met = outcome(source, point), status(outline.hypotheses, TRUE, values)
    if met == "unsure":
        raise TooClose
    if expected is None or met == "outside":
        is_same = (expected is None) == (met == "outside") or (met == "outside" and run.spared)
        assert is_same, _case(source, point, f"Python disagrees that the hypotheses give `{met}`")
        yield "outside"
        return
    found = _as_read(outline.items, values, {})
    for line in sorted({*found, *expected.steps}):
        python, read = expected.steps.get(line, Step("holds")), found.get(line, "holds")
        if "unsure" in (python.status, read):
            yield "unsure"
        elif line in expected.steps or read != "holds":
            is_same = read == python.status or (python.spared and read == "undefined")
            assert is_same, _case(source, point, f"line {line} {python.status} in Python, but {read} as read")
            yield read


def _case(source, point, problem):
    lemma = source[source.index("@") :]
    names = {"n", *re.findall(r"\w+", lemma)}
    shown = {
        name: v.entries.tolist() if isinstance(v, Array) else v for name, v in point.items() if name in names
    }
    return f"{problem}, at {shown}\n{lemma}"


def a_script_is_read_as_python_runs_it(rng):
    source, point = some_script(rng)
    with written(source) as path:
        (outline,) = discover([path], answer).outlines
    if not outline.is_read:
        yield "refused"
        return
    for at in [point, *(some_point(rng) for _ in range(POINTS - 1))]:
        try:
            yield from comparisons(source, outline, at)
        except TooClose:
            yield "unsure"


def _pinned(source, point, rng):
    """With hypotheses that hold most symbols at the point, so that its values can be proved."""
    names, pins = {*re.findall(r"\w+", source[source.index("@") :])}, []
    for name in sorted(names & point.keys() | {"n"}):
        if isinstance(value := point[name], Array):
            pins += [f"{name}{list(at)} == {entry}" for at, entry in np.ndenumerate(value.entries)]
        elif rng.random() < 0.95:
            pins.insert(0, f"{name} == {value}")
    setting = f"@setting\ndef pinned():\n    assume({', '.join(pins)})\n\n"
    return source.replace("@lemma\ndef claim():\n", f"{setting}@lemma\ndef claim():\n    assume(pinned)\n")


def _exact(value):
    if isinstance(value, Term):
        raise TooClose
    return [*map(_exact, value)] if isinstance(value, list) else sp.Rational(int(value.p), int(value.q))


def _completed(witness, rng):
    values = {v.data.name: _exact(value) for v, value in witness.items() if not v.data.serial}
    if any(abs(values.get(name, 0)) > 8 for name in "ijkln"):
        raise TooClose
    point = some_point(rng, max(int(values.get("n", 2)), 0))
    for name, value in values.items():
        old = point[name]
        point[name] = (
            Array(np.reshape(np.array(value, object), old.shape), old.form)
            if isinstance(old, Array)
            else value
        )
    return point


def _check_proofs(source, result, points):
    """What is proved holds at every point that meets the hypotheses, and what is vacuous has none."""
    proved = {step.line for step in result.steps} - {s.line for s in result.steps if s.verdict != "proved"}
    for point in points if proved or result.verdict in ("proved", "vacuous") else ():
        if found := in_python(source, point):
            assert result.verdict != "vacuous", _case(source, point, "it is vacuous")
            for line, (python, _) in found.steps.items():
                if python in ("fails", "undefined"):
                    is_proved = result.verdict == "proved" or line in proved
                    assert not is_proved, _case(source, point, f"line {line} is proved, but {python}")


def _check_witness(source, step, point):
    found = outcome(source, point)
    is_confirmed = found and (found.in_doubt or any(s != Step("holds") for s in found.steps.values()))
    problem = f"line {step.line} is {step.verdict} ({step.text}), but Python finds {found}"
    assert is_confirmed, _case(source, point, problem)


def python_confirms_a_scripts_verdict(rng):
    source, point = some_script(rng, slips=0.2)
    source = _pinned(source, point, rng) if rng.random() < 0.6 else source
    with written(source) as path:
        (result,) = Checker([Inline()], SECONDS).check([path]).lemmas
    assert not any("internal error" in note for note in result.notes), _case(source, {}, result.notes)
    nearby = [point | {name: value} for name, value in some_point(rng, int(point["n"])).items()]
    _check_proofs(source, result, [*nearby, *(some_point(rng) for _ in range(12))])
    for step in (step for step in result.steps if step.verdict in ("refuted", "undefined")):
        with suppress(TooClose):
            _check_witness(source, step, _completed(step._formal.witness, rng))
    yield "refused" if result.verdict == "error" else result.verdict


PROPERTIES = [a_script_is_read_as_python_runs_it, python_confirms_a_scripts_verdict]
