"""What the pages call the API's fields. Forms, errors and the history take their words from here."""

import re

_LABELS = {
    "label": "Title",
    "content": "Text",
    "context": "Context",
    "rationale": "Why",
    "revisitReason": "What to look for then",
    "supersededReason": "Why it was superseded",
    "evidenceCount": "Notes for it",
    "informedBy": "Evidence",
    "outcomeByProposer": "Only a proposer reports this outcome",
    "parent": "Goal",
    "author": "Your name",
    "pendingSupersedes": "What it would supersede",
    "policyApplied": "Policy",
}


def words_for(field: str) -> str:
    return _LABELS.get(field) or re.sub(r"(?=[A-Z])", " ", field).capitalize()
