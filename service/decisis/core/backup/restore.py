"""Writes the records of an export. Nothing that is stored is changed, so any part can be sent again."""

from collections.abc import Collection, Mapping, Sequence
from functools import partial
from typing import Any

from decisis.core.backup.events import restore_events
from decisis.core.backup.lines import Edge, Event, Mark, State, Vote, read_line
from decisis.core.backup.secrets import redact_lines
from decisis.core.graph.change import Change, run_change
from decisis.core.graph.nodes import SEARCHED_KINDS, Node, RuleNode
from decisis.core.graph.properties import native_time
from decisis.core.policy.management import next_version
from decisis.core.secrets.erased import erased_in
from decisis.core.secrets.requests import current_screening
from decisis.core.sync.twins import Twin, find_twins
from decisis.core.threads import in_thread
from decisis.model.enums import Kind
from decisis.model.errors import Conflict
from decisis.model.limits import check_count
from decisis.store import Database, Runner

RECORDS = 1_000


async def restore(database: Database, given: Sequence[Any], *, dry_run: bool) -> tuple[int, int]:
    """Returns the number of nodes added, and of those skipped as deleted here."""
    check_count(given, RECORDS, "records")
    records = [read_line(record, index) for index, record in enumerate(given)]
    screening = current_screening()
    screening.erased = await erased_in(database)
    # These are refused unless they are here already, or are known to be deleted.
    barred = {
        one.properties["id"]
        for one in records
        if isinstance(one, State) and one.type == "node" and screening.is_about_erased(one.properties.get("subjects"))
    }
    for one in records:
        if isinstance(one, State) and (kept := screening.without_erased(one.properties.pop("subjects", None))):
            one.properties["subjects"] = list(kept)
    if not dry_run:
        redact = partial(redact_lines, records, screening.erased)
        screening.redactions += await in_thread(database.tenant, "rewrite", redact)
    states = [(record.type, record.stored()) for record in records if isinstance(record, State)]
    nodes = list({state["id"]: Node(state) for type, state in states if type == "node"}.values())
    edges: list[dict[str, Any]] = [
        {"source": edge.source, "target": edge.target, "type": edge.edge.value, "properties": edge.stored()}
        for edge in records
        if isinstance(edge, Edge) and edge.source != edge.target
    ]
    marks = {
        type: [one.id for one in records if isinstance(one, Mark) and one.type == type]
        for type in ("deleted", "unconsolidated")
    }
    events = [record for record in records if isinstance(record, Event)]

    async def work(change: Change) -> tuple[int, int]:
        if events:
            await change.transaction.lock("restore")
        for workspace in sorted({node.workspace for node in nodes if node.kind is Kind.RULE}):
            await next_version(change, workspace, starts_over=True)
        await change.lock(
            [*(node.id for node in nodes), *(edge[end] for edge in edges for end in ("source", "target"))]
        )
        new, deleted = await _find_new(change.transaction, nodes, barred)
        await _check_edges(change.transaction, edges, dry_run=False)
        await change.transaction.write(
            "backup/restore",
            nodes=[
                {"label": node.kind.title(), "properties": node.properties, "searchable": _is_searched(node)}
                for node in new
            ],
            revisions=[state for type, state in states if type == "revision"],
            edges=edges,
            votes=[record.stored() for record in records if isinstance(record, Vote)],
            **marks,
            now=change.now,
        )
        owners = {edge["source"] for edge in edges} & {id for id, node in change.locked.items() if node.has_subjects}
        change.effects.subjects |= owners | {node.id for node in new if node.subjects}
        if events:
            await restore_events(change.transaction, events)
        return len(new), deleted

    if dry_run:
        new, deleted = await _find_new(database, nodes, barred)
        await _check_edges(database, edges, dry_run=True)
        return len(new), deleted
    restored = await run_change(database, work)
    if marks["deleted"]:
        await erased_in(database, fresh=True)
    return restored


async def twins_of(database: Database, given: Sequence[object]) -> list[Twin]:
    check_count(given, RECORDS, "records")
    records = [read_line(record, index) for index, record in enumerate(given)]
    return await find_twins(database, [Node(record.stored()) for record in records if isinstance(record, State)])


def _is_searched(node: Node) -> bool:
    return node.kind in SEARCHED_KINDS and not node.feedback_on


async def _find_new(runner: Runner, nodes: Sequence[Node], barred: Collection[object]) -> tuple[list[Node], int]:
    """Returns the new nodes and the number deleted. A stored node has to be the same, or a later state."""
    keys = [
        {
            "id": node.id,
            "revision": node.revision,
            "successors": node.successor_ids,
            "workspace": node.workspace,
            "rule": node.name if isinstance(node, RuleNode) else None,
        }
        for node in nodes
    ]
    rows = await runner.read("backup/stored_already", nodes=keys) if nodes else []
    new = []
    for node, row in zip(nodes, rows, strict=True):
        if row["stored"] is not None:
            _check_history(node, row)
        elif row["nameTaken"]:
            raise _conflict(f"The workspace {node.workspace} has another rule named {node.label}")
        elif node.id in barred and not row["deleted"]:
            raise Conflict(
                f"{node.id} is about an erased subject. Erase that at the source, and export again.", ["records"]
            )
        elif not row["deleted"]:
            new.append(node)
    return new, sum(row["deleted"] for row in rows)


def _check_history(node: Node, row: Mapping[str, Any]) -> None:
    if native_time(row["stored"]["recordedAt"]) != node.recorded_at:
        raise _conflict(f"The id {node.id} belongs to another node here")
    if row["stored"]["revision"] < node.revision:
        raise _conflict(f"{node.id} is here in an older revision, which a restore does not replace")
    # After an interrupted restore, a past revision may still be missing.
    if row["updatedAt"] is not None and native_time(row["updatedAt"]) != node.updated_at:
        raise _conflict(f"The two copies have diverged: revision {node.revision} of {node.id} is another change here")
    if row["mayCloseCycle"]:
        raise _conflict(
            f"The two copies have diverged: {node.id} was superseded here while a restore was unfinished, "
            "and the rest could close a cycle"
        )


async def _check_edges(runner: Runner, edges: Sequence[dict[str, Any]], *, dry_run: bool) -> None:
    for row in await runner.read("backup/diverged_edges", edges=edges) if edges else []:
        edge = f"{row['source']} {row['type']} {row['target']}"
        if row["isRemovedApart"]:
            raise _conflict(f"The two copies have diverged: the export's removal of {edge} was not made here")
        # Once writing has begun, the target may be the export's own, and even a damaged export has to restore whole.
        if dry_run or row["closesCycle"]:
            raise _conflict(f"The two copies have diverged: {edge} in the export, and no longer does here")


def _conflict(cause: str) -> Conflict:
    return Conflict(f"{cause}. Restore into an empty home, or into a new tenant with --tenant.", ["records"])
