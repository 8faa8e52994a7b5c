"""With keys on, a browser keeps one in a cookie, which only the pages take."""

import re

from starlette.responses import RedirectResponse, Response

from decisis.api.admission import admit
from decisis.errors import Unauthorized
from decisis.web.visit import Visit

# Only a page of ours, so that a link cannot send somebody on to another site.
_OWN_PAGE = re.compile(r"/[a-z-]*(\?[\x21-\x7e]*)?")


async def sign_in(visit: Visit) -> Response:
    key, wanted = (visit.form.get("key") or "").strip(), visit.form.get("next", "/")
    try:
        await admit(visit.request, key)
    except Unauthorized:
        return visit.page("sign_in.html", 401, next=wanted, error="This key is not known here, or has been revoked.")
    response = RedirectResponse(wanted if _OWN_PAGE.fullmatch(wanted) else "/", 303)
    if key.isascii() and key.isprintable():
        visit.set_cookie(response, visit.key_cookie, key)
    return response


async def sign_out(visit: Visit) -> Response:
    response = RedirectResponse("/", 303)
    response.delete_cookie(visit.key_cookie)
    return response
