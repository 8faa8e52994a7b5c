"""The suggest command."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Option

from decisis.cli.common import AsJson, First, ListWorkspaces, clear_errors, connected, print_json
from decisis.cli.terminal import plain


def suggest(
    first: First = 20,
    dismissed: Annotated[
        list[str] | None, Option("--dismiss", metavar="HASH", help="Never list this one again here. Repeatable.")
    ] = None,
    workspaces: ListWorkspaces = None,
    as_json: AsJson = False,
) -> None:
    """List the likely decisions in this repository's commits and rules for agents. It stores nothing."""
    from decisis.agents.suggestions.selection import dismiss, suggestions
    from decisis.client.commits import root_of

    with clear_errors(as_json):
        root = root_of(Path.cwd())
        if dismissed:
            dismiss(root, dismissed)
            print(json.dumps({"dismissed": dismissed}) if as_json else f"Dismissed {len(dismissed):,}.")
            return
        found = suggestions(root, _stored_sources(workspaces, as_json), first)
        if as_json:
            print_json(asdict(found))
            return
        for line in found.lines():
            print(" " * (len(line) - len(line.lstrip())) + plain(line.lstrip()))
        if found.candidates:
            print("Nothing was stored. The MCP prompt `suggest` has your agent log the real ones as proposals.")


def _stored_sources(named: list[str] | None, as_json: bool) -> list[str]:
    """Where there is no store yet, none is made for this."""
    from decisis.agents.suggestions.selection import sources_in
    from decisis.client import operations
    from decisis.client.defaults import workspaces_to_list
    from decisis.model.home import Home
    from decisis.model.settings import read_settings

    settings = read_settings()
    if not (settings.url or settings.neo4j_uri or Home(settings.home).has_been_used()):
        return []
    with connected(as_json) as (connection, settings):
        sources, after, workspaces = [], None, workspaces_to_list(settings, named)
        while True:
            page = connection.execute(operations.DECISION_SOURCES, workspaces=workspaces, after=after)["page"]
            sources += sources_in(page)
            after = page["pageInfo"]["endCursor"]
            if not page["pageInfo"]["hasNextPage"]:
                return sources
