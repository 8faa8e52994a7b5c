"""`decisis review` on files and changes, and the recipes of docs/code.md."""

import asyncio
import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from decisis.client import changes
from decisis.core.review import excerpts
from decisis.core.search import catching_up, engine
from tests.cli.running import User
from tests.test_docs import blocks

ADR = dict(blocks("docs/hooks.md"))["markdown"]
WORKFLOW, PRE_COMMIT = (yaml.safe_load(text) for language, text in blocks("docs/code.md") if language == "yml")
REPORT, ACKNOWLEDGING = (text for language, text in blocks("docs/code.md") if language == "text")


@pytest.fixture
async def run(clone, http_server, tmp_path):
    """Runs a command on a branch of a repository whose ADR turned down Temporal."""
    user = User(tmp_path / "home", url=http_server.url)

    async def run(*arguments):
        return await asyncio.to_thread(user.run, *arguments)

    clone.commit("Start", {"docs/adr/0002-run-jobs.md": ADR, "requirements.txt": "httpx==0.28\n", "db/pool.py": "a\n"})
    clone.git("switch", "-c", "topic")
    assert (await run("import", "docs/adr")).exit_code == 0
    return run


async def facts(run, *arguments):
    found = json.loads((await run("review", *arguments, "--json")).stdout)
    return [(one["kind"], one["decision"]["label"], one["isWarning"]) for one in found["findings"]]


async def test_a_dependency_that_was_turned_down_fails_the_check_until_a_commit_acknowledges_it(run, clone):
    clone.commit("wip", {"requirements.txt": "httpx==0.28\ntemporalio==1.9.0\n"})

    shown = await run("review", "--diff", "main")
    failed = await run("review", "--diff=main", "--fail-on", "warning", "--format", "github")

    assert (shown.exit_code, re.sub(r"\[shop.*?\]", "", shown.stdout)) == (0, re.sub(r"\[shop.*?\]", "", REPORT))
    assert failed.stdout.startswith("::warning file=requirements.txt,line=2,")
    assert failed.exit_code == 1 and "Decision: ID" in failed.stderr
    assert (await run("review", "--diff", "main", "--fail-on", "governed")).exit_code == 0

    clone.commit(ACKNOWLEDGING.replace("ADR 2", "ADR 20"))
    assert (await run("review", "--diff", "main", "--fail-on", "warning")).exit_code == 1
    clone.commit(ACKNOWLEDGING)
    passed = await run("review", "--diff", "main", "--fail-on", "warning")
    assert passed.exit_code == 0 and passed.stdout.startswith("- Acknowledged: ADR 2 ")


async def test_an_ordinary_change_and_the_text_of_an_adr_bring_up_nothing(run, clone):
    files = {"requirements.txt": "httpx==0.29\ncluster\n", "a.py": "total = sum(prices)\n", "docs/adr/0003-b.md": ADR}
    clone.commit("Fix the rounding of totals", files)

    assert (await run("review", "--diff", "main")).stdout == "No earlier decision bears on this.\n"
    assert (await run("review", "--diff", "--first", "1")).stdout == "There is no change to review.\n"


async def test_a_message_or_added_lines_bring_up_a_failure_without_paths(run, clone, api):
    label = "Cache stock counts in memory"
    await api.log(label=label, outcome="FAILED", outcomeNotes="We oversold.", workspace="shop")
    clone.commit(label, {"a.py": "x = 1\n"})
    clone.write({"stock.py": "def cache_stock_counts(items):\n    memory.set(stock_counts(items))\n"})

    assert await facts(run, "--diff", "main..topic") == [("FAILED_BEFORE", label, True)]
    assert [fact[:2] for fact in await facts(run, "--diff")] == [("FAILED_BEFORE", label)]


async def test_a_product_counts_if_a_record_turned_it_down_in_the_text_of_an_option(run, clone, api):
    options = [
        {"label": "Adopt a message broker", "rationale": "Both RabbitMQ and Kafka would be one more server to run."},
        {"label": "Prettier only", "rationale": "It finds no mistakes."},
    ]
    await api.log(label="Send mail from the database", options=options[:1], workspace="shop")
    await api.log(label="Format the code with Prettier and ESLint", options=options[1:], workspace="shop")
    await api.indexed()
    clone.write({"requirements.txt": "confluent-kafka\n", "package.json": '"prettier": "^3.0.0"\n'})

    assert await facts(run, "--diff") == [
        ("REJECTED_BEFORE", "Send mail from the database", True),
        ("STANDING", "Format the code with Prettier and ESLint", False),
    ]


async def test_a_file_is_named_from_any_folder_and_only_its_own_workspace_governs_it(run, clone, api, monkeypatch):
    for label, paths, workspace in (
        ("Wide", "db/**", "shop"),
        ("Exact", "db/pool.py", "shop"),
        ("Theirs", "**", "blog"),
    ):
        await api.log(label=label, paths=[paths], workspace=workspace)
    monkeypatch.chdir("db")

    for path in ("pool.py", clone.root / "db" / "pool.py", "../db", "."):
        assert [label for _, label, _ in await facts(run, "--path", path)] == ["Exact", "Wide"]
    assert [label for _, label, _ in await facts(run, "--path", "planned.py")] == ["Wide"]
    assert "is outside" in (await run("review", "--path", "../../other.py")).stderr


