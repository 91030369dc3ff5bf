"""Which tables a profile selects, and which text files look like tables."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.files.lfs import NotFetched
from pytest_rowtether.files.names import is_profile_name
from pytest_rowtether.files.tree import PathKind, relative, suffix, without_suffix
from pytest_rowtether.profile.model import ColumnRule, Rule
from pytest_rowtether.profile.patterns import TablePatterns
from pytest_rowtether.project.catalog import Project
from pytest_rowtether.project.inventory import Unread
from pytest_rowtether.tables.cells.scalars import NUMBER
from pytest_rowtether.tables.text.json_syntax import InvalidJson
from pytest_rowtether.unreal.paths import field_key, package_of


@dataclass
class Selection:
    packages: list[str]
    unread: list[Unread] = field(default_factory=list)
    unmatched: list[str] = field(default_factory=list)
    """Globs that match no table."""
    not_tables: list[str] = field(default_factory=list)
    """Text files that a bare `*` matches, and that are no tables."""
    type_files: Set[str] = frozenset()
    """Grows as tables are read, which fetches their structs and enums."""

    @property
    def unidentified(self) -> list[Unread]:
        """Files that would be selected if they turned out to be tables."""
        return [item for item in self.unread if item.file not in self.type_files]


def select_tables(project: Project, patterns: TablePatterns | None, rules: Sequence[Rule] = ()) -> Selection:
    """With no patterns: the project's table assets, those in `sources`, and those that the rules name."""
    if patterns is not None and not patterns.globs:
        return _selection(project, [*patterns.literals, *project.asset_tables], [])
    survey = project.survey()
    named = [rule.table_path for rule in rules if not rule.has_glob]
    unlisted: list[Unread] = []
    known = [*survey.tables, *_declared_tables(project, unlisted), *project.asset_tables, *named]
    if patterns is None:
        targets = (path for rule in rules if isinstance(rule, ColumnRule) for path in rule.targets)
        known += [path for path in dict.fromkeys(targets) if project.file_of(project.resolve(path))]
        globs = list(dict.fromkeys(rule.table_path for rule in rules if rule.has_glob))
        text = _Matched.by(project, TablePatterns(globs)) if globs else _Matched([], [], [])
        selection = _selection(project, [*known, *text.tables], [*survey.unread, *unlisted, *text.pointers])
    else:
        text = _Matched.by(project, patterns)
        known += text.tables
        unseen = (*survey.unread, *unlisted, *text.pointers)
        unread = [item for item in unseen if _may_hold_selected(item, patterns)]
        chosen = [*patterns.literals, *sorted(filter(patterns.selects, known)), *project.asset_tables]
        selection = _selection(project, chosen, unread)
        known += [item.package for item in unseen]
        selection.unmatched = [glob for glob in patterns.globs if not any(map(TablePatterns([glob]).selects, known))]
    selection.not_tables = text.others
    return selection


class _Matched(NamedTuple):
    """The files that globs match, other than table assets."""

    tables: list[str]
    """Their packages."""
    pointers: list[Unread]
    others: list[str]

    @classmethod
    def by(cls, project: Project, patterns: TablePatterns) -> "_Matched":
        """A glob that names files, such as `DT_*`, claims each. A bare `*` takes only what looks like a table."""
        survey = project.survey()
        naming = TablePatterns([glob for glob in patterns.globs if posixpath.basename(glob).strip("*?.")])
        matching = [
            file for file in _unclaimed(project, survey.other_files) if patterns.selects(_package(project, file))
        ]
        pointers = list(_text_pointers(project, matching))
        passed_over = {*(pointer.file for pointer in pointers), *(_sources_of_assets(project) if matching else ())}
        found = cls([], pointers, [])
        for file in (file for file in matching if file not in passed_over):
            if naming.selects(package := _package(project, file)) or looks_like_table(project, file):
                found.tables.append(package)
            else:
                found.others.append(file)
        found.tables.extend(
            package for package in survey.empty if naming.selects(package) and patterns.selects(package)
        )
        return found


def _may_hold_selected(item: Unread, patterns: TablePatterns) -> bool:
    """A folder that cannot be listed may hold any table whose path could pass through it."""
    if not item.is_folder:
        return patterns.selects(item.package)
    folder = f"{item.package.lower()}/"
    starts = (re.split(r"[*?]", glob.lower())[0] for glob in patterns.globs)
    return not folder.startswith("/") or any(folder.startswith(start) or start.startswith(folder) for start in starts)


def all_tables(project: Project) -> list[str]:
    """Every table that has a path: assets, those in `sources`, and text files in a content folder."""
    in_content = [_package(project, file) for file in loose_tables(project, project.survey().other_files)]
    return sorted(_selection(project, [*select_tables(project, None).packages, *in_content], []).packages)


