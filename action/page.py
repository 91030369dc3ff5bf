"""The Markdown of the comment and of the step summary, for any number of profiles."""

from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import quote

from action.reviews import TargetResult, worst
from pytest_rowtether.errors import RowTetherError
from pytest_rowtether.render import markdown, wording
from pytest_rowtether.render.markdown.escaping import code, codes, prose
from pytest_rowtether.render.markdown.layout import fit
from pytest_rowtether.render.markdown.review import sentences
from pytest_rowtether.results.review import ExitCode

COMMENT_BYTES = 60_000
SUMMARY_BYTES = 1_000_000
"""Each leaves room, below GitHub's 65,536 and 1 MiB, for a marker and a footer."""
_SMALLEST_SECTION = 3_000


@dataclass(frozen=True)
class Links:
    """Where a page's links lead. An empty address gives no link."""

    commit_url: str = ""
    """Where the reviewed commit's files are shown."""
    manual_url: str = ""
    """Where the Action's own files are shown."""

    def to_file(self, file: str, line: int | None) -> str | None:
        # GitHub shows a CSV file as a table, with no line anchors, unless it is asked for the plain text.
        anchor = f"?plain=1#L{line}" if line else ""
        return f"{self.commit_url}/{quote(file, errors='replace')}{anchor}" if self.commit_url else None


def render_page(results: Sequence[TargetResult], links: Links, budget: int, *, in_full: bool = False) -> str:
    """One page of at most `budget` bytes. `results` has the worst first, and the mildest are left out first."""
    if len(results) == 1:
        return _section(results[0], "", links, budget, in_full)
    news = [result for result in results if result.has_news or not _is_fully_checked(result)]
    shown = news[: budget // _SMALLEST_SECTION - 1]
    head = _headline(results)
    tail = _mention("Left out for size", news[len(shown) :])
    tail += _mention("No change", [result for result in results if not any(result is each for each in news)])
    room, sections = budget - _size(head + tail), []
    # The mildest go first, and leave what they do not need to the worst.
    for remaining, result in reversed(list(enumerate(shown, 1))):
        sections.append(_section(result, result.title, links, room // remaining, in_full))
        room -= _size(sections[-1])
    return head + "".join(reversed(sections)) + tail


def _is_fully_checked(result: TargetResult) -> bool:
    return not isinstance(result.report, RowTetherError) and not wording.caveats(result.report)


def _headline(results: Sequence[TargetResult]) -> str:
    if failing := sum(bool(result.exit_code) for result in results):
        mark = "⚠️" if worst(results) is ExitCode.NOT_CLEAN else "❌"
        return f"## {mark} RowTether: {failing:,} of {len(results):,} reviews did not pass\n\n"
    has_hints = any(not isinstance(each.report, RowTetherError) and wording.hints(each.report) for each in results)
    mark = "⚠️" if not all(map(_is_fully_checked, results)) else "👀" if has_hints else "✅"
    return f"## {mark} RowTether: all {len(results):,} reviews passed{', but take a look' if has_hints else ''}\n\n"


def _mention(label: str, results: Sequence[TargetResult]) -> str:
    return f"**{label}:** {codes([result.title for result in results])}.\n\n" if results else ""


def _section(result: TargetResult, title: str, links: Links, budget: int, in_full: bool) -> str:
    advice = "\n" + "".join(f"> {prose(each)}\n\n" for each in result.advice)
    budget -= _size(advice)
    if not isinstance(result.report, RowTetherError):
        page = markdown.render(
            result.report, link=links.to_file, budget=budget, title=title, manual_url=links.manual_url, in_full=in_full
        )
        return page + advice
    heading = "### ❌ RowTether: Nothing was checked" + (f" · {code(title)}" if title else "")
    return (
        fit(f"{heading}\n\n", [sentences("Put this right first", str(result.report).split("\n"), 10)], budget) + advice
    )


def _size(text: str) -> int:
    return len(text.encode())
