# ruff: noqa: RUF001
import json
import re

import pytest

from decisis.core.sync.links import stated_links
from decisis.core.sync.source import Remarks, Source, incoming
from decisis.importers.adr.folder import read_adrs
from decisis.importers.sync.records import Request
from decisis.model.errors import Invalid
from decisis.model.records import Outline


def edges(reading):
    """The edges that the service makes of a reading, whose statuses and warnings it updates."""
    outlines = [(Outline.parse(one), None) for one in Request(reading, "w").input()["records"]]
    records = incoming(Source("w", reading.name, outlines), remarks := Remarks(reading.warnings, reading.faults))
    for record in records:
        record.id = record.outline.source
    links = stated_links(records, {record.id for record in records}, remarks)
    for read, record in zip(reading.records, records, strict=True):
        read.fields["status"] = record.status
    return set().union(*links.values())


@pytest.mark.parametrize(
    "text",
    [
        "# 2. Queues\n\nDate: 2024-03-15\n\n## Status\n\nRejected\n\n## Context\n\nSlow.",
        "---\nstatus: rejected\ndate: 2024-03-15\ntitle: ADR 2: Queues\n---\n## Context and Problem Statement\nSlow.",
        '+++\ntitle = "Queues"\nstatus = "rejected"\ndate = 2024-03-15\n+++\n## Context & Scope\nSlow.',
        "# ADR-0002: Queues\n\n* Status: rejected <!-- optional -->\n* Date: 15 Mar 2024\n\n## Context\n\nSlow.",
        "# [ADR-2] Queues\n\n**Status:** ❌ Rejected  \n**Date**: March 15th, 2024\n\n**Context**\n\nSlow.\n\n**Decision:** No.",
        "| Status | Date |\n|-|-|\n| Rejected | 3/15/24 |\n\n## Context\n\nSlow.",
        "# Queues\n\n| | |\n|-|-|\n| **Status** | Rejected |\n| **Date** | 2024/03/15 |\n\n## 1. Context\n\nSlow.",
        "Queues\n======\n\nStatus\n------\nProposed\n\nRejected\n\nDate\n----\n15.03.2024\n\nContext\n-------\nSlow.",
        "#\u00a0Queues\n\n> Status: Rejected | Date: Friday, 15 March 2024\n\n### Context:\n\nSlow.",
        "# Queues\n\n## Context\n\nSlow.\n\n## Status: Rejected (2024-03-15)",
        "\ufeff# Queues\r\n\r\nDatum: 15. März 2024\r\n\r\n## Status\r\n\r\nAbgelehnt\r\n\r\n## Kontext\r\n\r\nSlow.",
        "# Queues\n\n- Statut : rejeté\n- Date : 15 mars 2024\n\n## Contexte\n\nSlow.".encode("cp1252"),
        "# Queues\n\nFecha: 15 de marzo de 2024\n\n## Estado\n\nRechazada\n\n## Contexto\n\nSlow.",
        "# Queues\n\nData: 15 de março de 2024\n\n## Situação\n\nRejeitado\n\n## Contexto\n\nSlow.",
        "# Queues\n\nDatum: 15 maart 2024\n\n## Status\n\nAfgewezen\n\n## Achtergrond\n\nSlow.",
        "# Queues\n\nData: 15 marzo 2024\n\n## Stato\n\nRifiutata\n\n## Contesto\n\nSlow.",
        "# Queues\n\n日付：2024年3月15日\n\n## ステータス\n\n却下\n\n## コンテキスト\n\nSlow.",
        "# Queues\n\n日期：2024年03月15日\n\n## 状态\n\n已拒绝\n\n## 背景\n\nSlow.",
        "# Queues\n\nДата: 15 марта 2024 г.\n\n## Статус\n\nОтклонено\n\n## Контекст\n\nSlow.",
    ],
)
def test_every_style_and_language_gives_the_same_record(read, text):
    [record] = read({"0002-queues.md": text}).records

    found = [record.fields[name] for name in ("label", "status", "context")]
    assert (found, record.date[:10]) == (["Queues", "REJECTED", "Slow."], "2024-03-15")


