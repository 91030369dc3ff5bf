"""The parts of GitHub's event payloads that the Action uses."""

from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, Field, ValidationError

from pytest_rowtether.errors import UsageError

Sha = Annotated[str, Field(pattern=r"^([0-9a-f]{40}|[0-9a-f]{64})$")]


class User(BaseModel):
    login: str


class Label(BaseModel):
    name: str


class Repository(BaseModel):
    full_name: str = ""


class Head(BaseModel):
    sha: Sha
    repo: Repository | None = None


class Base(BaseModel):
    """Its `sha` is left out on purpose: it lags behind the commit that GitHub merged into."""

    ref: str = ""


class PullRequest(BaseModel):
    number: int
    head: Head
    base: Base = Base()
    user: User | None = None
    labels: list[Label] = []
    merged_at: str | None = None

    def has_label(self, name: str) -> bool:
        return any(label.name.casefold() == name.casefold() for label in self.labels)


class MergeGroup(BaseModel):
    base_sha: Sha
    head_sha: Sha
    head_ref: str = ""


class PushedCommit(BaseModel):
    id: Sha


class Event(BaseModel):
    pull_request: PullRequest | None = None
    merge_group: MergeGroup | None = None
    ref: str | None = None
    before: Sha | None = None
    deleted: bool = False
    commits: list[PushedCommit] = []

    @classmethod
    def read(cls, path: Path | None) -> "Event":
        try:
            return cls.model_validate_json(path.read_bytes()) if path else cls()
        except OSError as error:
            raise UsageError(f"The event's payload cannot be read ({error.strerror}).") from None
        except ValidationError as error:
            where = ".".join(map(str, error.errors()[0]["loc"])) or "its top level"
            raise UsageError(f"The event's payload is not as GitHub documents it, at {where}.") from None
