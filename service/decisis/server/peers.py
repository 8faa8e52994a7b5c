"""Tells whether a connection was opened by the account that runs the service."""

import asyncio
import contextlib
import ipaddress
import os
import socket
import struct
import sys
import threading
from typing import NamedTuple

import psutil

# From Linux's netlink.h, sock_diag.h and inet_diag.h.
_NETLINK_SOCK_DIAG, _SOCK_DIAG_BY_FAMILY, _REQUEST, _LISTEN = 4, 20, 1, 10
_ALL_STATES = _NO_COOKIE = 0xFFFFFFFF
_QUESTION = struct.Struct("=IHH8x BB2xI 2s2s16s16s4xII")
_ANSWER = struct.Struct("=4xH10x xB2x 48x 12xII")
# However many strangers connect, they keep one thread busy.
_SCANNING = threading.Lock()


class End(NamedTuple):
    address: ipaddress.IPv4Address | ipaddress.IPv6Address
    port: int

    @classmethod
    def of(cls, host: str, port: int, *_: int) -> "End":
        address = ipaddress.ip_address(host)
        return cls(getattr(address, "ipv4_mapped", None) or address, port)


class Peer:
    """The other end of one connection. The system is asked at most once, and only if the answer is needed."""

    def __init__(self, transport: asyncio.BaseTransport) -> None:
        self._transport = transport
        self._is_own: bool | None = None

    async def is_own_account(self) -> bool:
        """False if the system cannot tell."""
        if self._is_own is None:
            try:
                near, far = self._ends()
                is_own = far.address.is_loopback and await _is_own(far, near)
                # Had the connection been reset meanwhile, the socket that was found could be a later one on its port.
                self._is_own = is_own and self._ends() == (near, far)
            except OSError:
                self._is_own = False
        return self._is_own

    def _ends(self) -> tuple[End, End]:
        if self._transport.is_closing():
            raise ConnectionResetError
        ours = self._transport.get_extra_info("socket")
        return End.of(*ours.getsockname()), End.of(*ours.getpeername())


async def _is_own(client: End, service: End) -> bool:
    if sys.platform == "linux":
        with contextlib.suppress(OSError):
            if (owner := socket_owner(client, service)) is not None:
                return owner == os.geteuid()
            # A kernel without socket diagnostics does not find our own end either.
            if socket_owner(service, client) is not None:
                return False
    return await asyncio.to_thread(_is_held_by_own_process, client, service)


if sys.platform == "linux":

    def socket_owner(local: End, remote: End) -> int | None:
        """Returns the uid of an open TCP socket. It is one look-up in the kernel's hash table.

        psutil and pyroute2 can only list all sockets, which takes longer the busier the machine is.
        """
        family = socket.AF_INET if local.address.version == 4 else socket.AF_INET6
        question = _QUESTION.pack(
            *(_QUESTION.size, _SOCK_DIAG_BY_FAMILY, _REQUEST, family, socket.IPPROTO_TCP, _ALL_STATES),
            *(local.port.to_bytes(2), remote.port.to_bytes(2), local.address.packed, remote.address.packed),
            *(_NO_COOKIE, _NO_COOKIE),
        )
        with socket.socket(socket.AF_NETLINK, socket.SOCK_DGRAM, _NETLINK_SOCK_DIAG) as kernel:
            kernel.send(question)
            answer = kernel.recv(8192, socket.MSG_DONTWAIT)
        if len(answer) < _ANSWER.size:
            return None
        kind, state, uid, inode = _ANSWER.unpack_from(answer)
        # A closed socket has no inode, and may claim to be root's. Failing a match, the kernel offers a listener.
        return int(uid) if kind == _SOCK_DIAG_BY_FAMILY and inode and state != _LISTEN else None


def _is_held_by_own_process(local: End, remote: End) -> bool:
    """It goes by process, because macOS lists all sockets only for root. The newest is the likeliest."""
    with _SCANNING:
        account = psutil.Process().username()
        for pid in reversed(psutil.pids()):
            with contextlib.suppress(psutil.Error):
                process = psutil.Process(pid)
                if process.username() == account and any(
                    held.laddr and held.raddr and (End.of(*held.laddr), End.of(*held.raddr)) == (local, remote)
                    for held in process.net_connections("tcp")
                ):
                    return True
    return False
