"""Spells a value as the engine's JSON export does."""

import re
from collections.abc import Mapping
from functools import partial
from json.encoder import encode_basestring

from pytest_rowtether.tables.cells.decoding import EXACT_INTEGERS
from pytest_rowtether.tables.writing.cell_text import TAG_CONTAINER, cell_text
from pytest_rowtether.tables.writing.columns import is_untyped, untyped_parts
from pytest_rowtether.unreal.values import UNTYPED, FieldType, Kind, Pairs, Value

PLAIN_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,14}|-?(?:0|[1-9][0-9]{0,8})\.[0-9]{0,5}[1-9]")
"""With no type, only what reads the same as a number and as a string is a number: not `005`, nor `1.10`."""
_TRUTHS = {"True": "true", "False": "false"}
_TAGS = FieldType(Kind.ARRAY, element=FieldType(Kind.TAG))


def json_text(value: Value, type: FieldType, references: Mapping[str, str], margin: str = "\n\t\t") -> str:
    """`references` are as in `StoredTable`. `margin` is the line break and the tabs before the value's first line."""
    if isinstance(value, str) and is_untyped(type):
        value = untyped_parts(value)
    return _spelled(value, type, references, margin)


def _spelled(value: Value, type: FieldType, references: Mapping[str, str], margin: str) -> str:
    inner = margin + "\t"
    if isinstance(value, str):
        if type.kind is Kind.TAG:
            return f'{{{inner}"TagName": {encode_basestring(value)}{margin}}}'
        if is_untyped(type) and (value in _TRUTHS or PLAIN_NUMBER.fullmatch(value)):
            return _TRUTHS.get(value, value)
        return encode_basestring(references.get(value.lower(), value) if type.kind is Kind.OBJECT else value)
    if type.variants:  # An InstancedStruct has no members of its own for an object to fill.
        return encode_basestring(cell_text(value, type))
    spell = partial(_spelled if is_untyped(type) else json_text, references=references, margin=inner)
    if isinstance(value, dict):
        members = [(name, spell(item, type.members.get(name, UNTYPED))) for name, item in value.items()]
    elif isinstance(value, Pairs):
        keys, element = type.key or UNTYPED, type.element or UNTYPED
        members = [(cell_text(key, keys), spell(item, element)) for key, item in value.entries]
    elif not isinstance(value, list):
        return _number(value)
    elif type.name == TAG_CONTAINER:
        members = [("GameplayTags", spell(value, _TAGS)), ("ParentTags", spell(_parents(value), _TAGS))]
    else:
        return _enclosed("[]", [spell(item, type.element or UNTYPED) for item in value], margin)
    return _enclosed("{}", [f"{encode_basestring(name)}: {item}" for name, item in members], margin)


def _number(value: Value) -> str:
    """The engine reads a JSON number as a double, so a larger integer goes in a string."""
    text = str(value)
    return f'"{text}"' if isinstance(value, int) and abs(value) > EXACT_INTEGERS else _TRUTHS.get(text, text)


def _parents(tags: list[Value]) -> list[Value]:
    """`A.B` and `A`, for `A.B.C`."""
    paths = [str(tag).split(".") for tag in tags]
    return list(dict.fromkeys(".".join(path[:end]) for path in paths for end in range(len(path) - 1, 0, -1)))


def _enclosed(brackets: str, items: list[str], margin: str) -> str:
    inner = margin + "\t"
    return brackets[0] + inner + f",{inner}".join(items) + margin + brackets[1] if items else brackets
