"""A node's page, its history and the list of all its links."""

import asyncio
from collections.abc import Iterable
from datetime import datetime

from starlette.responses import Response

from decisis.client import operations
from decisis.client.lineage import load_diagram
from decisis.client.results import Named, PageNode
from decisis.model.enums import EDGE_VERBS
from decisis.model.errors import Invalid, NotFound
from decisis.model.times import read_time
from decisis.server.web import selection
from decisis.server.web.document import document_of, texts_of
from decisis.server.web.findings import findings_of_decision
from decisis.server.web.history import history_of, last_edit_of
from decisis.server.web.lineage_layout import WIDTH, lay_out, relations_of
from decisis.server.web.links import links_in, timeline_of
from decisis.server.web.page_context import PageContext
from decisis.server.web.record_links import RecordLinks, ids_linked_in

DEPTHS = (1, 2, 3, 4)
NO_SUCH_RECORD = "There is no such record. It may have been deleted, or the address may be cut short."
_LATEST_CHANGES, _CHANGES_ON_A_PAGE, _LINK_CHANGES = 5, 30, 200
_NOT_CITATIONS = [type for type in EDGE_VERBS if type != "INFORMED"]


async def node_page(ctx: PageContext) -> Response:
    id, as_of = ctx.node_id, _as_of(ctx)
    if (depth := ctx.get("depth") or "2") not in map(str, DEPTHS):
        raise Invalid(f"The lineage shows from {DEPTHS[0]} to {DEPTHS[-1]} steps. Change depth in the address.")
    found = await ctx.ask(
        operations.NODE_PAGE, id=id, asOf=as_of, types=_NOT_CITATIONS, revisions=_LATEST_CHANGES, links=_LINK_CHANGES
    )
    if (node := found["node"]) is None:
        return await _missing(ctx, as_of)
    picture, by_id = await asyncio.gather(
        load_diagram(ctx.ask, node, int(depth), as_of),
        ctx.nodes(ids_linked_in(texts_of(node))),
    )
    neighbours = _neighbours(node)
    records = RecordLinks(node, [*neighbours.values(), *by_id], lambda id: ctx.link("/node", id=id, as_of=as_of))
    is_new = ctx.get("done") in ("logged", "proposed") and node["kind"] == "DECISION"
    return ctx.page(
        "node.html",
        node=node,
        as_of=as_of,
        document=await asyncio.to_thread(document_of, node, records, shows_source=ctx.get("view") == "source"),
        edit=last_edit_of(node),
        last_edit_of=last_edit_of,
        evidence=links_in(node["sources"], id),
        citations=links_in(node["citations"], id)[::-1],
        timeline=timeline_of(node),
        history=await asyncio.to_thread(history_of, node, _LATEST_CHANGES, _LINK_CHANGES, neighbours),
        explanation=selection.explain(node["choice"], node["rules"]) if node["kind"] == "SELECTION" else None,
        review=await findings_of_decision(ctx, id) if is_new else None,
        depth=int(depth),
        depths=DEPTHS,
        picture=picture,
        drawing=lay_out(picture),
        sides={"What led to it": relations_of(picture, -1), "What came of it": relations_of(picture, 1)},
        box_width=WIDTH,
        browser_link=found["status"]["browserLink"],
    )


async def history_page(ctx: PageContext) -> Response:
    as_of = _as_of(ctx)
    found = await ctx.ask(
        operations.HISTORY_PAGE, id=ctx.node_id, asOf=as_of, revisions=_CHANGES_ON_A_PAGE, links=_LINK_CHANGES
    )
    if (node := found["node"]) is None:
        return await _missing(ctx, as_of)
    history = await asyncio.to_thread(history_of, node, _CHANGES_ON_A_PAGE, _LINK_CHANGES, _by_id(node["supersededBy"]))
    return ctx.page("history.html", node=node, as_of=as_of, history=history)


async def links_page(ctx: PageContext) -> Response:
    as_of = _as_of(ctx)
    node = (await ctx.ask(operations.LINKS_PAGE, id=ctx.node_id, asOf=as_of, after=ctx.get("after")))["node"]
    if node is None:
        return await _missing(ctx, as_of)
    return ctx.page("links.html", node=node, as_of=as_of, links=links_in(node["edges"], node["id"]))


def _as_of(ctx: PageContext) -> str | None:
    """A time in whole seconds takes in all of that second, since that is how the pages show when a change was made."""
    if (text := ctx.get("as_of")) is None:
        return None
    try:
        moment = datetime.fromisoformat(read_time(text))
    except ValueError as error:
        raise Invalid(f"The time {error}.") from None
    # The form holds only seconds. Sent unchanged, it means the very instant that the page showed.
    shown = ctx.get("shown") or ""
    if shown[:19] == moment.isoformat()[:19] and shown[20:26].isdecimal():
        return moment.replace(microsecond=int(shown[20:26])).isoformat()
    is_to_the_second = ":" in text and "." not in text.partition(":")[2]
    return (moment.replace(microsecond=999_999) if is_to_the_second else moment).isoformat()


async def _missing(ctx: PageContext, as_of: str | None) -> Response:
    if as_of and (node := (await ctx.ask(operations.FIRST_RECORDED, id=ctx.node_id))["node"]):
        return ctx.page("not_yet.html", 404, node=node, as_of=as_of, recorded_at=node["history"][0]["recordedAt"])
    raise NotFound(NO_SUCH_RECORD)


def _neighbours(node: PageNode) -> dict[str, Named]:
    links = (
        link for page in (node["links"], node["sources"], node["citations"]) for link in links_in(page, node["id"])
    )
    return _by_id([*node["supersededBy"], *(link.node for link in links)])


def _by_id(nodes: Iterable[Named]) -> dict[str, Named]:
    return {node["id"]: node for node in nodes}
