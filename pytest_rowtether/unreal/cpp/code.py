"""Finds a struct or an enum among all of a project's C++, and parses only the headers that may declare it."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.unreal.cpp.declarations import Class, Constructor, Declaration, Enum, Header, Struct, Unparsed

ROW_BASE = "FTableRowBase"

_COMMENT = rb"//[^\n]*+|/\*(?:[^*]++|\*(?!/))*+(?:\*/)?"
_TO_BODY = rb"\s*+\(((?:" + _COMMENT + rb'|"[^"\n]*+"|\)\s*+;|[^{;])*+)'
"""From a macro to the brace that opens the body. The type's name and its base are among the words of this."""
_HEAD = re.compile(rb"U(?:STRUCT|ENUM)" + _TO_BODY)
_CLASS_HEAD = re.compile(rb"U(?:CLASS|INTERFACE)" + _TO_BODY)
_WORD = re.compile(rb"\w+")


class Unreadable(Unavailable):
    """A header declares the type, and what it says cannot be known."""

    code = "cpp-header"

    def __init__(self, name: str, file: str, cause: str) -> None:
        super().__init__(cause)
        self.name, self.file = name, file


class Code:
    def __init__(self, files: Mapping[str, bytes], read: Callable[[str], Header]) -> None:
        """None of the files is UTF-16. `read` parses one of them."""
        self._files, self._read = files, read
        self._headers: dict[str, dict[str, Declaration]] = {}

    @property
    def declares_types(self) -> bool:
        return bool(self._index)

    def struct(self, name: str) -> Struct | None:
        """By its name in C++, such as `FItemRow`, or by its path, such as `/Script/Game.ItemRow`.

        Gives None if no header declares it, and raises `Unreadable` if one does and cannot be followed.
        """
        module, own = _split(name)
        found = self._find(f"F{own}" if module else own, name)
        return found if isinstance(found, Struct) else None

    def enum(self, name: str) -> Enum | None:
        """As `struct`, by a name such as `EHull` or `/Script/Game.EHull`."""
        found = self._find(_split(name)[1], name)
        return found if isinstance(found, Enum) else None

    def near(self, name: str, file: str) -> Struct | Enum | None:
        """The type that a header means by a name: of several, the one that lies closest to it."""
        found = self._declared(name)
        closest = max((_shared_folders(each.file, file) for each in found), default=0)
        return _only(name, [each for each in found if _shared_folders(each.file, file) == closest])

    def row_structs(self) -> Iterator[Struct | Unparsed]:
        """Every struct that derives from `FTableRowBase`, and those that may."""
        bases, seen = [ROW_BASE], set()
        for base in bases:
            for file in self._index.get(base.lower(), ()):
                for name, found in self._header(file).items():
                    derives = isinstance(found, Struct) and found.base == base
                    if (derives or isinstance(found, Unparsed)) and (file, name) not in seen:
                        assert not isinstance(found, Enum)
                        seen.add((file, name))
                        bases.append(name)
                        yield found

    def constructor(self, struct: Struct) -> Constructor | None:
        """The struct's default constructor, wherever it is defined. None if that is in no file at hand."""
        if own := self._read(struct.file).constructors.get(struct.name, Constructor({})):
            return own
        wanted = f"{struct.name}::{struct.name}".encode()
        files = [file for file, data in self._files.items() if wanted in data]
        files.sort(key=lambda file: -_shared_folders(file, struct.file))
        return next(filter(None, (self._read(file).constructors.get(struct.name) for file in files)), None)

    def declares(self, path: str) -> bool:
        """Whether a header of the path's module declares a class, struct or enum of that name, with any prefix."""
        name = _split(path)[1]
        types = (each for spelling in (name, f"F{name}") for each in self._declared(spelling))
        return bool(self.class_(path)) or any(lies_in_module(each.file, path) for each in types)

    def class_(self, name: str) -> Class | None:
        """By its path, such as `/Script/Game.Boat`, or by its name with no prefix, such as `Boat`."""
        module, own = _split(name)
        for spelling in (prefix + own.lower() for prefix in ("u", "a", "udeprecated_", "adeprecated_")):
            for file in self._class_index.get(spelling, ()):
                classes = self._read(file).classes.values() if not module or lies_in_module(file, name) else ()
                if found := next((each for each in classes if each.name.lower() == spelling), None):
                    return found
        return None

    def module_folder(self, path: str) -> str | None:
        """The folder of the module that a path such as `/Script/Game.ItemRow` names, if the project has one."""
        return self._folders.get(_split(path)[0].lower())

    def _find(self, name: str, path: str) -> Struct | Enum | None:
        found = self._declared(name)
        return _only(name, [each for each in found if lies_in_module(each.file, path)] or found)

    def _declared(self, name: str) -> list[Declaration]:
        """The engine's names ignore letter case."""
        headers = map(self._header, self._index.get(name.lower(), ()))
        return [found for header in headers for own, found in header.items() if own.lower() == name.lower()]

    def _header(self, file: str) -> dict[str, Declaration]:
        if file not in self._headers:
            self._headers[file] = {
                name: each._replace(file=file) if isinstance(each, Unparsed) else replace(each, file=file)
                for name, each in self._read(file).types.items()
            }
        return self._headers[file]

    @cached_property
    def _index(self) -> dict[str, list[str]]:
        """The headers that may declare a type or derive from it, by its name in lower case."""
        return self._by_word(_HEAD)

    @cached_property
    def _class_index(self) -> dict[str, list[str]]:
        return self._by_word(_CLASS_HEAD)

    def _by_word(self, head: re.Pattern[bytes]) -> dict[str, list[str]]:
        index: dict[str, list[str]] = {}
        for file, data in self._files.items():
            if file.lower().endswith(".h"):  # The engine's header tool reads no others.
                for word in set(_WORD.findall(b" ".join(head.findall(data)).lower())):
                    index.setdefault(word.decode(), []).append(file)
        return index

    @cached_property
    def _folders(self) -> dict[str, str]:
        """Each folder below a `Source`, by its name in lower case. Of two, the outer one."""
        folders: dict[str, str] = {}
        for folder in sorted({file.rpartition("/")[0] for file in self._files}, key=len):
            steps = folder.split("/")
            names = [step.lower() for step in steps]
            for place in range(names.index("source") + 1 if "source" in names else 0, len(steps)):
                folders.setdefault(names[place], "/".join(steps[: place + 1]))
        return folders


def is_in_cpp(path: str) -> bool:
    """Whether an object path names a type of some module, rather than an asset."""
    return path.startswith("/Script/")


def lies_in_module(file: str, path: str) -> bool:
    """Whether a file is below a `Source` folder's subfolder that has the name of the path's module."""
    return f"/{_split(path)[0]}/".lower() in f"/{file.lower()}".partition("/source")[2]


def _split(name: str) -> tuple[str, str]:
    """The module, if a path gives one, and the rest."""
    package, _, own = name.rpartition(".")
    return package.rpartition("/")[2], own


def _shared_folders(one: str, other: str) -> int:
    pairs = list(zip(one.split("/"), other.split("/"), strict=False))
    return next((place for place, (left, right) in enumerate(pairs) if left != right), len(pairs))


def _only(name: str, found: list[Declaration]) -> Struct | Enum | None:
    if not found:
        return None
    first = found[0]
    if len(found) > 1:
        raise Unreadable(name, first.file, f"both {first.file} and {found[1].file} declare it; delete or rename one")
    if isinstance(first, Unparsed):
        cause = f"line {first.line} of {first.file} cannot be parsed; write that declaration in plain C++"
        raise Unreadable(name, first.file, cause)
    return first
