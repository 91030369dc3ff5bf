"""Decides whether a tag is declared and, if it is not, how sure it is that this is a fault."""

from functools import cached_property
from itertools import count

from pytest_rowtether.checks.tags.cells import FOREIGN
from pytest_rowtether.checks.tags.declared import DeclaredTags
from pytest_rowtether.memo import remembered
from pytest_rowtether.results.review import State
from pytest_rowtether.rules.judgement import Reason
from pytest_rowtether.rules.subject import Scope
from pytest_rowtether.rules.verdicts import IDLE, PASSES, Verdict, note_on
from pytest_rowtether.spelling import nearest, quoted

_ENGINE_BRANCHES = (
    "enhancedinput.",
    "inputmode.",
    "inputusersettings.",
    "mover.",
    "platform.trait.",
    "ui.action.",
)
"""The engine's plugins declare tags here, and games add their own beside them."""
_MOST_GUESSES = 200
_SIMILARITY = 85


class Tags:
    def __init__(self, scope: Scope) -> None:
        self._scope, self._declared = scope, DeclaredTags(scope.project, scope.selected)
        self._guesses = count()

    @cached_property
    def _before(self) -> DeclaredTags | None:
        return DeclaredTags(self._scope.baseline, self._scope.selected) if self._scope.baseline else None

    def verdicts(self, tags: list[str]) -> list[Verdict]:
        return list(map(self._verdict, tags))

    def _verdict(self, written: str) -> Verdict:
        if written.lower() in ("", "none"):
            return IDLE
        declared = self._declared
        tag = declared.redirected(written)
        if declared.has(tag):
            return PASSES
        self._scope.project.inputs[f"tag {written}"] = "undeclared"
        named = f"names the tag {quoted(written)}, which"
        named += f" is redirected to {quoted(tag)}, which" if tag != written else ""
        if declared.may_be_built(tag):
            return note_on("These tags were not checked, since C++ builds tags that start like them", tag)
        was_declared = self._before is not None and self._before.has(self._before.redirected(written))
        if not was_declared and tag.lower().startswith(_ENGINE_BRANCHES):
            return note_on("These tags were not checked, since the engine's plugins may declare them", tag)
        if declared.unread:
            phrase = f"{named} is not among the tags that could be read: {declared.unread[0]}."
            return Verdict(State.NOT_EVALUABLE, Reason(phrase, "tags-unavailable", written.lower()))
        if was_declared:
            phrase = f"{named} this change no longer declares. Restore it, or add it to GameplayTagRedirects."
        elif declared.owns_root_of(tag):
            phrase = f"{named} nothing declares. Add it under Gameplay Tags in Project Settings, or pick another."
        else:
            phrase = f"{named} the project does not declare. Add it, unless the engine or a plugin does."
            return Verdict(State.FAIL, Reason(phrase + self._guess(tag), FOREIGN, written.lower()))
        return Verdict(State.FAIL, Reason(phrase + self._guess(tag), "undeclared-tag", written.lower()))

    def _guess(self, tag: str) -> str:
        found = next(self._guesses) < _MOST_GUESSES and nearest(tag, self._declared.names, _SIMILARITY)
        return f' Did you mean "{found}"?' if found else ""


@remembered
def tags_of(scope: Scope) -> Tags:
    return Tags(scope)
