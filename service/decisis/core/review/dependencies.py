"""Finds the dependencies that a change adds to a manifest. A diff has only lines, so each format is a pattern."""

import re
from collections.abc import Iterable
from pathlib import PurePosixPath

from decisis.core.review.patch import ChangedFile

_NAME = r"[A-Za-z][\w.-]*"
_REQUIREMENT = rf"({_NAME})(?:\[[\w, -]*\])?\s*(?:[<>=~!;@#]|$)"
_QUOTED_REQUIREMENT = rf"""["']({_NAME})(?:\[[\w, -]*\])?\s*(?:[<>=~!;@(][^"']*)?["']"""
_VERSIONED_KEY = rf"""^"?({_NAME}?)"?(?:\.(?:workspace|version))?\s*=\s*(?:\{{|["'][\d^~*<>=]|true)"""
_COORDINATES = rf"""["']({_NAME}:{_NAME})[:"']"""
_PATTERNS = {
    r"(package|composer|deno|bower)\.json": [
        r'"(@?[\w./-]+)"\s*:\s*"(?:[~^<>=v ]*[\d*]|latest|next|(?:workspace|catalog|npm|jsr|github):|git\+)'
    ],
    r".*(requirements|constraints).*\.(txt|in)|setup\.cfg": [f"^{_REQUIREMENT}"],
    r"environment\.ya?ml": [f"^- {_REQUIREMENT}"],
    r"pyproject\.toml|setup\.py|pipfile": [rf"(?:^|[\[,]\s*){_QUOTED_REQUIREMENT}", _VERSIONED_KEY],
    r"cargo\.toml": [_VERSIONED_KEY, rf"dependencies\.({_NAME})\]"],
    r"go\.mod": [r"^(?:require\s+)?([\w.-]+\.\w+/\S+)\s+v\d(?!.*// indirect)"],
    r"pom\.xml": [rf"<(?:groupId|artifactId)>\s*({_NAME})"],
    r".*\.gradle(\.kts)?|.*\.versions\.toml": [_COORDINATES, rf'\b(?:group|name)\s*[=:]\s*["\']({_NAME})'],
    r"build\.sbt": [rf'"({_NAME})"\s*%'],
    r"gemfile|.*\.gemspec|podfile": [rf"""(?:^gem|^pod|_dependency)[ (]+["']({_NAME})"""],
    r".*\.(csproj|fsproj|vbproj|props)": [rf'<Package\w+\s+Include="({_NAME})'],
    r"mix\.exs": [rf"\{{:({_NAME}),"],
    r"pubspec\.yaml": [rf"""^({_NAME}):\s*["']?(?:[\d^>]|any)"""],
    r".*(docker|container)file.*": [r"^FROM\s+(?:--\S+\s+)?([\w./-]+)"],
    r".*\.ya?ml": [r"""^(?:- )?image:\s*["']?([\w./-]+)"""],
}
# These keys of a manifest have a version for a value too.
_NOT_PACKAGES = frozenset({"version", "edition", "resolver", "rust-version", "requires-python", "python", "node"})
# Words that say where a package comes from, or which part of a product it is.
_FILLER = frozenset(
    """adapter all alpine apache api app async aws bom bundle cli client clients com common commons connector contrib
    core dev django docker dotnet driver engine ext extension extensions flask for framework ghcr git github gitlab
    go golang google io jakarta js java javax jvm kotlin lib library main maven microsoft net node org php pkg plugin
    python quarkus quay rails react ruby runtime rust sdk server service spring springframework boot starter system
    test testing tool tools types util utils vue web""".split()  # noqa: SIM905
)
_AFFIX = re.compile(r"^(?:py|aio|lib|io)(?=.{4})|(?<=.{4})(?:io|js|py|rs|db|ql|4j|sharp|\d+)$")


def is_manifest(path: str) -> bool:
    """Any YAML file may name an image, but it has more to say than that."""
    return bool(_patterns(path, list(_PATTERNS)[:-1]))


def added_dependencies(file: ChangedFile) -> dict[str, int]:
    """Maps each name to its line. One that only got another version is not new."""
    patterns = _patterns(file.path, _PATTERNS)

    def names(line: str) -> list[str]:
        return [name for pattern in patterns for name in re.findall(pattern, line) if name not in _NOT_PACKAGES]

    known = {name for line in file.removed for name in names(line)}
    return {name: number for number, line in file.added.items() for name in names(line) if name not in known}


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


def _patterns(path: str, kinds: Iterable[str]) -> list[str]:
    file = PurePosixPath(path.lower())
    name = f"requirements-{file.name}" if file.parent.name == "requirements" else file.name
    return next((_PATTERNS[kind] for kind in kinds if re.fullmatch(kind, name)), [])
