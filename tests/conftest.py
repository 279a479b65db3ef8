"""Fixtures for the black-box tests. FXD names the program under test."""

import pytest

from support.server import Server


@pytest.fixture(scope="session")
def fxd(tmp_path_factory):
    """One server with two workers and no result cache, for tests that need no settings of their own."""
    with Server(tmp_path_factory.mktemp("fxd"), workers=2, cache_size=0) as server:
        yield server


@pytest.fixture
def start_fxd(tmp_path_factory):
    """start_fxd(token="x") starts a server with FXD_TOKEN=x and one worker, and stops it after the test."""
    servers = []

    def start(**settings):
        servers.append(Server(tmp_path_factory.mktemp("fxd"), **settings))
        return servers[-1].start()

    yield start
    for server in servers:
        server.stop()
