"""Leaves out of a restore what the store has imported from the same files. It takes the whole export to know what."""

from collections.abc import Iterator, Sequence

from pydantic import JsonValue

from decisis.client import operations
from decisis.client.connection import Connection
from decisis.importers.export_file import ExportFile
from decisis.model.enums import EdgeType, Kind
from decisis.model.records import outcome_digest

Record = dict[str, JsonValue]


class Twins:
    """Of a decision that both have, the store's copy stays. It gains the export's other outcomes and its edges."""

    def __init__(self, connection: Connection, export: ExportFile) -> None:
        self._export = export
        self.ids: dict[str, str] = {}
        """The store's id of each, by the export's."""
        known, outcomes = dict[str, Sequence[str]](), dict[str, str]()
        self._left_out = set[str]()
        # All nodes come before the first edge.
        for batch in export.batches():
            nodes = [(record, _properties(record)) for record in batch if record.get("type") == "node"]
            if filed := [record for record, node in nodes if _may_have_a_record(node)]:
                for twin in connection.execute(operations.RESTORE_TWINS, records=filed)["restoreTwins"]:
                    self.ids[twin["exported"]], known[twin["exported"]] = twin["stored"], twin["outcomes"]
            for _, node in nodes:
                if node.get("kind") == Kind.OUTCOME:
                    outcomes[node.get("id", "")] = outcome_digest(node.get("result"), node.get("content"))
            for edge in (record for record in batch if record.get("type") == "edge"):
                if (had := known.get(str(edge.get("from")))) is not None:
                    target, is_option = str(edge.get("to")), edge.get("edge") in (EdgeType.CHOSEN, EdgeType.REJECTED)
                    if is_option or (target in outcomes and (target in had or outcomes[target] in had)):
                        self._left_out.add(target)

    def batches(self) -> Iterator[list[Record]]:
        for batch in self._export.batches():
            if kept := [one for record in batch if (one := self._kept(record))] if self.ids else batch:
                yield kept

    def _kept(self, record: Record) -> Record | None:
        if record.get("type") == "edge":
            source, target = str(record.get("from")), str(record.get("to"))
            # The files say which of two records replaces the other, and the export may be older than they are.
            is_in_files = source in self.ids and target in self.ids and record.get("edge") != EdgeType.INFORMED
            if is_in_files or source in self._left_out or target in self._left_out:
                return None
            return record | {"from": self.ids.get(source, source), "to": self.ids.get(target, target)}
        named = _properties(record)
        if record.get("type") == "vote" and named.get("subject") in self.ids:
            given = record["properties"]
            return (
                record | {"properties": given | {"subject": self.ids[named["subject"]]}}
                if isinstance(given, dict)
                else None
            )
        ids = [named.get(key) for key in ("id", "nodeId", "from", "to")]
        return None if any(id in self.ids or id in self._left_out for id in ids) else record


def _properties(record: Record) -> dict[str, str]:
    """Those that are text. The service refuses a record of another shape."""
    given = record.get("properties")
    return {name: value for name, value in given.items() if isinstance(value, str)} if isinstance(given, dict) else {}


def _may_have_a_record(node: dict[str, str]) -> bool:
    """The exports of releases keep a record's state in the metadata."""
    return "recordState" in node or '"import"' in node.get("metadata", "")
