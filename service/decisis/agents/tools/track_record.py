"""The track_record tool."""

from pydantic import Field

from decisis.agents.tools.formatting import inline, lines
from decisis.agents.tools.parameters import Date, Parameters, SearchWorkspace, Texts
from decisis.agents.tools.tool import Caller, Reply, reads, workspaces_to_search
from decisis.client import operations
from decisis.client.track_record import lines_of
from decisis.model.defaults import without_none

_GROUPS = 10


class TrackRecord(Parameters):
    policy: str | None = Field(None, description="As given in policyApplied")
    subject: str | None = Field(None, description="Such as customer:acme")
    domain: str | None = None
    tags: Texts | None = None
    since: Date | None = Field(None, description="ISO date")
    workspace: SearchWorkspace = None


@reads
async def track_record(caller: Caller, given: TrackRecord) -> Reply:
    """How decisions have turned out, with each policy's exceptions and their metrics apart from the rest. Ask before
    you make an exception."""
    wanted = without_none(
        subject=given.subject,
        policyApplied=given.policy,
        domains=given.domain and [given.domain],
        tags=given.tags,
        since=given.since,
    )
    answer = await caller.ask(operations.TRACK_RECORD, workspaces=workspaces_to_search(given.workspace), filter=wanted)
    record = answer["trackRecord"]
    return Reply(lines(*(f"{'  ' * depth}- {inline(line)}" for depth, line in lines_of(record, _GROUPS))), record)
