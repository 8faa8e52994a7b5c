"""The find_precedent and recall tools."""

from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import Field

from decisis.agents.tools.formatting import (
    LABEL_LENGTH,
    NAMED_SUBJECTS,
    Facts,
    brief,
    concerns,
    entry,
    flags,
    inline,
    labelled,
    latest_metrics,
    latest_notes,
    lines,
    marks,
    metrics_text,
    own_label,
    second_look,
    shortened,
    whole_id,
)
from decisis.agents.tools.parameters import (
    About,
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
from decisis.client import operations, results
from decisis.model.defaults import without_none
from decisis.model.passages import plain_text, quote_of
from decisis.model.text import count

_Search = results.PrecedentsQuerySearch | results.RecallQuerySearch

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
    subject: About = None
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
        subject=given.subject,
        domain=given.domain,
        workspaces=workspaces_to_search(given.workspace),
    )
    answer = await caller.ask(
        operations.PRECEDENTS, situation=given.situation, filter=wanted, first=given.top_k + 1, forAgent=True
    )
    search = answer["search"]
    matches = search["matches"][: given.top_k]
    length = min(2_000, _TEXT_BUDGET // (4 * max(1, len(matches))))
    related = await _related(caller, [match["node"]["id"] for match in matches if given.include_chain])
    found = [_precedent(match, length) | _related_facts(related.get(match["node"]["id"], {})) for match in matches]

    more = len(search["matches"]) > given.top_k
    text = lines(
        f"Found {count(len(found), 'relevant precedent')}:" if found else _NEW_SITUATION,
        _FILTERED if not found and wanted != {"includeExceptions": True} else None,
        *(
            _precedent_text(place, one, related.get(one["node"]["id"], {}), length)
            for place, one in enumerate(matches, 1)
        ),
        _footer(more, search, given.top_k < MOST_PRECEDENTS),
    )
    return Reply(text, {"precedents": found, **_extent(more, search)})


_FILTERED = "That holds within the filters given. Without outcomeWanted, domain and the others there may be one."
_NEW_SITUATION = (
    "No precedent found: this situation is new. Once you have decided, consider setting a precedent: "
    "call log_decision with setsPrecedent."
)


def _precedent(match: results.Precedent, length: int) -> Facts:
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
        **marks(decision),
        createdAt=decision["createdAt"],
        workspace=decision["workspace"],
        subjects=decision["subjects"][:NAMED_SUBJECTS] or None,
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


async def _related(caller: Caller, ids: Sequence[str]) -> dict[str, dict[str, results.Lineage]]:
    """By id, and then by relation."""
    related: dict[str, dict[str, results.Lineage]] = {id: {} for id in ids}
    for relation, operation in (
        (("ancestor", operations.ANCESTORS), ("descendant", operations.DESCENDANTS)) if ids else ()
    ):
        query, variables = operation.for_each(ids)
        pages = await caller.ask(query, maxDepth=2, first=max(2, _RELATED_BUDGET // len(ids)), brief=True, **variables)
        for alias, id in variables.items():
            related[id][relation] = pages[alias]
    return related


def _related_facts(related: dict[str, results.Lineage]) -> Facts:
    nodes = [
        brief(one["node"], relation=relation, depth=one["depth"])
        for relation, page in related.items()
        for one in page["relatives"]
    ]
    return {"related": nodes, "hasMoreRelated": _has_more(related)} if related else {}


def _has_more(related: dict[str, results.Lineage]) -> bool:
    return any(page["pageInfo"]["hasNextPage"] for page in related.values())


def _passage(match: results.RecallQuerySearchMatches, length: int) -> str | None:
    quote = quote_of(match["passage"], match["node"]["status"])
    return shortened(str(quote), min(length, _PASSAGE_LENGTH)) if quote else None


def _record_lines(
    node: results.Match, passage: str | None, texts: dict[str, str | None], room: int, *apart: str | None
) -> str:
    """Shows the texts that fit whole, by their labels. For the others, the passage says more than an opening would.

    `apart` has the texts that the caller shows, which are not repeated.
    """
    whole = {label: text for label, text in texts.items() if text and len(text) <= room}
    left_out = sum(len(text) for label, text in texts.items() if text and label not in whole)
    shown = [plain_text(text) for text in (node["label"], *whole.values(), *apart) if text]

    def if_new(text: str | None) -> str | None:
        return (
            None if not text or any(text.removeprefix("Outcome: ").removesuffix("…") in one for one in shown) else text
        )

    if "Decided" not in whole and node.get("summary") != node.get("action"):
        whole["Decided"] = if_new(node.get("summary")) or ""
    return lines(
        labelled("**About:**", ", ".join(node["subjects"][:NAMED_SUBJECTS])),
        *(labelled(f"**{label}:**", whole.get(label)) for label in ("Context", "Decided", "Rationale", "Text")),
        labelled("**Passage:**", if_new(passage)),
        f"Not shown: the rest of its text ({left_out:,} more characters)" if left_out else None,
    )


def _precedent_text(place: int, match: results.Precedent, related: dict[str, results.Lineage], length: int) -> str:
    decision = match["node"]
    texts = {"Context": decision["context"], "Decided": decision["content"], "Rationale": decision["rationale"]}
    notes, rejection = shortened(latest_notes(decision), length), shortened(decision["rejectionReason"], length)
    action = decision["action"] if own_label(decision) else None
    relatives = [f"- {entry(one['node'], relation)}" for relation, page in related.items() for one in page["relatives"]]
    return lines(
        f"### {place}. {inline(shortened(decision['title'], LABEL_LENGTH))}",
        f"Similarity: {match['similarity']:.0%}",
        labelled("Flags:", " | ".join(flags(decision))),
        f"Date: {decision['createdAt'][:10]} | Workspace: {inline(decision['workspace'])}",
        labelled("**Action:**", shortened(action, LABEL_LENGTH)),
        _record_lines(decision, _passage(match, 2 * length), texts, min(length, _SHORT_TEXT), notes, rejection),
        labelled("**Rejected because:**", rejection),
        labelled("**Policy:**", shortened(decision["policyApplied"], LABEL_LENGTH)),
        second_look("**Second look:**", decision),
        labelled("**Outcome:**", notes),
        labelled("**Metrics:**", latest_metrics(decision, length // 2)),
        *(["**Related:**", *relatives] if relatives else []),
        "- and more: query_decisions lists ancestors and descendants" if _has_more(related) else None,
        f"ID: {whole_id(decision['id'])}",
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
    subject: About = None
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
        subject=given.subject,
        tags=filters.tags,
        workspaces=workspaces_to_search(given.workspace),
    )
    answer = await caller.ask(
        operations.RECALL,
        query=given.query,
        filter=wanted,
        forAgent=True,
        first=min(given.top_k + 1, MOST_MEMORIES),
    )
    search = answer["search"]
    matches = search["matches"][: given.top_k]
    length = min(600, _TEXT_BUDGET // (2 * max(1, len(matches))))
    found = [_memory(match, length) for match in matches]

    more = len(search["matches"]) > given.top_k or len(found) == MOST_MEMORIES
    text = lines(
        f"Found {count(len(found), 'memory', 'memories')}:" if found else "Nothing remembered bears on this.",
        *(_memory_text(place, match, length) for place, match in enumerate(matches, 1)),
        _footer(more, search, given.top_k < MOST_MEMORIES),
    )
    return Reply(text, {"memories": found, **_extent(more, search)})


def _memory(match: results.RecallQuerySearchMatches, length: int) -> Facts:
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


def _detail(node: results.Node) -> str:
    texts = (node.get("context"), node["content"], node["rationale"])
    return " -- ".join(text for text in texts if text and text != node["label"])


def _memory_text(place: int, match: results.RecallQuerySearchMatches, length: int) -> str:
    node = match["node"]
    rejection = shortened(node.get("rejectionReason"), length)
    return lines(
        f"### {place}. {inline(shortened(node['title'], min(length, LABEL_LENGTH)))}",
        f"Similarity: {match['similarity']:.0%}",
        f"Kind: {node['kind'].lower()} | Date: {node['createdAt'][:10]} | Workspace: {inline(node['workspace'])}",
        labelled("Flags:", " | ".join(flags(node))),
        second_look("**Second look:**", node),
        _record_lines(node, _passage(match, 3 * length // 2), {"Text": _detail(node)}, length, rejection),
        labelled("**Rejected because:**", rejection),
        labelled("**Metrics:**", metrics_text(node.get("metrics"), length)),
        f"ID: {whole_id(node['id'])}",
    )


def _extent(more: bool, search: _Search) -> Facts:
    return without_none(hasMore=more, unindexed=search["unindexed"], notice=search["notice"])


def _footer(more: bool, search: _Search, can_raise: bool) -> str:
    unindexed = search["unindexed"]
    way = "raise topK or narrow the search" if can_raise else "narrow the search"
    return lines(
        f"There are more matches: {way}." if more else None,
        f"{count(unindexed, 'node')} could not be searched yet. Try again shortly." if unindexed else None,
        search["notice"],
    )
