"""Whether a change takes rows away from whatever names them."""

from pytest_rowtether.comparison.coverage import row_count_changes
from pytest_rowtether.comparison.findings import Matcher
from pytest_rowtether.project.catalog import Project
from pytest_rowtether.results.comparison import Comparison

_DID, _MAY_HAVE = "Rows were removed", "Rows may have been removed"


def removal(comparison: Comparison, matcher: Matcher) -> str | None:
    """The start of a concern if the change removes rows or may do so, else None."""
    if matcher.baseline_run is None:
        return _DID if _saved_report_shows_one(matcher) else None
    if any(table.removed_rows or table.change == "removed" for table in comparison.tables):
        return _DID
    if matcher.candidate.moves:
        return "A table was moved with no redirector"
    project, baseline = matcher.run.project, matcher.baseline_run
    unseen = [table for table in comparison.tables if table.change == "unreadable"]
    readable_now = any(project.resolve(table.table_path) in project.loaded for table in unseen)
    # One that is still there and still unread is no removal, and asking would download it.
    still_unread = {item.file for item in matcher.run.evaluation.selection.unread}
    gone = (item for item in baseline.evaluation.selection.unidentified if item.file not in still_unread)
    if readable_now or any(project.is_removed(item.package) for item in gone):
        return _MAY_HAVE
    if any(gap.hides_uses for gap in matcher.review.gaps) and _loses_old_path(baseline.project, matcher):
        return "A redirect to a table was removed"
    return None


def _saved_report_shows_one(matcher: Matcher) -> bool:
    """A table has shrunk, or has as many rows under other names."""
    now = {table.table_path: table for table in matcher.review.tables}
    pairs = [(old, now[old.table_path]) for old in matcher.baseline.tables if old.table_path in now]
    renamed = any(
        old.rows == new.rows and old.rows_fingerprint and old.rows_fingerprint != new.rows_fingerprint
        for old, new in pairs
        if new.rows_fingerprint
    )
    return renamed or any(change < 0 for change in row_count_changes(matcher).values())


def _loses_old_path(baseline: Project, matcher: Matcher) -> bool:
    """Whether a redirector or a Core Redirect led to a table, and no longer does."""
    paths = [package for (_, package), header in baseline.survey().notable.items() if header.redirect]
    paths += [redirect.old.package for redirect in baseline.redirects.all if redirect.old.package]
    to_tables = (path for path in paths if baseline.resolve(path) in baseline.loaded)
    return any(matcher.run.project.resolve(path) != matcher.follow(path) for path in to_tables)
