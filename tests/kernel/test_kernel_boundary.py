"""The trusted core uses no inexact library, and only it gives verdicts. import-linter checks the layers."""

import ast
from importlib.util import resolve_name
from pathlib import Path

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


def test_the_kernel_uses_neither_sympy_nor_floats():
    for path, tree in [*nodes("kernel/**/*.py"), *nodes("terms/**/*.py")]:
        for name in imported(path, tree):
            assert not name.startswith(("sympy", "numpy", "mpmath")), (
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
