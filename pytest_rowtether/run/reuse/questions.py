"""What a task can ask of its scope in a way that can be asked again, and a digest of each answer."""

from collections.abc import Callable
from functools import singledispatch
from operator import attrgetter
from typing import Any, NamedTuple

from pytest_rowtether.cache import plain
from pytest_rowtether.cache.keys import key_of
from pytest_rowtether.errors import Unavailable
from pytest_rowtether.profile.model import ColumnRule
from pytest_rowtether.project.headers import Survey
from pytest_rowtether.project.inventory import Part, Texts
from pytest_rowtether.project.loader import digest
from pytest_rowtether.project.sources import Source, UnreadSource
from pytest_rowtether.rules.questions import QUESTIONS
from pytest_rowtether.rules.subject import Scope
from pytest_rowtether.tables.asset_table import Asset
from pytest_rowtether.tables.table import Table
from pytest_rowtether.unreal.redirects import Redirects

Question = tuple[Any, ...]
"""A path from the scope, then any arguments: `("project.resolve", "/Game/DT_Items")`."""


def _below(holder: str, names: str) -> list[str]:
    return [f"{holder}.{name}" for name in names.split()]


CALLS = frozenset(
    (
        *_below("project", "asset declared_text file_of holds_nothing home_of imported is_removed lookalikes_of"),
        *_below("project", "parents_of resolve source_behind source_of survey table type_asset"),
        *_below("project.files", "exists find names read"),
        *_below("project.inputs", "__setitem__"),
        *_below("project.inventory", "skips texts"),
        *_below("project.lineage", "edits_file had_asset"),
        *_below("project.mounts", "find package_of stem"),
    )
)
VALUES = frozenset(
    (
        "selected",
        *_below("project", "asset_tables fetch_lfs previews redirects sources unread_config"),
        *_below("project.inventory", "all_assets hidden_plugins"),
        *_below("project.mounts", "folders game plugins"),
        "project.site.folder",
    )
)
_CODE = ("project.inventory.texts", Part.CODE), ("project.site.folder",)
MADE_OF: dict[str, tuple[Question, ...]] = {
    "project.inventory.code": _CODE,
    "project.row_structs": (*_CODE, ("project.redirects",)),
}
"""Objects that are handed out whole, each with the questions whose answers are all that it can tell."""


class AnswerTo(NamedTuple):
    """Stands in a question for an argument that is no plain data, such as a table."""

    question: Question


class Answer(NamedTuple):
    value: Any
    error: Unavailable | None

    def given(self) -> Any:
        if self.error:
            raise self.error.with_traceback(None)
        return self.value


class Answers:
    """Asks one scope each question once."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.known: dict[Question, Answer] = {}
        self._digests: dict[Question, str | None] = {}
        self._sources: dict[int, Question] = {}

    def to(self, question: Question) -> Answer:
        if (answer := self.known.get(question)) is None:
            try:
                value, error = self._ask(*question), None
            except Unavailable as raised:
                value, error = None, raised
            answer = self.known.setdefault(question, Answer(value, error))
            if type(value) is Source:
                self._sources[id(answer.value)] = question
        return answer

    def digest(self, question: Question) -> str | None:
        """None if nothing identifies the answer, as with a table that an extension read."""
        if question not in self._digests:
            value, error = self.to(question)
            self._digests[question] = _digest(error or value)
        return self._digests[question]

    def _ask(self, path: str, *arguments: Any) -> Any:
        arguments = tuple([self.to(each.question).given() if type(each) is AnswerTo else each for each in arguments])
        if path in QUESTIONS:
            return QUESTIONS[path](self.scope, *arguments)
        if path in CALLS:
            return attrgetter(path)(self.scope)(*arguments)
        if path in VALUES:
            return attrgetter(path)(self.scope)
        raise Unavailable(f"{path} is no question")  # Its module has not been imported, so the task has to run.

    def question_for(self, value: object) -> Question | None:
        """The question that gives this very object."""
        if isinstance(value, Table):
            is_loaded = self.scope.project.loaded.get(value.package) is value
            return ("project.table", value.package) if is_loaded else None
        if isinstance(value, Asset):
            known = self.known.get(question := ("project.asset", value.table.package))
            return question if known and known.value is value else None
        return self._sources.get(id(value))


def _digest(answer: object) -> str | None:
    try:
        described = _described(answer)
        text = repr(described) if described is None or type(described) is str else plain.dumps(described, as_key=True)
    except plain.NotPlain:
        return None
    return text if isinstance(text, str) else digest(text)


@singledispatch
def _described(value: Any) -> Any:
    """Plain data that differs whenever the value does."""
    return value


def _describe(kind: type, describe: Callable[[Any], Any]) -> None:
    _described.register(kind, describe)


def _of_table(table: Table) -> str:
    if not table.content_key:
        raise plain.NotPlain(table.package)
    return table.content_key


def _of_error(error: Unavailable) -> Any:
    cause = (error.file, _of_error(error.error)) if isinstance(error, UnreadSource) else None
    return [type(error).__name__, str(error), error.code, error.content, cause]


_describe(Table, _of_table)
_describe(Asset, lambda asset: _of_table(asset.table))
_describe(Unavailable, _of_error)
_describe(ColumnRule, attrgetter("id"))  # The profile is in every key.
_describe(bytes, digest)
_describe(list, lambda items: list(map(_described, items)))
_describe(tuple, lambda items: tuple(map(_described, items)))
_describe(dict, lambda items: [list(items), list(map(_described, items.values()))])
_describe(Texts, lambda texts: _described(vars(texts)))
_describe(Redirects, lambda redirects: key_of(redirects.all))
_describe(Survey, lambda survey: [survey.content_key(), _described(survey.unread), survey.other_files])
