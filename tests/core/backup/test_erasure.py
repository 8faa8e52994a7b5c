import json
import logging
from dataclasses import replace

import pytest

from decisis.client import operations
from decisis.core.backup import erasure
from decisis.core.search.batches import index
from decisis.core.search.documents import read_documents
from decisis.core.secrets.erased import Erased, marks_of
from decisis.core.secrets.redactor import Redactor
from decisis.model.enums import Kind
from tests.support import Refused, everything, problems, tool

ADDRESS, JANE, BOB = "17 Quillfeather Lane", "customer:Zuleika", "customer:bob"
MARKER = "[REDACTED:erased]"


async def erase(api, dry_run=False, pages=99, **what):
    operation = operations.TEXT_ERASE if "text" in what else operations.SUBJECT_ERASE
    whole, after = {"deleted": set(), "changed": set(), "kept": set(), "files": set()}, None
    for _ in range(pages):
        page = (await api.ask(operation, dryRun=dry_run, after=after, author="admin", **what))["page"]
        for name, found in whole.items():
            found.update(one["id"] if name == "deleted" else one for one in page[name])
        if not (after := page["next"]):
            break
    return whole


async def stored(api):
    """An export, and every property of every node and relationship."""
    rows = await api.cypher(
        "MATCH (n {tenant: $name}) RETURN properties(n), COLLECT { MATCH (n)-[r]-() RETURN properties(r) }",
        name=api.tenant,
    )
    return (str([list(row.values()) for row in rows]) + json.dumps(await everything(api))).lower()


async def told(api):
    events = (await api.events(last=1000, kinds=list(Kind)))["events"]
    return {event["nodeId"] for event in events if event["type"] == "ERASED"}


async def node_ids(api):
    return {record["properties"]["id"] for record in await everything(api) if record["type"] == "node"}


@pytest.mark.parametrize(
    ("text", "given", "expected"),
    [
        (ADDRESS, "To 17  QUILLFEATHER\r\n lane.", f"To {MARKER}."),
        (ADDRESS, "18 Quillfeather Lane", "18 Quillfeather Lane"),
        ("José Ağa", "İİ Jose\u0301 Ag\u0306a, josé ağa", f"İİ {MARKER}, {MARKER}"),
        ("東京都港区", "住所は東京都港区です", f"住所は{MARKER}です"),
        ("ababa", "abababa", MARKER),
        ("ed] x", "ed] x x", f"{MARKER} x"),
        (ADDRESS, "", ""),
    ],
)
def test_a_string_is_known_by_its_hash_however_it_is_spaced_or_cased(text, given, expected):
    redact = Redactor(Erased(marks_of("text", text)))

    assert redact(given) == redact(expected) == expected


async def test_a_string_leaves_everything_and_nothing_brings_it_back(api, monkeypatch, caplog):
    caplog.set_level(logging.INFO)
    monkeypatch.setattr(erasure, "NODES", 4)
    first = {"label": f"Ship to {ADDRESS}", "action": ADDRESS, "chosen": f"Use {ADDRESS}", "tags": [ADDRESS]}
    first |= {"metadata": {ADDRESS: [f"At {ADDRESS.upper()}"]}, "author": ADDRESS, "subjects": [f"place:{ADDRESS}"]}
    await api.log("ship", **first)
    await api.update("ship", label="Ship it")
    await api.outcome("ship", "FAILED", notes=f"Nobody was at {ADDRESS}")
    await api.log("later")
    await api.supersede("ship", "later", reason=f"Left {ADDRESS}")
    await api.link("later", "BLOCKS", "ship", metadata={"why": ADDRESS})
    await api.unlink("later", "BLOCKS", "ship")
    await api.note(f"{'Parcels are lost. ' * 5}They go to {ADDRESS}{'x' * 30}")
    for author in ("one", "two"):
        await api.note(f"The gate at {ADDRESS} is locked", author=author)
    learning, *_ = await api.consolidated()
    await api.context(f"The gate at {ADDRESS}", author=ADDRESS)
    await api.vote(learning["id"], True, reason=f"I was at {ADDRESS}")
    await api.apply(tool(deny="bash"))
    await api.tool_feedback((await api.select(context={"to": ADDRESS}))["id"], "POSITIVE", note=ADDRESS)
    await api.indexed()
    backup, ids = await everything(api), await node_ids(api)

    plan = await erase(api, text=ADDRESS, dry_run=True)
    assert await everything(api) == backup
    await erase(api, text=ADDRESS, pages=1)
    assert "quillfeather" in await stored(api)
    await erase(api, text=ADDRESS.lower())

    assert "quillfeather" not in await stored(api)
    assert await node_ids(api) == ids
    assert await told(api) == plan["changed"]
    assert await api.node("ship", "tags revision") == {"tags": [MARKER], "revision": 4}

    await api.log("ship", **first)
    await api.ask(operations.NOTE_BATCH, items=[{"observe": {"content": f"Late, from {ADDRESS}"}}])
    await api.select(context={"to": ADDRESS})
    await api.ask(operations.RESTORE, records=backup, dryRun=False)
    await api.consolidated()
    await api.indexed()
    assert f"late, from {MARKER.lower()}" in await stored(api)
    assert "quillfeather" not in await stored(api) + caplog.text.lower()
    assert await problems(api) == []


async def test_what_cannot_be_rewritten_is_named_and_can_still_be_used(api):
    await api.log("for-5550199", label="Call", metadata={"phone": 5550199})
    await api.add("gone-5550199", label="Gone")
    await api.delete("gone-5550199")

    done = await erase(api, text="5550199")

    assert done["kept"] == {"the id of for-5550199", "the id of gone-5550199"}
    await api.outcome("for-5550199", "FAILED")
    await api.log("next", supersedes=["for-5550199"], metadata={"id": 5550199})
    assert (await api.node("for-5550199", "metadata"))["metadata"] == {"phone": MARKER}
    assert (await api.node("next", "metadata"))["metadata"] == {"id": MARKER}


