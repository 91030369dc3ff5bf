"""A client of the tools that holds every result to the contract, and a clock that tests control."""

import os
import threading
import time

import jsonschema

from pytest_rowtether.automation.envelope import SCHEMA
from pytest_rowtether.automation.service import Service
from pytest_rowtether.automation.tools import TOOLS

GENERAL_CODES = ("INVALID_ARGUMENT", "REQUEST_TOO_LARGE", "RESPONSE_TOO_LARGE", "INTERNAL_ERROR")
"""Any tool can give these."""

BY_NAME = {tool.name: tool for tool in TOOLS}
ITEMS, LOOT = "/Game/Data/DT_Items.DT_Items", "/Game/Data/DT_Loot.DT_Loot"
ITEMS_FILE = "Content/Data/DT_Items.csv"
ENVELOPE = jsonschema.Draft202012Validator(SCHEMA)


class Clock:
    """A review asks the time at each checkpoint, so the clock can also hold one still."""

    def __init__(self):
        self.now, self.checkpoints, self.hold_at = float(int(time.time())), 0, None
        self.held, self.released = threading.Event(), threading.Event()

    def __call__(self):
        if threading.current_thread() is not threading.main_thread():
            self.checkpoints += 1
            if self.hold_at is not None and self.checkpoints >= self.hold_at:
                self.held.set()
                assert self.released.wait(30)
        return self.now

    def release(self):
        self.released.set()
        for thread in threading.enumerate():
            if thread.name.startswith("review"):
                thread.join()


class Client:
    """Arguments are flat, as in the JSON API."""

    def __init__(self, game):
        self.game, self.clock = game, Clock()
        self.service = Service(game.root, clock=self.clock)

    def call(self, name, **arguments):
        tool = BY_NAME[name]
        result = tool.call(self.service, tool.nest(arguments))
        ENVELOPE.validate(result)
        assert len(result["nextSteps"]) <= 3
        assert all(step.startswith(("You can", "Consider")) for step in result["nextSteps"])
        if result["ok"]:
            assert (result["errorCode"], result["error"]) == (None, None)
            assert set(result["refs"]) <= set(tool.refs)
        else:
            assert result["error"]
            assert result["errorCode"] in [*GENERAL_CODES, *(code.name for code in tool.codes)], result
        return result

    def ok(self, name, **arguments):
        result = self.call(name, **arguments)
        assert result["ok"], result["error"]
        return result

    def data(self, name, **arguments):
        return self.ok(name, **arguments)["data"]

    def code(self, name, **arguments):
        return self.call(name, **arguments)["errorCode"]

    def start(self, **arguments):
        return self.ok("StartReview", **{"requestId": request_id(), **arguments})["refs"]["jobId"]

    def start_and_hold(self, after=1, **arguments):
        self.clock.hold_at = self.clock.checkpoints + after
        job = self.start(**arguments)
        assert self.clock.held.wait(30)
        return job

    def review(self, **arguments):
        job = self.start(**arguments)
        assert self.data("GetReviewStatus", jobId=job, waitSeconds=30)["status"] in ("Completed", "Partial")
        return job

    def draft(self, change=lambda profile: profile.update(maxRecords=500), title="Cap the rows"):
        """The arguments of ProposeProfile."""
        saved = self.ok("GetConfiguration")
        change(saved["data"]["profile"])
        return {"profile": saved["data"]["profile"], "title": title, **saved["refs"]}

    def propose(self, *change, **title):
        return self.data("ProposeProfile", **self.draft(*change, **title))["proposalId"]

    def jobs(self):
        return [job["jobId"] for job in self.data("ListReviews")["items"]]


def request_id():
    return os.urandom(16).hex()


def candidate(game):
    text = (game.root / "candidates/DT_Items.csv").read_text(encoding="utf-8")
    return {"candidateTablePath": ITEMS, "candidateCSV": text}


def files_of(folder):
    return {path: path.is_file() and (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.rglob("*")}
