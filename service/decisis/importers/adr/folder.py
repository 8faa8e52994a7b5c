"""Reads a folder of architecture decision records, or one of them, and resolves their links."""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from urllib.parse import unquote

from decisis.importers import PAGES
from decisis.importers.adr.additions import FOLDER, Collector
from decisis.importers.adr.dating import set_dates
from decisis.importers.adr.files import Listing, is_hidden, read_page, walk
from decisis.importers.adr.links import Mention, as_link
from decisis.importers.adr.log import Part, is_index, is_log_name, parts_of, table_of
from decisis.importers.adr.markdown import Page, words_of
from decisis.importers.adr.other_pages import HOUSEKEEPING, INDEX, is_template_name
from decisis.importers.adr.record import Adr, Setting, read_adr
from decisis.importers.adr.titles import number_in
from decisis.importers.adr.written import read_written, written_id
from decisis.importers.common.records import Link, Reading, Record, collection_name
from decisis.importers.sheets.sheet import read_table
from decisis.model.errors import Invalid, Refusal, TooLarge
from decisis.model.records import Relation
from decisis.model.vocabulary import fold

_NO_PAGE = "not Markdown, reStructuredText or AsciiDoc"
_SUPERSESSIONS = (Relation.SUPERSEDES, Relation.SUPERSEDED_BY)


def read_adrs(
    path: Path, date_order: str | None = None, encoding: str | None = None, planned: Mapping[Path, bytes] | None = None
) -> Reading:
    """With `planned`, it reads as if those files held those bytes, and the folder may be empty or missing."""
    reading = Reading(str(path))
    is_folder = path.is_dir() or (planned is not None and not path.exists())
    folder = path if is_folder else path.parent
    reader = _Reader(reading, folder, None if is_folder else path, date_order, encoding, planned or {})
    if is_folder:
        reading.folder = _printable(collection_name(folder))
        files = {*walk(folder), *(file for file in planned or () if file.suffix.lower() in PAGES)}
        for file in reader.additions.other_files(sorted(files)):
            reader.read(file)
    else:
        reader.read(path)
        reader.additions.other_files(sorted({*walk(folder / FOLDER), *(planned or ())}))
        # A single record's neighbours are read for its links. The records of a log link to each other.
        for file in reader.listing(folder).pages if _normal(path) in reader.by_file else ():
            if file != path:
                reader.read(file)

    reading.records += [adr.record for adr in reader.adrs]
    if planned is None and not any(record.is_asked_for for record in reading.records):
        found = "".join(f" Skipped {name}: {why}." for name, why in reading.skipped_files.items() if why != _NO_PAGE)
        raise Invalid(f"{path} holds no decision records. Name their folder, such as docs/adr.{found}")
    set_dates(reading, folder, [adr.dating for adr in reader.adrs], date_order)
    reader.additions.hand_out(is_whole=is_folder)
    _Links(reading, _normal(folder), reader.adrs, reader.by_file).resolve()
    return reading


