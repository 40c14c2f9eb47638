"""Fixtures for the tests of faults and overload. Load them with `pytest_plugins`."""

import pytest

from .fault_proxy import FaultProxy
from .memory import capped
from .steady_reviews import SteadyReviews


@pytest.fixture
def proxy(control_plane, tmp_path, cleanup):
    return cleanup.enter_context(FaultProxy(control_plane, tmp_path / "proxy"))


@pytest.fixture
def steady(control_plane, serve):
    """steady() starts a server under the chart's memory limit, and returns SteadyReviews to enter.

    `limits` are further options of prlimit, and `owners` is an apiVersion and a kind.
    """
    def start(kubeconfig=control_plane.kubeconfig, limits=(), owners=(), **options):
        server = serve("--kubeconfig", kubeconfig, wrapper=capped(*limits), **options)
        return SteadyReviews(control_plane.api, server, *owners)
    return start
