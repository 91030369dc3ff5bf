"""Turns into Warnings the Errors that some check knows to do no harm."""

from collections.abc import Iterable, Sequence

from pytest_rowtether.checks.check import Excuse
from pytest_rowtether.files.paths import ASSET_SUFFIXES
from pytest_rowtether.project.catalog import Project
from pytest_rowtether.results.fault import Fault
from pytest_rowtether.results.review import State
from pytest_rowtether.rules.outcome import Outcome


def excuse_errors(
    excuses: Sequence[Excuse], outcomes: Iterable[Outcome], project: Project, baseline: Project | None
) -> None:
    """Only an asset's use of a table can be excused. A severity that the profile gives to a check stands."""
    for outcome in (outcome for outcome in outcomes if excuses and not outcome.severity_is_set):
        for fault in outcome.faults:
            is_error = (
                fault.state is State.FAIL and (fault.severity or fault.code.severity or outcome.severity) == "Error"
            )
            if is_error and (package := _user(project, fault)):
                for excuse in excuses:
                    sides = [project, baseline] if baseline and excuse.on_both_sides else [project]
                    if all(excuse.holds(side, package, fault) for side in sides):
                        fault.severity, fault.excuse = "Warning", excuse.says
                        break


def _user(project: Project, fault: Fault) -> str | None:
    """The package of the asset that a fault lies in, unless it lies in a table."""
    if fault.row is not None or not (fault.target and fault.file and fault.file.lower().endswith(ASSET_SUFFIXES)):
        return None
    package = project.mounts.package_of(fault.file)
    return None if package in project.loaded else package
