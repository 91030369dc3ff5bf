"""Finds the calls of a function, and the functions that a call may mean."""

import re
from collections.abc import Iterator
from enum import IntEnum
from functools import reduce
from typing import NamedTuple

from pytest_rowtether.facts.cpp.nodes import NOTHING, Form, Function, Node
from pytest_rowtether.facts.cpp.statements import MACRO_NAME
from pytest_rowtether.memo import remembered
from pytest_rowtether.project.code.index import CodeIndex, Site
from pytest_rowtether.project.code.variables import OWN_CLASS, class_of, type_of, with_bases

_ONE_WORD = re.compile(r"[A-Za-z][a-z]*")
"""A name such as `Find` or `Get`, which many classes have."""
_STRING = re.compile(r"FName|FString|CHAR|char")
_MOST_MACROS = 8
_COMMENT_OR_LITERAL = rb"""//[^\n]*+|/\*(?s:.*?)\*/|"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)'"""
_BRACKETS_AROUND = rb"\((?>%s|[^;{}()]|%%s)*+\)" % _COMMENT_OR_LITERAL
_ARGUMENTS = reduce(lambda inner, _: _BRACKETS_AROUND % inner, range(4), b"(?!)")
"""Brackets that match, up to four deep."""
_AN_OPERATOR = rb"[),?.|+*!=<\]]|&&\s*+(?![{/-]|(?:noexcept|override|final|requires)\b)"
_NO_BODY_FOLLOWS = rb"\s*+(?:%s|(?:->[^;{/]*+|[\w\s]*+);)" % _AN_OPERATOR
_DEFINITION = re.compile(rb"(?=\()(?!%s%s)|=\s*\[" % (_ARGUMENTS, _NO_BODY_FOLLOWS))
"""What may follow the name of a function with a body: all but what surely is a call, as in `if (IsValid(A)) {`."""


class Proof(IntEnum):
    """How well it is shown that one piece of code leads to another."""

    NONE = 0
    GUESS = 1
    """Only the names agree."""
    DOUBTFUL = 2
    """It does, unless the game or the editor puts another value there first."""
    SURE = 3


class Caller(NamedTuple):
    site: Site
    proof: Proof


class _NamesGiven(NamedTuple):
    """Where some functions give each name away as it is."""

    to_macros: dict[str, list[Function]]
    """The macros that stand for it."""
    to_calls: dict[str, list[tuple[Site, int]]]
    """The calls that have it as an argument, and its position."""


def calls_of(code: CodeIndex, name: str, *words: str, depth: int = 0) -> Iterator[Site]:
    """In files that hold the `words` too. `X(A)` is a call of `name` if the macro that it stands in is given `name`."""
    for file in code.files_with(name, *words):
        yield from _calls_in(code, file).get(name, ())
        if depth < _MOST_MACROS:
            yield from _through_macros(code, _names_given_in(code, file), name, depth)


@remembered
def callers(code: CodeIndex, file: str, function: Function) -> list[Caller]:
    """The engine leads a call of `Buy` to `Buy_Implementation`, if that is a remote call or a native event."""
    owner, name = class_of(function.scope), function.name.removesuffix("_Implementation")
    if function.outer and not function.outer.is_macro:
        sites = _calls_in(code, file).get(function.name, []) if function.name else []
    else:
        words = [owner] * bool(owner and _ONE_WORD.fullmatch(name))
        sites = [site for each in dict.fromkeys((name, function.name)) for site in calls_of(code, each, *words)]
    return [Caller(site, proof) for site in sites if (proof := proof_of_call(code, site, file, function))]


def may_have_unseen_callers(code: CodeIndex, function: Function) -> bool:
    """For one with no known caller: whether its name is called all the same, or given to another function."""
    if any(calls_of(code, function.name)) and len(definitions(code, function.name)) == 1:
        return True
    files = code.files_with(function.name)
    uses = (use for file in files for use, _ in _names_given_in(code, file).to_calls.get(function.name, ()))
    return any(not MACRO_NAME.fullmatch(use.node.name) for use in uses)


@remembered
def definitions(code: CodeIndex, name: str) -> list[Site]:
    """The functions and macros of a name that have a body."""
    files = code.files_declaring(name, _DEFINITION)
    functions = ((file, each) for file in files for each in code.facts(file).functions if each.name == name)
    return [Site(file, each, NOTHING) for file, each in functions if each.body is not None]


