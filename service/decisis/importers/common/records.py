"""The result of reading ADRs or a spreadsheet. Unlike JSON Lines, these sources change and are imported again."""

from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from pathlib import Path

from decisis.client.repository import Checkout, repository_root
from decisis.importers.common.history import Versions, other_versions
from decisis.importers.common.status import read_status
from decisis.model.enums import Result
from decisis.model.records import Contents, Fault, Relation
from decisis.model.vocabulary import fold

_GENERIC_FOLDER_WORDS = set(
    "adr adrs arch architecture architectural decision decisions design doc docs documentation log record records".split()  # noqa: E501, SIM905
)


@dataclass(frozen=True)
class Link:
    relation: Relation
    target: "Record"
    line: int


@dataclass(frozen=True)
class Place:
    """Where a value is written. The columns are a slice of the line as `read_lines` returns it."""

    file: Path
    line: int
    """Counted from 1."""
    start: int
    end: int


@dataclass(frozen=True)
class Outcome:
    result: Result | None
    notes: str
    at: datetime
    key: str = ""
    """Tells it from the record's other outcomes, and stays when its notes are edited."""
    file: Path | None = None
    """Set if it has one of its own."""


@dataclass(eq=False)
class Record:
    file: str
    """The path that messages show."""
    line: int
    collection: str = ""
    """The name of its folder or sheet, which is the same in every clone of the repository."""
    name: str = ""
    """Its file's name, or its row's id or title. This is unique in the collection."""
    number: str | None = None
    """The team's number for it, which survives a renaming."""
    fields: dict[str, str | list[str]] = field(default_factory=dict)
    """The fields of DecisionInput that an update can change. Only here may `status` be SUPERSEDED."""
    metadata: dict[str, str] = field(default_factory=dict)
    author: str | None = None
    date: str | None = None
    inferred_date: str | None = None
    """For a record that states no date. It may differ between clones, so it only dates a new record."""
    created_at: str | None = None
    """The instant on its date, if the file has that."""
    chosen: str | None = None
    also_chosen: list[str] = field(default_factory=list)
    rejected: list[str] = field(default_factory=list)
    reasons: dict[str, str] = field(default_factory=dict)
    """Why an option was chosen or rejected, for those of which the source says so."""
    outcome: str = "UNKNOWN"
    outcome_notes: str | None = None
    outcomes: list[Outcome] = field(default_factory=list)
    """Those that have a date, unlike the one in a row of a sheet."""
    standing: dict[str, str | int] = field(default_factory=dict)
    links: list[Link] = field(default_factory=list)
    status_places: list[Place] = field(default_factory=list)
    """The status word, such as `Accepted`, in each place that states it, with the most trusted first.

    This is empty if the status is unclear, is not stated, or comes from a folder's name or the title.
    """
    id: str | None = None
    """The decision's id, which only a file that Decisis wrote holds."""
    is_asked_for: bool = True
    """False for the neighbours of a single file, which are read only for their links."""

    @property
    def label(self) -> str:
        return str(self.fields["label"])

    @property
    def status(self) -> str:
        return str(self.fields["status"])

    @property
    def contents(self) -> Contents:
        return Contents.of(
            self.fields, ((text, None, is_chosen, self.reasons.get(text)) for text, is_chosen in self.options.items())
        )

    @property
    def options(self) -> dict[str, bool]:
        """Maps each option to whether it was chosen."""
        chosen = dict.fromkeys([self.chosen, *self.also_chosen], True) if self.chosen else {}
        return chosen | {text: False for text in self.rejected if text not in chosen}


@dataclass
class Reading:
    name: str
    folder: str | None = None
    """The collection of the folder, if a whole one was read."""
    records: list[Record] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    skipped_files: dict[str, str] = field(default_factory=dict)
    """Maps each skipped file to the reason."""
    columns: dict[str, str] = field(default_factory=dict)
    """Maps each of a sheet's columns to the field that it fills."""

    @cached_property
    def versions(self) -> Versions:
        return other_versions(Path(self.name))

    def warn(self, record: Record, message: str, line: int | None = None, file: Path | None = None) -> None:
        warning = f"{file or record.file}, line {line or record.line}: {message}."
        if record.is_asked_for and warning not in self.warnings[-20:]:
            self.warnings.append(warning)

    def refuse(self, record: Record, message: str, line: int | None = None, file: Path | None = None) -> None:
        if record.is_asked_for:
            self.faults.append(Fault(line or record.line, message, str(file or record.file)))

    def set_status(self, record: Record, written: str, line: int) -> None:
        """A record without a status is active. One whose status is not understood counts as proposed."""
        stated = read_status(written or "accepted")
        if stated.status is None:
            self.warn(record, f"the status {written[:60]!r} {stated.doubt}, so the record counts as proposed", line)
        record.fields["status"] = stated.status or "PROPOSED"
        if written:
            record.metadata["status"] = written


def collection_name(folder: Path) -> str:
    """Returns the folder's path, starting at its repository or else at the nearest folder with a distinctive name."""
    folder = folder.resolve()
    if root := repository_root(folder):
        return (Checkout.at(root).name / folder.relative_to(root)).as_posix()
    upwards = [folder, *folder.parents]
    root = next((one for one in upwards if not set(fold(one.name).split()) <= _GENERIC_FOLDER_WORDS), folder)
    return folder.relative_to(root.parent).as_posix()
