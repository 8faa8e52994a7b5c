import os
import shutil

import pytest

from decisis.client import operations
from decisis.model.errors import Invalid
from decisis.model.files import StagedFile

CRON = "# 1. Cron\n\nDate: 2023-01-09\n\n## Status\n\nAccepted\n\n## Context\n\nInvoices go out nightly.\n"
RETRIES = "# 2. Retries\n\nDate: 2024-01-20\n\n## Status\n\nProposed\n\n## Context\n\nSee [cron](0001-a.md).\n"
QUEUE = {
    "label": "Use a queue",
    "context": "Cron ran twice.",
    "rationale": "it is there",
    "paths": ["src/billing/**"],
    "options": [{"label": "Redis", "chosen": True}, {"label": "Kafka", "rationale": "Too much to run."}],
}


def names(summary):
    return [os.path.basename(new["file"]) for new in summary["written"]]  # noqa: PTH119


async def test_a_successor_is_written_in_the_folders_style_and_the_old_file_changes_in_its_status_only(repository):
    repository.put(a1=CRON)
    repository.path("a1").chmod(0o640)
    cron = (await repository.imports())["Cron"]
    await repository.api.add("incident", label="The job ran [twice]")
    await repository.log("queue", supersedes=[cron], informedBy=["incident"], metadata={"source": "chat"}, **QUEUE)
    await repository.log("idea", status="PROPOSED")
    await repository.log("elsewhere", workspace="shop")
    graph = await repository.graph()

    planned = await repository.write("--dry-run")
    assert (repository.files(), await repository.graph()) == ({"0001-a.md": CRON.encode()}, graph)

    assert await repository.write() == planned | {"dry_run": False}
    assert {name: content.decode() for name, content in repository.files().items()} == {
        "0001-a.md": CRON.replace("Accepted", "Superseded by [ADR-0002](0002-use-a-queue.md)"),
        "0002-use-a-queue.md": "# 2. Use a queue\n\n<!-- decisis-id: queue -->\n\nDate: 2024-06-03\n\n"
        "Paths: `src/billing/**`\n\n## Status\n\nAccepted\n\nSupersedes [Cron](0001-a.md)\n\n"
        "Informed by “The job ran \\[twice\\]” (in Decisis only)\n\n## Context\n\nCron ran twice.\n\n"
        '## Decision\n\nChosen option: "Redis", because it is there\n\n'
        "## Considered Options\n\n### Redis\n\n### Kafka\n\nToo much to run.\n",
    }
    assert repository.path("a1").stat().st_mode & 0o777 == 0o640
    assert (await repository.graph())["queue"]["metadata"]["source"] == "chat"
    await repository.assert_settled()


async def test_a_new_folder_gets_madr_and_no_title_leads_out_of_it(repository, tmp_path):
    repository.folder.rmdir()
    for at, label in enumerate(["../../../etc/passwd", "C:\\x\\..\\CON", "/", "Template", "長" * 500, "-rf\n.git"]):
        await repository.log(f"d{at}", **QUEUE | {"label": label})

    assert names(await repository.write()) == [
        *("0001-etc-passwd.md", "0002-c-x-con.md", "0003-decision.md", "0004-decision.md"),
        *(f"0005-{'長' * 26}.md", "0006-rf-git.md"),
    ]
    assert {file.parent for file in (tmp_path / "billing").rglob("*") if file.is_file()} == {repository.folder}
    assert repository.files()["0003-decision.md"].decode() == (
        "---\nstatus: accepted\ndate: 2024-06-03\npaths:\n- src/billing/**\n---\n\n# /\n\n<!-- decisis-id: d2 -->\n\n"
        "## Context and Problem Statement\n\nCron ran twice.\n\n## Considered Options\n\n* Redis\n* Kafka\n\n"
        '## Decision Outcome\n\nChosen option: "Redis", because it is there\n\n'
        "## Pros and Cons of the Options\n\n### Kafka\n\nToo much to run.\n"
    )


@pytest.mark.parametrize(
    ("name", "text", "expected", "opening"),
    [
        ("ADR-041_x.md", "# ADR-041: X\r\n\r\nStatus: Approved\r\n", "ADR-042_queue.md", "# ADR-042: queue\r\n"),
        ("20200924-x.md", "# X\n\n- Status: accepted\n", "20240603-queue.md", "# queue\n"),
        ("7-x.md", "# X\n\nStatus: Accepted\n\n## Context\n\nADR-8 will follow.\n", "9-queue.md", "# queue\n"),
    ],
)
async def test_a_new_file_takes_the_folders_numbering(repository, name, text, expected, opening):
    (repository.folder / name).write_bytes(text.encode())
    await repository.log("queue")

    assert names(await repository.write()) == [expected]

    written = repository.files()[expected].decode()
    assert written.startswith(opening)
    assert text.splitlines()[2] in written.splitlines()


