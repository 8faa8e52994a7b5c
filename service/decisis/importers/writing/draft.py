"""Works out every file's new content, and reads it back before anything is written."""

import codecs
import os
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, count
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

from decisis.importers import MARKDOWN, PAGES
from decisis.importers.adr.additions import FOLDER, IMPLEMENTED, STANDING_FILE, folder_name
from decisis.importers.adr.escaping import escape_line
from decisis.importers.adr.files import FILE_BYTES
from decisis.importers.adr.folder import read_adrs
from decisis.importers.adr.titles import number_in
from decisis.importers.common.records import Reading, Record
from decisis.importers.writing.additions import day_of, outcome_lines, outcome_name, with_pointer, with_standing
from decisis.importers.writing.edits import Unsafe, patched, with_lines
from decisis.importers.writing.files import FileChange, obstacle
from decisis.importers.writing.page import Page, Related
from decisis.importers.writing.status import StatusChange, with_statuses
from decisis.importers.writing.style import Naming, StatusWords, Style, style_in
from decisis.importers.writing.verification import (
    contents_of,
    has_additions,
    is_faithful,
    keeps_the_rest,
    key_of,
    standing_for,
    successors_of,
)
from decisis.model.errors import Invalid
from decisis.model.limits import LIST_ITEMS
from decisis.model.records import MARKED, Relation

if TYPE_CHECKING:
    from decisis.client.results import WritingTask, WritingTasks


@dataclass(frozen=True)
class Source:
    """The folder, or one file, and how to read it."""

    path: Path
    date_order: str | None = None
    encoding: str | None = None

    @property
    def folder(self) -> Path:
        return self.path.parent if self.path.is_file() else self.path

    def read(self, planned: dict[Path, bytes]) -> Reading:
        if self.path.is_file() and self.path.suffix.lower() not in PAGES:
            raise Invalid(f"{self.path} is no decision record. Name a folder of ADRs, such as docs/adr.")
        if not self.path.exists() and self.path.suffix.lower() in PAGES:
            raise Invalid(f"There is no file {self.path}. Name a folder: each new record gets a file of its own there.")
        return read_adrs(self.path, self.date_order, self.encoding, planned)


@dataclass(frozen=True)
class Target:
    """A record that has a file, or is about to."""

    file: Path
    number: str | None
    label: str


