from datetime import date

import openpyxl
import pytest

from decisis.importers.sheets.sheet import read_sheet
from decisis.model.errors import Invalid
from decisis.model.records import Relation

LOG = "ID,Decision,Why,Date,Owner,Status,Supersedes,Cost\nD-1,Cron,Café,2023-01-09,Billing,Done,-,12\nD-2,Queue,,2024-06-23,,draft,1,\n"


@pytest.fixture
def read(tmp_path):
    def write_and_read(content, *mapping, name="log.csv", **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_sheet(tmp_path / name, mapping, **options)

    return write_and_read


def test_subjects_come_from_their_own_column_and_from_any_that_is_mapped(read):
    log = 'Title,Subjects,Customer\nRefund,"ticket:PAY-12, service:billing","Acme, Inc."\nWaive,prices,\n'

    reading = read(log, "Customer=subjects")

    refund, waiver = reading.records
    assert refund.fields["subjects"] == ["ticket:PAY-12", "service:billing", "customer:Acme, Inc."]
    assert ("subjects" in waiver.fields, waiver.metadata["Subjects"]) == (False, "prices")
    assert "kind:name" in str(reading.warnings)


def check_log(reading):
    cron, queue = reading.records
    assert cron.fields == {
        "label": "Cron",
        "content": "",
        "rationale": "Café",
        "participants": ["Billing"],
        "status": "COMPLETED",
    }
    assert (cron.metadata["Cost"], cron.date[:10], queue.date[:10]) == ("12", "2023-01-09", "2024-06-23")
    assert [(link.relation, link.target) for link in queue.links] == [(Relation.SUPERSEDES, cron)]
    assert reading.faults == []


@pytest.mark.parametrize(
    "content",
    [
        LOG,
        LOG.replace(",", "\t").encode("utf-16"),
        LOG.replace(",", ";").replace("\n", "\r\n").encode("cp1252"),
        "\ufeffsep=|\n" + LOG.replace(",", "|"),
        "Decisions\nAs of June, 2024\n\n" + LOG.replace("\n", "\n,,,\n") + "D-3\n,Total,,,,,,12",
        LOG.replace("2023-01-09", "1/9/23").replace("2024-06-23", "6/23/24"),
        LOG.replace("2023-01-09", "09.01.2023").replace("2024-06-23", "23.06.2024 14:30"),
        LOG.replace("2023-01-09", "44935").replace("2024-06-23", "23-Jun-24"),
        LOG.replace("ID,Decision,Why,Date,Owner", "Nr.,Entscheidung,Begründung,Datum,Verantwortlich"),
    ],
)
def test_a_log_is_read_however_it_was_saved(read, content):
    check_log(read(content))


@pytest.mark.parametrize("title", ["é", "£", "Ã la", "€5 “ok”"])
@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_a_short_file_keeps_its_text_and_only_an_assumed_encoding_warns(read, title, encoding):
    reading = read(f"Title\n{title}".encode(encoding))

    assert reading.records[0].fields["label"] == title
    assert ["Windows-1252" in warning for warning in reading.warnings] == ([True] if encoding == "cp1252" else [])


def test_a_named_encoding_is_used_unless_the_file_has_a_byte_order_mark(read):
    for saved_as in ("cp1251", "utf-16"):
        reading = read("Title\nЩит".encode(saved_as), encoding="cp1251")
        assert (reading.records[0].fields["label"], reading.warnings) == ("Щит", [])


@pytest.mark.parametrize(
    ("content", "encoding", "said"),
    [
        (b"Title\nCaf\xe9", "utf-8", "is not UTF-8 text: line 2 has the byte 0xE9. Save it as UTF-8, or .* --encoding"),
        ("Title\nCron".encode("utf-16-le"), None, "UTF-16 without a byte-order mark"),
        ("Title\nCron".encode("utf-16")[:-1], None, "is not UTF-16LE text: line 2"),
        (b"\xff\xfe", None, "it is empty"),
        (b"\xef\xbb\xbfTitle\nCaf\xe9", None, "is not UTF-8"),
        (b"Title\n\x81", None, "is not UTF-8"),
        (b"Title\nCron", "klingon", "klingon is no known encoding"),
    ],
)
def test_bytes_that_do_not_fit_their_encoding_are_refused(read, content, encoding, said):
    with pytest.raises(Invalid, match=said):
        read(content, encoding=encoding)


@pytest.mark.parametrize(
    ("written", "hour", "warns"),
    [
        ("3 May 2024 10:00 PST", 18, False),
        ("3 May 2024 10:00 (PST)", 18, False),
        ("Fri May 3 10:00:00 PDT 2024", 17, False),
        ("3. Mai 2024 10:00 Uhr CEST", 8, False),
        ("2024-05-03 10:00:00+02", 8, False),
        ("3 мая 2024 10:00 GMT+3", 7, False),
        ("10:00 May 3 2024", 10, False),
        ("3 mei 2024 10:00 met Anna", 10, False),
        ("3 May 2024 10:00 IST", 10, True),
        ("3 May 2024 10:00 Pacific Time", 10, True),
    ],
)
def test_a_time_zone_is_applied_or_warned_of(read, written, hour, warns):
    reading = read(f"Title,Date\nCron,{written}")

    assert reading.records[0].date == f"2024-05-03T{hour:02}:00:00+00:00"
    assert ["line 2: the time zone" in warning for warning in reading.warnings] == ([True] if warns else [])


@pytest.mark.parametrize(("name", "month"), [("Jänner", 1), ("févr.", 2), ("Mrz", 3), ("mrt", 3), ("ago", 8)])
def test_regional_and_abbreviated_month_names_are_read(read, name, month):
    assert read(f"Title,Date\nCron,15 {name} 2024").records[0].date.startswith(f"2024-{month:02}-15")


def test_a_workbook_is_read_from_the_sheet_that_holds_the_log(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["How to fill this in"])
    log = book.create_sheet("Log")
    log.append(["Decision log"])
    log.append(LOG.splitlines()[0].split(","))
    log.append([1, "Cron", "Café", date(2023, 1, 9), "Billing", "Done", None, 12.0])
    log.append([2, "Queue", None, date(2024, 6, 23), None, "draft", 1])
    log.merge_cells("E3:E4")
    book.save(tmp_path / "log.xlsx")

    check_log(reading := read_sheet(tmp_path / "log.xlsx"))
    assert reading.records[1].fields["participants"] == ["Billing"]
    with pytest.raises(Invalid, match="Its sheets are Sheet, Log"):
        read_sheet(tmp_path / "log.xlsx", sheet="Other")


def test_map_overrides_the_usual_names(read):
    reading = read("Title,Decision,Call,Notes,Status\nA,B,C,D,E", "call=title", "Notes=why", "Status=metadata")

    assert list(reading.columns.values()) == ["metadata", "decision", "title", "rationale", "metadata"]


def test_a_long_decision_is_kept_whole_and_options_and_outcomes_are_read(read):
    long = "word " * 200 + "end"

    first, second = read(f"Decision,Options,Outcome\n{long},,Took a week\nUse Redis,Redis; Kafka,Failed").records

    assert (first.fields["content"], first.outcome, first.outcome_notes) == (long, "UNKNOWN", "Took a week")
    assert (second.options, second.outcome) == ({"Redis": True, "Kafka": False}, "FAILED")


def test_a_dangling_link_and_a_row_without_a_title_are_warnings_with_their_lines(read):
    reading = read('Title,Why,Supersedes\nA,"two\nlines",\nB,,Z\n,Lost,')

    assert [warning.partition(", ")[2] for warning in reading.warnings] == [
        "line 5: skipped, because the row names no decision.",
        "line 4: it names 'Z', which is no other row here.",
    ]


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("Title,Date\nA,2024-01-02\nB,03/04/2024", "--date-order dmy or --date-order mdy"),
        ("Title,Date\nA,13/01/2024\nB,03/04/2024\nC,01/13/2024", "the day or the month first"),
        ("Title,Date\nA,\nB,2024-02-30", "is not a date"),
        ("ID,Title\n1,A\n1,B", "on line 2 too"),
        ("Title,Why\nA,x\nB,cheap, fast", "more cells than the header"),
    ],
)
def test_a_faulty_row_is_named(read, content, said):
    [fault] = read(content).faults

    assert (fault.line, said in fault.message) == (3, True), fault.message


