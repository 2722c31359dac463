"""The `proofkit` command."""

import click

from .check import check, init, lock, report
from .draft import draft
from .guard import GuardedGroup
from .prove import prove
from .review import coverage, errata, mutate


@click.group(
    cls=GuardedGroup,
    commands=[check, coverage, draft, errata, init, lock, mutate, prove, report],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="proofkit")
def cli() -> None:
    """Referee mathematics: each step is proved for all sizes, refuted, or reported as neither.

    The exit status is 0 if everything is proved or as its script declares, 1 otherwise, and 2 for bad input.
    """
