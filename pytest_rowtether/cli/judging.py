"""What `check`, `compare` and `gate` share: open the project, judge it, and send the report."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

from pytest_rowtether.cli.output import progress_bar, send_report
from pytest_rowtether.files.folder import Folder
from pytest_rowtether.files.site import open_folder
from pytest_rowtether.python_api import GameProject

if TYPE_CHECKING:
    from pytest_rowtether.results.comparison import Report


@dataclass(frozen=True)
class Judging:
    open_project: Callable[[], GameProject]
    judge: "Callable[[GameProject], Report]"
    format: str | None
    output: Path | None
    verbose: bool

    def once(self) -> int:
        """Gives the exit code."""
        return self.answer(self.open_project()).exit_code

    def watch(self, path: Path, root: Path | None, inputs: Iterable[Path] = ()) -> NoReturn:
        """`inputs` are the files and folders that the command names besides the project at `path`."""
        from pytest_rowtether.cli.watching import watch

        tree, inside = open_folder(path, root)
        asked = tree.root / inside
        watch(self, tree.root, asked if asked.is_dir() else asked.parent, inputs)

    def answer(self, project: GameProject) -> "Report":
        with progress_bar() as project.progress:
            report = self.judge(project)
        files = project.workspace.site.files
        root = files.root if isinstance(files, Folder) else files.git.root if files.git else None
        send_report(report, self.format, self.output, self.verbose, root)
        return report
