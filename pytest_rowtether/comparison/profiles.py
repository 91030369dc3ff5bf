"""How two profiles differ, property by property."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from pytest_rowtether.profile.model import Expression, GameRule, Profile, walk
from pytest_rowtether.results.comparison import ProfileChange


def profile_changes(before: Profile, after: Profile) -> list[ProfileChange]:
    """An entry that is added or removed, such as a rule, is one change."""
    changes = list(_differences("", _keyed(before), _keyed(after)))
    order_before, order_after = ([rule.id for rule in side.game_rules] for side in (before, after))
    if order_before != order_after and sorted(order_before) == sorted(order_after):
        changes.append(ProfileChange("gameRules (order)", order_before, order_after))
    return changes


def property_changes(before: Profile, after: Profile) -> list[ProfileChange]:
    """One change for each property, also within an added or removed rule: `gameRules[id].checks[0].operator`."""
    return [part for change in profile_changes(before, after) for part in _parts(change)]


def _parts(change: ProfileChange) -> Iterator[ProfileChange]:
    path, is_added = change.property, change.before is None
    whole = change.after if is_added else change.before if change.after is None else None
    if isinstance(whole, dict) and whole:
        parts = {f"{path}.{key}": item for key, item in whole.items()}
    elif isinstance(whole, list) and any(isinstance(item, dict) for item in whole):
        parts = {f"{path}[{index}]": item for index, item in enumerate(whole)}
    else:
        yield change
        return
    for step, item in parts.items():
        yield from _parts(ProfileChange(step, None, item) if is_added else ProfileChange(step, item, None))


class _Entries(dict[str, Any]):
    """A list whose entries are told apart by name, not by position."""


def _keyed(profile: Profile) -> dict[str, Any]:
    content = profile.model_dump(mode="json", exclude={"json_schema"})
    content["tablePaths"] = None if profile.table_paths is None else _Entries.fromkeys(profile.table_paths, "selected")
    content["gameRules"] = _Entries((rule["id"], rule) for rule in content["gameRules"])
    content["rules"] = _Entries(
        (rule_id + (f" #{index + 1}" if index else ""), rule.model_dump(mode="json"))
        for rule_id, rules in profile.column_rules().items()
        for index, rule in enumerate(rules)
    )
    content["waivers"] = _Entries(_waivers_by_name(content["waivers"]))
    return content


def _waiver_name(waiver: dict[str, str]) -> str:
    name = " ".join(waiver[key] for key in ("rule", "table", "row", "field"))
    return name if waiver["file"] == "*" else f"{name} {waiver['file']}"


def _waivers_by_name(waivers: list[dict[str, Any]]) -> Iterator[tuple[str, dict[str, Any]]]:
    """Several can have the same patterns. The failures that one lists go by what they say, not by their positions."""
    seen: Counter[str] = Counter()
    for waiver in waivers:
        seen[name := _waiver_name(waiver)] += 1
        only = waiver["only"] and [" ".join(filter(None, failure.values())) for failure in waiver["only"]]
        yield name + (f" #{seen[name]}" if seen[name] > 1 else ""), waiver | {"only": only}


def _differences(path: str, before: Any, after: Any) -> Iterator[ProfileChange]:
    if before == after:
        return
    if isinstance(before, list) and isinstance(after, list) and any(isinstance(item, dict) for item in before + after):
        before, after = (_Entries((str(index), item) for index, item in enumerate(side)) for side in (before, after))
    if isinstance(before, dict) and isinstance(after, dict):
        for key in before | after:
            is_entry = isinstance(before, _Entries) or key.startswith("/")
            step = f"{path}[{key}]" if is_entry else f"{path}.{key}".lstrip(".")
            yield from _differences(step, before.get(key), after.get(key))
    else:
        yield ProfileChange(path, _brief(before), _brief(after))


def _brief(value: Any) -> Any:
    """An entry without its empty properties."""
    if isinstance(value, _Entries):
        return list(value)
    if isinstance(value, dict):
        return {key: _brief(item) for key, item in value.items() if item not in (None, "", [])}
    return [_brief(item) for item in value] if isinstance(value, list) else value


def differs_beyond_fields(before: GameRule, after: GameRule) -> bool:
    """Whether a rule was softened, given new conditions, or had a check replaced by another, whatever their fields."""

    def tests(expressions: list[Expression]) -> set[str]:
        return {repr((each.operator, each.value, each.not_ is None, each.any is None)) for each, _ in walk(expressions)}

    old, new = tests(before.checks), tests(after.checks)
    is_softened = not after.enabled or (before.severity, after.severity) == ("Error", "Warning")
    return is_softened or bool(old - new and new - old) or not tests(after.conditions) <= tests(before.conditions)
