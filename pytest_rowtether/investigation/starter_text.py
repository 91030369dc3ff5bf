"""Writes a first profile as commented YAML. Every indented comment is a line that can be switched on."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from pytest_rowtether.investigation.starter import MOST_ENTRIES, Starter
from pytest_rowtether.investigation.suggestions import Suggestion
from pytest_rowtether.investigation.wording import evidence
from pytest_rowtether.spelling import count_of
from pytest_rowtether.unreal.paths import package_of

_PLAIN = re.compile(r"(?!(?i:null|true|false|yes|no|on|off|y|n)$)[A-Za-z/$][\w/.-]*", re.ASCII)
_MOST_LEFT_OUT = 20

_HEAD = """\
# What `rowtether check` and pytest review. After an edit, `rowtether validate` checks this file.
# For completion in an editor, `rowtether init --schema` prints its JSON Schema.
schemaVersion: 2
"""
_TABLES = "# The tables to review. Add new ones here, or use a glob such as /Game/Data/**."
_ALL_TABLES = "# Unless tablePaths names some, every table asset is reviewed, and all that sources gives."
_SOURCES = "# Text files that have no asset, each under a path for rules to call it by. Remove any that is no table."
_RULES = """\
# Column rules say which fields name rows of which table. Row handles are checked without one.
# Those below are guesses, by how many of a field's values are row names, and none is in force.
# Where one is right, delete the "# " from each of its lines. `nullable` lets the field be empty.
rules:"""
_GAME_RULES = """\
# Game rules hold rows to your design. These are examples, switched on in the same way.
# Add `conditions`, written like `checks`, to apply one to some rows only.
# `rowtether inspect TABLE` lists each field with the operators that fit it.
gameRules:"""


def write_profile(starter: Starter) -> str:
    return "".join(f"{line}\n" for line in _lines(starter))


def _lines(starter: Starter) -> Iterator[str]:
    yield _HEAD
    listed = 0 < len(starter.tables) <= MOST_ENTRIES
    entries = starter.tables if listed else []
    yield from (_TABLES if listed else _ALL_TABLES, "tablePaths:", *(f"  - {_yaml(entry)}" for entry in entries))
    if starter.left_out:
        yield f"\n# Left out, and so NOT reviewed: {count_of(len(starter.left_out), 'file')} that may hold a table."
        yield from (f"#   {_printable(sentence)}" for sentence in starter.left_out[:_MOST_LEFT_OUT])
    if starter.sources:
        yield f"\n{_SOURCES}\nsources:"
        yield from (f"  {_yaml(package)}: {_yaml(file)}" for package, file in starter.sources.items())
    yield f"\n{_RULES}"
    for suggestion in starter.suggestions:
        yield from _switched_off(_column_rule(suggestion), evidence(suggestion))
    yield f"{'' if starter.suggestions else chr(10)}{_GAME_RULES}"
    for rule in starter.examples:
        yield from _switched_off(rule.model_dump(exclude_defaults=True))


def _column_rule(suggestion: Suggestion) -> dict[str, Any]:
    targets = [package_of(target) for target in suggestion.targets]
    rule = {
        "tablePath": package_of(suggestion.table_path),
        "propertyPath": suggestion.field,
        **({"targetTablePaths": targets} if len(targets) > 1 else {"targetTablePath": targets[0]}),
        "nullable": suggestion.nullable,
        "emptyValues": suggestion.empty_values,
        "split": suggestion.split,
        "extract": suggestion.extract,
    }
    return {key: value for key, value in rule.items() if value}


def _switched_off(rule: Mapping[str, Any], remark: str = "") -> Iterator[str]:
    for index, (key, value) in enumerate(rule.items()):
        comment = f"  # {_printable(remark)}" if key.startswith("targetTable") else ""
        yield f"  # {' ' if index else '-'} {key}: {_yaml(value)}{comment}"
    yield ""


def _yaml(value: Any) -> str:
    """On one line, whatever it holds, since a second line would not be commented out."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {_yaml(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_yaml, value)) + "]"
    is_plain = isinstance(value, str) and _PLAIN.fullmatch(value)
    return value if is_plain else _printable(json.dumps(value, ensure_ascii=False))


def _printable(text: str) -> str:
    """Python's escapes are YAML's too."""
    return "".join(character if character.isprintable() else ascii(character)[1:-1] for character in text)
