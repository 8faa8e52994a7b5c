"""The records that a client has read, and what is said about them in return."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import PurePath

from decisis.model.errors import Invalid, Refusal
from decisis.model.generated.inputs import DecisionInput
from decisis.model.limits import Name, check
from decisis.model.records import AbsentFile, Fault, Outline, Relation


@dataclass(frozen=True)
class Source:
    """A folder, a file or a sheet. RecordsInput in server/graphql/sync.py describes the fields."""

    workspace: str
    name: str
    records: Sequence[tuple[Outline, DecisionInput | Refusal | None]]
    """A Refusal is a decision that failed validation."""
    folder: str | None = None
    is_sheet: bool = False
    is_whole: bool = True
    absent_files: Sequence[AbsentFile] = ()
    has_other_versions: bool = False


@dataclass(eq=False)
class Incoming:
    """A record while it is compared. Its collection, status and mark may come to differ from its outline's."""

    outline: Outline
    decision: DecisionInput | None
    id: str = ""
    links: list[tuple[Relation, "Incoming", int]] = field(default_factory=list)
    is_deleted: bool = False

    def __post_init__(self) -> None:
        self.collection, self.name, self.status = self.outline.collection, self.outline.name, self.outline.status
        self.mark, self.is_asked_for = self.outline.id, self.outline.is_asked_for

    @property
    def is_in_a_log(self) -> bool:
        return self.collection.endswith(PurePath(self.outline.file).name)


@dataclass
class Remarks:
    warnings: list[str] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)

    def warn(self, record: Incoming, message: str, line: int | None = None) -> None:
        if record.is_asked_for:
            self.warnings.append(f"{record.outline.file}, line {line or record.outline.line}: {message}.")

    def refuse(self, record: Incoming, message: str, line: int | None = None) -> None:
        if record.is_asked_for:
            self.faults.append(Fault(line or record.outline.line, message, record.outline.file))


def incoming(source: Source, remarks: Remarks) -> list[Incoming]:
    check(Name, source.workspace, "input", "workspace")
    records = [Incoming(outline, None if isinstance(given, Refusal) else given) for outline, given in source.records]
    for index, (record, (outline, given)) in enumerate(zip(records, source.records, strict=True)):
        for fault in given.faults if isinstance(given, Refusal) else ():
            remarks.refuse(record, str(fault))
        for link in outline.links:
            if not 0 <= link.target < len(records) or link.target == index:
                raise Invalid.of_field(["input", "records", index, "links"], "must lead to other records of the list")
            record.links.append((link.relation, records[link.target], link.line))
    return records
