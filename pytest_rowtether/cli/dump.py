"""`dump`."""

from hashlib import file_digest
from pathlib import Path

import click

from pytest_rowtether.cli.options import output_options, project_option
from pytest_rowtether.cli.output import plain_format, send_result
from pytest_rowtether.cli.saying import say
from pytest_rowtether.errors import RowTetherError, Unavailable, UsageError
from pytest_rowtether.extensions import load_extensions
from pytest_rowtether.investigation.dump import Dump, dump_file, dump_table
from pytest_rowtether.render.inert import log_text

_FILE_SUFFIXES = (".uasset", ".umap", ".csv", ".json", ".xlsx")


@click.command()
@click.argument("file", metavar="FILE|TABLE", type=click.Path(path_type=Path))
@click.option("--textconv", is_flag=True, help="For `git diff`: show a file that is no readable table by its hash.")
@project_option
@output_options()
def dump(file: Path, textconv: bool, project: str | None, format: str | None, output: Path | None) -> None:
    """Print one table, a value a line. FILE is a .uasset, .csv or .json file, and TABLE a path or a short name."""
    is_file, is_table = (
        file.exists() and not file.is_dir(),
        (file.root or len(file.parts) == 1) and file.suffix.lower() not in _FILE_SUFFIXES,
    )
    if not is_file and (textconv or not is_table):
        raise UsageError(f"{file} is a folder" if file.is_dir() else f"{file} does not exist")
    try:
        extensions = load_extensions()
        dumped = (
            dump_file(file, extensions, download=not textconv)
            if is_file
            else dump_table(file.as_posix(), Path(project or ""), extensions)
        )
    except RowTetherError as error:
        if not textconv:
            raise (
                Unavailable(f"{file} cannot be dumped: {error}.") if isinstance(error, Unavailable) else error
            ) from None
        with file.open("rb") as stream:  # Git gives up on the whole diff if its textconv fails on one file.
            dumped = Dump({}, [f"Not shown: {error}.", f"sha256 {file_digest(stream, 'sha256').hexdigest()}"])
    if output and output.resolve() == file.resolve():
        raise UsageError(f"{output} is the table itself; write its dump elsewhere")
    send_result({"rows": dumped.rows}, lambda: log_text(dumped.lines()), format, output)
    if plain_format(format, output) == "json":  # The text holds its notes; JSON has no place for them.
        for note in dumped.notes:
            say(f"note: {note}", err=True)
