"""Finds the subcommand, and turns errors into exit codes."""

from collections.abc import Sequence
from importlib import import_module

import click

from pytest_rowtether import __version__
from pytest_rowtether.cli.saying import say_error
from pytest_rowtether.errors import RowTetherError, Unavailable
from pytest_rowtether.process import INTERRUPTED

_MODULES = {
    **dict.fromkeys(("check", "validate"), "review"),
    **dict.fromkeys(("compare", "gate"), "comparison"),
    "init": "setup",
    "dump": "dump",
    "export": "export",
    "rename": "rename",
    "waive": "waive",
    "hook": "hook",
    **dict.fromkeys(("merge", "setup-git"), "merge"),
    **dict.fromkeys(("tables", "inspect", "rows", "relationships", "impact", "explain"), "investigation"),
    **dict.fromkeys(("api", "mcp", "proposals"), "automation"),
}
_USAGE, _NOT_CLEAN = 2, 3


class _Commands(click.Group):
    """Imports only the command that is run."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        module = import_module(f"{__package__}.{_MODULES[cmd_name]}") if cmd_name in _MODULES else None
        return getattr(module, cmd_name.replace("-", "_")) if module else None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120})
@click.version_option(__version__, prog_name="rowtether")
def rowtether() -> None:
    """Check Unreal Engine DataTables with no editor.

    Exit codes: 0 clean, 1 Errors, 2 bad usage or profile, 3 no Errors but not everything could be checked.
    """


def main(arguments: Sequence[str]) -> int:
    """Runs one command and returns its exit code. A command's function returns that code, or None for 0."""
    try:
        return int(rowtether.main(list(arguments), "rowtether", standalone_mode=False, windows_expand_args=False) or 0)
    except click.ClickException as error:
        error.show()
        return _USAGE
    except click.Abort:
        return INTERRUPTED
    except RowTetherError as error:
        say_error(error)
        return _NOT_CLEAN if isinstance(error, Unavailable) else _USAGE
