"""The find_precedent and recall tools."""

from typing import Annotated, Any, Literal

from pydantic import Field

from decisis.agents.tools.formatting import (
    LABEL_LENGTH,
    brief,
    concerns,
    count,
    entry,
    flags,
    inline,
    labelled,
    latest_metrics,
    latest_notes,
    lines,
    metrics_text,
    own_label,
    second_look,
    shortened,
    whole_id,
)
from decisis.agents.tools.parameters import (
    CamelParameters,
    Choice,
    Importance,
    Object,
    Outcome,
    Reader,
    SearchWorkspace,
    Texts,
)
from decisis.agents.tools.tool import Caller, Reply, reads, workspaces_to_search
from decisis.client import operations
from decisis.model.defaults import without_none
from decisis.model.passages import plain_text, quote_of

MOST_PRECEDENTS = 20
MOST_MEMORIES = 100
# The characters of stored text in one answer, shared among its matches.
_TEXT_BUDGET = 16_000
_SHORT_TEXT = 1_000
_PASSAGE_LENGTH = 1_000
_RELATED_BUDGET = 40


class FindPrecedent(CamelParameters):
    situation: str = Field(max_length=2000, description="In plain words, with any error codes, names or ids")
    outcome_wanted: Choice[Literal["successful", "partial", "failed", "any"]] = "any"
    include_exceptions: bool = True
    domain: str | None = None
    include_chain: bool = Field(False, description="Also list related nodes, to depth 2")
    top_k: int = Field(5, ge=1, le=MOST_PRECEDENTS)
    user_id: Reader = None
    workspace: SearchWorkspace = None


