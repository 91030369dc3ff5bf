"""Words why a path names no asset, and where the asset may have gone."""

from functools import cached_property
from itertools import count

from pytest_rowtether.files.paths import ASSET_SUFFIXES
from pytest_rowtether.project.catalog import Project
from pytest_rowtether.references.asset_paths.tracing import End, Trail
from pytest_rowtether.spelling import listing, nearest, shorten
from pytest_rowtether.unreal.paths import package_of, short_name

_MOST_GUESSES = 200
"""Each guess reads a whole folder, and nobody reads that many."""
_SIMILARITY = 85


def whole(path: str) -> str:
    """In quotes. It is not cut at the usual length, since its end is what tells."""
    return f'"{shorten(path, 400)}"'


class Advice:
    def __init__(self, project: Project, baseline: Project | None) -> None:
        self._project, self._baseline = project, baseline
        self._guesses = count()

    def phrase(self, path: str, trail: Trail) -> str:
        """It follows the name of a field."""
        if trail.end is End.MALFORMED:
            return f"names {whole(path)}, which is no asset's path. Write it like /Game/Folder/Asset."
        if trail.end is End.NO_OBJECT:
            remedy = f"The asset there is {trail.package}.{short_name(trail.package)}."
            return f"names {whole(path)}, but that package holds nothing called {trail.object}. {remedy}"
        named = f"names {whole(package_of(path))}, which"
        if trail.end is End.DEAD_END:
            return f"{named} is a redirector that leads nowhere. Restore the asset, or pick another."
        if trail.package.lower() != package_of(path).lower():
            named += f" is redirected to {whole(trail.package)}, which"
        if trail.end is End.EMPTY_PACKAGE:
            return f"{named} is a file with no asset in it, as a deletion can leave. {self._remedy(trail.package)}"
        return f"{named} is no asset of the project. {self._remedy(trail.package)}"

    def _remedy(self, package: str) -> str:
        namesakes = self._by_name.get(short_name(package).lower(), [])
        if others := [other for other in namesakes if other.lower() != package.lower()]:
            return f"An asset of that name is at {listing(others, most=3)}. Point there, or leave a redirector."
        if self._baseline and self._baseline.file_of(package):
            return "This change removes it. Restore it, or pick another."
        guess = self._neighbour(package) if next(self._guesses) < _MOST_GUESSES else None
        return "Commit the asset, or pick another." + (f' Did you mean "{guess}"?' if guess else "")

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        content, found = self._project.inventory.content(), dict[str, list[str]]()
        for _, package in (*content.assets, *content.skipped):
            found.setdefault(package.rpartition("/")[2].lower(), []).append(package)
        return found

    def _neighbour(self, package: str) -> str | None:
        """An asset of a similar name, in the folder where the package would be."""
        stem, name = self._project.mounts.stem(package), short_name(package)
        files = self._project.files.names(stem.rpartition("/")[0]) if stem else []
        names = (file.rpartition(".")[0] for file in files if file.lower().endswith(ASSET_SUFFIXES))
        return nearest(name, (other for other in names if other.lower() != name.lower()), _SIMILARITY)
