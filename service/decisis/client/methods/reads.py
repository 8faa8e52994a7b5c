"""The Python client's methods that read."""

from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar, Unpack

from decisis import types
from decisis.client import operations, results
from decisis.client.documents import UsersOperation
from decisis.client.methods.call import (
    Call,
    Defaults,
    T,
    Time,
    Via,
    Workspaces,
    as_input,
    call,
    edge_of,
    node_of,
    page_of,
)
from decisis.inputs import DecisionInput, NodeFilter, PrecedentFilter
from decisis.model.errors import NotFound
from decisis.types import Decision, Direction, Node, NodeOrder, Page

_Found = TypeVar("_Found", bound=Node)


def execute(_: Defaults, query: str, variables: Mapping[str, object] | None = None) -> Call[dict[str, types.Json]]:
    """Any GraphQL, and its data. It may be sent twice, so give what it creates an id."""
    return Call(UsersOperation[dict[str, types.Json]](query), lambda data: data, dict(variables or {}))


def node(_: Defaults, id: str, *, as_of: Time | None = None) -> Call[Node | None]:
    """A node, or None if the id is unknown."""
    return call(operations.NODE, lambda data: data["node"] and node_of(data["node"]), id=id, as_of=as_of)


def nodes(
    defaults: Defaults,
    *,
    first: int = 50,
    after: str | None = None,
    order: NodeOrder | str = "NEWEST",
    count: bool = False,
    **filter: Unpack[NodeFilter],
) -> Call[Page[Node]]:
    """The nodes that pass a filter, by default newest first. With `count`, the page has a `total_count`."""
    wanted = as_input({**filter, "workspaces": defaults.workspaces(filter.get("workspaces"))})
    return call(
        operations.NODES,
        lambda data: page_of(
            map(node_of, data["page"]["nodes"]), data["page"]["pageInfo"], data["page"].get("totalCount")
        ),
        filter=wanted,
        first=first,
        after=after,
        order=order,
        count=count,
    )


def active_goals(
    defaults: Defaults, *, workspaces: Workspaces = None, first: int = 50, after: str | None = None
) -> Call[Page[Node]]:
    """The goals that are active, newest first."""
    return call(
        operations.ACTIVE_GOALS,
        lambda data: page_of(map(node_of, data["page"]["nodes"]), data["page"]["pageInfo"]),
        workspaces=defaults.workspaces(workspaces),
        first=first,
        after=after,
    )


def recent_decisions(defaults: Defaults, *, workspaces: Workspaces = None, first: int = 10) -> Call[list[Decision]]:
    """The newest decisions, in any status."""
    return call(
        operations.RECENT_DECISIONS,
        lambda data: list(map(Decision.model_validate, data["recentDecisions"])),
        workspaces=defaults.workspaces(workspaces),
        first=first,
    )


def due_for_revisit(
    defaults: Defaults,
    *,
    workspaces: Workspaces = None,
    by: Time | None = None,
    first: int = 50,
    after: str | None = None,
) -> Call[Page[Decision]]:
    """The standing decisions whose date to revisit has passed, oldest first."""
    return call(
        operations.DUE_FOR_REVISIT,
        lambda data: _page(Decision, data["page"]),
        workspaces=defaults.workspaces(workspaces),
        by=by,
        first=first,
        after=after,
    )


def needing_second_look(
    defaults: Defaults, *, workspaces: Workspaces = None, first: int = 50, after: str | None = None
) -> Call[Page[types.DecisionWithConcerns]]:
    """The standing decisions whose evidence, requirement or policy has had a setback since, most important first."""
    return call(
        operations.NEEDING_SECOND_LOOK,
        lambda data: _page(types.DecisionWithConcerns, data["page"]),
        workspaces=defaults.workspaces(workspaces),
        first=first,
        after=after,
    )


def briefing(
    defaults: Defaults, *, workspaces: Workspaces = None, decision_limit: int | None = None
) -> Call[str | None]:
    """Text for an agent's system prompt, or None if there is nothing to say."""
    limit = defaults.decision_limit if decision_limit is None else decision_limit
    return call(
        operations.BRIEFING, lambda data: data["briefing"], workspaces=defaults.workspaces(workspaces), limit=limit
    )