async def test_every_governing_decision_needs_a_trailer_even_past_first_and_in_a_sampled_diff(
    run, clone, api, monkeypatch
):
    monkeypatch.setattr(excerpts, "MOST_PASSAGES", 1)
    await api.log("pool", paths=["db/**"], workspace="shop")
    await api.log("logo", paths=["web/*.png"], workspace="shop")
    clone.git("mv", "db/pool.py", "pool.py")
    odd = dict.fromkeys(["~/a", "a.py", os.fsdecode(b"\xff.py")], "three new words\n")
    clone.commit("wip\n\nDecision: pool", {"web/logo.png": b"\0", **odd})
    check = "review", "--diff", "main", "--fail-on", "governed", "--first", "1"

    failed = await run(*check)

    assert failed.exit_code == 1 and "[logo]" in failed.stdout and "and 1 more" in failed.stdout
    assert "sampled: 1 of 3 passages" in failed.stdout
    assert "No glob can name ~/a" in (await run("review", "--path", ".")).stderr
    clone.commit("wip\n\nDecision: other, logo")
    assert (await run(*check)).exit_code == 0


GATE = "review", "--diff", "main", "--fail-on", "warning"
MANY = "".join(f"unheard{number}of==1\n" for number in range(500))


@pytest.mark.parametrize(
    "files",
    [
        {".gitattributes": "*.txt -diff\n", "requirements.txt": "temporalio\n"},
        {".gitattributes": "* binary\n", "compose.yml": "image: registry.local:5000/temporalio/server:1\n"},
        {"requirements.txt": "httpx\r\ntemporalio\r\n".encode("utf-16")},
        {"requirements.txt": f"{MANY}temporalio\n{MANY.replace('of', 'on')}"},
    ],
    ids=["-diff", "binary", "UTF-16", "1,001 dependencies"],
)
async def test_no_dependency_slips_through_the_check(run, clone, files):
    clone.commit("wip", files)

    found = json.loads((await run(*GATE, "--json")).stdout)

    assert (found["open"]["warning"], found["isComplete"]) == (1, True)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
async def test_code_is_read_though_git_takes_it_for_binary(run, clone, encoding):
    await run("log", "Keep the jobs simple", "--path", "jobs.py", "--alternative", "Celery")
    clone.commit("wip", {".gitattributes": "*.py binary\n", "jobs.py": "x = 1\r\n".encode(encoding)})
    clone.commit("wip", {"jobs.py": "x = 1\r\napp = Celery()\r\n".encode(encoding)})

    for base in ("main", "HEAD~1..HEAD"):
        found = json.loads((await run("review", "--diff", base, "--json")).stdout)
        assert (found["open"]["warning"], found["isComplete"]) == (1, True)
        assert found["findings"][0]["sources"][0]["line"] == 2


async def test_unreadable_code_fails_the_check_unless_it_is_deleted(run, clone):
    clone.commit("wip", {"jobs.py": "Temporal()".encode("utf-16-le"), "logo.png": b"\0\1", "de.mo": b"\0\2"})
    unread = await run(*GATE)
    clone.git("rm", "jobs.py")

    assert unread.exit_code == 4 and 'shows "jobs.py" as binary' in unread.stderr
    assert (await run("review", "--staged", "--fail-on", "warning")).exit_code == 0


async def test_a_check_that_could_not_look_has_its_own_exit_code_and_says_why(run, clone, monkeypatch):
    monkeypatch.setattr(changes, "FILE_BYTES", 100)
    clone.commit("wip", {"data.json": "1\n" * 99, "notes.md": "1\n" * 99})
    sampled, mistyped = await run(*GATE), await run(*GATE, "--workspace", "shop", "--workspace", "shpo")
    clone.commit("wip", {"a.py": "1\n" * 99, "Gemfile": "gem 'temporalio'".encode("utf-16-le")})
    unread = await run(*GATE)

    assert sampled.exit_code == 0 and "only a part of 2 files" in sampled.stdout
    assert mistyped.exit_code == 4 and '"shpo" holds no decision' in mistyped.stderr
    assert unread.exit_code == 4 and 'lacks lines of "a.py"' in unread.stderr and '"Gemfile" as bin' in unread.stderr
    assert (await run(*GATE[:3])).exit_code == 0


async def test_a_check_waits_for_the_index(run, clone, api, monkeypatch):
    monkeypatch.setattr(catching_up, "LONG_BACKLOG_SECONDS", 0)
    clone.commit("wip", {"requirements.txt": "celery\n"})
    last = {"label": "Send mail from the database", "options": [{"label": "Celery"}]}
    await api.log_all([{**one, "workspace": "shop"} for one in [*({"label": f"No. {n}"} for n in range(150)), last]])

    failed = await run(*GATE)

    assert failed.exit_code == 1 and "not indexed" not in failed.stdout


