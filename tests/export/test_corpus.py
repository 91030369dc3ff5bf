"""Tables of real games."""

import pytest

from pytest_rowtether.comparison.candidates import parse_candidates, read_candidates
from pytest_rowtether.errors import UsageError
from pytest_rowtether.exporting.export import Exporter
from pytest_rowtether.project.sources import Source
from pytest_rowtether.tables.diff import difference
from pytest_rowtether.tables.text_keys import key_changes
from pytest_rowtether.workspace import Workspace


@pytest.mark.parametrize("to_workbook", [False, True])
def test_every_table_comes_back_with_no_changed_cell(corpus, tmp_path, to_workbook):
    tables, book = 0, tmp_path / "Design.xlsx"
    for folder in (corpus / "projects").iterdir():
        workspace = Workspace.open(folder)
        exporter = Exporter(workspace, [], {})
        try:
            export = exporter.to_workbook(book) if to_workbook else exporter.to_folder(tmp_path)
        except UsageError:  # It has no data table.
            continue
        assert all("its parent" in failure for failure in export.failures)
        sources = [Source(path.name, data) for path, data in export.files.items()]
        if to_workbook and sources:
            book.write_bytes(export.files[book])
            sources = read_candidates(workspace, parse_candidates(workspace, [str(book)])[0]).values()
        for table, source in zip(export.tables, sources, strict=True):
            again = workspace.project().imported(table.package, source)
            assert (again.names, list(again.fields), again.remarks) == (table.names, list(table.fields), [])
            assert (difference(table, again).cells, key_changes(table, again).cells) == ([], 0)
            tables += 1
    assert tables > 120
