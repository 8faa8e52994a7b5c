"""Writes what the service says a folder lacks. An import of the result changes nothing."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

from decisis.client import operations
from decisis.client.connection import Connection
from decisis.importers.common.records import Reading
from decisis.importers.sync.records import Request
from decisis.importers.writing.draft import Draft, Source
from decisis.importers.writing.files import remove_leftovers, staged
from decisis.importers.writing.style import naming_of, style_of
from decisis.importers.writing.verification import successors_of
from decisis.model.progress import Progress
from decisis.model.records import FileRefused


@dataclass
class WriteSummary:
    workspace: str
    dry_run: bool = False
    written: list[dict[str, str]] = field(default_factory=list)
    """Each new file, with the id and the label of its decision."""
    changed: list[dict[str, str]] = field(default_factory=list)
    """Each record whose status is changed, with its id, its file and the new status as written."""
    updated: list[dict[str, str]] = field(default_factory=list)
    """Each file whose text or standing is changed, or that has got a link to its outcomes, with its decision's id."""
    outcomes: list[dict[str, str]] = field(default_factory=list)
    """Each file of an outcome, with its decision's id."""
    left: list[dict[str, str | None]] = field(default_factory=list)
    """Each decision that could not be written, with its id, its file if it has one, its status and the reason."""
    warnings: list[str] = field(default_factory=list)


def question(reading: Reading, workspace: str) -> dict[str, object]:
    """The variables with which recordsToWrite is told of a folder."""
    return {
        "input": Request(reading, workspace).input(),
        "skipped": [Path(name).stem for name in reading.skipped_files],
    }


class Writer:
    """The constructor plans and verifies. Only `write` writes."""

    def __init__(
        self,
        connection: Connection,
        source: Source,
        workspace: str,
        ids: Sequence[str] = (),
        style: str | None = None,
        *,
        is_shared: bool,
        with_subjects: bool = False,
        again: bool = True,
        reading: Reading | None = None,
    ) -> None:
        self._connection, reading = connection, reading or source.read({})
        if reading.faults:
            raise FileRefused(reading.name, reading.faults)
        asked = question(reading, workspace)
        tasks = connection.execute(operations.RECORDS_TO_WRITE, **asked, ids=ids, again=again)["recordsToWrite"]
        layout = style_of(reading.records, source.encoding, style, is_shared=is_shared)
        naming = naming_of(reading.records, is_shared=is_shared)
        self._draft = draft = Draft(source, reading, tasks, layout, naming, with_subjects)

        self.after = reading
        """The folder as it will read."""
        self._plan: dict[str, object] = {}
        while draft.new or draft.changed:
            self.after = after = draft.read_back()
            decisions = [task["decision"] for task in (*draft.new, *draft.changed)]
            files = {str(draft.targets[decision["id"]].file) for decision in decisions}
            planned = Request(after, workspace).input(metadata={one for one in after.records if one.file in files})
            written = [{"id": decision["id"], "revision": decision["revision"]} for decision in decisions]
            self._plan = {"input": asked["input"], "planned": planned, "written": written}
            if not (unsafe := connection.execute(operations.RECORDS_SIDE_EFFECTS, **self._plan)["recordsSideEffects"]):
                break
            self.after = reading
            draft.left |= dict.fromkeys(unsafe, "its new status would change how a linked record is imported")
        self.summary = self._summary(workspace)

    def write(self, author: str | None, progress: Progress) -> list[Path]:
        """The store learns of the files before they appear. If the run is cut short, the next one writes them."""
        draft = self._draft
        remove_leftovers(draft.source.folder)
        if not (draft.new or draft.changed):
            return []
        outcomes = list(chain(*draft.outcomes.values()))
        with staged(draft.changes, progress):
            # An outcome that the store takes for written is not written again, so these come first.
            with staged(outcomes, progress):
                pass
            self._connection.execute(operations.RECORDS_WRITTEN, **self._plan, author=author)
        return [change.path for change in (*draft.changes, *outcomes)]

    def _summary(self, workspace: str) -> WriteSummary:
        draft, summary = self._draft, WriteSummary(workspace, warnings=list(self._draft.tasks["warnings"]))
        for decision in (task["decision"] for task in draft.new):
            file = str(draft.targets[decision["id"]].file)
            summary.written.append({"id": decision["id"], "file": file, "label": decision["title"]})
        for id in (task["decision"]["id"] for task in draft.changed):
            places = draft.records[id].status_places
            if id in draft.statuses:
                file = str(places[0].file) if places else draft.records[id].file
                summary.changed.append({"id": id, "file": file, "status": draft.statuses[id]})
            elif (edited := draft.edited_file(id)) in (change.path for change in draft.changes):
                summary.updated.append({"id": id, "file": str(edited)})
        for id in (task["decision"]["id"] for task in (*draft.new, *draft.changed)):
            summary.outcomes += [{"id": id, "file": str(change.path)} for change in draft.outcomes[id]]
        for task in (*draft.tasks["files"], *draft.tasks["changes"]):
            id, status = task["decision"]["id"], task["decision"]["status"]
            if id in draft.left:
                own = draft.records[id].file if id in draft.records else None
                summary.left.append({"id": id, "file": own, "status": status, "reason": draft.left[id]})
            else:
                summary.warnings += [
                    f"{draft.targets[id].file} cannot name its successor, {successor}, which has no file here."
                    for successor in successors_of(task)
                    if successor not in draft.targets
                ]
        return summary
