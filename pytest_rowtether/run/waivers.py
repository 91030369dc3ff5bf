"""Marks the failures that the profile accepts. What could not be evaluated cannot be waived."""

import re
import zlib
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from pytest_rowtether.profile.globs import name_glob, tree_globs
from pytest_rowtether.profile.model import Failure, Waiver
from pytest_rowtether.results.review import Finding, State
from pytest_rowtether.rules.outcome import without_indices
from pytest_rowtether.spelling import listing, shorten
from pytest_rowtether.unreal.paths import SUBSCRIPT, object_path, package_of, short_name

_KEYS = ("rule", "table", "row", "field", "file")
_UNWRITABLE = re.compile("[\ufffd\ud800-\udfff]")


class _Exact(NamedTuple):
    """A failure as a waiver's `only` lists it. It stays the same when rows, elements or lines move."""

    row: str
    field: str
    value: str
    file: str
    kind: str

    @classmethod
    def of(cls, finding: Finding) -> "_Exact":
        """A row's failure has no file, so it is the same in an asset and in the preview of its source."""
        file = None if finding.table_path and finding.row else finding.file
        value = finding.value or finding.missing or ""
        if (start := shorten(value)) != value:  # Two long values may differ only at their ends.
            value = f"{start}{zlib.crc32(_writable(value).encode()):08x}"
        return cls(*map(_writable, (finding.row, without_indices(finding.field or ""), value, file, finding.kind)))

    def key(self) -> tuple[str, ...]:
        return tuple(part.strip().casefold() for part in self)


def _writable(text: str | None) -> str:
    """A profile cannot hold what a code page garbled, or half of a surrogate pair."""
    return _UNWRITABLE.sub("?", text or "").strip()


_Alike = tuple[str | None, ...]
"""What failures have in common that `only` cannot tell apart."""


def _likeness(finding: Finding) -> _Alike:
    return finding.rule_id, finding.table_path, *_Exact.of(finding).key()


def apply_waivers(waivers: Sequence[Waiver], findings: Sequence[Finding], today: date) -> list[str]:
    """Returns a note for each waiver that is no longer of use."""
    notes = []
    failures = _Failures([finding for finding in findings if finding.state is State.FAIL] if waivers else [])
    listed = _Listed()
    for waiver in waivers:
        if waiver.expires and waiver.expires < today:
            notes.append(f"The waiver for {_reach(waiver)} expired on {waiver.expires}. Fix the data, or renew it.")
            continue
        covered = failures.covered_by(waiver)
        gone = listed.add(waiver, covered) if waiver.only else []
        for finding in () if waiver.only else covered:
            finding.waiver = finding.waiver or waiver.reason
        if not covered or len(gone) == len(waiver.only or ()) > 0:
            notes.append(f"The waiver for {_reach(waiver)} matches no failure. Remove it.")
        elif gone:
            names = listing([each.row or each.value or each.file or each.kind for each in gone], 3)
            notes.append(f"The waiver for {_reach(waiver)} lists what no longer fails: {names}. Remove that.")
    # With more failures than entries there is no telling which is the new one, so none is covered.
    for likeness, alike in listed.findings.items():
        if listed.covers(likeness):
            for finding, reason in zip(alike, listed.reasons[likeness], strict=False):
                finding.waiver = finding.waiver or reason
    return notes


def unlisted(
    waivers: Sequence[Waiver], findings: Sequence[Finding], chosen: Sequence[Finding]
) -> dict[tuple[str, str | None], list[Failure]]:
    """By rule and table, the entries of `only` that are still needed for the chosen findings to be waived."""
    failed = [finding for finding in findings if finding.state is State.FAIL]
    failures, listed = _Failures(failed), _Listed()
    for waiver in waivers:
        if waiver.only and not (waiver.expires and waiver.expires < date.today()):
            listed.add(waiver, failures.covered_by(waiver))
    counts = Counter(map(_likeness, failed))
    needed: dict[tuple[str, str | None], list[Failure]] = {}
    for likeness, finding in {_likeness(finding): finding for finding in chosen}.items():
        entry = Failure(**{key: text for key, text in _Exact.of(finding)._asdict().items() if text or key == "kind"})
        missing = counts[likeness] - len(listed.reasons.get(likeness, ()))
        needed.setdefault((finding.rule_id, finding.table_path), []).extend([entry] * missing)
    return needed


class _Listed:
    """The failures that waivers list under `only`. Each entry is good for one."""

    def __init__(self) -> None:
        self.findings: dict[_Alike, list[Finding]] = {}
        self.reasons: dict[_Alike, list[str]] = {}

    def add(self, waiver: Waiver, covered: Sequence[Finding]) -> list[Failure]:
        """`covered` are the failures that the waiver's patterns match. Returns the entries that none is left for."""
        by_key: dict[tuple[str | None, ...], dict[_Alike, list[Finding]]] = {}
        for finding in covered:
            likeness = _likeness(finding)
            by_key.setdefault(likeness[2:], {}).setdefault(likeness, []).append(finding)
        gone = []
        for entry in waiver.only or ():
            groups = by_key.get(_Exact(entry.row, entry.field, entry.value, entry.file, entry.kind).key(), {})
            if likeness_of_entry := next((each for each in groups if not self._has_enough(each, groups[each])), None):
                self.findings[likeness_of_entry] = groups[likeness_of_entry]
                self.reasons.setdefault(likeness_of_entry, []).append(waiver.reason)
            else:
                gone.append(entry)
        return gone

    def covers(self, likeness: _Alike) -> bool:
        return self._has_enough(likeness, self.findings[likeness])

    def _has_enough(self, likeness: _Alike, alike: Sequence[Finding]) -> bool:
        return len(self.reasons.get(likeness, ())) >= len(alike)


def reaches_table(waiver: Waiver, table_path: str) -> bool:
    return any(map(_matcher("table", waiver.table), _table_spellings(table_path)))


def reaches_rule(waiver: Waiver, rule_id: str) -> bool:
    return any(map(_matcher("rule", waiver.rule), rule_spellings(rule_id)))


def _matcher(key: str, glob: str) -> Callable[[str], object]:
    if key == "file" or (key == "table" and "/" in glob):
        # As in .gitignore, a path with no leading slash may start at any folder.
        return tree_globs([glob, f"**/{glob}"]).fullmatch
    return name_glob(glob).fullmatch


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
        glob = glob.replace(" ", "") if key == "field" else glob
        return self._indexes[key].matching(glob, _matcher(key, glob))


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


def rule_spellings(rule_id: str) -> tuple[str, ...]:
    """A column rule also goes by its pytest item's name."""
    if not rule_id.startswith("ref:"):
        return (rule_id,)
    _, package, field = rule_id.split(":", 2)
    return rule_id, f"ref:{object_path(package)}:{field}", f"{short_name(package)}.{field}"


def _table_spellings(path: str) -> tuple[str, ...]:
    return path, package_of(path), short_name(path)


def _field_spellings(finding: Finding) -> tuple[str, ...]:
    field = (finding.field or "").replace(" ", "")
    return field, SUBSCRIPT.sub("", field), re.split(r"[.\[]", field)[0]


_SPELLINGS: dict[str, Callable[[Finding], tuple[str, ...]]] = {
    "rule": lambda finding: rule_spellings(finding.rule_id),
    "table": lambda finding: _table_spellings(finding.table_path or ""),
    "row": _row_spellings,
    "field": _field_spellings,
    "file": lambda finding: (finding.file or "",),
}
