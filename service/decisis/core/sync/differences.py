"""Says how files and store differ, in both directions."""

from collections.abc import Iterator
from dataclasses import dataclass

from decisis.core.sync.comparison import Comparison
from decisis.core.sync.merge import Merge
from decisis.core.sync.outcomes import to_write
from decisis.core.sync.rivals import rivals
from decisis.core.sync.stored import Link
from decisis.model.enums import EdgeType, Status
from decisis.model.records import STANDING_FIELDS, TEXTS, Contents, digest, standing_of, trimmed

_IMPORT = "`decisis sync` or `decisis import` takes in what changed in the files."
_WRITE = "`decisis sync` or `decisis adr write` gives the files what was recorded in Decisis."
_BY_HAND = "Make the other changes in the files too and import them, or undo them in Decisis."
_RESTORE = "Put a missing record back, from git or with `decisis adr write FOLDER ID`, or delete it in Decisis."
_LINK_NAMES = {
    EdgeType.INFORMED: "the link from {0} to {1}",
    EdgeType.SUPERSEDES: "the supersession of {1} by {0}",
    EdgeType.WOULD_SUPERSEDE: "the proposal that {0} replaces {1}",
}


@dataclass(frozen=True)
class Difference:
    side: str
    id: str
    file: str | None
    message: str
    remedy: str


def differences(comparison: Comparison) -> list[Difference]:
    """The comparison has to have read both ways. Decisions without a file count only against a folder."""
    found = [*_in_files(comparison), *_in_store(comparison), *_in_links(comparison)]
    found += [Difference("files", one.id, one.outline.file, *said) for one, *said in rivals(comparison)]
    for id in sorted(comparison.absences.keys() - comparison.elsewhere):
        message = f"the record {comparison.filed[id].name} is in Decisis, and no longer in {comparison.source.name}."
        found.append(Difference("files", id, None, message, _RESTORE))
    for id, label in comparison.accepted.items() if comparison.source.folder and comparison.source.is_whole else ():
        if id not in comparison.filed and id not in comparison.stored:
            found.append(Difference("decisis", id, None, f"{label!r} is in Decisis, and has no file.", _WRITE))
    return found


def status_for_file(comparison: Comparison, merge: Merge) -> Status | None:
    """The status that a record was given in Decisis, unless its file says the same."""
    record, status = merge.record, merge.stored.node.status
    if record.outline.status is Status.SUPERSEDED:
        coming = (link.target for link in comparison.missing if link.type is EdgeType.SUPERSEDES)
        if status is Status.SUPERSEDED or merge.id in coming:
            return None
        if record.status is Status.ACTIVE and any(one.type is EdgeType.SUPERSEDES for one in comparison.stated[record]):
            return status  # Its successor was rejected or reopened in Decisis.
    if status is Status.SUPERSEDED:
        # If the successor's file is where the supersession came from, the files are as the team wrote them.
        by_hand = comparison.by_hand.intersection(merge.stored.supersessions)
        return status if {link.source for link in by_hand} - comparison.elsewhere else None
    is_from_file = "status" in merge.changed and digest(status) == merge.before.digests.get("status")
    return None if is_from_file or status is record.status else status


def maybe_edited(merge: Merge) -> list[str]:
    """The fields of a decision that are not what its file last said. Only the record's text can confirm an edit."""
    node, before, options = merge.stored.node, merge.before, merge.stored.options
    names = ["label", *TEXTS, "participants", "tags", "paths"]
    # Accepting a proposal sets the approver, and of that a file gets only the status.
    names += [] if node.resolution is Status.ACTIVE else ["approvedBy"]
    # A file has subjects only if somebody asked for that.
    names += ["subjects"] if "subjects" in before.digests else []
    contents = merge.stored.contents
    # What a file that Decisis wrote gives back.
    written = {**contents.texts, **contents.lists, "label": trimmed(node.title).strip(), "subjects": node.subjects}
    written["approvedBy"] = "".join(contents.lists["approvedBy"])
    edited = [
        name
        for name in names
        if {digest(value) if value else "" for value in (node.properties.get(name), written[name])}.isdisjoint(
            (before.digests.get(name, ""), *before.replaced.get(name, ()))
        )
    ]
    is_same = merge.changes_options or any(
        before.options == {digest(text): chosen for text, (chosen, _) in form.items()}
        and before.reasons == {digest(text): digest(reason) for text, (_, reason) in form.items() if reason}
        for form in ({one.text: (one.is_chosen, one.rationale or "") for one in options}, contents.options)
    )
    return edited if is_same else [*edited, "options"]


