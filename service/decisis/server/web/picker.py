"""A form's field for picking records. It searches when the form is sent, or with script as one types."""

import re
from dataclasses import dataclass, field

from starlette.responses import Response

from decisis.client import operations
from decisis.client.results import Pick
from decisis.model.enums import Kind
from decisis.model.errors import Invalid
from decisis.model.limits import LABEL_LENGTH
from decisis.server.web.filters import some_of
from decisis.server.web.naming import number_of
from decisis.server.web.page_context import PageContext
from decisis.server.web.record_links import MENTION

_FOUND, _RECENT = 8, 4


@dataclass
class Picker:
    name: str
    label: str
    kinds: list[str]
    takes_many: bool = False
    is_required: bool = False
    excluded: str | None = None
    """The record that the form is about."""
    recent_in: list[str] | None = None
    """The workspaces whose newest records it offers before anything is typed. By default, all."""
    picked: list[Pick] = field(default_factory=list)
    found: list[Pick] = field(default_factory=list)
    has_more: bool = False
    query: str = ""

    async def load(self, ctx: PageContext) -> None:
        self.query = (ctx.get(f"{self.name}_q") or "")[:LABEL_LENGTH]
        self.picked = await ctx.nodes(ctx.get_all(self.name))
        if self.query:
            found, most = await _search(ctx, self.query, self.kinds), _FOUND
        elif self.takes_many:
            return
        else:
            wanted = {
                "kinds": self.kinds,
                "workspaces": self.recent_in,
                "statuses": ["ACTIVE", "PROPOSED", "COMPLETED"],
            }
            recent = await ctx.ask(operations.PICK_RECENT, filter=wanted, first=_RECENT + 2)
            found, most = list(recent["nodes"]["nodes"]), _RECENT
        found = [node for node in found if node["id"] != self.excluded]
        self.found, self.has_more = found[:most], len(found) > most

    @property
    def offered(self) -> list[Pick]:
        return [node for node in self.found if node not in self.picked]

    def settle(self, ctx: PageContext) -> list[str]:
        """Returns the picked ids. What was typed and not picked is taken if it names one record, and never dropped."""
        if len(self.picked) < len(ctx.get_all(self.name)):
            raise Invalid(f"A record under “{self.label}” does not exist, or no longer. Pick again.")
        if self.query and not any(node in self.picked for node in self.found):
            if len(exact := [node for node in self.found if _is_called(node, self.query)]) != 1:
                raise Invalid(f"Pick a record under “{self.label}”, or empty its search field.")
            self.picked = [*self.picked, *exact] if self.takes_many else exact
        if self.is_required and not self.picked:
            raise Invalid(f"Pick a record under “{self.label}”.")
        return [node["id"] for node in self.picked]


async def picker_fragment(ctx: PageContext) -> Response:
    """For the script: the records that a picker offers."""
    kinds = [kind.upper() for kind in some_of(ctx, "kinds", [kind.lower() for kind in Kind])]
    excluded = ctx.request.query_params.get("excluded")
    picker = Picker(ctx.get("name") or "", "", kinds, bool(ctx.get("many")), excluded=excluded, recent_in=ctx.chosen)
    await picker.load(ctx)
    return ctx.page("fragments/offered.html", picker=picker)


async def _cited_by(ctx: PageContext, text: str) -> list[Pick]:
    """The records that have this id, or a number such as ADR 12."""
    found = await ctx.nodes([text]) if text.isprintable() else []
    if cited := re.fullmatch(MENTION, text):
        # The id of an imported record holds its number, with any leading zeros, before a hyphen.
        number = int(cited["number"])
        for part in dict.fromkeys([f"-{number:04}-", f"-{number:03}-", f"-{number}-", f"{cited['series']}-{number}"]):
            alike = (await ctx.ask(operations.PICK_BY_TITLE, text=part, kinds=["DECISION"], first=20))["nodes"]
            found += [node for node in alike if _is_called(node, text) and node not in found]
    return found


async def _search(ctx: PageContext, text: str, kinds: list[str]) -> list[Pick]:
    found = [node for node in await _cited_by(ctx, text) if node["kind"] in kinds]
    titled = (await ctx.ask(operations.PICK_BY_TITLE, text=text, kinds=kinds, first=_FOUND + 2))["nodes"]
    if found or titled:
        return found + [node for node in titled if node not in found]
    alike = await ctx.ask(operations.PICK_BY_MEANING, text=text, filter={"kinds": kinds}, first=_FOUND + 2)
    return [match["node"] for match in alike["recall"]["matches"]]


def _is_called(node: Pick, text: str) -> bool:
    def spelled(name: str) -> str:
        return re.sub(r"(?<=[a-z])[- #]*0*(?=\d)", "", name.strip().casefold())

    return text == node["id"] or spelled(text) in (spelled(node["label"]), spelled(number_of(node) or ""))
