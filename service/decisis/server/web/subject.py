"""The page of a subject, such as a customer. It covers all workspaces, since a subject belongs to none."""

import asyncio

from starlette.responses import Response

from decisis.client import operations
from decisis.model.enums import Kind
from decisis.model.limits import Subject, check
from decisis.server.web.listing import NamedList, page_of
from decisis.server.web.page_context import PageContext


async def subject_page(ctx: PageContext) -> Response:
    subject = check(Subject, ctx.get("name") or "", "name")
    kinds = [kind.value for kind in Kind if kind is not Kind.OPTION]
    timeline = NamedList("Timeline", "record", {"kinds": kinds, "subject": subject, "workspaces": None})
    found, answer = await asyncio.gather(
        page_of(ctx, timeline, 30), ctx.ask(operations.TRACK_RECORD, filter={"subject": subject})
    )
    return ctx.page("subject.html", subject=subject, found=found, record=answer["trackRecord"])
