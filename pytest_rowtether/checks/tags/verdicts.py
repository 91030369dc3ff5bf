"""Decides whether a tag is declared and, if it is not, how sure it is that this is a fault."""

from functools import cached_property

from pytest_rowtether.checks.tags import wording
from pytest_rowtether.checks.tags.declared import DeclaredTags
from pytest_rowtether.memo import remembered
from pytest_rowtether.results.review import State
from pytest_rowtether.rules.judgement import Reason
from pytest_rowtether.rules.subject import Scope
from pytest_rowtether.rules.verdicts import IDLE, PASSES, Verdict, note_on
from pytest_rowtether.spelling import NearNames

_ENGINE_BRANCHES = (
    "enhancedinput.",
    "inputmode.",
    "inputusersettings.",
    "mover.",
    "platform.trait.",
    "ui.action.",
)
"""The engine's plugins declare tags here, and games add their own beside them."""
_SIMILARITY = 85


class Tags:
    def __init__(self, scope: Scope) -> None:
        self._project, self.declared = scope.project, DeclaredTags(scope.project, scope.selected)

    def verdict(self, written: str) -> Verdict:
        declared = self.declared
        tag = declared.redirected(written)
        if tag.lower() in ("", "none"):
            return IDLE
        if declared.has(tag):
            return PASSES
        self._project.inputs[f"tag {written}"] = "undeclared"
        if declared.may_be_built(tag):
            return note_on(wording.BUILT_BY_CODE, tag)
        if tag.lower().startswith(_ENGINE_BRANCHES):
            return note_on(wording.OF_THE_ENGINE, tag)
        if declared.unread:
            return Verdict(State.NOT_EVALUABLE, wording.about_tag(declared.unread[0], written, tag))
        is_own = declared.owns_root_of(tag) or declared.how_to_import(tag)
        return self.failure(wording.UNDECLARED if is_own else wording.FOREIGN, written)

    def failure(self, reason: Reason, written: str) -> Verdict:
        tag = self.declared.redirected(written)
        if fix := self.declared.how_to_import(tag):
            return Verdict(State.FAIL, wording.about_tag(reason._replace(fix=fix), written, tag))
        return Verdict(State.FAIL, wording.about_tag(reason, written, tag, self._near.to(tag)))

    @cached_property
    def _near(self) -> NearNames:
        return NearNames(self.declared.names, _SIMILARITY)


@remembered
def tags_of(scope: Scope) -> Tags:
    return Tags(scope)
