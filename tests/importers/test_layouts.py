import json
import os
import subprocess

import pytest

from decisis.importers.adr.folder import read_adrs
from decisis.importers.sheets.sheet import read_sheet
from decisis.model.limits import CONTENT_LENGTH
from decisis.model.records import Relation


def facts(reading):
    return [(record.fields["label"], record.fields["status"], (record.date or "")[:10]) for record in reading.records]


def successors(reading):
    return {record.fields["label"]: link.target.fields["label"] for record in reading.records for link in record.links if link.relation is Relation.SUPERSEDED_BY}  # fmt: skip


RST = """{head}

Motivation
----------

Mail is **slow**.

.. sphinx-only:: Kept too.

Rejected Ideas
--------------

Cron
~~~~

It runs twice.

Prior art
~~~~~~~~~

None.
"""
ADOC = """{head}

== Motivation

Mail is *slow*.

[source]
----
== Kept too.
----

== Rejected Ideas

* Cron
** It runs twice.
"""


@pytest.mark.parametrize(
    ("name", "head"),
    [
        ("0001-a.rst", "1. Queues\n=========\n\nStatus\n------\n\nSuperseded by :doc:`0002-b`\n\nDate\n----\n\n2024-03-15"),
        ("0001-a.rst", "======\nQueues\n======\n\n:Status: Superseded by `B`_\n:Created: 2024-03-15\n\n.. _B: 0002-b.md"),
        ("pep-0001.rst", "PEP: 1\nTitle: Queues\nAuthor: Billing,\n        Platform\nStatus: Superseded\nCreated: 15-Mar-2024\nSuperseded-By: 2"),
        ("0001-a.rst", "Queues\n======\n\n======  ==================\nStatus  Superseded by ADR-2\nDate    2024-03-15\n======  =================="),
        ("0001-a.adoc", "= 1. Queues\n\nDate: 2024-03-15\n\n== Status\n\nSuperseded by link:0002-b.md[2. B]"),
        ("0001-a.adoc", "= Queues\n:toc:\n:revdate: 2024-03-15\n:status: Superseded by xref:0002-b.md[]"),
        ("0001-a.adoc", '= Queues\n\n[cols="1h,1"]\n|===\n| Status\n| Superseded by <<0002-b.md#,B>>\n\n| Created\n| 2024-03-15\n|==='),
    ],
)  # fmt: skip
def test_other_markup_gives_the_same_record(read, name, head):
    reading = read({name: (RST if name.endswith("rst") else ADOC).format(head=head), "0002-b.md": "# B"})

    [record] = [record for record in reading.records if record.metadata["source"] == name]
    assert (successors(reading), record.date[:10], reading.warnings) == ({"Queues": "B"}, "2024-03-15", [])
    assert record.fields["context"].startswith("Mail is **slow**.") and "Kept too." in record.fields["context"]
    assert (record.rejected, record.reasons["Cron"].lstrip("- ")) == (["Cron"], "It runs twice.")


def test_markup_reads_no_other_file_and_its_warnings_have_its_own_lines(read, tmp_path):
    text = f"A\n=\n\n.. include:: {tmp_path / 'other.txt'}\n\nStatus\n------\n\nUnsure"

    reading = read({"other.txt": "Private words.", "0001-a.rst": text})

    assert "Private" not in str(reading.records[0].fields)
    assert "0001-a.rst, line 9: the status 'Unsure'" in reading.warnings[0]


@pytest.mark.parametrize(
    "text",
    [
        "# Log\n\n## D-001 — Cron\n\nDate: 2023-01-09\nStatus: superseded by D-002\n\nOld.\n\n## D-002 — Queue\n\nDate: 2024-06-03\n\nNew.",
        "# Decisions\n\n## Format\n\nStatus: any\n\n## Jobs\n\n### ADR-1: Cron (2023-01-09)\n\n**Decision:** Old.\n\n**Status:** Superseded by [ADR-2](#adr-2)\n\n### ADR-2: Queue (2024-06-03)\n\n#### Context\n\nNew.",
        "# 1. Cron\n\nDate: 2023-01-09\n\n## Status\n\nSuperseded by 2\n\n# 2. Queue\n\nDate: 2024-06-03\n\n## Status\n\nAccepted",
        "# Log\n\n**D-1: Cron**\nDate: 2023-01-09\nStatus: superseded by [Queue](#d-2-queue)\n\n**D-2: Queue**\n\n2024-06-03",
        "| ID | Date | Decision | Status |\n|-|-|-|-|\n| 1 | 2023-01-09 | Cron | Superseded by 2 |\n| 2 | 2024-06-03 | Queue | Accepted |",
    ],
)  # fmt: skip
def test_a_file_may_hold_many_decisions(read, text):
    reading = read({"DECISIONS.md": text}, "DECISIONS.md")

    assert facts(reading) == [("Cron", "SUPERSEDED", "2023-01-09"), ("Queue", "ACTIVE", "2024-06-03")]
    assert successors(reading) == {"Cron": "Queue"}


