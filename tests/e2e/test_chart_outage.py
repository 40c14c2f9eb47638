"""What a cluster can still do while the chart is installed and no replica answers."""

import re

import pytest

from tests.harness.chart import ALERTS, NAME, api_server_metrics
from tests.harness.objects import (CONTROLLER, config_map, crd, manifest, owned_by, pod_spec, reference,
                                   references, secret, workload)
from tests.harness.paths import ROOT
from tests.harness.steady_writes import try_sound_write, try_unsound_write
from tests.harness.waiting import wait_until

pytest_plugins = ["tests.harness.chart_fixtures"]

# Sends the mutating hook every write, so that it could get in the way too.
WIDEST_POLICY = {"controllers": [{"name": "all", "match": {}, "promote": "Widget.example.com"}]}


@pytest.fixture
def outage(release):
    return lambda **values: release.install({"policy": WIDEST_POLICY, **values})


def is_refused(reply):
    return reply.code == 500 and 'failed calling webhook "data.ownerguard.dev"' in reply["message"]


def data_objects(namespace):
    volume = {"accessModes": ["ReadWriteOnce"]}
    size = {"storage": "1Gi"}
    return [
        secret(namespace, "data"),
        {**manifest("v1", "PersistentVolumeClaim", namespace, "data"),
         "spec": {**volume, "resources": {"requests": size}}},
        {**manifest("v1", "PersistentVolume", None, namespace),
         "spec": {**volume, "capacity": size, "hostPath": {"path": "/data"}}},
        manifest("v1", "Namespace", None, f"{namespace}-data"),
        crd("Widget", group=f"{namespace}.example.com")]


def test_only_writes_that_add_a_reference_to_data_are_refused(api, namespace, outage):
    owners = [reference(api.get(manifest("v1", "Namespace", None, name))) for name in ("default", namespace)]
    owned = api.create(secret(namespace, "owned", owners))
    outage()

    for obj in data_objects(namespace):
        with_owner = {**obj, "metadata": {**obj["metadata"], "ownerReferences": owners}}
        assert is_refused(api.create(with_owner, check=False)), obj["kind"]
        api.create(obj)
        assert is_refused(api.patch(obj, owned_by(*owners), check=False)), obj["kind"]
        if obj["kind"] != "Secret":
            assert is_refused(api.patch(obj, owned_by(*owners), subresource="status", check=False)), obj

    api.patch(owned, {"stringData": {"edited": "yes"}})
    api.patch(owned, owned_by({**owners[0], "controller": True}, owners[1]))
    api.patch(owned, owned_by(owners[1]))
    api.patch(owned, owned_by())
    api.create(secret(namespace, "annotated", annotations={CONTROLLER: "Namespace/default"}))
    api.create(config_map(namespace, "not-data", owners))


def test_pods_are_still_created_and_ours_pass_the_restricted_profile(api, namespace, release, outage):
    outage()
    api.create(workload("Deployment", namespace, "web", replicas=2))
    wait_until(lambda: len(api.list("v1", "Pod", namespace)) == 2, "a Deployment's Pods")

    restricted = {"metadata": {"labels": {"pod-security.kubernetes.io/enforce": "restricted"}}}
    api.patch(manifest("v1", "Namespace", None, NAME), restricted)
    outage(repair={"enabled": True}, podLabels={"profile": "restricted"})
    release.plane.kubectl("create", "job", f"--namespace={NAME}", f"--from=cronjob/{NAME}-repair", "now")
    for selector in ("profile=restricted", "job-name=now"):
        wait_until(lambda: api.list("v1", "Pod", NAME, labelSelector=selector), f"a Pod with {selector}")
    ordinary = {**manifest("v1", "Pod", NAME, "ordinary"), "spec": pod_spec()}
    assert "violates PodSecurity" in api.create(ordinary, check=False)["message"]


@pytest.mark.parametrize("propagation", ["Background", "Foreground", "Orphan"])
def test_owners_still_delete(api, namespace, outage, propagation):
    owner = api.create(config_map(namespace, "owner"))
    dependent = api.create(secret(namespace, "dependent", [reference(owner, blockOwnerDeletion=True)],
                                  annotations={CONTROLLER: "ConfigMap/owner"}))
    outage()
    api.delete(owner, propagation)
    api.wait_gone(owner)
    if propagation == "Orphan":
        assert references(api.get(dependent)) == []
    else:
        api.wait_gone(dependent)


def test_namespaces_still_delete(api, namespace, outage):
    assert try_sound_write(api, namespace).ok
    outage()
    doomed = manifest("v1", "Namespace", None, namespace)
    api.delete(doomed)
    api.wait_gone(doomed)


def test_the_control_plane_and_our_own_namespace_are_untouched(api, namespace, outage):
    outage()
    assert is_refused(try_sound_write(api, namespace))
    for untouched in ("kube-system", "kube-node-lease", NAME):
        assert try_sound_write(api, untouched).ok


def test_the_api_server_exports_what_the_alert_on_failed_calls_reads(api, namespace, outage):
    outage()
    assert is_refused(try_sound_write(api, namespace))
    rejected, let_through = re.findall(r"apiserver_\w+", ALERTS.read_text())
    metrics = api_server_metrics(api)
    assert f'{rejected}{{error_type="calling_webhook_error",name="data.ownerguard.dev"' in metrics
    assert f'{let_through}{{name="mutate.ownerguard.dev"' in metrics


def test_warn_mode_refuses_nothing(api, namespace, outage):
    outage(mode="warn")
    assert try_sound_write(api, namespace).ok and try_unsound_write(api, namespace).ok


def test_the_documented_emergency_command_switches_it_off(api, namespace, release, outage):
    outage()
    assert is_refused(try_sound_write(api, namespace))
    manual = (ROOT / "docs/operations.md").read_text()
    (command,) = re.findall(r"^kubectl (delete validating.*)$", manual, re.MULTILINE)
    release.plane.kubectl(*command.split())
    wait_until(lambda: try_sound_write(api, namespace).ok, "writes to be accepted again")
