import json
import os
import re
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from typer.testing import CliRunner

from decisis.agents.setup.agents import AGENTS
from decisis.agents.setup.changes import apply, plan
from decisis.cli import app
from decisis.model.errors import Invalid
from tests.agents.hooks.recorded import events

THEIRS = {
    ".mcp.json": '{"mcpServers": {"other": {"command": "other"}}}',
    ".claude/settings.json": '{\r\n\t"model": "café",\r\n\t"hooks": {\r\n\t\t"PostToolUse": [\r\n\t\t\t{"hooks": [{"command": "lint"}]}\r\n\t\t]\r\n\t}\r\n}\r\n',
    ".codex/config.toml": '# Ours.\nmodel   = "big" # For now.\n\n[mcp_servers.other]\ncommand = "other"\n\n[tui]\nanimations = false\n',
    ".codex/hooks.json": '\ufeff{"description": "Ours."}\n',
    ".gemini/settings.json": '// Ours.\n{\n    /* Dark. */\n    "ui": {"theme": "a//b"} // For now.\n}\n',
    ".cursor/mcp.json": '{\n  "mcpServers": {\n    // None yet.\n  }\n}\n',
    ".cursor/hooks.json": '{\n  "version": 1,\n  "hooks": {\n    "stop": [{ "command": "./not-decisis hook" }]\n  }\n}\n',
}


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    (tmp_path / "shop" / ".git").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "shop")
    monkeypatch.setenv("DECISIS_HOME", str(tmp_path / "home"))
    return tmp_path / "shop"


def setup(*arguments, answer=None, exit_code=0):
    result = CliRunner().invoke(app, ["setup", *arguments], input=answer, catch_exceptions=False)
    assert result.exit_code == exit_code, result.output
    return result.output


def write(texts):
    for name, text in texts.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_bytes(text.encode())


def files():
    return {str(file): file.read_bytes().decode() for file in Path().rglob("*") if file.is_file()}


@pytest.mark.parametrize("name", AGENTS)
def test_an_agent_gets_the_server_and_a_hook_for_each_of_its_recorded_events(name):
    setup(name, "--yes")

    agent = AGENTS[name]
    servers = (tomllib if name == "codex" else json).loads(files()[agent.mcp_file])[agent.servers_key]
    assert servers["decisis"]["args"] == ["mcp", "--tools", "core"]
    hooks = json.loads(files()[agent.hooks_file])["hooks"]
    for sent in (sent for moment, sent in events(name).items() if moment != "turn"):
        [entry] = hooks[sent["hook_event_name"]]
        [hook] = entry.get("hooks", [entry])
        assert re.fullmatch(entry.get("matcher", ".*"), sent.get("tool_name") or sent.get("trigger", ""))
        assert hook["command"].startswith(shlex.join([servers["decisis"]["command"], "hook"]))
        assert hook["timeout"] == (10_000 if name == "gemini" else 10)


@pytest.mark.parametrize("name", AGENTS)
def test_a_teammate_without_decisis_is_not_stopped(name, project):
    apply(project, plan(project, [AGENTS[name]], "decisis"))
    [entry], *_ = json.loads(files()[AGENTS[name].hooks_file])["hooks"].values()
    [hook] = entry.get("hooks", [entry])

    done = subprocess.run(["/bin/sh", "-c", hook["command"]], env={"PATH": str(project)}, capture_output=True)

    assert (done.returncode, done.stdout.strip()) == (0, b"{}" if name == "gemini" else b"")


@pytest.mark.parametrize("name", AGENTS)
def test_the_request_for_a_record_can_be_left_out_and_stays_out(name):
    def asks(*flags):
        setup(name, "--yes", *flags)
        return events(name)["end"]["hook_event_name"] in json.loads(files()[AGENTS[name].hooks_file])["hooks"]

    assert [asks(), asks("--no-ask"), asks(), asks("--ask")] == [True, False, False, True]


def test_entries_that_hear_only_prompts_and_files_are_brought_up_to_date(project):
    hook = {"hooks": [{"type": "command", "command": "decisis hook", "timeout": 10}]}
    hooks = {"SessionStart": [hook], "UserPromptSubmit": [hook], "PostToolUse": [{"matcher": "Read|Edit", **hook}]}
    write({".claude/settings.json": json.dumps({"hooks": hooks})})

    apply(project, plan(project, [AGENTS["claude"]], "decisis"))

    fresh = {event: [entry] for event, entry in AGENTS["claude"].hooks("decisis hook; exit 0").items()}
    assert json.loads(files()[".claude/settings.json"])["hooks"] == fresh


def test_local_hooks_go_to_the_users_own_file_and_are_removed_too():
    setup("claude", "--local", "--yes")
    assert set(files()) == {".mcp.json", ".claude/settings.local.json", ".decisis.json"}

    setup("--remove", "--yes")
    assert files() == {}


@pytest.mark.parametrize("theirs", [{}, THEIRS], ids=["new", "used"])
def test_a_second_run_changes_nothing_and_removal_restores_every_byte(theirs):
    write(theirs)
    for name in AGENTS:
        setup(name, "--yes")
    configured = files()

    for name, text in theirs.items():
        characters = iter(configured[name])
        assert "decisis" in configured[name] and all(character in characters for character in text)
    assert "needs no change" in setup()
    assert files() == configured

    setup("--remove", "--yes")
    assert files() == theirs
    assert "nothing to remove" in setup("--remove")


