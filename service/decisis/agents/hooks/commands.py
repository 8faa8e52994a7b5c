"""Reads from a shell command what it installs, commits or reverts. It runs nothing, and expands no variable."""

import os
import re
import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

_LENGTH = 50_000
_HERE_DOCUMENT = re.compile(r"""<<-?\s*["']?(\w+)["']?([^\n]*)\n(.*?)^\s*\1\b""", re.DOTALL | re.MULTILINE)
_PUNCTUATION = "();<>|&\n"
_PREFIX = re.compile(r"\w+=.*|sudo|env|time|command|exec|corepack|then|do|if|[!{]", re.DOTALL)


class _Installer(NamedTuple):
    verbs: str
    options_with_value: str
    manifest: str | None
    """None if it installs a package without making it a dependency."""


_NODE = "--prefix --registry --tag --filter -F --cwd --dir -C --workspace --omit --include --loglevel --cache"
_PYTHON = (
    "-r --requirement --requirements -c --constraint --constraints -e -i --index --index-url --extra-index-url -f "
    "--find-links -t --target -p --python -G --group --optional --extra -E --extras --package --project --directory "
    "--source --branch --tag --rev -m --marker --script --only-binary --no-binary --upgrade-strategy --trusted-host"
)
_CARGO = "-F --features -p --package --git --branch --tag --rev --path --rename --target --registry --manifest-path"
_INSTALLERS = {
    "npm": _Installer("install|i|add", f"{_NODE} -w", "package.json"),
    **dict.fromkeys(["pnpm", "bun"], _Installer("install|i|add", _NODE, "package.json")),
    "yarn": _Installer(r"(workspace \S+ )?add", _NODE, "package.json"),
    "deno": _Installer("add", "", "deno.json"),
    **dict.fromkeys(["uv", "poetry", "pdm"], _Installer("add", _PYTHON, "pyproject.toml")),
    **dict.fromkeys(["pip", "pip3"], _Installer("install", _PYTHON, None)),
    "pipenv": _Installer("install", _PYTHON, "Pipfile"),
    **dict.fromkeys(["conda", "mamba"], _Installer("install", "-c --channel -n --name -p --prefix --file", None)),
    "cargo": _Installer("add", _CARGO, "Cargo.toml"),
    "go": _Installer("get", "-C", "go.mod"),
    "bundle": _Installer("add", "-v --version -g --group -s --source -r --require --git --branch", "Gemfile"),
    "gem": _Installer("install", "-v --version -s --source", None),
    "composer": _Installer("require", "-d --working-dir", "composer.json"),
    "dotnet": _Installer(
        r"add (\S+ )?package|package add", "-v --version -f --framework -s --source --project", "*.*proj"
    ),
    **dict.fromkeys(["dart", "flutter"], _Installer("pub add", "", "pubspec.yaml")),
}
# A name, without the version, extras or markers that follow it.
_PACKAGE = re.compile(r"(?:npm:|jsr:|dev:)?(@?[A-Za-z][\w./-]{0,200})(?:[@:\[<>=~!; ].*)?")
_REPOSITORY = re.compile(r"(?:git\+\w+://|https://|github:)\S*/([\w.-]{1,200}?)(?:\.git)?(?:[@#]\S*)?")
_NO_PACKAGE = re.compile(r"all|file|link|.*(\.\.\.|/|\.(whl|tgz|gz|zip|txt|gem))")


class Command(NamedTuple):
    """One simple command of a script."""

    folder: Path
    words: list[str]
    stdin: str = ""
    """The script's last here-document."""


def commands_in(script: str, folder: Path) -> Iterator[Command]:
    """Follows `cd`, and `git -C`. A script that cannot be parsed is read up to its fault."""
    script = script[:_LENGTH]
    documents = [found[3] for found in _HERE_DOCUMENT.finditer(script)]
    outer = []
    for words, end in _split(_HERE_DOCUMENT.sub(r"\2", script)):
        while words and _PREFIX.fullmatch(words[0]):
            del words[0]
        if words[:1] in (["cd"], ["pushd"]):
            folder /= _path(words[-1] if words[1:] else "~")
        elif words:
            yield _plain(Command(folder, words, documents[-1] if documents else ""))
        for mark in end:
            if mark == "(":
                outer.append(folder)
            elif mark == ")" and outer:
                folder = outer.pop()


