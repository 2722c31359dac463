"""Turns a failure of the system, such as a full disk, into one line and the exit status 2."""

from __future__ import annotations

import os
import sys
from contextlib import suppress
from typing import Any

import click


class GuardedCommand(click.Command):
    def main(self, *args: Any, **options: Any) -> Any:
        try:
            return super().main(*args, **options)
        except OSError as error:
            place = click.format_filename(error.filename) if error.filename else "the output"
            with suppress(OSError):
                click.echo(f"Error: {place}: {error.strerror or error}", err=True)
            for stream in (sys.stdout, sys.stderr):
                try:
                    stream.flush()
                except OSError:  # Python would try again as it exits, and print a traceback
                    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
            sys.exit(2)


class GuardedGroup(GuardedCommand, click.Group):
    pass
