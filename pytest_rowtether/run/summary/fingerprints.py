"""Hashes that say whether two reviews asked the same questions of the same data."""

import json
from collections.abc import Sequence

from pytest_rowtether.checks.check import Configured
from pytest_rowtether.profile.model import ColumnRule, GameRule, Profile
from pytest_rowtether.project.inventory import Part
from pytest_rowtether.project.loader import digest, text_digest
from pytest_rowtether.rules.dependencies import column_rules_behind
from pytest_rowtether.rules.subject import Scope

_WORDING = {"name", "message", "table_path"}


def profile_fingerprint(profile: Profile) -> str:
    return digest(profile.model_dump_json(exclude_defaults=True, exclude={"json_schema", "hints"}).encode())


def input_fingerprint(scope: Scope) -> str:
    project = scope.project
    inside = f"{project.site.folder}/"
    inputs = sorted((file.removeprefix(inside), value) for file, value in project.inputs.items())
    if Part.ASSETS in scope.parts:
        inputs += [(use.file.removeprefix(inside), f"{use.table} {use.row}") for use in project.survey().listed_rows]
    for part in (part for part in (Part.CODE, Part.CONFIG) if part in scope.parts):
        texts = project.inventory.texts(part).files
        inputs += [(file.removeprefix(inside), text_digest(data)) for file, data in texts.items()]
    return digest(json.dumps(inputs).encode())


def column_rule_fingerprint(scope: Scope, rules: Sequence[ColumnRule]) -> str:
    return _of_rules(scope, [*rules, *(other for rule in rules for other in column_rules_behind(scope, rule))])


def game_rule_fingerprint(scope: Scope, rule: GameRule) -> str:
    """Its meaning includes the column rules that give its fields their destinations."""
    return _of_rules(scope, [rule, *column_rules_behind(scope, rule)])


def check_fingerprint(profile: Profile, configured: Configured) -> str:
    check = configured.check
    own = check.fingerprint(profile) if callable(check.fingerprint) else check.fingerprint
    replaced = sorted(profile.column_rules()) if check.yields_to_rules else ""
    return _short(f"{configured.severity}{_reading(profile)}{replaced}{own}")


def _of_rules(scope: Scope, rules: Sequence[ColumnRule | GameRule]) -> str:
    demands = (rule.model_dump_json(exclude_defaults=True, exclude=_WORDING) for rule in rules)
    return _short(_reading(scope.profile) + "".join(demands))


def _reading(profile: Profile) -> str:
    """The settings that change what any rule gets to see."""
    return f"{profile.sources}{profile.external_paths}{profile.skip_paths or ''}{profile.asset_tables or ''}"


def _short(demands: str) -> str:
    return digest(demands.encode())[:16]
