"""Nothing phones home. The processes run as a user's would: in a new home folder, and not as part of CI."""

import os
import subprocess
import sys

import pytest

from decisis.model.settings import Settings

# ONNX Runtime is silent when it sees the variables of a CI system, so only what the programs need is passed on.
PASSED_ON = ("PATH", "SYSTEMROOT", "SSL_CERT_FILE")
# This ends the process before ONNX Runtime could report, and at any attempt to reach another machine.
WATCH = """
import os, sys

def watch(event, arguments):
    if event == "import" and arguments[0] == "onnxruntime" and os.environ.get("ORT_DISABLE_TELEMETRY") != "1":
        print("ONNX Runtime was about to be imported with its telemetry on", file=sys.stderr, flush=True)
        os._exit(1)
    if event in ("socket.connect", "socket.sendto", "socket.getaddrinfo"):
        print(event, arguments, file=sys.stderr, flush=True)
        os._exit(1)

sys.addaudithook(watch)
"""
EMBED = """
import asyncio
from decisis.core.search.models import load_model
from decisis.model.settings import Settings

model = asyncio.run(load_model("ibm-granite/granite-embedding-30m-english", Settings(), lambda step: None))
assert len(model.embed_question("Which queue?")) == 384
"""
IMPORT_EVERYTHING = """
import importlib, pkgutil
import decisis

for module in pkgutil.walk_packages(decisis.__path__, "decisis."):
    importlib.import_module(module.name)
import onnxruntime
"""


def run_as_new_user(code, home, **variables):
    environment = {name: os.environ[name] for name in PASSED_ON if name in os.environ}
    environment |= {"HOME": str(home), "DECISIS_CACHE": str(Settings().cache), **variables}
    return subprocess.run([sys.executable, "-c", WATCH + code], env=environment, capture_output=True, text=True)


@pytest.mark.usefixtures("services")  # They download the model.
@pytest.mark.parametrize("code", [EMBED, IMPORT_EVERYTHING], ids=["a model", "every module"])
def test_no_dependency_connects_or_leaves_a_device_id(code, tmp_path):
    done = run_as_new_user(code, tmp_path, ORT_DISABLE_TELEMETRY="0")

    assert done.returncode == 0, done.stderr
    assert list(tmp_path.rglob("*")) == []


def test_an_import_with_telemetry_on_would_be_noticed(tmp_path):
    assert "telemetry on" in run_as_new_user("import onnxruntime", tmp_path).stderr
