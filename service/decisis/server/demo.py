"""A small example workspace: a team shortening its builds. It uses every kind of node and edge."""

import logging

from decisis.client import operations
from decisis.core.auth.authenticator import Principal
from decisis.core.decisions.log import Plan, log_decisions
from decisis.core.decisions.outcomes import record_outcome
from decisis.core.graph.add import add_graph
from decisis.core.graph.change import run_change
from decisis.core.graph.lookup import nodes_by_id
from decisis.core.graph.nodes import DEFAULT_TENANT
from decisis.core.graph.supersede import supersede
from decisis.core.learnings.notes import add_notes
from decisis.core.policy.cache import RuleCache
from decisis.core.policy.management import save_rule
from decisis.core.policy.requests import SelectRequest
from decisis.core.policy.rule import RuleInput
from decisis.core.policy.select import select
from decisis.model.errors import DecisisError, Refusal
from decisis.model.generated.inputs import DecisionInput, EdgeInput, LearningInput, NodeInput, OutcomeInput
from decisis.server.demo_customers import add_customers
from decisis.server.graphql.context import Context
from decisis.server.graphql.execution import result_of
from decisis.server.services import Services
from decisis.store import Database

logger = logging.getLogger(__name__)

WORKSPACE = "demo"
_AUTHOR = "build-agent"

_NODES: list[tuple[str, str, str, str, dict[str, object]]] = [
    ("fast-builds", "GOAL", "2025-01-06", "Get a pull request's build under ten minutes", {"confidence": 0.8}),
    ("safe-releases", "GOAL", "2025-02-03", "Release every day without breaking production", {"confidence": 0.6}),
    ("cpu-bound", "OBSERVATION", "2025-01-08", "Builds look CPU-bound: the runners sit at 90% load", {}),
    ("profile", "ACTION", "2025-02-10", "Profile fifty builds step by step", {"status": "COMPLETED"}),
    ("downloads", "OBSERVATION", "2025-02-12", "Two thirds of a build is spent downloading the same packages", {}),
    ("registry", "ACTION", "2025-02-18", "Set up a registry for the layer cache", {"status": "COMPLETED"}),
    ("second-look", "REVISIT", "2025-02-09", "Are the bigger runners worth their cost?", {"status": "COMPLETED"}),
    ("flaky", "OBSERVATION", "2025-04-01", "The checkout tests fail one run in twelve with ECONNRESET", {}),
    ("auto-deploy", "ACTION", "2025-04-14", "Deploy every green build of main", {"status": "PROPOSED"}),
]
_DECISIONS: list[dict[str, object]] = [
    {
        "id": "demo-bigger-runners",
        "createdAt": "2025-01-13T00:00Z",
        "label": "Buy bigger runners",
        "context": "Builds take 34 minutes, and people batch their changes to avoid waiting for them.",
        "rationale": "It needs no change to the build, and can be undone in a day.",
        "parent": "demo-fast-builds",
        "informedBy": ["demo-cpu-bound"],
        "chosen": "Runners with 16 cores",
        "alternatives": ["Split the tests over four runners"],
        "confidence": 0.7,
        "domain": "ci",
    },
    {
        "id": "demo-cache-layers",
        "createdAt": "2025-02-17T00:00Z",
        "label": "Cache dependency layers between builds",
        "context": "Every build downloads and installs the same packages, although the lock file seldom changes.",
        "rationale": "The profile shows that the time goes to the network. A cache costs less than larger machines.",
        "parent": "demo-fast-builds",
        "informedBy": ["demo-downloads"],
        "chosen": "A layer cache keyed on the lock file",
        "alternatives": ["Commit the packages to the repository", "Run a package proxy"],
        "setsPrecedent": True,
        "confidence": 0.9,
        "importance": 8,
        "domain": "ci",
        "tags": ["docker", "caching"],
    },
    {
        "id": "demo-pin-base-image",
        "createdAt": "2025-03-10T00:00Z",
        "label": "Pin the base image by digest",
        "context": "An upstream push to the same tag emptied the cache and broke a release on the same day.",
        "rationale": "A build should change only when we change something.",
        "parent": "demo-safe-releases",
        "informedBy": ["demo-cache-layers"],
        "policyApplied": "supply_chain",
        "revisitAfter": "2025-09-10T00:00Z",
        "revisitReason": "check for a new long-term release",
        "confidence": 0.85,
        "domain": "security",
        "tags": ["docker"],
    },
    {
        "id": "demo-retry-flaky",
        "createdAt": "2025-04-07T00:00Z",
        "label": "Retry the checkout tests once, until their race is fixed",
        "context": "The checkout tests fail at random with ECONNRESET and hold up unrelated releases.",
        "rationale": "The cause is known and has an owner. Switching the tests off would hide real faults.",
        "parent": "demo-safe-releases",
        "informedBy": ["demo-flaky"],
        "chosen": "One automatic retry, logged",
        "alternatives": ["Switch the tests off"],
        "isException": True,
        "exceptionType": "temporary_waiver",
        "policyApplied": "no_test_retries",
        "approvedBy": "release-team",
        "confidence": 0.6,
        "domain": "testing",
    },
]
# An agent that does not know the history proposes again what failed.
_REPEAT: dict[str, object] = {
    "id": "demo-runners-again",
    "createdAt": "2025-05-12T00:00Z",
    "label": "Move the builds to bigger runners",
    "context": "The goal is ten minutes, and the median is still twelve.",
    "status": "PROPOSED",
    "supersedes": ["demo-cache-layers"],
    "domain": "ci",
}
_OUTCOMES = [
    ("bigger-runners", "2025-02-07", "FAILED", "Builds went from 34 to 31 minutes, at three times the cost.", 31),
    ("cache-layers", "2025-03-03", "SUCCESSFUL", "The median build takes 12 minutes on the old runners.", 12),
]
_EDGES = [
    ("bigger-runners-outcome", "LEADS_TO", "second-look"),
    ("second-look", "LEADS_TO", "profile"),
    ("profile", "LEADS_TO", "downloads"),
    ("downloads", "CONTRADICTS", "cpu-bound"),
    ("cache-layers", "LEADS_TO", "registry"),
    ("auto-deploy", "REQUIRES", "pin-base-image"),
    ("flaky", "BLOCKS", "auto-deploy"),
    ("fast-builds", "ENABLES", "safe-releases"),
    ("safe-releases", "LEADS_TO", "auto-deploy"),
]
# A second note near this one would have to be judged, and the demo would fetch the entailment model.
_LEARNING = "Profile a slow build before paying for larger machines."
_RULES: list[dict[str, object]] = [
    {
        "name": "no-shell-in-releases",
        "state": "ACTIVE",
        "if": {"intent": "release"},
        "then": {"tool": {"prefer": ["deploy"], "deny": ["bash"]}},
        "rationale": "A release has to leave a record.",
    },
    {
        "name": "no-downloads-in-releases",
        "state": "SHADOW",
        "if": {"intent": "release"},
        "then": {"tool": {"deny": ["curl"]}},
    },
]
_SELECTION = {"scope": WORKSPACE, "context": {"intent": "release"}, "candidates": ["bash", "curl", "deploy"]}


