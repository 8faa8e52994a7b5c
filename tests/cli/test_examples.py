"""Runs each command of the docs' `console` blocks on the demo, and compares what it prints with what the page shows."""

import asyncio
import json
import re
import shlex

import httpx2
import pytest

from decisis.server.demo import add_demo
from tests.cli.running import User
from tests.test_docs import PAGES, blocks

# A page's block in one of these languages is the file that its commands read.
FILES = {
    "markdown": "docs/adr/0001-send-invoices-from-a-queue.md",
    "csv": "decisions.csv",
    "jsonl": "decisions.jsonl",
    "yaml": "rules.yaml",
}
# Dates and generated ids differ from run to run, and a similarity may round differently on another processor.
VARYING = re.compile(r"\d{4}-\d\d-\d\d|\d\d:\d\d(:\d\d)?|mem_\w+|\d+%")


def examples(page):
    """Each `decisis` command's arguments, with the output that follows it."""
    pattern = re.compile(r"^\$ (?:uv run )?decisis (.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
    return [example for language, text in blocks(page) if language == "console" for example in pattern.findall(text)]


def write_files(page, folder):
    for language, text in blocks(page):
        if language in FILES:
            (folder / FILES[language]).parent.mkdir(parents=True, exist_ok=True)
            (folder / FILES[language]).write_text(text, encoding="utf-8")


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda page: page.name)
async def test_the_commands_of_a_page_print_what_it_shows(page, api, http_server, tmp_path, monkeypatch):
    await add_demo(api.database)
    # The demo's note becomes a learning in the background, which some pages count.
    await api.consolidated()
    project = tmp_path / "shop"
    (project / ".git").mkdir(parents=True)
    if page.name == "writing-back.md":
        (project / ".decisis.json").write_text('{"workspace": "shop", "records": "docs/adr"}')
    else:
        write_files(page, project)
    monkeypatch.chdir(project)
    user = User(tmp_path / "home", url=http_server.url, author="you")

    for command, shown in examples(page):
        await api.indexed()
        result = await asyncio.to_thread(user.run, *shlex.split(command))
        # A sync that nobody asked for speaks on stderr.
        printed = (result.output if page.name == "writing-back.md" else result.stdout).replace(api.tenant, "default")

        assert result.exit_code == 0, result.stderr
        assert VARYING.sub("*", printed) == VARYING.sub("*", shown), command


@pytest.mark.parametrize("page", ["docs/api.md", "docs/policy.md"])
async def test_the_curl_example_of_a_page_gets_the_answer_shown(page, api, http_server, tmp_path):
    await add_demo(api.database)
    write_files("docs/policy.md", tmp_path)
    await asyncio.to_thread(
        User(tmp_path / "home", url=http_server.url).text, "rules", "apply", tmp_path / "rules.yaml"
    )
    [example] = [text for _, text in blocks(page) if text.startswith("$ curl")]
    command, shown = example.replace("\\\n", "").splitlines()
    _, _, _, address, _, body, *jq = shlex.split(command)

    async with httpx2.AsyncClient(trust_env=False, timeout=60) as http:
        answer = (await http.post(address.replace("localhost:7464", http_server.url), json=json.loads(body))).json()

    for key in jq[-1].split(".")[1:] if jq else []:
        answer = answer[key]
    assert answer == json.loads(shown)
