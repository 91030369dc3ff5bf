"""Sums an evaluation up as a `Review`."""

import json
import os
from collections.abc import Iterator, Sequence
from datetime import date

import pyarrow.compute as pc

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.profile.model import BUILT_IN_IDS, COVERAGE_ID, ColumnRule, GameRule, Profile, walk
from pytest_rowtether.project.discovery import loose_tables
from pytest_rowtether.project.headers import Unread
from pytest_rowtether.project.loader import digest
from pytest_rowtether.review.engine import Evaluation, builtin_severity
from pytest_rowtether.review.handles import all_links
from pytest_rowtether.review.outcome import Outcome
from pytest_rowtether.review.results import (
    Counts,
    Coverage,
    Finding,
    Relation,
    Review,
    RuleResult,
    State,
    Status,
    TableResult,
    Totals,
)
from pytest_rowtether.review.subject import Scope
from pytest_rowtether.review.waivers import apply_waivers
from pytest_rowtether.spelling import count_of
from pytest_rowtether.tables.fieldpath import root_field
from pytest_rowtether.tables.table import Table
from pytest_rowtether.unreal.paths import object_path

_BUILT_IN_NAMES = {
    "handles": (
        "Row handles name rows that exist",
        "no selected table has a row handle that is not under a column rule",
    ),
    "asset-handles": (
        "Blueprints and maps point at rows that exist",
        "no Blueprint, map or data asset points into a selected table",
    ),
    "import": ("Text imports without loss", "no selected table has a text source"),
    "source-drift": ("Assets agree with their sources", "no selected asset has a text source"),
}


def profile_fingerprint(profile: Profile) -> str:
    return digest(profile.model_dump_json(exclude_defaults=True, exclude={"json_schema"}).encode())


def summarise(evaluation: Evaluation) -> Review:
    scope = evaluation.scope
    project, profile = scope.project, scope.profile
    findings = [
        finding for outcomes in evaluation.outcomes.values() for outcome in outcomes for finding in outcome.findings
    ]
    findings += _gaps(evaluation, findings)
    notes = apply_waivers(profile.waivers, findings, date.today())
    rules = list(_rule_results(evaluation))
    relations = _relations(evaluation)
    totals, looked_at = Totals.of(findings), _looked_at(evaluation)
    checked = any(rule.counts.pass_ or rule.counts.fail for rule in rules if rule.id != "import")
    status = Status.PARTIAL if totals.not_evaluable else Status.COMPLETED
    return Review(
        run_id=os.urandom(16).hex(),
        status=status,
        clean=status is Status.COMPLETED and checked and not totals.errors,
        anything_checked=checked,
        source=project.files.label,
        profile_file=project.site.profile_file,
        profile_fingerprint=profile_fingerprint(profile),
        input_fingerprint=_input_fingerprint(evaluation),
        totals=totals,
        coverage=_coverage(evaluation, rules),
        tables=[_table_result(evaluation, package, table, looked_at) for package, table in evaluation.tables.items()],
        rules=rules,
        relations=relations,
        notes=notes,
        findings=findings,
    )


def _input_fingerprint(evaluation: Evaluation) -> str:
    project = evaluation.scope.project
    inside = f"{project.site.folder}/"
    inputs = sorted((file.removeprefix(inside), value) for file, value in project.inputs.items())
    if builtin_severity(evaluation.scope.profile, "asset-handles"):
        inputs += [(use.file.removeprefix(inside), f"{use.table} {use.row}") for use in project.survey().uses]
    return digest(json.dumps(inputs).encode())


def _gaps(evaluation: Evaluation, findings: Sequence[Finding]) -> list[Finding]:
    """What leaves the review incomplete although no rule speaks of it."""
    project, selection = evaluation.scope.project, evaluation.selection
    reported = {finding.table_path for finding in findings if finding.kind == "unavailable"}
    outcomes = [
        Outcome(COVERAGE_ID, package).unavailable(project, error)
        for package, error in evaluation.tables.items()
        if isinstance(error, Unavailable) and object_path(package) not in reported
    ]
    general = Outcome(COVERAGE_ID, None)
    if pointers := [unread for unread in selection.unidentified if unread.is_pointer]:
        message = (
            f"{count_of(len(pointers), 'asset')} may be tables but are Git LFS pointers, such as {pointers[0].file}. "
            "Name the tables in a profile (`rowtether init`), run `git lfs pull`, or pass --fetch-lfs."
        )
        general.spoil(
            "lfs-pointers", message, None, about=" ".join(getattr(unread.error, "oid", "") for unread in pointers)
        )
    for unread in selection.unidentified:
        if not unread.is_pointer:
            general.spoil(
                "unidentified",
                f"{unread.file} may be a table, and is unavailable: {unread.error}.",
                unread.file,
                unread.package,
            )
    for glob in selection.unmatched:
        general.spoil(
            "unmatched",
            f"{glob} in tablePaths matches no table. Correct it, or remove it.",
            project.site.profile_file,
            glob,
        )
    return [finding for outcome in (*outcomes, general) for finding in outcome.findings]


