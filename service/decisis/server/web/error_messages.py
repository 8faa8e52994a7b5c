"""Words a refusal in the terms of the page: fields by their labels, and records by their titles."""

import re
from collections.abc import Iterable, Mapping

from decisis.client.results import Named
from decisis.model.errors import AlreadySuperseded, Cycle, Deleted, NotFound, Reason, Refusal, spell
from decisis.server.web.labels import words_for
from decisis.server.web.naming import name_of

# The API's own way out names a mutation, which a page does not have.
_ADVICE_FOR_PROGRAMS = re.compile(r"\s+[^.]*\b(?:node|edge|graph|rule|decision|selection)[A-Z]\w+[^.]*\.$")


def explain(refusal: Refusal, labels: Mapping[str, str] = {}, known: Iterable[Named] = ()) -> list[str]:
    """`labels` has a form's own words for the API's fields, and `known` the nodes that a message may name."""
    names = {node["id"]: name_of(node) for node in known}
    return [_sentence(fault, labels, names) for fault in refusal.faults]


def _sentence(fault: Refusal, labels: Mapping[str, str], names: Mapping[str, str]) -> str:
    steps = [step for step in fault.field if step not in ("input", "changes", "filter") and not step.isdecimal()]
    label = (labels.get(steps[0]) or words_for(steps[0])) if steps else ""
    if fault.details.get("reason") == Reason.FIELD:
        return f"“{label}” {fault.details['problem']}."
    if steps[:1] in (["after"], ["before"]):
        return "This address does not name a page of this list. Begin again from its first page."
    if isinstance(fault, NotFound | Deleted) and steps:
        return "A record that this form names has been deleted meanwhile. Check what is picked, and send it again."
    if isinstance(fault, Cycle):
        return "That would make a circle: the record that you picked was itself replaced by this one. Undo that first."
    if isinstance(fault, AlreadySuperseded) and isinstance(successors := fault.details.get("successors"), list):
        return (
            f"{names.get(str(fault.details['id']), 'The record')} has already been superseded by "
            f"{' and '.join(names.get(id, 'another record') for id in successors)}. "
            "Supersede that one instead, or undo that supersession."
        )

    message = _ADVICE_FOR_PROGRAMS.sub("", str(fault))
    if steps and message.startswith(f"{(path := spell(fault.field))} "):
        message = f"“{label}”{message.removeprefix(path)}"
    if not (names and fault.field):
        return message
    ids = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    return re.sub(rf"(?<![\w“-])(?:{ids})(?![\w”-])", lambda found: names[found[0]], message)
