"""Validates a profile, and words its errors."""

from collections.abc import Iterable
from typing import Any

from pydantic import ValidationError

from pytest_rowtether.errors import ProfileError
from pytest_rowtether.profile.consistency import Problem, Signatures, inconsistencies
from pytest_rowtether.profile.document import Document
from pytest_rowtether.profile.model import (
    BUILT_IN_IDS,
    ColumnRule,
    Expression,
    GameRule,
    Location,
    Model,
    Profile,
    Waiver,
)
from pytest_rowtether.spelling import did_you_mean, shorten

_MOST_SHOWN = 20
_HOLDERS: dict[str, type[Model]] = {"rules": ColumnRule, "gameRules": GameRule, "waivers": Waiver}


def load_profile(document: Document, operators: Signatures) -> Profile:
    profile, problems = build_profile(document.content, operators)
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


def build_profile(content: Any, operators: Signatures) -> tuple[Profile | None, list[Problem]]:
    try:
        profile = Profile.model_validate(content)
    except ValidationError as error:
        details = error.errors(include_url=False)[:1000]
        misspelt = {detail["loc"][:-1] for detail in details if detail["type"] == "extra_forbidden"}
        # A misspelt key is reported once, not also as a missing one.
        return None, [
            _problem(detail) for detail in details if detail["type"] != "missing" or detail["loc"][:-1] not in misspelt
        ]
    problems = list(inconsistencies(profile, operators))
    return (None if problems else profile), problems


def _path(at: Location) -> str:
    return "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in at).lstrip(".")


def _problem(detail: Any) -> Problem:
    at: Location = tuple(step for step in detail["loc"] if not (isinstance(step, str) and "[" in step))
    key, given = next((step for step in reversed(at) if isinstance(step, str)), "the profile"), detail["input"]
    if detail["type"] == "extra_forbidden":
        holder = Profile if len(at) == 1 else _HOLDERS[str(at[0])] if len(at) == 3 else Expression
        known = [field.alias or name for name, field in holder.model_fields.items()]
        return (
            at,
            f'unknown key "{shorten(key)}".{did_you_mean(key, known) or " The keys here are " + ", ".join(known) + "."}',
        )
    if detail["type"] == "missing" or (key == "reason" and detail["type"] == "string_pattern_mismatch"):
        return at, f'"{key}" is required.'
    if detail["loc"][-1:] == ("[key]",):
        return at, f'unknown built-in check "{shorten(key)}".{did_you_mean(key, BUILT_IN_IDS)}'
    if detail["type"] == "model_type":
        return at, f"{_path(at) or 'the profile'} should be a mapping of keys to values."
    if key == "value":
        return at, '"value" should be text, a number, or a list of these.'
    expected = detail["msg"].removeprefix("Input ").replace(" after validation", "").partition(", unable")[0]
    found = f', not "{shorten(given)}"' if isinstance(given, str) else ""
    hint = did_you_mean(given, ["Error", "Warning", "Off"]) if detail["type"] == "literal_error" and found else ""
    return at, f'"{key}": {expected[0].lower()}{expected[1:]}{found}.{hint}'
