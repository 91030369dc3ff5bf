"""Which gaps a comparison minds: those that are new, that the change touches, or that may hide a removed row's use."""

from dataclasses import fields

from pytest_rowtether.comparison.findings import Matcher
from pytest_rowtether.files.tree import relative
from pytest_rowtether.results.comparison import ComparedGap, Minded
from pytest_rowtether.results.review import Gap

_SUBMODULE = "submodule"


def compare_gaps(matcher: Matcher, *, rows_removed: bool) -> list[ComparedGap]:
    before = {_key(gap, matcher): gap for gap in matcher.baseline.gaps}
    compared = []
    for gap in matcher.review.gaps:
        old, minded = before.pop(_key(gap, matcher), None), None
        if old is None and not all(map(matcher.never_ran, gap.rule_ids)):
            minded = Minded.NEW
        elif old and _is_touched(gap, old, matcher):
            minded = Minded.CHANGED
        elif gap.hides_uses and rows_removed:
            minded = Minded.HIDES_USES
        compared.append(_compared(gap, minded))
    # A file that was damaged and is now sound has been mended, but a submodule's old commit only has to be fetched.
    unfetched = (old for old in before.values() if old.code == _SUBMODULE and _is_touched(old, old, matcher))
    return compared + [_compared(old, Minded.IN_BASELINE) for old in unfetched]


def _key(gap: Gap, matcher: Matcher) -> tuple[str, str]:
    return gap.code, (matcher.follow(gap.subject) if gap.is_table else gap.subject).lower()


def _is_touched(gap: Gap, old: Gap, matcher: Matcher) -> bool:
    baseline, project = matcher.baseline_run, matcher.run.project
    if baseline is None or not (gap.file and old.file) or gap.subject != relative(gap.file, project.site.folder):
        return gap.content != old.content
    if gap is not old and gap.content and gap.content == old.content:
        return False
    return not project.files.is_same(gap.file, baseline.project.files, old.file)


def _compared(gap: Gap, minded: Minded | None) -> ComparedGap:
    return ComparedGap(**{field.name: getattr(gap, field.name) for field in fields(Gap)}, minded=minded)
