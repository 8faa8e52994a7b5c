import asyncio
import gzip
import itertools
import json
from dataclasses import replace
from pathlib import Path

import pytest

from decisis.client import operations
from decisis.core.auth.authenticator import Authenticator
from decisis.core.backup import export
from decisis.core.graph import remove
from decisis.core.graph.change import run_change
from decisis.importers.export_file import opened_export, write_export
from decisis.model.enums import Kind
from decisis.model.errors import Invalid
from tests.cli.running import User
from tests.support import Refused, everything, fill, problems

# Every later release has to restore this file. Never write it again.
FORMAT_1 = Path(__file__).with_name("format-1.jsonl")


async def restore(api, records, dry_run=False):
    return await api.ask(operations.RESTORE, records=records, dryRun=dry_run)


def nodes_in(records):
    return [record for record in records if record["type"] in ("node", "revision")]


def records_of(path):
    with opened_export(path) as export:
        list(export.verify())
        return [record for batch in export.batches() for record in batch]


async def test_an_export_of_format_1_restores_and_works(http_server, api, tmp_path):
    user = User(tmp_path / "home", url=http_server.url)

    await asyncio.to_thread(user.text, "restore", FORMAT_1)
    await asyncio.to_thread(user.text, "export", tmp_path / "again.jsonl.gz")

    assert records_of(tmp_path / "again.jsonl.gz") == records_of(FORMAT_1)
    assert (await asyncio.to_thread(user.json, "check"))["problems"] == []
    assert (await api.find("Should we cache the layers?"))[0] == "walked-new"
    assert [one["votes"] for one in await api.learnings("votes { useful }")] == [{"useful": 1}]
    assert (await api.select(candidates=["bash", "make"]))["selectedTool"] == "make"
    [rule] = await api.rules("positive selections { nodes { replay { choice { selected } } } }")
    assert (rule["positive"], [one["replay"]["choice"]["selected"] for one in rule["selections"]["nodes"]]) == (
        1,
        ["make"] * 2,
    )
    with pytest.raises(Refused, match="DELETED"):
        await api.add("walked-gone")


