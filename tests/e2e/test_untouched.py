"""Ordinary life in a cluster, which must go on as if we were not there."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.harness.assertions import assert_clean, assert_warned
from tests.harness.objects import (FILLED, cluster_role, config_map, controlled_by, controller, crd, labelled,
                                   manifest, owned_by, pod_spec, reference, references, secret, uid, workload)
from tests.harness.waiting import wait_until


@pytest.fixture
def quiet(guard):
    """A registered server that must have nothing to say, to us or to Kubernetes' own controllers."""
    server = guard()
    yield server
    assert server.metric("ownerguard_reviews_total", hook="validate", result="allowed") > 0
    for result in ("denied", "unavailable", "invalid"):
        assert server.metric("ownerguard_reviews_total", result=result) == 0, server.log()
    assert server.metric("ownerguard_findings_total") == 0, server.log()


def wait_for_dependent(api, owner, api_version, kind):
    def find():
        return next((obj for obj in api.list(api_version, kind, owner["metadata"]["namespace"])
                     if uid(owner) in [entry["uid"] for entry in references(obj)]), None)
    return wait_until(find, f"a {kind} owned by the {owner['kind']}")


def test_a_thousand_dependents_each_created_straight_after_its_owner(api, quiet, namespace):
    def create_pair(number):
        owner = api.create(config_map(namespace, f"owner-{number}"))
        return api.create(secret(namespace, f"dependent-{number}", [reference(owner)]), check=False)

    with ThreadPoolExecutor(4) as pool:
        for reply in pool.map(create_pair, range(1000)):
            assert_clean(reply)
    assert quiet.metric("ownerguard_lookups_total", result="found") >= 1000


def test_owners_whose_crds_were_installed_a_moment_ago(api, quiet, namespace):
    for kind in ("First", "Second"):
        api.install_crd(crd(kind))
        owner = api.create(manifest("example.com/v1", kind, namespace, "new"))
        assert_clean(api.create(secret(namespace, kind.lower(), [reference(owner)])))


def test_a_kind_in_lower_case_resolves(api, quiet, namespace):
    owner = api.create(config_map(namespace, "owner"))
    assert_clean(api.create(secret(namespace, "token", [reference(owner, kind="configmap")])))


def test_deployment_to_replica_set_to_pod(api, quiet, namespace):
    deployment = api.create(workload("Deployment", namespace, "web", replicas=2))
    replica_set = wait_for_dependent(api, deployment, "apps/v1", "ReplicaSet")
    assert controller(wait_for_dependent(api, replica_set, "v1", "Pod"))["kind"] == "ReplicaSet"


def test_cron_job_to_job_to_pod(api, quiet, namespace):
    template = {"spec": {"template": {"spec": pod_spec(restartPolicy="Never")}}}
    cron_job = api.create({**manifest("batch/v1", "CronJob", namespace, "report"),
                           "spec": {"schedule": "@yearly", "jobTemplate": template}})
    # A run that it seems to have missed starts at once.
    api.patch(cron_job, {"status": {"lastScheduleTime": "2020-01-01T00:00:00Z"}}, subresource="status")
    job = wait_for_dependent(api, cron_job, "batch/v1", "Job")
    assert controller(wait_for_dependent(api, job, "v1", "Pod"))["kind"] == "Job"


