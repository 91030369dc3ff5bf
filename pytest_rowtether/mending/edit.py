"""A file as it is and as it will be."""

import difflib
from collections.abc import Iterator
from typing import NamedTuple

import webencodings

_CONTEXT = 1


class Edit(NamedTuple):
    file: str
    """From the root of the repository."""
    before: bytes | None
    """None for a file that is to be made."""
    after: bytes

    def diff(self) -> Iterator[str]:
        """The lines of a unified diff, for people."""
        old, new = _lines(self.before or b""), _lines(self.after)
        yield from (f"--- a/{self.file}", f"+++ b/{self.file}")
        if len(old) != len(new):
            yield from list(difflib.unified_diff(old, new, n=_CONTEXT, lineterm=""))[2:]
            return
        # difflib would take minutes over a long table.
        for number, (was, now) in enumerate(zip(old, new, strict=True), 1):
            if was != now:
                yield from (f"@@ -{number} +{number} @@", f"-{was}", f"+{now}")


def _lines(data: bytes) -> list[str]:
    text = webencodings.decode(data, webencodings.UTF8)[0]
    return [line.decode() for line in text.encode().splitlines()]
