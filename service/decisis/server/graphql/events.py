"""The feed of events."""

from collections.abc import AsyncGenerator
from datetime import datetime
from typing import Annotated

import strawberry
from strawberry import ID, Parent

from decisis.core.events import feed
from decisis.core.graph import nodes as model
from decisis.core.graph.lookup import rewind
from decisis.model.enums import EdgeType, EventType, Kind, Status
from decisis.model.errors import Invalid
from decisis.model.limits import between, check
from decisis.server.graphql.context import Info, ObjectType
from decisis.server.graphql.nodes import Node
from decisis.server.graphql.scalars import First, Workspaces, about, described

# Less than a request may take.
WaitSeconds = Annotated[int, between(0, 20)]

After = Annotated[str | None, about("The cursor of an event or of a page. Only later events are given.")]
Kinds = Annotated[
    list[Kind] | None, about("Only nodes of these kinds. By default, all but selections and the feedback on them.")
]
Subject = Annotated[
    str | None, about("Only nodes about this subject, and one in 4,096 of the other subjects' deletions.")
]
FromStart = Annotated[bool, about("Without `after`, begin with the first event instead of now.")]


@strawberry.type(description="The edge that an event is about.")
class EventEdge(ObjectType):
    type: EdgeType = described("What the link means.")
    source: ID = described("The id of the node at its start.", name="from")
    target: ID = described("The id of the node at its end.", name="to")


@strawberry.type(description="A node was added, changed, linked or deleted. An event holds none of the node's text.")
class Event(ObjectType):
    cursor: str = described("Pass it as `after` to get what happened next.")
    type: EventType = described("What happened.")
    node_id: ID = described("The node's id.")
    kind: Kind = described("The node's kind.")
    workspace: str = described("The node's workspace.")
    status: Status | None = described("The node's status then. Null only if the node was damaged.")
    revision: int | None = described("The node's revision then. Null only if the node was damaged.")
    fields: list[str] = described("The fields that a new revision changed. The node's `history` has their values.")
    edge: EventEdge | None = described("The edge that was added or removed, if any.")
    recorded_at: datetime = described("When the server recorded it. The feed's order may differ slightly.")
    author: str | None = described("Who did it, as the request said.")
    key_id: ID | None = described("The key that did it, whatever `author` claims. `owner` for the machine's owner.")
    key_name: str | None = described("That key's name.")

    @strawberry.field(description="The node as it is now. Null once the node is deleted.", graphql_type=Node | None)
    @staticmethod
    async def node(
        event: Parent[feed.Event],
        info: Info,
        as_it_was: Annotated[bool, about("Give it as it was just after the event, in nested fields too.")] = False,
    ) -> model.Node | None:
        node = await info.context.node(event.node_id)
        if node is None or not as_it_was:
            return node
        return (await rewind(info.context.database, [node.properties], model.View(event.recorded_at))).get(
            node.id, node
        )


@strawberry.type(description="A part of the feed.")
class EventPage(ObjectType):
    events: list[Event] = described("The events, oldest first.")
    cursor: str = described("Pass it as `after` to go on, now or later.")
    has_more: bool = described("Whether later events are there already. With `last` or `before`, whether earlier are.")


@strawberry.type
class EventQueries:
    @strawberry.field(
        description="What happened in the tenant, in order. Without `after`, it begins now.", graphql_type=EventPage
    )
    async def events(
        self,
        info: Info,
        after: After = None,
        workspaces: Workspaces = None,
        kinds: Kinds = None,
        first: First = 100,
        from_start: FromStart = False,
        last: Annotated[int | None, about("In place of `first`: the latest events, this many at most.")] = None,
        before: Annotated[str | None, about("The cursor of an event, to get those just before it.")] = None,
        wait: Annotated[int, about("If there is no event yet, wait for one for this many seconds, up to 20.")] = 0,
        subject: Subject = None,
    ) -> feed.EventPage:
        context, wanted = info.context, feed.EventFilter.of(kinds, workspaces, subject)
        check(WaitSeconds, wait, "wait")
        if last is not None or before is not None:
            if after is not None or from_start or wait:
                raise Invalid(
                    "last and before read backwards, and after, fromStart and wait forwards. Give one or the other.",
                    ["before" if last is None else "last"],
                )
            return await feed.latest_events(context.database, before, wanted, first if last is None else last)
        end = await feed.end_of_feed(context.database)
        page = await feed.events_after(
            context.database, feed.starting_point(end, after, from_start), end, wanted, first
        )
        if wait and not page.events:
            page = await context.services.feeds.wait(context.principal.tenant, end, wanted, first, wait)
            await context.services.authenticator.confirm(context.principal)
        return page


@strawberry.type(description="What is sent as it happens, over a WebSocket with the protocol graphql-transport-ws.")
class Subscription:
    @strawberry.subscription(
        description="Each event of the tenant, in order. Without `after`, it begins now.", graphql_type=Event
    )
    async def events(
        self,
        info: Info,
        after: After = None,
        workspaces: Workspaces = None,
        kinds: Kinds = None,
        from_start: FromStart = False,
        subject: Subject = None,
    ) -> AsyncGenerator[feed.Event]:
        wanted = feed.EventFilter.of(kinds, workspaces, subject)
        end = await feed.end_of_feed(info.context.database)
        start = feed.starting_point(end, after, from_start)
        return info.context.services.feeds.stream(info.context.principal.tenant, start, end, wanted)
