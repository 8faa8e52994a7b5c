"""No request leaves a secret in the store, and a repair takes out those that are there."""

import json
from contextlib import contextmanager

import pytest

from decisis.client import operations
from decisis.core.secrets import redactor
from tests.core.secrets.samples import CARD, MARKER, TOKEN
from tests.support import ERRORS, Refused, problems

TEXT = f"It works with {TOKEN}."
DEEP = {"a": [{"id": TEXT, TOKEN: 1, "card": int(CARD)}]}
DECISION = {
    "label": TEXT,
    "action": TEXT,
    "context": TEXT,
    "tags": [TOKEN, "plain"],
    "metadata": DEEP,
    "author": TOKEN,
    "options": [{"label": "Another way", "rationale": TEXT}],
}


@contextmanager
def unscreened():
    """Writes as the releases did that kept secrets."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(redactor, "find_secrets", lambda text, name: [])
        yield


async def stored(api):
    rows = await api.cypher(
        "MATCH (n {tenant: $tenant}) RETURN n {.*, vector: null} AS n, COLLECT { MATCH (n)-[e]->() RETURN properties(e) } AS e"
    )
    return json.dumps(rows, default=str).lower()


async def holds_secret(api):
    text = await stored(api)
    return TOKEN[4:].lower() in text or CARD in text


async def write_everywhere(api):
    await api.log("d", **DECISION)
    await api.log("next", status="PROPOSED", label=TEXT)
    await api.update("d", rationale=TEXT)
    await api.update("d", rationale="Edited away")
    await api.outcome("d", "FAILED", id="o", notes=TEXT, metrics=DEEP)
    await api.ask(operations.DECISION_REVISIT, decision="d", notes=TEXT, id="r")
    await api.ask(f'mutation($r: String) {{ decisionAccept(id: "next", reason: $r) {{ {ERRORS} }} }}', r=TEXT)
    await api.supersede("d", "next", rationale=TEXT)
    await api.add_graph([{"id": "g", "kind": "GOAL", "label": "g", "content": TEXT + " filler" * 3_000}])
    await api.link("g", "LEADS_TO", "d", metadata=DEEP)
    await api.link("g", "LEADS_TO", "next", metadata=DEEP)
    await api.unlink("g", "LEADS_TO", "next")
    await api.note(TEXT, "learning", id="n")
    [learning] = await api.consolidated()
    await api.vote(learning["id"], True, reason=TEXT)
    selection = await api.select(context=DEEP, idempotencyKey="k")
    await api.tool_feedback(selection["id"], "POSITIVE", note=TEXT)
    await api.indexed()


async def retry(api):
    await api.log("d", **DECISION)
    await api.outcome("d", "FAILED", id="o", notes=TEXT, metrics=DEEP)
    await api.ask(operations.DECISION_REVISIT, decision="d", notes=TEXT, id="r")
    await api.note(TEXT, "learning", id="n")
    await api.select(context=DEEP, idempotencyKey="k")
    query = "query($i: [DecisionInput!]!) { decisionCheck(inputs: $i) { verdict } }"
    assert await api.ask(query, i=[{"id": "d", **DECISION}]) == [{"verdict": "STORED"}]
    with pytest.raises(Refused, match="ID_TAKEN"):
        await api.log("d", **DECISION | {"context": f"Other words, and {TOKEN}"})


async def test_no_write_stores_a_secret_and_a_retry_stays_one(api):
    await write_everywhere(api)
    await retry(api)

    assert not await holds_secret(api)
    assert await api.node("d", "label tags metadata") == {
        "label": f"It works with {MARKER}.",
        "tags": [MARKER, "plain"],
        "metadata": {"a": [{"id": f"It works with {MARKER}.", MARKER: 1, "card": "[REDACTED:card-number]"}]},
    }
    assert await problems(api) == []


async def test_the_answer_names_each_field_and_kind(api):
    query = "mutation($i: DecisionInput!) { decisionLog(input: $i) { decision { id } } }"

    answer = await api.raw(query, i={"label": "Plain", "options": [{"label": TEXT}], "metadata": {"card": CARD}})

    assert sorted(answer["extensions"]["redactions"], key=str) == [
        {"field": ["input", "metadata"], "kind": "card-number"},
        {"field": ["input", "options", "0", "label"], "kind": "github-pat"},
    ]
    assert "extensions" not in await api.raw(query, i={"label": "Plain"})
    assert "extensions" not in await api.raw(query, i={"label": TEXT, "importance": 99})


async def test_a_secret_in_a_name_or_a_rule_is_refused_and_not_quoted(api):
    for write in (
        api.log(TOKEN, label="A"),
        api.log(workspace=TOKEN),
        api.apply({"if": {"token": TOKEN}, "then": {"tool": {"deny": ["a"]}}}),
        api.select(runId=TOKEN),
    ):
        with pytest.raises(Refused, match=r"INVALID.*holds a secret \(github-pat\)") as refusal:
            await write
        assert TOKEN not in str(refusal.value)
    assert not await holds_secret(api)


async def test_a_refused_note_holds_up_no_other(api):
    items = [{"observe": {"content": "A", "workspace": TOKEN}}, {"observe": {"id": "n", "content": TEXT}}]

    answer = await api.ask(operations.NOTE_BATCH, items=items)

    assert [len(one["userErrors"]) for one in answer["receipts"]] == [1, 0]
    assert await api.node("n", "content") == {"content": f"It works with {MARKER}."}


async def test_a_rule_still_sees_the_secret_that_it_guards_against(api):
    await api.apply({"if": {"command": {"$regex": "ghp_"}}, "then": {"tool": {"deny": ["a"]}}})

    selection = await api.select(context={"command": TEXT}, candidates=["a", "b"])

    assert selection["selectedTool"] == "b"
    assert not await holds_secret(api)


async def test_a_repair_takes_secrets_out_of_everything_and_old_retries_still_match(api):
    with unscreened():
        await write_everywhere(api)
    await retry(api)
    hashes = await api.cypher(
        "CYPHER 25 MATCH (n:Node {tenant: $tenant}) UNWIND [n.fingerprint, n.resolvedDigest] AS hash FILTER hash IS NOT NULL RETURN hash"
    )

    listed = await problems(api)
    assert await holds_secret(api)
    assert await problems(api, repair=True) == listed
    await api.indexed()

    assert "It holds a secret (card-number, github-pat) in its" in str(listed)
    assert "history" in str(listed) and "events" in str(listed) and TOKEN not in str(listed)
    assert not await holds_secret(api)
    text = await stored(api)
    assert hashes and not [row for row in hashes if row["hash"] in text]
    assert await problems(api) == []
    assert await api.decision("next", "approval { isOutdated }") == {"approval": {"isOutdated": False}}
    await retry(api)


async def test_a_secret_in_an_option_alone_takes_the_fingerprint_of_its_decision_with_it(api):
    fields = {"options": [{"label": f"Charge the card {CARD}"}]}
    with unscreened():
        await api.log("d", **fields)

    await problems(api, repair=True)

    assert await api.cypher("MATCH (n:Decision {tenant: $tenant}) RETURN size(n.fingerprint) AS n") == [{"n": 3}]
    assert await api.log("d", **fields) == {"id": "d"}


async def test_an_old_id_with_a_secret_is_listed_and_can_be_deleted(api):
    with unscreened():
        await api.add(TOKEN, label="A")

    await problems(api, repair=True)

    assert "in its id. Delete it." in str(await problems(api))
    assert await api.delete(TOKEN)


async def test_a_restore_leaves_the_secrets_of_an_old_export_out(api, other_api):
    with unscreened():
        await write_everywhere(api)
    records, after = [], None
    while page := await api.ask("query($a: String) { export(after: $a) { records next } }", a=after):
        records += page["records"]
        if not (after := page["next"]):
            break

    answer = await other_api.raw(f"mutation($r: [JSON!]!) {{ restore(records: $r) {{ added {ERRORS} }} }}", r=records)

    assert answer["data"]["restore"]["userErrors"] == []
    assert {"field": ["records", "label"], "kind": "github-pat"} in answer["extensions"]["redactions"]
    assert not await holds_secret(other_api)
    await retry(other_api)
