"""What is stored for a document so that it can be found: texts to embed, keywords, and fields to filter by.

The first entry stands for the document as a whole, and each of the others for one passage.
"""

import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from decisis.core.graph.nodes import SEARCHED_KINDS, Node
from decisis.core.search import passages
from decisis.core.search.documents import Document
from decisis.core.search.passages import Passage, joined
from decisis.core.search.terms import (
    identifiers,
    label_term,
    names,
    number_in_id,
    opaque,
    record_numbers,
    word_count,
    words,
)
from decisis.model.enums import RETIRED, Kind, Result

# Up to this many words, each part of a text still shows in the vector of the whole.
_SHORT_TEXT = 60
# This is more than a model reads. Cutting here keeps a very long text cheap to tokenize.
_EMBEDDED_LENGTH = 8_000
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)

Properties = dict[str, str | int | bool | None]


@dataclass(frozen=True)
class Scope:
    """One tenant's entries from one model. Every filter term includes it, so no query can reach another's."""

    tenant: str
    generation: int

    def term(self, name: str, value: object) -> str:
        return opaque(self.tenant, self.generation, name, value)


@dataclass(frozen=True)
class Entry:
    embedded_text: str
    passage: Passage | None
    """None for the first entry."""
    words: list[str]
    identifiers: tuple[str, ...] = ()
    references: frozenset[str] = frozenset()
    names: frozenset[str] = frozenset()

    @property
    def text_hash(self) -> str:
        return opaque(self.embedded_text)


def microseconds(time: datetime) -> int:
    return (time - _EPOCH) // timedelta(microseconds=1)


def entries_of(document: Document) -> list[Entry]:
    """Empty if the node is not searched. Outcomes come last, so that a new one leaves the other entries as they are."""
    node = document.node
    if not is_searched(node):
        return []
    title = _title(node)
    body = passages.text_passages(document, node.context, node.content, node.rationale, node.rejection_reason)
    text = passages.whole_text(node.context, node.content, node.rationale, node.rejection_reason)
    whole = text if text and passages.label_repeats_content(node) else joined(title, text)
    # A deviation's details stay out of the whole, whose vector is what consolidation compares.
    parts = passages.text_passages(document, node.expected, node.actual, node.impact)
    parts += [passage for option in document.options for passage in passages.option_passages(option)]
    parts += [passage for outcome in document.outcomes for passage in passages.outcome_passages(outcome)]

    other_fields = joined(node.area, node.query, node.domain, node.policy_applied, *node.tags)
    searched = joined(whole, *(part.indexed_text for part in parts), other_fields)
    # An identifier may be in the address of a link, and a label in snake_case is one itself.
    as_written = joined(searched, *(passage.text for passage in [*body, *parts]), node.label, node.action)
    codes = tuple(dict.fromkeys(name.lower() for name in identifiers(as_written)))
    first = Entry(
        whole[:_EMBEDDED_LENGTH], None, words(searched), codes, _references(document), _names(document, searched)
    )
    if word_count(whole) <= _SHORT_TEXT:
        return [first, *(_passage_entry(title, passage) for passage in parts)]
    label = Entry(title, passages.label_passage(node), [])
    return [first, label, *(_passage_entry(title, passage) for passage in [*body, *parts])]


def is_searched(node: Node) -> bool:
    is_empty = node.kind is Kind.OUTCOME and passages.is_named_for_result(node) and not (node.content or node.rationale)
    return node.kind in SEARCHED_KINDS and not node.feedback_on and not is_empty


def _references(document: Document) -> frozenset[str]:
    """What a question may call the document: its id, and the number that it had where it was imported from.

    A review also looks up the labels of options, and of decisions that no longer hold. Those of standing decisions are
    left out, so that many of one name cannot hide the one that failed.
    """
    node = document.node
    number = node.record_number or ""
    numbers = [*record_numbers(f"adr {number}" if number.isdigit() else number)[:1], number_in_id(node.id)]
    numbers += [f"#{number.rpartition('-')[2]}" for number in numbers if number]
    labels: list[str | None] = [option.label for option in document.options]
    if node.outcome is Result.FAILED or node.status in RETIRED:
        labels += [node.label, node.action]
    return frozenset({node.id.lower(), *filter(None, numbers), *(label_term(label) for label in labels if label)})


def _names(document: Document, text: str) -> frozenset[str]:
    """The words that it always writes as names, and the labels of its options that are one word."""
    ordinary = set(re.findall(r"(?<![\w/.-])\w+", text))
    labels = (words(node.label) for node in document.options)
    written = {name.lower() for name in names(text) if name.lower() not in ordinary}
    return frozenset(written | {label[0] for label in labels if len(label) == 1})


def stored_properties(node: Node, entries: list[Entry], scope: Scope) -> list[Properties]:
    """The properties of each entry, apart from its key, its vector and the version that it was made from."""
    filters = _filter_fields(node)
    facets = [(name, value) for name, value in filters.items() if name not in ("createdAt", "importance")]
    facets += [("tag", tag.lower()) for tag in node.tags] + [("participant", name) for name in node.participants]
    facets += [("subject", subject.lower()) for subject in node.subjects]
    facet_terms = " ".join(scope.term(name, value) for name, value in facets)

    def properties(entry: Entry) -> Properties:
        shared = {**filters, "textHash": entry.text_hash, "words": " ".join(entry.words) or None}
        if passage := entry.passage:
            return shared | {
                "facets": f"{facet_terms} {scope.term('passage', True)}" if entry.words else None,
                "text": passage.text,
                "source": passage.source.value,
                "heading": passage.heading,
                "optionId": passage.option_id,
            }
        terms = [scope.term("identifier", name) for name in entry.identifiers]
        terms += [scope.term("reference", name) for name in sorted(entry.references)]
        terms += [scope.term("name", name) for name in sorted(entry.names)]
        return shared | {"facets": facet_terms, "identifiers": " ".join(terms), "parts": len(entries)}

    return [properties(entry) for entry in entries]


def _passage_entry(title: str, passage: Passage) -> Entry:
    text = joined(title, passage.indexed_text)
    return Entry(text, passage, words(text))


def _filter_fields(node: Node) -> Properties:
    """The properties that the vector index filters by. None is null: a null would fail even a range over everything."""
    return {
        "kind": node.kind.value,
        "workspace": node.workspace,
        "status": node.status.value,
        "outcome": (node.outcome or Result.PENDING).value,
        "domain": (node.domain or "").lower(),
        "author": node.author or "",
        "policyApplied": node.policy_applied or "",
        "createdAt": microseconds(node.created_at),
        "importance": node.importance,
        "isException": node.is_exception,
        "setsPrecedent": node.sets_precedent,
    }


def _title(node: Node) -> str:
    """An action is often the label again, and both are often in snake_case."""
    names = (name if " " in name else name.replace("_", " ") for name in (node.label, node.action) if name)
    return joined(*{name.lower(): name for name in names}.values())
