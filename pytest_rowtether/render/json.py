"""JSON, for any result."""

from functools import cache
from typing import Any

from pydantic import TypeAdapter
from pydantic_core import PydanticSerializationError

_adapter = cache(TypeAdapter)


def render(result: Any) -> str:
    adapter = _adapter(type(result))  # type: ignore[arg-type]
    try:
        return adapter.dump_json(result, indent=1, by_alias=True).decode() + "\n"
    except PydanticSerializationError:  # A file's name need not be valid Unicode.
        import json

        return json.dumps(adapter.dump_python(result, by_alias=True), indent=1) + "\n"
