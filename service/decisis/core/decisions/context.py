"""One decision's evidence, results, timeline and replay."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta

from decisis.core.graph.lookup import EdgeQuery, edges_of, neighbours, nodes_by_id
from decisis.core.graph.nodes import Node, View
from decisis.core.graph.refusals import not_found
from decisis.model.enums import Direction, EdgeType, Kind, Relation
from decisis.model.limits import ANSWER_OBJECTS, Name, check, check_answer_size
from decisis.store import Runner

# Not the middle of an e-mail address or of a path, and without the full stop of its sentence.
_MENTION = re.compile(r"(?<![\w@./])@(\w+(?:[./-]\w+)*)")


@dataclass(frozen=True)
class TimelineEntry:
    at: datetime
    relation: Relation
    node: Node


@dataclass(frozen=True)
class DecisionContext:
    decision: Node
    informed_by: list[Node]
    led_to: list[Node]
    entities: list[str]
    timeline: list[TimelineEntry]


@dataclass(frozen=True)
class Replay:
    at: datetime
    decision: Node
    known: list[Node]
    reconstructed: bool


async def decision_context(runner: Runner, id: str) -> DecisionContext | None:
    decision = (await nodes_by_id(runner, [check(Name, id, "id")])).get(id)
    if decision is None or decision.kind is not Kind.DECISION:
        return None
    [evidence] = await neighbours(runner, [decision], Direction.INCOMING, [EdgeType.INFORMED])
    [supersessions] = await edges_of(runner, [decision], EdgeQuery(Direction.BOTH, (EdgeType.SUPERSEDES,)))
    [row] = await runner.read("decisions/led_to", id=id, limit=ANSWER_OBJECTS + 1)
    check_answer_size(len(row["nodes"]))
    led_to = [Node(properties) for properties in row["nodes"]]

    # The sort is stable, so this order breaks ties.
    timeline = [TimelineEntry(node.created_at, Relation.INFORMED_BY, node) for node in evidence]
    timeline.append(TimelineEntry(decision.created_at, Relation.DECISION, decision))
    timeline += [TimelineEntry(node.created_at, Relation.RESULTED_IN, node) for node in led_to]
    timeline += [
        TimelineEntry(edge.created_at, Relation.SUPERSEDES, edge.target)
        if edge.source.id == id
        else TimelineEntry(edge.created_at, Relation.SUPERSEDED_BY, edge.source)
        for edge in supersessions.items
    ]
    return DecisionContext(decision, evidence, led_to, entities(decision), sorted(timeline, key=lambda entry: entry.at))


def entities(decision: Node) -> list[str]:
    texts = (decision.label, decision.content, decision.context, decision.rationale, decision.query)
    mentions = [name for text in texts for name in _MENTION.findall(text or "")]
    named = [*decision.subjects, *decision.participants, decision.approved_by, *decision.tags, *mentions]
    return list(dict.fromkeys(filter(None, named)))


async def replay(runner: Runner, decision: Node) -> Replay:
    """The server did not see a backdated decision being made, so it can only leave out what is dated later."""
    backdated = decision.created_at < decision.recorded_at
    view = View(decision.recorded_at, decision.created_at if backdated else None)
    then = (await nodes_by_id(runner, [decision.id], view)).get(decision.id)
    if then is None:
        raise not_found(decision.id, ["id"], deleted=True)
    [known] = await neighbours(runner, [then], Direction.INCOMING, [EdgeType.INFORMED])
    # What the decision itself did to its evidence, such as superseding it, was not known when it was made.
    just_before = View(decision.recorded_at - timedelta(microseconds=1), view.horizon)
    earlier = await nodes_by_id(runner, [node.id for node in known], just_before)
    known = [earlier.get(node.id, node) for node in known]
    return Replay(min(decision.created_at, decision.recorded_at), then, known, backdated)
