"""The lines of an export: between Neo4j's properties and JSON."""

import math
import re
from collections.abc import Mapping
from datetime import datetime
from typing import Annotated, Any, Literal

from neo4j.time import DateTime
from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    JsonValue,
    TypeAdapter,
    ValidationError,
    model_validator,
)

from decisis.core.graph.properties import native_time
from decisis.model.enums import EdgeType, EventType, Kind, Status
from decisis.model.errors import Invalid
from decisis.model.limits import Name
from decisis.store.records import moved_state

# Properties that are local to a store, and not exported.
_LOCAL = {
    "tenant",
    "lock",
    "idKey",
    "actionKey",
    "policyKey",
    "changedIn",
    "unconsolidatedSince",
    "unindexedSince",
    "partsVersion",
    "inheritedSubjects",
    "indexError",
    "indexFailedFor",
    "indexFailedAt",
}


def encoded(stored: Mapping[str, object]) -> dict[str, JsonValue]:
    """JSON has no times, so they are kept apart, as ISO 8601."""
    kept = {name: stored[name] for name in sorted(stored.keys() - _LOCAL) if stored[name] is not None}
    return {
        "properties": {name: _plain(value) for name, value in kept.items() if not isinstance(value, DateTime)},
        "times": {name: native_time(value).isoformat() for name, value in kept.items() if isinstance(value, DateTime)},
    }


def _plain(value: object) -> JsonValue:
    """What only an edit in Neo4j can store, such as a point, becomes text."""
    if type(value) is list:
        return list(map(_plain, value))
    return value if isinstance(value, str | int) or (isinstance(value, float) and math.isfinite(value)) else str(value)


def _time(text: str) -> str:
    try:
        native_time(text)
    except OverflowError:
        raise ValueError("is out of range") from None
    return text


Integer = Annotated[int, Field(ge=-(2**63), lt=2**63)]
Number = Annotated[float, Field(allow_inf_nan=False)]
Value = str | bool | Integer | Number | list[str] | list[bool] | list[Integer] | list[Number]
Time = Annotated[str, AfterValidator(_time)]
PropertyName = Annotated[str, Field(pattern=r"^[^\x00`]{1,200}$")]


class _Line(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")


class _WithProperties(_Line):
    properties: dict[PropertyName, Value]
    times: dict[PropertyName, Time]

    def stored(self) -> dict[str, Any]:
        times: dict[str, datetime] = {name: native_time(text) for name, text in self.times.items()}
        # A release stored dates that were ahead of the clock.
        if "createdAt" in times and times["createdAt"] > times.get("recordedAt", times["createdAt"]):
            times |= {"statedAt": times["createdAt"], "createdAt": times["recordedAt"]}
        return {name: value for name, value in (self.properties | times).items() if name not in _LOCAL}


class _RequiredFields(BaseModel):
    id: Name
    kind: Kind
    label: str
    status: Status
    workspace: Name
    revision: Annotated[int, Field(ge=1, strict=True)]
    createdAt: datetime
    recordedAt: datetime
    updatedAt: datetime


class State(_WithProperties):
    """A node as it is, or one of its past revisions."""

    type: Literal["node", "revision"]

    def stored(self) -> dict[str, Any]:
        state = super().stored()
        return {name: value for name, value in (state | moved_state(state)).items() if value is not None}

    @model_validator(mode="after")
    def _is_complete(self) -> "State":
        _RequiredFields.model_validate(self.stored())
        return self


class Edge(_WithProperties):
    """One that has been removed has a `removedAt`."""

    type: Literal["edge"]
    source: Name = Field(alias="from")
    target: Name = Field(alias="to")
    edge: Annotated[EdgeType, Field(strict=False)]


class Vote(_WithProperties):
    type: Literal["vote"]

    @model_validator(mode="after")
    def _is_complete(self) -> "Vote":
        TypeAdapter(tuple[Name, Name]).validate_python((self.properties.get("id"), self.properties.get("subject")))
        return self


class Event(_Line):
    """Its properties are text, as they are stored."""

    type: Literal["event"]
    properties: dict[PropertyName, str]
    times: dict[Literal["recordedAt"], Time] = Field(min_length=1)

    @property
    def recorded_at(self) -> datetime:
        return native_time(self.times["recordedAt"])

    @model_validator(mode="after")
    def _can_be_read(self) -> "Event":
        """One that the feed could not read would stop every follower."""
        EventType(self.properties.get("type", ""))
        if not re.fullmatch(r"[0-9]{0,18}", self.properties.get("revision", "")):
            raise ValueError("revision is not a number")
        return self


class Mark(_Line):
    """The id of a deleted node, or of a note that waits for consolidation."""

    type: Literal["deleted", "unconsolidated"]
    id: Name


Line = State | Edge | Vote | Event | Mark
_lines: TypeAdapter[Line] = TypeAdapter(Annotated[Line, Field(discriminator="type")])


def read_line(given: object, index: int) -> Line:
    try:
        return _lines.validate_python(given)
    except ValidationError as error:
        fault = error.errors()[0]
        where = ".".join(map(str, fault["loc"]))[:200]
        raise Invalid(
            f"This is not a record of an export: {where}: {fault['msg'][:200]}.", ["records", index]
        ) from None
