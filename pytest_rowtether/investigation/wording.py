"""The answers in words, as lines and grids. The command line aligns them and makes them safe to print."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import compress

from pytest_rowtether.investigation.explanation import Explanation, Step
from pytest_rowtether.investigation.impact import Impact
from pytest_rowtether.investigation.inspection import Inspection
from pytest_rowtether.investigation.listing import TableListing
from pytest_rowtether.investigation.relationships import References
from pytest_rowtether.investigation.rows import RowSet
from pytest_rowtether.investigation.suggestions import Suggestion, Suggestions
from pytest_rowtether.investigation.unused_rows import UnusedRows
from pytest_rowtether.results.review import Relation, State
from pytest_rowtether.results.use import Certainty, Use
from pytest_rowtether.rules.field_paths import MAX_DEPTH, MAX_PATHS
from pytest_rowtether.spelling import count_of, listing, quoted, shorten
from pytest_rowtether.tables.cells.decoding import show
from pytest_rowtether.unreal.paths import package_of, short_name

Grid = list[tuple[str, ...]]
Blocks = Iterator[str | Grid]

_FIELDS_SIDE_BY_SIDE = 6
_WHOLE_VALUE = 1000
"""The characters shown of a value that has a line to itself."""
_TRUTHS = {True: "true", False: "false", None: "unknown"}
_STATES = {True: "BROKEN", False: "", None: "unknown"}
_MEANINGS = {
    Certainty.LIKELY: "A likely use is a plain name that seems to mean the row. Removing the row is an Error there.",
    Certainty.POSSIBLE: "A possible use is only the same text. It fails nothing.",
}


def _grid(heading: tuple[str, ...], lines: Grid) -> Blocks:
    if lines:
        yield from ([heading, *lines], "")


def _more(shown: int, total: int) -> str:
    return f" {shown:,} shown; --offset and --limit choose others." if shown < total else ""


def _not_seen(sentences: Sequence[str]) -> Blocks:
    return (f"Not seen: {sentence}" for sentence in sentences)


def tables(result: TableListing) -> Blocks:
    lines: Grid = [
        (table.name, "yes" if table.selected else "no", package_of(table.table_path), table.file or "(missing)")
        for table in result.tables
    ]
    yield from _grid(("Table", "Selected", "Path", "File"), lines)
    yield f"{count_of(result.total, 'table')}, {sum(table.selected for table in result.tables):,} selected."
    if result.tables and not any(table.selected for table in result.tables):
        yield "Only selected tables are checked. `rowtether init` drafts a profile, whose tablePaths selects them."
    if result.text_candidates:
        yield f"Text outside Content that `rowtether init` would add: {listing(result.text_candidates)}."
    if result.unidentified:
        count, some = count_of(len(result.unidentified), "asset"), listing(result.unidentified, 3)
        yield f"{count} could not be read and may be tables: {some}. For Git LFS pointers, pass --fetch-lfs."


def inspection(result: Inspection) -> Blocks:
    yield f"{package_of(result.table_path)}: {count_of(result.rows, 'row')}, from {result.file}"
    if result.parents:
        yield f"A composite of {', '.join(map(short_name, result.parents))}"
    shared = [name for name in result.fields[0].operators if all(name in field.operators for field in result.fields)]
    lines: Grid = []
    for field in result.fields:
        kind = f"({field.looks_like})" if field.looks_like else field.type
        kind += f" -> {' or '.join(map(short_name, field.targets))}" if field.targets else ""
        operators = " ".join(name for name in field.operators if name not in shared)
        lines.append((field.path, kind, shorten(", ".join(field.choices or field.examples), 32), operators))
    yield ""
    yield from _grid(("Field", "Type", "Values", "Operators"), lines)
    if shared:
        yield f"Every field also takes: {' '.join(shared)}."
    if any(field.looks_like for field in result.fields):
        yield "A type in parentheses is what the cells look like: no file declares it."
    if result.truncated:
        yield f"There are more fields: the list stops at {MAX_PATHS} paths and at depth {MAX_DEPTH}."
    if result.gap:
        yield f"Fields that no row changes cannot be seen, since {result.gap}."


def rows(result: RowSet) -> Blocks:
    named = [(f"{row.name} (?)" if row.undecided else row.name, row.values) for row in result.rows]
    if len(result.fields) <= _FIELDS_SIDE_BY_SIDE and (result.total > 1 or len(result.fields) == 1):
        width = _WHOLE_VALUE if len(result.fields) == 1 else 60
        lines: Grid = [(name, *(shorten(show(value), width) for value in values.values())) for name, values in named]
        yield from _grid(("Row", *result.fields), lines)
    else:
        for name, values in named:
            lines = [(f"  {path}", shorten(show(value), _WHOLE_VALUE)) for path, value in values.items()]
            yield from (name, lines, "")
    matches = result.total - result.undecided
    yield f"{matches:,} of {count_of(result.table_rows, 'row')}.{_more(len(result.rows), result.total)}"
    if result.undecided:
        yield f"The condition is unknown for {result.undecided:,} more, marked (?)."


def _filled_grid(heading: tuple[str, ...], lines: Grid) -> Blocks:
    """A grid without the columns that are empty on every line."""
    filled = [any(column) for column in zip(*lines, strict=True)]
    return _grid(tuple(compress(heading, filled)), [tuple(compress(line, filled)) for line in lines])


def _uses(uses: Sequence[Use], own_table: str = "") -> Blocks:
    """The destination is left out where it is `own_table`, and the state where nothing is wrong."""
    lines: Grid = [
        (
            use.certainty.value,
            short_name(use.table_path) if use.table_path else use.file + (f":{use.line}" if use.line else ""),
            use.row or "",
            use.field or "",
            "(no table)" if use.target is None else "" if use.target == own_table else short_name(use.target),
            shorten(use.target_row, 60),
            _STATES[use.broken] if use.certainty is not Certainty.POSSIBLE else "",
        )
        for use in uses
    ]
    return _filled_grid(("Use", "Where", "Row", "Field", "Destination", "Names", "State"), lines)


def _relation(each: Relation, known_by: str) -> tuple[str, ...]:
    counts = f"{each.references:,}", f"{each.broken:,}" if each.available else "unknown"
    return short_name(each.table_path), each.field, short_name(each.target), known_by, *counts


def references(result: References, overview: Sequence[Relation] | None = None) -> Blocks:
    """An overview has a line for each field and destination, in place of one for each reference."""
    likely = result.likely
    total = result.total + likely.total
    counted = f"{count_of(total, 'reference')}, {result.broken + likely.broken:,} broken"
    counted += f", {result.undecided:,} unknown." if result.undecided else "."
    if overview is None:
        yield from _uses(shown := result.references + likely.references)
        yield counted + _more(len(shown), total)
    else:
        lines = [_relation(each, "column rule" if each.declared else "row handle") for each in overview]
        lines += [_relation(each, "its values") for each in likely.fields]
        yield from _grid(("Table", "Field", "Destination", "Known by", "References", "Broken"), lines)
        if (tableless := result.total - sum(each.references for each in overview)) > 0:
            counted += f" {tableless:,} name no table that is known."
        yield counted + (" Name a table, or pass --broken, to list them." if total else "")
    if likely.total:
        yield "A field that is known only by its values is a likely reference. A column rule makes it certain."
    elif not total:
        yield "A field of names may still point into a table. --suggest lists the candidates."
    yield from _not_seen(result.not_seen)


def evidence(suggestion: Suggestion) -> str:
    """Why a destination is suggested, and what speaks against it."""
    found = f"{suggestion.values - len(suggestion.unmatched):,} of {count_of(suggestion.values, 'value')} found"
    if suggestion.unmatched:
        found += f", not {listing([quoted(value) for value in suggestion.unmatched], 3)}"
    names = Counter(short_name(each.target) for each in suggestion.candidates)
    rivals = [
        f"{(package_of if names[short_name(each.target)] > 1 else short_name)(each.target)} ({each.matched:,})"
        for each in suggestion.candidates
        if each.target not in suggestion.targets and each.matched * 2 >= suggestion.candidates[0].matched
    ]
    return found + (f"; also in {listing(rivals, 3)}" if rivals else "")


def _destination(suggestion: Suggestion) -> str:
    """With whatever else its column rule would need."""
    column = f".{suggestion.target_field}" if suggestion.target_field else ""
    settings = {"split": suggestion.split, "extract": suggestion.extract, "targetExtract": suggestion.target_extract}
    needed = ", ".join(f"{key} '{value}'" for key, value in settings.items() if value)
    return " or ".join(short_name(target) + column for target in suggestion.targets) + (
        f" ({needed})" if needed else ""
    )


def suggestions(result: Suggestions) -> Blocks:
    lines: Grid = [
        (
            "strong" if each.strong else "weak",
            short_name(each.table_path),
            each.field,
            _destination(each),
            evidence(each),
        )
        for each in sorted(result.suggestions, key=lambda each: not each.strong)
    ]
    yield from _grid(("Match", "Table", "Field", "May point into", "Evidence"), lines)
    yield f"{count_of(len(lines), 'suggestion')}." + " `rowtether init --update` offers each as a rule." * bool(lines)


def impact(result: Impact) -> Blocks:
    name = short_name(result.table_path)
    subject = name if result.row is None else f"{name} row {quoted(result.row)}"
    counts = ", ".join(f"{count:,} {certainty}" for certainty, count in result.by_certainty.items() if count)
    found = f"{count_of(result.total, 'use')} ({counts})" if result.total else "no use was found"
    yield f"{subject}: {found}.{_more(len(result.uses), result.total)}"
    if result.row_exists is False:
        yield f"{name} has no such row."
    yield ""
    yield from _uses(result.uses, result.table_path)
    yield from (meaning for certainty, meaning in _MEANINGS.items() if result.by_certainty[certainty])
    yield f"Looked in {listing(result.looked_in)}. {result.never_seen}"
    yield from _not_seen(result.not_seen)


def unused_rows(result: UnusedRows) -> Blocks:
    count, rows = result.total_unused, count_of(result.total_rows, "row")
    found = f"no use was found of {count:,} of its {rows}" if count else f"each of its {rows} has a use"
    yield f"{short_name(result.table_path)}: {found}.{_more(len(result.unused), count)}"
    yield from ("", *(f"  {row}" for row in result.unused), "") if result.unused else ()
    yield f"Looked in {listing(result.looked_in)}. {result.never_seen}"
    yield from ["Nor can a use by code that goes through the whole table."] if count else []
    yield from _not_seen(result.not_seen)


def explanation(result: Explanation) -> Blocks:
    finding = result.finding
    place = " ".join(filter(None, (finding.table_path and short_name(finding.table_path), finding.row)))
    facts = {
        "Finding": f"{finding.id} ({finding.severity if finding.state is State.FAIL else 'Not evaluable'})",
        "Rule": ": ".join(filter(None, (finding.rule_id, result.rule_name))),
        "Row" if finding.row else "Table": place,
        "File": finding.file and finding.file + (f":{finding.line}" if finding.line else ""),
        "Message": finding.message,
        "Waived": finding.waiver,
    }
    yield [(label, fact) for label, fact in facts.items() if fact]
    for title, steps in (
        (f"Conditions ({'one' if result.any_condition else 'all'} must be true)", result.conditions),
        ("Checks (all must be true)", result.checks),
    ):
        if steps:
            yield from ("", title, [line for step in steps for line in _step(step, "")])
    if result.definition:
        from pytest_rowtether.profile.writing import block_yaml

        yield from ("", "Definition", *(f"  {line}" for line in block_yaml(result.definition).splitlines()))


def _step(step: Step, indent: str) -> Iterator[tuple[str, ...]]:
    seen = [
        f"{each.field} {each.cause}" if each.cause else f"{each.field} is {quoted(each.value)}" for each in step.values
    ]
    if len(seen) > 1:
        seen = [f"{line} ({_TRUTHS[each.holds]})" for line, each in zip(seen, step.values, strict=True)]
    seen += [f"and {step.total_values - len(seen):,} more"] if step.total_values > len(seen) else []
    seen += [f"against {listing([quoted(value) for value in step.other_values])}"] if step.other_values else []
    first, *rest = seen or ["" if step.parts else "no values in this row"]
    yield f"  {_TRUTHS[step.holds]}", indent + shorten(step.expression, 70), first
    yield from (("", "", line) for line in rest)
    for part in step.parts:
        yield from _step(part, f"{indent}  ")
