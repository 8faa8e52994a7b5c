"""Prints a node and the trees of its ancestors and descendants."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field

from decisis.cli.terminal import plain, print_line
from decisis.client import results
from decisis.model.enums import EDGE_VERBS, RETIRED
from decisis.model.resolutions import resolution_text
from decisis.model.states import result_of, status_of

_Node = results.ShownNode | results.TreeRelativesNode

_DEFAULT_STATES = ("decision", "active", "pending")
_REASON_LENGTH = 400


@dataclass
class _Branch:
    node: _Node
    depth: int
    edge_type: str | None = None
    children: list["_Branch"] = field(default_factory=list)


def print_lineage(node: results.ShownNode, ancestors: results.Tree, descendants: results.Tree) -> None:
    print_line((node["id"], "cyan"), (node["title"], "bold"))
    facts = [*_state(node), node["createdAt"][:10], node["workspace"], node["author"], node.get("domain")]
    print_line((" · ".join(filter(None, facts)), "dim"))
    for heading, text in _sections(node).items():
        if text:
            _print_heading(heading)
            for line in text.splitlines():
                print_line((line, ""), indent="  ")
    for heading, lineage, along in (("Ancestors", ancestors, False), ("Descendants", descendants, True)):
        root, has_more = _tree(node, lineage, along), lineage["pageInfo"]["hasNextPage"]
        if _worth_printing(root) or has_more:
            _print_heading(heading)
            _print_tree(root, along)
        if has_more:
            print_line(("There are more: raise --first to see them.", "dim"))


def _print_heading(heading: str) -> None:
    print()
    print_line((heading, "bold"))


def _state(node: _Node) -> list[str]:
    is_usual = (node["kind"], node["status"]) == ("OUTCOME", "COMPLETED")
    values = (node["kind"], None if is_usual else status_of(node), result_of(node))
    return [value.lower() for value in values if value]


def _named(nodes: Sequence[results.ShownNodeSupersedes]) -> str:
    return "\n".join(plain(f"{node['id']} {node['label']}") for node in nodes)


def _shown(finding: results.ShownNodeShown) -> str:
    lead = "Unanswered warning, " if finding["isUnanswered"] else "Warning, " if finding["isWarning"] else ""
    named = f"{one['id']} {one['title']}" if (one := finding["decision"]) else "a deleted decision"
    return plain(f"{lead}{finding['kind'].replace('_', ' ')}".capitalize() + f": {named}")


def _sections(node: results.ShownNode) -> dict[str, str | None]:
    current = [one for one in node["current"] if one["status"] not in RETIRED and one["id"] != node["id"]]
    revisit = (after := node.get("revisitAfter")) and f"After {after[:10]}. {node['revisitReason'] or ''}"
    concerns = [plain(concern["description"]) for concern in node.get("concerns", ())]
    advice = "Supersede it, or say why it still holds with `decisis revisit`."
    policy = node.get("policy")
    source = node["metadata"].get("source") if isinstance(node["metadata"], dict) else None
    return {
        "Needs a second look": "\n".join([*concerns, advice]) if concerns else None,
        "Now current": _named(current),
        "Supersedes once it is accepted": _named(node["pendingSupersedes"]),
        "Proposed to replace it": _named(node["pendingSupersededBy"]),
        "Approval" if node.get("approval") else "Rejection": resolution_text(node),
        "Superseded because": node["supersededReason"],
        "Context": node.get("context"),
        "Content": node["content"],
        "Rationale": node["rationale"],
        "Exception": node.get("exceptionType"),
        "Policy": node.get("policyApplied"),
        "Policy decision": policy and plain(f"{policy['id']} {policy['label']} ({policy['status'].lower()})"),
        "Its author was shown": "\n".join(map(_shown, node.get("shown", ()))),
        "Metrics": None if node.get("metrics") is None else json.dumps(node["metrics"], ensure_ascii=False),
        "Revisit": revisit,
        "Paths": "\n".join(node.get("paths", ())),
        "About": ", ".join(node["subjects"]),
        "Tags": ", ".join(node["tags"]),
        "Source": source if isinstance(source, str) else None,
    }


def _tree(start: results.ShownNode, lineage: results.Tree, along: bool) -> _Branch:
    """Puts each node under one nearest parent, so that it is printed once."""
    root = _Branch(start, 0)
    branches = {start["id"]: root}
    edges = [(one["type"], *(one["from"]["id"], one["to"]["id"])[:: 1 if along else -1]) for one in lineage["edges"]]
    for relative in lineage["relatives"]:
        node, depth = relative["node"], relative["depth"]
        ways = [
            (type, above)
            for type, near, far in edges
            if far == node["id"] and (above := branches.get(near)) and above.depth == depth - 1
        ]
        edge_type, parent = min(ways, key=lambda way: _rank(way[0]), default=(None, root))
        branches[node["id"]] = _Branch(node, depth, edge_type)
        parent.children.append(branches[node["id"]])
    return root


def _rank(edge_type: str | None) -> int:
    return list(EDGE_VERBS).index(edge_type) if edge_type in EDGE_VERBS else len(EDGE_VERBS)


def _worth_printing(parent: _Branch) -> list[_Branch]:
    """Omits outcomes that only repeat their decision's line."""

    def repeats_parent(branch: _Branch) -> bool:
        result = branch.node.get("result")
        is_bare = result and branch.node["label"].upper() == result and branch.node["metrics"] is None
        return bool(is_bare) and result == parent.node.get("outcome") and not branch.children

    kept = [branch for branch in parent.children if not repeats_parent(branch)]
    return sorted(kept, key=lambda branch: _rank(branch.edge_type))


def _print_tree(root: _Branch, along: bool) -> None:
    def below(parent: _Branch, guide: str) -> list[tuple[_Branch, str, bool]]:
        return [(branch, guide, place == 0) for place, branch in enumerate(reversed(_worth_printing(parent)))]

    # Iterative, since a chain may exceed the recursion limit.
    waiting = below(root, "")
    while waiting:
        branch, guide, is_last = waiting.pop()
        verb = EDGE_VERBS[branch.edge_type][along] if branch.edge_type in EDGE_VERBS else "reaches"
        state = ", ".join(word for word in _state(branch.node) if word not in (*_DEFAULT_STATES, verb))
        inner = guide + ("    " if is_last else "│   ")
        print_line(
            (verb, "yellow"),
            (branch.node["id"], "cyan"),
            (branch.node["title"], ""),
            (f"({state})" if state else "", "dim"),
            indent=guide + ("└── " if is_last else "├── "),
            hanging=inner,
        )
        if branch.node["kind"] == "OPTION" and (reason := branch.node["rationale"]):
            more = "(show its id for the rest)" if len(reason) > _REASON_LENGTH else ""
            print_line((reason[:_REASON_LENGTH] + ("…" if more else ""), ""), (more, "dim"), indent=inner)
        waiting += below(branch, inner)
