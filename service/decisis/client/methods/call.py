"""A client method's request and response parser. No I/O happens here."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Generic, TypeVar

from pydantic import TypeAdapter
from pydantic.alias_generators import to_camel

from decisis.client import results
from decisis.client.connection import Connection
from decisis.client.defaults import author_for, workspace_for, workspaces_to_list
from decisis.client.documents import Operation, Send
from decisis.model.enums import EdgeType
from decisis.model.errors import Invalid
from decisis.model.ids import new_id
from decisis.model.input_types import INPUT_TYPES
from decisis.model.settings import Settings
from decisis.types import AnyNode, Edge, Node, Page

T = TypeVar("T")
Data = TypeVar("Data")
Workspaces = Sequence[str] | str | None
Via = Sequence[EdgeType | str] | None
Time = date | str
"""A datetime, a date, or either in ISO 8601. Without a zone it is UTC."""

_ENUM_FIELDS = {"via", "direction", "order"} | {
    field.name for one in INPUT_TYPES for field in one.fields if field.type.enum
}
_nodes: TypeAdapter[Node] = TypeAdapter(AnyNode)


class Call(Generic[T]):
    def __init__(self, query: Operation[Data], read: Callable[[Data], T], variables: dict[str, object]) -> None:
        async def run_async(send: Send) -> T:
            return read(await send(query, **variables))

        self.variables, self.run_async = variables, run_async
        self.run: Callable[[Connection], T] = lambda connection: read(connection.execute(query, **variables))


def call(query: Operation[Data], read: Callable[[Data], T], /, **variables: object) -> Call[T]:
    return Call(query, read, as_input(variables))


def as_input(fields: Mapping[str, object], *, keep_none: bool = False) -> dict[str, object]:
    """With GraphQL's names, and its upper case for enums. Only the top level is touched, so metadata stays as it is."""

    def plain(name: str, value: object) -> object:
        if name in _ENUM_FIELDS and isinstance(value, Iterable):
            return value.upper() if isinstance(value, str) else [str(item).upper() for item in value]
        return value.isoformat() if isinstance(value, date) else value

    return {to_camel(name): plain(name, value) for name, value in fields.items() if keep_none or value is not None}


def text_in(fields: Mapping[str, object], name: str) -> str | None:
    if not isinstance(value := fields.get(name), str | None):
        raise Invalid(f"Give {name} as text, not as {type(value).__name__}.", [name])
    return value


def page_of(items: Iterable[T], info: results.PageInfo, total_count: int | None = None) -> Page[T]:
    return Page.model_validate({"items": list(items), "totalCount": total_count, **info})


def node_of(fields: results.Brief) -> Node:
    return _nodes.validate_python(fields)


def edge_of(fields: results.Edge) -> Edge:
    return Edge.model_validate({**fields, "source": fields["from"]["id"], "target": fields["to"]["id"]})


@dataclass(frozen=True)
class Defaults:
    """What a client fills in for its caller."""

    settings: Settings
    decision_limit: int

    def author(self, named: str | None) -> str | None:
        return author_for(self.settings, named)

    def workspaces(self, named: Workspaces) -> list[str] | None:
        return workspaces_to_list(self.settings, [named] if isinstance(named, str) else named)

    def new(self, fields: Mapping[str, object]) -> dict[str, object]:
        """The input of a new node. Its id is chosen here, so that the request can be sent again."""
        if not isinstance(fields, Mapping):
            raise Invalid(f"Give each input as a dict, not as {type(fields).__name__}.")
        id = new_id() if fields.get("id") is None else fields["id"]
        workspace = workspace_for(self.settings, text_in(fields, "workspace"))
        return as_input({**fields, "id": id, "workspace": workspace, "author": self.author(text_in(fields, "author"))})