def proof_of_call(code: CodeIndex, call: Site, file: str, function: Function) -> Proof:
    """Whether a call of a function's name is a call of that very function."""
    given = len(call.node.arguments)
    if given > len(function.parameters) and not any(each.text == "..." for each in function.parameters):
        return Proof.NONE
    namesakes = [each for each in definitions(code, function.name) if each.function is not function]
    if function.is_macro:
        return Proof.GUESS if namesakes and file != call.file else Proof.SURE
    if function.outer and not function.outer.is_macro:
        return Proof.SURE if _stands_in(call.function, function.outer) else Proof.NONE
    overloads = (each.function for each in namesakes if each.function.scope == function.scope)
    if any(_misfits(call.node, each) < _misfits(call.node, function) for each in overloads):
        return Proof.NONE
    if call.node.receiver or call.node.scope or (class_of(function.scope) and function.name != function.scope[-1]):
        return _proof_of_method(code, call, function, namesakes)
    is_private = "static" in function.type.split() and file.endswith(".cpp") and file != call.file
    own = with_bases(code, class_of(call.function.scope))
    is_hidden = any(class_of(each.function.scope) in own or each.file == call.file != file for each in namesakes)
    return Proof.NONE if is_private or is_hidden else Proof.SURE


def _proof_of_method(code: CodeIndex, call: Site, function: Function, namesakes: list[Site]) -> Proof:
    """Whether the object or scope that a call is made on has the function as its own."""
    node, owner = call.node, "".join(function.scope[-1:])
    rivals = {each.function.scope[-1] for each in namesakes if each.function.scope} - {owner}
    if node.receiver:
        classes = type_of(code, call.at(node.receiver))
        if owner and not classes:
            return Proof.GUESS if rivals or _ONE_WORD.fullmatch(function.name) else Proof.SURE
    elif node.scope and node.scope[0] not in OWN_CLASS:
        classes = [node.scope[-1]]
    else:
        classes = [owner if call.function.is_macro else class_of(call.function.scope)]
    for each in classes:
        if next((base for base in with_bases(code, each) if base == owner or base in rivals), None) == owner:
            return Proof.SURE
    is_virtual = not set(classes).isdisjoint(with_bases(code, owner)[1:])
    return Proof.GUESS if is_virtual else Proof.NONE


def _misfits(call: Node, function: Function) -> int:
    """How badly a call fits an overload, as far as the number of its arguments and its literals show."""
    pairs = zip(call.arguments, function.parameters, strict=False)
    wrong = sum(each.form is (Form.NUMBER if _STRING.search(taken.type) else Form.STRING) for each, taken in pairs)
    return wrong + (len(call.arguments) != len(function.parameters))


def _stands_in(function: Function | None, outer: Function) -> bool:
    while function and function is not outer:
        function = function.outer
    return function is outer or outer.is_scope


def _through_macros(code: CodeIndex, given: _NamesGiven, name: str, depth: int) -> Iterator[Site]:
    for function in given.to_macros.get(name, ()):
        yield from calls_of(code, function.name, depth=depth + 1)
    for use, position in given.to_calls.get(name, ()):
        for macro in definitions(code, use.node.name) if MACRO_NAME.fullmatch(use.node.name) else ():
            for parameter in macro.function.parameters[position : position + 1]:
                yield from (macro.at(call) for call in macro.function.calls if call.text == parameter.text)
                if depth + 1 < _MOST_MACROS:
                    inside = _names_given(macro.file, [macro.function])
                    yield from _through_macros(code, inside, parameter.text, depth + 1)


@remembered
def _names_given_in(code: CodeIndex, file: str) -> _NamesGiven:
    return _names_given(file, code.facts(file).functions)


def _names_given(file: str, functions: list[Function]) -> _NamesGiven:
    found, name = _NamesGiven({}, {}), Form.NAME
    for function in functions:
        for value in function.as_constant.parts:
            if value.form is name:
                found.to_macros.setdefault(value.text, []).append(function)
        for call in function.calls:
            for position, argument in enumerate(call.arguments):
                if argument.form is name:
                    found.to_calls.setdefault(argument.name, []).append((Site(file, function, call), position))
    return found


@remembered
def _calls_in(code: CodeIndex, file: str) -> dict[str, list[Site]]:
    found: dict[str, list[Site]] = {}
    for function in code.facts(file).functions:
        for call in function.calls:
            found.setdefault(call.name, []).append(Site(file, function, call))
    return found
