"""The one writer of a profile's YAML and JSON. It imports PyYAML, so import it where it is needed."""

import json
import re
import sys
from typing import Any

import yaml

_JSON_LITERAL = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?|true|false")
_FAILURE_IN_JSON = re.compile(r'\{\n(?:[ \t]*"\w+": ".*",\n)*[ \t]*"kind": ".*"\n[ \t]*\}')
_BARE = re.compile(r"(?!(null|Null|NULL)$)(-?[\w/$][\w/$.*-]*)( [\w/$.*-]+)*")


class _Dumper(yaml.SafeDumper):
    """Lays a profile out as people do: lists indented, and each test of a field, or waived failure, on one line."""

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)

    def ignore_aliases(self, data: Any) -> bool:
        return True


def _takes_one_line(mapping: dict[str, Any]) -> bool:
    return "operator" in mapping or "kind" in mapping


_Dumper.add_representer(
    dict, lambda dumper, data: dumper.represent_mapping("tag:yaml.org,2002:map", data.items(), _takes_one_line(data))
)
_Dumper.add_representer(
    str,
    lambda dumper, data: dumper.represent_scalar("tag:yaml.org,2002:str", data, None if data.isprintable() else '"'),
)


def block_yaml(value: Any) -> str:
    """A mapping or a list as indented lines, with no line end after the last."""
    return _dump(value, flow=False)


def flow_yaml(value: Any) -> str:
    """Any value on one line, so that it can stand in a message or behind a `#`."""
    return _dump([value], flow=True)[1:-1]


def _dump(value: Any, *, flow: bool) -> str:
    text = yaml.dump(value, Dumper=_Dumper, default_flow_style=flow, allow_unicode=True, width=sys.maxsize)
    return "\n".join(map(printable, text.rstrip("\n").split("\n")))


def printable(text: str) -> str:
    """Text with its control and invisible characters escaped, as YAML escapes them between double quotes."""
    return "".join(character if character.isprintable() else ascii(character)[1:-1] for character in text)


def as_json(value: Any, indent: str | None = None) -> str:
    """A waived failure takes one line, as there can be thousands."""
    text = json.dumps(value, indent=indent, ensure_ascii=False)
    return _FAILURE_IN_JSON.sub(lambda found: as_json(json.loads(found[0])), text)


def scalar_like(value: Any, style: str | None, is_json: bool) -> str:
    """A value in the quotes, or the lack of them, of the one that it replaces. A profile reads bare text as typed."""
    if is_json or not isinstance(value, str):
        return value if isinstance(value, str) and not style and _JSON_LITERAL.fullmatch(value) else as_json(value)
    if not style and _BARE.fullmatch(value):
        return value
    if style in ("'", '"') and value.isprintable():
        return as_json(value) if style == '"' else "'" + value.replace("'", "''") + "'"
    return flow_yaml(value)
