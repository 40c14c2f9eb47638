"""Watches break and requests are throttled under steady reviews. The index loses no change."""

import itertools
import threading
import time

import pytest

from tests.harness.fault_proxy import GONE, GONE_EVENT, Refusal
from tests.harness.objects import config_map, crd, dangling, manifest, reference
from tests.harness.outcomes import (ALLOWED, ELSEWHERE, MISSING, UNAVAILABLE, UNRESOLVABLE, fill, judge,
                                    wait_until_forgotten, wait_until_indexed)
from tests.harness.waiting import wait_until

pytest_plugins = ["tests.harness.fault_fixtures"]
CONTROL_PLANE = {"controllers": None}


@pytest.mark.parametrize("abruptly", [True, False], ids=["connection closed", "body ended"])
def test_an_event_that_is_cut_short_is_not_lost(api, proxy, steady, abruptly):
    with steady(proxy.kubeconfig()) as traffic:
        with traffic.disturbed():
            proxy.cut_event('"witness"', abruptly)
            witness = traffic.new_owner("witness")
            wait_until_indexed(traffic.server, witness)
        with traffic.disturbed():
            proxy.cut_event('"witness"', abruptly)
            api.delete(witness)
        assert proxy.cuts == 2
        assert judge(traffic.server, traffic.namespace, reference(witness)) == MISSING


def compact(proxy, version, as_event=False, expired_pages=0):
    """From now on, history up to `version` is gone. The next `expired_pages` continue tokens are too."""
    pages = itertools.count()

    def refuse(exchange):
        if exchange.is_watch:
            return GONE if int(exchange.query["resourceVersion"]) < version else None
        return GONE if "continue" in exchange.query and next(pages) < expired_pages else None
    proxy.refuse = refuse
    proxy.end_watches(GONE_EVENT if as_event else b"")


@pytest.mark.parametrize("how", [{}, {"as_event": True}, {"expired_pages": 1}],
                         ids=["as a status", "as an event", "and again in the middle of the list"])
def test_410_makes_a_new_index(api, namespace, proxy, steady, how):
    crowd = [api.create(config_map(namespace, f"crowd-{n}")) for n in range(520 * ("expired_pages" in how))]
    with steady(proxy.kubeconfig()) as traffic:
        server, doomed = traffic.server, traffic.indexed_owner()
        with traffic.disturbed():
            proxy.silence_watches()
            api.delete(doomed)
            unseen = traffic.new_owner()
            compact(proxy, int(unseen["metadata"]["resourceVersion"]), **how)
        assert judge(server, traffic.namespace, reference(doomed)) == MISSING
        for owner in (unseen, *crowd[::100]):
            assert judge(server, "default", reference(owner)) == ELSEWHERE
    refused = ["watch" if request.is_watch else "page" for request in proxy.seen if request.refused]
    assert refused == ["watch"] * ("as_event" not in how) + ["page"] * ("expired_pages" in how)


def test_an_index_that_missed_an_outage_approves_nothing_until_it_is_listed_again(api, proxy, steady):
    relisting, released = threading.Event(), threading.Event()

    def hold_the_list(exchange):
        if exchange.route.endswith("/configmaps") and not {"watch", "fieldSelector"} & set(exchange.query):
            relisting.set()
            released.wait(30)

    with steady(proxy.kubeconfig()) as traffic:
        server, doomed = traffic.server, traffic.indexed_owner()
        with traffic.disturbed():
            proxy.refuse = lambda exchange: Refusal(500, "InternalError") if exchange.is_watch else None
            proxy.end_watches()
            wait_until(lambda: server.metric("ownerguard_watches", state="failing"), "the watch to fail")
            proxy.refuse = hold_the_list
            wait_until(lambda: proxy.watches, "the watch to be accepted")
            proxy.silence_watches()
            api.delete(doomed)
            proxy.end_watches(GONE_EVENT)
            try:
                assert relisting.wait(30)
                assert judge(server, traffic.namespace, reference(doomed)) == MISSING
            finally:
                released.set()


def test_a_discovery_request_that_hangs_is_given_up(proxy, steady):
    hung, released = threading.Event(), threading.Event()

    def hang_once(exchange):
        if exchange.route == "/apis" and not hung.is_set():
            hung.set()
            released.wait(60)

    with steady(proxy.kubeconfig()) as traffic:
        def verdict():
            return judge(traffic.server, traffic.namespace, dangling(kind="Unheard"), timeout=3)
        proxy.refuse = hang_once
        try:
            assert verdict() == UNAVAILABLE
            assert UNRESOLVABLE in [verdict() for _ in range(4)]
        finally:
            released.set()


def test_discovery_that_is_slow_is_given_longer(api, proxy, steady):
    with steady(proxy.kubeconfig()) as traffic:
        api.install_crd(crd("Gadget"))
        gadget = api.create(manifest("example.com/v1", "Gadget", traffic.namespace, "new"))
        proxy.refuse = lambda exchange: time.sleep(3.5) if exchange.route == "/apis" else None
        verdicts = (judge(traffic.server, traffic.namespace, reference(gadget), timeout=3) for _ in range(10))
        assert ALLOWED in verdicts


def test_429_is_no_verdict_and_retry_after_is_honoured(api, proxy, steady):
    def refused_watches():
        return [request.arrived for request in proxy.seen if request.is_watch and request.refused]

    with steady(proxy.kubeconfig()) as traffic:
        server, doomed = traffic.server, traffic.indexed_owner()
        with traffic.disturbed(UNAVAILABLE):
            proxy.refuse = lambda exchange: Refusal(429, "TooManyRequests", {"Retry-After": 3})
            proxy.end_watches()
            wait_until(refused_watches, "a watch to be refused")
            api.delete(doomed)
            successor = traffic.new_owner(doomed["metadata"]["name"])
            for owner in (dangling(), dangling(kind="Unheard"), reference(successor)):
                assert judge(server, traffic.namespace, owner, timeout=3) == UNAVAILABLE
            assert fill(server, traffic.namespace, successor, timeout=3) == UNAVAILABLE
            wait_until(lambda: len(refused_watches()) >= 3, "the watch to be tried again")
            proxy.refuse = lambda exchange: None
        wait_until_forgotten(server, doomed)
    assert min(later - earlier for earlier, later in itertools.pairwise(refused_watches())) >= 3
