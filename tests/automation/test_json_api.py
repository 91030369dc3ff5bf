import io
import json
import re
import subprocess
import sys
from pathlib import Path

from pytest_rowtether.automation.envelope import MESSAGE_BYTES
from pytest_rowtether.automation.json_api import execute, serve
from tests.automation.support import ENVELOPE, ITEMS, candidate

REPOSITORY = Path(__file__).parents[2]
WITHOUT_MCP = "import sys; sys.modules['mcp'] = None; from pytest_rowtether.cli import run; run()"


def test_a_script_reviews_over_pipes_without_the_mcp_extra(example):
    command = [sys.executable, "-c", WITHOUT_MCP, "api", example.root]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:

        def ask(**request):
            server.stdin.write(json.dumps(request).encode() + b"\n")
            server.stdin.flush()
            return json.loads(server.stdout.readline())

        profile = ask(method="configuration")["data"]["profile"]
        refs = ask(method="review", profile=profile, **candidate(example))["refs"]
        assert ask(method="status", waitSeconds=30, **refs)["data"]["status"] == "Partial"
        results = ask(method="results", section="findings", offset=0, limit=50, **refs)
        assert results["data"]["summary"]["errors"] == 8
    assert server.returncode == 0


def test_the_commands_load_lightly_and_mcp_names_its_extra(example):
    heavy = "{'mcp', 'pyarrow', 'pydantic', 'pytest_rowtether.automation'} & set(sys.modules)"
    script = f"import sys, pytest_rowtether.cli.automation; print({heavy}); {WITHOUT_MCP}"
    done = subprocess.run(
        [sys.executable, "-c", script, "mcp", example.root], capture_output=True, text=True, check=False
    )
    assert (done.returncode, done.stdout) == (2, "set()\n")
    assert "[mcp]" in done.stderr


def answers(client, data):
    output = io.BytesIO()
    serve(client.service, io.BytesIO(data), output)
    results = [json.loads(line) for line in output.getvalue().splitlines()]
    assert all(ENVELOPE.is_valid(result) for result in results)
    return [result["errorCode"] for result in results]


def test_every_bad_line_gets_one_error_and_the_server_goes_on(client):
    good = b'{"method": "jobs"}'
    lines = {
        b"\xef\xbb\xbf" + good + b"\r": None,
        b"{": "INVALID_REQUEST",
        b"[]": "INVALID_REQUEST",
        b'{"method": 1}': "INVALID_REQUEST",
        b"\xff\xfe": "INVALID_REQUEST",
        b"[" * 100_000: "INVALID_REQUEST",
        b'{"method": "tables", "filter": "\\ud800"}': "INVALID_REQUEST",
        b'{"method": "tables", "limit": NaN}': "INVALID_REQUEST",
        b'{"method": "tables", "limit": 1e999}': "INVALID_ARGUMENT",
        b'{"method": "ListTables"}': "UNKNOWN_TOOL",
        b'{"method": "tables", "page": {}}': "INVALID_ARGUMENT",
        b'{"method": "status"}': "INVALID_ARGUMENT",
        b'{"method": "validate", "profile": "rowtether.yaml"}': "INVALID_ARGUMENT",
        b'{"method": "schema", "tablePath": "/Game/\\u0000"}': "TABLE_NOT_FOUND",
        good.ljust(MESSAGE_BYTES): None,
        good.ljust(MESSAGE_BYTES + 1): "REQUEST_TOO_LARGE",
        good.ljust(MESSAGE_BYTES * 3): "REQUEST_TOO_LARGE",
        good: None,
    }
    assert answers(client, b"\n\n".join(lines)) == list(lines.values())


def test_methods_take_flat_arguments(client):
    where = {"field": "Price", "operator": "gt", "value": "100"}
    request = {"method": "rows", "tablePath": ITEMS, "fields": ["Price"], "where": where, "limit": 1}
    assert [row["name"] for row in execute(client.service, request)["data"]["items"]] == ["heron_spear"]


def test_the_script_in_the_manual_runs():
    page = (REPOSITORY / "docs/automation.md").read_text(encoding="utf-8")
    script, printed = re.search(r"```python\n(.*?)```.*?```text\n(.*?)```", page, re.DOTALL).groups()
    script = script.replace('"rowtether"', f"{sys.executable!r}, '-m', 'pytest_rowtether'")
    done = subprocess.run([sys.executable, "-c", script], cwd=REPOSITORY, capture_output=True, text=True, check=True)
    assert done.stdout == printed
