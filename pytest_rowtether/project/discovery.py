"""Which tables a profile selects, and which text files look like tables."""

import posixpath
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.files.names import is_profile_name
from pytest_rowtether.files.tree import Entry, suffix
from pytest_rowtether.profile.patterns import TablePatterns
from pytest_rowtether.project.catalog import Project
from pytest_rowtether.project.headers import Unread
from pytest_rowtether.tables.cells.scalars import NUMBER
from pytest_rowtether.unreal.paths import field_key

_TRANSLATION_HEADERS = {"sourcestring", "source", "translation"}


@dataclass
class Selection:
    packages: list[str]
    unidentified: list[Unread] = field(default_factory=list)
    """Files that would be selected if they turned out to be tables."""
    unmatched: list[str] = field(default_factory=list)
    """Globs that match no table."""


def select_tables(project: Project, patterns: TablePatterns | None, named: Sequence[str] = ()) -> Selection:
    """With no patterns: the project's table assets, those in `sources`, and the `named` ones."""
    if patterns is None:
        found = [*project.survey().tables, *_declared_tables(project), *named]
        return _selection(project, found, project.survey().unread)
    if not patterns.globs:
        return _selection(project, patterns.literals, [])
    survey = project.survey()
    known = [*survey.tables, *_declared_tables(project), *named]
    in_content = (file for file in survey.other_files if patterns.selects(project.mounts.package_of(file) or ""))
    known += [project.mounts.package_of(file) or "" for file in loose_tables(project, in_content)]
    selection = _selection(
        project,
        [*patterns.literals, *sorted(filter(patterns.selects, known))],
        [unread for unread in survey.unread if patterns.selects(unread.package)],
    )
    known += [unread.package for unread in survey.unread]
    selection.unmatched = [glob for glob in patterns.globs if not any(map(TablePatterns([glob]).selects, known))]
    return selection


def all_tables(project: Project) -> list[str]:
    """Every table that has a path: assets, those in `sources`, and text files in a content folder."""
    in_content = [project.mounts.package_of(file) or "" for file in loose_tables(project, project.survey().other_files)]
    return sorted(select_tables(project, None, in_content).packages)


def _selection(project: Project, paths: Iterable[str], unread: list[Unread]) -> Selection:
    packages: dict[str, str] = {}
    for package in map(project.resolve, paths):
        packages.setdefault(package.lower(), package)
    unidentified = [item for item in unread if item.package.lower() not in packages and suffix(item.file) != ".umap"]
    return Selection(list(packages.values()), unidentified)


def _declared_tables(project: Project) -> list[str]:
    found = []
    for package, declared in project.sources.items():
        with suppress(Unavailable):
            if folder := project.files.find(declared, Entry.FOLDER):
                files = (file for file in project.files.walk(folder) if looks_like_table(project, file))
                found += [
                    posixpath.join(package, posixpath.splitext(file.removeprefix(folder).lstrip("/"))[0])
                    for file in files
                ]
                continue
        found.append(package)
    return found


def loose_tables(project: Project, files: Iterable[str]) -> list[str]:
    """Those of the files that look like tables, and that no asset stands for."""
    candidates = [file for file in files if suffix(file) in project.loader.formats]
    taken = set()
    for package in project.survey().tables if candidates else []:
        with suppress(Unavailable):
            if (asset := project.asset(package)) and (source := project.source_of(asset)):
                taken.add(source.file)

    def has_asset(file: str) -> bool:
        return (posixpath.splitext(posixpath.basename(file))[0] + ".uasset").lower() in map(
            str.lower, project.files.names(posixpath.dirname(file))
        )

    return [
        file for file in candidates if file not in taken and not has_asset(file) and looks_like_table(project, file)
    ]


def looks_like_table(project: Project, file: str) -> bool:
    """Curves, translations and headerless files do not. A broken CSV file may, so that it is not passed over."""
    if suffix(file) not in project.loader.formats or is_profile_name(posixpath.basename(file)):
        return False
    try:
        data = project.files.read(file, download=False)
        headers = [header for header in project.loader.sheet(file, data, None).headers if header]
    except Unavailable as error:
        return suffix(file) != ".json" or "not valid JSON" in str(error)
    numeric = sum(bool(re.fullmatch(NUMBER, header)) for header in headers)
    return bool(headers) and numeric * 2 < len(headers) and field_key(headers[0]) not in _TRANSLATION_HEADERS