@pytest.mark.parametrize(
    "text",
    [
        "# Log\n\n## 2023-01-09: Cron\n\nOld.\n\n## 2024-06-03 - Queue\n\nNew.\n\n### Details\n\nMore.",
        "# Log\n\n## 2023-01-09\n\n### Cron\n\nOld.\n\n## 2024-06-03\n\n### Queue\n\nNew.",
        "# Log\n\n### 2023-01-09T09:15:00Z: Cron\n**What:** Old.\n\n### 2024-06-03T14:40+02:00 — Queue\n**What:** New.\n\n## Governance\n\n- Agree.",
        "# Log\n\n- 2023-01-09: Cron, because it is there.\n- 2024-06-03: Queue. It retries.",
    ],
)
def test_a_log_may_date_its_records_in_their_headings(read, text):
    assert facts(read({"decision-log.md": text})) == [
        ("Cron", "ACTIVE", "2023-01-09"),
        ("Queue", "ACTIVE", "2024-06-03"),
    ]


def test_a_log_may_have_sections_and_a_table_whose_when_is_no_date(read):
    sections = "## D-001 — Cron\n\nStatus: superseded by D003\n\n## D-002 — Mail\n\nText.\n\n"
    table = "## All\n\n| # | When | Decision |\n|-|-|-|\n| D002 | M1 | Send mail |\n| D003 | M1/S2 | Queue |\n| D004 | M2 | Retry |"

    reading = read({"DECISIONS.md": sections + table})

    assert sorted(facts(reading)) == [("Cron", "SUPERSEDED", ""), *((name, "ACTIVE", "") for name in ("Mail", "Queue", "Retry"))]  # fmt: skip
    assert (successors(reading), reading.faults, reading.skipped_files) == ({"Cron": "Queue"}, [], {})
    assert reading.records[0].metadata["When"] == "M1/S2"


def test_a_log_may_be_a_bare_list(read):
    assert [label for label, *_ in facts(read({"DECISIONS.md": '- "Use cron"\n- "Send mail"'}))] == ["Use cron", "Send mail"]  # fmt: skip


def test_every_file_that_is_passed_over_is_listed(read):
    others = ["notes.txt", "img/plan.png", "choice.pdf", ".0002-draft.md"]

    reading = read({"0001-a.md": "# A", "0001-a.yaml": "status: draft", ".old/0003-c.md": "# C", ".gitkeep": "", **dict.fromkeys(others, "Text")})  # fmt: skip

    assert reading.skipped_files.keys() == {*others, ".old"}


def test_the_inputs_that_were_misread_give_what_is_expected(shared):
    for case in sorted((shared / "data" / "import-cases").glob("*/expected.json")):
        expected = json.loads(case.read_text(encoding="utf-8"))
        path = case.parent / expected["import"]
        reading = (read_sheet if path.suffix == ".csv" else read_adrs)(path)
        records = {record.label: record for record in reading.records}

        assert (records.keys(), reading.faults) == ({one["title"] for one in expected["records"]}, []), case
        for one in expected["records"]:
            record = records[one["title"]]
            assert one["date"] in (None, (record.date or "")[:10]), case
            assert one["options"] in (None, len(record.options)), case
            assert one["status"] in (None, record.status), case
            assert one["superseded_by"] in (None, [new for old, new in successors(reading).items() if old == record.label]), case  # fmt: skip


def test_a_heading_above_records_gives_their_status(read):
    text = "# Log\n\n## Active\n\n### Queue\n\nNew.\n\n## Rejected\n\nNot taken.\n\n### Cron\n\nOld."

    assert facts(read({"DECISIONS.md": text})) == [("Queue", "ACTIVE", ""), ("Cron", "REJECTED", "")]


