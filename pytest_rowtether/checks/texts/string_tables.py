"""Decides whether a text's string table is there and has its key."""

import re
from contextlib import suppress
from functools import cached_property
from itertools import count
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
from pytest_rowtether.spelling import nearest
from pytest_rowtether.tables.text_keys import QUOTED
from pytest_rowtether.unreal import syntax
from pytest_rowtether.unreal.paths import object_path, short_name
from pytest_rowtether.unreal.values import TableKind

_ENTRY = re.compile(rf"LOCTABLE\s*\({QUOTED},{QUOTED}\)")
_WORST_FIRST = (State.FAIL, State.NOT_EVALUABLE, State.PASS, State.NOT_APPLICABLE)
_MOST_GUESSES = 200


def _unknown(reason: Reason, id: str, **details: str) -> Verdict:
    return Verdict(State.NOT_EVALUABLE, reason._replace(about=id.lower(), details={"id": id, **details}))


def _missing(reason: Reason, id: str, **details: str) -> Verdict:
    return Verdict(State.FAIL, reason._replace(about=id.lower(), missing=id, details={"id": id, **details}))


class StringTables:
    def __init__(self, scope: Scope) -> None:
        self._scope, self._project = scope, scope.project
        self.memo: dict[Any, Any] = {}
        self._guesses = count()

    def verdicts(self, texts: list[str]) -> list[Verdict]:
        """A formatted text can hold several entries, and then the worst decides."""
        entries = ([self._verdict(*map(syntax.unescape, entry)) for entry in _ENTRY.findall(text)] for text in texts)
        return [min(each, key=lambda verdict: _WORST_FIRST.index(verdict.state), default=IDLE) for each in entries]

    def _verdict(self, id: str, key: str) -> Verdict:
        id = self._redirects.get((id.lower(), None), id)
        key = self._redirects.get((id.lower(), key), key)
        keys = once(self.memo, id, lambda: self._of_asset(id) if id.startswith("/") else self._of_code(id))
        if isinstance(keys, Verdict):
            return keys
        if key in keys:
            return PASSES
        if not id.startswith("/") and registry_of(self._project).may_have_more_keys(id):
            return note_on(wording.UNCHECKED, id)
        self._project.inputs[f"text {id} {key}"] = "missing"
        reason = wording.MISSING_KEY._replace(about=key, missing=key, details={"id": id, "key": key})
        if next(self._guesses) < _MOST_GUESSES and (guess := nearest(key, sorted(keys))):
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
            table = self._project.table(id)
        except Unavailable as error:
            return _unknown(wording.UNAVAILABLE, id, cause=str(error))
        if table.exact and table.kind is not TableKind.STRINGS:
            return _missing(wording.NO_STRING_TABLE, id, name=table.name, sort=table.kind)
        return set(table.names.to_pylist())

    def _of_code(self, id: str) -> set[str] | Verdict:
        if table := registry_of(self._project).tables.get(id.lower()):
            return _unknown(wording.UNAVAILABLE, id, cause=table.error) if table.error else table.keys
        if registry_of(self._project).is_open:
            return note_on(wording.UNCHECKED, id)
        for file, _, error in self._project.inventory.texts(Part.CODE).unread:
            return _unknown(wording.IN_UNREAD_CODE, id, source=file, cause=str(error))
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
