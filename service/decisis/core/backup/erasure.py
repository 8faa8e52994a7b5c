"""Erases a string or a subject from a tenant, page by page. Any page can be sent again, and so can the whole."""

import asyncio
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import partial

from neo4j import Record

from decisis.core.backup.rewrite import Match, rewrite_events, rewrite_nodes
from decisis.core.backup.texts import Rewrite
from decisis.core.graph.change import Change
from decisis.core.graph.lookup import nodes_by_id
from decisis.core.graph.nodes import Node, RuleNode
from decisis.core.graph.pagination import decode_cursor, encode_cursor
from decisis.core.graph.remove import owned_ids, run_erasure
from decisis.core.learnings.corrections import delete_with_learnings
from decisis.core.learnings.triggers import next_version
from decisis.core.secrets.erased import CACHE_SECONDS, Erased, erased_in, marks_of
from decisis.core.secrets.redactor import Redactor, marker
from decisis.model import enums
from decisis.model.errors import Invalid
from decisis.model.fields import BY_KEY
from decisis.model.limits import Name, Subject, check
from decisis.store import Database, Runner

NODES = 500
DELETIONS = 10
_SHORTEST, _LONGEST = 5, 10_000
_OWN_WORDS = [
    *BY_KEY,
    marker("erased"),
    *(one for kind in vars(enums).values() if isinstance(kind, type) and issubclass(kind, StrEnum) for one in kind),
]
# Where a cursor is. A write may copy a text to a node that has been passed, so a pass that finds any is repeated.
_FIRST_PASS, _FIRST_PASS_THAT_FOUND, _SECOND_PASS, _EVENTS, _PLAN = range(5)


@dataclass(frozen=True)
class ErasurePage:
    deleted: list[Node] = field(default_factory=list)
    changed: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)
    files: list[str] = field(default_factory=list)
    shared: list[Node] = field(default_factory=list)
    checked: int = 0
    next: str | None = None


async def erase_text(
    database: Database, text: str, after: str | None, author: str | None, *, dry_run: bool
) -> ErasurePage:
    """No refusal quotes the text, and no statement takes it."""
    check(Name, author, "author")
    if not _SHORTEST <= len(text := " ".join(text.split())) <= _LONGEST:
        raise Invalid(f"The text to erase must have from {_SHORTEST} to {_LONGEST:,} characters.", ["text"])
    if min(text) < " ":
        raise Invalid("The text to erase holds a control character, as a colour code does. Leave that out.", ["text"])
    if any(text.lower() in word.lower() for word in _OWN_WORDS):
        raise Invalid("The text to erase is part of a word that Decisis itself uses. Give more of it.", ["text"])
    decode_cursor(after, int, str, int)
    rewrite = Redactor(Erased(await _mark(database, "text", text, dry_run=dry_run)), finds_secrets=False)
    page = await _sweep(database, rewrite, after, author and rewrite(author), dry_run=dry_run)
    keys = [] if page.next else [row["stored"] for row in await database.read("auth/list_keys")]
    named = [f"the name of the key {key['id']}" for key in keys if rewrite(key["name"]) != key["name"]]
    return replace(page, kept=[*page.kept, *named])


async def erase_subject(
    database: Database, subject: str, after: str | None, author: str | None, *, dry_run: bool
) -> ErasurePage:
    """The first pages say what will be done. The others delete, and then take the subject out of what stays."""
    check(Name, author, "author")
    given = check(Subject, subject, "subject")
    stage, start, _ = decode_cursor(after, int, str, int) or [_PLAN, "", 0]
    # It is stored with a marker if a part of it was a secret, or has been erased as a string.
    subject = Redactor(await erased_in(database, fresh=True))(given, "subject")
    marks = [mark for one in {given, subject} for mark in await _mark(database, "subject", one, dry_run=dry_run)]
    about = partial(database.read, "backup/about_subject", subject=subject)
    if dry_run or stage == _PLAN:
        rows = await about(after=start, toDelete=False, limit=NODES)
        afterwards = None if dry_run else encode_cursor([_FIRST_PASS, "", 0])
        next = encode_cursor([_PLAN, rows[-1]["id"], 0]) if len(rows) == NODES else afterwards
        return replace(await _plan(database, rows), next=next)

    async def delete(id: str, change: Change) -> None:
        await next_version(change)
        await change.transaction.write("backup/tell_erasure", ids=[id], author=author)
        await delete_with_learnings(change, id, author, with_subject=True)

    if rows := await about(after="", toDelete=True, limit=DELETIONS):
        for row in rows:
            await run_erasure(database, partial(delete, row["id"]))
        return ErasurePage(checked=len(rows), next=after)
    erased = Erased(marks)

    def without_subject(text: str, name: str) -> str:
        return "" if name == "subjects" and erased.matching("subject", text) else text

    return await _sweep(database, without_subject, after, author, dry_run=False, keys=["subjects"])


