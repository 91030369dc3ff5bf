"""Gathers what the enabled rules and checks needed and could not read."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.profile.model import COVERAGE_ID
from pytest_rowtether.project.catalog import Project
from pytest_rowtether.project.inventory import Part, Unread
from pytest_rowtether.results.review import TABLE_GAP, Gap, State
from pytest_rowtether.rules.outcome import file_gap
from pytest_rowtether.run.engine import Evaluation
from pytest_rowtether.unreal.paths import object_path

UNMATCHED_GAP = "unmatched-glob"


def gather_gaps(evaluation: Evaluation) -> list[Gap]:
    """Each once, with all the rules and checks that needed it."""
    found: dict[tuple[str, str], Gap] = {}
    for gap, rule_ids in (*_of_selection(evaluation), *_of_outcomes(evaluation), *_of_parts(evaluation)):
        known = found.get((gap.code, gap.subject))
        if known is None:
            known = found[gap.code, gap.subject] = replace(gap, rule_ids=[])
        known.rule_ids += [rule_id for rule_id in rule_ids if rule_id not in known.rule_ids]
        known.hides_uses |= gap.hides_uses
    return list(found.values())


def _of_selection(evaluation: Evaluation) -> Iterator[tuple[Gap, Iterable[str]]]:
    """The review itself needs to know which tables there are, and to read those that it selects."""
    project = evaluation.scope.project
    for package, table in evaluation.tables.items():
        if isinstance(table, Unavailable):
            hides_uses = not project.is_removed(package)
            yield replace(_table_gap(project, package, table), hides_uses=hides_uses), [COVERAGE_ID]
    for unread in evaluation.selection.unidentified:
        yield file_gap(project, unread.file, unread.error), [COVERAGE_ID]
    for glob in evaluation.selection.unmatched:
        cause = "it matches no table; correct it, or remove it"
        yield Gap(UNMATCHED_GAP, glob, cause, project.site.profile_file), [COVERAGE_ID]


def _of_outcomes(evaluation: Evaluation) -> Iterator[tuple[Gap, Iterable[str]]]:
    project = evaluation.scope.project
    for outcome in evaluation.all_outcomes():
        yield from ((gap, [outcome.rule_id]) for gap in outcome.gaps)
        if project.unavailable:
            unknown = (finding for finding in outcome.findings if finding.state is State.NOT_EVALUABLE)
            paths = dict.fromkeys(each.table_path if each.kind == "unavailable" else each.target for each in unknown)
            for package in map(project.resolve, filter(None, paths)):
                if error := project.unavailable.get(package):
                    yield _table_gap(project, package, error), [outcome.rule_id]


def _of_parts(evaluation: Evaluation) -> Iterator[tuple[Gap, Iterable[str]]]:
    project = evaluation.scope.project
    for part in Part:
        if rule_ids := [rule_id for rule_id, check in evaluation.enabled_checks().items() if part in check.needs]:
            unread = unscanned_assets(evaluation) if part is Part.ASSETS else project.inventory.texts(part).unread
            yield from ((file_gap(project, item.file, item.error), rule_ids) for item in unread)
    for file, error in (project.unread_config | project.mounts.unread).items():  # These say how any table loads.
        if not project.inventory.skips(file):
            yield file_gap(project, file, error), [COVERAGE_ID]


def unscanned_assets(evaluation: Evaluation) -> list[Unread]:
    """The Blueprints, maps and other assets that could not be looked into. A table's own file is its table's gap."""
    project = evaluation.scope.project
    if Part.ASSETS not in evaluation.scope.parts:
        return []
    tables = {package.lower() for package in (*evaluation.tables, *project.unavailable)}
    others = (unread for unread in project.survey().unread if unread.package.lower() not in tables)
    return [unread for unread in others if unread.file not in project.inputs]


def _table_gap(project: Project, package: str, error: Unavailable) -> Gap:
    file = project.file_of(package)
    return Gap(TABLE_GAP, object_path(package), str(error), file, content=project.inputs.get(file or "", ""))
