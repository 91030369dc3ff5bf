"""Which tables a first profile selects, spelled so that it also takes in the tables that are added later."""

import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import PurePosixPath
from typing import Any

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.files.tree import relative, without_suffix
from pytest_rowtether.profile.globs import is_glob
from pytest_rowtether.profile.model import Profile
from pytest_rowtether.project.catalog import Project
from pytest_rowtether.project.discovery import loose_tables, select_tables
from pytest_rowtether.unreal.paths import package_of, short_name
from pytest_rowtether.workspace import Workspace

_NO_GAME_DATA = re.compile(r"(?i)(^|/)(locali[sz]ation|l10n|third_?party)/")
_LANGUAGE = re.compile(r"[a-z]{2}([-_][A-Za-z]{2,4}){0,2}")
_COMMON_LANGUAGES = frozenset({"en", "de", "fr", "es", "it", "ja", "ko", "zh", "ru", "pt", "pl"})


@dataclass
class TextTables:
    """The text files that look like tables, and that no asset stands for."""

    in_content: dict[str, str] = field(default_factory=dict)
    """Those that have a path already. Each file is by that path, and from the project's folder."""
    elsewhere: dict[str, str] = field(default_factory=dict)
    """The others, each by a path that nothing else has."""
    excluded: list[str] = field(default_factory=list)
    """The paths of files in a content folder that are no tables of the game."""
    left_out: list[str] = field(default_factory=list)
    """Sentences on the files that may be tables and cannot be selected."""

    @property
    def any_found(self) -> bool:
        return bool(self.in_content or self.elsewhere or self.left_out)


def first_profile(workspace: Workspace, text: TextTables) -> Profile:
    """The broadest spelling that selects just the table assets and the text tables."""
    project = workspace.project()
    wanted = {*select_tables(project, None).packages, *text.in_content, *text.elsewhere}
    globbed = {"tablePaths": ["/**", *(f"!{path}" for path in text.excluded)]} if text.in_content else {}
    spellings: list[dict[str, Any]] = [
        {"sources": _by_folder(project, text.elsewhere), **globbed},
        {"sources": text.elsewhere, **globbed},
    ]
    for content in spellings:
        profile = _profile(content)
        if set(workspace.with_profile(profile).scope().selected) == wanted:
            return profile
    return _profile({"sources": text.in_content | text.elsewhere})


def _profile(content: dict[str, Any]) -> Profile:
    return Profile.model_validate({"schemaVersion": 2} | {key: value for key, value in content.items() if value})


def _by_folder(project: Project, sources: dict[str, str]) -> dict[str, str]:
    """One entry for a folder of several tables, unless a content folder has its path."""
    folders: dict[tuple[str, str], dict[str, str]] = {}
    for package, file in sources.items():
        folders.setdefault((posixpath.dirname(package), posixpath.dirname(file)), {})[package] = file
    taken = {posixpath.dirname(package).lower() for _, package in project.inventory.content().assets}
    entries: dict[str, str] = {}
    for (path, folder), files in folders.items():
        is_whole = len(files) > 1 and path == f"/Game/{folder}" and path.lower() not in taken
        entries |= {path: folder} if is_whole else files
    return entries


def text_tables(workspace: Workspace) -> TextTables:
    project, found = workspace.project(), TextTables()
    assets = select_tables(project, None).packages
    taken, asset_names = {package.lower() for package in assets}, {short_name(package).lower() for package in assets}
    for file in loose_tables(project, project.text_files()):
        package, inside = project.mounts.package_of(file), relative(file, project.site.folder)
        if _NO_GAME_DATA.search(inside) or _holds_translations(project, file):
            found.excluded += [package] if package and _can_be_named(package) else []
        elif not file.isprintable() or "\\" in file:
            found.left_out.append(f"{file}: a profile cannot spell its name; rename it.")
        elif not package and PurePosixPath(file).stem.lower() in asset_names:
            found.left_out.append(
                f"{file}: an asset has its name; `rowtether compare --candidate` shows how they differ."
            )
        elif package and _can_be_named(package) and project.file_of(package) == file:
            found.in_content[package] = inside
            taken.add(package.lower())
        else:
            names = _names_like(package or f"/Game/{without_suffix(inside)}")
            package = next(name for name in names if name.lower() not in taken and not project.file_of(name))
            found.elsewhere[package] = inside
            taken.add(package.lower())
    _leave_out_unreadable(workspace, found)
    return found


def _leave_out_unreadable(workspace: Workspace, text: TextTables) -> None:
    """Nothing shows that such a file is meant as a table. A damaged asset is known to be one, and stays selected."""
    project = workspace.with_profile(Profile.model_construct(sources=text.elsewhere)).project()
    for tables in (text.in_content, text.elsewhere):
        for package in list(tables):
            try:
                project.table(package)
            except Unavailable as error:
                text.left_out.append(f"{project.file_of(package) or package}: {error}.")
                text.excluded += [package] if tables is text.in_content else []
                del tables[package]


def _holds_translations(project: Project, file: str) -> bool:
    """A column for each language, or the word counts that the Localization Dashboard writes."""
    with suppress(Unavailable):
        sheet = project.loader.sheet(file, project.files.read(file, download=False), None)
        headers = list(dict.fromkeys(filter(None, (sheet.key_header, *sheet.headers))))
        languages = [header[:2] for header in headers if _LANGUAGE.fullmatch(header)]
        is_polyglot = len(_COMMON_LANGUAGES.intersection(languages)) >= 3 and len(languages) * 2 > len(headers)
        return is_polyglot or ("Word Count" in headers[:2] and bool(languages))
    return False


def _can_be_named(package: str) -> bool:
    return package_of(package) == package and package.isprintable() and not is_glob(package) and "\\" not in package


def _names_like(path: str) -> Iterator[str]:
    stem = re.sub(r"[^\w/-]", "_", path)
    return (f"{stem}_{number}" if number > 1 else stem for number in count(1))
