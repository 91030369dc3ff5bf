"""`asset-paths`: paths in cells, and paths of tables in code and config, that name no asset."""

from pytest_rowtether.checks.asset_paths.judging import OPERATOR, judge_table
from pytest_rowtether.checks.check import Check
from pytest_rowtether.profile.model import Profile
from pytest_rowtether.project.inventory import Part
from pytest_rowtether.rules.outcome import Outcomes
from pytest_rowtether.rules.subject import Scope


def _check_project(scope: Scope, outcomes: Outcomes) -> None:
    outcome = outcomes.of()
    if any(scope.project.inventory.texts(part).files for part in CHECK.needs):
        from pytest_rowtether.checks.asset_paths.mentions import check_mentions

        check_mentions(scope, outcome)


def _fingerprint(profile: Profile) -> str:
    """Both `externalPaths` and a rule on a path take it away from this check."""
    rules = (rule for rule in profile.game_rules if rule.enabled)
    ruled = [(rule.table_path, check.field) for rule in rules for check in rule.checks if check.operator == OPERATOR]
    return str([sorted(profile.external_paths), sorted(ruled)])


CHECK = Check(
    "asset-paths",
    "Paths name assets that exist",
    judge_table,
    _check_project,
    needs=[Part.CODE, Part.CONFIG],
    fingerprint=_fingerprint,
    idle="no selected table has a path into the project that is not under a rule",
    revised_in="0.3.0",
    rank=50,
)
