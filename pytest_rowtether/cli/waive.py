"""`waive`."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

import click

from pytest_rowtether.cli.editing import apply_edits
from pytest_rowtether.cli.options import fetch_option, project_option, root_option, take_project
from pytest_rowtether.cli.output import progress_bar, send
from pytest_rowtether.mending import waiving
from pytest_rowtether.python_api import open_project
from pytest_rowtether.render.gaps import gap_sentences
from pytest_rowtether.render.inert import log_text
from pytest_rowtether.render.weakening import rule_label
from pytest_rowtether.results.policy import objections_to
from pytest_rowtether.spelling import count_of


@click.command()
@click.argument("arguments", nargs=-1, metavar="[FINDING|RULE...] [PATH]")
@click.option("--reason", required=True, metavar="TEXT", help="Why the failures are acceptable.")
@click.option("--expires", type=click.DateTime(["%Y-%m-%d"]), metavar="YYYY-MM-DD", help="The last day of the waivers.")
@fetch_option
@project_option
@root_option
def waive(
    arguments: tuple[str, ...],
    reason: str,
    expires: datetime | None,
    fetch_lfs: bool,
    project: str | None,
    root: Path | None,
) -> None:
    """Waive today's Errors, or the findings and rules that are named.

    The waivers go into the profile. They list each failure, so that a later one still fails.
    """
    project, names = (project, arguments) if project else take_project(list(arguments), 0, len(arguments))
    with progress_bar() as progress:
        game = open_project(project, root=root, fetch_lfs=fetch_lfs, progress=progress)
        result = waiving.waive(game.workspace, game.check(), names, reason, expires and expires.date())
    apply_edits(game.workspace, [result.edit] if result.edit else [])
    send(log_text(_told(result, expires)).encode(), None)


def _told(result: waiving.Waiving, expires: datetime | None) -> Iterator[str]:
    if result.edit:
        until = f"until {expires.date()}" if expires else "with no end"
        yield f"Waived {count_of(len(result.waived), 'failure')} in {result.edit.file}, {until}:"
        for rule, count in Counter(finding.rule_id for finding in result.waived).most_common():
            yield f"  {count:>5,}  {rule_label(rule)}"
    else:
        yield "There is nothing to waive."
    review = result.review
    if review.totals.errors:
        yield f"Not waived: {count_of(review.totals.errors, 'Error')}. `rowtether check` lists them."
    if objections := objections_to(review):
        yield "A waiver cannot cover what was not checked, so this still stands in the way of a green gate:"
        yield from (f"  {sentence}" for sentence in (*objections, *gap_sentences(review)))
        if unknown := review.totals.not_evaluable:
            yield f"  {count_of(unknown, 'value')} could not be evaluated. `rowtether check` says why."
    elif not review.totals.errors:
        yield "`rowtether check` and `rowtether gate` now pass." if result.edit else "The tables have no Errors."
