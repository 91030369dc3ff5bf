"""Opens the other side of a comparison: a revision, a folder or a saved report."""

import os
import posixpath
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from pytest_rowtether import limits
from pytest_rowtether.comparison.misplaced import refuse_misplaced
from pytest_rowtether.comparison.sides import is_gone, profiles_below
from pytest_rowtether.errors import ProfileError, Unavailable, UsageError
from pytest_rowtether.files.folder import Folder
from pytest_rowtether.files.git import Git, GitError
from pytest_rowtether.files.overlay import Overlay
from pytest_rowtether.files.revision import Revision, Staged
from pytest_rowtether.files.site import (
    Site,
    ancestors,
    descriptors,
    find_site,
    open_folder,
    profiles_in,
    projects_below,
)
from pytest_rowtether.files.tree import Files, PathKind, join, relative
from pytest_rowtether.results.review import Review
from pytest_rowtether.workspace import Workspace


def open_baseline(head: Workspace, name: str) -> Workspace | Review:
    """A revision wins over a file or folder of the same name; `./NAME` is never a revision."""
    git = head.site.files.git
    if git is None and not os.path.exists(name):
        raise UsageError(f'"{name}" is no file or folder, and there is no Git repository to have it as a revision')
    if git is not None:
        try:
            revision = open_revision(git, name, head.site.files)
        except GitError:
            if not os.path.exists(name):
                raise
        else:
            return baseline_in(head, revision)
    if not os.path.isdir(name):
        return load_review(Path(name))
    files, folder = open_folder(Path(name))
    files.label = name
    project = find_site(files, folder, with_profile=False).folder
    if not {*files.names(project)} & {*head.site.files.names(head.site.folder)} and not descriptors(files, project):
        raise UsageError(f"{name} holds no project. Name the folder of the baseline's .uproject file")
    return _baseline_at(head, files, project)


def open_revision(git: Git, name: str, beside: Files) -> Revision:
    _check_root(git, beside)
    return Revision(git, name, beside if isinstance(beside, Folder) else None)


def _check_root(git: Git, beside: Files) -> None:
    if isinstance(beside, Folder) and beside.root != git.root:
        raise GitError("revisions are read from the root of the repository, so --root cannot be used with them")


def open_stored(folder: Files, revision: str | None) -> Files:
    """A revision of the repository that holds a folder or, with no revision, what is staged there."""
    if folder.git is None:
        raise UsageError("The project is not in a Git repository, so it has no revisions and nothing staged")
    if revision is None:
        _check_root(folder.git, folder)
        return Staged(folder.git)
    return open_revision(folder.git, revision, folder)


def open_changed_files(head: Workspace, old: Path, added: Iterable[str]) -> Workspace:
    files = Overlay(head.site.files, head.site.folder, old, added)
    refuse_misplaced(files, head)
    return baseline_in(head, files)


def baseline_in(head: Workspace, files: Files) -> Workspace:
    """The same project and profile as the candidate's, in another tree of the same repository."""
    return _baseline_at(head, files, _same_project(head.site, files))


def _same_project(site: Site, files: Files) -> str:
    """Its folder in the other tree, where it is known by its descriptor if it has moved."""
    with suppress(Unavailable):
        folder, own = files.find(site.folder, PathKind.FOLDER), descriptors(site.files, site.folder)
        if own and (folder is None or not descriptors(files, folder)):
            namesakes = (other for other in ("", *projects_below(files, "")) if descriptors(files, other) == own)
            folder = next((other for other in namesakes if not descriptors(site.files, other)), folder)
        return site.folder if folder is None else folder
    return site.folder


def _baseline_at(head: Workspace, files: Files, project: str) -> Workspace:
    if head.profile_is_given:
        return replace(head, site=Site(files, project, head.site.profile_file))
    site = Site(files, project, _matching_profile(head.site, files, project))
    borrowed = replace(head, site=site, document=None)
    if site.profile_file is None:
        return borrowed
    try:
        return Workspace.at(site, extensions=head.extensions, loader=head.loader, fetch_lfs=head.fetch_lfs)
    except ProfileError as error:
        if head.site.profile_file is None:
            raise
        cause = str(error).splitlines()[0]
        note = f"The baseline's profile does not load, so the candidate's was used for both sides. {cause}"
        return replace(borrowed, notes=(note,))


def _matching_profile(head: Site, files: Files, project: str) -> str | None:
    """The baseline's profile for the same place. The change may have renamed, moved or deleted it."""

    def in_baseline(path: str) -> str:
        return join(project, relative(path, head.folder))

    asked = head.asked or head.profile_file or head.folder
    if head.folder not in ancestors(asked):
        asked = head.folder
    was_named = asked == head.profile_file
    with suppress(Unavailable):
        if same := files.find(in_baseline(asked)):
            return same
        for folder in (posixpath.dirname(asked) if was_named else asked, head.folder):
            found = {posixpath.basename(file): file for file in profiles_in(files, in_baseline(folder))}
            if was_named:  # A profile that the candidate still has is not the one that this replaced.
                found = {name: file for name, file in found.items() if name not in head.files.names(folder)}
            if found:
                return found.get(posixpath.basename(head.profile_file or "")) or next(iter(found.values()))
    return None


def profiles_deleted_below(path: Path, root: Path | None, baseline: str) -> list[str]:
    """The profiles that a baseline has below a folder, and that are gone. An added one counts as one, moved."""
    files, folder = open_folder(path, root)
    revision = None
    with suppress(GitError):
        revision = open_revision(files.git, baseline, files) if files.git else None
    if revision:
        before = profiles_below(revision, folder)
    elif os.path.isdir(baseline):
        old, old_project = open_folder(Path(baseline))
        project = find_site(files, folder, with_profile=False).folder
        old_project = find_site(old, old_project, with_profile=False).folder
        before = {join(project, relative(file, old_project)) for file in profiles_below(old, old_project)}
    else:
        before = set(filter(None, [load_review(Path(baseline)).profile_file]))
    gone = sorted(file for file in before if folder in ancestors(file) and is_gone(files, file))
    return gone[len(profiles_below(files, folder) - before) :] if gone else []


def load_review(path: Path) -> Review:
    import webencodings

    try:
        limits.check_file_size(path.stat().st_size)
        text, _ = webencodings.decode(path.read_bytes(), webencodings.UTF8)
        return TypeAdapter(Review).validate_json(text)
    except OSError as error:
        raise UsageError(f"{path} cannot be read ({error.strerror})") from None
    except Unavailable:
        raise UsageError(f"{path} is larger than the limit of 1 GiB; compare with a revision instead") from None
    except ValidationError as error:
        newer = any(detail["loc"] == ("reportVersion",) for detail in error.errors())
        cause = "it was saved by a later version; upgrade" if newer else "save one with `rowtether check --format json`"
        raise UsageError(f"{path} is not a report that can be a baseline: {cause}") from None
