"""The operations on nodes and edges of any kind."""

from functools import partial
from typing import Annotated

import strawberry
from strawberry import ID, Parent

from decisis.core.graph import listing, titles, traversal
from decisis.core.graph import nodes as model
from decisis.core.graph.add import add_graph
from decisis.core.graph.change import run_change
from decisis.core.graph.lookup import nodes_by_id
from decisis.core.graph.nodes import View
from decisis.core.graph.pagination import Page
from decisis.core.graph.remove import remove_edge
from decisis.core.graph.supersede import supersede
from decisis.core.graph.update import update_node
from decisis.core.learnings.corrections import delete_node, preview_deletion
from decisis.model.enums import Direction, EdgeType, Kind, NodeOrder, Role
from decisis.model.errors import FieldPath
from decisis.model.generated import inputs as checked
from decisis.model.limits import GRAPH_EDGES, GRAPH_NODES, Name, check, check_count
from decisis.server.graphql.context import Info, ObjectType
from decisis.server.graphql.generated import EdgeInput, NodeChanges, NodeFilter, NodeInput
from decisis.server.graphql.nodes import Edge, Node, NodePage, PageInfo
from decisis.server.graphql.payloads import (
    DeletePayload,
    EdgePayload,
    GraphPayload,
    NodePayload,
    SupersedePayload,
    mutation,
)
from decisis.server.graphql.scalars import After, AsOf, Author, First, NodeId, Via, Workspaces, about, described, given

MaxDepth = Annotated[int | None, about("Go no further than this many edges. By default there is no limit.")]
From = Annotated[ID, strawberry.argument(name="from", description="The id of the node at the start.")]
To = Annotated[ID, strawberry.argument(name="to", description="The id of the node at the end.")]


@strawberry.type(description="A node that a traversal reached.")
class Relative(ObjectType):
    node: Node = described("The node.")
    depth: int = described("The least number of edges from the start.")


@strawberry.type(description="A page of a traversal, with enough edges to draw it.")
class Lineage(ObjectType):
    relatives: list[Relative] = described("Each node once, nearest first and then by id. Never the start.")
    page_info: PageInfo = described("How to go on.")

    @strawberry.field(
        description="The edges that join these nodes to each other, to the start and to the nodes of earlier pages.",
        graphql_type=list[Edge],
    )
    @staticmethod
    async def edges(page: Parent[traversal.Lineage], info: Info) -> list[model.Edge]:
        return await traversal.lineage_edges(info.context.database, page)


@strawberry.type(description="A way from one node to another.")
class Path(ObjectType):
    nodes: list[Node] = described("Its nodes in order, both ends included.")
    edges: list[Edge] = described("The edges between them, each pointing as it is stored.")


@strawberry.type
class GraphQueries:
    @strawberry.field(description="A node, or null if the id is unknown.", graphql_type=Node | None)
    async def node(self, info: Info, id: NodeId, as_of: AsOf = None) -> model.Node | None:
        return (await nodes_by_id(info.context.database, [check(Name, id, "id")], View(as_of))).get(id)

    @strawberry.field(description="The nodes that pass a filter, by default newest first.", graphql_type=NodePage)
    async def nodes(
        self,
        info: Info,
        filter: Annotated[NodeFilter | None, about("Which nodes. By default, all but selections.")] = None,
        first: First = 50,
        after: After = None,
        order: Annotated[NodeOrder, about("By createdAt or by updatedAt, and then by id.")] = NodeOrder.NEWEST,
        last: Annotated[int | None, about("In place of `first`: this many from the end, or up to `before`.")] = None,
        before: Annotated[str | None, about("The startCursor of a page, to get the page before it.")] = None,
    ) -> Page[model.Node]:
        wanted = listing.NodeFilter.parse(given(filter), "filter")
        return await listing.list_nodes(
            info.context.database, wanted, first, after, order=order, last=last, before=before
        )

    @strawberry.field(
        description="The nodes whose label or id holds every word of a text, in any letter case. "
        "An exact match comes first, and then the newest.",
        graphql_type=list[Node],
    )
    async def nodes_by_title(
        self,
        info: Info,
        text: Annotated[str, about("Words, or parts of words.")],
        kinds: Annotated[list[Kind] | None, about("Any of these kinds. By default, all but selections.")] = None,
        first: Annotated[int, about("How many at most, from 1 to 100.")] = 10,
    ) -> list[model.Node]:
        return await titles.nodes_by_title(info.context.database, text, kinds, first)

    @strawberry.field(description="The names of the first 500 workspaces that have a node, in order.")
    async def workspaces(
        self, info: Info, kind: Annotated[Kind | None, about("Only those with a node of this kind.")] = None
    ) -> list[str]:
        return await listing.list_workspaces(info.context.database, kind)

    @strawberry.field(description="The goals that are ACTIVE, newest first.", graphql_type=NodePage)
    async def active_goals(
        self, info: Info, workspaces: Workspaces = None, first: First = 50, after: After = None
    ) -> Page[model.Node]:
        return await listing.active_goals(info.context.database, workspaces, first, after)

    @strawberry.field(
        description="What is reached against the edges: why a node is there.", graphql_type=Lineage | None
    )
    async def ancestors(
        self,
        info: Info,
        id: NodeId,
        via: Via = None,
        max_depth: MaxDepth = None,
        as_of: AsOf = None,
        first: First = 100,
        after: After = None,
    ) -> traversal.Lineage:
        walk = traversal.Walk(id, Direction.INCOMING, via, max_depth, View(as_of))
        return await traversal.lineage(info.context.database, walk, first, after)

    @strawberry.field(description="What is reached along the edges: what came of a node.", graphql_type=Lineage | None)
    async def descendants(
        self,
        info: Info,
        id: NodeId,
        via: Via = None,
        max_depth: MaxDepth = None,
        as_of: AsOf = None,
        first: First = 100,
        after: After = None,
    ) -> traversal.Lineage:
        walk = traversal.Walk(id, Direction.OUTGOING, via, max_depth, View(as_of))
        return await traversal.lineage(info.context.database, walk, first, after)

    @strawberry.field(description="Paths of the least length; empty if there is none.", graphql_type=list[Path] | None)
    async def shortest_paths(
        self,
        info: Info,
        source: From,
        target: To,
        via: Via = None,
        directed: Annotated[bool, about("False also follows edges backwards.")] = True,
        first: Annotated[int, about("How many at most, from 1 to 100.")] = 1,
    ) -> list[traversal.Path]:
        return await traversal.shortest_paths(info.context.database, source, target, via, directed, first)

    @strawberry.field(
        description="What nodeDelete would erase: the node, and then what goes with it. Empty if none has this id.",
        graphql_type=list[Node],
    )
    async def deletion_preview(self, info: Info, id: NodeId) -> list[model.Node]:
        return await preview_deletion(info.context.database, id)


