import neo4j
import pytest
from neo4j.exceptions import Neo4jError, ServiceUnavailable, SessionExpired, WriteServiceUnavailable

from decisis.model.errors import TooLarge, Unavailable
from decisis.store import retries
from decisis.store.queries import query
from decisis.store.retries import with_retries
from tests.support import Refused

POOL_IS_FULL = "Neo.TransientError.General.MemoryPoolOutOfMemoryError"
TIMED_OUT = "Neo.ClientError.Transaction.TransactionTimedOutClientConfiguration"


@pytest.mark.parametrize(
    ("error", "raised"),
    [
        (ConnectionResetError(), Unavailable),
        (RuntimeError("unable to perform operation on <TCPTransport closed=True>; the handler is closed"), Unavailable),
        (RuntimeError("a fault of ours"), RuntimeError),
    ],
)
async def test_a_lost_socket_is_an_outage_and_another_fault_is_not(error, raised):
    async def attempt():
        raise error

    with pytest.raises(raised):
        await with_retries(attempt)


def from_neo4j(code):
    return Neo4jError._hydrate_neo4j(code=code, message="It failed.")


def failing_with(*errors):
    left = list(errors)

    async def attempt():
        if left:
            raise left.pop(0)
        return "done"

    return attempt


@pytest.mark.parametrize(
    ("code", "raised"),
    [
        (POOL_IS_FULL, Unavailable),
        ("Neo.ClientError.General.TransactionOutOfMemoryError", TooLarge),
        (TIMED_OUT, Unavailable),
    ],
)
async def test_only_a_shortage_of_its_own_making_is_blamed_on_the_request(code, raised):
    with pytest.raises(raised):
        await with_retries(failing_with(from_neo4j(code)))


async def test_a_cluster_is_given_time_to_elect_a_leader_and_no_more(monkeypatch):
    election = [from_neo4j("Neo.ClientError.Cluster.NotALeader"), SessionExpired(""), WriteServiceUnavailable("")] * 2

    assert await with_retries(failing_with(*election), is_routed=True) == "done"
    with pytest.raises(Unavailable):
        await with_retries(failing_with(*election), is_routed=False)
    with pytest.raises(Unavailable):
        await with_retries(failing_with(*[ServiceUnavailable("No member answers.")] * 2), is_routed=True)
    monkeypatch.setattr(retries, "_ELECTION_SECONDS", 0)
    with pytest.raises(Unavailable):
        await with_retries(failing_with(*election), is_routed=True)


@pytest.mark.parametrize(
    ("failures", "others_fail", "raised"),
    [(1, False, None), (9, False, TooLarge), (9, True, Unavailable)],
    ids=["a shortage that has passed", "a statement that is too large", "a shortage that lasts"],
)
async def test_a_statement_is_too_large_only_if_it_runs_out_while_memory_is_free(
    api, monkeypatch, failures, others_fail, raised
):
    run, fail = neo4j.AsyncSession.run, failing_with(*[from_neo4j(POOL_IS_FULL)] * failures)
    affected = [query(name).text for name in ("store/ping", "store/probe_memory")[: 1 + others_fail]]

    async def short(session, statement, *arguments, **options):
        if str(statement) in affected:
            await fail()
        return await run(session, statement, *arguments, **options)

    monkeypatch.setattr(neo4j.AsyncSession, "run", short)
    if raised:
        with pytest.raises(raised):
            await api.database.read("store/ping")
    else:
        assert await api.database.read("store/ping")


async def test_a_batch_of_notes_is_not_refused_while_memory_is_short(api, monkeypatch):
    batch = 'mutation { noteBatch(items: [{observe: {id: "n", content: "Lunch is late"}}]) { receipts { userErrors { code } } } }'

    async def short(*arguments, **options):
        raise from_neo4j(POOL_IS_FULL)

    with monkeypatch.context() as patch:
        patch.setattr(neo4j.AsyncTransaction, "run", short)
        with pytest.raises(Refused, match=r"UNAVAILABLE.*memory"):
            await api.ask(batch)

    assert await api.ask(batch) == {"receipts": [{"userErrors": []}]}
