"""Finds the folders in which a repository keeps its architecture decision records."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from decisis.importers import PAGES
from decisis.model.record_files import LOG_NAME, NUMBERED_NAME, USUAL_FOLDER

_DEPTH = 6
_DECISION_HEADING = re.compile(rb"^[#=]*[ \t]*Decision( Outcome)?\s*$", re.IGNORECASE | re.MULTILINE)
# These hold other people's records, copies, or made-up ones.
_SKIPPED = frozenset(
    {"node_modules", "vendor", "third_party", "site-packages", "build", "dist", "target"}
    | {"test", "tests", "testdata", "fixtures", "examples"}
)
_SEARCHED = (".github", ".archgate")


def find_adr_folders(root: Path) -> list[Path]:
    """Returns the folders that adr-tools names, that have a usual name, or that hold mostly numbered records.

    A log of decisions in one file counts as a folder.
    """
    pages = list(_pages(root))
    above = {folder for page in pages for folder in page.parents if root in folder.parents}
    folders = {folder for folder in above if USUAL_FOLDER.fullmatch(folder.name)}
    records = {page for page in pages if folders.isdisjoint(page.parents) and _looks_like_a_record(page)}
    for folder in {record.parent for record in records}:
        # An import reads every page below a folder.
        below = [page in records for page in pages if folder in page.parents]
        if 2 * sum(below) > len(below):
            folders.add(folder)
    folders.update(page for page in pages if LOG_NAME.match(page.name))
    if (root / ".adr-dir").is_file():
        named = Path(os.path.realpath(root / (root / ".adr-dir").read_text("utf-8", "replace").strip()))
        if root in named.parents and named.is_dir():
            folders.add(named)
    return sorted(folder for folder in folders if folders.isdisjoint(folder.parents))


def _pages(root: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(root):
        is_deep = len(Path(parent).relative_to(root).parts) >= _DEPTH
        own = [name for name in folders if name not in _SKIPPED and not os.path.lexists(Path(parent, name, ".git"))]
        hidden = [name for name in own if name[0] == "." and name not in _SEARCHED and not USUAL_FOLDER.fullmatch(name)]
        folders[:] = [] if is_deep else [name for name in own if name not in hidden]
        # Coding agents keep their logs in a folder of their own, such as .gsd or .squad.
        files = [log for name in hidden for log in Path(parent, name).glob("*") if LOG_NAME.match(log.name)]
        files += [Path(parent, name) for name in names]
        yield from (file for file in files if file.suffix.lower() in PAGES)


def _looks_like_a_record(page: Path) -> bool:
    try:
        return bool(NUMBERED_NAME.match(page.name) and page.is_file() and _DECISION_HEADING.search(page.read_bytes()))
    except OSError:
        return False
