"""Events in an export: between the batches that events/append stores and one record each."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from typing import TypedDict

from pydantic import JsonValue

from decisis.core.backup.lines import Event
from decisis.core.graph.properties import native_time
from decisis.store import Transaction

# The cells of a row, in their order.
_CELLS = (
    "topic",
    "workspace",
    "type",
    "nodeId",
    "kind",
    "status",
    "revision",
    "author",
    "fields",
    "from",
    "edge",
    "to",
)
_BATCH = 200


class StoredEvent(TypedDict):
    recordedAt: str
    keyId: str | None
    keyName: str | None
    cells: list[str]


def event_record(stored: StoredEvent) -> dict[str, JsonValue]:
    named = {**dict(zip(_CELLS, stored["cells"], strict=True)), "keyId": stored["keyId"], "keyName": stored["keyName"]}
    return {
        "type": "event",
        "properties": {name: value for name, value in named.items() if value},
        "times": {"recordedAt": native_time(stored["recordedAt"]).isoformat()},
    }


async def restore_events(transaction: Transaction, events: Sequence[Event]) -> None:
    """Appends those that are not here yet, which it tells by their time and content. The caller locks out others.

    They get new positions in this tenant's own feed, so no cursor has passed them, and the source's stay foreign.
    """
    times = list({event.recorded_at for event in events})
    present = Counter(
        (time, tuple(cells[at : at + len(_CELLS)]))
        for time, row in zip(times, await transaction.read("backup/events_at", times=times), strict=True)
        for cells in row["batches"]
        for at in range(0, len(cells), len(_CELLS))
    )
    missing = []
    for event in events:
        if present[identity := (event.recorded_at, _cells(event))]:
            present[identity] -= 1
        else:
            missing.append(event)

    batches = []
    for (time, key_id, key_name), group in groupby(
        missing, lambda one: (one.recorded_at, one.properties.get("keyId"), one.properties.get("keyName"))
    ):
        rows = list(map(_cells, group))
        for part in (rows[at : at + _BATCH] for at in range(0, len(rows), _BATCH)):
            cells = [cell for row in part for cell in row]
            batches.append(
                {"recordedAt": time, "keyId": key_id, "keyName": key_name, "count": len(part), "cells": cells}
            )
    await transaction.write("backup/restore_events", batches=batches)


def _cells(event: Event) -> tuple[str, ...]:
    return tuple(event.properties.get(name, "") for name in _CELLS)
