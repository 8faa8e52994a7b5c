"""No repository is taken for another, and no record."""

import asyncio

import pytest

from tests.cli.running import User
from tests.client.test_repository import git, repository
from tests.importers.sync.test_sync import Team, counts, options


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
