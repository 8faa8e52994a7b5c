import asyncio
import threading

import pytest

from decisis.core.search import backlog, batches, catching_up, index_queue, indexer, reindex, unindexed
from decisis.core.search.documents import read_documents
from decisis.core.search.generations import Generation
from decisis.model.errors import Unavailable
from decisis.server.lifespan import open_services
from tests.support import Api

STATUS = "{ status { unindexed indexFailures { id error } } }"


@pytest.fixture
def embedding(services, monkeypatch):
    """Runs a fault before each real embedding of documents."""
    model = services.search.generations.current.model
    real = model.embed_documents
    # Without this, a text that an earlier test embedded would not reach the model.
    monkeypatch.setattr(Generation, "embed", lambda self, texts: self.model.embed_documents(texts))
    monkeypatch.setattr(model, "embed_question", lambda text: real([text])[0])

    def inject(fault):
        monkeypatch.setattr(model, "embed_documents", lambda texts: fault(texts) or real(texts))

    return inject


async def test_a_search_sees_every_write_before_it_through_any_service(api, neo4j_settings):
    async with open_services(neo4j_settings, lambda step: None) as second:
        other = Api(second, api.tenant)
        for n, (writer, reader) in enumerate([(api, other), (other, api)] * 3):
            await writer.log(f"d{n}", label=f"Handle error CODE-{n}00")
            assert await reader.find(f"CODE-{n}00", first=1) == [f"d{n}"]
            await writer.update(f"d{n}", label="Water the office plants", domain=f"domain {n}")
            assert await reader.find("Watering plants", domain=f"domain {n}") == [f"d{n}"]


async def test_writes_are_indexed_without_a_search_and_nodes_stay_free_of_vectors(api):
    await api.log("d", outcome="FAILED")

    async with asyncio.timeout(60):
        while (await api.ask(STATUS))["unindexed"]:
            await asyncio.sleep(0.05)

    holders = await api.cypher(
        "MATCH (n {tenant: $tenant}) WHERE n.vector IS NOT NULL RETURN labels(n) AS labels, n.id AS id"
    )
    assert holders == [{"labels": ["DecisisEntry"], "id": "d"}]


async def test_a_stuck_model_holds_up_no_write_and_a_search_reports_the_backlog(api, embedding, monkeypatch):
    release = threading.Event()
    embedding(lambda texts: release.wait(60) and None)
    monkeypatch.setattr(catching_up, "LONG_BACKLOG_SECONDS", 0.1)
    try:
        await api.log_all([{"label": f"Cache layer {n}"} for n in range(100)])
        assert await api.search("Cache layer") == {"matches": [], "unindexed": 100}
    finally:
        release.set()

    await api.indexed()
    assert (await api.search("Cache layer"))["unindexed"] == 0


async def test_one_node_that_fails_holds_up_no_other_and_is_shown(api, embedding):
    def choke(texts):
        if any("poison" in text for text in texts):
            raise RuntimeError("cannot read this")

    embedding(choke)
    await api.log_all([{"id": f"d{n}", "label": "poison" if n == 2 else "Cache the layers"} for n in range(5)])

    search = await api.search("Cache the layers")
    assert (len(search["matches"]), search["unindexed"]) == (4, 1)
    assert await api.ask(STATUS) == {
        "unindexed": 1,
        "indexFailures": [{"id": "d2", "error": "RuntimeError: cannot read this"}],
    }

    await api.update("d2", label="Cache the layers too")
    assert len(await api.find("Cache the layers")) == 5
    await api.indexed()
    assert await api.ask(STATUS) == {"unindexed": 0, "indexFailures": []}


async def test_a_reindex_clears_a_failure_that_it_overcomes_and_renews_one_that_it_does_not(
    api, embedding, monkeypatch
):
    def choke_on(word):
        def choke(texts):
            if any(word in text for text in texts):
                raise RuntimeError(f"cannot read {word}")

        return choke

    monkeypatch.setattr(reindex, "_GRACE_SECONDS", 0)
    embedding(choke_on("Cache"))
    await api.log_all([{"id": "cured", "label": "Cache the layers"}, {"id": "sick", "label": "Cache the poison"}])
    await api.indexed()
    assert len((await api.ask(STATUS))["indexFailures"]) == 2

    embedding(choke_on("poison"))
    await reindex.reindex(api.database, api.services.search.generations.current.model, lambda *progress: None)
    await api.services.search.generations.follow()
    await api.indexed()

    assert await api.ask(STATUS) == {
        "unindexed": 1,
        "indexFailures": [{"id": "sick", "error": "RuntimeError: cannot read poison"}],
    }
    search = await api.search("Cache the layers")
    assert ([match["decision"]["id"] for match in search["matches"]], search["unindexed"]) == (["cured"], 1)


