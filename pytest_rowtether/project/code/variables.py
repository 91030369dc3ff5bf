"""Finds the declaration that a name means, its type, and all that is written to it."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pytest_rowtether.facts.cpp.nodes import NOTHING, Form, Function
from pytest_rowtether.memo import remembered
from pytest_rowtether.project.code.index import CodeIndex, Site

_CLASS_NAME = re.compile(r"[UAFIST][A-Z0-9]\w*[a-z]\w*")
_TYPE_NAME = re.compile(r"[UAFISTE][A-Z]")
_GIVES_A_VALUE = re.compile(rb"=[^=]|[({\[]")
_BUILT_IN_VALUES = frozenset({"true", "false", "nullptr", "NAME_None", "INDEX_NONE"})
_CLASS_HEAD = re.compile(rb"(?:class|struct)\s[^;{}]*")
_MOST_SPACES_AFTER_A_TYPE = 400
OWN_CLASS = ("ThisClass", "Super")
_ADDING = frozenset({"Add", "AddUnique", "Emplace", "Push"})
_ALTERING = re.compile(r"\w+Inline|Remove(From\w+|At)|InsertAt|SetNumber")
_FILLS_ARGUMENT = re.compile(r"Value|TryGet\w+|GetString|Split|Dequeue|Peek|RemoveAndCopyValue")
"""Functions of the engine, such as `FParse::Value`."""


class Writes(NamedTuple):
    values: list[Site]
    """What a variable is given or, if it is a collection, what is added to it."""
    is_extended: bool = False
    """Something is put after its value, as by `+=`."""
    is_altered: bool = False
    """Its value is changed in some other way."""


def class_of(scope: Sequence[str]) -> str:
    """`void A::B()` does not show whether A is a class or a namespace, so the engine's prefixes decide."""
    return scope[-1] if scope and _CLASS_NAME.fullmatch(scope[-1]) else ""


@remembered
def with_bases(code: CodeIndex, name: str) -> list[str]:
    """A class, and then its bases at any remove."""
    found = [name] if name else []
    for each in found:
        derives = re.compile(rb"\b%s\s*(?:final\s*)?:[^:]" % re.escape(each).encode())
        for file in code.files_with(each):
            bases = code.facts(file).bases.get(each, ()) if derives.search(_class_heads(code, file)) else ()
            found += [base for base in dict.fromkeys(bases) if base not in found]
    return found


@remembered
def _class_heads(code: CodeIndex, file: str) -> bytes:
    return b";".join(_CLASS_HEAD.findall(code.files[file]))


def declarations(code: CodeIndex, site: Site) -> list[Site]:
    """Of a name or a member. A constant may have two: one that announces it, and one that gives its value."""
    node = site.node
    if node.form is Form.MEMBER:
        return _members(code, node.text, tuple(type_of(code, site.at(node.receiver))))
    if node.form is not Form.NAME or node.text in _BUILT_IN_VALUES:
        return []
    if node.scope and node.scope[0] not in OWN_CLASS:
        found = [each for each in _globals(code, node.name, node.scope[-1]) if _is_in(each, node.scope)]
        found = _visible(found, site.file) or _members(code, node.name, node.scope[-1:])
        if found or _TYPE_NAME.match(node.scope[-1]):  # Else the namespace may be an alias, or opened by a macro.
            return found
    elif local := _local(site):
        return [local]
    elif members := _members(code, node.name, (class_of(site.function.scope),)):
        return members
    found = _visible([each for each in _globals(code, node.name) if not class_of(scope_of(each))], site.file)
    around = [each for each in found if site.function.scope[: len(scope_of(each))] == scope_of(each)]
    innermost = max((len(scope_of(each)) for each in around), default=0)
    return [each for each in around if len(scope_of(each)) == innermost] or found


def scope_of(declared: Site) -> tuple[str, ...]:
    return declared.function.scope + declared.node.scope


def is_constant(declared: Site) -> bool:
    return declared.function.is_macro or not {"const", "constexpr"}.isdisjoint(declared.node.type.split())


def type_of(code: CodeIndex, site: Site, depth: int = 0) -> list[str]:
    """The names of classes in an expression's type: `UDataTable` for a `TObjectPtr<UDataTable>`. None if unknown."""
    from pytest_rowtether.project.code.calls import definitions

    node, words = site.node, []
    if depth > 4:
        return []
    if node.form is Form.CALL and node.name in ("[]", "Get", "Pin", "LoadSynchronous") and not node.type:
        words = type_of(code, site.at(node.receiver), depth + 1)
    if node.form is Form.CALL and not words:
        words = node.type.split() or [
            word for each in definitions(code, node.name) for word in each.function.type.split()
        ]
    for declared in declarations(code, site):
        is_deduced = "auto" in declared.node.type.split()
        words += (
            type_of(code, declared.at(declared.node.parts[0]), depth + 1) if is_deduced else declared.node.type.split()
        )
    return [word for word in dict.fromkeys(words) if _CLASS_NAME.fullmatch(word) and not word.startswith("T")]


