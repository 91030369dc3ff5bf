"""Decides what an event calls for: the mode, the commit under review and its baseline."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from action.clone import Clone
from action.event import Event, MergeGroup, PullRequest
from action.merges import rule_out_merges
from action.settings import Mode, Settings
from pytest_rowtether.errors import UsageError
from pytest_rowtether.files.git import GitError

_MERGE_REF_WAITS = (2, 4, 8, 16)
_NO_BASE = "The event's payload names no base"


@dataclass(frozen=True)
class Plan:
    mode: Mode
    head: str
    base: str | None = None
    note: str = ""
    """Why there is no baseline, where one would be expected."""
    merges_ruled_out: bool = False


def make_plan(settings: Settings, event: Event, clone: Clone, sleep: Callable[[float], None]) -> Plan:
    """Picks the mode and fetches its commits. With no baseline it falls back to `check`, where every Error counts."""
    mode = "gate" if settings.mode == "auto" and settings.event_name == "release" else settings.mode
    head, base, note = _commits(settings, event, clone, sleep)
    if mode == "check":
        clone.obtain_submodules([head])
        return Plan("check", head)
    if settings.baseline:
        base, note = clone.resolve(settings.baseline), ""
    elif base:
        try:
            base = clone.obtain(base)
        except GitError:
            if settings.event_name != "push":
                raise
            base, note = None, "The commit before this push could not be fetched"
    if mode == "compare" and not (base or note):
        raise UsageError(f"A {settings.event_name or 'local'} run has nothing to compare with: set the input baseline.")
    clone.obtain_submodules([head, base] if base else [head])
    if base:
        merges_ruled_out = rule_out_merges(event, clone, base, head)
        return Plan("gate" if mode == "gate" else "compare", head, base, merges_ruled_out=merges_ruled_out)
    if mode == "gate":
        return Plan("gate", head)
    return Plan("check", head, note=note and f"{note}, so every Error counts.")


def _commits(
    settings: Settings, event: Event, clone: Clone, sleep: Callable[[float], None]
) -> tuple[str, str | None, str]:
    """The head, which is in the clone; the baseline, which may not be yet; and why there is none."""
    if pull := event.pull_request:
        return _commits_of_pull(pull, settings, clone, sleep)
    if (group := event.merge_group) and (head := group.head_sha or settings.sha):
        return _commits_of_queue(group, clone.obtain(head), clone)
    if settings.event_name.startswith(("pull_request", "merge_group")):
        raise UsageError(f"The payload of this {settings.event_name} event does not say what to review.")
    if settings.event_name not in ("push", "release"):
        return clone.git.commit("HEAD"), None, ""
    head = clone.obtain(settings.sha or "HEAD")
    if settings.event_name == "release":
        return head, None, ""
    if event.deleted or not (event.before or "").strip("0") or event.before == head:
        return head, None, "This push has no earlier commit to compare with"
    return head, event.before, ""


def _commits_of_queue(group: MergeGroup, head: str, clone: Clone) -> tuple[str, str | None, str]:
    """An entry that passes takes those ahead of it into the target branch, so it is compared with that branch."""
    base = clone.fork_point(head, group.target) if group.target else head
    if base == head:  # The entry has been merged already, or the branch is unknown.
        return head, group.base_sha, "" if group.base_sha else _NO_BASE
    return head, base, ""


def _commits_of_pull(
    pull: PullRequest, settings: Settings, clone: Clone, sleep: Callable[[float], None]
) -> tuple[str, str | None, str]:
    head = pull.head.sha
    if not head and settings.event_name == "pull_request" and settings.sha:
        # Under this event alone, GITHUB_SHA is known to hold the pull request.
        parents = clone.parents(commit := clone.obtain(settings.sha))
        head = parents[1] if len(parents) == 2 else commit
    on_target = settings.event_name == "pull_request_target"
    if not head or (on_target and not pull.number):
        raise UsageError(f"The event's payload lacks pull_request.{'number' if head else 'head.sha'}.")
    if merge := _await_merge(pull.number, head, clone, sleep) if on_target else _test_merge(head, clone, settings.sha):
        return merge, clone.parents(merge)[0], ""
    branch = pull.base.ref or settings.base_ref
    if not (target := f"refs/heads/{branch}" if branch else pull.base.sha):
        return clone.obtain(head), None, _NO_BASE
    base = clone.merge_base(head, target)
    return (head, None, "The pull request is already part of its base branch") if base == head else (head, base, "")


def _test_merge(head: str, clone: Clone, event_commit: str) -> str | None:
    """GitHub's test merge of the pull request, even if the workflow checked out the branch itself."""
    for revision in filter(None, ("HEAD", event_commit)):
        with suppress(GitError):
            if _merges(head, clone, commit := clone.obtain(revision)):
                return commit
    return None


def _await_merge(number: int, head: str, clone: Clone, sleep: Callable[[float], None]) -> str:
    """Fetches the test merge under pull_request_target, and waits while GitHub has yet to make it."""
    ref = f"refs/pull/{number}/merge"
    for wait in (*_MERGE_REF_WAITS, 0):
        try:
            if _merges(head, clone, commit := clone.fetch(ref)):
                return commit
            cause = f"{ref} is not a merge of {head[:10]}."
        except GitError as error:
            cause = str(error)
        if wait:
            sleep(wait)
    raise UsageError(f"{cause} The pull request has conflicts or a newer commit, or GitHub is slow: run the job again.")


def _merges(head: str, clone: Clone, commit: str) -> bool:
    return clone.parents(commit)[1:] == [head]
