"""Loads the named queries of cypher/."""

import re
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files

_DECLARED = re.compile(r"^// params:(.*)$", re.MULTILINE)
_COMMENT = re.compile(r"^\s*//.*\n", re.MULTILINE)
_INCLUDE = re.compile(r"^ *// include: (\S+)$", re.MULTILINE)
_PARAMETER = re.compile(r"\$(\w+)")
# Neo4j plans a statement again for each combination of its parameters' types, and null and the empty list count as
# types. Those that vary so in everyday use are sent inside a map, whose type is always the same.
_VARYING = frozenset({"key", "workspaces", "ids", "asOf", "horizon", "instant", "maxDepth", "warnedOf"})


@dataclass(frozen=True)
class NamedQuery:
    name: str
    text: str
    parameters: frozenset[str]

    def as_sent(self, values: dict[str, object]) -> tuple[str, dict[str, object]]:
        """The text and the parameters that Neo4j gets."""
        return self._sent_text, {name: {"value": one} if name in _VARYING else one for name, one in values.items()}

    @cached_property
    def _sent_text(self) -> str:
        return _PARAMETER.sub(lambda found: f"{found[0]}.value" if found[1] in _VARYING else found[0], self.text)


def parse_query(name: str, source: str) -> NamedQuery:
    """Fails if the `// params:` line and the statement disagree, so that a file's header can be trusted.

    A line such as `// include: events/append` stands for the clauses of that file.
    """
    declaration = _DECLARED.search(source)
    if declaration is None:
        raise ValueError(f"{name}.cypher has no '// params:' line.")
    whole = _INCLUDE.sub(lambda line: query(line[1]).text.removeprefix("CYPHER 25\n"), source)
    text = _COMMENT.sub("", whole).strip()
    declared, used = set(re.findall(r"\w+", declaration[1])), set(_PARAMETER.findall(text))
    if declared != used:
        raise ValueError(f"{name}.cypher declares {sorted(declared)} but uses {sorted(used)}.")
    return NamedQuery(name, text, frozenset(used))


@cache
def query(name: str) -> NamedQuery:
    """Loads the query in cypher/ with a name such as `graph/supersede`."""
    folder, stem = name.split("/")
    return parse_query(name, (files("decisis_cypher") / folder / f"{stem}.cypher").read_text(encoding="utf-8"))


def query_names(folder: str) -> list[str]:
    found = (file.name for file in (files("decisis_cypher") / folder).iterdir())
    return sorted(f"{folder}/{name.removesuffix('.cypher')}" for name in found if name.endswith(".cypher"))
