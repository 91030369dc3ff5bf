"""Cuts code into tokens, follows its directives, and nests its brackets. Any bytes can be read."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import IntFlag, auto
from itertools import pairwise
from typing import NamedTuple

from pytest_rowtether import limits

WORD, STRING, NUMBER, MARK = "word", "string", "number", "mark"

_BLOCK_COMMENT = r"/\*.*?(?:\*/|\Z)"
_COMMENT = rf"//(?:\\\r?\n|[^\n])*+|{_BLOCK_COMMENT}"
_QUOTED = r'"(?:[^"\\\n]|\\\r?\n|\\.)*+"?'
_SINGLE_QUOTED = r"'(?:[^'\\\n]|\\.)*+'?"
_DIRECTIVE = rf"\#(?:{_QUOTED}|{_COMMENT}|\\\r?\n|[^\n])*+"
_CPP_STRING = rf'(?:u8|[uULn@$])?(?:R"(?P<fence>[^\s()\\"]{{0,16}})\(.*?(?:\)(?P=fence)"|\Z)|{_QUOTED})'
_NEVER = "(?!)"


def _pattern(comment: str, directive: str, string: str) -> re.Pattern[str]:
    return re.compile(
        rf"""(?:[\s\\]++|\A\xef\xbb\xbf|{comment})*+(?:
          (?P<string> {string} )
        | (?P<word> [A-Za-z_\x80-\xff][\w\x80-\xff]*+(?:\s*+\#\#\s*+\w++)*+ )
        | (?P<directive> {directive} )
        | (?P<number> \.?\d(?:[eE][-+]|[\w.'])*+ )
        | (?P<mark> -> | :: | [=!]==? | [-+*/|&<~]= | && | \|\| | \+\+ | -- | \.\.\.? | '(?:[^'\\\n]|\\.){{1,10}}' | . )
        | \Z )""",
        re.VERBOSE | re.DOTALL | re.ASCII,
    )


_CPP = _pattern(_COMMENT, _DIRECTIVE, _CPP_STRING)
_IN_MACRO = _pattern(_COMMENT, _NEVER, _CPP_STRING)
_SCRIPTS = {
    "lua": (r"--\[=*\[.*?(?:\]=*\]|\Z)|--[^\n]*+", _NEVER, f"{_QUOTED}|{_SINGLE_QUOTED}"),
    "typescript": (_COMMENT, _NEVER, rf"{_QUOTED}|{_SINGLE_QUOTED}|`(?:[^`\\]|\\.)*+`?"),
}
_AS_CPP = {
    "lua": {":": ".", "~=": "!=", "..": "+", "and": "&&", "or": "||", "not": "!"}
    | dict.fromkeys(("if", "elseif", "then", "else", "do", "end", "function"), ";"),
    "typescript": {"===": "==", "!==": "!="},
}
"""A script is respelled as C++, which is enough to tell what each literal is given to."""

_KEYWORD = re.compile(r"#\s*(\w*)")
_DEFINED = re.compile(r"\s*(\w+)(?:\(([^()]*)\))?")
_NEVER_COMPILED = re.compile(r"0|false")
_UNSEEN_BY_THE_ENGINE = re.compile(r"CPP|! WITH_\w+")
_FOR_THE_EDITOR = re.compile(r"WITH_EDITOR\w*")
_FOR_TESTS = re.compile(r"WITH_\w*(?:AUTOMATION|TESTS)\w*")
_ESCAPE = re.compile(r"\\(\r?\n|u[0-9a-fA-F]{4}|x[0-9a-fA-F]{1,4}|.)")
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t", "\n": "", "\r\n": ""}
_SECOND_BYTE_BACKSLASH = re.compile(rb"(?<=[\x80-\xff])\\")
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_IN_TEMPLATE = frozenset({"::", ",", "*", "&", "<>", "()", "..."})
_LONGEST_TEMPLATE = 24


class Region(IntFlag):
    """What the conditionals around a token say of it."""

    PLAIN = 0
    CONDITIONAL = auto()
    EDITOR = auto()
    TEST = auto()
    UNSEEN = auto()
    """The engine's header tool passes over it, as it does any branch but the first."""
    DEAD = auto()


@dataclass(slots=True)
class Token:
    """A pair of brackets is one token, whose text is `()`, `[]`, `{}` or, for a template's arguments, `<>`."""

    kind: str
    text: str
    """A string's is a quote, so that it is never taken for a word or a mark."""
    start: int
    region: Region = Region.PLAIN
    value: str = ""
    """What a string holds."""
    end: int = 0
    """Of a closed bracket, and of a string that is written just as its value is. For `<>`, how deep it nests."""
    inside: Sequence["Token"] = ()


class Macro(NamedTuple):
    name: str
    start: int
    parameters: list[str] | None
    body: list[Token]


@dataclass
class _Conditional:
    start: int
    outer: Region
    depth: int
    """How many brackets were open before it."""
    is_taken: bool = False


@dataclass
class Scan:
    tokens: list[Token] = field(default_factory=list)
    macros: list[Macro] = field(default_factory=list)
    tests: list[tuple[int, int]] = field(default_factory=list)
    """The ranges that are compiled only along with automation tests."""


def scan(data: bytes, language: str) -> Scan:
    """`data` is not UTF-16."""
    try:
        data.decode()
    except UnicodeDecodeError:
        # In Shift JIS, GBK and Big5 a character's second byte can be a backslash, which would escape a quote.
        data = _SECOND_BYTE_BACKSLASH.sub(b"\xff", data)
    text = data.decode("latin-1")  # So that offsets count bytes.
    if language in _SCRIPTS:
        return Scan(_nested(_script_tokens(text, language)))
    scanner = _Scanner(text)
    scanner.found.tokens = _nested(scanner.tokens())
    return scanner.found


class _Scanner:
    def __init__(self, text: str) -> None:
        self.text, self.found = text, Scan()
        self._open: list[_Conditional] = []
        self._region, self._depth = Region.PLAIN, 0

    def tokens(self) -> Iterator[Token]:
        """Those of every branch that may be compiled."""
        is_dead = False
        for match in _CPP.finditer(self.text):
            if match.lastgroup == "directive":
                self._follow(*match.span("directive"))
                is_dead = Region.DEAD in self._region
            elif match.lastgroup and not is_dead:
                token = _token(match, self._region)
                self._depth += (token.text in _CLOSERS) - (token.text in ")]}")
                yield token
        self._enter(Region.PLAIN, len(self.text))

    def _follow(self, start: int, end: int) -> None:
        keyword = _KEYWORD.match(self.text, start, end)
        assert keyword
        word, rest = keyword[1], keyword.end()
        if word.startswith("if"):
            self._open.append(_Conditional(start, self._region, self._depth))
        if word.startswith(("if", "el")) and self._open:
            condition = " ".join(
                each.text for each in self._within(rest, end) if each.text not in ("(", ")", "defined")
            )
            self._enter(self._branch("! " * word.endswith("ndef") + condition), start)
        elif word == "endif" and self._open:
            self._enter(self._open.pop().outer, start)
        elif word == "define" and Region.DEAD not in self._region and (head := _DEFINED.match(self.text, rest, end)):
            parameters = None if head[2] is None else re.findall(r"\w+|\.\.\.", head[2])
            self.found.macros.append(Macro(head[1], start, parameters, _nested(self._within(head.end(), end))))

    def _branch(self, condition: str) -> Region:
        conditional = self._open[-1]
        region = conditional.outer | Region.CONDITIONAL
        # Where a branch leaves a bracket open, the next would open it again.
        if _NEVER_COMPILED.fullmatch(condition) or self._depth != conditional.depth:
            return region | Region.DEAD
        if conditional.is_taken or _UNSEEN_BY_THE_ENGINE.fullmatch(condition):
            region |= Region.UNSEEN
        else:
            conditional.is_taken = True
        for flag, name in (Region.EDITOR, _FOR_THE_EDITOR), (Region.TEST, _FOR_TESTS):
            if all(any(map(name.fullmatch, each.split(" && "))) for each in condition.split(" || ")):
                region |= flag
        return region

    def _enter(self, region: Region, offset: int) -> None:
        tests = self.found.tests
        if Region.TEST in self._region:
            tests[-1] = tests[-1][0], offset
        elif Region.TEST in region:
            tests.append((offset, offset))
        self._region = region

    def _within(self, start: int, end: int) -> Iterator[Token]:
        return (_token(match, self._region) for match in _IN_MACRO.finditer(self.text, start, end) if match.lastgroup)


def _script_tokens(text: str, language: str) -> Iterator[Token]:
    """A line that ends in a value ends its statement."""
    respelled, ends_in_value = _AS_CPP[language], False
    for match in _pattern(*_SCRIPTS[language]).finditer(text):
        if match.lastgroup:
            token = _token(match, Region.PLAIN)
            if token.text in respelled:
                token.kind, token.text = MARK, respelled[token.text]
            if ends_in_value and token.kind == WORD and text.find("\n", match.start(), token.start) >= 0:
                yield Token(MARK, ";", token.start)
            ends_in_value = token.kind != MARK or token.text in ")]}"
            yield token


def _token(match: re.Match[str], region: Region) -> Token:
    kind = match.lastgroup or ""
    text, start = match[kind], match.start(kind)
    if kind != STRING:
        return Token(kind, text if text.isascii() else _decoded(text), start, region)
    opening = len(text) - len(text.lstrip("u8ULn@$R"))
    if text[:opening].endswith("R"):
        fence = text.index("(") - opening if "(" in text else 0
        opening, written = opening + fence, text[opening + fence + 1 : len(text) - fence - 1]
        value = _decoded(written)
    else:
        written = text[opening + 1 :].removesuffix(text[opening])
        value = _ESCAPE.sub(_unescaped, _decoded(written))
    start += opening + 1
    return Token(kind, '"', start, region, value, start + len(written) if value == _decoded(written) else 0)


def _decoded(text: str) -> str:
    return text.encode("latin-1").decode(errors="replace")


def _unescaped(match: re.Match[str]) -> str:
    code = match[1]
    if code[0] in "ux" and len(code) > 1:
        return chr(int(code[1:], 16)).encode(errors="replace").decode()
    return _ESCAPED.get(code, code)


def _nested(tokens: Iterable[Token]) -> list[Token]:
    """A brace closes whatever was left open inside it. Brackets beyond the limit of nesting are dropped."""
    top: list[Token] = []
    stack: list[tuple[Token, list[Token]]] = []
    run, dropped = top, 0
    for token in tokens:
        text = token.text
        if token.kind != MARK:
            run.append(token)
        elif text in _CLOSERS:
            if len(stack) >= limits.NESTING:
                dropped += 1
                continue
            run.append(token)
            stack.append((token, run))
            token.text += _CLOSERS[text]
            token.inside = run = []
        elif text not in (")", "]", "}"):
            if text != ">" or not _closes_template(run):
                run.append(token)
        elif dropped:
            dropped -= 1
        else:
            while text == "}" and stack and stack[-1][0].text != "{}":
                run = stack.pop()[1]
            if stack and stack[-1][0].text[1] == text:
                bracket, run = stack.pop()
                bracket.end = token.start + 1
    return top


def _closes_template(run: list[Token]) -> bool:
    """Folds `<...>` into one token, if it follows a name and holds only types."""
    for at in range(len(run) - 1, max(len(run) - _LONGEST_TEMPLATE, 0), -1):
        token = run[at]
        if token.text == "<" and run[at - 1].kind == WORD:
            token.end = 1 + max((each.end for each in run[at:] if each.text == "<>"), default=0)
            if token.end > limits.NESTING:
                break
            token.text, token.inside = "<>", run[at + 1 :]
            del run[at + 1 :]
            return True
        if token.kind not in (WORD, NUMBER) and token.text not in _IN_TEMPLATE:
            break
    return False


def split(tokens: Sequence[Token], mark: str) -> list[Sequence[Token]]:
    """The runs between the marks. No tokens give no runs."""
    cuts = [-1, *(at for at, token in enumerate(tokens) if token.text == mark), len(tokens)]
    return [tokens[start + 1 : end] for start, end in pairwise(cuts)] if tokens else []


def spelled(tokens: Sequence[Token]) -> str:
    """The words of a type: `TArray FName` for `TArray<FName>&`."""
    words = (spelled(token.inside) if token.text == "<>" else token.text * (token.kind == WORD) for token in tokens)
    return " ".join(filter(None, words))
