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


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if file_path.suffix != ".py" or file_path.name == "conftest.py":
        return None
    is_test = any(file_path.match(pattern) for pattern in parent.config.getini("python_files"))
    try:
        if is_test or not _DECORATOR.search(file_path.read_bytes()):
            return None
    except OSError:
        return None
    from .run.pytest_items import Script

    return Script.from_parent(parent, path=file_path)
