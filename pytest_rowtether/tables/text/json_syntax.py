"""Words a JSON syntax error, for tables and profiles alike."""

from json import JSONDecodeError

from pytest_rowtether.errors import Unavailable


class InvalidJson(Unavailable):
    """A table's file has a syntax error, as opposed to JSON of another shape."""


def invalid_json(error: JSONDecodeError) -> InvalidJson:
    return InvalidJson(f"it is not valid JSON: {syntax_problem(error)} (line {error.lineno})")


def syntax_problem(error: JSONDecodeError) -> str:
    before, rest = error.doc[: error.pos].rstrip(), error.doc[error.pos : error.pos + 3]
    if not error.doc.strip():
        return "it is empty"
    if rest.startswith(("//", "/*", "#")):
        return "comments are not allowed"
    if rest.startswith("```"):
        return "a Markdown code fence is in the way"
    if "trailing comma" in error.msg or (before.endswith(",") and rest.startswith(("]", "}"))):  # 3.13 says so
        return "a comma follows the last item"
    if error.msg.startswith("Invalid \\"):
        return "a backslash must be doubled"
    return error.msg.removesuffix(" at").removesuffix(" starting").lower()
