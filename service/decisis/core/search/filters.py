"""One filter, in the three forms that the vector index, the full-text index and the graph take."""

from collections.abc import Sequence
from itertools import product

from decisis.core.graph.listing import BEGINNING_OF_TIME, END_OF_TIME, NodeFilter
from decisis.core.graph.nodes import SEARCHED_KINDS
from decisis.core.search.entries import Scope, microseconds
from decisis.model.enums import Kind, Result, Status
from decisis.model.generated import inputs

_ANY_TEXT = ["", "\U0010ffff" * 2]


class PrecedentFilter(inputs.PrecedentFilter):
    def as_node_filter(self) -> NodeFilter:
        return NodeFilter(
            **self.model_dump(include=set(NodeFilter.model_fields)),
            kinds=[Kind.DECISION],
            domains=[self.domain] if self.domain else None,
            is_exception=None if self.include_exceptions else False,
            sets_precedent=self.precedents_only or None,
        )


class SearchFilter:
    def __init__(self, wanted: NodeFilter, scope: Scope) -> None:
        self.wanted, self.scope = wanted, scope
        self.kinds = wanted.kinds_among(SEARCHED_KINDS)
        self.before = wanted.before or END_OF_TIME
        self.conditions = {name: value for name, value in wanted.conditions().items() if name != "kinds"}
        self.times = {"since": microseconds(wanted.since or BEGINNING_OF_TIME), "before": microseconds(self.before)}
        if wanted.before is None:
            self.times["before"] += 1  # The bound is exclusive, and a node may be dated at the very end of time.

    @property
    def has_lists(self) -> bool:
        """The vector index cannot test a property that is a list."""
        return bool(self.wanted.tags or self.wanted.participant or self.wanted.subject)

    @property
    def has_ranges(self) -> bool:
        """The full-text index cannot test a range."""
        return bool(self.wanted.since or self.wanted.before or self.wanted.min_importance)

    def for_vector_index(self) -> dict[str, object] | None:
        """The `indexFilter` of search/candidates.cypher."""
        if not (self.conditions or self.has_ranges):
            return None
        values = self._values()

        def ranges(name: str) -> list[Sequence[object]]:
            return [[value, value] for value in values[name]] or [_ANY_TEXT]

        return {
            **self.times,
            "statuses": values["status"] or [status.value for status in Status],
            "outcomes": values["outcome"] or [result.value for result in Result],
            "isException": values["isException"] or [True, False],
            "setsPrecedent": values["setsPrecedent"] or [True, False],
            "minImportance": self.wanted.min_importance or 0,
            "author": ranges("author")[0],
            "policyApplied": ranges("policyApplied")[0],
            "ranges": [
                {"workspace": one, "domain": other} for one, other in product(ranges("workspace"), ranges("domain"))
            ],
        }

    def for_text_index(self) -> str:
        """Required Lucene clauses that add nothing to a score."""
        return " ".join(f"+facets:({' '.join(terms)})^0" for terms in self.facets())

    def facets(self) -> list[list[str]]:
        """An entry that passes has one term of each list."""
        any_of = [(name, values) for name, values in self._values().items() if values]
        any_of += [("tag", [tag.lower()]) for tag in self.wanted.tags or ()]
        any_of += [("subject", [self.wanted.subject.lower()])] if self.wanted.subject else []
        return [[self.scope.term(name, value) for value in values] for name, values in any_of]

    def for_first_entries(self) -> str:
        """The same clauses, for the one entry of each node that holds all of its words."""
        return f"{self.for_text_index()} -facets:{self.scope.term('passage', True)}"

    def for_selection(self) -> dict[str, object]:
        """The parameters of the statements that go through every node that passes."""
        return {**self.times, "query": self.for_first_entries(), "minImportance": self.wanted.min_importance or 0}

    def _values(self) -> dict[str, Sequence[object]]:
        """For each field of an entry, the values that it may have. None listed means any."""

        def listed(name: str) -> Sequence[object]:
            value = self.conditions.get(name, [])
            return sorted(set(value), key=str) if isinstance(value, list) else [value]

        return {
            "kind": self.kinds,
            "workspace": listed("workspaces"),
            "status": listed("statuses"),
            "outcome": listed("outcomes"),
            "domain": sorted({str(domain).lower() for domain in listed("domains")}),
            **{
                name: listed(name)
                for name in ("author", "policyApplied", "isException", "setsPrecedent", "participant")
            },
        }
