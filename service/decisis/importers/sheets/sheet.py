"""Reads a decision log from a spreadsheet, one decision on each row."""

import re
import textwrap
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from decisis.importers import WORKBOOKS
from decisis.importers.common.choice import UNCLEAR, Options
from decisis.importers.common.dates import Dates, is_date
from decisis.importers.common.enumerations import enumerated
from decisis.importers.common.paths import place_paths
from decisis.importers.common.records import Link, Reading, Record, collection_name
from decisis.importers.common.status import read_status
from decisis.importers.sheets.columns import Columns
from decisis.importers.sheets.tables import TOP_ROWS, Row, read_separated
from decisis.model.errors import Invalid
from decisis.model.limits import LABEL_LENGTH
from decisis.model.records import Relation
from decisis.model.text import option_from
from decisis.model.vocabulary import AUTHOR, PARTLY, fold, part_named, spellings, split_list

_RESULTS = spellings(
    SUCCESSFUL="successful, success, succeeded, worked, good, erfolgreich, réussi, éxito, sucesso, 成功, успех",
    PARTIAL="partial, mixed, partly, partial success, partially successful, teilweise",
    FAILED="failed, failure, unsuccessful, bad, gescheitert, échec, fracaso, 失敗, 失败, провал",
    PENDING="pending, open, tbd, too early, offen",
    UNKNOWN="unknown",
)
_RELATIONS = {"supersedes": Relation.SUPERSEDES, "supersededBy": Relation.SUPERSEDED_BY, "links": Relation.CITES}
_NOTHING = re.compile(r"[\W_]*|#?n/?a|n\.a\.|none|null|nan", re.IGNORECASE)
_WHY_NOT = re.compile(r"why not|(?:why|reasons?(?: for)?) reject(?:ed|ion)|rejection reasons?|rejected because")
_TOTAL = re.compile(r"(grand |sub)?total\b\W*(\d.*)?|summe|gesamt", re.IGNORECASE)

Cells = dict[str, str]


def read_sheet(
    path: Path,
    mapping: Sequence[str] = (),
    date_order: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
) -> Reading:
    reading, columns = Reading(str(path)), Columns(mapping)
    collection = f"{collection_name(path.parent)}/{path.stem}"
    if path.suffix.lower() in WORKBOOKS:
        from decisis.importers.sheets.workbook import read_workbook

        sheet, rows = _choose_sheet(reading, read_workbook(path), columns, sheet)
        collection += f"/{sheet}"
    else:
        rows = read_separated(path, encoding, columns.score, reading.warnings)
    _read_rows(reading, Record(str(path), 1, collection, metadata={"source": path.name}), rows, columns, date_order)
    return reading


def read_table(reading: Reading, file: Record, rows: list[Row], collection: str, date_order: str | None) -> None:
    """Adds the decisions of a table in a page, such as DECISIONS.md."""
    table = Reading(file.file, faults=reading.faults, warnings=reading.warnings)
    like = Record(file.file, 1, collection, metadata=file.metadata)
    _read_rows(table, like, rows, Columns(()), date_order)
    reading.records += table.records


def _read_rows(reading: Reading, like: Record, rows: list[Row], columns: Columns, date_order: str | None) -> None:
    path = like.file
    rows = [row for row in rows if any(row.cells) or row.unreadable]
    if not rows:
        raise Invalid(f"{path} holds no decisions: it is empty.")

    header = _header(rows, columns)
    names = _names(header)
    reading.columns = dict(zip(names, columns.of(names), strict=True))
    read: list[tuple[Record, Cells]] = []
    for row in rows[rows.index(header) + 1 :]:
        record = Record(path, row.line, like.collection, metadata=dict(like.metadata))
        if row.cells == header.cells:
            continue
        if any(row.cells[len(header.cells) :]):
            reading.refuse(record, "The row has more cells than the header. Put a cell with a separator in quotes.")
        elif cells := _cells(reading, record, _texts(reading, record, names, row)):
            _fill(reading, record, cells)
            if any(reading.columns[names[index]] == "status" for index in row.unreadable if index < len(names)):
                record.fields["status"] = "PROPOSED"
            read.append((record, cells))
    if not read and not reading.faults:
        raise Invalid(f"{path} holds no decisions: no row below the header on line {header.line} has a title.")

    _set_dates(reading, read, date_order)
    _name_rows(reading, read)
    _link_rows(reading, read)