@pytest.mark.parametrize("text", ["Zu", "Superseded", "Zu" * 6000, "Zuleika\0"])
async def test_a_string_that_would_do_damage_is_refused_and_not_quoted(api, text):
    with pytest.raises(Refused) as refusal:
        await erase(api, text=text)

    assert text not in str(refusal.value)
    assert "erased:" not in await stored(api)


async def test_a_subject_goes_with_what_came_only_from_it(api, monkeypatch):
    monkeypatch.setattr(erasure, "DELETIONS", 2)
    monkeypatch.setattr(erasure, "NODES", 4)
    own = {"label": f"Refund {ADDRESS}", "chosen": ADDRESS, "subjects": [JANE]}
    both = {"label": "One parcel for two", "chosen": "Together", "subjects": [JANE, BOB]}
    await api.log("own", **own)
    await api.outcome("own", "FAILED", notes=ADDRESS)
    await api.log("both", **both)
    await api.log("once", subjects=[JANE])
    await api.update("once", subjects=[BOB])
    await api.log("like", subjects=["customer:zuleik"])
    for author in ("one", "two"):
        await api.note(f"The gate at {ADDRESS} is locked", author=author, subjects=[JANE])
    [reworded] = await api.consolidated()
    await api.update(reworded["id"], content=f"Ring first at {ADDRESS}")
    await api.vote(reworded["id"], True, reason=ADDRESS)
    await api.note("Lunch is at noon", author="one", subjects=[JANE])
    await api.note("Lunch is at noon", author="two")
    [lunch] = [one for one in await api.consolidated() if one["id"] != reworded["id"]]
    await api.indexed()
    backup, before = await everything(api), await node_ids(api)

    plan = await erase(api, subject=JANE.upper(), dry_run=True)
    assert await everything(api) == backup
    await erase(api, subject=JANE, pages=4)
    assert "zuleika" in await stored(api)
    await erase(api, subject=JANE)

    assert before - await node_ids(api) == plan["deleted"] > {"own", reworded["id"]}
    assert plan["changed"] > {"both", lunch["id"]}
    assert await api.node("both", "subjects") == {"subjects": [BOB]}
    assert await api.node("like", "subjects") == {"subjects": ["customer:zuleik"]}
    assert {"own", "both"} < await told(api)

    for id in ("own", "new"):
        with pytest.raises(Refused, match="DELETED"):
            await api.log(id, **own)
    await api.log("both", **both)
    await api.log("both-again", **both)
    await api.update("like", subjects=[JANE, BOB])
    late = await api.ask(operations.NOTE_BATCH, items=[{"observe": {"content": ADDRESS, "subjects": [JANE]}}])
    assert late["receipts"][0]["userErrors"][0]["code"] == "DELETED"
    await api.ask(operations.RESTORE, records=backup, dryRun=False)
    await api.indexed()
    assert "zuleika" not in await stored(api)
    assert "quillfeather" not in await stored(api)
    assert await problems(api) == []


async def test_a_subjects_selections_go_and_its_rules_stay_in_force(api):
    rule = tool(deny="a") | {"subjects": [JANE], "rationale": f"Asked from {ADDRESS}"}
    await api.apply(rule)
    own = await api.select(subjects=[JANE], context={"to": ADDRESS})
    await api.tool_feedback(own["id"], "NEGATIVE", note=ADDRESS)
    shared = await api.select(subjects=[JANE, BOB])
    before = await node_ids(api)

    done = await erase(api, subject=JANE)

    assert before - await node_ids(api) == done["deleted"] > {own["id"]}
    assert done["kept"] == {"the rule r0 in default"}
    assert await api.node(shared["id"], "subjects") == {"subjects": [BOB]}
    assert await api.apply(rule) == []
    assert (await api.select())["selectedTool"] == "b"
    with pytest.raises(Refused, match="DELETED"):
        await api.select(subjects=[JANE], context={"to": ADDRESS})
    assert "zuleika" not in await stored(api)
    assert await problems(api) == []

    await erase(api, text=ADDRESS)
    query = "{ ruleEvaluate(input: {context: {}}) { applied { sources { rule { rationale subjects } } } } }"
    assert (await api.ask(query))["applied"]["sources"] == [
        {"rule": {"rationale": f"Asked from {MARKER}", "subjects": []}}
    ]


@pytest.mark.parametrize("order", [1, -1])
async def test_a_subject_and_its_name_are_erased_in_either_order_and_an_export_remembers(api, other_api, order):
    await api.log("own", subjects=[JANE])

    for what in [{"text": "Zuleika"}, {"subject": JANE}][::order]:
        await erase(api, **what)
    await other_api.ask(operations.RESTORE, records=await everything(api), dryRun=False)

    assert await node_ids(api) == set()
    for one in (api, other_api):
        with pytest.raises(Refused, match="DELETED"):
            await one.log("late", subjects=[JANE])
        assert await one.log(label="Zuleika", select="label") == {"label": MARKER}


async def test_an_indexer_that_read_the_text_before_cannot_store_it(api, services):
    await api.log("ship", label=f"Ship to {ADDRESS}")
    generation = await services.search.generations.follow()
    [document] = await read_documents(api.database, ["ship"], generation.number)
    await erase(api, text=ADDRESS)

    assert await index(api.database, generation, [replace(document, text_hashes=[])]) == {}
    assert "quillfeather" not in await stored(api)
