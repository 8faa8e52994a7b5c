"""The configuration of the Python client and of the agent integrations."""

import difflib
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, SecretStr, ValidationError
from pydantic_core import ErrorDetails

from decisis.model.errors import Invalid
from decisis.model.settings import Settings, WebAddress, read_settings


class DecisionsConfig(BaseModel):
    """A wrong key or value raises `Invalid`, which names it. What is left as None comes from DECISIS_* variables."""

    model_config = ConfigDict(extra="forbid", frozen=True, hide_input_in_errors=True)

    url: WebAddress | None = None
    """By default the local service, which is started if need be."""
    api_key: SecretStr | None = None
    workspace: str | None = Field(None, min_length=1, max_length=200, pattern=r"^[^\x00-\x1f\x7f-\x9f]+$")
    """By default the name of the git repository, or of the folder."""
    author: str | None = Field(None, min_length=1, max_length=200, pattern=r"^[^\x00-\x1f\x7f-\x9f]+$")
    decision_limit: int = Field(5, ge=0, le=1000, strict=True)
    """How many recent decisions the briefing lists."""
    auto_inject: bool = True
    """Whether an agent is given the briefing."""
    inject_strategy: Literal["first_only", "every_iteration"] = "first_only"
    """Whether the briefing is fetched once for a run, or before every model request."""

    def __init__(self, **fields: object) -> None:
        try:
            super().__init__(**fields)
        except ValidationError as error:
            first, *others = (_refusal(fault) for fault in error.errors())
            raise _WrongConfig(" ".join(map(str, [first, *others])), first.field, others) from None


class _WrongConfig(Invalid, ValueError):
    """Also a ValueError, as pydantic's own would be."""


def settings_of(config: DecisionsConfig) -> Settings:
    return read_settings(url=config.url, api_key=config.api_key, workspace=config.workspace, author=config.author)


def _refusal(fault: ErrorDetails) -> Invalid:
    name = str(fault["loc"][0])
    if fault["type"] == "extra_forbidden":
        known = list(DecisionsConfig.model_fields)
        advice = (
            f"Did you mean {like[0]}?"
            if (like := difflib.get_close_matches(name, known, 1))
            else f"Use: {', '.join(known)}."
        )
        return Invalid(f"DecisionsConfig has no {name}. {advice}", [name])
    reason = (
        "it must not hold control characters"
        if "pattern" in fault["type"]
        else fault["msg"].removeprefix("Value error, ")
    )
    return Invalid(f"{name} is not valid: {reason}.", [name])
