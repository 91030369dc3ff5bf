"""Parses a file into its functions, with the statements and declarations of each."""

import re
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from pytest_rowtether import limits
from pytest_rowtether.facts.cpp.expressions import CONVERSIONS, Expressions, qualified_name
from pytest_rowtether.facts.cpp.nodes import NOTHING, Form, Function, Node
from pytest_rowtether.facts.cpp.tokens import WORD, Macro, Token, spelled, split

MACRO_NAME = re.compile(r"[A-Z][A-Z0-9]*_\w*|[A-Z][A-Z0-9]*")
SPECIFIERS = frozenset(
    {"UCLASS", "UINTERFACE", "USTRUCT", "UENUM", "UDELEGATE"} | {"UFUNCTION", "UPROPERTY", "UPARAM", "UMETA", "alignas"}
)
"""They only describe the declaration that they stand by."""

_CONTROLS = {"if": Form.IF, "switch": Form.SWITCH, "for": Form.LOOP, "foreach": Form.LOOP, "while": Form.LOOP}
_PASSED_OVER = frozenset({";", ":", "do", "try", "default", "public", "protected", "private", "export"})
_NO_TYPES = frozenset({"new", "delete", "throw", "goto", "using", "typedef", "await", "friend"})
_SCOPES = frozenset({"namespace", "class", "struct", "union", "interface", "enum", "extern"})
_AFTER_PARAMETERS = frozenset({"const", "noexcept", "override", "final"})
_SETTABLE = re.compile(r"Edit\w+|BlueprintReadWrite|(Global)?Config", re.IGNORECASE)


class Declarator(NamedTuple):
    type: Sequence[Token]
    name: str
    start: int
    rest: Sequence[Token]