def _texts(reading: Reading, record: Record, names: list[str], row: Row) -> Cells:
    """Returns the row's cells by column. A link stays with its words in running text, and is metadata elsewhere."""
    texts = dict(zip(names, row.cells, strict=False))
    for index, name in enumerate(names):
        field = reading.columns[name]
        if index in row.unreadable:
            effect = "the record counts as proposed" if field == "status" else "it is read as empty"
            reading.warn(record, f"the cell under {name} {row.unreadable[index]}, so {effect}")
        if (address := row.links.get(index)) and address != texts[name]:
            if (
                field in ("decision", "context", "rationale", "consequences", "outcomeNotes")
                and "\n" not in texts[name]
            ):
                texts[name] = f"[{texts[name] or address}](<{address}>)"
            else:
                record.metadata[f"{name} (link)"] = address
    return texts


def _header(rows: list[Row], columns: Columns) -> Row:
    """Finds the header row. A title above it may name a field too, but fills fewer cells."""
    return max(rows[:TOP_ROWS], key=lambda row: (columns.score(row.cells), min(2, sum(map(bool, row.cells)))))


def _choose_sheet(
    reading: Reading, sheets: dict[str, list[Row]], columns: Columns, named: str | None
) -> tuple[str, list[Row]]:
    if named is not None and named not in sheets:
        raise Invalid(f"{reading.name} has no sheet {named!r}. Its sheets are {', '.join(sheets)}.")
    if named is None:
        scores = {
            name: max((columns.score(row.cells) for row in rows[:TOP_ROWS]), default=0) for name, rows in sheets.items()
        }
        named = max(scores, key=lambda name: scores[name], default="")
        if others := [name for name, score in scores.items() if name != named and score > 1]:
            reading.warnings.append(
                f"{reading.name}: only the sheet {named} is read. For {', '.join(others)}, give --sheet."
            )
    return named, sheets.get(named, [])


def _names(header: Row) -> list[str]:
    """Each column gets a name of its own."""
    names: list[str] = []
    for number, cell in enumerate(header.cells, 1):
        name = " ".join(cell.split()) or f"Column {number}"
        names.append(f"{name} ({number})" if name in names else name)
    return names


def _cells(reading: Reading, record: Record, row: Cells) -> Cells | None:
    """Returns the row's cells by field, or None if the row is not a decision."""
    cells: Cells = {}
    for name, text in row.items():
        field = reading.columns[name]
        if not text or (field not in ("title", "metadata") and _NOTHING.fullmatch(text)):
            continue
        if AUTHOR.fullmatch(fold(name)) and field == "participants":
            record.author = next(iter(split_list(text)), None)
        if field == "subjects":
            text = "\n".join(_subjects(reading, record, name, text))
        cells[field] = f"{cells[field]}\n{text}" if field in cells else text
        if field in ("participants", "tags") and text != cells[field]:
            cells[field] = "\n".join(item for line in cells[field].split("\n") for item in split_list(line))
        # What a link names may not be found, and what is listed as files may be no paths, so the words are kept too.
        if field in ("metadata", "paths") or field in _RELATIONS:
            record.metadata[f"{name} (column)" if name in ("source", "status", "date", "id", "import") else name] = text
    if "title" not in cells and "decision" in cells:
        cells["title"] = cells.pop("decision")
    if "title" not in cells or (_TOTAL.fullmatch(cells["title"]) and "date" not in cells):
        # Rows that are only numbered are a template's spare ones.
        if cells.keys() - {"id"} or not cells.get("id", "0")[-1].isdigit():
            reading.warn(record, "skipped, because the row names no decision")
        return None
    return cells


