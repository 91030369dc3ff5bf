from dataclasses import fields, is_dataclass
from pathlib import Path

from pydantic.alias_generators import to_camel

from pytest_rowtether.comparison import results as comparison_results
from pytest_rowtether.review import results as review_results


def test_every_key_of_the_json_report_is_documented():
    page = (Path(__file__).parents[2] / "docs/reports.md").read_text(encoding="utf-8")
    models = filter(is_dataclass, (vars(review_results) | vars(comparison_results)).values())
    keys = {to_camel(field.name.rstrip("_")) for model in models for field in fields(model)}
    assert "changedCells" in keys
    assert {key for key in keys if f"`{key}`" not in page} == set()
