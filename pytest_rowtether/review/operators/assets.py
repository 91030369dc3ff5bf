"""`assetExists`: whether a path names an asset of the project."""

from fnmatch import fnmatchcase
from functools import partial

import pyarrow as pa

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.profile.model import Expression
from pytest_rowtether.project.mounts import ASSET_SUFFIXES
from pytest_rowtether.review.judgement import Judgement, Operator, Reason, quoted
from pytest_rowtether.review.subject import Scope, Subject
from pytest_rowtether.spelling import did_you_mean
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables import compute as pc
from pytest_rowtether.tables.arrays import TRUE
from pytest_rowtether.tables.cells import scalars
from pytest_rowtether.unreal.paths import package_of, short_name
from pytest_rowtether.unreal.values import PATHS, Kind


def _is_external(scope: Scope, package: str) -> bool:
    """Listed in `externalPaths`, or under a mount that the project does not hold, such as `/Engine`."""
    lowered = package.lower()
    patterns = (package_of(path.rstrip("/")).lower() for path in scope.profile.external_paths)
    if any(fnmatchcase(lowered, pattern) or fnmatchcase(lowered, f"{pattern}/*") for pattern in patterns):
        return True
    return package.startswith("/") and package.count("/") > 1 and scope.project.mounts.stem(package) is None


def _exists(scope: Scope, package: str) -> bool | None:
    try:
        exempt = package == "None" or _is_external(scope, package)
        found = exempt or bool(scope.project.mounts.find(package, ASSET_SUFFIXES))
    except Unavailable:
        return None
    scope.project.inputs.setdefault(f"asset {package}", str(found))
    return found


def _neighbours(scope: Scope, package: str) -> list[str]:
    """The assets in the folder where the package would be."""
    stem = scope.project.mounts.stem(package)
    files = scope.project.files.names(stem.rpartition("/")[0]) if stem else []
    return [file.rpartition(".")[0] for file in files if file.lower().endswith(ASSET_SUFFIXES)]


def _asset_exists(subject: Subject, expression: Expression) -> Judgement:
    cells, scope = subject.values(), subject.scope
    if cells.kind not in (*PATHS, Kind.STRING, Kind.NAME, Kind.UNTYPED):
        raise subject.misfit("assetExists", "an object or soft path")
    packages = arrays.map_distinct(scalars.words(cells), package_of)

    def why(position: int, _: str) -> Reason:
        package = packages[position].as_py()
        hint = did_you_mean(short_name(package), _neighbours(scope, package))
        return Reason(f"names {quoted(package)}, which is no asset of the project.{hint}", about=package.lower())

    def doubt(position: int) -> Reason | None:
        if not packages[position].is_valid:
            return None
        return Reason("names a path that leads out of the repository.", "outside")

    external = arrays.map_distinct(packages, partial(_is_external, scope), pa.bool_())
    holds = arrays.map_distinct(packages, partial(_exists, scope), pa.bool_())
    return Judgement(cells, holds, why, doubt, applies=pc.fill_null(pc.invert(external), TRUE))


OPERATORS = [Operator("assetExists", "names an asset of the project", _asset_exists)]
