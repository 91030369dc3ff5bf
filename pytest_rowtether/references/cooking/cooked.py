"""Follows references from what the cooker is asked for, only as far as a question needs."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.memo import remembered
from pytest_rowtether.project.catalog import Project
from pytest_rowtether.project.dependencies import dependencies_of, redirected
from pytest_rowtether.project.inventory import Unread
from pytest_rowtether.references.cooking.in_code import alters_cook, paths_in_code
from pytest_rowtether.references.cooking.maps import map_of
from pytest_rowtether.references.cooking.settings import CookSettings

_COOK_THEIR_FOLDER = ("PrimaryAssetLabel", "GameFeatureData")


@remembered
def cooking_of(project: Project) -> "Cooking":
    return Cooking(project)


class Cooking:
    def __init__(self, project: Project) -> None:
        self._project, self.settings = project, CookSettings(project)
        self._reached: set[str] = set()
        """In lower case."""
        self._pending: list[str] | None = None
        self.unread: list[Unread] = []
        """The assets that were reached and could not be read. They may refer to anything."""

    def may_cook(self, package: str) -> bool:
        """False if nothing that could be read has it cooked. See `unread` for the rest."""
        if not self.settings.is_selective or alters_cook(self._project):
            return True
        if self._pending is None:
            self._pending = self._reach(self._roots())
            self.unread += self._project.inventory.content().unread
        while self._pending and package.lower() not in self._reached:
            self._pending = self._reach(self._referred_to(self._pending))
        return package.lower() in self._reached

    def _roots(self) -> Iterator[str]:
        project = self._project
        yield from self.settings.requested()
        yield from (each.package for each in paths_in_code(project) if each.is_loaded_at_start)
        labels = [package for package, name in project.survey().classes.items() if name.endswith(_COOK_THEIR_FOLDER)]
        folders = tuple(f"{label.rpartition('/')[0]}/" for label in labels)
        yield from (package for package in project.inventory.all_assets if package.startswith(folders))

    def _reach(self, packages: Iterable[str]) -> list[str]:
        """Gives those of them that are new, and whose own references the cooker would follow."""
        project, new = self._project, set(map(str.lower, packages)) - self._reached
        new |= set(map(str.lower, redirected(project, new))) - self._reached
        self._reached |= new
        assets = project.inventory.all_assets
        return sorted(package for package in new if package in assets and not self.settings.never_cooks(package))

    def _referred_to(self, packages: list[str]) -> Iterator[str]:
        assets = [self._project.inventory.all_assets[package] for package in packages]
        for (file, package), found in dependencies_of(self._project, assets):
            if isinstance(found, Unavailable):
                self.unread.append(Unread(file, package, found))
            else:
                yield from (*found.hard, *found.soft, *self._actors.get(package.lower(), ()))

    @cached_property
    def _actors(self) -> dict[str, list[str]]:
        """By their map, whose header does not list them."""
        found: dict[str, list[str]] = {}
        for package in self._project.inventory.all_assets:
            if owner := map_of(package):
                found.setdefault(owner, []).append(package)
        return found
