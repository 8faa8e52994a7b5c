"""Writes of every kind that stores a fingerprint, by which the service tells a retry from other content."""

import random

from tests.compatibility.surfaces import graphql

_TEXT = 'Naïve "quotes", a \\ and 決定 🚀\n\n  on two lines '
_ORIGIN = {
    "author": ["someone"],
    "workspace": ["default", "café"],
    "createdAt": ["2024-05-03", "2024-05-03T10:00:00.120+02:00"],
    "tags": [[], ["b", "A", "b"]],
}
_NODE = {
    **_ORIGIN,
    "content": [_TEXT, ""],
    "status": ["ACTIVE", "PROPOSED", "COMPLETED"],
    "rationale": ["It is simpler"],
    "confidence": [0, 1, 0.35],
    "metadata": [{}, [], {"z": [1, 1.0, None], "a": {"é": 2**70}}],
}
_METRICS = [{}, [], 0, {"p95": 1.5, "errors": 0}]
_DECISION = {
    **_NODE,
    "action": ["chose_queue"],
    "context": [_TEXT],
    "query": ["Which one?"],
    "isException": [False, True],
    "exceptionType": ["goodwill"],
    "setsPrecedent": [False, True],
    "policyApplied": ["refunds"],
    "domain": ["billing"],
    "importance": [7, 1],
    "revisitAfter": ["2030-01-01", "2030-01-01T00:00:00-08:00"],
    "revisitReason": ["Volume"],
    "participants": [[], ["ops", "finance"]],
    "approvedBy": ["finance"],
    "parent": ["goal"],
    "informedBy": [[], ["goal", "decision"]],
    "chosen": ["A queue"],
    "alternatives": [[], ["Cron", " A stream "]],
    "supersedes": [[], ["decision"]],
    "split": [False, True],
    "outcome": ["PENDING", "FAILED"],
    "outcomeNotes": ["It fell over"],
}
_SELECTION = {
    "workspace": ["default", "café"],
    "author": ["someone"],
    "context": [{"b": {"é": None}, "a": [1, 1.0]}],
    "candidates": [[" b", "a", "a"]],
    "strict": [True, False],
    "includeShadow": [False, True],
    "runId": ["run"],
    "parentId": ["goal"],
    "executionResultSummary": [{}, {"ok": True}],
    "executionArtifacts": [[], [{"path": "a"}]],
    "executionEvidence": [[{"test": "b"}]],
    "executionStateV1": [
        {"version": 1, "state_id": "s", "scope": "x", "task_brief": "t", "current_stage": "patch"}
        | {"active_role": "patch", "updated_at": "2024-05-03", "own": None}
    ],
}
_REST_SELECTION = {
    "scope": ["café"],
    "tenant_id": ["default"],
    "rules_limit": [50, 3],
    "run_id": ["run"],
    "strict": [False],
}
# For each mutation, or route: the fields that it needs, and values for the others.
_KINDS = [
    ("decisionLog", {"label": "Use a queue"}, _DECISION),
    ("decisionLog", {"label": "Use a stream"}, {"paths": [[], ["src/**", "b/*.{py,js}", "src/**"]], "options": [[], [{"label": " Cron "}], [{"label": "A stream", "chosen": True, "rationale": _TEXT}, {"label": "Cron", "rationale": "It ran twice"}]]}),
    ("decisionRevisit", {"decision": "decision", "notes": _TEXT}, {"author": ["someone"]}),
    ("decisionLogBatch", {"label": " Use a queue "}, {"importance": [7], "chosen": ["A queue"]}),
    ("decisionRecordOutcome", {"decision": "decision", "result": "PARTIAL"}, {"result": ["PENDING"], "notes": [_TEXT, ""], "metrics": _METRICS, "author": ["someone"], "createdAt": _ORIGIN["createdAt"]}),
    ("nodeAdd", {"kind": "OPTION", "label": "An option"}, {**_NODE, "kind": ["GOAL", "DECISION", "ACTION", "OBSERVATION", "REVISIT"]}),
    ("nodeAdd", {"kind": "OUTCOME", "label": "An outcome"}, {"result": ["PENDING", "FAILED"], "metrics": _METRICS, "status": ["ACTIVE", "COMPLETED"]}),
    ("graphAdd", {"kind": "ACTION", "label": "An action"}, {"status": ["ACTIVE", "COMPLETED"]}),
    ("noteObserve", {"content": "Builds are slow"}, {**_ORIGIN, "content": [_TEXT], "category": ["CODE_QUALITY"]}),
    ("noteExplore", {"content": "Builds are slow"}, {"area": ["ci"], "relevance": [0, 1, 0.5]}),
    ("noteDeviation", {"content": "Builds are slow"}, {"expected": ["Fast"], "actual": ["Slow"], "impact": ["high"]}),
    ("noteLearning", {"content": "Builds are slow"}, {"tags": _ORIGIN["tags"], "propose": [False, True]}),
    ("noteDone", {"task": "Builds are slow"}, {"outcome": ["SUCCESS", "FAILED"], "quality": ["0.9"], "goalId": ["goal"]}),
    ("noteDecision", {"decision": _TEXT, "rationale": "Why not"}, {**_ORIGIN, "alternatives": ["Kafka, SQS (or, SNS)", ""], "confidence": [1], "propose": [False, True]}),
    ("noteBatch", {"content": "Builds are slow"}, {"category": ["BUG"]}),
    ("toolSelect", {"context": {}, "candidates": ["a"]}, _SELECTION),
    ("/v1/memory/tools/select", {"context": {}, "candidates": ["a"]}, _REST_SELECTION),
]  # fmt: skip
_ARGUMENTS = {
    "decisionLog": ("DecisionInput", "input: $input"),
    "decisionLogBatch": ("DecisionInput", "inputs: [$input]"),
    "decisionRecordOutcome": ("OutcomeInput", "input: $input"),
    "nodeAdd": ("NodeInput", "input: $input"),
    "graphAdd": ("NodeInput", "nodes: [$input]"),
    "noteObserve": ("ObserveInput", "input: $input"),
    "noteExplore": ("ExploreInput", "input: $input"),
    "noteDeviation": ("DeviationInput", "input: $input"),
    "noteLearning": ("LearningInput", "input: $input"),
    "noteDone": ("DoneInput", "input: $input"),
    "noteDecision": ("DecisionNoteInput", "input: $input"),
    "noteBatch": ("ObserveInput", "items: [{observe: $input}]"),
}


