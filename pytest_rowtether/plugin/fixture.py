"""What the `rowtether` fixture gives to Python tests."""

from functools import cached_property
from pathlib import Path

import pytest

from pytest_rowtether.errors import RowTetherError
from pytest_rowtether.files.names import is_profile_name
from pytest_rowtether.plugin.reviews import ProfileReview
from pytest_rowtether.python_api import Rows
from pytest_rowtether.render.inert import log_line
from pytest_rowtether.results.review import Review


def _profile_above(test: Path, root: Path) -> Path:
    """The nearest profile or, failing that, the folder of the project, of the repository or of pytest's root."""
    for folder in test.parents:
        if profiles := [file for file in folder.iterdir() if is_profile_name(file.name)]:
            return profiles[0] if len(profiles) == 1 else folder
        if folder == root or (folder / ".git").exists() or any(folder.glob("*.uproject")):
            return folder
    return root


class RowTether:
    def __init__(self, source: ProfileReview) -> None:
        self._source = source

    @classmethod
    def nearest(cls, config: pytest.Config, test: Path) -> "RowTether":
        try:
            return cls(ProfileReview.of(config, _profile_above(test, config.rootpath)))
        except RowTetherError as error:
            raise pytest.fail.Exception(log_line(str(error)), pytrace=False) from None

    @property
    def review(self) -> Review:
        return self._source.result.review

    def table(self, name: str) -> Rows:
        """A table's rows by name. `name` is its path or its short name. One that cannot be read fails the test."""
        __tracebackhide__ = True
        try:
            return self._source.project.table(name)
        except RowTetherError as error:
            raise pytest.fail.Exception(log_line(f"{name} cannot be used: {error}"), pytrace=False) from None

    @cached_property
    def tables(self) -> dict[str, Rows]:
        """Every selected table, by path."""
        return {table.table_path: self.table(table.table_path) for table in self.review.tables}
