"""Small helpers for messages: suggestions for misspelt words, counts and abridgement."""

from collections.abc import Collection, Iterable, Sequence
from functools import cached_property

_COMPARISONS = 2_000_000


def nearest(word: str, known: Iterable[str], cutoff: int = 60) -> str | None:
    """The most similar name in any letter case, if it scores `cutoff` out of 100. Of equals, the first."""
    from rapidfuzz import fuzz, process

    found = process.extractOne(word[:200], list(known), scorer=fuzz.ratio, processor=str.lower, score_cutoff=cutoff)
    return found[0] if found else None


class NearNames:
    """Suggests what each of many missing names was meant to be: `NearNames(["Sword", "Axe"]).to("Swrod")` is "Sword".

    It gives up after two million comparisons, or a table full of broken names would take quadratic time.
    """

    def __init__(self, known: Collection[str], cutoff: int = 60) -> None:
        self._known, self._cutoff = known, cutoff
        self._found: dict[str, str | None] = {}

    def to(self, name: str) -> str | None:
        if name not in self._found and len(self._found) * len(self._known) < _COMPARISONS:
            self._found[name] = self._search(name)
        return self._found.get(name)

    def _search(self, name: str) -> str | None:
        return nearest(name, self._sorted, self._cutoff)

    @cached_property
    def _sorted(self) -> list[str]:
        return sorted(self._known)


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A sentence to append to a message, or nothing."""
    found = nearest(word, known)
    return f' Did you mean "{found}"?' if found else ""


def shorten(text: str, length: int = 120) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def quoted(value: str) -> str:
    return f'"{shorten(value, 80)}"'


def count_of(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listing(names: Sequence[str], most: int = 8) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")
