"""The names of the files that declare dependencies. The client sends these whole, for the service to parse."""

import codecs
import re
from pathlib import PurePosixPath

_FORMATS = {
    "npm": r"(package|composer|deno|bower)\.json",
    "requirements": r".*(requirements|constraints).*\.(txt|in)",
    "setup.cfg": r"setup\.cfg",
    "setup.py": r"setup\.py",
    "conda": r"environment\.ya?ml",
    "pyproject": r"pyproject\.toml|pipfile",
    "cargo": r"cargo\.toml",
    "go": r"go\.mod",
    "maven": r"pom\.xml",
    "gradle": r".*\.gradle(\.kts)?|.*\.versions\.toml",
    "sbt": r"build\.sbt",
    "ruby": r"gemfile|.*\.gemspec|podfile",
    "nuget": r".*\.(csproj|fsproj|vbproj|props)",
    "mix": r"mix\.exs",
    "dart": r"pubspec\.yaml",
    "docker": r".*(docker|container)file(?!.*\.(md|rst|png|py|go|js|ts|dockerignore)$).*",
}


def manifest_format(path: str) -> str | None:
    file = PurePosixPath(path.lower())
    name = f"requirements-{file.name}" if file.parent.name == "requirements" else file.name
    return next((format for format, pattern in _FORMATS.items() if re.fullmatch(pattern, name)), None)


def as_utf8(content: bytes) -> bytes:
    """Windows PowerShell writes `pip freeze > requirements.txt` in UTF-16, which git takes for binary."""
    is_wide = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return content.decode("utf-16", "replace").encode() if is_wide else content
