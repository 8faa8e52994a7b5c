import asyncio
import os
import socket
import struct
import subprocess
import sys
from contextlib import contextmanager

import pytest

from decisis.server import peers

needs_root = pytest.mark.skipif(
    sys.platform != "linux" or os.geteuid() != 0, reason="Only root on Linux can act as a second account."
)
# It imports first, since the other account may be unable to read this Python.
CONNECT_AS_NOBODY = """
import array, encodings.idna, os, pwd, socket, sys
os.setuid(pwd.getpwnam("nobody").pw_uid)
parent, connection = socket.socket(fileno=0), socket.create_connection((sys.argv[1], int(sys.argv[2])))
socket.send_fds(parent, [b"."], [connection.fileno()])
parent.recv(1)
"""


@contextmanager
def connection_of_nobody(host, port):
    """Yields a copy of a socket that a process of `nobody` has connected, and holds until the end."""
    ours, theirs = socket.socketpair()
    command = [sys.executable, "-c", CONNECT_AS_NOBODY, host, str(port)]
    with subprocess.Popen(command, stdin=theirs), ours:
        theirs.close()
        with socket.socket(fileno=socket.recv_fds(ours, 1, 1)[1][0]) as connection:
            yield connection


@pytest.fixture(params=["127.0.0.1", "::1"])
def listener(request):
    try:
        made = socket.create_server((request.param, 0), family=socket.getaddrinfo(request.param, 0)[0][0])
    except OSError:
        pytest.skip(f"This machine has no {request.param}.")
    with made:
        yield made


@pytest.fixture(params=["as this system does", "by process, as on macOS and Windows"])
async def accept(request, listener, monkeypatch):
    """Its transport reads nothing, and so has not yet noticed a peer that has gone."""
    if request.param.startswith("by process"):
        monkeypatch.setattr(peers, "socket_owner", lambda *_: None, raising=False)
    transports = []

    async def accept():
        transport, _ = await asyncio.get_running_loop().connect_accepted_socket(Deaf, listener.accept()[0])
        transports.append(transport)
        return peers.Peer(transport)

    yield accept
    for transport in transports:
        transport.abort()


class Deaf(asyncio.Protocol):
    def connection_made(self, transport):
        transport.pause_reading()


async def test_our_own_connection_is_known_and_asked_about_once(listener, accept, monkeypatch):
    with socket.create_connection(listener.getsockname()[:2]):
        peer = await accept()

        assert await peer.is_own_account()
        monkeypatch.delattr(peers, "_is_own")
        assert await peer.is_own_account()


@pytest.mark.parametrize("listener", ["127.0.0.1"], indirect=True)
@pytest.mark.skipif(not socket.has_dualstack_ipv6(), reason="This machine has no IPv6.")
async def test_an_ipv6_socket_may_reach_the_ipv4_port_as_java_does(listener, accept):
    with socket.socket(socket.AF_INET6) as client:
        client.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY, False)
        client.connect(("::ffff:127.0.0.1", listener.getsockname()[1]))

        assert await (await accept()).is_own_account()


@needs_root
async def test_another_accounts_connection_is_not_ours_whether_open_or_closed(listener, accept):
    with connection_of_nobody(*listener.getsockname()[:2]) as copy:
        copy.close()
        assert not await (await accept()).is_own_account()
    with connection_of_nobody(*listener.getsockname()[:2]):
        closed = await accept()

    assert not await closed.is_own_account()


async def test_a_connection_that_was_reset_does_not_pass_for_the_next_one_from_its_port(listener, accept):
    with socket.create_connection(listener.getsockname()[:2]) as first:
        peer, port = await accept(), first.getsockname()[:2]
        first.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))

    with socket.create_connection(listener.getsockname()[:2], source_address=port):
        assert not await peer.is_own_account()


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has socket diagnostics.")
def test_the_kernel_names_the_owner_of_an_open_socket_only(listener):
    service = peers.End.of(*listener.getsockname())
    with socket.create_connection(listener.getsockname()[:2]) as connection:
        client = peers.End.of(*connection.getsockname())
        assert peers.socket_owner(client, service) == os.geteuid()

    assert peers.socket_owner(client, service) is None
    assert peers.socket_owner(service, client._replace(port=1)) is None
