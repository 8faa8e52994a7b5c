"""Finds what two branches may each do rightly, and what is wrong once they are merged."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from decisis.core.decisions.citation import citation
from decisis.core.sync.comparison import Comparison
from decisis.core.sync.source import Incoming
from decisis.model.enums import STANDING, EdgeType
from decisis.model.record_keys import family
from decisis.model.records import Relation

_RENUMBER = "Give one of the records that share a number another, in its name and its title. It keeps its id."
_CHOOSE = (
    "Let one successor supersede the other. If both hold, name both in the status of the record that they replace."
)


def rivals(comparison: Comparison) -> Iterator[tuple[Incoming, str, str]]:
    """Yields a record, what is wrong with it, and the remedy."""
    numbered = defaultdict(list)
    for record in comparison.records:
        if cited := citation(record.outline.file, record.outline.number):
            numbered[family(record.collection), cited].append(record)
    for (_, cited), records in numbered.items():
        if len({one.id for one in records}) > 1 and (asked := [one for one in records if one.is_asked_for]):
            yield asked[-1], f"{_names(records)} are each {cited}.", _RENUMBER

    by_id, successors = {record.id: record for record in comparison.records}, defaultdict(set)
    for links in comparison.stated.values():
        for new, type, old in links - comparison.undone:
            if type is EdgeType.SUPERSEDES:
                successors[by_id[old]].add(by_id[new])
    for old_record, found in successors.items():
        standing = {one for one in found if one.status in STANDING and one not in successors}
        named = {other for relation, other, _ in old_record.links if relation is Relation.SUPERSEDED_BY}
        if len(standing) > 1 and not standing <= named and any(one.is_asked_for for one in (old_record, *standing)):
            yield old_record, f"{_names(standing)} each supersede it.", _CHOOSE


def _names(records: Iterable[Incoming]) -> str:
    return " and ".join(sorted(record.name for record in records))
