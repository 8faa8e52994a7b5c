"""Notes and learnings as they are read, and the operations on learnings."""

from typing import Annotated

import strawberry
from strawberry import ID, Parent

from decisis.core.graph import nodes as model
from decisis.core.graph.pagination import Page
from decisis.core.learnings import consolidator, listing, topics, votes
from decisis.core.learnings.confidence import faded_confidence
from decisis.core.learnings.corrections import detach
from decisis.core.learnings.evidence import notes_on
from decisis.model.enums import EdgeType, Role
from decisis.model.generated import inputs as checked
from decisis.model.limits import PageSize, check
from decisis.server.graphql import generated
from decisis.server.graphql.context import Info, ObjectType
from decisis.server.graphql.generated import LearningFilter
from decisis.server.graphql.nodes import Decision, Node, PageInfo
from decisis.server.graphql.payloads import Payload, mutation, result
from decisis.server.graphql.scalars import After, Author, First, Workspaces, about, described, given

# Well within the time that a request may take.
_WAIT_SECONDS = 15


@strawberry.type(description="Each author's latest vote, of up to 200 authors.")
class Votes(ObjectType):
    useful: int = described("How many found it useful.")
    not_useful: int = described("How many did not.")


@strawberry.type
class Voted(Node):
    @strawberry.field(description="The votes on it now, and on the notes that support it.", graphql_type=Votes)
    @staticmethod
    async def votes(node: Parent[model.Node], info: Info) -> votes.Tally:
        return await info.context.load(votes.tallies_of, node)


@strawberry.type(description="Something that was noticed.")
class Observation(generated.ObservationFields, Voted): ...


@strawberry.type(description="Something that was done.")
class Action(generated.ActionFields, Voted): ...


@strawberry.type(description="What notes agree on. Its tags and category are theirs.")
class Learning(generated.LearningFields, Voted):
    @strawberry.field(description="From 0 to 1. It follows from its notes, and fades without new ones.")  # type: ignore[misc]
    @staticmethod
    def confidence(node: Parent[model.LearningNode]) -> float | None:
        return faded_confidence(node)

    @strawberry.field(description="The notes that support it, newest first.", graphql_type=list[Node])
    @staticmethod
    async def evidence(node: Parent[model.Node], info: Info, first: First = 50) -> list[model.Node]:
        return await info.context.load(notes_on, node, EdgeType.INFORMED, check(PageSize, first, "first"))

    @strawberry.field(description="The notes that speak against it, newest first.", graphql_type=list[Node])
    @staticmethod
    async def disputed_by(node: Parent[model.LearningNode], info: Info, first: First = 50) -> list[model.Node]:
        check(PageSize, first, "first")
        return await info.context.load(notes_on, node, EdgeType.CONTRADICTS, first) if node.disputed else []


@strawberry.type(description="A page of learnings.")
class LearningPage(ObjectType):
    items: list[Learning] = described("The learnings.", name="nodes")
    page_info: PageInfo = described("How to go on.")


@strawberry.type
class Served(ObjectType):
    score: float = described("Orders its list, and means nothing outside this answer.")
    similarity: float = described("The cosine of the topic and the nearest wording of it, from 0 to 1.")


@strawberry.type(description="A learning that bears on a topic.")
class ServedLearning(Served):
    node: Learning = described("The learning.", name="learning")


@strawberry.type(description="A note that bears on a topic, and is in no learning.")
class ServedNote(Served):
    node: Node = described("The note.", name="note")
    contradicts: list[Node] = described("The older notes that it is at odds with, newest first.")


@strawberry.type(description="What is known of a topic.")
class TopicContext(ObjectType):
    learnings: list[ServedLearning] = described("Best first.")
    notes: list[ServedNote] = described("Best first, in the room that the learnings leave.")
    unindexed: int = described("How many nodes the search could not see as they are now.")
    below_confidence: int = described("How many learnings on the topic `minConfidence` left out.")
    decisions: list[Decision] = described(
        "Up to `first` standing decisions whose paths overlap `filePatterns`, the most specific first."
    )
    more_decisions: int = described("How many more such decisions there are.")


@strawberry.type(description="Where consolidation stands.")
class Consolidation(ObjectType):
    waiting: int = described("How many notes wait for it. They are stored, and served as notes.")
    activity: str | None = described("What this process is doing to get its model ready.")
    blocked_by: str | None = described("Why it cannot go on, and the way out.")


@strawberry.type(description="Consolidation that was asked for.")
class ConsolidatePayload(Payload):
    consolidation: consolidator.Consolidation | None = result("Where it stands afterwards.", Consolidation)


@strawberry.type(description="A learning that was changed.")
class LearningPayload(Payload):
    learning: model.Node | None = result("The learning as it is stored.", Learning)


@strawberry.type
class LearningQueries:
    @strawberry.field(
        description="The best learnings for a topic, then the relevant notes that are in none. "
        "How each was ranked is remembered, for a vote that may follow.",
        graphql_type=TopicContext,
    )
    async def context(
        self,
        info: Info,
        topic: Annotated[str, about("The task or subject, in plain words.")],
        tags: Annotated[list[str] | None, about("Those with these tags rank higher.")] = None,
        file_patterns: Annotated[list[str] | None, about("Globs. Those that name such a path rank higher.")] = None,
        min_confidence: Annotated[
            float, about("Leave out the learnings below this. Age alone takes none below 0.3.")
        ] = 0.3,
        workspaces: Workspaces = None,
        author: Annotated[str | None, about("Who asks, and may vote afterwards.")] = None,
        first: Annotated[int, about("How many learnings and notes together, from 1 to 100.")] = 10,
    ) -> topics.TopicContext:
        asked = {"topic": topic, "tags": tags, "file_patterns": file_patterns, "min_confidence": min_confidence}
        asked |= {"workspaces": workspaces, "author": author, "first": first}
        return await info.context.services.topics.context(
            info.context.database, topics.Topic.parse(asked), may_vote=info.context.principal.has(Role.PROPOSE)
        )

    @strawberry.field(description="The learnings that pass a filter, newest first.", graphql_type=LearningPage)
    async def learnings(
        self,
        info: Info,
        filter: Annotated[LearningFilter | None, about("Which learnings. By default, all active ones.")] = None,
        first: First = 50,
        after: After = None,
    ) -> Page[model.Node]:
        wanted = checked.LearningFilter.parse(given(filter), "filter")
        return await listing.list_learnings(info.context.database, wanted, first, after)


@strawberry.type
class LearningMutations:
    @mutation(Role.PROPOSE, "Consolidate now, for up to 15 s. Repeat it while notes wait and nothing blocks.")
    async def learning_consolidate(self, info: Info, workspaces: Workspaces = None) -> ConsolidatePayload:
        state = await info.context.services.consolidator.consolidate(info.context.database, workspaces, _WAIT_SECONDS)
        return ConsolidatePayload(consolidation=state)

    @mutation(Role.WRITE, "Take a note out of a learning's evidence, or out of its dispute, for good.")
    async def learning_detach(
        self,
        info: Info,
        learning: Annotated[ID, about("The learning's id.")],
        note: Annotated[ID, about("The note's id.")],
        author: Author = None,
    ) -> LearningPayload:
        return LearningPayload(learning=await detach(info.context.database, learning, note, author))