async def test_an_export_shows_one_instant_while_writes_go_on_and_an_interrupted_restore_finishes(
    api, other_api, monkeypatch
):
    monkeypatch.setattr(export, "NODES", 3)
    monkeypatch.setattr(export, "ROWS", 4)
    monkeypatch.setattr(remove, "_EXPORT_SECONDS", 0)
    *_, selection = await fill(api)
    before, count = await everything(api), itertools.count()

    async def write():
        number = next(count)
        await api.update("walked-new", label=f"Changed {number}")
        if number == 0:
            await api.log("zz", supersedes=["walked-new"], informedBy=["walked-goal"])
            await api.unlink("walked-goal", "LEADS_TO", "walked-new")
            await api.tool_feedback(selection, "NEGATIVE")
            await api.note("Lunch is at noon")
            await api.consolidated()
            with pytest.raises(Refused, match="UNAVAILABLE"):
                await api.delete("walked-old")

    assert await everything(api, between=write) == before
    assert await api.delete("walked-old")
    await restore(other_api, before[: len(before) // 2])
    for at in range(0, len(before), 7):
        await restore(other_api, before[at : at + 7])
    assert (await everything(other_api), await problems(other_api)) == (before, [])


async def log_of(api, **filter):
    events = (await api.events(fromStart=True, first=1000, kinds=list(Kind), **filter))["events"]
    return [{**event, "cursor": None} for event in events]


async def test_a_restore_brings_back_the_events_once_and_behind_every_cursor(api, other_api, monkeypatch):
    monkeypatch.setattr(export, "ROWS", 70)
    await fill(api)
    await api.as_proposer().log("by-a-key")
    await api.draw(*(f"n{number}" for number in range(210)))
    await other_api.add("earlier")
    records, log = await everything(api), await log_of(api)
    theirs, ours = (await api.events())["cursor"], (await other_api.events())["cursor"]

    await restore(other_api, records[:-100])
    await asyncio.gather(restore(other_api, records), restore(other_api, records))
    await restore(api, records)

    assert await log_of(api) == log
    assert await api.cypher("MATCH (batch:DecisisEvents {tenant: $tenant, count: 0}) RETURN batch") == []
    assert any(event["keyName"] for event in log)
    assert [
        event for event in await log_of(other_api, after=ours) if event["recordedAt"] <= log[-1]["recordedAt"]
    ] == log
    with pytest.raises(Refused, match="another feed"):
        await other_api.events(after=theirs)


@pytest.mark.parametrize("damage", [{"type": "UNHEARD_OF"}, {"revision": "9" * 30}, {"author": ["a"]}])
async def test_an_event_that_the_feed_could_not_read_is_refused(api, other_api, damage):
    await api.add("a")
    [_, event] = await everything(api)

    with pytest.raises(Refused, match="not a record"):
        await restore(other_api, [{**event, "properties": event["properties"] | damage}])


@pytest.mark.parametrize("had_keys", [True, False])
async def test_a_restore_says_that_the_keys_are_gone(http_server, api, key_for, tmp_path, had_keys):
    user, file = User(tmp_path / "home", url=http_server.url), tmp_path / "file"
    await api.add("a")
    key = {"api_key": (await key_for(api.tenant))["x-api-key"]} if had_keys else {}
    http_server.app.state.readiness.services = replace(
        api.services, authenticator=Authenticator(api.services.database, "token", is_open=True)
    )
    await asyncio.to_thread(user.but(**key).text, "export", file)
    await api.cypher("MATCH (n) WHERE n.tenant = $tenant OR n:DecisisGuard AND n.name = 'keys' DETACH DELETE n")
    http_server.app.state.readiness.services = api.services

    said = (await asyncio.to_thread(user.run, "restore", file, "--json")).stderr

    assert (f"{api.tenant} has no keys here yet" in said) == had_keys


async def test_an_export_waits_for_the_open_writes_of_its_tenant_and_for_nothing_else(api, other_api, monkeypatch):
    monkeypatch.setattr(export, "_BARRIER_SECONDS", 0)
    await api.draw("a>b")
    before = await everything(api)

    async def export_meanwhile(_):
        return await everything(api)

    assert await run_change(other_api.database, export_meanwhile) == before
    for name, metadata in [("system", {"decisisTenant": api.tenant}), (api.database.name, None)]:
        async with api.database.driver.session(database=name) as session, await session.begin_transaction(metadata):
            assert await everything(api) == before
    with pytest.raises(Refused, match="A long write is under way"):
        await run_change(api.database, export_meanwhile)


async def test_an_export_that_paused_past_a_deletion_does_not_go_on(api, monkeypatch):
    monkeypatch.setattr(export, "LEASE_SECONDS", 0)
    monkeypatch.setattr(export, "NODES", 1)
    await api.draw("a>b")

    with pytest.raises(Refused, match="Begin it again"):
        await everything(api, between=lambda: api.delete("b"))


async def test_a_restore_replaces_nothing_and_brings_back_nothing_that_was_removed(api, other_api):
    await api.draw("a>b>c")
    records = await everything(api)
    await api.unlink("a", "LEADS_TO", "b")
    await api.delete("c")
    await other_api.add("a")
    before = await everything(api)

    assert (await restore(api, records))["deleted"] == 1
    assert await everything(api) == before
    with pytest.raises(Refused, match="belongs to another node"):
        await restore(other_api, records)
    with pytest.raises(Refused, match="not a record"):
        await restore(other_api, [{**records[0], "times": {}}])


@pytest.mark.parametrize("edits", [1, 2])
async def test_a_restore_over_a_copy_that_has_diverged_writes_nothing(http_server, api, other_api, tmp_path, edits):
    await other_api.draw("x", "y")
    await restore(api, await everything(other_api))
    await other_api.supersede("x", "y")
    # These come first, and fill more than one batch.
    await other_api.draw(*(f"a{number}" for number in range(501)))
    write_export(tmp_path / "file", {}, await everything(other_api))
    for edit in range(edits):
        await api.update("x", label=f"Edit {edit}")
    await api.supersede("y", "x")
    before = await everything(api)

    said = await asyncio.to_thread(User(tmp_path / "home", url=http_server.url).error, "restore", tmp_path / "file")

    assert "diverged: revision 2 of x" in said
    assert await everything(api) == before


async def test_an_edge_that_only_the_export_has_removed_is_refused(api, other_api):
    await api.draw("a>b")
    await restore(other_api, await everything(api))
    await api.unlink("a", "LEADS_TO", "b")
    records = await everything(api)

    await restore(api, records)
    with pytest.raises(Refused, match="removal of a LEADS_TO b"):
        await restore(other_api, records)


async def test_the_rest_of_an_interrupted_restore_cannot_close_a_cycle(api, other_api):
    await api.draw("a", "b", "c", "d", "e")
    await api.supersede("a", "b")
    await api.supersede("c", "d")
    records = await everything(api)
    await restore(other_api, nodes_in(records))
    await other_api.supersede("b", "e")
    await restore(other_api, records, dry_run=True)

    await other_api.supersede("e", "c")
    await other_api.supersede("d", "a")

    with pytest.raises(Refused, match="could close a cycle"):
        for record in records:
            await restore(other_api, [record], dry_run=True)


async def test_a_supersession_that_was_derived_away_does_not_come_back(api, other_api):
    await api.draw("x", "y")
    await api.supersede("x", "y")
    records = await everything(api)
    await restore(other_api, nodes_in(records))
    await problems(other_api, repair=True)

    with pytest.raises(Refused, match="y SUPERSEDES x in the export"):
        await restore(other_api, records, dry_run=True)
    await other_api.supersede("y", "x")
    with pytest.raises(Refused, match="y SUPERSEDES x in the export"):
        await restore(other_api, records)


async def test_an_export_restores_over_a_later_state_of_its_history(api):
    await api.draw(*"abcde")
    for old, new in ("ab", "bc", "de"):
        await api.supersede(old, new)
    records = await everything(api)
    await api.delete("b")
    await api.unlink("e", "SUPERSEDES", "d")
    await api.supersede("e", "d")
    await api.supersede("c", "e")
    before = await everything(api)

    for dry_run in (True, False):
        await restore(api, records, dry_run)

    assert await everything(api) == before


async def test_an_outcome_follows_from_what_both_copies_recorded(http_server, api, other_api, tmp_path):
    await other_api.log("d")
    await other_api.outcome("d", "FAILED", createdAt="2020-01-01")
    await restore(api, shared := await everything(other_api))
    await other_api.outcome("d", "FAILED", createdAt="2022-01-01")
    await api.outcome("d", "SUCCESSFUL", createdAt="2021-01-01")
    later = await everything(other_api)
    with pytest.raises(Refused, match="diverged: revision 3 of d"):
        await restore(api, later)
    # In an export of release 0.2.0, an outcome that left the result as it was made no revision.
    records = [one for one in later if one in shared or one["properties"].get("id") != "d"]
    write_export(tmp_path / "file", {}, [*(one for one in nodes_in(shared) if one not in records), *records])

    await asyncio.to_thread(User(tmp_path / "home", url=http_server.url).text, "restore", tmp_path / "file")

    assert await api.decision("d", "outcome") == {"outcome": "FAILED"}


async def test_long_records_make_short_pages(api, monkeypatch):
    await api.draw(*"abcdef")
    await api.note("Lunch is at noon", id="note")
    await api.consolidated()
    for id in "bcdef":
        await api.update("a", content=id * 4_000)
        await api.update("b", tags=[f"{id * 100}{number}" for number in range(40)])
        await api.link(id, "BLOCKS", "a", metadata={"why": id * 4_000})
        await api.vote("note", True, author=id, reason=id * 4_000)
    whole, pages, after = await everything(api), [], None
    monkeypatch.setattr(export, "CHARACTERS", 5_000)

    while after or not pages:
        page = await api.ask(operations.EXPORT, after=after)
        pages, after = [*pages, page["records"]], page["next"]

    assert [record for page in pages for record in page] == whole
    assert max(len(json.dumps(page)) for page in pages) < 12_000


def test_long_records_make_short_batches(tmp_path):
    write_export(tmp_path / "file", {}, [{"text": "x" * 600_000}] * 5)

    with opened_export(tmp_path / "file") as file:
        list(file.verify())
        assert [len(batch) for batch in file.batches()] == [2, 2, 1]


async def test_a_workspace_is_exported_without_the_others_and_restores_whole(http_server, api, tmp_path):
    await api.log("old", workspace="one")
    await api.log("new", workspace="two", supersedes=["old"])
    user, file = User(tmp_path / "home", url=http_server.url), tmp_path / "one.jsonl"

    assert (await asyncio.to_thread(user.json, "export", file, "-w", "one"))["edges_left_out"] == 1
    assert {one["properties"]["nodeId"] for one in records_of(file) if one["type"] == "event"} == {"old"}
    assert "holds nothing" in await asyncio.to_thread(user.error, "export", file, "-w", "onf")
    await api.cypher("MATCH (n {tenant: $tenant}) DETACH DELETE n")
    await asyncio.to_thread(user.text, "restore", file)

    assert [await api.node(id, "status") for id in ("old", "new")] == [{"status": "ACTIVE"}, None]


@pytest.mark.parametrize(
    ("damage", "said"),
    [
        (lambda text: text[: len(text) // 2], "cut off"),
        (lambda text: text[:-20], "altered or cut"),
        (lambda text: text.replace(b"Buy", b"Pay"), "altered"),
        (lambda text: text + text, "more after its end"),
        (lambda text: text.replace(b'"version":1', b'"version":3'), "newer Decisis"),
        (lambda text: gzip.compress(text)[:-30], "cannot be read to its end"),
        (lambda text: b"", "is empty"),
        (lambda text: b'{"title": "A decision"}', "decisis import"),
    ],
)
def test_a_damaged_file_is_refused(tmp_path, damage, said):
    (tmp_path / "file").write_bytes(damage(FORMAT_1.read_bytes()))

    with pytest.raises(Invalid, match=said):
        records_of(tmp_path / "file")


def test_other_line_ends_are_no_damage(tmp_path):
    (tmp_path / "file").write_bytes(b"\xef\xbb\xbf" + FORMAT_1.read_bytes().replace(b"\n", b"\r\n") + b"\r\n")

    assert records_of(tmp_path / "file") == records_of(FORMAT_1)
