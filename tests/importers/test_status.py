import pytest

from decisis.importers.common.status import read_status

BODY = "\n\n## Context\n\nSlow.\n\n## Decision\n\nQueue."


@pytest.mark.parametrize(
    ("status", "texts"),
    [
        ("ACTIVE", ["✅ Accepted", "Approved by the board on 3 May", "2024-01-02: accepted", "This ADR is accepted.", "Accepted, not implemented", "Accepted / Implemented", "Proposed → Accepted", "Accepted (proposed | accepted | rejected)", "Accepted. It may be deprecated later.", "承認済み"]),
        ("ACTIVE", ["Partially Implemented", "Implemented (partially)", "Mostly done", "Partly superseded", "Deprecated in part"]),
        ("PROPOSED", ["Under review", "Draft, not accepted", "Final draft", "To be superseded", "Pending approval"]),
        ("REJECTED", ["Decided against", "Closed: rejected", ":no_entry: Rejected", "Accepted, and later withdrawn", "Rejected in favour of ADR-3", "WITHDRAWN", "Rejected: too dear", "May 3rd, 2024 - declined"]),
        ("DEPRECATED", ["No longer active", "This decision is no longer valid.", "Accepted (no longer in use)"]),
        ("SUPERSEDED", ["Superseded by ADR-3", "Superseded / Deprecated"]),
        (None, ["Not implemented", "Not accepted", "No longer proposed", "Never adopted", "Nicht umgesetzt", "Implemented: no", "未完了", "Won't be done", "Accepted?", "Accepted if legal agrees"]),
        (None, ["{Deprecated|Proposed|Accepted}", "[accepted / rejected]", "Accepted or rejected", "Accepted, Rejected, Deprecated", "Accepted Rejected Superseded"]),
        (None, ["The old flag is deprecated", "Deprecated endpoints are removed", "Section 2 is superseded", "ADR-3 was rejected", "Rejected alternatives", "We hope that this is accepted", "Partly rejected"]),
    ],
)  # fmt: skip
def test_a_status_has_to_open_its_statement(status, texts):
    assert {text: read_status(text).status for text in texts} == dict.fromkeys(texts, status)


@pytest.mark.parametrize(
    ("text", "status", "warned_at"),
    [
        ("## Status\n\nAccepted. A new record would mark this one\nsuperseded and revise ADR-2.", "ACTIVE", None),
        ("## Status\n\nAccepted\n\nDeprecated: the old flag.\n\nRejected options are below.", "ACTIVE", None),
        ("## Status\n\nRejected\n\nAccepted in 2019 by another team for their own service, as we hear.", "REJECTED", None),
        ("## Status\n\nProposed\n\nImplemented in a prototype only.", "PROPOSED", None),
        ("## Status\n\n- 2023-01-02 Rejected\n- 2024-01-02 Accepted", "ACTIVE", None),
        ("## Status\n\n- [ ] Proposed\n- [x] Accepted\n- [ ] Deprecated", "ACTIVE", None),
        ("## Status\n\nAmended in [B](0002-b.md).\nDeprecated as of [B](0002-b.md).", "DEPRECATED", None),
        ("**Status** Proposed", "PROPOSED", None),
        ("**Status** codes are listed below.", "ACTIVE", None),
        ("Status:\nRejected", "REJECTED", None),
        ("## State\n\nIt is kept in Redis.", "ACTIVE", None),
        ("## Status\n\n- [ ] Accepted\n- [ ] Deprecated", "PROPOSED", 3),
        ("## Status\n\n- Accepted\n- Rejected\n- Superseded", "PROPOSED", 3),
        ("* Status: accepted | rejected | superseded by [ADR-2](0002-b.md)", "PROPOSED", 1),
        ("## Status\n\nNot implemented", "PROPOSED", 3),
        ("## Status\n\n<!-- accepted? -->", "PROPOSED", 1),
        ("---\nstatus: rejected\n---\n## Status\n\nAccepted", "REJECTED", 6),
        ("# Queues [deprecated]\n\nStatus: accepted", "ACTIVE", 1),
    ],
)  # fmt: skip
def test_what_is_unclear_is_proposed_with_a_warning_at_its_line(read, text, status, warned_at):
    reading = read({"0001-a.md": text + BODY, "0002-b.md": "# B"})

    record = reading.records[0]
    assert record.fields["status"] == status
    assert not [link for link in record.links if link.relation.name.startswith("SUPERSEDE")]
    assert [int(warning.split(", line ")[1].split(":")[0]) for warning in reading.warnings] == [warned_at][
        : bool(warned_at)
    ]


def test_a_folder_gives_the_status_where_the_record_does_not(read):
    files = {"withdrawn/1-a.md": "# A", "implemented/2-b.md": "# B", "implemented/3-c.md": "# C\n\nStatus: deprecated", "proposal/4-d.md": "# D"}  # fmt: skip

    statuses = {record.fields["label"]: record.fields["status"] for record in read(files).records}

    assert statuses == {"A": "REJECTED", "B": "COMPLETED", "C": "DEPRECATED", "D": "ACTIVE"}
    assert read({}, "withdrawn/1-a.md").records[0].fields["status"] == "REJECTED"


@pytest.mark.parametrize(
    ("files", "places"),
    [
        ({"1-a.md": "---\nstatus: 'in review'\n---\n## Status\n\n~~Draft~~ **Draft** (2024-01-02)"}, [("1-a.md", 2, 9, "in review"), ("1-a.md", 6, 12, "Draft")]),
        ({"1-a/README.md": "# A", "1-a/kep.yaml": "# About\ntitle: A\nstatus: provisional"}, [("kep.yaml", 3, 8, "provisional")]),
        ({"1-a.rst": "A\n=\n\nStatus\n------\n\nAccepted\n"}, [("1-a.rst", 7, 0, "Accepted")]),
        ({"1-a.adoc": "= A\n:status: Accepted\n"}, [("1-a.adoc", 2, 9, "Accepted")]),
        ({"DECISIONS.md": "# Log\n\n## D-1: A\n\nStatus: Draft\n\n## D-2: B\n\nText."}, [("DECISIONS.md", 5, 8, "Draft")]),
        ({"1-a.md": "Status: Not accepted"}, []),
    ],
)  # fmt: skip
def test_the_place_of_the_status_is_known(read, files, places):
    assert [
        (one.file.name, one.line, one.start, one.file.read_text().split("\n")[one.line - 1][one.start : one.end])
        for one in read(files).records[0].status_places
    ] == places
