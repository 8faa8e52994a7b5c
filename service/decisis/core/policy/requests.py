"""Policy requests, with the HTTP routes' field names. Nothing is coerced."""

import difflib
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, model_validator
from pydantic_core import ErrorDetails

from decisis.core.graph.nodes import DEFAULT_WORKSPACE
from decisis.model.defaults import ALL_WORKSPACES
from decisis.model.errors import Invalid
from decisis.model.limits import LIST_ITEMS, NAME_LENGTH, TEXT_LENGTH, Subjects, checked_json

Stage = Literal["triage", "patch", "review", "resume"]


def _one_workspace(name: str) -> str:
    if name == ALL_WORKSPACES:
        raise ValueError("must name one workspace, and * means all of them")
    return name


def _trimmed(name: str) -> str:
    if not name.strip():
        raise ValueError("must not be blank")
    return name.strip()


Name = Annotated[str, Field(min_length=1, max_length=NAME_LENGTH, pattern=r"^[^\x00-\x1f\x7f-\x9f]+$")]
Scope = Annotated[Name, AfterValidator(_one_workspace)]
Filled = Annotated[str, Field(min_length=1)]
Version = Annotated[int, Field(ge=1, le=1)]
Object = Annotated[dict[str, object], AfterValidator(checked_json)]
Objects = Annotated[list[dict[str, object]], AfterValidator(checked_json)]
Candidates = Annotated[
    list[Annotated[str, Field(min_length=1, max_length=NAME_LENGTH), AfterValidator(_trimmed)]],
    Field(min_length=1, max_length=LIST_ITEMS),
    AfterValidator(lambda names: list(dict.fromkeys(names))),
]


class Strict(BaseModel):
    model_config = ConfigDict(strict=True, frozen=True)

    @classmethod
    def read(cls, given: object, *path: str) -> Self:
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            first, *others = (_fault([*path, *fault["loc"]], fault) for fault in error.errors()[:20])
            first.others = list(others)
            raise first from None


def _fault(path: list[str | int], fault: ErrorDetails) -> Invalid:
    reasons = {"missing": "is required", "model_type": "must be an object", "dict_type": "must be an object"}
    reasons["string_pattern_mismatch"] = "must not hold control characters"
    reason = fault.get("ctx", {}).get("error") or reasons.get(fault["type"]) or f"is not valid: {fault['msg']}"
    return Invalid(f"{'.'.join(map(str, path)) or 'The request'} {reason}.", path)


class ControlProfile(Strict):
    version: Version
    profile: Stage
    allow_broad_scan: bool
    allow_broad_test: bool


class ExecutionState(Strict):
    """Its other fields are kept, and not read."""

    model_config = ConfigDict(extra="allow")

    version: Version
    state_id: Filled
    scope: Filled
    task_brief: Filled
    current_stage: Stage
    active_role: Literal["orchestrator"] | Stage
    updated_at: Filled

    @model_validator(mode="before")
    @classmethod
    def _within_limits(cls, given: object) -> object:
        return checked_json(given)


class Request(Strict):
    tenant_id: Name | None = Field(None, description="Left out, `default`, or the key's tenant.")
    scope: Scope = Field(DEFAULT_WORKSPACE, description="The workspace.")

    @model_validator(mode="before")
    @classmethod
    def _no_misspelling(cls, given: object) -> object:
        """Unknown fields are ignored for Aionis clients, but a misspelt `scope` would bypass the rules."""
        for name in [name for name in given if name not in cls.model_fields][:50] if isinstance(given, dict) else ():
            plain = "scope" if name == "workspace" else name[:100].lower()
            if meant := difflib.get_close_matches(plain, cls.model_fields, 1, cutoff=0.85):
                raise ValueError(f"has the field {name}, which is not known. Write {meant[0]}")
        return given


class Situation(Request):
    context: Object = Field(description="What rules match on. `control_profile_v1` in it limits broad tools.")
    candidates: Candidates | None = Field(None, description="The tools that the agent could call.")
    execution_state_v1: ExecutionState | None = None
    execution_result_summary: Object | None = None
    execution_artifacts: Objects | None = None
    execution_evidence: Objects | None = None
    include_shadow: bool = Field(True, description="Also show what the shadow rules alone would do.")
    rules_limit: int = Field(50, ge=1, le=200, description="How many sources are listed. Every rule is enforced.")
    strict: bool = Field(True, description="False drops the allow lists if they leave nothing.")

    def whole_context(self) -> dict[str, object]:
        """Adds the summary, artifacts and evidence, unless the context has those keys."""
        copied = ("execution_result_summary", "execution_artifacts", "execution_evidence")
        return {**{name: value for name in copied if (value := getattr(self, name)) is not None}, **self.context}

    def control_profile(self) -> tuple[ControlProfile | None, str]:
        """Returns the profile and its source. Raises Invalid if malformed."""
        if (delivered := self.context.get("control_profile_v1")) is not None:
            return ControlProfile.read(delivered, "context", "control_profile_v1"), "continuity_delivered"
        if self.execution_state_v1 is None:
            return None, "none"
        stage = self.execution_state_v1.current_stage
        flags = {"allow_broad_scan": stage == "triage", "allow_broad_test": stage == "patch"}
        return ControlProfile(version=1, profile=stage, **flags), "state_derived"


class SelectRequest(Situation):
    candidates: Candidates = Field(description="The tools that the agent could call.")
    include_shadow: bool = Field(False, description="Also show what the shadow rules alone would do.")
    run_id: Name | None = Field(None, description="Groups the selections of one run.")
    parent_id: Name | None = Field(None, description="A node that leads to this selection.")
    subjects: Subjects | None = Field(None, description="Whom or what it is about, such as customer:acme.")


class SelectionRequest(Request):
    """It names a selection by one of three."""

    decision_id: Name | None = None
    decision_uri: str | None = Field(None, max_length=5_000)
    run_id: Name | None = Field(None, description="Stands for its newest selection.")


class FeedbackRequest(SelectionRequest):
    outcome: Literal["positive", "negative", "neutral"]
    note: str | None = Field(None, max_length=TEXT_LENGTH)
    actor: Name | None = Field(None, description="Each has one vote on a selection, and the latest counts.")


class RunRequest(Request):
    run_id: Name
    decision_limit: int = Field(10, ge=1, le=200)
