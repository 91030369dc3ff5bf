"""`api`, `mcp` and `proposals`."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import click

from pytest_rowtether.cli.options import output_options, path_argument, root_option
from pytest_rowtether.cli.saying import say
from pytest_rowtether.errors import UsageError
from pytest_rowtether.render import FORMATS

if TYPE_CHECKING:
    from pytest_rowtether.automation.service import Service

_PORT = 8765
id_argument = click.argument("proposal_id", metavar="ID")


def _open(path: Path, root: Path | None) -> "Service":
    from pytest_rowtether.automation.service import Service

    return Service(path, root)


@contextmanager
def _serving(path: Path, root: Path | None) -> Iterator["Service"]:
    service = _open(path, root)
    gc.enable()  # Other commands end before garbage matters.
    try:
        yield service
    finally:
        service.jobs.close()


@click.command()
@path_argument
@root_option
def api(path: Path, root: Path | None) -> None:
    """Answer JSON requests, one a line, on standard input and output."""
    from pytest_rowtether.automation.json_api import serve

    with _serving(path, root) as service:
        serve(service, sys.stdin.buffer, sys.stdout.buffer)


@click.command()
@path_argument
@click.option("--http", is_flag=True, help="Serve on 127.0.0.1, and not on standard input and output.")
@click.option("--port", type=click.IntRange(0, 65535), help=f"Implies --http. Default: {_PORT}; 0 is any free port.")
@click.option(
    "--tool-search", is_flag=True, help="Offer list_toolsets, describe_toolset and call_tool, as Unreal does."
)
@root_option
def mcp(path: Path, http: bool, port: int | None, tool_search: bool, root: Path | None) -> None:
    """Serve the tools to an AI assistant over MCP."""
    if not find_spec("mcp"):
        raise UsageError("`rowtether mcp` needs the MCP SDK: install pytest-rowtether with its extra, [mcp].")
    from pytest_rowtether.automation import mcp_server

    with _serving(path, root) as service:
        server = mcp_server.build_server(service, tool_search=tool_search)
        if http or port is not None:
            mcp_server.serve_http(
                server, _PORT if port is None else port, lambda url: click.echo(f"Serving at {url}", err=True)
            )
        else:
            mcp_server.serve_stdio(server)


@click.group()
def proposals() -> None:
    """Inspect and apply the profiles that an assistant has proposed."""


@proposals.command("list")
@path_argument
@output_options()
@root_option
def list_proposals(path: Path, format: str | None, output: Path | None, root: Path | None) -> None:
    """List the proposals that wait."""
    from pytest_rowtether.automation.proposals import showing
    from pytest_rowtether.cli.output import send_result

    service = _open(path, root)
    fingerprint = service.fingerprint()
    headings = [proposal.heading(fingerprint) for proposal in service.proposals.waiting()]
    send_result({"proposals": headings}, lambda: showing.listed(headings), format, output)


@proposals.command()
@id_argument
@path_argument
@output_options()
@root_option
def show(proposal_id: str, path: Path, format: str | None, output: Path | None, root: Path | None) -> None:
    """Show each property that a proposal changes, before and after."""
    from pytest_rowtether.automation.proposals import showing
    from pytest_rowtether.cli.output import send_result

    service = _open(path, root)
    proposal = service.proposals.get(proposal_id)
    details = {**proposal.heading(service.fingerprint()), "changes": showing.changes(proposal)}
    send_result(details, lambda: showing.shown(details), format, output)


@proposals.command()
@id_argument
@path_argument
@output_options(FORMATS)
@root_option
def preview(proposal_id: str, path: Path, format: str | None, output: Path | None, root: Path | None) -> int:
    """Compare what the proposed profile finds with what the saved one does."""
    from pytest_rowtether.automation.proposals.applying import current
    from pytest_rowtether.cli.output import progress_bar, send_report
    from pytest_rowtether.comparison.compare import Candidate, compare_runs

    service = _open(path, root)
    proposal = service.proposals.get(proposal_id)
    saved = current(service, proposal)
    with progress_bar() as progress:
        before, after = saved.review(progress), saved.with_profile(service.parse(proposal.profile)).review(progress)
    before.review.source, after.review.source = "the saved profile", f"proposal {proposal.id}"
    comparison = compare_runs(before, Candidate(after))
    send_report(comparison, format, output)
    return comparison.exit_code


@proposals.command()
@id_argument
@path_argument
@root_option
def apply(proposal_id: str, path: Path, root: Path | None) -> None:
    """Save a proposal as the profile, keeping the rest of the file as it was written."""
    from pytest_rowtether.automation.proposals import applying

    say(f"Applied {proposal_id} to {applying.apply(_open(path, root), proposal_id)}.")


@proposals.command()
@id_argument
@path_argument
@root_option
def dismiss(proposal_id: str, path: Path, root: Path | None) -> None:
    """Discard a proposal."""
    store = _open(path, root).proposals
    with store.locked():
        store.remove(store.get(proposal_id))
    click.echo(f"Dismissed {proposal_id}.")
