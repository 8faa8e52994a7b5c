"""What all forms share: showing, saving, and coming back with an error."""

import hashlib
import json
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from urllib.parse import quote, unquote

from starlette.responses import Response

from decisis.client import operations
from decisis.client.results import FormSubject, Named
from decisis.model.enums import Role
from decisis.model.errors import Deleted, Forbidden, IdTaken, Invalid, NotFound, Refusal, Unauthorized
from decisis.model.ids import new_id
from decisis.server.web.error_messages import explain
from decisis.server.web.labels import words_for
from decisis.server.web.node import NO_SUCH_RECORD
from decisis.server.web.page_context import AUTHOR_COOKIE, PageContext
from decisis.server.web.picker import Picker

_SENT_COOKIE = "decisis_sent"
_SENT_SECONDS = 3_600
# The values of `do` that the buttons for saving send. Any other, such as `find`, only shows the form again.
_SAVING = (None, "save", "propose")


@dataclass
class Form:
    ctx: PageContext
    template: str
    role: Role = Role.WRITE
    initial: Mapping[str, str | Sequence[str]] = field(default_factory=dict)
    labels: Mapping[str, str] = field(default_factory=dict)
    """Its own words for the API's fields."""
    pickers: Sequence[Picker] = ()
    values: dict[str, object] = field(default_factory=dict)
    """For the template."""
    about: FormSubject | None = None
    makes_node: bool = False

    @property
    def action(self) -> str:
        """Not the form's own address: a POST to that would drop the form from the cache that Back reads."""
        return self.ctx.varied(sent=1)

    def label(self, name: str) -> str:
        return self.labels.get(name) or words_for(name)

    async def run(self, save: Callable[[], Awaitable[Response]]) -> Response:
        ctx = self.ctx
        ctx.require(self.role)
        is_sent = ctx.request.method == "POST"
        # `begin` comes from another page's form, with a few of this one's fields.
        if not is_sent or ctx.form.get("do") == "begin":
            for name, value in {"author": ctx.author, **self.initial}.items():
                if name not in ctx.form:
                    ctx.fill(name, *([value] if isinstance(value, str) else value))
            ctx.fill("new_id")
        # The form carries the id of what it makes, so sending it twice stores it once.
        if not ctx.form.get("new_id"):
            ctx.fill("new_id", new_id())
        for picker in self.pickers:
            await picker.load(ctx)
        if not is_sent or ctx.form.get("do") not in _SAVING:
            return self._show()

        content, (sent, _, sent_id) = self._digest(), ctx.request.cookies.get(_SENT_COOKIE, "").partition(":")
        if self.makes_node and sent == content and (sent_id := unquote(sent_id)) != ctx.form["new_id"]:
            # Back has loaded the form anew, with a new id, and the browser has filled it in again.
            return await self._already_saved(sent_id)
        try:
            response = await save()
        except (IdTaken, Deleted):
            if not self.makes_node:
                raise
            return await self._already_saved(ctx.form["new_id"])
        except Refusal as refusal:
            return self._show(409 if refusal.code == "CONFLICT" else 400, await self._explained(refusal))
        except Forbidden as error:
            if isinstance(error, Unauthorized):
                raise
            return self._show(403, await self._explained(Invalid(str(error), ["id"])))
        if self.makes_node:
            ctx.set_cookie(response, _SENT_COOKIE, f"{content}:{quote(ctx.form['new_id'])}", _SENT_SECONDS)
        if "author" in ctx.form:
            ctx.set_cookie(response, AUTHOR_COOKIE, quote(ctx.get("author") or ""))
        return response

    def _digest(self) -> str:
        """Leaves out the pickers, since a browser does not fill in again what the script had added."""
        left_out = {"new_id", "do", *(picker.name + end for picker in self.pickers for end in ("", "_q"))}
        typed = sorted(pair for pair in self.ctx.fields if pair[0] not in left_out and pair[1])
        return hashlib.sha256(json.dumps([self.action, typed]).encode()).hexdigest()[:32]

    async def _already_saved(self, id: str) -> Response:
        saved = await self.ctx.nodes([id])
        self.ctx.fill("new_id", new_id())
        response = self._show(409, is_repeat=True, saved=saved[0] if saved else None)
        response.delete_cookie(_SENT_COOKIE)
        return response

    async def _explained(self, refusal: Refusal) -> list[str]:
        known: list[Named] = [*filter(None, [self.about]), *(node for picker in self.pickers for node in picker.picked)]
        if isinstance(successors := refusal.details.get("successors"), list):
            known += await self.ctx.nodes([str(refusal.details["id"]), *successors])
        return explain(refusal, self.labels, known)

    def _show(
        self, status: int = 200, errors: Sequence[str] = (), is_repeat: bool = False, saved: Named | None = None
    ) -> Response:
        pickers = {picker.name: picker for picker in self.pickers}
        response = self.ctx.page(
            f"forms/{self.template}",
            status,
            form=self,
            node=self.about,
            pickers=pickers,
            errors=errors,
            is_repeat=is_repeat,
            saved=saved,
            **self.values,
        )
        # Back then shows this very page, with its id and what was typed.
        response.headers["Cache-Control"] = "private, no-cache"
        return response


async def subject_of(ctx: PageContext, id: str | None = None, *kinds: str) -> FormSubject:
    """Returns the record that a form is about, which by default the address names."""
    node = (await ctx.ask(operations.FORM_SUBJECT, id=id or ctx.node_id))["node"]
    if node is None:
        raise NotFound(NO_SUCH_RECORD)
    if node["kind"] in ("RULE", "SELECTION"):
        raise Invalid("Rules and selections cannot be changed here. Use the command `decisis rules`.")
    if kinds and node["kind"] not in kinds:
        raise Invalid(f"This form is for a {kinds[0].lower()}, and “{node['label']}” is none.")
    return node


def author_of(ctx: PageContext) -> str | None:
    return ctx.get("author") or (ctx.principal.key.name if ctx.principal and ctx.principal.key else None)