def standing_for_file(merge: Merge) -> list[str]:
    """The fields of a decision's standing that were changed in Decisis."""
    node, said = merge.stored.node, merge.before.digests
    now = {name: digest(value) for name, value in standing_of(node.properties).items()}
    if said.get("importance") == digest(node.importance):
        now["importance"] = said["importance"]  # A file may state the default.
    # The reason goes with the status, which the file may state before the store has it, or leave to the successor's.
    is_stated = node.superseded_reason and merge.record.outline.status is Status.SUPERSEDED
    names = STANDING_FIELDS - (set() if is_stated else {"supersededReason"})
    return sorted(name for name in names if now.get(name) != said.get(name))


def _in_files(comparison: Comparison) -> Iterator[Difference]:
    for record in comparison.records:
        if record.is_deleted and record.is_asked_for:
            yield Difference("decisis", record.id, record.outline.file, "it was deleted in Decisis.", _BY_HAND)
    for record in comparison.new:
        yield Difference(
            "files", record.id, record.outline.file, f"{record.outline.label!r} is not in Decisis.", _IMPORT
        )
    for merge in comparison.merges:
        if merge.changes:
            message = f"the file changed since it was imported: {', '.join(merge.changes)}."
            yield Difference("files", merge.id, merge.record.outline.file, message, _IMPORT)


def _in_store(comparison: Comparison) -> Iterator[Difference]:
    for merge in comparison.merges:
        outline, decision = merge.record.outline, merge.record.decision
        if status := status_for_file(comparison, merge):
            said = f"says {outline.status_text!r}" if outline.status_text else "states no status"
            message = f"it is {status.lower()} in Decisis, but the file {said}."
            yield Difference(
                "decisis", merge.id, outline.file, message, _BY_HAND if comparison.source.is_sheet else _WRITE
            )
        lacking = [*standing_for_file(merge), *(["outcomes"] if to_write(merge.stored, merge) else [])]
        if lacking and not comparison.source.is_sheet:
            yield Difference(
                "decisis", merge.id, outline.file, f"the files are behind in: {', '.join(lacking)}.", _WRITE
            )
        if decision:
            options = ((one.label, None, one.chosen, one.rationale) for one in decision.options or ())
            differing = merge.stored.contents.differences(Contents.of(decision.as_json(), options))
            differing += ["subjects"] if set(decision.subjects or ()) != set(merge.stored.node.subjects) else []
            if edited := [name for name in differing if name in maybe_edited(merge)]:
                message = f"it was edited in Decisis: {', '.join(edited)}."
                yield Difference("decisis", merge.id, outline.file, message, _WRITE if merge.state.marked else _BY_HAND)


def _in_links(comparison: Comparison) -> Iterator[Difference]:
    records = {record.id: record for record in comparison.records if record.is_asked_for}

    def difference(side: str, link: Link, sentence: str) -> Difference:
        ends = (records[id].name if id in records else id for id in (link.source, link.target))
        id = link.target if link.target in records else link.source
        file = records[id].outline.file if id in records else None
        message = sentence.format(_LINK_NAMES[link.type].format(*ends))
        return Difference(side, id, file, message, _IMPORT if side == "files" else _BY_HAND)

    for link in sorted(comparison.missing):
        if all(end in comparison.stored for end in link.ends):
            yield difference("files", link, "{} is in the files, and not in Decisis.")
    for link in sorted(comparison.undone):
        yield difference("decisis", link, "{} is in the files, and was removed in Decisis.")
    for link in sorted(comparison.stale):
        yield difference("files", link, "{} is in Decisis, and no longer in the files.")

    told = {merge.id for merge in comparison.merges if status_for_file(comparison, merge)}
    replaced = {link.ends for link in comparison.existing if link.type is not EdgeType.INFORMED}
    for link in sorted(comparison.by_hand.difference(*comparison.stated.values())):
        # Only a supersession that has taken effect has to be in the files, and it stands for a citation too.
        is_covered = link.target in told if link.type is EdgeType.SUPERSEDES else link.ends in replaced
        if all(end in records for end in link.ends) and not is_covered:
            yield difference("decisis", link, "{} was made in Decisis, and is in no file.")
