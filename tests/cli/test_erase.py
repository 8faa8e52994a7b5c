import json

from typer.testing import CliRunner

from decisis.cli import app


def test_a_string_is_read_from_stdin_and_the_file_that_has_it_is_named(user, own, tmp_path):
    address, record = f"{own[::-1]}@example.org", tmp_path / "0001-refund.md"
    record.write_text(f"# 1. Refund\n\n## Status\n\nAccepted\n\n## Decision\n\nWe refund {address}.\n")
    user.text("import", tmp_path)

    def erase(*flags):
        return CliRunner().invoke(app, ["erase", "--text", "-", *flags], f"\ufeff{address}\r\n", user.env)

    asked = erase()
    assert asked.exit_code == 1 and "Add --yes" in asked.stderr and address in user.text("find", "refund", "--json")
    done = erase("--yes")
    assert "out of 1 node" in done.stdout and record.name in done.stdout
    assert address not in asked.output + done.output + user.error("erase", "--text", address)

    record.write_text(f"{record.read_text()}\nAnd we write to {address}.\n")
    user.text("import", tmp_path)
    found = user.text("find", "refund", "--json")
    assert "write to [REDACTED:erased]" in found and address not in found


def test_an_import_skips_what_is_about_an_erased_subject(user, own, tmp_path):
    subject, sheet, lines = f"customer:{own}", tmp_path / "refunds.csv", tmp_path / "refunds.jsonl"
    sheet.write_text(f"title,subjects\nRefund the boots,{subject}\nClose on Sundays,\n")
    user.text("import", sheet)

    assert "Add --yes to delete 1 node" in user.error("erase", "--subject", subject)
    assert [node["label"] for node in user.json("erase", "--subject", subject, "--yes")["deleted"]] == [
        "Refund the boots"
    ]

    sheet.write_text(f"{sheet.read_text()}Replace a hat,{subject}\nOpen at nine,\n")
    lines.write_text(json.dumps({"label": "Waive the fee", "subjects": [subject]}))
    assert "Imported 1 decision " in user.text("import", sheet)
    assert "Imported 0 decisions" in user.text("import", lines)
    assert user.json("erase", "--subject", subject, "--yes")["deleted"] == []


def test_a_subjects_plan_names_what_goes_and_what_is_shared(user, own):
    user.text("log", "Refund her", "--subject", f"customer:{own}")
    user.text("log", "One parcel for two", "--subject", f"customer:{own}", "--subject", "customer:bob")

    lines = user.text("erase", "--subject", f"Customer:{own}", "--yes").splitlines()

    assert [(line.split()[0], line.split(maxsplit=3)[3]) for line in lines[:2]] == [
        ("delete", "Refund her"),
        ("unlink", "One parcel for two"),
    ]
    assert "erased" in user.error("log", "Again", "--subject", f"customer:{own}")
