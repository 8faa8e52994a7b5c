"""Each front end says that a secret was taken out."""

import httpx2
import pytest

from decisis.agents.session import Session
from decisis.agents.tools import TOOLS
from decisis.client.responses import data_of
from decisis.model.home import Home
from decisis.model.settings import Settings
from tests.core.secrets.samples import GROUPED_CARD, MARKER, TOKEN
from tests.core.secrets.test_requests import TEXT, holds_secret, unscreened
from tests.server.web.visitor import client_of, visit
from tests.support import Refused

NOTICE = "put a [REDACTED] marker"


async def test_a_tool_says_so_and_the_queue_keeps_no_copy(api, http_server, tmp_path):
    session = Session(Settings(home=tmp_path, url=http_server.url, workspace="shop"))
    try:
        noted = await session.call(TOOLS["observe"], {"content": TEXT}, None)
        following = await session.call(TOOLS["learnings"], {}, None)
        goal = await session.call(TOOLS["add_node"], {"kind": "goal", "label": TEXT}, None)
        files = [file.read_bytes() for file in tmp_path.glob(f"{Home(tmp_path).queue.name}*")]
    finally:
        await session.close()

    assert "github-pat in content" in noted.text + following.text
    assert "github-pat in label" in goal.text and TOKEN not in goal.text
    assert files and not any(TOKEN.encode() in file for file in files)
    assert not await holds_secret(api)


async def test_a_form_and_the_http_routes_say_so(api, http_server):
    async with client_of(http_server) as http:
        page = await (await visit(http, "/log")).press("Log it", label=TEXT)
        selected = await http.post("/v1/memory/tools/select", json={"context": {"a": TEXT}, "candidates": ["a"]})
        vote = {"decision_id": selected.json()["decision"]["decision_id"], "outcome": "positive", "note": TEXT}
        voted = await http.post("/v1/memory/tools/feedback", json=vote)

    assert NOTICE in page.text() and MARKER in page.text()
    assert selected.json()["redactions"] == [{"field": ["context"], "kind": "github-pat"}]
    assert voted.json()["redactions"] == [{"field": ["note"], "kind": "github-pat"}]
    assert not await holds_secret(api)


def test_an_import_says_so_its_check_agrees_and_no_written_file_holds_a_secret(user, tmp_path, caplog):
    folder, listed = tmp_path / "adr", tmp_path / "list.jsonl"
    folder.mkdir()
    (folder / "0001-fetch.md").write_text(
        f"# 1. Fetch with {TOKEN}\n\n## Status\n\nAccepted\n\n## Context\n\nPay with {GROUPED_CARD}.\n\n## Decision\n\nFetch.\n"
    )
    listed.write_text(f'{{"label": "Listed with {TOKEN}"}}\n')

    user.text("import", folder)
    assert "github-pat in label, card-number in context" in caplog.text
    assert user.run("import", folder, "--check").exit_code == 0
    assert user.json("import", folder)["unchanged"] == 1
    assert [user.json("import", listed)["imported"] for _ in range(2)] == [1, 0]
    logged = user.run("log", f"Call with {TOKEN}")
    user.text("adr", "write", folder)

    assert TOKEN not in logged.stdout
    written = [f"{file.name} {file.read_text()}".lower() for file in sorted(folder.iterdir())[1:]]
    assert len(written) == 2 and not any(TOKEN[4:14].lower() in text for text in written)
    assert user.run("import", folder, "--check").exit_code == 0


async def test_no_file_is_written_from_a_store_that_still_holds_a_secret(api):
    with unscreened():
        await api.log("d", context=f"First line\n{TOKEN}")
    query = '{ recordsToWrite(input: {workspace: "default", name: "adr", folder: "adr", records: []}) { ids } }'

    with pytest.raises(Refused, match="d would hold a secret"):
        await api.ask(query)


def test_delete_shows_what_will_go_and_needs_a_yes(user, own):
    user.text("log", "Use cron", "--id", own, "--alternative", "A queue")

    asked = user.run("delete", own)
    assert asked.exit_code == 1 and "A queue" in asked.stdout and "Add --yes" in asked.stderr
    assert "Deleted 2 nodes." in user.text("delete", own, "--yes")
    assert "deleted already" in user.error("delete", own, "--yes")


def test_a_deletion_that_was_sent_again_counts_as_done():
    response = httpx2.Response(200, json={"data": {"nodeDelete": {"deleted": False, "userErrors": []}}})

    assert data_of(response, "")["nodeDelete"]["deleted"] is False
    assert data_of(response, "", is_repeat=True)["nodeDelete"]["deleted"] is True
