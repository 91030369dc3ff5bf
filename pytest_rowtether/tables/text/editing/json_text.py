"""The text of a JSON table, by row, member and element."""

import json
import re
from collections.abc import Mapping
from decimal import Decimal
from functools import cached_property

from pytest_rowtether import limits
from pytest_rowtether.errors import Unavailable
from pytest_rowtether.tables.text.editing.part import Inside, Part, assemble, split_compound
from pytest_rowtether.tables.text.editing.table_text import Row, TableText
from pytest_rowtether.tables.text.json_syntax import invalid_json
from pytest_rowtether.tables.text.sheet import Hints
from pytest_rowtether.unreal.paths import field_key

_SPACE = "[ \t\r\n]*"
_BEFORE_ELEMENT = re.compile(rf"[\[,]{_SPACE}(?!\]|[ \t\r\n])()")
_BEFORE_MEMBER = re.compile(rf'[{{,]{_SPACE}(("(?:[^"\\]|\\.)*+"){_SPACE}:{_SPACE})')
_ESCAPE = re.compile(r"\\u[dD][89abAB]..\\u....|\\u....|\\.")
_AFTER_VALUE = re.compile(_SPACE)


def _number(digits: str) -> tuple[Decimal]:
    """In a tuple, so that 1 does not equal true."""
    return (Decimal(digits),)


_DECODER = json.JSONDecoder(parse_float=_number, parse_int=_number, parse_constant=str, strict=False)


class JsonValue(Part):
    """A string that holds a list or struct in the engine's syntax has `items` too."""

    @property
    def text(self) -> str:
        return _DECODER.decode(self.written) if self.written.startswith('"') else self.written

    def set(self, text: str) -> None:
        """A character that the old value escapes, such as `\\/`, is escaped in the same way."""
        own = {_DECODER.decode(f'"{escape}"'): escape for escape in _ESCAPE.findall(self.written)}
        is_ascii = self.written.isascii() and not self.text.isascii()
        self.rewrite(
            '"' + "".join(own.get(each) or json.dumps(each, ensure_ascii=is_ascii)[1:-1] for each in text) + '"'
        )

    @cached_property
    def inside(self) -> Inside | None:
        return _split(self.written, JsonValue) if self.is_json else split_compound(self.text)

    @property
    def is_json(self) -> bool:
        return self.written.startswith(("{", "["))

    def equals(self, other: Part) -> bool:
        """A member's name counts too, since it may be a map's key."""
        if not isinstance(other, JsonValue):
            return super().equals(other)
        return self.name == other.name and (self.written == other.written or bool(self._value() == other._value()))

    def _value(self) -> object:
        return _DECODER.decode(self.written.replace("\r\n", "\n"))

    def _wrapped(self, inside: str) -> str:
        if self.is_json:
            return inside
        copy = JsonValue(self.written)
        if inside != self.text:
            copy.set(inside)
        return copy.written


class JsonRow(JsonValue, Row):
    @cached_property
    def cells(self) -> Mapping[str, Part]:
        return {field_key(item.name): item for item in self.items}

    @cached_property
    def members(self) -> Mapping[str, Part] | None:
        return None if self.is_ambiguous or len(self.cells) < len(self.items) else self.cells


class JsonText(TableText):
    delimiter = ","

    def __init__(self, data: bytes, hints: Hints) -> None:
        super().__init__(data, "JSON")
        try:
            rows = _DECODER.decode(self.written)
        except json.JSONDecodeError as error:
            raise invalid_json(error) from None
        except (RecursionError, ArithmeticError):
            raise Unavailable(f"it is nested more than {limits.NESTING} deep, or holds too large a number") from None
        if not isinstance(rows, list) or not all(isinstance(row, dict) for row in rows):
            raise Unavailable("it is not an array of objects")
        self.inside = _split(self.written, JsonRow)
        key = field_key(hints.key_field or "Name")
        for row, values in zip(self.rows, rows, strict=True):
            name = next((value for member, value in values.items() if field_key(member) == key), "")
            row.name = name if isinstance(name, str) else str(name[0]) if isinstance(name, tuple) else ""

    def adopt(self, part: Part, source: TableText, replaced: Part | None) -> Part:
        assert isinstance(source, JsonText)
        copy = super().adopt(part, source, replaced)
        if source._indent and self._indent != source._indent and not copy.written.startswith('"'):
            steps = re.compile(rf"(?<=\n)(?:{source._indent})+")
            copy.rewrite(steps.sub(lambda run: self._indent * (len(run[0]) // len(source._indent)), copy.written))
        return copy

    @cached_property
    def _indent(self) -> str:
        return found[1] if (found := re.search(r"\n([ \t]+)", self.written)) else ""


def _split(text: str, kind: type[JsonValue]) -> Inside:
    """Takes apart an array or object that is known to be valid."""
    start = position = len(text) - len(text.lstrip())
    before = _BEFORE_MEMBER if text[start] == "{" else _BEFORE_ELEMENT
    found: list[tuple[Part, int]] = []
    while head := before.match(text, position):
        end = _DECODER.raw_decode(text, head.end())[1]
        found.append((kind(text[head.end() : end], _DECODER.decode(head[2]) if head[1] else "", head[1]), end))
        position = _skip_space(text, end)
    return assemble(text, found, start + 1, "," + text[start + 1 : _skip_space(text, start + 1)])


def _skip_space(text: str, position: int) -> int:
    space = _AFTER_VALUE.match(text, position)
    assert space is not None
    return space.end()
