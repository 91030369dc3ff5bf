"""What a change did to the structs and enums that C++ declares."""

from contextlib import suppress

from pytest_rowtether.change.change import Change
from pytest_rowtether.errors import Unavailable
from pytest_rowtether.memo import remembered
from pytest_rowtether.project.row_structs import Loading
from pytest_rowtether.unreal.loading.successors import successors


@remembered
def renamed_enumerators(change: Change, enum: str) -> dict[str, str] | None:
    """The likely new name of each enumerator that has one. None unless both sides declare the enum."""
    old, new = (side.row_structs.readable_enum(enum) for side in (change.before, change.after))
    if not (old and new):
        return None
    before, after = ([each.name for each in side.enumerators] for side in (old, new))
    return successors(before, after, lambda old, new: True)


@remembered
def former_loading(change: Change, package: str) -> Loading | None:
    """A table as the baseline stores it, and how that fits the baseline's headers."""
    with suppress(Unavailable):
        if asset := change.before.asset(package):
            return change.before.row_structs.loading(asset)
    return None
