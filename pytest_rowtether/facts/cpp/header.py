"""Reads the `USTRUCT`s, `UENUM`s and `UCLASS`es of a file, as the engine's header tool sees them.

A declaration that cannot be followed spoils nothing around it.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from pytest_rowtether.facts.cpp.defaults import constructors_of, expression
from pytest_rowtether.facts.cpp.expressions import Expressions, qualified_name
from pytest_rowtether.facts.cpp.nodes import Function
from pytest_rowtether.facts.cpp.statements import declarator, type_head, without_specifiers
from pytest_rowtether.facts.cpp.tokens import STRING, WORD, Region, Token, spelled, split
from pytest_rowtether.unreal.cpp.declarations import (
    Class,
    CppType,
    Declaration,
    Enum,
    Enumerator,
    Expression,
    Header,
    Property,
    Struct,
    Unparsed,
)

_MARKERS = frozenset({"USTRUCT", "UENUM", "UCLASS", "UINTERFACE"})
_KEYWORDS = frozenset({"struct", "class", "enum", "namespace"})
_NOT_THE_TYPE = re.compile(r"const|mutable|volatile|class|struct|enum|typename|\w+_API|PRAGMA_\w+")


class _Unparsable(Exception):
    def __init__(self, token: Token) -> None:
        self.offset = token.start


def read_header(tokens: Sequence[Token], functions: Sequence[Function], data: bytes) -> Header:
    """The declarations have no `file` yet."""
    reader = _Reader(functions, data)
    if re.search(rb"U(?:STRUCT|ENUM|CLASS|INTERFACE)\b", data):
        reader.read(list(_runs(tokens)))
    return Header(reader.types, reader.classes, constructors_of(functions))


def _runs(tokens: Sequence[Token]) -> Iterator[list[Token]]:
    """The tokens of the file, and those of each bracket in it."""
    yield (seen := _seen(tokens))
    for token in seen:
        if token.text == "{}" or (token.inside and not token.end):
            yield from _runs(token.inside)


def _seen(tokens: Sequence[Token]) -> list[Token]:
    return [token for token in tokens if not (token.region and Region.UNSEEN in token.region)]


def _until(tokens: Sequence[Token], start: int, *ends: str) -> list[Token]:
    """From `start`. The semicolon of `UPROPERTY(...);` is common, and ends nothing."""
    start += start < len(tokens) and tokens[start].text == ";"
    return list(takewhile(lambda token: token.text not in ends, map(tokens.__getitem__, range(start, len(tokens)))))


class _Reader:
    def __init__(self, functions: Sequence[Function], data: bytes) -> None:
        self.types: dict[str, Declaration] = {}
        self.classes: dict[str, Class] = {}
        self._data, self._counted = data, (0, 1)
        self._aliases: dict[str, CppType] = {}
        self._traits: dict[str, frozenset[str]] = {}
        self._methods: dict[str, set[str]] = {}
        for function in (each for each in functions if each.scope and each.name):
            self._methods.setdefault(function.scope[-1], set()).add(function.name)

    def read(self, runs: list[list[Token]]) -> None:
        for run in runs:
            for at, token in enumerate(run):
                if token.text in ("using", "typedef"):
                    self._alias(_until(run, at, ";"))
                elif token.text == "TStructOpsTypeTraits":
                    self._read_traits(_until(run, at + 1, ";"))
        for run in runs:
            for at, token in enumerate(run[:-2]):
                if token.text in _MARKERS and run[at + 1].text == "()":
                    self._declaration(token.text, run[at + 1], _until(run, at + 2, ";", *_MARKERS))

    def _alias(self, statement: list[Token]) -> None:
        if statement[0].text == "using" and len(statement) > 3 and statement[2].text == "=":
            self._aliases[statement[1].text] = self._type(statement[3:])
        elif statement[0].text == "typedef" and len(statement) > 2:
            self._aliases[statement[-1].text] = self._type(statement[1:-1])

    def _read_traits(self, tokens: list[Token]) -> None:
        if tokens and tokens[0].text == "<>":
            flags = (flag for run in _runs(tokens[-1].inside) for flag in split(run, ",") if len(flag) == 3)
            names = (name.text for name, mark, value in flags if mark.text == "=" and value.text not in ("false", "0"))
            self._traits[spelled(tokens[0].inside)] = frozenset(names)

    def _declaration(self, marker: str, specifiers: Token, tokens: list[Token]) -> None:
        head = _until(tokens, 0, "{}")
        body = tokens[len(head)] if len(head) < len(tokens) else None
        keyword = next((at for at, token in enumerate(head) if token.text in _KEYWORDS), len(head))
        name, bases = type_head(head[keyword:])
        if marker in ("UCLASS", "UINTERFACE"):
            members = _seen(body.inside) if body else []
            marked = (at for at, token in enumerate(members) if token.text == "UPROPERTY")
            declared = (declarator(without_specifiers(_until(members, at + 2, ";"))) for at in marked)
            self.classes[name] = Class(name, "".join(bases[:1]), [each.name if each else "" for each in declared])
        elif name:
            named = next(token for token in reversed(head) if token.text == name.rpartition("::")[2])
            try:
                if body and head[keyword].text == "namespace":
                    body = next((token for token in body.inside if token.text == "{}"), None)
                if not (body and body.end):
                    raise _Unparsable(named)
                line = self._line(named.start)
                self.types[name] = (
                    self._enum(name, line, body, specifiers)
                    if marker == "UENUM"
                    else self._struct(name, line, body, bases)
                )
            except _Unparsable as error:
                self.types[name] = Unparsed(name, "", self._line(error.offset))

    def _struct(self, name: str, line: int, body: Token, bases: tuple[str, ...]) -> Struct:
        tokens = _seen(body.inside)
        if unclosed := next((token for token in tokens if token.text in ("()", "{}") and not token.end), None):
            raise _Unparsable(unclosed)
        properties = [
            self._property(tokens[at + 1], _until(tokens, at + 2, ";"))
            for at, token in enumerate(tokens[:-1])
            if token.text == "UPROPERTY"
        ]
        base = self._aliases.get(bases[0], CppType(bases[0])).name if bases else ""
        methods, traits = frozenset(self._methods.get(name, ())), self._traits.get(name, frozenset())
        return Struct(name, "", line, base, properties, methods, traits)

    def _property(self, marker: Token, tokens: list[Token]) -> Property:
        declared = declarator(without_specifiers(tokens))
        if declared is None or any(token.text == "UPROPERTY" for token in tokens):
            raise _Unparsable(marker)
        type, rest = self._type(declared.type), list(declared.rest)
        is_array = bool(rest) and rest[0].text == "[]"
        if [token.text for token in rest[:2]] == [":", "1"]:
            type, rest = CppType("bool"), rest[2:]
        value = rest[is_array:]
        is_assigned = len(value) > 1 and value[0].text == "="
        is_braced = len(value) == 1 and value[0].text == "{}"
        if not type.name or len(split(value, ",")) > 1 or (value and not is_assigned and not is_braced):
            raise _Unparsable(marker)
        initialiser = _expression(value[is_assigned:]) if value else None
        line, is_editor_only = self._line(tokens[0].start), Region.EDITOR in marker.region
        length = "".join(token.text for token in rest[0].inside) if is_array else ""
        return Property(declared.name, type, line, _specifiers(marker), initialiser, length, is_editor_only)

    def _type(self, written: Sequence[Token]) -> CppType:
        """It has no name if it cannot be followed."""
        tokens = [
            token for token in written if token.text not in ("*", "&") and not _NOT_THE_TYPE.fullmatch(token.text)
        ]
        tokens = tokens[1:] if tokens and tokens[0].text == "::" else tokens
        if not tokens or tokens[0].kind != WORD:
            return CppType("")
        name, _, end = qualified_name(tokens, 0)
        if name in ("unsigned", "signed", "long", "short"):
            name = "".join(token.text for token in tokens)
        elif end < len(tokens):
            return CppType("")
        if tokens[-1].text == "<>":
            found = CppType(name, tuple(map(self._type, split(tokens[-1].inside, ","))))
        else:
            found = self._aliases.get(name) or CppType(name)
        return found._replace(is_pointer=True) if any(token.text == "*" for token in written) else found

    def _enum(self, name: str, line: int, body: Token, specifiers: Token) -> Enum:
        found: list[Enumerator] = []
        for entry in filter(None, split(_seen(body.inside), ",")):
            metas = (_specifiers(entry[at + 1]) for at, token in enumerate(entry[:-1]) if token.text == "UMETA")
            meta, tokens = next(metas, dict[str, str]()), without_specifiers(entry)
            if not tokens or tokens[0].kind != WORD or (len(tokens) > 1 and tokens[1].text != "="):
                raise _Unparsable(body)
            previous = found[-1].value if found else -1
            value = _expression(tokens[2:]) if len(tokens) > 1 else None if previous is None else previous + 1
            number = value if isinstance(value, int) else None
            found.append(Enumerator(tokens[0].text, meta.get("displayname", ""), "hidden" in meta, number))
        is_open = "bitflags" in _specifiers(specifiers) or any(each.region != body.region for each in body.inside)
        return Enum(name, "", line, found, is_open)

    def _line(self, offset: int) -> int:
        start, line = self._counted if self._counted[0] <= offset else (0, 1)
        self._counted = offset, line + self._data.count(b"\n", start, offset)
        return self._counted[1]


def _expression(tokens: Sequence[Token]) -> Expression:
    return expression(Expressions(lambda *_: None).parse(tokens))


def _specifiers(bracket: Token) -> dict[str, str]:
    """Those of `(EditAnywhere, meta = (DisplayName = "Hit points"))`, metadata included, by name in lower case."""
    found = {}
    for name, *value in filter(None, split(bracket.inside, ",")):
        found[name.text.lower()] = "".join(each.value if each.kind == STRING else each.text for each in value[1:])
        if value and value[-1].text == "()":
            found |= _specifiers(value[-1])
    return found