def _unscanned(evaluation: Evaluation) -> list[Unread]:
    project = evaluation.scope.project
    if not builtin_severity(evaluation.scope.profile, "asset-handles"):
        return []
    tables = {package.lower() for package in evaluation.tables}
    return [
        unread
        for unread in project.survey().unread
        if unread.package.lower() not in tables and unread.file not in project.inputs
    ]


def _rule_results(evaluation: Evaluation) -> Iterator[RuleResult]:
    scope, outcomes = evaluation.scope, evaluation.outcomes
    for rule_id, rules in scope.profile.column_rules().items():
        result = _result(
            rule_id, outcomes[rule_id], f"{rules[0].property_path} names a row that exists", _demands(scope, rules)
        )
        yield _noted(result, "no row meets its conditions")
    for rule in scope.profile.game_rules:
        result = _result(rule.id, outcomes[rule.id], rule.name, _demands(scope, [rule]))
        result.enabled = rule.enabled
        yield _noted(result, "no row meets its conditions" if rule.enabled else "the rule is disabled")
    for rule_id in BUILT_IN_IDS:
        name, idle = _BUILT_IN_NAMES[rule_id]
        severity = builtin_severity(scope.profile, rule_id)
        result = _result(
            rule_id,
            outcomes[rule_id],
            name,
            f"{severity}{_reading(scope)}{sorted(scope.profile.column_rules()) if rule_id == 'handles' else ''}",
        )
        failures = [
            finding for outcome in outcomes[rule_id] for finding in outcome.findings if finding.state is State.FAIL
        ]
        result.table_path, result.enabled = None, severity is not None
        result.severity = (
            "Warning" if failures and all(f.severity == "Warning" for f in failures) else severity or "Error"
        )
        if rule_id == "asset-handles" and (unscanned := _unscanned(evaluation)):
            result.note = f"{count_of(len(unscanned), 'asset')} could not be scanned, such as {unscanned[0].file}: {unscanned[0].error}"
            result.state = result.state if result.state is State.FAIL else State.NOT_EVALUABLE
        yield _noted(result, idle if severity else "the check is switched off")


def _noted(result: RuleResult, why_idle: str) -> RuleResult:
    if result.state is State.NOT_APPLICABLE:
        result.note = (
            "the table has no rows" if result.table_path and result.enabled and not result.counts.total else why_idle
        )
    return result


def _result(rule_id: str, outcomes: Sequence[Outcome], name: str, demands: str) -> RuleResult:
    counts = sum((outcome.counts for outcome in outcomes), Counts())
    findings = [finding for outcome in outcomes for finding in outcome.findings]
    if any(finding.state is State.FAIL and finding.waiver is None for finding in findings):
        state = State.FAIL
    elif any(finding.state is State.NOT_EVALUABLE for finding in findings):
        state = State.NOT_EVALUABLE
    else:
        state = State.PASS if counts.pass_ or counts.fail else State.NOT_APPLICABLE
    # A table that cannot be read has no rows to count, so it takes its share of the tables instead.
    blind = sum(
        any(f.row is None and f.state is State.NOT_EVALUABLE for f in o.findings) and not o.counts.not_evaluable
        for o in outcomes
    )
    share = (1 - counts.not_evaluable / (counts.total or 1)) * (1 - blind / (len(outcomes) or 1))
    path, severity = (object_path(outcomes[0].package or ""), outcomes[0].severity) if outcomes else (None, "Error")
    return RuleResult(
        rule_id,
        path,
        severity,
        state,
        counts,
        name,
        coverage=_percent(share),
        fingerprint=digest(demands.encode())[:16],
    )


def _percent(share: float) -> float:
    """Only a whole is shown as 100."""
    return 100.0 if share >= 1 else min(round(share * 100, 2), 99.99)


def _reading(scope: Scope) -> str:
    """The settings that change what any rule gets to see."""
    return f"{scope.profile.sources}{scope.profile.external_paths}"


