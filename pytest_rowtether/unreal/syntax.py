"""Unreal's text syntax for compound values, such as `((Item="Ore",Count=2),(Item=Wood))`.

The grammar depends on punctuation alone. So the parser reads a cell's *shape*, the cell with all else removed, and
the few shapes of a column are parsed once each however many rows share them.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from pytest_rowtether import limits
from pytest_rowtether.unreal.values import Pairs, Unknown, Value

PUNCTUATION = b'(),="'
_OPEN, _CLOSE, _COMMA, _EQUALS, _QUOTE = PUNCTUATION
_MISLEADING_ESCAPE = re.compile(rb'\\[\\"]')

UNKNOWN = "\ufdd0"
"""Starts the text of an unknown value. Unicode keeps this noncharacter for a program's own use."""

NOT_COMPOUND = "it is not in parentheses, as a list or struct must be"
TRAILING_TEXT = "text follows its closing parenthesis"


class Item(NamedTuple):
    """One `Name=Value` or `Value`, by the places in the shape of the marks around it."""

    before_name: int
    before_value: int
    after: int
    runs_on: bool = False
    """It has a second `=`, so a comma is missing and it has swallowed a member."""


class Malformed(ValueError):
    """The text is no compound value. The message says why."""


def hide_escapes(text: bytes) -> bytes:
    """Blank the escapes that could pass for the end of a string, and keep every offset."""
    return _MISLEADING_ESCAPE.sub(b"__", text) if b"\\" in text else text


def parse_shape(shape: bytes) -> list[Item]:
    """The items of the outermost parentheses. What is nested in them is checked, and is left whole."""
    if not shape.startswith(b"("):
        raise Malformed(NOT_COMPOUND)
    items: list[Item] = []
    depth = before_name = before_value = 0
    quoted = runs_on = False
    for place, mark in enumerate(shape):
        if mark == _QUOTE:
            if not quoted and shape[place - 1] == _QUOTE:
                raise Malformed("two quoted strings have no comma between them")
            quoted = not quoted
        elif quoted:
            continue
        elif mark == _OPEN:
            depth += 1
            if depth > limits.NESTING:
                raise Malformed(f"it is nested more than {limits.NESTING} deep")
        elif depth > 1:
            depth -= mark == _CLOSE
        elif mark == _EQUALS:
            runs_on = before_value != before_name
            before_value = before_value if runs_on else place
        else:
            items.append(Item(before_name, before_value, place, runs_on))
            before_name, before_value, runs_on = place, place, False
            if mark == _CLOSE:
                if place != len(shape) - 1:
                    raise Malformed(TRAILING_TEXT)
                return items
    raise Malformed("a quote is never closed" if quoted else "a parenthesis is never closed")


def split(text: str) -> list[tuple[str, str]]:
    """The name, if any, and the still quoted value of each item of one cell."""
    cell = text.strip().encode(errors="replace")
    places = [place for place, byte in enumerate(hide_escapes(cell)) if byte in PUNCTUATION]
    items = parse_shape(bytes(cell[place] for place in places))
    if places[0] != 0 or places[-1] != len(cell) - 1:
        raise Malformed(NOT_COMPOUND if places[0] else TRAILING_TEXT)

    def between(left: int, right: int) -> str:
        return cell[places[left] + 1 : places[right]].decode().strip()

    pairs = [(unquote(between(name, value)), between(value, after)) for name, value, after, _ in items]
    return pairs[:-1] if pairs[-1] == ("", "") else pairs


_ESCAPES = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r", "\t": "\\t"}
_UNESCAPES = {escape: character for character, escape in _ESCAPES.items()} | {"\\'": "'"}
_ESCAPE = re.compile(r"\\.")
_NEEDS_ESCAPE = re.compile(r'[\\"\n\r\t]')


def quote(text: str) -> str:
    if _NEEDS_ESCAPE.search(text):
        text = _NEEDS_ESCAPE.sub(lambda match: _ESCAPES[match[0]], text)
    return f'"{text}"'


def unescape(text: str) -> str:
    return _ESCAPE.sub(lambda match: _UNESCAPES.get(match[0], match[0]), text)


def unquote(text: str) -> str:
    return unescape(text[1:-1]) if len(text) > 1 and text[0] == text[-1] == '"' else text


@lru_cache(maxsize=4096)
def _member_name(name: str) -> str:
    return name if name.isidentifier() else quote(name)


def write_cell(value: Value) -> str:
    """A value as a whole cell, where a string stands with no quotes."""
    if isinstance(value, str):
        return value
    if isinstance(value, Unknown):
        return f"{UNKNOWN}{value.cause}{UNKNOWN}{value.trace}"
    if isinstance(value, dict):
        members = [f"{_member_name(name)}={_write_item(item)}" for name, item in value.items() if item is not None]
        return "(" + ",".join(members) + ")"
    if isinstance(value, list):
        return "(" + ",".join([_write_item(item) for item in value]) + ")"
    if isinstance(value, Pairs):
        return "(" + ",".join([f"({_write_item(key)},{_write_item(item)})" for key, item in value.entries]) + ")"
    return repr(value)


def _write_item(value: "Value | None") -> str:
    if isinstance(value, str):
        return quote(value)
    if isinstance(value, (int, float)):
        return repr(value)
    if value is None:  # JSON's null
        return '""'
    return quote(write_cell(value)) if isinstance(value, Unknown) else write_cell(value)


def read_unknown(text: str) -> Unknown:
    cause, _, trace = text.removeprefix(UNKNOWN).partition(UNKNOWN)
    return Unknown(cause, trace)