class Parser:
    def __init__(self) -> None:
        self.functions: list[Function] = []
        self.bases: dict[str, tuple[str, ...]] = {}
        self._depth = 0

    def read_scope(self, tokens: Sequence[Token], scope: tuple[str, ...]) -> None:
        self.functions.append(function := Function("", scope, is_scope=True))
        self._read(function, tokens)

    def read_macro(self, macro: Macro) -> None:
        parameters = tuple(Node(Form.DECLARATION, name, macro.start, (NOTHING,)) for name in macro.parameters or ())
        function = Function(macro.name, (), macro.start, parameters=parameters, is_macro=True)
        self.functions.append(function)
        if any(token.text == ";" for token in macro.body) or declarator(macro.body, ("=",)):
            self._read(function, macro.body)
        else:
            function.body = (Node(Form.RETURN, "", macro.start, (self._expressions(function).parse(macro.body),)),)

    def _read(self, function: Function, tokens: Sequence[Token], first: Sequence[Node] = ()) -> None:
        function.body = (*first, *self._statements(function, tokens))

    def _read_lambda(self, outer: Function, parameters: Token | None, body: Token) -> None:
        outer.inner.append(function := Function("", outer.scope, body.start))
        function.parameters = self._parameters(function, parameters) if parameters else ()
        self._read(function, body.inside)

    def _expressions(self, function: Function) -> Expressions:
        return Expressions(partial(self._read_lambda, function))

    def _statements(self, function: Function, tokens: Sequence[Token]) -> tuple[Node, ...]:
        found, at = [], 0
        while at < len(tokens):
            node, at = self._statement(function, tokens, at)
            if node:
                found.append(node)
        return tuple(found)

    def _statement(self, function: Function, tokens: Sequence[Token], at: int) -> tuple[Node, int]:
        word, start = tokens[at].text, tokens[at].start
        bracket = _parentheses_at(tokens, at + 1 + _text_at(tokens, at + 1).startswith("constexpr"))
        if word in _PASSED_OVER:
            return NOTHING, at + 1
        if word in SPECIFIERS and bracket:
            if any(_SETTABLE.fullmatch(each.text) for each in tokens[bracket].inside):
                declared = declarator(tokens[bracket + 1 : _end_of_statement(tokens, bracket + 1)])
                function.editable |= {declared.name} if declared else set()
            return NOTHING, bracket + 1
        if word == "{}":
            return Node(Form.BLOCK, "", start, self._statements(function, tokens[at].inside)), at + 1
        if word == "else":
            return Node(Form.ELSE, "", start), at + 1
        if word in _CONTROLS and bracket:
            return self._control(function, _CONTROLS[word], tokens, bracket)
        if word in ("return", "case"):
            end = _index(tokens, ";" if word == "return" else ":", at)
            value = self._expressions(function).parse(tokens[at + 1 : end])
            return Node(Form.RETURN if word == "return" else Form.CASE, "", start, (value,)), end
        if bracket and _is_bare_macro(tokens, at):
            return self._expressions(function).parse(tokens[at : at + 2]), at + 2
        end = _end_of_statement(tokens, at)
        if _text_at(tokens, end) == "{}":
            return self._definition(function, tokens[at:end], tokens[end]), end + 1
        return self._simple(function, tokens[at:end]), end

    def _control(self, function: Function, form: Form, tokens: Sequence[Token], at: int) -> tuple[Node, int]:
        clauses = [self._simple(function, run, ("=", ":", "{}")) for run in split(tokens[at].inside, ";")]
        condition = clauses[0] if len(clauses) == 1 else Node(Form.LOGIC, "&&", tokens[at].start, tuple(clauses))
        body, end = NOTHING, at + 1
        if end < len(tokens) and self._depth < limits.NESTING:
            self._depth += 1
            body, end = self._statement(function, tokens, end)
            self._depth -= 1
        return Node(form, "", tokens[at].start, (condition, body)), end

    def _simple(self, function: Function, tokens: Sequence[Token], followers: Sequence[str] = ()) -> Node:
        """A declaration or an expression."""
        declared = declarator(tokens, followers)
        if function.is_scope and (head := _head(tokens)) and _lists_parameters(head):
            self._function(function, tokens, head, None)
            return NOTHING
        if not declared:
            return self._expressions(function).parse(tokens)
        first, *others = split(declared.rest, ",") or [()]
        more = [Declarator(declared.type, run[0].text, run[0].start, run[1:]) for run in others if run]
        nodes = [self._declaration(function, each) for each in (declared._replace(rest=first), *more)]
        return Node(Form.BLOCK, "", declared.start, tuple(nodes)) if more else nodes[0]

    def _declaration(self, function: Function, declared: Declarator) -> Node:
        expressions, words, rest = self._expressions(function), spelled(declared.type), declared.rest
        while rest and rest[0].text == "[]":
            rest = rest[1:]
        value = NOTHING
        if rest and rest[0].text in ("()", "{}"):
            made = [each for each in declared.type if each.kind == WORD][-1].text
            template = " ".join(spelled(each.inside) for each in declared.type if each.text == "<>")
            if rest[0].text == "()" or made in CONVERSIONS:
                value = expressions.call(made, declared.start, NOTHING, rest[0], template)
            else:
                value = expressions.parse(rest)
        elif rest:
            value = expressions.parse(rest[1:])
        if value.form is Form.LAMBDA:
            function.inner[-1].name = declared.name
        return Node(Form.DECLARATION, declared.name, declared.start, (value,), words)

    def _parameters(self, function: Function, bracket: Token) -> tuple[Node, ...]:
        runs = (
            without_specifiers(run) for run in split(bracket.inside, ",") if [each.text for each in run] != ["void"]
        )
        return tuple(
            self._declaration(function, declarator(run) or Declarator(run, "", bracket.start, ())) for run in runs
        )

    def _definition(self, outer: Function, tokens: Sequence[Token], body: Token) -> Node:
        """Whatever stands before a block: a namespace, a class, a function, or in a function a macro."""
        if keyword := _scope_keyword(tokens):
            name, bases = type_head(tokens[keyword - 1 :])
            if tokens[keyword - 1].text not in ("namespace", "extern"):
                self.bases[name] = bases
            is_enum = any(token.text == "enum" for token in tokens[:keyword])
            self.read_scope(() if is_enum else body.inside, (*outer.scope, *filter(None, name.split("::"))))
        elif (outer.is_scope or outer.is_macro) and (head := _head(tokens)):
            self._function(outer, tokens, head, body)
        elif outer.is_scope:
            self.functions.append(function := Function("operator", outer.scope, body.start))
            self._read(function, body.inside)
        else:
            parts = (self._expressions(outer).parse(tokens), *self._statements(outer, body.inside))
            return Node(Form.BLOCK, "", body.start, parts)
        return NOTHING

    def _function(self, outer: Function, tokens: Sequence[Token], head: Declarator, body: Token | None) -> None:
        *scope, name = head.name.split("::")
        function = Function(name, (*outer.scope, *scope), head.start, spelled(head.type))
        (outer.inner if outer.is_macro else self.functions).append(function)
        function.parameters = self._parameters(function, head.rest[0])
        if tokens[0].text == "template":
            function.templates = tuple(run[-1].text for run in split(tokens[1].inside, ",") if run)
        if body is None:
            function.body = () if head.rest[-1].text == "default" else None
            return
        expressions, first = self._expressions(function), []
        for run in split(head.rest[_index(head.rest, ":", 0) + 1 :], ","):
            if len(run) > 1:
                values = expressions.arguments(run[-1])
                value = values[0] if len(values) == 1 else Node(Form.LIST, "", run[-1].start, values)
                first.append(
                    Node(Form.ASSIGNMENT, "=", run[0].start, (Node(Form.NAME, run[0].text, run[0].start), value))
                )
        self._read(function, body.inside, first)


def declarator(tokens: Sequence[Token], followers: Sequence[str] = ()) -> Declarator | None:
    """Reads a type and a name, as in `static const FName Boss = ...`. Only one of `followers` may come next."""
    name, names, named_at, at = "", 0, 0, 0
    while at < len(tokens):
        token = tokens[at]
        if token.kind == WORD and token.text not in _NO_TYPES:
            name, _, end = qualified_name(tokens, at)
            names, named_at, at = names + 1, at, end
        elif (names and token.text in ("*", "&", "&&")) or is_attribute(token):
            name, at = name * is_attribute(token), at + 1
        else:
            break
    if names < 2 or not name or _text_at(tokens, at) not in (followers or ("", "=", ",", ":", "()", "{}", "[]")):
        return None
    return Declarator(tokens[:named_at], name, tokens[named_at].start, tokens[at:])


