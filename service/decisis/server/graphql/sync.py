"""The operations that keep decisions and the records in files in step."""

from datetime import datetime
from typing import Annotated

import strawberry
from strawberry import ID
from strawberry.scalars import JSON

from decisis.core.secrets.requests import screen, screen_each
from decisis.core.sync import appending, importing, writing_back
from decisis.core.sync.secrets import refuse_secrets
from decisis.core.sync.source import Source
from decisis.model.enums import EdgeType, Result, Role, Status
from decisis.model.errors import Refusal
from decisis.model.generated import inputs as checked
from decisis.model.limits import LIST_ITEMS, check_count
from decisis.model.records import STANDING_FIELDS, AbsentFile, Outline, Relation
from decisis.server.graphql.context import Info, ObjectType
from decisis.server.graphql.decisions import plan_or_refusal
from decisis.server.graphql.generated import DecisionInput
from decisis.server.graphql.nodes import Decision
from decisis.server.graphql.payloads import Payload, mutation, result
from decisis.server.graphql.scalars import Author, about, described, given, optional

strawberry.enum(Relation, name="RecordRelation", description="What a record says of another.")
strawberry.enum(
    importing.Step,
    name="SyncStep",
    description="What a sync does with a record. SKIP: its decision was deleted. IGNORE: it only serves for links.",
)


@strawberry.input(description="A link that a record states.")
class RecordLinkInput:
    relation: Relation = described("What the record says of the other.")
    target: int = described("The other record's position in the list, from 0.")
    line: int = described("Where it says so.", default=1)


@strawberry.input(description="An outcome that a record, or a file beside it, states.")
class RecordOutcomeInput:
    key: str = described("Its key in `said`: `id:` and its id if the file holds that, or else any that stays the same.")
    created_at: datetime = described("When it happened.")
    result: Result | None = optional("Its verdict.")
    notes: str = described("What happened.", default="")


@strawberry.input(description="What a file states about one decision.")
class RecordInput:
    file: str = described("The path that messages show.")
    source: str = described("Its path from the folder that is read.")
    collection: str = described("The name of its folder, log or sheet, which is the same in every clone.")
    name: str = described("Its file's name, or its row's id or title. This is unique in the collection.")
    label: str = described("Its title.")
    said: JSON = described("The digests of its values, as `digests`, `options`, `reasons` and `outcomes`.")
    line: int = described("Where it begins.", default=1)
    number: str | None = optional("The team's number for it.")
    id: ID | None = optional("The decision's id, if the file holds it.")
    status: Status = described("The status that it states.", default=Status.ACTIVE)
    status_text: str | None = optional("That status, as it is written.")
    date: str | None = optional("The date that it states, or else that of its first commit, in ISO 8601.")
    links: list[RecordLinkInput] = described("What it says of other records.", default_factory=list)
    is_asked_for: bool = described("False for a record that is given only for its links.", default=True)
    standing: JSON | None = optional(f"Any of {', '.join(sorted(STANDING_FIELDS))}.")
    outcomes: list[RecordOutcomeInput] = described("Send them with `decision`.", default_factory=list)
    decision: DecisionInput | None = optional("Its texts, options and outcome. Send it once `needsText` asks for it.")


@strawberry.input(description="A file that git knows of, and that is not in the folder.")
class AbsentFileInput:
    path: str = described("Its path from the repository's root.")
    branch: str | None = optional("Another branch that has it. With none, it was removed from this one.")


@strawberry.input(description="The records of a folder, a file or a sheet.")
class RecordsInput:
    workspace: str = described("The workspace of their decisions.")
    name: str = described("What messages call the source.")
    records: list[RecordInput] = described("The records.")
    folder: str | None = optional("The collection of the folder, if a whole folder was read.")
    is_sheet: bool = described("Whether they are the rows of a spreadsheet.", default=False)
    is_whole: bool = described("False if other records of the source come in another request.", default=True)
    absent_files: list[AbsentFileInput] = described(
        "What git knows of records that are not here.", default_factory=list
    )
    has_other_versions: bool = described("Whether a missing record could be on a branch or in a clone.", default=False)


