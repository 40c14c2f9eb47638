"""Fixtures for every suite."""

import contextlib
import itertools

import pytest

pytest.register_assert_rewrite("tests.harness")

from tests.harness.control_plane import ControlPlane  # noqa: E402
from tests.harness.objects import config_map  # noqa: E402
from tests.harness.server import Server  # noqa: E402
from tests.harness.webhooks import registered  # noqa: E402

# The SKIP_RETURN_CODE in CMakeLists.txt.
ALL_DESELECTED = 77
_deselected = []


def pytest_deselected(items):
    _deselected.extend(items)


def pytest_sessionfinish(session, exitstatus):
    """Tells a file whose tests were all left out, as slow ones are, from one with no tests, which fails."""
    if exitstatus == pytest.ExitCode.NO_TESTS_COLLECTED and _deselected:
        session.exitstatus = ALL_DESELECTED


@pytest.fixture(scope="module")
def control_plane(request, tmp_path_factory):
    """One for each file, with the keyword arguments in the file's CONTROL_PLANE, if it has one."""
    options = getattr(request.module, "CONTROL_PLANE", {})
    with ControlPlane(tmp_path_factory.mktemp("control-plane"), **options) as plane:
        yield plane


@pytest.fixture
def api(control_plane):
    return control_plane.api


@pytest.fixture
def namespace(api):
    return api.new_namespace("here")


@pytest.fixture
def other_namespace(api):
    return api.new_namespace("there")


@pytest.fixture
def owner(api, namespace):
    return api.create(config_map(namespace, "owner"))


@pytest.fixture
def cleanup():
    """An ExitStack that is unwound when the test ends."""
    with contextlib.ExitStack() as stack:
        yield stack


@pytest.fixture
def serve(tmp_path, cleanup):
    """serve(*flags, policy=...) starts a Server, which lasts until the test ends."""
    numbers = itertools.count(1)

    def start(*flags, **options):
        return cleanup.enter_context(Server(tmp_path / f"server-{next(numbers)}", *flags, **options))
    return start


@pytest.fixture
def guard(control_plane, serve, cleanup):
    """As `serve`, but connected to the control plane, with both webhooks registered."""
    def start(*flags, kubeconfig=control_plane.kubeconfig, paths=("/validate", "/mutate"), **options):
        server = serve("--kubeconfig", kubeconfig, *flags, **options)
        return cleanup.enter_context(registered(control_plane.api, server, paths))
    return start
