"""Asks a user at a terminal which of `init`'s offers to accept."""

from collections.abc import Sequence

import click

from pytest_rowtether.cli.saying import say
from pytest_rowtether.investigation.starter.offers import Offer
from pytest_rowtether.investigation.starter.text import entry_lines, remarks
from pytest_rowtether.render.inert import log_line

_HELP = "y: accept. n: leave. a: accept all the strong ones that remain. q: accept no more. Ctrl+C: write nothing."


def ask_about(offers: Sequence[Offer]) -> None:
    """Sets `accepted`. The questions go to stderr, so that stdout holds only the result."""
    given: set[str] = set()
    answer = ""
    if offers:
        click.echo(_HELP, err=True)
    for number, offer in enumerate(offers, 1):
        if not given.issuperset(offer.needs):
            continue  # The asset table that it needs was declined.
        if answer not in ("a", "q"):
            answer = _ask(offer, f"[{number}/{len(offers)}]")
        offer.accepted = answer == "y" or (answer == "a" and offer.strong)
        if offer.accepted:
            given.add(offer.gives)


def _ask(offer: Offer, place: str) -> str:
    click.secho(f"\n{place} {offer.section}:", bold=True, err=True)
    for line in entry_lines(offer):
        click.secho(log_line(f"  {line}"), fg="cyan", err=True)
    for line in remarks(offer):
        say(line, err=True)
    choices = click.Choice(("y", "n", "a", "q"), case_sensitive=False)
    return str(click.prompt("Accept?", "y" if offer.strong else "n", type=choices, err=True))
