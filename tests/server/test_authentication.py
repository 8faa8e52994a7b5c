"""Who gets into a real service that has no keys."""

import json
import socket
import subprocess
import time
from urllib.parse import urlsplit

import pytest
from bs4 import BeautifulSoup
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from decisis.core.auth.authenticator import Authenticator, Principal
from decisis.core.auth.tickets import Ticket
from decisis.model.enums import Role
from decisis.model.errors import Unauthorized
from decisis.server.app import create_app
from decisis.server.services import Readiness
from decisis.server.web.routes import web_routes
from tests.server.test_peers import connection_of_nobody, needs_root

QUERY = {"query": "{ status { version } }"}
PROXIED = {"x-forwarded-for": "192.0.2.7"}


def status_for_nobody(url, *options):
    command = ["curl", "-q", "--silent", "--noproxy", "*", "--write-out", "\n%{http_code}", *options, url]
    done = subprocess.run(command, user="nobody", cwd="/", capture_output=True, text=True, check=True)
    return int(done.stdout.rpartition("\n")[2])


def greeting(url, **options):
    address = url.replace("http", "ws") + "/graphql"
    with connect(address, subprotocols=["graphql-transport-ws"], proxy=None, **options) as connection:
        connection.send(json.dumps({"type": "connection_init"}))
        try:
            return json.loads(connection.recv())["type"]
        except ConnectionClosed:
            return connection.close_code


def test_the_services_own_account_needs_nothing(served):
    url = served.home.address().url
    mcp = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}
    with served.http(headers={"accept": "application/json, text/event-stream"}) as http:
        answers = [http.post("/graphql", json=QUERY), http.post("/mcp", json=mcp), http.get("/"), http.get("/metrics")]
        answers.append(http.get("/openapi.json", headers={"host": f"localhost:{urlsplit(url).port}"}))

    assert [answer.status_code for answer in answers] == [200] * 5
    assert greeting(url) == "connection_ack"


@needs_root
def test_another_account_gets_nothing_but_the_probes_and_static_files(served):
    url = served.home.address().url
    routes = {
        (method, route.path)
        for route in create_app(Readiness(), routes=web_routes()).routes
        for method in (getattr(route, "methods", None) or {"GET"}) - {"HEAD"}
    }

    answered = {
        path
        for method, path in {*routes, ("POST", "/mcp")}
        if status_for_nobody(url + path, "--globoff", "--request", method, "--oauth2-bearer", "anything") != 401
    }

    assert answered == {"/healthz", "/readyz", "/static", "/graphiql/{name}", "/sign-in", "/sign-out"}
    with connection_of_nobody("127.0.0.1", urlsplit(url).port) as connection:
        assert greeting(url, sock=connection) == 4403


@needs_root
def test_another_account_gets_in_by_the_link(served):
    assert status_for_nobody(served.json("status")["sign_in_url"], "--location", "--cookie", "") == 200


@pytest.mark.parametrize(
    "headers",
    [
        PROXIED,
        {"forwarded": "for=192.0.2.7"},
        {"x-forwarded-proto": "https"},
        {"x-real-ip": "192.0.2.7"},
        {"cf-connecting-ip": "192.0.2.7"},
        {"via": "1.1 proxy"},
        {"host": "localhost:8"},
        {"host": "localhost"},
    ],
)
def test_a_proxy_of_the_same_account_lets_nobody_in_even_on_a_connection_that_was_let_in(served, headers):
    with served.http() as http:
        direct, proxied = http.post("/graphql", json=QUERY), http.post("/graphql", json=QUERY, headers=headers)

    assert (direct.status_code, proxied.status_code) == (200, 401)
    assert all(way in proxied.text for way in ("decisis keys create", "decisis status"))


def test_a_proxy_is_noticed_on_a_websocket_and_in_the_default_request_of_nginx(served):
    address = urlsplit(served.home.address().url)
    with socket.create_connection((address.hostname, address.port)) as connection, connection.makefile() as answer:
        connection.sendall(f"GET /metrics HTTP/1.0\r\nHost: {address.netloc}\r\nConnection: close\r\n\r\n".encode())

        assert answer.readline().split()[1] == "401"
    assert greeting(address.geturl(), additional_headers=PROXIED) == 4403


def test_the_link_that_status_prints_signs_a_browser_in_and_is_no_key_itself(served):
    [link] = [word for word in served.text("status").split() if "ticket=" in word]
    with served.http(headers=PROXIED, follow_redirects=True) as browser:
        refused, forged = browser.get("/"), browser.get(link.replace("=dt_", "=dt_9"))
        as_key = browser.get("/metrics", headers={"x-api-key": link.partition("=")[2]})
        entered, later = browser.get(link), browser.get("/decisions")

    assert [one.status_code for one in (refused, forged, as_key, entered, later)] == [401, 401, 401, 200, 200]
    assert "run decisis status and open the sign-in link" in BeautifulSoup(refused.text, "html.parser").text
    assert served.home.owner_token() not in link


@pytest.mark.parametrize("kind", Ticket)
def test_a_ticket_serves_one_purpose_in_one_home_for_a_time(kind, monkeypatch):
    ticket, later = kind.issue("token"), time.time() + kind.value + 1

    assert [one for one in Ticket if one.accepts("token", ticket)] == [kind]
    assert not kind.accepts("another", ticket)
    monkeypatch.setattr(time, "time", lambda: later)
    assert not kind.accepts("token", ticket)


async def test_only_the_owner_gets_a_link_and_the_first_key_ends_links_and_sessions(secured, key_for, api):
    authenticator = Authenticator(secured.database, "token")
    owner = await authenticator.authenticate("token")
    link = authenticator.link_ticket(owner)
    session = authenticator.session_for(link)

    assert await authenticator.authenticate(session) == Principal("default")
    assert authenticator.link_ticket(Principal("default")) is None
    assert authenticator.link_ticket(owner.limited_to(Role.PROPOSE)) is None
    await key_for(api.tenant)
    authenticator.forget()
    with pytest.raises(Unauthorized):
        await authenticator.authenticate(session)
    with pytest.raises(Unauthorized):
        authenticator.session_for(link)
    assert authenticator.link_ticket(owner) is None