async def test_a_chain_of_successors_is_written_whole_and_a_citation_along_it_stays(repository):
    repository.put(a1=CRON, b2=RETRIES.replace("Proposed", "Accepted"))
    cron, retries = (await repository.imports()).values()
    await repository.api.supersede(cron, retries)
    await repository.log("queue", supersedes=[retries])
    await repository.log("stream", supersedes=["queue"])

    assert names(await repository.write()) == ["0003-queue.md", "0004-stream.md"]

    await repository.assert_settled()


@pytest.mark.parametrize("is_accepted", [True, False])
async def test_a_proposal_changes_the_files_only_once_it_is_accepted_or_rejected(repository, is_accepted):
    proposal = RETRIES.replace("Proposed", "Proposed\n\nSupersedes [1](0001-a.md)")
    repository.put(a1=CRON, b2=proposal)
    cron, retries = (await repository.imports()).values()
    await repository.log("idea", status="PROPOSED", supersedes=[cron])
    await repository.assert_settled()
    assert names(await repository.write("idea")) == ["0003-idea.md"]
    await repository.assert_settled()

    operation = operations.DECISION_ACCEPT if is_accepted else operations.DECISION_REJECT
    await repository.api.ask(operation, id=retries, author="you")
    await repository.api.ask(operations.DECISION_REJECT, id="idea", reason="No.")
    await repository.write()

    assert repository.path("b2").read_text() == proposal.replace("Proposed", "Accepted" if is_accepted else "Rejected")
    superseded = CRON.replace("Accepted", "Superseded by [ADR-0002](0002-b.md)")
    assert repository.path("a1").read_text() == (superseded if is_accepted else CRON)
    assert b"\nRejected\n" in repository.files()["0003-idea.md"]
    await repository.assert_settled()
    approval = (await repository.api.decision(retries, "approval { isOutdated }"))["approval"]
    assert approval == ({"isOutdated": False} if is_accepted else None)


async def test_a_status_is_changed_in_every_markup_and_layout_and_in_each_place_that_states_it(repository):
    files = {
        "0001-a.rst": "Cron\n====\n\n:Status: {}\n\nContext\n-------\n\nNightly.\n",
        "0002-b.adoc": "= Mail\n\n== Status\n\n{}\n\n== Context\n\nBy post.\n",
        "0003-c/proposal.yaml": "title: Fax\nstatus: {} # see the board\n",
        "0003-c/README.md": "# Fax\n\n## Motivation\n\nPaper.\n",
        "0004-d.md": "---\nstatus: {0}\n---\n# Telex\n\n## Status\n\n{0}\n",
        "log/DECISIONS.md": "# Log\n\n## D1: Tabs\n\nStatus: {0}\n\nWide.\n\n## D2: Spaces\n\nStatus: {0}\n\nNarrow.\n",
    }
    for name, text in files.items():
        (repository.folder / name).parent.mkdir(exist_ok=True)
        (repository.folder / name).write_text(text.format("Draft"))
    ids = list((await repository.imports()).values())
    for id in ids:
        await repository.api.ask(operations.DECISION_ACCEPT, id=id)

    assert len((await repository.write())["changed"]) == len(ids) == 6
    assert {name: (repository.folder / name).read_text() for name in files} == {
        name: text.format("Accepted") for name, text in files.items()
    }

    await repository.log("queue", supersedes=ids)
    assert len((await repository.write())["changed"]) == 6
    assert (repository.folder / "0001-a.rst").read_text() == files["0001-a.rst"].format("Superseded by ADR-0005")
    await repository.assert_settled()


async def test_a_record_stands_again_in_its_file_when_its_successor_is_rejected_after_all(repository):
    repository.put(a1=CRON)
    await repository.log("queue", supersedes=[(await repository.imports())["Cron"]])
    await repository.write()
    await repository.api.update("queue", status="REJECTED")

    await repository.write()

    assert repository.path("a1").read_text() == CRON
    assert b"\nRejected\n" in repository.files()["0002-queue.md"]
    await repository.assert_settled()


