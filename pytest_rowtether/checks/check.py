"""What a check is: a rule written in Python, which needs no entry in the profile."""

import inspect
from collections.abc import Callable, Collection, Iterable
from dataclasses import KW_ONLY, dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

from pytest_rowtether.profile.model import COVERAGE_ID, Profile
from pytest_rowtether.project.catalog import Project
from pytest_rowtether.project.inventory import Part
from pytest_rowtether.results.fault import Fault
from pytest_rowtether.results.review import Severity
from pytest_rowtether.rules.outcome import Outcome, Outcomes
from pytest_rowtether.rules.subject import Scope
from pytest_rowtether.tables.table import Table

EachTable = Callable[[Scope, Table, Outcome], None]
WholeProject = Callable[[Scope, Outcomes], None]

if TYPE_CHECKING:
    from pytest_rowtether.change.change import Change

    OnChange = Callable[[Change, Outcomes], None]


class Excuse(NamedTuple):
    """A reason why an Error in a Blueprint, map or other asset does no harm, whichever check found it."""

    holds: Callable[[Project, str, Fault], bool]
    """It is also given the asset's package."""
    says: str
    on_both_sides: bool = False
    """Whether it must hold in a comparison's baseline too, so that a change cannot excuse itself."""


@dataclass(frozen=True)
class Check:
    id: str
    name: str
    """What holds when it passes, such as "Row handles name rows that exist"."""
    each_table: EachTable | None = None
    """Run on each selected table; for a composite, on its parents. It may run on a thread or in a forked process."""
    whole_project: WholeProject | None = None
    """Run once, in the main process, after `each_table`."""
    _: KW_ONLY
    summarise: Callable[[Scope, Table], object] | None = None
    """Calls the `summary` functions that `whole_project` will, for one table, so that they run on every core."""
    on_change: "OnChange | None" = None
    """Run last, and only in a comparison. It may give its faults a cause or another severity, and report new ones."""
    excuses: Collection[Excuse] = ()
    """Each may turn Errors of any check into Warnings."""
    without_change: str = ""
    """A note for a comparison with a saved report, in which `on_change` cannot run."""
    needs: Collection[Part] = ()
    """The parts of the project that it reads besides tables. A file of these that cannot be read is its gap."""
    severity: Severity = "Error"
    """Of findings that do not name their own."""
    fingerprint: str | Callable[[Profile], str] = ""
    """Change it when what the check demands changes, so that a finding which then vanishes is not called resolved."""
    idle: str = "it found nothing to look at"
    """Why it is Not applicable, when it is."""
    suffices_alone: bool = True
    """Whether passing it says enough about the data to make a review clean."""
    wants: Callable[[Scope, str], bool] = lambda scope, package: True
    """Whether `each_table` concerns a table, asked before the table is read."""
    about_sources: bool = False
    """Whether it judges the text that assets are imported from, which a previewed import leaves nothing to say of."""
    worsens: bool = True
    """Whether a Warning of the baseline that has become an Error is held against the change."""
    yields_to_rules: bool = False
    """Whether it leaves a field to a column rule on it. Column rules are then part of its fingerprint."""
    minds_likely_uses: bool = False
    """Whether it fails a likely use of a removed row. Against a saved report, the comparison looks for those."""
    skips_when_off: Part | None = None
    """A part of the project that no check reads while this one is switched off."""
    revised_in: str = ""
    """The last release, such as "0.3.0", in which it came to find more. It outdates the reports saved before."""
    rank: int = 100
    """Orders the built-in checks in a report."""

    @property
    def needs_change(self) -> bool:
        """Whether it can judge nothing but a change. A review with no baseline leaves it out."""
        return bool(self.on_change) and not (self.each_table or self.whole_project)

    def __post_init__(self) -> None:
        if self.id.lower() == COVERAGE_ID or self.id.lower().startswith("ref:"):
            raise ValueError(f'the check id "{self.id}" is reserved')
        deferring = (inspect.isgeneratorfunction, inspect.iscoroutinefunction, inspect.isasyncgenfunction)
        if any(defers(run) for run in (self.each_table, self.whole_project, self.on_change) for defers in deferring):
            raise ValueError(f'the check "{self.id}" would never run: write a plain function, with no yield or async')


class Configured(NamedTuple):
    """A check as one profile has it."""

    check: Check
    rule_id: str
    severity: Severity | None
    """None if it is switched off."""
    is_set: bool
    """Whether the profile gives the severity, which then holds for every finding."""


def configure(checks: Iterable[Check], profile: Profile) -> list[Configured]:
    checks = list(checks)
    taken = {rule.id.lower() for rule in profile.game_rules}
    closed = {check.skips_when_off for check in checks if profile.builtins.get(check.id) == "Off"}
    configured = []
    for check in checks:
        setting = profile.builtins.get(check.id, check.severity)
        configured.append(
            Configured(
                replace(check, needs=[part for part in check.needs if part not in closed]),
                f"builtin:{check.id}" if check.id.lower() in taken else check.id,
                None if setting == "Off" else setting,
                check.id in profile.builtins,
            )
        )
    return configured
