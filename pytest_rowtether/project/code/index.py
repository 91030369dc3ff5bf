"""The one index of a project's code. A file is parsed only once its bytes hold a word that some check asks about."""

import posixpath
import re
from bisect import bisect_left
from collections.abc import Callable, Mapping
from functools import cached_property, wraps
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar, TypeVarTuple

from xxhash import xxh3_128_hexdigest

from pytest_rowtether.cache.functions import name_of, recalled
from pytest_rowtether.cache.keys import key_of
from pytest_rowtether.memo import once, remembered
from pytest_rowtether.unreal.cpp.code import Code
from pytest_rowtether.unreal.encoding import without_utf16

if TYPE_CHECKING:
    from pytest_rowtether.facts.cpp.nodes import CodeFacts, Function, Node

_LANGUAGES = {".lua": "lua", ".ts": "typescript"}
_WORD = re.compile(rb"[\w\x80-\xff]+")
_MACRO = re.compile(rb"define\s+([\w\x80-\xff]+)")
_SEARCHES_WORTH_AN_INDEX = 60
_TEST_FILE = re.compile(r"Tests/|(?<!Source)/Test/|(?:Tests?|\.spec)\.\w+$")
"""A game may well be called Test, so that is no test as the name of a module."""
_EDITOR_FILE = re.compile(r"(?:^|/)Source/(?:[^/]+/)*?\w*Editor/")
_RESULT_BYTES = 1 << 16
"""What a kept result is taken to need of memory."""

Arguments = TypeVarTuple("Arguments")
Result = TypeVar("Result")


class Site(NamedTuple):
    """A node, and where it stands."""

    file: str
    function: "Function"
    node: "Node"

    def at(self, node: "Node") -> "Site":
        return Site(self.file, self.function, node)

    @property
    def key(self) -> tuple[str, int]:
        return self.file, self.node.start


def stored_with_code(
    compute: Callable[["CodeIndex", *Arguments], Result],
) -> Callable[["CodeIndex", *Arguments], Result]:
    """Keeps what follows from all the code, until any file of it changes. Otherwise it is as `stored`.

    Following a name through a game's functions takes longer than all the checks of its tables.
    """
    name = name_of(compute)

    @wraps(compute)
    def recall(code: "CodeIndex", *arguments: *Arguments) -> Result:
        if not code.files:
            return compute(code, *arguments)
        return recalled(
            f"{name} {key_of(code.content_key, arguments)}", lambda: compute(code, *arguments), _RESULT_BYTES
        )

    return recall


class CodeIndex:
    def __init__(self, files: Mapping[str, bytes], folder: str = "") -> None:
        """`folder` is the project's, which the files' paths start with."""
        self.files = {file: without_utf16(data) for file, data in files.items()}
        self._folder, self._searches = folder, 0
        self.memo: dict[Any, Any] = {}

    @cached_property
    def content_key(self) -> str:
        return key_of(self._folder, list(self.files), list(map(xxh3_128_hexdigest, self.files.values())))

    def facts(self, file: str) -> "CodeFacts":
        return once(self.memo, file, lambda: self._read(file))

    def _read(self, file: str) -> "CodeFacts":
        from pytest_rowtether.facts.cpp.reader import read_code

        return read_code(self.files[file], _LANGUAGES.get(posixpath.splitext(file)[1].lower(), "cpp"))

    @cached_property
    def types(self) -> Code:
        """The structs, enums and classes that the engine knows of."""
        return Code(self.files, lambda file: self.facts(file).header)

    def files_with(self, *words: str) -> list[str]:
        """Those whose bytes hold each of the words, perhaps only in a comment."""
        first, *others = (self._files_with(word) for word in words)
        return [file for file in first if all(file in each for each in others)]

    def files_declaring(self, name: str, sequel: re.Pattern[bytes], *words: str) -> list[str]:
        """Of those with the `words`: each that may define a macro of a name, or declare it and go on as `sequel`."""
        word = re.escape(name).encode()
        # As opposed to `Shop->Name` or `(Name`. A pattern is far quicker if it starts with the word itself.
        mention = re.compile(rb"%s(?<![\w(!.]%s)(?<!->%s)(?!\w)\s*" % (word, word, word))

        def declares(data: bytes) -> bool:
            return any(sequel.match(data, each.end()) for each in mention.finditer(data))

        files = self.files_with(name, *words)
        return [file for file in files if name.encode() in self._macros_of(file) or declares(self.files[file])]

    @remembered
    def _macros_of(self, file: str) -> set[bytes]:
        return set(_MACRO.findall(self.files[file]))

    @stored_with_code
    def files_matching(self, pattern: bytes) -> list[str]:
        return [file for file, data in self.files.items() if re.search(pattern, data)]

    def line(self, site: Site) -> int:
        return bisect_left(self._line_ends(site.file), site.node.start) + 1

    def is_test(self, site: Site) -> bool:
        """A test makes up rows and paths of its own, and asks for missing ones on purpose."""
        if self._is_test_file(site.file):
            return True
        return any(start <= site.node.start < end for start, end in self.facts(site.file).tests)

    def is_editor_tool(self, file: str) -> bool:
        return bool(_EDITOR_FILE.search(self._inside(file)))

    def _inside(self, file: str) -> str:
        return file.removeprefix(f"{self._folder}/")

    @remembered
    def _is_test_file(self, file: str) -> bool:
        """`Source/SpeedTest/SpeedTest.cpp` is none, in a game of that name."""
        is_module_file = posixpath.splitext(posixpath.basename(file))[0] == posixpath.basename(posixpath.dirname(file))
        return bool(_TEST_FILE.search(self._inside(file))) and not is_module_file

    @remembered
    def _files_with(self, word: str) -> Mapping[str, None]:
        self._searches += 1
        wanted = word.encode(errors="replace")
        if self._searches > _SEARCHES_WORTH_AN_INDEX and _WORD.fullmatch(wanted):
            return dict.fromkeys(self._by_word.get(wanted, ()))
        whole = re.compile(rb"%s(?![\w\x80-\xff])(?<![\w\x80-\xff].{%d})" % (re.escape(wanted), len(wanted)))
        return {file: None for file, data in self.files.items() if wanted in data and whole.search(data)}

    @cached_property
    def _by_word(self) -> dict[bytes, list[str]]:
        index: dict[bytes, list[str]] = {}
        for file, data in self.files.items():
            for word in set(_WORD.findall(data)):
                index.setdefault(word, []).append(file)
        return index

    @remembered
    def _line_ends(self, file: str) -> list[int]:
        return [match.start() for match in re.finditer(rb"\n|\r(?!\n)", self.files[file])]
