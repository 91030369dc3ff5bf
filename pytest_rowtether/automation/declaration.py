"""Makes a tool of a typed function. Its schemas, its validation and its reference entry all come from that."""

import inspect
import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, get_args

from pydantic import ValidationError, create_model
from pydantic.fields import FieldInfo

from pytest_rowtether.automation.arguments import Arguments
from pytest_rowtether.automation.codes import OutcomeCode, ToolError
from pytest_rowtether.automation.envelope import MESSAGE_BYTES, Json, Reply, encode, failure, success
from pytest_rowtether.automation.service import Service
from pytest_rowtether.errors import RowTetherError
from pytest_rowtether.spelling import did_you_mean, listing, shorten

Function = Callable[..., Reply | Json]

CURRENT = "The project's files as they are now."
CAPTURED = "What a retained review captured. The files may have changed since."
SERVER = "This server."
_MOST_PROBLEMS = 5


@dataclass(frozen=True)
class Tool:
    name: str
    method: str
    """Its name in the JSON API."""
    scope: str
    returns: str
    """Completes "It returns" in the reference."""
    refs: tuple[str, ...]
    codes: tuple[OutcomeCode, ...]
    """The refs and error codes that it can give. The tests hold each tool to these."""
    read_only: bool
    function: Function
    """Takes the service, then the arguments; gives a reply, or another tool's result. Its docstring describes it."""

    @property
    def description(self) -> str:
        return " ".join((self.function.__doc__ or "").split())

    @cached_property
    def arguments(self) -> type[Arguments]:
        parameters = list(inspect.signature(self.function).parameters.values())[1:]
        fields: dict[str, Any] = {
            each.name: each.annotation if each.default is each.empty else (each.annotation, each.default)
            for each in parameters
        }
        return create_model(self.name, __base__=Arguments, **fields)

    @cached_property
    def input_schema(self) -> Json:
        return self.arguments.model_json_schema()

    @cached_property
    def parameters(self) -> dict[str, tuple[str | None, FieldInfo]]:
        """Every argument by its flat name, with the group that holds it, such as `page`, if one does."""
        found: dict[str, tuple[str | None, FieldInfo]] = {}
        for name, field in _fields(self.arguments).items():
            if members := _fields(field.annotation):
                found |= {member: (name, info) for member, info in members.items()}
            else:
                found[name] = None, field
        return found

    def nest(self, flat: Mapping[str, Any]) -> Json:
        """The JSON API's arguments, in the groups that the tool takes."""
        nested: Json = {}
        for name, value in flat.items():
            if name not in self.parameters:
                raise ToolError(OutcomeCode.INVALID_ARGUMENT, unknown("argument", name, list(self.parameters)))
            group = self.parameters[name][0]
            (nested.setdefault(group, {}) if group else nested)[name] = value
        return nested

    def call(self, service: Service, arguments: Json) -> Json:
        """Never raises: whatever goes wrong is a result too."""
        try:
            try:
                reply = self.function(service, **dict(self._validate(arguments)))
            except RowTetherError as error:
                return failure(ToolError.of(error), self.scope)
            if not isinstance(reply, Reply):
                return reply
            result = success(self.scope, reply)
            reply.commit()
        except ToolError as error:
            return failure(error, self.scope)
        except Exception as error:
            logging.getLogger(__name__).exception("%s failed", self.name)
            return failure(ToolError(OutcomeCode.INTERNAL_ERROR, f"{type(error).__name__}: {error}"), self.scope)
        return result

    def _validate(self, arguments: Json) -> Arguments:
        if len(encode(arguments)) > MESSAGE_BYTES:
            raise ToolError(OutcomeCode.REQUEST_TOO_LARGE)
        try:
            return self.arguments.model_validate(arguments)
        except ValidationError as error:
            problems = [self._problem(detail) for detail in error.errors()[:_MOST_PROBLEMS]]
            raise ToolError(OutcomeCode.INVALID_ARGUMENT, " ".join(problems)) from None

    def _problem(self, detail: Any) -> str:
        known, path = _fields(self.arguments), []
        for step in (step for step in detail["loc"] if isinstance(step, str)):  # The others are places in a list.
            if step not in known:
                break
            path.append(step)
            known = _fields_within(known[step].annotation)
        if detail["type"] != "extra_forbidden":
            return f"{'.'.join(path)}: {detail['msg'].removeprefix('Value error, ')}."
        name = detail["loc"][-1]
        if not path and name in self.parameters:
            return f'"{name}" belongs inside "{self.parameters[name][0]}".'
        return unknown("argument", name, list(known))


def tool(
    name: str,
    method: str,
    scope: str,
    *,
    returns: str,
    refs: tuple[str, ...] = (),
    codes: tuple[OutcomeCode, ...] = (),
    read_only: bool = True,
) -> Callable[[Function], Tool]:
    """A tool that is not `read_only` changes the server's jobs or proposals. None changes the project."""
    return lambda function: Tool(name, method, scope, returns, refs, codes, read_only, function)


def unknown(what: str, name: str, known: list[str]) -> str:
    choices = f"The {what}s are {listing(known, 30)}." if known else "It takes none."
    return f'Unknown {what} "{shorten(name)}".{did_you_mean(name, known)} {choices}'


def _fields(model: Any) -> dict[str, FieldInfo]:
    if not (isinstance(model, type) and issubclass(model, Arguments)):
        return {}
    return {field.alias or name: field for name, field in model.model_fields.items()}


def _fields_within(annotation: Any) -> dict[str, FieldInfo]:
    """Those of a model, even if it is optional or a list's element."""
    inner = map(_fields_within, get_args(annotation))
    return _fields(annotation) or next(filter(None, inner), {})
