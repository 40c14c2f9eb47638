"""An aggregated API hangs. Reviews that need it get 503 in time, and all others go on as before."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.harness.aggregated_api import AggregatedApi
from tests.harness.objects import reference
from tests.harness.outcomes import (ALLOWED, MISSING, UNAVAILABLE, fill, filled_with, judge, wait_for_outcome,
                                    wait_until_indexed)
from tests.harness.waiting import wait_until

pytest_plugins = ["tests.harness.fault_fixtures"]
CONTROL_PLANE = {"controllers": None}


@pytest.fixture
def aggregate(control_plane, namespace, tmp_path, cleanup):
    return lambda **options: cleanup.enter_context(
        AggregatedApi(control_plane, namespace, tmp_path / "gadgets", **options))


def assert_recovers(server, namespace, gadget):
    wait_for_outcome(server, namespace, gadget, ALLOWED)
    wait_until_indexed(server, gadget)
    assert judge(server, namespace, reference(gadget, name="two", uid="gadget/2")) == MISSING
    assert fill(server, namespace, gadget) == filled_with(gadget)


def test_its_lists_hang(api, namespace, steady, aggregate):
    gadgets = aggregate()
    gadgets.wait_for_freshness("Current")
    api.resource(gadgets.gadget["apiVersion"], "Gadget")
    with steady() as traffic, ThreadPoolExecutor(50) as pool:
        stuck = [pool.submit(judge, traffic.server, namespace, reference(gadgets.gadget, name=f"gadget-{n}"))
                 for n in range(50)]
        wait_until(lambda: len(gadgets.hanging) >= 16, "the lookups to hang")
        traffic.wait_for_rounds(3)
        assert not any(review.done() for review in stuck), "the other reviews waited for these"
        assert sum("fieldSelector" in path for path in gadgets.hanging) <= 16
        assert {review.result() for review in stuck} == {UNAVAILABLE}
        assert fill(traffic.server, namespace, gadgets.gadget, timeout=3) == UNAVAILABLE

        gadgets.responsive.set()
        assert_recovers(traffic.server, namespace, gadgets.gadget)


def test_its_discovery_hangs(namespace, steady, aggregate):
    with steady(policy={"actions": {"unresolvable-owner": "deny"}}) as traffic:
        gadgets = aggregate(discovery_hangs=True)
        gadgets.wait_for_freshness("Stale")
        assert judge(traffic.server, namespace, reference(gadgets.gadget), timeout=3) == UNAVAILABLE

        gadgets.responsive.set()
        assert_recovers(traffic.server, namespace, gadgets.gadget)
