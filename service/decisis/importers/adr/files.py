"""Finds the files of a folder of records, and reads each as a page of Markdown, with its sidecar in front."""

import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from decisis.importers import ASCIIDOC, PAGES, RST
from decisis.importers.adr.markdown import Origin, Page
from decisis.importers.adr.titles import number_in
from decisis.importers.common.text import read_lines
from decisis.model.errors import Invalid, Refusal

FILE_BYTES = 4 * 2**20
_SIDECAR_BYTES = 2**16
_YAML = (".yaml", ".yml")
_NO_KEY = ("---", "...", "%YAML", "```")
_MAIN_PAGES = ("readme", "index", "_index", "proposal", "rfc", "design")


def walk(folder: Path) -> Iterator[Path]:
    """Yields the files, and the folders that it does not enter."""

    def refuse(error: OSError) -> None:
        raise Invalid(f"{error.filename} cannot be read: {error.strerror}. Check its permissions.")

    for parent, folders, names in os.walk(folder, onerror=refuse) if folder.exists() else ():
        closed = {name for name in folders if is_hidden(name) or Path(parent, name).is_symlink()}
        folders[:] = [name for name in folders if name not in closed]
        names = [name for name in names if not is_hidden(name) or name.lower().endswith(PAGES)]
        yield from (Path(parent, name) for name in (*names, *closed - {".git"}))


def is_hidden(name: str) -> bool:
    return name.startswith(".") or name == "node_modules"


class Listing:
    """The pages of one folder, and the YAML files that hold their metadata."""

    def __init__(self, folder: Path, encoding: str | None, planned: Mapping[Path, bytes]) -> None:
        found = {*(folder.iterdir() if folder.exists() else ()), *(file for file in planned if file.parent == folder)}
        files = sorted(file for file in found if not file.name.startswith(".") and not file.is_symlink())
        self.pages = [file for file in files if file.suffix.lower() in PAGES]
        self.main: Path | None = None
        """The page that the whole folder is about, if a sidecar says that the folder is one proposal."""
        self._encoding = encoding
        stems = {page.stem.lower(): page for page in self.pages}
        described = [file for file in files if self.pages and self._is_sidecar(file)]
        self.sidecars = {stems[file.stem.lower()]: file for file in described if file.stem.lower() in stems}
        main = next((stems[stem] for stem in (*_MAIN_PAGES, folder.name.lower()) if stem in stems), None)
        main = main or (self.pages[0] if len(self.pages) == 1 else None)
        own = [file for file in described if stems.get(file.stem.lower(), main) == main]
        holds_records = sum(bool(number_in(page.stem)) for page in self.pages) > 1 and not number_in(folder.name)
        if main and own and not holds_records and not (main in self.sidecars and number_in(main.stem)):
            self.main, self.sidecars[main] = main, min(own, key=lambda file: len(file.name))

    def _is_sidecar(self, file: Path) -> bool:
        if file.suffix.lower() not in _YAML or not file.is_file():
            return False
        try:
            lines = read_lines(file, "YAML", _SIDECAR_BYTES, self._encoding, [])
        except Refusal:
            return False
        keys = {found[1].lower() for line in lines if (found := re.match(r"[\"']?([\w-]+)[\"']?\s*:", line))}
        is_dated = any("date" in key or "created" in key for key in keys)
        # A manifest that a proposal gives as an example has a status too.
        return "apiversion" not in keys and bool(keys & {"status", "state"} or ("title" in keys and is_dated))


def read_page(
    file: Path, sidecar: Path | None, encoding: str | None, warnings: list[str], planned: Mapping[Path, bytes]
) -> Page:
    written = read_lines(file, "a decision record", FILE_BYTES, encoding, warnings, planned.get(file))
    lines = [(text, Origin(file, number, written)) for text, number in _as_markdown(file, written)]
    if sidecar:
        yaml = read_lines(sidecar, "YAML", _SIDECAR_BYTES, encoding, warnings, planned.get(sidecar))
        inner = [(text, number) for number, text in enumerate(yaml, 1) if not text.startswith(_NO_KEY)]
        lines[:0] = [(text, Origin(sidecar, number, yaml)) for text, number in (("---", 1), *inner, ("---", 1))]
    return Page([text for text, _ in lines], [origin for _, origin in lines])


def _as_markdown(file: Path, lines: list[str]) -> list[tuple[str, int]]:
    if file.suffix.lower() in RST:
        from decisis.importers.markup.rst import from_rst

        try:
            return from_rst(lines).lines
        except Exception as error:  # Docutils reports what it expects, and raises whatever else goes wrong.
            raise Invalid(f"{file} cannot be read as reStructuredText ({type(error).__name__}). Correct it.") from None
    if file.suffix.lower() in ASCIIDOC:
        from decisis.importers.markup.asciidoc import from_asciidoc

        return from_asciidoc(lines).lines
    return [(text, number) for number, text in enumerate(lines, 1)]
