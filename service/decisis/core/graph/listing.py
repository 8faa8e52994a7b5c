"""Lists and counts of nodes."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import partial
from typing import TypeVar

from pydantic import JsonValue

from decisis.core.graph.nodes import Node
from decisis.core.graph.pagination import NO_LIMIT, Count, CountedPage, Page, PageInfo, Position, decode_cursor
from decisis.model.enums import Kind, NodeOrder, Status
from decisis.model.errors import Invalid
from decisis.model.generated import inputs
from decisis.model.input_types import DECISION_CONDITIONS
from decisis.model.limits import Items, Name, PageSize, check
from decisis.store import Runner

N = TypeVar("N", bound=Node)

BEGINNING_OF_TIME = datetime.min.replace(tzinfo=UTC)
END_OF_TIME = datetime.max.replace(tzinfo=UTC)
_WORKSPACES = 500
_KEYS_AT_ONCE = 500
_TIMES = {"since", "before", "updated_since", "updated_before"}


class NodeFilter(inputs.NodeFilter):
    def conditions(self) -> dict[str, JsonValue]:
        """Returns the `$filter` of a query, without the times."""
        given = self.model_dump(mode="json", by_alias=True, exclude=_TIMES, exclude_none=True)
        return {name: value for name, value in given.items() if value != []}

    def require_searchable(self) -> None:
        """The search indexes lack these fields, and a filter that is applied afterwards would lose matches."""
        for name in ("updatedSince", "updatedBefore", "approvedBy", "isTaken", "hasUnansweredWarning"):
            if self.model_dump(by_alias=True)[name] is not None:
                raise Invalid(f"A search cannot filter by {name}. Leave it out, or list nodes.", ["filter", name])

    def kinds_among(self, kinds: tuple[Kind, ...]) -> list[str]:
        """A condition that only a decision can meet leaves out the other kinds."""
        only_decisions = any(getattr(self, field.name) not in (None, []) for field in DECISION_CONDITIONS)
        wanted = set(self.kinds or kinds) & ({Kind.DECISION} if only_decisions else set(kinds))
        return [kind.value for kind in kinds if kind in wanted]


@dataclass(frozen=True)
class KindCount:
    kind: Kind
    count: int


def named_workspaces(workspaces: list[str] | None) -> list[str] | None:
    """None means all workspaces."""
    return sorted(set(check(Items[Name], workspaces, "workspaces") or ())) or None


async def list_nodes(
    runner: Runner,
    wanted: NodeFilter,
    first: int = 50,
    after: str | None = None,
    *,
    order: NodeOrder = NodeOrder.NEWEST,
    last: int | None = None,
    before: str | None = None,
) -> CountedPage[Node]:
    """With `last` or `before`, the page is taken from the end of the list, or from just before that cursor."""
    check(PageSize, first, "first")
    size = first if last is None else check(PageSize, last, "last")
    is_backwards = last is not None or before is not None
    if is_backwards and after is not None:
        raise Invalid("after pages forwards, and last and before page backwards. Give one or the other.", ["after"])
    by_update = order in (NodeOrder.RECENTLY_UPDATED, NodeOrder.LEAST_RECENTLY_UPDATED)
    descending = (order in (NodeOrder.NEWEST, NodeOrder.RECENTLY_UPDATED)) != is_backwards

    def position(node: Node) -> list[datetime | str]:
        """The third part keeps a cursor from being used with the other time."""
        return [node.updated_at, node.id, "updated"] if by_update else [node.created_at, node.id]

    shape = (datetime, str, str) if by_update else (datetime, str)
    start = decode_cursor(before, *shape, argument="before") if is_backwards else decode_cursor(after, *shape)
    [row] = await runner.read(
        "graph/list_nodes", **matching(wanted, by_update, descending, start and start[:2], size + 1)
    )
    page = Page.of([Node(properties) for properties in row["nodes"]], size, position)
    info = replace(page.page_info, has_previous_page=start is not None)
    if is_backwards:
        info = PageInfo(info.has_previous_page, info.start_cursor, info.has_next_page, info.end_cursor)
    return CountedPage(page.items[::-1] if is_backwards else page.items, info, partial(count_matching, runner, wanted))


async def count_matching(runner: Runner, wanted: NodeFilter, most: int) -> Count:
    asked = matching(wanted, by_update=wanted.updated_since is not None) | {"limit": most + 1}
    [row] = await runner.read("graph/list_nodes", **asked)
    return Count.up_to(most, row["total"])


def matching(
    wanted: NodeFilter,
    by_update: bool = False,
    descending: bool = True,
    start: Position | None = None,
    limit: int | None = None,
) -> dict[str, object]:
    """The parameters of graph/matching.cypher. Without a limit, it gives all the nodes in no order."""
    since, before = (wanted.updated_since, wanted.updated_before) if by_update else (wanted.since, wanted.before)
    earliest, latest = since or BEGINNING_OF_TIME, before or END_OF_TIME
    # The index seek begins at the cursor, so that a late page costs no more than the first.
    if start:
        earliest, latest = (earliest, min(latest, start[0])) if descending else (max(earliest, start[0]), latest)
    workspaces = named_workspaces(wanted.workspaces)
    return {
        # Selections are many, and would bury the rest.
        "kinds": wanted.kinds_among(tuple(kind for kind in Kind if wanted.kinds or kind is not Kind.SELECTION)),
        "workspaces": None if by_update or wanted.subject else workspaces,
        "byUpdate": by_update,
        "descending": descending,
        "earliest": earliest,
        "latest": latest,
        "after": start,
        "filter": wanted.conditions() | wanted.model_dump(include=_TIMES, by_alias=True),
        "counting": limit is None,
        "limit": limit or NO_LIMIT,
    }


async def active_goals(
    runner: Runner, workspaces: list[str] | None = None, first: int = 50, after: str | None = None
) -> CountedPage[Node]:
    check(PageSize, first, "first")
    position = decode_cursor(after, datetime, str)
    [row] = await runner.read(
        "graph/active_goals",
        workspaces=named_workspaces(workspaces),
        latest=latest_at(position),
        after=position,
        limit=first + 1,
    )
    wanted = NodeFilter(kinds=[Kind.GOAL], statuses=[Status.ACTIVE], workspaces=named_workspaces(workspaces))
    return newest_first(row["nodes"], first, Node).counted(partial(count_matching, runner, wanted))


async def recent_decisions(runner: Runner, workspaces: list[str] | None = None, first: int = 10) -> list[Node]:
    wanted = NodeFilter(kinds=[Kind.DECISION], workspaces=named_workspaces(workspaces))
    return (await list_nodes(runner, wanted, first)).items


async def list_workspaces(runner: Runner, kind: Kind | None = None) -> list[str]:
    """Skips through an index, to avoid a scan."""
    names: list[str] = []
    while len(names) < _WORKSPACES:
        [row] = await runner.read("graph/next_workspaces", after=names[-1] if names else "", keys=_KEYS_AT_ONCE)
        names += row["workspaces"][: _WORKSPACES - len(names)]
        if row["isLast"]:
            break
    if kind is None:
        return names
    return [name for name in names if (await list_nodes(runner, NodeFilter(kinds=[kind], workspaces=[name]), 1)).items]


async def count_nodes(runner: Runner) -> list[KindCount]:
    rows = await runner.read("graph/count_nodes", kinds=[kind.value for kind in Kind])
    return [KindCount(Kind(row["kind"]), row["count"]) for row in rows]


async def count_supersessions(runner: Runner) -> int:
    [row] = await runner.read("graph/count_supersessions")
    return int(row["count"])


def latest_at(position: Position | None) -> datetime:
    """The inclusive upper bound of the index seek, so that a late page costs no more than the first."""
    return position[0] if position else END_OF_TIME


def newest_first(found: list[dict[str, object]], first: int, kind: type[N]) -> Page[N]:
    return Page.of([kind(properties) for properties in found], first, lambda node: [node.created_at, node.id])
