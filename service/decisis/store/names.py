"""Tells Neo4j the names that our statements use, before any data has them.

It discards a plan when a name in it is first stored, so the first tag, path or outcome would each cost seconds.
"""

import logging
import re
from importlib.resources import files

from neo4j.exceptions import Neo4jError

from decisis.store.database import Database
from decisis.store.queries import query, query_names

logger = logging.getLogger(__name__)

# These only approximate Cypher. A name too many does no harm, and one too few costs a plan.
_ELEMENT = re.compile(r"(?<!\w)[(\[](\w*):([\w|:!]+)(?: \{([^}]*)\})?")
_READ = re.compile(r"(?<![$.\w])(\w+)\.(\w+)\b(?![.(])")
_PROJECTED = re.compile(r"[{,]\s*\.(\w+)")
_KEY = re.compile(r"(\w+): ")


def names_in_statements() -> dict[str, list[str]]:
    folders = {folder.name for folder in files("decisis_cypher").iterdir() if folder.is_dir()} - {"migrations"}
    text = "\n".join(query(name).text for folder in folders for name in query_names(folder))
    elements = _ELEMENT.findall(text)
    names = {name for _, expression, _ in elements for name in re.findall(r"\w+", expression)}
    variables = {variable for variable, _, _ in elements}
    properties = {key for _, _, keys in elements for key in _KEY.findall(keys)}
    properties |= {key for variable, key in _READ.findall(text) if variable in variables}
    return {
        "labels": sorted(name for name in names if not name.isupper()),
        "types": sorted(name for name in names if name.isupper()),
        "properties": sorted(properties.union(_PROJECTED.findall(text))),
    }


async def create_names(database: Database) -> None:
    try:
        await database.write("store/create_names", **names_in_statements())
    except Neo4jError as error:
        # The user of somebody's own Neo4j may not be allowed to call these procedures.
        logger.debug("Neo4j was not told the names ahead (%s).", error.code)
