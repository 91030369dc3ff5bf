"""What initialisers and default constructors give a struct's members, as far as they are plain."""

import re
from collections.abc import Mapping, Sequence

from pytest_rowtether.facts.cpp.nodes import Form, Function, Node
from pytest_rowtether.unreal.cpp.declarations import COMPUTED, Call, Constructor, Expression, Symbol

_INTEGER = re.compile(r"(0x[0-9a-f]{1,16}|0b[01]{1,64}|[0-9]{1,20})[ul]*")
_REAL = re.compile(r"((?:\d+\.?\d*|\.\d+)(?:e[-+]?\d{1,2})?)[fl]?")
_KEYWORDS: dict[str, Expression] = {"true": True, "false": False, "NULL": Symbol("nullptr")}


def expression(node: Node, given: Mapping[str, Expression] = {}) -> Expression:
    """`given` has the values of some names."""
    match node.form:
        case Form.STRING if "\ufffd" not in node.text:
            return node.text
        case Form.NUMBER:
            return number(node.text)
        case Form.ARITHMETIC if node.text == "-" and len(node.parts) == 1:
            value = expression(node.parts[0], given)
            return -value if isinstance(value, int | float) else COMPUTED
        case Form.NAME:
            return given.get(node.text, _KEYWORDS.get(node.text, Symbol(node.text)))
        case Form.LIST:
            return Call("", tuple(expression(each, given) for each in node.parts))
        case Form.CALL if not node.receiver:
            return Call(node.text, tuple(expression(each, given) for each in node.arguments))
    return COMPUTED


def number(written: str) -> Expression:
    text = written.lower().replace("'", "")
    if integer := _INTEGER.fullmatch(text):
        digits = integer[1]
        is_octal = digits.startswith("0") and digits.isdigit()
        return COMPUTED if is_octal and max(digits) > "7" else int(digits, 8 if is_octal else 0)
    real = _REAL.fullmatch(text)
    return float(real[1]) if real else COMPUTED


def constructors_of(functions: Sequence[Function]) -> dict[str, Constructor | None]:
    """The default constructors, by their struct's name. None for one that is only declared."""
    found: dict[str, Constructor | None] = {}
    for function in functions:
        takes_nothing = all(each.parts[0] for each in function.parameters)
        if function.scope[-1:] == (function.name,) and takes_nothing and not found.get(function.name):
            found[function.name] = None if function.body is None else _followed(function, function.body)
    return found


def _followed(function: Function, body: Sequence[Node]) -> Constructor:
    given = {each.text: expression(each.parts[0]) for each in function.parameters}
    assigned: dict[str, Expression] = {}
    for statement in (each for each in body if each.form is Form.ASSIGNMENT):
        target, value = statement.parts
        member = next((each.text for each in target.walk() if each.form is Form.NAME), "")
        assigned[member] = expression(value, given) if (target.form, statement.text) == (Form.NAME, "=") else COMPUTED
    # `A = B = 1` is one statement that sets two.
    is_plain = all(each.form is Form.ASSIGNMENT for each in body) and len(function.assignments) == len(body)
    return Constructor(assigned, is_plain and "" not in assigned)
