"""The fields that the Python client's methods take as keywords or dicts: those of schema.graphql, in snake case."""

from collections.abc import Mapping, Sequence
from typing import TypedDict

from decisis.model.generated.keywords import (
    DecisionInput,
    DecisionOptions,
    EdgeInput,
    LearningFilter,
    NodeChanges,
    NodeFilter,
    NodeInput,
    NodeOptions,
    OptionInput,
    PrecedentFilter,
    RuleInput,
)
from decisis.model.generated.keywords import NoteInput as NoteOptions

__all__ = [
    "DecisionInput",
    "DecisionOptions",
    "EdgeInput",
    "LearningFilter",
    "NodeChanges",
    "NodeFilter",
    "NodeInput",
    "NodeOptions",
    "NoteOptions",
    "OptionInput",
    "PrecedentFilter",
    "RuleInput",
    "Situation",
]


class Situation(TypedDict, total=False):
    workspace: str
    strict: bool
    include_shadow: bool
    execution_state_v1: Mapping[str, object]
    execution_result_summary: Mapping[str, object]
    execution_artifacts: Sequence[Mapping[str, object]]
    execution_evidence: Sequence[Mapping[str, object]]