@pytest.mark.parametrize(
    ("old", "new", "edge"),
    [
        ("## Status\nSuperceded by [2. B](0002-b.md)", "", "SUPERSEDES"),
        ("", "## Status\nAccepted\n\nSupercedes [1. A](./0001-a.md#top)", "SUPERSEDES"),
        ("---\nstatus: superseded by ADR-0002\n---", "", "SUPERSEDES"),
        ("---\nstatus: superseded by #2\n---", "", "SUPERSEDES"),
        ("", "---\nsupersedes: [1]\n---", "SUPERSEDES"),
        ("Status: Superseded\nSuperseded by: 0002-b.md", "", "SUPERSEDES"),
        ("Status: ~~Accepted~~ Superseded, see [[0002-b]]", "", "SUPERSEDES"),
        ("", "## Links\n\n* Supersedes [A][a]\n\n[a]: 0001-a.md", "SUPERSEDES"),
        ("Status: Superseded", "## Context\nIt is slow. This decision supersedes\nADR-1.", "SUPERSEDES"),
        ("", "## Context\nIt is slow. This decision supersedes\nADR-1.", "INFORMED"),
        ("## Status\nSuperseded by\n[B](0002-b.md)", "", "SUPERSEDES"),
        ("## Status\nSuperseded\nby ADR-0002", "", "SUPERSEDES"),
        ("## Status\nSuperseded by:\n\n- [B](0002-b.md)", "", "SUPERSEDES"),
        ("- Status: superseded by\n  [B](0002-b.md)\n- Date: 2024-01-01", "", "SUPERSEDES"),
        ("**Status:** Superseded by\nADR-2\n**Date:** 2024-01-01", "", "SUPERSEDES"),
        ("---\nstatus: >\n  superseded by\n  ADR-2\n---", "", "SUPERSEDES"),
        ("## Status\nAccepted\n\nSuperseded by [B](0002-b.md)", "", "SUPERSEDES"),
        ("## Status\nAccepted\nSuperseded on 3 May 2024 by ADR-2", "", "SUPERSEDES"),
        ("Status: Accepted (superseded by ADR-2)", "", "SUPERSEDES"),
        ("Status: Superseded by ADR-2: Partial indexes", "", "SUPERSEDES"),
        ("", "Status: Accepted, supersedes ADR-1", "SUPERSEDES"),
        ("", "## Status\nAccepted. This ADR supersedes ADR-1.", "SUPERSEDES"),
        ("", "# B (replaces ADR-1)", "SUPERSEDES"),
        ("## Status\nSuperseded.\nSee ADR-2.", "", "SUPERSEDES"),
        ("## Status\nAccepted\n\nSuperseded by [B](0002-b.md) for the dessert section.", "", "INFORMED"),
        ("## Status\nAccepted\n\nSuperseded by ADR-2 with respect to storage.", "", "INFORMED"),
        ("# A [superseded by ADR-2]", "", "SUPERSEDES"),
        ("## Status\nAccepted. Section 2 (desserts) is superseded by [B](0002-b.md).", "", "INFORMED"),
        ("## Status\nAccepted\n\nThe retry rule was\nsuperseded by ADR-2.", "", "INFORMED"),
        ("Status: Accepted; §3 superseded by ADR-2", "", "INFORMED"),
        ("Status: Accepted (retry policy superseded by ADR-2)", "", "INFORMED"),
        ("Status: Accepted, superseded by ADR-2 for mobile clients", "", "INFORMED"),
        ("Status: Accepted, and will be superseded by ADR-2", "", "INFORMED"),
        ("Status: Accepted. Not superseded by ADR-2.", "", "INFORMED"),
        ("Status: Superseded by ADR-2 (section 3 only)", "", "INFORMED"),
        ("Status: Superseded in part by ADR-2", "", "INFORMED"),
        ("---\nstatus: accepted\n---\n## Status\nSuperseded by ADR-2", "", "INFORMED"),
        ("", "## Status\nAccepted\n\nSupersedes ADR-1's retry rule.", "INFORMED"),
        ("", "## Status\nAccepted\n\nSupersedes section 2 of ADR-1.", "INFORMED"),
        ("", "Supersedes: ADR-1 (clause 4 only)", "INFORMED"),
        ("", "Supersedes: ADR-1, items 2 and 3", "INFORMED"),
        ("", "Supersedes: ADR-1 (the retry limit)", "INFORMED"),
        ("# Send mail from cron", "Supersedes: ADR-1 (mail from cron)", "SUPERSEDES"),
        ("Status: Superseded by ADR-2 (clause 4)", "", "INFORMED"),
        ("", "Supersedes: ADR-1 — decision 3", "INFORMED"),
        ("", "Supersedes: ADR-1 (D4)", "INFORMED"),
        ("", "Supersedes: ADR-1 §2", "INFORMED"),
        ("Status: Ersetzt durch [B](0002-b.md)", "", "SUPERSEDES"),
        ("", "## Status\nAkzeptiert\n\nErsetzt [A](0001-a.md)", "SUPERSEDES"),
        ("ステータス: [B](0002-b.md) により置き換え", "", "SUPERSEDES"),
        ("Status: Partially superseded by [B](0002-b.md)", "", "INFORMED"),
        ("", "Supersedes: ADR-1 (in part)", "INFORMED"),
        ("## Context\nThese ranges were superseded by [B](0002-b.md).", "", "INFORMED"),
        ("", "## Context\nThis supersedes the caching section of ADR-1.", "INFORMED"),
        ("", "## Context\nThis does not supersede ADR-1, and never replaces ADR-1.", "INFORMED"),
        ("## Status\nAccepted\n\nAmended by [B](0002-b.md)", "## Status\nAmends [A](0001-a.md)", "INFORMED"),
        ("", "Status: proposed\nSupersedes: ADR-1", "WOULD_SUPERSEDE"),
    ],
)
def test_only_a_whole_supersession_is_one(read, old, new, edge):
    reading = read({"0001-a.md": old or "# A", "0002-b.md": new or "# B"})

    ends = ["0002-b.md", "0001-a.md"][:: -1 if edge == "INFORMED" else 1]
    assert edges(reading) == {(ends[0], edge, ends[1])}
    assert reading.records[0].fields["status"] == "ACTIVE"


