"""A line of a list of decisions, which is sent as it is and never updated."""

from dataclasses import dataclass

from pydantic import JsonValue

LINK_FIELDS = ("parent", "informedBy", "supersedes")


@dataclass
class Line:
    number: int
    input: dict[str, JsonValue]
    """A GraphQL DecisionInput."""

    @property
    def id(self) -> str:
        return str(self.input["id"])

    def links(self, field: str) -> list[str]:
        named = self.input.get(field, [])
        return list(map(str, named if isinstance(named, list) else [named]))

    def drop_links(self, ids: set[str], fields: tuple[str, ...] = LINK_FIELDS) -> list[tuple[str, str]]:
        """Returns the field and the id of each link that it dropped."""
        dropped = [(field, id) for field in fields for id in self.links(field) if id in ids]
        for field in {field for field, _ in dropped}:
            if kept := list[JsonValue](id for id in self.links(field) if id not in ids):
                self.input[field] = kept
            else:
                del self.input[field]
        return dropped
