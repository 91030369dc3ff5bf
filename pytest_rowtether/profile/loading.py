"""Validates a profile, and words its errors."""

import re
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from pytest_rowtether.errors import ProfileError
from pytest_rowtether.profile.consistency import Signatures, inconsistencies
from pytest_rowtether.profile.document import Document
from pytest_rowtether.profile.model import (
    TOO_DEEP,
    AssetTable,
    ColumnRule,
    Expression,
    Failure,
    GameRule,
    Location,
    Model,
    Problem,
    Profile,
    Waiver,
)
from pytest_rowtether.spelling import did_you_mean, shorten

_MOST_SHOWN = 20
_MOST_WORDED = 1000
_HOLDERS: dict[str, type[Model]] = {
    "rules": ColumnRule,
    "gameRules": GameRule,
    "waivers": Waiver,
    "assetTables": AssetTable,
}


def load_profile(document: Document, operators: Signatures, checks: Collection[str]) -> Profile:
    profile, problems = build_profile(document.content, operators, checks)
    if profile is None:
        raise ProfileError("\n".join(located(document, problems)))
    return profile


def located(document: Document | None, problems: Iterable[Problem]) -> list[str]:
    """Problems as `file:line: message`, in the order of the file."""
    if document is None:
        return [f"{_path(at) or 'profile'}: {message}" for at, message in problems]
    lines = sorted({(document.line(at), message) for at, message in problems})
    shown = [str(document.error(message, line)) for line, message in lines[:_MOST_SHOWN]]
    return shown + ([f"...and {len(lines) - _MOST_SHOWN} more."] if len(lines) > _MOST_SHOWN else [])


def build_profile(content: Any, operators: Signatures, checks: Collection[str]) -> tuple[Profile | None, list[Problem]]:
    try:
        profile = Profile.model_validate(content)
    except ValidationError as error:
        return None, _shape_problems(error.errors(include_url=False)[:_MOST_WORDED])
    problems = list(inconsistencies(profile, operators, checks))
    return (None if problems else profile), problems


def _path(at: Location) -> str:
    return "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in at).lstrip(".")


def _shape_problems(details: list[ErrorDetails]) -> list[Problem]:
    """A misspelt key is reported once, not also as a missing one."""
    misspelt = {detail["loc"][:-1] for detail in details if detail["type"] == "extra_forbidden"}
    return [_problem(detail) for detail in details if detail["type"] != "missing" or detail["loc"][:-1] not in misspelt]


def _problem(detail: ErrorDetails) -> Problem:
    at, kind = detail["loc"], detail["type"]
    if at[-1:] == ("[key]",):  # Pydantic's last step where the fault is in a mapping's key.
        return at[:-1], f'a key of "{at[-3]}" {_expectation(detail)}'
    if kind == "extra_forbidden":
        return at, _unknown_key(at)
    if detail["msg"].startswith("Recursion error"):
        return at, TOO_DEEP
    if kind == "model_type":
        return at, f"{_path(at) or 'the profile'} should be a mapping of keys to values."
    if "value" in at[2:]:  # Pydantic adds a step, and an error, for each type that it tried.
        return at[: at.index("value") + 1], '"value" should be text, a number, or a list of these.'
    if "requiredRows" in at[2:]:
        return at[:3], '"requiredRows" should be a list of names, or the path or name of an enum.'
    key = next((step for step in reversed(at) if isinstance(step, str)), "the profile")
    if kind == "missing" or (key == "reason" and kind == "string_pattern_mismatch"):
        return at, f'"{key}" is required.'
    if at[:1] == ("waivers",) and key != "only" and isinstance(detail["input"], str) and not detail["input"].strip():
        otherwise = "remove it for a waiver that never ends" if key == "expires" else 'write "*" to waive any'
        return at, f'"{key}" is blank. Fill it in, or {otherwise}.'
    return at, f'"{shorten(key)}": {_expectation(detail)}'


def _unknown_key(at: Location) -> str:
    holder = Profile if len(at) == 1 else _HOLDERS[str(at[0])] if len(at) == 3 else Expression
    holder = Failure if at[0] == "waivers" and len(at) > 3 else holder
    known = [field.alias or name for name, field in holder.model_fields.items()]
    return f'unknown key "{shorten(str(at[-1]))}".{_hint(str(at[-1]), known)}'


def _hint(word: str, known: Sequence[str]) -> str:
    return did_you_mean(word, known) or f" The keys here are {', '.join(known)}."


def _expectation(detail: ErrorDetails) -> str:
    kind, given = detail["type"], detail["input"]
    expected = detail["msg"].removeprefix("Input ").replace(" after validation", "").partition(", unable")[0]
    if kind.startswith("date_"):
        expected = "should be a date written as YYYY-MM-DD"
    expected = expected[0].lower() + expected[1:]
    if not isinstance(given, str):
        return f"{expected}."
    choices = re.findall(r"'(\w+)'", expected) if kind == "literal_error" else []
    return f'{expected}, not "{shorten(given)}".{did_you_mean(given, choices)}'
