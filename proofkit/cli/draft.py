"""`proofkit draft`."""

from __future__ import annotations

from pathlib import Path

import click

from ..api import open_checker
from ..errors import InputError
from .options import jobs_option, step_timeout_option


@click.command()
@click.argument("document", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The script to write, which must not exist yet. By default it is printed.",
)
@step_timeout_option
@jobs_option
def draft(document: Path, output: Path | None, timeout: float, jobs: int | None) -> None:
    """Write the proofs of a LaTeX or Markdown document as a script."""
    from ..read.latex.structure import read_file
    from ..report.draft import draft as drafted
    from ..report.safe_text import one_line
    from .console import Screen

    if output is not None and (output.suffix != ".py" or output.exists()):
        why = "it exists, so it is left as it is" if output.suffix == ".py" else "the name must end in .py"
        raise click.BadParameter(f"{click.format_filename(output)}: {why}", param_hint="-o")
    try:
        found = read_file(document)
    except InputError as error:
        raise click.UsageError(str(error)) from None
    for fault in found.faults:
        click.echo(one_line(f"{fault.place}: {fault.message}"), err=True)
    with open_checker(timeout, jobs) as checker, Screen().progress as progress:
        task = progress.add_task("finding what the links follow from", total=None)
        text = drafted(found, checker.team, timeout, lambda n: progress.update(task, advance=1, total=n))
    if text is None:
        raise click.UsageError(f"{click.format_filename(document)} has no displayed formula to check")
    if output is None:
        click.echo(text, nl=False)
        return
    with output.open("x", encoding="utf-8") as file:
        file.write(text)
    click.echo(f"wrote {click.format_filename(output)}")
