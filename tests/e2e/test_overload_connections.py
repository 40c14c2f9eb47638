"""Too many connections, or too slow ones, under the chart's memory limit. Reviews and probes go on."""

import contextlib
import os
import resource
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.harness.raw_clients import LARGEST_BODY, connect, hung_up, post_header, status_of_reply
from tests.harness.waiting import wait_until

pytest_plugins = ["tests.harness.fault_fixtures"]
CONTROL_PLANE = {"controllers": None}

MOST_CONNECTIONS = 1024
PROBE = b"GET /healthz HTTP/1.1\r\nHost: a\r\n\r\n"


@pytest.fixture(autouse=True, scope="module")
def enough_descriptors_of_our_own():
    _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    assert hard >= 6000, "these tests need `ulimit -Hn` to be at least 6000"
    resource.setrlimit(resource.RLIMIT_NOFILE, (hard, hard))


def sending(endpoint, data, **options):
    client = connect(endpoint, **options)
    client.sendall(data)
    return client


def idle_after_a_request(server):
    client = sending(server.https, PROBE)
    assert status_of_reply(client) == 200
    return client


def half_closed(server):
    client = sending(server.https, post_header(1000) + b"{")
    socket.socket.shutdown(client, socket.SHUT_WR)
    return client


CROWDS = {
    "silent": lambda server: connect(server.https, handshake=False),
    "silent on the admin port": lambda server: connect(server.admin),
    "idle after a request": idle_after_a_request,
    "stalled in a body": lambda server: sending(server.https, post_header(65536) + b" " * 65000),
}


def assert_crowd_is_thinned(traffic, kind, total, at_a_time, most):
    """Holds `total` connections, with a round of reviews after each batch. The server keeps `most`."""
    with contextlib.ExitStack() as stack, ThreadPoolExecutor(2) as pool:
        clients = []
        while len(clients) < total and not traffic.failures:
            clients += map(stack.enter_context, pool.map(CROWDS[kind], [traffic.server] * at_a_time))
            traffic.wait_for_rounds(1)
        wait_until(lambda: sum(not hung_up(client) for client in clients) <= most,
                   f"all but {most} connections to be closed", timeout=5)


@pytest.mark.slow
@pytest.mark.parametrize("kind, total", [
    ("silent", 5000), ("silent on the admin port", 5000), ("idle after a request", 5000),
    ("stalled in a body", 1500)])
def test_thousands_of_connections(steady, kind, total):
    with steady() as traffic:
        assert_crowd_is_thinned(traffic, kind, total, at_a_time=250, most=MOST_CONNECTIONS)


def test_a_flood_between_a_probe_and_its_request_does_not_displace_it(control_plane, serve, cleanup):
    server = serve("--kubeconfig", control_plane.kubeconfig)
    probe, *_ = (cleanup.enter_context(connect(server.admin)) for _ in range(100))
    assert status_of_reply(cleanup.enter_context(sending(server.admin, PROBE))) == 200
    probe.sendall(PROBE)
    assert status_of_reply(probe) == 200


@pytest.mark.parametrize("kind", ["silent", "silent on the admin port", "idle after a request"])
def test_few_descriptors(steady, kind):
    with steady(limits=["--nofile=128"]) as traffic:
        assert_crowd_is_thinned(traffic, kind, 160, at_a_time=16, most=128)


def test_descriptors_run_out_without_warning(steady):
    """The server sized its limits at start-up, so now it is accept() that fails."""
    with steady() as traffic:
        pid = traffic.server.process.pid
        limit = len(os.listdir(f"/proc/{pid}/fd")) + 64
        resource.prlimit(pid, resource.RLIMIT_NOFILE, (limit, limit))
        assert_crowd_is_thinned(traffic, "silent", 160, at_a_time=16, most=limit)


def test_slow_and_half_open_clients_are_dropped(steady, cleanup):
    with steady() as traffic:
        https, admin = traffic.server.https, traffic.server.admin
        stalled = {
            "silent": lambda: connect(https, handshake=False),
            "silent on the admin port": lambda: connect(admin),
            "half a handshake": lambda: sending(https, b"\x16\x03\x01\x02\x00\x01", handshake=False),
            "half closed": lambda: half_closed(traffic.server),
            "a large body that never comes": lambda: sending(https, post_header(LARGEST_BODY)),
        }
        dripping = {
            "a slow header": lambda: sending(https, b"POST /validate HTTP/1.1\r\nPadding: "),
            "a slow body": lambda: sending(https, post_header(10_000)),
            "a slow chunk": lambda: sending(https, post_header() + b"1000\r\n"),
        }
        clients = [(kind, cleanup.enter_context(arrive()))
                   for kind, arrive in {**stalled, **dripping}.items() for _ in range(20)]
        never_reading = sending(admin, b"GET /metrics HTTP/1.1\r\nHost: a\r\n\r\n" * 5000)
        clients.append(("never reading", cleanup.enter_context(never_reading)))

        def drip_and_see_all_dropped():
            clients[:] = [(kind, client) for kind, client in clients if not hung_up(client)]
            for kind, client in clients:
                if kind in dripping:
                    with contextlib.suppress(OSError):
                        client.send(b" ")
            return not clients
        with contextlib.suppress(AssertionError):
            wait_until(drip_and_see_all_dropped, "the slow clients to be dropped", timeout=30)
        assert {kind for kind, _ in clients} == set()
