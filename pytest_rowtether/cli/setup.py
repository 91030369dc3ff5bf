"""`init`."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import click

from pytest_rowtether.cli.options import output_options, path_argument, root_option
from pytest_rowtether.cli.output import plain_format, progress_bar, send, send_result
from pytest_rowtether.errors import UsageError
from pytest_rowtether.extensions import load_extensions
from pytest_rowtether.files.output import write_whole
from pytest_rowtether.files.site import descriptors, find_site, open_folder, profiles_in
from pytest_rowtether.investigation.schema import profile_schema
from pytest_rowtether.investigation.starter import plan_profile
from pytest_rowtether.investigation.starter_text import write_profile
from pytest_rowtether.investigation.suggestions import Suggestion
from pytest_rowtether.render.inert import log_text
from pytest_rowtether.review.results import Data
from pytest_rowtether.spelling import count_of
from pytest_rowtether.workspace import Workspace

_MOST_LEFT_OUT = 5


@dataclass(slots=True)
class Written(Data):
    file: str
    tables: list[str]
    sources: dict[str, str]
    suggestions: list[Suggestion]
    left_out: list[str]


@click.command()
@path_argument
@click.option("--schema", is_flag=True, help="Write no profile: print the JSON Schema of profiles, for an editor.")
@click.option("--fetch-lfs", is_flag=True, help="Download assets that are Git LFS pointers, to see which are tables.")
@output_options()
@root_option
def init(path: Path, schema: bool, fetch_lfs: bool, format: str | None, output: Path | None, root: Path | None) -> None:
    """Write a first rowtether.yaml, with likely references to switch on. It overwrites nothing."""
    if schema:
        return send(profile_schema(load_extensions().operators).encode(), output)
    plain_format(format, output)  # Refused now, rather than once the profile is written.
    files, inside = open_folder(path, root)
    site = find_site(files, inside, with_profile=False)
    beside = inside if path.is_dir() else inside.rpartition("/")[0]
    if existing := profiles_in(files, site.folder) or profiles_in(files, beside):
        raise UsageError(
            f"There is a profile already: {existing[0]}. `rowtether relationships --suggest` lists rules to add."
        )
    workspace = Workspace.at(site, fetch_lfs=fetch_lfs)
    with progress_bar() as progress:
        workspace.project().survey(lambda done, total: progress("Scanning assets", done, total))
        starter = plan_profile(workspace)
    if not (starter.tables or starter.left_out or descriptors(files, site.folder)):
        raise UsageError(f"{path} holds no Unreal project and no table. Name the folder of the .uproject file.")
    file = files.root / site.folder / "rowtether.yaml"
    _create(file, write_profile(starter))
    written = Written(str(file), starter.tables, starter.sources, starter.suggestions, starter.left_out)
    return send_result(written, lambda: log_text(_told(written)), format, output)


def _create(file: Path, text: str) -> None:
    """The name is claimed first, so that neither a link nor a file that has just appeared is written over."""
    try:
        file.touch(exist_ok=False)
    except OSError as error:
        raise UsageError(f"{file} cannot be written ({error.strerror})") from None
    try:
        write_whole(file, text.encode())
    except UsageError:
        file.unlink()
        raise


def _told(written: Written) -> Iterator[str]:
    text = f" ({len(written.sources):,} from text files, under `sources`)" if written.sources else ""
    yield f"Wrote {written.file} with {count_of(len(written.tables), 'table')}{text}."
    yield from _left_out(written.left_out)
    if written.suggestions:
        counted = count_of(len(written.suggestions), "reference")
        yield f'It suggests {counted}. Delete the "# " before those that are right.'
    yield "Then run `rowtether check`, or pytest."


def _left_out(sentences: list[str]) -> Iterator[str]:
    if sentences:
        yield f"Left out, and so not reviewed: {count_of(len(sentences), 'file')} that may hold a table."
        yield from (f"  {sentence}" for sentence in sentences[:_MOST_LEFT_OUT])
        yield from ["  ..."] if len(sentences) > _MOST_LEFT_OUT else []
