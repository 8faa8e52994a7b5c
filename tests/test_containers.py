"""What can be checked of the Dockerfile and docker-compose.yml without a Docker engine."""

import json
import os
import re
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import httpx2
import pytest
import yaml

from decisis.model.settings import Settings
from decisis.server.app import create_app
from decisis.server.services import Readiness
from decisis.store.local_neo4j.config import BROWSER_POLICY, PLANNER_SETTINGS, PRIVACY_SETTINGS
from decisis.store.local_neo4j.jars import neo4j_version

ROOT = Path(__file__).parent.parent
DOCKERFILE = (ROOT / "Dockerfile").read_text()
SERVICES = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
IMAGE_ENVIRONMENT = dict(re.findall(r"(DECISIS_\w+)=(\S+)", DOCKERFILE))


def test_compose_has_the_privacy_and_planner_settings_of_the_local_neo4j():
    settings = {**PRIVACY_SETTINGS, "dbms.security.http_static_content_security_policy_header": BROWSER_POLICY}
    settings |= PLANNER_SETTINGS
    variables = {"NEO4J_" + name.replace("_", "__").replace(".", "_"): on for name, on in settings.items()}

    assert variables.items() <= SERVICES["neo4j"]["environment"].items()


def test_ports_are_published_on_loopback_only():
    assert {port.split(":")[0] for service in SERVICES.values() for port in service["ports"]} == {"127.0.0.1"}


def test_the_published_port_is_not_open_to_every_account_of_the_host():
    assert (IMAGE_ENVIRONMENT | SERVICES["decisis"]["environment"])["DECISIS_ALLOW_UNAUTHENTICATED"] is None


def test_the_password_must_come_from_outside_the_file():
    required = r"\$\{DECISIS_NEO4J_PASSWORD:\?[^}]+\}"

    assert re.fullmatch(f"neo4j/{required}", SERVICES["neo4j"]["environment"]["NEO4J_AUTH"])
    assert re.fullmatch(required, SERVICES["decisis"]["environment"]["DECISIS_NEO4J_PASSWORD"])


def test_every_variable_given_to_the_service_is_a_setting():
    settings = {f"DECISIS_{name.upper()}" for name in Settings.model_fields}
    of_the_model_hub = {"HF_ENDPOINT", "HF_HUB_OFFLINE", "HF_TOKEN"}

    assert {*IMAGE_ENVIRONMENT, *SERVICES["decisis"]["environment"]} - settings == of_the_model_hub


def test_compose_and_the_docs_name_the_neo4j_that_is_tested():
    docs = " ".join(page.read_text(encoding="utf-8") for page in (ROOT / "docs").glob("*.md"))

    assert SERVICES["neo4j"]["image"] == f"neo4j:{neo4j_version()}"
    assert set(re.findall(r"Community\s+(\d{4}\.\d+\.\d+)", docs)) == {neo4j_version()}


@pytest.mark.parametrize(
    ("given", "host", "status"),
    [("", "decisis", 200), ("", "other", 400), ("a,other", "decisis", 200), ("a,other", "other", 200)],
)
async def test_the_service_answers_to_its_name_in_compose_and_to_the_hosts_given(given, host, status):
    hosts = SERVICES["decisis"]["environment"]["DECISIS_ALLOWED_HOSTS"].replace("${DECISIS_ALLOWED_HOSTS:-}", given)
    app = create_app(Readiness(), Settings(allowed_hosts=hosts).allowed_hosts)

    async with httpx2.AsyncClient(transport=httpx2.ASGITransport(app)) as client:
        assert (await client.get(f"http://{host}:7464/healthz")).status_code == status


def test_compose_passes_on_the_allowed_origins():
    assert SERVICES["decisis"]["environment"]["DECISIS_ALLOWED_ORIGINS"] is None


def test_compose_uses_the_port_and_the_cache_of_the_image():
    assert SERVICES["decisis"]["ports"][0].endswith(f":{IMAGE_ENVIRONMENT['DECISIS_PORT']}")
    assert f"models:{IMAGE_ENVIRONMENT['DECISIS_CACHE']}" in SERVICES["decisis"]["volumes"]


def test_neither_container_runs_as_root():
    image_user = re.findall(r"^USER (\S+)", DOCKERFILE, re.MULTILINE)[-1]

    assert not {image_user, SERVICES["neo4j"]["user"]} & {"root", "0"}


def test_the_image_copies_exactly_what_dockerignore_lets_through():
    copies = re.findall(r"^COPY (?!--from)(.+) \S+$", DOCKERFILE, re.MULTILINE)
    sources = {source for copy in copies for source in copy.split()}

    assert sources == set(re.findall(r"^!(.+)", (ROOT / ".dockerignore").read_text(), re.MULTILINE))
    assert all((ROOT / source).exists() for source in sources)


@pytest.mark.parametrize(("status", "exit_status"), [(200, 0), (503, 1)])
def test_the_health_check_of_the_image_follows_readyz(status, exit_status):
    class Service(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(status if self.path == "/readyz" else 404)
            self.end_headers()

    _python, *arguments = json.loads(re.search(r"^HEALTHCHECK .*? CMD (.+)", DOCKERFILE, re.MULTILINE)[1])
    with HTTPServer(("127.0.0.1", 0), Service) as service:
        threading.Thread(target=service.handle_request, daemon=True).start()
        environment = {**os.environ, "DECISIS_PORT": str(service.server_port)}
        check = subprocess.run([sys.executable, *arguments], env=environment, capture_output=True)

    assert (check.returncode, check.stderr) == (exit_status, b"")
