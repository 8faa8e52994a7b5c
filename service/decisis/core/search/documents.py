"""A node together with its options and outcomes, which are searched as part of it."""

from collections.abc import Collection
from dataclasses import dataclass, field

from decisis.core.graph.nodes import Node
from decisis.store import Runner

MOST_PARTS = 1_000
_WHOLE = 2**31 - 1


@dataclass(frozen=True)
class Document:
    node: Node
    options: list[Node] = field(default_factory=list)
    outcomes: list[Node] = field(default_factory=list)
    text_hashes: list[str] = field(default_factory=list)
    """For each of its stored entries, the hash of the text that was embedded."""
    is_waiting: bool = True

    @property
    def length(self) -> int:
        """Roughly, in characters."""
        nodes = [self.node, *self.options, *self.outcomes]
        return sum(len(str(text or "")) for node in nodes for text in (node.content, node.context, node.rationale))

    @property
    def version(self) -> dict[str, int]:
        """A change to an option or an outcome gives the decision no new revision, so it is counted apart."""
        return {"revision": self.node.revision, "partsVersion": self.node.properties.get("partsVersion", 0)}


async def read_documents(
    runner: Runner, ids: Collection[str], generation: int, text_limit: int = _WHOLE
) -> list[Document]:
    """In the order of the ids. An unknown id is left out."""
    [row] = await runner.read(
        "search/documents", ids=list(ids), generation=generation, partLimit=MOST_PARTS, textLimit=text_limit
    )
    return [
        Document(
            Node(found["node"]),
            [Node(part) for part in found["parts"] if part["isOption"]],
            [Node(part) for part in found["parts"] if not part["isOption"]],
            found["textHashes"],
            found["isWaiting"],
        )
        for found in row["documents"]
    ]
