"""Lines of terminal output, with their colours kept apart from their text."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from pytest_rowtether.render.inert import log_line
from pytest_rowtether.spelling import listing, shorten


@dataclass(frozen=True, slots=True)
class Styled:
    text: str
    style: str
    """In rich's words."""


Line = Sequence[str | Styled]

COLOURS = {"Error": "red", "Fail": "red", "Not evaluable": "magenta", "Warning": "yellow", "Pass": "green"}
_LONGEST_SPAN = 1000


def spans(line: Line) -> list[Styled]:
    parts = [line] if isinstance(line, str) else line
    styled = (part if isinstance(part, Styled) else Styled(part, "") for part in parts)
    return [Styled(shorten(span.text, _LONGEST_SPAN), span.style) for span in styled]


def plain(lines: Iterable[Line]) -> list[str]:
    return [log_line("".join(span.text for span in spans(line))).rstrip() for line in lines]


def dim(text: str) -> Styled:
    return Styled(text, "dim")


def bold(text: str) -> Styled:
    return Styled(text, "bold")


def section(title: str, lines: Iterable[Line]) -> Iterator[Line]:
    """Indented under its title. With no lines, nothing at all."""
    if body := list(lines):
        yield [bold(title)]
        for line in body:
            yield ["  ", *spans(line)]
        yield ""


def names(some: Sequence[str], most: int = 8) -> str:
    return listing([*(shorten(name, 100) for name in some[:most]), *some[most:]], most)


def more(total: int, shown: int, what: str, indent: str = "") -> Iterator[Line]:
    if total > shown:
        yield [dim(f"{indent}... and {total - shown:,} more {what} (--format json lists all)")]


def sentences(some: Sequence[str], most: int = 20) -> Iterator[Line]:
    yield from (f"- {sentence}" for sentence in some[:most])
    yield from more(len(some), most, "of these")
