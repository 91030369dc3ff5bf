"""A profile as a pytest file, and each of its rules as an item."""

import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import pytest

from pytest_rowtether.checks.check import configure
from pytest_rowtether.errors import RowTetherError, RowTetherWarning
from pytest_rowtether.plugin.reporting import OUTCOME_PROPERTY, Reporting
from pytest_rowtether.plugin.reviews import ProfileReview, Reviewed
from pytest_rowtether.profile.globs import is_glob, path_glob
from pytest_rowtether.profile.model import COVERAGE_ID, Location
from pytest_rowtether.render.gaps import gap_sentences
from pytest_rowtether.render.inert import log_line
from pytest_rowtether.render.text import finding_lines
from pytest_rowtether.results import policy
from pytest_rowtether.results.review import Finding, Review, State
from pytest_rowtether.spelling import count_of, shorten
from pytest_rowtether.unreal.paths import package_of, short_name
from pytest_rowtether.workspace import Workspace

_MOST_GAPS = 20


class _Entry(NamedTuple):
    name: str
    rule_id: str
    at: Location
    table_path: str = ""


def _entries(workspace: Workspace, has_change: bool) -> list[_Entry]:
    profile = workspace.profile
    places = {id(rule): index for index, rule in enumerate(profile.rules)}
    entries = [
        _Entry(
            f"{short_name(first.table_path)}.{first.property_path}",
            rule_id,
            ("rules", places[id(first)]),
            first.table_path,
        )
        for rule_id, (first, *_) in profile.column_rules().items()
    ]
    entries += [
        _Entry(rule.id, rule.id, ("gameRules", index), rule.table_path) for index, rule in enumerate(profile.game_rules)
    ]
    checks = configure(workspace.extensions.checks.values(), profile)
    checks = [each for each in checks if has_change or not each.check.needs_change]
    entries += [_Entry(each.rule_id, each.rule_id, ("builtins", each.check.id)) for each in checks]
    entries.append(_Entry(COVERAGE_ID, COVERAGE_ID, ()))
    return _with_unique_names(entries)


def _with_unique_names(entries: list[_Entry]) -> list[_Entry]:
    shared = Counter(entry.name for entry in entries)
    taken: Counter[str] = Counter()
    for index, entry in enumerate(entries):
        # A name that holds "::" cannot be selected by its node id.
        name = log_line(entry.name if shared[entry.name] == 1 else entry.rule_id).replace("::", "--")
        taken[name] += 1
        entries[index] = entry._replace(name=name if taken[name] == 1 else f"{name}-{taken[name]}")
    return entries


class ProfileFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        try:
            self.source = ProfileReview.of(self.config, self.path)
        except RowTetherError as error:
            raise self._collect_error(error) from None
        self.add_marker("rowtether")
        document = self.source.workspace.document
        assert document is not None
        items = []
        for name, rule_id, at, table_path in _entries(self.source.workspace, self.source.has_change):
            item_class = CoverageItem if rule_id == COVERAGE_ID else RuleItem
            items.append(item_class.from_parent(self, name=name, rule_id=rule_id, line=document.line(at)))
            items[-1].extra_keyword_matches.update(self._tables_named(table_path) or self._tables_failed(rule_id))
        self._item_ids = [item.nodeid for item in items]
        yield from items

    def _tables_named(self, path: str) -> list[str]:
        """The short names of a rule's tables, by which `-k` finds it."""
        if is_glob(path) and self.config.option.keyword:
            return [
                short_name(table)
                for table in self.source.project.tables
                if path_glob(package_of(path)).fullmatch(package_of(table))
            ]
        return [short_name(path)] if path else []

    def _tables_failed(self, rule_id: str) -> set[str]:
        """A check spans all tables, so `-k` finds it by those in which it fails."""
        if not self.config.option.keyword:
            return set()
        on_warning = self.source.options.fail_on_warning
        try:
            failures = [each for each in self.source.findings[rule_id] if policy.fails(each, on_warning=on_warning)]
        except RowTetherError as error:
            raise self._collect_error(error) from None
        return {short_name(finding.table_path) for finding in failures if finding.table_path}

    def _collect_error(self, error: RowTetherError) -> Exception:
        return self.CollectError("\n".join(map(log_line, str(error).split("\n"))))

    def reviewed(self) -> Reviewed:
        results = Reporting.of(self.config).reviewed
        if self.nodeid not in results:
            comparison, review = self.source.result
            *rules, coverage = self._item_ids
            results[self.nodeid] = Reviewed(review, comparison, rules, coverage, self.source.coverage_faults())
        return results[self.nodeid]


