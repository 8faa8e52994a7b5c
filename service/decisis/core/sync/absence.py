"""Says what became of a record that is no longer in its source. Doubt never makes one count as removed."""

from decisis.core.decisions.origin import MISSING, ON_BRANCH, REMOVED
from decisis.core.sync.source import Source
from decisis.core.sync.stored import Filing


def absence_of(filing: Filing, source: Source) -> str:
    found = [one for one in source.absent_files if f"/{one.path}".endswith(f"/{filing.file}")]
    if branch := next((one.branch for one in found if one.branch), None):
        return ON_BRANCH + branch
    # A file that Decisis wrote, and that was never committed, may have been stashed or cleaned away.
    if found or not (source.has_other_versions or filing.state.marked):
        return REMOVED
    return filing.absence or MISSING
