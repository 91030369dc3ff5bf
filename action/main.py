"""Reviews first, then publishes. Only the review decides the exit code."""

import traceback
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TextIO

from action.acceptance import Acceptance
from action.annotations import choose_annotations
from action.api import Api, ApiError
from action.clone import Clone
from action.comment import StickyComment, remedy
from action.event import Event, PullRequest
from action.github import GitHub
from action.outputs import verdict_outputs, write_reports
from action.page import COMMENT_BYTES, SUMMARY_BYTES, Links, render_page
from action.plan import Plan, make_plan
from action.reviews import Reviewer, TargetResult, worst
from action.runner import Annotation, Runner
from action.settings import Settings
from pytest_rowtether.errors import RowTetherError, UsageError
from pytest_rowtether.files.tree import join
from pytest_rowtether.render import text
from pytest_rowtether.render.markdown.escaping import prose
from pytest_rowtether.results.review import ExitCode


def main(environment: Mapping[str, str], stream: TextIO, sleep: Callable[[float], None]) -> int:
    runner = Runner(stream, environment)
    try:
        settings = Settings.read(environment)
        event = Event.read(settings.event_path)
        api = Api(settings.api_url, settings.github_token, sleep)
        run = ActionRun(settings, event, GitHub(api, settings.repository, settings.graphql_url), runner)
        return run.publish(*run.review(environment, sleep))
    except RowTetherError as error:
        failure = error
    except Exception:
        # Left to Python, a traceback would put table text in the log unguarded.
        runner.log(traceback.format_exc())
        failure = UsageError("RowTether failed, through a fault of its own. The log has the details.")
    runner.annotate(Annotation("error", str(failure)))
    with suppress(UsageError):
        runner.set_outputs(verdict_outputs([TargetResult("", UsageError())], None))
    with suppress(UsageError):
        runner.summarise(render_page([TargetResult("", failure)], Links(), SUMMARY_BYTES))
    return ExitCode.USAGE


@dataclass(frozen=True)
class ActionRun:
    settings: Settings
    event: Event
    github: GitHub
    runner: Runner

    def review(
        self, environment: Mapping[str, str], sleep: Callable[[float], None]
    ) -> tuple[list[TargetResult], Plan | None]:
        """Reviews each target. A failure becomes a result too, so that no earlier green comment is left standing."""
        plan = None
        try:
            clone = Clone.open(self.settings, environment)
            plan = make_plan(self.settings, self.event, clone, sleep)
            self.runner.log(f"Mode: {plan.mode}\nHead: {plan.head}\nBaseline: {plan.base or 'none'}")
            acceptance = Acceptance(self.settings, self.event, self.github, clone, plan)
            return Reviewer(self.settings, plan, clone, acceptance).results(), plan
        except RowTetherError as error:
            return [TargetResult("", error)], plan

    def publish(self, results: Sequence[TargetResult], plan: Plan | None) -> ExitCode:
        for result in results:
            report = result.report
            logged = f"error: {report}" if isinstance(report, RowTetherError) else text.render(report)
            self.runner.log("\n".join([f"== {result.title or 'RowTether'} ==", logged.rstrip(), *result.advice]))
        outputs = verdict_outputs(results, plan) | write_reports(results, self.settings.temp, self.settings.manual_url)
        repository = self.settings.repository_url
        links = Links(f"{repository}/blob/{plan.head}" if plan and repository else "", self.settings.manual_url)
        notes = [Annotation("notice", plan.note)] if plan and plan.note else []
        if not ((pull := self.event.pull_request) and pull.number):
            self.runner.log("No comment is written, since this event names no pull request.")
        elif self.settings.comment != "never":
            create = self.settings.comment == "always" or any(result.has_news for result in results)
            try:
                page = render_page(results, links, COMMENT_BYTES) + _as_quotes(notes) + self._commits(plan)
                outputs["comment-url"] = self._comment(pull, page, create)
            except ApiError as error:
                how = remedy(error, pull, self.settings.event_name, self.settings.repository)
                notes.append(Annotation("warning", f"No comment was written: {error}. {how}".strip()))
        self.runner.summarise(
            render_page(results, links, SUMMARY_BYTES, in_full=True) + _as_quotes(notes) + self._commits(plan)
        )
        for annotation in choose_annotations(results, notes):
            self.runner.annotate(annotation)
        self.runner.set_outputs(outputs)
        return worst(results)

    def _comment(self, pull: PullRequest, page: str, create: bool) -> str:
        settings = self.settings
        key = settings.comment_key or f"{join(settings.path)} {settings.mode}"
        run = f"{settings.repository_url}/actions/runs/{settings.run_id}"
        footer = f"\n<sub>[Summary and log]({run})</sub>\n" if settings.repository_url and settings.run_id else ""
        posted = StickyComment(self.github, pull, key).post(page, footer, create=create)
        self.runner.log(posted.what)
        return posted.url

    def _commits(self, plan: Plan | None) -> str:
        if plan is None:
            return ""
        tip = self.event.pull_request.head.sha if self.event.pull_request else None
        merged = f", the test merge of `{tip[:10]}`," if tip and tip != plan.head else ""
        against = f"against `{plan.base[:10]}`" if plan.base else "with no baseline"
        return f"<sub>Reviewed `{plan.head[:10]}`{merged} {against}.</sub>\n"


def _as_quotes(notes: Sequence[Annotation]) -> str:
    return "".join(f"> {prose(note.message)}\n\n" for note in notes)
