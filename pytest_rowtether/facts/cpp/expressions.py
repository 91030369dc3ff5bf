"""Parses expressions. What it cannot follow it passes over, and it keeps every call and literal in it."""

from collections.abc import Callable, Sequence

from pytest_rowtether import limits
from pytest_rowtether.facts.cpp.nodes import NOTHING, Form, Node
from pytest_rowtether.facts.cpp.tokens import MARK, NUMBER, STRING, WORD, Token, spelled, split

CONVERSIONS = frozenset(
    {"TEXT", "TEXTVIEW", "_T", "UTF8_TO_TCHAR", "ANSI_TO_TCHAR", "FromInt", "MoveTemp"}
    | {"FName", "FString", "FLazyName", "FStringView", "FTextKey"}
)
"""What gives the same name in another type."""

_ASSIGNING = frozenset({"=", "+=", "-=", "*=", "/=", "|=", "&="})
_LEVELS = (
    (Form.LOGIC, frozenset({"||", "&&"})),
    (Form.EQUALITY, frozenset({"==", "!="})),
)
"""From the loosest. Below them are only joins and arithmetic."""
_PREFIXES = frozenset({"*", "&", "!", "-", "+", "~", "++", "--", "::", "new", "await"})
_SIDE_BY_SIDE = " "


