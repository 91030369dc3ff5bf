"""Finds the paths of tables in C++ and config that name no table."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from pytest_rowtether.facts.config import read_config
from pytest_rowtether.memo import remembered
from pytest_rowtether.project.code.index import CodeIndex, stored_with_code
from pytest_rowtether.project.inventory import Part
from pytest_rowtether.references.asset_paths import wording
from pytest_rowtether.references.asset_paths.cells import PATH, path_in_string
from pytest_rowtether.references.asset_paths.finder import finder_of
from pytest_rowtether.results.fault import Fix
from pytest_rowtether.results.review import State
from pytest_rowtether.rules.judgement import Reason
from pytest_rowtether.rules.outcome import Outcome
from pytest_rowtether.rules.subject import Scope
from pytest_rowtether.rules.verdicts import Verdict
from pytest_rowtether.unreal.encoding import without_utf16
from pytest_rowtether.unreal.paths import package_of, short_name

_WRITTEN_PATH = re.compile(rf"""(?<![^\s(,='"]){PATH}(?=[\s),'"\\]|$)""")
_TABLE_NAME = re.compile(r"C?DT_")
_TABLE_SETTING = re.compile(r"(?:table|tables|tablepath|tablelist)\W*$", re.IGNORECASE)
_NOT_LOADED = re.compile(r"Redirect|ToScan$", re.IGNORECASE)
"""Settings that give a former path, or a place to search."""
_EDITOR_CONFIG = re.compile(r"Editor[^/]*\.ini$")
_CLASS_WITH_NO_QUOTES = re.compile(r"(?:/Script/Engine\.)?\w+Table/\w+/[^']+")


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
    project, code = scope.project, scope.project.inventory.code
    mounts = b"|".join(b"/%s/" % re.escape(name.encode()) for name in project.mounts.folders)
    config = {file: without_utf16(data) for file, data in project.inventory.texts(Part.CONFIG).files.items()}
    written = _written_in(config, mounts) | _written_in_code(code, mounts)
    loaded = list(_loaded_as_tables(code))
    texts = {*(text for some in written.values() for text in some), *(mention.path for _, mention in loaded)}
    paths = {text: path for text in sorted(texts) if (path := path_in_string(project, text)) != "None"}
    verdicts = dict(zip(paths, finder_of(scope).verdicts(list(paths.values())), strict=True))
    for text in filter(_CLASS_WITH_NO_QUOTES.fullmatch, texts):
        paths[text], verdicts[text] = text, _lost_its_quotes(text)
    doubtful = {text for text, verdict in verdicts.items() if verdict.reason.kind}
    found = dict.fromkeys(loaded)
    for file in (file for file, some in written.items() if not doubtful.isdisjoint(some)):
        for mention in _in_config(config[file]) if file in config else _in_code(code, file):
            if (file, mention._replace(says_table=True)) not in found:
                found[file, mention] = None
    return [
        (file, each._replace(path=paths[each.path]), verdicts[each.path])
        for file, each in found
        if each.path in doubtful
    ]


def _written_in(files: Mapping[str, bytes], mounts: bytes) -> dict[str, list[str]]:
    """What looks like a path, in each file that may hold a table's. `mounts` is a pattern."""
    wanted = re.compile(mounts + b"|/C?DT_")
    return {
        file: _WRITTEN_PATH.findall(data.decode(errors="replace"))
        for file, data in files.items()
        if (wanted.search(data) or b"Table'" in data) and not _EDITOR_CONFIG.search(file)
    }


@stored_with_code
def _written_in_code(code: CodeIndex, mounts: bytes) -> dict[str, list[str]]:
    return _written_in(code.files, mounts)


def _lost_its_quotes(text: str) -> Verdict:
    """As in `/Script/Engine.DataTable/Game/DT_Boats`."""
    code = wording.MALFORMED
    return Verdict(State.FAIL, Reason(code.says, code.kind, text.lower(), fix=Fix(code.advice), details={"path": text}))


def _loaded_as_tables(code: CodeIndex) -> Iterator[tuple[str, PathInText]]:
    if code.files_matching(rb"LoadObject|FObjectFinder"):
        from pytest_rowtether.references.asset_paths.in_code import loaded_as_tables

        for text, file, _, line in loaded_as_tables(code):
            for path in _WRITTEN_PATH.findall(text) or [text]:
                yield file, PathInText(path, line, "", says_table=True)


@stored_with_code
def _in_code(code: CodeIndex, file: str) -> list[PathInText]:
    from pytest_rowtether.references.asset_paths.in_code import whole_strings

    return [
        PathInText(path, code.line(literal), "", is_typed or "Table'" in literal.node.text)
        for literal, is_typed in whole_strings(code, file, _WRITTEN_PATH)
        for path in _WRITTEN_PATH.findall(literal.node.text)
    ]


def _in_config(data: bytes) -> Iterator[PathInText]:
    for setting in read_config(data).in_effect():
        for match in () if _NOT_LOADED.search(setting.key) else _WRITTEN_PATH.finditer(setting.value):
            before = setting.key + setting.value[: match.start()]
            yield PathInText(match[0], setting.line, setting.key, bool(_TABLE_SETTING.search(before)))
