"""Writes each layer's classes from model/fields.py and model/input_types.py."""

import keyword
import re
from collections.abc import Iterable
from enum import Enum, EnumType
from pathlib import Path
from typing import Annotated, get_origin

from pydantic import AfterValidator

from decisis.model import enums, limits
from decisis.model.field_types import Access, Field, InputType
from decisis.model.fields import KINDS, NODE
from decisis.model.input_types import INPUT_TYPES, RULE_INPUT
from scripts.generators import SOURCE

SHOWN = {
    name: [field for field in fields if field.access is not Access.INTERNAL]
    for name, fields in {"Node": NODE, **{kind.title(): fields for kind, fields in KINDS.items()}}.items()
}
_LIMITS = [
    name for name, one in vars(limits).items() if get_origin(one) is Annotated or isinstance(one, AfterValidator)
]
IMPORTS = f"""
from collections.abc import Sequence
from datetime import date, datetime
from typing import Annotated, Any, Required, TypedDict
import strawberry
from pydantic import Field, JsonValue
from strawberry import ID, UNSET
from strawberry.scalars import JSON
from decisis.core.graph.properties import Properties, Stored, from_json, native_time
from decisis.model.choices import Choice
from decisis.model.enums import {", ".join(name for name, one in vars(enums).items() if isinstance(one, EnumType))}
from decisis.model.limits import Input, between, {", ".join(_LIMITS)}
from decisis.model.responses import Response
from decisis.server.graphql.scalars import described
"""


def files() -> dict[Path, str]:
    return {
        SOURCE / "model/generated/inputs.py": _module("Input, checked against its limits.", map(_checked, INPUT_TYPES)),
        SOURCE / "model/generated/keywords.py": _module("The client's keywords.", map(_keywords, INPUT_TYPES)),
        SOURCE / "model/generated/nodes.py": _module("The nodes that the client returns.", map(_returned, SHOWN)),
        SOURCE / "core/graph/generated.py": _module("Typed access to a node's Neo4j properties.", _stored()),
        SOURCE / "server/graphql/generated.py": _module(
            "GraphQL's input types, and the plain fields of its node types.",
            [*map(_graphql_fields, SHOWN), *map(_graphql_input, INPUT_TYPES)],
        ),
    }


def _stored() -> list[str]:
    """Node has the fields that can be read from a node of any kind. The other three kinds have required ones."""

    def attribute(field: Field) -> str:
        type, convert = field.type, None
        if type.is_json or type.python == "datetime":
            convert = "from_json" if type.is_json else "native_time"
        elif type.enum:
            convert = f"lambda names: list(map({type.enum.__name__}, names))" if type.empty == [] else type.python
        absent = _literal(type.empty if field.default is None else field.default)
        return f"{field.name} = Stored[{_output(type.python, field)}]({field.key!r}, {convert}, {absent})"

    apart = (enums.Kind.LEARNING, enums.Kind.RULE, enums.Kind.SELECTION)
    shared = dict.fromkeys(attribute(one) for kind in KINDS if kind not in apart for one in (*NODE, *KINDS[kind]))
    own = (_class(f"{kind.title()}Properties(NodeProperties)", map(attribute, KINDS[kind])) for kind in apart)
    return [_class("NodeProperties(Properties)", shared), *own]


def _checked(input: InputType) -> str:
    def attribute(field: Field) -> str:
        type, default = field.type.checked or field.type.python, f"default={_literal(field.default)}, "
        if input.is_patch:
            type = f"Annotated[{type} | None, NotNull]" if field.required else f"{type} | None"
            default = "default=None, "
        elif _must_be_given(field):
            default = ""
        elif field.default is None:
            type += " | None"
        return f"{field.name}: {type} = Field({default}description={field.description!r}{_alias(field)})"

    return _class(f"{input.name}({input.base.name if input.base else 'Input'})", map(attribute, input.own_fields))


def _keywords(input: InputType) -> str:
    def entry(field: Field) -> str:
        type = field.type.python.replace("datetime", "date | str")
        if field.type.enum:
            type = type.replace(field.type.enum.__name__, f"{field.type.enum.__name__} | str")
        type = _lenient(re.sub(r"^list", "Sequence", type))
        # A rule is written as in a file of rules, with `if`.
        name = field.key if input is RULE_INPUT and keyword.iskeyword(field.key) else field.name
        return f"{name!r}: " + (
            f"Required[{type}]" if _must_be_given(field) and not input.is_patch else f"{type} | None"
        )

    return f"{input.name} = TypedDict({input.name!r}, {{{', '.join(map(entry, input.fields))}}}, total=False)"


def _returned(name: str) -> str:
    def attribute(field: Field) -> str:
        type = _output(_lenient(field.type.python), field)
        return f"{field.name}: {type} = Field(description={field.description!r}{_alias(field)})"

    if name != "Node":
        return _class(f"{name}(Node)", map(attribute, SHOWN[name]))
    return _class(
        "Node(Response)", [*map(attribute, SHOWN[name]), 'title: str = Field(description="What to show as its name.")']
    )


def _graphql_fields(name: str) -> str:
    fields = (_graphql(field, _output(field.type.graphql or field.type.python, field)) for field in SHOWN[name])
    return "@strawberry.type\n" + _class(f"{name}Fields", fields)


def _graphql_input(input: InputType) -> str:
    def attribute(field: Field) -> str:
        type = field.type.graphql_input or field.type.graphql or field.type.python
        if _must_be_given(field) and not input.is_patch:
            return _graphql(field, type)
        if field.default is None or input.is_patch:
            return _graphql(field, f"{type} | None", ", default=UNSET")
        return _graphql(field, type, f", default={_literal(field.default)}")

    return f"@strawberry.input(description={input.description!r})\n" + _class(input.name, map(attribute, input.fields))


def _graphql(field: Field, type: str, default: str = "") -> str:
    description = f"{field.description} {field.type.limit}".strip() if field.is_given else field.description
    return f"{field.name}: {type} = described({description!r}, name={field.key!r}{default})"


def _must_be_given(field: Field) -> bool:
    return field.required and not field.filled_in


def _output(type: str, field: Field) -> str:
    has_value = field.required or field.default is not None or field.type.empty is not None
    return type if has_value else f"{type} | None"


def _lenient(type: str) -> str:
    """A user's program can index free-form JSON without narrowing its type first."""
    return type.replace("JsonValue", "Any")


def _alias(field: Field) -> str:
    return f", alias={field.alias!r}" if field.alias else ""


def _literal(value: object) -> str:
    return f"{type(value).__name__}.{value.name}" if isinstance(value, Enum) else repr(value)


def _class(head: str, body: Iterable[str]) -> str:
    return f"class {head}:\n" + "".join(f"    {line}\n" for line in body)


def _module(docstring: str, classes: Iterable[str]) -> str:
    return f'"""{docstring}"""\n{IMPORTS}\n' + "\n".join(classes)
