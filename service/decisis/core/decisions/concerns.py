"""The standing decisions that need a second look, because what they rest on has had a setback since.

A decision's premises are its evidence, what it requires and its policy. Nothing here is stored.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime

from decisis.core.decisions.policies import policies_of
from decisis.core.decisions.setbacks import Event, setbacks_of
from decisis.core.graph.listing import named_workspaces
from decisis.core.graph.lookup import current_of, nodes_by_id, rewind
from decisis.core.graph.nodes import Node
from decisis.core.graph.pagination import NO_LIMIT, Count, Page, decode_cursor
from decisis.core.graph.properties import native_time
from decisis.model.enums import RETIRED, STANDING, Kind, Reliance, Setback
from decisis.model.limits import ANSWER_OBJECTS, PageSize, check, check_answer_size
from decisis.model.quoting import escaped_id, id_in_prose, one_line
from decisis.model.states import REPORTED
from decisis.model.text import headline, listed
from decisis.store import Runner

RECENT_SETBACKS = 500
_NAMED = 3
_LABEL_LENGTH = 100
_SMALLEST_BATCH = 25
_LARGEST_BATCH = 200


@dataclass(frozen=True)
class Concern:
    node: Node
    reliance: Reliance
    setback: Setback
    at: datetime
    cause: Node
    current: list[Node]
    """What holds now in the node's place. It is empty unless the node is superseded."""

    @property
    def reason(self) -> str:
        """In a few words, for the reasons of a match."""
        now = f", and {id_in_prose(self.current[0].id)} holds now" if len(self.current) == 1 else ""
        return f"needs a second look: its {self.reliance.lower()} {id_in_prose(self.node.id)} {self._verb}{now}"

    @property
    def description(self) -> str:
        text = f"Its {self.reliance.lower()} {_named(self.node)} {self._verb} on {self.at.date()}"
        if self.setback is Setback.CONTRADICTED:
            text += f" by {_named(self.cause)}"
        elif self.setback is Setback.FAILED and (notes := lesson(self.cause)):
            text += f": {one_line(headline(notes, _LABEL_LENGTH)).removesuffix('.')}"
        if self.current:
            text += f". Now current: {listed(list(map(_named, self.current)), _NAMED)}"
        return text + "."

    @property
    def _verb(self) -> str:
        if self.setback is Setback.FAILED:
            return f"failed ({REPORTED})" if self.cause.by_proposer else "failed"
        return f"was {self.setback.lower()}"


def lesson(outcome: Node) -> str | None:
    """An outcome without notes is only named for its result. That of a task has its notes as the metric `quality`."""
    label = None if outcome.label.upper() == outcome.result else outcome.label
    quality = outcome.metrics.get("quality") if isinstance(outcome.metrics, dict) else None
    texts = (outcome.content, label, outcome.rationale, quality)
    return next((text for text in texts if isinstance(text, str) and text.strip()), None)


def _named(node: Node) -> str:
    title = one_line(headline(node.title, _LABEL_LENGTH)).replace('"', "'")
    return f'[{escaped_id(node.id)}] "{title}"'


