"""Two people with a store each share their decisions through real clones of one repository."""

import asyncio
import json
import random
import re
import shlex
import subprocess
import time

import pytest
import yaml

from decisis.agents.session import Session
from decisis.agents.tools import TOOLS
from decisis.client import operations
from decisis.model.settings import read_settings
from tests.cli.running import User, finished, until
from tests.support import ids
from tests.test_docs import blocks

CRON = (
    "# 1. Run jobs with cron\n\nDate: 2023-01-09\n\n## Status\n\nAccepted\n\n## Context\n\nInvoices go out nightly.\n"
)


class Person:
    def __init__(self, api, user, root, monkeypatch):
        self.api, self.user, self.root, self._monkeypatch = api, user, root, monkeypatch
        self.folder = root / "docs" / "adr"

    def git(self, *arguments):
        named = ["git", "-c", "user.name=t", "-c", "user.email=t@example.com", "-c", "pull.rebase=false", *arguments]
        done = subprocess.run(named, cwd=self.root, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def commit(self):
        self.git("add", "-A")
        self.git("commit", "-qm", "Work")

    def share(self):
        self.commit()
        self.git("pull", "-q", "--no-edit", "origin", "main")
        self.git("push", "-q", "origin", "HEAD:main")

    def sit_down(self):
        self._monkeypatch.setattr("decisis.core.auth.authenticator.DEFAULT_TENANT", self.api.tenant)
        self._monkeypatch.chdir(self.root)

    async def run(self, *arguments, exit_code=0):
        self.sit_down()
        result = await asyncio.to_thread(self.user.run, *arguments)
        assert result.exit_code == exit_code, result.stdout + result.stderr
        return result.stdout + result.stderr

    def files(self):
        return {
            file.relative_to(self.folder).as_posix(): file.read_text() for file in sorted(self.folder.rglob("*.md"))
        }

    async def outcomes(self, id):
        found = await self.api.decision(id, "outcomes { result content }")
        return sorted((one["result"], one["content"]) for one in found["outcomes"])

    async def id_of(self, label):
        nodes = (await self.api.ask("{ nodes(filter: {kinds: [DECISION]}) { nodes { id label } } }"))["nodes"]
        [id] = [node["id"] for node in nodes if node["label"] == label]
        return id

    async def assert_settled(self):
        assert "nothing to sync" in await self.run("sync")
        assert "agree" in await self.run("sync", "--check")


@pytest.fixture
def team(api, other_api, http_server, tmp_path, monkeypatch):
    def person(name, api):
        subprocess.run(["git", "clone", "-q", tmp_path / "origin", tmp_path / name], check=True, capture_output=True)
        return Person(api, User(tmp_path / f"{name}-home", url=http_server.url), tmp_path / name, monkeypatch)

    subprocess.run(["git", "init", "-q", "--bare", "-b", "main", tmp_path / "origin"], check=True)
    first = person("first", api)
    first.git("checkout", "-qB", "main")
    (first.root / ".decisis.json").write_text('{"workspace": "shop", "records": "docs/adr"}')
    first.commit()
    first.git("push", "-q", "origin", "main")
    return first, person("second", other_api)


def with_cron(first, second, text=CRON, name="0001-cron.md"):
    first.folder.mkdir(parents=True)
    (first.folder / name).write_text(text)
    first.share()
    second.git("pull", "-q")


@pytest.fixture
def zone(monkeypatch):
    monkeypatch.setenv("TZ", "America/Los_Angeles")
    time.tzset()
    yield
    monkeypatch.undo()
    time.tzset()


async def test_decisions_and_outcomes_of_two_people_merge_and_nobody_runs_a_sync(team):
    first, second = team
    assert "Wrote docs/adr/20240603-use-a-queue-" in await first.run(
        "log", "Use a queue", "--id", "queue", "--created-at", "2024-06-03"
    )
    first.share()
    second.git("pull", "-q")
    for person, result in ((first, "failed"), (second, "partial")):
        await person.run("log", "Retry twice", "--id", result)
        await person.run("outcome", "queue", result, "--notes", f"It {result} here.")
    await second.run("supersede", "queue", "partial", "--why", "It lost jobs.")
    first.share()
    second.share()
    first.git("pull", "-q")

    for person in team:
        assert "It failed here." in await person.run("show", "queue")
        assert await person.outcomes("queue") == [("FAILED", "It failed here."), ("PARTIAL", "It partial here.")]
        assert (await person.api.node("queue", "supersededReason"))["supersededReason"] == "It lost jobs."
        await person.assert_settled()
        assert person.git("status", "--porcelain") == ""
    assert len(first.files()) == 5


async def test_a_teams_own_file_only_gets_additions_and_they_merge(team):
    first, second = team
    with_cron(first, second)
    for person in team:
        await person.run("sync")
        await person.run("outcome", await person.id_of("Run jobs with cron"), "failed", "--notes", person.root.name)
    await second.api.update(await second.id_of("Run jobs with cron"), setsPrecedent=True, policyApplied="No <daemons>")
    assert "setsPrecedent" in await second.run("sync", "--check", exit_code=1)
    before = second.files()
    assert "Would change docs/adr/0001-cron.md" in await second.run("sync", "--dry-run")
    assert second.files() == before
    await second.run("sync")
    first.share()
    second.share()
    first.git("pull", "-q")

    pointer = "cron\n\nOutcomes: see [outcomes](outcomes/0001-cron/)\n"
    standing = "\n## Standing\n\n* Precedent: yes\n* Policy: No &lt;daemons>\n"
    assert first.files()["0001-cron.md"] == CRON.replace("cron\n", pointer) + standing
    await first.run("sync")
    id = await first.id_of("Run jobs with cron")
    assert await first.outcomes(id) == [("FAILED", "first"), ("FAILED", "second")]
    assert await first.api.decision(id, "setsPrecedent policyApplied content") == {
        "setsPrecedent": True,
        "policyApplied": "No <daemons>",
        "content": None,
    }

    await first.api.update(id, setsPrecedent=False, policyApplied=None)
    await first.run("sync")
    assert first.files()["0001-cron.md"] == CRON.replace("cron\n", pointer)
    await first.assert_settled()


@pytest.mark.parametrize(
    "text",
    [
        CRON,
        "# Cron\n\n- Status: accepted\n- Date: 2023-01-09\n\n## Context\n\nNightly.\n",
        "# Cron\n\nStatus: Accepted\n\n## Context\n\nNightly.\n",
        "---\n# A comment\nstatus: accepted\n---\n# Cron\n\nNightly.\n",
    ],
)
async def test_one_persons_outcome_merges_with_anothers_outcome_and_successor(team, text):
    first, second = team
    with_cron(first, second, text)
    for person in team:
        await person.run("sync")
        [cron] = ids((await person.api.ask("{ nodes { nodes { id } } }"))["nodes"])
        await person.run("outcome", cron, "failed")
    await second.run("log", "Use a queue", "--supersedes", cron)
    first.share()
    second.share()

    await second.run("sync")
    assert len(await second.outcomes(cron)) == 2
    await second.assert_settled()


async def test_a_person_may_write_outcomes_and_standing_and_correct_them(team):
    first, second = team
    added = (
        "\n## Outcomes\n\n- 2023-05-01: success criteria agreed\n- **2023-06-01** \u2014 Failed: it ran\n  twice.\n"
        "-\u00a0Worked\u00a0in part on 2023-07-01\n\n## Standing\n\n**Precedent:** Yes\nException: legacy host\nImportance: high\n"
    )
    with_cron(first, second, CRON + added)

    said = await first.run("sync")

    assert ("line 15: this is kept as text" in said, "'high' is no value" in said) == (True, True)
    id = await first.id_of("Run jobs with cron")
    assert await first.outcomes(id) == [("FAILED", "it ran twice."), ("PARTIAL", None)]
    assert await first.api.decision(id, "outcome setsPrecedent isException exceptionType") == {
        "outcome": "PARTIAL",
        "setsPrecedent": True,
        "isException": True,
        "exceptionType": "legacy host",
    }
    (first.folder / "0001-cron.md").write_text(CRON + added.replace("twice", "thrice").replace("Yes", "no"))
    await first.run("sync")
    assert await first.outcomes(id) == [("FAILED", "it ran thrice."), ("PARTIAL", None)]
    assert await first.api.decision(id, "setsPrecedent") == {"setsPrecedent": False}
    assert list(first.files()) == ["0001-cron.md"]
    await first.assert_settled()


async def test_a_record_in_other_markup_has_its_additions_beside_it(team):
    first, second = team
    with_cron(
        first, second, text := "Cron\n====\n\n:Status: Proposed\n\nContext\n-------\n\nNightly.\n", "0001-cron.rst"
    )
    await first.run("sync")
    await first.run("reject", await first.id_of("Cron"), "--reason", "It hides failures.")
    first.share()
    second.git("pull", "-q")
    await second.run("sync")

    assert (second.folder / "0001-cron.rst").read_text() == text.replace("Proposed", "Rejected")
    found = await second.api.decision(await second.id_of("Cron"), "status rejectionReason")
    assert found == {"status": "REJECTED", "rejectionReason": "It hides failures."}


async def test_a_read_only_record_still_gets_its_outcome(team):
    first, second = team
    with_cron(first, second)
    (first.folder / "0001-cron.md").chmod(0o444)
    await first.run("sync")

    await first.run("outcome", await first.id_of("Run jobs with cron"), "failed")

    assert (len(first.files()), first.files()["0001-cron.md"]) == (2, CRON)
    await first.assert_settled()


async def test_outcomes_follow_a_renamed_record_and_not_a_copy_of_it(team):
    first, second = team
    with_cron(first, second)
    await first.run("sync")
    await first.run("outcome", await first.id_of("Run jobs with cron"), "failed")
    first.share()
    second.git("pull", "-q")
    text = second.files()["0001-cron.md"]
    (second.folder / "0002-mail.md").write_text(text.replace("1. Run jobs with cron", "2. Mail"))
    (first.folder / "0001-cron.md").rename(first.folder / "0001-jobs.md")

    await second.run("sync")
    assert await second.outcomes(await second.id_of("Mail")) == []
    assert "Warning" not in await first.run("sync")


async def test_an_edit_reaches_a_file_that_was_written_and_keeps_what_people_added(team):
    first, _ = team
    await first.run("log", "Use a queue", "--id", "queue", "--context", "Cron ran twice.")
    [(name, text)] = first.files().items()
    (first.folder / name).write_text(text := f"---\nlayout: adr\n---\n{text}\n## Consequences\n\nFew.\n")
    await first.run("sync")

    await first.api.update("queue", context="Cron ran thrice.", label="Use one queue")
    await first.run("sync")
    assert first.files() == {name: text.replace("twice", "thrice").replace("a queue", "one queue")}

    await first.api.update("queue", context="Cron ran twice.")
    await first.run("sync")
    assert "twice" in first.files()[name]
    await first.assert_settled()


async def test_a_file_from_release_0_2_0_opens_and_gets_its_outcomes(team):
    first, second = team
    text = (
        "# 2. Use a queue\n\n<!-- decisis-id: queue -->\n\nDate: 2024-06-03\n\nPaths: `src/billing/**`\n\n## Status\n\n"
        'Accepted\n\n## Decision\n\nChosen option: "Redis", because it is there\n\n## Considered Options\n\n### Redis\n\n'
        "### Kafka\n\nToo much to run.\n\n## Links\n\n* Supersedes [Cron](0001-cron.md)\n"
    )
    with_cron(first, second, CRON.replace("Accepted", "Superseded by [ADR-0002](0002-use-a-queue.md)"))
    (first.folder / "0002-use-a-queue.md").write_text(text)

    await first.run("outcome", "queue", "successful")
    await first.api.update("queue", paths=["src/**"])
    await first.run("sync")

    expected = text.replace("<!--", "Outcomes: see [outcomes](outcomes/0002-use-a-queue/)\n\n<!--")
    assert first.files()["0002-use-a-queue.md"] == expected.replace("src/billing", "src")
    await first.assert_settled()


async def test_what_another_branch_has_is_not_written_into_this_one_and_what_was_deleted_stays_so(team):
    first, second = team
    with_cron(first, second)
    await first.run("sync")
    cron = await first.id_of("Run jobs with cron")
    first.git("checkout", "-qb", "topic")
    await first.run("outcome", cron, "failed", "--id", "late")
    await first.run("log", "Use a queue", "--id", "queue")
    await first.run("supersede", cron, "queue", "--why", "It is late.")
    first.commit()
    first.git("checkout", "-q", "main")

    await first.run("log", "Mail at noon")

    assert first.git("status", "--porcelain") == "?? docs/adr/0003-mail-at-noon.md\n"
    await first.run("outcome", cron, "partial")
    assert (len(first.files()), "Superseded" in first.files()["0001-cron.md"]) == (3, False)
    first.commit()
    await first.api.delete("late")
    first.git("merge", "-q", "--no-edit", "topic")
    await first.run("sync")
    assert await first.outcomes(cron) == [("PARTIAL", None)]
    assert (await first.api.node(cron, "supersededReason"))["supersededReason"] == "It is late."


async def test_a_proposers_word_reaches_no_file(team):
    first, _ = team
    await first.run("log", "Use a queue", "--id", "queue")
    files = first.files()
    agent = first.api.as_proposer()
    await agent.outcome("queue", "FAILED", notes="Says who?")
    await agent.log("idea", workspace="shop")
    await agent.update("idea", status="REJECTED")

    await first.assert_settled()
    assert first.files() == files


async def test_a_decision_about_a_subject_gets_a_file_only_if_it_is_named(team):
    first, _ = team
    await first.api.log("refund", workspace="shop", subjects=["customer:7"])

    await first.run("log", "Insure parcels", "--id", "insure", "--informed-by", "refund")
    await first.api.outcome("insure", "FAILED", notes="No refund came.", subjects=["customer:7"])

    await first.assert_settled()
    assert ["refund" in text for text in first.files().values()] == [False]
    assert "Wrote" in await first.run("adr", "write", "docs/adr", "refund")


async def test_a_secret_that_the_store_still_holds_reaches_no_file(team):
    first, _ = team
    await first.run("log", "Use a queue", "--id", "queue")
    files = first.files()
    await first.api.outcome("queue", "FAILED", id="leak")
    await first.api.cypher(
        "MATCH (n:Node {tenant: $tenant, id: 'leak'}) SET n.content = $text", text=f"ghp_{'a1B2c3D4e' * 4}"
    )

    assert "would hold a secret" in await first.run("sync", exit_code=1)
    assert first.files() == files


async def test_a_merge_conflict_is_not_imported_and_fails_no_other_command(team):
    first, second = team
    with_cron(first, second, CRON.replace("Accepted", "<<<<<<< HEAD\nAccepted\n=======\nRejected\n>>>>>>> topic"))

    assert "line 7: It has a merge conflict" in await first.run("sync", exit_code=1)
    assert "docs/adr was not synced" in await first.run("log", "Use a queue")


async def test_a_tool_gives_its_decision_a_file_and_the_hook_has_a_pull_taken_in(team, http_server):
    first, second = team
    first.sit_down()
    session = Session(read_settings(home=first.user.home.folder, url=http_server.url))
    tool = TOOLS["decision"]
    await session.call(tool, {"decision": "Use a queue", "rationale": "Cron ran twice."}, None)
    await asyncio.to_thread(until, first.files)
    await session.close()
    await first.assert_settled()
    first.share()
    second.git("pull", "-q")
    second.sit_down()
    event = {"session_id": "one", "cwd": str(second.root), "hook_event_name": "SessionStart", "source": "startup"}

    await asyncio.to_thread(second.user.spawn("hook", stdin=subprocess.PIPE).communicate, json.dumps(event))

    def is_imported():
        return json.loads(second.user.run("import", "docs/adr", "--check", "--json").stdout)["differences"] == []

    await asyncio.to_thread(until, is_imported)


async def test_two_writes_at_once_take_two_numbers_and_clear_what_a_killed_one_left(team):
    first, second = team
    with_cron(first, second)
    (leftover := first.folder / ".decisis-0123456789abcdef.tmp").write_text("# Half")
    for id in "ab":
        await first.api.log(id, workspace="shop")
    first.sit_down()

    processes = [first.user.spawn("adr", "write", "docs/adr", id) for id in "ab"]

    assert [(await asyncio.to_thread(finished, process))[0] for process in processes] == [0, 0]
    assert ([name[:4] for name in first.files()], leftover.exists()) == (["0001", "0002", "0003"], False)


async def test_a_sync_with_nothing_to_do_reads_no_record_and_misses_no_edit(team, monkeypatch):
    first, _ = team
    await first.run("log", "Use a queue", "--id", "queue")
    with monkeypatch.context() as patch:
        patch.delattr("decisis.importers.writing.draft.read_adrs")
        assert "nothing to sync" in await first.run("sync")

    [(name, text)] = first.files().items()
    (first.folder / name).write_text(text.replace("a queue", "a stack"))

    assert "Took in changes to" in await first.run("sync")


async def test_setup_says_what_will_be_written_before_it_asks(team):
    first, _ = team
    (first.root / ".decisis.json").unlink()

    said = await first.run("setup", "claude", exit_code=1)

    assert said.index("will get a file") < said.index("Go ahead?")


async def test_a_file_has_the_local_day_and_the_words_of_its_title(team, zone):
    first, _ = team
    await first.run("log", "चाय सुबह बनाएं", "--created-at", "2024-04-17T18:30:00-07:00")
    await first.run("log", "Close at nine", "--created-at", "2024-04-20")

    assert [(name[:-8], re.search("Date: (.*)", text)[1]) for name, text in first.files().items()] == [
        ("20240417-चाय-सुबह-बनाएं", "2024-04-17"),
        ("20240420-close-at-nine", "2024-04-20"),
    ]


async def test_log4brains_finds_only_statuses_that_it_knows_and_the_successors_name(team):
    first, second = team
    await first.api.log("old", workspace="shop")
    await first.api.log("new", workspace="shop", status="COMPLETED", supersedes=["old"])
    await first.run("sync")
    first.share()
    second.git("pull", "-q")
    await second.run("sync")

    (name, new), (_, old) = first.files().items()
    assert "\n- Status: accepted\n" in new
    assert f"\n- Status: superseded by [{name.removesuffix('.md')}]({name})\n" in old
    assert await second.api.node("new", "status") == {"status": "COMPLETED"}
    await first.assert_settled()


SUBJECTS = [
    ("Send invoices from a queue", "Redis", "Kafka"),
    ("Store sessions in cookies", "Signed cookies", "Memcached"),
    ("Render reports on the server", "WeasyPrint", "Puppeteer"),
    ("Refund late parcels without proof", "Automatic refunds", "Manual checks"),
    ("Deploy on Fridays", "Feature flags", "A freeze"),
]
FINDINGS = """query($proposal: String, $paths: [String!]) {
    review(proposal: $proposal, paths: $paths, workspaces: ["shop"], first: 10) { findings { kind description } }
}"""


async def live_at_random(person, chance):
    def moment():
        return chance.choice(["2024-05-06", f"2024-0{chance.randint(1, 9)}-03T0{chance.randint(1, 9)}:30:00Z"])

    standing = []
    for at, (label, chosen, rejected) in enumerate(SUBJECTS):
        is_exception, is_proposal = chance.random() < 0.3, chance.random() < 0.3
        await person.api.log(
            id := f"d{at}",
            workspace="shop",
            label=label,
            createdAt=moment(),
            status="PROPOSED" if is_proposal else chance.choice(["ACTIVE", "ACTIVE", "COMPLETED", "DEPRECATED"]),
            rationale=f"{chosen} is what we know.",
            paths=[f"src/{at % 2}/**"],
            options=[{"label": chosen, "chosen": True}, {"label": rejected, "rationale": "It costs too much."}],
            setsPrecedent=chance.random() < 0.5,
            importance=chance.choice([3, 7, 9]),
            policyApplied=chance.choice([None, "Keep it simple"]),
            isException=is_exception,
            exceptionType="goodwill" if is_exception else None,
        )
        if chance.random() < 0.5:
            await person.run("sync")
        if is_proposal:
            await person.api.ask(operations.DECISION_REJECT, id=id, reason=f"{chosen} is\nnot <ready>.")
            continue
        for _ in range(chance.randint(0, 3)):
            result = chance.choice(["FAILED", "FAILED", "PARTIAL", "SUCCESSFUL", "UNKNOWN"])
            notes = chance.choice([None, f"{chosen} {result.lower()}.\n\n## Status\n\n* Precedent: yes"])
            await person.api.outcome(id, result, notes=notes, createdAt=moment())
        if chance.random() < 0.4:
            await person.api.update(id, rationale=f"{chosen} is cheap.", setsPrecedent=chance.random() < 0.5)
        if standing and chance.random() < 0.4:
            await person.run("supersede", standing.pop(), id, "--why", f"{chosen} makes it needless.")
        standing.append(id)


@pytest.mark.parametrize("seed", range(4))
async def test_a_fresh_store_gives_the_same_findings_as_the_original(team, seed, zone):
    first, second = team
    await live_at_random(first, random.Random(seed))
    await first.run("sync")
    first.share()
    second.git("pull", "-q")
    await second.run("sync")

    questions = [{"proposal": f"{label} with {option}"} for label, *options in SUBJECTS for option in options]
    for question in [*questions, {"paths": ["src/0/a.py", "src/1/b.py"]}]:
        here, there = [(await person.api.ask(FINDINGS, **question))["findings"] for person in team]
        assert here == there
        assert here or "paths" in question
    for person in team:
        await person.assert_settled()


async def test_the_recipe_for_ci_fails_the_pull_request_that_repeats_a_failure(team):
    first, ci = team
    await first.run("log", "Run the exports on Celery", "--id", "celery", "--chosen", "Celery")
    await first.run("outcome", "celery", "failed", "--notes", "Workers lost jobs at each deploy.")
    first.share()
    ci.git("pull", "-q")
    ci.git("checkout", "-qb", "topic")
    (ci.root / "requirements.txt").write_text("celery==5.4\n")
    ci.commit()

    [workflow, _] = (yaml.safe_load(text) for language, text in blocks("docs/code.md") if language == "yml")
    script = workflow["jobs"]["decisions"]["steps"][-1]["run"].replace("$GITHUB_BASE_REF", "main")
    importing, *_, reviewing = (shlex.split(line)[1:] for line in script.splitlines() if line.startswith("decisis "))

    await ci.run(*importing)

    assert "Workers lost jobs at each deploy." in await ci.run(*reviewing, exit_code=1)
