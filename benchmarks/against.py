"""Runs a git revision and the working tree side by side, on that revision's scripts, and prints a table.

    python benchmarks/against.py REVISION [--only locked,fresh,first,mutate] [--goals GOALS.jsonl]...

With goal files, labelled as for peers.py, it also sets the median time against z3's.
"""

from __future__ import annotations

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import click
from measure import PROOFKIT, ROOT, cost, environment

PARTS = ("locked", "fresh", "first", "mutate")
SETTLED = ("proved", "refuted", "undefined", "vacuous")
HEAD = """\
import sympy as sp
from proofkit import *
x, y, z = sp.symbols("x y z", real=True)
u = sp.IndexedBase("u", shape=(21,))

@lemma
def claim():
"""


def _script(path: Path, lines: Sequence[str]) -> Path:
    path.write_text(HEAD + "".join(f"    {line}\n" for line in lines), encoding="utf-8")
    return path


def mixed_steps(folder: Path) -> Path:
    """30 true steps, every third of them beyond the search. The last is one of those."""
    lines = ["assume(x > 0, y > 0, z > 0)"]
    for k in range(2, 12):
        lines += [
            f"assert x**2 + {k * k} * y**2 >= {2 * k} * x * y",
            f"assert sp.exp({k} * z) >= 1 + {k} * z",
            f"assert (x / {k}) ** y + y ** (x / {k}) > 1",
        ]
    return _script(folder / "mixed.py", lines)


def recurrence(folder: Path) -> Path:
    """20 steps, each from the one before."""
    premise = "assume(u[0] <= x, all(u[t + 1] <= u[t] + y for t in range(20)))"
    steps = (f"assert u[{k}] <= x + {k} * y" for k in range(1, 20))
    return _script(folder / "recurrence.py", [premise, *steps, "return u[20] <= x + 20 * y"])


def first_verdicts(tree: Path, script: Path) -> float:
    """The seconds until the last step has a verdict on the screen."""
    last, start = str(len(script.read_text(encoding="utf-8").splitlines())), time.monotonic()
    line = [*PROOFKIT, "check", "--jobs", "2", str(script)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(line, env=environment(tree), encoding="utf-8", **pipes) as process:  # type: ignore[call-overload]
        is_shown = any(text.split()[:1] == [last] for text in process.stdout)
        process.kill()  # its workers end with it
    if not is_shown:
        sys.exit(f"{script.name} got no verdict")
    return time.monotonic() - start


def _settled(tree: Path, goals: Sequence[Path], tool: str, log: Path) -> dict[int, float]:
    line = [sys.executable, tree / "benchmarks" / "peers.py", *goals, "--tools", tool, "--log", log]
    subprocess.run([*map(os.fspath, line)], env=environment(tree), stdout=subprocess.DEVNULL, check=True)  # type: ignore[arg-type]
    answers = map(json.loads, log.read_text(encoding="utf-8").splitlines())
    return {n: answer["seconds"] for n, answer in enumerate(answers) if answer["verdict"] in SETTLED}


def rows(old: Path, folder: Path, parts: Sequence[str], goals: Sequence[Path]) -> Iterator[list[str]]:
    commands = {
        "locked": ("`check proofs --locked`", "check", "--locked", "proofs"),
        "fresh": ("`check proofs --fresh`", "check", "--fresh", "proofs"),
        "mutate": ("`mutate` on 20 steps", "mutate", recurrence(folder)),
    }
    for title, *args in (commands[part] for part in parts if part in commands):
        before, now = (cost(*args, "--jobs", 2, cwd=old, tree=tree) for tree in (old, ROOT))
        cells = (f"{c.seconds:.1f} s ({c.cpu_seconds:.1f} s of CPU)" for c in (before, now))
        yield [str(title), *cells, f"{before.seconds / now.seconds:.1f}"]
    if "first" in parts:
        slow, quick = (first_verdicts(tree, mixed_steps(folder)) for tree in (old, ROOT))
        yield [
            "first verdicts on 30 steps, 10 hard",
            f"{slow:.1f} s",
            f"{quick:.1f} s",
            f"{slow / quick:.1f}",
        ]
    if goals:
        runs = [(old, "proofkit"), (ROOT, "proofkit"), (ROOT, "z3")]
        times = [_settled(tree, goals, tool, folder / "answers.jsonl") for tree, tool in runs]
        shared = set.intersection(*map(set, times))
        slow, quick, peer = (statistics.median(seconds[n] for n in shared) for seconds in times)
        cells = (f"{1000 * median:.0f} ms ({median / peer:.1f} times z3)" for median in (slow, quick))
        yield [f"median of {len(shared)} goals that z3 settles too", *cells, f"{slow / quick:.1f}"]


def _parts(context: click.Context, option: click.Parameter, text: str) -> list[str]:
    return [click.Choice(PARTS).convert(name.strip(), option, context) for name in text.split(",") if name]


@click.command(help=__doc__)
@click.argument("revision")
@click.option("--only", "parts", default=",".join(PARTS), callback=_parts, help="With commas between.")
@click.option("--goals", multiple=True, type=click.Path(exists=True, dir_okay=False, path_type=Path))
def main(revision: str, parts: list[str], goals: Sequence[Path]) -> None:
    archive = subprocess.run(["git", "archive", "--end-of-options", revision], cwd=ROOT, capture_output=True)
    if archive.returncode:
        raise click.UsageError(archive.stderr.decode(errors="replace").strip())
    with tempfile.TemporaryDirectory() as name:
        (old := Path(name) / "revision").mkdir()
        subprocess.run(["tar", "-x"], input=archive.stdout, cwd=old, check=True)
        for tree in (old, ROOT):  # as an installed package is
            subprocess.run([sys.executable, "-m", "compileall", "-q", str(tree / "proofkit")], check=True)
        click.echo(f"| what | {revision} | working tree | times as fast |\n| --- | ---: | ---: | ---: |")
        for row in rows(old, Path(name), parts, goals):
            click.echo(f"| {' | '.join(row)} |")


if __name__ == "__main__":
    main()