async def test_a_model_that_fails_wholly_blames_no_node_and_loses_none(api, embedding):
    embedding(lambda texts: 1 / 0)
    await api.log("d", label="Cache the layers")
    assert await api.search("Cache the layers") == {"matches": [], "unindexed": 1}
    assert (await api.ask(STATUS))["indexFailures"] == []

    embedding(lambda texts: None)
    assert await api.find("Cache the layers") == ["d"]


async def test_a_search_answers_for_a_new_write_without_waiting_for_the_indexes(stocked, monkeypatch):
    await stocked.indexed()

    async def down(*arguments, **options):
        raise Unavailable("The indexes take no commit.")

    with monkeypatch.context() as patch:
        patch.setattr(batches, "index_all", down)
        await stocked.update("cache", label="Water the office plants", context=None, rationale=None)
        await stocked.log("RFC-7", label="Run jobs in the database", alternatives=["Temporal"], domain="ops")

        assert await stocked.find("Builds download the same packages") == []
        assert await stocked.find("Who waters the plants?") == ["cache"]
        assert await stocked.find("Who waters the plants?", domain="ops") == []
        assert await stocked.find("Did we consider Temporal?") == await stocked.find("rfc 7") == ["RFC-7"]
        assert (await stocked.search("Who waters the plants?"))["unindexed"] == 0
        assert (await stocked.ask(STATUS))["unindexed"] == 2


async def test_a_change_that_leaves_the_text_is_not_embedded_again(stocked, embedding):
    await stocked.indexed()
    embedded = []
    embedding(embedded.extend)

    await stocked.outcome("cache", "FAILED")
    await stocked.indexed()

    assert await stocked.find("Cache the layers", outcomes=["FAILED"]) == ["cache"]
    assert not any("Cache" in text for text in embedded)


async def test_a_slow_indexer_neither_overwrites_a_newer_entry_nor_brings_back_a_deleted_node(stocked):
    await stocked.outcome("pool", "FAILED", id="notes", notes="The pooler leaked a password")
    read_long_ago = await read_documents(stocked.database, ["cache", "hire", "pool"], generation=0)
    await stocked.delete("notes")
    await stocked.update("cache", label="Water the office plants", context=None, rationale=None)
    await stocked.delete("hire")
    await stocked.indexed()

    assert await batches.index(stocked.database, stocked.services.search.generations.current, read_long_ago) == {}

    assert await stocked.find("Watering plants") == ["cache"]
    assert await stocked.cypher("MATCH (entry:DecisisEntry {tenant: $tenant, id: 'hire'}) RETURN entry") == []


async def test_a_text_that_gets_shorter_loses_its_extra_passages(api):
    await api.log("d", label="Encrypt the laptops", context="Minutes of the meeting. " * 40)
    await api.indexed()
    await api.update("d", label="Water the plants", context=None)

    assert await api.find("Encrypt the laptops") == []


def sections(count, word="harbour"):
    return "\n\n".join(f"## Part {n}\n\nThe {word} was inspected on day {n}, and all was well." for n in range(count))


async def reviewed(api, text, workspace):
    query = """query($text: String!, $workspaces: [String!]) {
        review(proposal: $text, workspaces: $workspaces, seconds: 5) { unindexed findings { decision { id } } } }"""
    review = await api.ask(query, text=text, workspaces=workspace and [workspace])
    return [finding["decision"]["id"] for finding in review["findings"]], review["unindexed"]


@pytest.fixture
def held(embedding):
    """The model stops at each text about a harbour's day 40, until the test ends. `reached` counts the stops."""
    release, reached = threading.Event(), threading.Semaphore(0)

    def hold(texts):
        if any("harbour was inspected on day 40," in text for text in texts):
            reached.release()
            release.wait(60)

    embedding(hold)
    yield lambda: asyncio.to_thread(reached.acquire, timeout=60)
    release.set()


@pytest.fixture
def small_limits(monkeypatch):
    """Sixty sections are then a very long record, and take several commits."""
    for module in (catching_up, index_queue, indexer):
        monkeypatch.setattr(module, "VERY_LONG", 3_000)
    monkeypatch.setattr(unindexed, "_MOST_BYTES", 3_000)
    monkeypatch.setattr(batches, "_ENTRIES_PER_COMMIT", 20)