async def test_with_ids_only_those_are_written_and_an_unknown_one_stops_everything(repository):
    await repository.log("queue")
    await repository.log("no", status="REJECTED")
    await repository.log("elsewhere", workspace="shop")

    for id, code in (("nothing", "NOT_FOUND"), ("elsewhere", "INVALID")):
        assert (await repository.write("no", id, exit_code=1))["errors"][0]["code"].startswith(code)
    assert repository.files() == {}
    assert names(await repository.write("no")) == ["0001-no.md"]
    assert b"status: rejected" in repository.files()["0001-no.md"]
    assert "has a file already" in (await repository.write("no"))["warnings"][0]


@pytest.mark.parametrize("obstacle", ["changed too", "read-only", "hard link"])
async def test_a_file_that_cannot_be_changed_safely_is_left_alone_and_the_rest_is_written(
    repository, obstacle, tmp_path
):
    repository.put(a1=CRON, b2=RETRIES)
    retries = (await repository.imports())["Retries"]
    await repository.api.update(retries, status="REJECTED")
    await repository.log("queue")
    if obstacle == "changed too":
        repository.put(b2=RETRIES + "\nMore.\n")
    elif obstacle == "read-only":
        repository.path("b2").chmod(0o444)
    else:
        os.link(repository.path("b2"), tmp_path / "other.md")
    before = repository.path("b2").read_bytes()

    summary = await repository.write(exit_code=1)

    assert [(left["id"], obstacle in left["reason"]) for left in summary["left"]] == [(retries, True)]
    assert (names(summary), repository.path("b2").read_bytes()) == (["0003-queue.md"], before)
    if obstacle == "changed too":
        await repository.imports()
        await repository.write()
        assert repository.path("b2").read_bytes() == before.replace(b"Proposed", b"Rejected")


async def test_nothing_is_written_through_a_symbolic_link(repository, tmp_path):
    repository.put(a1=CRON)
    await repository.log("queue", supersedes=[(await repository.imports())["Cron"]])
    repository.path("a1").rename(tmp_path / "outside.md")
    repository.path("a1").symlink_to(tmp_path / "outside.md")
    (repository.folder / "0002-queue.md").symlink_to(tmp_path / "dangling.md")

    summary = await repository.write()

    assert names(summary) == ["0003-queue.md"]
    assert "0001-a" in summary["warnings"][0]
    assert ((tmp_path / "outside.md").read_text(), (tmp_path / "dangling.md").exists()) == (CRON, False)


async def test_a_branch_without_the_written_files_undoes_nothing_and_takes_over_no_decision(repository):
    repository.put(a1=CRON, b2=RETRIES)
    retries = (await repository.imports())["Retries"]
    await repository.api.update(retries, status="ACTIVE")
    await repository.log("queue")
    await repository.write()
    graph = await repository.graph()
    (repository.folder / "0003-queue.md").unlink()
    repository.put(b2=RETRIES, c3="# 3. Somebody else's\n\nStatus: Accepted\n")

    assert list(await repository.imports()) == ["Somebody else's"]

    after = await repository.graph()
    assert (after[retries], after["queue"]) == (graph[retries], graph["queue"] | {"revision": 3})
    assert names(await repository.write()) == ["0004-queue.md"]
    assert repository.path("b2").read_text() == RETRIES.replace("Proposed", "Accepted")
    await repository.assert_settled()


async def test_a_run_that_is_cut_short_is_finished_by_the_next(repository, monkeypatch):
    repository.put(a1=CRON)
    await repository.log("queue", supersedes=[(await repository.imports())["Cron"]])

    def fail(*_, **__):
        raise Invalid("The disk is gone.")

    with monkeypatch.context() as patch:
        patch.setattr(StagedFile, "commit", fail)
        await repository.write(exit_code=1)
    assert repository.files() == {"0001-a.md": CRON.encode()}

    summary = await repository.write()
    assert (names(summary), len(summary["changed"])) == (["0002-queue.md"], 1)
    await repository.assert_settled()