def test_a_record_with_several_parts_and_an_index_are_not_split(read):
    record = "# Storage\n\nStatus: accepted\n\n## Decision 1: Disk\n\nA.\n\n## Decision 2: Tape\n\nB."
    index = "# Decisions\n\n## [ADR-1: Storage](0001-a.md)\n\nStatus: accepted"

    nested = "# Fair\n\n## Context\n\nC.\n\n## Decision Outcome\n\n#### Decision 1: Field\n\nA.\n\n#### Decision 2: June\n\nB."

    reading = read({"0001-a.md": record, "storage.md": record, "fair.md": nested, "DECISIONS.md": index})

    assert (len(reading.records), reading.skipped_files) == (3, {"DECISIONS.md": "an index page"})


def test_a_sidecar_gives_the_status_date_and_successor(read):
    reading = read(
        {
            "12-cron/README.md": "# KEP-12: Cron\n\n## Status\n\nAccepted",
            "12-cron/kep.yaml": "title: Cron\nstatus: replaced\ncreation-date: 2023-01-09\nsuperseded-by:\n  - /keps/13-queue",
            "12-cron/faq.md": "# Questions\n\n## Proposal\n\nText.",
            "13-queue/proposal.md": "## Summary\n\nText.",
            "13-queue/metadata.yml": "---\ntitle: Queue\nstatus: implemented\ncreatedAt: 2024-06-03\nauthors: [Billing]",
            "14-mail.md": "# Mail",
            "14-mail.yaml": "status: withdrawn",
            "15-pods/README.md": "# Pods\n\nStatus: draft",
            "15-pods/example.yaml": "apiVersion: v1\nstatus: rejected",
        }
    )

    assert facts(reading) == [("Cron", "SUPERSEDED", "2023-01-09"), ("Queue", "COMPLETED", "2024-06-03"), ("Mail", "REJECTED", ""), ("Pods", "PROPOSED", "")]  # fmt: skip
    assert (successors(reading), list(reading.skipped_files)) == (
        {"Cron": "Queue"},
        ["12-cron/faq.md", "15-pods/example.yaml"],
    )
    assert [record.author for record in reading.records] == [None, "Billing", None, None]


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("# ADR-012: ADR-to-wiki publishing", "ADR-to-wiki publishing"),
        ("# ADR-driven design", "ADR-driven design"),
        ("# 12. ADR 3 is revisited", "ADR 3 is revisited"),
        ("# ADR 12 - 2-phase commit", "2-phase commit"),
        ("# SHA-256: the only hash", "SHA-256: the only hash"),
        ("# 12. ADR-012: Queues", "Queues"),
        ("# RFC 0012 Queues", "Queues"),
        ("# SHOP-ADR-0012 - Queues", "Queues"),
        ("# ADR-12: K12", "K12"),
        ("# K12: one plan", "K12: one plan"),
        ("# JDK 12 everywhere", "JDK 12 everywhere"),
        ("# 12) Queues {#adr_0012}", "Queues"),
        ("## Status\n\nAccepted\n\n# Queues\n\n## Context\n\nSlow.", "Queues"),
        ("# Status\n\nAccepted\n\n# Queues\n\n# Context\n\nSlow.", "Queues"),
        ("## Status\n\n### Accepted\n\n## Context\n\nSlow.", "From the name"),
        ("# ADRXXX: Title\n\nStatus: accepted\n\n## Decision\n\nWe queue mail.", "From the name"),
        ("# Queues (Billing — 2024-03-15)", "Queues (Billing)"),
        ("# Status\n\nAccepted\n\n# ADR 12: Queues\n\nText.\n\n## Context", "Queues"),
        ("## Status\n\nAccepted\n\n## Some history\n\nText.\n\n## Decision", "From the name"),
        ("# 12 Queues", "Queues"),
        ("# Shop - SHOP-ADR-0012 - Queues", "Queues"),
        ("---\ntitle: KEP Template\n---\n# RFC: Queues (supersedes ADR-3)", "Queues"),
        ("# [superseded] 12. Queues", "Queues"),
        ("# 12. ~~Queues~~ (Deprecated)", "Queues"),
        ("# Open source (new parts)", "Open source (new parts)"),
        ("---\ntitle: Queues\n---\n# Summary\n\nText.", "Queues"),
        ("---\ntitle: use-queues\n---\n# Queues", "Queues"),
        ("# Summary\n\nText.\n\n# Motivation\n\nSlow.", "From the name"),
        ("---\npermalink: a\n---\n\n<!-- Copied. -->\n---\ntitle: Queues\ndate: 2024-02-13\n---\nText.", "Queues"),
        ("---\n---\n\n---\ntitle: Queues\nstatus: draft\n---", "Queues"),
        ("```\nBIP: 12\nTitle: Queues\nStatus: Final\n```\n\n## Abstract", "Queues"),
    ],
)
def test_a_title_loses_its_number_and_status_and_nothing_else(read, text, title):
    assert read({"0012-from-the-name.md": text}).records[0].fields["label"] == title


