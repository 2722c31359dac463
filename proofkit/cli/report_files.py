"""Writes reports, and never over a file that is the user's own."""

from __future__ import annotations

import os
import re
from hashlib import blake2b
from pathlib import Path

import click

from ..atomic import write_atomically
from ..judge.results import Report
from ..report import markdown, page, tex
from ..report.safe_text import without_controls

FORMATS = {".html": page.render, ".htm": page.render, ".tex": tex.render, ".md": markdown.render}
_STAMP = "Written by proofkit, which replaces it only if it is unchanged:"
# How a report begins that has no stamp, as those of proofkit 0.1 have none.
_UNSTAMPED = re.compile(
    r"<!doctype html>\n.*<p class=\"quiet\">proofkit checked each step "
    r"|(# Checked derivations|\\documentclass\{article\}\n.*\\raggedright)\n\n"
    r".*\n\n\d+ steps? in \d+ lemmas?: \d+ [a-z]+",
    re.DOTALL,
)


def _refusal(output: Path, why: str) -> click.BadParameter:
    return click.BadParameter(f"{click.format_filename(output)}: {why}", param_hint="-o")


def _stamped(text: str, output: Path) -> str:
    stamp = f"{_STAMP} {blake2b(text.encode(errors='replace'), digest_size=8).hexdigest()}"
    return text + (f"\n% {stamp}\n" if output.suffix.lower() == ".tex" else f"\n<!-- {stamp} -->\n")


def _why_kept(output: Path) -> str | None:
    if not output.is_file():
        return "it is not a plain file"
    text = output.read_text(encoding="utf-8", errors="replace")
    if _STAMP in text:
        is_intact = _stamped(text.removesuffix("\n").rpartition("\n")[0], output) == text
        return None if is_intact else "it has been edited since proofkit wrote it"
    return None if not text or _UNSTAMPED.match(text) else "it is not a report that proofkit wrote"


def require_writable(output: Path) -> None:
    if output.suffix.lower() not in FORMATS:
        raise _refusal(output, "the name must end in .html, .tex or .md")
    if not output.parent.is_dir():
        raise _refusal(output, "its folder does not exist")
    if not all(os.access(path, os.W_OK) for path in (output, output.resolve().parent) if path.exists()):
        raise _refusal(output, "it cannot be written")
    if output.exists() and (why := _why_kept(output)):
        raise _refusal(output, f"{why}, so it is left as it is; choose another name, or delete it")


def write_report(report: Report, output: Path) -> None:
    text = _stamped(without_controls(FORMATS[output.suffix.lower()](report)), output)
    require_writable(output)  # again, since the check may have taken minutes
    try:
        write_atomically(output, text.encode(errors="replace"))
    except OSError as error:
        raise OSError(error.errno, f"{error.strerror}, so it is left as it was", str(output)) from None
