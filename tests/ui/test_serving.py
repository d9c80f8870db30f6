"""Who may connect, asked of a server on this machine whose every way out is a mock."""

import http.client
import sys
from contextlib import closing

import pytest

from mbcore.ui.serve import host_options
from tests.browser.driver import serve

LAUNCHER = """
import pathlib, sys
import requests
from streamlit import net_util
from mbcore.cli import main

requests.get = lambda *arguments, **options: pathlib.Path("looked up").touch()
net_util.get_internal_ip = lambda: None
main(["app", *sys.argv[1:]])
"""
HANDSHAKE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "MDEyMzQ1Njc4OWFiY2RlZg==",
}


def accepts(server, host, origin=None):
    headers = {
        **HANDSHAKE,
        "Host": f"{host}:{server.port}",
        "Origin": f"http://{origin or host}:{server.port}",
    }
    with closing(http.client.HTTPConnection("127.0.0.1", server.port, timeout=60)) as connection:
        connection.request("GET", "/_stcore/stream", headers=headers)
        return {101: True, 403: False}[connection.getresponse().status]


def test_by_default_only_local_names_connect_and_nothing_is_looked_up(tmp_path):
    with serve([sys.executable, "-c", LAUNCHER], tmp_path) as server:
        assert all(accepts(server, host) for host in ("localhost", "127.0.0.1", "[::1]"))
        assert not accepts(server, "rebound.example")
        assert not accepts(server, "localhost", origin="foreign.example")
    assert not (tmp_path / "looked up").exists()


@pytest.mark.parametrize(
    ("options", "any_name"),
    [
        (host_options(["--server.address", "0.0.0.0"]), True),
        (["--server.allowedHosts", "lab.example"], False),
    ],
    ids=["opened to the network", "behind a proxy"],
)
def test_a_lab_server_takes_its_own_name_but_no_foreign_page(tmp_path, options, any_name):
    with serve([sys.executable, "-c", LAUNCHER, *options], tmp_path) as server:
        assert accepts(server, "lab.example")
        assert accepts(server, "other.example") == any_name
        assert not accepts(server, "lab.example", origin="foreign.example")
    assert not (tmp_path / "looked up").exists()


@pytest.mark.parametrize(
    "options",
    [[], ["--server.address=localhost"], ["--server.address=0.0.0.0", "--server.allowedHosts=a.example"]],
)
def test_host_names_are_not_widened_unasked(options):
    assert host_options(options) == []
