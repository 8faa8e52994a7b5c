"""Keeps the graph of subjects in step with the `subjects` of nodes."""

import zlib
from collections.abc import Collection

from decisis.core.graph.change import Change, Effects


def bucket_of(subject: str) -> str:
    """What the event of a deletion keeps of a subject. It is one of 4,096, which is too little to name anybody."""
    return f"{zlib.crc32(subject.lower().encode()) % 4096:03x}"


async def link_subjects(change: Change, effects: Effects) -> None:
    if effects.subjects:
        await change.transaction.write("graph/link_subjects", ids=sorted(effects.subjects), erased=[])


async def unlink_subjects(change: Change, erased: Collection[str]) -> None:
    """Call it just before the nodes are erased."""
    await change.transaction.write("graph/link_subjects", ids=sorted(erased), erased=sorted(erased))
