"""Adds a decision's standing to a record, and lays out its outcomes, in the form that adr/additions.py reads."""

from collections.abc import Mapping
from datetime import datetime, time
from typing import TYPE_CHECKING
from urllib.parse import quote

from decisis.importers.adr.additions import FOLDER, LABELS, OUTCOME_ID, POINTER, RESULTS, TIME, Additions
from decisis.importers.adr.escaping import escape_block, escape_line
from decisis.importers.adr.markdown import Page
from decisis.importers.adr.written import written_id
from decisis.model.enums import Result
from decisis.model.records import digest

if TYPE_CHECKING:
    from decisis.client.results import WritingTaskOutcomes


def day_of(moment: str) -> str:
    """The day on this machine. A day that was given without a time is stored as its midnight in UTC, and stays."""
    instant = datetime.fromisoformat(moment)
    is_a_day = instant.time().replace(microsecond=0) == time() or not 1970 < instant.year < 3000
    return (instant if is_a_day else instant.astimezone()).date().isoformat()


def time_comment(moment: str) -> list[str]:
    return [] if datetime.fromisoformat(moment).time() == time() else [TIME.format(moment)]


def outcome_name(outcome: "WritingTaskOutcomes") -> str:
    return f"{day_of(outcome['createdAt'])}-{_word(outcome).replace(' ', '-')}-{digest(outcome['id'])[:8]}.md"


def outcome_lines(outcome: "WritingTaskOutcomes") -> list[str]:
    title = f"# {_word(outcome).capitalize()} on {day_of(outcome['createdAt'])}"
    marks = [OUTCOME_ID.format(quote(outcome["id"], safe=":/@")), *time_comment(outcome["createdAt"])]
    return [title, "", *marks, *(["", *escape_block(outcome["notes"], 0).split("\n")] if outcome["notes"] else [])]


def _word(outcome: "WritingTaskOutcomes") -> str:
    return RESULTS[Result(outcome["result"]) if outcome["result"] else None][0]


def with_pointer(lines: list[str], name: str) -> list[str]:
    """The line is the same whoever adds it, so git merges it without a conflict."""
    if Additions(lines).pointer:
        return lines
    blocks = Page(lines).blocks
    if not (title := next((block for block in blocks if block.level == 1), None)):
        return lines
    pointer, start = POINTER.format(FOLDER, f"{FOLDER}/{quote(name)}/"), title.end
    end = next((block.start for block in blocks if block.level and block.start >= start), len(lines))
    header = [at for at in range(start, end) if lines[at].strip()]
    # With only blank lines between the two, git would take this and a new status for one change.
    if header and "status" in lines[header[0]].lower():
        if "status" in lines[header[-1]].lower():
            return [*lines[:start], pointer, *([""] if header[0] == start else []), *lines[start:]]
        start = header[-1] + 1
    return [*lines[:start], "", pointer, *([""] if "".join(lines[start : start + 1]).strip() else []), *lines[start:]]


def with_standing(lines: list[str], wanted: Mapping[str, str | int], bullet: str) -> list[str]:
    """A line that is still true stays as it is."""
    found = Additions(lines, is_written=bool(written_id(lines)))
    changed = [name for name in LABELS if found.standing.get(name) != wanted.get(name)]
    gone = {at for name in changed for at in found.places.get(name, ())}
    added = [
        f"{bullet} {LABELS[name]}: {'yes' if wanted[name] is True else escape_line(str(wanted[name]))}"
        for name in changed
        if name in wanted
    ]
    if found.heading is None:
        return [*lines, *([""] if lines and lines[-1].strip() else []), "## Standing", "", *added] if added else lines
    end = max((span.stop for span in found.places.values()), default=None)
    if end is None:
        end, added = found.heading + 1, ["", *added] if added else []
    elif not added and found.heading in found.taken and found.places.keys() <= set(changed):
        gone.update(range(found.heading - (not lines[found.heading - 1].strip()), end))
    return [*(line for at, line in enumerate(lines[:end]) if at not in gone), *added, *lines[end:]]
