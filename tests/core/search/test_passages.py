"""Every part of a record is found, and a match quotes the part that answers."""

import pytest

from tests.support import everything, new_tenant, problems

FILLER = "The committee met on the appointed day and went through the agenda without any surprises. " * 8
BACKUPS = "Snapshots are copied to another region every night, and kept for five weeks."
CONTENT = f"""{FILLER}

{FILLER}

{FILLER}

## Possible solutions

### Temporal

It would need a cluster of its own, which small installations cannot run.

```mermaid
flowchart LR
    Zebra --> Giraffe
```

## Backups

{BACKUPS}

[okapi]: https://example.com/okapi
"""
QUOTE = """query($text: String!) { precedents(situation: $text) { notice matches {
    similarity decision { id } passage { text heading source option { chosen option { label } } } } } }"""


async def quoted(api, text):
    """The first match's id, with its passage."""
    best = (await api.ask(QUOTE, text=text))["matches"][0]
    return {"id": best["decision"]["id"], **best["passage"]}


async def stored_text(api):
    return str(await api.cypher("MATCH (entry:DecisisEntry {tenant: $tenant}) RETURN entry.text, entry.words")).lower()


@pytest.fixture(scope="module")
async def records(services):
    async with new_tenant(services) as api:
        await api.log("long", label="Build our own workflow engine", content=CONTENT, alternatives=["Temporal"])
        await api.log_all(
            [
                {"id": "PEP-484", "label": "Type hints"},
                {"id": "cites", "label": "Follow PEP-484 and ADR 12", "context": "PEP-484 is long, and so is ADR 12."},
                {"id": "imported", "label": "Pin the base image"},
                {
                    "id": "sql",
                    "label": "Write queries by hand",
                    "rationale": "The licence of jOOQ excludes our database.",
                },
                {
                    "id": "db",
                    "label": "Keep orders in PostgreSQL",
                    "context": "We need one store.",
                    "alternatives": ["Redis"],
                },
                {
                    "id": "queue",
                    "label": "使用消息队列处理订单",
                    "context": "高峰期订单太多",
                    "rationale": "队列可以削峰",
                },
                {"id": "office", "label": "办公室搬到上海", "context": "现在的租金太高了"},
                {"id": "thai", "label": "ย้ายสำนักงานไปเชียงใหม่"},
                {"id": "russian", "label": "Выбрать очередь сообщений для заказов"},
            ]
        )
        await api.cypher(
            "MATCH (node:Node {tenant: $tenant, id: 'imported'}) SET node.recordNumber = '0012', node.unindexedSince = datetime()"
        )
        await api.indexed()
        yield api


async def test_the_end_of_a_long_record_is_found_and_quoted_as_written(records):
    assert await quoted(records, "How long do we retain backup copies?") == {
        "id": "long",
        "text": BACKUPS,
        "heading": "Backups",
        "source": "TEXT",
        "option": None,
    }


@pytest.mark.parametrize("question", ["Did we consider Temporal?", "did we consider temporal"])
async def test_a_passage_under_the_name_of_an_option_is_about_that_option(records, question):
    passage = await quoted(records, question)

    assert passage["text"].startswith("It would need a cluster")
    assert passage["option"] == {"chosen": False, "option": {"label": "Temporal"}}


async def test_an_option_of_a_short_decision_is_found_and_quoted(records):
    passage = await quoted(records, "Did we consider Redis?")

    assert (passage["id"], passage["text"], passage["source"]) == ("db", "Redis", "OPTION")
    assert (await quoted(records, "Where are orders kept?"))["source"] == "TEXT"


async def test_diagram_source_and_link_definitions_are_not_indexed(records):
    text = await stored_text(records)

    assert "snapshots" in text and "zebra" not in text and "okapi" not in text


@pytest.mark.parametrize(
    ("question", "id"),
    [
        ("PEP-484", "PEP-484"),
        ("What does pep 0484 say?", "PEP-484"),
        ("ADR 12", "imported"),
        ("adr-0012", "imported"),
        ("What did decision 12 say?", "imported"),
        ("#12", "imported"),
        ("db", "db"),
        ("jooq", "sql"),
        ("A new colleague keeps asking in the canteen about jOOQ", "sql"),
        ("A new colleague keeps asking in the canteen about Temporal", "long"),
    ],
)
async def test_an_id_a_number_or_a_rare_name_finds_its_record_first(records, question, id):
    assert await records.find(question, first=1) == [id]