def writes_to(code: CodeIndex, declared: Site) -> Writes:
    """Besides its initialiser. A member is looked for only in the functions of its class."""
    values, is_extended, is_altered = [], False, False
    for site in uses_as_target(code, declared):
        node = site.node
        if node.form is Form.ASSIGNMENT:
            target, value = node.parts
            uses_itself = any(each.form is Form.NAME and each.text == target.text for each in value.walk())
            is_altered |= uses_itself
            is_extended |= node.text != "="
            values += [site.at(value)] * (node.text == "=")
        elif node.name in _ADDING and len(node.arguments) == 1:
            values.append(site.at(node.argument(0)))
        else:
            is_extended |= node.name.startswith("Append")
            is_altered |= bool(_ALTERING.fullmatch(node.name))
    if _is_filled_by_call(code, declared):
        values.append(declared.at(NOTHING))
    return Writes(values, is_extended, is_altered)


def _is_filled_by_call(code: CodeIndex, declared: Site) -> bool:
    """Whether a local variable is given to a function that writes to it, as in `Pick(Id)` for `Pick(FName& Out)`."""
    from pytest_rowtether.project.code.calls import definitions

    for call in () if declared.function.is_scope else declared.function.calls:
        for at in (at for at, each in enumerate(call.arguments) if each[:2] == (Form.NAME, declared.node.text)):
            callees = definitions(code, call.name)
            taken = (each.at(node) for each in callees for node in each.function.parameters[at : at + 1])
            if any(_is_written_back(code, each) for each in taken) if callees else _FILLS_ARGUMENT.fullmatch(call.name):
                return True
    return False


def _is_written_back(code: CodeIndex, parameter: Site) -> bool:
    start = parameter.node.start
    before = code.files[parameter.file][max(start - _MOST_SPACES_AFTER_A_TYPE, 0) : start]
    is_reference = before.rstrip().endswith(b"&")
    return is_reference and any(each.node.form is Form.ASSIGNMENT for each in uses_as_target(code, parameter))


def uses_as_target(code: CodeIndex, declared: Site) -> Iterator[Site]:
    """Each assignment to a variable and each call on it."""
    name, owner = declared.node.name, class_of(scope_of(declared)) if declared.function.is_scope else ""
    for file in code.files_with(name, owner) if owner else [declared.file]:
        for site in _targets(code, file).get(name, ()):
            if any(each.key == declared.key for each in declarations(code, site.at(site.node.parts[0]))):
                yield site


@remembered
def _targets(code: CodeIndex, file: str) -> dict[str, list[Site]]:
    found: dict[str, list[Site]] = {}
    for function in code.facts(file).functions:
        for node in (*function.assignments, *function.calls):
            if node.parts[0].form is Form.NAME:
                found.setdefault(node.parts[0].name, []).append(Site(file, function, node))
    return found


def _local(site: Site) -> Site | None:
    """Of several in one function, the last before it."""
    function: Function | None = site.function
    while function and not function.is_scope:
        for each in reversed((*function.parameters, *function.declarations)):
            if each.text == site.node.text and each.start <= site.node.start:
                return Site(site.file, function, each)
        function = function.outer
    return None


@remembered
def _members(code: CodeIndex, name: str, classes: tuple[str, ...]) -> list[Site]:
    for owner in (base for each in classes for base in with_bases(code, each)):
        if found := [each for each in _globals(code, name, owner) if _is_in(each, (owner,))]:
            return found
    return []


@remembered
def _globals(code: CodeIndex, name: str, scope: str = "") -> list[Site]:
    """What is declared outside any function. With no `scope` to narrow the files, only what is given a value."""
    if scope:
        # Files that only use the scope, as in `AShop* Shop` or `Ids::Other`, are many.
        is_no_mere_use = rb"(?![*&>(),;]|::\s*+(?!(?:%s|inline)\b)\w)" % re.escape(name).encode()
        files = code.files_declaring(scope, re.compile(is_no_mere_use), name)
    else:
        files = code.files_declaring(name, _GIVES_A_VALUE)
    return [site for file in files for site in _declared_in(code, file).get(name, ())]


@remembered
def _declared_in(code: CodeIndex, file: str) -> dict[str, list[Site]]:
    found: dict[str, list[Site]] = {}
    for function in code.facts(file).functions:
        for node in function.declarations if function.is_scope else filter(None, [function.as_constant]):
            found.setdefault(node.name, []).append(Site(file, function, node))
    return found


def _is_in(declared: Site, scope: tuple[str, ...]) -> bool:
    return scope_of(declared)[-len(scope) :] == scope


def _visible(found: list[Site], file: str) -> list[Site]:
    """A file's own hide all others, and what another source file keeps to itself is not seen."""
    own = [each for each in found if each.file == file and each.node.parts[0]]
    return own or [each for each in found if not (each.file.endswith(".cpp") and _is_private(each))]


def _is_private(declared: Site) -> bool:
    return declared.function.is_macro or "static" in declared.node.type.split()
