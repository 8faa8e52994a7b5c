import codecs
from pathlib import Path

import pytest

from decisis.importers.adr.folder import read_adrs
from decisis.importers.writing.files import FileChange, staged
from decisis.importers.writing.status import StatusChange, Unsafe, with_statuses
from decisis.model.errors import Conflict

NEW = "Superseded by ADR-0002"
BODY = "\n## Context\n\nThe café accepted it.  \t\n\n## Decision\n\nCron."


def changed(content, encoding=None):
    folder = Path("no-such-folder")
    [record] = read_adrs(folder, None, encoding, {folder / "0001-cron.md": content}).records
    places, old = record.status_places or [None], record.metadata.get("status", "")
    return with_statuses(content, encoding, [StatusChange(place, old, NEW) for place in places])


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("# Cron\n\n## Status\n\nAccepted\n", f"# Cron\n\n## Status\n\n{NEW}\n"),
        ("# Cron\n\n* **Status:** **ACCEPTED**.\n", "# Cron\n\n* **Status:** **SUPERSEDED by ADR-0002**.\n"),
        ('---\nstatus:  "accepted" # x\n---\n# Cron\n', '---\nstatus:  "superseded by ADR-0002" # x\n---\n# Cron\n'),
        ("|Status|Date|\n|-|-|\n|Accepted |2024-01-02|\n", f"|Status|Date|\n|-|-|\n|{NEW} |2024-01-02|\n"),
        ("# Cron\n\nStatus: Accepted by Ops\n", f"# Cron\n\nStatus: {NEW}; formerly Accepted by Ops\n"),
        ("Status: Accepted\n", f"Status: {NEW}\n"),
        ("---\nparent: Log\n---\n# Cron\n", f"---\nparent: Log\nstatus: {NEW}\n---\n# Cron\n"),
        ("# Cron\n", f"# Cron\n\nStatus: {NEW}\n"),
    ],
)
@pytest.mark.parametrize(
    ("mark", "codec", "newline"),
    [
        (b"", "utf-8", "\n"),
        (codecs.BOM_UTF8, "utf-8", "\r\n"),
        (codecs.BOM_UTF16_LE, "utf-16-le", "\r\n"),
        (codecs.BOM_UTF16_BE, "utf-16-be", "\n"),
        (b"", "cp1252", "\r"),
    ],
)
def test_only_the_status_changes_however_the_file_is_saved(before, after, mark, codec, newline):
    def saved(text):
        return mark + (text + BODY).replace("\n", newline).encode(codec)

    assert changed(saved(before)) == saved(after)


def test_mixed_line_endings_and_a_named_encoding_are_kept():
    text = "# Очередь\r\n\nStatus: {}\r\r\n## Context\nТекст"  # noqa: RUF001
    assert changed(text.format("Accepted").encode("cp1251"), "cp1251") == text.format(NEW).encode("cp1251")


def test_an_encoding_that_spells_a_character_in_two_ways_is_left_alone():
    with pytest.raises(Unsafe, match="other bytes"):
        changed(b"# Cron\n\nStatus: Accepted\n\n\x87\x90\n", "cp932")


@pytest.mark.parametrize("before", [None, b"read"])
def test_a_file_that_somebody_saves_in_the_meantime_is_kept(tmp_path, before):
    path = tmp_path / "0001-a.md"
    path.write_bytes(b"read")

    with pytest.raises(Conflict), staged([FileChange(path, b"ours", before)], lambda *_: None):
        path.write_bytes(b"theirs")

    assert [(one.name, one.read_bytes()) for one in tmp_path.iterdir()] == [("0001-a.md", b"theirs")]