def type_head(tokens: Sequence[Token]) -> tuple[str, tuple[str, ...]]:
    """The name and bases in `struct [[nodiscard]] GAME_API FRow final : public FBase`."""
    colon = _index(tokens, ":", 0)
    return _last_name(tokens[1:colon]), tuple(map(_last_name, split(tokens[colon + 1 :], ",")))


def without_specifiers(tokens: Sequence[Token]) -> list[Token]:
    """Less attributes, `UPARAM(ref)`, `UE_DEPRECATED(...)` and the like."""
    dropped = set()
    for at, token in enumerate(tokens):
        if token.text in SPECIFIERS or token.text.startswith("UE_DEPRECATED"):
            dropped |= {at, at + 1} if _parentheses_at(tokens, at + 1) else {at}
    return [token for at, token in enumerate(tokens) if at not in dropped and not is_attribute(token)]


def is_attribute(token: Token) -> bool:
    return token.text == "[]" and _text_at(token.inside, 0) == "[]"


def _last_name(tokens: Sequence[Token]) -> str:
    name, at = "", 0
    while at < len(tokens):
        if tokens[at].kind == WORD and tokens[at].text != "final":
            name, _, at = qualified_name(tokens, at)
        else:
            at += 1
    return name


def _head(tokens: Sequence[Token]) -> Declarator | None:
    """A function's type and name. Its parameters are the first of the rest."""
    tokens = without_specifiers(tokens)
    bracket = _index(tokens, "()", 0)
    if not 0 < bracket < len(tokens) or tokens[bracket - 1].kind != WORD or _index(tokens, "=", 0) < bracket:
        return None
    first = bracket - 1
    while first > 1 and tokens[first - 1].text == "::":
        first -= 2 + (tokens[first - 2].text == "<>" and first > 2)
    name = "~" * (_text_at(tokens, first - 1) == "~") + qualified_name(tokens, first)[0]
    return Declarator(tokens[:first], name, tokens[bracket - 1].start, tokens[bracket:])


def _lists_parameters(head: Declarator) -> bool:
    """Tells `FName Get(FName Id);` from `const FName Boss(TEXT("troll"));`."""
    is_in_expression = any(each.text in (".", "->") for each in head.type or head.rest[1:2])
    if is_in_expression or _text_at(head.rest, 1) == ",":
        return False
    first = next(iter(split(head.rest[0].inside, ",")), ())
    if not first or declarator(without_specifiers(first)) or first[-1].text in ("*", "&", "void"):
        return bool(head.type) or not MACRO_NAME.fullmatch(head.name)
    return len(head.rest) > 1


def _scope_keyword(tokens: Sequence[Token]) -> int:
    """The place after `class` or the like, if these tokens open a scope, and else 0."""
    tokens_before = (at for at, token in enumerate(tokens) if token.text in _SCOPES)
    keyword = next(tokens_before, None)
    if keyword is None or any(token.text == "=" for token in tokens):
        return 0
    rest = without_specifiers(tokens[keyword:])
    brackets = (at for at, token in enumerate(rest[: _index(rest, ":", 0)]) if token.text == "()")
    return 0 if any(not MACRO_NAME.fullmatch(rest[at - 1].text) for at in brackets) else keyword + 1


def _is_bare_macro(tokens: Sequence[Token], at: int) -> bool:
    """A macro's call may end a statement with no semicolon."""
    following = (token for token in tokens[at + 2 : at + 6] if token.text not in _AFTER_PARAMETERS)
    token = next(following, None) if MACRO_NAME.fullmatch(tokens[at].text) else None
    return token is not None and (token.kind == WORD or token.text == "~" or is_attribute(token))


def _end_of_statement(tokens: Sequence[Token], start: int) -> int:
    """The place of its semicolon, or of the braces that are its body."""
    is_assigned = has_parameters = is_initialising = False
    for at in range(start, len(tokens)):
        text, before = tokens[at].text, tokens[at - 1]
        if text == ";":
            return at
        if text == "{}" and not is_assigned:
            is_listed = is_initialising and _text_at(tokens, at + 1) in (",", "{}") and before.text not in ("()", "{}")
            is_value = is_listed or (has_parameters and not is_initialising and _text_at(tokens, at - 2) == ",")
            if not is_value and (has_parameters or _scope_keyword(tokens[start:at])):
                return at
        is_assigned |= text == "=" and before.text != "operator"
        is_initialising |= text == ":" and has_parameters
        has_parameters |= text == "()"
    return len(tokens)


def _index(tokens: Sequence[Token], text: str, start: int) -> int:
    """Their length if there is none."""
    return next((at for at in range(start, len(tokens)) if tokens[at].text == text), len(tokens))


def _text_at(tokens: Sequence[Token], at: int) -> str:
    return tokens[at].text if 0 <= at < len(tokens) else ""


def _parentheses_at(tokens: Sequence[Token], at: int) -> int | None:
    return at if _text_at(tokens, at) == "()" else None
