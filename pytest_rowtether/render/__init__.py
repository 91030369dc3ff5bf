"""Renders results. Each format is a module with a `render(report)` function, imported only when it is asked for."""

from collections.abc import Mapping
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from pytest_rowtether.errors import UsageError

if TYPE_CHECKING:
    from pytest_rowtether.results.comparison import Report

FORMATS = ("text", "json", "markdown", "html", "junit", "csv", "lines")
_SUFFIXES = {
    ".txt": "text",
    ".json": "json",
    ".md": "markdown",
    ".html": "html",
    ".htm": "html",
    ".xml": "junit",
    ".csv": "csv",
    ".xlsx": "xlsx",
}


def format_of(path: Path, default: str | None = None) -> str:
    if found := _SUFFIXES.get(path.suffix.lower(), default):
        return found
    raise UsageError(f"{path} has no suffix that names a format: use {', '.join(_SUFFIXES)}")


def render_report(
    report: "Report", format: str, *, verbose: bool = False, manual_url: str = "", root: Path | None = None
) -> bytes:
    """`verbose` lengthens text. With `manual_url`, Markdown and HTML link each built-in check to its page.

    `root` is the folder that the report's paths start from, which `lines` needs to make them lead to the files.
    """
    linked = {"manual_url": manual_url}
    by_format: dict[str, Mapping[str, object]] = {
        "text": {"verbose": verbose},
        "markdown": linked,
        "html": linked,
        "lines": {"root": root},
    }
    options = by_format.get(format, {})
    text: str | bytes = import_module(f"{__name__}.{format}").render(report, **options)
    return text if isinstance(text, bytes) else text.encode(errors="replace")
