"""The summary of goals and decisions for an agent's prompt."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from neo4j import Record

from decisis.core.decisions.concerns import Concern, concerns_of, lesson, needing_second_look
from decisis.core.decisions.revisit import due_for_revisit
from decisis.core.decisions.summary import summaries_of
from decisis.core.graph.listing import NodeFilter, list_nodes, named_workspaces
from decisis.core.graph.nodes import Node
from decisis.model.enums import PROPOSED_KINDS, STANDING, EdgeType, Kind, Result, Status
from decisis.model.limits import PageSizeOrNone, check
from decisis.model.quoting import escaped_id, id_in_prose, one_line
from decisis.model.states import REPORTED, status_of
from decisis.model.text import headline, listed
from decisis.store import Runner

# A briefing has at most SIZE characters, and DECISION_SIZE more for each recent decision.
SIZE = 7_000
DECISION_SIZE = 1_000
GOALS = 10
CHILDREN = 5
REVISITS = 10
# How many precedents, failures and decisions that need a second look are shown, and how far they are counted.
SHOWN = 5
_COUNTED = 24
_COUNTED_DUE = 100
_PHRASE_LENGTH = 200
_TITLE_LENGTH = 300
_HOW_TO_REVISIT = (
    'Supersede such a decision, or say why it still holds: add_node with kind "revisit" and its id as parent_id, '
    "or `decisis revisit ID NOTES`."
)


@dataclass
class _Section:
    title: str
    entries: list[str]
    total: int
    is_total_exact: bool = True
    advice: str | None = None

    def __str__(self) -> str:
        more = _more("-", self.total - len(self.entries), self.is_total_exact)
        return "\n".join(filter(None, [f"## {self.title}", *self.entries, more, self.advice])) if self.total else ""


@dataclass(frozen=True)
class _Lines:
    """Writes the lines of nodes, with what has been read about the decisions among them."""

    summaries: Mapping[str, str | None]
    concerns: Mapping[str, list[Concern]]

    @classmethod
    async def of(cls, runner: Runner, nodes: Sequence[Node]) -> "_Lines":
        by_id = {node.id: node for node in nodes if node.kind is Kind.DECISION}
        decisions = list(by_id.values())
        summaries, concerns = await asyncio.gather(summaries_of(runner, decisions), concerns_of(runner, decisions))
        return cls(dict(zip(by_id, summaries, strict=True)), dict(zip(by_id, concerns, strict=True)))

    def entry(self, node: Node, detail: str | None = None) -> str:
        label, summary, detail = _phrase(node.title), _phrase(self.summaries.get(node.id)), _phrase(detail)
        if summary.startswith(label.removesuffix("…")):
            label = summary
        elif summary and summary != detail:
            label = headline(f"{label.removesuffix('.')}: {summary}", _TITLE_LENGTH)
        return f"[{escaped_id(node.id)}] {label}" + (f" -- {detail}" if detail else "")

    def item(self, node: Node, detail: str | None, outcome: Node | None = None) -> str:
        return f"- {self.entry(node, detail)}{_marks(self._warning(node, outcome), _status(node))}"

    def goal(self, goal: Node, children: Sequence[Mapping[str, Any]], count: int) -> str:
        confidence = "" if goal.confidence is None else f", confidence: {goal.confidence:g}"
        lines = [f"- {self.entry(goal)} (status: active{confidence})", *map(self._child, children)]
        return "\n".join(filter(None, [*lines, _more("  └─", count - CHILDREN)]))

    def _child(self, child: Mapping[str, Any]) -> str:
        node = Node(child["node"])
        outcome = child["outcome"] and Node(child["outcome"])
        has_failed = bool(_failure(node, outcome))
        status = node.status.lower()
        if node.status in (*STANDING, Status.PROPOSED):
            weighed = (type.lower() for type in (EdgeType.CHOSEN, EdgeType.REJECTED) if type in child["edges"])
            status = next(weighed, "" if has_failed and node.status in STANDING else status)
        origin = "by a proposer" if node.by_proposer and node.kind not in PROPOSED_KINDS and not has_failed else ""
        return f"  └─ {self.entry(node)}{_marks(self._warning(node, outcome), status, origin)}"

    def doubted(self, decision: Node) -> str:
        concerns = self.concerns[decision.id]
        lines = [f"- {self.entry(decision)}{_marks(_failure(decision))}"]
        lines += [f"  └─ {concern.description}" for concern in concerns[:2]]
        return "\n".join(filter(None, [*lines, _more("  └─", len(concerns) - 2)]))

    def _warning(self, node: Node, outcome: Node | None) -> str:
        doubt = "needs a second look" if self.concerns.get(node.id) else ""
        return ", ".join(filter(None, [_failure(node, outcome), doubt]))


async def briefing(runner: Runner, workspaces: list[str] | None = None, decision_limit: int = 5) -> str | None:
    check(PageSizeOrNone, decision_limit, "decisionLimit")
    workspaces = named_workspaces(workspaces)

    async def failures_by(proposers: bool) -> Record:
        asked = {"workspaces": workspaces, "byProposers": proposers, "limit": SHOWN, "most": _COUNTED + 1}
        return (await runner.read("decisions/recent_failures", **asked))[0]

    goals, [precedents], (failures, reports), second_look, (recent, proposals), (due, due_count) = await asyncio.gather(
        runner.read("decisions/goals_with_children", workspaces=workspaces, goalLimit=GOALS, childLimit=CHILDREN),
        runner.read("decisions/leading_precedents", workspaces=workspaces, limit=SHOWN),
        asyncio.gather(failures_by(proposers=False), failures_by(proposers=True)),
        needing_second_look(runner, workspaces, _COUNTED, recent=True),
        _recent(runner, workspaces, decision_limit),
        due_for_revisit(runner, workspaces, first=REVISITS, most=_COUNTED_DUE),
    )
    doubted, is_whole = second_look
    leading = [Node(properties) for properties in precedents["nodes"]]
    failed = [Node(node) for node, _ in (*failures["failures"], *reports["failures"])]
    children = [Node(child["node"]) for row in goals for child in row["children"]]
    lines = await _Lines.of(
        runner, [*children, *recent, *leading, *failed, *proposals[:SHOWN], *doubted.items[:SHOWN], *due.items]
    )

    first = _Section(
        "Active Goals",
        [lines.goal(Node(row["goal"]), row["children"], row["childCount"]) for row in goals],
        goals[0]["goalCount"] if goals else 0,
    )
    decisions = _Section("Recent Decisions", [lines.item(node, node.rationale) for node in recent], len(recent))
    rest = [
        _Section(
            "Standing Precedents",
            [lines.item(node, node.rationale) for node in leading],
            precedents["total"],
            precedents["isTotalExact"],
        ),
        _failures("Recent Failures", lines, failures),
        _Section(
            "Needs a Second Look",
            [lines.doubted(node) for node in doubted.items[:SHOWN]],
            len(doubted.items) + doubted.page_info.has_next_page,
            is_whole and not doubted.page_info.has_next_page,
            _HOW_TO_REVISIT + ("" if is_whole else " Only the latest setbacks were looked at."),
        ),
        _Section(
            "Due for Revisit",
            [lines.item(node, node.revisit_reason) for node in due.items],
            due_count.value,
            due_count.is_exact,
        ),
    ]
    unconfirmed = [
        _failures("Failures That Only Proposers Report", lines, reports),
        _Section(
            "Recent Proposals, Which Do Not Hold Yet",
            [lines.item(node, node.rationale) for node in proposals[: min(SHOWN, decision_limit)]],
            len(proposals),
            len(proposals) <= _COUNTED,
        ),
    ]
    # These get only the room that is left, so they push nothing out.
    _shorten([first, *rest], SIZE)
    room = SIZE + DECISION_SIZE * decision_limit - len(_joined([first, decisions, *rest])) - len("\n\n")
    _shorten(unconfirmed, room)
    return _joined([first, decisions, *rest, *unconfirmed]) or None


async def _recent(runner: Runner, workspaces: list[str] | None, limit: int) -> tuple[list[Node], list[Node]]:
    """Returns the newest decisions that were taken, and the open proposals since the oldest of those."""
    if not limit:
        return [], []
    taken = (
        await list_nodes(runner, NodeFilter(kinds=[Kind.DECISION], workspaces=workspaces, is_taken=True), limit)
    ).items
    since = taken[-1].created_at if len(taken) == limit else None
    proposed = NodeFilter(kinds=[Kind.DECISION], workspaces=workspaces, statuses=[Status.PROPOSED], since=since)
    return taken, (await list_nodes(runner, proposed, _COUNTED + 1)).items


def _shorten(sections: Sequence[_Section], size: int) -> None:
    """Drops the last entry of the longest section until they fit, so that none crowds out the others."""
    while len(_joined(sections)) > max(size, 0):
        longest = max(sections, key=lambda section: len(str(section)))
        if longest.entries:
            longest.entries.pop()
        else:
            longest.total = 0


def _joined(sections: Sequence[_Section]) -> str:
    return "\n\n".join(filter(None, map(str, sections)))


def _phrase(text: str | None) -> str:
    """On one line, so that stored text cannot pose as a heading or as another entry."""
    line = one_line(text or "")
    return line and headline(line, _PHRASE_LENGTH)


def _failure(node: Node, outcome: Node | None = None) -> str:
    """Only a decision stores its result, so the caller gives the outcome that counts for anything else."""
    if node.outcome is Result.FAILED:
        return f"failed, {REPORTED}" if node.outcome_by_proposer else "failed"
    if (outcome := outcome or node).result is Result.FAILED:
        return f"failed, {REPORTED}" if outcome.by_proposer else "failed"
    return ""


def _failures(title: str, lines: _Lines, row: Record) -> _Section:
    failed = [(Node(node), Node(outcome)) for node, outcome in row["failures"]]
    entries = [lines.item(node, lesson(outcome) or node.superseded_reason, outcome) for node, outcome in failed]
    return _Section(title, entries, row["total"], row["total"] <= _COUNTED)


def _status(node: Node) -> str:
    if node.status is not Status.SUPERSEDED:
        return "" if node.status in STANDING else status_of(node.properties)
    successors = listed(ids := list(map(id_in_prose, node.successor_ids)))
    if len(successors) > _PHRASE_LENGTH:
        successors = f"{ids[0]} and {len(ids) - 1} more"
    return f"superseded by {successors}"


def _marks(*marks: str) -> str:
    return "".join(f" ({mark})" for mark in marks if mark)


def _more(bullet: str, count: int, is_exact: bool = True) -> str | None:
    return f"{bullet} ... and {'' if is_exact else 'at least '}{count} more" if count > 0 else None
