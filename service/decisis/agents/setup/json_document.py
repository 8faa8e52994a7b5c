"""Edits JSON that may have comments. Tree-sitter tells where each value stands, so all other text stays as it is."""

import json
import re
from collections.abc import Sequence

import tree_sitter_json
from tree_sitter import Language, Node, Parser, Query, QueryCursor

Steps = Sequence[str | int]

_LANGUAGE = Language(tree_sitter_json.language())
_COMMENTS = Query(_LANGUAGE, "(comment) @comment")


class JsonDocument:
    """Raises ValueError for a text that is not JSON. A blank text counts as an empty object."""

    def __init__(self, text: str) -> None:
        self._parse((text if text.strip() else "{}\n").encode())
        indented = re.search(r'^([ \t]+)"', text, re.MULTILINE)
        self._indent = indented[1] if indented else "  "

    @property
    def text(self) -> str:
        return self._source.decode()

    def add(self, steps: Steps, value: object) -> None:
        """Adds a last member to an object, whose key is the last step, or to an array if that step is a number."""
        container = self._value_at(steps[:-1])
        members = _members(container)
        key = f"{json.dumps(steps[-1])}: " if container.type == "object" else ""
        if members and members[-1].start_point.row == container.start_point.row:
            end = members[-1].end_byte
            self._edit((end, end, f", {key}{json.dumps(value)}"))
            return
        outer = self._margin(container.start_byte)
        margin = self._margin(members[-1].start_byte) if members else outer + self._indent
        text = f"\n{key}{json.dumps(value, indent=self._indent)}".replace("\n", f"\n{margin}")
        end = self._end_of_text_before(container.end_byte - 1)
        if members:
            self._edit((members[-1].end_byte, members[-1].end_byte, ","), (end, end, text))
        else:
            self._edit((end, container.end_byte - 1, f"{text}\n{outer}"))

    def replace(self, steps: Steps, value: str) -> None:
        old = self._value_at(steps)
        self._edit((old.start_byte, old.end_byte, json.dumps(value)))

    def remove(self, steps: Steps) -> None:
        """Also removes the objects and arrays that this leaves with nothing in them, not even a comment."""
        container = self._value_at(steps[:-1])
        if container.named_child_count == 1:
            if len(steps) > 1:
                self.remove(steps[:-1])
            else:
                self._edit((container.start_byte, container.end_byte, "{}"))
            return
        member = self._member(container, steps[-1])
        commas = [child for child in container.children if child.type == ","]
        # A member goes with the comma after it, and the last one with the comma before it.
        commas = commas[_members(container).index(member) :][:1] or commas[-1:]
        start = self._end_of_text_before(member.start_byte)
        rest_of_line = self._source[member.end_byte :].partition(b"\n")[0]
        if member.prev_sibling and member.prev_sibling.type == "comment" and rest_of_line.strip(b", \t\r"):
            start = member.start_byte  # Otherwise the rest of the line would become part of that comment.
        self._edit(*sorted([(start, member.end_byte, ""), *((one.start_byte, one.end_byte, "") for one in commas)]))

    def _parse(self, source: bytes) -> None:
        self._source, self._root = source, Parser(_LANGUAGE).parse(source).root_node
        # Python's parser is the stricter one, and says where a mistake is. It needs the comments blanked out.
        plain = bytearray(source)
        for comment in QueryCursor(_COMMENTS).captures(self._root).get("comment", []):
            span = slice(comment.start_byte, comment.end_byte)
            plain[span] = re.sub(rb"[^\n]", b" ", source[span])
        self.value: object = json.loads(plain.decode(), object_pairs_hook=_without_duplicates)
        if self._root.has_error:
            raise ValueError("it has a number or a string in a form that cannot be edited safely")

    def _edit(self, *edits: tuple[int, int, str]) -> None:
        """Each edit replaces a range of bytes. They are given in the order of the text."""
        source = self._source
        for start, end, text in reversed(edits):
            source = source[:start] + text.encode() + source[end:]
        self._parse(source)

    def _value_at(self, steps: Steps) -> Node:
        [node] = _members(self._root)
        for step in steps:
            member = self._member(node, step)
            node = member.child_by_field_name("value") or member
        return node

    def _member(self, container: Node, step: str | int) -> Node:
        members = _members(container)
        if isinstance(step, int):
            return members[step]
        return next(pair for pair in members if json.loads(pair.children[0].text or b"") == step)

    def _margin(self, position: int) -> str:
        line = self._source[:position].rpartition(b"\n")[2]
        return line[: len(line) - len(line.lstrip())].decode()

    def _end_of_text_before(self, position: int) -> int:
        return len(self._source[:position].rstrip())


def _members(container: Node) -> list[Node]:
    return [child for child in container.named_children if child.type != "comment"]


def _without_duplicates(pairs: list[tuple[str, object]]) -> dict[str, object]:
    keys = [key for key, _ in pairs]
    if len(set(keys)) < len(keys):
        raise ValueError(f"an object has the key {max(keys, key=keys.count)!r} twice")
    return dict(pairs)
