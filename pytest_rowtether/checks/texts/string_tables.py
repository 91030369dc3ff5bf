"""Decides whether a text's string table is there and has its key."""

import re
from contextlib import suppress
from functools import cached_property
from typing import Any

from pytest_rowtether.checks.texts import wording
from pytest_rowtether.checks.texts.registered import registry_of
from pytest_rowtether.errors import Unavailable
from pytest_rowtether.facts.config import read_config
from pytest_rowtether.memo import once, remembered
from pytest_rowtether.project.inventory import Part
from pytest_rowtether.references.asset_paths.finder import finder_of
from pytest_rowtether.results.fault import Fix
from pytest_rowtether.results.review import State
from pytest_rowtether.rules.judgement import Reason
from pytest_rowtether.rules.subject import Scope
from pytest_rowtether.rules.verdicts import IDLE, PASSES, Verdict, note_on
from pytest_rowtether.spelling import NearNames
from pytest_rowtether.tables.text_keys import QUOTED
from pytest_rowtether.unreal import syntax
from pytest_rowtether.unreal.paths import object_path, package_of, short_name
from pytest_rowtether.unreal.values import TableKind

_ENTRY = re.compile(rf"LOCTABLE\s*\({QUOTED},{QUOTED}\)")
_WORST_FIRST = (State.FAIL, State.NOT_EVALUABLE, State.PASS, State.NOT_APPLICABLE)


def _unknown(reason: Reason, id: str, **details: str) -> Verdict:
    return Verdict(State.NOT_EVALUABLE, reason._replace(about=id.lower(), details={"id": id, **details}))


def _missing(reason: Reason, id: str, **details: str) -> Verdict:
    return Verdict(State.FAIL, reason._replace(about=id.lower(), missing=id, details={"id": id, **details}))


class StringTables:
    def __init__(self, scope: Scope) -> None:
        self._scope, self._project = scope, scope.project
        self.memo: dict[Any, Any] = {}

    def verdicts(self, texts: list[str]) -> list[Verdict]:
        """A formatted text can hold several entries, and then the worst decides."""
        entries = ([self.verdict(*map(syntax.unescape, entry)) for entry in _ENTRY.findall(text)] for text in texts)
        return [min(each, key=lambda verdict: _WORST_FIRST.index(verdict.state), default=IDLE) for each in entries]

    def verdict(self, id: str, key: str) -> Verdict:
        id = self._redirects.get((id.lower(), None), id)
        key = self._redirects.get((id.lower(), key), key)
        keys = once(self.memo, id, lambda: self._of_asset(id) if id.startswith("/") else self._of_code(id))
        if isinstance(keys, Verdict):
            return keys
        if key in keys:
            return PASSES
        if not id.startswith("/") and registry_of(self._project).may_have(id, key):
            return note_on(wording.UNCHECKED, id)
        self._project.inputs[f"text {id} {key}"] = "missing"
        reason = wording.MISSING_KEY._replace(about=key, missing=key, details={"id": id, "key": key})
        if guess := once(self.memo, (NearNames, id), lambda: NearNames(keys)).to(key):
            reason = reason._replace(fix=Fix(wording.MISSING_KEY_WITH_GUESS, replacement=guess))
        return Verdict(State.FAIL, reason)

    def _of_asset(self, id: str) -> set[str] | Verdict:
        [found] = finder_of(self._scope).verdicts([object_path(id)])
        if found.state is State.NOT_APPLICABLE:
            return note_on(wording.UNCHECKED, short_name(id))
        if found.state is State.FAIL:
            phrase = wording.MISSING_ASSET + found.reason.phrase
            return Verdict(
                State.FAIL, found.reason._replace(phrase=phrase, kind="missing-string-table", about=id.lower())
            )
        try:
            if (keys := self._of_inner_table(id)) is not None:
                return set(keys)
            table = self._project.table(id)
        except Unavailable as error:
            return _unknown(wording.UNAVAILABLE, id, cause=str(error))
        if table.exact and table.kind is not TableKind.STRINGS:
            return _missing(wording.NO_STRING_TABLE, id, name=table.name, sort=table.kind)
        return set(table.names.to_pylist())

    def _of_inner_table(self, id: str) -> list[str] | None:
        name = re.split("[.:]", object_path(id))[-1]
        if name.lower() == short_name(package_of(id)).lower():
            return None
        from pytest_rowtether.unreal.assets.string_table import keys_of_inner_table

        package, data = self._project.type_asset(id)
        return keys_of_inner_table(data, package, name)

    def _of_code(self, id: str) -> set[str] | Verdict:
        registry, code = registry_of(self._project), self._project.inventory.texts(Part.CODE)
        if table := registry.tables.get(id.lower()):
            if table.lacks_column:
                return _missing(wording.NO_COLUMN, id, source=table.file, column=table.lacks_column)
            return _unknown(wording.UNREAD_CSV, id, source=table.file, cause=table.error) if table.error else table.keys
        if any(pattern.could_be(id) for pattern, _ in registry.unfollowed):
            return note_on(wording.UNCHECKED, id)
        for file, _, error in code.unread:
            return _unknown(wording.IN_UNREAD_CODE, id, source=file, cause=str(error))
        for path in code.skipped:
            return _unknown(wording.IN_SKIPPED_CODE, id, source=path)
        return _missing(wording.UNREGISTERED, id)

    @cached_property
    def _redirects(self) -> dict[tuple[str, str | None], str]:
        """New ids by the old id and None, and new keys by the id and the old key."""
        found: dict[tuple[str, str | None], str] = {}
        for data in self._project.inventory.texts(Part.CONFIG).files.values():
            for setting in read_config(data).in_effect("Core.StringTable", "StringTableRedirects"):
                with suppress(syntax.Malformed):
                    match setting.members():
                        case {"oldstringtable": old, "newstringtable": new}:
                            found[old.lower(), None] = new
                        case {"stringtable": id, "oldkey": old, "newkey": new}:
                            found[id.lower(), old] = new
        return found


@remembered
def string_tables_of(scope: Scope) -> StringTables:
    return StringTables(scope)
