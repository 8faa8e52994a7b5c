"""Nodes of every kind, their edges and their history."""

from collections.abc import Sequence
from datetime import datetime
from typing import Annotated

import strawberry
from strawberry import ID, Parent
from strawberry.scalars import JSON

from decisis.core.decisions import concerns as second_look
from decisis.core.decisions import proposals
from decisis.core.decisions.citation import citation_of
from decisis.core.decisions.policies import policies_of
from decisis.core.decisions.summary import summaries_of
from decisis.core.graph import history, lookup, pagination
from decisis.core.graph import nodes as model
from decisis.core.graph.pagination import NO_LIMIT, CountedPage, Page, encode_cursor
from decisis.core.review import shown as kept
from decisis.model.enums import Direction, EdgeType, FindingKind, Reliance, Setback, Status
from decisis.model.limits import ANSWER_OBJECTS, CountLimit, PageSize, check
from decisis.server.graphql import generated
from decisis.server.graphql.context import Info, ObjectType
from decisis.server.graphql.scalars import After, First, Via, about, described


@strawberry.type(description="Where a page begins and ends.")
class PageInfo(ObjectType):
    has_next_page: bool = described("Whether more follow.")
    end_cursor: str | None = described("Pass it as `after` for the next page. Null if this one is empty.")
    has_previous_page: bool = described("Whether some come before. Always false in a list that has no `before`.")
    start_cursor: str | None = described("Pass it as `before` for the previous page. Null if this one is empty.")


@strawberry.type(description="What a revision did to one field.")
class Change(ObjectType):
    field: str = described("The field's name.")
    before: JSON | None = described("Its value before; null if it had none.")
    after: JSON | None = described("Its value after; null if it was cleared.")


@strawberry.type(description="One change to a node. The first is its creation.")
class Revision(ObjectType):
    revision: int = described("Its number, from 1.")
    recorded_at: datetime = described("When the server recorded it.")
    author: str | None = described("Who made it.")
    key_id: ID | None = described("The key that made it, whatever `author` claims. `owner` for the machine's owner.")
    key_name: str | None = described("That key's name.")
    changes: list[Change] = described("The fields that it changed.")


@strawberry.type(description="A typed link. There is one at most for each from, to and type.")
class Edge(ObjectType):
    type: EdgeType = described("What the link means.")
    source: "Node" = described("Where it starts.", name="from")
    target: "Node" = described("Where it ends.", name="to")
    created_at: datetime = described("When the link was made.")
    metadata: JSON = described("Free-form data; an empty object if none was given.")


@strawberry.type(description="The removal of an edge, or the addition of one between nodes that were there before.")
class EdgeChange(ObjectType):
    edge: Edge = described("The edge, which may be gone now.")
    is_removal: bool = described("True if it was removed, false if it was added.")
    recorded_at: datetime = described("When the server recorded that.")
    author: str | None = described("Who did it.")


@strawberry.type(description="A page of edges.")
class EdgePage(ObjectType):
    items: list[Edge] = described("The edges.", name="edges")
    page_info: PageInfo = described("How to go on.")


