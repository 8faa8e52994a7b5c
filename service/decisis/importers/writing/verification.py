"""Compares a record, as it would be read after a change, with what was meant."""

from typing import TYPE_CHECKING

from decisis.importers.common.records import Record
from decisis.model.records import Contents, Relation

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


def is_faithful(record: Record, task: "WritingTask") -> bool:
    is_same_day = (record.date or "")[:10] == task["decision"]["createdAt"][:10]
    return is_same_day and not record.contents.differences(contents_of(task))


def only_status_changed(before: Record, after: Record) -> bool:
    """The content may differ, because it keeps a table or a section that holds the status."""

    def links(record: Record) -> set[tuple[Relation, tuple[str, str]]]:
        return {
            (link.relation, key_of(link.target)) for link in record.links if link.relation is not Relation.SUPERSEDED_BY
        }

    changed = before.contents.differences(after.contents)
    return changed in ([], ["content"]) and before.date == after.date and links(before) == links(after)
