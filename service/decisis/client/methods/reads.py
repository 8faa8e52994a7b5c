"""The Python client's methods that read."""

from collections.abc import Mapping, Sequence
from typing import Any, Unpack

from decisis import types
from decisis.client import operations
from decisis.client.methods.call import (
    Call,
    Defaults,
    Time,
    Via,
    Workspaces,
    as_input,
    call,
    edge_of,
    node_of,
)
from decisis.inputs import DecisionInput, NodeFilter, PrecedentFilter
from decisis.model.errors import NotFound
from decisis.types import Decision, Direction, Node, NodeOrder, Page


def execute(_: Defaults, query: str, variables: Mapping[str, Any] | None = None) -> Call[dict[str, Any]]:
    """Any GraphQL, and its data. It may be sent twice, so give what it creates an id."""
    return Call(query, dict(variables or {}), lambda data: data)


def node(_: Defaults, id: str, *, as_of: Time | None = None) -> Call[Node | None]:
    """A node, or None if the id is unknown."""
    return call(operations.NODE, lambda found: node_of(found) if found else None, id=id, as_of=as_of)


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
    return call(operations.NODES, _page, filter=wanted, first=first, after=after, order=order, count=count)


def active_goals(
    defaults: Defaults, *, workspaces: Workspaces = None, first: int = 50, after: str | None = None
) -> Call[Page[Node]]:
    """The goals that are active, newest first."""
    return call(operations.ACTIVE_GOALS, _page, workspaces=defaults.workspaces(workspaces), first=first, after=after)


def recent_decisions(defaults: Defaults, *, workspaces: Workspaces = None, first: int = 10) -> Call[list[Decision]]:
    """The newest decisions, in any status."""
    return call(
        operations.RECENT_DECISIONS,
        lambda found: list(map(Decision.model_validate, found)),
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
        operations.DUE_FOR_REVISIT, _page, workspaces=defaults.workspaces(workspaces), by=by, first=first, after=after
    )


def needing_second_look(
    defaults: Defaults, *, workspaces: Workspaces = None, first: int = 50, after: str | None = None
) -> Call[Page[types.DecisionWithConcerns]]:
    """The standing decisions whose evidence, requirement or policy has had a setback since, most important first."""

    def read(page: Any) -> Page[types.DecisionWithConcerns]:
        return Page(items=list(map(types.DecisionWithConcerns.model_validate, page["nodes"])), **page["pageInfo"])

    return call(
        operations.NEEDING_SECOND_LOOK, read, workspaces=defaults.workspaces(workspaces), first=first, after=after
    )


def briefing(
    defaults: Defaults, *, workspaces: Workspaces = None, decision_limit: int | None = None
) -> Call[str | None]:
    """Text for an agent's system prompt, or None if there is nothing to say."""
    limit = defaults.decision_limit if decision_limit is None else decision_limit
    return call(operations.BRIEFING, lambda text: text, workspaces=defaults.workspaces(workspaces), limit=limit)


def precedents(
    defaults: Defaults, situation: str, *, first: int = 5, **filter: Unpack[PrecedentFilter]
) -> Call[types.Search[Decision]]:
    """The earlier decisions that bear on a situation, from all workspaces unless some are named."""
    return call(operations.PRECEDENTS, _search, situation=situation, filter=_searched(defaults, filter), first=first)


def recall(
    defaults: Defaults, query: str, *, first: int = 10, **filter: Unpack[NodeFilter]
) -> Call[types.Search[Node]]:
    """The same search over goals, decisions, actions, outcomes and notes."""
    return call(operations.RECALL, _search, query=query, filter=_searched(defaults, filter), first=first)


def review(
    defaults: Defaults,
    proposal: str | None = None,
    *,
    paths: Sequence[str] | None = None,
    patch: str | None = None,
    messages: Sequence[str] | None = None,
    workspaces: Workspaces = None,
    first: int = 3,
) -> Call[types.Review]:
    """What earlier decisions say about a plan, files, or a diff and its messages, by default from all workspaces."""
    within = defaults.workspaces(workspaces or "*")
    change = None if patch is None and messages is None else {"patch": patch or "", "messages": messages}
    return call(
        operations.REVIEW,
        _review,
        proposal=proposal,
        paths=paths,
        change=change,
        workspaces=within,
        first=first,
        brief=False,
    )


