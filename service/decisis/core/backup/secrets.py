"""The secrets that were stored or exported before the service took them out of requests."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from decisis.core.backup.lines import Edge, Event, Line, State, Vote
from decisis.core.backup.rewrite import Match
from decisis.core.backup.texts import DEFINITION, TEXTS, rewritten
from decisis.core.secrets.erased import Erased
from decisis.core.secrets.fingerprints import shortened
from decisis.core.secrets.redactor import Redactor, kinds_in
from decisis.model.enums import Kind
from decisis.model.redactions import Redaction
from decisis.model.text import listed

_PLACES = {"revision": "history", "edge": "edges", "vote": "votes", "serving": "votes", "event": "events"}


def described(matches: Iterable[Match]) -> Iterator[tuple[str, str, bool]]:
    """Yields a node's id, a message that does not quote the secret, and whether a repair takes it out."""
    grouped = defaultdict(list)
    for match in matches:
        grouped[match.id, match.is_fixed].append(match)
    for (id, is_fixed), group in grouped.items():
        kinds = sorted({kind for match in group for kind in kinds_in(str(match.becomes))})
        places = list(dict.fromkeys(_PLACES.get(match.holder, match.key) for match in group))
        way_out = " Change the rule." if all(match.key in DEFINITION for match in group) else " Delete it."
        yield id, f"It holds a secret ({listed(kinds)}) in its {listed(places)}.{way_out * is_fixed}", not is_fixed


def redact_lines(lines: Sequence[Line], erased: Erased) -> list[Redaction]:
    """Names and the definitions of rules stay, so that an export restores whole. The check lists them."""
    redact, touched, found = Redactor(erased), set(), set()
    for line in lines:
        if isinstance(line, State | Edge | Vote | Event):
            is_rule = isinstance(line, State) and line.type == "node" and line.properties["kind"] == Kind.RULE
            keys = [key for key in TEXTS if key not in DEFINITION] if is_rule else TEXTS
            if changes := rewritten(line.properties, redact, keys):
                vars(line)["properties"] |= changes
                touched.add(line.source if isinstance(line, Edge) else line.properties.get("id"))
                found |= {(key, kind) for key, value in changes.items() for kind in kinds_in(str(value))}
    touched |= {line.source for line in lines if isinstance(line, Edge) and line.target in touched}
    for line in lines:
        if isinstance(line, State) and line.properties["id"] in touched and "fingerprint" in line.properties:
            line.properties["fingerprint"] = shortened(str(line.properties["fingerprint"]))
    return [{"field": ["records", key], "kind": kind} for key, kind in sorted(found)]
