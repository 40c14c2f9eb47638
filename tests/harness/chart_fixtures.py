"""Fixtures for the tests that install the chart. Load them with `pytest_plugins`."""

import pytest

from .chart import Release
from .replicas import Replicas


@pytest.fixture
def release(control_plane, cleanup):
    """Not yet installed, and uninstalled when the test ends."""
    release = Release(control_plane)
    cleanup.callback(release.uninstall)
    return release


@pytest.fixture
def deploy(release, tmp_path, cleanup):
    """deploy(**values) installs the chart, runs its replicas, and returns them once they get reviews."""
    def run(token=None, **values):
        release.install({"drainSeconds": 0, **values})
        replicas = cleanup.enter_context(Replicas(release, tmp_path))
        replicas.start(token=token)
        replicas.wait_until_trusted()
        return replicas
    return run
