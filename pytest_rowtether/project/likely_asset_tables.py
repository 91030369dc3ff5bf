"""Finds the data assets that are worth an entry in `assetTables`, for `init` to suggest."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import groupby
from typing import NamedTuple

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.files.tree import PathKind, join
from pytest_rowtether.profile.model import AssetTable
from pytest_rowtether.project.catalog import Project
from pytest_rowtether.project.inventory import Located
from pytest_rowtether.tables.table import Table
from pytest_rowtether.unreal.assets.data_assets import class_of_asset
from pytest_rowtether.unreal.paths import short_name
from pytest_rowtether.unreal.values import COLLECTIONS, FieldType, Kind

_FEWEST_ROWS = 3
_KEY_NAMES = [
    re.compile(rf"{end}|.*{end.title()}|.*{end.upper()}") for end in ("id", "key", "code", "tag", "name", "type")
]
"""The likeliest first."""
_KEY_KINDS = (Kind.NAME, Kind.STRING, Kind.INT, Kind.TAG, Kind.ENUM)


class LikelyAssetTable(NamedTuple):
    path: str
    """A path for the table that no file has."""
    setting: AssetTable
    rows: int
    is_worth_a_review: bool = True
    """If not, it is of use only as the destination of a reference."""


def likely_asset_tables(project: Project) -> list[LikelyAssetTable]:
    """Of the game's own classes: each that has several assets, and the long lists of structs in the other ones."""
    found: dict[str, LikelyAssetTable] = {}
    for class_name, assets in _by_class(project).items():
        with suppress(Unavailable):  # The survey reports what cannot be read, and this only suggests.
            for likely in _candidates(project, class_name, assets):
                mount = assets[0][1].split("/")[1]
                path = f"/{mount}/AssetTables/{likely.path}"
                if not project.file_of(path) and likely.setting not in project.profile.asset_tables.values():
                    found.setdefault(path, likely._replace(path=path))
    return sorted(found.values(), key=lambda likely: (-likely.rows, likely.path))


def _by_class(project: Project) -> dict[str, list[Located]]:
    by_class: dict[str, list[Located]] = {}
    for asset, header in project.survey().headers().items():
        if "/__External" not in asset[1] and header.class_name and not header.is_table:
            by_class.setdefault(header.class_name, []).append(asset)
    return by_class


def _candidates(project: Project, class_name: str, assets: list[Located]) -> Iterator[LikelyAssetTable]:
    """With bare names as their paths."""
    if not _is_own_class(project, class_name, assets):
        return
    if len(assets) < _FEWEST_ROWS:
        for _, package in assets:
            yield from _lists(project, short_name(package), AssetTable.model_validate({"from": package}))
        return
    by_mount = groupby(sorted(posixpath.dirname(package) for _, package in assets), lambda at: at.split("/")[1])
    globs = [f"{posixpath.commonpath(list(folders))}/**" for _, folders in by_mount]
    name = class_name.removesuffix("_C")
    setting = AssetTable.model_validate({"from": globs, "class": name})
    if (table := project.asset_table(name, setting)).fields:
        yield LikelyAssetTable(name, setting, len(table))
        yield from (each._replace(is_worth_a_review=False) for each in _lists(project, name, setting))


def _lists(project: Project, name: str, assets: AssetTable) -> Iterator[LikelyAssetTable]:
    """Each array or map of some assets, with the member that names an array's elements if there is one."""
    for field, type in _collections(project.asset_table(name, assets).fields):
        setting = assets.model_copy(update={"field": field})
        with suppress(Unavailable):
            table = project.asset_table(name, setting)
            key = "" if type.kind is Kind.MAP else _likely_key(table)
            is_long = len(table) >= _FEWEST_ROWS and bool(type.element and type.element.is_plain_struct)
            if is_long or (len(table) > 1 and (key or type.kind is Kind.MAP)):
                path = re.sub(r"[ .]", "", f"{name}_{field}")
                yield LikelyAssetTable(path, setting.model_copy(update={"key": key}), len(table), is_long)


def _collections(members: Mapping[str, FieldType], above: str = "") -> Iterator[tuple[str, FieldType]]:
    for name, type in members.items():
        if type.kind in COLLECTIONS:
            yield above + name, type
        elif type.is_plain_struct:
            yield from _collections(type.members, f"{above}{name}.")


def _is_own_class(project: Project, class_name: str, assets: list[Located]) -> bool:
    """A Blueprint class, or one from a module whose source is in the project."""
    if class_name.endswith("_C"):
        return True
    file, package = min(assets, key=lambda asset: project.files.size_hint(asset[0]))
    module = short_name(project.redirects.class_(class_of_asset(project.files.read(file), package)))
    roots = [project.mounts.game or "", *project.mounts.plugins.values()]
    return any(project.files.find(join(root, "Source", module), PathKind.FOLDER) for root in roots)


def _likely_key(table: Table) -> str:
    """A few rows may share it, since that is a fault to find. A list of plain names is keyed by those."""
    fields = [field for field, type in table.fields.items() if type.kind in _KEY_KINDS]
    keys = [field for pattern in _KEY_NAMES for field in fields if pattern.fullmatch(field)]
    for field in fields if list(table.fields) == ["Value"] else keys:
        values = {text.lower() for text in table.cells(field).text().to_pylist() if text and text != "None"}
        if len(values) * 4 >= len(table) * 3:
            return field
    return ""