@strawberry.input(description="A decision whose file is made or changed.")
class WrittenInput:
    id: str = described("The decision's id.")
    revision: int = described("The revision that the file shows. If it has changed since, this is a CONFLICT.")


@strawberry.type(description="What becomes of one record.")
class RecordReport(ObjectType):
    id: ID = described("The id of its decision.")
    step: importing.Step = described("What is done with it.")
    status: Status = described("The status that the files give it.")
    successors: list[ID] = described("The decisions that supersede it, by the files.")
    needs_text: bool = described("If true, its step waits for a request that has its `decision`.")


@strawberry.type(description="An error in a record, for which nothing is imported.")
class RecordFault(ObjectType):
    file: str = described("Its file.")
    line: int = described("Its line.")
    message: str = described("The cause and the way out.")


@strawberry.type(description="Something in which the files and the store differ.")
class Difference(ObjectType):
    side: str = described("Where the change was made: `files` or `decisis`.")
    id: ID = described("The decision's id.")
    file: str | None = described("Its file, if it has one.")
    message: str = described("What differs.")
    remedy: str = described("What to do about it.")


@strawberry.type(description="What a sync did, or would do.")
class SyncReport(ObjectType):
    records: list[RecordReport] = described("One for each record, in the order given.")
    supersessions: int = described("How many supersessions are added.")
    links: int = described("How many other links are added.")
    unlinked: int = described("How many links are removed.")
    warnings: list[str] = described("What is left out or in doubt.")
    faults: list[RecordFault] = described("What would make the sync refuse.")
    differences: list[Difference] = described("Empty unless `bothWays` was given.")
    refiled: int = described("How many decisions are noted as having lost their record.")


@strawberry.type(description="Records that were synced.")
class SyncPayload(Payload):
    report: importing.Report | None = result("What was done.", SyncReport)


@strawberry.type(description="Files that were noted.")
class WrittenPayload(Payload): ...


@strawberry.type(description="An edge that a file can state.")
class RecordLink(ObjectType):
    source: ID = described("Where it starts.")
    type: EdgeType = described("INFORMED, SUPERSEDES or WOULD_SUPERSEDE.")
    target: ID = described("Where it ends.")
    label: str = described("The label of the end that is not the task's decision.")


@strawberry.type(description="An outcome whose file is missing or out of date.")
class OutcomeToWrite(ObjectType):
    id: ID = described("Its id.")
    result: Result | None = described("Its verdict.")
    notes: str = described("What happened.")
    created_at: datetime = described("When.")


@strawberry.type(description="A record to make, or to bring up to date.")
class WritingTask(ObjectType):
    decision: Decision = described("The decision.")
    links: list[RecordLink] = described("Its links, in both directions.")
    outcomes: list[OutcomeToWrite] = described("The outcomes to write. A proposer's are never among them.")
    is_restated: bool = described("Whether its file states another status.")
    is_edited: bool = described("Whether Decisis wrote its file, and its text has been edited since.")
    obstacle: str | None = described("Why its file has to be left alone.")


@strawberry.type(description="A record that used to be in the folder.")
class AbsentRecord(ObjectType):
    id: ID = described("Its decision's id.")
    name: str = described("The name that it had.")
    number: str | None = described("The number that it had, which no other record should get.")


@strawberry.type(description="What the files lack.")
class WritingTasks(ObjectType):
    ids: list[ID] = described("The decision of each record, in the order given.")
    files: list[WritingTask] = described("The decisions that need a file, oldest first.")
    changes: list[WritingTask] = described("The decisions whose files are behind.")
    is_imported: bool = described("Whether recordsSync would do nothing.")
    absent: list[AbsentRecord] = described("The records that are gone.")
    warnings: list[str] = described("What is left alone, and why.")


@strawberry.type(description="What appending one decision of a list would do.")
class LineReport(ObjectType):
    step: importing.Step = described("ADD if it is new. IGNORE if it has faults.")
    deleted: list[ID] = described("The deleted ids among its own and those that it names. Leave out links to them.")
    missing: list[ID] = described("The ids that it names, and that have to be logged before it.")
    faults: list[str] = described("Why it cannot be appended.")
    warning: str | None = described("What is left out, and why.")


