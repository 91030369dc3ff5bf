"""An entry that `init` offers to add to a profile."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from pytest_rowtether.profile.model import Profile
from pytest_rowtether.results.review import Data
from pytest_rowtether.unreal.paths import package_of

MAPPINGS = ("sources", "assetTables")
"""The sections that are mappings. The others are lists."""

Identity = tuple[str, ...]
"""The same for two entries that are about the same thing, however each was tuned."""


@dataclass(slots=True)
class Failure(Data):
    row: str
    message: str


@dataclass(slots=True)
class Offer(Data):
    section: str
    """The profile's key, such as `rules`."""
    entry: Any
    """An item of that list, or a mapping with one key."""
    reason: str
    strong: bool = False
    failing_rows: int = 0
    failures: list[Failure] = field(default_factory=list)
    """The first row that fails on each different value, up to a limit."""
    needs: list[str] = field(default_factory=list)
    """The paths of offered `assetTables` without which it does not work."""
    accepted: bool = False

    @property
    def gives(self) -> str:
        """The path of the asset table that it adds, if it does."""
        return next(iter(self.entry)) if self.section == "assetTables" else ""

    @property
    def identity(self) -> Identity:
        return identity_of(self.section, self.entry)


def identity_of(section: str, entry: Any) -> Identity:
    if section == "rules":
        parts = [package_of(entry["tablePath"]), entry["propertyPath"]]
    elif section == "gameRules":
        parts = [package_of(entry["tablePath"]), entry["checks"][0]["field"], entry["checks"][0]["operator"]]
    else:
        parts = list(entry) if section in MAPPINGS else [entry]
    return section, *(part.lower().replace(" ", "") for part in parts)


def as_section(offers: list[Offer]) -> list[Any] | dict[str, Any]:
    """The entries of some offers of one section, as the profile holds them."""
    if offers[0].section in MAPPINGS:
        return {key: value for offer in offers for key, value in offer.entry.items()}
    return [offer.entry for offer in offers]


def with_offers(profile: Profile, offers: Iterable[Offer]) -> Profile:
    content = profile.model_dump(mode="json", exclude_unset=True)
    for offer in offers:
        if offer.section in MAPPINGS:
            content.setdefault(offer.section, {}).update(offer.entry)
        else:
            content.setdefault(offer.section, []).append(offer.entry)
        if offer.section == "gameRules" and profile.schema_version == 1:
            content["schemaVersion"] = 2
    return Profile.model_validate(content)


def accept_strong(offers: Iterable[Offer]) -> None:
    for offer in offers:
        offer.accepted = offer.strong
