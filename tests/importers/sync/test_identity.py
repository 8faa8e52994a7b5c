"""No repository is taken for another, and no record."""

import asyncio
import json
import re

import pytest

from tests.cli.running import User
from tests.client.test_repository import git, repository
from tests.importers.sync.test_sync import Team, counts, options
from tests.support import remove_tenant


class Checkout(Team):
    def add(self, name, title, date="2024-03-14", more=""):
        self.folder.mkdir(parents=True, exist_ok=True)
        dated = f"Date: {date}\n" if date else ""
        (self.folder / f"{name}.md").write_text(
            f"# {title}\n\n{dated}Status: Accepted\n{more}\n## Decision\n\nWe will {title.lower()}.\n"
        )

    def git(self, *arguments):
        git(self.folder.parents[1], *arguments)

    def commit(self, *flags):
        self.git("add", ".")
        self.git("commit", "-m", "Decide", *flags)

    async def says(self, *arguments):
        return await asyncio.to_thread(self.user.text, *arguments)


@pytest.fixture
def checkout(api, http_server, tmp_path):
    def at(path, origin=None, home="home"):
        if not (tmp_path / path).exists():
            git(repository(tmp_path / path, origin), "branch", "-M", "main")
        return Checkout(api, User(tmp_path / home, url=http_server.url), tmp_path / path / "docs" / "adr")

    return at


async def test_two_repositories_of_one_name_leave_each_others_records_alone(checkout):
    north, south = (checkout(f"{side}/backend", f"https://example.com/{side}/backend.git") for side in "ns")
    north.add("0001-plan", "Bill each month")
    south.add("0001-plan", "Draw maps on the server")

    assert [(await one.imports())["workspace"] for one in (north, south)] == ["n/backend", "s/backend"]
    assert (await north.imports("--check"))["differences"] == []


async def test_a_renamed_checkout_and_a_worktree_have_the_same_records(checkout, tmp_path):
    kiln = checkout("kiln")
    kiln.add("0001-fire-at-night", "Fire at night")
    kiln.commit()
    await kiln.imports()
    (tmp_path / "kiln").rename(tmp_path / "oven")
    checkout("oven").git("worktree", "add", "../glaze")
    glaze = checkout("glaze")
    glaze.add("0002-glaze-twice", "Glaze twice")

    summary = await glaze.imports()

    assert (summary["workspace"], counts(summary)) == ("kiln", (1, 0, 1))


async def test_the_workspace_that_a_store_has_under_the_folders_name_is_kept(checkout):
    shop = checkout("shop2", "git@example.com:acme/shop.git")
    shop.add("0001-cron", "Use cron")
    await shop.api.log("earlier", workspace="shop2")

    assert (await shop.imports())["workspace"] == "shop2"


@pytest.mark.parametrize(("red", "cards"), [("0002-paint-red", "0002-accept-cards"), ("adr-002", "adr-002")])
async def test_an_outcome_stays_with_its_record_when_another_branch_uses_the_number(checkout, red, cards):
    tram = checkout("tram")
    tram.add(red, "Paint the cars red")
    [added] = (await tram.imports())["changes"]
    await tram.says("outcome", added["id"], "failed")
    (tram.folder / f"{red}.md").unlink()
    tram.add(cards, "Accept the bank cards")

    summary = await tram.imports()

    assert f"has the number of {added['id']}" in summary["warnings"][0]
    outcomes = {label: node["outcome"] for label, node in (await tram.stored()).items()}
    assert outcomes == {"Paint the cars red": "FAILED", "Accept the bank cards": "UNKNOWN"}
    tram.add(cards, "Accept the bank cards soon")
    assert counts(await tram.imports())[0] == 0
    (tram.folder / f"{cards}.md").unlink()
    tram.add(red, "Paint the cars red")
    assert counts(await tram.imports())[0] == 0
    assert (await tram.stored())["Paint the cars red"]["outcome"] == "FAILED"


async def test_a_deleted_record_stays_deleted_under_another_number_and_its_own_is_free(checkout):
    tram = checkout("tram")
    tram.add("0002-paint-red", "Paint the cars red")
    [added] = (await tram.imports())["changes"]
    await tram.mutate(f'nodeDelete(id: "{added["id"]}")')
    (tram.folder / "0002-paint-red.md").rename(tram.folder / "0003-paint-red.md")
    tram.add("0002-accept-cards", "Accept bank cards")

    first, second = await tram.imports(), await tram.imports()

    assert [(one["imported"], one["skipped"]) for one in (first, second)] == [(1, 1), (0, 1)]
    assert list(await tram.stored()) == ["Accept bank cards"]


