"""The profile's JSON Schema, for editors."""

import json
from collections.abc import Mapping
from typing import Any

from pytest_rowtether.profile.model import Profile
from pytest_rowtether.rules.judgement import Operator


def profile_schema(operators: Mapping[str, Operator]) -> str:
    schema: dict[str, Any] = {"$schema": "https://json-schema.org/draft/2020-12/schema", **Profile.model_json_schema()}
    known = [
        {"const": name, "description": f"The field {operator.summary}. Takes {operator.takes.value}."}
        for name, operator in operators.items()
    ]
    # The names are offered and not enforced, since a project can add operators of its own.
    schema["$defs"]["Expression"]["properties"]["operator"]["anyOf"] = [*known, {"type": "string"}]
    for entry in schema["properties"].values():
        if entry.get("type") in ("array", "object"):  # In YAML, a key with only comments below it is null.
            entry["type"] = [entry["type"], "null"]
    # YAML 1.1 reads a bare Off as false.
    schema["properties"]["builtins"]["additionalProperties"] = {"enum": ["Error", "Warning", "Off", False]}
    hints, switch = schema["properties"]["hints"], {"enum": ["On", "Off", True, False]}
    hints |= {"additionalProperties": switch, "anyOf": [switch, {"type": hints.pop("type")}]}
    return json.dumps(schema, indent=2) + "\n"
