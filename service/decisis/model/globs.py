"""The globs that say which files a decision governs. docs/code.md has their rules."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache

import bracex

MOST_GLOBS = 200
# A decision's globs are one key of an index, and Neo4j's keys end at about 8 kB.
MOST_BYTES = 5_000


def normal_path(path: str) -> str:
    """Returns a path as git writes it. macOS may spell an accented letter as two characters."""
    return re.sub(r"(?<![^/])(?:\./+)+|(?<=/)/+", "", unicodedata.normalize("NFC", path.replace("\\", "/")))


def inside_repository(path: str) -> str:
    normal = normal_path(path)
    if re.match(r"/|~/|[A-Za-z]:/", normal) or ".." in normal.split("/") or normal.strip() in ("", "."):
        raise ValueError("must lead from the repository's root to something in it, such as src/db/pool.py")
    return path


def expand(glob: str) -> list[str]:
    """Returns the globs without braces that a glob stands for. Raises ValueError if they cannot be used."""
    try:
        expanded = [normal_path(one) for one in bracex.expand(glob, keep_escapes=True, limit=MOST_GLOBS)]
    except bracex.ExpansionLimitException:
        raise ValueError(f"has braces that stand for more than {MOST_GLOBS} globs. Use * instead") from None
    for one in expanded if "[" in glob else ():
        matcher(one)
    return expanded


@lru_cache(maxsize=10_000)
def matcher(glob: str) -> Callable[[bytes], object]:
    """Compiles a glob without braces. RE2 takes linear time, however many stars there are."""
    # These are slow to import, and most commands check no glob.
    import re2
    from pathspec.patterns.gitignore.basic import GitIgnoreBasicPattern

    # Some frameworks name a folder `[id]`, so brackets also stand for themselves.
    # Those that are no set of characters, as in `[user-id]`, stand only for themselves.
    sets = re.sub(r"\[+[^][/]*\]+", lambda found: _literal(found[0]) if _is_name(found[0]) else found[0], glob)
    spellings = {sets, _literal(glob), re.sub(r"(?<![^/])\[[^/\\]*\](?=/)", lambda folder: _literal(folder[0]), sets)}
    regexes = [GitIgnoreBasicPattern.pattern_to_regex(f"/{spelling}")[0] for spelling in spellings]
    options = re2.Options()
    options.dot_nl, options.never_capture, options.log_errors, options.max_mem = True, True, False, 2**20
    try:
        search: Callable[[bytes], object] = re2.compile("|".join(map(str, regexes)).encode(), options).search
    except re2.error:
        raise ValueError("has brackets that are not a set of characters, such as [a-z]. Use ? instead") from None
    return search


def _literal(text: str) -> str:
    return re.sub(r"[][]", r"\\\g<0>", text)


def _is_name(brackets: str) -> bool:
    """A range in the wrong order is a mistake if it stands alone, and otherwise the hyphen of a name."""
    return len(brackets) > len("[z-a]") and any(low > high for low, high in re.findall(r"([^[])-([^]])", brackets))


def checked_glob(glob: str) -> list[str]:
    """Returns what it expands to, or raises ValueError."""
    if "\\" in glob:
        raise ValueError("must not hold a backslash. Separate folders with /")
    if glob.startswith("!"):
        raise ValueError("cannot exclude files with !. Name the files that the decision does govern")
    if glob != glob.strip():
        raise ValueError("must not begin or end with a space")
    if glob.count("{") != glob.count("}") or glob.count("[") != glob.count("]"):
        raise ValueError("has a brace or a bracket without its partner. Close it, or match it with ?")
    return list(map(inside_repository, expand(glob) or [""]))