def test_text_without_a_field_stays_and_code_is_not_read(read):
    text = (
        "---\nconsulted: [Legal]\ntags: [a, b]\n---\n# Queues\n\nTicket: 12\nDeciders: Billing, Platform\n\n"
        "## Rationale\n\nCheap.\n\n## Ghost\n\n```\nStatus: rejected\n## Context\nADR-9\n```"
    )

    reading = read({"0001-a.md": text})

    [record] = reading.records
    assert record.fields == {
        "label": "Queues",
        "status": "ACTIVE",
        "tags": ["a", "b"],
        "participants": ["Billing", "Platform"],
        "rationale": "Cheap.",
        "content": "Ticket: 12\n\n## Ghost\n\n```\nStatus: rejected\n## Context\nADR-9\n```",
    }
    assert (record.metadata, reading.warnings) == ({"source": "0001-a.md", "consulted": "Legal"}, [])


def test_names_may_be_listed_below_their_label_and_a_date_may_have_a_remark(read):
    text = "# A\n\n- Date: 5 Jun 2024 (updated 2024-09-01)\n- Deciders:\n  - Billing\n  - Platform\n- Ticket: 12"

    [record] = read({"0001-a.md": text}).records

    assert (record.fields["participants"], record.date[:10]) == (["Billing", "Platform"], "2024-06-05")


def test_templates_and_indexes_are_skipped_and_subfolders_are_read(read):
    record = "# A\n\nSee [it](../0003-use-template-engine.md)."
    names = ["README.md", "adr-template.md", "0000-template.md", "notes.md", "0004-b.org"]
    records = ["0003-use-template-engine.md", "0005-own/README.md", "web/0003-c.md"]

    reading = read(dict.fromkeys([*names, *records], record))

    assert sorted(reading.skipped_files) == sorted(names)
    assert edges(reading) == {(records[0], "INFORMED", source) for source in records[1:]}
    assert len({(record.collection, record.name) for record in reading.records}) == 3


def test_what_cannot_be_resolved_is_a_warning_with_its_line(read):
    reading = read({"0001-a.md": "# A\n\nStatus: superseded by ADR-7\nDate: soon\n\nSee\n[B](0002-b.md), [us](https://example.org/a.md)."})  # fmt: skip

    assert (edges(reading), reading.records[0].fields["status"]) == (set(), "DEPRECATED")
    said = [re.search(r"0001-a.md, line (\d): (\S+ \S+ \S+)", warning).groups() for warning in reading.warnings]
    assert said == [("4", "'soon' is not"), ("3", "it names record"), ("7", "the link to"), ("1", "it is superseded,")]


def test_a_date_with_two_readings_is_a_question_unless_another_settles_it(read):
    files = {"0001-a.md": "# A\n\nDate: 03/04/2024"}

    [fault] = read(files).faults

    assert (fault.line, "--date-order dmy or --date-order mdy" in fault.message) == (3, True)
    assert read(files, date_order="mdy").records[0].date[:10] == "2024-03-04"
    assert read({"0002-b.md": "Date: 25/04/2024"}).records[0].date[:10] == "2024-04-03"


def test_a_folder_without_records_is_refused(read):
    with pytest.raises(Invalid, match=r"holds no decision records.*README.md: an index page"):
        read({"README.md": "# Decisions"})


@pytest.mark.parametrize("name", ["govuk-aws", "hyades", "log4brains", "madr"])
def test_real_records_are_read_as_expected(shared, name):
    folder = shared / "data" / "adr" / name
    expected = json.loads((folder / "expected.json").read_text(encoding="utf-8"))
    statuses = {"accepted": "ACTIVE", "proposed": "PROPOSED", "superseded": "SUPERSEDED"}

    reading = read_adrs(folder)

    assert {record.metadata["source"] for record in reading.records} == expected.keys()
    for record in reading.records:
        one = expected[record.metadata["source"]]
        assert (record.metadata.get("status"), record.date and record.date[:10]) == (one["status_text"], one["date"])
        assert one["status"] not in statuses or record.fields["status"] == statuses[one["status"]]
        assert one["title"] in (None, record.fields["label"])
        assert one["options"] in (None, len(record.options))
    replaced = {(new, "SUPERSEDES", old) for new, one in expected.items() for old in one["supersedes"]}
    assert {edge for edge in edges(reading) if edge.type == "SUPERSEDES"} == replaced
    assert (reading.warnings, reading.faults) == ([], [])
