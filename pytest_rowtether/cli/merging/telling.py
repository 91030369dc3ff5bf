"""What `merge` says of conflicts, and its exit codes."""

from collections.abc import Iterator, Sequence
from typing import Any

from pytest_rowtether.spelling import count_of, shorten
from pytest_rowtether.tables.merging.three_way import Spot

CLEAN, CONFLICTS, REFUSED = 0, 1, 3
_MOST_LISTED = 50


def conflict_lines(conflicts: Sequence[Spot[Any]]) -> Iterator[str]:
    for spot in conflicts[:_MOST_LISTED]:
        base, ours, theirs = (shorten(part.text, 80) if part else None for part in (spot.base, spot.ours, spot.theirs))
        if len(spot.path) == 1:
            what = [
                "deleted it" if side is None else "changed it" if spot.base else "added it" for side in (ours, theirs)
            ]
        else:
            what = ["deleted it" if side is None else f"has {side or 'nothing'}" for side in (ours, theirs)]
        was = f" It was {base}." if base and len(spot.path) > 1 else ""
        yield f"conflict in {'.'.join(spot.names)}: ours {what[0]}, and theirs {what[1]}.{was}"
    if len(conflicts) > _MOST_LISTED:
        yield f"and {count_of(len(conflicts) - _MOST_LISTED, 'more conflict')}."
