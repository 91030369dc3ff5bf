"""Gives tables what the project's C++ headers say of their row structs."""

from collections.abc import Callable, Collection
from contextlib import suppress
from functools import cached_property
from threading import RLock
from typing import TYPE_CHECKING, NamedTuple

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.project.inventory import Inventory, Part
from pytest_rowtether.tables.asset_table import Asset
from pytest_rowtether.tables.table import Table
from pytest_rowtether.unreal.redirects import Redirects
from pytest_rowtether.unreal.values import UNTYPED, TableKind

if TYPE_CHECKING:
    from pytest_rowtether.unreal.cpp.code import Code
    from pytest_rowtether.unreal.cpp.declarations import Enum, Struct
    from pytest_rowtether.unreal.cpp.definitions import Definitions
    from pytest_rowtether.unreal.loading.cpp_fit import Fit


class Loading(NamedTuple):
    """An asset as its file has it, and how that fits the headers."""

    saved: Asset
    fit: "Fit | None"
    """None if the project has no header that declares a type."""


class RowStructs:
    def __init__(self, inventory: Inventory, redirects: Redirects) -> None:
        self._inventory, self._redirects = inventory, redirects
        self._loadings: dict[Table, Loading] = {}
        self._lock = RLock()

    @property
    def code(self) -> "Code":
        return self._inventory.code.types

    @property
    def has_headers(self) -> bool:
        """Whether any header declares a struct or an enum."""
        with self._lock:
            return bool(self._inventory.texts(Part.CODE).files) and self.code.declares_types

    def readable_struct(self, path: str) -> "Struct | None":
        with suppress(Unavailable):
            return self.code.struct(path)
        return None

    def readable_enum(self, name: str) -> "Enum | None":
        with suppress(Unavailable):
            return self.code.enum(name)
        return None

    def base_of_class(self, name: str) -> str:
        """By names in C++, such as `ABoat`. Empty unless a header declares the class."""
        found = self.code.class_(name[1:])
        return found.base if found else ""

    @cached_property
    def _definitions(self) -> "Definitions":
        from pytest_rowtether.unreal.cpp.definitions import Definitions

        return Definitions(self.code, self._redirects)

    def loading(self, asset: Asset) -> Loading:
        """For an asset that `loaded` gave."""
        return self._loadings.get(asset.table) or Loading(asset, None)

    def loaded(self, saved: Asset) -> Asset:
        """The table as the engine loads it: without the fields that its struct has lost, and with its new ones."""
        stored = saved.stored
        if stored.kind is not TableKind.DATA or stored.row_struct_unset or not self.has_headers:
            return saved
        from pytest_rowtether.tables.fitted_table import fitted_asset
        from pytest_rowtether.unreal.loading.cpp_fit import Fit

        with self._lock:
            fit = Fit(self._definitions)
            declared = fit.struct_at(stored.row_struct)
            # With no rows to show them, the fields of a base outside the project would pass for unknown columns.
            if declared.name and not stored.row_names and not self._definitions.by_name[declared.name].is_whole:
                declared = UNTYPED
            origins = fit.members(stored.row_type, declared, path=stored.row_struct)
        asset = fitted_asset(saved, origins, fit) if fit.structs or fit.enums else saved
        self._loadings[asset.table] = Loading(saved, fit)
        return asset

    def struct_for(self, columns: Callable[[], Collection[str]]) -> str:
        """The path of the one row struct that a text file's columns fit beyond doubt, or nothing."""
        if not self.has_headers:
            return ""
        from pytest_rowtether.unreal.cpp.matching import matching_struct

        with self._lock:
            struct = matching_struct(self._definitions, columns)
        return struct.path if struct else ""
