"""The migration that moves the state of imports out of `metadata.import`. A restore applies it to older exports."""

import json
from collections.abc import Mapping

from pydantic import BaseModel

from decisis.model.limits import json_text
from decisis.store.database import Database

_ROWS = 1_000


class _Hidden(BaseModel):
    """The state as databases 5 to 10 have it."""

    collection: str
    name: str
    number: str | None
    digests: dict[str, str]
    options: dict[str, bool]
    reasons: dict[str, str] = {}
    links: list[tuple[str, str, str]]
    marked: bool = False
    replaced: dict[str, list[str]] = {}
    ownAuthor: bool = False
    """Without it, the decision's author is whoever ran the import."""


def moved_state(state: Mapping[str, object]) -> dict[str, str | None]:
    """Returns the properties to change in a node or a past revision. None removes one."""
    text = state.get("metadata")
    if state.get("kind") != "DECISION" or state.get("recordState") or not isinstance(text, str):
        return {}
    try:
        metadata = json.loads(text)
        hidden = _Hidden.model_validate(metadata.pop("import"))
    except (ValueError, TypeError, KeyError, AttributeError):
        return {}
    changes = {"metadata": json_text(metadata) if metadata else None}
    # A proposer could write any state, and whoever accepted its decision did not see that.
    if state.get("proposer"):
        return changes
    hidden.links = [link for link in hidden.links if link[1] in ("INFORMED", "SUPERSEDES", "WOULD_SUPERSEDE")]
    said = hidden.model_dump(mode="json", exclude={"collection", "name", "number", "ownAuthor"})
    return (
        changes
        | ({} if hidden.ownAuthor else {"author": None})
        | {
            "recordCollection": hidden.collection,
            "recordName": hidden.name,
            "recordNumber": hidden.number,
            "recordFile": source if isinstance(source := metadata.get("source"), str) else None,
            "recordState": json_text(said),
        }
    )


async def move_states(database: Database) -> None:
    found = await database.write("store/hidden_states")  # A write goes to a cluster's leader.
    rows = [{"element": row["element"], "properties": moved_state(row["state"])} for row in found]
    for start in range(0, len(rows), _ROWS):
        await database.write("store/set_states", rows=rows[start : start + _ROWS])
