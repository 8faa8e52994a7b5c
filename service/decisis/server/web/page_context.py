"""The context of a page request: its caller, its form, GraphQL access and its response."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TypeVar
from urllib.parse import parse_qsl, unquote

from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from decisis.client import operations
from decisis.client.documents import Operation
from decisis.client.results import Pick
from decisis.core.auth.authenticator import Principal
from decisis.model.defaults import ALL_WORKSPACES
from decisis.model.enums import Role
from decisis.model.errors import Forbidden, Invalid
from decisis.model.ids import tenant_mark
from decisis.model.limits import NAME_LENGTH
from decisis.model.redactions import collecting
from decisis.server.authentication import headers_for
from decisis.server.graphql.context import Context
from decisis.server.graphql.execution import result_of
from decisis.server.request_body import body_of
from decisis.server.services import Services
from decisis.server.web.templating import TEMPLATES, address

T = TypeVar("T")

# The pages have no script and no style in their markup.
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; img-src 'self'; script-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}
AUTHOR_COOKIE = "decisis_author"
_SECRET_COOKIE = "decisis_form"
_MOST_FIELDS = 3_000
FILTERS = ("status", "outcome", "subject", "tag", "domain", "author", "since", "until")
_POSITION = ("after", "before", "page", "done", "redacted")


@dataclass
class PageContext:
    request: Request
    services: Services | None = None
    principal: Principal | None = None
    workspaces: list[str] = field(default_factory=list)
    fields: list[tuple[str, str]] = field(default_factory=list)
    """The form that was sent, once it is known to be ours, or else a form's first values."""

    def __post_init__(self) -> None:
        self._has_redacted = False
        known = self.request.cookies.get(_SECRET_COOKIE, "")
        self._secret = known if known.isascii() and known.isalnum() else secrets.token_hex(16)

    @property
    def token(self) -> str:
        """The CSRF token, which also binds a form to its tenant. Another site cannot read the cookie in it."""
        return f"{self._secret}_{tenant_mark(self.principal.tenant) if self.principal else ''}"

    @property
    def form(self) -> dict[str, str]:
        return dict(self.fields)

    def get(self, name: str) -> str | None:
        return (self.form.get(name) or self.request.query_params.get(name) or "").strip() or None

    def get_all(self, name: str) -> list[str]:
        return list(dict.fromkeys(value for key, value in self.fields if key == name and value))

    def fill(self, name: str, *values: str) -> None:
        self.fields = [*(pair for pair in self.fields if pair[0] != name), *((name, value) for value in values)]

    @property
    def node_id(self) -> str:
        """Not trimmed: an id may end in a space."""
        if not (id := self.request.query_params.get("id")):
            raise Invalid("This address names no record. Search for the one that you want.")
        return id

    @property
    def workspace(self) -> str | None:
        """None means all workspaces."""
        named = self.request.query_params.get("workspace")
        return named if named and named != ALL_WORKSPACES else None

    @property
    def chosen(self) -> list[str] | None:
        return [self.workspace] if self.workspace else None

    def may(self, role: str) -> bool:
        return self.principal is not None and self.principal.has(Role(role))

    def require(self, role: Role) -> None:
        assert self.principal is not None
        self.principal.require(role, "This")

    @property
    def filters_used(self) -> list[str]:
        return [name for name in FILTERS if self.get(name)]

    @property
    def author(self) -> str:
        """The name that this browser last signed a form with."""
        return unquote(self.request.cookies.get(AUTHOR_COOKIE, ""))

    @property
    def key_cookie(self) -> str:
        """Cookies do not tell ports apart, and several services may run on one machine."""
        return f"decisis_key_{self.request.url.port or ''}"

    @property
    def here(self) -> str:
        url = self.request.url
        return f"{url.path}?{url.query}" if url.query else url.path

    def link(self, path: str, /, **parameters: object) -> str:
        """Keeps the current workspace."""
        return address(path, **{"workspace": self.workspace, **parameters})

    def varied(self, **parameters: object) -> str:
        """This page with its filters, from its start, but for the given parameters."""
        given = self.request.query_params
        kept = {name: ",".join(given.getlist(name)) for name in given if name not in _POSITION}
        return address(self.request.url.path, **(kept | parameters))

    async def ask(self, query: Operation[T], /, **variables: object) -> T:
        """Raises for an error, and for a mutation's `userErrors`."""
        assert self.services is not None and self.principal is not None
        with collecting() as redactions:
            result = await result_of(Context(self.services, self.principal, self.request.state.id), query, **variables)
        self._has_redacted = self._has_redacted or bool(redactions)
        return result

    async def nodes(self, ids: Sequence[str]) -> list[Pick]:
        """Returns those that exist, with enough fields to name them."""
        ids = [id for id in ids if len(id) <= NAME_LENGTH]
        found: list[Pick] = []
        for start in range(0, len(ids), 20):
            query, variables = operations.NAMED_NODE.for_each(ids[start : start + 20])
            found += filter(None, (await self.ask(query, **variables)).values())
        return found

    def page(self, template: str, status: int = 200, /, **values: object) -> Response:
        response = HTMLResponse(TEMPLATES.get_template(template).render(ctx=self, **values), status, _HEADERS)
        response.headers.update(headers_for(status))
        if self.request.cookies.get(_SECRET_COOKIE) != self._secret:
            self.set_cookie(response, _SECRET_COOKIE, self._secret)
        return response

    def set_cookie(self, response: Response, name: str, value: str, seconds: int | None = None) -> None:
        is_https = "https" in (self.request.url.scheme, self.request.headers.get("x-forwarded-proto"))
        response.set_cookie(name, value, seconds, httponly=True, samesite="lax", secure=is_https)

    def go_to(self, path: str, **parameters: object) -> Response:
        return RedirectResponse(self.link(path, **parameters, redacted=1 if self._has_redacted else None), 303)

    async def read_form(self) -> None:
        try:
            pairs = parse_qsl((await body_of(self.request)).decode(), True, max_num_fields=_MOST_FIELDS)
        except ValueError:
            raise Invalid("This is not one of our forms. Go back, and send it from the page.") from None
        secret = dict(pairs).get("token", "").partition("_")[0]
        is_ours = self.request.headers.get("sec-fetch-site", "same-origin") == "same-origin"
        if not (is_ours and secrets.compare_digest(secret.encode(), self._secret.encode())):
            raise Forbidden(
                "Nothing was saved, because this form is too old or did not come from one of our pages. "
                "Go back, copy what you typed, and reload the page."
            )
        self.fields = [(name, value.replace("\r\n", "\n")) for name, value in pairs]
