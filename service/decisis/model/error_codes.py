"""Turns the errors in a GraphQL response back into exceptions."""

from typing import Any

from decisis.model import errors
from decisis.model.redactions import report

_REFUSALS = {kind.code: kind for kind in errors.Refusal.__subclasses__()}
_OTHERS = {
    kind.code: kind for kind in (errors.Unavailable, errors.Forbidden, errors.Unauthorized, errors.RuleUnreadable)
}


def data_in(response: dict[str, Any]) -> dict[str, Any]:
    """Returns the data, or raises for a GraphQL error or a mutation's `userErrors`."""
    report((response.get("extensions") or {}).get("redactions", []))
    if listed := response.get("errors"):
        raise exception_for([{"message": error["message"], **(error.get("extensions") or {})} for error in listed])
    data: dict[str, Any] = response["data"]
    for payload in data.values():
        if isinstance(payload, dict) and payload.get("userErrors"):
            refusal = exception_for(payload["userErrors"])
            if isinstance(refusal, errors.NoToolsAllowed):
                refusal.selection_id = (payload.get("selection") or {}).get("id")
            raise refusal
    return data


def exception_for(faults: list[dict[str, Any]]) -> errors.DecisisError:
    code, message = faults[0].get("code", ""), faults[0]["message"]
    if code == errors.RateLimited.code:
        return errors.RateLimited(message, faults[0].get("retryAfter", 1))
    if code not in _REFUSALS:
        return _OTHERS.get(code, errors.DecisisError)(message)
    first, *others = (
        _REFUSALS[fault["code"]](fault["message"], fault.get("field") or (), **fault.get("details") or {})
        for fault in faults
        if fault.get("code") in _REFUSALS
    )
    first.others = others
    return first
