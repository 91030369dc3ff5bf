"""Finds the paths of tables in C++ and config that name no table."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from pytest_rowtether.checks.asset_paths.cells import PATH, path_in_string
from pytest_rowtether.facts.config import read_config
from pytest_rowtether.memo import remembered
from pytest_rowtether.project.inventory import Part
from pytest_rowtether.references.asset_paths.finder import finder_of
from pytest_rowtether.rules.outcome import Outcome
from pytest_rowtether.rules.subject import Scope
from pytest_rowtether.rules.verdicts import Verdict
from pytest_rowtether.unreal.literals import decode_source, read_literals
from pytest_rowtether.unreal.paths import package_of, short_name

_WRITTEN_PATH = re.compile(rf"""(?<![^\s(,='"]){PATH}(?=[\s),'"\\]|$)""")
_TABLE_NAME = re.compile(r"C?DT_")
_TABLE_TYPE = re.compile(r"(?:Data|Curve|String)Table\b")
_TABLE_SETTING = re.compile(r"(?:table|tables|tablepath|tablelist)\W*$", re.IGNORECASE)
_NOT_LOADING = re.compile(r"FindRow|GetRow|GetAllRows|ForeachRow|UE_LOG|Printf|Format|Create|Exist|Test|Debug")
"""Calls that take a path as a label, make the asset, or expect that it may be absent."""
_NOT_LOADED = re.compile(r"Redirect|ToScan$", re.IGNORECASE)
"""Settings that give a former path, or a place to search."""
_NOT_IN_GAME = re.compile(r"(?:^|/)(?:Tests?/|[^/]*Editor[^/]*\.ini$)|(?:Tests?|\.spec)\.cpp$")


class PathInText(NamedTuple):
    path: str
    line: int
    name: str
    """The setting, or nothing in code."""
    says_table: bool
    """Whether the text around it says that it is a table's."""


def check_mentions(scope: Scope, outcome: Outcome, was_table: Callable[[str], bool] = lambda _: False) -> None:
    """Only broken paths are counted: one that is right says nothing about the data."""
    names = {short_name(package).lower() for package in scope.selected}
    for file, mention, (state, reason, _) in _doubtful_mentions(scope):
        path, file_name = mention.path, file.rpartition("/")[2]
        name = short_name(path)
        if mention.says_table or _TABLE_NAME.match(name) or name.lower() in names or was_table(package_of(path)):
            fault = reason.fault(state, reason.kind, mention.name or file_name)
            fault.details = {**fault.details, "field": fault.field}  # It opens the sentence, and is no table's field.
            about = f"{file_name} {mention.name} {reason.about}"
            outcome.report(replace(fault, file=file, line=mention.line, field=None, value=path, about=about))


@remembered
def _doubtful_mentions(scope: Scope) -> list[tuple[str, PathInText, Verdict]]:
    """Each path that is broken or cannot be judged, with its file. Only the files that have one are parsed."""
    project = scope.project
    mounts = re.compile(b"|".join(b"/%s/" % re.escape(name.encode()) for name in project.mounts.folders) + b"|/C?DT_")
    texts = {
        (file, part): decode_source(data)
        for part in (Part.CONFIG, Part.CODE)
        for file, data in project.inventory.texts(part).files.items()
        if (mounts.search(data) or b"Table'" in data or b"\0" in data[:4])
        and not _NOT_IN_GAME.search(file[len(project.site.folder) :])
    }
    as_path = partial(path_in_string, project)
    written = {place: {text: as_path(text) for text in _WRITTEN_PATH.findall(texts[place])} for place in texts}
    paths = list({path for found in written.values() for path in found.values()} - {"None"})
    verdicts = dict(zip(paths, finder_of(scope).verdicts(paths), strict=True))
    mentions = []
    for (file, part), found in written.items():
        doubtful = {text: path for text, path in found.items() if path != "None" and verdicts[path].reason.kind}
        read = _in_code if part is Part.CODE else _in_config
        for mention in read(project.inventory.texts(part).files[file]) if doubtful else ():
            if path := doubtful.get(mention.path):
                mentions.append((file, mention._replace(path=path), verdicts[path]))
    return mentions


def _in_code(source: bytes) -> Iterator[PathInText]:
    lines = decode_source(source).split("\n")
    for literal in read_literals(source):
        if literal.is_string and not literal.is_operand and not _NOT_LOADING.search(literal.call):
            for path in _WRITTEN_PATH.findall(literal.text):
                statement = "".join(lines[max(literal.line - 3, 0) : literal.line]).partition(path)[0]
                says_table = _TABLE_TYPE.search(re.split("[;{}]", statement)[-1])
                yield PathInText(path, literal.line, "", bool(says_table))


def _in_config(data: bytes) -> Iterator[PathInText]:
    for setting in read_config(data).in_effect():
        for match in () if _NOT_LOADED.search(setting.key) else _WRITTEN_PATH.finditer(setting.value):
            before = setting.key + setting.value[: match.start()]
            yield PathInText(match[0], setting.line, setting.key, bool(_TABLE_SETTING.search(before)))
