"""Reviews that run in the background: one at a time, and the last four kept for half an hour.

The two reviews of the latest preview are kept besides, so a preview never pushes out a review that the caller started.
"""

import logging
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

from pytest_rowtether.automation.codes import OutcomeCode, ToolError
from pytest_rowtether.errors import Cancelled, RowTetherError
from pytest_rowtether.results.review import Status
from pytest_rowtether.run.engine import Progress
from pytest_rowtether.spelling import shorten
from pytest_rowtether.workspace import Run

if TYPE_CHECKING:
    from pytest_rowtether.automation.capture import Capture

RETAINED = 4
LIFETIME_SECONDS = 1800
RUNNING_SECONDS = 120
RUNNING = "Running"

Clock = Callable[[], float]
"""Seconds since 1970."""


def timestamp(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="seconds")


@dataclass(eq=False)
class Job:
    clock: Clock
    candidate_tables: Sequence[str] = ()
    request_id: str = ""
    inputs: str = ""
    """A hash of the request, which tells a retry from another request under the same id."""
    id: str = field(default_factory=lambda: os.urandom(16).hex())
    status: str = RUNNING
    end_reason: str = ""
    progress: tuple[str, int, int] = ("Starting", 0, 0)
    capture: "Capture | None" = None
    memo: dict[Any, Any] = field(default_factory=dict)
    """Cached views of the results."""

    def __post_init__(self) -> None:
        self.created = self.clock()
        self.ended = threading.Event()
        self._lock = threading.Lock()

    @property
    def is_of_preview(self) -> bool:
        """Whether PreviewCSV made it. Every other job was started by a request with an id."""
        return not self.request_id

    def report(self, stage: str, done: int, total: int) -> None:
        """The review's progress callback. It raises `Cancelled` once the job has ended."""
        self.progress = stage, done, total
        self.stop_if_overdue()
        if self.ended.is_set():
            raise Cancelled(self.end_reason)

    def stop_if_overdue(self) -> None:
        if self.clock() - self.created >= RUNNING_SECONDS:
            self.end(Status.CANCELLED, f"It was stopped after {RUNNING_SECONDS} seconds.")

    def finish(self, capture: "Capture") -> None:
        self.stop_if_overdue()
        review = capture.run.review
        reason = "Everything was evaluated." if review.is_complete else "Some of it could not be read or evaluated."
        self.end(review.status, reason, capture)

    def end(self, status: Status, reason: str, capture: "Capture | None" = None) -> None:
        """Does nothing if the job has ended already."""
        with self._lock:
            if not self.ended.is_set():
                self.capture, self.end_reason, self.status = capture, reason, status.value
                self.ended.set()

    def captured(self) -> "Capture":
        if not self.ended.is_set():
            raise ToolError(OutcomeCode.JOB_NOT_FINISHED, refs={"jobId": self.id})
        if self.capture is None:
            raise ToolError(OutcomeCode.JOB_HAS_NO_RESULTS, f"The review is {self.status}: {self.end_reason}")
        return self.capture

    def results(self) -> Run:
        return self.captured().run


class Jobs:
    def __init__(self, clock: Clock) -> None:
        self.clock = clock
        self._kept: list[Job] = []
        self._active: Job | None = None
        self._lock = threading.RLock()
        self._working = threading.Lock()  # A cancelled review runs on to its next checkpoint, and the next one waits.

    def all(self) -> list[Job]:
        """Oldest first."""
        with self._lock:
            if self._active:
                self._active.stop_if_overdue()
            self._kept = [job for job in self._kept if self.clock() - job.created < LIFETIME_SECONDS]
            if self._active and self._active.ended.is_set():
                self._active = None
            return list(self._kept)

    def get(self, job_id: str) -> Job:
        for job in self.all():
            if job.id == job_id:
                return job
        raise ToolError(
            OutcomeCode.JOB_NOT_FOUND, f'There is no job "{shorten(job_id)}". {OutcomeCode.JOB_NOT_FOUND.meaning}'
        )

    def retried(self, request_id: str, inputs: str) -> Job | None:
        job = next((job for job in self.all() if job.request_id == request_id), None)
        if job and job.inputs != inputs:
            raise ToolError(OutcomeCode.REQUEST_ID_REUSED, refs={"jobId": job.id})
        return job

    def start(self, job: Job, review: Callable[[Progress], "Capture"]) -> Job:
        """Returns the earlier job instead, if this is a retry."""
        with self._lock:
            if earlier := self.retried(job.request_id, job.inputs):
                return earlier
            self._activate(job)
            started = [*(each for each in self.all() if not each.is_of_preview), job][-RETAINED:]
            self._kept = [each for each in (*self._kept, job) if each.is_of_preview or each in started]
        threading.Thread(target=self._work, args=(job, review), name=f"review {job.id}", daemon=True).start()
        return job

    @contextmanager
    def turn(self) -> Iterator[Progress]:
        """Runs a synchronous review as if it were the active job: alone, and under the same time limit."""
        job = Job(self.clock)
        self._activate(job)
        try:
            with self._working:
                yield job.report
        except Cancelled as error:
            raise ToolError(OutcomeCode.JOB_HAS_NO_RESULTS, f"The review is {Status.CANCELLED}: {error}") from None
        finally:
            job.end(Status.COMPLETED, "")

    def keep_preview(self, before: Job, after: Job) -> None:
        """They take the place of those of the preview before."""
        with self._lock:
            self._kept = [*(job for job in self.all() if not job.is_of_preview), before, after]

    def close(self) -> None:
        with self._lock:
            if self._active:
                self._active.end(Status.CANCELLED, "The server is stopping.")

    def _activate(self, job: Job) -> None:
        with self._lock:
            kept = self.all()
            if self._active:
                raise ToolError(
                    OutcomeCode.JOB_ACTIVE, refs={"jobId": self._active.id} if self._active in kept else None
                )
            self._active = job

    def _work(self, job: Job, review: Callable[[Progress], "Capture"]) -> None:
        try:
            with self._working:
                job.report(*job.progress)
                job.finish(review(job.report))
        except RowTetherError as error:  # A job that was cancelled has ended already.
            job.end(Status.FAILED, str(error))
        except Exception as error:
            logging.getLogger(__name__).exception("A review failed")
            job.end(Status.FAILED, f"{type(error).__name__}: {error}")
