"""A node's history: its revisions and the changes to its links, in one order."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from pydantic import JsonValue

from decisis.client.results import Changes, Edit, Edits, Named, RevisionChanges
from decisis.client.revisions import ENUMS, PARTS, changes_of, part_changes
from decisis.server.web.differences import Piece, differences
from decisis.server.web.labels import words_for
from decisis.server.web.links import Link, link_of
from decisis.server.web.naming import name_of
from decisis.server.web.values import as_text

_TEXTS = {"label", "content", "context", "rationale", "result"}


@dataclass
class Moment:
    """What was recorded at one instant."""

    at: str
    author: str | None
    key_name: str | None = None
    is_creation: bool = False
    changes: list[tuple[str, list[Piece]]] = field(default_factory=list)
    removed: list[Link] = field(default_factory=list)
    added: list[Link] = field(default_factory=list)


@dataclass(frozen=True)
class History:
    moments: list[Moment]
    """Newest first."""
    earlier: str | None
    """The time as of which to read the next page, if there is one."""
    has_more_links: bool
    """Whether one change touched more links than were read."""


def history_of(node: Changes, most: int, links_read: int, known: Mapping[str, Named]) -> History:
    """The node was read with `most` revisions. `known` has the nodes that a change may name."""
    revisions = {one["recordedAt"]: one for one in node["history"]}
    times = sorted({*revisions, *(one["recordedAt"] for one in node["edgeHistory"])}, reverse=True)[:most]
    cut = node["edgeHistory"][-1]["recordedAt"] if len(node["edgeHistory"]) == links_read else ""
    # The links of the oldest instant that was read may not all have been, so it begins the next page.
    times = [at for at in times if at > cut] or times[:1]

    moments = {at: Moment(at, None) for at in times}
    names = dict(known)
    for change in node["edgeHistory"]:
        link = link_of(change["edge"], node["id"])
        names[link.node["id"]] = link.node
        if moment := moments.get(change["recordedAt"]):
            moment.author = change["author"]
            (moment.removed if change["isRemoval"] else moment.added).append(link)
    for revision in reversed(node["history"]):
        if moment := moments.get(revision["recordedAt"]):
            moment.author, moment.key_name = revision["author"], revision["keyName"]
            moment.is_creation |= revision["revision"] == 1
            is_linked = any(link.type == "SUPERSEDES" for link in (*moment.added, *moment.removed))
            for edit in changes_of(revision) if revision["revision"] > 1 else ():
                if edit["field"] in PARTS:
                    parts = () if _is_shown_as_link(edit, moment) else part_changes(edit, words_for)
                    moment.changes += [(heading, _pieces(one, names)) for heading, one in parts]
                elif not (is_linked and edit["field"] == "supersededBy"):
                    moment.changes.append((words_for(edit["field"]), _pieces(edit, names)))

    last = moments[times[-1]] if times else None
    earlier = last and not last.is_creation and datetime.fromisoformat(last.at) - timedelta(microseconds=1)
    return History(list(moments.values()), earlier.isoformat() if earlier else None, cut in times)


def last_edit_of(node: Edits) -> Edit | None:
    """The latest revision that changed what the node says."""
    edits = (one for one in node["edits"] if any(change["field"] in _TEXTS for change in one["changes"]))
    return next((one for one in edits if one["revision"] > 1), None)


def _is_shown_as_link(edit: RevisionChanges, moment: Moment) -> bool:
    ids = [side["id"] for side in (edit["before"], edit["after"]) if isinstance(side, dict)]
    return len(ids) == 1 and any(link.node["id"] == ids[0] for link in (*moment.added, *moment.removed))


def _pieces(change: RevisionChanges, names: Mapping[str, Named]) -> list[Piece]:
    before, after = (_worded(change["field"], value, names) for value in (change["before"], change["after"]))
    return differences(before, after) if before != after else [Piece("kept", "changed")]


def _worded(field: str, value: JsonValue, names: Mapping[str, Named]) -> str:
    match field, value:
        case "supersededBy", list(ids):
            return ", ".join(name_of(names[str(id)]) if id in names else "a deleted record" for id in ids)
        case "confidence", float(share) | int(share):
            return f"{share:.0%}"
    return as_text(value).lower() if field in ENUMS else as_text(value)
