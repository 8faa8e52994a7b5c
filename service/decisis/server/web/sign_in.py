"""Sign-in keeps an API key or a session's ticket in a cookie, which only the pages accept."""

import re

from starlette.responses import RedirectResponse, Response

from decisis.model.errors import Unauthorized
from decisis.server.authentication import authenticate, services_of
from decisis.server.web.page_context import AUTHOR_COOKIE, PageContext

# Prevents an open redirect.
_OWN_PAGE = re.compile(r"/[a-z-]*(\?[\x21-\x7e]*)?")


async def sign_in(ctx: PageContext) -> Response:
    """The form may carry a draft, which the browser then sends on to the page that it was written on."""
    key, wanted = (ctx.form.get("key") or "").strip(), ctx.form.get("next", "/")
    try:
        await authenticate(ctx.request, key)
    except Unauthorized:
        error = "This key is not known here, or has been revoked."
        return ctx.page("sign_in.html", 401, next=wanted, cause=None, error=error)
    if _OWN_PAGE.fullmatch(wanted):
        response = RedirectResponse(wanted, 307 if ctx.form.get("do") == "restore" else 303)
    else:
        response = RedirectResponse("/", 303)
    if key.isascii() and key.isprintable():
        ctx.set_cookie(response, ctx.key_cookie, key)
        response.delete_cookie(AUTHOR_COOKIE)
    return response


async def follow_link(ctx: PageContext) -> Response:
    """The link is the one that `decisis status` prints."""
    try:
        session = services_of(ctx.request).authenticator.session_for(ctx.get("ticket"))
    except Unauthorized as refusal:
        return ctx.page("sign_in.html", 401, next="/", cause=None, error=str(refusal))
    response = RedirectResponse("/", 303, {"Cache-Control": "no-store"})
    ctx.set_cookie(response, ctx.key_cookie, session)
    return response


async def sign_out(ctx: PageContext) -> Response:
    response = RedirectResponse("/", 303)
    # The browser may keep forms for its Back button.
    response.headers["Clear-Site-Data"] = '"cache"'
    response.delete_cookie(ctx.key_cookie)
    response.delete_cookie(AUTHOR_COOKIE)
    return response