async def add_demo(database: Database) -> None:
    """A complete demo is not written again, so the user's changes to it are kept."""
    last_step = (await nodes_by_id(database, ["demo-bigger-runners"])).get("demo-bigger-runners")
    # Its third revision, after its outcome, is the supersession that is written last.
    if last_step is not None and last_step.revision > 2:
        return
    try:
        await _write(database)
    except Refusal as refusal:
        logger.warning("The demo was not added again: %s", refusal)


async def story_of_repeat(services: Services) -> str | None:
    """The demo's repeat of a failed decision, and the warning that it gets. None if it no longer gets one."""
    context = Context(services, Principal(DEFAULT_TENANT), "demo")
    try:
        review = (await result_of(context, operations.DECISION_REVIEW, id=_REPEAT["id"]))["decisionReview"]
    except DecisisError:
        return None
    warning = review and next((finding["description"] for finding in review["findings"] if finding["isWarning"]), None)
    return f'An agent logged "{_REPEAT["label"]}", and was warned: {warning}' if warning else None


async def _write(database: Database) -> None:
    origin: dict[str, object] = {"workspace": WORKSPACE, "author": _AUTHOR}
    nodes = [
        NodeInput.parse(
            {"id": f"demo-{id}", "kind": kind, "createdAt": f"{day}T00:00Z", "label": label, **more, **origin}
        )
        for id, kind, day, label, more in _NODES
    ]
    await add_graph(database, [(node, ()) for node in nodes], [])
    await log_decisions(database, [Plan(DecisionInput.parse(decision | origin), ()) for decision in _DECISIONS])
    for id, day, result, notes, minutes in _OUTCOMES:
        outcome = {"id": f"demo-{id}-outcome", "decision": f"demo-{id}", "createdAt": f"{day}T00:00Z", "result": result}
        await record_outcome(database, OutcomeInput.parse({**outcome, "notes": notes, "metrics": {"minutes": minutes}}))
    edges = [
        EdgeInput.parse({"from": f"demo-{one}", "type": type, "to": f"demo-{other}"}) for one, type, other in _EDGES
    ]
    await add_graph(database, [], [(edge, ()) for edge in edges])
    await log_decisions(database, [Plan(DecisionInput.parse(_REPEAT | origin), ())])
    await add_notes(database, [LearningInput.parse({"id": "demo-profile-first", "content": _LEARNING, **origin})])
    for rule in _RULES:
        await save_rule(database, WORKSPACE, RuleInput.parse(rule), None, _AUTHOR)
    await select(database, RuleCache(), SelectRequest.read(_SELECTION), "demo", _AUTHOR)
    await add_customers(database)
    await run_change(
        database,
        lambda change: supersede(
            change, "demo-bigger-runners", "demo-cache-layers", reason="The time went to downloads, not to the CPU."
        ),
    )