@strawberry.interface(description="Anything in the graph. There is an object type for each Kind.")
class Node(generated.NodeFields, ObjectType):
    title: str = described("What to show as its name: the label, or for one in snake_case its words and its context.")

    @classmethod
    def resolve_type(cls, node: model.Node, *_: object) -> str:
        return node.kind.title()

    @strawberry.field(  # type: ignore[misc]
        description="When it happened. By default, when it is stored, which is also how a later date is ordered."
    )
    @staticmethod
    def created_at(node: Parent[model.Node]) -> datetime:
        return node.stated_at or node.created_at

    @strawberry.field(description="Its edges, oldest first.", graphql_type=EdgePage)
    @staticmethod
    async def edges(
        node: Parent[model.Node],
        info: Info,
        direction: Annotated[Direction, about("Those from it, those to it, or both.")] = Direction.BOTH,
        types: Via = None,
        first: First = 50,
        after: After = None,
    ) -> Page[model.Edge]:
        asked = lookup.EdgeQuery(direction, tuple(types or ()), check(PageSize, first, "first"), after)
        return await info.context.load(lookup.edges_of, node, asked)

    @strawberry.field(description="The nodes that it replaced.", graphql_type=list["Node"])
    @staticmethod
    async def supersedes(node: Parent[model.Node], info: Info) -> list[model.Node]:
        return await info.context.load(lookup.neighbours, node, Direction.OUTGOING, (EdgeType.SUPERSEDES,))

    @strawberry.field(description="The nodes that replaced it: several after a split.", graphql_type=list["Node"])
    @staticmethod
    async def superseded_by(node: Parent[model.Node], info: Info) -> list[model.Node]:
        if node.status is not Status.SUPERSEDED:
            return []
        return await info.context.load(lookup.neighbours, node, Direction.INCOMING, (EdgeType.SUPERSEDES,))

    @strawberry.field(
        description="The nodes that it replaces once it is accepted. Empty unless it is PROPOSED.",
        graphql_type=list["Node"],
    )
    @staticmethod
    async def pending_supersedes(node: Parent[model.Node], info: Info) -> list[model.Node]:
        if node.status is not Status.PROPOSED:
            return []
        return await info.context.load(lookup.neighbours, node, Direction.OUTGOING, (EdgeType.WOULD_SUPERSEDE,))

    @strawberry.field(description="The proposals that replace it if they are accepted.", graphql_type=list["Node"])
    @staticmethod
    async def pending_superseded_by(node: Parent[model.Node], info: Info) -> list[model.Node]:
        linked = await info.context.load(lookup.neighbours, node, Direction.INCOMING, (EdgeType.WOULD_SUPERSEDE,))
        return [other for other in linked if other.status is Status.PROPOSED]

    @strawberry.field(
        description="The end of every chain of successors: itself, if nothing superseded it.", graphql_type=list["Node"]
    )
    @staticmethod
    async def current(node: Parent[model.Node], info: Info) -> list[model.Node]:
        return await info.context.load(lookup.current_of, node)

    @strawberry.field(description="Its revisions, newest first.", graphql_type=list[Revision])
    @staticmethod
    async def history(
        node: Parent[model.Node],
        info: Info,
        first: First = 50,
        before_revision: Annotated[int | None, about("Only revisions with a lower number.")] = None,
    ) -> list[history.Revision]:
        return await info.context.load(history.history_of, node, check(PageSize, first, "first"), before_revision)

    @strawberry.field(
        description="The changes to its edges, newest first. For earlier ones, read the node with `asOf`.",
        graphql_type=list[EdgeChange],
    )
    @staticmethod
    async def edge_history(node: Parent[model.Node], info: Info, first: First = 50) -> Sequence[object]:
        return await info.context.load(history.edge_history_of, node, check(PageSize, first, "first"))


@strawberry.type(description="How many nodes a list has.")
class Count(ObjectType):
    value: int = described("How many were counted.")
    is_exact: bool = described("False if there may be more.")


@strawberry.type(description="A page of nodes.")
class NodePage(ObjectType):
    items: list[Node] = described("The nodes.", name="nodes")
    page_info: PageInfo = described("How to go on.")

    @strawberry.field(description="How many nodes there are on all pages. They are counted only if it is selected.")
    @staticmethod
    async def total_count(page: Parent[CountedPage[model.Node]]) -> int:
        return (await page.count(NO_LIMIT)).value

    @strawberry.field(description="Like `totalCount`, but it stops early, so it is quick.", graphql_type=Count)
    @staticmethod
    async def count(
        page: Parent[CountedPage[model.Node]], up_to: Annotated[int, about("Where it stops, from 1 to 100,000.")]
    ) -> pagination.Count:
        return await page.count(check(CountLimit, up_to, "upTo"))


@strawberry.type(description="How a decision or an action turned out.")
class Outcome(generated.OutcomeFields, Node): ...


@strawberry.type(description="An option, and whether it was taken.")
class WeighedOption(ObjectType):
    @strawberry.field(description="The option, or the action.", graphql_type=Node)
    @staticmethod
    def option(edge: Parent[model.Edge]) -> model.Node:
        return edge.target

    @strawberry.field(description="True if it was chosen, false if it was rejected.")
    @staticmethod
    def chosen(edge: Parent[model.Edge]) -> bool:
        return edge.type is EdgeType.CHOSEN

    @strawberry.field(description="Pass it as `after` for the options that follow this one.")
    @staticmethod
    def cursor(edge: Parent[model.Edge]) -> str:
        return encode_cursor(lookup.position_among_edges(edge.source.id, edge))


@strawberry.type(description="A setback to something that a decision rests on, since it was made or last revisited.")
class Concern(ObjectType):
    node: Node = described("What the decision rests on.")
    reliance: Reliance = described("What that is to the decision.")
    setback: Setback = described("What has happened to it.")
    at: datetime = described("When that happened.")
    cause: Node = described("Its successor, the node that contradicts it, or the outcome that reports its failure.")
    current: list[Node] = described("What holds now in its place. Empty unless it is superseded.")
    description: str = described("The same facts in words, with ids and labels.")


@strawberry.type(description="A finding as the author of a decision was shown it.")
class ShownFinding(ObjectType):
    kind: FindingKind = described("What the record said then.")
    is_warning: bool = described("Whether it was a warning.")
    is_unanswered: bool = described("It warned of a decision that is still neither cited, superseded nor excepted.")
    decision: "Decision | None" = described("Null once it is deleted.")
    node: Node | None = described("The decision, or with `withNotes` a failed task or a deviation.")


