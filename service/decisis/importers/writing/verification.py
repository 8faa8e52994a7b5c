"""Compares a record, as it would be read after a change, with what was meant."""

from typing import TYPE_CHECKING

from decisis.importers.common.records import Record
from decisis.importers.writing.additions import day_of
from decisis.model.records import MARKED, Contents, Relation, standing_of

if TYPE_CHECKING:
    from decisis.client.results import WritingTask


def key_of(record: Record) -> tuple[str, str]:
    """Identifies a record in two readings of one folder."""
    return record.file, record.name


def successors_of(task: "WritingTask") -> list[str]:
    id = task["decision"]["id"]
    return [link["source"] for link in task["links"] if link["type"] == "SUPERSEDES" and link["target"] == id]


def contents_of(task: "WritingTask") -> Contents:
    weighed = ((one["option"], one["chosen"]) for one in task["decision"]["options"])
    fields = {**task["decision"], "label": task["decision"]["title"]}
    return Contents.of(fields, ((one["label"], one["content"], chosen, one["rationale"]) for one, chosen in weighed))


def standing_for(task: "WritingTask", record: Record | None) -> dict[str, str | int]:
    """A file that keeps another status, as on another branch, does not get the reason for this one."""
    decision: dict[str, object] = {**task["decision"]}
    if record and not task["isRestated"] and record.status != decision["status"]:
        decision |= {name: record.standing.get(name) for name in ("rejectionReason", "supersededReason")}
        decision["status"] = record.status
    return standing_of(decision)


def is_faithful(record: Record, task: "WritingTask") -> bool:
    is_same_day = (record.date or "")[:10] == day_of(task["decision"]["createdAt"])
    return is_same_day and not record.contents.differences(contents_of(task))


def has_additions(record: Record, task: "WritingTask") -> bool:
    read = {(one.key, one.result, one.notes) for one in record.outcomes}
    written = {(MARKED + one["id"], one["result"], one["notes"]) for one in task["outcomes"]}
    return written <= read and standing_for(task, record).items() <= record.standing.items()


def keeps_the_rest(before: Record, after: Record, task: "WritingTask") -> bool:
    """Unless it is edited, the content may still differ, since it keeps a table or a section that holds the status."""

    def links(record: Record) -> set[tuple[Relation, tuple[str, str]]]:
        return {
            (link.relation, key_of(link.target)) for link in record.links if link.relation is not Relation.SUPERSEDED_BY
        }

    if before.date != after.date or before.metadata.keys() - after.metadata.keys():
        return False
    if task["isEdited"]:
        return not after.contents.differences(contents_of(task)) and links(before) <= links(after)
    return before.contents.differences(after.contents) in ([], ["content"]) and links(before) == links(after)
