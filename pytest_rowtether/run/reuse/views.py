"""A scope as one task sees it: it gives what the real one does, and notes what was asked.

Tasks share work through memos. Whatever a task leaves there holds on to that task's view, so anything that it reads
later is noted in the same place, and a task that takes it from the memo takes on those notes.
"""

import threading
from collections.abc import Callable, Iterator, Mapping, MutableMapping
from functools import partial
from operator import attrgetter
from typing import Any, TypeVar, cast

from pytest_rowtether.operators import OPERATORS
from pytest_rowtether.project.catalog import Project
from pytest_rowtether.project.inventory import Part
from pytest_rowtether.rules.judgement import Operator
from pytest_rowtether.rules.subject import Scope, Subject
from pytest_rowtether.run.reuse.questions import CALLS, MADE_OF, VALUES, Answers, AnswerTo, Question
from pytest_rowtether.tables.table import Table

Result = TypeVar("Result")
Asked = dict[Question, None]
"""Questions in the order in which they were first asked."""

_HOLDERS = frozenset(path.rpartition(".")[0] for path in (*CALLS, *VALUES, *MADE_OF))
_OF_THE_PROFILE = ("profile", "parts", "is_external", "_follow")
"""What a scope has that the profile and the checks decide alone. Those are in the key of every result."""
_PLAIN_ARGUMENTS = frozenset({str, type(None), Part})
_UNKNOWN: Question = ("unknown",)
"""Stands for whatever is read that is no question."""
_OWN_OPERATORS = set(map(id, OPERATORS))


class Notes:
    def __init__(self) -> None:
        self.own: Asked = {}
        """What was asked while this task ran, in order."""
        self.through_view: Asked = {}
        """What was asked through its view, whichever task was running."""
        self.taken_on: set[Notes] = set()

    def all_asked(self, most: int) -> tuple[list[Question], list[Question]] | None:
        """Its own questions, and those of other tasks whose answers it may have learned from what they left in a memo.

        None if it may have read anything else, or if there are more than `most`.
        """
        found = dict(self.own)
        seen, pending = {self}, [self]
        for notes in pending:
            found.update(notes.through_view)
            pending += (new := notes.taken_on - seen)
            seen |= new
            if _UNKNOWN in found or len(found) + len(seen) > most:
                return None
        return list(self.own), list(found)[len(self.own) :]


class _Running(threading.local):
    notes: Notes | None = None


class Recorder:
    """Makes the views of one scope."""

    def __init__(self, answers: Answers) -> None:
        self.answers, self.scope = answers, answers.scope
        self.running = _Running()
        self.authors: dict[tuple[int, Any], Notes] = {}
        """Who left each entry in a memo."""
        self.fixed = {name: getattr(self.scope, name) for name in (*_OF_THE_PROFILE, "_subjects")}

    def run(self, work: Callable[[Scope], Result], notes: Notes) -> Result:
        self.running.notes = notes
        try:
            return work(_ScopeView(self, notes))
        finally:
            self.running.notes = None


