"""A node's edges as seen from that node, and its timeline."""

from dataclasses import dataclass

from decisis.client.results import Named, NamedEdge, Neighbours, PageNode
from decisis.model.enums import EDGE_VERBS

_OTHERS_IN_A_TIMELINE = 30


@dataclass(frozen=True)
class Link:
    type: str
    is_outgoing: bool
    node: Named
    """The other end."""
    linked_at: str

    @property
    def verb(self) -> str:
        return EDGE_VERBS[self.type][self.is_outgoing]

    @property
    def happened_at(self) -> str:
        """A cause or an effect has a date of its own. Any other link, such as a supersession, is itself the event."""
        return self.node["createdAt"] if self.type == "LEADS_TO" else self.linked_at


@dataclass(frozen=True)
class Timeline:
    before: list[Link]
    """What preceded the node itself."""
    after: list[Link]
    is_whole: bool


def link_of(edge: NamedEdge, id: str) -> Link:
    is_outgoing = edge["from"]["id"] == id
    return Link(edge["type"], is_outgoing, edge["to"] if is_outgoing else edge["from"], edge["createdAt"])


def links_in(page: Neighbours, id: str) -> list[Link]:
    return [link_of(edge, id) for edge in page["edges"]]


def timeline_of(node: PageNode) -> Timeline:
    """Has every outcome and supersession, and the newest of the rest. Options and evidence have their own sections."""
    outcomes = {one["id"]: Link("LEADS_TO", True, one, one["createdAt"]) for one in node.get("outcomes", ())}
    links = [
        link
        for link in links_in(node["links"], node["id"])
        if link.node["kind"] != "OPTION" and not (link.type == "LEADS_TO" and link.node["id"] in outcomes)
    ]
    others = sorted((link for link in links if link.type != "SUPERSEDES"), key=lambda link: link.happened_at)
    kept = [
        *outcomes.values(),
        *(link for link in links if link.type == "SUPERSEDES"),
        *others[-_OTHERS_IN_A_TIMELINE:],
    ]
    kept.sort(key=lambda link: link.happened_at)

    def is_earlier(link: Link) -> bool:
        is_cause = link.type == "LEADS_TO" and not link.is_outgoing
        return link.happened_at <= node["createdAt"] if is_cause else link.happened_at < node["createdAt"]

    return Timeline(
        [link for link in kept if is_earlier(link)],
        [link for link in kept if not is_earlier(link)],
        len(others) <= _OTHERS_IN_A_TIMELINE and not node["links"]["pageInfo"]["hasNextPage"],
    )