async def test_an_option_whose_name_held_a_secret_goes_when_its_file_drops_it(checkout):
    shop, leaked = checkout("shop"), "- Use postgres://app:k7Qz91xLpW3v@db.example.com/shop\n"
    listed = f'\n## Considered Options\n\n- Redis\n{leaked}\n## Decision Outcome\n\nChosen option: "Redis".\n'
    shop.add("0001-store", "Store carts", more=listed)
    await shop.imports()
    assert any("REDACTED" in name for name in options((await shop.stored())["Store carts"]))
    shop.edit("0001-store.md", "- Redis\n", "- Redis\n- Files\n")
    await shop.imports()
    assert len(options((await shop.stored())["Store carts"])) == 3

    shop.edit("0001-store.md", leaked, "")
    await shop.imports()

    assert options((await shop.stored())["Store carts"]) == {"Redis": True, "Files": False}


async def statuses(team):
    return {label: node["status"] for label, node in (await team.stored()).items()}


async def messages(team):
    result = await asyncio.to_thread(team.user.run, "import", team.folder, "--check", "--json")
    return [one["message"] for one in json.loads(result.stdout)["differences"]]


@pytest.fixture
async def shop(checkout):
    shop = checkout("shop", "git@example.com:acme/shop.git")
    shop.add("0001-cron", "Send invoices from cron")
    shop.commit()
    return shop


QUEUE = ("0002-queue", "Send invoices from a queue", "2024-06-03", "Supersedes: ADR-1\nPaths: src/billing/**\n")


async def test_a_check_reports_one_number_given_twice_and_rival_successors(shop):
    shop.add(*QUEUE)
    shop.add("0002-stream", "Send invoices from a stream", more="Supersedes: ADR-1\n")
    await shop.imports()

    assert await messages(shop) == [
        "0002-queue and 0002-stream are each ADR 2.",
        "0002-queue and 0002-stream each supersede it.",
    ]

    (shop.folder / "0002-stream.md").rename(shop.folder / "0003-stream.md")
    shop.edit("0001-cron.md", "Accepted", "Superseded by [2](0002-queue.md) and [3](0003-stream.md)")
    assert counts(await shop.imports())[0] == 0
    assert await messages(shop) == []


@pytest.mark.parametrize("is_by_hand", [False, True])
async def test_a_supersession_that_a_person_undid_stays_undone(shop, is_by_hand):
    shop.add(*QUEUE[:3])
    cron, queue = (change["id"] for change in (await shop.imports())["changes"])
    if is_by_hand:
        await shop.says("supersede", cron, queue)
    shop.add(*QUEUE)
    await shop.imports()
    await shop.mutate(f'edgeRemove(from: "{queue}", to: "{cron}", type: SUPERSEDES)')

    for _ in range(2):
        assert "stays undone" in (await shop.imports())["warnings"][0]
        assert set((await statuses(shop)).values()) == {"ACTIVE"}
    assert "was removed in Decisis" in (await messages(shop))[0]

    for record in (QUEUE[:3], QUEUE):
        shop.add(*record)
        await shop.imports()
    assert (await statuses(shop))["Send invoices from cron"] == "SUPERSEDED"


async def test_a_reverted_record_neither_stands_nor_governs_until_it_returns(shop):
    async def review(*arguments):
        return await shop.says("review", *arguments, "-w", "acme/shop")

    shop.add(*QUEUE)
    shop.commit()
    await shop.imports()
    shop.git("revert", "--no-edit", "HEAD")

    assert "governs nothing" in (await shop.imports())["warnings"][0]

    assert (await statuses(shop))["Send invoices from cron"] == "ACTIVE"
    assert re.search(r"its record was removed\) is on the same question", await review(QUEUE[1]))
    assert "ADR 2" not in await review("--path", "src/billing/send.py")

    shop.git("revert", "--no-edit", "HEAD")
    await shop.imports()
    assert (await statuses(shop))["Send invoices from cron"] == "SUPERSEDED"
    assert "(2024-06-03) governs" in await review("--path", "src/billing/send.py")


