"""The one reader of code. It is no compiler: it follows what it can, and never fails."""

import re

from pytest_rowtether.cache.functions import stored
from pytest_rowtether.facts.cpp.header import read_header
from pytest_rowtether.facts.cpp.nodes import CodeFacts
from pytest_rowtether.facts.cpp.statements import Parser
from pytest_rowtether.facts.cpp.tokens import scan
from pytest_rowtether.unreal.encoding import without_utf16

_TEST_MACROS = ("DEFINE_SPEC", "BEGIN_DEFINE_SPEC", "TEST_CLASS", "TEST_CASE", "NETWORK_TEST_CLASS")


@stored
def read_code(data: bytes, language: str) -> CodeFacts:
    """`language` is `lua`, `typescript` or `cpp`, which also serves for AngelScript and C#."""
    data = re.sub(rb"\r(?!\n)", b"\n", without_utf16(data))  # A lone CR ends a line too.
    scanned, parser = scan(data, language), Parser()
    parser.read_scope(scanned.tokens, ())
    for macro in scanned.macros:
        parser.read_macro(macro)
    functions, tests = parser.functions, scanned.tests
    starts = [each.start for each in functions if _defines_test(each.name) and not each.is_macro]
    starts += [call.start for each in functions if each.is_scope for call in each.calls if _defines_test(call.text)]
    # A file with a test holds nothing else, unless an `#if` sets its tests apart.
    if not all(any(start <= each < end for start, end in tests) for each in starts):
        tests = [(0, len(data))]
    return CodeFacts(functions, read_header(scanned.tokens, functions, data), parser.bases, tests)


def _defines_test(name: str) -> bool:
    return name.startswith(_TEST_MACROS) or (name.startswith("IMPLEMENT_") and "_AUTOMATION_TEST" in name)
