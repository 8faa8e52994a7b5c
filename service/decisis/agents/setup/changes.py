"""Works out the new content of each configuration file, and writes the files once all of them are known."""

import codecs
import contextlib
import difflib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from decisis.agents.setup import entries
from decisis.agents.setup.agents import Agent
from decisis.agents.setup.json_document import JsonDocument
from decisis.agents.setup.toml_document import TomlDocument
from decisis.model.errors import Invalid
from decisis.model.files import StagedFile


@dataclass(frozen=True)
class FileChange:
    path: Path
    before: bytes | None
    after: bytes | None
    """None stands for no file."""

    def diff(self, root: Path) -> Iterator[str]:
        name = str(self.path.relative_to(root))
        if self.path.resolve() != self.path:
            name += f" (a link to {self.path.resolve()})"
        before, after = ((content or b"").decode("utf-8-sig").splitlines() for content in (self.before, self.after))
        old, new = ("/dev/null" if content is None else name for content in (self.before, self.after))
        return difflib.unified_diff(before, after, old, new, n=1, lineterm="")


def plan(
    root: Path, agents: Sequence[Agent], program: str | None, asks: bool | None = None, is_local: bool = False
) -> list[FileChange]:
    """`program` is the command that the agents are to run. With None, Decisis is removed."""
    changes = []
    for agent in agents:
        local = agent.local_hooks_file or agent.hooks_file
        hooks_files = [agent.hooks_file, local] if program is None else [local if is_local else agent.hooks_file]
        for name in dict.fromkeys([agent.mcp_file, *hooks_files]):
            before = _read(root / name)
            try:
                after = _edited(before, name, agent, program, asks)
            except (ValueError, RecursionError) as error:
                raise Invalid(f"{name} cannot be parsed: {error}. Correct it and try again. Nothing changed.") from None
            if after != before:
                # Removing a link would leave our entries in the file that it leads to.
                keeps_file = after is None and (root / name).is_symlink()
                blank = b"" if name.endswith(".toml") else b"{}\n"
                changes.append(FileChange(root / name, before, blank if keeps_file else after))
    return changes


def apply(root: Path, changes: Sequence[FileChange]) -> None:
    """Writes a draft of every file before it replaces any, so that a full disk or a locked folder changes none."""
    drafts, cleanup = [], contextlib.ExitStack()
    try:
        for change in changes:
            if _read(change.path) != change.before:
                raise Invalid(f"{change.path} was changed meanwhile. Run the command again. Nothing changed.")
            if change.after is not None:
                target = change.path.resolve()
                target.parent.mkdir(parents=True, exist_ok=True)
                drafts.append(draft := cleanup.enter_context(StagedFile(target)))
                with draft.opened() as file:
                    file.write(change.after)
        for draft in drafts:
            draft.commit()
        for path in (change.path for change in changes if change.after is None):
            path.unlink()
            if path.parent != root:
                with contextlib.suppress(OSError):
                    path.parent.rmdir()
    except OSError as error:
        raise Invalid(
            f"{error.filename or root} cannot be written: {error.strerror}. Fix that and try again."
        ) from None
    finally:
        cleanup.close()


def _read(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise Invalid(f"{path} cannot be read: {error.strerror}. Fix that and try again. Nothing changed.") from None


def _edited(content: bytes | None, name: str, agent: Agent, program: str | None, asks: bool | None) -> bytes | None:
    text = (content or b"").decode("utf-8-sig")
    newline = "\r\n" if text.count("\r\n") == text.count("\n") > 0 else "\n"
    document = (TomlDocument if name.endswith(".toml") else JsonDocument)(text.replace(newline, "\n"))
    unedited = document.text
    if name == agent.mcp_file:
        if program:
            entries.add_server(document, agent, program)
        else:
            entries.remove_server(document, agent)
    if name in (agent.hooks_file, agent.local_hooks_file):
        if program:
            entries.add_hooks(document, agent, program, asks)
        else:
            entries.remove_hooks(document, agent)
    if document.text == unedited:
        return content
    if document.text.strip() in ("", "{}"):
        return None
    mark = codecs.BOM_UTF8 if content and content.startswith(codecs.BOM_UTF8) else b""
    return mark + document.text.replace("\n", newline).encode()
