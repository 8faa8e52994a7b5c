"""Finds, lists and removes stored selections."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import cast

from decisis.core.events.feed import end_of_feed
from decisis.core.graph.change import Change
from decisis.core.graph.listing import NodeFilter, latest_at, list_nodes, named_workspaces, newest_first
from decisis.core.graph.lookup import nodes_by_id
from decisis.core.graph.nodes import DEFAULT_WORKSPACE, Node, SelectionNode
from decisis.core.graph.pagination import Page, decode_cursor
from decisis.core.graph.remove import begin_erasure, erase, record_erased_edges, run_erasure
from decisis.core.graph.subjects import unlink_subjects
from decisis.model.enums import Kind
from decisis.model.errors import Invalid, NotFound
from decisis.model.limits import Name, PageSize, check
from decisis.store import Database, Runner

PRUNED_AT_ONCE = 1_000


@dataclass(frozen=True)
class Run:
    id: str
    workspace: str


async def find_selection(
    runner: Runner, id: str | None, run_id: str | None, workspace: str | None, *, or_default: bool = False
) -> SelectionNode:
    """Finds by id, or else a run's newest. `workspace` restricts the search; for a run, `or_default` widens it."""
    if id is not None:
        node = (await nodes_by_id(runner, [check(Name, id, "selection")])).get(id)
        if not isinstance(node, SelectionNode) or workspace not in (None, node.workspace):
            where = f" in the workspace {workspace}" if workspace else ""
            raise NotFound(f"No selection has the id {id}{where}. It may have been pruned.", ["selection"])
        if run_id not in (None, node.run_id):
            raise Invalid(f"{id} is not of the run {run_id}. Name only one of them.", ["runId"])
        return node
    if run_id is None or workspace is None:
        raise Invalid("Name the selection by its id, or by its run and workspace.", ["selection"])
    newest = [*(await selections_of_run(runner, Run(run_id, workspace), 1)).items]
    if or_default:
        newest += (await selections_of_run(runner, Run(run_id, DEFAULT_WORKSPACE), 1)).items
    if not newest:
        raise NotFound(f"The workspace {workspace} has no selection of the run {run_id}.", ["runId"])
    return max(newest, key=lambda node: node.created_at)


async def selections_of_run(runner: Runner, run: Run, first: int, after: str | None = None) -> Page[SelectionNode]:
    check(PageSize, first, "first")
    position = decode_cursor(after, datetime, str)
    [row] = await runner.read(
        "policy/selections_of_run",
        workspace=check(Name, run.workspace, "workspace"),
        run=check(Name, run.id, "id"),
        latest=latest_at(position),
        after=position,
        limit=first + 1,
    )
    return newest_first(row["nodes"], first, SelectionNode)


async def selections_of_rules(
    runner: Runner, rules: Sequence[Node], first: int, after: str | None
) -> list[Page[SelectionNode]]:
    """For each rule, the selections that it applied in, newest first."""
    position = decode_cursor(after, datetime, str)
    rows = await runner.read(
        "policy/selections_of_rules",
        ids=list({rule.id for rule in rules}),
        latest=latest_at(position),
        after=position,
        limit=check(PageSize, first, "first") + 1,
    )
    pages = {row["id"]: newest_first(row["nodes"], first, SelectionNode) for row in rows}
    return [pages[rule.id] for rule in rules]


async def selections_in(
    runner: Runner, workspace: str, first: int, after: str | None, since: datetime | None = None
) -> Page[SelectionNode]:
    wanted = NodeFilter.parse({"kinds": [Kind.SELECTION], "workspaces": [workspace], "since": since})
    return cast(Page[SelectionNode], await list_nodes(runner, wanted, first, after))


async def prune(database: Database, before: datetime, workspaces: list[str] | None) -> int:
    """Deletes one batch with its feedback and its events. The rules keep their counts."""
    wanted = NodeFilter(kinds=[Kind.SELECTION], workspaces=named_workspaces(workspaces), before=before)
    ids = sorted(node.id for node in (await list_nodes(database, wanted, PRUNED_AT_ONCE)).items)

    async def work(change: Change) -> None:
        await begin_erasure(change)
        await unlink_subjects(change, ids)
        record_erased_edges(change, [row["edge"] for row in await change.transaction.write("policy/prune", ids=ids)])

    if ids:
        # This makes sure of a feed to lock.
        await end_of_feed(database)
        await run_erasure(database, work)
    return len(ids)


async def delete_selection(database: Database, id: str) -> bool:
    """Erases a selection. False if it was deleted before."""
    check(Name, id, "id")

    async def work(change: Change) -> bool:
        node = (await nodes_by_id(change.transaction, [id])).get(id)
        if node is not None and node.kind is not Kind.SELECTION:
            raise Invalid(f"{id} is a node of kind {node.kind}, not a selection.", ["id"])
        return await erase(change, id, even_if_protected=True)

    return await run_erasure(database, work)
