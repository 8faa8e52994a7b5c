import asyncio

from tests.cli.running import User


async def test_the_history_says_who_changed_what_and_how_to_read_on(api, http_server, tmp_path):
    opening = "A long opening. " * 30
    await api.log("tls", chosen="TLS 1.3 only", context=f"{opening}Keep it strict.", author="lead")
    [weighed] = (await api.decision("tls", "options { option { id } }"))["options"]
    await api.update(weighed["option"]["id"], label="Allow TLS 1.0", rationale="Old clients", author="writer")
    await api.update("tls", context=f"{opening}Keep it lax.")
    await api.outcome("tls", "FAILED", notes="A downgrade attack", author="ops")
    user = User(tmp_path / "home", url=http_server.url)

    lines = (await asyncio.to_thread(user.text, "history", "tls")).splitlines()

    assert [line.partition(" UTC")[2] for line in lines if line[0] != " "] == [" by ops", "", " by writer", " by lead"]
    assert [line.strip() for line in lines if line[0] == " "] == [
        "outcome: pending → failed",
        "Added an outcome: A downgrade attack",
        "context: …long opening. Keep it strict. → …long opening. Keep it lax.",
        "Edited the chosen option: TLS 1.3 only → Allow TLS 1.0",
        "Edited the chosen option, “Allow TLS 1.0” (rationale): (none) → Old clients",
        "Recorded",
    ]
    earlier = await asyncio.to_thread(user.json, "history", "tls", "--before", "3", "-n", "1")
    assert [revision["revision"] for revision in earlier["history"]] == [2]
