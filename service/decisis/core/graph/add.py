"""Adds nodes and edges."""

from collections.abc import Sequence

from decisis.core.graph.change import Change, NewEdge, NewNode, default_status, run_change
from decisis.core.graph.inputs import check_fields_fit, fingerprint
from decisis.core.graph.lookup import nodes_by_id
from decisis.core.graph.nodes import Edge, Node
from decisis.core.graph.properties import as_properties
from decisis.model.enums import EdgeType, Kind
from decisis.model.errors import FieldPath, Invalid
from decisis.model.generated.inputs import EdgeInput, NodeInput
from decisis.model.ids import new_id
from decisis.model.limits import json_text
from decisis.store import Database


async def add_graph(
    database: Database,
    nodes: Sequence[tuple[NodeInput, FieldPath]],
    edges: Sequence[tuple[EdgeInput, FieldPath]],
) -> tuple[list[Node], list[Edge]]:
    """Adds all in one transaction, and returns them in order. Paths are for error messages."""
    new_nodes = [(_new_node(node, path), path) for node, path in nodes]
    new_edges = [(_new_edge(edge, path), path) for edge, path in edges]
    ends = {end for edge, _ in new_edges for end in (edge.source, edge.target)}

    async def work(change: Change) -> tuple[list[Node], list[Edge]]:
        ids = {node.id for node, _ in new_nodes} | ends
        await change.lock(ids)
        fresh = [node for node, path in new_nodes if change.claim(node, [*path, "id"])]
        with_outcome = set()
        for edge, path in new_edges:
            source, target = change.require_linkable(edge.source, edge.target, path)
            if (source.kind, edge.type, target.kind) == (Kind.DECISION, EdgeType.LEADS_TO, Kind.OUTCOME):
                with_outcome.add(edge.source)

        stored_edges = await change.add(fresh, [edge for edge, _ in new_edges])
        await change.rederive(
            with_outcome, author=next((edge.author for edge, _ in new_edges if edge.source in with_outcome), None)
        )

        await change.run_triggers()
        derived = with_outcome | {edge.target for edge, _ in new_edges if change.locked[edge.source].has_subjects}
        stored = {node.id: change.as_added(node) for node in fresh if node.id not in derived}
        stored |= await nodes_by_id(change.transaction, ids - stored.keys())
        return [stored[node.id] for node, _ in new_nodes], [
            Edge.of(properties, edge.type, stored[edge.source], stored[edge.target])
            for (edge, _), properties in zip(new_edges, stored_edges, strict=True)
        ]

    return await run_change(database, work)


def _new_node(node: NodeInput, path: FieldPath) -> NewNode:
    properties = as_properties(node.model_dump(by_alias=True))
    check_fields_fit(node.kind, properties, path)
    identity = {"id": node.id or new_id(), "fingerprint": fingerprint(node, {"status": default_status(node.kind)})}
    return NewNode(node.kind, properties | identity)


def _new_edge(edge: EdgeInput, path: FieldPath) -> NewEdge:
    if edge.source == edge.target:
        raise Invalid(f"An edge needs two different nodes, and both ends are {edge.source}.", [*path, "to"])
    metadata = None if edge.metadata in (None, {}) else json_text(edge.metadata)
    return NewEdge(edge.source, edge.type, edge.target, edge.author, metadata=metadata)
