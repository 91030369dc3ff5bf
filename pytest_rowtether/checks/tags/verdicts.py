"""Decides whether a tag is declared and, if it is not, how sure it is that this is a fault."""

from itertools import count

from pytest_rowtether.checks.tags import wording
from pytest_rowtether.checks.tags.declared import DeclaredTags
from pytest_rowtether.memo import remembered
from pytest_rowtether.results.review import State
from pytest_rowtether.rules.subject import Scope
from pytest_rowtether.rules.verdicts import IDLE, PASSES, Verdict, note_on
from pytest_rowtether.spelling import nearest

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


def is_under_engine_branch(tag: str) -> bool:
    return tag.lower().startswith(_ENGINE_BRANCHES)


class Tags:
    def __init__(self, scope: Scope) -> None:
        self._project, self.declared = scope.project, DeclaredTags(scope.project, scope.selected)
        self._guesses = count()

    def verdict(self, written: str) -> Verdict:
        if written.lower() in ("", "none"):
            return IDLE
        declared = self.declared
        tag = declared.redirected(written)
        if declared.has(tag):
            return PASSES
        self._project.inputs[f"tag {written}"] = "undeclared"
        if declared.may_be_built(tag):
            return note_on(wording.BUILT_BY_CODE, tag)
        if is_under_engine_branch(tag):
            return note_on(wording.OF_THE_ENGINE, tag)
        if declared.unread:
            return Verdict(State.NOT_EVALUABLE, wording.about_tag(declared.unread[0], written, tag))
        reason = wording.UNDECLARED if declared.owns_root_of(tag) else wording.FOREIGN
        return Verdict(State.FAIL, wording.about_tag(reason, written, tag, self.guess(tag)))

    def guess(self, tag: str) -> str | None:
        return nearest(tag, self.declared.names, _SIMILARITY) if next(self._guesses) < _MOST_GUESSES else None


@remembered
def tags_of(scope: Scope) -> Tags:
    return Tags(scope)