class _ScopeView(Scope):
    """It has the methods of a scope, and of its state only what is named here."""

    def __init__(self, recorder: Recorder, notes: Notes) -> None:
        vars(self).update(recorder.fixed)
        self._recorder, self._notes = recorder, notes
        self.project = cast(Project, _Window(self, "project."))

    def __getattr__(self, name: str) -> Any:
        value = vars(self)[name] = self.reach(name)
        return value

    def reach(self, path: str) -> Any:
        if path in CALLS:
            return partial(self._call, path)
        if path in VALUES:
            return self._answer((path,))
        if path in _HOLDERS:
            return _Window(self, f"{path}.")
        real = attrgetter(path)(self._recorder.scope)
        if path in ("memo", "project.memo"):
            return _Memo(real, self)
        if path == "operators":
            return _Operators(real, self)
        if path not in MADE_OF:
            self._note(_UNKNOWN)
        for question in MADE_OF.get(path, ()):
            self._answer(question)
        return real

    def ask(self, name: str, function: Callable[..., Result], *arguments: Any) -> Result:
        question = self._question(name, arguments)
        return cast(Result, self._answer(question)) if question else function(self._recorder.scope, *arguments)

    def subject(self, table: Table, path: str) -> Subject:
        found = super().subject(table, path)
        if found.scope is not self:
            self.take_on(found.scope._notes if isinstance(found.scope, _ScopeView) else None)
        return found

    def take_on(self, notes: Notes | None) -> None:
        """None stands for work that was done with no view, and so may have read anything."""
        if notes is None:
            self._note(_UNKNOWN)
        elif notes is not self._notes:
            self._notes.taken_on.add(notes)

    def _call(self, path: str, *arguments: Any, **keywords: Any) -> Any:
        if question := self._question(path, (*arguments, keywords) if keywords else arguments):
            return self._answer(question)
        return attrgetter(path)(self._recorder.scope)(*arguments, **keywords)

    def _question(self, path: str, arguments: tuple[Any, ...]) -> Question | None:
        """None if the arguments cannot be written down, which is noted."""
        if _PLAIN_ARGUMENTS.issuperset(map(type, arguments)):
            return (path, *arguments)
        answers, written = self._recorder.answers, []
        for each in arguments:
            if type(each) in _PLAIN_ARGUMENTS:
                written.append(each)
            elif type(each) in (list, tuple) and _PLAIN_ARGUMENTS.issuperset(map(type, each)):
                written.append(tuple(each))
            elif origin := answers.question_for(each):
                self._note(origin)
                written.append(AnswerTo(origin))
            else:
                self._note(_UNKNOWN)
                return None
        return (path, *written)

    def _answer(self, question: Question) -> Any:
        self._note(question)
        return self._recorder.answers.to(question).given()

    def _note(self, question: Question) -> None:
        self._notes.through_view[question] = None
        if running := self._recorder.running.notes:
            running.own[question] = None


class _Window:
    """Stands for the project, or for one of its parts such as its mounts."""

    def __init__(self, view: _ScopeView, prefix: str) -> None:
        self._view, self._prefix = view, prefix

    def __getattr__(self, name: str) -> Any:
        return self._view.reach(self._prefix + name)

    def __setitem__(self, key: str, value: str) -> None:
        self._view.reach(f"{self._prefix}__setitem__")(key, value)

    def __getitem__(self, key: str) -> Any:
        return self._view.reach(f"{self._prefix}__getitem__")(key)

    def __contains__(self, key: str) -> Any:
        return self._view.reach(f"{self._prefix}__contains__")(key)


class _Memo(MutableMapping[Any, Any]):
    def __init__(self, real: dict[Any, Any], view: _ScopeView) -> None:
        self._real, self._view, self._authors = real, view, view._recorder.authors

    def __getitem__(self, key: Any) -> Any:
        value = self._real[key]
        self._view.take_on(self._authors.get((id(self._real), key)))
        return value

    def get(self, key: Any, default: Any = None) -> Any:
        return self[key] if key in self._real else default

    def __setitem__(self, key: Any, value: Any) -> None:
        # If two threads made an entry at once, a later task may get either.
        if (author := self._authors.setdefault((id(self._real), key), self._view._notes)) is not self._view._notes:
            author.taken_on.add(self._view._notes)
        self._real[key] = value

    def setdefault(self, key: Any, default: Any = None) -> Any:
        if key not in self._real:
            self._authors.setdefault((id(self._real), key), self._view._notes)
        self._real.setdefault(key, default)
        return self[key]

    def __delitem__(self, key: Any) -> None:
        del self._real[key]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._real)

    def __len__(self) -> int:
        return len(self._real)


class _Operators(Mapping[str, Operator]):
    """Nothing shows when an extension's code has changed, so whatever uses its operator is not kept."""

    def __init__(self, real: Mapping[str, Operator], view: _ScopeView) -> None:
        self._real, self._view = real, view

    def __getitem__(self, name: str) -> Operator:
        if id(operator := self._real[name]) not in _OWN_OPERATORS:
            self._view.take_on(None)
        return operator

    def __iter__(self) -> Iterator[str]:
        return iter(self._real)

    def __len__(self) -> int:
        return len(self._real)
