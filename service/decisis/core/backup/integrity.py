"""Checks a tenant's store for secrets and for damage from manual edits, page by page, and repairs what it can."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass

import neo4j

from decisis.core.backup.rewrite import rewrite_events, rewrite_nodes
from decisis.core.backup.secrets import described
from decisis.core.graph.change import Change, derived, differences
from decisis.core.graph.lookup import edge_types
from decisis.core.graph.nodes import LearningNode, Node, RuleNode, SelectionNode
from decisis.core.graph.pagination import decode_cursor, encode_cursor
from decisis.core.graph.properties import JSON_PROPERTIES
from decisis.core.graph.remove import run_erasure
from decisis.core.learnings.evidence import evidence_of, reweigh
from decisis.core.policy.rule import STATUSES, Rule
from decisis.core.search import entries
from decisis.core.search.documents import Document, read_documents
from decisis.core.search.generations import Generations
from decisis.core.secrets.redactor import Redactor
from decisis.model.enums import EdgeType, Kind, Result, Status
from decisis.model.errors import RuleUnreadable
from decisis.model.field_types import Field
from decisis.model.fields import BY_KEY, NODE
from decisis.store import NO_TENANT, Database

NODES = 500
_REQUIRED = [field.key for field in NODE if field.required]
_PYTHON_TYPES = {"str": (str,), "bool": (bool,), "int": (int, float), "float": (int, float)}
# A cursor holds an id and this while it is among the nodes, and then a position among the events.
_NODES_FIRST = 0
_AUTHOR = "decisis check"


@dataclass(frozen=True)
class Problem:
    id: str
    message: str
    repairable: bool = False


@dataclass(frozen=True)
class Remark:
    """Something that is no damage, and may yet not be what was meant."""

    id: str
    message: str


@dataclass(frozen=True)
class CheckPage:
    checked: int
    problems: list[Problem]
    remarks: list[Remark]
    next: str | None


class _AnyKind(LearningNode, RuleNode, SelectionNode):
    """Reads every declared field, whatever the node's kind says."""


async def tenants(database: Database) -> list[str]:
    return sorted({row["tenant"] for row in await database.read("backup/tenants")} - {NO_TENANT})


async def check_page(
    database: Database,
    generations: Generations,
    after: str | None,
    *,
    repair: bool = False,
    workspace: str | None = None,
) -> CheckPage:
    """The nodes are locked while they are read, so a write that is under way is not taken for damage."""
    start, position = decode_cursor(after, str, int) or ["", _NODES_FIRST]

    async def with_events(page: CheckPage, after: int) -> CheckPage:
        matches, last = await rewrite_events(database, after, Redactor(), dry_run=not repair, workspace=workspace)
        problems = [*page.problems, *(Problem(*one) for one in described(matches))]
        return CheckPage(page.checked, problems, page.remarks, encode_cursor(["", last]) if last else None)

    if isinstance(position, int) and position != _NODES_FIRST:
        return await with_events(CheckPage(0, [], [], None), position)
    scope = entries.Scope(str(database.tenant), (await generations.follow()).number)

    async def work(change: Change) -> CheckPage:
        transaction = change.transaction
        await transaction.lock("search")
        [window] = await transaction.read("backup/window", after=start, limit=NODES)
        await change.lock(window["ids"])
        rows = await transaction.read(
            "backup/facts", ids=window["ids"], generation=scope.generation, types=edge_types(EdgeType)
        )
        problems = [
            Problem(id, "Its search entries are left, though the node is gone.", True) for id in window["orphans"]
        ]
        remarks: list[Remark] = []
        intact, indexed, stale = {}, {}, list(window["orphans"])
        for row in rows:
            node = Node(row["node"])
            if workspace not in (None, node.workspace):
                continue
            if damage := list(_damage(node, row["labels"])):
                problems += [Problem(node.id, text) for text in damage]
                continue
            intact[node.id] = node
            problems += [Problem(node.id, text) for text in _broken_invariants(node, row)]
            if not _has_right_subjects(node, row):
                problems.append(Problem(node.id, "Its ABOUT edges should follow from its subjects.", True))
                change.effects.subjects |= {node.id} if repair else set()
            remarks += [_retired_early(node.id, **successor) for successor in row["notAccepted"]]
            if "unindexedSince" not in node.properties:
                indexed[node.id] = row["entries"]

        for document in await read_documents(transaction, indexed, scope.generation):
            # An option or outcome that is damaged is reported by itself.
            with contextlib.suppress(TypeError, AttributeError):
                if not _has_right_entries(document, indexed[document.node.id], scope):
                    stale.append(document.node.id)
                    problems.append(
                        Problem(document.node.id, "Its search entries are missing, or not those of its text.", True)
                    )

        wrong = await _wrongly_derived(change, intact)
        problems += [
            Problem(id, f"Its {', '.join(names)} should follow from its edges or state.", True)
            for id, names in wrong.items()
        ]
        if repair:
            await _repair(change, [intact[id] for id in wrong])
            await transaction.write("backup/drop_entries", ids=stale, now=change.now)
        # This comes last, since the repairs above copy a node's texts into a revision.
        matches = await rewrite_nodes(change, intact, Redactor(), dry_run=not repair)
        problems += [Problem(*one) for one in described(matches)]
        return CheckPage(len(rows), problems, remarks, window["last"] and encode_cursor([window["last"], _NODES_FIRST]))

    if repair and after is None:
        await database.write("backup/renew_rules")
    page = await run_erasure(database, work)
    return page if page.next else await with_events(page, 0)