@strawberry.type
class GraphMutations:
    @mutation(Role.PROPOSE, "Add a node. The same request with the same id writes nothing more.")
    async def node_add(self, info: Info, input: Annotated[NodeInput, about("The node.")]) -> NodePayload:
        [node], _ = await add_graph(info.context.database, [_node(input, "input")], [])
        return NodePayload(node=node)

    @mutation(Role.PROPOSE, "Change a node's fields. What they were stays in its history.")
    async def node_update(
        self,
        info: Info,
        id: NodeId,
        changes: Annotated[NodeChanges, about("The fields to change.")],
        if_revision: Annotated[int | None, about("Refuse with CONFLICT unless the node is at this revision.")] = None,
        author: Author = None,
    ) -> NodePayload:
        asked = checked.NodeChanges.parse(given(changes), "changes")
        return NodePayload(
            node=await update_node(info.context.database, id, asked, if_revision=if_revision, author=author)
        )

    @mutation(
        Role.ADMIN,
        "Erase what must not be kept: a node, its edges and history, and the options, outcomes and revisits that "
        "belong to it alone. Its id cannot be used again.",
        as_sent=["id"],
    )
    async def node_delete(self, info: Info, id: NodeId, author: Author = None) -> DeletePayload:
        return DeletePayload(deleted=await delete_node(info.context.database, id, author))

    @mutation(
        Role.PROPOSE,
        "Replace a node by another. The old one stays readable, as SUPERSEDED. "
        "If the new one is PROPOSED or REJECTED, the old one stands until the new one is accepted.",
    )
    async def node_supersede(
        self,
        info: Info,
        old: Annotated[ID, about("The id of the node that is replaced.")],
        new: Annotated[ID, about("The id of the node that replaces it.")],
        rationale: Annotated[str | None, about("Why. It becomes the old node's supersededReason.")] = None,
        split: Annotated[bool, about("Allow it even if the old node has another successor.")] = False,
        author: Author = None,
        even_if_proposed: Annotated[
            bool, about("Retire the old node now, though the new one is PROPOSED. It is for records that say so.")
        ] = False,
        corrects_reason: Annotated[
            bool, about("If the new node already supersedes the old one, replace the reason with `rationale`.")
        ] = False,
    ) -> SupersedePayload:
        work = partial(
            supersede,
            old=old,
            new=new,
            reason=rationale,
            split=split,
            even_if_proposed=even_if_proposed,
            corrects_reason=corrects_reason,
            author=author,
        )
        replaced, successor = await run_change(info.context.database, work)
        return SupersedePayload(old=replaced, new=successor, is_pending=new not in replaced.successor_ids)

    @mutation(Role.PROPOSE, "Link two nodes. Adding an edge that is there succeeds, and changes nothing.")
    async def edge_add(self, info: Info, input: Annotated[EdgeInput, about("The edge.")]) -> EdgePayload:
        _, [edge] = await add_graph(info.context.database, [], [_edge(input, "input")])
        return EdgePayload(edge=edge)

    @mutation(
        Role.PROPOSE, "Remove an edge. Removing a SUPERSEDES edge undoes that supersession, or withdraws a pending one."
    )
    async def edge_remove(
        self, info: Info, source: From, target: To, type: Annotated[EdgeType, about("Its type.")], author: Author = None
    ) -> DeletePayload:
        return DeletePayload(deleted=await remove_edge(info.context.database, source, target, type, author))

    @mutation(Role.PROPOSE, "Add nodes and edges in one transaction. The edges may name the new nodes.")
    async def graph_add(
        self,
        info: Info,
        nodes: Annotated[list[NodeInput], about("Up to 1,000 nodes.")] = [],  # noqa: B006 (the schema's default)
        edges: Annotated[list[EdgeInput], about("Up to 5,000 edges.")] = [],  # noqa: B006
    ) -> GraphPayload:
        check_count(nodes, GRAPH_NODES, "nodes")
        check_count(edges, GRAPH_EDGES, "edges")
        added_nodes, added_edges = await add_graph(
            info.context.database,
            [_node(node, "nodes", index) for index, node in enumerate(nodes)],
            [_edge(edge, "edges", index) for index, edge in enumerate(edges)],
        )
        return GraphPayload(nodes=added_nodes, edges=added_edges)


def _node(input: NodeInput, *path: str | int) -> tuple[checked.NodeInput, FieldPath]:
    return checked.NodeInput.parse(given(input), *path), path


def _edge(input: EdgeInput, *path: str | int) -> tuple[checked.EdgeInput, FieldPath]:
    fields = given(input)
    return checked.EdgeInput.parse({"from": fields.pop("source"), "to": fields.pop("target"), **fields}, *path), path
