"""Sends a result to the terminal or to a file, and shows progress."""

import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pytest_rowtether.errors import UsageError
from pytest_rowtether.files.output import write_report
from pytest_rowtether.render import format_of, render_report
from pytest_rowtether.render.inert import log_line
from pytest_rowtether.run.engine import Progress, no_progress

if TYPE_CHECKING:
    from rich.progress import Progress as Bar

    from pytest_rowtether.results.comparison import Report

_SECONDS_BEFORE_A_BAR = 0.5


def send(data: bytes, output: Path | None, inputs: Iterable[str] = ()) -> None:
    if output is None:
        sys.stdout.buffer.write(data)
    else:
        write_report(output, data, inputs)


def _chosen_format(format: str | None, output: Path | None) -> str:
    return format or (format_of(output, "text") if output else "text")


def send_report(
    report: "Report", format: str | None, output: Path | None, verbose: bool = False, root: Path | None = None
) -> None:
    """Writes a report in the chosen format. When it goes to a file, the terminal still gets the text."""
    format = _chosen_format(format, output)
    if output or format != "text":
        send(render_report(report, format, verbose=verbose, root=root), output, report.files_reviewed)
    if output or format == "text":
        import_module("pytest_rowtether.render.text").show(report, sys.stdout, verbose=verbose)
    elif format == "lines":  # A clean run has no lines, and someone may be waiting for the answer.
        sys.stdout.flush()
        print(log_line(import_module("pytest_rowtether.render.wording").verdict(report)), file=sys.stderr)


def plain_format(format: str | None, output: Path | None) -> str:
    format = _chosen_format(format, output)
    if format not in ("text", "json"):
        raise UsageError(f"This command writes text or JSON, so it cannot write {output}")
    return format


def send_result(result: Any, as_text: Callable[[], str], format: str | None, output: Path | None) -> None:
    """Writes the result of a command that has only text and JSON."""
    from pytest_rowtether.render.json import render

    as_json = plain_format(format, output) == "json"
    send((render(result) if as_json else as_text()).encode(errors="replace"), output)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Shows progress at a terminal, once the work has taken half a second."""
    if not sys.stderr.isatty():
        yield no_progress
        return
    start, lock = time.monotonic(), threading.Lock()
    bars: list[Bar] = []

    def note(stage: str, done: int, total: int) -> None:
        with lock:
            if not bars and time.monotonic() - start > _SECONDS_BEFORE_A_BAR:
                bars.append(stack.enter_context(_new_bar()))
            for bar in bars:
                bar.update(bar.task_ids[0], description=stage, completed=done, total=total)

    with ExitStack() as stack:
        yield note


def _new_bar() -> "Bar":
    from rich.console import Console
    from rich.progress import Progress as Bar

    bar = Bar(console=Console(stderr=True), transient=True, redirect_stdout=False, redirect_stderr=False)
    bar.add_task("")
    return bar