async def test_a_written_file_can_be_edited_renamed_and_copied_like_any_other(repository):
    await repository.log("queue", **QUEUE)
    await repository.write()
    text = (repository.folder / "0001-use-a-queue.md").read_text()
    (repository.folder / "0001-use-a-queue.md").unlink()
    repository.put(
        z9=text.replace("* Kafka", "* Kafka\n* Mail").replace("twice", "thrice") + "\n## Consequences\n\nFew.\n"
    )

    assert await repository.imports() == {"Use a queue": "queue"}
    queue = (await repository.graph())["queue"]
    assert (queue["context"], queue["content"], len(queue["options"])) == (
        "Cron ran thrice.",
        "## Consequences\n\nFew.",
        3,
    )

    repository.put(a2=text.replace("Use a queue", "Use a stream"))
    [(label, id)] = (await repository.imports()).items()
    assert (label, id != "queue") == ("Use a stream", True)
    assert len(set((await repository.imports("--workspace", "fork")).values()) - {id, "queue"}) == 2
    await repository.assert_settled()


async def test_a_record_that_is_named_for_another_folder_is_a_copy_there(repository):
    repository.put(a1=CRON)
    cron = (await repository.imports())["Cron"]
    graph, other = await repository.graph(), repository.folder.with_name("handbook")

    assert "is a copy" in (await repository.run("adr", "write", other, cron))["warnings"][0]

    for path in (other, other.parent):
        assert (await repository.run("import", path))["changes"] == []
    assert await repository.graph() == graph


async def test_the_check_names_each_difference_in_both_directions_and_writes_nothing(repository):
    repository.put(a1=CRON, b2=RETRIES, c3="# C\n", d4="# D\n", e5="# E\n")
    ids = await repository.imports()
    assert await repository.differences() == []
    await repository.api.update(ids["Retries"], status="REJECTED", rationale="Too slow.")
    await repository.api.add_graph(edges=[{"from": ids["C"], "to": ids["Retries"], "type": "INFORMED"}])
    await repository.api.delete(ids["E"])
    await repository.log("queue")
    repository.put(a1=CRON.replace("nightly", "daily"), f6="# F\n")
    repository.path("d4").unlink()
    graph, files = await repository.graph(), repository.files()

    assert sorted(await repository.differences()) == [
        ("decisis", "'queue' is in Decisis, and has no file."),
        ("decisis", "it is rejected in Decisis, but the file says 'Proposed'."),
        ("decisis", "it was deleted in Decisis."),
        ("decisis", "it was edited in Decisis: rationale."),
        ("decisis", "the link from 0003-c to 0002-b was made in Decisis, and is in no file."),
        ("files", "'F' is not in Decisis."),
        ("files", "the file changed since it was imported: context."),
        ("files", f"the record 0004-d is in Decisis, and no longer in {repository.folder}."),
    ]
    assert (await repository.graph(), repository.files()) == (graph, files)
    assert (await repository.run("import", repository.path("c3"), "--check"))["differences"] == []


async def test_a_spreadsheet_is_checked_too(repository):
    sheet = repository.folder / "log.csv"
    sheet.write_text("ID,Title,Status,Why\n1,Cron,Accepted,Simple\n")
    [change] = (await repository.run("import", sheet))["changes"]
    assert (await repository.run("import", sheet, "--check"))["differences"] == []

    await repository.api.update(change["id"], status="DEPRECATED")

    [difference] = (await repository.run("import", sheet, "--check", exit_code=1))["differences"]
    assert "deprecated in Decisis" in difference["message"]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["log4brains"])
async def test_each_real_record_that_is_superseded_changes_by_one_line(repository, shared, name):
    for file in (shared / "data" / "adr" / name).glob("*.md"):
        shutil.copyfile(file, repository.folder / file.name)
    await repository.imports()
    standing = [
        id
        for id, node in (await repository.graph()).items()
        if node["kind"] == "DECISION" and node["status"] != "SUPERSEDED"
    ]
    await repository.log("queue", supersedes=standing, **QUEUE)
    before = repository.files()

    summary = await repository.write()

    assert len(summary["changed"]) == len(standing)
    for change in summary["changed"]:
        old, new = (files[os.path.basename(change["file"])].splitlines(True) for files in (before, repository.files()))  # noqa: PTH119
        assert len([line for line in new if line not in old]) == 1
        assert len([line for line in old if line not in new]) <= 1
    await repository.assert_settled()


async def test_a_bare_action_is_headed_in_words_and_that_is_no_difference(repository):
    await repository.log("refund", label="approved_refund", action="approved_refund", context="A parcel was lost.")

    await repository.write()

    [text] = repository.files().values()
    assert b"# Approved refund: A parcel was lost.\n" in text
    await repository.assert_settled()
