"""Puts proposals before a person. All their text is an assistant's, so none of it may act on a terminal."""

import json
from collections.abc import Sequence
from typing import Any

from pytest_rowtether.automation.envelope import Json, as_json
from pytest_rowtether.automation.proposals.store import Proposal
from pytest_rowtether.comparison.profiles import property_changes
from pytest_rowtether.profile.model import Profile
from pytest_rowtether.render.inert import log_text


def changes(proposal: Proposal) -> list[Json]:
    before, after = (Profile.model_validate(side) for side in (proposal.before, proposal.profile))
    return [as_json(change) for change in property_changes(before, after)]


def listed(headings: Sequence[Json]) -> str:
    return log_text([_line(heading) for heading in headings] or ["No proposals are waiting."])


def shown(details: Json) -> str:
    lines = [_line(details), *(f"  > {line}" for line in details["summary"].splitlines()), ""]
    for change in details["changes"]:
        lines += [change["property"], f"  before  {_value(change['before'])}", f"  after   {_value(change['after'])}"]
    steps = "`rowtether proposals preview {0}` shows what it would find, and `apply {0}` saves it."
    stale = "The profile has changed since this was drafted, so it cannot be applied."
    return log_text([*lines, "", stale if details["stale"] else steps.format(details["proposalId"])])


def _line(heading: Json) -> str:
    state = "stale" if heading["stale"] else f"expires {heading['expiresAt']}"
    return f"{heading['proposalId']}  ({state})  {heading['title']}"


def _value(value: Any) -> str:
    return "(absent)" if value is None else json.dumps(value, ensure_ascii=False)
