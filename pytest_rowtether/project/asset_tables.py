"""Finds the data assets that the profile's `assetTables` makes into tables."""

import re
from collections.abc import Iterator

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.facts.asset_headers import headers_of
from pytest_rowtether.files.tree import PathKind, suffix
from pytest_rowtether.profile.globs import is_glob, path_glob
from pytest_rowtether.profile.model import AssetTable
from pytest_rowtether.project.inventory import Located
from pytest_rowtether.project.layout import ProjectLayout
from pytest_rowtether.project.mounts import Absent
from pytest_rowtether.unreal.paths import package_of

_NO_DATA = ("", "ObjectRedirector", "UserDefinedStruct", "UserDefinedEnum")


def home_of_assets(project: ProjectLayout, setting: AssetTable) -> str | None:
    """What stands for the table where one file must: its first asset, or the folder that its first glob lies in."""
    entry = package_of(setting.from_[0])
    if not is_glob(entry):
        return project.mounts.find(project.resolve(entry), [".uasset"])
    stem = project.mounts.stem(f"{_fixed_folder(entry)}/*")
    return project.files.find(stem.removesuffix("/*"), PathKind.FOLDER) if stem else None


def assets_of(project: ProjectLayout, setting: AssetTable) -> list[Located]:
    """Raises Unavailable if there is none, or if one that may belong to the table cannot be read."""
    try:
        by_entry = {entry: list(_named(project, package_of(entry))) for entry in setting.from_}
    except Absent as error:  # With other entries left, the table as a whole is not known to be gone.
        raise (Unavailable(str(error)) if len(setting.from_) > 1 else error) from None
    named = list(dict.fromkeys(asset for assets in by_entry.values() for asset in assets))
    if named and (unmatched := [entry for entry, assets in by_entry.items() if not assets]):
        raise Unavailable(f"{unmatched[0]} matches no asset; correct it under `assetTables`, or remove it")
    headers = headers_of(project.loader.scanner, project.files, named, download=True)
    found, is_wanted = [], dict[str, bool]()
    for (file, package), header in zip(named, headers, strict=True):
        if isinstance(header, Unavailable):
            project.inputs[file] = str(header)
            raise Unavailable(f"{file} may be one of its assets, and cannot be read: {header}")
        name = header.class_name
        if header.is_table or name in _NO_DATA or name.endswith("Blueprint"):
            continue
        if name not in is_wanted:
            is_wanted[name] = not setting.class_ or _is_of_class(project, (file, package), setting.class_)
        if is_wanted[name]:
            found.append((file, package))
    if not found:
        stems = filter(None, (project.mounts.stem(package_of(entry)) for entry in setting.from_))
        if ignored := project.files.ignored(f"{stem}.uasset" for stem in stems):
            raise Unavailable(f"it has no assets here, and Git ignores {min(ignored)}; commit or fetch them")
        kind = f"asset of class {setting.class_}" if setting.class_ else "data asset"
        raise Absent(f"there is no {kind} at {', '.join(setting.from_)}; correct `assetTables`, or restore the assets")
    return found


def _named(project: ProjectLayout, entry: str) -> Iterator[Located]:
    if not is_glob(entry):
        package = project.resolve(entry)
        file = project.mounts.find(package, [".uasset"])
        if file is None and (stem := project.mounts.stem(package)) and project.files.find(stem, PathKind.FOLDER):
            raise Unavailable(f"{entry} is a folder; write {entry}/** under `from`")
        if file is None:
            raise project.mounts.absence(package, suffixes=".uasset")
        yield file, package
        return
    content, folder = project.inventory.content(), f"{_fixed_folder(entry).lower()}/"
    if project.mounts.stem(f"{folder}*") is None:
        raise project.mounts.absence(entry)
    for item in content.unread:
        path = f"{item.package.lower()}/"
        if path.startswith(folder) or folder.startswith(path):
            raise Unavailable(f"{item.file} may hold some of its assets, and cannot be read: {item.error}")
    matches = path_glob(entry).fullmatch
    assets = project.inventory.all_assets.values()
    yield from sorted(asset for asset in assets if matches(asset[1]) and suffix(asset[0]) == ".uasset")


def _fixed_folder(glob: str) -> str:
    return re.split(r"[*?]", glob)[0].rpartition("/")[0]


def _is_of_class(project: ProjectLayout, asset: Located, wanted: str) -> bool:
    """Whether the asset's class is the wanted one, or derives from it."""
    from pytest_rowtether.unreal.assets.blueprint_classes import class_chain
    from pytest_rowtether.unreal.assets.data_assets import class_of_asset
    from pytest_rowtether.unreal.assets.library import TypeLibrary

    file, package = asset
    own = project.redirects.class_(class_of_asset(project.files.read(file), package))
    chain = class_chain(own, TypeLibrary(project.type_asset, project.redirects))
    names = [_class_key(path) for path in (own, *(blueprint.parent for blueprint in chain))]
    spellings = {_class_key(wanted), _class_key(wanted.removeprefix("U"))}
    while spellings.isdisjoint(names) and (declared := project.inventory.code.types.class_(names[-1])):
        if (base := declared.base[1:].lower()) in names:
            break
        names.append(base)
    return not spellings.isdisjoint(names)


def _class_key(path: str) -> str:
    return re.split(r"[./]", path)[-1].removesuffix("_C").lower()
