"""The fixed sets of names that the service and its clients share."""

from enum import StrEnum


class Kind(StrEnum):
    GOAL = "GOAL"
    DECISION = "DECISION"
    OPTION = "OPTION"
    ACTION = "ACTION"
    OUTCOME = "OUTCOME"
    OBSERVATION = "OBSERVATION"
    REVISIT = "REVISIT"
    LEARNING = "LEARNING"
    RULE = "RULE"
    SELECTION = "SELECTION"


# What a caller with the role PROPOSE adds of these kinds is PROPOSED.
PROPOSED_KINDS = (Kind.DECISION, Kind.GOAL)


class Status(StrEnum):
    PROPOSED = "PROPOSED"
    ACTIVE = "ACTIVE"
    COMPLETED = "COMPLETED"
    SUPERSEDED = "SUPERSEDED"
    REJECTED = "REJECTED"
    DEPRECATED = "DEPRECATED"


STANDING = (Status.ACTIVE, Status.COMPLETED)
TAKEN = (*STANDING, Status.SUPERSEDED, Status.DEPRECATED)
NOT_ACCEPTED = (Status.PROPOSED, Status.REJECTED)
RETIRED = (Status.SUPERSEDED, Status.DEPRECATED, Status.REJECTED)


class EdgeType(StrEnum):
    LEADS_TO = "LEADS_TO"
    CHOSEN = "CHOSEN"
    REJECTED = "REJECTED"
    REQUIRES = "REQUIRES"
    BLOCKS = "BLOCKS"
    ENABLES = "ENABLES"
    SUPERSEDES = "SUPERSEDES"
    INFORMED = "INFORMED"
    CONTRADICTS = "CONTRADICTS"
    WOULD_SUPERSEDE = "WOULD_SUPERSEDE"


# How to read an edge against its direction, and along it. The most important types come first.
EDGE_VERBS = {
    "SUPERSEDES": ("superseded by", "supersedes"),
    "WOULD_SUPERSEDE": ("would be superseded by", "would supersede"),
    "CHOSEN": ("chosen by", "chose"),
    "REJECTED": ("rejected by", "rejected"),
    "LEADS_TO": ("follows from", "led to"),
    "REQUIRES": ("required by", "requires"),
    "BLOCKS": ("blocked by", "blocks"),
    "ENABLES": ("enabled by", "enables"),
    "CONTRADICTS": ("contradicted by", "contradicts"),
    "INFORMED": ("informed by", "informed"),
}


class Direction(StrEnum):
    OUTGOING = "OUTGOING"
    INCOMING = "INCOMING"
    BOTH = "BOTH"


class EventType(StrEnum):
    ADDED = "ADDED"
    UPDATED = "UPDATED"
    ACCEPTED = "ACCEPTED"
    REJECTED = "REJECTED"
    WITHDRAWN = "WITHDRAWN"
    SUPERSEDED = "SUPERSEDED"
    LINKED = "LINKED"
    UNLINKED = "UNLINKED"
    VOTED = "VOTED"
    DELETED = "DELETED"
    RESTORED = "RESTORED"
    ERASED = "ERASED"


class NodeOrder(StrEnum):
    NEWEST = "NEWEST"
    OLDEST = "OLDEST"
    RECENTLY_UPDATED = "RECENTLY_UPDATED"
    LEAST_RECENTLY_UPDATED = "LEAST_RECENTLY_UPDATED"


class Result(StrEnum):
    PENDING = "PENDING"
    SUCCESSFUL = "SUCCESSFUL"
    PARTIAL = "PARTIAL"
    FAILED = "FAILED"
    UNKNOWN = "UNKNOWN"


class Relation(StrEnum):
    INFORMED_BY = "INFORMED_BY"
    DECISION = "DECISION"
    RESULTED_IN = "RESULTED_IN"
    SUPERSEDES = "SUPERSEDES"
    SUPERSEDED_BY = "SUPERSEDED_BY"


class Reliance(StrEnum):
    """What a node is to a decision that rests on it."""

    EVIDENCE = "EVIDENCE"
    REQUIREMENT = "REQUIREMENT"
    POLICY = "POLICY"


class FindingKind(StrEnum):
    FAILED_BEFORE = "FAILED_BEFORE"
    REJECTED_BEFORE = "REJECTED_BEFORE"
    REPLACED = "REPLACED"
    STANDING = "STANDING"
    PROPOSED = "PROPOSED"
    GOVERNS = "GOVERNS"


class Setback(StrEnum):
    SUPERSEDED = "SUPERSEDED"
    CONTRADICTED = "CONTRADICTED"
    FAILED = "FAILED"


class NoteType(StrEnum):
    OBSERVE = "OBSERVE"
    EXPLORE = "EXPLORE"
    DEVIATION = "DEVIATION"
    DONE = "DONE"
    LEARNING = "LEARNING"


VERDICTS = (Result.SUCCESSFUL, Result.PARTIAL, Result.FAILED)


class Category(StrEnum):
    ARCHITECTURE = "ARCHITECTURE"
    BUG = "BUG"
    CONVENTION = "CONVENTION"
    PERFORMANCE = "PERFORMANCE"
    SECURITY = "SECURITY"
    WORKFLOW = "WORKFLOW"
    DEPENDENCY = "DEPENDENCY"
    CODE_QUALITY = "CODE_QUALITY"


class LearningView(StrEnum):
    """Which learnings a person or an agent asks to see."""

    ACTIVE = "ACTIVE"
    DISPUTED = "DISPUTED"
    SUPERSEDED = "SUPERSEDED"
    DEPRECATED = "DEPRECATED"
    REJECTED = "REJECTED"
    ALL = "ALL"

    def as_filter(self) -> dict[str, object]:
        if self is LearningView.DISPUTED:
            return {"statuses": [Status.ACTIVE], "disputed": True}
        return {"statuses": list(Status) if self is LearningView.ALL else [self]}


class TaskOutcome(StrEnum):
    SUCCESS = "SUCCESS"
    PARTIAL = "PARTIAL"
    FAILED = "FAILED"


class RuleState(StrEnum):
    DRAFT = "DRAFT"
    SHADOW = "SHADOW"
    ACTIVE = "ACTIVE"
    DISABLED = "DISABLED"


class RuleAction(StrEnum):
    CREATE = "CREATE"
    UPDATE = "UPDATE"
    DISABLE = "DISABLE"


class ToolOutcome(StrEnum):
    POSITIVE = "POSITIVE"
    NEGATIVE = "NEGATIVE"
    NEUTRAL = "NEUTRAL"


class Role(StrEnum):
    READ = "READ"
    PROPOSE = "PROPOSE"
    WRITE = "WRITE"
    ADMIN = "ADMIN"