@strawberry.type
class Resolution(ObjectType):
    author: str | None = described("Who decided, as the caller gave it.")
    key_id: ID | None = described("The key that was used, whatever `author` claims. `owner` for the machine's owner.")
    key_name: str | None = described("That key's name.")
    at: datetime = described("When it was recorded.")
    reason: str | None = described("Why.")
    revision: int = described("The revision that was decided on.")

    @strawberry.field(description="Whether the decision's text, paths or options have changed since.")
    @staticmethod
    async def is_outdated(resolution: Parent[proposals.Resolution], info: Info) -> bool:
        return await info.context.load(proposals.digests_of, resolution.decision) != resolution.digest


@strawberry.type(description="The record of decisionAccept.")
class Approval(Resolution): ...


@strawberry.type(description="The record of decisionReject.")
class Rejection(Resolution): ...


@strawberry.type(description="A choice that was made, with its reasons.")
class Decision(generated.DecisionFields, Node):
    @strawberry.field(description="The team's number for an imported record, as its source writes it, such as 0012.")
    @staticmethod
    def number(node: Parent[model.Node]) -> str | None:
        return node.record_number

    @strawberry.field(description="The file that it was imported from, as a path from the imported folder.")
    @staticmethod
    def source(node: Parent[model.Node]) -> str | None:
        return node.record_file

    @strawberry.field(description="What people cite an imported record by, such as ADR 12 or PEP 8.")
    @staticmethod
    def citation(node: Parent[model.Node]) -> str | None:
        return citation_of(node)

    @strawberry.field(description="The options weighed, in the order given.", graphql_type=list[WeighedOption])
    @staticmethod
    async def options(
        node: Parent[model.Node],
        info: Info,
        first: Annotated[int | None, about("How many at most, from 1 to 1,000. By default, all.")] = None,
        after: Annotated[str | None, about("The `cursor` of the last option of the page before.")] = None,
    ) -> list[model.Edge]:
        most = check(PageSize, first, "first") or ANSWER_OBJECTS
        asked = lookup.EdgeQuery(Direction.OUTGOING, (EdgeType.CHOSEN, EdgeType.REJECTED), most, after)
        return (await info.context.load(lookup.edges_of, node, asked)).items

    @strawberry.field(description="The evidence that it rests on directly.", graphql_type=list[Node])
    @staticmethod
    async def informed_by(node: Parent[model.Node], info: Info) -> list[model.Node]:
        return await info.context.load(lookup.neighbours, node, Direction.INCOMING, (EdgeType.INFORMED,))

    @strawberry.field(description="Its direct outcomes, oldest first.", graphql_type=list[Outcome])
    @staticmethod
    async def outcomes(node: Parent[model.Node], info: Info) -> list[model.Node]:
        return await info.context.load(lookup.outcomes_of, node)

    @strawberry.field(description="What was decided, in a line. Null if it has nothing to add to the label.")
    @staticmethod
    async def summary(node: Parent[model.Node], info: Info) -> str | None:
        return await info.context.load(summaries_of, node)

    @strawberry.field(
        description="The decision that policyApplied names, by id or by action, in any letter case.",
        graphql_type="Decision | None",
    )
    @staticmethod
    async def policy(node: Parent[model.Node], info: Info) -> model.Node | None:
        return await info.context.load(policies_of, node)

    @strawberry.field(
        description="Why it needs a second look, newest first. Empty if it needs none, or no longer stands.",
        graphql_type=list[Concern],
    )
    @staticmethod
    async def concerns(node: Parent[model.Node], info: Info) -> list[second_look.Concern]:
        return await info.context.load(second_look.concerns_of, node)

    @strawberry.field(
        description="The findings that its author was shown, in the `review` of decisionLog or decisionShow.",
        graphql_type=list[ShownFinding],
    )
    @staticmethod
    async def shown(
        node: Parent[model.Node],
        info: Info,
        with_notes: Annotated[bool, about("Also failed tasks and deviations, which have no `decision`.")] = False,
    ) -> list[kept.ShownFinding]:
        return [one for one in await info.context.load(kept.shown_of, node) if with_notes or not one.is_on_note]

    @strawberry.field(description="Who accepted it. Null unless decisionAccept did.", graphql_type=Approval | None)
    @staticmethod
    def approval(node: Parent[model.Node]) -> proposals.Resolution | None:
        return proposals.resolution_of(node, Status.ACTIVE)

    @strawberry.field(description="Who rejected it. Null unless decisionReject did.", graphql_type=Rejection | None)
    @staticmethod
    def rejection(node: Parent[model.Node]) -> proposals.Resolution | None:
        return proposals.resolution_of(node, Status.REJECTED)


@strawberry.type(description="Something to be achieved.")
class Goal(Node): ...


@strawberry.type(description="A possibility that was weighed.")
class Option(Node): ...


@strawberry.type(description="A second look at a decision.")
class Revisit(Node): ...