async def test_a_sheet_that_lies_in_the_folder_loses_no_record_when_the_folder_is_imported(checkout):
    shop = checkout("shop")
    shop.add("0001-cron", "Use cron")
    (shop.folder / "log.csv").write_text("Title,Paths\nKeep carts in Redis,src/carts/**\n")
    await shop.imports(path=shop.folder / "log.csv")

    await shop.imports()

    said = await shop.says("review", "--path", "src/carts/a.py", "-w", "shop")
    assert "governs" in said and "its record" not in said


async def test_a_record_that_this_clone_has_not_fetched_yet_still_governs(shop):
    shop.add(*QUEUE)
    await shop.imports()
    (shop.folder / "0002-queue.md").unlink()

    await shop.imports()

    assert "missing at the last sync) governs" in await shop.says(
        "review", "--path", "src/billing/a", "-w", "acme/shop"
    )


@pytest.mark.parametrize("is_committed", [True, False], ids=["branch", "worktree"])
async def test_a_decision_of_another_branch_is_not_written_here_and_says_where_it_is_from(shop, checkout, is_committed):
    [cron] = (await shop.imports())["changes"]
    shop.git("worktree", "add", "../queue")
    other = checkout("queue")
    await shop.says("log", QUEUE[1], "--supersedes", cron["id"], "-w", "acme/shop")
    await shop.says("adr", "write", other.folder)
    if is_committed:
        other.commit()
        shop.git("worktree", "remove", "../queue")
    before = {file: file.read_text() for file in shop.folder.iterdir()}

    await shop.says("adr", "write", shop.folder)
    await shop.imports()

    assert {file: file.read_text() for file in shop.folder.iterdir()} == before
    assert 'from the branch "queue"' in await shop.says("review", QUEUE[1], "-w", "acme/shop")
    assert await messages(shop) == []


async def test_a_record_that_was_dated_by_its_import_gets_its_real_date(shop):
    shop.add("0002-stated", "Stated", None)
    shop.add("0003-committed", "Committed", None)
    await shop.imports()
    shop.add("0002-stated", "Stated", "2021-02-03")
    shop.commit("--date=2022-04-05T12:00:00Z")

    assert (await shop.imports())["warnings"] == []

    stored = await shop.stored()
    assert [stored[label]["createdAt"][:10] for label in ("Stated", "Committed")] == ["2021-02-03", "2022-04-05"]
    assert counts(await shop.imports()) == (0, 0, 3)
    assert "Stated" in await shop.says("find", "stated", "--before", "2022-01-01")


async def test_an_export_restores_beside_an_import_of_the_same_files(shop, tmp_path):
    listed = '\n## Considered Options\n\n- Redis\n- Kafka\n\n## Decision Outcome\n\nChosen option: "Redis".\n'
    shop.add(*QUEUE[:3], QUEUE[3] + listed)
    cron, queue = (change["id"] for change in (await shop.imports())["changes"])
    await shop.says("outcome", cron, "failed", "--notes", "It lost invoices.")
    await shop.says("log", "Retry twice", "--alternative", "Never", "-w", "acme/shop")
    await shop.says("adr", "write", shop.folder)
    await shop.says("outcome", queue, "partial", "--notes", "Not in a file yet.")
    await shop.says("log", "Use a stream", "--supersedes", queue, "-w", "acme/shop")
    theirs = await shop.stored()
    await shop.says("export", tmp_path / "theirs.jsonl")
    await remove_tenant(shop.api.services.database, shop.api.tenant)
    # Renumbered before its first import here, it has another id.
    (shop.folder / "0002-queue.md").rename(shop.folder / "0009-queue.md")
    await shop.imports()

    for _ in range(2):
        assert "given only new outcomes and links: 3." in await shop.says("restore", tmp_path / "theirs.jsonl")

    def gist(stored):
        return {label: (one["status"], one["outcomes"], options(one)) for label, one in stored.items()}

    assert gist(await shop.stored()) == gist(theirs)
    assert (await shop.stored())[QUEUE[1]]["outcome"] == "PARTIAL"
    found = (await shop.api.ask("{ nodes(first: 100) { nodes { label } } }"))["nodes"]
    assert len(found) == len({node["label"] for node in found})
    await shop.says("check")
