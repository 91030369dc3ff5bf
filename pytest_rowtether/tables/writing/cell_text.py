"""Spells a value as the engine reads it in a CSV cell, such as `((Item="Ore",Count=2))`."""

from decimal import Decimal

from pytest_rowtether.tables.writing.columns import TEXT_MACRO, is_untyped
from pytest_rowtether.unreal.syntax import quote
from pytest_rowtether.unreal.values import STRUCT_TYPE, UNTYPED, FieldType, Kind, Pairs, Value

TAG_CONTAINER = "GameplayTagContainer"


def cell_text(value: Value, type: FieldType, for_people: bool = False) -> str:
    """`for_people` names a Blueprint struct's members without their suffixes, which old engines need."""
    if isinstance(value, str) and (for_people or type.kind is not Kind.TAG):
        return value
    return _item(value, type, for_people)


def _item(value: Value, type: FieldType, for_people: bool) -> str:
    if isinstance(value, str):
        return _word(value, type, for_people)
    if isinstance(value, float):  # Inside parentheses the engine stops at an exponent.
        return f"{Decimal(repr(value)):f}" if "e" in repr(value) else repr(value)
    if isinstance(value, dict):
        types = type.variant(value).members
        members = ((name, item, types.get(name, UNTYPED)) for name, item in value.items() if name != STRUCT_TYPE)
        items = (f"{_name(name, of, for_people)}={_item(item, of, for_people)}" for name, item, of in members)
        return f"{value.get(STRUCT_TYPE, '')}({','.join(items)})"
    element = type.element or UNTYPED
    if isinstance(value, list):
        elements = ",".join([_item(item, element, for_people) for item in value])
        if type.name == TAG_CONTAINER and not for_people:
            return f"(GameplayTags=({elements}))" if value else "(GameplayTags=)"
        return f"({elements})"
    if isinstance(value, Pairs):
        key_type = type.key or UNTYPED
        items = (f"({_item(k, key_type, for_people)},{_item(v, element, for_people)})" for k, v in value.entries)
        return f"({','.join(items)})"
    return str(value)


def _word(word: str, type: FieldType, for_people: bool) -> str:
    if type.kind is Kind.TAG and not for_people:
        return f"(TagName={quote(word)})"
    is_macro = type.kind is Kind.TEXT and TEXT_MACRO.fullmatch(word)
    is_identifier = (type.kind is Kind.ENUM or type.variants) and word.isidentifier()
    return word if is_macro or is_identifier or (is_untyped(type) and word.startswith("(")) else quote(word)


def _name(name: str, type: FieldType, for_people: bool) -> str:
    name = name if for_people else type.stored_name or name
    return quote(name) if not set(name).isdisjoint('(),="') else name
