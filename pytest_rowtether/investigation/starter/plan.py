"""Gathers what `init` offers for a project under its profile."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pytest_rowtether.files.tree import join
from pytest_rowtether.investigation.starter.art_folders import art_folders
from pytest_rowtether.investigation.starter.game_rules import GameRules
from pytest_rowtether.investigation.starter.offers import Offer, with_offers
from pytest_rowtether.investigation.starter.selection import TextTables
from pytest_rowtether.investigation.starter.trial import RULE_SECTIONS, tried
from pytest_rowtether.investigation.suggestions import Suggestion, suggestion_of
from pytest_rowtether.investigation.wording import evidence
from pytest_rowtether.profile.model import Profile
from pytest_rowtether.profile.patterns import TablePatterns
from pytest_rowtether.project.likely_asset_tables import likely_asset_tables
from pytest_rowtether.project.readable import readable_tables
from pytest_rowtether.references.cells import is_within
from pytest_rowtether.references.guessing import guessed_references, holds_game_data
from pytest_rowtether.references.guessing.matching import Match
from pytest_rowtether.rules.subject import Scope
from pytest_rowtether.run.engine import Progress
from pytest_rowtether.spelling import count_of
from pytest_rowtether.workspace import Workspace

MOST_ENTRIES = 1000
"""In one section of a profile."""


@dataclass
class ProfileDraft:
    offers: list[Offer]
    """Each comes after those that it needs."""
    suggestions: list[Suggestion]
    """The evidence for the offered column rules."""


def plan_offers(workspace: Workspace, text: TextTables, progress: Progress) -> ProfileDraft:
    """Nothing is offered that the workspace's profile already has."""
    profile, document = workspace.profile, workspace.document
    asset_tables = _within_limit(profile, _asset_tables(workspace))
    scope = workspace.with_profile(with_offers(profile, asset_tables)).scope()
    destinations = readable_tables(scope.project, scope.selected)
    tables = [table for table in destinations if holds_game_data(table) and table.parents is None]
    matches = _references(scope)
    suggestions = list(map(suggestion_of, matches))
    game_rules = GameRules(scope, document.text if document else "")
    references = {(each.table_path, each.field) for each in suggestions}
    rules = [
        *map(_column_rule, matches, suggestions),
        *(offer for table in tables for offer in game_rules.on_ids(table, references)),
    ]
    if profile.table_paths is not None:  # A profile is refused if a rule's table is not among its `tablePaths`.
        selects = TablePatterns(profile.table_paths, also=scope.profile.asset_tables).selects
        rules = [offer for offer in rules if selects(offer.entry["tablePath"])]
    offers = list(tried(workspace, [*asset_tables, *_within_limit(profile, rules)], progress))
    _tie_to_asset_tables(offers)
    others = [*_unselected(scope, text), *art_folders(scope.project)]
    return ProfileDraft([*offers, *_within_limit(profile, others)], suggestions)


def _within_limit(profile: Profile, offers: Sequence[Offer]) -> list[Offer]:
    """The weak ones are the first to go."""
    held = Counter({key: len(value) for key, value in profile.model_dump().items() if isinstance(value, list | dict)})
    kept = set()
    for index, offer in sorted(enumerate(offers), key=lambda pair: not pair[1].strong):
        held[offer.section] += 1
        if held[offer.section] <= MOST_ENTRIES:
            kept.add(index)
    return [offers[index] for index in sorted(kept)]


def _references(scope: Scope) -> list[Match]:
    """A list in data assets is found again in the table of its own elements, and that is no reference."""
    settings = scope.profile.asset_tables

    def is_own_list(match: Match) -> bool:
        own, target = settings.get(match.reading.table.package), settings.get(match.best.table.package)
        is_list = own and target and own.from_ == target.from_ and not own.field
        return bool(is_list and target and target.field and is_within(match.reading.path, target.field))

    return [match for match in guessed_references(scope) if not is_own_list(match)]


def _column_rule(match: Match, suggestion: Suggestion) -> Offer:
    rule = match.as_rule(suggestion.nullable, suggestion.empty_values)
    return Offer("rules", rule, f"{evidence(suggestion)}.", suggestion.strong)


def _asset_tables(workspace: Workspace) -> list[Offer]:
    """Those that are worth a review of their own, and those that some field points into."""
    likely = likely_asset_tables(workspace.project())
    offers = [
        Offer(
            "assetTables",
            {each.path: each.setting.model_dump(exclude_defaults=True)},
            f"Data assets, as a table of {count_of(each.rows, 'row')}.",
        )
        for each in likely
    ]
    if spare := {each.path for each in likely if not each.is_worth_a_review}:
        profile = with_offers(workspace.profile, _within_limit(workspace.profile, offers))
        matches = _references(workspace.with_profile(profile).scope())
        spare -= {
            each.table.package for match in matches if match.reading.table.package not in spare for each in match.chosen
        }
    return [offer for offer in offers if offer.gives not in spare]


def _tie_to_asset_tables(offers: Sequence[Offer]) -> None:
    """An asset table is strong if a strong reference leads into it or out of it."""
    by_path = {offer.gives: offer for offer in offers if offer.gives}
    for offer in offers:
        if offer.section in RULE_SECTIONS:
            rule = offer.entry
            named = [rule["tablePath"], rule.get("targetTablePath"), *rule.get("targetTablePaths", ())]
            offer.needs = [path for path in dict.fromkeys(named) if path in by_path]
            for path in offer.needs:  # The column rules come first.
                by_path[path].strong |= offer.strong and offer.section == "rules"
                offer.strong &= by_path[path].strong


def _unselected(scope: Scope, text: TextTables) -> Iterator[Offer]:
    """Tables that the profile neither selects nor excludes. They are weak, since it may leave them out on purpose."""
    profile, selected = scope.profile, set(scope.selected)
    entries = profile.table_paths or []
    named = TablePatterns(entries)
    kept = TablePatterns(["/**", *(entry for entry in entries if entry.startswith("!"))])
    files = {scope.project.file_of(package) for package in selected}
    reason = "The profile does not select this table."
    loose = dict(text.elsewhere)
    if profile.table_paths is None:
        loose |= text.in_content
    else:
        for package in (*scope.project.survey().tables, *text.in_content):
            if package not in selected and kept.selects(package):
                yield Offer("tablePaths", package, reason)
    for package, file in loose.items():
        is_new = join(scope.project.site.folder, file) not in files and package not in profile.sources
        if is_new and (profile.table_paths is None or named.selects(package)):
            yield Offer("sources", {package: file}, reason)
