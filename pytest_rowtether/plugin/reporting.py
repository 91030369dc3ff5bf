"""The end of a run: the summary, the reports and the exit code. The same code serves xdist's controller."""

import re
import sys
from collections.abc import Generator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import pytest

from pytest_rowtether.errors import UsageError
from pytest_rowtether.plugin.options import Options, given_folders
from pytest_rowtether.process.streams import use_utf8
from pytest_rowtether.render import format_of, render_report
from pytest_rowtether.render.inert import log_line

if TYPE_CHECKING:
    from pytest_rowtether.plugin.reviews import Reviewed
    from pytest_rowtether.results.comparison import Report

OUTCOME_PROPERTY = "rowtether.outcome"


class Reporting:
    NAME = "rowtether-reporting"

    def __init__(self, config: pytest.Config, options: Options) -> None:
        self._config, self._options = config, options
        self.reviewed: dict[str, Reviewed] = {}
        """By the node id of the profile."""
        self._ran: set[str] = set()
        self._lines: list[str] = []

    @classmethod
    def of(cls, config: pytest.Config) -> "Reporting":
        return cast(Reporting, config.pluginmanager.get_plugin(cls.NAME))

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, item: pytest.Item) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        if self.reviewed and isinstance(report.longrepr, tuple) and item.parent and item.parent.nodeid in self.reviewed:
            # A skip belongs to the rule's line, not to the plugin's.
            report.longrepr = (str(item.path), (item.location[1] or 0) + 1, report.longrepr[2])
        return report

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.when == "call" and any(name == OUTCOME_PROPERTY for name, _ in report.user_properties):
            if not self._ran:  # xdist's controller collects nothing.
                use_utf8(sys.__stdout__ or sys.stdout)
            self._ran.add(report.nodeid)

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:
        for profile, sent in getattr(node, "workeroutput", {}).get(self.NAME, {}).items():
            if profile not in self.reviewed:
                self.reviewed[profile] = _adapter().validate_json(sent)

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if (output := getattr(self._config, "workeroutput", None)) is not None:
            output[self.NAME] = {profile: _adapter().dump_json(result) for profile, result in self.reviewed.items()}
            return
        self._forget_idle_phases()
        failed = False
        for profile, reviewed in sorted(self.reviewed.items()):
            failed |= self._finish(profile, reviewed)
        if not self.reviewed and not self._config.option.collectonly:
            failed = self._finish_without_profile()
        if self._options.baseline and not self._config.option.collectonly:
            failed |= self._mind_deleted_profiles(self._options.baseline)
        if failed and session.exitstatus in (pytest.ExitCode.OK, pytest.ExitCode.NO_TESTS_COLLECTED):
            session.exitstatus = pytest.ExitCode.TESTS_FAILED

    def _forget_idle_phases(self) -> None:
        """pytest searches every passed setup and teardown for each failure that it lists. A rule's do nothing."""
        terminal = self._config.pluginmanager.get_plugin("terminalreporter")
        if terminal and self._config.getoption("durations") is None:
            phases = terminal.stats.get("", [])
            phases[:] = [report for report in phases if report.sections or report.nodeid not in self._ran]

    def _finish_without_profile(self) -> bool:
        """Deleting the profile must not turn a run against a baseline green."""
        if self._options.reports or self._options.baseline:
            self._lines.append("No rule of any profile was run, so nothing was checked and no report was written.")
        chosen = self._config.args_source is pytest.Config.ArgsSource.ARGS or self._config.option.keyword
        return bool(self._options.baseline) and not (chosen or self._config.option.markexpr)

    def _mind_deleted_profiles(self, baseline: str) -> bool:
        """A deleted profile has no items, so the folders that pytest was given are searched for any."""
        from pytest_rowtether.comparison.baselines import profiles_deleted_below
        from pytest_rowtether.comparison.concerns import ACCEPT, about_deleted_profile

        folders = given_folders(self._config)
        try:
            deleted = {
                file for folder in folders for file in profiles_deleted_below(folder, self._options.root, baseline)
            }
        except UsageError as error:
            self._lines.append(log_line(str(error)))
            return True
        if self._options.accept_profile_change:
            return False
        self._lines += [log_line(f"{about_deleted_profile(file)} {ACCEPT}") for file in sorted(deleted)]
        return bool(deleted)

    def _finish(self, profile: str, reviewed: "Reviewed") -> bool:
        """Returns whether the run must fail although no item did."""
        from pytest_rowtether.render.text import report_lines

        unrun = [item for item in reviewed.rule_items if item not in self._ran]
        report = _as_partial(reviewed, len(unrun)) if unrun else reviewed.comparison or reviewed.review
        self._lines.append(log_line(f"{profile}:"))
        if unrun:
            total = len(reviewed.rule_items)
            self._lines.append(f"Only {total - len(unrun)} of {total} rules ran as tests.")
        self._lines += report_lines(report, verbose=self._config.get_verbosity() > 0)
        faults = [] if reviewed.coverage_item in self._ran else reviewed.coverage_faults
        self._lines += [log_line(f"coverage was left out, and fails the run all the same: {fault}") for fault in faults]
        written = self._write_reports(profile, report)
        return bool(faults) or not written

    def _write_reports(self, profile: str, report: "Report") -> bool:
        """Returns whether all were written."""
        from pytest_rowtether.files.output import write_report

        written = True
        for path in self._options.reports:
            path = _path_for(path, profile) if len(self.reviewed) > 1 else path
            try:
                write_report(path, render_report(report, format_of(path)), report.files_reviewed)
            except UsageError as error:
                written = False
                self._lines.append(log_line(str(error)))
            else:
                self._lines.append(log_line(f"Report: {path}"))
        return written

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        if self._lines:
            terminalreporter.section("rowtether")
            for line in self._lines:
                terminalreporter.line(line)


def _adapter() -> Any:
    from pydantic import TypeAdapter

    from pytest_rowtether.plugin.reviews import Reviewed

    return TypeAdapter(Reviewed)


def _as_partial(reviewed: "Reviewed", unrun: int) -> "Report":
    """Rules that -k, -x or --lf left out did not get to fail the run, so its report cannot vouch for them."""
    from pytest_rowtether.results.review import Status

    note = f"This pytest run left out {unrun} of the rules."
    review = replace(reviewed.review, status=Status.PARTIAL, clean=False, notes=[*reviewed.review.notes, note])
    if (comparison := reviewed.comparison) is None:
        return review
    comparison = replace(comparison, after=review, concerns=[*comparison.concerns, note], comparable_coverage=False)
    comparison.decide()
    return comparison


def _path_for(path: Path, profile: str) -> Path:
    return path.with_stem(path.stem + "-" + re.sub(r"\W+", "-", profile).strip("-"))
