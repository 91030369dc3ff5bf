"""Guides to using the tools together. Each file holds a one-line description, a blank line, and the steps."""

from functools import cache
from importlib.resources import files
from typing import NamedTuple

_NAMES = ("DiagnoseRowTetherTables", "DesignRowTetherRules", "CompareRowTetherCSV", "ValidateRowTetherForRelease")


class Skill(NamedTuple):
    name: str
    description: str
    instructions: str


def ground_rules() -> str:
    """What holds whatever the task is."""
    return _read("ground-rules")


@cache
def skills() -> dict[str, Skill]:
    parts = {name: _read(name).partition("\n\n") for name in _NAMES}
    return {name: Skill(name, first, f"{steps}\n{ground_rules()}") for name, (first, _, steps) in parts.items()}


def _read(name: str) -> str:
    return files(__name__).joinpath(f"{name}.md").read_text(encoding="utf-8")
