import pytest
from mcp import Client

from tests.agents.mcp.test_transports import launched
from tests.cli.running import User
from tests.history import History

ABANDONED = "Abandon the plan to shard orders\n\nWe decided against it, because one database is fast enough."
RULES = "---\nglobs: never use this\n---\n# Tools\n\nThe app is a shop.\n\n- Use pnpm, not npm.\n\n```\nnever run this\n```\n"


@pytest.fixture
def history(tmp_path, monkeypatch):
    history = History(tmp_path / "shop")
    monkeypatch.chdir(history.root)
    return history


@pytest.fixture
def newcomer(tmp_path):
    return User(tmp_path / "home")


def titles(user, *arguments):
    return [one["title"] for one in user.json("suggest", *arguments)["candidates"]]


def test_choices_with_reasons_come_first_and_nothing_is_stored(history, newcomer):
    hash = history.commit(ABANDONED)
    history.commit("Use a queue instead of cron")
    history.commit("Fix a typo: write colour instead of color")
    history.commit(f'Revert "Add a banner"\n\nThis reverts commit {history.commit("Add a banner")}.')
    cache = history.commit("Switch to cached prices")
    history.commit(f'Revert "Cache prices"\n\nThis reverts commit {cache}.\n\nIt caused stale prices at the checkout.')
    history.commit("Poll the bank\n\nRejected: webhooks | we decided against an open port")

    text = newcomer.text("suggest", "--limit", "2")

    assert text.startswith("1. Abandon the plan") and f"Source: commit {hash[:12]} (2024-07-03)" in text
    assert '2. Revert "Cache prices"' in text and "`decisis import --git` loads" in text
    assert not {"Add a banner", "Switch to cached prices", "Poll the bank"} & set(titles(newcomer))
    assert not any("typo" in title or "banner" in title for title in titles(newcomer))
    assert not newcomer.home.has_been_used() and not history.git("status", "--porcelain")


@pytest.mark.parametrize("name", ["AGENTS.md", "api/CLAUDE.md", ".cursorrules", ".cursor/rules/tools.mdc"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_rule_is_listed_with_its_place_even_before_the_first_commit(history, newcomer, name, encoding):
    history.write(name, RULES.replace("\n", "\r\n").encode(encoding))

    [rule] = newcomer.json("suggest")["candidates"]

    assert (rule["title"], rule["place"]) == ("Use pnpm, not npm.", "line 8, under Tools")
    assert rule["source"].startswith(f"{name}#")


def test_a_link_out_of_the_repository_is_not_followed(history, newcomer, tmp_path):
    (tmp_path / "private.md").write_text(RULES)
    (history.root / "AGENTS.md").symlink_to(tmp_path / "private.md")

    assert titles(newcomer) == []


def test_what_was_dismissed_stays_out_when_it_moves_or_is_repeated(history, newcomer):
    hash = history.commit(ABANDONED)
    history.write("AGENTS.md", RULES)
    history.write("CLAUDE.md", RULES)
    [rule] = (one for one in newcomer.json("suggest")["candidates"] if not one["text"])

    newcomer.text("suggest", "--dismiss", hash, "--dismiss", rule["source"])
    history.write("AGENTS.md", RULES.replace("- Use", "- Never store cards.\n- Use"))

    assert titles(newcomer) == ["Never store cards."]
    assert "no suggestion's source" in newcomer.error("suggest", "--dismiss", "3")


def test_setup_points_to_it_where_there_are_no_adrs(history, user):
    assert "`decisis suggest`" in user.text("setup", "claude", "--yes")


def test_outside_a_repository_it_says_so(newcomer, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    assert "is in no git repository" in newcomer.error("suggest")


async def test_the_prompt_leads_to_proposals_which_a_second_run_leaves_out(history, user):
    source = f"commit {history.commit(ABANDONED)[:12]}"
    history.write("AGENTS.md", RULES)
    texts = {"context": "Orders keep growing", "rationale": "One database is fast enough"}

    async with Client(launched(user, "--tools", "core", cwd=history.root)) as agent:
        first = (await agent.get_prompt("suggest")).messages[0].content.text
        logged = await agent.call_tool("log_decision", {"action": "keep", "proposed": True, "source": source, **texts})
        second = (await agent.get_prompt("suggest", {"limit": "5"})).messages[0].content.text
        id = logged.structured_content["id"]
        await agent.call_tool("update_node", {"id": id, "context": "Orders have doubled"})

    assert source in first and "proposed set to true" in first
    assert source not in second and "Use pnpm" in second
    assert id in user.text("proposals") and "Orders have doubled" in user.text("show", id)
    user.text("reject", id, "--why", "It is out of date")
    assert titles(user) == ["Use pnpm, not npm."]
