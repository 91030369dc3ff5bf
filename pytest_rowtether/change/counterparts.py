"""Finds a file on the other side of a comparison, where the project may lie at another depth."""

from pytest_rowtether.files.site import Site
from pytest_rowtether.files.tree import join, relative
from pytest_rowtether.project.catalog import Project


def counterpart(file: str, own: Site, other: Site) -> str:
    return join(other.folder, relative(file, own.folder))


def find_counterpart(file: str, own: Project, other: Project) -> str | None:
    return other.files.find(counterpart(file, own.site, other.site))
