"""The hooks through which operators, checks and table formats are added, the built-in ones too."""

import inspect
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar

import pluggy

from pytest_rowtether.checks import built_in_checks
from pytest_rowtether.checks.check import Check
from pytest_rowtether.errors import Unavailable, UsageError
from pytest_rowtether.operators import OPERATORS
from pytest_rowtether.profile.consistency import Takes
from pytest_rowtether.project.inventory import Part
from pytest_rowtether.results.review import Gap
from pytest_rowtether.rules.judgement import Judgement, Operator
from pytest_rowtether.tables.cells import scalars
from pytest_rowtether.tables.fieldpath import Misfit
from pytest_rowtether.tables.text.csv_reader import read_csv
from pytest_rowtether.tables.text.json_reader import read_json
from pytest_rowtether.tables.text.sheet import Hints, Sheet, TableReader

__all__ = [
    "Check",
    "Extensions",
    "Gap",
    "Hints",
    "Judgement",
    "Misfit",
    "Operator",
    "Part",
    "Sheet",
    "Takes",
    "Unavailable",
    "hookimpl",
    "load_extensions",
    "scalars",
]

Named = TypeVar("Named")
GROUP = "rowtether"
hookspec, hookimpl = pluggy.HookspecMarker(GROUP), pluggy.HookimplMarker(GROUP)


class Hooks:
    @hookspec
    def rowtether_operators(self) -> Iterable[Operator]:  # type: ignore[empty-body]
        """Operators that profiles may use."""

    @hookspec
    def rowtether_checks(self) -> Iterable[Check]:  # type: ignore[empty-body]
        """Checks that run in every review."""

    @hookspec
    def rowtether_table_formats(self) -> Mapping[str, TableReader]:  # type: ignore[empty-body]
        """Readers of text tables, by file suffix."""


class BuiltIn:
    @hookimpl
    def rowtether_operators(self) -> Iterable[Operator]:
        return OPERATORS

    @hookimpl
    def rowtether_checks(self) -> Iterable[Check]:
        return built_in_checks()

    @hookimpl
    def rowtether_table_formats(self) -> Mapping[str, TableReader]:
        return {".csv": read_csv, ".json": read_json}


class _Manager(pluggy.PluginManager):
    """As in pytest, a function with a hook's name needs no decorator."""

    def parse_hookimpl_opts(self, plugin: object, name: str) -> Any:
        if not (name.startswith(f"{GROUP}_") and inspect.isroutine(getattr(plugin, name))):
            return None
        return super().parse_hookimpl_opts(plugin, name) or ({} if hasattr(Hooks, name) else None)


def implements_hooks(plugin: object) -> bool:
    return any(hasattr(plugin, name) for name in vars(Hooks) if name.startswith(GROUP))


@dataclass(frozen=True)
class Extensions:
    operators: Mapping[str, Operator]
    checks: Mapping[str, Check]
    formats: Mapping[str, TableReader]


@cache
def load_extensions(*plugins: object) -> Extensions:
    """The built-in ones, those of installed packages, and those of `plugins`, such as conftest modules."""
    manager = _Manager(GROUP)
    manager.add_hookspecs(Hooks)
    manager.register(BuiltIn())
    try:
        manager.load_setuptools_entrypoints(GROUP)
        for index, plugin in enumerate(plugin for plugin in plugins if not manager.is_registered(plugin)):
            manager.register(plugin, f"plugin {index}")
        manager.check_pending()
        hook = manager.hook
        return Extensions(
            _by_name("operator", ((each.name, each) for some in hook.rowtether_operators()[::-1] for each in some)),
            _by_name("check", ((each.id, each) for some in hook.rowtether_checks()[::-1] for each in some)),
            _by_name(
                "format", ((end.lower(), some[end]) for some in hook.rowtether_table_formats()[::-1] for end in some)
            ),
        )
    except Exception as error:
        raise UsageError(f"An extension could not be loaded: {error}") from error


def _by_name(noun: str, entries: Iterable[tuple[str, Named]]) -> dict[str, Named]:
    found: dict[str, Named] = {}
    for name, entry in entries:
        if found.setdefault(name, entry) is not entry:
            raise ValueError(f'the {noun} "{name}" is defined twice')
    return found
