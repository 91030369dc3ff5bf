"""Follows an object path to its asset as the engine would, through Core Redirects and redirectors."""

from contextlib import suppress
from enum import Enum, auto
from typing import NamedTuple

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.files.paths import ASSET_SUFFIXES
from pytest_rowtether.project.catalog import Project
from pytest_rowtether.project.mounts import is_well_formed
from pytest_rowtether.project.redirectors import REDIRECTOR_BYTES
from pytest_rowtether.unreal.assets.header import AssetHeader, scan_header, scan_objects
from pytest_rowtether.unreal.paths import package_of, short_name

REDIRECTOR = "ObjectRedirector"
_CLASS_SUFFIX = "_c"


class End(Enum):
    """What a path leads to."""

    ASSET = auto()
    MALFORMED = auto()
    NO_MOUNT = auto()
    NO_FILE = auto()
    EMPTY_PACKAGE = auto()
    NO_OBJECT = auto()
    DEAD_END = auto()
    """A redirector with no destination, or a circle of them."""


class Trail(NamedTuple):
    end: End
    package: str
    """The last one that was reached."""
    object: str = ""
    """For `NO_OBJECT`: the name that was looked for."""


def _object_name(path: str) -> str:
    """Of `/Game/Maps/Town.Town:PersistentLevel.Door`, it is `Town`."""
    package, *objects = path.rpartition("/")[2].partition(":")[0].split(".")
    return objects[0] if objects else package


def follow(project: Project, path: str) -> Trail:
    """Raises Unavailable if the way leads through something that cannot be read.

    Unlike `Project.resolve`, it downloads no Git LFS object to see whether it is a redirector: art is plentiful.
    """
    package, name = package_of(path), _object_name(path)
    seen: set[str] = set()
    while True:
        package, name = _redirected(project, package, name)
        if not is_well_formed(package):
            return Trail(End.MALFORMED, package)
        if package.lower() in seen:
            return Trail(End.DEAD_END, package)
        seen.add(package.lower())
        file = project.mounts.find(package, ASSET_SUFFIXES)
        if file is None:
            return Trail(_end_without_file(project, package), package)
        is_skipped = project.inventory.skips(file, package)
        is_large_art = is_skipped and project.files.size_hint(file) > REDIRECTOR_BYTES
        header = None if is_large_art else _header(project, file, package)
        if is_skipped and not (header and header.redirect):
            return Trail(End.ASSET, package)
        if header is None and class_of_main_object(project, package) == REDIRECTOR:  # It has no destination.
            return Trail(End.DEAD_END, package)
        if header and not header.class_name:
            return Trail(End.EMPTY_PACKAGE, package)
        if not _holds(project, file, package, name, header):
            return Trail(End.NO_OBJECT, package, name)
        if header is None or header.redirect is None:
            return Trail(End.ASSET, package)
        package, name = header.redirect, short_name(header.redirect)


def _redirected(project: Project, package: str, name: str) -> tuple[str, str]:
    """As for a table, a path keeps its own file if the redirect's new name has none."""
    old = f"{package}.{name}"
    new = project.redirects.class_(old) if name.lower().endswith(_CLASS_SUFFIX) else old
    new = project.redirects.object(old) if new == old else new
    if new == old:
        return package, name
    if project.mounts.find(package, ASSET_SUFFIXES) and not project.mounts.find(package_of(new), ASSET_SUFFIXES):
        return package, name
    return package_of(new), short_name(new) if _is_main(package, name) else _object_name(new)


def _end_without_file(project: Project, package: str) -> End:
    if project.file_of(package) and not project.is_removed(package):  # It is a table that only text stands for.
        return End.ASSET
    return End.NO_MOUNT if project.mounts.stem(package) is None else End.NO_FILE


def _header(project: Project, file: str, package: str) -> AssetHeader | None:
    """None for a pointer or a damaged file. It is there all the same, and the scan of assets gives its gap."""
    try:
        with project.files.open(file, download=False) as reader:
            return scan_header(reader.read_at, reader.size, package)
    except Unavailable:
        return None


def class_of_main_object(project: Project, package: str) -> str | None:
    """That of the object which has the file's name. One that was copied or renamed outside the editor has none."""
    file = project.mounts.find(package, ASSET_SUFFIXES) or ""
    with suppress(Unavailable), project.files.open(file, download=False) as reader:
        return scan_objects(reader.read_at, reader.size, package).get(short_name(package))
    return None


def _is_main(package: str, name: str) -> bool:
    """Whether it is the name of the package's own asset, or of the class that this generates."""
    own = short_name(package).lower()
    return name.lower() in (own, own + _CLASS_SUFFIX)


def _holds(project: Project, file: str, package: str, name: str, header: AssetHeader | None) -> bool:
    own = short_name(package).lower()
    may_have_class = header is None or header.class_name.endswith(("Blueprint", "World"))
    if name.lower() == own or (may_have_class and _is_main(package, name)):
        return True
    try:
        with project.files.open(file) as reader:
            objects = {each.lower() for each in scan_objects(reader.read_at, reader.size, package)}
    except Unavailable as error:
        raise Unavailable(f"{file} would show whether it holds {name}, but {error}") from None
    # A file that was renamed outside the editor has no object of its own name, so its names tell nothing.
    return name.lower() in objects or (own not in objects and _is_main(package, name))