Records = Annotated[RecordsInput, about("The records as they are.")]
Planned = Annotated[RecordsInput, about("The records as they will be, with the metadata of those that are written.")]
Written = Annotated[list[WrittenInput], about("The decisions that are written.")]


@strawberry.type
class SyncQueries:
    @strawberry.field(description="What appending a list of decisions would do.", graphql_type=list[LineReport])
    async def list_compare(
        self, info: Info, inputs: Annotated[list[DecisionInput], about("Up to 200 decisions.")]
    ) -> list[appending.LineReport]:
        check_count(inputs, LIST_ITEMS, "inputs")
        return await appending.compare_list(
            info.context.database, list(map(plan_or_refusal, await screen_each(inputs, "inputs")))
        )

    @strawberry.field(description="What recordsSync would do. It writes nothing.", graphql_type=SyncReport)
    async def records_compare(
        self,
        info: Info,
        input: Records,
        both_ways: Annotated[bool, about("Also list every difference, whichever side made it.")] = False,
    ) -> importing.Report:
        return await importing.compare_records(
            info.context.database, await _screened_source(input), both_ways=both_ways
        )

    @strawberry.field(description="What a folder of records lacks.", graphql_type=WritingTasks)
    async def records_to_write(
        self,
        info: Info,
        input: Records,
        ids: Annotated[list[ID] | None, about("Only these decisions. By default, all but open proposals.")] = None,
        skipped: Annotated[list[str] | None, about("The names of the files that were not read as records.")] = None,
        again: Annotated[bool, about("False leaves out each record and status that was written before.")] = True,
    ) -> writing_back.Tasks:
        tasks = await writing_back.tasks_for(
            info.context.database, await _screened_source(input), ids or [], skipped or [], again=again
        )
        await refuse_secrets(info.context.database, tasks)
        return tasks

    @strawberry.field(description="The decisions whose new status would change how a linked record is imported.")
    async def records_side_effects(self, info: Info, input: Records, planned: Planned, written: Written) -> list[str]:
        revisions = {one.id: one.revision for one in written}
        return await writing_back.with_side_effects(
            info.context.database, await _screened_source(input), await _screened_source(planned), revisions
        )


@strawberry.type
class SyncMutations:
    @mutation(Role.WRITE, "Match records to decisions, and take over what their files changed. It erases nothing.")
    async def records_sync(self, info: Info, input: Records, author: Author = None) -> SyncPayload:
        return SyncPayload(report=await importing.sync_records(info.context.database, _source(input), author))

    @mutation(Role.WRITE, "Note what the files of recordsToWrite will say, so that syncing them changes nothing.")
    async def records_written(
        self, info: Info, input: Records, planned: Planned, written: Written, author: Author = None
    ) -> WrittenPayload:
        revisions = {one.id: one.revision for one in written}
        await writing_back.note_written(info.context.database, _source(input), _source(planned), revisions, author)
        return WrittenPayload()


async def _screened_source(input: RecordsInput) -> Source:
    """A query compares what a mutation would store."""
    screened = (await screen({"input": input}))["input"]
    assert isinstance(screened, RecordsInput)
    return _source(screened)


def _source(input: RecordsInput) -> Source:
    records = []
    for index, record in enumerate(input.records):
        outline = Outline.parse({k: v for k, v in given(record).items() if k != "decision"}, "input", "records", index)
        records.append((outline, _decision(record.decision) if record.decision else None))
    absent = [AbsentFile.parse(given(one), "input", "absentFiles") for one in input.absent_files]
    kind = input.folder or None, input.is_sheet, input.is_whole
    return Source(input.workspace, input.name, records, *kind, absent, input.has_other_versions)


def _decision(input: DecisionInput) -> checked.DecisionInput | Refusal:
    try:
        return checked.DecisionInput.parse(given(input))
    except Refusal as refusal:
        return refusal
