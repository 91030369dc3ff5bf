"""The settings of one of Unreal's `.ini` files."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from pytest_rowtether.unreal import syntax
from pytest_rowtether.unreal.encoding import as_text

_SETTING = re.compile(r"([-+.!@*]?)([^=]+)=(.*)")
_BEFORE_COMMENT = re.compile(r'(?:[^"/]+|"(?:[^"\\]|\\.)*+"?|/(?!/))*+')
_PARENTHESIS_OR_STRING = re.compile(r'[()]|"(?:[^"\\]|\\.)*+"?')
_LINE_END = re.compile(r"\r\n?|\n")


class Setting(NamedTuple):
    section: str
    key: str
    operator: str
    """`+` and `.` add to a list, `-` removes from it, and `!` clears it. With none, the last value is replaced."""
    value: str
    """As it is written, with any quotes."""
    line: int

    def members(self) -> dict[str, str]:
        """The unquoted members of a value such as `(Tag="A.B",DevComment="")`, by their names in lower case.

        As in the engine, what follows the struct is ignored. Raises `syntax.Malformed` if the value is no struct.
        """
        depth, end = 0, len(self.value)
        for mark in _PARENTHESIS_OR_STRING.finditer(self.value):
            depth += {"(": 1, ")": -1}.get(mark[0], 0)
            if not depth:
                end = mark.end()
                break
        return {name.lower(): syntax.unquote(value) for name, value in syntax.split(self.value[:end])}


@dataclass(frozen=True)
class Config:
    """Sections and keys are found in any letter case. To lay files over each other, join their `settings`."""

    settings: list[Setting]
    """Every line that sets something, in order."""

    def in_effect(self, section: str | None = None, key: str | None = None) -> list[Setting]:
        """The settings that no later line undoes, in order. `None` stands for any section, or any key."""
        sections = self._lines.values() if key is None else [self._lines.get(key.lower(), {})]
        lists = (
            lines for each in sections for lines in ([each.get(section.lower(), [])] if section else each.values())
        )
        return [self.settings[position] for position in sorted(each for lines in lists for each in self._kept(lines))]

    def with_lines_adding_up(self) -> "Config":
        """As the engine reads a file that is laid over no other, such as those in `Config/Tags`."""
        return Config([each._replace(operator=each.operator or "+") for each in self.settings])

    def _kept(self, positions: list[int]) -> Iterable[int]:
        items: dict[str, int] = {}
        for position in positions:
            setting = self.settings[position]
            if setting.operator == "!":
                items.clear()
            elif setting.operator == "-":
                items.pop(setting.value, None)
            elif setting.operator in ("", "+", "."):
                if items and not setting.operator:
                    items.popitem()
                items.setdefault(setting.value, position)
        return items.values()

    @cached_property
    def _lines(self) -> dict[str, dict[str, list[int]]]:
        """The positions among `settings`, by key and by section."""
        found: dict[str, dict[str, list[int]]] = {}
        for position, setting in enumerate(self.settings):
            found.setdefault(setting.key.lower(), {}).setdefault(setting.section.lower(), []).append(position)
        return found


def read_config(data: bytes) -> Config:
    """Like the engine, this passes over comments and over lines that set nothing."""
    section, settings = None, []
    for number, line in _lines(as_text(data)):
        if line.startswith("[") and line.endswith("]"):
            section = line[1:-1]
        elif section is not None and (match := _SETTING.fullmatch(line)):
            settings.append(Setting(section, match[2].strip(), match[1], match[3].strip(), number))
    return Config(settings)


def _lines(text: str) -> Iterator[tuple[int, str]]:
    """Each line that is no comment, with its number. A final backslash joins the next line to it."""
    parts: list[str] = []
    for number, line in enumerate([*_LINE_END.split(text), ""], 1):
        if not parts and line.lstrip().startswith(";"):
            continue
        if "//" in line and (code := _BEFORE_COMMENT.match(line)):
            line = code[0]
        parts.append(line.strip().rstrip("\\"))
        if not line.endswith("\\"):
            yield number - len(parts) + 1, " ".join(parts).strip()
            parts = []
