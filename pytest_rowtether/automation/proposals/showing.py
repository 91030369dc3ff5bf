"""Puts proposals before a person. All their text is an assistant's, so none of it may act on a terminal."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from pytest_rowtether.automation.envelope import Json
from pytest_rowtether.automation.proposals.store import Proposal
from pytest_rowtether.comparison.profiles import profile_changes
from pytest_rowtether.profile.model import Profile
from pytest_rowtether.render.inert import log_text


def changes(proposal: Proposal) -> list[Json]:
    """One for each property, even within a rule that is added or removed whole. None is absent."""
    before, after = (Profile.model_validate(side) for side in (proposal.before, proposal.profile))
    return [leaf for each in profile_changes(before, after) for leaf in _leaves(each.property, each.before, each.after)]


def _leaves(path: str, before: Any, after: Any) -> Iterator[Json]:
    whole = after if before is None else before if after is None else None
    if isinstance(whole, dict) and whole:
        parts = {f"{path}.{key}": item for key, item in whole.items()}
    elif isinstance(whole, list) and any(isinstance(item, dict) for item in whole):
        parts = {f"{path}[{index}]": item for index, item in enumerate(whole)}
    else:
        yield {"property": path, "before": before, "after": after}
        return
    for step, item in parts.items():
        yield from _leaves(step, None, item) if before is None else _leaves(step, item, None)


def listed(headings: Sequence[Json]) -> str:
    return _text([_line(heading) for heading in headings] or ["No proposals are waiting."])


def shown(details: Json) -> str:
    lines = [_line(details), *(f"  > {line}" for line in details["summary"].splitlines()), ""]
    for change in details["changes"]:
        lines += [change["property"], f"  before  {_value(change['before'])}", f"  after   {_value(change['after'])}"]
    steps = "`rowtether proposals preview {0}` shows what it would find, and `apply {0}` saves it."
    stale = "The profile has changed since this was drafted, so it cannot be applied."
    return _text([*lines, "", stale if details["stale"] else steps.format(details["proposalId"])])


def _line(heading: Json) -> str:
    state = "stale" if heading["stale"] else f"expires {heading['expiresAt']}"
    return f"{heading['proposalId']}  ({state})  {heading['title']}"


def _value(value: Any) -> str:
    return "(absent)" if value is None else json.dumps(value, ensure_ascii=False)


def _text(lines: Sequence[str]) -> str:
    return log_text(lines)
