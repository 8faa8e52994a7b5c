"""Converts a node's fields to the text in a form, and back. A form's field has the API's name, in snake case."""

import re
from collections.abc import Iterable

from pydantic.alias_generators import to_snake

from decisis.client.results import Node
from decisis.model.errors import Invalid
from decisis.model.times import read_time
from decisis.server.web.page_context import PageContext

_ONE_LINE = ("label", "domain", "revisitReason")


def as_typed(node: Node, name: str) -> str:
    """The text that a browser sends back if nobody touches the field."""
    match name, node.get(name):
        case "tags" | "subjects", _:
            tags = node["tags"] if name == "tags" else node["subjects"]
            return "; ".join(tags) + ";" if any("," in tag for tag in tags) else ", ".join(tags)
        case "paths", _:
            return "\n".join(node.get("paths", ()))
        case "confidence", float(share) | int(share):
            return str(round(share * 100))
        case "revisitAfter", str(time):
            return time[:10]
        case "status" | "result", str(word):
            return word.lower()
        case _, str(text):
            return re.sub(r"\r\n?|\n", " " if name in _ONE_LINE else "\n", text)
    return ""


def typed_values(node: Node, names: Iterable[str]) -> dict[str, str]:
    return {to_snake(name): as_typed(node, name) for name in names}


def read_values(ctx: PageContext, names: Iterable[str]) -> dict[str, object]:
    """An empty field is None."""
    return {name: _read(name, ctx.form.get(to_snake(name), "")) for name in names}


def _read(name: str, typed: str) -> object:
    text = typed.strip()
    match name:
        case "label":
            return text
        case "tags" | "subjects":
            return [tag.strip() for tag in text.split(";" if ";" in text else ",") if tag.strip()]
        case "paths":
            return [line.strip() for line in text.splitlines() if line.strip()]
        case _ if not text:
            return None
        case "confidence":
            if not (text.isdecimal() and len(text) <= 3 and int(text) <= 100):
                raise Invalid.of_field([name], "must be a whole number from 0 to 100")
            return int(text) / 100
        case "revisitAfter":
            try:
                return read_time(text)
            except ValueError as error:
                raise Invalid.of_field([name], str(error)) from None
        case "status" | "result":
            return text.upper()
    # In Markdown, the first line's indentation has a meaning.
    return text if name in _ONE_LINE else typed.strip("\n").rstrip()