def precedents(
    defaults: Defaults, situation: str, *, first: int = 5, **filter: Unpack[PrecedentFilter]
) -> Call[types.Search[Decision]]:
    """The earlier decisions that bear on a situation, from all workspaces unless some are named."""
    return call(
        operations.PRECEDENTS,
        lambda data: _search(Decision.model_validate, data["search"]),
        situation=situation,
        filter=_searched(defaults, filter),
        first=first,
    )


def recall(
    defaults: Defaults, query: str, *, first: int = 10, **filter: Unpack[NodeFilter]
) -> Call[types.Search[Node]]:
    """The same search over goals, decisions, actions, outcomes and notes."""
    return call(
        operations.RECALL,
        lambda data: _search(node_of, data["search"]),
        query=query,
        filter=_searched(defaults, filter),
        first=first,
    )


def review(
    defaults: Defaults,
    proposal: str | None = None,
    *,
    paths: Sequence[str] | None = None,
    patch: str | None = None,
    messages: Sequence[str] | None = None,
    subjects: Sequence[str] | None = None,
    workspaces: Workspaces = None,
    first: int = 3,
) -> Call[types.Review]:
    """What earlier decisions say about a plan, files, or a diff and its messages, by default from all workspaces."""
    within = defaults.workspaces(workspaces or "*")
    change = None if patch is None and messages is None else {"patch": patch or "", "messages": messages}
    return call(
        operations.REVIEW,
        lambda data: _review(data["review"]),
        proposal=proposal,
        paths=paths,
        change=change,
        subjects=subjects,
        workspaces=within,
        first=first,
        brief=False,
    )


def decision_review(_: Defaults, id: str) -> Call[types.Review | None]:
    """What earlier decisions said about a stored one when it was made, or None if no decision has this id."""
    return call(
        operations.DECISION_REVIEW,
        lambda data: data["decisionReview"] and _review(data["decisionReview"]),
        id=id,
        brief=False,
    )


def decision_show(_: Defaults, id: str) -> Call[types.Review | None]:
    """The review of a decision that you have logged, whose findings it keeps as shown. None if the review failed."""
    return call(
        operations.DECISION_SHOW,
        lambda data: (found := data["decisionShow"]["review"]) and _review(found),
        id=id,
        brief=False,
    )


def decision_context(_: Defaults, id: str) -> Call[types.DecisionContext | None]:
    """A decision's options, evidence, outcomes, timeline and replay, or None if no decision has this id."""

    def read(data: results.DecisionContextQuery) -> types.DecisionContext | None:
        story = data["decisionContext"]
        return story and types.DecisionContext.model_validate({**story["decision"], **story})

    return call(operations.DECISION_CONTEXT, read, id=id)


def decision_check(defaults: Defaults, inputs: Sequence[DecisionInput]) -> Call[list[types.DecisionCheck]]:
    """What logging each of these would do. It writes nothing."""

    def read(data: results.DecisionCheckQuery) -> list[types.DecisionCheck]:
        return [
            types.DecisionCheck.model_validate({**one, "errors": [error["message"] for error in one["userErrors"]]})
            for one in data["decisionCheck"]
        ]

    return call(operations.DECISION_CHECK, read, inputs=[defaults.new(input) for input in inputs])


def ancestors(
    _: Defaults,
    id: str,
    *,
    via: Via = None,
    max_depth: int | None = None,
    as_of: Time | None = None,
    first: int = 100,
    after: str | None = None,
) -> Call[types.Lineage]:
    """What is reached against the edges, nearest first."""
    return call(
        operations.ANCESTORS, _lineage, id=id, via=via, max_depth=max_depth, as_of=as_of, first=first, after=after
    )


def descendants(
    _: Defaults,
    id: str,
    *,
    via: Via = None,
    max_depth: int | None = None,
    as_of: Time | None = None,
    first: int = 100,
    after: str | None = None,
) -> Call[types.Lineage]:
    """What is reached along the edges, nearest first."""
    return call(
        operations.DESCENDANTS, _lineage, id=id, via=via, max_depth=max_depth, as_of=as_of, first=first, after=after
    )


