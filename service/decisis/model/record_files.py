"""The names of the files and folders that hold architecture decision records."""

import re

PAGE_SUFFIXES = {"markdown": (".md", ".markdown", ".mdx"), "rst": (".rst",), "asciidoc": (".adoc", ".asciidoc")}
USUAL_FOLDER = re.compile(
    r"\.?((arch(itectur(e|al))?|design)[-_ ]?)?(adrs?|decisions|decision[-_ ]?(log|records?))", re.IGNORECASE
)
LOG_NAME = re.compile(r"(decisions|decision[-_ ]?log)\.\w+$", re.IGNORECASE)
NUMBERED_NAME = re.compile(r"(adr[-_ ]?)?\d+", re.IGNORECASE)


def is_record_path(path: str) -> bool:
    """Judges by the name alone whether a file, given from the repository's root, is an ADR."""
    *folders, name = path.split("/")
    is_page = any(map(name.lower().endswith, PAGE_SUFFIXES.values()))
    return is_page and bool(
        NUMBERED_NAME.match(name) or LOG_NAME.match(name) or any(map(USUAL_FOLDER.fullmatch, folders))
    )
