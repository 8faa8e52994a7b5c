"""The commands that add a goal and edit a node."""

from typing import Annotated, Final

from typer import Argument, Option

from decisis.cli.arguments import fraction, moment
from decisis.cli.common import (
    AsJson,
    Author,
    CreatedAt,
    Id,
    IfRevision,
    Rationale,
    Subjects,
    Workspace,
    connected,
    print_json,
)
from decisis.cli.terminal import plain
from decisis.client import operations
from decisis.client.defaults import author_for, workspace_for
from decisis.model.defaults import without_none
from decisis.model.enums import EdgeType, Kind, Status
from decisis.model.errors import Invalid
from decisis.model.ids import new_id
from decisis.model.resolutions import resolution_text
from decisis.model.states import status_of

_FIELDS: Final = "id", "kind", "label", "status", "workspace", "author", "createdAt", "revision"


def goal(
    label: Annotated[str, Argument(help="What is to be achieved, in a line.")],
    content: Annotated[str | None, Option(help="The same, in full.")] = None,
    rationale: Rationale = None,
    parent: Annotated[str | None, Option(metavar="ID", help="The goal or other node that leads to it.")] = None,
    subject: Subjects = None,
    tag: Annotated[list[str] | None, Option(help="Repeatable.")] = None,
    id: Id = None,
    created_at: CreatedAt = None,
    workspace: Workspace = None,
    author: Author = None,
    as_json: AsJson = False,
) -> None:
    """Add a goal, which decisions can then name as their --parent."""

    with connected(as_json) as (connection, settings):
        node = without_none(
            id=new_id() if id is None else id,
            kind=Kind.GOAL,
            label=label,
            content=content,
            rationale=rationale,
            subjects=subject,
            tags=tag,
            createdAt=created_at,
            workspace=workspace_for(settings, workspace),
            author=author_for(settings, author),
        )
        edge = {"from": parent, "to": node["id"], "type": EdgeType.LEADS_TO, "author": node.get("author")}
        edges = [] if parent is None else [edge]
        [added] = connection.execute(operations.GRAPH_ADD, nodes=[node], edges=edges)["graphAdd"]["nodes"]
        if as_json:
            return print_json({name: added[name] for name in _FIELDS})
        verb = "Proposed" if added["status"] == Status.PROPOSED else "Added"
        return print(plain(f"{verb} the goal {added['id']} in {added['workspace']}: {added['label']}"))


def _moment_or_empty(text: str | None) -> str | None:
    return text and moment(text)


def edit(
    id: Annotated[str, Argument(help="The id of a decision, or of any other node.")],
    label: Annotated[str | None, Option(help="Its title.")] = None,
    context: Annotated[str | None, Option("--context", "-c", help="The situation.")] = None,
    rationale: Rationale = None,
    content: Annotated[str | None, Option(help="Its full text.")] = None,
    action: Annotated[str | None, Option(help="A short name for it.")] = None,
    status: Annotated[Status | None, Option(case_sensitive=False, help="Any but superseded.")] = None,
    domain: Annotated[str | None, Option(help="Its field, such as billing.")] = None,
    tag: Annotated[list[str] | None, Option(help="Replaces its tags. Repeatable.")] = None,
    subject: Annotated[list[str] | None, Option(metavar="KIND:NAME", help="Replaces its subjects. Repeatable.")] = None,
    path: Annotated[list[str] | None, Option(metavar="GLOB", help="Replaces its paths. Repeatable.")] = None,
    participant: Annotated[list[str] | None, Option(help="Replaces who took part. Repeatable.")] = None,
    confidence: Annotated[float | None, Option(callback=fraction, help="From 0 to 1.")] = None,
    importance: Annotated[int | None, Option(min=1, max=10, help="From 1 to 10.")] = None,
    sets_precedent: Annotated[bool | None, Option(help="Whether later cases should follow it.")] = None,
    policy: Annotated[str | None, Option(help="The policy under which it was made.")] = None,
    revisit_after: Annotated[
        str | None, Option(metavar="DATE", callback=_moment_or_empty, help="When to look at it again.")
    ] = None,
    revisit_reason: Annotated[str | None, Option(help="What to look for then.")] = None,
    if_revision: IfRevision = None,
    author: Author = None,
    as_json: AsJson = False,
) -> None:
    """Change fields of a decision or another node. The earlier values stay in its history.

    An empty value, such as --tag '', clears a field.
    """

    given = without_none(
        label=label,
        context=context,
        rationale=rationale,
        content=content,
        action=action,
        status=status,
        domain=domain,
        tags=tag,
        subjects=subject,
        paths=path,
        participants=participant,
        confidence=confidence,
        importance=importance,
        setsPrecedent=sets_precedent,
        policyApplied=policy,
        revisitAfter=revisit_after,
        revisitReason=revisit_reason,
    )
    with connected(as_json) as (connection, settings):
        if not given:
            raise Invalid("Nothing to change. Give a field, such as --label or --rationale.")
        if label == "":
            raise Invalid("The label cannot be cleared. Give another one.")
        if status is Status.SUPERSEDED:
            raise Invalid("Only a successor makes a node superseded. Use `decisis supersede OLD NEW`.")
        changes = {name: None if value in ("", [""]) else value for name, value in given.items()}
        asked = {"id": id, "changes": changes, "ifRevision": if_revision, "author": author_for(settings, author)}
        node = connection.execute(operations.NODE_UPDATE, **asked, withStanding=True)["nodeUpdate"]["node"]
        if as_json:
            return print_json({name: node[name] for name in _FIELDS} | {"approval": node.get("approval")})
        print(plain(f"{id} is at revision {node['revision']}, and is {status_of(node)}: {node['label']}"))
        if (approval := node.get("approval")) and approval["isOutdated"]:
            print(plain(f"{resolution_text(node)}"))
        return None
