"""Small helpers for messages: suggestions for misspelt words, counts and abridgement."""

from collections.abc import Iterable, Sequence


def nearest_folded(word: str, known: Sequence[str], cutoff: int = 60) -> int | None:
    """The position of the most similar word, where letter case is already alike."""
    from rapidfuzz import fuzz, process

    found = process.extractOne(word[:200], known, scorer=fuzz.ratio, score_cutoff=cutoff)
    return found[2] if found else None


def nearest(word: str, known: Iterable[str], cutoff: int = 60) -> str | None:
    choices = list(known)
    position = nearest_folded(word.lower(), [choice.lower() for choice in choices], cutoff)
    return None if position is None else choices[position]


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
