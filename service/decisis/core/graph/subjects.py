"""Keeps the graph of subjects in step with the `subjects` of nodes."""

from collections.abc import Collection

from decisis.core.graph.change import Change, Effects


async def link_subjects(change: Change, effects: Effects) -> None:
    if effects.subjects:
        await change.transaction.write("graph/link_subjects", ids=sorted(effects.subjects), erased=[])


async def unlink_subjects(change: Change, erased: Collection[str]) -> None:
    """Call it just before the nodes are erased."""
    await change.transaction.write("graph/link_subjects", ids=sorted(erased), erased=sorted(erased))