def _retired_early(old: str, id: str, status: str) -> Remark:
    way_out = f"Accept {id} to confirm that, or reject it" if status == Status.PROPOSED else f"Reject {id} again"
    return Remark(old, f"It was retired by {id}, which is {status.lower()}. {way_out} to bring this one back.")


def _damage(node: Node, labels: list[str]) -> Iterator[str]:
    """Yields the faults that make a node unreadable."""
    if missing := [name for name in _REQUIRED if name not in node.properties]:
        yield f"It has no {', '.join(missing)}."
        return
    unreadable = [key for key in node.properties if key in BY_KEY and not _is_readable(node, BY_KEY[key])]
    for key in unreadable:
        yield f"Its {key} is not {'JSON text' if key in JSON_PROPERTIES else 'a value that it can have'}."
    if not unreadable and {kind.title() for kind in Kind}.intersection(labels) != {node.kind.title()}:
        yield f"It is of kind {node.kind}, but has the labels {', '.join(labels)}."
    elif not unreadable and isinstance(node, RuleNode):
        try:
            Rule.stored(node)
        except RuleUnreadable as error:
            yield str(error)


def _is_readable(node: Node, field: Field) -> bool:
    value, declared = node.properties[field.key], field.type
    try:
        getattr(_AnyKind(node.properties), field.name)
    except (ValueError, TypeError, AttributeError):
        return False
    if declared.python == "list[str]":
        return isinstance(value, list) and all(isinstance(item, str) for item in value)
    is_of_type = type(value) in _PYTHON_TYPES.get(declared.python, (type(value),))
    return is_of_type and (declared.bounds is None or declared.bounds[0] <= value <= declared.bounds[1])


def _broken_invariants(node: Node, row: neo4j.Record) -> Iterator[str]:
    if row["revisions"] != node.revision - 1:
        yield f"It is at revision {node.revision}, but has {row['revisions']} past ones."
    if row["deleted"]:
        yield "Its id is also recorded as deleted."
    if row["inCycle"]:
        yield "It supersedes itself, through a cycle. Remove one of those edges."
    for edge in row["badEdges"]:
        reason = "is there more than once" if edge["count"] > 1 else "does not come from another node of this tenant"
        yield f"Its incoming {edge['type']} edge {reason}."


def _has_right_subjects(node: Node, row: neo4j.Record) -> bool:
    is_inherited = row["inherited"] == node.properties.get("inheritedSubjects", [])
    return is_inherited and sorted(row["about"]) == sorted(subject.lower() for subject in node.subjects)


def _has_right_entries(document: Document, stored: list[dict[str, object]], scope: entries.Scope) -> bool:
    expected = entries.stored_properties(document.node, entries.entries_of(document), scope)
    if len(stored) != len(expected) or not all(entry["hasVector"] for entry in stored):
        return False
    return all(
        entry.get(name) == value
        for entry, fields in zip(stored, expected, strict=True)
        for name, value in fields.items()
    )


async def _wrongly_derived(change: Change, nodes: dict[str, Node]) -> dict[str, list[str]]:
    wanted: dict[str, dict[str, object]] = {}
    for row in await change.transaction.read("graph/derived_facts", ids=list(nodes)):
        node = nodes[row["node"]["id"]]
        # Derive nothing from a damaged node.
        is_intact = row["result"] in (None, *Result)
        wanted[node.id] = derived(node, row["successors"], row["result"], row["byProposer"]) if is_intact else {}
        if isinstance(node, RuleNode):
            wanted[node.id]["status"] = STATUSES[node.state].value
    for id, evidence in (
        await evidence_of(change.transaction, (id for id, node in nodes.items() if node.kind is Kind.LEARNING))
    ).items():
        with contextlib.suppress(ValueError, TypeError, AttributeError):
            weighed = evidence.weighed()
            wanted[id] |= {name: weighed[name] for name in ("confidence", "evidenceCount", "disputed")}
    return {id: names for id, fields in wanted.items() if (names := list(differences(nodes[id], fields)))}


async def _repair(change: Change, wrong: list[Node]) -> None:
    await change.rederive([node.id for node in wrong], _AUTHOR)
    await reweigh(change, [node.id for node in wrong], _AUTHOR)
    if statuses := {node.id: {"status": STATUSES[node.state].value} for node in wrong if isinstance(node, RuleNode)}:
        await change.revise(statuses, _AUTHOR)
