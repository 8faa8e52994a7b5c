"""The findings that a decision's author was shown. They are kept by reference, so a deletion leaves no text."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass

from decisis.core.graph.lookup import nodes_by_id
from decisis.core.graph.nodes import Node
from decisis.core.review.findings import Finding
from decisis.model.enums import FindingKind, Kind
from decisis.model.errors import DecisisError
from decisis.model.limits import json_text
from decisis.store import Database, Runner

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class ShownFinding:
    kind: FindingKind
    is_warning: bool
    is_on_note: bool
    is_unanswered: bool
    node: Node | None

    @property
    def decision(self) -> Node | None:
        return self.node if self.node and self.node.kind is Kind.DECISION else None


async def keep_shown(database: Database, id: str, findings: Sequence[Finding]) -> None:
    """Only the first call counts. The decision is stored by now, so a failure must not read as an error."""
    shown = [[one.node.id, one.kind.value, one.is_warning, one.is_on_note] for one in findings]
    warned_of = sorted({one.node.id for one in findings if one.is_warning and not one.is_on_note})
    try:
        await database.write("decisions/keep_shown", id=id, shown=json_text(shown), warnedOf=warned_of or None)
    except DecisisError as error:
        logger.warning("What a decision's author was shown was not kept (%s).", type(error).__name__)


async def shown_of(runner: Runner, decisions: Sequence[Node]) -> list[list[ShownFinding]]:
    """The decisions share one view."""
    ids = {id for decision in decisions for id, *_ in decision.shown_findings}
    view = decisions[0].view
    # The review ran just after the decision was stored, so it may have found what a replay does not yet hold.
    nodes = await nodes_by_id(runner, ids, view)
    nodes |= await nodes_by_id(runner, ids - nodes.keys() if view.as_of else ())
    warned = [decision.id for decision in decisions if decision.warned_of]
    rows = await runner.read("decisions/unanswered", ids=warned) if warned else []
    unanswered = {(row["id"], id) for row in rows for id in row["unanswered"]}
    return [
        [
            ShownFinding(FindingKind(kind), warns, is_on_note, warns and (one.id, id) in unanswered, nodes.get(id))
            for id, kind, warns, is_on_note in one.shown_findings
        ]
        for one in decisions
    ]
