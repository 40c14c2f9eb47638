"""How a live read of an owner is made, and that an API server which asks for patience fails no write."""

import itertools

import pytest

from tests.harness.assertions import assert_clean
from tests.harness.collector import create_all
from tests.harness.fault_proxy import Refusal
from tests.harness.objects import controlled_by, crd, dangling, manifest, reference, references, secret
from tests.harness.outcomes import MISSING, UNAVAILABLE, fill, filled_with, judge, wait_until_indexed
from tests.harness.request_log import LOG_READS, LoggedAccount
from tests.harness.waiting import wait_until

pytest_plugins = ["tests.harness.fault_fixtures"]
CONTROL_PLANE = {"controllers": None, "audit_policy": LOG_READS}

RIGHTS = {"get": ["get", "list", "watch"], "list": ["list", "watch"]}
THROTTLED = Refusal(429, "TooManyRequests", {"Retry-After": 1})


@pytest.mark.parametrize("verb", RIGHTS)
def test_an_owner_is_read_by_get_and_by_list_only_where_get_is_forbidden(control_plane, serve, namespace,
                                                                         owner, verb):
    account = LoggedAccount(control_plane, RIGHTS[verb])
    server = serve("--kubeconfig", account.kubeconfig)
    assert fill(server, namespace, owner) == filled_with(owner)
    assert judge(server, namespace, dangling()) == MISSING

    def permitted():
        return [used for used, code in account.reads("configmaps", by_name=True) if code != 403]
    wait_until(lambda: len(permitted()) >= 2, "the reads to be logged")
    assert set(permitted()) == {verb}


def test_a_429_is_retried(proxy, serve, namespace, owner):
    server = serve("--kubeconfig", proxy.kubeconfig())
    attempts = itertools.count()
    proxy.refuse = lambda request: THROTTLED if "owner" in request.path and next(attempts) < 2 else None
    assert fill(server, namespace, owner, timeout=30) == filled_with(owner)


def test_a_429_is_retried_no_longer_than_the_review_lasts(proxy, serve, namespace):
    server = serve("--kubeconfig", proxy.kubeconfig())
    proxy.refuse = lambda request: THROTTLED if "gone" in request.path else None
    assert judge(server, namespace, dangling("gone"), timeout=5) == UNAVAILABLE
    assert 2 <= sum(bool(request.refused) for request in proxy.seen) < 200


@pytest.fixture(scope="module")
def crowded_kind(control_plane):
    """With this many objects, the API server's cache of the kind takes a while to restart."""
    api = control_plane.api
    definition, namespace = api.install_crd(crd("Widget")), api.new_namespace("crowd")
    create_all(api, [manifest("example.com/v1", "Widget", namespace, f"w-{n}") for n in range(2000)])
    return definition


@pytest.mark.parametrize("verb", RIGHTS)
def test_no_write_is_refused_while_the_definition_of_its_owner_is_edited(control_plane, api, crowded_kind,
                                                                         guard, namespace, verb):
    account = LoggedAccount(control_plane, RIGHTS[verb])
    server = guard(kubeconfig=account.kubeconfig)
    numbers = itertools.count()

    def new_owner():
        return api.create(manifest("example.com/v1", "Widget", namespace, f"owner-{next(numbers)}"))

    def edit_and_write():
        path = "/spec/versions/0/schema/openAPIV3Schema/description"
        api.patch(crowded_kind, [{"op": "add", "path": path, "value": f"{verb} {next(numbers)}"}], "json")
        for _ in range(5):
            owner = new_owner()
            written, filled = (api.create(secret(namespace, None, generateName="s-", **how), check=False)
                               for how in ({"owners": [reference(owner)]},
                                           {"annotations": controlled_by(owner)}))
            assert_clean(written)
            assert_clean(filled)
            assert references(filled) == [reference(owner, controller=True)]

    wait_until_indexed(server, new_owner())
    for _ in range(3):
        edit_and_write()
    # A GET goes past the cache, so only a list is ever throttled.
    if verb == "list":
        wait_until(lambda: ("list", 429) in account.reads("widgets", by_name=True) or edit_and_write(),
                   "a read to be throttled", timeout=120)
