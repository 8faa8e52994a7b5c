"""The names of the files and folders that hold architecture decision records."""

import re

PAGE_SUFFIXES = {"markdown": (".md", ".markdown", ".mdx"), "rst": (".rst",), "asciidoc": (".adoc", ".asciidoc")}
USUAL_FOLDER = re.compile(
    r"\.?((arch(itectur(e|al))?|design)[-_ ]?)?(adrs?|decisions|decision[-_ ]?(log|records?))", re.IGNORECASE
)
LOG_NAME = re.compile(r"(decisions|decision[-_ ]?log)\.\w+$", re.IGNORECASE)
NUMBERED_NAME = re.compile(r"(adr[-_ ]?)?\d+", re.IGNORECASE)
# Outside a folder of records, `2fa.md`, `404.md`, `01-intro.md` and `2025-01-02-news.md` are other pages.
_RECORD_NAME = re.compile(r"adr[-_ ]?\d|0\d{2,}[-_ ]", re.IGNORECASE)


def is_record_path(path: str) -> bool:
    """Judges by the name alone whether a file, given from the repository's root, is an ADR."""
    *folders, name = path.split("/")
    is_page = any(map(name.lower().endswith, PAGE_SUFFIXES.values()))
    return is_page and bool(
        _RECORD_NAME.match(name) or LOG_NAME.match(name) or any(map(USUAL_FOLDER.fullmatch, folders))
    )
