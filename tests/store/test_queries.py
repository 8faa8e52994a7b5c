import re
from importlib.resources import files
from pathlib import Path

import pytest

import decisis
from decisis.store.queries import parse_query, query, query_names

CYPHER, INCLUDE = Path(str(files("decisis_cypher"))), re.compile(r"// include: (\S+)")
FOLDERS = [folder.name for folder in files("decisis_cypher").iterdir() if folder.is_dir() and folder.name[0] != "_"]
NAMES = [name for folder in FOLDERS for name in query_names(folder)]
# They concern the database as a whole, and return no tenant's nodes.
WITHOUT_TENANT = (
    "store/",
    "local/",
    "migrations/",
    "models/",
    "search/next_tenant_with_backlog",
    "learnings/next_tenant_with_notes",
    "events/next_tenant_with_unnumbered",
    "events/ends",
    "auth/live_keys",
    "backup/tenants",
)
# These are only included in other statements, and start from a node that those have matched.
CLAUSES = (
    "graph/counted_outcome",
    "graph/inherited_subjects",
    "search/could_match",
    "search/text_length",
)


@pytest.mark.parametrize("name", NAMES)
def test_a_query_is_described_versioned_and_scoped_to_its_tenant(name):
    source = (files("decisis_cypher") / f"{name}.cypher").read_text(encoding="utf-8")

    assert source.startswith("// ")
    assert not source.startswith("// params")
    assert query(name).text.startswith("CYPHER 25\n")
    assert "tenant" in query(name).parameters or name.startswith(WITHOUT_TENANT) or name in CLAUSES


def test_every_query_is_used():
    code = "".join(path.read_text(encoding="utf-8") for path in Path(decisis.__file__).parent.rglob("*.py"))
    code += "".join(
        f'"{name}' for path in CYPHER.rglob("*.cypher") for name in INCLUDE.findall(path.read_text("utf-8"))
    )

    assert [name for name in NAMES if f'"{name}' not in code and not name.startswith("migrations/")] == []


@pytest.mark.parametrize("source", ["// params: a, b\nRETURN $a", "// params:\nRETURN $a", "RETURN 1"])
def test_a_query_whose_head_is_wrong_does_not_load(source):
    with pytest.raises(ValueError, match="broken"):
        parse_query("broken", source)


async def test_a_query_cannot_run_without_its_tenant(services):
    with pytest.raises(TypeError, match="tenant"):
        await services.database.read("graph/nodes_by_id", ids=["a"])
