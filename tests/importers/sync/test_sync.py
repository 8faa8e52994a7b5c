import asyncio
import re
import shutil
from dataclasses import replace
from unittest.mock import AsyncMock, patch

import pytest

from decisis.client import operations
from decisis.importers.adr.folder import read_adrs
from decisis.importers.common.choice import Options
from decisis.importers.sync.records import Request
from decisis.model.enums import Role
from decisis.model.errors import Conflict
from tests.cli.running import User

DECISIONS = """{ nodes(filter: {kinds: [DECISION]}, first: 200) { nodes { ... on Decision {
    id label status outcome revision rationale context content tags participants metadata createdAt workspace
    supersededBy { label } informedBy { label } options { chosen option { id label rationale } } outcomes { result } } } } }"""
CRON = """# 1. Cron

Date: 2023-01-09

## Status

Accepted

## Context

Invoices go out nightly.
"""
QUEUE = """# 2. Queue

- Status: accepted
- Date: 2024-06-03
- Supersedes: [1](0001-cron.md)

## Considered Options

- Redis
- Kafka
- Mail

## Decision Outcome

Chosen option: "Redis", because it is there. See [retries](0003-retries.md).
"""
RETRIES = "# 3. Retries\n\nStatus: draft\nDate: 2024-01-20\n"


class Team:
    def __init__(self, api, user, folder):
        self.api, self.user, self.folder = api, user, folder

    def edit(self, name, old, new):
        text = (self.folder / name).read_text()
        assert old in text
        (self.folder / name).write_text(text.replace(old, new))

    async def imports(self, *flags, path=None):
        return await asyncio.to_thread(self.user.json, "import", path or self.folder, *flags)

    async def stored(self):
        return {node["label"]: node for node in (await self.api.ask(DECISIONS))["nodes"]}

    async def mutate(self, call):
        await self.api.ask(f"mutation {{ {call} {{ userErrors {{ code message }} }} }}")


@pytest.fixture
def team(api, http_server, tmp_path):
    folder = tmp_path / "billing" / "docs" / "adr"
    folder.mkdir(parents=True)
    (tmp_path / "billing" / ".git").mkdir()
    for name, text in {"0001-cron": CRON, "0002-queue": QUEUE, "0003-retries": RETRIES, "README": "# Log"}.items():
        (folder / f"{name}.md").write_text(text)
    return Team(api, User(tmp_path / "home", url=http_server.url), folder)


def counts(summary):
    return summary["imported"], summary["updated"], summary["unchanged"]


def labels(nodes):
    return sorted(node["label"] for node in nodes)


def options(node):
    return {weighed["option"]["label"]: weighed["chosen"] for weighed in node["options"]}


async def test_a_dry_run_says_what_would_happen_and_writes_nothing(team):
    shown = await asyncio.to_thread(team.user.text, "import", team.folder, "--dry-run")
    assert "Skipped README.md: an index page." in shown
    assert re.search(r"Cron\n  2023-01-09, superseded by billing-0002-\w+ \(Queue\)\n", shown)
    assert "Queue\n  2024-06-03, active\n  chosen: Redis\n  rejected: Kafka\n  rejected: Mail\n" in shown
    assert "Retries\n  2024-01-20, proposed\n" in shown
    assert "Would import 3 decisions with 1 supersession into billing. Would add 1 link." in shown
    assert await team.stored() == {}


async def test_records_are_imported_with_their_statuses_links_and_options(team):
    assert counts(await team.imports()) == (3, 0, 0)

    stored = await team.stored()
    assert {label: (node["status"], node["outcome"]) for label, node in stored.items()} == {
        "Cron": ("SUPERSEDED", "UNKNOWN"),
        "Queue": ("ACTIVE", "UNKNOWN"),
        "Retries": ("PROPOSED", "UNKNOWN"),
    }
    assert labels(stored["Queue"]["informedBy"]) == ["Retries"]
    assert options(stored["Queue"]) == {"Redis": True, "Kafka": False, "Mail": False}


