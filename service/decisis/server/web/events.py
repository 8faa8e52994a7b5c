"""The page of recent events."""

from collections.abc import Sequence

from starlette.responses import Response

from decisis.client import operations
from decisis.client.results import ShownEvent
from decisis.model.enums import EDGE_VERBS, Kind
from decisis.server.web.filters import some_of
from decisis.server.web.page_context import PageContext

_ON_A_PAGE = 100
# Selections are many, and would bury the rest.
_USUAL_KINDS = [kind.lower() for kind in Kind if kind is not Kind.SELECTION]


async def events(ctx: PageContext) -> Response:
    kinds = [kind.upper() for kind in some_of(ctx, "kind", [kind.lower() for kind in Kind]) or _USUAL_KINDS]
    after, before = ctx.get("after"), ctx.get("before")
    position = {"after": after} if after else {"before": before, "last": _ON_A_PAGE}
    answer = await ctx.ask(operations.EVENTS_PAGE, workspaces=ctx.chosen, kinds=kinds, first=_ON_A_PAGE, **position)
    read, has_more = answer["events"]["events"], answer["events"]["hasMore"]
    has_earlier, has_later = (True, has_more) if after else (has_more, bool(before))

    shown = _without_repeats(read)[::-1]
    ends = {id for event in shown if (edge := event["edge"]) for id in (edge["from"], edge["to"])}
    return ctx.page(
        "events.html",
        events=shown,
        ends={node["id"]: node for node in await ctx.nodes(sorted(ends))},
        verbs=EDGE_VERBS,
        kinds=[kind.lower() for kind in Kind],
        later=has_later and ctx.varied(after=read[-1]["cursor"] if read else None),
        earlier=has_earlier and read and ctx.varied(before=read[0]["cursor"]),
    )


def _without_repeats(events: Sequence[ShownEvent]) -> list[ShownEvent]:
    """A decision comes with its options and links, and an edge is told at both ends. One line says enough of each."""
    added = {(event["recordedAt"], event["nodeId"]) for event in events if event["type"] == "ADDED"}
    logged = {event["recordedAt"] for event in events if (event["type"], event["kind"]) == ("ADDED", "DECISION")}
    kept: dict[object, ShownEvent] = {}
    for event in events:
        at, type, edge = event["recordedAt"], event["type"], event["edge"]
        if (type, event["kind"]) == ("ADDED", "OPTION") and at in logged:
            continue
        if type == "LINKED" and edge and not added.isdisjoint({(at, edge["from"]), (at, edge["to"])}):
            continue
        key = (at, type == "UNLINKED", *edge.values()) if edge else event["cursor"]
        if key not in kept or type == "SUPERSEDED":
            kept[key] = event
    return list(kept.values())
