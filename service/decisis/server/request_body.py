"""Reads a request's JSON body, and refuses one that is too large."""

import json
import re

from starlette.requests import Request

from decisis.model.errors import Invalid, TooLarge

REQUEST_BYTES = 4 * 1024 * 1024
_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")


async def body_of(request: Request) -> bytes:
    too_large = TooLarge(f"The request is larger than {REQUEST_BYTES // 2**20} MiB. Send it in parts.")
    if int(request.headers.get("content-length", 0)) > REQUEST_BYTES:
        raise too_large
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > REQUEST_BYTES:
            raise too_large
    return bytes(body)


def json_in(body: bytes) -> object:
    try:
        text = body.decode("utf-8-sig")
        parsed = json.loads(text)
        if _SURROGATE_ESCAPE.search(text):
            json.dumps(parsed, ensure_ascii=False).encode()
    except UnicodeEncodeError:
        raise Invalid(
            "The request holds half of a surrogate pair, which is not text. Was an emoji cut in two?"
        ) from None
    except RecursionError:
        raise TooLarge("The request's JSON is nested too deeply.") from None
    except ValueError as error:
        raise Invalid(f"The request is not JSON in UTF-8: {error}.") from None
    return parsed
