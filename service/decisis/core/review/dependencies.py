"""Finds the dependencies that a change adds, and what a record might call them."""

import re

from packaging.utils import canonicalize_name

from decisis.core.review.manifests import matched, parsed
from decisis.core.review.patch import ChangedFile
from decisis.model.manifests import manifest_format

# Words that say where a package comes from, or which part of a product it is.
_FILLER = frozenset(
    """adapter all alpine apache api app async aws bom bundle cli client clients com common commons connector contrib
    core dev django docker dotnet driver engine ext extension extensions flask for framework ghcr git github gitlab
    go golang google io jakarta js java javax jvm kotlin lib library main maven microsoft net node org php pkg plugin
    python quarkus quay rails react ruby runtime rust sdk server service spring springframework boot starter system
    test testing tool tools types util utils vue web""".split()  # noqa: SIM905
)
_PACKAGE = re.compile(r"@?[\w./-]+")
_AFFIX = re.compile(r"^(?:py|aio|lib|io)(?=.{4})|(?<=.{4})(?:io|js|py|rs|db|ql|4j|sharp|\d+)$")


def may_have_dependencies(path: str) -> bool:
    """Any YAML file may name an image."""
    return bool(manifest_format(path)) or path.lower().endswith((".yml", ".yaml"))


def added_dependencies(file: ChangedFile) -> dict[str, int]:
    """Maps each name to its line. One that only got another version is not new."""
    if not file.added or not may_have_dependencies(file.path):
        return {}
    format, sides = manifest_format(file.path), ["\n".join(side) for side in (file.before, file.after)]
    # A part of a file may parse too, but only one from the top tells which section a line is in.
    after = parsed(format, sides[1]) if format and file.is_from_top else None
    before = parsed(format, sides[0]) if format and after is not None else None
    known = set(map(canonicalize_name, matched(format, sides[0]) if before is None else before))
    names = [
        name for name in (matched(format, sides[1]) if after is None else after) if canonicalize_name(name) not in known
    ]
    # The last line with a name is more likely its declaration than the first, which may be a keyword.
    lines = {word: number for number, line in file.new_lines().items() for word in _PACKAGE.findall(line)}
    return {name: lines.get(name.rpartition(":")[2]) or _line_with(name, file) for name in names}


def _line_with(name: str, file: ChangedFile) -> int:
    return next((number for number, line in file.added.items() if name in line), min(file.added))


def product_names(package: str) -> list[str]:
    """Returns what a record might call a package: `io.temporal:temporal-sdk` and `temporalio` are both "temporal"."""
    names = []
    for part in re.split(r"[/:@]", package.lower()):
        words = [word for word in re.split(r"[._-]", part) if word not in _FILLER]
        if len(name := " ".join(words)) > 2:
            names += [_AFFIX.sub("", name), name]
        # The filler may belong to the name, as in `adr-tools`.
        if part.count("-") == 1 and "." not in part:
            names.append(part.replace("-", " "))
    return list(dict.fromkeys(names))