@dataclass
class Draft:
    """After `read_back`, each change is known to read back as intended. What did not is in `left`."""

    source: Source
    reading: Reading
    tasks: "WritingTasks"
    style: Style
    naming: Naming
    with_subjects: bool
    changes: list[FileChange] = field(default_factory=list)
    outcomes: dict[str, list[FileChange]] = field(default_factory=dict)
    """The files of each decision's outcomes, which are not among `changes`."""
    targets: dict[str, Target] = field(default_factory=dict)
    statuses: dict[str, str] = field(default_factory=dict)
    """The new words, for each record whose status changes."""
    left: dict[str, str] = field(default_factory=dict)
    """Why a decision's file is not written or changed."""
    _failures: Counter[str] = field(default_factory=Counter)
    _mentioned: set[int] = field(default_factory=set)

    def __post_init__(self) -> None:
        self.words = StatusWords(self.reading.records, self.style)
        self.records = dict(zip(self.tasks["ids"], self.reading.records, strict=True))
        self.records |= {id: one for id, one in zip(self.tasks["ids"], self.reading.records, strict=True) if not one.id}
        """By their decision's id. An original comes before its copy."""
        self.left |= {task["decision"]["id"]: task["obstacle"] for task in self.tasks["changes"] if task["obstacle"]}

    @property
    def new(self) -> list["WritingTask"]:
        return [task for task in self.tasks["files"] if task["decision"]["id"] not in self.left]

    @property
    def changed(self) -> list["WritingTask"]:
        return [task for task in self.tasks["changes"] if task["decision"]["id"] not in self.left]

    def read_back(self) -> Reading:
        """Returns the folder as it will read. Each round that fails rules out a name, a wording or a record."""
        while True:
            left = len(self.left)
            self._name_files()
            self.changes = [*self._new_files(), *self._changed_files()]
            self.outcomes = {task["decision"]["id"]: self._outcome_files(task) for task in (*self.new, *self.changed)}
            if len(self.left) == left:
                files = chain(self.changes, *self.outcomes.values())
                reading = self.source.read({change.path: change.content for change in files})
                if self._verify(reading):
                    return reading

    def _name_files(self) -> None:
        records, folder = self.reading.records, self.source.folder
        self.targets = {id: Target(Path(one.file), one.number, one.label) for id, one in self.records.items()}
        names = {file.stem.casefold() for file in folder.iterdir()} if folder.is_dir() else set()
        used = {int(number) for number in (*map(number_in, names), *(record.number for record in records)) if number}
        gone = {one["id"]: one for one in self.tasks["absent"]}
        held = (
            used
            | self._mentioned
            | {int(one["number"]) for one in gone.values() if one["number"] and one["number"].isdecimal()}
        )
        first = max((int(record.number) for record in records if record.number), default=0) + 1
        numbers = (number for number in count(first) if number not in held)

        for node in (task["decision"] for task in self.new):
            id, state = node["id"], gone.get(node["id"])
            if state and state["name"].casefold() in names:
                self.left[id] = f"its file, {state['name']}, is there, but is not read as a record"
                continue
            if (
                state
                and state["number"]
                and state["number"].isdecimal()
                and int(state["number"]) not in used
                and not self._failures[id]
            ):
                # The stored name is not used, because any writer could have chosen it.
                number = int(state["number"])
            else:
                number = next(numbers)
            used.add(number)
            # A title such as `Template` gives a name that the reader skips.
            stem = self.naming.name(number, day_of(node["createdAt"]), "" if self._failures[id] else node["label"], id)
            name = next(one for n in count(1) if (one := stem if n == 1 else f"{stem}-{n}").casefold() not in names)
            names.add(name.casefold())
            self.targets[id] = Target(folder / f"{name}.md", number_in(name), node["title"])

    def _new_files(self) -> Iterator[FileChange]:
        for task in self.new:
            id, contents = task["decision"]["id"], contents_of(task)
            content = self._encoded(self._with_additions(task, self._page(task, self.style)))
            if len(content) > FILE_BYTES or len(contents.options) > LIST_ITEMS:
                self.left[id] = "it has more text or options than an import can read"
            yield FileChange(self.targets[id].file, content)

    def _encoded(self, lines: list[str]) -> bytes:
        content = "".join(line + self.style.newline for line in lines).encode()
        # Only a byte-order mark overrides --encoding.
        return codecs.BOM_UTF8 + content if self.source.encoding and not content.isascii() else content

    def _page(self, task: "WritingTask", style: Style, as_in: Record | None = None) -> list[str]:
        """With `as_in`, it has the contents of that record in place of the decision's."""
        target = self.targets[id := task["decision"]["id"]]
        status, number = self._wordings(task, target.file)[0], int(target.number) if target.number else None
        filed = list(self.records[id].fields.get("subjects", ())) if id in self.records else []
        subjects = filed if as_in else list(task["decision"]["subjects"]) if filed or self.with_subjects else []
        contents = as_in.contents if as_in else contents_of(task)
        links = list(self._links(task))
        return Page(id, number, status, task["decision"]["createdAt"], contents, links, style, subjects).lines()

    def _beside(self, id: str) -> Path:
        """The folder of a decision's outcomes."""
        file, record = self.targets[id].file, self.records.get(id)
        known = (one.file.parent for one in record.outcomes if one.file) if record else iter(())
        return next(known, file.parent / FOLDER / (folder_name(record) if record else file.stem))

    def _with_additions(self, task: "WritingTask", lines: list[str]) -> list[str]:
        decision, record = task["decision"], self.records.get(task["decision"]["id"])
        standing = standing_for(task, record) | (
            {IMPLEMENTED: True} if self.words.needs_a_line(decision["status"]) else {}
        )
        has_files = task["outcomes"] or (record and any(one.file for one in record.outcomes))
        # The link is only for readers, so an outcome does not wait for it.
        if has_files and not (record and obstacle(Path(record.file), self.source.folder)):
            lines = with_pointer(lines, self._beside(decision["id"]).name)
        return with_standing(lines, standing, self.style.bullet)

    def _outcome_files(self, task: "WritingTask") -> list[FileChange]:
        record = self.records.get(id := task["decision"]["id"])
        known, files = {one.key: one.file for one in record.outcomes} if record else {}, []
        for outcome in task["outcomes"]:
            file = known.get(MARKED + outcome["id"]) or self._beside(id) / outcome_name(outcome)
            try:
                files.append(FileChange(file, self._encoded(outcome_lines(outcome)), self._present(file)))
            except (Unsafe, OSError) as error:
                self.left[id] = f"{file} cannot be written: {error}"
        return files

    def _present(self, file: Path) -> bytes | None:
        if reason := obstacle(file, self.source.folder):
            raise Unsafe(reason)
        return file.read_bytes() if file.exists() else None

    def _links(self, task: "WritingTask") -> Iterator[Related]:
        file = self.targets[id := task["decision"]["id"]].file
        for link in sorted(task["links"], key=lambda link: link["type"] == "INFORMED"):
            source, type, target = link["source"], link["type"], link["target"]
            if type != "INFORMED" and target == id:
                continue  # The status names a successor, and a proposal is for its own file to state.
            other = target if source == id else source
            relation = Relation.CITES if other == source else Relation.INFORMS
            relation = relation if type == "INFORMED" else Relation.SUPERSEDES
            if relation is Relation.INFORMS and other not in self.records:
                continue  # The other's file says so, once it is written.
            if filed := self.targets.get(other):
                yield Related(relation, filed.label, _address(filed.file, file))
            else:
                yield Related(relation, link["label"], None)

    def _wordings(self, task: "WritingTask", file: Path) -> list[str]:
        """The ways to write a decision's status in a file, best first."""
        word = self.words.word(task["decision"]["status"])
        successors = [self.targets[id] for id in successors_of(task) if id in self.targets]
        if not successors:
            return [word]
        addresses = [_address(one.file, file) for one in successors]
        numbers = [f"ADR-{one.number}" if one.number else quote(one.file.stem) for one in successors]
        ways = [numbers, addresses]
        # Log4brains takes the text of the link for the name of the successor's file.
        texts = (
            [escape_line(one.file.stem, r"[\[\]]") for one in successors] if self.style.header == "list" else numbers
        )
        if file.suffix.lower() in MARKDOWN and all(one.file != file for one in successors):
            ways.insert(0, [f"[{text}]({address})" for text, address in zip(texts, addresses, strict=True)])
        return [f"{word} by {' and '.join(names)}" for names in ways]

    def _changed_files(self) -> Iterator[FileChange]:
        self.statuses = {}
        statuses: dict[Path, dict[str, list[StatusChange]]] = defaultdict(dict)
        edits: dict[Path, WritingTask] = {}
        for task in self.changed:
            record = self.records[id := task["decision"]["id"]]
            file = record.status_places[0].file if record.status_places else Path(record.file)
            # An edit is tried in two ways before another wording is.
            attempt = max(0, self._failures[id] - task["isEdited"])
            wordings = self._wordings(task, file)[attempt : None if task["isRestated"] else 1]
            old = record.metadata.get("status", "")
            if task["isRestated"] and not record.status_places and (old or not self._is_alone(record)):
                self.left[id] = "it has no line that plainly states its status"
            elif not wordings:
                self.left[id] = "with the change, it would not be read as intended"
            else:
                edits[self.edited_file(id)] = task
                if task["isRestated"] and old.lower() != wordings[0].lower():
                    self.statuses[id] = wordings[0]
                    for place in (*record.status_places,) or (None,):
                        changes = statuses[place.file if place else file].setdefault(id, [])
                        changes.append(StatusChange(place, old, wordings[0]))
        for file in dict.fromkeys([*statuses, *edits]):
            try:
                content = before = file.read_bytes() if file.exists() else b""
                if statuses[file]:
                    content = with_statuses(content, self.source.encoding, [*chain(*statuses[file].values())])
                if file in edits:
                    content = with_lines(content, self.source.encoding, partial(self._edited, edits[file]))
                if content != before:
                    self._present(file)
                    yield FileChange(file, content, before if file.exists() else None)
            except (Unsafe, OSError) as error:
                ids = [*statuses[file], *([edits[file]["decision"]["id"]] if file in edits else [])]
                self.left |= dict.fromkeys(ids, str(error))

    def edited_file(self, id: str) -> Path:
        """A record that shares its file, or is not Markdown, has its standing beside its outcomes."""
        record = self.records[id]
        return Path(record.file) if self._is_alone(record) else self._beside(id) / STANDING_FILE

    def _edited(self, task: "WritingTask", lines: list[str]) -> list[str]:
        record = self.records[id := task["decision"]["id"]]
        if task["isEdited"]:
            style = style_in(Path(record.file), self.source.encoding)
            new = self._page(task, style)
            # An outcome that a person wrote into the file is not on the page, and would be lost with the whole of it.
            is_whole = self._failures[id] and all(one.file for one in record.outcomes)
            lines = new if is_whole else patched(lines, self._page(task, style, record), new)
        return self._with_additions(task, lines)

    def _is_alone(self, record: Record) -> bool:
        is_markdown = Path(record.file).suffix.lower() in MARKDOWN
        return is_markdown and sum(other.file == record.file for other in self.reading.records) == 1

    def _verify(self, reading: Reading) -> bool:
        after = {key_of(record): record for record in reading.records}
        written = {record.id: record for record in reading.records if record.id}
        ids = {key_of(record): id for id, record in zip(self.tasks["ids"], self.reading.records, strict=True)}
        new = {str(self.targets[task["decision"]["id"]].file): task for task in self.new}
        ids |= {key_of(record): new[record.file]["decision"]["id"] for record in reading.records if record.file in new}

        def has_status(record: Record, task: "WritingTask") -> bool:
            named = {ids.get(key_of(link.target)) for link in record.links if link.relation is Relation.SUPERSEDED_BY}
            return record.status == task["decision"]["status"] and named == self.targets.keys() & successors_of(task)

        failed = []
        for task in new.values():
            record = written.get(id := task["decision"]["id"])
            if not (record and is_faithful(record, task) and has_status(record, task) and has_additions(record, task)):
                failed.append(id)
                if self._failures[id]:
                    self.left[id] = "its file would not be read back as the same decision"
        # An old record may name a number that no record has. A new record must not become its target.
        mentioned = {
            int(link.target.number)
            for record in reading.records
            for link in record.links
            if record.file not in new and link.target.file in new and link.target.number
            if not (link.relation is Relation.SUPERSEDED_BY and ids.get(key_of(record)) in self.statuses)
        } - self._mentioned
        self._mentioned |= mentioned
        for task in () if failed or mentioned else self.changed:
            record = after.get(key_of(before := self.records[id := task["decision"]["id"]]))
            is_right = record and (has_status(record, task) if task["isRestated"] else record.status == before.status)
            if not (record and is_right and has_additions(record, task) and keeps_the_rest(before, record, task)):
                failed.append(id)
        self._failures.update(failed)
        return not (failed or mentioned)


def _address(target: Path, file: Path) -> str:
    return quote(os.fsencode(Path(os.path.relpath(target, file.parent)).as_posix()))