def _package(project: Project, file: str) -> str:
    return project.mounts.package_of(file) or ""


def _selection(project: Project, paths: Iterable[str], unread: list[Unread]) -> Selection:
    packages: dict[str, str] = {}
    paths = list(paths)
    project.files.prefetch(filter(None, (project.file_of(package_of(path)) for path in paths)))  # in one batch
    for package in map(project.resolve, paths):
        packages.setdefault(package.lower(), package)
    others = [item for item in unread if item.may_be_table and item.package.lower() not in packages]
    return Selection(list(packages.values()), others, type_files=project.type_files)


def _declared_tables(project: Project, unlisted: list[Unread]) -> Iterator[str]:
    """The tables in `sources`. Folders there that cannot be listed are added to `unlisted`."""
    for package, declared in project.sources.items():
        folder = None
        with suppress(Unavailable):  # Reading the table will give the cause.
            folder = project.files.find(declared, PathKind.FOLDER)
        if folder is None:
            yield package
        else:
            yield from _tables_in_folder(project, package, folder, unlisted)


def _tables_in_folder(project: Project, package: str, folder: str, unlisted: list[Unread]) -> list[str]:
    """A link that may not be followed is kept, to be reported."""
    refused: dict[str, Unavailable] = {}
    files = project.files.walk(folder, refused=refused.__setitem__)
    tables = [file for file in files if looks_like_table(project, file, download=True)]
    for path, error in refused.items():
        item = Unread(path, posixpath.join(package, relative(path, folder)), error)
        if suffix(path) in project.loader.formats:
            tables.append(path)
        elif item.is_folder and not project.inventory.skips(path, item.package):
            unlisted.append(item)
    return [posixpath.join(package, without_suffix(relative(file, folder))) for file in tables]


def _text_pointers(project: Project, files: Iterable[str]) -> Iterator[Unread]:
    for file in files:
        try:
            project.files.open(file, download=False).close()
        except NotFetched as error:
            yield Unread(file, _package(project, file), error)
        except Unavailable:
            continue  # It is selected, and reported as unavailable.


def loose_tables(project: Project, files: Iterable[str]) -> list[str]:
    """Those of the files that look like tables, and that no asset stands for."""
    candidates = [file for file in _unclaimed(project, files) if looks_like_table(project, file)]
    sources = set(_sources_of_assets(project)) if candidates else set()
    return [file for file in candidates if file not in sources]


def _unclaimed(project: Project, files: Iterable[str]) -> Iterator[str]:
    """The text files that have no asset of their name beside them."""
    for file in files:
        with suppress(Unavailable):
            if suffix(file) in project.loader.formats and not project.files.find(without_suffix(file) + ".uasset"):
                yield file


def _sources_of_assets(project: Project) -> Iterator[str]:
    for package in project.survey().tables:
        with suppress(Unavailable):
            if (asset := project.asset(package)) and (source := project.source_of(asset)):
                yield source.file


def unpaired_text_notes(project: Project, packages: Iterable[str]) -> Iterator[str]:
    """A sentence for each imported asset whose source seems to have been both moved and edited."""
    for package in packages:
        with suppress(Unavailable):
            asset = None if project.declared_text(package) else project.asset(package)
            if asset and asset.stored.source_md5 and not project.source_of(asset):
                for file in project.lookalikes_of(asset)[:1]:
                    start = f"{file} has changed, and was not checked. It" if project.lineage.edits_file(file) else file
                    yield (
                        f"{start} has the name and columns of {asset.table.name}, but is not the file that was "
                        "imported, so the two were not compared. If it is the source, reimport from it."
                    )


def looks_like_table(project: Project, file: str, *, download: bool = False) -> bool:
    """Curves, translations and headerless files do not. A broken file may, so that it is not passed over."""
    if suffix(file) not in project.loader.formats or is_profile_name(posixpath.basename(file)):
        return False
    try:
        data = project.files.read(file, download=download)
    except Unavailable:
        return download or suffix(file) != ".json"
    try:
        headers = list(filter(None, project.loader.sheet(file, data, None).headers))
    except Unavailable as error:
        is_object = data.lstrip(b"\xef\xbb\xbf \t\r\n").startswith((b"{", b"//", b"/*")) and not re.search(
            rb"(?m)^\[", data
        )
        return suffix(file) != ".json" or (isinstance(error, InvalidJson) and not is_object)
    numeric = sum(bool(re.fullmatch(NUMBER, header)) for header in headers)
    return numeric * 2 < len(headers) and not _are_translations(list(map(field_key, headers)))


def _are_translations(headers: list[str]) -> bool:
    """The engine's exports of string tables and translations. A table may well have a field called Source."""
    return headers[0] in ("sourcestring", "translation") or (headers[0] == "source" and "translation" in headers)
