"""Short names for tables that still tell them apart."""

from collections import Counter
from collections.abc import Iterable

from pytest_rowtether.unreal.paths import package_of


class Labels:
    """`Items` if no other table has that name, else `Act2/Items`, and so on."""

    def __init__(self, paths: Iterable[str | None]) -> None:
        endings = {path: _endings(path) for path in set(paths) if path}
        uses = Counter(ending for own in set(endings.values()) for ending in own)
        self._labels = {
            path: next((ending for ending in own if uses[ending] == 1), own[-1]) for path, own in endings.items()
        }

    def __call__(self, path: str | None) -> str:
        return self._labels[path] if path else ""


def _endings(path: str) -> tuple[str, ...]:
    parts = package_of(path).split("/")
    return tuple("/".join(parts[start:]) for start in reversed(range(len(parts))))
