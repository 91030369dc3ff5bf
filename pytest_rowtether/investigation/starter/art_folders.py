"""Finds the folders that hold nothing but art, which are worth an entry in `skipPaths`."""

import re
from collections import Counter
from collections.abc import Iterator
from enum import Enum, auto
from pathlib import PurePosixPath

from pytest_rowtether.files.lfs import NotFetched
from pytest_rowtether.files.tree import suffix
from pytest_rowtether.investigation.starter.offers import Offer
from pytest_rowtether.profile.globs import is_glob
from pytest_rowtether.project.catalog import Project
from pytest_rowtether.project.inventory import Unread
from pytest_rowtether.spelling import count_of
from pytest_rowtether.unreal.engine_classes import is_art
from pytest_rowtether.unreal.paths import short_name

_ART_NAME = re.compile(
    r"(?i)(T|TX|Tex|SM|SK|SKM|SKEL|M|MI|MF|MM|Mat|PA|PHYS|NS|NE|PS|SW|SFX|RT|HDR)_.+|.+_(Mat|Inst|Cue)"
)
_DATA_NAME = re.compile(
    r"(?i)(\w?BP\w?|B|W|WB|[CP]?DT|CT|ST|P?DA|DB|GA|GE|BT|BB|[EFS])_.+|.*(_BP|_DT|Table|Data|Struct|Enum).*"
)
_ART_FOLDER = re.compile(r"(?i).*/(art|textures?|meshes|models|materials?|sounds?|audio|music|fonts?|icons|sprites)/.*")
_RIGS = ("SkeletalMesh", "Skeleton")
_TYPES = ("UserDefinedStruct", "UserDefinedEnum")
_FEWEST_READABLE = 100
"""Scanning fewer takes no time worth a folder in which nothing is checked."""


class _Holds(Enum):
    ART = auto()
    POINTER_NAMED_AS_ART = auto()
    POINTER_AMONG_ART = auto()
    OTHER = auto()


def art_folders(project: Project) -> Iterator[Offer]:
    """The outermost such folders. Only pointers make one strong, since they keep every review from being clean."""
    contents: dict[str, Counter[_Holds]] = {}
    for package, holds in _files(project):
        for folder in PurePosixPath(package).parents[:-2]:  # A whole mount is never skipped.
            contents.setdefault(str(folder), Counter())[holds] += 1
    for path, held in sorted(contents.items()):
        above = contents.get(path.rpartition("/")[0])
        if held[_Holds.OTHER] or (above and not above[_Holds.OTHER]) or is_glob(path) or not path.isprintable():
            continue
        if pointers := held[_Holds.POINTER_NAMED_AS_ART] + held[_Holds.POINTER_AMONG_ART]:
            strong = not held[_Holds.POINTER_AMONG_ART]
            sign = "named as art is" if strong else "in folders named for art"
            reason = f"It holds only art and {count_of(pointers, 'Git LFS pointer')} {sign}"
            yield Offer("skipPaths", path, f"{reason}. Nothing that is put there later will be checked.", strong)
        elif held.total() >= _FEWEST_READABLE:
            reason = f"It holds {count_of(held.total(), 'asset')}, all art, so skipping it saves time."
            yield Offer("skipPaths", path, f"{reason} Nothing that is put there later will be checked.")


def _files(project: Project) -> Iterator[tuple[str, _Holds]]:
    survey = project.survey()
    for (file, package), header in survey.headers().items():
        name = header.class_name
        is_plain = suffix(file) == ".uasset" and not (header.redirect or header.row_references or name in _TYPES)
        yield package, _Holds.ART if is_plain and (is_art(name) or name in _RIGS) else _Holds.OTHER
    # A handle or a rule can show that a pointer is a table, whatever its name.
    needed = {row.table for row in (*survey.listed_rows, *survey.listed_by_tables)} | project.unavailable.keys()
    needed = {package.lower() for package in needed}
    for unread in survey.unread:
        is_needed = unread.package.lower() in needed or unread.file in project.type_files
        yield unread.package, _Holds.OTHER if is_needed else _by_name(unread)
    for file in survey.other_files:
        if suffix(file) in project.loader.formats:
            yield project.mounts.package_of(file) or "", _Holds.OTHER


def _by_name(unread: Unread) -> _Holds:
    name = short_name(unread.package)
    if not isinstance(unread.error, NotFetched) or suffix(unread.file) != ".uasset":
        return _Holds.OTHER
    if _ART_NAME.fullmatch(name):
        return _Holds.POINTER_NAMED_AS_ART
    is_among_art = _ART_FOLDER.fullmatch(unread.package) and not _DATA_NAME.fullmatch(name)
    return _Holds.POINTER_AMONG_ART if is_among_art else _Holds.OTHER
