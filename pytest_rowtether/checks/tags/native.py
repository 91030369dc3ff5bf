"""Finds the gameplay tags that C++ declares, with the engine's macros or with a game's own macros and functions."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from typing import NamedTuple

from pytest_rowtether.unreal import syntax
from pytest_rowtether.unreal.literals import Literal, decode_source, read_literals

_ENGINE_WAYS = r"UE_DEFINE_GAMEPLAY_TAG|AddNative\w*Tag|FNativeGameplayTag\b"
_DEFINITION = re.compile(r"^[ \t]*#[ \t]*define[ \t]+(\w+)\(([^()]*)\)((?:.*\\\r?\n)*.*)", re.MULTILINE)
_ARGUMENTS = r'\s*(\((?:[^()"]|"(?:[^"\\]|\\.)*+"|\((?:[^()"]|"(?:[^"\\]|\\.)*+")*+\))*+\))'
_PARAMETER = re.compile(r'"(?:[^"\\]|\\.)*+"|(?<!#)(#\s*)?\b(\w+)')
_WRAPPED = re.compile(r'\bTEXT\s*\(((?:\s*"(?:[^"\\]|\\.)*+")+)\s*\)')
"""With `TEXT` taken away, the parts of a name stand side by side and are joined."""
_ONLY_USES = re.compile(r"Request|UE_LOG|UPROPERTY|UFUNCTION|UPARAM|UCLASS|USTRUCT")
_TAG = re.compile(r"[^\s,'\"%{}/]+")
_BY_CONSTANT = re.compile(
    r"(?:AddNative\w*Tag\s*+\(|UE_DEFINE_GAMEPLAY_TAG\w*+\s*+\(\s*+\w++\s*+,)"
    r"(?:\s|\*|FName\s*+\(|\w++::)*+(\w++)\s*+[,)]"
)
_CONSTANT = re.compile(r'\b(?!TEXT\b|FName\b)(\w++)(?:[\s\[\]=({]|TEXT\b|FName\b){1,40}+"')
_MOST_LEVELS = 4


class NativeTags(NamedTuple):
    tags: set[str]
    prefixes: set[str]
    """Of tags that are put together as the game runs."""


class _Macro(NamedTuple):
    parameters: list[str]
    body: str

    def expand(self, call: str) -> str:
        """As the preprocessor would, as far as strings go. `call` is the arguments in their parentheses."""
        given: dict[str, str] = {}
        with suppress(syntax.Malformed):
            given = dict(zip(self.parameters, (value for _, value in syntax.split(call)), strict=False))

        def substitute(match: re.Match[str]) -> str:
            value = given.get(match[2] or "")
            return match[0] if value is None else syntax.quote(value) if match[1] else value

        return _PARAMETER.sub(substitute, self.body.replace("\\\r\n", " ").replace("\\\n", " "))


def native_tags(sources: Iterable[bytes]) -> NativeTags:
    """Any string in a file that declares tags may be one, since a game can pass it through its own functions."""
    texts = [decode_source(source) for source in sources]
    macros, declares = _own_macros(texts)
    found = NativeTags(set(), set())
    declaring = list(filter(declares.search, texts))
    own = (literal for text in declaring for literal in _literals(text, macros))
    for literal in chain(own, _constants(declaring, texts)):
        if not literal.is_string or _ONLY_USES.search(literal.call):
            continue
        start = _TAG.match(literal.text)
        if start and start[0].endswith(".") and literal.text[start.end() :][:1] in "%{":
            found.prefixes.add(start[0])
        elif start and start[0] == literal.text:
            found.tags.add(literal.text)
    return found


def _constants(declaring: list[str], texts: list[str]) -> Iterator[Literal]:
    """The values, in any file, of the constants that declarations give in place of a string."""
    names = {name for text in declaring for name in _BY_CONSTANT.findall(text)}
    for text in texts if names else ():
        if not names.isdisjoint(_CONSTANT.findall(text)):
            yield from (each for each in read_literals(text.encode(errors="replace")) if each.variable in names)


def _own_macros(texts: list[str]) -> tuple[dict[str, _Macro], re.Pattern[str]]:
    """The macros that lead to a declaration, and a pattern for every way to declare."""
    every = {
        name: _Macro([each.strip() for each in parameters.split(",")], body)
        for text in texts
        if "define" in text
        for name, parameters, body in _DEFINITION.findall(text)
    }
    own: dict[str, _Macro] = {}
    for _ in range(_MOST_LEVELS):
        declares = re.compile("|".join([_ENGINE_WAYS, *own]))
        own |= {name: macro for name, macro in every.items() if declares.search(macro.body)}
    return own, re.compile("|".join([_ENGINE_WAYS, *own]))


def _literals(text: str, macros: dict[str, _Macro]) -> Iterator[Literal]:
    if macros:
        call = re.compile(rf"\b({'|'.join(macros)}){_ARGUMENTS}")
        text = _DEFINITION.sub(lambda match: "" if match[1] in macros else match[0], text)
        for _ in range(_MOST_LEVELS):
            text = call.sub(lambda match: macros[match[1]].expand(match[2]), text)
        text = _WRAPPED.sub(r"\1", text)
    yield from read_literals(text.encode(errors="replace"))