async def test_a_second_import_writes_nothing_whoever_runs_it_and_from_whichever_path(team):
    await team.imports()
    stored = await team.stored()

    for path in (team.folder, team.folder.parent, team.folder / "0002-queue.md"):
        summary = await team.imports("--author", "another", path=path)
        assert (*counts(summary)[:2], summary["links"], summary["unlinked"], summary["warnings"]) == (0, 0, 0, 0, [])
    assert await team.stored() == stored


async def test_an_edit_is_a_revision_and_what_was_done_in_decisis_stays(team):
    await team.imports()
    before = await team.stored()
    queue, cron = before["Queue"]["id"], before["Cron"]["id"]
    await team.api.add("Load test")
    await team.mutate(f'edgeAdd(input: {{from: "Load test", to: "{queue}", type: INFORMED}})')
    await team.mutate(f'decisionRecordOutcome(input: {{decision: "{queue}", result: FAILED}})')
    await team.mutate(f'nodeUpdate(id: "{queue}", changes: {{tags: ["ours"], label: "A queue"}})')
    team.edit(
        "0002-queue.md", '"Redis", because it is there. See [retries](0003-retries.md)', "Kafka, because it scales"
    )
    team.edit("0002-queue.md", "- Mail", "- Streams")
    team.edit("0002-queue.md", "- Supersedes: [1](0001-cron.md)\n", "")
    team.edit("0001-cron.md", "Accepted", "Deprecated")

    assert counts(await team.imports()) == (0, 2, 1)

    after = await team.stored()
    node = after["A queue"]
    assert (node["id"], node["rationale"], node["outcome"], node["tags"]) == (queue, "it scales.", "FAILED", ["ours"])
    assert labels(node["informedBy"]) == ["Load test"]
    assert options(node) == {"Redis": False, "Kafka": True, "Streams": False}
    assert (after["Cron"]["id"], after["Cron"]["status"]) == (cron, "DEPRECATED")
    assert after["Retries"] == before["Retries"]
    assert counts(await team.imports()) == (0, 0, 3)


async def test_a_clone_and_a_renamed_file_are_known_and_another_repository_is_not(team, tmp_path):
    await team.imports("-w", "all")
    clone, other = tmp_path / "clone", tmp_path / "shop" / "docs" / "adr"
    shutil.copytree(tmp_path / "billing", clone)
    (clone / "docs/adr/0003-retries.md").rename(clone / "docs/adr/0004-retry.md")
    other.mkdir(parents=True)
    (other / "0001-cron.md").write_text(CRON.replace("Cron", "Timers"))

    assert counts(await team.imports("-w", "all", path=clone / "docs/adr"))[0] == 0
    assert counts(await team.imports("-w", "all", path=other)) == (1, 0, 0)

    stored = await team.stored()
    assert sorted(stored) == ["Cron", "Queue", "Retries", "Timers"]
    assert stored["Retries"]["metadata"]["source"] == "0004-retry.md"
    assert counts(await team.imports("-w", "another", "--dry-run")) == (3, 0, 0)


async def test_a_deleted_record_stays_deleted_and_a_removed_file_is_only_reported(team):
    await team.imports()
    await team.mutate(f'nodeDelete(id: "{(await team.stored())["Retries"]["id"]}")')
    (team.folder / "0003-retries.md").rename(team.folder / "0003-retrying.md")
    (team.folder / "0001-cron.md").unlink()

    summary = await team.imports()

    said = "\n".join(summary["warnings"])
    assert (summary["imported"], summary["skipped"]) == (0, 1)
    assert "0003-retrying.md, line 1: skipped, because it was deleted" in said
    assert "0001-cron is no longer in" in said
    assert sorted(await team.stored()) == ["Cron", "Queue"]


async def test_an_import_that_fails_midway_leaves_nothing_half_done(team, monkeypatch):
    await team.imports()
    before = await team.stored()
    team.edit("0002-queue.md", "- Mail", "- Streams")
    team.edit("0002-queue.md", "[1](0001-cron.md)", "ADR-3")

    with monkeypatch.context() as patch:
        patch.setattr("decisis.core.sync.importing.supersede", AsyncMock(side_effect=Conflict("The disk is gone.")))
        assert "disk is gone" in await asyncio.to_thread(team.user.error, "import", team.folder)
    assert await team.stored() == before

    await team.imports()
    stored = await team.stored()
    assert (stored["Cron"]["status"], stored["Retries"]["status"]) == ("ACTIVE", "SUPERSEDED")


