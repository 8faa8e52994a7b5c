"""Says what became of a record that is no longer in its source. Doubt never makes one count as removed."""

from decisis.core.decisions.origin import MISSING, ON_BRANCH, REMOVED
from decisis.core.sync.source import Source
from decisis.core.sync.stored import Filing
from decisis.model.record_keys import family


def absence_of(filing: Filing, source: Source, read: set[str]) -> str | None:
    """`read` are the collections of the records that the source has."""
    found = [one for one in source.absent_files if f"/{one.path}".endswith(f"/{filing.file}")]
    if branch := next((one.branch for one in found if one.branch), None):
        return ON_BRANCH + branch
    if not (found or filing.state.marked or filing.collection in read or family(filing.collection) == source.folder):
        return filing.absence  # It may be a sheet or a hidden folder, which is imported by itself.
    # A file that Decisis wrote, and that was never committed, may have been stashed or cleaned away.
    if found or not (source.has_other_versions or filing.state.marked):
        return REMOVED
    return filing.absence or MISSING
