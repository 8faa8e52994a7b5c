"""The demo's second workspace: an agent that decides on refunds, discounts and exceptions for made-up customers."""

from decisis.core.decisions.log import Plan, log_decisions
from decisis.core.decisions.outcomes import record_outcome
from decisis.core.graph.lookup import nodes_by_id
from decisis.core.review.findings import Finding
from decisis.core.review.shown import keep_shown
from decisis.model.enums import FindingKind
from decisis.model.generated.inputs import DecisionInput, OutcomeInput
from decisis.store import Database

_ORIGIN = {"workspace": "demo-support", "author": "support-agent", "domain": "sales"}
_EXCEPTION = {"isException": True, "exceptionType": "retention", "policyApplied": "demo-discount-limit"}
_DECISIONS: list[dict[str, object]] = [
    {
        "id": "demo-discount-limit",
        "createdAt": "2025-01-20T00:00Z",
        "label": "Limit renewal discounts to 10%",
        "rationale": "Larger discounts did not keep more customers last year.",
        "setsPrecedent": True,
    },
    {
        "id": "demo-acme-discount",
        "createdAt": "2025-03-04T00:00Z",
        "label": "Give Acme Corp 20% off its renewal",
        "context": "Three outages in February stopped their work, and they have an offer from a rival.",
        "subjects": ["customer:acme"],
        "confidence": 0.8,
        **_EXCEPTION,
    },
    {
        "id": "demo-labs-discount",
        "createdAt": "2025-04-02T00:00Z",
        "label": "Give Acme Labs 25% off its renewal",
        "context": "They hardly use the product, and asked to cancel.",
        "subjects": ["customer:acme-labs"],
        "confidence": 0.6,
        **_EXCEPTION,
    },
    {
        "id": "demo-acme-refund",
        "createdAt": "2025-05-06T00:00Z",
        "label": "Refund Acme Corp's unused seats",
        "context": "Their administrator bought forty seats instead of four.",
        "subjects": ["customer:acme", "ticket:PAY-12"],
        "chosen": "A refund to the card",
        "alternatives": ["A voucher"],
    },
    {
        "id": "demo-globex-discount",
        "createdAt": "2025-07-08T00:00Z",
        "label": "Give Globex 25% off its renewal",
        "context": "They hardly use the product, and asked to cancel.",
        "subjects": ["customer:globex"],
        **_EXCEPTION,
    },
]
_OUTCOMES = [
    ("acme-discount", "2025-04-15", "SUCCESSFUL", "They renewed for two years.", {"discount": 4800, "revenue": 19200}),
    ("labs-discount", "2025-06-30", "FAILED", "They cancelled all the same.", {"discount": 1500, "revenue": 0}),
]


async def add_customers(database: Database) -> None:
    await log_decisions(database, [Plan(DecisionInput.parse(decision | _ORIGIN), ()) for decision in _DECISIONS])
    for id, day, result, notes, metrics in _OUTCOMES:
        outcome = {"id": f"demo-{id}-outcome", "decision": f"demo-{id}", "createdAt": f"{day}T00:00Z", "result": result}
        await record_outcome(database, OutcomeInput.parse({**outcome, "notes": notes, "metrics": metrics}))
    failed = (await nodes_by_id(database, ["demo-labs-discount"])).values()
    warnings = [Finding(FindingKind.FAILED_BEFORE, one, [], [], is_warning=True) for one in failed]
    await keep_shown(database, "demo-globex-discount", warnings)
