"""Marks the failures that the profile accepts. What could not be evaluated cannot be waived."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from datetime import date
from functools import lru_cache

from pytest_rowtether.profile.globs import name_glob, tree_globs
from pytest_rowtether.profile.model import Waiver
from pytest_rowtether.results.review import Finding, State
from pytest_rowtether.unreal.paths import SUBSCRIPT, object_path, package_of, short_name

_KEYS = ("rule", "table", "row", "field", "file")


def apply_waivers(waivers: Sequence[Waiver], findings: Sequence[Finding], today: date) -> list[str]:
    """Returns a note for each waiver that is no longer of use."""
    notes = []
    failures = _Failures([finding for finding in findings if finding.state is State.FAIL] if waivers else [])
    for waiver in waivers:
        if waiver.expires and waiver.expires < today:
            notes.append(f"The waiver for {_reach(waiver)} expired on {waiver.expires}. Fix the data, or renew it.")
            continue
        covered = failures.covered_by(waiver)
        for finding in covered:
            finding.waiver = finding.waiver or waiver.reason
        if not covered:
            notes.append(f"The waiver for {_reach(waiver)} matches no failure. Remove it.")
    return notes


def _globs_of(waiver: Waiver) -> dict[str, str]:
    return {key: glob for key in _KEYS if (glob := getattr(waiver, key)) != "*"}


def _reach(waiver: Waiver) -> str:
    return ", ".join(f"{key} {glob}" for key, glob in _globs_of(waiver).items()) or "everything"


class _Failures:
    """Indexed by each spelling that a waiver can match, so that a waiver looks only at those it may cover."""

    def __init__(self, findings: Sequence[Finding]) -> None:
        self._findings = findings
        self._indexes: dict[str, _Index] = {}
        self._matching = lru_cache(maxsize=None)(self._find)

    def covered_by(self, waiver: Waiver) -> list[Finding]:
        matches = sorted((self._matching(key, glob) for key, glob in _globs_of(waiver).items()), key=len)
        return [self._findings[at] for at in set.intersection(*matches)] if matches else list(self._findings)

    def _find(self, key: str, glob: str) -> set[int]:
        if key not in self._indexes:
            self._indexes[key] = _Index(map(_SPELLINGS[key], self._findings))
        if key == "file" or (key == "table" and "/" in glob):
            # As in .gitignore, a path with no leading slash may start at any folder.
            return self._indexes[key].matching(glob, tree_globs([glob, f"**/{glob}"]).fullmatch)
        glob = glob.replace(" ", "") if key == "field" else glob
        return self._indexes[key].matching(glob, name_glob(glob).fullmatch)


class _Index:
    def __init__(self, spellings: Iterable[tuple[str, ...]]) -> None:
        self._positions: dict[str, list[int]] = {}
        for position, some in enumerate(spellings):
            for spelling in some:
                self._positions.setdefault(spelling, []).append(position)
        self._spellings = list(self._positions)
        self._text = "".join(f"{_caseless(spelling).replace(chr(0), '')}\0" for spelling in self._spellings)
        self._ends = [match.start() for match in re.finditer("\0", self._text)]

    def matching(self, glob: str, matches: Callable[[str], object]) -> set[int]:
        """One search of all the spellings for the glob's longest plain part finds the few that are worth matching."""
        part = _caseless(max(re.split(r"[*?/\\\0]", glob), key=len))
        found = re.finditer(re.escape(part), self._text)
        likely = (
            {self._spellings[bisect_left(self._ends, at.start())] for at in found}
            if part.strip(".")
            else self._spellings
        )
        return {position for spelling in likely if matches(spelling) for position in self._positions[spelling]}


def _caseless(text: str) -> str:
    """The same for any two texts that a glob takes as equal. `re` counts both Turkish letters as an i."""
    return text.replace("\u0130", "i").replace("\u0131", "i").casefold()


def _row_spellings(finding: Finding) -> tuple[str, ...]:
    """A use in a Blueprint or in code stands in no row, so it goes by the row that it names."""
    return (finding.row or (finding.target and finding.value) or "",)


def _rule_spellings(finding: Finding) -> tuple[str, ...]:
    """A column rule also goes by its pytest item's name."""
    if not finding.rule_id.startswith("ref:"):
        return (finding.rule_id,)
    _, package, field = finding.rule_id.split(":", 2)
    return finding.rule_id, f"ref:{object_path(package)}:{field}", f"{short_name(package)}.{field}"


def _table_spellings(finding: Finding) -> tuple[str, ...]:
    path = finding.table_path or ""
    return path, package_of(path), short_name(path)


def _field_spellings(finding: Finding) -> tuple[str, ...]:
    field = (finding.field or "").replace(" ", "")
    return field, SUBSCRIPT.sub("", field), re.split(r"[.\[]", field)[0]


_SPELLINGS: dict[str, Callable[[Finding], tuple[str, ...]]] = {
    "rule": _rule_spellings,
    "table": _table_spellings,
    "row": _row_spellings,
    "field": _field_spellings,
    "file": lambda finding: (finding.file or "",),
}