@pytest.mark.parametrize(
    "text",
    [
        'model = "big"',
        'model = "big"\n',
        'mcp_servers = {other = {command = "other"}}\n',
        'mcp_servers.other.command = "other"\nmodel = "big"\n',
        '[mcp_servers.a]\ncommand = "a"\n[tui]\nanimations = false\n[mcp_servers.b]\ncommand = "b"\n',
    ],
)
def test_every_way_to_write_codexs_servers_is_kept(text):
    write({".codex/config.toml": text})
    before = tomllib.loads(text)

    setup("codex", "--yes")
    after = tomllib.loads(files()[".codex/config.toml"])
    assert after["mcp_servers"].pop("decisis")["args"] == ["mcp", "--tools", "core"]
    assert after == {"mcp_servers": {}} | before

    setup("codex", "--remove", "--yes")
    assert tomllib.loads(files()[".codex/config.toml"]) == before


def test_a_comment_that_follows_our_table_outlives_it():
    setup("codex", "--yes")
    theirs = "# The screen.\n[tui]\nanimations = false\n"
    write({".codex/config.toml": files()[".codex/config.toml"] + "\n" + theirs})

    setup("--remove", "--yes")

    assert files() == {".codex/config.toml": theirs}


def test_the_workspace_and_the_folder_of_records_are_named_once():
    assert "Commit .decisis.json" in setup("claude", "--yes")
    assert json.loads(files()[".decisis.json"]) == {"workspace": "shop", "records": "docs/adr"}

    write({".decisis.json": '{"workspace": "ours"}'})
    setup("codex", "--yes")
    setup("codex", "--remove", "--yes")
    assert files()[".decisis.json"] == '{"workspace": "ours"}'


def test_it_shows_the_changes_and_makes_them_only_on_a_yes():
    for answer in ("n\n", "\n", ""):
        shown = setup("claude", answer=answer, exit_code=1)
        assert "+++ .claude/settings.json" in shown and '+    "UserPromptSubmit": [' in shown and "--yes" in shown
        assert files() == {}

    setup("claude", answer="y\n")
    assert set(files()) == {".mcp.json", ".claude/settings.json", ".decisis.json"}


@pytest.mark.parametrize(
    ("name", "text", "reason"),
    [
        (".claude/settings.json", '{\n"a": 1,\n}', "line "),
        (".claude/settings.json", "[]", "should be an object"),
        (".claude/settings.json", '{"hooks": null}', "hooks should be an object"),
        (".claude/settings.json", '{"hooks": {"PostToolUse": {}}}', "hooks.PostToolUse should be a list"),
        (".claude/settings.json", '{"hooks": {}, "hooks": {}}', "'hooks' twice"),
        (".codex/config.toml", "[tui\n", "line 1"),
    ],
)
def test_a_file_that_cannot_be_parsed_is_refused_before_anything_changes(name, text, reason):
    write({name: text, "CLAUDE.md": ""})

    error = setup("--yes", exit_code=1)

    assert f"{name} cannot be parsed" in error and reason in error
    assert files() == {name: text, "CLAUDE.md": ""}


def test_entries_of_the_users_own_making_are_kept_and_removed_without_their_neighbours():
    theirs = {"type": "command", "command": "lint"}
    group = {"matcher": "Edit", "hooks": [{"type": "command", "command": "decisis", "args": ["hook"]}, theirs]}
    server = '{"mcpServers": {"decisis": {"command": "uvx", "args": ["decisis", "mcp"]}}}'
    write({".mcp.json": server, ".claude/settings.json": json.dumps({"hooks": {"PostToolUse": [group]}})})

    setup("claude", "--yes")
    assert files()[".mcp.json"] == server
    assert json.loads(files()[".claude/settings.json"])["hooks"]["PostToolUse"] == [group]

    setup("--remove", "--yes")
    assert json.loads(files()[".claude/settings.json"]) == {"hooks": {"PostToolUse": [group | {"hooks": [theirs]}]}}


def test_the_command_is_named_by_its_path_until_it_is_installed(project, tmp_path, monkeypatch):
    script = Path(sys.executable).with_name("decisis")
    apply(project, plan(project, list(AGENTS.values()), "/an old/place/decisis"))
    monkeypatch.setenv("PATH", f"{script.parent}{os.pathsep}{tmp_path}")

    assert "Do not commit" in setup("--yes")
    assert all(
        str(script) in text and "an old" not in text for name, text in files().items() if name != ".decisis.json"
    )

    (tmp_path / "decisis").symlink_to(script)
    setup("--yes")
    assert not any(str(script) in text for text in files().values())


def test_a_linked_file_stays_a_link_and_keeps_its_permissions(tmp_path):
    target = tmp_path / "servers.json"
    target.touch(mode=0o600)
    Path(".mcp.json").symlink_to(target)

    assert f"a link to {target}" in setup("claude", "--yes")
    assert "decisis" in target.read_text() and target.stat().st_mode & 0o777 == 0o600

    setup("claude", "--remove", "--yes")
    assert Path(".mcp.json").is_symlink() and target.read_text() == "{}\n"


def test_a_file_that_changed_while_the_user_was_asked_is_not_overwritten(project):
    changes = plan(project, [AGENTS["claude"]], "decisis")
    write({".claude/settings.json": "{}"})

    with pytest.raises(Invalid, match="changed meanwhile"):
        apply(project, changes)
    assert files() == {".claude/settings.json": "{}"}


def test_it_needs_a_repository_and_an_agent(project, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert "decisis setup claude" in setup(exit_code=1)

    (project / ".git").rmdir()
    assert "no git repository" in setup("claude", exit_code=1)
