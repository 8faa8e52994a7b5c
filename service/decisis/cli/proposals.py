"""The commands that list, accept, reject and reopen proposals."""

import sys
from typing import Annotated, Final

from typer import Argument, Option

from decisis.cli.common import AsJson, Author, First, IfRevision, ListWorkspaces, connected, print_json
from decisis.cli.terminal import plain, print_line
from decisis.client import operations, results
from decisis.client.defaults import author_for, workspaces_to_list
from decisis.client.replacements import replacements_of
from decisis.model.text import headline, listed

_FIELDS: Final = "id", "label", "status", "workspace", "author", "createdAt", "revision"
_EXCERPT_LENGTH = 300

Id = Annotated[str, Argument(help="The proposal's id.")]
Reason = Annotated[str | None, Option("--reason", "--why", "-r", help="Why.")]


def proposals(
    first: First = 20,
    workspace: ListWorkspaces = None,
    as_json: AsJson = False,
) -> None:
    """List the proposed decisions and goals, newest first."""

    with connected(as_json) as (connection, settings):
        workspaces = workspaces_to_list(settings, workspace)
        decisions = connection.execute(operations.PROPOSALS, workspaces=workspaces, first=first)["page"]
        goals = connection.execute(operations.PROPOSED_GOALS, workspaces=workspaces, first=first)["page"]
        more = decisions["pageInfo"]["hasNextPage"] or goals["pageInfo"]["hasNextPage"]
        if as_json:
            facts = [
                _facts(node) | {name: node[name] for name in ("context", "content", "rationale")}
                for node in decisions["nodes"]
            ]
            return print_json({"proposals": facts, "goals": goals["nodes"], "more": more})
        for decision in decisions["nodes"]:
            _print_proposal(decision, decision["context"])
        for goal in goals["nodes"]:
            _print_proposal(goal, None)
        if decisions["nodes"]:
            print("`decisis show ID` gives the whole of one, and `decisis accept ID` or `reject ID` decides on it.")
        if goals["nodes"]:
            print("`decisis edit ID --status active` takes up a goal.")
        if not decisions["nodes"] and not goals["nodes"]:
            where = f" in {plain(', '.join(workspaces))}. -w '*' lists all" if workspaces else ""
            print(f"No proposals{where}.")
        if more:
            print("There are more. Raise --limit.", file=sys.stderr)
        return None


def _facts(node: results.ProposedGoal | results.DecisionRejectMutationDecisionRejectDecision) -> dict[str, object]:
    standing = {name: node[name] for name in ("pendingSupersedes", "approval", "rejection")}
    return {**{name: node[name] for name in _FIELDS}, **standing}


def _print_proposal(node: results.ProposedGoal, context: str | None) -> None:
    print_line((node["id"], "cyan"), (node["title"], "bold"), hanging="  ")
    facts = [node["kind"].lower(), f"revision {node['revision']}", node["createdAt"][:10], node["workspace"]]
    print_line((" · ".join(filter(None, [*facts, node["author"]])), "dim"), indent="  ")
    for lead, text in {"Context": context, "Decided": node["content"], "Why": node["rationale"]}.items():
        if text:
            print_line((f"{lead}:", "bold"), (headline(plain(text), _EXCERPT_LENGTH), ""), indent="  ")
    for old, reason, rivals in replacements_of(node):
        lead = "Can no longer supersede" if rivals else "Would supersede"
        state = f"(superseded meanwhile by {listed([one['id'] for one in rivals])})" if rivals else ""
        print_line((lead, "yellow"), (old["id"], "cyan"), (old["title"], ""), (state, "dim"), indent="  ")
        if reason:
            print_line(("Because:", "bold"), (headline(plain(reason), _EXCERPT_LENGTH), ""), indent="    ")
    print()


def accept(
    id: Id, reason: Reason = None, if_revision: IfRevision = None, author: Author = None, as_json: AsJson = False
) -> None:
    """Accept a proposal, which then supersedes what it was waiting to."""

    with connected(as_json) as (connection, settings):
        asked = {"id": id, "reason": reason, "ifRevision": if_revision, "author": author_for(settings, author)}
        decision = connection.execute(operations.DECISION_ACCEPT, **asked)["decisionAccept"]["decision"]
        if as_json:
            return print_json(_facts(decision) | {"supersedes": decision["supersedes"]})
        revision = (decision["approval"] or decision)["revision"]
        print(plain(f"Accepted {id} at revision {revision}: {decision['label']}"))
        for old in decision["supersedes"]:
            print(plain(f"It supersedes {old['id']}: {old['label']}"))
        return None


def reject(
    id: Id, reason: Reason = None, if_revision: IfRevision = None, author: Author = None, as_json: AsJson = False
) -> None:
    """Reject a proposal. Whoever proposes the like again is shown the reason."""

    with connected(as_json) as (connection, settings):
        asked = {"id": id, "reason": reason, "ifRevision": if_revision, "author": author_for(settings, author)}
        decision = connection.execute(operations.DECISION_REJECT, **asked)["decisionReject"]["decision"]
        if as_json:
            return print_json(_facts(decision))
        revision = (decision["rejection"] or decision)["revision"]
        return print(plain(f"Rejected {id} at revision {revision}: {decision['label']}"))


def reopen(
    id: Annotated[str, Argument(help="The id of a rejected proposal or learning.")],
    if_revision: IfRevision = None,
    author: Author = None,
    as_json: AsJson = False,
) -> None:
    """Take back a rejection. A decision or a goal is proposed again, and a learning is active."""

    with connected(as_json) as (connection, settings):
        asked = {"id": id, "ifRevision": if_revision, "author": author_for(settings, author)}
        node = connection.execute(operations.NODE_REOPEN, **asked)["nodeReopen"]["node"]
        if as_json:
            return print_json({name: node[name] for name in _FIELDS})
        return print(plain(f"{id} is {node['status'].lower()} again: {node['label']}"))
