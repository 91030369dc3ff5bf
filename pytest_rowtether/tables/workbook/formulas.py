"""Finds the formulas that have no stored value, which the workbook library gives as empty cells or as zeros."""

import posixpath
import re
from collections.abc import Iterator
from xml.etree import ElementTree
from zipfile import ZipFile

_NO_VALUE_AFTER_FORMULA = rb"f(?:(?<=[/:]f)\s*>|(?<=[<:]f)(?:\s[^<>]*)?/>)(?!<v>(?!%s<)[^<])"
"""It saves parsing a sheet in which every formula is plainly followed by a value, other than the one filled in."""
_CELL = re.compile(r"([A-Z]+)([0-9]+)")
_RANGE = re.compile(f"{_CELL.pattern}:{_CELL.pattern}")

Position = tuple[int, int]
"""A row and a column, from zero."""


def uncalculated_cells(archive: ZipFile, sheet: str) -> Iterator[tuple[Position, Position]]:
    """The first and last cell that each such formula fills.

    A script that writes a workbook cannot calculate. It stores nothing, or a zero, and asks for a calculation on load.
    """
    book_part = next(part for type, part in _related(archive, "").values() if type.endswith("/officeDocument"))
    book = ElementTree.fromstring(archive.read(book_part))
    entry = next(each for each in book.iterfind("{*}sheets/{*}sheet") if each.get("name") == sheet)
    _, part = _related(archive, book_part)[next(value for key, value in entry.items() if key.endswith("}id"))]
    is_pending = any(each.get("fullCalcOnLoad") in ("1", "true") for each in book.iterfind("{*}calcPr"))
    if not re.search(_NO_VALUE_AFTER_FORMULA % (b"0" if is_pending else b""), archive.read(part)):
        return
    row = -1
    for _, element in ElementTree.iterparse(archive.open(part)):
        if element.tag.endswith("}row"):
            row = int(element.get("r", row + 2)) - 1
            yield from _uncalculated_in(element, row, is_pending)
            element.clear()


def _uncalculated_in(cells: ElementTree.Element, row: int, is_pending: bool) -> Iterator[tuple[Position, Position]]:
    namespace = cells.tag.removesuffix("row")
    for index, cell in enumerate(cells):
        formula = cell.find(f"{namespace}f")
        if formula is None:
            continue
        value = cell.findtext(f"{namespace}v")
        is_stored = value not in (None, "", "0") if is_pending else value or (value == "" and cell.get("t") == "str")
        if is_stored or cell.find(f"{namespace}is") is not None:
            continue
        if formula.get("t") == "array" and (area := _RANGE.fullmatch(formula.get("ref", ""))):
            yield (int(area[2]) - 1, _column(area[1])), (int(area[4]) - 1, _column(area[3]))
        else:
            named = _CELL.fullmatch(cell.get("r", ""))
            position = row, _column(named[1]) if named else index
            yield position, position


def _column(letters: str) -> int:
    return sum((ord(letter) - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters))) - 1


def _related(archive: ZipFile, part: str) -> dict[str, tuple[str, str]]:
    """The type and path of each part that a part refers to, by its id."""
    folder, name = posixpath.split(part)
    links = ElementTree.fromstring(archive.read(posixpath.join(folder, "_rels", f"{name}.rels")))
    paths = (posixpath.normpath(posixpath.join("/", folder, link.get("Target", ""))).lstrip("/") for link in links)
    return {link.get("Id", ""): (link.get("Type", ""), path) for link, path in zip(links, paths, strict=True)}
