"""The proofs that come with proofkit. Wherever they lie, they are imported as `proofkit.proofs`."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

NAME = "proofkit.proofs"
PACKAGE = Path(__file__).resolve().parents[1]
IS_INSTALLED = (PACKAGE / "proofs" / "__init__.py").exists()
FOLDER = (PACKAGE if IS_INSTALLED else PACKAGE.parent) / "proofs"


def located(path: Path) -> Path:
    """The path itself, unless it is a name such as `proofkit.proofs.nonrobust`."""
    if not f"{path}.".startswith(f"{NAME}.") or path.exists():
        return path
    found = FOLDER.joinpath(*str(path).split(".")[2:])
    return next((option for option in (found, found.with_suffix(".py")) if option.exists()), path)


def module_name(script: Path) -> str:
    return ".".join([NAME, *script.relative_to(FOLDER).with_suffix("").parts])


@contextmanager
def loaded_once() -> Iterator[None]:
    """Afterwards they are forgotten, so that the next check sees an edit."""
    before = set(sys.modules)
    try:
        yield
    finally:
        for name in sorted(set(sys.modules) - before, reverse=True):
            if name.startswith(f"{NAME}."):
                parent, _, own = name.rpartition(".")
                vars(sys.modules[parent]).pop(own, None)
                del sys.modules[name]
