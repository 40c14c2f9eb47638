"""`audit` against a cluster with no garbage collector, where every fault stays as it was planted."""

import re
import threading
import time
import uuid

import pytest

from tests.harness.aggregated_api import AggregatedApi
from tests.harness.commands import on_terminal, plant_every_fault
from tests.harness.fault_proxy import Refusal
from tests.harness.objects import config_map, crd, dangling, manifest, owned_by, reference, secret, uid

pytest_plugins = ["tests.harness.commands", "tests.harness.fault_fixtures"]

CONTROL_PLANE = {"controllers": None}
FOUND = [("doomed", "missing-owner")]


@pytest.fixture
def doomed(api, namespace, cleanup):
    obj = api.create(secret(namespace, "doomed", [dangling()]))
    cleanup.callback(api.delete, obj, check=False)
    return obj


def is_scan(request, *resources):
    return request.route.rpartition("/")[2] in resources and "fieldSelector" not in request.query


def unread(report):
    return [entry["resource"] for entry in report["unread"]]


def test_each_rule_is_found_on_a_cluster_that_was_clean(api, commands, namespace, other_namespace, cleanup):
    clean = commands.audit("-A", "--fail-on", "warn")
    assert (clean.status, clean.findings, clean.stderr) == (0, [], "")

    planted = plant_every_fault(api, namespace, other_namespace)
    for obj in planted.values():
        cleanup.callback(api.delete, obj)
    report = commands.audit("-A")
    assert (report.status, report.findings) == (1, sorted(zip(planted, planted)))
    found = {finding["rule"]: finding for finding in report["findings"]}
    assert found["missing-owner"]["object"]["kind"] == "ValidatingWebhookConfiguration"
    assert all(found[rule]["object"]["uid"] == uid(obj) for rule, obj in planted.items())

    here = commands.audit("-n", namespace)["findings"]
    assert here == [finding for finding in report["findings"] if finding["object"].get("namespace")]
    assert commands.audit("-n", other_namespace).findings == []


def test_every_kind_that_can_be_listed_is_read_once(control_plane, api, proxy, proxied, namespace, cleanup):
    cleanup.callback(api.delete, api.install_crd(crd("Widget", versions=("v1", "v2"))))
    api.create(manifest("example.com/v2", "Widget", namespace, "doomed", [dangling()]))
    assert proxied.audit("-A").findings == FOUND

    served = control_plane.kubectl("api-resources", "--verbs=list", "-o", "name").stdout.split()
    scanned = [request.route.rpartition("/")[2] for request in proxy.seen]
    assert {name.partition(".")[0] for name in served} - {*scanned} == {"componentstatuses"}  # Never stored.
    assert scanned.count("events") == 1, "two groups serve the same Events"


def test_only_metadata_is_downloaded(proxy, proxied, namespace, doomed):
    accepted = []
    proxy.refuse = lambda request: accepted.append((request.route, request.headers["Accept"]))
    assert proxied.audit("-n", namespace).findings == FOUND
    assert all("as=PartialObjectMetadata" in accept for route, accept in accepted if "/secrets" in route)


class TestConfirmation:
    def test_an_owner_that_is_newer_than_the_list_of_its_kind(self, api, proxy, proxied, namespace):
        """Whichever of the two kinds is listed last has a dependent whose owner was in neither list."""
        relay, one_at_a_time = proxy.answer, threading.Lock()

        def create_then_relay(request):
            if not is_scan(request, "configmaps", "secrets"):
                return relay(request)
            with one_at_a_time:
                for owner, dependent in [(config_map, secret), (secret, config_map)]:
                    stored = api.create(owner(namespace, uuid.uuid4().hex))
                    api.create(dependent(namespace, uuid.uuid4().hex, [reference(stored)]))
                return relay(request)
        proxy.answer = create_then_relay
        report = proxied.audit("-n", namespace)
        assert (report.status, report.findings) == (0, [])
        assert report["summary"]["objects"] >= 6

    @pytest.mark.parametrize("change", ["deleted", "mended"])
    def test_an_object_that_changed_after_it_was_listed(self, api, proxy, proxied, namespace, doomed, change):
        def change_it(request):
            if request.route.endswith("/secrets/doomed") and api.exists(doomed):
                api.delete(doomed) if change == "deleted" else api.patch(doomed, owned_by())
        proxy.refuse = change_it
        report = proxied.audit("-n", namespace)
        assert (report.status, report.findings) == (0, [])

    def test_a_finding_that_outlasts_the_settling_time(self, commands, namespace, doomed):
        started = time.monotonic()
        assert commands.audit("-n", namespace, settle="2s").findings == FOUND
        assert time.monotonic() - started >= 2

    def test_an_owner_that_cannot_be_confirmed_is_no_finding(self, proxy, proxied, namespace, doomed):
        failing = Refusal(500, "InternalError")
        proxy.refuse = lambda request: failing if request.route.endswith("/gone") else None
        report = proxied.audit("-n", namespace)
        assert (report.status, report.findings) == (2, [])
        assert [entry["object"]["name"] for entry in report["unchecked"]] == ["doomed"]


class TestUnreadKinds:
    def test_forbidden_ones_are_named_and_the_rest_reported(self, api, commands_as, namespace, doomed):
        api.grant("limited", ["list"], ["secrets", "configmaps"], namespace)
        commands = commands_as("limited")
        report = commands.audit("-n", namespace)
        assert (report.status, report.findings) == (2, FOUND)
        assert {"pods", "deployments.apps"} <= set(unread(report)) and "secrets" not in unread(report)
        assert "deployments.apps" in commands.run("audit", "-n", namespace, "--settle=0s").stdout

    def test_rights_in_one_namespace_are_enough_for_it(self, api, commands_as, namespace, doomed):
        api.grant("tenant", ["list"], ["*"], namespace)
        report = commands_as("tenant").audit("-n", namespace)
        assert (report.status, report.findings, unread(report)) == (1, FOUND, [])

    def test_a_busy_server_is_asked_again(self, proxy, proxied, namespace, doomed):
        refusals = iter([Refusal(429, "TooManyRequests", {"Retry-After": "1"})])
        proxy.refuse = lambda request: next(refusals, None) if is_scan(request, "secrets") else None
        report = proxied.audit("-n", namespace)
        assert (report.status, report.findings) == (1, FOUND)

    def test_an_aggregated_api_that_hangs(self, control_plane, commands, namespace, doomed, tmp_path):
        with AggregatedApi(control_plane, namespace, tmp_path / "gadgets") as gadgets:
            gadgets.wait_for_freshness("Current")
            report = commands.audit("-n", namespace, "--request-timeout=3s")
        assert (report.status, report.findings, unread(report)) == (2, FOUND, [f"gadgets.{gadgets.group}"])

    def test_an_aggregated_api_that_cannot_be_discovered(self, control_plane, commands, namespace, tmp_path):
        with AggregatedApi(control_plane, namespace, tmp_path / "gadgets", discovery_hangs=True) as gadgets:
            gadgets.wait_for_freshness("Stale")
            report = commands.audit("-n", namespace)
        [name] = unread(report)
        assert report.status == 2 and gadgets.group in name


def test_a_long_scan_shows_progress_only_on_a_terminal(proxy, proxied, namespace, doomed):
    proxy.refuse = lambda request: time.sleep(2.5) if is_scan(request, "pods") else None
    arguments = ["-n", namespace, "--settle=0s"]
    progress, _, report = on_terminal("audit", *proxied.source, *arguments).rpartition("\r")
    assert re.search(r"\d+ objects", progress) and "doomed" in report
    assert proxied.run("audit", *arguments).stderr == ""
