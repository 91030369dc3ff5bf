from dataclasses import is_dataclass
from pathlib import Path

from pydantic import TypeAdapter

from pytest_rowtether.results import comparison as comparison_results
from pytest_rowtether.results import review as review_results


def test_every_key_of_the_json_report_is_documented():
    page = (Path(__file__).parents[2] / "docs/reports.md").read_text(encoding="utf-8")
    models = filter(is_dataclass, (vars(review_results) | vars(comparison_results)).values())
    schemas = (TypeAdapter(model).json_schema(mode="serialization") for model in models)
    keys = {key for schema in schemas for key in schema["properties"]}
    assert "changedCells" in keys
    assert {key for key in keys if f"`{key}`" not in page} == set()
