"""The review of a proposal, files or a change, and of a decision that has been logged."""

from typing import Annotated

import strawberry
from strawberry import ID

from decisis.core.review import review as reviews
from decisis.core.review.change import Patch
from decisis.server.graphql.context import Info
from decisis.server.graphql.review_types import ChangeInput, Review
from decisis.server.graphql.scalars import Workspaces, about


@strawberry.type
class ReviewQueries:
    @strawberry.field(
        description="What earlier decisions say about something that is about to be done. "
        "Give a proposal, paths, a change, packages or several of them.",
        graphql_type=Review,
    )
    async def review(
        self,
        info: Info,
        proposal: Annotated[str | None, about("What is about to be done, in plain words.")] = None,
        paths: Annotated[list[str] | None, about("The files that are about to change.")] = None,
        change: Annotated[ChangeInput | None, about("A change that has been made to a repository.")] = None,
        workspaces: Workspaces = None,
        first: Annotated[int, about("How many findings at most, from 1 to 100.")] = reviews.FINDINGS,
        answered: Annotated[
            list[ID] | None, about("Decisions that the proposal cites or replaces, and so need not be told of.")
        ] = None,
        packages: Annotated[
            list[str] | None, about("Dependencies that are about to be added, by name and without a version.")
        ] = None,
        seconds: Annotated[
            float | None, about("After about this long, from 1 to 24, what is left of a text or a change is a gap.")
        ] = None,
        subjects: Annotated[
            list[str] | None, about("Whom or what the proposal is about. Decisions on the same come first.")
        ] = None,
    ) -> reviews.Review:
        patch = Patch(change.patch, change.messages or (), change.commits or ()) if change else None
        search, known = info.context.services.search, list(map(str, answered or ()))
        return await reviews.review(
            search, info.context.database, proposal, paths, workspaces, first, patch, known, packages, seconds, subjects
        )

    @strawberry.field(
        description="What earlier decisions said about a stored one when it was made, or null if no decision has "
        "this id. An open proposal is reviewed as things are now.",
        graphql_type=Review | None,
    )
    async def decision_review(
        self, info: Info, id: Annotated[ID, about("The decision's id.")]
    ) -> reviews.Review | None:
        return await reviews.review_stored(info.context.services.search, info.context.database, id)
