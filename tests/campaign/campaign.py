"""Runs every property for a long time: `make soundness MINUTES=20 SEED=1`.

`ONLY="scripts forgeries"` keeps to some of them, by their own names or those of their modules.

A property takes a random generator, asserts, and yields once for each case that it could judge.
"""

import inspect
import random
import sys
import time
import traceback
from collections import Counter
from contextlib import suppress

import click
import forgeries
import fuzz
import meanings
import named_laws
import rules
import scripts
import verdicts
import wide

from proofkit.errors import TooLarge
from proofkit.settle.workers import workers

# CPU seconds for a property
TURNS = {meanings: 2, rules: 2, verdicts: 8, fuzz: 1, scripts: 8, forgeries: 2, wide: 12, named_laws: 12}
PROPERTIES = {check.__name__: check for part in TURNS for check in part.PROPERTIES}
STALLED = 120  # seconds by the clock


def cases(check, seed):
    """How many cases there were, of each kind."""
    counts = Counter()
    with suppress(TooLarge):
        for kind in check(random.Random(seed)):
            counts[kind] += 1
    return counts


def turn(name, prefix):
    """A worker's job. It names each seed first, in case it is killed. What is sent must not change."""
    counts, findings, start = Counter(), [], time.process_time()
    share = TURNS[inspect.getmodule(PROPERTIES[name])]
    for number in range(10**6):
        yield counts.copy(), [*findings], f"{prefix}.{number}", time.process_time() - start
        if time.process_time() - start > share:
            return
        try:
            counts += cases(PROPERTIES[name], f"{prefix}.{number}")
        except Exception:
            findings.append(f"{name} --seed {prefix}.{number}\n{traceback.format_exc(limit=-3)}")


@click.command()
@click.argument("name", required=False, type=click.Choice(PROPERTIES))
@click.option("--minutes", default=20.0)
@click.option("--seed", default="1")
@click.option("--only", multiple=True, type=click.Choice([*(part.__name__ for part in TURNS), *PROPERTIES]))
def main(name, minutes, seed, only):
    """Try every property for so many minutes; or repeat one case, by its NAME and seed."""
    from campaign import turn  # under a name by which a worker can import it

    if name:
        click.echo(cases(PROPERTIES[name], seed).total())
        return
    chosen = [name for name, check in PROPERTIES.items() if not only or {name, check.__module__} & {*only}]
    totals, found, stalls, seconds = {name: Counter() for name in chosen}, 0, 0, 0.0
    deadline, laps = time.monotonic() + 60 * minutes, 0
    with workers(1) as (worker,):
        while time.monotonic() < deadline:
            name, laps = chosen[laps % len(chosen)], laps + 1
            worker.begin()
            counts, findings, last, spent = worker.run(STALLED, turn, name, f"{seed}.{laps}")
            totals[name] += counts
            found, stalls, seconds = found + len(findings), stalls + worker.cut_short, seconds + spent
            for text in [*findings, *[f"stopped at a limit: {name} --seed {last}"] * worker.cut_short]:
                click.echo(text)
    for name, counts in totals.items():
        kinds = ", ".join(f"{count} {kind}" for kind, count in counts.most_common() if kind)
        click.echo(f"{counts.total():>9}  {name.replace('_', ' ')}{f' ({kinds})' if kinds else ''}")
    total = sum(counts.total() for counts in totals.values())
    click.echo(f"{total} cases in {seconds:.0f} CPU seconds: {found} findings, {stalls} stopped at a limit")
    sys.exit(bool(found))


if __name__ == "__main__":
    main()
