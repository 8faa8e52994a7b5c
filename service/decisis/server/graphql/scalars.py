"""Scalars, enums, and the arguments that many fields share."""

from dataclasses import is_dataclass
from datetime import UTC, datetime
from typing import Annotated, Any

import strawberry
from strawberry.scalars import JSON
from strawberry.types.scalar import ScalarDefinition

from decisis.core.decisions.check import Verdict
from decisis.model import enums


def parse_time(value: object) -> datetime:
    try:
        parsed = datetime.fromisoformat(value.upper() if isinstance(value, str) else "")
        return parsed.astimezone(UTC) if parsed.tzinfo else parsed.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        raise ValueError("Write a time in ISO 8601, such as 2026-03-31 or 2026-03-31T14:00:00+02:00.") from None


SCALARS: dict[object, ScalarDefinition] = {
    datetime: strawberry.scalar(
        name="DateTime",
        description="A time in ISO 8601. Without a zone it is UTC, and a bare date is its midnight. Answers are UTC.",
        serialize=datetime.isoformat,
        parse_value=parse_time,
    ),
    JSON: strawberry.scalar(
        name="JSON", description="Any JSON value, of up to 64 KiB and 32 levels. It comes back equal to what was sent."
    ),
}

strawberry.enum(enums.Kind, description="What a node is.")
strawberry.enum(enums.Status, description="Where a node stands. Only supersession sets or clears SUPERSEDED.")
strawberry.enum(
    enums.EdgeType,
    description="Edges run from cause to effect, but SUPERSEDES runs from new to old, and REQUIRES from the dependent. "
    "WOULD_SUPERSEDE takes the place of SUPERSEDES while the new node is not accepted.",
)
strawberry.enum(enums.Direction, description="Which of a node's edges: those from it, those to it, or both.")
strawberry.enum(enums.EventType, description="What happened to a node. Treat one that you do not know as UPDATED.")
strawberry.enum(enums.NodeOrder, description="NEWEST and OLDEST go by createdAt, and the other two by updatedAt.")
strawberry.enum(enums.Result, description="How something turned out.")
strawberry.enum(enums.NoteType, description="The operation that wrote a note.")
strawberry.enum(enums.Category, description="What sort of fact a note or a learning is.")
strawberry.enum(enums.TaskOutcome, description="How a task ended.")
strawberry.enum(
    enums.RuleState, description="DRAFT and DISABLED are ignored, SHADOW is only previewed, ACTIVE is enforced."
)
strawberry.enum(enums.RuleAction, description="What applying a set of rules does to one.")
strawberry.enum(enums.ToolOutcome, description="How a selection turned out.")
strawberry.enum(
    enums.Role,
    description="What a key may do. PROPOSE is like WRITE, but its decisions and goals are proposals, and it cannot "
    "change what stands. ADMIN adds rules, deletion, restore and its tenant's keys.",
)
strawberry.enum(enums.Relation, description="What an entry of a timeline is to its decision.")
strawberry.enum(enums.Reliance, description="What a node is to a decision that rests on it.")
strawberry.enum(
    enums.FindingKind,
    description="What the record says. FAILED_BEFORE: the decision failed. REJECTED_BEFORE: it was rejected, or it "
    "turned down an option like the proposal. REPLACED: it was superseded or deprecated. STANDING: it stands, on the "
    "same question. PROPOSED: it is on the same question, and only proposed so far. GOVERNS: it stands, and its paths "
    "match one of the files.",
)
strawberry.enum(enums.Setback, description="What has happened to a node that a decision rests on.")
strawberry.enum(
    Verdict,
    name="CheckVerdict",
    description="NEW would be added, STORED is there already, DELETED cannot come back, and REFUSED has errors.",
)


def about(description: str) -> object:
    return strawberry.argument(description=description)


# A field stands as the default of an attribute of any type, so Strawberry declares it as Any.
def described(description: str, **options: Any) -> Any:
    return strawberry.field(description=description, **options)


def given(input: object | None) -> dict[str, object]:
    """Returns the fields of an input that the caller sent, nulls included."""
    fields = vars(input) if input else {}
    return {name: _plain(value) for name, value in fields.items() if value is not strawberry.UNSET}


def _plain(value: object) -> object:
    return [given(item) if is_dataclass(item) else item for item in value] if isinstance(value, list) else value


def optional(description: str) -> Any:
    return described(description, default=strawberry.UNSET)


First = Annotated[int, about("How many at most, from 1 to 1,000.")]
After = Annotated[str | None, about("The `endCursor` of the page before.")]
Workspaces = Annotated[list[str] | None, about("Only these workspaces. By default, all.")]
Via = Annotated[list[enums.EdgeType] | None, about("Only edges of these types. By default, all but WOULD_SUPERSEDE.")]
AsOf = Annotated[
    datetime | None, about("Show the graph as the server had recorded it at this instant, in nested fields too.")
]
Author = Annotated[str | None, about("Who makes the change.")]
NodeId = Annotated[strawberry.ID, about("The node's id.")]
