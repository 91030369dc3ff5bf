"""The Markdown of the comment and of the step summary, for any number of profiles."""

from collections.abc import Sequence
from urllib.parse import quote

from action.outcomes import Outcome, worst
from pytest_rowtether.errors import RowTetherError
from pytest_rowtether.render import markdown, wording
from pytest_rowtether.render.markdown.escaping import code, codes, prose
from pytest_rowtether.render.markdown.layout import fit
from pytest_rowtether.render.markdown.review import Link, sentences
from pytest_rowtether.review.results import ExitCode

COMMENT_BYTES = 60_000
SUMMARY_BYTES = 1_000_000
"""Each leaves room, below GitHub's 65,536 and 1 MiB, for a marker and a footer."""
_SMALLEST_SECTION = 3_000


def links_into(repository_url: str, commit: str) -> Link:
    def link(file: str, line: int | None) -> str | None:
        # GitHub shows a CSV file as a table, with no line anchors, unless it is asked for the plain text.
        anchor = f"?plain=1#L{line}" if line else ""
        return f"{repository_url}/blob/{commit}/{quote(file, errors='replace')}{anchor}" if repository_url else None

    return link


def render_page(outcomes: Sequence[Outcome], link: Link | None, budget: int) -> str:
    """`outcomes` has the worst first, so those are the last to be left out."""
    if len(outcomes) == 1:
        return _section(outcomes[0], "", link, budget)
    news = [outcome for outcome in outcomes if outcome.has_news or not _is_fully_checked(outcome)]
    shown = news[: budget // _SMALLEST_SECTION - 1]
    head = _headline(outcomes)
    tail = _mention("Left out for size", news[len(shown) :])
    tail += _mention("No change", [outcome for outcome in outcomes if not any(outcome is each for each in news)])
    room, sections = budget - _size(head + tail), []
    # The mildest go first, and leave what they do not need to the worst.
    for remaining, outcome in reversed(list(enumerate(shown, 1))):
        sections.append(_section(outcome, outcome.title, link, room // remaining))
        room -= _size(sections[-1])
    return head + "".join(reversed(sections)) + tail


def _is_fully_checked(outcome: Outcome) -> bool:
    return not isinstance(outcome.result, RowTetherError) and not wording.caveats(outcome.result)


def _headline(outcomes: Sequence[Outcome]) -> str:
    if failing := sum(bool(outcome.exit_code) for outcome in outcomes):
        mark = "⚠️" if worst(outcomes) is ExitCode.NOT_CLEAN else "❌"
        return f"## {mark} RowTether: {failing:,} of {len(outcomes):,} reviews did not pass\n\n"
    mark = "✅" if all(map(_is_fully_checked, outcomes)) else "⚠️"
    return f"## {mark} RowTether: all {len(outcomes):,} reviews passed\n\n"


def _mention(label: str, outcomes: Sequence[Outcome]) -> str:
    return f"**{label}:** {codes([outcome.title for outcome in outcomes])}.\n\n" if outcomes else ""


def _section(outcome: Outcome, title: str, link: Link | None, budget: int) -> str:
    hints = "\n" + "".join(f"> {prose(hint)}\n\n" for hint in outcome.hints)
    budget -= _size(hints)
    if not isinstance(outcome.result, RowTetherError):
        return markdown.render(outcome.result, link=link, budget=budget, title=title) + hints
    heading = "### ❌ RowTether: Nothing was checked" + (f" · {code(title)}" if title else "")
    return (
        fit(f"{heading}\n\n", [sentences("Put this right first", str(outcome.result).split("\n"), 10)], budget) + hints
    )


def _size(text: str) -> int:
    return len(text.encode())
