"""The baseline shows which paths in code and config were those of tables."""

from pytest_rowtether.change.change import Change
from pytest_rowtether.checks.asset_paths.mentions import check_mentions
from pytest_rowtether.rules.outcome import Outcomes


def on_change(change: Change, outcomes: Outcomes) -> None:
    before, outcome = change.before, outcomes.of()
    outcome.faults.clear()
    check_mentions(change.scope, outcome, lambda package: before.resolve(package) in before.survey().tables)
