"""Reads a unified diff, as git or `diff -u` prints it, into the files that it changes."""

import codecs
import re
from dataclasses import dataclass, field

from decisis.model.errors import Invalid
from decisis.model.limits import PATH_LENGTH

# A longer line is data or minified code.
LINE_LENGTH = 10_000
_HUNK = re.compile(r"@@(?: -\d+(?:,(\d{1,9}))? \+(\d{1,9})(?:,(\d{1,9}))? @@)?")
_MOVE = re.compile(r"(?:rename|copy) (from|to) (.+)")
_ESCAPES = re.compile(r'(?:\\(?:[0-3][0-7]{2}|[abfnrtv"\\]))+')


@dataclass
class ChangedFile:
    path: str
    added: dict[int, str] = field(default_factory=dict)
    """The new lines, by their numbers."""
    removed: list[str] = field(default_factory=list)
    before: list[str] = field(default_factory=list)
    after: list[str] = field(default_factory=list)
    """With `before`, the two sides of its hunks, with their context and indentation."""
    is_from_top: bool = False
    """It has one hunk, which begins at the first line."""
    old_path: str | None = None
    """Set if it was renamed."""
    is_cut: bool = False
    """A hunk has fewer lines than it announces."""
    is_binary: bool = False
    is_deleted: bool = False

    def new_lines(self) -> dict[int, str]:
        """A line that was only moved or indented is not new, and of a long one only the beginning counts."""
        removed = set(self.removed)
        return {number: line[:LINE_LENGTH] for number, line in self.added.items() if line not in removed}


def read_patch(patch: str) -> list[ChangedFile]:
    files: list[ChangedFile] = []
    newline = "\n" if "\n" in patch else "\r"
    lines = [line.removesuffix("\r") for line in patch.removeprefix("\ufeff").removesuffix(newline).split(newline)]
    # The current hunk still owes `old` and `new` lines, and `number` is that of its next one. None outside a hunk.
    old = new = 0
    number: int | None = None
    is_in_git_header = False
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        is_owed = old > 0 or new > 0
        if is_owed and line.startswith(("diff --git ", "@@")):
            files[-1].is_cut = True
        if line.startswith("diff --git "):
            # Unless a later line tells of a rename, both names have one length.
            names = line.removeprefix("diff --git ").rstrip()
            files.append(ChangedFile(_path(names[: len(names) // 2], names[len(names) // 2 + 1 :])))
            old, new, number, is_in_git_header = 0, 0, None, True
        elif not is_owed and line.startswith("--- ") and following.startswith("+++ "):
            path, number = _path(line[4:], following[4:]), None
            if not is_in_git_header:
                files.append(ChangedFile(path or _without_prefix(line[4:], following[4:])))
            elif not files[-1].path:
                files[-1].path = path or _without_prefix(line[4:], following[4:])
        elif not files:
            continue
        elif hunk := _HUNK.match(line):
            old, new = (int(hunk[1] or 1), int(hunk[3] or 1)) if hunk[2] else (0, 0)
            number, is_in_git_header = int(hunk[2] or 1), False
            files[-1].is_from_top = hunk[2] == "1" and not files[-1].after
        elif number is not None:
            file, text = files[-1], line[1:].removeprefix("\ufeff")
            if line.startswith("+"):
                file.added[number] = text.strip()
            elif line.startswith("-"):
                file.removed.append(text.strip())
            if line[:1] in ("-", " ", ""):
                file.before.append(text)
                old -= 1
            if line[:1] in ("+", " ", ""):
                file.after.append(text)
                new, number = new - 1, number + 1
        elif moved := _MOVE.match(line):
            if moved[1] == "to":
                files[-1].path = _unquoted(moved[2])
            elif line.startswith("rename"):
                files[-1].old_path = _unquoted(moved[2])
        elif line.startswith("deleted file mode "):
            files[-1].is_deleted = True
        elif line.startswith(("Binary files ", "GIT binary patch")):
            files[-1].is_binary = True
    if old > 0 or new > 0:
        files[-1].is_cut = True
    if (patch.strip() and not files) or not all(0 < len(file.path) <= PATH_LENGTH for file in files):
        raise Invalid(
            "The patch is no unified diff that names its files. Give what `git diff --no-color` prints.",
            ["change", "patch"],
        )
    return files


def _path(old: str, new: str) -> str:
    """Returns the path in which two names agree, with or without prefixes such as a/ and b/, or else nothing."""
    old, new = _unquoted(old), _unquoted(new)
    if old == new:
        return new
    return new.partition("/")[2] if old.partition("/")[2] == new.partition("/")[2] else ""


def _without_prefix(old: str, new: str) -> str:
    is_deleted = _unquoted(new) == "/dev/null"
    return _unquoted(old).removeprefix("a/") if is_deleted else _unquoted(new).removeprefix("b/")


def _unquoted(name: str) -> str:
    """A time may follow a tab. Git writes an unusual name as a string of C."""
    name = name.partition("\t")[0].rstrip(" ")
    if not name.startswith('"'):
        return name
    return _ESCAPES.sub(
        lambda run: codecs.decode(run[0], "unicode_escape").encode("latin-1").decode(errors="replace"), name[1:-1]
    )