def new_writes():
    """For each kind: no optional field, each value alone, all fields, all as null, and some mixtures."""
    chance = random.Random(0)
    writes = [
        ["nodeAdd", "goal", {"kind": "GOAL", "label": "A goal"}],
        ["decisionLog", "decision", {"label": "Use cron"}],
    ]
    for name, needed, values in _KINDS:
        choices = [{}, *({field: value} for field in values for value in values[field])]
        choices.append({field: values[field][-1] for field in values})
        if name in ("decisionLog", "nodeAdd", "noteObserve"):
            never_null = {"isException", "setsPrecedent", "importance", "split", *needed}
            choices.append({field: None for field in values if field not in never_null})
        for _ in range(len(values) // 3):
            choices.append({field: chance.choice(values[field]) for field in values if chance.random() < 0.5})
        for fields in choices:
            if fields.get("isException"):
                fields["exceptionType"] = "goodwill"
            if fields.get("supersedes"):
                fields["split"] = True
            writes.append([name, f"w{len(writes)}", needed | fields])
    return writes


def send(http, name, key, input):
    """Returns the id of the node that holds the fingerprint. A selection's id follows from its key."""
    if name.startswith("/"):
        answer = http.post(name, json=input, headers={"idempotency-key": key}).raise_for_status()
        return answer.json()["decision"]["decision_id"]
    if name == "toolSelect":
        query = "mutation($input: ToolSelectInput!) { toolSelect(input: $input) { selection { id } userErrors { message } } }"
        return graphql(http, query, input={**input, "idempotencyKey": key})["selection"]["id"]
    if name == "decisionRevisit":
        query = """mutation($id: ID, $decision: ID!, $notes: String!, $author: String) {
            decisionRevisit(id: $id, decision: $decision, notes: $notes, author: $author) { userErrors { message } } }"""
        graphql(http, query, id=key, **input)
        return key
    type, arguments = _ARGUMENTS[name]
    graphql(
        http,
        f"mutation($input: {type}!) {{ {name}({arguments}) {{ userErrors {{ message }} }} }}",
        input={**input, "id": key},
    )
    return key


def exported(http):
    records, after = [], None
    while True:
        page = graphql(http, "query($after: String) { export(after: $after) { records next } }", after=after)
        records += page["records"]
        if not (after := page["next"]):
            return records


def fingerprints(http, writes):
    """Sends the writes, and gives for each the id and the fingerprint that were stored."""
    ids = [send(http, *write) for write in writes]
    nodes = {record["properties"]["id"]: record["properties"] for record in exported(http) if record["type"] == "node"}
    return [[id, nodes[id]["fingerprint"]] for id in ids]
