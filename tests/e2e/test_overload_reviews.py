"""Reviews that are huge, deep or invented, under the chart's memory limit. Ordinary ones and probes go on."""

import json
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.harness.objects import config_map, dangling, reference
from tests.harness.outcomes import UNAVAILABLE, UNRESOLVABLE, judge
from tests.harness.raw_clients import LARGEST_BODY, PLACEHOLDER, deeply_nested, with_raw_value
from tests.harness.reviews import Verdict, review

pytest_plugins = ["tests.harness.fault_fixtures"]
CONTROL_PLANE = {"controllers": None}

ROOM = LARGEST_BODY - 2000


def large_review(shape, owner):
    """Nearly the largest body, each shape costly in its own way. At cluster scope, so it is denied."""
    def with_fields(**fields):
        return review(config_map(None, "large", [owner], **fields))

    if shape == "one string":
        return with_raw_value(with_fields(data=PLACEHOLDER), b'"' + b"x" * ROOM + b'"')
    if shape == "tiny values":
        return with_raw_value(with_fields(data=PLACEHOLDER), b"[" + b"0," * (ROOM // 2) + b"0]")
    if shape == "annotations":
        return json.dumps(with_fields(annotations={f"{n:05}": "x" * 1030 for n in range(20_000)})).encode()
    owners = [{**owner, "name": f"{n:05}" + "x" * 900} for n in range(20_000)]
    return json.dumps(review(config_map(None, "large", owners))).encode()


@pytest.mark.parametrize("shape, chunked", [
    ("one string", False), ("one string", True), ("tiny values", False), ("annotations", False),
    ("references", False)])
def test_many_of_the_largest_bodies_at_once(steady, shape, chunked):
    """Together they are twice the memory limit."""
    with steady() as traffic, ThreadPoolExecutor(40) as pool:
        server = traffic.server
        body = large_review(shape, reference(traffic.new_owner()))
        assert LARGEST_BODY * 0.9 < len(body) <= LARGEST_BODY

        def send(_):
            try:
                response = server.https.request("POST", "/validate", [body] if chunked else body,
                                                {"Content-Type": "application/json"})
            except TimeoutError:
                raise
            except OSError:
                return False  # Refused while still sending, which the count of refusals confirms.
            assert response.status in (200, 503), response.text
            if response.status == 200:
                assert Verdict(response.json()["response"]).message.startswith("namespaced-owner: ")
            return response.status == 200
        earlier = server.metric("ownerguard_refusals_total", code=503)
        judged = list(pool.map(send, range(40)))
        assert any(judged)
        assert server.metric("ownerguard_refusals_total", code=503) - earlier == judged.count(False)
        assert send(None), "the budget was not given back"


def test_deep_nesting(steady):
    with steady() as traffic:
        for name, body in deeply_nested(ROOM // 5):
            response = traffic.server.post("/validate", body)
            assert response.status in (200, 400), f"{name}: {response.text}"
            assert "memory" not in response.text.lower(), name


def made_up(*numbers):
    return [dangling(apiVersion=f"group-{number}.example.com/v1", kind=f"Kind{number}") for number in numbers]


def test_a_flood_of_made_up_kinds(proxy, steady):
    with steady(proxy.kubeconfig()) as traffic, ThreadPoolExecutor(32) as pool:
        server, began, earlier = traffic.server, time.monotonic(), len(proxy.seen)
        all_at_once = pool.submit(judge, server, traffic.namespace, *made_up(*range(20_000)))
        outcomes = pool.map(lambda n: judge(server, traffic.namespace, *made_up(*range(5 * n, 5 * n + 5))),
                            range(1000))
        assert set(outcomes) == {UNRESOLVABLE}
        assert all_at_once.result() in (UNRESOLVABLE, UNAVAILABLE)

        routes = [request.route for request in proxy.seen[earlier:]]
        assert 0 < routes.count("/apis") <= 10 * (time.monotonic() - began) + 1
        assert not [route for route in routes if "example.com" in route]
        assert server.metric("ownerguard_watches") == 1
