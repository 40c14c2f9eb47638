"""Objects that are meant to outlive their owners, or to be adopted by a workload, are given no owner."""

import pytest

from tests.harness.assertions import assert_clean, assert_warned
from tests.harness.collector import outlives
from tests.harness.objects import (FILLED, config_map, controlled_by, controller, manifest, pod_spec,
                                   reference, references, rule, secret, uid, workload)
from tests.harness.server import Server
from tests.harness.waiting import wait_until
from tests.harness.webhooks import registered

pytest_plugins = ["tests.harness.commands"]
CONTROL_PLANE = {"controllers": "garbage-collector-controller,statefulset-controller",
                 "api_server_flags": ["--disable-admission-plugins=ServiceAccount"]}

KEEP_MARKS = {
    "Helm's keep": {"helm.sh/resource-policy": "keep"},
    "Argo CD's Delete=false": {"argocd.argoproj.io/sync-options": "Delete=false"},
    "Delete=false among other options": {"argocd.argoproj.io/sync-options": "Prune=false,Delete=false"},
}
BY_LABEL = rule(match={"labels": {"app": "*"}}, owner="ConfigMap/{label:app}")


def labelled_pod(label):
    return {**manifest("v1", "Pod", None, "spared", labels={label: "abc"}), "spec": pod_spec()}


SPARED = {
    **{name: secret(None, "spared", annotations=mark) for name, mark in KEEP_MARKS.items()},
    "Helm release": {**secret(None, "sh.helm.release.v1.app.v1", labels={"owner": "helm", "name": "app"}),
                     "type": "helm.sh/release.v1"},
    "Pod of a Deployment": labelled_pod("pod-template-hash"),
    "Pod of a StatefulSet": labelled_pod("controller-revision-hash"),
    "Pod of a Job": labelled_pod("batch.kubernetes.io/job-name"),
    "ReplicaSet": workload("ReplicaSet", None, "spared", labels={"pod-template-hash": "abc"}),
    "ControllerRevision": {**manifest("apps/v1", "ControllerRevision", None, "spared",
                                      labels={"controller.kubernetes.io/hash": "abc"}),
                           "data": {}, "revision": 1},
}


def placed(obj, namespace, field, additions):
    metadata = obj["metadata"]
    return {**obj, "metadata": {**metadata, "namespace": namespace,
                                field: {**metadata.get(field, {}), **additions}}}


@pytest.fixture(scope="class")
def guarded(request, control_plane, tmp_path_factory):
    """One server for a class of tests, with the class's `policy`."""
    with Server(tmp_path_factory.mktemp("server"), "--kubeconfig", control_plane.kubeconfig,
                policy=request.cls.policy) as server, registered(control_plane.api, server):
        yield


@pytest.mark.usefixtures("guarded")
class TestAnAnnotation:
    policy = {"annotatedResources": ["secrets", "pods", "replicasets.apps", "controllerrevisions.apps"]}

    @pytest.mark.parametrize("kind", SPARED)
    def test_gets_a_warning(self, api, namespace, owner, kind):
        stored = api.create(placed(SPARED[kind], namespace, "annotations", controlled_by(owner)))
        assert references(stored) == []
        assert_warned(stored, "controller", "is never filled")


@pytest.mark.usefixtures("guarded")
class TestARule:
    policy = BY_LABEL

    @pytest.mark.parametrize("kind", SPARED)
    def test_passes_over_it_in_silence(self, api, namespace, owner, kind):
        stored = api.create(placed(SPARED[kind], namespace, "labels", {"app": "owner"}))
        assert references(stored) == []
        assert_clean(stored)

    def test_still_fills_their_unmarked_neighbours(self, api, namespace, owner):
        for obj in (labelled_pod("example.com/hash"),
                    secret(None, "pruned", annotations={"argocd.argoproj.io/sync-options": "Prune=false"})):
            stored = api.create(placed(obj, namespace, "labels", {"app": "owner"}))
            assert references(stored) == [reference(owner, controller=True)]

    @pytest.mark.parametrize("mark", KEEP_MARKS)
    def test_lets_go_when_a_keep_mark_is_added(self, api, namespace, owner, mark):
        stored = api.create(secret(namespace, "database", labels={"app": "owner"}))
        assert controller(stored)
        marked = api.patch(stored, {"metadata": {"annotations": KEEP_MARKS[mark]}})
        assert outlives(api, marked, owner)
        assert FILLED not in marked["metadata"]["annotations"]


def test_a_recreated_stateful_set_adopts_its_pods_after_a_repair(control_plane, api, commands, namespace):
    def pods_of(stateful_set):
        return [uid(pod) for pod in api.list("v1", "Pod", namespace)
                if (controller(pod) or {}).get("uid") == uid(stateful_set)]

    api.create(config_map(namespace, "web"))
    written = workload("StatefulSet", namespace, "web", replicas=2)
    written["spec"]["podManagementPolicy"] = "Parallel"
    first = api.create(written)
    wait_until(lambda: api.get(first)["status"].get("replicas") == 2, "the Pods")
    pods = pods_of(first)
    control_plane.wait_for_collector()
    api.delete(first, "Orphan")
    api.wait_gone(first)

    assert commands.repair("-n", namespace, "--apply", policy=BY_LABEL).states == {}
    second = api.create(written)
    wait_until(lambda: api.get(second)["status"].get("replicas") == 2, "the Pods to be adopted")
    assert pods_of(second) == pods
