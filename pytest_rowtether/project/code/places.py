"""What each literal is given to, or assigned to. That is all that is known where no value can be followed."""

from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from pytest_rowtether.facts.cpp.nodes import NOTHING, Form, Function, Node
from pytest_rowtether.memo import remembered
from pytest_rowtether.project.code import variables
from pytest_rowtether.project.code.index import CodeIndex, Site

_LEAVES = (Form.STRING, Form.NUMBER, Form.NAME)
_CASTS = ("static_cast", "TArray", "TSet", "FSoftObjectPath")
_MOST_CONSTANTS_DEEP = 4


class Context(NamedTuple):
    call: Node = NOTHING
    """The innermost call that it is an argument of."""
    argument: int = 0
    variable: str = ""
    """What it initialises, is assigned to, is compared with or indexes, inside that argument or outside any call."""
    is_operand: bool = False
    """It is part of a larger value, as in `"Item_" + Kind` or `Count - 1`."""
    declaration: Node = NOTHING
    """That of the variable or macro which it gives a value to."""

    @property
    def receiver(self) -> str:
        """What the call is made on: `Items` in `Items->Add(...)`, or `FPaths` in `FPaths::Combine(...)`."""
        return _label(self.call.receiver) or "".join(self.call.scope[-1:]) if self.call.parts else ""


class Place(NamedTuple):
    site: Site
    context: Context


@remembered
def places_in(code: CodeIndex, file: str) -> list[Place]:
    """Of each string, number and name, in the order of the file."""
    places = (place for function in code.facts(file).functions for place in _places_of(code, file, function))
    return sorted(places, key=lambda place: place.site.node.start)


def place_of(code: CodeIndex, leaf: Site) -> Place | None:
    places = _places_of(code, leaf.file, leaf.function)
    at = bisect_left(places, leaf.node.start, key=lambda place: place.site.node.start)
    return places[at] if at < len(places) and places[at].site.node.start == leaf.node.start else None


@remembered
def _places_of(code: CodeIndex, file: str, function: Function) -> list[Place]:
    places = (Place(Site(file, function, node), context) for node, context in _leaves(function))
    return sorted(places, key=lambda place: place.site.node.start)


def strings_in(code: CodeIndex, file: str) -> list[Place]:
    return [place for place in places_in(code, file) if place.site.node.form is Form.STRING]


def uses_of_constant(code: CodeIndex, place: Place, depth: int = 0) -> Iterator[Place]:
    """Where the variable or macro that a literal initialises is named, and so on if that initialises another."""
    declared, site = place.context.declaration, place.site
    if not declared or place.context.is_operand or depth > _MOST_CONSTANTS_DEEP:
        return
    is_local = not (site.function.is_scope or site.function.is_macro)
    for file in [site.file] if is_local else code.files_with(declared.name):
        for use in _names_in(code, file).get(declared.name, ()):
            if any(each.key == (site.file, declared.start) for each in variables.declarations(code, use.site)):
                yield use
                yield from uses_of_constant(code, use, depth + 1)


@remembered
def _names_in(code: CodeIndex, file: str) -> dict[str, list[Place]]:
    found: dict[str, list[Place]] = {}
    for place in places_in(code, file):
        if place.site.node.form is Form.NAME:
            found.setdefault(place.site.node.name, []).append(place)
    return found


def _leaves(function: Function) -> Iterator[tuple[Node, Context]]:
    roots = [function.as_constant] if function.as_constant else [*function.parameters, *(function.body or ())]
    waiting = [(node, Context(), "") for node in roots]
    while waiting:
        node, context, switched = waiting.pop()
        if node.form in _LEAVES:
            yield node, context
        else:
            switched = _label(node.parts[0]) if node.form is Form.SWITCH else switched
            waiting += ((part, inner, switched) for part, inner in _parts(node, context, switched))


def _parts(node: Node, context: Context, switched: str) -> Iterator[tuple[Node, Context]]:
    """`switched` is what the `switch` around it is on."""
    apart = Context(context.call, context.argument)
    match node.form:
        case Form.CALL if node.text == "[]":
            yield node.receiver, context
            yield from ((each, Context(variable=_label(node.receiver))) for each in node.arguments)
        case Form.CALL if node.name not in _CASTS:
            yield (
                node.receiver,
                context._replace(is_operand=node.name.startswith(("Append", "Replace")), declaration=NOTHING),
            )
            yield from ((each, Context(node, at)) for at, each in enumerate(node.arguments))
        case Form.DECLARATION:
            yield node.parts[0], apart._replace(variable=node.name, declaration=node)
        case Form.ASSIGNMENT:
            yield node.parts[0], Context(is_operand=True)
            yield node.parts[1], apart._replace(variable=_label(node.parts[0]), is_operand=node.text != "=")
        case Form.EQUALITY:
            for own, other in zip(node.parts, reversed(node.parts), strict=True):
                yield own, apart._replace(variable=_label(other))
        case Form.CASE:
            yield node.parts[0], Context(variable=switched)
        case Form.JOIN | Form.ARITHMETIC:
            yield from ((each, context._replace(is_operand=True)) for each in node.parts)
        case Form.CHOICE:
            yield from zip(node.parts, (apart, context, context), strict=True)
        case _:
            yield from ((each, context if node.form in (Form.LIST, Form.CALL) else apart) for each in node.parts)


def _label(node: Node) -> str:
    """The last name in an expression: `Id` in `Item.Id`, `Id[2]` or `Id.ToString()`, and `GetId` in `GetId()`."""
    while node.form is Form.CALL and node.text == "[]":
        node = node.receiver
    is_named = node.form in (Form.NAME, Form.MEMBER) or (node.form is Form.CALL and not node.arguments)
    return node.name if is_named else ""
