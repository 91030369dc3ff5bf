"""`init`."""

import os
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import click

from pytest_rowtether.cli.asking import ask_about
from pytest_rowtether.cli.options import output_options, path_argument, root_option
from pytest_rowtether.cli.output import plain_format, progress_bar, send, send_result
from pytest_rowtether.errors import UsageError
from pytest_rowtether.extensions import load_extensions
from pytest_rowtether.files.output import write_whole
from pytest_rowtether.files.site import descriptors, find_site, open_folder, profiles_in
from pytest_rowtether.investigation.schema import profile_schema
from pytest_rowtether.investigation.starter.offers import Offer, accept_strong, with_offers
from pytest_rowtether.investigation.starter.plan import plan_offers
from pytest_rowtether.investigation.starter.selection import first_profile, text_tables
from pytest_rowtether.investigation.starter.text import entry_lines, failure_lines, new_profile, remarks
from pytest_rowtether.investigation.starter.update import updated, without_repeats
from pytest_rowtether.investigation.suggestions import Suggestion
from pytest_rowtether.render.inert import log_text
from pytest_rowtether.results.review import Data
from pytest_rowtether.run.engine import open_scope
from pytest_rowtether.spelling import count_of
from pytest_rowtether.unreal.paths import short_name
from pytest_rowtether.workspace import Workspace

_MOST_LEFT_OUT = 5
_MOST_FAILURES = 15


@dataclass(slots=True)
class Written(Data):
    file: str
    tables: list[str]
    sources: dict[str, str]
    suggestions: list[Suggestion]
    """The evidence for the column rules among the offers."""
    left_out: list[str]
    offers: list[Offer]
    changed: bool


@click.command()
@path_argument
@click.option("--accept", is_flag=True, help="Take every strong suggestion, and ask nothing.")
@click.option("--update", is_flag=True, help="Add new suggestions to the profile that is there.")
@click.option("--schema", is_flag=True, help="Write no profile: print the JSON Schema of profiles, for an editor.")
@click.option("--fetch-lfs", is_flag=True, help="Download assets that are Git LFS pointers, to see which are tables.")
@output_options()
@root_option
def init(
    path: Path,
    accept: bool,
    update: bool,
    schema: bool,
    fetch_lfs: bool,
    format: str | None,
    output: Path | None,
    root: Path | None,
) -> None:
    """Write a first rowtether.yaml, with the rules that your tables meet or nearly meet.

    At a terminal it asks about each suggestion. Those that are not accepted are written as comments.
    """
    if schema:
        return send(profile_schema(load_extensions().operators).encode(), output)
    is_text = plain_format(format, output) == "text"  # Refused now, rather than once the profile is written.
    workspace, file = _open(path, root, update, fetch_lfs)
    site, document = workspace.site, workspace.document
    before = _editable_bytes(file) if document else b""
    with progress_bar() as progress:
        survey = workspace.project().survey(lambda done, total: progress("Scanning assets", done, total))
        text = text_tables(workspace)
        if not document:
            workspace = workspace.with_profile(first_profile(workspace, text))
            if not (survey.tables or survey.unread or text.any_found or descriptors(site.files, site.folder)):
                raise UsageError(f"{path} holds no Unreal project and no table. Name the folder of the .uproject file.")
        plan = plan_offers(workspace, text, progress)
    if accept:
        accept_strong(plan.offers)
    elif is_text and all(stream and stream.isatty() for stream in (sys.stdin, sys.stderr)):
        ask_about(plan.offers)
    profile = with_offers(workspace.profile, (offer for offer in plan.offers if offer.accepted))
    scope, selection = open_scope(workspace.with_profile(profile).project(), workspace.extensions)
    left_out = [*(f"{each.file}: {each.error}." for each in selection.unidentified), *text.left_out]
    if document:
        offers = without_repeats(plan.offers, document)
        changed = _replace(file, before, updated(document.file, before, offers, workspace.extensions))
    else:
        offers, changed = plan.offers, True
        _create(file, new_profile(workspace.profile, offers, left_out))
    tables = sorted(scope.selected, key=str.lower)
    written = Written(str(file), tables, profile.sources, plan.suggestions, left_out, offers, changed)
    return send_result(written, lambda: log_text(_told(written, update)), format, output)