async def test_a_corrected_option_keeps_its_history_and_reason_and_a_write_key_erases_nothing(team, monkeypatch):
    team.edit("0002-queue.md", "- Kafka\n- Mail", "- Temporl\n- TLS 1.3")
    await team.imports()
    _, typo, tls = (one["option"]["id"] for one in (await team.stored())["Queue"]["options"])
    await team.api.update(typo, rationale="Nobody knows it.")
    team.edit("0002-queue.md", "- Temporl\n- TLS 1.3", "- Temporal\n- TLS 1.0")
    writer = replace(team.api.principal, role=Role.WRITE)
    monkeypatch.setattr(team.api.services.authenticator, "authenticate", AsyncMock(return_value=writer))

    assert counts(await team.imports()) == (0, 1, 2)

    stored = await team.stored()
    assert options(stored["Queue"]) == {"Redis": True, "Temporal": False, "TLS 1.0": False}
    assert stored["Queue"]["options"][1]["option"] == {"id": typo, "label": "Temporal", "rationale": "Nobody knows it."}
    assert len((await team.api.node(typo, "history { revision }"))["history"]) == 3
    assert (await team.api.node(tls, "label"), stored["Cron"]["status"]) == ({"label": "TLS 1.3"}, "SUPERSEDED")


@pytest.mark.parametrize(
    ("decision", "weighed"),
    [("We send it by heat pump.", {"Use an electric heat pump": True, "Burn pellets": False}), ("We buy a compressor.", {})],
)  # fmt: skip
async def test_an_option_that_was_wrongly_read_as_rejected_is_so_no_longer_and_is_not_erased(team, decision, weighed):
    text = f"# Warmth\n\n## Alternatives\n\n- Use an electric heat pump\n- Burn pellets\n\n## Decision\n\n{decision}"
    (team.folder / "0004-warmth.md").write_text(text)
    with patch.object(Options, "choose", lambda options, *_: (None, options.names)):
        misread = read_adrs(team.folder)
    with patch("decisis.importers.adr.folder.read_adrs", return_value=misread):
        await team.imports()
    before = (await team.stored())["Warmth"]
    assert options(before) == {"Use an electric heat pump": False, "Burn pellets": False}

    await team.imports()

    assert options((await team.stored())["Warmth"]) == weighed
    assert await team.api.node(before["options"][0]["option"]["id"], "label") == {"label": "Use an electric heat pump"}


async def test_imports_at_once_add_each_record_and_option_once(team):
    async def four_at_once():
        reading = read_adrs(team.folder)
        input = Request(reading, "billing").input(reading.records)
        await asyncio.gather(*(team.api.ask(operations.RECORDS_SYNC, input=input) for _ in range(4)))

    await four_at_once()
    team.edit("0002-queue.md", "- Mail", "- Mail\n- Streams")
    await four_at_once()

    assert len((await team.api.ask(DECISIONS))["nodes"]) == 3
    assert len((await team.stored())["Queue"]["options"]) == 4


async def test_setting_metadata_does_not_make_the_next_import_undo_other_edits(team):
    await team.imports()
    queue = (await team.stored())["Queue"]["id"]
    await team.api.update(queue, metadata={"ticket": 7}, rationale="Ours.")

    assert counts(await team.imports()) == (0, 0, 3)

    assert await team.api.decision(queue, "rationale metadata number source") == {
        "rationale": "Ours.",
        "metadata": {"ticket": 7},
        "number": "0002",
        "source": "0002-queue.md",
    }


async def test_a_proposal_cannot_pass_for_a_record(team):
    await team.imports()
    (team.folder / "0004-tls.md").write_text("# 4. TLS\n\nStatus: Accepted\n")
    [change], queue = (await team.imports("--dry-run"))["changes"], (await team.stored())["Queue"]["id"]
    state = {
        "collection": "billing/docs/adr",
        "name": "0004-tls",
        "number": "0004",
        "digests": {},
        "options": {},
        "links": [],
    }
    for id in ("forged", change["id"]):
        await team.api.as_proposer().log(id, workspace="billing", supersedes=[queue], metadata={"import": state})

    assert counts(await team.imports()) == (1, 0, 3)

    statuses = {label: node["status"] for label, node in (await team.stored()).items()}
    assert [statuses[label] for label in ("forged", change["id"], "Queue", "TLS")] == ["PROPOSED"] * 2 + ["ACTIVE"] * 2
    assert counts(await team.imports()) == (0, 0, 4)


