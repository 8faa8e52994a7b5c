"""Words the passage of a match, in the same way for every front end."""

import re
from typing import TYPE_CHECKING, NamedTuple

from decisis.model.text import headline

if TYPE_CHECKING:
    from decisis.client import results

_OPENING_LENGTH = 220
_OPTION_NUMBER = re.compile(r"^(?i:(?:option|alternative) )?(?:\d{1,2}|[A-Z])[:.)] +")
_LINK = re.compile(r"!?\[([^][]+)\](?:\([^()\s]*\)|\[[^][]*\])")
# Fences, callouts, quotation marks and footnotes. In `> 5 ms`, the sign is meant.
_MARKER = re.compile(r"^[ \t]*(?:(?:```|~~~|:::)\w*$|!!! |>(?! ?\d)(?: \[!\w+\])?)|\[\^\d+\]:?", re.MULTILINE)
_ITEM = re.compile(r"^[ \t]*(?:[-*+]|\d{1,2}[.)]) +", re.MULTILINE)


class _Verbs(NamedTuple):
    decided: str
    chose: str
    turned_down: str


_TAKEN = _Verbs("Decided", "Chose", "Turned down")
_VERBS = {
    "PROPOSED": _Verbs("Proposed", "Proposes", "Would turn down"),
    "REJECTED": _Verbs("Had proposed", "Had proposed", "Would have turned down"),
}


class Quote(NamedTuple):
    lead: str
    """What the text is about, such as `Turned down Temporal` or a heading. It may be empty, and so may the text."""
    text: str

    def __str__(self) -> str:
        return ": ".join(filter(None, self))


def quotes_of(node: "results.Match | results.Row", passage: "results.Passage | None") -> list[Quote]:
    """What to show under a match's label: what was decided, and then the passage that answers. Neither is repeated."""
    quote, verbs = quote_of(passage, node["status"]), _VERBS.get(node["status"], _TAKEN)
    if quote is None and (text := plain_text(node["rationale"] or node.get("context") or node["content"] or "")):
        quote = Quote("", headline(text, _OPENING_LENGTH))
    quotes = [quote] if quote and str(quote) != node["label"] else []
    decided = _option_name(summary) if (summary := node.get("summary")) else ""
    if decided and not (
        quote and (quote.lead == f"{verbs.chose} {decided}" or quote.text.startswith(decided.removesuffix("…")))
    ):
        quotes.insert(0, Quote(verbs.decided, decided))
    return quotes


def quote_of(passage: "results.Passage | None", status: str = "ACTIVE") -> Quote | None:
    """None if it is only the label, which a match shows anyway. `status` is that of the match."""
    if passage is None or passage["source"] == "LABEL":
        return None
    text, verbs = plain_text(passage["text"]), _VERBS.get(status, _TAKEN)
    if weighed := passage["option"]:
        label = weighed["option"]["label"]
        return Quote(
            f"{verbs.chose if weighed['chosen'] else verbs.turned_down} {_option_name(label)}",
            "" if passage["text"] == label else text,
        )
    return Quote("Outcome" if passage["source"] == "OUTCOME" else plain_text(passage["heading"] or ""), text)


def plain_text(markdown: str) -> str:
    """Puts Markdown on one line, without the markers of its blocks and the addresses of its links."""
    items = [
        " ".join(item.split()) for item in _ITEM.split(_LINK.sub(r"\1", _MARKER.sub("", markdown))) if item.strip()
    ]
    return " ".join([*(item if item[-1] in ".,;:!?" else f"{item};" for item in items[:-1]), *items[-1:]])


def _option_name(label: str) -> str:
    return headline(_OPTION_NUMBER.sub("", label).strip() or label, 200).rstrip(".")
