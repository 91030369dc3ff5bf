"""What a change to the profile stops checking, which must stand beside even a green verdict."""

from collections.abc import Iterator

from pytest_rowtether.results.comparison import Comparison
from pytest_rowtether.results.review import RuleResult
from pytest_rowtether.spelling import count_of, listing, shorten
from pytest_rowtether.unreal.paths import package_of, short_name

_MOST_NAMES = 5


def rule_label(rule_id: str) -> str:
    """A column rule goes by its table and field, as in pytest."""
    match rule_id.split(":", 2):
        case ["ref", package, field]:
            return f"{short_name(package)}.{field}"
    return rule_id


def weakenings(comparison: Comparison) -> list[str]:
    """A sentence for each way in which the candidate's profile demands less."""
    if not comparison.profile_changed:
        return []
    moves = {package_of(each.moved_from): package_of(each.table_path) for each in comparison.tables if each.moved_from}
    after = {rule.id.lower(): rule for rule in comparison.after.rules}
    rules: dict[str, list[str]] = {"switches off {}": [], "removes {}": [], "lowers {} to Warning": []}
    off, removed, lowered = rules.values()
    for old in (rule for rule in comparison.before.rules if rule.enabled):
        rule = after.get(old.id.lower()) or after.get(_id_after_move(old, moves).lower())
        if rule is None:
            removed.append(rule_label(old.id))
        elif not rule.enabled:
            off.append(rule_label(old.id))
        elif (old.severity, rule.severity) == ("Error", "Warning"):
            lowered.append(rule_label(old.id))
    found = [_sentence(deed, "rule", names) for deed, names in rules.items() if names]
    unselected = set(comparison.after.coverage.unselected_tables)
    if dropped := [short_name(each.table_path) for each in comparison.before.tables if each.table_path in unselected]:
        found.append(_sentence("stops checking {}", "table", dropped))
    return [*found, *_blankets(comparison)]


def _blankets(comparison: Comparison) -> Iterator[str]:
    """New settings that excuse whatever may come. A waiver for one row or file shows in its own finding."""
    for change in comparison.profile_changes:
        is_of_paths = change.property in ("skipPaths", "externalPaths")
        if is_of_paths and (paths := [path for path in change.after or () if path not in (change.before or ())]):
            yield _sentence("stops checking {}", "path", paths)
        is_new_waiver = change.property.startswith("waivers[") and isinstance(change.after, dict)
        if is_new_waiver and change.after["row"] == change.after["file"] == "*" and "only" not in change.after:
            yield f"This change waives failures in every row: {shorten(change.after['reason'], 60).rstrip('.')}."


def _id_after_move(rule: RuleResult, moves: dict[str, str]) -> str:
    package = package_of(rule.table_path or "")
    return rule.id.replace(package, moves.get(package, package), 1)


def _sentence(deed: str, noun: str, names: list[str]) -> str:
    listed = listing([shorten(name, 60) for name in names], _MOST_NAMES)
    return f"This change {deed.format(count_of(len(names), noun))}: {listed}."
