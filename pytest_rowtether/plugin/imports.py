"""Keeps pytest from rewriting this package's asserts.

It does that to every module of a plugin's distribution, so on a fresh CI machine it would compile them all again.
"""

import sys
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec, PathFinder


class _PlainFinder:
    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        return PathFinder.find_spec(name, path) if name.startswith("pytest_rowtether.") else None


def import_plainly() -> Callable[[], None]:
    """Returns the function that undoes it."""
    finder = _PlainFinder()
    sys.meta_path.insert(0, finder)

    def undo() -> None:
        sys.meta_path[:] = [other for other in sys.meta_path if other is not finder]

    return undo
