"""One transaction on the graph: lock, then read, then write, all at one recorded instant."""

from collections.abc import Awaitable, Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import TypeVar

from decisis.core.graph.history import SHOWN
from decisis.core.graph.lookup import nodes_by_id
from decisis.core.graph.nodes import DEFAULT_WORKSPACE, SEARCHED_KINDS, Node
from decisis.core.graph.parts import PartChange, Verb, may_count, owners_of, part_by
from decisis.core.graph.properties import as_properties, native_time, stored_kind
from decisis.core.graph.refusals import id_deleted, id_taken, not_found, protected
from decisis.core.secrets.fingerprints import is_retry
from decisis.core.secrets.requests import current_screening
from decisis.model.enums import PROPOSED_KINDS, VERDICTS, EdgeType, Kind, Result, Role, Status
from decisis.model.errors import Deleted, FieldPath
from decisis.model.fields import DECISION_DEFAULTS
from decisis.store import Database, Transaction

T = TypeVar("T")


def default_status(kind: Kind) -> Status:
    return Status.COMPLETED if kind is Kind.OUTCOME else Status.ACTIVE


class NewNode:
    """A node to be created: the given properties over the defaults of its kind."""

    def __init__(self, kind: Kind, properties: Mapping[str, object], *, searchable: bool = True) -> None:
        self.kind = kind
        self.searchable = searchable and kind in SEARCHED_KINDS
        defaults: dict[str, object] = {"status": default_status(kind).value, "workspace": DEFAULT_WORKSPACE}
        if kind is Kind.DECISION:
            defaults |= as_properties(DECISION_DEFAULTS)
        given = {**properties, "kind": kind.value, "revision": 1, "updatedBy": properties.get("author")}
        self.is_about_erased = current_screening().is_about_erased(given.get("subjects"))
        given["subjects"] = current_screening().without_erased(given.get("subjects"))
        self.properties = defaults | {name: value for name, value in given.items() if value is not None}
        self.id = str(properties["id"])
        self.author, self.fingerprint = (
            None if (value := properties.get(name)) is None else str(value) for name in ("author", "fingerprint")
        )

    def require_unerased(self) -> None:
        if self.is_about_erased:
            raise Deleted("Its subject was erased, and nothing more is stored about it.", ["subjects"])


@dataclass(frozen=True)
class NewEdge:
    source: str
    type: EdgeType
    target: str
    author: str | None = None
    created_at: datetime | None = None
    metadata: str | None = None


@dataclass(frozen=True)
class Locked:
    kind: Kind
    workspace: str
    fingerprint: str | None
    is_protected: bool = False
    """A rule, a selection or a vote on one, which only the policy's own mutations may change."""
    has_subjects: bool = False


@dataclass
class Effects:
    """What a change has done since its triggers last ran."""

    revised: dict[str, set[str]] = field(default_factory=dict)
    """The properties that changed, by node id."""
    edges: list[tuple[str, EdgeType, str, Kind]] = field(default_factory=list)
    """The source, type, target and target's kind of each edge that was added or removed."""
    unlinked: set[tuple[str, EdgeType, str]] = field(default_factory=set)
    """Those of the edges that were removed."""
    subjects: set[str] = field(default_factory=set)
    """The nodes whose subjects, or whose parts' subjects, may have changed."""


# Each checks a change, or updates one feature's derived data. core/__init__.py fills the list.
TRIGGERS: list[Callable[["Change", Effects], Awaitable[None]]] = []


