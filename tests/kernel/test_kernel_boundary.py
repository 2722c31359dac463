"""The trusted core depends on nothing untrusted, and only it gives verdicts."""

import ast
from importlib.util import resolve_name
from pathlib import Path

import pytest

import proofkit

ROOT = Path(proofkit.__file__).parent
VERDICTS = {"Theorem", "Counterexample"}


def nodes(pattern):
    paths = sorted(ROOT.glob(pattern))
    assert paths
    return [(path, tree) for path in paths for tree in ast.walk(ast.parse(path.read_text("utf-8")))]


def imported(path, tree):
    if isinstance(tree, ast.Import):
        return [alias.name for alias in tree.names]
    if not isinstance(tree, ast.ImportFrom):
        return []
    package = ".".join(path.relative_to(ROOT.parent).parts[:-1])
    module = resolve_name("." * tree.level + (tree.module or ""), package)
    return [f"{module}.{alias.name}" for alias in tree.names]


# What each package may import. `report.hooks` lets an object show itself, and loads the rest only then.
LOWER = {
    "terms": ["errors"],
    "kernel": ["errors", "terms"],
    "numeric": ["errors", "terms", "kernel"],
    "search": ["errors", "terms", "kernel", "numeric"],
    "script": ["errors", "terms", "kernel", "report.hooks"],
    "run": ["errors", "terms", "kernel", "numeric", "search", "script", "report.hooks"],
    "report": ["errors", "terms", "numeric", "script", "run", "api"],
    "starter": ["errors"],
}
# A result prints itself, and the tests that pytest collects print their failures.
UPWARDS = {"results.py": ["report.terminal"], "pytest_items.py": ["report.terminal", "api", "pytest_plugin"]}


def test_every_package_has_its_place():
    assert {path.parent.name for path in ROOT.glob("*/__init__.py")} == {*LOWER, "cli"}


@pytest.mark.parametrize("package", LOWER)
def test_imports_point_one_way(package):
    for path, tree in nodes(f"{package}/**/*.py"):
        allowed = [package, *LOWER[package], *(UPWARDS.get(path.name, []) if package == "run" else [])]
        for name in imported(path, tree):
            if name.partition(".")[0] == "proofkit":
                assert name.startswith(tuple(f"proofkit.{part}." for part in allowed)), (path.name, name)


def test_the_kernel_uses_neither_sympy_nor_floats():
    for path, tree in nodes("kernel/**/*.py"):
        for name in imported(path, tree):
            assert not name.startswith(("sympy", "numpy", "mpmath", "proofkit.terms.bridge")), (
                path.name,
                name,
            )


def test_only_the_kernel_makes_theorems_and_counterexamples():
    for path, tree in nodes("**/*.py"):
        if ROOT / "kernel" in path.parents:
            continue
        if isinstance(tree, ast.Call):
            name = ast.unparse(tree.func).rpartition(".")[2]
            assert name not in VERDICTS, (path.name, tree.lineno)
            if name == "replace" and tree.args:  # a dataclass can be copied with another claim or point
                copied = ast.unparse(tree.args[0]).rpartition(".")[2]
                assert copied not in ("theorem", "counterexample"), (path.name, tree.lineno)
        if isinstance(tree, ast.alias):
            assert tree.name not in VERDICTS or tree.asname is None, path.name
        if isinstance(tree, ast.ClassDef):
            assert VERDICTS.isdisjoint(ast.unparse(base).rpartition(".")[2] for base in tree.bases), path.name
