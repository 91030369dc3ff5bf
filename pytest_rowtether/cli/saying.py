"""Prints lines that may hold users' text, so that they cannot act on a terminal or a CI log."""

import click

from pytest_rowtether.errors import RowTetherError
from pytest_rowtether.render.inert import log_line


def say(line: str, *, err: bool = False) -> None:
    click.echo(log_line(line), err=err)


def say_error(error: RowTetherError) -> None:
    for line in str(error).split("\n"):
        say(f"error: {line}", err=True)
