"""Replaces one node by another. The rules are in graph/supersede.cypher, which applies them in one statement."""

import json
from dataclasses import asdict, dataclass

from decisis.core.graph.change import Change, NewEdge
from decisis.core.graph.nodes import Node
from decisis.core.graph.parts import may_count
from decisis.core.graph.properties import stored_kind
from decisis.core.graph.refusals import not_found, protected
from decisis.model.enums import EdgeType
from decisis.model.errors import AlreadySuperseded, Cycle, FieldPath, Invalid, Reason
from decisis.model.limits import Name, Text, check, json_text
from decisis.model.text import listed

_SHOWN_AT_EACH_END = 4


@dataclass(frozen=True)
class Terms:
    """What a pending supersession was asked with. It is the metadata of the WOULD_SUPERSEDE edge."""

    reason: str | None = None
    split: bool = False

    @classmethod
    def of(cls, metadata: str | None) -> "Terms":
        stored = json.loads(metadata or "{}")
        return cls(stored.get("reason"), bool(stored.get("split")))


async def supersede(
    change: Change,
    old: str,
    new: str,
    *,
    reason: str | None = None,
    split: bool = False,
    even_if_proposed: bool = False,
    corrects_reason: bool = False,
    author: str | None = None,
    field: FieldPath = ("old",),
) -> tuple[Node, Node]:
    """Returns the old and the new node, as they are afterwards. If the new one is not accepted, it is left pending."""
    check(Name, old, *field)
    check(Name, new, "new")
    check(Text, reason, "rationale")
    check(Name, author, "author")
    if old == new:
        raise Invalid(f"{old} cannot supersede itself. Name the node that replaces it.", field)

    [row] = await change.transaction.write(
        "graph/supersede",
        old=old,
        new=new,
        reason=reason,
        split=split,
        evenIfProposed=even_if_proposed,
        author=author,
        now=change.instant,
    )
    pending = row["pending"] and Terms.of(row["pending"]["metadata"])
    match row["verdict"]:
        case "not found":
            raise not_found(old, field) if row["old"] is None else not_found(new, ["new"])
        case "protected":
            is_old = row["old"]["kind"] in ("RULE", "SELECTION") or "feedbackOn" in row["old"]
            raise protected(old, field) if is_old else protected(new, ["new"])
        case "cycle":
            chain = _chain(row["chain"])
            raise Cycle(f"{new} cannot supersede {old}, because {chain}. Remove one of those edges first.", field)
        case "already superseded":
            successors = listed(row["successors"])
            raise AlreadySuperseded(
                f"{old} is already superseded by {successors}. Supersede {successors} instead, "
                "or set split if it is replaced by several.",
                field,
                reason=Reason.HAS_SUCCESSOR,
                id=old,
                successors=row["successors"],
            )
        case "superseded":
            change.now = Node(row["old"]).updated_at
            change.record_revision(old, ["status", "supersededBy"], author)
            if may_count(stored_kind(row["old"]["kind"]), ["status"]):
                await change.lock_owners({old: ["status"]}, author)
            if pending:
                await change.lock([old, new])
                await change.unlink(new, EdgeType.WOULD_SUPERSEDE, old, author)
        case "unchanged" if corrects_reason:
            return await _correct_reason(change, old, new, reason, author), Node(row["new"])
        case "pending":
            await _leave_pending(change, old, new, Terms(reason, split), pending, author)
            if not change.has_created(new):
                await change.run_triggers()
                return Node(row["old"]), await change.read(new)
    return Node(row["old"]), Node(row["new"])


async def _correct_reason(change: Change, old: str, new: str, reason: str | None, author: str | None) -> Node:
    await change.lock([old, new])
    if await change.transaction.write("graph/correct_reason", old=old, new=new, reason=reason):
        change.record_revision(old, ["supersededBy"], author)
        await change.rederive([old], author)
    return await change.read(old)


async def _leave_pending(
    change: Change, old: str, new: str, asked: Terms, earlier: Terms | None, author: str | None
) -> None:
    """Asking again may add a reason or a split, and takes neither away."""
    terms = Terms(asked.reason or earlier.reason, asked.split or earlier.split) if earlier else asked
    if terms == earlier:
        return
    await change.lock([old, new])
    if earlier:
        await change.unlink(new, EdgeType.WOULD_SUPERSEDE, old, author)
    await change.add([], [NewEdge(new, EdgeType.WOULD_SUPERSEDE, old, author, metadata=json_text(asdict(terms)))])


def _chain(ids: list[str]) -> str:
    if (left_out := len(ids) - 2 * _SHOWN_AT_EACH_END) > 1:
        ids = [*ids[:_SHOWN_AT_EACH_END], f"({left_out:,} more nodes)", *ids[-_SHOWN_AT_EACH_END:]]
    return " supersedes ".join(ids)
