"""What the templates show, in one shape for a review, a comparison and a gate."""

from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import urlencode

from pytest_rowtether.comparison.gate import unchecked
from pytest_rowtether.render import gaps, wording
from pytest_rowtether.render.coverage import field_counts
from pytest_rowtether.render.entries import STANDINGS, listing
from pytest_rowtether.render.html import diagram
from pytest_rowtether.render.html.changes import profile_edits, table_edits
from pytest_rowtether.render.html.findings import TONES, Findings
from pytest_rowtether.render.html.labels import Labels
from pytest_rowtether.render.html.packing import pack
from pytest_rowtether.render.html.references import NO_TABLE, OUTSIDE, references
from pytest_rowtether.render.inert import visible
from pytest_rowtether.render.links import check_pages
from pytest_rowtether.results.comparison import Gate, Report
from pytest_rowtether.results.review import ExitCode, RuleResult, State
from pytest_rowtether.results.use import NEVER_SEEN
from pytest_rowtether.spelling import count_of

_RULE_GROUPS = {
    "Fail": "bad",
    "Not evaluable": "unknown",
    "Fail, but waived": "quiet",
    "Switched off": "quiet",
    "Not applicable": "quiet",
    "Pass": "good",
}


class Tally(NamedTuple):
    """A number of findings, with the address that shows them."""

    tone: str
    words: str
    link: str = ""


class Tile(NamedTuple):
    title: str
    value: str
    tone: str = ""
    detail: str = ""
    link: str = ""