def named_files(script: str, folder: Path) -> list[Path]:
    named = (command.folder / word for command in commands_in(script, folder) for word in command.words)
    # Path.is_file would raise on a word that is too long for a file's name.
    return [file for file in named if os.path.isfile(file)]  # noqa: PTH113


def packages_of(command: Command) -> list[str]:
    installer = _INSTALLERS.get(command.words[0])
    if not installer or {"--global", "--dry-run", "--help"} & set(command.words):
        return []
    if "-g" in command.words and installer.manifest == "package.json":
        return []
    operands = operands_of(command.words[1:], installer.options_with_value)
    if not (verb := re.match(f"(?:{installer.verbs}) ", " ".join(operands))):
        return []
    found = (_REPOSITORY.fullmatch(word) or _PACKAGE.fullmatch(word) for word in operands[verb[0].count(" ") :])
    return [one[1] for one in found if one and not _NO_PACKAGE.fullmatch(one[1])]


def manifests_of(command: Command) -> list[Path] | None:
    """The files in which the command would list its packages. None if it lists them nowhere."""
    manifest = _INSTALLERS[command.words[0]].manifest
    return None if manifest is None else list(command.folder.glob(manifest))


def message_of(commit: Command) -> str:
    pairs = zip(commit.words, commit.words[1:], strict=False)
    parts = [value for option, value in pairs if re.fullmatch(r"-[a-z]*m|--message", option)]
    parts += [word.removeprefix("--message=") for word in commit.words if word.startswith("--message=")]
    return "\n\n".join(part for part in parts if not part.startswith("$(")) or commit.stdin.strip()


def operands_of(words: list[str], options_with_value: str) -> list[str]:
    valued = options_with_value.split()
    pairs = zip(["", *words], words, strict=False)
    return [word for previous, word in pairs if not word.startswith("-") and previous not in valued]


def _split(script: str) -> Iterator[tuple[list[str], str]]:
    """Yields the words of each simple command without its redirections, and the punctuation that ends it."""
    lexer = shlex.shlex(re.sub(r"\\\r?\n", " ", script), posix=True, punctuation_chars=_PUNCTUATION)
    lexer.whitespace, lexer.whitespace_split, lexer.commenters = " \t\r", True, ""
    words: list[str] = []
    is_target = False
    try:
        for word in lexer:
            if is_target:
                is_target = False
            elif not word or word.strip(_PUNCTUATION):
                words.append(word)
                if word.startswith("#") and " " not in word and words[-2:-1] != ["-m"]:
                    # The lexer's own comments would also begin within a word, and swallow the line's end.
                    yield words[:-1], ""
                    words = []
                    lexer.instream.readline()
            elif ">" in word:
                words, is_target = words[:-1] if words[-1:] in (["1"], ["2"]) else words, True
            else:
                yield words, word
                words = []
    except ValueError:
        pass
    yield words, ""


def _path(word: str) -> Path:
    return Path.home() / word[2:] if word.partition("/")[0] == "~" else Path(word)


def _plain(command: Command) -> Command:
    """Drops what comes between a program and its verb, or before the program that does the work."""
    folder, (program, *rest) = command.folder, command.words
    name = program.rpartition("/")[2]
    if name == "git":
        while rest and rest[0].startswith("-"):
            if (option := rest.pop(0)) in ("-C", "-c") and rest:
                value = rest.pop(0)
                folder = folder / _path(value) if option == "-C" else folder
    elif re.fullmatch(r"python[\d.]*", name) and rest[:1] == ["-m"] and rest[1:]:
        _, name, *rest = rest
    elif name == "uv" and rest[:1] == ["pip"]:
        name, *rest = rest
    elif name not in _INSTALLERS and name != "decisis":
        return command
    return command._replace(folder=folder, words=[name, *rest])
