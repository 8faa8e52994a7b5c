"""What the migration of records is meant to change in the nodes that a release returned."""


def migrated(nodes):
    """Takes out `metadata.import`, the importer's login as author, and the bare "Unknown" outcomes of imports."""
    states = {id: state for id, node in nodes.items() if (state := _state(node["metadata"]))}
    placeholders = {
        edge["to"]["id"]
        for id in states
        for edge in nodes[id]["edges"]["edges"]
        if nodes[edge["to"]["id"]].get("result") == "UNKNOWN" and not nodes[edge["to"]["id"]]["content"]
    }
    return {id: _node(node, states.get(id), placeholders) for id, node in nodes.items() if id not in placeholders}


def _node(node, state, placeholders):
    if not state:
        return node

    def revision(old):
        changes = [
            change | {side: _without_state(change[side]) for side in ("before", "after")} for change in old["changes"]
        ]
        return old | {"changes": [change for change in changes if change["before"] != change["after"]]}

    return node | {
        "metadata": _without_state(node["metadata"]),
        "author": node["author"] if state.get("ownAuthor") else None,
        "edges": {"edges": [edge for edge in node["edges"]["edges"] if edge["to"]["id"] not in placeholders]},
        "history": list(map(revision, node["history"])),
    }


def _state(metadata):
    return metadata.get("import") if isinstance(metadata, dict) else None


def _without_state(value):
    return {key: inner for key, inner in value.items() if key != "import"} if _state(value) else value
