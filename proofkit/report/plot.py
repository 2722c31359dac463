"""Draws a step: its two sides against one variable, and its slack over the spot checks."""

from __future__ import annotations

import io
import math
from itertools import groupby
from textwrap import fill, shorten
from typing import Any

from ..advice.explain import numeral
from ..errors import InputError
from ..judge.formal import names_of
from ..judge.results import LemmaResult, Report, StepResult
from ..notation.printer import naming, show
from ..notation.spelling import printable
from ..terms.term import variables
from .sweep import Axis, Sample, Sweep, comparisons

try:
    from matplotlib.figure import Figure
except ImportError:
    raise ImportError('plots need the notebook extra: pip install "proofkit[notebook]"') from None

# Told apart with any kind of colour vision; dashes, hatching and markers say the same again.
BLUE, ORANGE, RED, GREY = "#0072b2", "#e69f00", "#c0362c", "#8a8f98"


class _Picture(Figure):
    """It shows in a notebook whether or not pyplot was ever imported."""

    def _repr_png_(self) -> bytes:
        self.savefig(data := io.BytesIO(), format="png", metadata={"Software": None})
        return data.getvalue()


def _chosen(result: Any, number: int | None) -> tuple[LemmaResult, int]:
    lemmas: list[LemmaResult] = result.lemmas if isinstance(result, Report) else [result]
    if number is not None:
        if len(lemmas) != 1:
            raise InputError("say of which lemma, as in `report.lemmas[0].plot(step=2)`")
        if not isinstance(number, int) or not 1 <= number <= len(lemmas[0].steps):
            raise InputError(f"there is no step {number!r}: {lemmas[0].label} has {len(lemmas[0].steps)}")
        return lemmas[0], number
    options = [
        (lemma, n, step)
        for lemma in lemmas
        for n, step in enumerate(lemma.steps, start=1)
        if step._formal and any(comparisons(step._formal.formula))
    ]
    if not options:
        raise InputError("there is no checked comparison to plot")
    return next((option for option in options if option[2].witness is not None), options[-1])[:2]


def _plain(text: str, room: int) -> str:
    """Between dollars matplotlib would read it as a formula."""
    return shorten(printable(text), room, placeholder=" …").replace("$", r"\$")


def _shade(axes: Any, samples: list[Sample]) -> None:
    half = (samples[-1].x - samples[0].x) / max(len(samples) - 1, 1) / 2
    styles: dict[str, dict[str, Any]] = {
        "outside the hypotheses": {"facecolor": GREY, "alpha": 0.18},
        "the step fails": {"facecolor": RED + "18", "edgecolor": RED + "55", "hatch": "//"},
    }
    labelled = set()
    for kind, run in groupby(
        samples, lambda s: "the step fails" * s.fails if s.allowed else "outside the hypotheses"
    ):
        if kind:
            xs = [sample.x for sample in run]
            label = None if kind in labelled else kind
            axes.axvspan(xs[0] - half, xs[-1] + half, linewidth=0, label=label, **styles[kind])
            labelled.add(kind)


def _sides(axes: Any, sweep: Sweep, axis: Axis, samples: list[Sample], step: StepResult) -> None:
    is_whole, xs = axis.variable.data.integer, [sample.x for sample in samples]
    for n, (side, colour, dashes, marker) in enumerate(
        [("left", BLUE, "-", "o"), ("right", ORANGE, "--", "s")]
    ):
        label = _plain(f"{side}: {show(sweep.comparison.args[n])}", 48)
        heights = [sample[n + 1] for sample in samples]
        axes.plot(xs, heights, dashes, color=colour, marker=marker if is_whole else "", ms=4, label=label)
    _shade(axes, samples)
    if step.witness is not None and xs[0] <= (x := sweep.value(axis)) <= xs[-1]:
        axes.axvline(x, color=RED, linewidth=0.8)
        axes.plot([x, x], sweep.sides(sweep.base)[:2], "X", color=RED, ms=8, label="witness")
    fixed = {
        v: value for v, value in sweep.base.items() if v in sweep.comparison.free and v is not axis.variable
    }
    held = [f"{show(v)} = {numeral(fixed[v])}" for v in variables(*fixed) if v in fixed and not v.data.shape]
    held += ["arrays fixed"] * any(v.data.shape for v in fixed)
    axes.set_xlabel(_plain(axis.name + (f"   ({', '.join(held)})" if held else ""), 70))
    if is_whole:
        axes.xaxis.get_major_locator().set_params(integer=True)
    axes.margins(x=0.03 if is_whole else 0)


def _slack(axes: Any, sweep: Sweep) -> None:
    slacks = sorted(pair for pair in map(sweep.slack, sweep.points) if math.isfinite(pair[0]))
    for failing, marker, colour in ((False, "o", BLUE), (True, "X", RED)):
        ranks = [n for n, (_, fails) in enumerate(slacks) if fails == failing]
        if ranks:
            label = f"{'fails' if failing else 'holds'} at {len(ranks)}"
            axes.plot(
                [n + 1 for n in ranks], [slacks[n][0] for n in ranks], marker, color=colour, ms=4, label=label
            )
    axes.axhline(0, color=GREY, linewidth=0.8)
    sizes = sorted(abs(slack) for slack, _ in slacks if slack)
    if sizes and sizes[-1] > 100 * (typical := sizes[len(sizes) // 3]):
        axes.set_yscale("symlog", linthresh=10 ** math.ceil(math.log10(typical)), linscale=2)
        axes.yaxis.get_major_locator().set_params(numticks=8)
        axes.set_ylim(min(3 * slacks[0][0], -typical), max(3 * slacks[-1][0], typical))
    axes.xaxis.get_major_locator().set_params(integer=True)
    axes.set_xlabel("spot checks, by slack")
    axes.set_ylabel("left − right" if sweep.comparison.op in ("ge", "gt") else "right − left")
    if slacks:
        axes.legend(frameon=False, fontsize=9)


def plot(result: Any, against: Any, number: int | None, between: tuple[float, float] | None) -> Any:
    lemma, number = _chosen(result, number)
    with naming(names_of(lemma._formal)):
        return _figure(lemma, number, against, between)


def _figure(lemma: LemmaResult, number: int, against: Any, between: tuple[float, float] | None) -> Any:
    step = lemma.steps[number - 1]
    assert step._formal is not None
    sweep = Sweep.of(step._formal)
    axis = sweep.axis(against)
    try:
        low, high = sweep.window(axis) if between is None else map(float, between)
    except (TypeError, ValueError):
        low = high = math.nan
    if not -math.inf < low < high < math.inf or not (samples := sweep.samples(axis, low, high)):
        raise InputError("`between` is a range with something in it, such as (0, 2)")

    figure = _Picture(figsize=(9, 4), dpi=90, layout="constrained")
    sides, slack = figure.subplots(1, 2, width_ratios=(2, 1))
    _sides(sides, sweep, axis, samples, step)
    _slack(slack, sweep)
    for axes in (sides, slack):
        axes.spines[["top", "right"]].set_visible(False)
    figure.legend(
        *sides.get_legend_handles_labels(), loc="outside lower left", ncols=3, frameon=False, fontsize=9
    )
    figure.suptitle(fill(_plain(f"{lemma.label}, step {number}: {step.verdict}", 160), 90), x=0.01, ha="left")
    return figure
