"""What every client of GraphQL needs to word a request, and to read its refusal."""

from typing import Any

from decisis.errors import DecisisError, Forbidden, Refusal, RuleUnreadable, Unavailable

ALL_WORKSPACES = "*"
USER_ERRORS = "userErrors { code message field }"
CHOICE = (
    "selected ordered allowed preferred candidates denied { name reason } fallback { applied reason effectiveMode }"
)
DELIVER = f"""mutation($items: [NoteItem!]!, $store: ID, $tenant: String) {{
  noteBatch(items: $items, storeId: $store, tenant: $tenant) {{ receipts {{ {USER_ERRORS} }} {USER_ERRORS} }}
}}"""
_REFUSALS = {kind.code: kind for kind in Refusal.__subclasses__()}


def without_blanks(**fields: Any) -> dict[str, Any]:
    """A field that is left out gets its default, and one that is null does not."""
    return {name: value for name, value in fields.items() if value is not None}


def exception_for(faults: list[dict[str, Any]]) -> DecisisError:
    code, message = faults[0].get("code", ""), faults[0]["message"]
    if code not in _REFUSALS:
        return {kind.code: kind for kind in (Unavailable, Forbidden, RuleUnreadable)}.get(code, DecisisError)(message)
    first, *others = (
        _REFUSALS[fault["code"]](fault["message"], fault.get("field") or ())
        for fault in faults
        if fault.get("code") in _REFUSALS
    )
    first.others = others
    return first
