"""A map may keep each of its actors in a file of its own."""

import re

_ACTOR = re.compile(r"(/[^/]+)/__External(?:Actors|Objects)__(/.+)/[^/]+/[^/]+/[^/]+", re.IGNORECASE)
_ADDED_BY_PLUGIN = re.compile(r"/(?:ContentBundle|EDL)/", re.IGNORECASE)
"""Such actors lie under an id, and belong to a map of another mount."""


def map_of(package: str) -> str | None:
    """`/Game/Town` for `/Game/__ExternalActors__/Town/0/AB/CDEF`. None for any other asset."""
    found = _ACTOR.fullmatch(package)
    return found[1] + found[2] if found and not _ADDED_BY_PLUGIN.match(found[2]) else None
