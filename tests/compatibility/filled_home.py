"""Something of every sort that a release can store, written with nothing but what that release offers."""

from tests.compatibility.surfaces import graphql
from tests.compatibility.writes import send

_CACHE = {
    "label": "Cache dependency layers",
    "context": "Every build downloads the same packages and takes half an hour.",
    "rationale": "The lock file seldom changes.",
    "parent": "goal",
    "informedBy": ["mirror"],
    "chosen": "A layer cache",
    "alternatives": ["A vendored copy"],
    "supersedes": ["runners"],
    "tags": ["ci"],
    "confidence": 0.8,
    "revisitAfter": "2030-01-01",
    "metadata": {"big": 2**70, "café": None},
}
_CREATIONS = [
    ("nodeAdd", "goal", {"kind": "GOAL", "label": "Ship every day"}),
    ("nodeAdd", "mirror", {"kind": "OBSERVATION", "label": "The package mirror had an outage"}),
    ("graphAdd", "revisit", {"kind": "REVISIT", "label": "Look at the invoice"}),
    ("decisionLog", "runners", {"label": "Buy bigger runners", "createdAt": "2020-01-01", "outcome": "FAILED"}),
    ("decisionLog", "cache", _CACHE),
    ("decisionRecordOutcome", "faster", {"decision": "cache", "result": "SUCCESSFUL", "metrics": {"minutes": 12}}),
    ("noteLearning", "lunch", {"content": "Lunch is at noon", "author": "one"}),
    ("noteDone", "task", {"task": "Renew the domain", "goalId": "goal"}),
    ("noteDecision", "font", {"decision": "Use a serif typeface", "rationale": "It reads well"}),
    ("toolSelect", "first", {"context": {}, "candidates": ["bash", "make"], "runId": "run"}),
    ("/v1/memory/tools/select", "second", {"context": {}, "candidates": ["make"], "run_id": "run"}),
]
_EDITS = [
    'nodeUpdate(id: "cache", changes: {tags: ["ci", "speed"], domain: "builds"}, author: "two")',
    'edgeAdd(input: {from: "cache", to: "revisit", type: REQUIRES, metadata: {why: "cost"}})',
    'edgeAdd(input: {from: "cache", to: "goal", type: ENABLES})',
    'edgeAdd(input: {from: "mirror", to: "goal", type: BLOCKS})',
    'edgeAdd(input: {from: "mirror", to: "runners", type: CONTRADICTS})',
    'edgeAdd(input: {from: "runners", to: "goal", type: BLOCKS})',
    'edgeRemove(from: "runners", to: "goal", type: BLOCKS)',
    'nodeAdd(input: {id: "gone", kind: GOAL, label: "Gone"})',
    'nodeDelete(id: "gone")',
]
_PROPOSALS = [
    'decisionLog(input: {id: "tls", label: "Require TLS 1.3", status: PROPOSED, paths: ["proxy/**"], workspace: "edge", options: [{label: "TLS 1.3 only", chosen: true}, {label: "Allow TLS 1.0", rationale: "It is broken"}]})',
    'decisionAccept(id: "tls", reason: "The audit asks for it", author: "two")',
    'decisionRevisit(id: "looked", decision: "tls", notes: "It still holds")',
    'decisionLog(input: {id: "http", label: "Serve plain HTTP", status: PROPOSED, workspace: "edge"})',
    'decisionReject(id: "http", reason: "Passwords would travel in the clear")',
    'decisionLog(input: {id: "quic", label: "Serve only QUIC", status: PROPOSED, supersedes: ["tls"], workspace: "edge"})',
]
_FEEDBACK = [
    'learningFeedback(input: {id: "vote", learningId: "lunch", useful: true, author: "two"})',
    'toolFeedback(input: {runId: "run", outcome: POSITIVE, actor: "two"})',
]
_FILES = {
    "adr/0001-cron.md": "# 1. Send invoices from cron\n\nDate: 2023-01-09\n\n## Status\n\nAccepted\n\n## Context\n\nThey go out nightly.\n",
    "adr/0002-queue.md": (
        "# 2. Send invoices from a queue\n\n- Status: accepted\n- Date: 2024-06-03\n- Supersedes: [1](0001-cron.md)\n\n"
        '## Considered Options\n\n- Redis\n- Kafka\n\n## Decision Outcome\n\nChosen option: "Redis", because it is there.\n'
    ),
    "log.csv": "Decision,Date,Rationale\nHire an auditor,3 May 2024,The rules changed\nMove offices,2024-06-01,More room\n",
    "list.jsonl": '{"title": "Water the plants weekly", "tags": ["office"]}\n{"title": "Close on Fridays", "outcome": "failed"}\n',
}


def write_files(folder):
    """Returns what there is to import. Each holds two decisions, none of which has an id."""
    (folder / "adr").mkdir(parents=True)
    for name, text in _FILES.items():
        (folder / name).write_text(text, encoding="utf-8")
    return [folder / "adr", folder / "log.csv", folder / "list.jsonl"]


def fill(http):
    send_creations(http)
    _mutate(http, *_EDITS)
    consolidate = "mutation { learningConsolidate { consolidation { waiting blockedBy } } }"
    while (state := graphql(http, consolidate)["consolidation"])["waiting"]:
        assert state["blockedBy"] is None


def add_proposals(http):
    """One that is accepted, one that is rejected and one that waits. The first release has none."""
    _mutate(http, *_PROPOSALS)


def send_creations(http):
    """The writes that are safe to send again."""
    _mutate(http, 'ruleApply(rules: [{name: "no-shell", state: ACTIVE, then: {tool: {deny: ["bash"]}}}])')
    for creation in _CREATIONS:
        send(http, *creation)
    _mutate(http, *_FEEDBACK)


def _mutate(http, *calls):
    for call in calls:
        graphql(http, f"mutation {{ {call} {{ userErrors {{ message }} }} }}")