async def test_the_records_tell_which_words_of_a_short_question_are_names(api):
    question = "is fuse sold in the canteen"
    await api.log("plain", label="Replace the fuse of the server room", context="Every canteen has one too.")
    await api.indexed()
    assert "rare term" not in str(await api.search(question, minSimilarity=0))

    await api.log("named", label="Index the pages with Lunr", rationale="Both Fuse and a server would be slower.")
    at_once = await api.search("what does the orchestra think of lunr")
    await api.indexed()

    for search in (at_once, await api.search("what does the orchestra think of lunr")):
        [match] = search["matches"]
        assert match["decision"]["id"] == "named" and "shares the rare term lunr" in match["reasons"]


@pytest.mark.parametrize(
    ("question", "ids"),
    [
        ("我们为什么使用消息队列", ["queue"]),
        ("租金", ["office"]),
        ("我们的猫为什么不吃饭", []),
        ("เชียงใหม่", ["thai"]),
        ("Почему отказались от очереди сообщений?", ["russian"]),
    ],
)
async def test_text_that_the_model_cannot_read_is_found_by_keywords_and_the_answer_says_so(records, question, ids):
    search = await records.ask(QUOTE, text=question)

    assert [match["decision"]["id"] for match in search["matches"]] == ids
    assert "decisis reindex --model sentence-transformers/paraphrase-multilingual" in search["notice"]


async def test_a_search_says_when_it_read_only_the_start_of_the_question(records):
    whole, cut = [await records.ask(QUOTE, text="We add type hints to the code. " * times) for times in (40, 90)]

    assert whole["notice"] is None
    assert "only its first 512 tokens" in cut["notice"]


async def test_an_english_question_has_no_notice(records):
    assert (await records.ask(QUOTE, text="Type hints"))["notice"] is None


async def test_the_headings_of_a_short_text_are_found_even_with_nothing_under_them(api):
    await api.log("d", label="Item 7", context="The office lease ends in spring\n---\n\n## Quartz")

    assert await api.find("Our rental contract for the office expires") == await api.find("quartz") == ["d"]


async def test_one_long_record_does_not_crowd_out_the_others(stocked):
    sections = "".join(f"## Cache {n}\n\nCache the build layers.\n\n" for n in range(50))
    await stocked.log("long", label="Cache the build layers", content=sections)
    await stocked.indexed()

    assert len(await stocked.find("Cache the build layers", minSimilarity=0)) == 5


@pytest.mark.parametrize(("kind", "edge"), [("OPTION", "REJECTED"), ("OPTION", "CHOSEN"), ("OUTCOME", "LEADS_TO")])
async def test_a_decision_follows_every_change_to_an_option_or_outcome(api, kind, edge):
    async def found(question):
        """Both before and after the indexer has caught up."""
        at_once = await api.find(question)
        await api.indexed()
        assert await api.find(question) == at_once and await problems(api) == []
        return at_once

    await api.log("d", label="Buy bigger runners")
    await api.add("part", kind, label="The other plan", rationale="The invoices from the supplier tripled")
    await api.indexed()

    await api.link("d", edge, "part")
    assert await found("supplier invoices") == ["d"]
    assert (await quoted(api, "supplier invoices"))["text"] == "The invoices from the supplier tripled"
    await api.update("part", rationale="The tomato seedlings wilted")
    assert (await found("wilted tomatoes"), await found("supplier invoices")) == (["d"], [])
    await api.unlink("d", edge, "part")
    assert await found("wilted tomatoes") == []
    await api.link("d", edge, "part")
    assert await found("wilted tomatoes") == ["d"]

    await api.unlink("d", edge, "part")
    await api.delete("part")
    assert "tomato" not in await stored_text(api)
    assert await found("bigger runners") == ["d"]


async def test_a_restored_decision_is_found_by_an_option_that_came_in_a_later_page(api, other_api):
    await api.log("d", label="Buy bigger runners", alternatives=["Temporal"])
    records = await everything(api)
    restore = "mutation($records: [JSON!]!) { restore(records: $records) { userErrors { code message } } }"

    await other_api.ask(restore, records=[record for record in records if record["type"] != "edge"])
    await other_api.indexed()
    await other_api.ask(restore, records=records)

    assert "partsVersion" not in str(records)
    assert await other_api.find("Did we consider Temporal?") == ["d"]