async def test_another_record_with_a_known_number_takes_over_no_decision(team):
    await team.imports()
    (team.folder / "0003-retries.md").unlink()
    (team.folder / "0003-fax.md").write_text("# 3. Fax\n\nStatus: Accepted\n")

    summary = await team.imports()

    assert sorted(await team.stored()) == ["Cron", "Fax", "Queue", "Retries"]
    assert any("0003-retries is no longer in" in warning for warning in summary["warnings"])


async def test_a_source_that_needs_several_requests_is_imported_like_a_small_one(team, monkeypatch):
    monkeypatch.setattr("decisis.importers.sync.records._PART_RECORDS", 2)
    monkeypatch.setattr("decisis.importers.sync.records._TEXTS", 1)
    (team.folder / "0004-fax.md").write_text("# 4. Fax\n")

    planned, done = await team.imports("--dry-run"), await team.imports()

    assert done == planned | {"dry_run": False}
    assert (done["imported"], done["supersessions"], done["links"], done["warnings"]) == (4, 1, 1, [])
    assert (await team.imports("--check"))["differences"] == []
    assert counts(await team.imports()) == (0, 0, 4)


async def test_nothing_is_written_if_a_record_is_at_fault_or_supersessions_run_in_a_cycle(team):
    team.edit("0001-cron.md", "Accepted", "Accepted\n\nSupersedes ADR-2")
    team.edit("0003-retries.md", "2024-01-20\n", "03/04/2024\n")

    said = await asyncio.to_thread(team.user.error, "import", team.folder)

    assert "0003-retries.md, line 4: The date '03/04/2024' could have the day or the month first" in said
    assert "0001-cron.md, line 9: The supersessions among 0001-cron, 0002-queue run in a cycle" in said
    assert await team.stored() == {}


async def test_a_sheet_says_how_it_was_mapped_and_its_edits_become_revisions(team):
    log = team.folder / "log.csv"
    log.write_text("Call,Why,Date,Result,Cost\nCron,Simple,2023-01-09,,12\nQueue,Scales,2024-06-03,,\n")
    shown = await asyncio.to_thread(team.user.text, "import", log, "--map", "Call=title")
    assert "Call -> title, Why -> rationale, Date -> date, Result -> outcome, Cost -> metadata" in shown
    log.write_text("Call,Why,Date,Result,Cost\nA queue,Scales,2024-06-03,,\nCron,Simple,2023-01-10,failed,\n")

    summary = await team.imports("--map", "Call=title", path=log)

    stored = await team.stored()
    assert (counts(summary), sorted(stored)) == ((0, 2, 0), ["A queue", "Cron"])
    assert (stored["Cron"]["outcome"], "Cost" in stored["Cron"]["metadata"]) == ("FAILED", False)
    assert "line 3: its new date is in metadata.date, while createdAt stays 2023-01-09" in summary["warnings"][0]


async def test_a_list_has_a_dry_run_and_takes_no_flags_of_other_formats(team):
    path = team.folder / "list.jsonl"
    path.write_text('{"id": "a", "title": "A"}\n{"title": "B", "supersedes": ["a"]}')

    summary = await team.imports("--dry-run", path=path)

    assert (summary["imported"], summary["supersessions"], await team.stored()) == (2, 1, {})
    assert await team.imports(path=path) == {**summary, "dry_run": False}
    assert "--map is for CSV" in team.user.error("import", path, "--map", "a=title")


async def test_reasons_are_added_and_edited_in_place_and_one_given_in_decisis_stays(team):
    async def reasons():
        weighed = (await team.stored())["Queue"]["options"]
        return {one["option"]["id"]: one["option"]["rationale"] for one in weighed}

    team.edit("0002-queue.md", ", because it is there. See", ".\n\nSee")
    await team.imports()
    redis, kafka, mail = await reasons()
    await team.mutate(f'nodeUpdate(id: "{mail}", changes: {{rationale: "Ours."}})')

    team.edit("0002-queue.md", "- Kafka\n- Mail\n", "- Kafka\n  - Heavy\n- Mail\n  - Slow\n")
    await team.imports()
    assert await reasons() == {redis: None, kafka: "- Heavy", mail: "Ours."}

    team.edit("0002-queue.md", "Heavy", "Dear")
    await team.imports()
    assert await reasons() == {redis: None, kafka: "- Dear", mail: "Ours."}