def _open(path: Path, root: Path | None, update: bool, fetch_lfs: bool) -> tuple[Workspace, Path]:
    """The project, and the profile to write."""
    files, inside = open_folder(path, root)
    site = find_site(files, inside, with_profile=update)
    beside = inside if path.is_dir() else inside.rpartition("/")[0]
    if update and not site.profile_file:
        raise UsageError(f"{path} has no profile to update. `rowtether init` writes one.")
    if not update and (existing := profiles_in(files, site.folder) or profiles_in(files, beside)):
        raise UsageError(
            f"There is a profile already: {existing[0]}. `rowtether init --update` adds suggestions to it."
        )
    file = files.root / (site.profile_file or Path(site.folder, "rowtether.yaml"))
    return Workspace.at(site, fetch_lfs=fetch_lfs), file


def _editable_bytes(file: Path) -> bytes:
    if not os.access(file, os.W_OK):
        raise UsageError(f"{file} is read-only or gone. Check it out, or make it writable.")
    return file.read_bytes()


def _replace(file: Path, before: bytes, after: bytes) -> bool:
    if _editable_bytes(file) != before:  # The questions can take minutes.
        raise UsageError(f"{file} was edited meanwhile, and is left as it is. Run this again.")
    if after != before:
        write_whole(file, after)
    return after != before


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


def _told(written: Written, update: bool) -> Iterator[str]:
    if not update:
        yield f"Wrote {written.file} with {count_of(len(written.tables), 'table')}."
    else:
        yield f"Updated {written.file}." if written.changed else f"{written.file} is unchanged."
    yield from _left_out(written.left_out)
    others = [offer for offer in written.offers if not offer.accepted]
    is_json = written.file.lower().endswith(".json")
    for offer in written.offers:
        if is_json and not offer.accepted:
            yield from ["", *remarks(offer), f"{offer.section}:", *(f"  {line}" for line in entry_lines(offer))]
        elif offer.failing_rows:
            yield from _failures(offer)
    yield from [""] if any(offer.failing_rows for offer in written.offers) or (is_json and others) else []
    if accepted := len(written.offers) - len(others):
        yield f"Accepted {count_of(accepted, 'suggestion')}."
    if others:
        strong = sum(offer.strong for offer in others)
        where = (
            "JSON has no comments, so they are only listed here"
            if is_json
            else 'They are comments: delete the "# " to take one'
        )
        yield f"Not in force: {count_of(len(others), 'suggestion')}. {where}."
        yield from [f"`rowtether init --update --accept` takes the strong ones ({strong:,})."] if strong else []
    yield "Next, run `rowtether check`, or pytest." if written.offers or not update else "There is no new suggestion."


def _failures(offer: Offer) -> Iterator[str]:
    rule = offer.entry
    name = f"{short_name(rule['tablePath'])}.{rule.get('propertyPath') or rule['checks'][0]['field']}"
    state = "accepted" if offer.accepted else "strong, not in force" if offer.strong else "weak, not in force"
    yield ""
    yield f"The rule on {name} ({state}) fails {count_of(offer.failing_rows, 'row')}:"
    yield from (f"  {line}" for line in failure_lines(offer, _MOST_FAILURES if offer.strong or offer.accepted else 3))


def _left_out(sentences: list[str]) -> Iterator[str]:
    if sentences:
        yield f"Left out, and so not reviewed: {count_of(len(sentences), 'file')} that may hold a table."
        yield from (f"  {sentence}" for sentence in sentences[:_MOST_LEFT_OUT])
        yield from ["  ..."] if len(sentences) > _MOST_LEFT_OUT else []
