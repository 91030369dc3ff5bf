"""The enums that a change may have edited."""

import re
from collections.abc import Iterator

from pytest_rowtether.change.change import Change
from pytest_rowtether.change.counterparts import counterpart
from pytest_rowtether.project.inventory import Part

_ENUM_NAME = re.compile(rb"UENUM\s*\([^{;]*?\b(?:enum\s+class|enum|namespace)\s+(\w+)")


def edited_enums(change: Change) -> Iterator[str]:
    """Those whose files differ: a C++ enum by its name, and a Blueprint enum by its package.

    It looks only at the parts of the project that the review reads anyway.
    """
    before, after = change.before, change.after
    if Part.CODE in change.scope.parts:
        earlier = before.inventory.texts(Part.CODE).files
        for file, data in after.inventory.texts(Part.CODE).files.items():
            if data != earlier.get(counterpart(file, after.site, before.site)):
                yield from (name.decode() for name in _ENUM_NAME.findall(data))
    if Part.ASSETS in change.scope.parts:
        for (file, package), header in after.survey().notable.items():
            is_enum = header.class_name == "UserDefinedEnum"
            if is_enum and not after.files.is_same(file, before.files, counterpart(file, after.site, before.site)):
                yield package
