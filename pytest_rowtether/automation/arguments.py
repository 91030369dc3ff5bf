"""The arguments that several tools take. Descriptions here are what a client reads."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal, TypeVar, get_args, get_origin

from pydantic import BaseModel, ConfigDict, Field, PlainValidator, model_validator
from pydantic.alias_generators import to_camel

from pytest_rowtether.automation.envelope import Json
from pytest_rowtether.investigation.window import Window
from pytest_rowtether.profile.model import Profile

Item = TypeVar("Item")


class Arguments(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, extra="forbid", strict=True, frozen=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _as_declared(cls, given: Any) -> Any:
        """Takes null for an optional argument that is left out, and a choice in any case, with or without spaces."""
        if not isinstance(given, dict):
            return given
        taken = dict(given)
        for name, field in cls.model_fields.items():
            key = field.alias or name
            if taken.get(key) is None and not field.is_required():
                taken.pop(key, None)
            elif get_origin(field.annotation) is Literal and isinstance(taken.get(key), str):
                choices = {_folded(choice): choice for choice in get_args(field.annotation)}
                taken[key] = choices.get(_folded(taken[key]), taken[key])
        return taken


def _folded(choice: str) -> str:
    return choice.lower().replace(" ", "").replace("_", "")


def _an_object(value: Any) -> Json:
    if not isinstance(value, dict):
        raise ValueError("it should be the profile itself, as an object, and not text or a file's name")
    return value


ProfileContent = Annotated[Json, PlainValidator(_an_object, json_schema_input_type=Profile)]
"""Its schema is the profile's, but the profile loader validates it, since that words errors better."""

GivenProfile = Annotated[ProfileContent, Field(description="A whole profile, in the form that GetConfiguration gives.")]
ProfileOrSaved = Annotated[
    ProfileContent | None, Field(description="The whole profile to review by. Left out: the saved one.")
]
JobId = Annotated[str, Field(description="The review's jobId, from refs.")]
TablePath = Annotated[str, Field(min_length=1, description="A table's path from ListTables, or its short name.")]
CANDIDATE_TABLE = "The table that the CSV would be imported over. The profile must select it."
CANDIDATE_TEXT = "The CSV's whole text, never a file's name. It is previewed, not imported."


class Page(Arguments):
    """Which part of a list to return."""

    offset: int = Field(0, ge=0, le=2**53, description="Where to start: 0, then the nextOffset of the page before.")
    limit: int = Field(50, ge=1, le=100, description="The most items to return, 1 to 100.")

    @property
    def window(self) -> Window:
        return Window(self.offset, self.limit)

    def of(self, items: Sequence[Item]) -> Sequence[Item]:
        return self.window.of(items)

    def position(self, total: int) -> Json:
        return self.ending_at(self.offset + self.limit, total)

    def ending_at(self, end: int, total: int) -> Json:
        return {"total": total, "offset": self.offset, "hasMore": end < total, "nextOffset": min(end, total)}


class Condition(Arguments):
    """A test of one field."""

    field: str = Field(default="", description="A field path from InspectTable.")
    operator: str = Field(
        default="", description="An operator that InspectTable lists for the field, such as eq or gt."
    )
    value: str | int | float | bool | list[str] = Field(default="", description="What the operator compares with.")
    other_field: str = Field(default="", description="In place of value: another field of the same row.")


class RowQuery(Arguments):
    """Which rows and fields to read."""

    fields: list[str] = Field([], max_length=256, description="Field paths to return. Empty: every top-level field.")
    row_filter: str = Field("", description="Only rows whose name holds this text, in any case.")
    revision: str = Field("", description="The revision of the page before. Empty on the first page.")
    use_where: bool | None = Field(None, description="Whether to apply where. Left out: if it names a field.")
    where: Condition = Field(default_factory=Condition, description="Only rows that meet this condition.")


class ResultFilter(Arguments):
    """Narrows results. An empty string leaves a filter unset."""

    table_path: str = Field("", description="Only this table, by path or short name.")
    rule_id: str = Field("", description="Only this rule.")
    severity: Literal["", "Error", "Warning"] = Field("", description="Only findings of this severity.")
    state: Literal["", "Pass", "Fail", "NotApplicable", "NotEvaluable"] = Field(
        "", description="Only outcomes in this state."
    )
    field: str = Field("", description="Only this field. Rewards includes its elements; Rewards[1] is that one alone.")


class CandidateTable(Arguments):
    """A CSV to preview, and its table."""

    candidate_table_path: str = Field(description=CANDIDATE_TABLE)
    candidate_csv: str = Field(alias="candidateCSV", description=CANDIDATE_TEXT)


class ReviewOptions(Arguments):
    """The identity of the request and, for a preview, the candidate."""

    request_id: str = Field(
        pattern="^[0-9a-fA-F]{32}$", description="32 fresh hex digits. Reuse them only to retry the same request."
    )
    has_candidate: bool | None = Field(None, description="Whether to preview a CSV. Left out: if one is given.")
    candidate_table_path: str = Field("", description=CANDIDATE_TABLE)
    candidate_csv: str = Field("", alias="candidateCSV", description=CANDIDATE_TEXT)


Paging = Annotated[Page, Field(default_factory=Page, description="Which part of the list to return.")]
