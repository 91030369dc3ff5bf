"""What config says of gameplay tags, in the files and sections where the engine looks for it."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from pytest_rowtether.facts.config import Config, Setting, read_config
from pytest_rowtether.project.catalog import Project
from pytest_rowtether.project.inventory import Part
from pytest_rowtether.unreal import syntax

_SETTINGS_FILE = re.compile(r"(?:^config/default|^config/.+/\w*|/config/(?:.+/)?\w*)(?:gameplaytags|engine)\.ini$")
_SECTIONS = ("/script/gameplaytags.gameplaytagssettings", "gameplaytags", "/script/engine.engine")
"""The last two are those of older engines, and are still read."""


class TagSettings:
    def __init__(self, project: Project) -> None:
        self._main: list[Setting] = []
        self._loose: list[Setting] = []
        self._of_plugins: list[Setting] = []
        self._elsewhere: list[Setting] = []
        for file, data in project.inventory.texts(Part.CONFIG).files.items():
            path = file.removeprefix(f"{project.site.folder}/").lower()
            config = read_config(data) if b"Tag" in data or b"T\0a\0g" in data else Config([])
            if "/config/tags/" in f"/{path}":
                (self._loose if path.startswith("config/") else self._of_plugins).extend(config.settings)
            elif _SETTINGS_FILE.search(path):
                self._main += [each for each in config.in_effect() if each.section.lower() in _SECTIONS]
            else:
                self._elsewhere += config.settings

    @property
    def imports_tags(self) -> bool:
        switches = _named(self._main, "ImportTagsFromConfig")
        return not switches or any(
            syntax.unquote(each.value).lower() in ("true", "1", "yes", "on") for each in switches
        )

    @property
    def tags(self) -> list[str]:
        """A plugin's own folder of tags is added whatever `ImportTagsFromConfig` says."""
        return _tags([*self._main, *self._loose, *self._of_plugins] if self.imports_tags else self._of_plugins)

    @property
    def tags_not_imported(self) -> list[str]:
        return [] if self.imports_tags else _tags([*self._main, *self._loose])

    @property
    def tags_elsewhere(self) -> list[str]:
        """The engine reads these only if code adds their folder."""
        return _tags(self._elsewhere)

    @property
    def tables(self) -> list[str]:
        return [syntax.unquote(each.value) for each in _named(self._main, "GameplayTagTableList")]

    @property
    def redirects(self) -> dict[str, str]:
        """New names by the old, in lower case. Of two for one name, the first holds."""
        pairs = _structs(_named([*self._main, *self._loose, *self._of_plugins], "GameplayTagRedirects"))
        return {each.get("oldtagname", "").lower(): each.get("newtagname", "") for each in reversed(list(pairs))}


def _named(settings: Iterable[Setting], *keys: str) -> list[Setting]:
    wanted = [key.lower() for key in keys]
    return [each for each in settings if each.key.lower() in wanted and each.operator not in ("-", "!")]


def _tags(settings: list[Setting]) -> list[str]:
    tags = [each.get("tag", "") for each in _structs(_named(settings, "GameplayTagList", "RestrictedGameplayTagList"))]
    return tags + [syntax.unquote(each.value) for each in _named(settings, "GameplayTags") if "(" not in each.value]


def _structs(settings: Iterable[Setting]) -> Iterator[dict[str, str]]:
    for setting in settings:
        with suppress(syntax.Malformed):  # The engine gets nothing from it either.
            yield setting.members()