async def test_only_the_passages_that_changed_are_embedded_wherever_the_others_moved(api, embedding, small_limits):
    await api.log("long", content=sections(60))
    await api.log("short", label="Water the plants")
    await api.indexed()
    embedded = []
    embedding(embedded.extend)

    for id in ("long", "short"):
        await api.update(id, tags=["kept"])
        assert await api.find("Plants in the harbour", tags=["kept"], minSimilarity=0, first=1)
    await api.indexed()
    assert embedded == []

    await api.update("long", content=f"## Preface\n\nPenguins are not allowed.\n\n{sections(60)}")
    await api.indexed()
    # The new passage, and the text as a whole.
    assert ["Penguins" in text for text in embedded] == [True, True]
    [entry] = await api.cypher(
        "MATCH (entry:DecisisEntry {tenant: $tenant, heading: 'Part 59'}) RETURN entry.vector AS vector, entry.text AS text"
    )
    model = api.services.search.generations.current.model
    assert entry["vector"] == pytest.approx(model.embed_question(f"long\nPart 59\n{entry['text']}").tolist(), abs=1e-6)
    assert (await api.ask("{ status { unindexed } }"))["unindexed"] == 0


async def test_a_very_long_record_holds_up_no_review_and_no_other_record(api, held, small_limits):
    await api.log("long", label="Inspect the harbour daily", content=sections(60), workspace="archive")
    assert await held()

    for workspace in ("shop", "archive"):
        await api.log(workspace, label=f"Buy bigger {workspace} runners", outcome="FAILED", workspace=workspace)
    assert await reviewed(api, "Buy bigger shop runners", "shop") == (["shop"], 0)
    assert await reviewed(api, "Buy bigger archive runners", "archive") == (["archive"], 1)
    assert (await api.search("Buy bigger shop runners", workspaces=["shop"]))["unindexed"] == 0
    # Its first slices are stored, and the others' entries too.
    assert await reviewed(api, "Inspect the harbour daily", None) == (["long"], 1)
    async with asyncio.timeout(60):
        while (await api.ask(STATUS))["unindexed"] > 1:
            await asyncio.sleep(0.05)


async def test_a_record_is_very_long_by_its_options_too(api, held):
    await api.log("long", options=[{"label": "Inspect", "rationale": sections(60)}])
    assert await held()

    assert [node.length > 3_000 for node in (await backlog.within(api.database, {}))[1]] == [True]


async def test_a_very_long_failure_is_known_by_its_beginning_at_once(api, held, small_limits, monkeypatch):
    monkeypatch.setattr(batches, "_ENTRIES_PER_COMMIT", 100)
    monkeypatch.setattr(unindexed, "BEGINNING", 200)
    await api.log("long", label="Buy bigger runners", outcome="FAILED", content=sections(60))

    assert await reviewed(api, "Buy bigger runners", None) == (["long"], 1)


async def test_an_import_hides_no_new_failure_and_holds_up_no_other_workspace(api, held):
    text = "The harbour was inspected on day 40, by inspector"
    await api.log_all([{"label": f"{text} {n}", "workspace": "archive"} for n in range(300)])
    assert await held() and await held()

    await api.log_all([{"label": f"Cache layer {n}", "workspace": "shop"} for n in range(20)])
    search = await api.search("Cache layer", first=20, workspaces=["shop"])
    assert (len(search["matches"]), search["unindexed"]) == (20, 0)

    await api.log("runners", label="Buy bigger runners", outcome="FAILED", workspace="archive")
    await api.log_all([{"label": f"{text} no. {n}", "workspace": "archive"} for n in range(20)])
    assert await reviewed(api, "Buy bigger runners", "archive") == (["runners"], 320)


async def test_short_records_go_before_the_long_ones_that_were_written_first(api, embedding, monkeypatch):
    monkeypatch.setattr(batches, "LANES", 1)
    monkeypatch.setattr(batches, "_DOCUMENTS_PER_COMMIT", 1)
    embedded = []
    embedding(embedded.extend)
    lengths = {"long": 50, "shorter": 40, "short": 0}
    await api.log_all([{"id": id, "label": id, "content": sections(count)} for id, count in lengths.items()])

    async with asyncio.timeout(60):
        while (await api.ask(STATUS))["unindexed"]:
            await asyncio.sleep(0.05)

    titles = dict.fromkeys(text.partition("\n")[0] for text in embedded)
    assert [title for title in titles if title in lengths] == ["short", "shorter", "long"]


async def test_a_record_that_stopped_between_its_slices_is_not_taken_for_indexed_and_goes_on(
    api, embedding, small_limits
):
    def stop(texts):
        if any("day 50," in text and "day 1," not in text for text in texts):
            raise RuntimeError("stopped")

    async def stale():
        number = api.services.search.generations.current.number
        [row] = await api.database.read("models/stale_nodes", generation=number, kinds=["DECISION"], after="", limit=9)
        return row["stale"]

    embedding(stop)
    await api.log("long", content=sections(60))
    await api.indexed()
    assert await stale() == ["long"]

    embedded = []
    embedding(embedded.extend)
    await api.update("long", tags=["again"])
    await api.indexed()
    assert (await stale(), len(embedded)) == ([], 22)
