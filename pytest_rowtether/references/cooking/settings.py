"""What the packaging and asset manager settings ask the cooker for. The engine's `CollectFilesToCook` decides it."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any, NamedTuple

from pytest_rowtether.facts.config import Config, Setting, read_config
from pytest_rowtether.files.tree import join, suffix
from pytest_rowtether.memo import remembered
from pytest_rowtether.project.catalog import Project
from pytest_rowtether.project.inventory import Part
from pytest_rowtether.unreal.paths import short_name

PACKAGING = "/Script/UnrealEd.ProjectPackagingSettings"
_ASSET_MANAGER = "/Script/Engine.AssetManagerSettings"
_MAP_LISTS = ("AlwaysCookMaps", "AllMaps")
_PACKAGE = re.compile(r"""(?<![\w/.])(?:/[^\s/.,:'"()]+)+""")
_NOT_LOADED = re.compile(r"Redirect|EditorStartupMap|DirectoriesToExclude", re.IGNORECASE)


def _member(setting: Setting, name: str) -> str:
    """At any depth, as `CookRule` is in `(Rules=(CookRule=AlwaysCook))`."""
    found = re.search(rf'\b{name}\s*=\s*(?:"([^"]*)|([^,)]*))', setting.value, re.IGNORECASE)
    return (found[1] or found[2] or "").strip() if found else ""


def _folder(setting: Setting) -> str:
    """Such as `/Game/Data/`. A path with no leading slash starts at the game's content folder."""
    path = _member(setting, "Path").replace("\\", "/").rstrip("/")
    return f"{path}/" if path.startswith("/") else f"/Game/{path}/"


def _base_class(type: Setting) -> str:
    return _member(type, "AssetBaseClass").rpartition(".")[2].strip("\"'")


class Ban(NamedTuple):
    """A setting that keeps a folder, or one asset, out of some builds."""

    folder: str
    file: str
    only: str = ""
    """The one class of asset that it concerns, if there is one."""


class CookSettings:
    """It knows nothing of the command line that the game is packaged with, which can ask for more."""

    def __init__(self, project: Project) -> None:
        self._project, self._texts = project, project.inventory.texts(Part.CONFIG)
        self.memo: dict[Any, Any] = {}

    @cached_property
    def never_cooked(self) -> tuple[str, ...]:
        """The folders that no platform has."""
        return tuple(map(_folder, self._default("Game").in_effect(PACKAGING, "DirectoriesToNeverCook")))

    def never_cooks(self, package: str) -> str | None:
        """The folder on that list which holds a package."""
        return next((each[:-1] for each in self.never_cooked if package.lower().startswith(each.lower())), None)

    @cached_property
    def bans(self) -> list[Ban]:
        """What else may keep assets out: one platform's list of folders, or the asset manager's rule `NeverCook`."""
        found = []
        for file, config in self._configs.items():
            if file != self._file("Game") and file.lower().endswith("game.ini"):
                found += [Ban(_folder(each), file) for each in config.in_effect(PACKAGING, "DirectoriesToNeverCook")]
            for type in config.in_effect(_ASSET_MANAGER, "PrimaryAssetTypesToScan"):
                if all(_member(rule, "CookRule").lower() == "nevercook" for rule in self._rules_of(type)):
                    paths = (path for path in _PACKAGE.findall(type.value) if not path.startswith("/Script/"))
                    found += [Ban(f"{path}/", file, _base_class(type)) for path in paths]
        return found

    def ban_on(self, package: str) -> Ban | None:
        within = (ban for ban in self.bans if f"{package}/".lower().startswith(ban.folder.lower()))
        return next((ban for ban in within if ban.only in ("", "Object") or ban.only == self._class(package)), None)

    def _class(self, package: str) -> str:
        return self._project.survey().classes.get(package.lower(), "").rpartition(".")[2]

    @cached_property
    def lists_maps(self) -> bool:
        """Whether the cooker starts only from the maps that the settings name."""
        game, editor = self._default("Game"), self._default("Editor")
        lists = [game.in_effect(PACKAGING, "MapsToCook"), *(editor.in_effect(name, "Map") for name in _MAP_LISTS)]
        if not any(lists) or self._is_on("bCookAll"):
            return False
        others = (
            each for file, config in self._configs.items() if file != self._file("Game") for each in config.settings
        )
        return not any(each.key.lower() == "mapstocook" and each.operator in ("!", "-") for each in others)

    @cached_property
    def is_selective(self) -> bool:
        """Whether the settings are known to leave anything out. Asked for nothing, the cooker takes everything."""
        if self._texts.unread or self._texts.skipped or "Game" not in self._project.mounts.own:
            return False
        game = self._default("Game")
        if self._is_on("bCookMapsOnly", [game]):
            return True
        folders = tuple(map(_folder, game.in_effect(PACKAGING, "DirectoriesToAlwaysCook")))
        return self.lists_maps or (bool(folders) and any(self._under(folders)) and not self._is_on("bCookAll"))

    def requested(self) -> Iterator[str]:
        """The packages that the settings of any platform may ask for, in lower case."""
        assets, folders = self._project.inventory.all_assets, list[str]()
        map_names = set()
        for file, config in self._configs.items():
            for setting in config.with_lines_adding_up().in_effect():
                key, section = setting.key.lower(), setting.section.lower()
                if key in ("mapstocook", "map"):  # A map may be given by its file, or by its bare name.
                    path = _member(setting, "FilePath") or setting.value.strip('"')
                    is_package = path.lower().partition(".")[0] in assets
                    map_names.add(path.lower().partition(".")[0] if is_package else _bare_name(path))
                elif key == "directoriestoalwayscook":
                    folders.append(_folder(setting))
                elif key == "primaryassettypestoscan":
                    yield from self._primary_assets(setting)
                elif section != PACKAGING.lower() and not _NOT_LOADED.search(key) and not _is_for_editor(file):
                    # The engine cooks each soft path that it reads from config, and may load a folder as it starts.
                    paths = _PACKAGE.findall(setting.value.lower())
                    folders += [f"{path}/" for path in paths if path.count("/") > 1 and path not in assets]
                    yield from paths
        yield from self._under(tuple(folders))
        maps = filter(self._is_map, assets)
        yield from (each for each in maps if not self.lists_maps or not map_names.isdisjoint((each, _bare_name(each))))

    def _primary_assets(self, type: Setting) -> Iterator[str]:
        """Those of one type, unless no rule has them cooked. Their classes are told apart only as maps and tables."""
        if not any("always" in _member(rule, "CookRule").lower() for rule in self._rules_of(type)):
            return
        survey, paths = self._project.survey(), _PACKAGE.findall(type.value.lower())
        tables, base = set(map(str.lower, survey.tables)), _base_class(type)
        yield from paths
        for package in self._under(tuple(f"{path}/" for path in paths)):
            if package in tables:
                may_be_one = base.endswith("Table") or base == survey.classes[package]
            else:
                may_be_one = self._is_map(package) == (base == "World")
            if may_be_one or base == "Object":
                yield package

    def _rules_of(self, type: Setting) -> list[Setting]:
        """A type of primary asset, and the settings that override its rules."""
        overrides = (each for config in self._configs.values() for each in config.in_effect(_ASSET_MANAGER))
        name = _member(type, "PrimaryAssetType").lower()
        return [type, *(each for each in overrides if each.key.endswith("Rules") and name in each.value.lower())]

    def _is_map(self, package: str) -> bool:
        return suffix(self._project.inventory.all_assets[package][0]) == ".umap"

    def _under(self, folders: tuple[str, ...]) -> Iterator[str]:
        folders = tuple(map(str.lower, folders))
        return (package for package in self._project.inventory.all_assets if package.startswith(folders))

    def _is_on(self, key: str, configs: Iterable[Config] = ()) -> bool:
        """In any of some files, which are all unless given."""
        lasts = (each for config in configs or self._configs.values() for each in config.in_effect(PACKAGING, key)[-1:])
        return any(each.value.strip('"').lower() in ("true", "1", "yes", "on") for each in lasts)

    def _file(self, kind: str) -> str | None:
        path = join(self._project.mounts.game or "", f"Config/Default{kind}.ini").lower()
        return next((file for file in self._texts.files if file.lower() == path), None)

    @remembered
    def _default(self, kind: str) -> Config:
        """The game's `DefaultGame.ini` or the like, which holds for every platform."""
        return read_config(self._texts.files.get(self._file(kind) or "", b""))

    @cached_property
    def _configs(self) -> dict[str, Config]:
        return {file: read_config(data) for file, data in self._texts.files.items()}


def _bare_name(path: str) -> str:
    return short_name(path.replace("\\", "/")).lower()


def _is_for_editor(file: str) -> bool:
    return "editor" in file.rpartition("/")[2].lower()
