"""Words the passage of a match, in the same way for every front end."""

import re
from typing import TYPE_CHECKING, NamedTuple

from decisis.model.text import headline

if TYPE_CHECKING:
    from decisis.client import results

_OPENING_LENGTH = 220
_OPTION_NUMBER = re.compile(r"^(?i:(?:option|alternative) )?(?:\d{1,2}|[A-Z])[:.)] +")
_LINK = re.compile(r"!?\[([^][]+)\](?:\([^()\s]*\)|\[[^][]*\])")


class Quote(NamedTuple):
    lead: str
    """What the text is about, such as `Turned down Temporal` or a heading. It may be empty, and so may the text."""
    text: str

    def __str__(self) -> str:
        return ": ".join(filter(None, self))


def quotes_of(match: "results.RecallQuerySearchMatches | results.SearchEverythingQuerySearchMatches") -> list[Quote]:
    """What to show under a match's label: what was decided, and then the passage that answers. Neither is repeated."""
    node, quote = match["node"], quote_of(match["passage"])
    if quote is None and (text := plain_text(node["rationale"] or node.get("context") or node["content"] or "")):
        quote = Quote("", headline(text, _OPENING_LENGTH))
    quotes = [quote] if quote and str(quote) != node["label"] else []
    decided = _option_name(summary) if (summary := node.get("summary")) else ""
    if decided and not (
        quote and (quote.lead == f"Chose {decided}" or quote.text.startswith(decided.removesuffix("…")))
    ):
        quotes.insert(0, Quote("Decided", decided))
    return quotes


def quote_of(passage: "results.Passage | None") -> Quote | None:
    """None if it is only the label, which a match shows anyway."""
    if passage is None or passage["source"] == "LABEL":
        return None
    text = plain_text(passage["text"])
    if weighed := passage["option"]:
        label = weighed["option"]["label"]
        return Quote(
            f"{'Chose' if weighed['chosen'] else 'Turned down'} {_option_name(label)}",
            "" if passage["text"] == label else text,
        )
    return Quote("Outcome" if passage["source"] == "OUTCOME" else plain_text(passage["heading"] or ""), text)


def plain_text(markdown: str) -> str:
    """Puts Markdown on one line, without the addresses of its links."""
    return " ".join(_LINK.sub(r"\1", markdown).split())


def _option_name(label: str) -> str:
    return headline(_OPTION_NUMBER.sub("", label).strip() or label, 200).rstrip(".")
