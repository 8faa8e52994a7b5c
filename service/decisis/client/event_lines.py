"""Events for people to read."""

from collections.abc import Iterable, Iterator
from datetime import datetime

from decisis.model.enums import EDGE_VERBS, EdgeType, EventType, Kind, Status
from decisis.model.quoting import escaped_id, one_line
from decisis.model.text import headline
from decisis.types import Event

_LABEL_LENGTH = 120
_OPTIONS = (EdgeType.CHOSEN, EdgeType.REJECTED)


def without_repeats(events: Iterable[Event]) -> Iterator[Event]:
    """Leaves out the second end of an edge, and the options that were logged with their decision."""
    instant: datetime | None = None
    edges: set[tuple[EventType, str, EdgeType, str]] = set()
    decisions: set[str] = set()
    for event in events:
        if event.recorded_at != instant:
            instant, edges, decisions = event.recorded_at, set(), set()
        if event.type is EventType.ADDED and event.kind is Kind.DECISION:
            decisions.add(event.node_id)
        if event.type is EventType.ADDED and event.kind is Kind.OPTION and decisions:
            continue
        if edge := event.edge:
            type = EventType.LINKED if event.type is EventType.SUPERSEDED else event.type
            told = (type, edge.source, edge.type, edge.target)
            if told in edges or (edge.type in _OPTIONS and edge.source in decisions):
                continue
            edges.add(told)
        yield event


def who(event: Event) -> str:
    """The owner's token says nothing that the author does not."""
    key = event.key_name if event.key_id != "owner" and event.key_name != event.author else None
    if event.author and key:
        return f"{event.author} (key {key})"
    return event.author or (f"key {key}" if key else event.key_name) or "somebody"


def what(event: Event) -> str:
    words = event.node and one_line(headline(event.node.title, _LABEL_LENGTH)).replace('"', "'")
    label = f' "{words}"' if words else ""
    node = f"{event.kind.lower()} [{escaped_id(event.node_id)}]{label}"
    if edge := event.edge:
        is_source = edge.source == event.node_id
        other = f"[{escaped_id(edge.target if is_source else edge.source)}]"
        if event.type is EventType.SUPERSEDED:
            return f"superseded {node} by {other}"
        return f"{event.type.lower()} {node}: {EDGE_VERBS[edge.type][is_source]} {other}"
    if event.type is EventType.ADDED and event.status is Status.PROPOSED:
        return f"proposed {node}"
    if event.type is EventType.UPDATED and event.fields:
        return f"changed {', '.join(event.fields)} of {node}"
    verbs = {EventType.VOTED: "voted on", EventType.WITHDRAWN: "withdrew", EventType.ERASED: "erased something from"}
    return f"{verbs.get(event.type, event.type.lower())} {node}"
