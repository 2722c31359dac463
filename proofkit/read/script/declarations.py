"""The decorators. They only record a function and its source; it is read when it is checked."""

from __future__ import annotations

import ast
import inspect
import linecache
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache, partial
from types import FunctionType
from typing import Any, NoReturn, TypeVar, overload

from ...display import Documented
from ...errors import InputError
from ..outline import SEVERITIES, FormKind, Heading, Severity

REGISTRY = "__proofkit_lemmas__"  # in a module's globals, so that a reused name hides no lemma

Generator = TypeVar("Generator", bound=Callable[[Any], Mapping[Any, Any]])
Function = Callable[..., Any]


@lru_cache(maxsize=256)
def parsed(source: str) -> ast.Module:
    return ast.parse(source)


def source_of(file: str, namespace: dict[str, Any]) -> str:
    linecache.checkcache(file)
    return "".join(linecache.getlines(file, namespace))


def in_notebook(namespace: Mapping[str, Any]) -> bool:
    """Whether these are IPython's globals, where running a cell again replaces what it declared."""
    return isinstance(namespace.get("_ih"), list) and "get_ipython" in namespace


class Declared(Documented):
    """A function that is read as mathematics instead of being called."""

    def __init__(self, function: Function, label: str | None) -> None:
        if not isinstance(function, FunctionType) or function.__name__ == "<lambda>":
            raise InputError("this decorator goes directly on a `def`")
        if not isinstance(label, str | None):
            raise InputError('a label is text, as in @lemma("Lemma 2")')
        self.function, self.name, self.label = function, function.__name__, label or function.__name__
        self.description = inspect.cleandoc(function.__doc__ or "")
        self.file, self.line = function.__code__.co_filename, function.__code__.co_firstlineno
        self.source = source_of(self.file, function.__globals__)
        self.globals_then = {} if in_notebook(function.__globals__) else dict(function.__globals__)
        for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
            self.globals_then.pop(name, None)
            with suppress(ValueError):  # it is assigned further down
                self.globals_then[name] = cell.cell_contents

    @property
    def tree(self) -> ast.FunctionDef:
        return self.ancestry[0]

    @cached_property
    def ancestry(self) -> list[ast.FunctionDef]:
        """The function's syntax, then that of the functions around it."""

        def find(tree: ast.AST) -> list[ast.FunctionDef]:
            for child in ast.iter_child_nodes(tree):
                if isinstance(child, ast.expr):
                    continue
                if not isinstance(child, ast.FunctionDef):
                    if found := find(child):
                        return found
                elif (
                    child.name == self.name
                    and min([child.lineno, *(d.lineno for d in child.decorator_list)]) == self.line
                ):
                    return [child]
                elif child.lineno <= self.line <= (child.end_lineno or 0) and (found := find(child)):
                    return [*found, child]
            return []

        if not (found := find(parsed(self.source))):
            raise InputError(
                f"the source of `{self.name}` is not available; put it in a file", self.file, self.line
            )
        return found

    def __call__(self, *args: Any, **values: Any) -> Any:
        raise InputError(f"`{self.name}` has a meaning only inside a @lemma, @definition or @setting")

    def __repr__(self) -> str:
        return f"<{type(self).__name__.lower()} {self.label}>"


class Definition(Declared):
    def __getattr__(self, name: str) -> NoReturn:
        raise AttributeError(f"the definition `{self.name}` has a value only inside a lemma")


class Stated(Declared):
    """A setting or a lemma. It has hypotheses, and may come with instances of them."""

    def __init__(self, function: Function, label: str | None, *, inferred: bool = False) -> None:
        super().__init__(function, label)
        self.inferred = self._flag("inferred", inferred)
        self.generators: list[Callable[[Any], Mapping[Any, Any]]] = []

    def _flag(self, name: str, value: object) -> bool:
        if not isinstance(value, bool):
            raise InputError(f"`{name}` is True or False; explain in the docstring", self.file, self.line)
        return value

    def instances(self, generator: Generator) -> Generator:
        """Register a function from a numpy generator to exact values `{symbol: value}` of an instance."""
        if in_notebook(getattr(generator, "__globals__", {})) and generator.__name__ != "<lambda>":
            self.generators = [old for old in self.generators if old.__name__ != generator.__name__]
        self.generators.append(generator)
        return generator


class Setting(Stated):
    pass