@dataclass
class _Reader:
    reading: Reading
    folder: Path
    only: Path | None
    order: str | None
    encoding: str | None
    planned: Mapping[Path, bytes]

    def __post_init__(self) -> None:
        self.listing = cache(lambda folder: Listing(folder, self.encoding, self.planned))
        self.additions = Collector(self.reading, self.encoding, self.planned)
        self.adrs: list[Adr] = []
        self.by_file: dict[Path, Record] = {}
        """The records that have a file, or a folder, to themselves."""

    def read(self, file: Path) -> None:
        record = Record(str(file), 1, is_asked_for=self.only in (None, file))
        record.metadata["source"] = source = _printable(file.relative_to(self.folder).as_posix())
        try:
            reason = self._read(record, file)
        except Refusal as refusal:
            if record.is_asked_for and (self.only or not isinstance(refusal, TooLarge)):
                raise
            reason = "too long: the file is larger than 4 MiB"
        if reason:
            self._skip(record, source, reason)

    def _skip(self, record: Record, name: str, reason: str) -> None:
        if record.is_asked_for:
            self.reading.skipped_files[name] = reason
        if reason.startswith("too long"):
            self.reading.warn(record, f"skipped, because it is {reason}. Split it")

    def _read(self, record: Record, file: Path) -> str | None:
        """Returns the reason if the file is skipped."""
        if file != self.only and is_hidden(file.name):
            return "hidden, or installed"
        if file.is_symlink() or (file.exists() and not file.is_file()):
            return "a link, or no ordinary file"
        if file.suffix.lower() not in PAGES:
            is_read = file in self.listing(file.parent).sidecars.values()
            return None if is_read else _NO_PAGE
        if HOUSEKEEPING.fullmatch(file.stem):
            return "a page about the project"
        named, listing = _normal(file), self.listing(file.parent)
        inner = [*reversed(file.relative_to(self.folder).parts[:-1])]
        above = [self.listing(self.folder / parent) for parent in file.relative_to(self.folder).parents]
        if (whole := next((one.main for one in above if one.main), file)) != file and file not in listing.sidecars:
            return f"a part of the proposal in {whole.parent.name or whole.name}"
        is_index_page, needs_status = bool(INDEX.fullmatch(file.stem)), False
        if is_index_page and listing.main != file:
            needs_status = not re.match(r"(adr.?)?\d{3,}[-_][^\W\d]", named.parent.name, re.IGNORECASE)
            has_folder = inner and (listing.pages == [file] or number_in(named.parent.name))
            if needs_status and not (self.only == file or has_folder):
                return "an index page"
        if is_index_page or listing.main == file:
            named = named.parent.with_name(f"{named.parent.name}.md")  # A record with a folder of its own.
        if is_template_name(named.stem, inner):
            return "a template"

        record.collection, record.name = _printable(collection_name(named.parent)), _printable(named.stem)
        record.number = number_in(record.name)
        warnings = self.reading.warnings if record.is_asked_for else []
        page = read_page(file, listing.sidecars.get(file), self.encoding, warnings, self.planned)
        folders = [*inner, _normal(self.folder).name, named.parent.name]
        setting = Setting(record.name, folders, needs_status=needs_status)
        if written_id(page.lines):
            return self._read_record(record, file, page, setting)
        parts, others = parts_of(page, record.name) if not needs_status or self.only == file else ([], [])
        if is_log_name(record.name) and is_index(page, parts):
            return "an index page"
        rows = table_of(page, parts) if is_log_name(record.name) else []
        if rows and record.is_asked_for:
            read_table(self.reading, record, rows, f"{record.collection}/{file.name}", self.order)
        if rows and not any(part.is_marked for part in parts):
            return None
        for heading in others if parts else ():
            if not any(heading.start < row.line <= page.end_of(heading) for row in rows):
                self._skip(record, f"{record.metadata['source']}, {words_of(heading.text)}", "no id, date or status")
        self._read_parts(record, file, parts, setting)
        return None if parts else self._read_record(record, file, page, setting)

    def _read_record(self, record: Record, file: Path, page: Page, setting: Setting) -> str | None:
        read = read_written if written_id(page.lines) else read_adr
        page = self.additions.without_additions(record, page, is_written=read is read_written)
        if isinstance(adr := read(self.reading, record, page, setting), str):
            return adr
        self.adrs.append(adr)
        self.by_file[_normal(file)] = record
        if record.name == _printable(_normal(file).parent.name):
            self.by_file[_normal(file).parent] = record
        return None

    def _read_parts(self, whole: Record, file: Path, parts: list[Part], setting: Setting) -> None:
        for part in parts:
            origin, number = part.page.origins[0], part.title.number
            record = Record(whole.file, origin.line, f"{whole.collection}/{_printable(file.name)}", part.name, number)
            record.metadata, record.is_asked_for = dict(whole.metadata), whole.is_asked_for
            adr = read_adr(self.reading, record, part.page, Setting(setting.stem, part.groups, part.title))
            if isinstance(adr, str):
                self._skip(record, f"{whole.metadata['source']}, line {origin.line}", adr)
            else:
                adr.dating.heading = origin
                self.adrs.append(adr)


def _normal(path: Path) -> Path:
    return Path(os.path.normpath(path.absolute()))


def _printable(name: str) -> str:
    """macOS and Linux spell accents in file names differently, and a name need not be text at all."""
    return unicodedata.normalize("NFC", name.encode(errors="replace").decode())


