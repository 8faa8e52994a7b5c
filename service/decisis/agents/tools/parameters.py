"""Parses tool arguments leniently, and builds compact schemas for them."""

import json
from collections.abc import Container, Mapping
from typing import Annotated, Literal, Self, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator
from pydantic.alias_generators import to_camel
from pydantic.json_schema import JsonSchemaValue
from pydantic_core import ErrorDetails

from decisis.model.errors import Invalid
from decisis.model.times import read_time

T = TypeVar("T")


def _from_json(value: object) -> object:
    """Many clients send a list or an object as a JSON string."""
    try:
        return json.loads(value) if isinstance(value, str) and value.lstrip().startswith(("[", "{")) else value
    except (ValueError, RecursionError):
        return value


def _as_list(value: object) -> object:
    parsed = _from_json(value)
    if isinstance(parsed, str) and parsed.lstrip().startswith('["'):
        raise ValueError("is not a whole JSON list")
    return [value] if isinstance(value, str) and not isinstance(parsed, list) else parsed


def _plain_spelling(value: object) -> object:
    return value.strip().lower().replace("-", "_").replace(" ", "_") if isinstance(value, str) else value


Choice = Annotated[T, BeforeValidator(_plain_spelling)]
Object = Annotated[T, BeforeValidator(_from_json)]
Listed = Annotated[list[T], BeforeValidator(_as_list)]
Texts = Listed[str]
Date = Annotated[str, AfterValidator(read_time)]
Fraction = Annotated[float, Field(ge=0, le=1)]
Importance = Annotated[int, Field(ge=1, le=10)]
Outcome = Choice[Literal["pending", "successful", "partial", "failed", "unknown"]]

Subjects = Annotated[Texts | None, Field(description="Such as customer:acme")]
About = Annotated[str | None, Field(description="kind:name")]
WriteWorkspace = Annotated[str | None, Field(description="Project to store it in. Default: the current one")]
SearchWorkspace = Annotated[str | None, Field(description="Only this project. Default: all")]
ListWorkspace = Annotated[str | None, Field(description="Default: the current project; * for all")]
# An id is unique across workspaces. This is taken so that a prompt may pass it to every tool.
UnusedWorkspace = Annotated[str | None, Field(description="Not needed with ids")]
Author = Annotated[str | None, Field(alias="userId", description="Recorded as the author")]
Reader = Annotated[str | None, Field(alias="userId", description="Has no effect on a read")]


class Parameters(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, given: object) -> object:
        """A null or an empty string stands for an argument that was left out: some models fill in every one."""
        if not isinstance(given, dict):
            return given
        return {name: value for name, value in given.items() if value not in (None, "")}

    @classmethod
    def read(cls, arguments: Mapping[str, object]) -> Self:
        try:
            return cls.model_validate(dict(arguments))
        except ValidationError as error:
            raise Invalid(" ".join(cls._explain(fault) for fault in error.errors()[:10])) from None

    @classmethod
    def input_schema(cls, without: Container[str] = ()) -> JsonSchemaValue:
        schema = cls.model_json_schema()
        schema["properties"] = {name: one for name, one in schema["properties"].items() if name not in without}
        return _compact(schema, schema.get("$defs", {}))

    @classmethod
    def _explain(cls, fault: ErrorDetails) -> str:
        name = ".".join(map(str, fault["loc"]))[:100]
        if fault["type"] == "missing":
            return f"{name} is required."
        if fault["type"] == "extra_forbidden":
            schema = cls.input_schema()
            for step in fault["loc"][:-1]:
                schema = schema["items"] if isinstance(step, int) else schema["properties"][step]
            return f"{name} is not a parameter. Use: {', '.join(schema['properties'])}."
        if fault["type"] == "value_error":
            return f"{name} {fault['ctx']['error']}."
        reason = "Input should be an object" if fault["type"] == "model_type" else fault["msg"]
        return f"{name}: {reason}."


class CamelParameters(Parameters):
    model_config = ConfigDict(alias_generator=to_camel)


def _compact(schema: JsonSchemaValue, definitions: JsonSchemaValue) -> JsonSchemaValue:
    """Without titles, references or "or null": every prompt pays for them, and some models cannot read them."""
    if "anyOf" in schema:
        [only] = (option for option in schema["anyOf"] if option.get("type") != "null")
        return _compact({key: value for key, value in schema.items() if key != "anyOf"} | only, definitions)
    if "$ref" in schema:
        named = definitions[schema["$ref"].rpartition("/")[2]]
        return _compact(named | {key: value for key, value in schema.items() if key != "$ref"}, definitions)
    compact = {key: value for key, value in schema.items() if key not in ("title", "$defs") and value is not None}
    if "properties" in compact:
        compact["properties"] = {name: _compact(member, definitions) for name, member in schema["properties"].items()}
    if "items" in compact:
        compact["items"] = _compact(schema["items"], definitions)
    return compact
