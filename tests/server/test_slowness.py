"""A busy machine is not the request's fault."""

import asyncio
from contextlib import closing

import pytest

from decisis.client.connection import Connection
from decisis.importers.adr.folder import read_adrs
from decisis.importers.sync.records import import_records
from decisis.server.graphql import execution
from tests.server.web.visitor import client_of
from tests.support import Refused


@pytest.fixture
def hold_up(monkeypatch):
    """The next request runs out of time, after it has done its work."""
    run = execution.run

    async def too_slowly(*arguments):
        monkeypatch.setattr(execution, "run", run)
        await run(*arguments)
        raise TimeoutError

    return lambda: monkeypatch.setattr(execution, "run", too_slowly)


async def test_a_request_that_runs_out_of_time_is_ended_and_may_be_sent_again(api, monkeypatch):
    async def hanging(*arguments, **options):
        await asyncio.Event().wait()

    monkeypatch.setattr(execution, "REQUEST_SECONDS", 0.05)
    monkeypatch.setattr("decisis.server.graphql.decisions.briefing", hanging)

    with pytest.raises(Refused, match=r"UNAVAILABLE.*is busy.*again shortly"):
        await api.ask("{ briefing }")


async def test_a_late_write_is_told_that_it_may_have_been_stored(api, hold_up):
    hold_up()

    with pytest.raises(Refused, match=r"UNAVAILABLE.*may have been stored"):
        await api.note("Lunch is late")


async def test_only_a_large_request_is_told_to_ask_for_less(api, hold_up, monkeypatch):
    hold_up()
    with pytest.raises(Refused, match=r"TOO_LARGE.*took more.*Ask for less"):
        await api.ask("{" + " ".join(f"n{n}: __typename" for n in range(51)) + "}")

    await api.draw(*(f"hub>n{n}" for n in range(20)))
    monkeypatch.setattr("decisis.server.graphql.context.ANSWER_OBJECTS", 100)
    hold_up()
    with pytest.raises(Refused, match=r"TOO_LARGE.*took more.*Ask for less"):
        await api.ask("{ nodes { nodes { id } } }")


async def test_the_api_and_the_home_page_answer_503(http_server, hold_up):
    async with client_of(http_server) as client:
        hold_up()
        page = await client.get("/")
        hold_up()
        answer = await client.post("/graphql", json={"query": "{ briefing }"})

    for response in (page, answer):
        assert (response.status_code, response.headers["retry-after"]) == (503, "1")
        assert "is busy" in response.text


async def test_an_import_of_stored_records_goes_on_after_a_late_answer(http_server, hold_up, tmp_path):
    (tmp_path / "0001-queue.md").write_text("# 1. Use a queue\n\n## Status\n\nAccepted\n\n## Decision\n\nUse one.\n")

    def imported():
        with closing(Connection(lambda: http_server.url)) as connection:
            reading = read_adrs(tmp_path)
            return import_records(connection, reading, "shop", None, lambda *_: None, dry_run=False, waits=False)

    assert (await asyncio.to_thread(imported)).imported == 1
    hold_up()
    again = await asyncio.to_thread(imported)

    assert (again.imported, again.unchanged) == (0, 1)
