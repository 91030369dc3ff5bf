"""Mentions in config values."""

import re
from collections.abc import Iterator, Mapping

from pytest_rowtether.facts.config import Setting, read_config
from pytest_rowtether.facts.spots import spot_at, values_in
from pytest_rowtether.references.mentions.files import FileHaystack, Index, by_word
from pytest_rowtether.references.mentions.mention import Mention
from pytest_rowtether.results.use import Origin
from pytest_rowtether.tables.arrays import fold_word
from pytest_rowtether.unreal.encoding import without_utf16
from pytest_rowtether.unreal.paths import object_path, package_of
from pytest_rowtether.unreal.values import HANDLE_TABLES

_ENGINE_SECTIONS = re.compile(
    r"/Script/(Engine|UnrealEd|GameplayTags|\w+PlatformSettings)\.|CoreRedirects", re.IGNORECASE
)


class Config(FileHaystack):
    def __init__(self, files: Mapping[str, bytes]) -> None:
        super().__init__()
        self._files = files

    def skim(self) -> Index:
        def words_of(file: str) -> set[str]:
            parts = re.split(r'[\r\n(),="]|//', fold_word(without_utf16(self._files[file]).decode(errors="replace")))
            return {part.strip().lstrip("+.") for part in parts}

        return by_word(self._files, words_of)

    def decode(self, file: str) -> Iterator[Mention]:
        return mentions_in_config(file, self._files[file])


def mentions_in_config(file: str, data: bytes) -> Iterator[Mention]:
    for setting in read_config(data).settings:
        if setting.operator not in ("-", "!"):
            yield from mentions_in_setting(file, setting)


def mentions_in_setting(file: str, setting: Setting) -> Iterator[Mention]:
    """A handle, such as `(DataTable="/Game/DT_Boats.DT_Boats",RowName="Skiff")`, is a lookup in its table."""
    is_foreign, tables = bool(_ENGINE_SECTIONS.match(setting.section)), {}
    for path, value in values_in(setting.value, setting.key):
        owner, _, member = path.rpartition(".")
        if member in HANDLE_TABLES.values():
            tables[owner] = package_of(object_path(value)) if "/" in value else ""
        table = tables.pop(owner, "") if member == "RowName" else ""
        spot = spot_at(path, setting.section)._replace(is_foreign=is_foreign and not table)
        yield Mention(value, spot, Origin.CONFIG, file, path, setting.line, in_table=table)
