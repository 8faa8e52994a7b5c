"""find."""

import sys
import textwrap
from typing import Annotated, Any

from typer import Argument, Option

from decisis.cli.common import AsJson, Result, Status, connected, plain, print_json, time_option, without_blanks

_FIND = """query($situation: String!, $filter: PrecedentFilter, $first: Int!) {
  precedents(situation: $situation, filter: $filter, first: $first) {
    unindexed
    matches {
      score similarity reasons
      decision {
        id label action context content rationale status outcome domain tags workspace createdAt current { id label }
      }
    }
  }
}"""
_EXCERPT_LENGTH = 220


def find(
    situation: Annotated[list[str], Argument(help="The situation, in plain words.")],
    first: Annotated[int, Option("--first", "--limit", "-n", help="How many at most, up to 100.")] = 5,
    workspace: Annotated[list[str] | None, Option("--workspace", "-w", help="Repeatable. Default: all.")] = None,
    outcome: Annotated[list[Result] | None, Option(case_sensitive=False, help="Repeatable.")] = None,
    status: Annotated[list[Status] | None, Option(case_sensitive=False, help="Repeatable.")] = None,
    domain: Annotated[str | None, Option(help="Only in this domain.")] = None,
    tag: Annotated[list[str] | None, Option(help="Only with this tag. Repeatable.")] = None,
    author: Annotated[str | None, Option(help="Only by this author.")] = None,
    since: Annotated[str | None, Option(metavar="DATE", help="Only from this time on.")] = None,
    before: Annotated[str | None, Option(metavar="DATE", help="Search as if asked at this time.")] = None,
    precedents_only: Annotated[bool, Option("--precedents-only", help="Only those that set a precedent.")] = False,
    exceptions: Annotated[bool, Option(help="Include the exceptions.")] = True,
    min_similarity: Annotated[float | None, Option(help="From 0 to 1; 0 lists the nearest, however far.")] = None,
    as_json: AsJson = False,
) -> None:
    """Find the earlier decisions that bear on a situation."""
    from decisis.client.defaults import ALL_WORKSPACES

    with connected(as_json) as (connection, _):
        wanted = without_blanks(
            workspaces=None if ALL_WORKSPACES in (workspace or ()) else workspace,
            outcomes=[result.name for result in outcome or ()],
            statuses=[one.name for one in status or ()],
            domain=domain,
            tags=tag,
            author=author,
            since=time_option("--since", since),
            before=time_option("--before", before),
            precedentsOnly=precedents_only,
            includeExceptions=exceptions,
            minSimilarity=min_similarity,
        )
        found = connection.execute(_FIND, situation=" ".join(situation), filter=wanted, first=first)["precedents"]
        if as_json:
            return print_json(found)
        _print_matches(found["matches"])
        if found["unindexed"]:
            print(f"{found['unindexed']:,} nodes are not indexed yet, and were not searched.", file=sys.stderr)
        return None


def _print_matches(matches: list[dict[str, Any]]) -> None:
    from rich.console import Console
    from rich.padding import Padding
    from rich.text import Text

    console = Console()
    if not matches:
        console.print("No precedent: this situation looks new. --min-similarity 0 lists the nearest decisions anyway.")
    for place, match in enumerate(matches, 1):
        decision = match["decision"]
        facts = [f"{match['similarity']:.0%} similar", decision["outcome"].lower(), decision["createdAt"][:10]]
        excerpt = decision["context"] or decision["content"] or decision["rationale"] or ""
        console.print(
            Text.assemble(f"{place}. ", (plain(decision["id"]), "cyan"), "  ", (plain(decision["label"]), "bold")),
            soft_wrap=True,
        )
        lines = [
            Text(plain(" · ".join([*facts, decision["workspace"]])), "dim"),
            Text(textwrap.shorten(plain(excerpt), _EXCERPT_LENGTH, placeholder=" …")),
            Text(plain("; ".join(match["reasons"])), "yellow" if decision["status"] != "ACTIVE" else "green"),
        ]
        console.print(Padding(Text("\n").join(line for line in lines if line), (0, 0, 1, 3), expand=False))
