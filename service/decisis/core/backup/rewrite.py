"""Rewrites every stored text with a function, in place: it makes no revision and no event, and keeps no old text."""

import itertools
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from neo4j import Record
from pydantic import JsonValue

from decisis.core.backup.texts import DEFINITION, NAMES, TEXTS, Rewrite, rewritten, with_copies
from decisis.core.decisions.proposals import digests_of
from decisis.core.events.feed import end_of_feed
from decisis.core.graph.change import Change
from decisis.core.graph.lookup import nodes_by_id
from decisis.core.graph.remove import begin_erasure, run_erasure
from decisis.core.secrets.fingerprints import shortened
from decisis.core.threads import in_thread
from decisis.model.enums import Kind
from decisis.store import Database

_HOLDERS_AT_ONCE = 2_000
_BATCHES_AT_ONCE = 500
# As events/append lays them out.
_CELLS, _ID_CELL, _AUTHOR_CELL, _WORKSPACE_CELL = 12, 3, 7, 1


@dataclass(frozen=True)
class Match:
    """A stored text that the function changes."""

    id: str
    """The node that it belongs to."""
    holder: str
    """node, revision, edge, vote, serving or event."""
    key: str
    becomes: JsonValue
    is_fixed: bool = False
    """It is a name or a rule's definition, and stays as it is."""


async def rewrite_nodes(
    change: Change, ids: Collection[str], rewrite: Rewrite, *, dry_run: bool, keys: list[str] | None = None
) -> list[Match]:
    """Covers each node with its revisions, outgoing edges, votes and search entries.

    The caller uses `run_erasure`, and holds the search lock and the nodes' locks.
    """
    matches: list[Match] = []
    writes: list[dict[str, object]] = []
    for skip in itertools.count(0, _HOLDERS_AT_ONCE):
        rows = await change.transaction.read("backup/texts", ids=list(ids), skip=skip, limit=_HOLDERS_AT_ONCE)
        found = await in_thread(
            change.transaction.tenant, "rewrite", partial(_matches_in, rows, rewrite, keys or TEXTS)
        )
        for row, own in zip(rows, found, strict=True):
            matches += own
            if changes := {match.key: match.becomes for match in own if not match.is_fixed}:
                writes.append({"holder": row["holder"], "element": row["element"], "changes": with_copies(changes)})
        if len(rows) < _HOLDERS_AT_ONCE:
            break
    if writes and not dry_run:
        await _write(change, writes, {match.id for match in matches if not match.is_fixed})
    return matches


def _matches_in(rows: Sequence[Record], rewrite: Rewrite, wanted: list[str]) -> list[list[Match]]:
    def of(id: str, holder: str, properties: Mapping[str, object]) -> list[Match]:
        is_rule = properties.get("kind") == Kind.RULE
        fixed = [*NAMES, *(DEFINITION if is_rule else ())] if holder == "node" else []
        free = [key for key in wanted if key not in fixed]
        return [
            Match(id, holder, key, value, keys is fixed)
            for keys in (fixed, free)
            for key, value in rewritten(properties, rewrite, keys).items()
        ]

    return [of(row["id"], row["holder"], row["properties"]) for row in rows]


async def _write(change: Change, writes: list[dict[str, object]], ids: set[str]) -> None:
    """A decision's fingerprint, approval and search entries are also made from the texts of its parts."""
    transaction = change.transaction
    await begin_erasure(change)
    [row] = await transaction.read("backup/holders_of_parts", ids=list(ids))
    await change.lock(ids := ids | set(row["ids"]))

    async def digests() -> dict[str, str]:
        resolved = [node for node in (await nodes_by_id(transaction, ids)).values() if node.resolved_digest]
        return dict(zip((node.id for node in resolved), await digests_of(transaction, resolved), strict=True))

    before = await digests()
    await transaction.write("backup/rewrite_texts", writes=writes)
    change.effects.subjects |= {id for id in ids if id in change.locked and change.locked[id].has_subjects}
    after = await digests()
    hashes = [
        {"id": id, "fingerprint": (kept := change.locked[id].fingerprint) and shortened(kept)}
        | {"before": before.get(id), "after": after.get(id)}
        for id in ids
        if id in change.locked
    ]
    await transaction.write("backup/rewrite_hashes", nodes=hashes)
    await transaction.write("backup/drop_entries", ids=list(ids), now=change.now)


async def rewrite_events(
    database: Database,
    after: int,
    rewrite: Rewrite,
    *,
    dry_run: bool,
    workspace: str | None = None,
    with_names: bool = False,
) -> tuple[list[Match], int | None]:
    """Covers a part of the feed, and returns where to go on. An event's only texts are its author and its key's name.

    `with_names` also reports its node's id and workspace, which it keeps after that node is deleted.
    """
    await end_of_feed(database)

    async def work(change: Change) -> tuple[list[Match], int | None]:
        rows = await change.transaction.read("backup/event_cells", after=after, limit=_BATCHES_AT_ONCE)
        names = {"id": _ID_CELL, "workspace": _WORKSPACE_CELL} if with_names else {}
        authors = {
            one for row in rows for cell in (_AUTHOR_CELL, *names.values()) for one in row["cells"][cell::_CELLS]
        }
        authors |= {row["keyName"] for row in rows if row["keyName"]}
        new = await in_thread(database.tenant, "rewrite", lambda: {one: rewrite(one, "author") for one in authors})
        matches: list[Match] = []
        writes = []
        for row in rows:
            cells = list(row["cells"])
            for start in range(0, len(cells), _CELLS):
                author = cells[start + _AUTHOR_CELL]
                if new[author] != author and workspace in (None, cells[start + _WORKSPACE_CELL]):
                    cells[start + _AUTHOR_CELL] = new[author]
                    matches.append(Match(cells[start + _ID_CELL], "event", "author", new[author]))
                for name, cell in names.items():
                    if new[value := cells[start + cell]] != value:
                        matches.append(Match(cells[start + _ID_CELL], "event", name, new[value], is_fixed=True))
            changes = {"cells": cells, "keyName": new.get(row["keyName"]) if with_names else row["keyName"]}
            if changes != {name: row[name] for name in changes}:
                writes.append({"holder": "event", "element": row["element"], "changes": changes})
        if writes and not dry_run:
            await begin_erasure(change)
            await change.transaction.write("backup/rewrite_texts", writes=writes)
        return matches, rows[-1]["position"] if len(rows) == _BATCHES_AT_ONCE else None

    return await run_erasure(database, work)
