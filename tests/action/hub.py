"""A loopback server that answers as GitHub's API is documented to."""

import base64
import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qs, urlsplit

TOKEN = "ghs_madeUpForTheseTests0123456789abcdefgh"
BASIC = "Basic " + base64.b64encode(f"x-access-token:{TOKEN}".encode()).decode()
REPOSITORY = "studio/game"
BOT = "github-actions[bot]"
FORBIDDEN = {"message": "Resource not accessible by integration"}


class Request(NamedTuple):
    method: str
    path: str
    headers: object
    body: object


class Fault(NamedTuple):
    """Status 0 is no answer at all."""

    method: str
    path: str
    status: int
    body: object
    headers: dict
    lands: bool


class Hub:
    """Its paths are those of an Enterprise Server."""

    def __init__(self):
        self.requests, self.comments, self.faults = [], [], []
        self.pulls, self.pulls_of = {}, {}
        self.login, self.read_only = BOT, False
        self.closed = threading.Event()
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.server.hub = self
        self.url = f"http://127.0.0.1:{self.server.server_port}"
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self.closed.set()
        self.server.shutdown()
        self.server.server_close()

    def fail(self, method, path, status, body=None, headers=None, *, times=1, lands=False):
        self.faults += [Fault(method, path, status, body or {"message": "Made to fail"}, headers or {}, lands)] * times

    def add_comment(self, body, login):
        number = max((comment["id"] for comment in self.comments), default=100) + 1
        url = f"{self.url}/{REPOSITORY}/pull/7#issuecomment-{number}"
        self.comments.append({"id": number, "body": body, "user": login and {"login": login}, "html_url": url})
        return self.comments[-1]

    @property
    def writes(self):
        return [each.method for each in self.requests if each.method != "GET" and "/comments" in each.path]

    @property
    def comment(self):
        (own,) = (each for each in self.comments if each["user"] == {"login": self.login})
        return own["body"]

    def answer(self, request):
        self.requests.append(request)
        fault = next((f for f in self.faults if f.method == request.method and f.path in request.path), None)
        if fault is None:
            return self._route(request)
        self.faults.remove(fault)
        if fault.lands:
            self._route(request)
        return fault.status, fault.body, fault.headers

    def _route(self, request):
        if request.headers["Authorization"] != f"Bearer {TOKEN}":
            return 401, {"message": "Bad credentials"}, {}
        address = urlsplit(request.path)
        route = f"{request.method} " + re.sub(f"^/api/v3(/repos/{REPOSITORY}|/repositories/1)?", "", address.path)
        if route == "POST /api/graphql":
            return 200, {"data": {"viewer": {"login": self.login}}}, {}
        if route == "GET /user":
            return (403, FORBIDDEN, {}) if self.login.endswith("[bot]") else (200, {"login": self.login}, {})
        if route == "GET /issues/7/comments":
            return self._page(parse_qs(address.query))
        if (found := re.fullmatch(r"GET /pulls/(\d+)", route)) and int(found[1]) in self.pulls:
            return 200, self.pulls[int(found[1])], {}
        if found := re.fullmatch(r"GET /commits/(\w+)/pulls", route):
            return 200, self.pulls_of.get(found[1], []), {}
        if request.method != "GET" and self.read_only:
            return 403, FORBIDDEN, {"x-ratelimit-remaining": "990", "x-ratelimit-reset": "4000000000"}
        if request.body and len(request.body["body"]) > 65_536:
            return 422, {"message": "Validation Failed"}, {}
        if route == "POST /issues/7/comments":
            return 201, self.add_comment(request.body["body"], self.login), {}
        for comment in self.comments:
            if route == f"PATCH /issues/comments/{comment['id']}":
                comment["body"] = request.body["body"]
                return 200, comment, {}
        return 404, {"message": "Not Found"}, {}

    def _page(self, query):
        size, page = min(int(query.get("per_page", [30])[0]), 100), int(query.get("page", [1])[0])
        url = f"{self.url}/api/v3/repositories/1/issues/7/comments?per_page={size}"
        links = [f'<{url}&page={page - 1}>; rel="prev"'] * (page > 1)
        links += [f'<{url}&page={page + 1}>; rel="next"'] * (page * size < len(self.comments))
        return 200, self.comments[(page - 1) * size : page * size], {"Link": ", ".join(links)} if links else {}


class Handler(BaseHTTPRequestHandler):
    def serve(self):
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        hub = self.server.hub
        status, body, headers = hub.answer(Request(self.command, self.path, self.headers, json.loads(sent or "null")))
        if not status:
            hub.closed.wait()
            return
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", "Content-Length": len(data), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    do_GET = do_POST = do_PATCH = serve

    def log_message(self, *arguments):
        pass