async def concerns_of(runner: Runner, nodes: Sequence[Node]) -> list[list[Concern]]:
    """Returns each node's concerns, newest first. Only a standing decision has any. The nodes share one view."""
    standing = {node.id: node for node in nodes if may_have_concerns(node)}
    if not standing:
        return [[] for _ in nodes]
    view = nodes[0].view
    policies = zip(standing, await policies_of(runner, list(standing.values())), strict=True)
    rows = await runner.read(
        "decisions/premises",
        decisions=[{"id": id, "policy": policy and policy.id} for id, policy in policies],
        asOf=view.as_of,
        horizon=view.horizon,
        limit=ANSWER_OBJECTS + 1,
    )
    if not rows:
        return [[] for _ in nodes]
    check_answer_size(len(rows))
    premises = await rewind(runner, (row["premise"] for row in rows), view)
    events = await setbacks_of(runner, list(premises.values()))
    current = dict(zip(premises, await current_of(runner, list(premises.values())), strict=True))

    concerns: dict[str, list[Concern]] = {id: [] for id in standing}
    for row in rows:
        premise, reliance = premises[row["premise"]["id"]], Reliance(row["reliance"])
        revisits = [(native_time(created), native_time(recorded)) for created, recorded in row["revisits"]]
        successors = [end for end in current[premise.id] if end.id != premise.id and end.status not in RETIRED]
        if any(end.id == row["id"] for end in successors):
            continue  # The decision has itself taken the premise's place.
        concerns[row["id"]] += [
            Concern(premise, reliance, event.setback, event.at, event.cause, successors)
            for event in _unanswered(standing[row["id"]], reliance, events[premise.id], revisits)
        ]
    return [sorted(concerns.get(node.id, ()), key=lambda one: (one.at, one.node.id), reverse=True) for node in nodes]


def may_have_concerns(node: Node) -> bool:
    """A search rules out most of its matches while it reads them, in search/candidates.cypher."""
    return node.kind is Kind.DECISION and node.status in STANDING and node.properties.get("mayHaveConcerns", True)


def _unanswered(
    decision: Node, reliance: Reliance, events: Sequence[Event], revisits: Sequence[tuple[datetime, datetime]]
) -> Iterable[Event]:
    """Returns the latest setback of each sort that came after the decision's revisits, and after it was made.

    A policy or a requirement that had fallen before it was made counts too, unless the decision is an exception.
    """
    made = (decision.created_at, decision.recorded_at)
    has_fallen_before = any(event.came_before(*made) and event.setback is not Setback.CONTRADICTED for event in events)
    # A decision does not rest on what it opposes, nor on a failure that it cited in order to avoid it.
    if any(event.cause.id == decision.id for event in events) or (reliance is Reliance.EVIDENCE and has_fallen_before):
        return []
    if reliance is Reliance.EVIDENCE or decision.is_exception or not has_fallen_before:
        revisits = [made, *revisits]
    later = (event for event in events if not any(event.came_before(*times) for times in revisits))
    return {event.setback: event for event in later}.values()


async def needing_second_look(
    runner: Runner,
    workspaces: list[str] | None = None,
    first: int = 50,
    after: str | None = None,
    *,
    recent: bool = False,
) -> tuple[Page[Node], bool]:
    """Returns the decisions that have a concern, the most important first, and then the newest.

    With `recent`, it starts only from the latest setbacks. The second result is false if that left some out.
    """
    check(PageSize, first, "first")
    found, is_whole = await _with_concerns(runner, workspaces, after, recent, first + 1)
    return Page.of(found, first, lambda node: [node.importance, node.created_at, node.id]), is_whole


async def count_needing_second_look(runner: Runner, workspaces: list[str] | None, recent: bool, most: int) -> Count:
    found, is_whole = await _with_concerns(runner, workspaces, None, recent, most + 1)
    return Count(min(len(found), most), is_whole and len(found) <= most)


async def _with_concerns(
    runner: Runner, workspaces: list[str] | None, after: str | None, recent: bool, wanted: int
) -> tuple[list[Node], bool]:
    """Looks at a batch of the candidates at a time, until it has found as many as are wanted."""
    [row] = await runner.read(
        "decisions/second_look_candidates",
        workspaces=named_workspaces(workspaces),
        after=decode_cursor(after, int, datetime, str),
        latest=RECENT_SETBACKS if recent else NO_LIMIT,
    )
    found: list[Node] = []
    size = min(max(wanted, _SMALLEST_BATCH), _LARGEST_BATCH)
    for start in range(0, len(row["ids"]), size):
        ids = row["ids"][start : start + size]
        stored = await nodes_by_id(runner, ids)
        batch = [stored[id] for id in ids if id in stored]
        found += [node for node, concerns in zip(batch, await concerns_of(runner, batch), strict=True) if concerns]
        if len(found) >= wanted:
            break
    return found, row["isWhole"]