def decision_review(_: Defaults, id: str) -> Call[types.Review | None]:
    """What other decisions say about a stored one, or None if no decision has this id."""
    return call(operations.DECISION_REVIEW, lambda found: _review(found) if found else None, id=id, brief=False)


def decision_context(_: Defaults, id: str) -> Call[types.DecisionContext | None]:
    """A decision's options, evidence, outcomes, timeline and replay, or None if no decision has this id."""

    def read(story: Any) -> types.DecisionContext | None:
        if story is None:
            return None
        return types.DecisionContext.model_validate(story["decision"] | story)

    return call(operations.DECISION_CONTEXT, read, id=id)


def decision_check(defaults: Defaults, inputs: Sequence[DecisionInput]) -> Call[list[types.DecisionCheck]]:
    """What logging each of these would do. It writes nothing."""

    def read(checks: Any) -> list[types.DecisionCheck]:
        return [
            types.DecisionCheck(**check, errors=[error["message"] for error in check["userErrors"]]) for check in checks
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

    def read(paths: Any) -> list[types.Path]:
        return [types.Path(nodes=path["nodes"], edges=list(map(edge_of, path["edges"]))) for path in paths]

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

    def read(found: Any) -> Page[types.Edge]:
        page = _field(found, id, "edges")
        return Page(items=list(map(edge_of, page["edges"])), **page["pageInfo"])

    return call(operations.EDGES, read, id=id, as_of=as_of, direction=direction, via=via, first=first, after=after)


def current(_: Defaults, id: str, *, as_of: Time | None = None) -> Call[list[Node]]:
    """The end of every chain of successors: the node itself, if nothing superseded it."""
    return call(operations.CURRENT, lambda found: list(map(node_of, _field(found, id, "current"))), id=id, as_of=as_of)


def history(_: Defaults, id: str, *, first: int = 50, before_revision: int | None = None) -> Call[list[types.Revision]]:
    """A node's revisions, newest first."""
    return call(
        operations.HISTORY,
        lambda found: list(map(types.Revision.model_validate, _field(found, id, "history"))),
        id=id,
        first=first,
        before=before_revision,
    )


def workspaces(_: Defaults) -> Call[list[str]]:
    """The names of the workspaces that have a node."""
    return call(operations.WORKSPACES, list)


def track_record(defaults: Defaults, *, workspaces: Workspaces = None) -> Call[types.TrackRecord]:
    """How decisions have turned out: by domain and policy, for exceptions, and against the stated confidence."""
    return call(operations.TRACK_RECORD, types.TrackRecord.model_validate, workspaces=defaults.workspaces(workspaces))


def status(_: Defaults) -> Call[types.ServiceStatus]:
    """The service, and what it holds."""
    return call(
        operations.STATUS,
        lambda told: types.ServiceStatus.model_validate(
            told | {"counts": {row["kind"]: row["count"] for row in told["counts"]}}
        ),
    )


def _lineage(page: Any) -> types.Lineage:
    return types.Lineage(relatives=page["relatives"], edges=list(map(edge_of, page["edges"])), **page["pageInfo"])


def _page(page: Any) -> Page[Any]:
    return Page(items=list(map(node_of, page["nodes"])), total_count=page.get("totalCount"), **page["pageInfo"])


def _search(found: Any) -> types.Search[Any]:
    matches = [one | {"node": node_of(one["node"]), "summary": one["node"].get("summary")} for one in found["matches"]]
    return types.Search.model_validate(found | {"matches": matches})


def _review(found: Any) -> types.Review:
    findings = [one | {"current": one["decision"]["current"]} for one in found["findings"]]
    return types.Review.model_validate(found | {"findings": findings})


def _searched(defaults: Defaults, filter: Mapping[str, Any]) -> dict[str, Any]:
    return as_input({**filter, "workspaces": defaults.workspaces(filter.get("workspaces") or "*")})


def _field(found: Any, id: str, name: str) -> Any:
    if found is None:
        raise NotFound(f"No node has the id {id}.", ["id"])
    return found[name]
