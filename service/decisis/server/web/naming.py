"""Names a node so that two of one title can be told apart."""

import re

from decisis.client.lineage import Node

_CITABLE_LENGTH, _READABLE_LENGTH, _TAIL_LENGTH = 12, 24, 6


def number_of(node: Node) -> str | None:
    """The service's citation, such as ADR 12, or else an id that reads like one, such as PEP-8."""
    id: str = node["id"]
    is_citable = len(id) <= _CITABLE_LENGTH and re.search(r"\d", id) and id != node["label"]
    return node.get("citation") or (id if is_citable else None)


def short_id_of(node: Node) -> str | None:
    """The id of a decision or goal without a number. Of a long one, which a program made, the end is enough."""
    id: str = node["id"]
    if node.get("kind") not in ("DECISION", "GOAL") or number_of(node) or id == node["label"]:
        return None
    return id if len(id) <= _READABLE_LENGTH and not node.get("source") else f"…{id[-_TAIL_LENGTH:]}"


def name_of(node: Node) -> str:
    """For a sentence in plain text."""
    number, id = number_of(node), short_id_of(node)
    return " ".join(filter(None, (number, f"“{node['label']}”", id and f"({id})")))
