"""`--watch`: gives an answer, and a new one after each save."""

import gc
import os
import sys
import time
from collections.abc import Callable, Iterable
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

from pytest_rowtether.cli.saves import Saves
from pytest_rowtether.cli.saying import say, say_error
from pytest_rowtether.errors import ProfileError, RowTetherError, UsageError
from pytest_rowtether.files.folder import Folder
from pytest_rowtether.python_api import GameProject
from pytest_rowtether.spelling import listing
from pytest_rowtether.workspace import Workspace

if TYPE_CHECKING:
    from pytest_rowtether.cli.judging import Judging


def watch(judging: "Judging", root: Path, folder: Path, inputs: Iterable[Path]) -> NoReturn:
    """Runs until it is interrupted. `inputs` are files and folders that matter besides those below `root`."""
    previous: Workspace | None = None
    changed: set[Path] | None = None
    with closing(Saves(root, folder, inputs, judging.output)) as saves:
        while True:
            try:
                project = reopened(judging.open_project, previous, changed if saves.are_all_known else None)
                previous = project.workspace
                saves.follow(judging.answer(project).files_reviewed, previous.loader.formats)
            except RowTetherError as error:
                if changed is None and isinstance(error, UsageError) and not isinstance(error, ProfileError):
                    raise  # No save would mend the command line.
                previous = None
                say_error(error)
            sys.stdout.flush()
            say("Watching for changes. Ctrl+C stops.", err=True)
            gc.collect()  # The collector is off, so that it never delays an answer.
            changed = saves.wait()
            names = sorted({os.path.basename(path) for path in changed})
            say("", err=True)
            say(f"{time.strftime('%H:%M:%S')} Changed: {listing(names, 3) or 'the project'}", err=True)


def reopened(
    open_project: Callable[[], GameProject], previous: Workspace | None, changed: set[Path] | None
) -> GameProject:
    """The project as it is now. `changed` holds every path that differs from what `previous` saw, if that is known."""
    project = open_project()
    if previous and changed is not None:
        files, earlier = project.workspace.site.files, previous.site.files
        if isinstance(files, Folder) and isinstance(earlier, Folder):
            files.carry_on_from(earlier, changed)
        project.workspace.loader.scanner = previous.loader.scanner
    return project
