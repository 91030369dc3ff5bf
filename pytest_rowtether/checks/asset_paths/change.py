"""The baseline shows which absent assets belong in the repository, and which paths in code were those of tables."""

from pytest_rowtether.change.assets import removed_assets
from pytest_rowtether.change.change import Change
from pytest_rowtether.change.counterparts import counterpart
from pytest_rowtether.checks.asset_paths.judging import judge_table
from pytest_rowtether.checks.asset_paths.mentions import check_mentions
from pytest_rowtether.references.asset_paths.finder import Finder, finder_of
from pytest_rowtether.references.asset_paths.outside import kept_out, listed_plugins, mount_of
from pytest_rowtether.rules.outcome import Outcomes


def on_change(change: Change, outcomes: Outcomes) -> None:
    scope, before = change.scope, change.before
    finder = finder_of(scope)
    if lost := _of_removed_plugins(change):
        finder = Finder(scope, lost)
        for outcome in outcomes:
            fresh = outcome.blank()
            if outcome.table is not None:
                judge_table(scope, outcome.table, fresh, finder)
            if not outcome.spoiled:
                outcome.adopt(fresh.results())
    outcomes.of().faults.clear()
    check_mentions(scope, outcomes.of(), finder, lambda package: before.resolve(package) in before.survey().tables)


def _of_removed_plugins(change: Change) -> set[str]:
    """The packages of plugins that the change takes out of the game altogether."""
    before, after = change.before, change.after
    files = {
        key: counterpart(file, before.site, after.site)
        for key, (file, _) in removed_assets(change).items()
        if after.mounts.stem(key) is None and mount_of(key) not in listed_plugins(after)
    }
    if not files or after.inventory.hidden_plugins:
        return set()
    ignored = kept_out(change.scope, files.values())
    return {key for key, file in files.items() if file not in ignored}
