"""What every client of GraphQL needs to word a request."""

from typing import Any

ALL_WORKSPACES = "*"
USER_ERRORS = "userErrors { code message field }"


def without_blanks(**fields: Any) -> dict[str, Any]:
    """A field that is left out gets its default, and one that is null does not."""
    return {name: value for name, value in fields.items() if value is not None}
