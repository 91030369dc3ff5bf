"""One review of each profile for each process, made when the first of its items runs."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import pytest

from pytest_rowtether.extensions import implements_hooks
from pytest_rowtether.plugin.options import Options
from pytest_rowtether.python_api import open_project
from pytest_rowtether.results import policy
from pytest_rowtether.results.comparison import Classification, Comparison
from pytest_rowtether.results.review import Finding, Review, RuleResult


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
        self.options = options = Options.of(config)
        plugins = [plugin for _, plugin in config.pluginmanager.list_name_plugin() if implements_hooks(plugin)]
        self.project = open_project(path, root=options.root, fetch_lfs=options.fetch_lfs, plugins=plugins)
        self.workspace = self.project.workspace
        self._baseline = self.project.open_baseline(options.baseline) if options.baseline else None
        self.has_change = not isinstance(self._baseline, Review | None)
        """Whether the baseline has files, which a saved report has not."""

    @classmethod
    def of(cls, config: pytest.Config, path: Path) -> "ProfileReview":
        known = config.stash.setdefault(_REVIEWS, {})
        if path not in known:
            known[path] = cls(config, path)
        return known[path]

    @cached_property
    def result(self) -> _Result:
        if self._baseline is None:
            return _Result(None, self.project.check())
        accepted = self.options.accept_profile_change
        return _Result(*self.project.compare_and_review(self._baseline, accept_profile_change=accepted))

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
        if comparison:
            return [*comparison.concerns, *policy.short_of(review, self.options.min_coverage)]
        return policy.objections_to(review, self.options.min_coverage)


_REVIEWS = pytest.StashKey[dict[Path, ProfileReview]]()
