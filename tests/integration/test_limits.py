"""Each limit on one request, at its edge. For many requests at once, see tests/e2e/test_overload_*.py."""

import contextlib

import pytest

from tests.harness.objects import config_map
from tests.harness.raw_clients import (LARGEST_BODY, connect, deeply_nested, hung_up, post_header,
                                       status_of_reply)
from tests.harness.reviews import RECORDED_OWNERS, recorded, review
from tests.harness.steady_reviews import assert_probes_answer
from tests.harness.waiting import wait_until

DENIAL = recorded("denial")
MOST_ENTRIES = 20_000


@pytest.fixture
def server(serve):
    running = serve("--objects", RECORDED_OWNERS)
    yield running
    assert not running.validate(DENIAL).allowed
    assert_probes_answer(running)


@pytest.mark.parametrize("size, status", [(15 * 1024, 200), (16 * 1024, 431)])
def test_the_header_has_16_kib(server, size, status):
    assert server.https.request("GET", "/healthz", headers={"Padding": "x" * size}).status == status


@pytest.mark.parametrize("field", ["labels", "annotations", "finalizers", "ownerReferences"])
def test_a_list_or_map_has_20000_entries(server, field):
    def with_entries(count):
        keys = [str(number) for number in range(count)]
        owners = [{"apiVersion": "v1", "kind": "ConfigMap", "name": key, "uid": key} for key in keys]
        entries = {"finalizers": keys, "ownerReferences": owners}.get(field) or dict.fromkeys(keys, "")
        return server.post("/validate?timeout=30s", review(config_map("team-a", "long", **{field: entries})))

    assert with_entries(MOST_ENTRIES).status == 200
    refusal = with_entries(MOST_ENTRIES + 1)
    assert refusal.status == 400
    assert f"metadata.{field} has more than 20000 entries" in refusal.text


@pytest.mark.parametrize("hook", ["/validate", "/mutate"])
@pytest.mark.parametrize("depth", [1025, 200_000])
def test_deep_nesting_gets_an_answer(server, hook, depth):
    for name, body in deeply_nested(depth):
        statuses = (400,) if "unclosed" in name else (200, 400)
        assert server.post(hook, body).status in statuses, name


@pytest.mark.parametrize("size, status", [(2048, 200), (2049, 413)])
def test_the_limit_on_a_body_holds_for_chunks(serve, size, status):
    small = serve("--objects", RECORDED_OWNERS, "--max-body", "2KiB")
    body = DENIAL.ljust(size)
    headers = {"Content-Type": "application/json"}
    assert small.https.request("POST", "/validate", [body[:1000], body[1000:]], headers).status == status


def test_a_chunk_size_without_end_is_refused(server):
    with connect(server.https) as client:
        client.sendall(post_header() + b"1;" + b"x" * 65536)
        assert status_of_reply(client) == 400


def test_large_bodies_share_64_mib_and_small_ones_never_wait(server):
    def announce(size):
        """The server says "continue" once the body has its share."""
        client = stack.enter_context(connect(server.https))
        client.sendall(post_header(size)[:-2] + b"Expect: 100-continue\r\n\r\n")
        return client

    with contextlib.ExitStack() as stack:
        holders = [announce(size) for size in (*[LARGEST_BODY] * 3, 4 * 2**20)]
        assert [status_of_reply(holder) for holder in holders] == [100] * 4
        assert not server.validate(DENIAL.ljust(65536)).allowed
        assert status_of_reply(announce(65537)) == 503
        queued = announce(LARGEST_BODY)
        holders[0].close()
        assert status_of_reply(queued) == 100


def test_an_idle_connection_outlasts_a_stalled_request(server):
    """The API server does not retry a review that it sent on a connection which we had closed."""
    with connect(server.https) as used, connect(server.https) as unused, connect(server.https) as stalled:
        used.sendall(post_header(len(DENIAL)) + DENIAL)
        assert status_of_reply(used) == 200
        stalled.sendall(post_header(len(DENIAL)) + DENIAL[:-1])
        wait_until(lambda: hung_up(stalled), "the stalled request to be dropped", timeout=30)
        for idle in (used, unused):
            idle.sendall(post_header(len(DENIAL)) + DENIAL)
            assert status_of_reply(idle) == 200