class Lemma(Stated):
    def __init__(
        self,
        function: Function,
        label: str | None,
        *,
        source: str | None = None,
        erratum: bool = False,
        repair: Lemma | None = None,
        affects: tuple[str, ...] = (),
        inferred: bool = False,
        reconstructed: bool = False,
        severity: Severity | None = None,
        cause: str | None = None,
        main: bool = False,
        differences: Mapping[FormKind, str | None] | None = None,
    ) -> None:
        super().__init__(function, label, inferred=inferred)
        if severity not in (*SEVERITIES, None):
            raise InputError('`severity` is "error", "gap" or "slip"', self.file, self.line)
        self.severity, self.main = severity, self._flag("main", main)
        self.cause = None if cause is None else self._words("cause", cause)
        forms = [
            (kind, self._words(kind, line)) for kind, line in (differences or {}).items() if line is not None
        ]
        if len(forms) > 1:
            raise InputError("give only one of `repaired`, `weaker` and `changed`", self.file, self.line)
        self.form: FormKind | None = forms[0][0] if forms else None
        self.difference = forms[0][1] if forms else ""
        self.affects, self.reconstructed = affects, self._flag("reconstructed", reconstructed)
        if not isinstance(repair, Lemma | None):
            raise InputError("`repair` must be a lemma, defined above the erratum", self.file, self.line)
        self.cited_from, self.erratum, self._repair = source, erratum, repair
        registry = function.__globals__.setdefault(REGISTRY, [])
        if in_notebook(function.__globals__):
            registry[:] = [old for old in registry if old.function.__qualname__ != function.__qualname__]
        registry.append(self)

    def _words(self, name: str, value: object) -> str:
        if not isinstance(value, str) or not value.strip():
            raise InputError(f"`{name}` is a line of text, which the reports print", self.file, self.line)
        return " ".join(value.split())

    @property
    def heading(self) -> Heading:
        return Heading(
            self.name,
            self.label,
            self.file,
            self.line,
            self.description,
            self.cited_from,
            self.erratum,
            self.affects,
            self.inferred,
            self.reconstructed,
            self.severity,
            self.cause,
            self.main,
            self.form,
            self.difference,
        )

    @property
    def repair(self) -> Lemma | None:
        """In a notebook, its latest version."""
        if self._repair is None or not in_notebook(namespace := self._repair.function.__globals__):
            return self._repair
        name = self._repair.function.__qualname__
        latest = (new for new in namespace[REGISTRY] if new.function.__qualname__ == name and not new.erratum)
        return next(latest, self._repair)


def _decorator(declare: Callable[[Function, str | None], Declared], label: str | Function | None) -> Any:
    return declare(label, None) if callable(label) else lambda function: declare(function, label)


@overload
def lemma(label: Function, /) -> Lemma: ...
@overload
def lemma(
    label: str | None = None,
    /,
    *,
    inferred: bool = False,
    reconstructed: bool = False,
    main: bool = False,
    repaired: str | None = None,
    weaker: str | None = None,
    changed: str | None = None,
) -> Callable[[Function], Lemma]: ...
def lemma(
    label: str | Function | None = None,
    /,
    *,
    inferred: bool = False,
    reconstructed: bool = False,
    main: bool = False,
    repaired: str | None = None,
    weaker: str | None = None,
    changed: str | None = None,
) -> Any:
    """A claim to check: `assume` gives its hypotheses, each `assert` a step, `return` its conclusion.

    `inferred` says that the paper's statement was not available, and `reconstructed` that the derivation
    is not the paper's. `main` marks a main theorem. If the statement is not the paper's, one of `repaired`,
    `weaker` and `changed` says in a line how it differs.
    """
    differences: dict[FormKind, str | None] = {"repaired": repaired, "weaker": weaker, "changed": changed}
    declare = partial(
        Lemma, inferred=inferred, reconstructed=reconstructed, main=main, differences=differences
    )
    return _decorator(declare, label)


@overload
def definition(notation: Function, /) -> Definition: ...
@overload
def definition(notation: str | None = None, /) -> Callable[[Function], Definition]: ...
def definition(notation: str | Function | None = None, /) -> Any:
    """A shared number, formula, vector or index set. One without parameters is used by its bare name."""
    return _decorator(Definition, notation)


@overload
def setting(label: Function, /) -> Setting: ...
@overload
def setting(label: str | None = None, /, *, inferred: bool = False) -> Callable[[Function], Setting]: ...
def setting(label: str | Function | None = None, /, *, inferred: bool = False) -> Any:
    """Standing hypotheses, which a lemma adopts with `assume(the_setting)`."""
    return _decorator(partial(Setting, inferred=inferred), label)


def erratum(
    label: str,
    /,
    *,
    repair: Lemma | None = None,
    affects: Sequence[str | Lemma] = (),
    severity: Severity | None = None,
    cause: str | None = None,
    inferred: bool = False,
    reconstructed: bool = False,
) -> Callable[[Function], Lemma]:
    """A lemma as printed, which is expected to fail. Its docstring says why; `repair` must be proved.

    `affects` has the labels of results whose printed proofs use it, where their scripts do not show that.
    `severity` is "error" if a statement is false or its proof needs another argument, "gap" if a step is
    mended where it stands, and "slip" for a typo, a constant or a boundary case. Errata with the same
    `cause`, a few words, are listed together.
    """
    if not isinstance(label, str):
        raise InputError('an erratum needs its label, as in @erratum("Lemma 2, as printed")')
    if not isinstance(affects, list | tuple) or not all(isinstance(item, str | Lemma) for item in affects):
        raise InputError('`affects` is a list of labels, as in affects=["Theorem 1"]')
    labels = tuple(item if isinstance(item, str) else item.label for item in affects)
    return lambda function: Lemma(
        function,
        label,
        erratum=True,
        repair=repair,
        affects=labels,
        severity=severity,
        cause=cause,
        inferred=inferred,
        reconstructed=reconstructed,
    )


def cited(
    label: str, /, *, source: str, inferred: bool = False, reconstructed: bool = False
) -> Callable[[Function], Lemma]:
    """A result taken from the literature. It is spot-checked, and its hypotheses are proved at each use."""
    if not isinstance(source, str) or not source.strip():
        raise InputError("a cited result needs its source")
    return lambda function: Lemma(
        function, label, source=source, inferred=inferred, reconstructed=reconstructed
    )
