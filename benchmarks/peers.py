"""Runs proofkit beside sympy, z3 and cvc5 on labelled goal files, and prints a Markdown table for each set.

    python benchmarks/peers.py GOALS.jsonl... [--timeout 5] [--jobs 1] [--tools proofkit,z3]

A goal needs `expect` (true, false, undefined or vacuous), and may name its `set`. peers_smt.py and
peers_sympy.py say what each peer is given. Times leave out start-up, for every tool.
"""

from __future__ import annotations

import importlib.util
import json
import multiprocessing
import queue
import statistics
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, NamedTuple, TextIO

import click

sys.path.insert(0, str(Path(__file__).parents[1]))

from proofkit.errors import InputError
from proofkit.judge.goals import settle_goal
from proofkit.read.goal_input import Goal, recorded_goal
from proofkit.settle.workers import GRACE, Worker, workers

TOOLS = ("proofkit", "sympy", "z3", "cvc5")
CAUGHT = ("refuted", "undefined")
RIGHT = {"true": ("proved",), "false": CAUGHT, "undefined": CAUGHT, "vacuous": ("vacuous",)}
WARM_UP = {"vars": {"x": "real"}, "assume": ["x > 1"], "claim": "x**2 > x"}

Record = dict[str, Any]
Peer = Callable[[Goal, float], Iterator[str]]  # yields verdicts, each better than the last


class Answer(NamedTuple):
    verdict: str
    seconds: float
    repaired: bool = False


def _peer(tool: str) -> Peer:
    if tool == "sympy":
        import peers_sympy

        return peers_sympy.verdicts
    import peers_smt

    return peers_smt.with_z3 if tool == "z3" else peers_smt.with_cvc5


def _serve(tool: str, record: Record, seconds: float, replies: Connection) -> None:
    sys.setrecursionlimit(6000)
    peer, goal = _peer(tool), recorded_goal(record)
    list(peer(recorded_goal(WARM_UP), seconds))
    replies.send(Answer("unknown", 0))
    start = time.monotonic()
    for verdict in peer(goal, seconds):
        replies.send(Answer(verdict, time.monotonic() - start))