def _subjects(reading: Reading, record: Record, column: str, text: str) -> list[str]:
    """In a column such as Customer, the cell has only the name, and the heading is the kind."""
    if fold(column) not in ("subject", "subjects"):
        names = filter(None, map(str.strip, re.split("[;\n]", text)))
        return [name if ":" in name else f"{column.lower()}:{name}" for name in names]
    if all(re.fullmatch(r"[^:]+:.+", name) for name in split_list(text)):
        return split_list(text)
    reading.warn(record, "its subjects are not all kind:name, such as customer:acme, so they are kept as metadata")
    record.metadata[column] = text
    return []


def _fill(reading: Reading, record: Record, cells: Cells) -> None:
    title, texts = " ".join(cells["title"].split()), [cells.get("decision")]
    if len(title) > LABEL_LENGTH:
        reading.warn(
            record, f"the title has over {LABEL_LENGTH} characters: it is shortened, and kept whole as content"
        )
        title, texts = textwrap.wrap(title, 119)[0] + "…", [cells["title"], *texts]
    if "consequences" in cells:
        texts.append(f"## Consequences\n\n{cells['consequences']}")
    record.fields = {"label": title, "content": "\n\n".join(filter(None, texts))}
    record.fields |= {name: cells[name] for name in ("context", "rationale") if name in cells}
    record.fields |= {name: " ".join(cells[name].split()) for name in ("domain", "approvedBy") if name in cells}
    record.fields |= {name: split_list(cells[name]) for name in ("participants", "tags") if name in cells}
    record.fields |= {"subjects": names} if (names := split_list(cells.get("subjects", "") + ";")) else {}
    record.metadata |= {name: cells[name] for name in ("id", "date") if name in cells}
    place_paths(reading, record, cells.get("paths", "").splitlines(), line=record.line)
    reading.set_status(record, " ".join(cells.get("status", "").split()), record.line)

    _place_options(reading, record, cells)
    for name, text in record.metadata.items():
        if _WHY_NOT.fullmatch(fold(name)):
            record.reasons |= _reasons(text, record.rejected)

    result = _RESULTS.get(fold(cells.get("outcome", "")))
    record.outcome = result or "UNKNOWN"
    notes = [None if result else cells.get("outcome"), cells.get("outcomeNotes")]
    record.outcome_notes = "\n\n".join(filter(None, notes)) or None


def _place_options(reading: Reading, record: Record, cells: Cells) -> None:
    lettered, named = enumerated(cell := cells.get("alternatives", "")), cells.get("chosen", "")
    named = lettered.get(fold(named).removeprefix("option "), named)
    record.chosen = named or None
    if names := list(lettered.values()) or split_list(cell):
        column = next(name for name, field in reading.columns.items() if field == "alternatives")
        options = Options(names, column if part_named(column) else "Alternatives", is_list=True)
        chosen, record.rejected = options.choose(named, [cells["title"], cells.get("decision", "")], "", {})
        record.chosen = chosen or record.chosen
        if left := [name for name in names if name not in record.options]:
            record.metadata[column] = cell
            reading.warn(record, f"{UNCLEAR}: {', '.join(map(repr, left))[:500]}")


def _reasons(cell: str, rejected: list[str]) -> dict[str, str]:
    """A line such as `Kafka: too much to run` is about that option. Any other text can only be about a single one."""
    lines = [option_from(line) for line in cell.splitlines()]
    stated = {fold(line["label"]): line.get("rationale") for line in lines}
    reasons = {option: reason for option in rejected if (reason := stated.get(fold(option)))}
    return {rejected[0]: cell} if len(rejected) == 1 and not reasons else reasons


