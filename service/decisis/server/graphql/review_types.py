"""The types of a review."""

import asyncio
from typing import Annotated

import strawberry
from strawberry import Parent

from decisis.core.decisions.concerns import concerns_of
from decisis.core.graph import nodes as model
from decisis.core.graph.lookup import current_of
from decisis.core.review import findings, wording
from decisis.core.review import review as reviews
from decisis.core.review.shown import keep_shown
from decisis.model.enums import FindingKind
from decisis.model.errors import Invalid
from decisis.server.graphql.context import Info, ObjectType
from decisis.server.graphql.nodes import Decision, Node
from decisis.server.graphql.scalars import about, described
from decisis.server.graphql.search import Passage


@strawberry.input(description="A change to a repository, as git prints it.")
class ChangeInput:
    patch: str = strawberry.field(description="A unified diff.")
    messages: list[str] | None = strawberry.field(description="Its commit messages.", default=None)
    commits: list[str | None] | None = strawberry.field(
        description="The hash of each message's commit, or null for one that is still being made.", default=None
    )


@strawberry.type(
    description="A place in a change that brought up a finding. Without a path or a dependency, it is a commit message."
)
class FindingSource(ObjectType):
    path: str | None = described("The file.")
    line: int | None = described("The line in the file as it is after the change.")
    dependency: str | None = described("The package that this line adds.")
    commit: str | None = described("The hash of the message's commit, if it was given.")


@strawberry.type(description="A fact about an earlier decision that bears on a proposal, on files or on a change.")
class Finding(ObjectType):
    kind: FindingKind = described("What the record says.")
    node: Node = described("The earlier decision, or with `withNotes` a failed task or a deviation.")
    reason: str | None = described(
        "The lesson of its failure, or why it or the option was turned down or replaced, if that was recorded."
    )
    is_warning: bool = described("The proposal all but repeats what failed, was rejected or was replaced.")
    is_strong: bool = described("It is surely on the same question, so it is worth telling somebody who did not ask.")
    paths: list[str] = described("The given files that the decision governs.")
    key: str = described("The same in every review that finds this fact, so that a program can tell it only once.")
    is_acknowledged: bool = described("A `Decision:` trailer in one of the change's messages names the decision.")
    sources: list[FindingSource] = described("The places in the change that brought it up.")

    @strawberry.field(
        description="The earlier decision. With `withNotes`, select `node` instead.", graphql_type=Decision
    )
    @staticmethod
    def decision(finding: Parent[findings.Finding]) -> model.Node:
        if finding.is_on_note:
            raise Invalid("This finding is about a note. With withNotes, select node in place of decision.")
        return finding.node

    @strawberry.field(description="The finding in plain sentences, as every front end shows it.")
    @staticmethod
    async def description(finding: Parent[findings.Finding], info: Info) -> str:
        load = info.context.load
        current, concerns = await asyncio.gather(load(current_of, finding.node), load(concerns_of, finding.node))
        return wording.describe(finding, current, concerns)

    @strawberry.field(description="Its sources in words. Null if it has none.")
    @staticmethod
    def origin(finding: Parent[findings.Finding]) -> str | None:
        return wording.origin(finding)

    @strawberry.field(
        description="The part of its text that bears on the proposal. Null if only its paths matched.",
        graphql_type=Passage | None,
    )
    @staticmethod
    def passage(finding: Parent[findings.Finding]) -> findings.Finding | None:
        return finding if finding.passage else None


@strawberry.type(description="What a review found and no commit acknowledges, also past `first`.")
class OpenFindings(ObjectType):
    warning: int = described("How many warnings.")
    governed: int = described("How many decisions that govern the files.")


@strawberry.type(description="What earlier decisions say about something that is about to be done.")
class Review(ObjectType):
    @strawberry.field(
        description="The policy that a decision names, then warnings, then what a change repeats, then the decisions "
        "that govern the files, failed and specific ones first, and then the others. Acknowledged findings come last.",
        graphql_type=list[Finding],
        name="findings",
    )
    @staticmethod
    async def listed(
        review: Parent[reviews.Review],
        info: Info,
        with_notes: Annotated[bool, about("Also failed tasks and deviations, which have no `decision`.")] = False,
    ) -> list[findings.Finding]:
        shown = review.findings if with_notes else review.on_decisions
        if review.for_author_of:
            await keep_shown(info.context.database, review.for_author_of, shown)
        return shown

    more: int = described("How many more were found than `first`. A higher `first` may find yet others by meaning.")
    unindexed: int = described("How many nodes the review could not see as they are now, as during an import.")
    open: OpenFindings = described("The counts by which a check fails.")
    is_complete: bool = described("False if a part of the input or of the store was not looked at.")
    is_sampled: bool = described("The change was too large to be read whole.")
    notes: list[str] = described("A sentence on each part that was not looked at.")
    gaps: list[str] = described("The notes by which a check fails, which are all but that on sampling.")
    dependencies: list[str] = described("The packages that the change adds to its manifests.")
    summary: str | None = described("What to say in place of the findings if there are none, and otherwise null.")