def _demands(scope: Scope, rules: Sequence[ColumnRule | GameRule]) -> str:
    """A game rule's meaning includes the column rules that give its fields their destinations."""
    related: list[ColumnRule | GameRule] = list(rules)
    for rule in rules:
        if isinstance(rule, GameRule):
            package = scope.project.resolve(rule.table_path)
            related += [
                other
                for expression, _ in walk([*rule.conditions, *rule.checks])
                for other in scope.column_rules(package, expression.field)
            ]
    return _reading(scope) + "".join(
        rule.model_dump_json(exclude_defaults=True, exclude={"name", "message", "table_path"}) for rule in related
    )


def _relations(evaluation: Evaluation) -> list[Relation]:
    found: dict[tuple[str, str, str], Relation] = {}
    scope = evaluation.scope
    for table in evaluation.tables.values():
        for links in all_links(scope, table)[0] if isinstance(table, Table) else []:
            declared = bool(scope.column_rules(links.table.package, links.path))
            if links.table.parents is not None and not declared:
                continue
            named, broken = pc.invert(links.empty), pc.invert(pc.or_kleene(links.found(), links.empty))
            for destination in links.destinations:
                key = links.table.path, links.path, object_path(destination.package)
                relation = found.setdefault(key, Relation(*key, declared, destination.table is not None, 0, 0))
                elsewhere = (
                    pc.and_not_kleene(links.found(), destination.found).fill_null(False)
                    if len(links.destinations) > 1
                    else None
                )
                meant = destination.meant if elsewhere is None else pc.and_not(destination.meant, elsewhere)
                relation.references += pc.and_(meant, named).true_count
                relation.broken += pc.and_(meant, broken).true_count
    return list(found.values())


def _table_result(
    evaluation: Evaluation, package: str, table: Table | Unavailable, by_table: dict[Table, set[str]]
) -> TableResult:
    if not isinstance(table, Table):
        return TableResult(object_path(package), evaluation.scope.project.file_of(package), None, str(table))
    looked_at = by_table.get(table, set())
    seen = {root_field(table, path) for path in looked_at}
    return TableResult(
        table.path, table.file, len(table), None, [name for name in table.fields if name not in seen], bool(looked_at)
    )


def _looked_at(evaluation: Evaluation) -> dict[Table, set[str]]:
    """The field paths that some rule read. A composite shares them with its parents."""
    found: dict[Table, set[str]] = {}
    for outcome in (outcome for outcomes in evaluation.outcomes.values() for outcome in outcomes):
        leaves = [leaf.expression for trace in (*outcome.conditions, *outcome.checks) for leaf in trace.leaves()]
        paths = {
            path
            for leaf in leaves
            for path in (leaf.field, leaf.other_field, *(leaf.values if leaf.operator == "uniqueWith" else []))
            if path
        }
        for table in {outcome.table, *outcome.table.leaves()} if outcome.table is not None and paths else []:
            found.setdefault(table, set()).update(paths)
    for table in evaluation.tables.values():
        if isinstance(table, Table) and table.parents:
            found.setdefault(table, set()).update(
                set.intersection(*(found.get(leaf, set()) for leaf in table.leaves() or [table]))
            )
    return found


def _coverage(evaluation: Evaluation, rules: Sequence[RuleResult]) -> Coverage:
    project, profile = evaluation.scope.project, evaluation.scope.profile
    tables = [table for table in evaluation.tables.values() if isinstance(table, Table)]
    scores = [rule.coverage for rule in rules if rule.enabled]
    share = sum(scores) / len(scores) / 100 if scores else 1.0
    if share == 1 or not tables:  # With every check on it switched off, an unread table still counts.
        share = len(tables) / (len(evaluation.tables) or 1)
    unidentified = len(evaluation.selection.unidentified) + len(evaluation.selection.unmatched)
    if unidentified:
        share *= len(evaluation.tables) / (len(evaluation.tables) + unidentified)
    coverage = Coverage(_percent(share), len(evaluation.tables), len(tables), sum(map(len, tables)))
    if builtin_severity(profile, "asset-handles"):
        coverage.assets_scanned, coverage.assets_not_scanned = project.survey().scanned, len(_unscanned(evaluation))
        reviewed = {*evaluation.tables, *(leaf.package for table in tables for leaf in table.leaves())}
        coverage.unselected_tables = [
            object_path(package) for package in project.survey().tables if package not in reviewed
        ]
    if project.site.profile_file is None and profile.table_paths is None:
        coverage.text_candidates = loose_tables(project, project.text_files())
    return coverage