class _Links:
    def __init__(self, reading: Reading, folder: Path, adrs: list[Adr], by_file: dict[Path, Record]) -> None:
        self._reading, self._folder, self._adrs, self._by_file = reading, folder, adrs, by_file
        self._numbered: dict[int, list[Record]] = defaultdict(list)
        self._named: dict[str, list[Record]] = defaultdict(list)
        logs = {adr.record.collection for adr in adrs}  # A log's sections may name the rows of its table.
        for record in (record for record in reading.records if record.collection in logs):
            self._named[record.name.lower()].append(record)
            if number := re.fullmatch(r"\D*(\d{1,9})", record.number or ""):
                self._numbered[int(number[1])].append(record)

    def resolve(self) -> None:
        found = [
            (adr.record, mention, target)
            for adr in self._adrs
            for mention in adr.mentions
            if (target := (self._by_number if mention.number else self._by_address)(adr.record, mention))
            and target is not adr.record
        ]
        stated = {frozenset((record, target)) for record, mention, target in found if _is_sure(mention, target)}
        for record, mention, target in found:
            old = target if mention.relation is Relation.SUPERSEDES else record
            is_confirmed = old.status == "SUPERSEDED" or frozenset((record, target)) in stated
            if mention.relation in _SUPERSESSIONS and not is_confirmed:
                self._warn(record, mention, f"{old.name} may not be wholly superseded, so it stands. Set its status")
                mention = as_link(mention)
            record.links.append(Link(mention.relation, target, mention.line))

    def _warn(self, record: Record, mention: Mention, message: str) -> None:
        self._reading.warn(record, message, mention.line, mention.file)

    def _by_number(self, record: Record, mention: Mention) -> Record | None:
        found = self._numbered[int(mention.number or 0)]
        found = [other for other in found if other.collection == record.collection] or found
        if len(found) == 1:
            return found[0]
        if record not in found and not mention.is_loose:
            problem = "several records have that number" if found else "no record here has that number"
            self._warn(record, mention, f"it names record {mention.number}, but {problem}")
        return None

    def _by_anchor(self, record: Record, mention: Mention) -> Record | None:
        """Finds another record of the same file by its heading."""
        anchor = fold(unquote(mention.address or ""))
        others = (adr.record for adr in self._adrs if adr.record.file == record.file)
        found = [other for other in others if f" {anchor}".endswith(f" {fold(other.label)}")]
        return found[0] if len(found) == 1 else None

    def _by_address(self, record: Record, mention: Mention) -> Record | None:
        address = unquote(re.split("[#?]", mention.address or "")[0]).replace("\\", "/").replace("\0", "")
        if not address:
            return self._by_anchor(record, mention) if mention.relation in _SUPERSESSIONS else None
        file = _normal(Path(record.file))
        is_remote = bool(re.match(r"[a-zA-Z][\w+.-]*:|//", address))
        target = _normal(file.parent / address)
        if not is_remote and target in self._by_file:
            return self._by_file[target]
        # A site's own links have no suffix or another, and may begin at its root.
        named = target.parent if INDEX.fullmatch(target.stem) else target
        name = re.sub(r"\.(md|markdown|mdx|rst|adoc|html)$", "", _printable(named.name), flags=re.IGNORECASE)
        found = self._named[name.lower()]
        exists = not is_remote and os.path.isfile(target)  # noqa: PTH113 (it takes a name of any length)
        if len(found) == 1 and not exists and (not is_remote or _is_same_place(named, found[0])):
            return found[0]
        is_page = not is_remote and target.suffix.lower() in PAGES
        if mention.relation in _SUPERSESSIONS or (
            is_page and not exists and (target.is_relative_to(self._folder) or number_in(name))
        ):
            self._warn(record, mention, f"the link to {address[:200]} leads to no record here")
        return None


def _is_sure(mention: Mention, target: Record) -> bool:
    remark = set(re.findall(r"[^\W\d]{3,}|\b[a-z]\d+", fold(mention.remark))) - {
        "fully",
        "entirely",
        "full",
        "see",
        "below",
    }
    is_title = len(remark & set(fold(f"{target.label} {target.status}").split())) * 2 >= len(remark)
    is_whole = is_title or mention.relation is Relation.SUPERSEDED_BY
    return mention.relation in _SUPERSESSIONS and not mention.is_prose and is_whole


def _is_same_place(address: Path, record: Record) -> bool:
    """A link to the repository on the web ends in the record's folder and name."""
    return address.parent.name in [folder.name for folder in _normal(Path(record.file)).parents[:2]]
