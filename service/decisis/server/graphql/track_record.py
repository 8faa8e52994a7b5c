"""How decisions have turned out."""

from typing import Annotated

import strawberry

from decisis.core.decisions import track_record
from decisis.core.graph import listing
from decisis.server.graphql.context import Info, ObjectType
from decisis.server.graphql.generated import NodeFilter
from decisis.server.graphql.scalars import Workspaces, about, described, given


@strawberry.type(description="One number in the outcomes' metrics. Each decision counts once, with its latest value.")
class MetricTotal(ObjectType):
    name: str = described("Its key. Nested keys are joined with dots, and metrics that are one number are `value`.")
    total: float = described("The sum over the decisions.")
    mean: float = described("The total divided by the number of decisions.")
    decisions: int = described("How many decisions report it.")


@strawberry.type(description="Decisions, counted by their outcome.")
class Tally(ObjectType):
    name: str | None = described("What they have in common.")
    decisions: int = described("All of them.")
    judged: int = described("The successful, the partial and the failed.")
    successful: int = described("Those that succeeded.")
    partial: int = described("Those that partly did.")
    failed: int = described("Those that failed.")
    pending: int = described("Those that wait for an outcome.")
    unknown: int = described("Those whose outcome is not known.")
    reported: int = described("Those of the pending for which only a proposer has recorded a result.")
    success_rate: float | None = described("The successful among the judged. Null if none is judged.")
    mean_confidence: float | None = described("Among the judged that state a confidence.")
    metrics: list[MetricTotal] = described("For a policy and its parts, the 100 most reported. Otherwise empty.")
    exceptions: "Tally | None" = described("For a policy, the exceptions to it. Otherwise null.")
    others: "Tally | None" = described("For a policy, the decisions that are no exception. Otherwise null.")


@strawberry.type(description="How decisions have turned out. Proposed and rejected ones are left out.")
class TrackRecord(ObjectType):
    overall: Tally = described("All of them.")
    exceptions: Tally = described("Those that depart from the usual policy.")
    unanswered: Tally = described("Those that have an unanswered warning.")
    by_domain: list[Tally] = described("The largest 100, in lower case.")
    by_policy: list[Tally] = described("The largest 100, in any letter case, each under its most common spelling.")
    by_exception_type: list[Tally] = described("The largest 100.")
    by_confidence: list[Tally] = described("The judged that state a confidence, in bands of a tenth, lowest first.")


@strawberry.type
class TrackRecordQueries:
    @strawberry.field(description="How decisions have turned out.", graphql_type=TrackRecord)
    async def track_record(
        self,
        info: Info,
        workspaces: Workspaces = None,
        filter: Annotated[NodeFilter | None, about("Which decisions. By default, all.")] = None,
    ) -> track_record.TrackRecord:
        wanted = listing.NodeFilter.parse(given(filter), "filter")
        return await track_record.track_record(info.context.database, workspaces, wanted)