@pytest.mark.parametrize("has_git", [True, False])
async def test_a_record_that_moves_to_another_status_folder_stays_one_record(team, has_git):
    if not has_git:
        (team.folder.parents[1] / ".git").rmdir()
    accepted, implemented = team.folder / "accepted", team.folder / "implemented"
    accepted.mkdir(), implemented.mkdir()
    (accepted / "0007-cache.md").write_text("# Cache\n\nIn memory.")
    (implemented / "0007-locks.md").write_text("# Locks\n\nBy row.")
    await team.imports("-w", "w", path=accepted)
    assert counts(await team.imports("-w", "w", path=implemented)) == (1, 0, 0)
    await team.imports("-w", "w")
    before = await team.stored()
    (accepted / "0007-cache.md").unlink()
    (implemented / "0007-cache.md").write_text("# Cache prices\n\nOn disk.")

    summary = await team.imports("-w", "w")

    moved = (await team.stored())["Cache prices"]
    assert (counts(summary), summary["warnings"]) == ((0, 1, 4), [])
    assert (moved["id"], moved["metadata"]["source"]) == (before["Cache"]["id"], "implemented/0007-cache.md")


async def test_an_unknown_outcome_needs_no_node_and_returns_when_a_verdict_is_deleted(team):
    await team.imports()
    queue = (await team.stored())["Queue"]
    assert (queue["outcome"], queue["outcomes"]) == ("UNKNOWN", [])

    await team.mutate(f'decisionRecordOutcome(input: {{id: "verdict", decision: "{queue["id"]}", result: FAILED}})')
    await team.mutate('nodeDelete(id: "verdict")')

    assert (await team.stored())["Queue"]["outcome"] == "UNKNOWN"


async def test_a_proposed_record_retires_nothing_until_it_is_accepted_or_the_old_record_says_so(team):
    async def statuses():
        await team.imports()
        again = await team.imports()
        assert (again["updated"], again["supersessions"], again["links"], again["unlinked"]) == (0, 0, 0, 0)
        stored = await team.stored()
        return stored["Cron"]["status"], stored["Queue"]["status"]

    team.edit("0002-queue.md", "accepted", "proposed")
    assert await statuses() == ("ACTIVE", "PROPOSED")
    queue = (await team.stored())["Queue"]["id"]
    assert await team.api.node(queue, "pendingSupersedes { label }") == {"pendingSupersedes": [{"label": "Cron"}]}

    team.edit("0001-cron.md", "Accepted", "Superseded by [2](0002-queue.md)")
    assert await statuses() == ("SUPERSEDED", "PROPOSED")

    await team.mutate(f'decisionReject(id: "{queue}")')
    assert await statuses() == ("ACTIVE", "REJECTED")

    team.edit("0001-cron.md", "Superseded by [2](0002-queue.md)", "Accepted")
    await team.api.update(queue, status="PROPOSED")
    assert await statuses() == ("ACTIVE", "PROPOSED")

    await team.mutate(f'decisionAccept(id: "{queue}")')
    assert await statuses() == ("SUPERSEDED", "ACTIVE")

    team.edit("0002-queue.md", "proposed", "accepted")
    await team.imports()
    await team.api.update(queue, status="PROPOSED")
    assert await statuses() == ("ACTIVE", "PROPOSED")


async def test_the_importer_is_no_author(team):
    log = team.folder / "DECISIONS.md"
    log.write_text("# Log\n\n## D-1: Disk\n\nCheap.\n\n## D-2: Tape\n\nAuthor: Storage\n")

    await team.imports(path=log)

    nodes = (await team.api.ask("{ nodes { nodes { label author } } }"))["nodes"]
    assert {node["label"]: node["author"] for node in nodes} == {"Disk": None, "Tape": "Storage"}
