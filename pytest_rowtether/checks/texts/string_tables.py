"""Decides whether a text's string table is there and has its key."""

import re
from contextlib import suppress
from functools import cached_property
from itertools import count
from typing import Any

from pytest_rowtether.checks.texts.registered import Registry, read_registry
from pytest_rowtether.checks.texts.wording import UNREGISTERED
from pytest_rowtether.errors import Unavailable
from pytest_rowtether.facts.config import read_config
from pytest_rowtether.memo import once, remembered
from pytest_rowtether.project.inventory import Part
from pytest_rowtether.references.asset_paths.finder import finder_of
from pytest_rowtether.results.review import State
from pytest_rowtether.rules.judgement import Reason
from pytest_rowtether.rules.subject import Scope
from pytest_rowtether.rules.verdicts import IDLE, PASSES, Verdict, note_on
from pytest_rowtether.spelling import did_you_mean, quoted
from pytest_rowtether.tables.text_keys import QUOTED
from pytest_rowtether.unreal import syntax
from pytest_rowtether.unreal.paths import object_path, short_name
from pytest_rowtether.unreal.values import TableKind

_ENTRY = re.compile(rf"LOCTABLE\s*\({QUOTED},{QUOTED}\)")
_WORST_FIRST = (State.FAIL, State.NOT_EVALUABLE, State.PASS, State.NOT_APPLICABLE)
_MOST_GUESSES = 200
_UNCHECKED = "Texts from these string tables were not checked, since no file of the project shows their keys"


def _unknown(id: str, cause: object) -> Verdict:
    phrase = f"is a text of the string table {quoted(id)}, which is unavailable: {cause}."
    return Verdict(State.NOT_EVALUABLE, Reason(phrase, "string-table-unavailable", id.lower()))


def _missing(id: str, phrase: str, kind: str = "missing-string-table") -> Verdict:
    return Verdict(State.FAIL, Reason(phrase, kind, id.lower()))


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
        if not id.startswith("/") and (self._registry.is_open or self._registry.tables[id.lower()].is_open):
            return note_on(_UNCHECKED, id)
        self._project.inputs[f"text {id} {key}"] = "missing"
        guess = did_you_mean(key, sorted(keys)) if next(self._guesses) < _MOST_GUESSES else ""
        phrase = f"names the key {quoted(key)}, which the string table {short_name(id)} lacks. Add it, or pick another."
        return Verdict(State.FAIL, Reason(phrase + guess, "missing-key", key))

    def _of_asset(self, id: str) -> set[str] | Verdict:
        [found] = finder_of(self._scope).verdicts([object_path(id)])
        if found.state is State.NOT_APPLICABLE:
            return note_on(_UNCHECKED, short_name(id))
        if found.state is State.FAIL:
            return _missing(id, f"is a text of a string table that is missing: it {found.reason.phrase}")
        try:
            table = self._project.table(id)
        except Unavailable as error:
            return _unknown(id, error)
        if table.exact and table.kind is not TableKind.STRINGS:
            return _missing(id, f"is a text of {table.name}, which is a {table.kind} and no string table.")
        return set(table.names.to_pylist())

    def _of_code(self, id: str) -> set[str] | Verdict:
        if table := self._registry.tables.get(id.lower()):
            return _unknown(id, table.error) if table.error else table.keys
        if self._registry.is_open:
            return note_on(_UNCHECKED, id)
        for file, _, error in self._project.inventory.texts(Part.CODE).unread:
            return _unknown(id, f"{file} may register it, and {error}")
        named = f"is a text of the string table {quoted(id)}, which"
        if self._scope.baseline and id.lower() in read_registry(self._scope.baseline).tables:
            return _missing(id, f"{named} this change no longer registers. Restore it, or pick another text.")
        phrase = f"{named} no code of the project registers. Pick another text, unless a plugin registers it."
        return _missing(id, phrase, UNREGISTERED)

    @cached_property
    def _registry(self) -> Registry:
        return read_registry(self._project)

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
