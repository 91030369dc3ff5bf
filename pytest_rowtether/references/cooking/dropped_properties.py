"""Tells whether a value stands only in properties that their class no longer declares. The engine skips those."""

import re
from collections.abc import Iterator
from contextlib import suppress

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.memo import remembered
from pytest_rowtether.project.catalog import Project
from pytest_rowtether.unreal.assets.blueprint_classes import class_chain
from pytest_rowtether.unreal.assets.cursor import INT32_PAIR, Undecodable
from pytest_rowtether.unreal.assets.dependencies import scan_dependencies
from pytest_rowtether.unreal.assets.library import TypeLibrary, is_blueprint_package
from pytest_rowtether.unreal.assets.objects import class_path
from pytest_rowtether.unreal.assets.package import Package, package_of, split_name
from pytest_rowtether.unreal.assets.tags import Tag, read_own_tags

_PLAIN_BASE = re.compile(
    r"(/Script/(Engine|CoreUObject)\.)?"
    r"(Object|(Primary)?DataAsset|SaveGame|GameInstance|Actor|Pawn|Character|(Actor|Scene)Component)"
)
_OF_PLAIN_BASES = ("tags", "componenttags", "layers", "folderpath", "actorlabel", "attachsocketname", "runtimegrid")
"""The properties of those classes of the engine that can hold a name. Of its other classes, none is known."""
_INTEGER = re.compile(r"-?[0-9]{1,9}")


@remembered
def is_only_in_dropped_properties(project: Project, file: str, value: str, held: str) -> bool:
    """`value` is a row's name, and `held` is the package of a table or data asset. Either may be empty.

    The value is looked for by its bytes, which may find it where it is not, and never misses it.
    """
    with suppress(Unavailable, Undecodable):
        data = project.files.read(file, download=project.fetch_lfs)
        package = Package.from_bytes(data, project.mounts.package_of(file) or "")
        spellings = [*_as_stored(package, value)] if value else [*_as_imported(project, package, data, held)]
        found = False
        for owner, tag in _places(package, data, spellings):
            if tag is None or _may_declare(project, owner, tag):
                return False
            found = True
        return found
    return False


def _as_stored(package: Package, value: str) -> Iterator[bytes]:
    """As a string, a name and an integer. Letter case is left to the caller."""
    yield from (value.encode(encoding, "replace") for encoding in ("utf-8", "utf-16-le"))
    forms = dict([(value.lower(), 0), split_name(value.lower())])
    names = enumerate(map(str.lower, package.names))
    yield from (INT32_PAIR.pack(index, forms[name]) for index, name in names if name in forms)
    if _INTEGER.fullmatch(value):
        yield int(value).to_bytes(4, "little", signed=True)


def _as_imported(project: Project, package: Package, data: bytes, held: str) -> Iterator[bytes]:
    """Nothing if the package is named softly too, since the bytes of a soft path are too plain to look for."""
    soft = scan_dependencies(lambda at, length: data[at : at + length], len(data), package.path).soft
    if held not in map(project.resolve, soft):
        for index in range(-1, -package.summary.import_count - 1, -1):
            entry = package.imported(index)
            if entry.outer and project.resolve(package_of(package.object_path(index))) == held:
                yield index.to_bytes(4, "little", signed=True)


def _places(package: Package, data: bytes, spellings: list[bytes]) -> Iterator[tuple[str, Tag | None]]:
    """The class of each object that has one of the spellings, and the property. None is for bytes after the last."""
    pattern = re.compile(b"|".join(map(re.escape, spellings)), re.IGNORECASE)
    for export in package.exports if spellings else ():
        cursor = package.body(export, data)
        if pattern.search(data, cursor.position, cursor.end):
            owner = class_path(package, export)
            tags = read_own_tags(cursor)
            yield from ((owner, tag) for tag, at in tags if pattern.search(tag.payloads(data, [at])[0]))
            if pattern.search(data, cursor.position, cursor.end):
                yield owner, None


def _may_declare(project: Project, owner: str, tag: Tag) -> bool:
    """True unless every class from `owner` up to a plain base of the engine was read, and none has the property."""
    redirects, name = project.redirects, tag.name.lower()
    path = redirects.class_(owner)
    blueprints = class_chain(path, TypeLibrary(project.type_asset, redirects))
    names = {*_OF_PLAIN_BASES, *(variable.lower() for each in blueprints for variable in each.variables)}
    is_redirected = any(each.kind == "Property" and each.old.object.lower() == name for each in redirects.all)
    if is_redirected or any(tag.guid in each.guids for each in blueprints):  # A renamed variable keeps its Guid.
        return True
    path = redirects.class_(blueprints[-1].parent) if blueprints else path
    seen: set[str] = set()
    while path not in seen and not is_blueprint_package(path) and (declared := project.row_structs.code.class_(path)):
        seen.add(path)
        names |= {each.lower().removesuffix("_deprecated") for each in declared.properties}
        path = declared.base[1:]
    return name in names or "" in names or not _PLAIN_BASE.fullmatch(path)
