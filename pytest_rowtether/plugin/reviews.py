"""One review of each profile for each process, made when the first of its items runs."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import pytest

from pytest_rowtether.comparison.results import Classification, Comparison
from pytest_rowtether.extensions import implements_hooks, load_extensions
from pytest_rowtether.plugin.options import Options
from pytest_rowtether.review.results import Finding, Review, RuleResult, Status
from pytest_rowtether.workspace import Workspace


@dataclass
class Reviewed:
    """What the end of the run needs to know of a profile. Under xdist it travels from a worker as JSON."""

    review: Review
    comparison: Comparison | None
    rule_items: list[str]
    coverage_item: str
    coverage_faults: list[str]


class _Result(NamedTuple):
    comparison: Comparison | None
    review: Review


class ProfileReview:
    def __init__(self, config: pytest.Config, path: Path) -> None:
        self.options = Options.of(config)
        plugins = [plugin for _, plugin in config.pluginmanager.list_name_plugin() if implements_hooks(plugin)]
        self.workspace = Workspace.open(
            path, self.options.root, extensions=load_extensions(*plugins), fetch_lfs=self.options.fetch_lfs
        )
        self._baseline = None
        if self.options.baseline:
            from pytest_rowtether.comparison.baselines import open_baseline

            self._baseline = open_baseline(self.workspace, self.options.baseline)

    @classmethod
    def of(cls, config: pytest.Config, path: Path) -> "ProfileReview":
        known = config.stash.setdefault(_REVIEWS, {})
        if path not in known:
            known[path] = cls(config, path)
        return known[path]

    @cached_property
    def result(self) -> _Result:
        if self._baseline is None:
            return _Result(None, self.workspace.check())
        from pytest_rowtether.comparison.compare import compare

        accepted = self.options.accept_profile_change
        comparison, run = compare(self._baseline, self.workspace, accept_profile_change=accepted)
        return _Result(comparison, run.review)

    @cached_property
    def rules(self) -> dict[str, RuleResult]:
        return {rule.id: rule for rule in self.result.review.rules}

    @cached_property
    def findings(self) -> dict[str, list[Finding]]:
        """By rule, those that count: all of them or, with a baseline, the new ones."""
        comparison, review = self.result
        counted: Sequence[Finding] = review.findings
        if comparison:
            counted = [finding for finding in comparison.findings if finding.classification is Classification.NEW]
        by_rule = defaultdict(list)
        for finding in counted:
            by_rule[finding.rule_id].append(finding)
        return by_rule

    def coverage_faults(self) -> list[str]:
        comparison, review = self.result
        least = self.options.min_coverage
        percent, faults = review.coverage.percent, list(comparison.concerns) if comparison else []
        if least is not None and percent < least:
            faults.append(f"Coverage is {percent:g}%, below the minimum of {least:g}%.")
        elif least is None and not comparison and review.status is not Status.COMPLETED:
            faults.append(f"The review is {review.status}: coverage is {percent:g}%.")
        if not comparison and not review.anything_checked:
            faults.append("Nothing was checked: no rule passed or failed on any row. See `rowtether init`.")
        return faults


_REVIEWS = pytest.StashKey[dict[Path, ProfileReview]]()