async def test_a_check_fails_if_a_decision_cannot_be_indexed(run, clone, monkeypatch):
    async def behind(*_):
        return catching_up.CaughtUp({}, unseen=1)

    monkeypatch.setattr(engine, "catch_up", behind)
    clone.commit("Round the totals")

    failed = await run(*GATE)

    assert failed.exit_code == 4 and "1 node is not indexed yet" in failed.stderr


async def test_a_number_that_two_records_have_acknowledges_neither(run, clone):
    clone.write({"web/adr/0002-style.md": "# Indent with tabs\n\nStatus: accepted\n\n## Decision\n\nTabs.\n"})
    assert (await run("import", "web/adr")).exit_code == 0
    clone.commit(ACKNOWLEDGING, {"requirements.txt": "temporalio\n"})

    failed = await run(*GATE, "--json")
    clone.commit(f"wip\n\nDecision: {json.loads(failed.stdout)['findings'][0]['decision']['id']}")

    assert (failed.exit_code, (await run(*GATE)).exit_code) == (1, 0)


async def test_a_merge_is_not_stopped_by_what_its_commits_acknowledged(run, clone):
    clone.commit("wip", {"a.py": "x\n"})
    clone.git("switch", "main")
    clone.commit(ACKNOWLEDGING, {"requirements.txt": "temporalio\n"})
    clone.git("switch", "topic")
    clone.git("merge", "--no-commit", "main")

    passed = await run("review", "--staged", "--fail-on", "warning", "--message-file", ".git/MERGE_MSG")

    assert passed.exit_code == 0 and passed.stdout.startswith("- Acknowledged: ADR 2 ")


async def test_a_path_is_looked_up_everywhere_if_the_default_workspace_is_all(run, api, monkeypatch):
    await api.log(label="Theirs", paths=["db/**"], workspace="blog")
    monkeypatch.setenv("DECISIS_WORKSPACE", "*")

    assert await facts(run, "--path", "db/pool.py") == [("GOVERNS", "Theirs", False)]


@pytest.mark.parametrize(
    "arguments", ["", "--diff --staged", "--diff ''", "--diff --message-file m", "x --json --format github"]
)
def test_flags_that_do_not_fit_are_refused_before_a_service_starts(arguments, tmp_path):
    assert User(tmp_path / "home").run("review", *shlex.split(arguments)).exit_code == 2
    assert not (tmp_path / "home").exists()


@pytest.mark.parametrize("arguments", [["--diff", "no-such-branch"], ["Use cron"]], ids=["bad ref", "no service"])
def test_a_check_that_ends_in_an_error_is_not_taken_for_a_warning(arguments, tmp_path, unused_tcp_port):
    user = User(tmp_path / "home", url=f"http://127.0.0.1:{unused_tcp_port}")

    assert user.run("review", *arguments, "--fail-on", "warning").exit_code == 4
    assert user.run("review", *arguments).exit_code == 1


@pytest.fixture
def shell(http_server, monkeypatch):
    monkeypatch.setenv("DECISIS_URL", http_server.url)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    return lambda *command: asyncio.to_thread(subprocess.run, command, capture_output=True, text=True)


async def test_the_recipe_for_ci_imports_the_adrs_and_fails_on_a_warning(shell, clone, tmp_path, monkeypatch):
    clone.commit("Start", {"docs/adr/0002-run-jobs.md": ADR})
    clone.git("update-ref", "refs/remotes/origin/main", "HEAD")
    clone.commit("wip", {"requirements.txt": "temporalio\n"})
    for name, value in {"RUNNER_TEMP": tmp_path, "GITHUB_BASE_REF": "main", "GITHUB_STEP_SUMMARY": "../md"}.items():
        monkeypatch.setenv(name, str(value))

    done = await shell("bash", "-e", "-c", WORKFLOW["jobs"]["decisions"]["steps"][-1]["run"])

    assert done.returncode == 1 and "\n::warning file=requirements.txt,line=1," in done.stdout, done.stderr
    assert "- **Warning:** ADR 2 " in (tmp_path / "md").read_text()


async def test_the_recipe_for_a_commit_stops_one_that_has_no_trailer(run, shell, clone):
    script = dict(blocks("docs/code.md"))["sh"]
    assert f'exec {PRE_COMMIT["repos"][0]["hooks"][0]["entry"]} "$1"' in script
    clone.write({".git/hooks/commit-msg": script, "requirements.txt": "temporalio\n"})
    (clone.root / ".git/hooks/commit-msg").chmod(0o755)

    stopped = await shell("git", "commit", "--all", "--message", "wip")

    assert stopped.returncode == 1 and "Warning: ADR 2 " in stopped.stderr
    assert (await shell("git", "commit", "--all", "--message", ACKNOWLEDGING)).returncode == 0
