import socket

import pytest

from decisis.model.errors import SetupError
from decisis.model.settings import Settings
from decisis.server.listener import listen, url_of


@pytest.fixture
def taken():
    with socket.create_server(("127.0.0.1", 0)) as holder:
        yield holder.getsockname()[1]


def test_a_port_that_was_asked_for_is_never_swapped_for_another(taken):
    with pytest.raises(SetupError, match=f"Cannot listen on port {taken} .* Choose another with --port"):
        listen(Settings(port=taken))


def test_the_usual_port_gives_way_to_any_when_it_is_taken(taken, monkeypatch):
    monkeypatch.setattr("decisis.server.listener.DEFAULT_PORT", taken)

    with listen(Settings()) as listener:
        assert listener.getsockname()[1] != taken
        assert url_of(listener) == f"http://127.0.0.1:{listener.getsockname()[1]}"