def ask_peer(tool: str, record: Record, seconds: float) -> Answer:
    """In a process of its own, which gets the same grace as a proofkit worker and is then killed."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["__main__", "sympy", "z3", "cvc5"])
    replies, sender = context.Pipe(duplex=False)
    process = context.Process(target=_serve, args=(tool, record, seconds, sender), daemon=True)
    process.start()
    sender.close()
    answer = None
    try:
        with suppress(EOFError):
            answer = replies.recv()
            deadline = time.monotonic() + GRACE * seconds + 0.3
            while replies.poll(max(deadline - time.monotonic(), 0)):
                answer = replies.recv()
    finally:
        process.kill()
        process.join()
        replies.close()
    if answer is None:
        raise click.ClickException(f"{tool} failed on a trivial goal, so its figures would mean nothing")
    return answer


def ask_proofkit(record: Record, seconds: float, idle: queue.Queue[Worker]) -> Answer:
    worker = idle.get()
    try:
        result = settle_goal(record.get("id"), recorded_goal(record), worker, seconds)
    finally:
        idle.put(worker)
    return Answer(result.verdict, result.seconds, bool(result.repairs))


def is_wrong(expect: str, verdict: str) -> bool:
    """To prove a vacuous goal is a miss, and no error."""
    settled = verdict in ("proved", "vacuous", *CAUGHT)
    return settled and verdict not in RIGHT[expect] and (expect, verdict) != ("vacuous", "proved")


def row(tool: str, answers: Sequence[tuple[str, Answer]]) -> str:
    """`answers` pairs what each goal is expected to be with what the tool said."""

    def share(outcomes: list[bool]) -> str:
        return f"{sum(outcomes)}/{len(outcomes)} ({sum(outcomes) / len(outcomes):.0%})" if outcomes else "–"

    right = [(expect, answer.verdict in RIGHT[expect]) for expect, answer in answers]
    times = [answer.seconds for expect, answer in answers if answer.verdict in RIGHT[expect]]
    cells = [
        tool,
        share([ok for expect, ok in right if expect == "true"]),
        share([ok for expect, ok in right if expect != "true"]),
        str(sum(is_wrong(expect, answer.verdict) for expect, answer in answers)),
        f"{statistics.median(times):.3f} s" if times else "–",
        share([a.repaired for expect, a in answers if RIGHT[expect] == CAUGHT and tool == "proofkit"]),
    ]
    return f"| {' | '.join(cells)} |"


def tables(path: Path, records: Sequence[Record], answers: dict[str, list[Answer]]) -> Iterator[str]:
    """One for the file, and one for each set if it has several."""
    sets = defaultdict(list)
    for n, record in enumerate(records):
        sets[f"{path.stem}: {record.get('set', 'no set')}"].append(n)
    for title, members in ({path.stem: range(len(records))} | (sets if len(sets) > 1 else {})).items():
        yield f"### {title}\n"
        yield "| tool | proved | caught | wrong | median time | false goals repaired |"
        yield "| --- | ---: | ---: | ---: | ---: | ---: |"
        for tool, given in answers.items():
            yield row(tool, [(records[n]["expect"], given[n]) for n in members])
        yield ""


def read(path: Path) -> list[Record]:
    records = []
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), start=1):
        if line.strip():
            try:
                recorded_goal(record := json.loads(line))
            except (InputError, ValueError) as error:
                raise click.UsageError(f"{path}:{number}: {error}") from None
            if str(record.get("expect")) not in RIGHT:
                raise click.UsageError(f"{path}:{number}: `expect` must be one of {', '.join(RIGHT)}")
            records.append(record)
    return records


def _tools(context: click.Context, option: click.Parameter, text: str) -> list[str]:
    chosen = list(dict.fromkeys(name.strip() for name in text.split(",")))
    for name in chosen:
        if name not in TOOLS:
            raise click.BadParameter(f"`{name}` is not one of {', '.join(TOOLS)}")
        if importlib.util.find_spec(name) is None:
            raise click.BadParameter(f"{name} is not installed; run pip install -e '.[benchmark]'")
    return chosen


@click.command(help=__doc__)
@click.argument(
    "files", nargs=-1, required=True, type=click.Path(exists=True, dir_okay=False, path_type=Path)
)
@click.option(
    "--timeout", default=5.0, type=click.FloatRange(0, min_open=True), help="Seconds for each goal."
)
@click.option("--jobs", default=1, type=click.IntRange(1), help="How many goals run at once.")
@click.option("--tools", default=",".join(TOOLS), callback=_tools, help="Which to run, with commas between.")
@click.option(
    "--log", type=click.File("w", lazy=False), help="Write each answer to this file, as JSON Lines."
)
def main(files: Sequence[Path], timeout: float, jobs: int, tools: list[str], log: TextIO | None) -> None:
    goals = {path: read(path) for path in files}
    idle: queue.Queue[Worker] = queue.Queue()

    def ask(tool: str, record: Record) -> Answer:
        answer = (
            ask_proofkit(record, timeout, idle) if tool == "proofkit" else ask_peer(tool, record, timeout)
        )
        if is_wrong(record["expect"], answer.verdict):
            click.echo(f"wrong: {tool} says {answer.verdict} of {record.get('id')}", err=True)
        if log:
            entry = {"tool": tool, "id": record.get("id"), "expect": record["expect"], **answer._asdict()}
            click.echo(json.dumps(entry), file=log)
        return answer

    with workers(jobs if "proofkit" in tools else 0) as team, ThreadPoolExecutor(jobs) as pool:
        for worker in team:
            idle.put(worker)
        for path, records in goals.items():
            answers = {tool: list(pool.map(ask, [tool] * len(records), records)) for tool in tools}
            click.echo("\n".join(tables(path, records, answers)))


if __name__ == "__main__":
    main()
