"""The commands for learnings."""

import sys
import time
from typing import Annotated

from typer import Argument, Option

from decisis.cli.arguments import fraction
from decisis.cli.common import About, AsJson, Author, First, ListWorkspaces, Workspaces, connected, print_json
from decisis.cli.progress import steps
from decisis.cli.terminal import plain, print_line
from decisis.client import operations, results
from decisis.client.defaults import author_for, workspaces_to_list
from decisis.model.defaults import without_none
from decisis.model.enums import Category, LearningView, Status
from decisis.model.errors import SetupError
from decisis.model.progress import Step
from decisis.model.text import count

_EXCERPT_LENGTH = 300


def learnings(
    category: Annotated[Category | None, Option(case_sensitive=False, metavar="NAME", help="Such as bug.")] = None,
    status: Annotated[LearningView, Option(case_sensitive=False, help="Which ones.")] = LearningView.ACTIVE,
    subject: About = None,
    tag: Annotated[list[str] | None, Option(help="Only with this tag. Repeatable.")] = None,
    min_confidence: Annotated[float | None, Option(callback=fraction, help="From 0 to 1.")] = None,
    max_confidence: Annotated[float | None, Option(callback=fraction, help="From 0 to 1.")] = None,
    first: First = 20,
    workspace: ListWorkspaces = None,
    as_json: AsJson = False,
) -> None:
    """List the learnings, newest first, with the notes for and against each."""

    with connected(as_json) as (connection, settings):
        wanted = without_none(
            category=category,
            **status.as_filter(),
            subject=subject,
            tags=tag,
            minConfidence=min_confidence,
            maxConfidence=max_confidence,
            workspaces=workspaces_to_list(settings, workspace),
        )
        answer = connection.execute(operations.LEARNINGS_WITH_NOTES, filter=wanted, first=first, notes=5)
        found, more = answer["learnings"]["nodes"], answer["learnings"]["pageInfo"]["hasNextPage"]
        waiting = answer["status"]["consolidation"]["waiting"]
        if as_json:
            return print_json({"learnings": found, "more": more, "unconsolidated": waiting})
        for place, learning in enumerate(found):
            print(end="\n" if place else "")
            _print_learning(learning)
        if not found:
            where = f" in {plain(', '.join(wanted['workspaces']))}. -w '*' lists all" if "workspaces" in wanted else ""
            print(f"No such learnings{where}.")
        if more:
            print("There are more. Raise --limit.", file=sys.stderr)
        if waiting:
            print(f"Notes not consolidated yet: {waiting:,}. `decisis consolidate` does that now.", file=sys.stderr)
        return None


def consolidate(
    workspace: Workspaces = None,
    as_json: AsJson = False,
) -> None:
    """Fold the waiting notes into learnings now, and wait until that is done."""
    from concurrent.futures import ThreadPoolExecutor, wait

    with connected(as_json, flush_seconds=600) as (connection, _), steps() as report:
        pool = ThreadPoolExecutor(1)
        state: results.Consolidation = {"waiting": 1, "activity": None, "blockedBy": None}
        # Finds the service before a second thread asks for it.
        connection.execute(operations.IDENTITY)
        while state["waiting"] and not state["blockedBy"]:
            working = pool.submit(connection.execute, operations.LEARNING_CONSOLIDATE, workspaces=workspace)
            while wait([working], timeout=1).not_done:
                now = connection.execute(operations.CONSOLIDATION)["status"]["consolidation"]
                report(Step(now["activity"] or f"Consolidating ({now['waiting']:,} notes left)"))
            before, state = state, working.result()["learningConsolidate"]["consolidation"]
            if state["waiting"] and state == before:
                time.sleep(1)
        if state["blockedBy"]:
            raise SetupError(f"{state['waiting']:,} notes still wait. {state['blockedBy']}")
    print_json({"unconsolidated": 0}) if as_json else print("All notes are consolidated.")


def detach(
    learning: Annotated[str, Argument(help="The learning's id.")],
    note: Annotated[str, Argument(help="The id of the note that was wrongly merged, or wrongly disputes it.")],
    author: Author = None,
    as_json: AsJson = False,
) -> None:
    """Take a note out of a learning, for good."""

    with connected(as_json) as (connection, settings):
        done = connection.execute(
            operations.LEARNING_DETACH, learning=learning, note=note, author=author_for(settings, author)
        )
        changed = done["learningDetach"]["withNotes"]
        print_json(changed) if as_json else _print_learning(changed)


def _print_learning(learning: results.LearningWithNotes) -> None:
    facts = [f"confidence {learning['confidence']:.2f}", count(learning["evidenceCount"], "note")]
    facts += [learning["lastEvidenceAt"][:10], (learning["category"] or "").lower(), learning["workspace"]]
    flags = [flag for flag in ("warning", "disputed") if learning[flag]]
    flags += [f"superseded by {other['id']}" for other in learning["supersededBy"]]
    if learning["status"] not in (Status.ACTIVE, Status.SUPERSEDED):
        flags.append(learning["status"].lower())
    flags += ["reworded"] * learning["isReworded"]
    flags += [f"noted again since: {learning['notedAgain']:,}"] * bool(learning["notedAgain"])
    print_line((learning["id"], "cyan"), (_excerpt(learning), "bold"), hanging="  ")
    print_line((" · ".join(filter(None, facts)), "dim"), (", ".join(flags), "yellow"), indent="  ")
    for sign, notes in (("+", learning["evidence"]), ("-", learning["disputedBy"])):
        for note in notes:
            by = f"({note['author']})" if note["author"] else ""
            print_line((note["id"], "cyan"), (_excerpt(note), ""), (by, "dim"), indent=f"  {sign} ", hanging="    ")


def _excerpt(node: results.Note | results.LearningWithNotes) -> str:
    text = node["content"] or node["label"]
    return text if len(text) <= _EXCERPT_LENGTH else f"{text[:_EXCERPT_LENGTH]} …"
