"""The gameplay tags that a project declares: in config, in tag tables and in C++."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from pytest_rowtether.checks.tags import native, wording
from pytest_rowtether.checks.tags.settings import TagSettings
from pytest_rowtether.errors import Unavailable
from pytest_rowtether.project.catalog import Absent, Project
from pytest_rowtether.project.inventory import Part
from pytest_rowtether.project.readable import row_holders
from pytest_rowtether.results.fault import Fix
from pytest_rowtether.rules.judgement import Reason
from pytest_rowtether.tables.cells import scalars
from pytest_rowtether.tables.table import Table


class DeclaredTags:
    """C++ is read only for a tag that neither config nor a listed table declares."""

    def __init__(self, project: Project, selected: Sequence[str]) -> None:
        self._project, self._selected, self._settings = project, selected, TagSettings(project)
        self._unread_tables: list[Reason] = []
        self._listed = _with_parents([*self._settings.tags, *_tags_of(self._listed_tables())])
        self._redirects = self._settings.redirects

    def has(self, tag: str) -> bool:
        return tag.lower() in self._listed or tag.lower() in self._from_code

    def redirected(self, tag: str) -> str:
        """The engine follows a tag's redirects to their end, even if the old tag is still declared."""
        seen = set()
        while tag.lower() in self._redirects and tag.lower() not in seen:
            seen.add(tag.lower())
            tag = self._redirects[tag.lower()]
        return tag

    def may_be_built(self, tag: str) -> bool:
        """Whether code declares tags of its pattern, which it puts together as the game runs."""
        patterns = self._native.patterns
        return any(each.could_be(tag) or each.text.lower().startswith(f"{tag.lower()}.") for each in patterns)

    def owns_root_of(self, tag: str) -> bool:
        return tag.lower().partition(".")[0] in self._roots

    def how_to_import(self, tag: str) -> Fix | None:
        """If the tag is written down where the engine does not look."""
        return next((fix for fix, tags in self._overlooked if tag.lower() in tags), None)

    @cached_property
    def names(self) -> list[str]:
        return list((self._from_code | self._listed).values())

    @cached_property
    def unread(self) -> list[Reason]:
        """One for each place that may declare more."""
        found = list(self._unread_tables)
        for texts in map(self._project.inventory.texts, (Part.CONFIG, Part.CODE)):
            found += [_unread(wording.IN_UNREAD_FILE, each.file, each.error) for each in texts.unread]
            found += [_unread(wording.IN_SKIPPED_FILE, path) for path in texts.skipped]
        return found + [_unread(wording.UNFOLLOWED, f"{file}:{line}") for file, line in self._native.unfollowed]

    @cached_property
    def _native(self) -> native.NativeTags:
        return native.native_tags(self._project.inventory.code)

    @cached_property
    def _from_code(self) -> dict[str, str]:
        code, tags = self._project.inventory.code, list(self._native.tags)
        tags += self._settings.tags_elsewhere if native.adds_tag_folders(code) else []
        return _with_parents([*tags, *(self._in_any_table if native.adds_tag_tables(code) else ())])

    @cached_property
    def _in_any_table(self) -> list[str]:
        holders = row_holders(self._project, self._selected)
        return _tags_of(table for table in holders if table.row_struct.endswith("GameplayTagTableRow"))

    @cached_property
    def _overlooked(self) -> list[tuple[Fix, dict[str, str]]]:
        return [
            (wording.SWITCH_IMPORT_ON, _with_parents(self._settings.tags_not_imported)),
            (wording.MOVE_THE_FILE, _with_parents(self._settings.tags_elsewhere)),
            (wording.LIST_THE_TABLE, _with_parents(self._in_any_table)),
        ]

    @cached_property
    def _roots(self) -> set[str]:
        """A string with no dot, in code, is too likely to be something else."""
        return {tag.partition(".")[0] for tag in (*self._listed, *(tag for tag in self._from_code if "." in tag))}

    def _listed_tables(self) -> Iterator[Table]:
        for path in self._settings.tables:
            try:
                yield self._project.table(path)
            except Unavailable as error:
                if not isinstance(error, Absent) and path.startswith("/"):
                    self._unread_tables.append(_unread(wording.IN_UNREAD_TABLE, path, error))


def _with_parents(tags: Iterable[str]) -> dict[str, str]:
    """Each one by its name in lower case."""
    names = (
        ".".join(steps[:end]) for tag in tags for steps in [tag.strip().split(".")] for end in range(1, len(steps) + 1)
    )
    return {name.lower(): name for name in names}


def _unread(reason: Reason, source: str, error: object = "") -> Reason:
    return reason._replace(details={"source": source, "cause": str(error)})


def _tags_of(tables: Iterable[Table]) -> list[str]:
    columns = (table.cells(field) for table in tables if (field := table.find_field("Tag")))
    return [tag for cells in columns for tag in scalars.words(cells).to_pylist() if tag]