class Change:
    """Lock every node that the change touches in one call if you can: the fixed order prevents deadlocks."""

    def __init__(self, transaction: Transaction) -> None:
        self.transaction = transaction
        self.now = datetime.min.replace(tzinfo=UTC)
        self.locked: dict[str, Locked] = {}
        self.deleted: set[str] = set()
        self.effects = Effects()
        self.author: str | None = None
        """Who is recorded for the revisions that triggers make: the latest author that the change named."""
        self._created: set[str] = set()
        self._revised: set[str] = set()
        self._changed_parts: dict[str, dict[PartChange, str | None]] = {}
        """By decision, with their authors, until a revision of it records them."""

    @property
    def instant(self) -> datetime | None:
        """When the change is recorded. It is None until the first lock."""
        return self.now if self.now.year > 1 else None

    @property
    def proposer(self) -> str | None:
        """The id of the caller's key if it may only propose. Callers without a key share one id."""
        key = self.transaction.key or {}
        return key.get("id", "keyless") if key.get("role") == Role.PROPOSE else None

    async def run_triggers(self) -> None:
        """Runs before every commit. Call it earlier to read what the triggers derive."""
        while self.effects.revised or self.effects.edges or self.effects.subjects or self._changed_parts:
            await self._revise_owners()
            effects, self.effects = self.effects, Effects()
            for trigger in TRIGGERS:
                await trigger(self, effects)

    def record_revision(self, id: str, properties: Iterable[str], author: str | None) -> None:
        self.effects.revised.setdefault(id, set()).update(properties)
        if "subjects" in self.effects.revised[id]:
            self.effects.subjects.add(id)
        self._revised.add(id)
        self.author = author or self.author

    def _record_edge(self, source: str, type: EdgeType, target: str, author: str | None) -> None:
        self.effects.edges.append((source, type, target, self.locked[target].kind))
        heirs = Kind.OPTION, Kind.OUTCOME, Kind.LEARNING
        if self.locked[target].kind in heirs and self.locked[source].has_subjects:
            self.effects.subjects.add(target)
        self.author = author or self.author

    def _record_part(self, decision: str, changed: PartChange, author: str | None) -> None:
        if decision not in self._created:
            self._changed_parts.setdefault(decision, {})[changed] = author

    def _record_link(self, source: str, type: EdgeType, target: str, verb: Verb, author: str | None) -> None:
        decision, id = (target, source) if type is EdgeType.INFORMED else (source, target)
        if self.locked[decision].kind is Kind.DECISION and (part := part_by(type, self.locked[id].kind)):
            self._record_part(decision, PartChange(verb, part, id), author)

    async def lock_owners(self, edits: Mapping[str, Collection[str] | None], author: str | None) -> None:
        """Locks the decisions of which these nodes are parts, for the revision that each then gets.

        `edits` has the properties that change in each locked node, or None if it is erased.
        """
        decisions = set()
        for owner in await owners_of(self.transaction, edits):
            properties = edits[owner.id]
            if (owner.decision not in edits) if properties is None else owner.counts_edit(properties):
                decisions.add(owner.decision)
                changed = PartChange(Verb.REMOVED if properties is None else Verb.EDITED, owner.part, owner.id)
                self._record_part(owner.decision, changed, author)
        if unlocked := decisions - self.locked.keys():
            await self.lock(unlocked)

    async def _revise_owners(self) -> None:
        """Gives a decision one revision for all that happened to its parts, unless the change has made one."""
        amended = [
            {"id": id, "parts": list(map(str, self._changed_parts.pop(id)))}
            for id in sorted(self._changed_parts.keys() & self._revised)
        ]
        if amended:
            await self.transaction.write("graph/amend", changes=amended)
        if self._changed_parts:
            await self.revise({id: {} for id in sorted(self._changed_parts)}, None)

    async def lock(self, ids: Iterable[str]) -> None:
        """The first call sets the instant of the change."""
        [row] = await self.transaction.write("graph/lock_nodes", ids=sorted(set(ids)), instant=self.instant)
        self.now = max(self.now, native_time(row["now"]))
        self.deleted.update(row["deleted"])
        for node in row["nodes"]:
            self.locked[node["id"]] = Locked(
                stored_kind(node["kind"]),
                node["workspace"],
                node["fingerprint"],
                node["isProtected"],
                node["hasSubjects"],
            )

    async def read(self, id: str) -> Node:
        """A locked node, as it is at this point of the change."""
        return (await nodes_by_id(self.transaction, [id]))[id]

    def require(self, id: str, field: FieldPath) -> Locked:
        if id not in self.locked:
            raise not_found(id, field, deleted=id in self.deleted)
        return self.locked[id]

    def require_unprotected(self, id: str, field: FieldPath) -> None:
        if self.require(id, field).is_protected:
            raise protected(id, field)

    def require_linkable(self, source: str, target: str, path: FieldPath) -> tuple[Locked, Locked]:
        """Edges among rules, selections and their feedback say what happened, so none is added or removed by hand."""
        ends = self.require(source, [*path, "from"]), self.require(target, [*path, "to"])
        if all(end.is_protected for end in ends):
            raise protected(target, [*path, "to"])
        return ends

    def claim(self, node: NewNode, field: FieldPath) -> bool:
        """Returns True if the node is new, and False if this is a retry."""
        if node.id in self.deleted:
            raise id_deleted(node.id, field)
        if node.id not in self.locked:
            self._hold(node)
            return True
        if not is_retry(self.locked[node.id].fingerprint, node.fingerprint):
            raise id_taken(node.id, field)
        return False

    def has_created(self, id: str) -> bool:
        return id in self._created

    def _kind_of(self, id: str) -> Kind | None:
        """None for a node that a statement of its own, or a named lock, has locked."""
        return self.locked[id].kind if id in self.locked else None

    def _hold(self, node: NewNode) -> None:
        workspace, has_subjects = str(node.properties["workspace"]), "subjects" in node.properties
        self.locked[node.id] = Locked(node.kind, workspace, node.fingerprint, has_subjects=has_subjects)
        if has_subjects:
            self.effects.subjects.add(node.id)

    def _stamp(self, node: NewNode) -> None:
        """A date ahead of the clock would stay the latest in every order, so it is only kept to be shown."""
        properties = node.properties
        if isinstance(date := properties.get("createdAt"), datetime) and date > self.now:
            properties |= {"statedAt": date, "createdAt": self.now}
        if self.proposer:
            properties["proposer"] = self.proposer
            if node.kind in PROPOSED_KINDS:
                properties["status"] = Status.PROPOSED.value
            if properties.get("outcome") in VERDICTS:
                properties["outcomeByProposer"] = True

    async def add(self, nodes: Sequence[NewNode], edges: Sequence[NewEdge]) -> list[Mapping[str, object]]:
        """Returns each edge's stored properties. An existing edge keeps its own."""
        for node in nodes:
            node.require_unerased()
            self._stamp(node)
        distinct: dict[tuple[str, EdgeType, str], NewEdge] = {}
        for edge in edges:
            distinct.setdefault((edge.source, edge.type, edge.target), edge)
        authors = {node.id: node.author for node in nodes}
        [row] = await self.transaction.write(
            "graph/add",
            nodes=[
                {"label": node.kind.title(), "properties": node.properties, "searchable": node.searchable}
                for node in nodes
            ],
            edges=[
                {
                    "source": edge.source,
                    "target": edge.target,
                    "type": edge.type.value,
                    "author": edge.author,
                    "createdAt": edge.created_at and min(edge.created_at, self.now),
                    "metadata": edge.metadata,
                    # A new node has an event already, but every edge is told of at least once.
                    "told": [end for end in (edge.source, edge.target) if end not in authors] or [edge.source],
                }
                for edge in distinct.values()
            ],
            now=self.now,
        )
        if row["deleted"]:
            raise id_deleted(row["deleted"][0], ())
        for node in nodes:
            self._hold(node)
        self._created.update(authors)
        stored = dict(zip(distinct, row["edges"], strict=True))
        for ends, edge in distinct.items():
            self._record_edge(*ends, edge.author)
            if stored[ends].get("isNew"):
                self._record_link(
                    *ends, Verb.ADDED, edge.author or authors.get(edge.target) or authors.get(edge.source)
                )
        return [stored[edge.source, edge.type, edge.target] for edge in edges]

    async def unlink(self, source: str, type: EdgeType, target: str, author: str | None) -> bool:
        """Removes an edge, keeping it in history. False if there was none."""
        edge = {"source": source, "target": target, "type": type.value}
        if removed := await self.transaction.write("graph/unlink", **edge, author=author, now=self.now):
            self._record_edge(source, type, target, author)
            self.effects.unlinked.add((source, type, target))
            if not removed[0]["isCarriedOut"]:
                self._record_link(source, type, target, Verb.REMOVED, author)
        return bool(removed)

    def as_added(self, node: NewNode) -> Node:
        """The node as `add` stored it, without asking the database."""
        return Node({"createdAt": self.now, **node.properties, "recordedAt": self.now, "updatedAt": self.now})

    async def revise(self, changes: Mapping[str, Mapping[str, object]], author: str | None) -> list[Node]:
        """Gives each locked node a new revision, with the properties under its id."""
        edits = {id: one for id, one in changes.items() if one and may_count(self._kind_of(id), one)}
        await self.lock_owners(edits, author)
        revisions = []
        for id, properties in changes.items():
            if "subjects" in properties:
                properties = {**properties, "subjects": current_screening().without_erased(properties["subjects"])}
            parts = self._changed_parts.pop(id, {})
            fields = [*(name for name in SHOWN if name in properties), *dict.fromkeys(one.part.field for one in parts)]
            revisions.append(
                {
                    "id": id,
                    "properties": properties,
                    "parts": list(map(str, parts)) or None,
                    "fields": ",".join(fields),
                    "author": author or next(filter(None, parts.values()), None),
                }
            )
        rows = await self.transaction.write("graph/revise", changes=revisions, now=self.now)
        for id, properties in changes.items():
            self.record_revision(id, properties, author)
        return [Node(row["node"]) for row in rows]

    async def rederive(self, ids: Iterable[str], author: str | None) -> None:
        """Recomputes the supersession and outcome fields of locked nodes from their edges."""
        if not (ids := sorted(set(ids))):
            return
        changes = {}
        for row in await self.transaction.read("graph/derived_facts", ids=ids):
            node = Node(row["node"])
            if differing := differences(node, derived(node, row["successors"], row["result"], row["byProposer"])):
                changes[node.id] = differing
        if changes:
            await self.revise(changes, author)


