import asyncio
import json
from dataclasses import replace

import pytest

import decisis
from decisis.client import operations
from decisis.core.auth import authenticator, rate_limits
from decisis.model.errors import RateLimited, Unauthorized
from decisis.model.ids import new_key_secret
from decisis.model.settings import Settings
from tests.cli.running import User
from tests.support import Refused

LOG = {
    "query": 'mutation { decisionLog(input: {id: "d", label: "A", author: "someone else"}) { decision { history { author keyName } } } }'
}


@pytest.fixture
def owner(http_server, secured, tmp_path):
    """Their home holds the service's address and token."""
    http_server.app.state.readiness.services = secured
    user = User(tmp_path / "owner", url=http_server.url)
    user.home.prepare()
    user.home.announce(http_server.url)
    (user.home.folder / "service.token").write_text("owners-token")
    return user


async def test_the_owner_makes_tenants_and_an_admin_only_its_own_keys(owner, api, other_api, tmp_path, monkeypatch):
    monkeypatch.setattr("decisis.cli.keys._SPREAD_SECONDS", 0)

    def story():
        made = owner.json("keys", "create", "--tenant", other_api.tenant, "--name", "lead", "--role", "admin")
        stranger = User(tmp_path / "elsewhere", url=owner.settings["url"])
        admin = stranger.but(api_key=made["key"])
        assert "needs a key" in stranger.error("keys", "create", "--name", "mine")
        assert "Only the owner" in admin.error("keys", "create", "--tenant", "new", "--name", "mine")
        bot = admin.json("keys", "create", "--name", "bot", "--role", "read")
        assert [(key["tenant"], key["name"]) for key in admin.json("keys", "list")["keys"]] == [
            (other_api.tenant, name) for name in ("lead", "bot")
        ]
        assert stranger.but(api_key=bot["key"]).json("status")["tenant"] == other_api.tenant

        assert "revoked" in admin.text("keys", "revoke", "bot")
        owner.text("keys", "revoke", made["id"])

        assert ["revoked" in admin.error("status"), "needs a key" in stranger.error("status")] == [True, True]
        assert owner.json("status")["url"] == owner.settings["url"]
        return made["key"]

    secret = await asyncio.to_thread(story)

    assert secret[-40:] not in json.dumps(
        await api.cypher("MATCH (key:DecisisKey) RETURN properties(key)"), default=str
    )


@pytest.mark.parametrize("is_owner", [True, False])
async def test_a_key_whose_answer_was_lost_is_made_once(owner, http_server, api, tmp_path, monkeypatch, is_owner):
    monkeypatch.setattr("decisis.cli.keys._SPREAD_SECONDS", 0)

    def lose_the_next_answer(tenant):
        http_server.answers_to_lose = 1
        return new_key_secret(tenant)

    monkeypatch.setattr("decisis.cli.keys.new_key_secret", lose_the_next_answer)
    stranger = User(tmp_path / "elsewhere", url=http_server.url)

    made = await asyncio.to_thread((owner if is_owner else stranger).json, "keys", "create", "--name", "bot")

    assert [key["id"] for key in await api.ask(operations.KEYS)] == [made["id"]]
    assert (await asyncio.to_thread(stranger.but(api_key=made["key"]).json, "status"))["tenant"] == api.tenant


@pytest.mark.usefixtures("secured")
async def test_a_chosen_secret_serves_for_one_key_of_one_tenant(api, other_api):
    key = {"name": "bot", "role": "READ", "secret": new_key_secret(api.tenant)}
    await api.ask(operations.KEY_CREATE, **key)

    with pytest.raises(Refused, match="CONFLICT"):
        await api.ask(operations.KEY_CREATE, **key | {"role": "ADMIN"})
    with pytest.raises(Refused, match="INVALID"):
        await other_api.ask(operations.KEY_CREATE, **key)
    await api.ask(operations.KEY_REVOKE, id="bot")
    with pytest.raises(Refused, match="CONFLICT"):
        await api.ask(operations.KEY_CREATE, **key)


async def test_a_revocation_reaches_another_process_and_a_new_key_works_there_at_once(http, key_for, api, monkeypatch):
    other = authenticator.Authenticator(api.services.database, "another", is_open=True)
    await other.authenticate(None)
    key = await key_for(api.tenant)
    assert (await other.authenticate(key["x-api-key"])).tenant == api.tenant

    await http.post("/graphql", json={"query": 'mutation { keyRevoke(id: "admin key") { secret } }'}, headers=key)
    monkeypatch.setattr(authenticator, "KNOWN_SECONDS", 0)

    for secret in (key["x-api-key"], None):
        with pytest.raises(Unauthorized):
            await other.authenticate(secret)


async def test_a_revision_records_its_key_whatever_the_author_claims(http, key_for, api):
    answer = await http.post("/graphql", json=LOG, headers=await key_for(api.tenant, "WRITE"))

    assert answer.json()["data"]["decisionLog"]["decision"]["history"] == [
        {"author": "someone else", "keyName": "write key"}
    ]


async def test_a_limit_holds_across_processes_for_each_key_and_for_reads_and_writes_apart(secured, key_for, api):
    processes = [rate_limits.RateLimits(secured.database, Settings(writes_per_minute=5)) for _ in range(2)]
    one, other = [await secured.authenticator.authenticate((await key_for(api.tenant))["x-api-key"]) for _ in range(2)]

    spent = await asyncio.gather(
        *(process.spend(one, writes=True) for process in processes * 4), return_exceptions=True
    )

    assert [type(refusal) for refusal in spent if refusal] == [RateLimited] * 3
    await processes[0].spend(one, writes=False)
    await processes[0].spend(other, writes=True)


async def test_past_its_limit_a_key_gets_429_and_the_client_waits_as_told(
    http_server, secured, key_for, http, api, monkeypatch
):
    limits = rate_limits.RateLimits(secured.database, Settings(writes_per_minute=1))
    http_server.app.state.readiness.services = replace(secured, rates=limits)
    monkeypatch.setattr(secured.rates, "limits", limits.limits)
    key = await key_for(api.tenant)
    await http.post("/graphql", json=LOG, headers=key)

    again = await http.post("/graphql", json=LOG, headers=key)
    rest = await http.post("/v1/memory/tools/select", json={"context": {}, "candidates": ["a"]}, headers=key)

    assert (again.status_code, rest.status_code, rest.json()["error"]) == (429, 429, "rate_limited_write")
    assert 0 < rest.json()["details"]["retry_after_ms"] <= 1000 * int(again.headers["retry-after"]) <= 60_000
    monkeypatch.setattr(rate_limits, "WINDOW_SECONDS", 1)
    async with decisis.AsyncClient(
        http_server.url, api_key=(await key_for(api.tenant))["x-api-key"], workspace="w"
    ) as client:
        assert [(await client.node_add("option", label)).label for label in "ab"] == ["a", "b"]
