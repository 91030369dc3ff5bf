"""Writes docs/tools.md from the declarations: `python -m pytest_rowtether.automation.reference docs/tools.md`."""

import json
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from pytest_rowtether.automation.codes import Code
from pytest_rowtether.automation.declaration import GENERAL_CODES, Tool
from pytest_rowtether.automation.envelope import Json
from pytest_rowtether.automation.tool_search import SEARCH_TOOLS
from pytest_rowtether.automation.tools import TOOLS

_OPENING = """\
# Tools

<!-- Generated: python -m pytest_rowtether.automation.reference docs/tools.md -->

The reference to the tools of `rowtether mcp` and the methods of `rowtether api`. [Automation](automation.md) explains
results, paging and jobs. A dotted argument is nested in MCP, as `{"page": {"limit": 10}}`, and flat in the JSON API, as
`{"limit": 10}`. No tool changes the project; those that are not read-only change the jobs or the waiting proposals.
The last three take the place of the rest under `--tool-search`.

| Tool | JSON method | Read-only |
|---|---|---|"""


def render() -> str:
    tools = (*TOOLS, *SEARCH_TOOLS)
    lines = [_OPENING]
    for tool in tools:
        link, method = f"[{tool.name}](#{tool.name.lower()})", tool.method and f"`{tool.method}`"
        lines.append(f"| {link} | {method} | {'yes' if tool.read_only else 'no'} |")
    lines += [line for tool in tools for line in _section(tool)]
    lines += ["", "## Error codes", "", f"Any tool can give {_quoted(code.name for code in GENERAL_CODES)}.", ""]
    lines += ["| Code | Meaning | `nextSteps` |", "|---|---|---|"]
    lines += [f"| `{code.name}` | {code.meaning} | {code.way_on} |" for code in Code]
    return "\n".join(lines) + "\n"


def _section(tool: Tool) -> Iterator[str]:
    yield from ("", f"## {tool.name}", "", tool.description, "")
    if rows := list(_arguments(tool.input_schema, tool.input_schema.get("$defs", {}))):
        yield from ("| Argument | Type | Default | Meaning |", "|---|---|---|---|", *rows, "")
    yield f"- Data: {tool.returns}"
    if tool.refs:
        yield f"- Refs: {_quoted(tool.refs)}"
    if tool.codes:
        yield f"- Errors: {_quoted(code.name for code in tool.codes)}"


def _arguments(schema: Json, definitions: Json, prefix: str = "") -> Iterator[str]:
    required = schema.get("required", [])
    for name in sorted(schema["properties"], key=lambda name: name not in required):
        argument = schema["properties"][name]
        group = argument.get("$ref", "").rpartition("/")[2]
        if group not in ("", "Profile"):
            yield from _arguments(definitions[group], definitions, f"{prefix}{name}.")
            continue
        default = argument.get("default")
        shown = "required" if name in required else "" if default is None else f"`{json.dumps(default)}`"
        yield f"| `{prefix}{name}` | {_type(argument)} | {shown} | {argument['description']} |"


def _type(schema: Json) -> str:
    if "anyOf" in schema:
        return ", ".join(_type(choice) for choice in schema["anyOf"] if choice.get("type") != "null")
    if "enum" in schema:
        return _quoted(filter(None, schema["enum"]))
    return "[profile](profiles.md)" if "$ref" in schema else str(schema["type"])


def _quoted(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(render(), encoding="utf-8", newline="\n")
