"""Sends a result to the terminal or to a file, and shows progress."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pytest_rowtether.errors import UsageError
from pytest_rowtether.files.names import is_profile_name
from pytest_rowtether.files.output import write_whole
from pytest_rowtether.render import format_of, render_report
from pytest_rowtether.review.engine import Progress, no_progress

if TYPE_CHECKING:
    from pytest_rowtether.comparison.results import Report

_SECONDS_BEFORE_A_BAR = 0.5


def send(data: bytes, output: Path | None) -> None:
    if output is None:
        sys.stdout.buffer.write(data)
    elif is_profile_name(output.name):
        raise UsageError(f"{output} is the name of a profile; give the report another")
    else:
        write_whole(output, data)


def send_report(report: "Report", format: str | None, output: Path | None) -> None:
    """When the report goes to a file, the terminal still gets the text."""
    format = format or (format_of(output, "text") if output else "text")
    if output or format != "text":
        send(render_report(report, format), output)
    if output or format == "text":
        import_module("pytest_rowtether.render.text").show(report, sys.stdout)


def send_result(result: Any, as_text: Callable[[], str], format: str | None, output: Path | None) -> None:
    """For commands that have only text and JSON."""
    from pytest_rowtether.render.json import render

    as_json = (format or (output and format_of(output, "text"))) == "json"
    send((render(result) if as_json else as_text()).encode(errors="replace"), output)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Appears only at a terminal, and only once the work has proved long."""
    if not sys.stderr.isatty():
        yield no_progress
        return
    latest: list[Any] = ["Starting", 0, 1]
    finished = threading.Event()

    def draw() -> None:
        if finished.wait(_SECONDS_BEFORE_A_BAR):
            return
        from rich.console import Console
        from rich.progress import Progress as Bar

        with Bar(console=Console(stderr=True), transient=True, redirect_stdout=False, redirect_stderr=False) as bar:
            task = bar.add_task("")
            while not finished.is_set():
                bar.update(task, description=latest[0], completed=latest[1], total=latest[2])
                finished.wait(0.1)

    def note(stage: str, done: int, total: int) -> None:
        latest[:] = stage, done, total

    drawing = threading.Thread(target=draw, daemon=True)
    drawing.start()
    try:
        yield note
    finally:
        finished.set()
        drawing.join()
