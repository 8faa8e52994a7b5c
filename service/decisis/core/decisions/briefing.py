"""The summary of goals and decisions for an agent's prompt."""

import asyncio
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from decisis.core.decisions.concerns import Concern, concerns_of, lesson, needing_second_look
from decisis.core.decisions.revisit import due_for_revisit
from decisis.core.decisions.summary import summaries_of
from decisis.core.graph.listing import named_workspaces, recent_decisions
from decisis.core.graph.nodes import Node
from decisis.model.enums import STANDING, EdgeType, Kind, Result, Status
from decisis.model.limits import PageSizeOrNone, check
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
_PHRASE_LENGTH = 200
_TITLE_LENGTH = 300
_LINE_BREAKS = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")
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
        return f"[{_whole_id(node.id)}] {label}" + (f" -- {detail}" if detail else "")

    def item(self, node: Node, detail: str | None, has_failed: bool = False) -> str:
        return f"- {self.entry(node, detail)}{_marks(self._warning(node, has_failed), _status(node))}"

    def goal(self, goal: Node, children: Sequence[Mapping[str, Any]], count: int) -> str:
        confidence = "" if goal.confidence is None else f", confidence: {goal.confidence:g}"
        lines = [f"- {self.entry(goal)} (status: active{confidence})", *map(self._child, children)]
        return "\n".join(filter(None, [*lines, _more("  └─", count - CHILDREN)]))

    def _child(self, child: Mapping[str, Any]) -> str:
        node = Node(child["node"])
        has_failed = Result.FAILED in (child["result"], node.result)
        status = node.status.lower()
        if node.status in (*STANDING, Status.PROPOSED):
            weighed = (type.lower() for type in (EdgeType.CHOSEN, EdgeType.REJECTED) if type in child["edges"])
            status = next(weighed, "" if has_failed and node.status in STANDING else status)
        return f"  └─ {self.entry(node)}{_marks(self._warning(node, has_failed), status)}"

    def doubted(self, decision: Node) -> str:
        concerns = self.concerns[decision.id]
        lines = [f"- {self.entry(decision)}{_marks('failed' if decision.outcome is Result.FAILED else '')}"]
        lines += [f"  └─ {_LINE_BREAKS.sub(' ', concern.description)}" for concern in concerns[:2]]
        return "\n".join(filter(None, [*lines, _more("  └─", len(concerns) - 2)]))

    def _warning(self, node: Node, has_failed: bool) -> str:
        """Only a decision stores its result, so the caller says whether anything else has failed."""
        has_failed = has_failed or node.outcome is Result.FAILED
        warnings = {"failed": has_failed, "needs a second look": self.concerns.get(node.id)}
        return ", ".join(warning for warning, holds in warnings.items() if holds)


async def briefing(runner: Runner, workspaces: list[str] | None = None, decision_limit: int = 5) -> str | None:
    check(PageSizeOrNone, decision_limit, "decisionLimit")
    workspaces = named_workspaces(workspaces)
    goals, [precedents], [failures], doubted, recent, (due, due_count) = await asyncio.gather(
        runner.read("decisions/goals_with_children", workspaces=workspaces, goalLimit=GOALS, childLimit=CHILDREN),
        runner.read("decisions/leading_precedents", workspaces=workspaces, limit=SHOWN),
        runner.read("decisions/recent_failures", workspaces=workspaces, limit=SHOWN, counted=_COUNTED + 1),
        needing_second_look(runner, workspaces, _COUNTED),
        recent_decisions(runner, workspaces, max(decision_limit, 1)),
        due_for_revisit(runner, workspaces, first=REVISITS),
    )
    recent = recent[:decision_limit]
    leading = [Node(properties) for properties in precedents["nodes"]]
    failed = [(Node(node), Node(outcome)) for node, outcome in failures["failures"]]
    children = [Node(child["node"]) for row in goals for child in row["children"]]
    lines = await _Lines.of(
        runner, [*children, *recent, *leading, *(node for node, _ in failed), *doubted.items[:SHOWN], *due.items]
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
        _Section(
            "Recent Failures",
            [lines.item(node, lesson(outcome) or node.superseded_reason, has_failed=True) for node, outcome in failed],
            failures["total"],
            failures["total"] <= _COUNTED,
        ),
        _Section(
            "Needs a Second Look",
            [lines.doubted(node) for node in doubted.items[:SHOWN]],
            len(doubted.items) + doubted.page_info.has_next_page,
            not doubted.page_info.has_next_page,
            _HOW_TO_REVISIT,
        ),
        _Section("Due for Revisit", [lines.item(node, node.revisit_reason) for node in due.items], due_count),
    ]
    _shorten([first, *rest])
    return _joined([first, decisions, *rest]) or None


def _shorten(sections: Sequence[_Section]) -> None:
    """Drops the last entry of the longest section until they fit, so that none crowds out the others."""
    while len(_joined(sections)) > SIZE:
        max(sections, key=lambda section: len(str(section))).entries.pop()


def _joined(sections: Sequence[_Section]) -> str:
    return "\n\n".join(filter(None, map(str, sections)))


def _phrase(text: str | None) -> str:
    """On one line, so that stored text cannot pose as a heading or as another entry."""
    line = _LINE_BREAKS.sub(" ", text or "").strip()
    return line and headline(line, _PHRASE_LENGTH)


def _whole_id(id: str) -> str:
    return " ".join(id.splitlines())


def _status(node: Node) -> str:
    if node.status is not Status.SUPERSEDED:
        return "" if node.status in STANDING else node.status.lower()
    successors = listed(node.successor_ids)
    if len(successors) > _PHRASE_LENGTH:
        successors = f"{node.successor_ids[0]} and {len(node.successor_ids) - 1} more"
    return f"superseded by {_whole_id(successors)}"


def _marks(*marks: str) -> str:
    return "".join(f" ({mark})" for mark in marks if mark)


def _more(bullet: str, count: int, is_exact: bool = True) -> str | None:
    return f"{bullet} ... and {'' if is_exact else 'at least '}{count} more" if count > 0 else None
