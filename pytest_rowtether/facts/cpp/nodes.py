"""Code as plain data: functions, and the trees of their statements."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import IntEnum, auto
from functools import cached_property
from typing import NamedTuple

from pytest_rowtether.unreal.cpp.declarations import Header


class Form(IntEnum):
    """What a node is. Each example is followed by the node's parts."""

    NOTHING = auto()
    """Absent, or not understood."""
    STRING = auto()
    NUMBER = auto()
    NAME = auto()
    """`Ids::Starter`."""
    SPELLING = auto()
    """`#Name`, in a macro."""
    MEMBER = auto()
    """`Slot.Item`: the owner."""
    CALL = auto()
    """`Table->FindRow<FRow>(Id)`: the receiver, then the arguments. `Prices[Id]` is a call of `[]`."""
    LIST = auto()
    """`{A, B}`."""
    JOIN = auto()
    """`A + B`, or `PREFIX "b"`."""
    CHOICE = auto()
    """`A ? B : C`: the three of them."""
    EQUALITY = auto()
    """`A == B`, or `A != B`."""
    LOGIC = auto()
    """`A && B`, or `A || B`."""
    NOT = auto()
    ARITHMETIC = auto()
    """Any other operator."""
    LAMBDA = auto()
    """It is a `Function` too, with the same `start`."""
    ASSIGNMENT = auto()
    """`A = B`, or `A += B`."""
    DECLARATION = auto()
    """`FName Id = B`: its value. The variable of `for (FName Id : Ids)` has the whole collection as its value."""
    RETURN = auto()
    IF = auto()
    """The condition and the body, as for the next two."""
    SWITCH = auto()
    LOOP = auto()
    ELSE = auto()
    """The word alone. Its body is the next statement."""
    CASE = auto()
    BLOCK = auto()


class Node(NamedTuple):
    """An expression or a statement. What only converts a name, as in `FName(*Id.ToString())`, is left out."""

    form: Form
    text: str = ""
    """A name, an operator, or a literal with no quotes and no escapes."""
    start: int = 0
    """The offset of a byte in the file. A file in UTF-16 is counted as if it were in UTF-8."""
    parts: tuple["Node", ...] = ()
    type: str = ""
    """The words of a declaration's type, or of a call's template arguments: `const TArray FName`."""
    end: int = 0
    """If it is not 0, the bytes from `start` to here are exactly this literal's text, and may be replaced."""

    def __bool__(self) -> bool:
        return self.form is not Form.NOTHING

    @property
    def name(self) -> str:
        """With no scope: `Starter` for `Ids::Starter`."""
        return self.text.rpartition("::")[2]

    @property
    def scope(self) -> tuple[str, ...]:
        return tuple(filter(None, self.text.split("::")[:-1]))

    @property
    def receiver(self) -> "Node":
        return self.parts[0]

    @property
    def arguments(self) -> tuple["Node", ...]:
        return self.parts[1:]

    def argument(self, position: int) -> "Node":
        return self.parts[position + 1] if position + 1 < len(self.parts) else NOTHING

    def walk(self) -> Iterator["Node"]:
        """Itself and all that is in it, in the order of the file."""
        waiting = [self]
        while waiting:
            yield (node := waiting.pop())
            waiting += reversed(node.parts)


NOTHING = Node(Form.NOTHING)


@dataclass(eq=False)
class Function:
    """A function, a lambda or a macro. What stands directly in a file, namespace or class is one with no name."""

    name: str
    scope: tuple[str, ...]
    """The namespaces and the class that it belongs to."""
    start: int = 0
    type: str = ""
    """What it returns, with words such as `static`."""
    parameters: tuple[Node, ...] = ()
    templates: tuple[str, ...] = ()
    """The names of its template parameters."""
    body: tuple[Node, ...] | None = None
    """None if it is only declared. A constructor's initialisers come first. A macro of one expression returns it."""
    is_macro: bool = False
    is_scope: bool = False
    editable: set[str] = field(default_factory=set)
    """A class's members that the editor, a Blueprint or config may set."""
    inner: list["Function"] = field(default_factory=list)
    """Its lambdas, and the functions that a macro defines."""

    def __post_init__(self) -> None:
        self.outer: Function | None = None
        """Whose `inner` it is among. `CodeFacts.functions` sets it."""

    @property
    def calls(self) -> list[Node]:
        return self._by_form[Form.CALL]

    @property
    def declarations(self) -> list[Node]:
        return self._by_form[Form.DECLARATION]

    @property
    def assignments(self) -> list[Node]:
        return self._by_form[Form.ASSIGNMENT]

    @property
    def returns(self) -> list[Node]:
        return self._by_form[Form.RETURN]

    @property
    def as_constant(self) -> Node:
        """A macro with no parameters that stands for one expression, as the declaration that it is as good as."""
        is_constant = self.is_macro and not self.parameters and self.body and self.body[0].form is Form.RETURN
        return Node(Form.DECLARATION, self.name, self.start, self.returns[0].parts) if is_constant else NOTHING

    @cached_property
    def branches(self) -> list[tuple[Node, tuple[Node, ...]]]:
        """Each `if`, `switch` and `?`, with the next few statements of its block."""
        return [
            (part, node.parts[at + 1 : at + 5] if node.form is Form.BLOCK else ())
            for node in Node(Form.BLOCK, parts=self.body or ()).walk()
            for at, part in enumerate(node.parts)
            if part.form in (Form.IF, Form.SWITCH, Form.CHOICE)
        ]

    @cached_property
    def _by_form(self) -> dict[Form, list[Node]]:
        found: dict[Form, list[Node]] = defaultdict(list)
        for node in Node(Form.BLOCK, parts=self.body or ()).walk():
            found[node.form].append(node)
        return found


@dataclass(eq=False)
class CodeFacts:
    outermost: list[Function]
    header: Header
    bases: dict[str, tuple[str, ...]]
    """Of each class and struct, by its name."""
    tests: list[tuple[int, int]]
    """The ranges of bytes that are automation tests."""

    @cached_property
    def functions(self) -> list[Function]:
        """With the inner ones."""
        found: list[tuple[Function, Function | None]] = [(each, None) for each in self.outermost]
        for function, outer in found:
            function.outer = outer
            found += [(each, function) for each in function.inner]
        return [function for function, _ in found]