def _set_dates(reading: Reading, read: list[tuple[Record, Cells]], order: str | None) -> None:
    dated = [
        (record, name, cells[name]) for record, cells in read for name in ("date", "revisitAfter") if name in cells
    ]
    # A column such as When may hold milestones.
    days = [(record, text) for record, name, text in dated if name == "date"]
    others = [record for record, text in days if text[0].isalpha() and not is_date(text)]
    if len(others) * 2 > len(days):
        column = next(name for name, field in reading.columns.items() if field == "date")
        reading.warn(others[0], f"most cells under {column} are not dates, so those are kept as metadata only")
        for record in others:
            record.metadata[column] = record.metadata.pop("date")
        dated = [(record, name, text) for record, name, text in dated if name != "date" or name in record.metadata]
    dates = Dates((text for *_, text in dated), order)
    for record, name, text in dated:
        try:
            moment = dates.read(text, partial(reading.warn, record))
            if name == "date":
                record.date = moment
            else:
                record.fields[name] = moment
        except ValueError as error:
            if re.search(r"\d", text):
                reading.refuse(record, str(error))
            else:
                record.metadata[name] = text
                reading.warn(record, f"{text[:60]!r} is not a date, and is kept as metadata only")


def _name_rows(reading: Reading, read: list[tuple[Record, Cells]]) -> None:
    """A row is identified by its id, or else by its title, together with its date if the title is repeated."""
    titles = Counter(fold(record.label) for record, _ in read)
    first: dict[str, tuple[Record, Cells]] = {}
    for record, cells in read:
        title = fold(record.label)
        record.number = cells.get("id")
        record.name = record.number or (title if title and titles[title] == 1 else f"{title} {record.date or ''}")
        other, other_cells = first.setdefault(record.name, (record, cells))
        if other is record:
            reading.records.append(record)
        elif other_cells == cells:
            reading.warn(record, f"skipped, because it repeats line {other.line}")
        elif record.number:
            reading.refuse(record, f"The id {record.number} is on line {other.line} too. Change one.")
        else:
            reading.refuse(record, f"Line {other.line} has the same title and date. Change one, or add an ID column.")


def _link_rows(reading: Reading, read: list[tuple[Record, Cells]]) -> None:
    known: dict[str, set[Record]] = defaultdict(set)
    for record in reading.records:
        known[_reference(record.label)].add(record)
        if record.number:
            known[_reference(record.number)].add(record)
    # D-007 may be called 7, unless another row is.
    for record in reading.records:
        short = _reference(record.number or "").rpartition(" ")[2]
        if short.isdigit() and not any(_reference(other.number or "") == short for other in known[short]):
            known[short].add(record)

    for record, cells in read:
        said = [(relation, cells[name]) for name, relation in _RELATIONS.items() if name in cells]
        if replaced := re.match(r"(.*\b(?:super[sc]eded|replaced)) by (.+)", cells.get("status", ""), re.IGNORECASE):
            # As in "Accepted, then superseded by 7", and unlike "Not superseded by 7".
            last = re.split(r"[,;(]\s*(?:then |now |later )?|\. ", replaced[1])[-1]
            is_whole = record.status != "PROPOSED" and read_status(last).status == "SUPERSEDED"
            is_whole = is_whole and not PARTLY.search(fold(replaced[1]))
            said.append((Relation.SUPERSEDED_BY if is_whole else Relation.INFORMS, replaced[2].rstrip(".")))
        for relation, text in said:
            for name in [text] if known.get(_reference(text)) else split_list(text.replace(" and ", ",")):
                _link(reading, record, relation, name, known)


def _link(reading: Reading, record: Record, relation: Relation, name: str, known: dict[str, set[Record]]) -> None:
    if not known.get(_reference(name)) and PARTLY.search(fold(name)):
        name = PARTLY.sub("", fold(name))
        relation = Relation.INFORMS if relation is Relation.SUPERSEDED_BY else Relation.CITES
    found = known.get(_reference(name), set()) - {record}
    if len(found) == 1:
        record.links.append(Link(relation, found.pop(), record.line))
    elif "://" not in name:
        reading.warn(
            record, f"it names {name[:60]!r}, which is {'more than one row' if found else 'no other row'} here"
        )


def _reference(text: str) -> str:
    """Normalises a reference, so that D-007 equals d7, and 7 equals 7.0."""
    words = re.findall(r"\d+|[^\d ]+", fold(re.sub(r"^(\d+)\.0$", r"\1", text)))
    return " ".join(word.lstrip("0") or "0" for word in words)
