"""Fetches history for the check `lost-edits`, but only if the change holds a merge that GitHub did not make."""

from contextlib import suppress

from action.clone import Clone
from action.event import Event
from pytest_rowtether.files.commits import cut_off_commits, list_commits
from pytest_rowtether.files.git import GitError

_DEPTHS = (2, 4, 16, 128)
_GITHUBS_OWN = "noreply@github.com Merge pull request #"


def rule_out_merges(event: Event, clone: Clone, base: str, head: str) -> bool:
    """True if a shallow clone is known to hide no merge. Otherwise history is fetched, or the check says it was not."""
    with suppress(GitError):
        if clone.is_shallow() and (found := _holds_merge(event, clone, base, head)) is not None:
            for commit in (head, base) if found else ():
                clone.fetch(commit, depth=None)
            return not found
    return False


def _holds_merge(event: Event, clone: Clone, base: str, head: str) -> bool | None:
    """Follows first parents from `head`. None if they do not lead to `base` soon."""
    pull, group = event.pull_request, event.merge_group
    target = group.target if group else f"refs/heads/{pull.base.ref}" if pull and pull.base.ref else ""
    commit, depths = head, iter(_DEPTHS)
    while commit != base:
        while not clone.git.has_commit(commit):
            if (depth := next(depths, None)) is None:
                return None
            clone.fetch(head, depth=depth)
        first, *merged = clone.parents(commit) or [""]
        if merged:
            is_test_merge = pull and commit == head and pull.head.sha in (None, *merged)
            if not (is_test_merge or group or clone.signature(commit).startswith(_GITHUBS_OWN)):
                return True
            if not (is_test_merge or group):
                if _merged_branch_may_hold_merge(clone, commit):
                    return True
            elif not target:
                return None
            elif any(_branch_holds_merge(clone, tip, target) for tip in merged):
                return True
        if not (commit := first):
            return None
    return False


def _branch_holds_merge(clone: Clone, tip: str, target: str) -> bool:
    """Fetches only the branch's own commits, so that the shallow clone then ends where they do."""
    clone.fetch(tip, excluding=target)
    # Beyond a merge, Git marks commits as shallow that it does not send, and could then never deepen the clone.
    for commit in cut_off_commits(clone.git):
        clone.obtain(commit)
    return any(len(commit.parents or clone.parents(commit.id)) > 1 for commit in list_commits(clone.git, tip, "--"))


def _merged_branch_may_hold_merge(clone: Clone, merge: str) -> bool:
    """The target has that branch by now, so both parents' histories are deepened until they meet."""
    first, tip, *_ = clone.parents(merge)
    for depth in _DEPTHS:
        clone.fetch(merge, depth=depth)
        cut_off = cut_off_commits(clone.git)
        own, theirs = (
            {each.id: clone.parents(each.id) if each.id in cut_off else each.parents for each in commits}
            for commits in (list_commits(clone.git, start, "--") for start in (tip, first))
        )
        known, commit = {first}.union(*theirs.values()), tip
        while commit not in known and len(own.get(commit, ())) == 1:
            [commit] = own[commit]
        if commit in known:
            return False
    return True
