"""What the code around a lookup says of how much it needs its row."""

import re
from collections.abc import Iterator, Sequence

from pytest_rowtether.facts.cpp.nodes import NOTHING, Form, Node
from pytest_rowtether.project.code.index import CodeIndex, Site
from pytest_rowtether.project.code.variables import declarations, is_constant

_NULLS = frozenset({"nullptr", "NULL", "NAME_None", "false", "continue", "break", "INDEX_NONE"})
_COMPLAINT = re.compile(r"\w*(?:LOG|Log)\w*|(?:check|ensure|verify)\w*|AddOnScreenDebugMessage")
_TESTS_FOR_NONE = re.compile(r"Is(?:None|Empty|Valid)|Len|(?:check|ensure|verify)\w*")
_TAKES_A_NAME = re.compile(r"FName|FString|CHAR|char|^$")


def has_fallback(code: CodeIndex, steps: Sequence[Site]) -> bool:
    """Whether the lookup asks for no warning, and the code goes on without the row. The last step is the lookup.

    A map never warns, so its search must say what to use in place of the row.
    """
    lookup = steps[-1].node
    is_quiet = _is_false(code, steps[-1].at(lookup.argument(2)), steps[:-1])
    if not is_quiet and lookup.name not in ("Find", "FindRef"):
        return False
    for step in reversed(steps):
        for branch in _branches_with_no_row(step):
            if is_quiet if branch is None else _does_something(branch, counts_zero=is_quiet):
                return True
            if branch and any(_COMPLAINT.fullmatch(each.name) for node in branch for each in _calls(node)):
                return False
    return False


def _is_false(code: CodeIndex, site: Site, callers: Sequence[Site]) -> bool:
    """As it is written, as a constant, or as the last of the callers passes it."""
    for declared in declarations(code, site):
        parameters, value = declared.function.parameters, declared.node.parts[0]
        if declared.node in parameters and callers:
            given = callers[-1].node.argument(parameters.index(declared.node))
            return _is_false(code, callers[-1].at(given or value), callers[:-1])
        if is_constant(declared) and value:
            return value.text == "false"
    return site.node.text == "false"


def singles_out(step: Site, name: str) -> bool:
    """Whether the function tests a parameter for this very name first, as in `if (Id == "Random")`."""
    parameters = {each.text for each in step.function.parameters}
    for branch, _ in _branches_before(step) if parameters else ():
        for test in (each for each in branch.parts[0].walk() if each.form is Form.EQUALITY):
            is_named = any(each.form is Form.STRING and each.text.lower() == name.lower() for each in test.parts)
            if is_named and any(each.form is Form.NAME and each.text in parameters for each in test.parts):
                return True
    return False


def may_be_passed_over(step: Site) -> bool:
    """Whether some arguments send a wrapper another way, as in `if (Custom.Contains(Id)) return Custom[Id];`."""
    for branch, following in _branches_before(step):
        body = branch.parts[1]
        turns_off = any(each.form is Form.RETURN for each in body.walk()) and _does_something(_statements(body))
        has_else = bool(following) and following[0].form is Form.ELSE
        if (turns_off or has_else or _holds(body, step.node)) and _depends_on_arguments(branch, step):
            return True
    return False


def _depends_on_arguments(branch: Node, step: Site) -> bool:
    types = {each.text: each.type for each in step.function.parameters}

    def is_given(node: Node, type: re.Pattern[str] | str = "") -> bool:
        return node.form is Form.NAME and node.text in types and bool(re.search(type, types[node.text]))

    def decides(node: Node) -> bool:
        if node.form is Form.EQUALITY:
            return any(map(is_given, node.parts)) and not any(
                each.text in _NULLS or each.form is Form.STRING for each in node.parts
            )
        if node.form is Form.CALL:
            is_same_map = node.receiver and node.receiver.text == step.node.receiver.text
            takes_name = any(is_given(each, _TAKES_A_NAME) for each in node.parts)
            return takes_name and not is_same_map and not _TESTS_FOR_NONE.fullmatch(node.name)
        return is_given(node, "" if branch.form is Form.SWITCH else r"\bbool\b")

    return any(map(decides, branch.parts[0].walk()))


def _branches_before(step: Site) -> Iterator[tuple[Node, Sequence[Node]]]:
    for branch, following in step.function.branches:
        if branch.start < step.node.start and not _holds(branch.parts[0], step.node):
            yield branch, following


def _branches_with_no_row(step: Site) -> Iterator[Sequence[Node] | None]:
    """For each test of the call's result, what runs if there is no row. None if the code just carries on."""
    function, call = step.function, step.node
    before = [each for each in (*function.declarations, *function.assignments) if each.start <= call.start]
    last = max(before, key=lambda each: each.start, default=NOTHING)
    holder = (last.text if last.form is Form.DECLARATION else last.parts[0].text) if _holds(last, call) else ""
    for branch, following in step.function.branches:
        is_later = bool(holder) if branch.start > call.start else _holds(branch.parts[0], call)
        wants_row = _wants_row(branch.parts[0], call, holder) if is_later else None
        if wants_row is False:
            yield _statements(branch.parts[1])
        elif wants_row and branch.form is Form.CHOICE:
            yield [Node(Form.RETURN, parts=branch.parts[2:])]
        elif wants_row and len(following) > 1 and following[0].form is Form.ELSE:
            yield _statements(following[1])
        elif wants_row:
            yield following if any(each.form is Form.RETURN for each in branch.parts[1].walk()) else None


def _wants_row(condition: Node, call: Node, holder: str) -> bool | None:
    """Whether a condition holds when the row is found. None if it is no test of that."""
    if condition.form in (Form.NOT, Form.LOGIC, Form.EQUALITY):
        if condition.form is Form.EQUALITY and not any(each.text in _NULLS for each in condition.parts):
            return None
        answers = (_wants_row(each, call, holder) for each in condition.parts)
        answer = next((each for each in answers if each is not None), None)
        return None if answer is None else answer != (condition.form is Form.NOT or condition.text == "==")
    is_result = condition.form in (Form.DECLARATION, Form.ASSIGNMENT) and _holds(condition, call)
    return is_result or condition == call or (condition.form is Form.NAME and condition.text == holder) or None


def _does_something(statements: Sequence[Node], *, counts_zero: bool = True) -> bool:
    """As opposed to complaining and giving up."""
    for statement in statements:
        node = statement.parts[0] if statement.form is Form.RETURN else statement
        is_empty = not node or node.text in _NULLS or (node.form is Form.LIST and not node.parts)
        is_blank = statement.form is Form.RETURN and node.form is Form.CALL and not node.arguments and not node.receiver
        is_zero = node.form is Form.NUMBER and not node.text.strip("0.f") and not counts_zero
        if not (is_empty or is_blank or is_zero or (node.form is Form.CALL and _COMPLAINT.fullmatch(node.name))):
            return True
    return False


def _statements(body: Node) -> Sequence[Node]:
    return body.parts if body.form is Form.BLOCK else [body]


def _calls(node: Node) -> Iterator[Node]:
    return (each for each in node.walk() if each.form is Form.CALL)


def _holds(node: Node, call: Node) -> bool:
    return any(each.start == call.start for each in _calls(node))