async def _mark(database: Database, kind: str, text: str, *, dry_run: bool) -> list[str]:
    """From now on, no request brings it back."""
    if marks := (await erased_in(database, fresh=True)).matching(kind, text):
        return marks
    marks = marks_of(kind, text)
    if not dry_run:
        await database.write("graph/remember_deleted", ids=marks)
        await asyncio.sleep(CACHE_SECONDS)
    return marks


async def _plan(database: Database, rows: Sequence[Record]) -> ErasurePage:
    only = [row["id"] for row in rows if row["isOnly"]]
    going = [id for row in rows if row["isOnly"] or row["follows"] for id in (row["id"], *row["detached"])]
    gone = {*going, *await owned_ids(database, *only)}
    found = await nodes_by_id(database, gone.union(row["id"] for row in rows))
    nodes = sorted(found.values(), key=lambda node: (node.created_at, node.id))
    shared = [node for node in nodes if node.id not in gone]
    return ErasurePage(
        deleted=[node for node in nodes if node.id in gone],
        changed=[node.id for node in shared],
        kept=[_named(node) for node in shared if isinstance(node, RuleNode)],
        files=await _files(database, only),
        shared=shared,
    )


async def _sweep(
    database: Database,
    rewrite: Rewrite,
    after: str | None,
    author: str | None,
    *,
    dry_run: bool,
    keys: list[str] | None = None,
) -> ErasurePage:
    """With `keys` it covers only those properties, and so no event."""
    stage, start, position = decode_cursor(after, int, str, int) or [_FIRST_PASS, "", 0]
    if stage == _EVENTS:
        matches, last = await rewrite_events(database, int(str(position)), rewrite, dry_run=dry_run, with_names=True)
        page = await _page_of(database, matches)
        if page.changed and not dry_run:
            await database.write("backup/tell_erasure", ids=page.changed, author=author)
        return replace(page, next=encode_cursor([_EVENTS, "", last]) if last else None)

    async def work(change: Change) -> ErasurePage:
        transaction = change.transaction
        [window] = await transaction.read("backup/window", after=start, limit=NODES)
        found = await rewrite_nodes(change, window["ids"], rewrite, dry_run=True, keys=keys)
        page = replace(
            await _page_of(transaction, found), files=await _files(transaction, {match.id for match in found})
        )
        if page.changed and not dry_run:
            # A consolidation that has read the old texts then begins again.
            await next_version(change)
            await transaction.lock("search")
            await change.lock(page.changed)
            await rewrite_nodes(change, page.changed, rewrite, dry_run=False, keys=keys)
            await transaction.write("backup/tell_erasure", ids=page.changed, author=author)
            if any(change.locked[id].kind is enums.Kind.RULE for id in page.changed if id in change.locked):
                await transaction.write("backup/renew_rules")
        now = _FIRST_PASS_THAT_FOUND if stage == _FIRST_PASS and page.changed and not dry_run else stage
        if not window["last"]:
            now = _SECOND_PASS if now == _FIRST_PASS_THAT_FOUND else _EVENTS
        next = None if keys and now == _EVENTS else encode_cursor([now, window["last"] or "", 0])
        return replace(page, checked=len(window["ids"]), next=next)

    return await run_erasure(database, work)


def _named(rule: RuleNode) -> str:
    return f"the rule {rule.name} in {rule.workspace}"


async def _page_of(runner: Runner, matches: Collection[Match]) -> ErasurePage:
    fixed = [match for match in matches if match.is_fixed]
    nodes = await nodes_by_id(runner, {match.id for match in fixed})
    rules = {id: _named(node) for id, node in nodes.items() if isinstance(node, RuleNode)}
    kept = [f"the {match.key} of {rules.get(match.id, match.id)}" for match in fixed]
    changed = [match.id for match in matches if not match.is_fixed]
    return ErasurePage(changed=list(dict.fromkeys(changed)), kept=list(dict.fromkeys(kept)))


async def _files(runner: Runner, ids: Iterable[str]) -> list[str]:
    if not (ids := list(ids)):
        return []
    [row] = await runner.read("backup/holders_of_parts", ids=ids)
    return sorted({node.record_file or "" for node in (await nodes_by_id(runner, [*ids, *row["ids"]])).values()} - {""})
