"""What the tools share: the project, the jobs and the proposals."""

import json
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from pytest_rowtether.automation.codes import OutcomeCode, ToolError
from pytest_rowtether.automation.envelope import Json
from pytest_rowtether.automation.jobs import Clock, Jobs
from pytest_rowtether.automation.proposals.store import ProposalStore
from pytest_rowtether.automation.snapshot import Snapshot
from pytest_rowtether.errors import ProfileError, UsageError
from pytest_rowtether.extensions import Extensions, load_extensions
from pytest_rowtether.files.site import Site, find_site, open_folder
from pytest_rowtether.files.tree import join
from pytest_rowtether.profile.document import Document
from pytest_rowtether.profile.loading import build_profile, located
from pytest_rowtether.profile.model import Problem, Profile
from pytest_rowtether.project.loader import Loader, digest
from pytest_rowtether.run.summary import profile_fingerprint
from pytest_rowtether.workspace import Workspace

_TABLES_KEPT_PARSED = 8


class Service:
    def __init__(
        self, path: Path, root: Path | None = None, *, clock: Clock = time.time, extensions: Extensions | None = None
    ) -> None:
        files, self._inside = open_folder(path, root)
        self.root, self._git, self.clock = files.root, files.git, clock
        self.project = self.root / find_site(files, self._inside).folder
        self.extensions = extensions or load_extensions()
        self.jobs, self.proposals = Jobs(clock), ProposalStore(self.project, clock)
        # A loader never parses the same bytes twice, so the pages of one table share one.
        self.loader_for = lru_cache(_TABLES_KEPT_PARSED)(lambda table, revision: Loader(self.extensions.formats))

    def site(self) -> Site:
        """The files as they are now."""
        if not (self.root / self._inside).exists():
            raise ToolError(OutcomeCode.PROJECT_UNAVAILABLE, f"{self.root / self._inside} no longer exists.")
        try:
            return find_site(Snapshot(self.root, self._git), self._inside)
        except UsageError as error:
            raise ToolError(OutcomeCode.PROJECT_UNAVAILABLE, str(error)) from None

    def saved(self) -> Workspace:
        return Workspace.at(self.site(), extensions=self.extensions)

    def fingerprint(self) -> str | None:
        """None if the saved profile is broken."""
        with suppress(ProfileError):
            return configuration_fingerprint(self.saved())
        return None

    def under(self, profile: Profile | None) -> Workspace:
        """The project under a profile or, with None, the saved one. A broken saved one does not stop another."""
        if profile is None:
            return self.saved()
        site = replace(self.site(), profile_file=None)
        return Workspace.at(site, extensions=self.extensions).with_profile(profile)

    def parse(self, content: Json) -> Profile:
        """A client's profile is read as a saved one is, limits included."""
        text = json.dumps(content, ensure_ascii=False, separators=(",", ":"))
        profile, problems = build_profile(
            Document("profile.json", text.encode()).content, self.extensions.operators, self.extensions.checks
        )
        if profile is None or (problems := list(self._strays(profile))):
            raise ProfileError("\n".join(located(None, problems)))
        return profile

    def _strays(self, profile: Profile) -> Iterator[Problem]:
        """Problems for the sources outside the project, unless the saved profile names them too."""
        if not profile.sources:
            return
        folder, trusted = self.site().folder, set()
        with suppress(ProfileError):
            trusted = {join(folder, file) for file in self.saved().profile.sources.values()}
        for table, file in profile.sources.items():
            path = join(file)
            outside = path.startswith("/") or path.partition("/")[0] == ".." or ":" in path
            if outside and join(folder, file) not in trusted:
                yield (
                    ("sources", table),
                    f"{file} is outside the project. Only the saved profile can add such a source.",
                )


def configuration_fingerprint(workspace: Workspace) -> str:
    """Changes with what the saved profile means, and not with its comments or layout."""
    return digest(json.dumps([workspace.site.profile_file, profile_fingerprint(workspace.profile)]).encode())


def as_written(profile: Profile) -> Json:
    return profile.model_dump(mode="json", exclude_unset=True)
