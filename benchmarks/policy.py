"""What a selection costs beside a decision, with many rules, with many selections stored, and with many callers."""

import random
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

import httpx2

from benchmarks.corpus import Corpus
from benchmarks.measure import Times, alternate, at_least, at_most, note, per_second, table, timed
from benchmarks.search_workload import Workload
from benchmarks.service import Service, running

RULES, STORED, CALLERS = 1_000, 100_000, 16
WARM_UP, SAMPLES = 1_500, 200
_TOOLS = [f"tool-{number}" for number in range(12)]
_APPLY = "mutation($rules: [RuleInput!]!) { ruleApply(rules: $rules) { userErrors { code message } } }"
# Copies of real selections, each with its edges. Sending them all would take a quarter of an hour.
_COPY = """CYPHER 25
MATCH (original:Selection) WITH original LIMIT 1000
UNWIND range(1, 10) AS _
CREATE (copy:Node:Selection) SET copy = original {.*, id: randomUUID(), runId: randomUUID(), createdAt: datetime()}
WITH original, copy
MATCH (rule)-[edge:INFORMED]->(original)
CREATE (rule)-[:INFORMED {rule: edge.rule, createdAt: copy.createdAt, recordedAt: copy.createdAt}]->(copy)"""


def run(data: Path, scratch: Path) -> None:
    corpus = Corpus(data)
    with running(scratch / "home") as service, ExitStack() as stack:
        service.ask(_APPLY, rules=[_rule(number) for number in range(RULES)])
        workload = Workload(service, corpus)
        workload.new_decision = lambda **fields: corpus.decision(0) | {"id": None} | fields  # type: ignore[method-assign]
        callers = [_caller(service, stack.enter_context(httpx2.Client(trust_env=False))) for _ in range(CALLERS)]
        samplers = {"select": timed(callers[0]), "log": timed(workload.write)}

        def measure() -> dict[str, Times]:
            alternate(samplers, each=WARM_UP, rounds=1, between=service.settle)
            with service.bolt() as session:
                session.run("MATCH (n:Selection) WITH n SKIP $kept DETACH DELETE n", kept=kept).consume()
            return alternate(samplers, each=SAMPLES, between=service.settle)

        note("Measuring with no selections stored")
        kept = 0
        few = measure()
        rates = [per_second(callers[:1]), per_second(callers)]
        note("Storing selections")
        with service.bolt() as session:
            for _ in range(STORED // 10_000):
                session.run(_COPY).consume()
        kept = STORED
        many = measure()

    table(
        f"Selections, with {RULES:,} active rules",
        ["Measure", "Result"],
        [
            *few["select"].rows("a selection"),
            *few["log"].rows("`decisionLog`"),
            ["ratio of the medians", at_most(few["select"].p50 / few["log"].p50, 2)],
            *many["select"].rows(f"a selection with {STORED:,} stored"),
            ["ratio to the median with none stored", at_most(many["select"].p50 / few["select"].p50, 1.2)],
            ["selections a second, with one caller", f"{rates[0]:.0f}"],
            [f"selections a second, with {CALLERS} callers", f"{rates[1]:.0f}"],
            ["ratio", at_least(rates[1] / rates[0], 1)],
        ],
    )


def _rule(number: int) -> dict[str, object]:
    """The first applies to every request, and up to five of the others to each."""
    chance = random.Random(number)
    condition = {
        "intent": f"intent-{number % 200}",
        "risk": {"$gte": chance.randrange(3)},
        "repo": {"$regex": "^team-"},
    }
    then = {"tool": {"prefer": chance.sample(_TOOLS, 2), "deny": chance.sample(_TOOLS, 1)}}
    return {"name": f"rule-{number}", "state": "ACTIVE", "if": condition if number else {}, "then": then}


def _caller(service: Service, http: httpx2.Client) -> Callable[[], object]:
    chance = random.Random(0)

    def select() -> object:
        context = {"intent": f"intent-{chance.randrange(200)}", "risk": chance.randrange(5), "repo": "team-shop"}
        request = {"context": context, "candidates": _TOOLS, "run_id": f"run-{chance.randrange(1000)}"}
        return http.post(f"{service.url}/v1/memory/tools/select", json=request).raise_for_status().json()

    return select
