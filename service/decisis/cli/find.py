"""The find command."""

import sys
from collections.abc import Sequence
from typing import Annotated, Final

from typer import Argument, Option

from decisis.cli.arguments import fraction, moment
from decisis.cli.common import About, AsJson, Workspaces, connected, print_json
from decisis.cli.terminal import plain, print_line
from decisis.client import operations, results
from decisis.model.defaults import without_none
from decisis.model.enums import Result, Status
from decisis.model.passages import quotes_of
from decisis.model.states import result_of

_TEXTS: Final = "id", "label", "summary", "action", "context", "content", "rationale", "subjects"
_STATE: Final = "status", "outcome", "domain", "tags", "workspace", "createdAt", "concerns", "rejectionReason"


def find(
    situation: Annotated[list[str], Argument(help="The situation, in plain words.")],
    first: Annotated[int, Option("--first", "--limit", "-n", min=1, max=100, help="How many at most.")] = 5,
    workspace: Workspaces = None,
    outcome: Annotated[list[Result] | None, Option(case_sensitive=False, help="Repeatable.")] = None,
    status: Annotated[list[Status] | None, Option(case_sensitive=False, help="Repeatable.")] = None,
    domain: Annotated[str | None, Option(help="Only in this domain.")] = None,
    subject: About = None,
    tag: Annotated[list[str] | None, Option(help="Only with this tag. Repeatable.")] = None,
    author: Annotated[str | None, Option(help="Only by this author.")] = None,
    since: Annotated[str | None, Option(metavar="DATE", callback=moment, help="Only from this time on.")] = None,
    before: Annotated[
        str | None, Option(metavar="DATE", callback=moment, help="Search as if asked at this time.")
    ] = None,
    precedents_only: Annotated[bool, Option("--precedents-only", help="Only those that set a precedent.")] = False,
    exceptions: Annotated[bool, Option(help="Include the exceptions.")] = True,
    min_similarity: Annotated[
        float | None, Option(callback=fraction, help="From 0 to 1; 0 lists the nearest, however far.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Find the earlier decisions that bear on a situation."""

    with connected(as_json) as (connection, _):
        wanted = without_none(
            workspaces=workspace,
            outcomes=outcome,
            statuses=status,
            domain=domain,
            subject=subject,
            tags=tag,
            author=author,
            since=since,
            before=before,
            precedentsOnly=precedents_only,
            includeExceptions=exceptions,
            minSimilarity=min_similarity,
        )
        answer = connection.execute(operations.PRECEDENTS, situation=" ".join(situation), filter=wanted, first=first)
        found = answer["search"]
        if as_json:
            return print_json({**found, "matches": list(map(_as_json, found["matches"]))})
        _print_matches(found["matches"])
        if found["notice"]:
            print(plain(found["notice"]), file=sys.stderr)
        if found["unindexed"]:
            print(f"{found['unindexed']:,} nodes are not indexed yet, and were not searched.", file=sys.stderr)
        return None


def _as_json(match: results.Precedent) -> dict[str, object]:
    node = match["node"]
    current = [{"id": one["id"], "label": one["label"]} for one in node["current"]]
    decision = {**{name: node[name] for name in _TEXTS}, **{name: node[name] for name in _STATE}, "current": current}
    return {**{name: match[name] for name in ("score", "similarity", "reasons", "passage")}, "decision": decision}


def _print_matches(matches: Sequence[results.Precedent]) -> None:
    if not matches:
        print("No precedent: this situation looks new. --min-similarity 0 lists the nearest decisions anyway.")
    for place, match in enumerate(matches, 1):
        decision = match["node"]
        number = f"{place}. "
        indent = " " * len(number)
        facts = [f"{match['similarity']:.0%} similar", result_of(decision), decision["createdAt"][:10]]
        if place > 1:
            print()
        print_line((decision["id"], "cyan"), (decision["title"], "bold"), indent=number, hanging=indent)
        print_line((" · ".join([*facts, decision["workspace"]]), "dim"), indent=indent)
        for lead, text in quotes_of(decision, match["passage"]):
            if text != decision["rejectionReason"]:
                print_line((f"{lead}:" if lead and text else lead, "bold"), (text, ""), indent=indent)
        if decision["rejectionReason"]:
            print_line(("Rejected because:", "bold"), (decision["rejectionReason"], ""), indent=indent)
        if reasons := "; ".join(match["reasons"]):
            holds = decision["status"] == "ACTIVE" and not decision["concerns"]
            print_line((reasons, "green" if holds else "yellow"), indent=indent)
