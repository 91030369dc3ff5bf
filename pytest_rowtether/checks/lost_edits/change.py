"""Looks at each merge between the baseline and the candidate."""

from collections.abc import Collection, Iterator
from typing import Any

from pytest_rowtether.change.change import Change
from pytest_rowtether.change.history import History, history_of
from pytest_rowtether.change.merges import Branch, LostEdit, MergeCommit, Merges
from pytest_rowtether.checks.lost_edits import wording
from pytest_rowtether.errors import Unavailable
from pytest_rowtether.files.git import GitError
from pytest_rowtether.files.revision import Revision
from pytest_rowtether.files.tree import suffix
from pytest_rowtether.results.fault import Fault
from pytest_rowtether.results.templates import fill
from pytest_rowtether.rules.outcome import Outcome, Outcomes
from pytest_rowtether.spelling import quoted, shorten
from pytest_rowtether.tables.merging.values import Held, HeldRow
from pytest_rowtether.unreal.paths import short_name

_SHORTEST_ID = 7


def on_change(change: Change, outcomes: Outcomes) -> None:
    files, history = change.after.files, history_of(change)
    is_preview = files is change.before.files and change.after.previews
    if is_preview or (isinstance(files, Revision) and files.merges_ruled_out):
        return
    try:
        note = _judge(history, change.scope.selected, outcomes) if history else wording.NO_HISTORY
    except (GitError, Unavailable) as error:
        note = fill(wording.GIT_FAILED, {"cause": error})
    if note:
        outcomes.of().notes.append(note)


def _judge(history: History, packages: Collection[str], outcomes: Outcomes) -> str:
    """Gives a note if some merges could not be seen."""
    merges, reporter = Merges(history, packages), _Reporter(history)
    for merge in _merges_of(history):
        outcomes.of().passed()
        for branch in merges.branches(merge):
            reporter.report(branch, outcomes.of(branch.table.package))
    is_cut_short = merges.is_cut_short or any(commit.id in history.cut_off for commit in history.commits)
    return wording.SHALLOW if is_cut_short else ""


def _merges_of(history: History) -> Iterator[MergeCommit]:
    """The oldest first, since later merges may only pass its loss on."""
    yield from (MergeCommit(each.id, each.parents) for each in reversed(history.commits) if len(each.parents) > 1)
    if history.merging:
        yield MergeCommit(None, [history.head, *history.merging])


class _Reporter:
    def __init__(self, history: History) -> None:
        self._history = history
        self._reported: set[tuple[str, ...]] = set()
        """An asset and its source lose the same edit, and so may two merges."""

    def report(self, branch: Branch, outcome: Outcome) -> None:
        table = branch.table
        try:
            lost = branch.lost_edits()
        except Unavailable as error:
            if not self._is_accepted(branch, branch.side, outcome):
                details = _details(branch, branch.side) | {"cause": error}
                outcome.report(Fault(wording.UNREAD, table.file, about=branch.side + table.file, details=details))
            return
        for edit in lost:
            place = table.package, *edit.spot.path
            if place not in self._reported and not self._is_accepted(branch, edit.commit.id, outcome):
                self._reported.add(place)
                outcome.report(fault := _fault(branch, edit))
                # A merge that is being made has no message yet, in which the loss could be accepted.
                fault.severity = "Warning" if self._history.merging else None

    def _is_accepted(self, branch: Branch, commit: str, outcome: Outcome) -> bool:
        package = branch.table.package
        for trailer in (trailer for each in self._history.commits for trailer in each.trailers(wording.TRAILER)):
            match trailer.lower().split():
                case [name, id, *_] if name == short_name(package).lower() and len(id) >= _SHORTEST_ID:
                    if commit.startswith(id):
                        note = fill(wording.ACCEPTED, {"commit": commit[:10], "table": package})
                        outcome.notes += [] if note in outcome.notes else [note]
                        return True
        return False


def _fault(branch: Branch, edit: LostEdit) -> Fault:
    old, lost = edit.spot.base, edit.spot.theirs
    row, *fields = edit.spot.names
    if fields:
        code = wording.FIELD_IS_BACK if lost is None else wording.LOST_VALUE if old else wording.LOST_FIELD
    else:
        code = wording.LOST_ROW if lost else wording.ROW_IS_BACK
    today, line = branch.version(None), None
    if today.table and isinstance(kept := today.members.get(edit.spot.path[0]), HeldRow):
        [(_, line)] = today.table.places([kept.position])
    details = _details(branch, edit.commit.id) | {
        "author": edit.commit.author,
        "lost": _shown(lost),
        "old": _shown(old),
    }
    value = old.text if old and fields else None
    return Fault(code, branch.table.file, line, row, ".".join(fields) or None, value, details=details)


def _details(branch: Branch, commit: str) -> dict[str, Any]:
    merge = branch.merge.id and branch.merge.id[:10]
    return {
        "commit": commit[:10],
        "merge": fill(wording.MERGE, {"id": merge}) if merge else wording.PENDING_MERGE,
        "arguments": f"--output Merged {merge or ''}".rstrip(),
        "then": wording.THEN_FOR_ASSET if suffix(branch.table.file) == ".uasset" else wording.THEN_FOR_TEXT,
        "acceptance": f"{short_name(branch.table.package)} {commit[:10]}",
    }


def _shown(part: Held | None) -> str:
    return "" if part is None else quoted(part.text) if isinstance(part.value, str) else shorten(part.text, 200)