@pytest.mark.parametrize(
    "text",
    [
        "---\nlast-updated: 2025-01-01\ncreation-date: 2024-03-15\n---\n# A",
        "- Start Date: 2024-03-15\n- Review date: 2025-01-01\n\n# Summary",
        "# A\n\n* Dates: proposed - 2024-03-15",
        "# A\n\n**Date** 2024-03-15",
        "# A\n\n**Accepted on:** 15 March 2024",
        "# A\n\n## Changelog\n\n- 2024-09-01: Revised\n- March 15, 2024: First draft, due 2020-01-01",
        "# A\n\n## Context\n\nSince 2020-01-01.\n\n## Revision history\n\n| Version | Day |\n|-|-|\n| 1 | 2024-03-15 |",
    ],
)
def test_a_date_may_have_another_name_or_be_in_a_changelog(read, text):
    assert read({"0001-a.md": text}).records[0].date[:10] == "2024-03-15"


def test_a_record_without_a_date_takes_that_of_its_first_commit(read, tmp_path):
    def git(*arguments, day="2020-01-01"):
        times = dict.fromkeys(("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), f"{day}T12:00:00Z")
        command = [
            "git",
            "-c",
            "user.name=t",
            "-c",
            "user.email=t@example.org",
            "-c",
            "commit.gpgsign=false",
            *arguments,
        ]
        subprocess.run(command, cwd=tmp_path / "repo", env=os.environ | times, check=True, capture_output=True)

    def dates(path):
        return [record.inferred_date and record.inferred_date[:10] for record in read_adrs(tmp_path / path).records]

    read({"repo/drafts/1-é.md": "# A", "repo/DECISIONS.md": "## D-1: A\n\nText.\n"})
    git("init"), git("add", "."), git("commit", "-m", "One", day="2021-02-03")
    git("mv", "drafts", "adr")
    read({"repo/DECISIONS.md": "## D-1: A\n\nText.\n\n## D-2: B\n\nText.\n"})
    git("commit", "-am", "Two", day="2022-04-05")
    read({"repo/adr/2-uncommitted.md": "# B"})
    git("clone", "--depth=1", (tmp_path / "repo").as_uri(), "../shallow")

    assert (dates("repo/adr"), dates("shallow/adr")) == (["2021-02-03", None], [None])
    assert dates("repo/DECISIONS.md") == ["2021-02-03", "2022-04-05"]


def test_templates_and_meeting_notes_are_skipped_but_not_records_about_them(read):
    others = {
        "0000-modele-adr.md": "# A\n\nStatut : accepté",
        "SHOP-ADR-0000-template.md": "# A\n\nStatus: accepted",
        "NNNN-skeleton.md": "# A\n\nStatus: accepted",
        "start-here.md": "# Name the decision\n\nDate: YYYY-MM-DD\nStatus: proposed | accepted",
        "0000-new.md": "# [Name of the decision]\n\nStatus: draft",
        "2024-03-15-weekly.md": "# Weekly\n\nAttendees: Billing\n\n## Decisions\n\n- None",
        "meetings/2024-03-22.md": "# Friday\n\nWe talked.",
    }
    records = {
        "0001-template-engine.md": "# Choose a template engine",
        "0002-meeting-notes.md": "# Keep meeting notes\n\nStatus: accepted",
        "0003-meeting-rooms.md": "# Book meeting rooms",
        "0004-bells.md": "# Bells\n\nDate: YYYY-MM-DD\nStatus: proposed | accepted",
    }

    assert read(others | records).skipped_files.keys() == others.keys()


def test_headings_that_are_no_options_are_left_out(read):
    asides = "".join(f"### {name}\n\nText.\n\n" for name in ("Related links", "Prior art", "Open questions", "Comparison table", "References"))  # fmt: skip

    [record] = read({"0001-a.md": f"# A\n\n## Alternatives\n\n### Do nothing\n\nSlow.\n\n{asides}"}).records

    assert record.rejected == ["Do nothing"]


def test_a_long_record_is_kept_whole_and_one_past_the_limit_is_skipped(read):
    long = "word " * 30_000 + "end"

    reading = read({"1-long.md": f"# A\n\n## Context\n\n{long}", "2-huge.md": "```\n" + "x" * CONTENT_LENGTH})

    assert long in reading.records[0].fields["content"]
    assert "2-huge.md, line 1: skipped, because it is too long" in reading.warnings[0]
