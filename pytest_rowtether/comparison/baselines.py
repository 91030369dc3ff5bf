"""Opens the other side of a comparison: a revision, a folder or a saved report."""

import posixpath
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from pytest_rowtether import limits
from pytest_rowtether.errors import ProfileError, Unavailable, UsageError
from pytest_rowtether.files.git import Git, GitError
from pytest_rowtether.files.revision import Revision
from pytest_rowtether.files.site import Site, find_site, open_folder, profiles_in
from pytest_rowtether.files.tree import Files, join
from pytest_rowtether.review.results import Review
from pytest_rowtether.workspace import Workspace


def open_baseline(head: Workspace, name: str) -> Workspace | Review:
    """A revision wins over a file or folder of the same name; `./NAME` is never a revision."""
    path, git = Path(name), head.site.files.git
    try:
        if git is None:
            raise UsageError(
                f'"{name}" is no file or folder, and there is no Git repository here in which it could be a revision'
            )
        return baseline_in(head, open_revision(git, name, head.site.files))
    except UsageError:
        if not name or not path.exists():
            raise
    if path.is_file():
        return load_review(path)
    files, folder = open_folder(path)
    files.label = name
    project = find_site(files, folder, with_profile=False).folder
    profile_folder = posixpath.dirname(head.site.profile_file or "").removeprefix(head.site.folder).strip("/")
    return _baseline_at(head, files, project, join(project, profile_folder))


def open_revision(git: Git, name: str, beside: Files) -> Revision:
    if getattr(beside, "root", git.root) != git.root:
        raise GitError("revisions are read from the root of the repository, so --root cannot be used with them")
    return Revision(git, name)


def baseline_in(head: Workspace, files: Files) -> Workspace:
    """The same project and profile as the candidate's, in another tree of the same repository."""
    return _baseline_at(
        head, files, head.site.folder, posixpath.dirname(head.site.profile_file or join(head.site.folder, "-"))
    )


def _baseline_at(head: Workspace, files: Files, project: str, profile_folder: str) -> Workspace:
    site = Site(files, project, _matching_profile(head, files, profile_folder))
    borrowed = replace(head, site=replace(site, profile_file=None), document=None)
    if site.profile_file is None:
        return borrowed
    try:
        return Workspace.at(site, extensions=head.extensions, loader=head.loader, fetch_lfs=head.fetch_lfs)
    except ProfileError as error:
        if head.site.profile_file is None:
            raise
        note = f"The baseline's profile does not load, so the candidate's was used for both sides. {str(error).splitlines()[0]}"
        return replace(borrowed, notes=(note,))


def _matching_profile(head: Workspace, files: Files, folder: str) -> str | None:
    """The one of the same name or, if the candidate renamed or deleted its profile, the one that it lacks."""
    with suppress(Unavailable):
        if head.site.profile_file and (same := files.find(join(folder, posixpath.basename(head.site.profile_file)))):
            return same
        own = head.site.files.names(posixpath.dirname(head.site.profile_file or join(head.site.folder, "-")))
        return next((file for file in profiles_in(files, folder) if posixpath.basename(file) not in own), None)
    return None


def load_review(path: Path) -> Review:
    import webencodings

    try:
        limits.check_file_size(path.stat().st_size)
        return TypeAdapter(Review).validate_json(webencodings.decode(path.read_bytes(), webencodings.UTF8)[0])
    except (OSError, Unavailable) as error:
        raise UsageError(f"{path} cannot be read: {error}") from None
    except ValidationError as error:
        newer = any(detail["loc"] == ("reportVersion",) for detail in error.errors())
        cause = "it was saved by a later version; upgrade" if newer else "save one with `rowtether check --format json`"
        raise UsageError(f"{path} is not a report that can be a baseline: {cause}") from None