@pytest.mark.parametrize(
    ("content", "mapping", "name", "said"),
    [
        ("Call,Cost\nA,1", [], "log.csv", "COLUMN=title.*Call, Cost"),
        ("Title\nA", ["Typo=why"], "log.csv", "not a column"),
        ("Title\nA", ["Title=colour"], "log.csv", "The fields are"),
        ('Title,Why\nA,"open\nB,x', [], "log.csv", "line 2: a quoted cell"),
        ("", [], "log.csv", "it is empty"),
        ("Title\nA", [], "log.xlsx", "not an xlsx workbook"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(read, content, mapping, name, said):
    with pytest.raises(Invalid, match=said):
        read(content, *mapping, name=name)


def test_a_column_that_says_why_not_gives_the_rejected_options_their_reasons(read):
    rows = 'A,Kafka,Heavy\nB,"Kafka, Mail",Mail: slow\nC,"Kafka, Mail",Both are dear\n'

    records = read("Decision,Alternatives,Why not?\n" + rows).records

    assert [record.reasons for record in records] == [{"Kafka": "Heavy"}, {"Mail": "slow"}, {}]


@pytest.mark.parametrize(
    ("options", "chosen"),
    [
        ("(a) oak (b) cork (c) resin, poured", "(b) cork"),
        ("A) oak; B) cork; C) resin, poured", "B"),
        ("1. oak 2. cork or 3. resin, poured", "Cork"),
        ("Option A: oak\nOption B: cork\nOption C: resin, poured", "Option B"),
    ],
)
def test_lettered_options_in_one_cell_are_told_apart(tmp_path, options, chosen):
    (tmp_path / "log.csv").write_text(f'Title,Options,Chosen\nFloor,"{options}",{chosen}\n')

    [record] = read_sheet(tmp_path / "log.csv").records

    assert record.options == {"cork": True, "oak": False, "resin, poured": False}


def test_a_workbook_keeps_its_links_and_says_which_cells_it_cannot_read(tmp_path):
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.append(["Title", "Status", "Why", "Context", "Ticket"])
    sheet.append(["Cron", "=Other!A1", "#REF!", "One_x000A_two", '=HYPERLINK("https://example.org/7","T-7")'])
    sheet.append(["Queue", "Accepted", "The test"])
    sheet["C3"].hyperlink = "https://example.org/test"
    sheet["XFD1000000"].number_format = "0.00"
    book.save(tmp_path / "log.xlsx")

    reading = read_sheet(tmp_path / "log.xlsx")

    cron, queue = reading.records
    assert cron.fields == {"label": "Cron", "content": "", "context": "One\ntwo", "status": "PROPOSED"}
    assert (cron.metadata["Ticket"], cron.metadata["Ticket (link)"]) == ("T-7", "https://example.org/7")
    assert queue.fields["rationale"] == "[The test](<https://example.org/test>)"
    formula, error = reading.warnings
    assert "line 2: the cell under Status is a formula with no saved value" in formula
    assert "line 2: the cell under Why holds the error #REF!" in error


def test_an_option_that_may_have_been_chosen_is_not_rejected(tmp_path):
    rows = ["Greenhouse,heat pump", "Shed,the compressor", "Barn,"]
    lines = [f"{row},Burn pellets; Use an electric heat pump" for row in rows]
    (tmp_path / "log.csv").write_text("\n".join(["Title,Chosen,Options", *lines]))

    reading = read_sheet(tmp_path / "log.csv")

    assert [record.options for record in reading.records] == [{"Use an electric heat pump": True, "Burn pellets": False}, {"the compressor": True}, {}]  # fmt: skip
    assert (len(reading.warnings), reading.records[2].metadata["Options"]) == (2, "Burn pellets; Use an electric heat pump")  # fmt: skip