def shortest_paths(
    _: Defaults, source: str, target: str, *, via: Via = None, directed: bool = True, first: int = 1
) -> Call[list[types.Path]]:
    """Paths of the least length; empty if there is none."""

    def read(data: results.ShortestPathsQuery) -> list[types.Path]:
        return [
            types.Path(nodes=list(map(node_of, path["nodes"])), edges=list(map(edge_of, path["edges"])))
            for path in data["shortestPaths"]
        ]

    return call(operations.SHORTEST_PATHS, read, source=source, target=target, via=via, directed=directed, first=first)


def edges(
    _: Defaults,
    id: str,
    *,
    direction: Direction | str = Direction.BOTH,
    via: Via = None,
    as_of: Time | None = None,
    first: int = 50,
    after: str | None = None,
) -> Call[Page[types.Edge]]:
    """A node's edges, oldest first."""

    def read(data: results.EdgesQuery) -> Page[types.Edge]:
        page = _found(data["node"], id)["edges"]
        return page_of(map(edge_of, page["edges"]), page["pageInfo"])

    return call(operations.EDGES, read, id=id, as_of=as_of, direction=direction, via=via, first=first, after=after)


def current(_: Defaults, id: str, *, as_of: Time | None = None) -> Call[list[Node]]:
    """The end of every chain of successors: the node itself, if nothing superseded it."""
    return call(
        operations.CURRENT, lambda data: list(map(node_of, _found(data["node"], id)["current"])), id=id, as_of=as_of
    )


def history(_: Defaults, id: str, *, first: int = 50, before_revision: int | None = None) -> Call[list[types.Revision]]:
    """A node's revisions, newest first."""
    return call(
        operations.HISTORY,
        lambda data: list(map(types.Revision.model_validate, _found(data["node"], id)["history"])),
        id=id,
        first=first,
        before=before_revision,
    )


def workspaces(_: Defaults) -> Call[list[str]]:
    """The names of the workspaces that have a node."""
    return call(operations.WORKSPACES, lambda data: list(data["workspaces"]))


def track_record(
    defaults: Defaults, *, workspaces: Workspaces = None, filter: NodeFilter | None = None
) -> Call[types.TrackRecord]:
    """How decisions have turned out: by domain and policy, for exceptions, and against the stated confidence."""
    return call(
        operations.TRACK_RECORD,
        lambda data: types.TrackRecord.model_validate(data["trackRecord"]),
        workspaces=defaults.workspaces(workspaces or (filter or {}).get("workspaces")),
        filter=as_input({**(filter or {}), "workspaces": None}),
    )


def status(_: Defaults) -> Call[types.ServiceStatus]:
    """The service, and what it holds."""
    return call(
        operations.STATUS,
        lambda data: types.ServiceStatus.model_validate(
            {**data["status"], "counts": {row["kind"]: row["count"] for row in data["status"]["counts"]}}
        ),
    )


def _lineage(data: results.AncestorsQuery) -> types.Lineage:
    page = data["page"]
    return types.Lineage.model_validate({**page, **page["pageInfo"], "edges": list(map(edge_of, page["edges"]))})


def _page(kind: type[_Found], page: results.NodePage) -> Page[_Found]:
    return page_of(map(kind.model_validate, page["nodes"]), page["pageInfo"])


def _search(read: Callable[[results.Match], _Found], found: results.RecallQuerySearch) -> types.Search[_Found]:
    matches = [{**one, "node": read(one["node"]), "summary": one["node"].get("summary")} for one in found["matches"]]
    return types.Search.model_validate({**found, "matches": matches})


def _review(found: results.Review) -> types.Review:
    findings = [{**one, "current": one["decision"]["current"]} for one in found["findings"]]
    return types.Review.model_validate({**found, "findings": findings})


def _searched(defaults: Defaults, filter: NodeFilter | PrecedentFilter) -> dict[str, object]:
    return as_input({**filter, "workspaces": defaults.workspaces(filter.get("workspaces") or "*")})


def _found(node: T | None, id: str) -> T:
    if node is None:
        raise NotFound(f"No node has the id {id}.", ["id"])
    return node
