"""A reference to another namespace, while the first list of the owner's kind has not yet come back."""

import threading
import time

import pytest

from tests.harness.objects import config_map, controlled_by, reference, references, secret
from tests.harness.outcomes import ELSEWHERE, MISSING, judge
from tests.harness.waiting import wait_until
from tests.harness.webhooks import registered

pytest_plugins = ["tests.harness.fault_fixtures"]
CONTROL_PLANE = {"controllers": None}


@pytest.fixture
def far(api, other_namespace):
    return reference(api.create(config_map(other_namespace, "far")))


@pytest.fixture
def release_the_list(proxy, cleanup):
    """Every full list of ConfigMaps is held until this is called."""
    released = threading.Event()

    def hold(request):
        if request.route == "/api/v1/configmaps" and not request.is_watch:
            released.wait(120)

    proxy.refuse = hold
    cleanup.callback(released.set)
    return released.set


def test_it_is_denied_without_waiting_if_both_rules_deny(serve, proxy, release_the_list, namespace, far):
    server = serve("--kubeconfig", proxy.kubeconfig())
    began = time.monotonic()
    assert judge(server, namespace, far, timeout=30) in (MISSING, ELSEWHERE)
    assert time.monotonic() - began < 15
    assert server.metric("ownerguard_watches", state="filling")


@pytest.mark.parametrize("actions, declares", [
    ({"cross-namespace-owner": "strip"}, False), ({"missing-owner": "warn"}, False), ({}, True),
], ids=["strip", "missing-owner only warns", "a copy that can be mended"])
def test_otherwise_it_gets_the_warm_outcome_or_503(api, serve, proxy, release_the_list, namespace, owner, far,
                                                   actions, declares):
    written = secret(namespace, "copy", [far], annotations=controlled_by(owner) if declares else None)

    def write():
        reply = api.create(written, dryRun="All", check=False)
        return reply.code, references(reply)

    server = serve("--kubeconfig", proxy.kubeconfig(), policy={"actions": actions})
    with registered(api, server, timeoutSeconds=4):
        cold = write()
        unavailable = server.metric("ownerguard_reviews_total", result="unavailable")
        release_the_list()
        wait_until(lambda: server.metric("ownerguard_watches", state="healthy"), "the index")
        warm = write()
    assert warm == ((403, []) if "missing-owner" in actions
                    else (201, [reference(owner, controller=True)] * declares))
    assert cold == warm or (cold[0] == 500 and unavailable)
