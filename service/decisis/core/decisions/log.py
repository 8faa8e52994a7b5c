"""Logs decisions, each with its options, evidence, parent, supersessions and first outcome."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from decisis.core.decisions.outcomes import new_outcome
from decisis.core.graph.change import Change, NewEdge, NewNode, run_change
from decisis.core.graph.inputs import check_fields_fit, fingerprint
from decisis.core.graph.lookup import nodes_by_id
from decisis.core.graph.nodes import Node
from decisis.core.graph.properties import as_properties
from decisis.core.graph.supersede import supersede
from decisis.model.enums import EdgeType, Kind, Result, Status
from decisis.model.errors import FieldPath, Invalid
from decisis.model.fields import DECISION, DECISION_DEFAULTS, NODE
from decisis.model.generated.inputs import DecisionInput, OptionInput
from decisis.model.ids import new_id
from decisis.model.text import label_and_content
from decisis.store import Database

_OWN_FIELDS = {field.name for field in (*NODE, *DECISION) if field.is_given}
_DEFAULTS = {**DECISION_DEFAULTS, "status": Status.ACTIVE, "split": False}


class Plan:
    """The nodes and edges that logging one decision writes, validated without the store."""

    def __init__(self, request: DecisionInput, path: FieldPath) -> None:
        self.request, self.path = request, path
        id = request.id or new_id()
        properties = as_properties(request.model_dump(by_alias=True, include=_OWN_FIELDS))
        check_fields_fit(Kind.DECISION, properties, path)
        for other, field in self.references():
            if other == id:
                raise Invalid(f"{id} cannot refer to itself. Take it out of {field[len(path)]}.", field)

        result = (request.outcome or Result.PENDING).value
        identity = {"id": id, "fingerprint": fingerprint(request, _DEFAULTS), "outcome": result}
        if request.outcome is Result.UNKNOWN and not (request.outcome_notes or "").strip():
            identity["firstOutcome"] = result  # An outcome node would say nothing.
        self.decision = NewNode(Kind.DECISION, properties | identity)
        self.nodes = [self.decision]
        self.edges = [self._edge(other, EdgeType.INFORMED, id) for other in request.informed_by or ()]
        if request.parent:
            self.edges.append(self._edge(request.parent, EdgeType.LEADS_TO, id))
        for child, type in self._children():
            self.nodes.append(child)
            self.edges.append(self._edge(id, type, child.id))

    def references(self) -> Iterator[tuple[str, FieldPath]]:
        """Yields each id that the decision refers to, with its field path."""
        if self.request.parent:
            yield self.request.parent, [*self.path, "parent"]
        for name, ids in (("informedBy", self.request.informed_by), ("supersedes", self.request.supersedes)):
            for index, id in enumerate(ids or ()):
                yield id, [*self.path, name, index]

    def _children(self) -> Iterator[tuple[NewNode, EdgeType]]:
        request = self.request
        origin = {"workspace": request.workspace, "author": request.author, "createdAt": request.created_at}
        options = _options_of(request)
        # Options are read back in the order of their ids.
        for id, option in zip(sorted(new_id() for _ in options), options, strict=True):
            yield _new_option(option, {**origin, "id": id}), EdgeType.CHOSEN if option.chosen else EdgeType.REJECTED
        if request.outcome not in (None, Result.PENDING, Result.UNKNOWN) or (request.outcome_notes or "").strip():
            yield new_outcome(request.outcome, request.outcome_notes, {**origin, "id": new_id()}), EdgeType.LEADS_TO

    def _edge(self, source: str, type: EdgeType, target: str) -> NewEdge:
        return NewEdge(source, type, target, self.request.author, self.request.created_at)


@dataclass(frozen=True)
class Logged:
    decisions: list[Node]
    added: int


async def log_decisions(database: Database, plans: Sequence[Plan]) -> Logged:
    """All or nothing, in the order given: a decision may name those before it. A retry writes nothing."""

    async def work(change: Change) -> Logged:
        if any(plan.request.supersedes for plan in plans):
            await change.transaction.lock("supersession")
        await change.lock(
            [*(plan.decision.id for plan in plans), *(id for plan in plans for id, _ in plan.references())]
        )
        fresh = []
        for plan in plans:
            if change.claim(plan.decision, [*plan.path, "id"]):
                fresh.append(plan)
                for id, field in plan.references():
                    change.require(id, field)

        if fresh:
            await change.add(
                [node for plan in fresh for node in plan.nodes], [edge for plan in fresh for edge in plan.edges]
            )
        stored = {plan.decision.id: change.as_added(plan.decision) for plan in fresh}
        for plan in fresh:
            for index, old in enumerate(plan.request.supersedes or ()):
                stored[old], _ = await supersede(
                    change,
                    old,
                    plan.decision.id,
                    split=plan.request.split,
                    author=plan.request.author,
                    field=[*plan.path, "supersedes", index],
                )
        stored |= await nodes_by_id(change.transaction, {plan.decision.id for plan in plans} - stored.keys())
        return Logged([stored[plan.decision.id] for plan in plans], len(fresh))

    return await run_change(database, work)


def _options_of(request: DecisionInput) -> list[OptionInput]:
    """Joins `chosen`, `options` and `alternatives`, in that order. What `options` also names is stored once."""
    options = [
        option.model_copy(update={"chosen": True}) if option.label == request.chosen else option
        for option in request.options or ()
    ]
    named = {option.label for option in options}
    if request.chosen and request.chosen not in named:
        options.insert(0, OptionInput(label=request.chosen, chosen=True))
    return options + [OptionInput(label=text) for text in request.alternatives or () if text not in named]


def _new_option(option: OptionInput, origin: dict[str, object]) -> NewNode:
    status = Status.ACTIVE if option.chosen else Status.REJECTED
    texts = {**label_and_content(option.label), "rationale": option.rationale or None}
    return NewNode(Kind.OPTION, {**origin, **texts, "status": status.value})