class _Failure(Exception):
    """Its message is the whole report, and its first line stands alone in pytest's short summary."""

    def __init__(self, headline: str, findings: Sequence[Finding], review: Review, gaps: Sequence[str] = ()) -> None:
        lines = [log_line(headline), "", *map(log_line, gaps), *finding_lines(findings, review)]
        super().__init__("\n".join(lines).rstrip())


class _ProfileItem(pytest.Item):
    parent: ProfileFile

    def __init__(self, *, rule_id: str, line: int, **keywords: Any) -> None:
        super().__init__(**keywords)
        self.rule_id, self.line = rule_id, line

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.line - 1, f"rule {self.name}"

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        if isinstance(excinfo.value, _Failure | pytest.xfail.Exception | RowTetherWarning | RowTetherError):
            return str(excinfo.value)
        return super().repr_failure(excinfo, style)

    def warn_about(self, message: str) -> None:
        warnings.warn_explicit(message, RowTetherWarning, str(self.path), self.line)


def _headline(findings: Sequence[Finding], noun: str) -> str:
    first = findings[0]
    where = " ".join(filter(None, (first.table_path and short_name(first.table_path), first.row)))
    more = f" (the first of {count_of(len(findings), noun)})" if findings[1:] else ""
    message = shorten(first.message, 300) + more
    return log_line(f"{where}: {message}" if where else message)


class RuleItem(_ProfileItem):
    def runtest(self) -> None:
        review = self.parent.reviewed().review
        source = self.parent.source
        rule, findings = source.rules[self.rule_id], source.findings[self.rule_id]
        self.user_properties.append((OUTCOME_PROPERTY, rule.state.value))
        cautions = [finding for finding in findings if finding.is_warning]
        failures = [finding for finding in findings if policy.fails(finding, on_warning=source.options.fail_on_warning)]
        failures.sort(key=lambda finding: finding.is_warning)
        if failures:
            raise _Failure(_headline(failures, "failure"), findings, review)
        if cautions:
            self.warn_about("\n".join([_headline(cautions, "warning"), *finding_lines(cautions, review)]))
        unknown = [finding for finding in findings if finding.state is State.NOT_EVALUABLE]
        if unknown or rule.counts.not_evaluable or rule.state is State.NOT_EVALUABLE:
            # pytest.xfail() would turn into a pass under --runxfail.
            reason = _headline(unknown, "finding") if unknown else log_line(rule.note or "as in the baseline")
            raise pytest.xfail.Exception(f"Not evaluable: {reason}")
        if rule.state is State.NOT_APPLICABLE:
            pytest.skip(f"Not applicable: {rule.note}")


class CoverageItem(_ProfileItem):
    def runtest(self) -> None:
        reviewed = self.parent.reviewed()
        state = State.FAIL if reviewed.coverage_faults else State.PASS
        self.user_properties += [
            (OUTCOME_PROPERTY, state.value),
            ("rowtether.coverage", reviewed.review.coverage.percent),
        ]
        if reviewed.coverage_faults:
            counted = (finding for findings in self.parent.source.findings.values() for finding in findings)
            causes: list[Finding] = [finding for finding in counted if finding.state is State.NOT_EVALUABLE]
            causes += reviewed.comparison.baseline_profile_findings if reviewed.comparison else []
            gaps = gap_sentences(reviewed.comparison or reviewed.review)
            raise _Failure(" ".join(reviewed.coverage_faults), causes, reviewed.review, gaps[:_MOST_GAPS])
        for note in reviewed.review.notes:
            self.warn_about(log_line(note))
