"""The arguments and options that commands share."""

import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import click

from pytest_rowtether.files.names import is_profile_name

Command = TypeVar("Command", bound=Callable[..., Any])

path_argument = click.argument("path", type=click.Path(path_type=Path), default=".")
project_option = click.option(
    "--project", "-C", metavar="PATH", help="The project's folder or a profile. Default: here."
)
root_option = click.option(
    "--root",
    type=click.Path(path_type=Path, exists=True, file_okay=False),
    help="Without Git: the folder that no path may leave.",
)
staged_option = click.option("--staged", is_flag=True, help="Review what Git has staged, not the working tree.")
verbose_option = click.option(
    "--verbose", "-v", is_flag=True, help="In text, add each rule's counts, fingerprints, and the findings' ids."
)
watch_option = click.option("--watch", is_flag=True, help="Stay running, and answer again after each save.")
accept_option = click.option(
    "--accept-profile-change", is_flag=True, help="Accept a change to the profile that hides new Errors."
)
fetch_option = click.option(
    "--fetch-lfs", is_flag=True, help="Download Blueprints and maps that are Git LFS pointers, to scan them."
)


def output_options(formats: Sequence[str] = ("text", "json")) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        file = click.Path(path_type=Path, dir_okay=False)
        command = click.option("--output", "-o", type=file, help="Write to this file, whole or not at all.")(command)
        choice = click.Choice(formats, case_sensitive=False)
        return click.option("--format", type=choice, help="Default: by the suffix of --output, else text.")(command)

    return decorate


def candidate_option(purpose: str) -> Callable[[Command], Command]:
    help = f"{purpose} A workbook alone stands for all its sheets."
    return click.option("--candidate", "candidates", metavar="TABLE=FILE|FILE.xlsx", multiple=True, help=help)


def take_project(arguments: list[str], least: int, most: int) -> tuple[str, list[str]]:
    """Splits off the project's path, which comes last or first. An ambiguous one must look like a project."""
    for at in (-1, 0) if len(arguments) > least else ():
        if _is_project(Path(arguments[at])) or (
            os.path.exists(arguments[at]) and re.search(r"^\.|[/\\]", arguments[at])
        ):
            return arguments.pop(at), arguments
    return (arguments.pop() if len(arguments) > most else "."), arguments


def _is_project(path: Path) -> bool:
    names = os.listdir(path) if os.path.isdir(path) else [path.name] if os.path.isfile(path) else []
    return any(is_profile_name(name) or name.lower().endswith((".uproject", ".uplugin")) for name in names)