@reads
async def find_precedent(caller: Caller, given: FindPrecedent) -> Reply:
    """Find earlier decisions in situations like this one, with their reasons and how they turned out. Call it before
    deciding anything that may have come up before. It searches decisions only; recall also covers notes and goals."""
    wanted = without_none(
        outcomes=None if given.outcome_wanted == "any" else [given.outcome_wanted.upper()],
        includeExceptions=given.include_exceptions,
        domain=given.domain,
        workspaces=workspaces_to_search(given.workspace),
    )
    search = (
        await caller.ask(
            operations.PRECEDENTS, situation=given.situation, filter=wanted, first=given.top_k + 1, forAgent=True
        )
    )["search"]
    matches = search["matches"][: given.top_k]
    length = min(2_000, _TEXT_BUDGET // (4 * max(1, len(matches))))
    found = [_precedent(match, length) for match in matches]
    if given.include_chain and found:
        await _add_related(caller, found)

    more = len(search["matches"]) > given.top_k
    text = lines(
        f"Found {count(len(found), 'relevant precedent')}:" if found else _NEW_SITUATION,
        _FILTERED if not found and wanted != {"includeExceptions": True} else None,
        *(_precedent_text(place + 1, matches[place]["node"], facts, length) for place, facts in enumerate(found)),
        _footer(more, search, given.top_k < MOST_PRECEDENTS),
    )
    return Reply(text, {"precedents": found, **_extent(more, search)})


_FILTERED = "That holds within the filters given. Without outcomeWanted, domain and the others there may be one."
_NEW_SITUATION = (
    "No precedent found: this situation is new. Once you have decided, consider setting a precedent: "
    "call log_decision with setsPrecedent."
)


def _precedent(match: dict[str, Any], length: int) -> dict[str, Any]:
    decision = match["node"]
    return without_none(
        id=decision["id"],
        action=shortened(decision["action"] or decision["label"], LABEL_LENGTH),
        label=shortened(own_label(decision), LABEL_LENGTH),
        similarity=round(match["similarity"], 3),
        flags=flags(decision),
        concerns=concerns(decision),
        status=decision["status"].lower(),
        outcome=decision["outcome"].lower(),
        createdAt=decision["createdAt"],
        workspace=decision["workspace"],
        reasons=match["reasons"],
        summary=decision["summary"],
        passage=_passage(match, 2 * length),
        context=shortened(decision["context"], length),
        content=shortened(decision["content"], length),
        rationale=shortened(decision["rationale"], length),
        rejectionReason=shortened(decision["rejectionReason"], length),
        policyApplied=shortened(decision["policyApplied"], LABEL_LENGTH),
        outcomeNotes=shortened(latest_notes(decision), length),
        outcomeMetrics=latest_metrics(decision, length // 2),
    )


async def _add_related(caller: Caller, found: list[dict[str, Any]]) -> None:
    ids, first = [precedent["id"] for precedent in found], max(2, _RELATED_BUDGET // len(found))
    for relation, operation in (("ancestor", operations.ANCESTORS), ("descendant", operations.DESCENDANTS)):
        query, variables = operation.for_each(ids)
        pages = await caller.ask(query, maxDepth=2, first=first, brief=True, **variables)
        for precedent, page in zip(found, pages.values(), strict=True):
            related = [brief(one["node"], relation=relation, depth=one["depth"]) for one in page["relatives"]]
            precedent.setdefault("related", []).extend(related)
            precedent["hasMoreRelated"] = precedent.get("hasMoreRelated") or page["pageInfo"]["hasNextPage"]


def _passage(match: dict[str, Any], length: int) -> str | None:
    quote = quote_of(match["passage"])
    return shortened(str(quote), min(length, _PASSAGE_LENGTH)) if quote else None


def _record_lines(node: dict[str, Any], facts: dict[str, Any], texts: dict[str, str | None], room: int) -> str:
    """Shows the texts that fit whole, by their labels. For the others, the passage says more than an opening would."""
    whole = {label: text for label, text in texts.items() if text and len(text) <= room}
    left_out = sum(len(text) for label, text in texts.items() if text and label not in whole)
    apart = (facts.get(name, "") for name in ("outcomeNotes", "rejectionReason"))
    shown = [plain_text(text) for text in (node["label"], *whole.values(), *apart)]

    def if_new(text: str | None) -> str | None:
        return (
            None if not text or any(text.removeprefix("Outcome: ").removesuffix("…") in one for one in shown) else text
        )

    if "Decided" not in whole and facts.get("summary") != node.get("action"):
        whole["Decided"] = if_new(facts.get("summary")) or ""
    return lines(
        *(labelled(f"**{label}:**", whole.get(label)) for label in ("Context", "Decided", "Rationale", "Text")),
        labelled("**Passage:**", if_new(facts.get("passage"))),
        f"Not shown: the rest of its text ({left_out:,} more characters)" if left_out else None,
    )


def _precedent_text(place: int, decision: dict[str, Any], precedent: dict[str, Any], length: int) -> str:
    texts = {"Context": decision["context"], "Decided": decision["content"], "Rationale": decision["rationale"]}
    related = [f"- {entry(node, node['relation'])}" for node in precedent.get("related", ())]
    return lines(
        f"### {place}. {inline(precedent['action'])}",
        f"Similarity: {precedent['similarity']:.0%}",
        labelled("Flags:", " | ".join(precedent["flags"])),
        f"Date: {precedent['createdAt'][:10]} | Workspace: {inline(precedent['workspace'])}",
        labelled("**Label:**", precedent.get("label")),
        _record_lines(decision, precedent, texts, min(length, _SHORT_TEXT)),
        labelled("**Rejected because:**", precedent.get("rejectionReason")),
        labelled("**Policy:**", precedent.get("policyApplied")),
        second_look("**Second look:**", precedent),
        labelled("**Outcome:**", precedent.get("outcomeNotes")),
        labelled("**Metrics:**", precedent.get("outcomeMetrics")),
        *(["**Related:**", *related] if related else []),
        "- and more: query_decisions lists ancestors and descendants" if precedent.get("hasMoreRelated") else None,
        f"ID: {whole_id(precedent['id'])}",
        "---",
    )


class RecallFilters(CamelParameters):
    decisions_only: bool | None = None
    precedents_only: bool | None = None
    exceptions_only: bool | None = None
    decision_outcome: Outcome | None = None
    domains: Texts | None = None
    min_importance: Importance | None = None
    tags: Annotated[Texts | None, Field(description="All of them")] = None


class Recall(CamelParameters):
    query: str = Field(description="What to look for, in plain words")
    top_k: int = Field(10, ge=1, le=MOST_MEMORIES)
    filters: Object[RecallFilters] | None = None
    decisions_only: bool | None = None
    user_id: Reader = None
    workspace: SearchWorkspace = None


@reads
async def recall(caller: Caller, given: Recall) -> Reply:
    """Search everything remembered on a topic: goals, decisions, actions, outcomes and notes, each in brief. Call it
    to gather evidence, and keep the ids for log_decision. For how like cases were decided, use find_precedent."""
    filters = given.filters or RecallFilters()
    wanted = without_none(
        kinds=["DECISION"] if given.decisions_only or filters.decisions_only else None,
        setsPrecedent=filters.precedents_only or None,
        isException=filters.exceptions_only or None,
        outcomes=filters.decision_outcome and [filters.decision_outcome.upper()],
        domains=filters.domains,
        minImportance=filters.min_importance,
        tags=filters.tags,
        workspaces=workspaces_to_search(given.workspace),
    )
    search = (
        await caller.ask(
            operations.RECALL,
            query=given.query,
            filter=wanted,
            forAgent=True,
            first=min(given.top_k + 1, MOST_MEMORIES),
        )
    )["search"]
    matches = search["matches"][: given.top_k]
    length = min(600, _TEXT_BUDGET // (2 * max(1, len(matches))))
    found = [_memory(match, length) for match in matches]

    more = len(search["matches"]) > given.top_k or len(found) == MOST_MEMORIES
    text = lines(
        f"Found {count(len(found), 'memory', 'memories')}:" if found else "Nothing remembered bears on this.",
        *(_memory_text(place + 1, matches[place]["node"], facts, length) for place, facts in enumerate(found)),
        _footer(more, search, given.top_k < MOST_MEMORIES),
    )
    return Reply(text, {"memories": found, **_extent(more, search)})


def _memory(match: dict[str, Any], length: int) -> dict[str, Any]:
    node = match["node"]
    return without_none(
        id=node["id"],
        kind=node["kind"].lower(),
        label=shortened(node["label"], min(length, LABEL_LENGTH)),
        text=shortened(_detail(node) or None, length),
        summary=node.get("summary"),
        passage=_passage(match, 3 * length // 2),
        rejectionReason=shortened(node.get("rejectionReason"), length),
        metrics=metrics_text(node.get("metrics"), length),
        similarity=round(match["similarity"], 3),
        flags=flags(node),
        concerns=concerns(node),
        createdAt=node["createdAt"],
        workspace=node["workspace"],
    )


def _detail(node: dict[str, Any]) -> str:
    texts = (node.get("context"), node["content"], node["rationale"])
    return " -- ".join(text for text in texts if text and text != node["label"])


def _memory_text(place: int, node: dict[str, Any], memory: dict[str, Any], length: int) -> str:
    return lines(
        f"### {place}. {inline(memory['label'])}",
        f"Similarity: {memory['similarity']:.0%}",
        f"Kind: {memory['kind']} | Date: {memory['createdAt'][:10]} | Workspace: {inline(memory['workspace'])}",
        labelled("Flags:", " | ".join(memory["flags"])),
        second_look("**Second look:**", memory),
        _record_lines(node, memory, {"Text": _detail(node)}, length),
        labelled("**Rejected because:**", memory.get("rejectionReason")),
        labelled("**Metrics:**", memory.get("metrics")),
        f"ID: {whole_id(memory['id'])}",
    )


def _extent(more: bool, search: dict[str, Any]) -> dict[str, Any]:
    return without_none(hasMore=more, unindexed=search["unindexed"], notice=search["notice"])


def _footer(more: bool, search: dict[str, Any], can_raise: bool) -> str:
    unindexed = search["unindexed"]
    way = "raise topK or narrow the search" if can_raise else "narrow the search"
    return lines(
        f"There are more matches: {way}." if more else None,
        f"{count(unindexed, 'node')} could not be searched yet. Try again shortly." if unindexed else None,
        search["notice"],
    )