class ReportPage:
    def __init__(self, report: Report, manual_url: str = "") -> None:
        self.review = review = wording.reviewed(report)
        self.gate = report if isinstance(report, Gate) else None
        self.comparison = comparison = wording.compared(report)
        self.kind = "gate" if self.gate else "compare" if comparison else "check"
        self.tone = {ExitCode.ERRORS: "bad", ExitCode.CLEAN: "good"}.get(report.exit_code, "warn")
        if self.tone == "good" and not (review.anything_checked or wording.is_uneventful(report)):
            self.tone = "warn"
        self.notes = (comparison or review).notes
        rules = [*review.rules, *(comparison.before.rules if comparison else [])]
        self.label = Labels(_table_paths(report), (rule.id for rule in rules))

        self.listing = listing(report)
        self.findings = Findings(self.listing, self.label, check_pages(review, manual_url))
        self._levels = {column: self.findings.levels_by(column) for column in ("rule", "table", "change")}
        self.changes = list(table_edits(comparison.tables if comparison else [], self.label))
        self.profile_edits = list(profile_edits(comparison.profile_changes if comparison else []))
        found = self.findings
        self.packed = pack(
            {"causes": found.causes, "places": found.places, "findings": found.items, "changes": self.changes}
        )

        self.edges = diagram.edges_of(references(review.relations, found.current))
        self.drawings = diagram.draw(
            self.edges, self.label, [each.table_path for each in review.tables if each.unavailable]
        )
        self._tables = {table.table_path: table for table in review.tables}
        self._unavailable = {relation.target for relation in review.relations if not relation.available}

        self.blocking_gaps = gaps.gap_entries(gaps.blocking_gaps(report))
        self.old_gaps = gaps.gap_entries(gaps.old_gaps(report))
        self.unchecked = {title: names for title, names in unchecked(review).items() if names}
        # A gate opens its own list with these, one sentence each.
        self.limits = self.gate.not_checked[len(self.unchecked) :] if self.gate else [NEVER_SEEN]

    def tiles(self) -> Iterator[Tile]:
        totals, coverage = self.review.totals, self.review.coverage
        yield self._findings_tile("Errors", "Error", totals.errors)
        yield self._findings_tile("Warnings", "Warning", totals.warnings)
        yield self._findings_tile("Not evaluable", "Not evaluable", totals.not_evaluable)
        if totals.waived:
            yield self._findings_tile("Waived", "Waived", totals.waived)
        checked, fields = field_counts(self.review)
        yield Tile("Fields checked", f"{checked:,} of {fields:,}", "", "by some rule", "#not-checked")
        if coverage.percent < 100:
            yield Tile("Coverage", f"{coverage.percent:g}%", "unknown", "of what rules need", "#not-checked")
        yield _share("Tables read", coverage.tables_read, coverage.tables_selected, count_of(coverage.rows, "row"))
        if assets := coverage.assets_scanned + coverage.assets_not_scanned:
            yield _share("Assets scanned", coverage.assets_scanned, assets, "for uses of rows")

    def _findings_tile(self, title: str, level: str, count: int) -> Tile:
        shares = {change: levels[level] for change, levels in self._levels["change"].items() if change}
        detail = ", ".join(f"{share:,} {change.lower()}" for change, share in shares.items() if share)
        matters = shares.get("New") if self.kind == "compare" else count
        link = _findings_link(level=level) if count else ""
        return Tile(title, f"{count:,}", TONES.get(level, "") if matters else "", detail, link)

    def tallies(self, column: str, value: str) -> list[Tally]:
        """The findings that a rule or table has, worst first."""
        levels = self._levels[column].get(value)
        return [
            Tally(TONES.get(level, "quiet"), _counted(count, level), _findings_link(level=level, **{column: value}))
            for level in STANDINGS
            if levels and (count := levels[level])
        ]

    def node_state(self, path: str) -> Tally:
        if path in (OUTSIDE, NO_TABLE):
            return Tally("quiet other", "outside the tables" if path == OUTSIDE else "in the handle")
        table, tallies = self._tables.get(path), self.tallies("table", self.label(path))
        link = _findings_link(table=self.label(path)) if tallies else ""
        if path in self._unavailable or (table and table.unavailable):
            return Tally("unavailable", "unavailable", link)
        if tallies:
            return tallies[0]._replace(link=link)
        return Tally("quiet", count_of(table.rows or 0, "row") if table else "not selected")

    def troubled_nodes(self) -> list[tuple[str, Tally]]:
        """The tables of the picture that have Errors or cannot be read, with their labels."""
        states = ((self.label(node.path), self.node_state(node.path)) for each in self.drawings for node in each.nodes)
        return [(label, state) for label, state in states if state.tone in ("bad", "unavailable")]

    def rule_groups(self) -> list[tuple[str, str, list[RuleResult]]]:
        """Each group's name, tone and rules."""
        groups: dict[str, list[RuleResult]] = {name: [] for name in _RULE_GROUPS}
        for rule in self.review.rules:
            groups[self._group_of(rule)].append(rule)
        return [(name, _RULE_GROUPS[name], rules) for name, rules in groups.items() if rules]

    def _group_of(self, rule: RuleResult) -> str:
        if not rule.enabled:
            return "Switched off"
        if rule.state is State.PASS and self.tallies("rule", self.label.rule(rule.id)):
            return "Fail, but waived"
        return wording.STATE_NAMES[rule.state]

    def waivers(self) -> dict[str, list[str]]:
        """The reasons given for waiving each rule."""
        reasons: dict[str, dict[str, None]] = {}
        for finding in self.findings.current:
            if finding.waiver is not None:
                reasons.setdefault(finding.rule_id, {})[finding.waiver] = None
        return {rule_id: list(own) for rule_id, own in reasons.items()}


def _table_paths(report: Report) -> Iterator[str | None]:
    review, comparison = wording.reviewed(report), wording.compared(report)
    yield from (table.table_path for table in review.tables)
    yield from (rule.table_path for rule in review.rules)
    yield from (relation.target for relation in review.relations)
    yield from (path for finding in report.findings for path in (finding.table_path, finding.target))
    if comparison:
        yield from (each.table_path for each in (*comparison.findings, *comparison.baseline_profile_findings))
        for table in comparison.tables:
            yield table.table_path
            yield from (use.table_path for key in table.removed_keys for use in (*key.consumers, *key.possible))


def _findings_link(**chosen: str) -> str:
    return "#findings?" + urlencode({f"findings.{name}": visible(value) for name, value in chosen.items()})


def _counted(count: int, level: str) -> str:
    return count_of(count, level) if level in ("Error", "Warning") else f"{count:,} {level.lower()}"


def _share(title: str, part: int, whole: int, detail: str) -> Tile:
    return Tile(title, f"{part:,} of {whole:,}", "unknown" * (part < whole), detail)
