"""The gameplay tags that a project declares: in config, in tag tables and in C++."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property

from pytest_rowtether.checks.tags.native import NativeTags, native_tags
from pytest_rowtether.checks.tags.wording import IN_UNREAD_FILE, IN_UNREAD_TABLE
from pytest_rowtether.errors import Unavailable
from pytest_rowtether.facts.config import Setting, read_config
from pytest_rowtether.project.catalog import Absent, Project
from pytest_rowtether.project.inventory import Part
from pytest_rowtether.rules.judgement import Reason
from pytest_rowtether.rules.verdicts import row_holders
from pytest_rowtether.tables.cells import scalars
from pytest_rowtether.tables.table import Table
from pytest_rowtether.unreal import syntax


def _with_parents(tags: Iterable[str]) -> dict[str, str]:
    """Each one by its name in lower case."""
    names = (
        ".".join(steps[:end]) for tag in tags for steps in [tag.strip().split(".")] for end in range(1, len(steps) + 1)
    )
    return {name.lower(): name for name in names}


class DeclaredTags:
    """C++ is read only for a tag that neither config nor a table declares."""

    def __init__(self, project: Project, selected: Sequence[str]) -> None:
        self._project = project
        files = project.inventory.texts(Part.CONFIG).files.values()
        self._configs = [read_config(data) for data in files if b"Tag" in data or b"T\0a\0g" in data]
        self._unread_tables: list[Reason] = []
        listed = [each.get("tag", "") for each in self._structs("GameplayTagList", "RestrictedGameplayTagList")]
        listed += [syntax.unquote(each.value) for each in self._settings("GameplayTags") if "(" not in each.value]
        self._listed = _with_parents([*listed, *(tag for table in self._tables(selected) for tag in _tags_of(table))])
        self._redirects = {
            each.get("oldtagname", "").lower(): each.get("newtagname", "")
            for each in self._structs("GameplayTagRedirects")
        }

    def has(self, tag: str) -> bool:
        return tag.lower() in self._listed or tag.lower() in self._in_code

    def redirected(self, tag: str) -> str:
        """The first tag on the way through its redirects that is declared, or else the last."""
        seen = set()
        while tag.lower() in self._redirects and tag.lower() not in seen and not self.has(tag):
            seen.add(tag.lower())
            tag = self._redirects[tag.lower()]
        return tag

    def may_be_built(self, tag: str) -> bool:
        """Whether code declares tags that start like it, and whose ends it puts together as the game runs."""
        return tag.lower().startswith(tuple(prefix.lower() for prefix in self._native.prefixes))

    def owns_root_of(self, tag: str) -> bool:
        return tag.lower().partition(".")[0] in self._roots

    @cached_property
    def names(self) -> list[str]:
        return list((self._in_code | self._listed).values())

    @cached_property
    def unread(self) -> list[Reason]:
        """One for each file that may declare more."""
        files = (each for part in (Part.CONFIG, Part.CODE) for each in self._project.inventory.texts(part).unread)
        return [*self._unread_tables, *(_unread(IN_UNREAD_FILE, each.file, each.error) for each in files)]

    @cached_property
    def _native(self) -> NativeTags:
        return native_tags(self._project.inventory.texts(Part.CODE).files.values())

    @cached_property
    def _in_code(self) -> dict[str, str]:
        return _with_parents(self._native.tags)

    @cached_property
    def _roots(self) -> set[str]:
        """A string with no dot, in code, is too likely to be something else."""
        return {tag.partition(".")[0] for tag in (*self._listed, *(tag for tag in self._in_code if "." in tag))}

    def _settings(self, *keys: str) -> Iterator[Setting]:
        configs = (config.with_lines_adding_up() for config in self._configs)
        return (each for config in configs for key in keys for each in config.in_effect(key=key))

    def _structs(self, *keys: str) -> Iterator[dict[str, str]]:
        for setting in self._settings(*keys):
            with suppress(syntax.Malformed):  # The engine gets no tag from it either.
                yield setting.members()

    def _tables(self, selected: Sequence[str]) -> Iterator[Table]:
        """Those that config lists, and those of the engine's row struct for tags, which code may add."""
        for path in (syntax.unquote(setting.value) for setting in self._settings("GameplayTagTableList")):
            try:
                yield self._project.table(path)
            except Unavailable as error:
                if not isinstance(error, Absent) and path.startswith("/"):
                    self._unread_tables.append(_unread(IN_UNREAD_TABLE, path, error))
        holders = row_holders(self._project, selected)
        yield from (table for table in holders if table.row_struct.endswith("GameplayTagTableRow"))


def _unread(reason: Reason, source: str, error: Unavailable) -> Reason:
    return reason._replace(details={"source": source, "cause": str(error)})


def _tags_of(table: Table) -> list[str]:
    field = table.find_field("Tag")
    return list(filter(None, scalars.words(table.cells(field)).to_pylist())) if field else []
