"""Assets by the folder, which is how a game's tens of thousands are listed, stamped and remembered."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from pytest_rowtether.files.paths import child

Located = tuple[str, str]
"""An asset's file and package."""


class AssetFolder(NamedTuple):
    """Some or all of the assets in one folder."""

    path: str
    package: str
    """Such as `/Game/Data`."""
    names: Sequence[str]
    """Of the files, with their suffixes."""

    def asset(self, name: str) -> Located:
        return child(self.path, name), f"{self.package}/{name.rpartition('.')[0]}"

    def assets(self) -> list[Located]:
        path, package = child(self.path, ""), f"{self.package}/"
        return [(path + name, package + name.rpartition(".")[0]) for name in self.names]

    def only(self, positions: Iterable[int]) -> "AssetFolder":
        return AssetFolder(self.path, self.package, list(map(self.names.__getitem__, positions)))


def by_folder(assets: Iterable[Located]) -> list[AssetFolder]:
    """In the same order, so a folder may come more than once."""
    runs = groupby(assets, lambda asset: (asset[0].rpartition("/")[0], asset[1].rpartition("/")[0]))
    return [AssetFolder(*folder, [file.rpartition("/")[2] for file, _ in run]) for folder, run in runs]
