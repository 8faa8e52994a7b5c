"""Gives a decision the changes that its file made to the options. None is erased: one that is gone is unlinked."""

import re
from difflib import SequenceMatcher

from decisis.core.graph.change import Change, NewEdge, NewNode
from decisis.core.secrets.redactor import kinds_in
from decisis.core.secrets.requests import current_screening
from decisis.core.sync.merge import Merge
from decisis.core.sync.stored import Weighed
from decisis.model.enums import EdgeType, Kind, Status
from decisis.model.generated.inputs import OptionInput
from decisis.model.ids import new_id
from decisis.model.records import digest
from decisis.model.text import label_and_content
from decisis.model.vocabulary import fold

_EDGES = {True: EdgeType.CHOSEN, False: EdgeType.REJECTED}
_STATUSES = {True: Status.ACTIVE.value, False: Status.REJECTED.value}
_ALIKE = 0.8


async def merge_options(change: Change, merge: Merge, options: list[OptionInput], author: str | None) -> None:
    id, before = merge.id, merge.before
    await change.lock(option.id for option in merge.stored.options)
    stored = {_key(option.text): option for option in merge.stored.options}
    stated = {_key(option.label): option for option in options}
    gone = {key: option for key, option in stored.items() if key in before.options and key not in stated}
    # The key of a name that held a secret cannot be worked out once the file has dropped it.
    redacted = {key: option for key, option in stored.items() if key not in stated and kinds_in(option.text)}
    if len(redacted) <= len(before.options.keys() - merge.state.options.keys() - stored.keys()):
        gone |= redacted
    new = {key: option for key, option in stated.items() if key not in before.options and key not in stored}
    pairs = [(key, stored[key], stated[key]) for key in stated if key in stored]
    alike = [(old, key) for old in gone for key in new if _is_correction(gone[old], new[key])]
    for old, key in alike:
        if sum(old == pair[0] or key == pair[1] for pair in alike) == 1:
            pairs.append((old, gone.pop(old), new.pop(key)))

    revised, edges = {}, []
    for key, option, said in pairs:
        properties: dict[str, str | None] = {}
        if said.label != option.text:
            properties |= {"content": None, **label_and_content(said.label)}
        if said.chosen not in (before.options.get(key), option.is_chosen):
            properties["status"] = _STATUSES[said.chosen]
            await change.unlink(id, _EDGES[option.is_chosen], option.id, author)
            edges.append(NewEdge(id, _EDGES[said.chosen], option.id, author))
        # A reason that no import wrote was given in Decisis, and stays.
        is_by_hand = option.rationale and key not in before.reasons
        if before.reasons.get(key) != (digest(said.rationale) if said.rationale else None) and not is_by_hand:
            properties["rationale"] = said.rationale
        if properties:
            revised[option.id] = properties
    if revised:
        await change.revise(revised, author)
    for option in gone.values():
        await change.unlink(id, _EDGES[option.is_chosen], option.id, author)

    nodes = []
    # Options are read back in the order of their ids.
    for option_id, said in zip(sorted(new_id() for _ in new), new.values(), strict=True):
        origin = {"id": option_id, "workspace": merge.stored.node.workspace, "author": author}
        texts = {**label_and_content(said.label), "rationale": said.rationale}
        nodes.append(NewNode(Kind.OPTION, {**origin, **texts, "status": _STATUSES[said.chosen]}))
        edges.append(NewEdge(id, _EDGES[said.chosen], option_id, author))
    if edges:
        await change.add(nodes, edges)


def _key(text: str) -> str:
    """A client takes the digest of what the file says, secrets and all."""
    return digest(current_screening().originals.get(text, text))


def _is_correction(old: Weighed, new: OptionInput) -> bool:
    """Temporl becomes Temporal, but TLS 1.3 is not TLS 1.0, and Plan A is not Plan B."""
    before, after = (fold(re.sub("[+#]", "0", text[:500])).split() for text in (old.text, new.label))
    return len(before) == len(after) and all(
        one == other or (one.isalpha() and other.isalpha() and SequenceMatcher(None, one, other).ratio() >= _ALIKE)
        for one, other in zip(before, after, strict=True)
    )
