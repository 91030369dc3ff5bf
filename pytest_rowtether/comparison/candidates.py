"""Reads the files whose import is to be previewed: text, or the sheets of a workbook."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from os import PathLike, fspath
from pathlib import Path

from pytest_rowtether.errors import Unavailable, UsageError
from pytest_rowtether.files.lfs import POINTER_BYTES, NotFetched, parse_pointer
from pytest_rowtether.files.reader import open_file
from pytest_rowtether.files.tree import suffix
from pytest_rowtether.project.sources import Source
from pytest_rowtether.spelling import listing
from pytest_rowtether.tables import workbook
from pytest_rowtether.workspace import Workspace


def parse_candidates(workspace: Workspace, arguments: Sequence[str]) -> tuple[dict[str, str], list[str]]:
    """The files by table, and notes on the sheets that were left out. An argument is `TABLE=FILE`, or a workbook."""
    files: dict[str, str] = {}
    notes: list[str] = []
    for argument in arguments:
        name, _, file = argument.partition("=")
        book, sheet = workbook.split_sheet(argument)
        if suffix(book) in workbook.SUFFIXES and (not file or Path(book).is_file()):
            with _reading(book):
                pairs, others = _sheets_by_table(workspace, book, sheet)
            notes += [f"These sheets of {book} name no table, and were not read: {listing(others)}."] if others else []
        elif name and file:
            pairs = [(name, file)]
        else:
            raise UsageError(f'--candidate takes TABLE=FILE or a workbook, not "{argument}"')
        for name, file in pairs:
            if name in files:
                raise UsageError(f"--candidate names {name} twice")
            files[name] = file
    return files, notes


def _sheets_by_table(workspace: Workspace, file: str, only: str) -> tuple[list[tuple[str, str]], list[str]]:
    """Each table with its `FILE#SHEET`, and the other sheets. One that looks like a table must be one."""
    from pytest_rowtether.tables.workbook.sheets import holds_table, sheet_named

    book, pairs, others = workspace.loader.workbook(_read(file)), [], []
    for sheet in [sheet_named(book, only)] if only else book.sheets:
        try:
            pairs.append((workspace.find_table(book.exported_tables.get(sheet, sheet.strip())), f"{file}#{sheet}"))
        except UsageError as error:
            if sheet not in book.hidden and holds_table(book, sheet):
                remedy = f'Name the sheet after its table, hide it, or give --candidate "TABLE={file}#{sheet}".'
                raise UsageError(f'The sheet "{sheet}" of {file} matches no one table. {error}\n{remedy}') from None
            others.append(sheet)
    if not pairs:
        raise UsageError(f"No sheet of {file} is named after a table. Give --candidate TABLE={file}#SHEET")
    return pairs, others


def read_candidates(workspace: Workspace, files: Mapping[str, str | PathLike[str]]) -> dict[str, Source]:
    """By package. `files` are by a table's path or short name. A workbook's may end in `#SHEET`."""
    candidates, formats = {}, [*workspace.loader.formats, *workbook.SUFFIXES]
    contents: dict[str, bytes] = {}
    for name, given in files.items():
        package, (file, sheet) = workspace.find_table(name), workbook.split_sheet(fspath(given))
        if package in candidates:
            raise UsageError(f"The candidates name {package} twice")
        if suffix(file) not in formats and Path(file).is_file():
            raise UsageError(f"A candidate is a text file to import or a workbook ({', '.join(formats)}), not {file}")
        with _reading(file):
            contents[file] = contents.get(file) or _read(file)
        candidates[package] = Source(Path(file).as_posix(), contents[file], sheet)
    return candidates


def _read(file: str) -> bytes:
    with open_file(file) as reader:
        data = reader.read_all()
    if pointer := parse_pointer(data[:POINTER_BYTES]):
        raise NotFetched(pointer.oid)
    return data


@contextmanager
def _reading(file: str) -> Iterator[None]:
    try:
        yield
    except Unavailable as error:
        raise UsageError(f"The candidate {file} is unavailable: {error}") from None
