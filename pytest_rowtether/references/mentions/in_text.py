"""Mentions in C++ literals and in config values."""

import math
import re
from collections.abc import Iterator, Mapping

from pytest_rowtether.facts.config import read_config
from pytest_rowtether.facts.spots import LONGEST_NAME, Spot, spot_at, values_in
from pytest_rowtether.references.mentions.files import FileHaystack, Index, by_word
from pytest_rowtether.references.mentions.mention import Mention
from pytest_rowtether.results.use import Origin
from pytest_rowtether.tables.arrays import fold_word
from pytest_rowtether.unreal.literals import Literal, decode_source, read_literals

_QUOTED = re.compile(rf'"([^"\n]{{1,{LONGEST_NAME}}})(?=")')
_CODE_WORD = re.compile(r"\w+")
_COLLECTION_METHODS = re.compile(
    r"Add(Unique)?|Emplace|Push|Insert|Contains|Find(Ref|Checked|OrAdd)?|Remove|(Is)?Equals?|Compare"
)
_ENGINE_CALLS = re.compile(
    r"U[A-Z]+|UE_\w+|\w*LOC(TEXT|TABLE)\w*|INVTEXT|(check|ensure|verify)\w*|DEFINE_\w+|DECLARE_\w+|\w*SCOPE\w*"
    r"|Create\w*DefaultSubobject|Printf|Format|FromString|AddOnScreenDebugMessage|PrintString|OpenLevel|AddRow"
    r"|GetAllRows|ForeachRow|(Try)?[GS]et\w+Field|Bind(Action|Axis)|(Starts|Ends)With|Replace|Append"
)
_TEST = re.compile(r"^[ \t]*+(IMPLEMENT_\w+_AUTOMATION_TEST|(BEGIN_)?DEFINE_SPEC\b|TEST_CLASS)", re.MULTILINE)
"""A test makes up rows of its own, and asks for missing ones on purpose."""
_TEST_GUARD = re.compile(r"^[ \t]*+#[ \t]*+if.*WITH_\w*AUTOMATION_", re.MULTILINE)
_LOOKED_UP = re.compile(r"\bFindRow\s*+<([\w\s:]{1,200})>\s*+\((?:\s|\*|FName\s*+\()*+(?:\w++::)*+(\w++)[\s)]*+,")
"""The row struct and the variable of a call such as `FindRow<FItemRow>(FName(*Name), ...)`."""
_SPECIFIERS = ("UCLASS", "UINTERFACE", "USTRUCT", "UENUM", "UFUNCTION", "UPROPERTY", "UPARAM", "UMETA")
_LOOKUPS = ("FindRow", "FindRowUnchecked", "FindCurve", "FindRichCurve", "FindSimpleCurve")
_ENGINE_SECTIONS = re.compile(
    r"/Script/(Engine|UnrealEd|GameplayTags|\w+PlatformSettings)\.|CoreRedirects", re.IGNORECASE
)


class CodeHaystack(FileHaystack):
    def __init__(self, files: Mapping[str, bytes]) -> None:
        super().__init__()
        self._files = files

    def skim(self) -> Index:
        def words_of(file: str) -> set[str]:
            text = fold_word(decode_source(self._files[file]))
            return {*_QUOTED.findall(text), *_CODE_WORD.findall(text)}

        return by_word(self._files, words_of)

    def decode(self, file: str) -> Iterator[Mention]:
        return code_mentions(file, self._files[file])


def code_mentions(file: str, data: bytes) -> Iterator[Mention]:
    text = decode_source(data)
    tests_from = _first_line_of_tests(text)
    looked_up = {variable: struct.strip() for struct, variable in _LOOKED_UP.findall(text)}
    for literal in read_literals(data):
        if not literal.is_operand and literal.call not in _SPECIFIERS:
            spot = Spot("", is_foreign=True) if literal.line >= tests_from else _spot(literal, looked_up)
            name, struct = literal.variable or literal.call, _row_struct(literal)
            yield Mention(literal.text, spot, Origin.CODE, file, name, literal.line, in_struct=struct)


def _first_line_of_tests(text: str) -> float:
    """A file with a test holds nothing else, unless an `#if` sets the tests apart from the code before them."""
    test = _TEST.search(text)
    if test is None:
        return math.inf
    guard = _TEST_GUARD.search(text, 0, test.start())
    return text.count("\n", 0, guard.start()) + 1 if guard else 0


def _row_struct(literal: Literal) -> str:
    if literal.call != "FindRow" or literal.argument or literal.variable or not literal.is_string:
        return ""
    return literal.template.rpartition(" ")[2].removeprefix("F").lower()


def _spot(literal: Literal, looked_up: Mapping[str, str]) -> Spot:
    """`looked_up` gives the row struct for each variable that the file passes to `FindRow`."""
    call = literal.call
    if literal.variable in looked_up and not call:
        return Spot("FindRow", looked_up[literal.variable])
    if literal.variable:
        return Spot(literal.variable, is_foreign=call.isupper() and bool(_ENGINE_CALLS.fullmatch(call)))
    if call in _LOOKUPS:  # The second argument is text for the log.
        return Spot(call, literal.template or literal.receiver, is_foreign=literal.argument > 0)
    if call == "GetRow" and literal.template:  # So is the only argument of a row handle's.
        return Spot(call, is_foreign=True)
    if literal.receiver and _COLLECTION_METHODS.fullmatch(call):
        return Spot(literal.receiver, detail=str(literal.argument or ""))
    return Spot(call, literal.template, str(literal.argument), bool(_ENGINE_CALLS.fullmatch(call)), not call)


class Config(FileHaystack):
    def __init__(self, files: Mapping[str, bytes]) -> None:
        super().__init__()
        self._files = files

    def skim(self) -> Index:
        def words_of(file: str) -> set[str]:
            parts = re.split(r'[\r\n(),="]|//', fold_word(decode_source(self._files[file])))
            return {part.strip().lstrip("+.") for part in parts}

        return by_word(self._files, words_of)

    def decode(self, file: str) -> Iterator[Mention]:
        for setting in read_config(self._files[file]).settings:
            if setting.operator not in ("-", "!"):
                is_foreign = bool(_ENGINE_SECTIONS.match(setting.section))
                for path, value in values_in(setting.value, setting.key):
                    spot = spot_at(path, setting.section)._replace(is_foreign=is_foreign)
                    yield Mention(value, spot, Origin.CONFIG, file, path, setting.line)
