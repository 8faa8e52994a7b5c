"""The Python client's methods that write. Each chooses its ids before it sends, so it can safely send again."""

from collections.abc import Mapping, Sequence
from typing import Unpack

from decisis.client import operations
from decisis.client.methods.call import Call, Defaults, Time, as_input, call, edge_of, node_of, text_in
from decisis.inputs import DecisionInput, DecisionOptions, EdgeInput, NodeChanges, NodeInput, NodeOptions
from decisis.model.ids import new_id
from decisis.types import Decision, Edge, EdgeType, Graph, Kind, Node, Result


def decision_log(defaults: Defaults, label: str, **fields: Unpack[DecisionOptions]) -> Call[Decision]:
    """Logs a decision with its options, evidence, parent, supersessions and first outcome."""
    return call(
        operations.DECISION_LOG,
        lambda data: Decision.model_validate(data["decisionLog"]["decision"]),
        input=defaults.new({"label": label, **fields}),
    )


def decision_log_batch(defaults: Defaults, inputs: Sequence[DecisionInput]) -> Call[list[Decision]]:
    """Logs up to 200 decisions in one transaction. Each may name those before it."""
    return call(
        operations.DECISION_LOG_BATCH,
        lambda data: list(map(Decision.model_validate, data["decisionLogBatch"]["decisions"])),
        inputs=[defaults.new(input) for input in inputs],
    )


def decision_record_outcome(
    defaults: Defaults,
    decision: str,
    result: Result | str,
    *,
    notes: str | None = None,
    metrics: object = None,
    subjects: Sequence[str] | None = None,
    id: str | None = None,
    author: str | None = None,
    created_at: Time | None = None,
) -> Call[Decision]:
    """Appends an outcome to a decision, and returns the decision."""
    fields = {"decision": decision, "result": result, "notes": notes, "metrics": metrics, "created_at": created_at}
    fields["subjects"] = subjects
    return call(
        operations.DECISION_RECORD_OUTCOME,
        lambda data: Decision.model_validate(data["decisionRecordOutcome"]["decision"]),
        input=as_input({**fields, "id": new_id() if id is None else id, "author": defaults.author(author)}),
    )


def decision_revisit(
    defaults: Defaults,
    decision: str,
    notes: str,
    *,
    subjects: Sequence[str] | None = None,
    id: str | None = None,
    author: str | None = None,
) -> Call[Decision]:
    """Records a second look at a decision, which settles its concerns so far and a revisit that is due."""
    return call(
        operations.DECISION_REVISIT,
        lambda data: Decision.model_validate(data["decisionRevisit"]["decision"]),
        decision=decision,
        notes=notes,
        subjects=subjects,
        id=new_id() if id is None else id,
        author=defaults.author(author),
    )


def node_add(defaults: Defaults, kind: Kind | str, label: str, **fields: Unpack[NodeOptions]) -> Call[Node]:
    """Adds a goal, decision, option, action, outcome, observation or revisit."""
    return call(
        operations.NODE_ADD,
        lambda data: node_of(data["nodeAdd"]["node"]),
        input=defaults.new({"kind": kind, "label": label, **fields}),
    )


def goal_add(defaults: Defaults, label: str, **fields: Unpack[NodeOptions]) -> Call[Node]:
    """Adds a goal, which decisions can then name as their parent."""
    return node_add(defaults, Kind.GOAL, label, **fields)


def node_update(
    defaults: Defaults,
    id: str,
    *,
    if_revision: int | None = None,
    author: str | None = None,
    **changes: Unpack[NodeChanges],
) -> Call[Node]:
    """Changes the fields that are given. None clears one."""
    return call(
        operations.NODE_UPDATE,
        lambda data: node_of(data["nodeUpdate"]["node"]),
        id=id,
        changes=as_input(changes, keep_none=True),
        if_revision=if_revision,
        author=defaults.author(author),
    )


def node_reopen(
    defaults: Defaults, id: str, *, if_revision: int | None = None, author: str | None = None
) -> Call[Node]:
    """Takes back a rejection: a decision or a goal is proposed again, and a learning is active."""
    return call(
        operations.NODE_REOPEN,
        lambda data: node_of(data["nodeReopen"]["node"]),
        id=id,
        if_revision=if_revision,
        author=defaults.author(author),
    )


def node_delete(defaults: Defaults, id: str, *, author: str | None = None) -> Call[bool]:
    """Erases a node with its history. False if it was deleted before."""
    return call(
        operations.NODE_DELETE, lambda data: data["nodeDelete"]["deleted"], id=id, author=defaults.author(author)
    )


def node_supersede(
    defaults: Defaults,
    old: str,
    new: str,
    *,
    rationale: str | None = None,
    split: bool = False,
    author: str | None = None,
) -> Call[tuple[Node, Node]]:
    """Replaces a node by another, and returns the old and the new. A proposal does so once it is accepted."""
    return call(
        operations.NODE_SUPERSEDE,
        lambda data: (node_of(data["nodeSupersede"]["old"]), node_of(data["nodeSupersede"]["new"])),
        old=old,
        new=new,
        rationale=rationale,
        split=split,
        author=defaults.author(author),
    )


def edge_add(
    defaults: Defaults,
    source: str,
    target: str,
    type: EdgeType | str,
    *,
    metadata: object = None,
    author: str | None = None,
) -> Call[Edge]:
    """Links two nodes. Adding an edge that is there changes nothing."""
    edge = {"source": source, "target": target, "type": type, "metadata": metadata, "author": author}
    return call(operations.EDGE_ADD, lambda data: edge_of(data["edgeAdd"]["edge"]), input=_edge_input(defaults, edge))


def edge_remove(
    defaults: Defaults, source: str, target: str, type: EdgeType | str, *, author: str | None = None
) -> Call[bool]:
    """Removes an edge. False if it was not there. Removing a SUPERSEDES edge undoes that supersession."""
    return call(
        operations.EDGE_REMOVE,
        lambda data: data["edgeRemove"]["deleted"],
        source=source,
        target=target,
        type=type,
        author=defaults.author(author),
    )


def graph_add(defaults: Defaults, nodes: Sequence[NodeInput] = (), edges: Sequence[EdgeInput] = ()) -> Call[Graph]:
    """Adds nodes and edges in one transaction. Give ids to the new nodes that the edges name."""
    return call(
        operations.GRAPH_ADD,
        lambda data: Graph(
            nodes=list(map(node_of, data["graphAdd"]["nodes"])), edges=list(map(edge_of, data["graphAdd"]["edges"]))
        ),
        nodes=[defaults.new(node) for node in nodes],
        edges=[_edge_input(defaults, edge) for edge in edges],
    )


def _edge_input(defaults: Defaults, edge: Mapping[str, object]) -> dict[str, object]:
    renamed = {{"source": "from", "target": "to"}.get(name, name): value for name, value in edge.items()}
    return as_input({**renamed, "author": defaults.author(text_in(edge, "author"))})
