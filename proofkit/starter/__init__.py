"""The files with which `proofkit init` starts a project."""

from __future__ import annotations

import json
from collections.abc import Sequence
from importlib import metadata, resources
from pathlib import Path

from ..atomic import write_atomically
from ..errors import InputError

SCRIPT = Path("proofs", "gradient_descent.py")
REQUIREMENTS = Path("proofs", "requirements.txt")


def requirement() -> str | None:
    """proofkit is on no package index, so CI has to install it from where this copy came, if it can."""
    try:
        origin = json.loads(metadata.distribution("proofkit").read_text("direct_url.json") or "{}")
    except metadata.PackageNotFoundError:
        return None
    if "vcs_info" not in origin or not origin["url"].startswith("https://"):
        return None
    return f"proofkit @ git+{origin['url']}@{origin['vcs_info']['commit_id']}"


def start_project(folder: Path, papers: Sequence[Path]) -> list[Path]:
    """Write the starting files. If another file has the name of one, nothing is written."""
    own = resources.files(__name__)
    workflow = [own.joinpath("proofs.yml").read_text("utf-8").rstrip(), *(paper.name for paper in papers)]
    files = {
        folder / SCRIPT: own.joinpath("gradient_descent.py.txt").read_text("utf-8"),
        folder / REQUIREMENTS: f"{requirement() or 'proofkit @ git+URL-OF-THE-PROOFKIT-REPOSITORY'}\n",
        folder / ".github" / "workflows" / "proofs.yml": " ".join(workflow) + "\n",
    }
    for path, text in files.items():
        if path.exists() and not (path.is_file() and path.read_bytes() == text.encode()):
            raise InputError("this file exists already, so nothing was written", str(path))
    for path, text in files.items():
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(path, text.encode())
        except OSError as error:
            raise InputError(f"cannot be written: {error.strerror}", str(path)) from None
    return list(files)