class Expressions:
    def __init__(self, read_lambda: Callable[[Token | None, Token], None]) -> None:
        """`read_lambda` is given the parameters and the body of each lambda that is met."""
        self._read_lambda = read_lambda

    def parse(self, tokens: Sequence[Token]) -> Node:
        operands: list[Node] = []
        operators: list[str] = []
        at = 0
        while at < len(tokens):
            operand, at = self._operand(tokens, at)
            operands.append(operand)
            if at < len(tokens):
                is_operator = tokens[at].kind == MARK and tokens[at].text != "#"
                operators.append(tokens[at].text if is_operator and not tokens[at].inside else _SIDE_BY_SIDE)
                at += operators[-1] != _SIDE_BY_SIDE
        if len(operands) == len(operators):
            operands.append(NOTHING)
        return self._combined(operands, operators, 0)

    def arguments(self, bracket: Token) -> tuple[Node, ...]:
        return tuple(self.parse(run) for run in split(bracket.inside, ",") if run)

    def call(self, name: str, start: int, receiver: Node, bracket: Token, template: str = "") -> Node:
        arguments = self.arguments(bracket)
        if name.rpartition("::")[2] in CONVERSIONS and arguments:
            is_numbered = len(arguments) > 1 and not arguments[1].name.startswith("FNAME_")  # `FName("axe", 2)`
            return Node(Form.JOIN, "", start, (arguments[0], NOTHING, *arguments[1:])) if is_numbered else arguments[0]
        if name == "ToString" and receiver and not arguments:
            return receiver
        return Node(Form.CALL, name, start, (receiver, *arguments), template)

    def _combined(self, operands: list[Node], operators: list[str], depth: int) -> Node:
        """There is an operator between each two operands."""
        if not operators:
            return operands[0]

        def between(first: int, last: int) -> Node:
            return self._combined(operands[first : last + 1], operators[first:last], depth + 1)

        start, last = operands[0].start, len(operators)
        for at, operator in enumerate(operators if depth < limits.NESTING else ()):
            if operator in _ASSIGNING:
                return Node(Form.ASSIGNMENT, operator, start, (between(0, at), between(at + 1, last)))
            if operator == "?" and (colon := _colon_of(operators, at)):
                return Node(Form.CHOICE, "", start, (between(0, at), between(at + 1, colon), between(colon + 1, last)))
        for form, marks in _LEVELS:
            if cuts := [at for at, operator in enumerate(operators) if operator in marks]:
                parts = tuple(between(a + 1, b) for a, b in zip([-1, *cuts], [*cuts, last], strict=True))
                return Node(form, operators[cuts[0]], start, parts)
        if not {"+", "/", _SIDE_BY_SIDE}.issuperset(operators):
            return Node(Form.ARITHMETIC, operators[0], start, tuple(operands))
        if set(operators) == {_SIDE_BY_SIDE} and all(each.form is Form.STRING for each in operands):
            return Node(Form.STRING, "".join(each.text for each in operands), start)
        joined = [operands[0]]
        for operator, operand in zip(operators, operands[1:], strict=True):  # A slash joins the steps of a path.
            joined += [Node(Form.STRING, "/", operand.start), operand] if operator == "/" else [operand]
        return Node(Form.JOIN, "", start, tuple(joined))

    def _operand(self, tokens: Sequence[Token], at: int) -> tuple[Node, int]:
        first, prefixes, cast = tokens[at], [], None
        while at + 1 < len(tokens) and (tokens[at].text in _PREFIXES or _is_cast(tokens[at], tokens[at + 1])):
            prefixes.append(tokens[at].text)
            cast = tokens[at] if tokens[at].inside else cast
            at += 1
        node, at = self._primary(tokens, at)
        for _ in range(limits.NESTING // 4):
            if at >= len(tokens) or not (step := self._postfix(node, tokens, at)):
                break
            node, at = step
        if cast and spelled(cast.inside) not in CONVERSIONS:
            node = Node(Form.CALL, "static_cast", cast.start, (NOTHING, node), spelled(cast.inside))
        if "-" in prefixes or "~" in prefixes:
            node = Node(Form.ARITHMETIC, first.text, first.start, (node,))
        return Node(Form.NOT, "", first.start, (node,)) if prefixes.count("!") % 2 else node, at

    def _primary(self, tokens: Sequence[Token], at: int) -> tuple[Node, int]:
        token = tokens[at]
        if token.kind == WORD:
            return self._named(NOTHING, tokens, at)
        if token.kind == STRING:
            return Node(Form.STRING, token.value, token.start, end=token.end), at + 1
        if token.kind == NUMBER:
            return Node(Form.NUMBER, token.text, token.start, end=token.start + len(token.text)), at + 1
        if token.text == "#" and at + 1 < len(tokens):
            return Node(Form.SPELLING, tokens[at + 1].text, token.start), at + 2
        if token.text == "[]" and (body := _body_of_lambda(tokens, at)):
            parameters = tokens[at + 1] if tokens[at + 1].text == "()" else None
            self._read_lambda(parameters, tokens[body])
            return Node(Form.LAMBDA, "", tokens[body].start), body + 1
        if _is_block(token):  # A block where none was expected.
            self._read_lambda(None, token)
            return Node(Form.LAMBDA, "", token.start), at + 1
        if token.text in ("()", "{}", "[]"):
            items = self.arguments(token)
            return items[0] if token.text == "()" and len(items) == 1 else Node(
                Form.LIST, "", token.start, items
            ), at + 1
        return NOTHING, at + 1

    def _named(self, receiver: Node, tokens: Sequence[Token], at: int) -> tuple[Node, int]:
        start = tokens[at].start
        name, template, at = qualified_name(tokens, at)
        if at < len(tokens) and tokens[at].text in ("()", "{}") and not _is_block(tokens[at]):
            return self.call(name, start, receiver, tokens[at], template), at + 1
        return Node(Form.NAME, name, start) if not receiver else Node(Form.MEMBER, name, start, (receiver,)), at

    def _postfix(self, node: Node, tokens: Sequence[Token], at: int) -> tuple[Node, int] | None:
        token = tokens[at]
        if token.text in (".", "->") and at + 1 < len(tokens) and tokens[at + 1].kind == WORD:
            at += tokens[at + 1].text == "template" and at + 2 < len(tokens)
            return self._named(NOTHING if node.text == "this" and node.form is Form.NAME else node, tokens, at + 1)
        if token.text in ("[]", "()"):
            return self.call(token.text, token.start, node, token), at + 1
        return (node, at + 1) if token.text in ("++", "--") else None


def qualified_name(tokens: Sequence[Token], at: int) -> tuple[str, str, int]:
    """Reads the like of `A::B<C>::D<E>`. Gives `A::B::D`, the words of its last template, and where it ends."""
    name, template = tokens[at].text, ""
    at += 1
    while at < len(tokens):
        if tokens[at].text == "<>":
            template = spelled(tokens[at].inside)
        elif tokens[at].text == "::" and at + 1 < len(tokens) and tokens[at + 1].kind == WORD:
            at += 1
            name += f"::{tokens[at].text}"
        else:
            break
        at += 1
    return name, template, at


def _is_block(token: Token) -> bool:
    return token.text == "{}" and any(each.text == ";" for each in token.inside)


def _is_cast(token: Token, following: Token) -> bool:
    if token.text != "()" or not token.inside:
        return False
    is_type = all(each.kind == WORD or each.text in ("::", "*", "&", "<>") for each in token.inside)
    return is_type and (following.kind != MARK or token.inside[-1].text in ("*", "&"))


def _body_of_lambda(tokens: Sequence[Token], at: int) -> int | None:
    for body in range(at + 1, min(at + 12, len(tokens))):
        if tokens[body].text == "{}":
            return body
        if tokens[body].kind != WORD and tokens[body].text not in ("()", "->", "::", "<>", "*", "&"):
            break
    return None


def _colon_of(operators: list[str], question: int) -> int | None:
    waiting = 0
    for at in range(question, len(operators)):
        waiting += (operators[at] == "?") - (operators[at] == ":")
        if not waiting:
            return at
    return None