def test_stateful_set_claims_with_a_retention_policy(api, quiet, namespace):
    wanted = workload("StatefulSet", namespace, "db", replicas=2)
    wanted["spec"].update(
        podManagementPolicy="Parallel",
        persistentVolumeClaimRetentionPolicy={"whenDeleted": "Delete", "whenScaled": "Delete"},
        volumeClaimTemplates=[{"metadata": {"name": "data"}, "spec": {
            "accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}}])
    stateful_set = api.create(wanted)

    def owned_claims():
        return [claim for claim in api.list("v1", "PersistentVolumeClaim", namespace) if references(claim)]
    wait_until(lambda: len(owned_claims()) == 2, "both claims to be owned")
    kept, scaled_away = owned_claims()

    api.patch(stateful_set, {"spec": {"replicas": 1}})
    api.wait_gone(scaled_away)
    assert controller(api.get(kept))["uid"] == uid(stateful_set)


def test_endpoint_slices(api, quiet, namespace):
    service = api.create({**manifest("v1", "Service", namespace, "web"),
                          "spec": {"selector": {"app": "web"}, "ports": [{"port": 80}]}})
    assert controller(wait_for_dependent(api, service, "discovery.k8s.io/v1", "EndpointSlice"))


def test_adoption_and_release_by_label(api, quiet, namespace):
    wait_until(lambda: api.exists(manifest("v1", "ServiceAccount", namespace, "default")), "the account")
    pod = manifest("v1", "Pod", namespace, "stray", labels={"app": "web"})
    stray = api.create({**pod, "spec": pod_spec()})
    replica_set = api.create(workload("ReplicaSet", namespace, "web", replicas=2))
    wait_until(lambda: controller(api.get(stray)), "the adoption")
    assert controller(api.get(stray))["uid"] == uid(replica_set)

    assert_clean(api.patch(stray, labelled(app="other")))
    wait_until(lambda: not references(api.get(stray)), "the release")


def test_a_mirror_pod_owned_by_its_node(api, quiet, namespace):
    node = api.create(manifest("v1", "Node", None, "worker"))
    mirror = manifest("v1", "Pod", namespace, "static-worker", [reference(node, controller=True)],
                      annotations={"kubernetes.io/config.mirror": "1"})
    assert_clean(api.create({**mirror, "spec": pod_spec(nodeName="worker")}))


@pytest.mark.parametrize("filled", [False, True], ids=["set by its writer", "filled by us"])
@pytest.mark.parametrize("propagation", ["Background", "Foreground", "Orphan"])
def test_deleting_an_owner(control_plane, api, quiet, namespace, propagation, filled):
    owner = api.create(config_map(namespace, "owner"))
    copy = api.create(
        secret(namespace, "copy", annotations=controlled_by(owner)) if filled
        else secret(namespace, "copy", [reference(owner, controller=True, blockOwnerDeletion=True)]))
    assert controller(copy)["uid"] == uid(owner)
    control_plane.wait_for_collector()

    api.delete(owner, propagation)
    api.wait_gone(owner)
    if propagation == "Orphan":
        api.patch(copy, labelled(edited="later"))
        control_plane.wait_for_collector()
        assert references(api.get(copy)) == []
    else:
        api.wait_gone(copy)


def test_deleting_a_namespace(api, quiet, namespace):
    owner = api.create(workload("Deployment", namespace, "web", replicas=1))
    api.create(secret(namespace, "copy", annotations=controlled_by(owner)))
    wait_until(lambda: api.list("v1", "Pod", namespace), "the Pod")
    api.wait_gone(api.delete(manifest("v1", "Namespace", None, namespace)))


def test_removing_a_finalizer_from_an_object_whose_owner_is_gone(api, quiet, namespace):
    owner = api.create(config_map(namespace, "owner"))
    held = api.create(secret(namespace, "held", annotations=controlled_by(owner),
                             finalizers=["example.com/hold"]))
    api.delete(owner)
    wait_until(lambda: "deletionTimestamp" in api.get(held)["metadata"], "the collector to delete it")

    released = api.get(held)
    released["metadata"]["finalizers"] = []
    assert_clean(api.replace(released))
    assert not api.exists(held)


def test_editing_an_object_whose_bad_reference_predates_us(api, guard, namespace):
    bad = reference(api.create(config_map(namespace, "owner")))
    role = api.create(cluster_role(namespace, [bad]))
    guard()
    assert_clean(api.patch(role, {"rules": [{"nonResourceURLs": ["/version"], "verbs": ["get"]}]}))
    assert_clean(api.patch(role, owned_by({**bad, "controller": True})))
    assert_clean(api.patch(role, owned_by()))


@pytest.mark.parametrize("keys", [
    ("eck.k8s.elastic.co/owner-kind", "eck.k8s.elastic.co/owner-namespace", "eck.k8s.elastic.co/owner-name"),
    ("olm.owner.kind", "olm.owner.namespace", "olm.owner"),
], ids=["Elastic", "OLM"])
def test_labels_that_are_deliberately_not_references(api, quiet, namespace, other_namespace, keys):
    api.create(config_map(namespace, "owner"))
    labels = dict(zip(keys, ("ConfigMap", namespace, "owner")))
    for place in (namespace, other_namespace):
        stored = api.create(secret(place, "softly-owned", labels=labels))
        assert_clean(stored)
        assert references(stored) == []


def test_a_copy_filled_just_after_its_owner_was_recreated(control_plane, api, quiet, namespace):
    owner = api.create(config_map(namespace, "owner"))
    for number in range(25):
        # This puts the owner that is about to be replaced into the index.
        api.create(secret(namespace, "dependent", [reference(owner)]), dryRun="All")
        api.delete(owner)
        owner = api.create(config_map(namespace, "owner"))
        copy = api.create(secret(namespace, f"copy-{number}", annotations=controlled_by(owner)))
        assert references(copy) == [reference(owner, controller=True)]
    control_plane.wait_for_collector()
    assert api.exists(copy)


def test_a_backup_of_a_filled_secret_is_not_adopted(api, quiet, namespace):
    owner = api.create(config_map(namespace, "owner"))
    original = api.create(secret(namespace, "original", annotations=controlled_by(owner)))
    annotations = original["metadata"]["annotations"]
    assert FILLED in annotations
    backup = api.create(secret(namespace, "backup", annotations=annotations))
    assert_warned(backup, "controller")
    assert references(api.patch(backup, labelled(edited="later"))) == []

    api.delete(owner)
    api.wait_gone(original)
    assert api.exists(backup)
