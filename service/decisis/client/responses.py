"""Turns the service's HTTP answers into data, or into the exception for their error code."""

import httpx2

from decisis.client.documents import Operation
from decisis.model.error_codes import data_in
from decisis.model.errors import RateLimited, SetupError, Unavailable

_DELETIONS = ("nodeDelete", "selectionDelete")
_GATEWAY_STATUSES = (502, 503, 504)


def data_of(response: httpx2.Response, query: str, *, is_repeat: bool = False) -> dict[str, object]:
    """Raises for a GraphQL error, and for a mutation's `userErrors`."""
    try:
        answer = response.json()
    except ValueError:
        answer = None
    if not _is_graphql(answer):
        if response.status_code == 429:
            wait = response.headers.get("retry-after", "")
            raise RateLimited("Too many requests (HTTP 429). Try again later.", int(wait) if wait.isdecimal() else 1)
        if response.status_code in _GATEWAY_STATUSES:
            raise Unavailable(f"The service is away (HTTP {response.status_code}). Try again shortly.")
        where = response.url.copy_with(userinfo=b"")
        raise SetupError(f"{where} answered HTTP {response.status_code}, and not as Decisis does. Check DECISIS_URL.")
    # Only a document that fails validation gets an error with a location, and no data.
    if type(query) is Operation and "data" not in answer and "locations" in answer["errors"][0]:
        raise SetupError(
            "The service is older than this client. Upgrade it; for the local one, run `decisis stop` and try again. "
            f"It said: {answer['errors'][0]['message']}"
        )
    data = data_in(answer)
    for name in _DELETIONS if is_repeat else ():
        # These say false only of an id that was deleted before, which the try whose answer was lost has done.
        if isinstance(payload := data.get(name), dict) and "deleted" in payload:
            payload["deleted"] = True
    return data


def _is_graphql(answer: object) -> bool:
    match answer:
        case {"errors": [_, *_] as errors}:
            return all(isinstance(error, dict) and "message" in error for error in errors)
        case {"data": dict(data)}:
            return bool(data)
    return False
