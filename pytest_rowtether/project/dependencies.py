"""Which assets refer to which. Reading every list of references is too slow for the usual survey."""

from collections.abc import Iterable, Iterator, Sequence, Set
from typing import TYPE_CHECKING

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.project.catalog import Project
from pytest_rowtether.project.inventory import Located
from pytest_rowtether.unreal.paths import object_path, package_of
from pytest_rowtether.unreal.values import COMPOSITE_CLASSES

if TYPE_CHECKING:
    from pytest_rowtether.unreal.assets.dependencies import Dependencies

PLAIN_ART = ("Texture2D", "TextureCube", "SoundWave", "StaticMesh", "Material", "MaterialInstanceConstant")


def dependencies_of(
    project: Project, assets: Sequence[Located]
) -> "Iterator[tuple[Located, Dependencies | Unavailable]]":
    """Art is left out, since it refers only to art. Nothing under `skipPaths` is downloaded."""
    from pytest_rowtether.unreal.assets.dependencies import scan_dependencies

    classes, skipped = project.survey().classes, set(project.inventory.content().skipped)
    wanted = [asset for asset in assets if classes.get(asset[1].lower()) not in PLAIN_ART]
    for is_skipped in (False, True):
        some = [asset for asset in wanted if (asset in skipped) == is_skipped]
        download = project.fetch_lfs and not is_skipped
        found = project.loader.scanner.facts(scan_dependencies, project.files, some, download) if some else []
        yield from zip(some, found, strict=True)


def holders_of(project: Project, packages: Set[str]) -> Iterator[tuple[Located, str]]:
    """Each asset that refers to one of the packages, with that package. The survey reports those that are unread.

    A redirector and a composite hold nothing: the first only forwards, and the second's stored rows go stale.
    """
    wanted, headers = {package.lower(): package for package in packages}, project.survey().headers()
    former_paths = [package for (_, package), header in headers.items() if header.redirect]
    wanted |= {path.lower(): wanted[key] for path in former_paths if (key := project.resolve(path).lower()) in wanted}
    assets = [
        asset
        for asset, header in headers.items()
        if not (header.redirect or header.class_name.endswith(COMPOSITE_CLASSES))
    ]
    for asset, found in dependencies_of(project, assets) if wanted else ():
        if not isinstance(found, Unavailable):
            paths = [*found.hard, *found.soft]
            keys = map(str.lower, paths + redirected(project, paths))
            yield from ((asset, held) for held in sorted({wanted[key] for key in keys if key in wanted}))


def redirected(project: Project, packages: Iterable[str]) -> list[str]:
    """What Core Redirects make of some packages. With no redirects it is empty."""
    redirects = project.redirects
    return [package_of(redirects.object(object_path(each))) for each in packages] if redirects.all else []
