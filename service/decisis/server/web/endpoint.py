"""Turns a page into an endpoint: it authenticates, reads the form, and answers an error with a page."""

import contextlib
import logging
from collections.abc import Awaitable, Callable

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response

from decisis.client import operations
from decisis.model.errors import DecisisError, Invalid, NotFound, Refusal, Unauthorized
from decisis.server.authentication import authenticate, status_of
from decisis.server.web.error_messages import explain
from decisis.server.web.page_context import PageContext

logger = logging.getLogger(__name__)

Page = Callable[[PageContext], Awaitable[Response]]

_SIGNED_OUT = "Your key has been revoked, or you have signed out."
_OTHER_TENANT = "You filled in this form under another tenant, and this browser has since signed in to {}."


def endpoint(page: Page, *, needs_key: bool = True) -> Callable[[Request], Awaitable[Response]]:
    async def answer(request: Request) -> Response:
        ctx, is_sent = PageContext(request), request.method == "POST"
        try:
            try:
                if needs_key:
                    await _identify(ctx)
            except DecisisError:
                # The page that says so keeps the draft.
                if is_sent:
                    with contextlib.suppress(DecisisError):
                        await ctx.read_form()
                raise
            if is_sent:
                await ctx.read_form()
                if ctx.principal and ctx.form["token"] != ctx.token:
                    return _sign_in(ctx, 409, _OTHER_TENANT.format(ctx.principal.tenant))
            return await page(ctx)
        except Unauthorized:
            return _sign_in(ctx, 401, _SIGNED_OUT if ctx.fields or request.cookies.get(ctx.key_cookie) else None)
        except DecisisError as error:
            status = 404 if isinstance(error, NotFound) else status_of(error)
            message = " ".join(explain(error)) if isinstance(error, Refusal) else str(error)
            return ctx.page("error.html", status, code=status, message=message, way_back=_way_back(ctx, error))
        except Exception:
            logger.exception("A page failed unexpectedly")
            message = f"Something went wrong in the service. Its log has the cause, under request {request.state.id}."
            return ctx.page("error.html", 500, code=500, message=message)

    return answer


async def not_found(request: Request, error: Exception) -> Response:
    """Answers an unknown address. A program that did not ask for a page gets none."""
    accepted = request.headers.get("accept", "*/*")
    if request.method != "GET" or not ("text/html" in accepted or accepted == "*/*"):
        return PlainTextResponse("Not Found", 404)
    ctx = PageContext(request)
    with contextlib.suppress(DecisisError):
        await _identify(ctx)
    return ctx.page("error.html", 404, code=404, message="There is no page at this address.")


def _way_back(ctx: PageContext, error: DecisisError) -> str | None:
    """The same page, without the part of its address that is wrong."""
    wrong = error.field[0] if isinstance(error, Invalid) and error.field else ""
    return ctx.varied(**{wrong: None}) if wrong != "id" and wrong in ctx.request.query_params else None


async def _identify(ctx: PageContext) -> None:
    ctx.services, ctx.principal = await authenticate(ctx.request, ctx.request.cookies.get(ctx.key_cookie))
    ctx.workspaces = list((await ctx.ask(operations.WORKSPACES))["workspaces"])


def _sign_in(ctx: PageContext, status: int, cause: str | None) -> Response:
    has_page = ctx.request.method == "GET" or ctx.fields
    return ctx.page("sign_in.html", status, next=ctx.here if has_page else "/", cause=cause, error=None)