async def run_change(database: Database, work: Callable[[Change], Awaitable[T]], node: str | None = None) -> T:
    """Runs `work` and then the triggers, in one transaction. Both may run more than once."""

    async def run(transaction: Transaction) -> T:
        result = await work(change := Change(transaction))
        await change.run_triggers()
        return result

    return await database.transact(run, node)


def differences(node: Node, wanted: Mapping[str, object]) -> dict[str, object]:
    def stored(name: str) -> object:
        value = node.properties.get(name)
        return native_time(value) if value is not None and isinstance(wanted[name], datetime) else value

    return {name: value for name, value in wanted.items() if stored(name) != value}


def derived(
    node: Node, successors: Sequence[Mapping[str, str | None]], result: str | None, by_proposer: bool
) -> dict[str, object]:
    # Only an edit in Neo4j leaves a node superseded with no earlier status.
    own_status = (node.status_before or (Status.ACTIVE if node.status is Status.SUPERSEDED else node.status)).value
    reasons = [successor["reason"] for successor in successors if successor["reason"] is not None]
    return {
        "status": Status.SUPERSEDED.value if successors else own_status,
        "statusBefore": own_status if successors else None,
        "supersededBy": [successor["id"] for successor in successors] or None,
        "supersededReason": reasons[-1] if reasons else None,
        "outcome": (result or (node.first_outcome or Result.PENDING).value) if node.kind is Kind.DECISION else None,
        "outcomeByProposer": (node.kind is Kind.DECISION and by_proposer and result in VERDICTS) or None,
    }
