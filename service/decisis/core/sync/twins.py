"""Finds the decisions of an export that this store has imported for itself, from the same files."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from decisis.core.graph.lookup import nodes_by_id
from decisis.core.graph.nodes import Node
from decisis.core.sync.stored import Filing, in_workspace, stored_decisions
from decisis.model.record_keys import family, is_only_a_number
from decisis.model.records import outcome_digest
from decisis.store import Database


@dataclass(frozen=True)
class Twin:
    exported: str
    stored: str
    outcomes: list[str]
    """The id and the `outcome_digest` of each that it has here."""


async def find_twins(database: Database, exported: Sequence[Node]) -> list[Twin]:
    """One that was restored here before is no twin: it is the same node, with the same history."""
    same = await nodes_by_id(database, [node.id for node in exported])
    found: dict[str, str] = {}
    for workspace in sorted({node.workspace for node in exported}):
        holders = defaultdict(list)
        for node in await in_workspace(database, workspace, accepted=False):
            for key in _keys(node):
                holders[key].append(node.id)
        for node in exported:
            if node.workspace == workspace and not (node.id in same and same[node.id].recorded_at == node.recorded_at):
                found |= next(({node.id: holders[key][0]} for key in _keys(node) if len(holders[key]) == 1), {})
    stored = await stored_decisions(database, found.values(), whole=False)
    return [
        Twin(
            id, own, [key for one in stored[own].outcomes for key in (one.id, outcome_digest(one.result, one.content))]
        )
        for id, own in found.items()
        if own in stored
    ]


def _keys(node: Node) -> list[tuple[str | None, ...]]:
    """Those of an import, best first. An id that no file holds may stand for another record with the same number."""
    if not (filing := Filing.of(node)):
        return []
    place, said = family(filing.collection), filing.state.digests
    by_title = [("id", node.id, said.get("label")), ("title", place, filing.name, said.get("label"))]
    return [
        *([("mark", node.id)] if filing.state.marked else []),
        *by_title,
        *([] if is_only_a_number(filing.name) else [("name", place, filing.name)]),
        ("date", place, said.get("label"), said.get("date")),
    ]
