"""Fills in the templates that faults are worded by: "{file:basename} lacks {names:list}."."""

from collections.abc import Callable, Mapping
from functools import cache
from string import Formatter
from typing import Any

from pytest_rowtether.spelling import count_of, listing, quoted
from pytest_rowtether.unreal.paths import short_name

_FORMS: dict[str, Callable[..., str]] = {
    "": str,
    "quoted": quoted,
    "basename": lambda file: file.rpartition("/")[2],
    "short": short_name,
    "list": lambda names, most="8": listing(names, int(most)),  # {names:list 3}
    "count": count_of,  # {rows:count row}
    "number": "{:,}".format,
}


def fill(template: str, details: Mapping[str, Any], owner: object = None) -> str:
    """A name is looked up in `details`, and then among the attributes of `owner`. Values are never templates."""
    text = ""
    for literal, name, form, arguments in _parsed(template):
        text += literal
        if name:
            text += form(details[name] if name in details else getattr(owner, name), *arguments)
    return text


@cache
def _parsed(template: str) -> list[tuple[str, str | None, Callable[..., str], list[str]]]:
    parts = []
    for literal, name, spec, _ in Formatter().parse(template):
        form, *arguments = (spec or "").split(" ", 1)
        parts.append((literal, name, _FORMS[form], arguments))
    return parts
