"""Collects each lemma as a test. Until it meets a proof script it imports nothing else of proofkit."""

from __future__ import annotations

import re
from pathlib import Path

import pytest

_DECORATOR = re.compile(
    rb"^\s*@(\w+\.)?(lemma|erratum|cited)\b|^from proofkit import .*\blemma as ", re.MULTILINE
)


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("proofkit")
    group.addoption(
        "--proofkit-locked", action="store_true", help="Replay the locks, and search for nothing."
    )
    group.addoption("--proofkit-fresh", action="store_true", help="Ignore the locks.")
    group.addoption("--proofkit-timeout", type=float, metavar="SECONDS", help="The time limit for each step.")


def is_script(path: Path, config: pytest.Config) -> bool:
    is_test = any(path.match(pattern) for pattern in ["conftest.py", *config.getini("python_files")])
    try:
        return path.suffix == ".py" and not is_test and _DECORATOR.search(path.read_bytes()) is not None
    except OSError:
        return False


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    is_orphan = (
        file_path.suffix == ".prooflock"
        and parent.config.getoption("--proofkit-locked")
        and not is_script(file_path.with_suffix(".py"), parent.config)
    )
    if not is_orphan and not is_script(file_path, parent.config):
        return None
    from .items import Script

    return Script.from_parent(parent, path=file_path)
