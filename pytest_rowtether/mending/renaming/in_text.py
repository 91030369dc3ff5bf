"""Renames a row in one file of code or config."""

import codecs
import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.facts.config import Setting, read_config
from pytest_rowtether.mending.edit import Edit
from pytest_rowtether.mending.renaming.names import Names
from pytest_rowtether.references.mentions.in_config import mentions_in_setting
from pytest_rowtether.references.words import is_integer
from pytest_rowtether.results.use import Use
from pytest_rowtether.tables.text.editing.part import Part
from pytest_rowtether.unreal.encoding import without_utf16

_WIDE = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
_QUOTES = (b'"', b"'", b"`")
_TOKEN = re.compile(
    rb'//[^\r\n]*|(?:"(?P<quoted>(?:[^"\\]|\\.)*+)"'
    rb'|(?P<bare>(?:(?!//)[^\s(),="\\]|[ \t]++(?=[^\s(),="\\/]))++))(?P<is_name>\s*=)?'
)
"""In a setting's value: a comment, a string or a bare word. With `is_name`, it is the name of a member."""


class TextFile:
    """Its positions are those of `Use.span`."""

    def __init__(self, file: str, data: bytes, names: Names) -> None:
        """Raises Unavailable if an edit would change other bytes too."""
        self._file, self._before, self._names = file, data, names
        self._text = without_utf16(data)
        if self._encoded(self._text) != data:
            raise Unavailable("it is not valid UTF-16; save it as UTF-8")
        self._changes: dict[tuple[int, int], str] = {}

    def rename_literal(self, use: Use) -> bool:
        """Whether it was found. It is not if it is spelled with escapes, or in several pieces."""
        names = self._names
        if use.span is None or not names.is_old(self._text[slice(*use.span)].decode(errors="replace")):
            return False
        is_number = is_integer(names.old) and not self._text.endswith((*_QUOTES, b'"('), 0, use.span[0])
        if is_number and not (is_integer(names.new) and names.new == str(int(names.new))):
            raise names.misfit(f"{use.file}:{use.line}", "the code has a number there")
        if re.search(r"[\\`]|\$\{", names.new):
            raise names.misfit(f"{use.file}:{use.line}", "it would need an escape")
        self._changes[use.span] = names.new
        return True

    @cached_property
    def settings(self) -> list[Setting]:
        return read_config(self._before).settings

    def rename_in_setting(self, setting: Setting, uses: Sequence[Use], has_row: Callable[[str], bool]) -> bool:
        """Whether they were found. `has_row` says whether a handle into a package reaches the row."""
        named = [each for each in mentions_in_setting(self._file, setting) if self._names.is_old(each.value)]
        fields, spans = {use.field for use in uses}, list(self._spans(setting))
        if len(spans) != len(named):
            return False
        for mention, (span, is_quoted) in zip(named, spans, strict=True):
            if mention.field in fields and (not mention.in_table or has_row(mention.in_table)):
                value = Part('""' if is_quoted else self._names.old)
                value.set(self._names.new)
                self._changes[span] = value.written[1:-1] if is_quoted else value.written
        return True

    def _spans(self, setting: Setting) -> Iterator[tuple[tuple[int, int], bool]]:
        """Where the old name is a whole value in the lines of a setting, and whether it is in quotes there."""
        lines = self._text.splitlines(keepends=True)
        last = next(
            (at for at in range(setting.line - 1, len(lines)) if not lines[at].rstrip(b"\r\n").endswith(b"\\")),
            len(lines),
        )
        start, end = (sum(map(len, lines[:count])) for count in (setting.line - 1, last + 1))
        for token in _TOKEN.finditer(self._text, self._text.find(b"=", start) + 1, end):
            group = "quoted" if token["quoted"] is not None else "bare"
            if token[group] and not token["is_name"] and self._names.is_old(token[group].decode(errors="replace")):
                yield token.span(group), group == "quoted"

    def edit(self) -> Edit:
        self._names.check_encodable(self._file, self._text.decode(errors="ignore").encode() != self._text)
        text = bytearray(self._text)
        for (start, end), written in sorted(self._changes.items(), reverse=True):
            text[start:end] = written.encode()
        return Edit(self._file, self._before, self._encoded(bytes(text)))

    def _encoded(self, text: bytes) -> bytes:
        mark = self._before[:2]
        return mark + text.decode().encode(_WIDE[mark]) if mark in _WIDE else text
