"""The migration of what the releases stored with an imported record, in a store and in an export."""

import json

import pytest

from decisis.client import operations
from decisis.store import migrate
from decisis.store.migrations import migrations
from tests.support import problems

STATE = {"collection": "shop/adr", "name": "0007-a", "number": "0007", "digests": {}, "options": {}, "links": []}
FIELDS = "author number source metadata outcome outcomes { result } history { changes { field } }"


async def as_a_release_stored_it(api):
    def metadata(**more):
        return {"source": "0007-a.md", "import": STATE | more}

    await api.log("first", author="login", createdAt="2024-01-01", metadata=metadata())
    await api.log("judged", author="login", createdAt="2024-01-01", metadata=metadata())
    await api.log("second", author="Storage", metadata=metadata(ownAuthor=True))
    await api.log("own", author="you", metadata={"import": "by sea"})
    await api.as_proposer().log("forged", author="agent", metadata=metadata(ownAuthor=True))
    for id in ("first", "judged"):
        await api.outcome(id, "UNKNOWN", id=f"{id}-unknown", createdAt="2024-01-01")
    await api.outcome("judged", "FAILED")
    await api.outcome("own", "UNKNOWN")
    await api.cypher("MATCH (one:Outcome {tenant: $tenant}) WHERE one.id ENDS WITH '-unknown' REMOVE one.fingerprint")


@pytest.mark.parametrize("way", ["migration", "restore"])
async def test_the_state_becomes_fields_and_the_importers_login_and_placeholders_go(api, other_api, way):
    await as_a_release_stored_it(api)
    if way == "migration":
        number = next(number for number, name in migrations().items() if name.endswith("_records"))
        await api.cypher("MATCH (one:DecisisMigration) WHERE one.number >= $number DELETE one", number=number)
        await migrate(api.services.database, lambda _: None)
    else:
        records, after = [], None
        while after or not records:
            page = await api.ask("query($after: String) { export(after: $after) { records next } }", after=after)
            records, after = records + page["records"], page["next"]
        api = other_api
        assert [(await api.ask(operations.RESTORE, records=records, dryRun=False))["added"] for _ in range(2)][1] == 0

    found = {id: await api.decision(id, FIELDS) for id in ("first", "judged", "second", "own", "forged")}

    assert {id: (one["author"], one["number"], one["outcome"], len(one["outcomes"])) for id, one in found.items()} == {
        "first": (None, "0007", "UNKNOWN", 0),
        "judged": (None, "0007", "FAILED", 1),
        "second": ("Storage", "0007", "PENDING", 0),
        "own": ("you", None, "UNKNOWN", 1),
        "forged": ("agent", None, "PENDING", 0),
    }
    assert (found["first"]["source"], found["first"]["metadata"]) == ("0007-a.md", {"source": "0007-a.md"})
    assert found["own"]["metadata"] == {"import": "by sea"}
    assert "metadata" not in json.dumps(found["judged"]["history"][:-1])
    await api.indexed()
    assert await problems(api) == []
