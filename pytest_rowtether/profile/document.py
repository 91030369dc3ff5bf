"""Parses the JSON or YAML of a profile. Scalars stay as they were typed, so `No` and `1.10` survive."""

import json
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import webencodings

from pytest_rowtether import limits
from pytest_rowtether.errors import ProfileError
from pytest_rowtether.profile.model import Location

if TYPE_CHECKING:
    import yaml

_JSON_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"\s*:?|[\[\]{}]|[^\s,\[\]{}"]+')
_MERGE = "<<"


class Document:
    def __init__(self, file: str, data: bytes) -> None:
        self.file = file
        self._lines: dict[Location, int] = {}
        if len(data) > limits.PROFILE_BYTES:
            raise self.error("a profile may be 1 MiB at most.")
        self.text: str = webencodings.decode(data, webencodings.UTF8)[0]
        self.is_json = file.lower().endswith(".json")
        if "\0" in self.text:
            raise self.error("this is not text, or is UTF-16 with no byte order mark. Save it as UTF-8.")
        try:
            self.content = self._parse_json() if self.is_json else _YamlReader(self, self._lines).read()
        except RecursionError:
            raise self.too_deep(1) from None

    def error(self, message: str, line: int = 1) -> ProfileError:
        return ProfileError(f"{self.file}:{line}: {message}")

    def too_deep(self, line: int) -> ProfileError:
        return self.error(f"it is nested more than {limits.NESTING} deep.", line)

    def line(self, at: Location) -> int:
        """The line of a value or, if it is left out, of what should hold it."""
        if self.is_json and not self._lines:
            self._lines = dict(_json_lines(self.text))
        return next((self._lines[at[:end]] for end in range(len(at), 0, -1) if at[:end] in self._lines), 1)

    def _parse_json(self) -> Any:
        def build(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
            if len(dict(pairs)) < len(pairs):
                seen: dict[Location, int] = {}
                for at, line in _json_lines(self.text):
                    if at in seen:
                        raise self.error(f'"{at[-1]}" is given twice.', line)
                    seen[at] = line
            return {key: value for key, value in pairs if value is not None}

        try:
            return json.loads(self.text, object_pairs_hook=build, parse_int=str, parse_float=str, parse_constant=str)
        except json.JSONDecodeError as error:
            raise self.error(
                f"this is not valid JSON: {error.msg.removesuffix(' at').lower()}.", error.lineno
            ) from None


def _json_lines(text: str) -> Iterator[tuple[Location, int]]:
    """The json module keeps no positions. Each open array has its next index here, and each open object its key."""
    path: list[str | int] = []
    line, counted = 1, 0
    for token in _JSON_TOKEN.finditer(text):
        line, counted, word = line + text.count("\n", counted, token.start()), token.start(), token[0]
        if word in ("]", "}"):
            del path[-1:]
        elif word.endswith(":") and path:
            path[-1] = word[1 : word.rfind('"')]
            yield tuple(path), line
        else:
            if path and isinstance(path[-1], int):
                path[-1] += 1
                yield tuple(path), line
            if word in ("[", "{"):
                path.append(-1 if word == "[" else "")


class _YamlReader:
    def __init__(self, document: Document, lines: dict[Location, int]) -> None:
        self._document, self._lines = document, lines
        self._budget = limits.PROFILE_BYTES

    def read(self) -> Any:
        import yaml

        text, loader = self._document.text, getattr(yaml, "CSafeLoader", yaml.SafeLoader)
        try:
            depth = 0
            for event in yaml.parse(text, loader):  # The C composer recurses with no limit of its own.
                depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
                if depth > limits.NESTING:
                    raise self._document.too_deep(event.start_mark.line + 1)
            node = yaml.compose(text, loader)
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else 1
            written = "".join(text.splitlines()[line - 1 : line])
            hint = " Indent with spaces, not tabs." if "\t" in written else ""
            hint += (
                " Put quotes around a value that starts with * or !." if re.search(r"[-:,\[]\s*[*!]", written) else ""
            )
            raise self._document.error(f"this is not valid YAML: {error.problem}.{hint}", line) from None
        except yaml.YAMLError:
            raise self._document.error("this is not valid YAML: it holds a control character.") from None
        return {} if node is None else self._value(node, ())

    def _value(self, node: "yaml.Node", at: Location) -> Any:
        line = node.start_mark.line + 1
        self._lines.setdefault(at, line)
        self._budget -= 1 + (len(node.value) if isinstance(node.value, str) else 0)
        if self._budget < 0:
            raise self._document.error("its aliases expand to more than the limit of 1 MiB.", line)
        if len(at) > limits.NESTING:
            raise self._document.too_deep(line)
        if isinstance(node.value, str):
            if node.tag.startswith("!/"):  # An exclusion with no quotes, which YAML takes for a tag.
                return node.tag
            return None if node.tag.endswith(":null") else node.value
        if node.tag.endswith(":map") or any(isinstance(item, tuple) for item in node.value):
            return self._mapping(node, at)
        return [self._value(item, (*at, index)) for index, item in enumerate(node.value)]

    def _mapping(self, node: "yaml.Node", at: Location) -> dict[str, Any]:
        own: dict[str, Any] = {}
        for key_node, value_node in node.value:
            key, line = key_node.value, key_node.start_mark.line + 1
            if not isinstance(key, str):
                raise self._document.error("a key must be plain text.", line)
            if key in own:
                raise self._document.error(f'"{key}" is given twice.', line)
            self._budget -= len(key)
            self._lines[(*at, key)] = line
            own[key] = self._value(value_node, (*at, key))
        merged = own.pop(_MERGE, [])
        for base in merged if isinstance(merged, list) else [merged]:
            if not isinstance(base, dict):
                raise self._document.error("only mappings can be merged.", self._lines[(*at, _MERGE)])
            own = base | own
        return {key: value for key, value in own.items() if value is not None}
