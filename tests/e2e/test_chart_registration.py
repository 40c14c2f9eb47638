"""Which writes the chart's registration sends to the webhook. A recorder stands at the Service's address."""

import pytest

from tests.harness.chart import NAME
from tests.harness.objects import (CONTROLLER, COPIED_FROM, FILLED, cluster_role, config_map, crd, dangling,
                                   labelled, manifest, owned_by, pod_spec, secret, workload)

pytest_plugins = ["tests.harness.chart_recorder"]

# With no controller manager, the only writes are the test's own.
CONTROL_PLANE = {"controllers": None, "api_server_flags": ["--disable-admission-plugins=ServiceAccount"]}
VALIDATE, MUTATE = ["/validate"], ["/mutate"]
COLLECTOR = "system:serviceaccount:kube-system:generic-garbage-collector"
WIDGET = crd("Widget")


@pytest.fixture(scope="module", autouse=True)
def widgets(control_plane):
    control_plane.api.install_crd(WIDGET)


def pod(namespace, name, owners=(), **metadata):
    return {**manifest("v1", "Pod", namespace, name, owners, **metadata), "spec": pod_spec()}


def widget(namespace, name, owners=(), **metadata):
    return manifest("example.com/v1", "Widget", namespace, name, owners, **metadata)


def administrator(api, name):
    api.grant(name, ["*"], ["*"])
    return api.as_user(name)


def rules(*matches):
    return {"controllers": [{"name": f"rule-{number}", "match": match, "owner": "ConfigMap/owner"}
                            for number, match in enumerate(matches)]}


@pytest.mark.parametrize("build", [secret, config_map, pod, widget])
def test_only_writes_that_concern_ownership_are_validated_and_each_once(api, namespace, calls, build):
    first, second = dangling(), dangling()
    assert calls(api.create, build(namespace, "plain")) == []
    assert calls(api.create, build(namespace, "owned", [first])) == VALIDATE

    owned = api.create(build(namespace, "owned", [first]))
    edit = {"metadata": {"labels": {"edited": "yes"}}}
    assert calls(api.patch, owned, edit) == []
    assert calls(api.patch, owned, owned_by(first, second)) == VALIDATE
    assert calls(api.patch, owned, owned_by({**first, "name": "other"})) == VALIDATE
    assert calls(api.patch, owned, owned_by({**first, "controller": True})) == VALIDATE
    assert calls(api.patch, api.create(build(namespace, "plain")), owned_by(first)) == VALIDATE
    assert calls(api.patch, api.create(build(namespace, "shared", [first, second])), edit) == VALIDATE


@pytest.mark.parametrize("labels", [
    ["pod-template-hash"], ["controller-revision-hash"], ["batch.kubernetes.io/job-name"],
    ["pod-template-hash", "controller-revision-hash", "batch.kubernetes.io/job-name"]])
def test_what_workload_controllers_label_is_validated_once(api, namespace, calls, labels):
    labels = dict.fromkeys(labels, "x")
    assert calls(api.create, pod(namespace, "a", [dangling()], labels=labels)) == VALIDATE
    assert calls(api.create, widget(namespace, "a", [dangling()], labels=labels)) == VALIDATE
    assert calls(api.patch, api.create(pod(namespace, "a", labels=labels)), owned_by(dangling())) == VALIDATE


@pytest.mark.parametrize("count", [99, 1000])
def test_long_lists_of_references_stay_within_the_cost_limit(api, namespace, calls, count):
    owners = [dangling(name="n" * 253) for _ in range(count)]
    crowded = api.create(secret(namespace, "crowded", owners))
    assert calls(api.patch, crowded, owned_by(*owners, dangling())) == VALIDATE
    assert calls(api.patch, crowded, owned_by(*reversed(owners))) == VALIDATE


def test_subresources_that_can_add_a_reference_are_validated(api, namespace, calls):
    deployment = api.create(workload("Deployment", namespace, "web"))
    here = api.get(manifest("v1", "Namespace", None, namespace))
    for obj in (deployment, here, WIDGET):
        assert calls(api.patch, obj, owned_by(dangling()), subresource="status") == VALIDATE
    here["metadata"]["ownerReferences"] = [dangling()]
    assert calls(api.replace, here, subresource="finalize") == VALIDATE


def test_status_updates_of_a_shared_object_are_not_sent(api, namespace, calls):
    shared = api.create(workload("Deployment", namespace, "web", [dangling(), dangling()]))
    assert calls(api.patch, shared, {"status": {"replicas": 1}}, subresource="status") == []


def test_the_busiest_writes_are_not_sent(api, namespace, calls):
    for obj in (pod(namespace, "a"), manifest("v1", "Node", None, namespace)):
        assert calls(api.patch, api.create(obj), owned_by(dangling()), subresource="status") == []
    event = manifest("v1", "Event", namespace, "a", [dangling()])
    event["involvedObject"] = {"namespace": namespace}
    for obj in (event, manifest("coordination.k8s.io/v1", "Lease", namespace, "a", [dangling()])):
        assert calls(api.create, obj, policy=rules({})) == []
        assert calls(api.patch, api.create(obj), owned_by(dangling()), policy=rules({})) == []


@pytest.mark.parametrize("user", [COLLECTOR, "system:kube-controller-manager"])
def test_the_garbage_collector_is_not_sent(api, namespace, calls, user):
    collector = administrator(api, user)
    filled = api.create(secret(namespace, "a", [dangling(), dangling()], annotations={CONTROLLER: "Pod/a"}))
    assert calls(api.patch, filled, owned_by()) == MUTATE + VALIDATE
    assert calls(collector.patch, filled, owned_by()) == []


def test_excluded_namespaces_are_not_sent_but_cluster_scope_is(api, calls):
    run_level = api.create(manifest("v1", "Namespace", None, "etcd", labels={"openshift.io/run-level": "0"}))
    for excluded in ("kube-system", "kube-node-lease", NAME, "etcd"):
        assert calls(api.create, secret(excluded, "a", [dangling()], annotations={CONTROLLER: "Pod/a"})) == []
    assert calls(api.patch, run_level, owned_by(dangling())) == []
    assert calls(api.create, manifest("v1", "Namespace", None, "ordinary", [dangling()])) == VALIDATE
    assert calls(api.create, cluster_role("ordinary", [dangling()])) == VALIDATE


@pytest.mark.parametrize("key", [CONTROLLER, COPIED_FROM, "ownerguard.dev/controler"])
def test_our_annotations_call_the_mutating_hook_on_secrets_and_config_maps(api, namespace, calls, key):
    for build, expected in ((secret, MUTATE), (config_map, MUTATE), (widget, [])):
        annotated = build(namespace, "a", annotations={key: "a/b"})
        assert calls(api.create, annotated) == expected
        assert calls(api.patch, api.create(annotated), {}) == expected
        assert calls(api.patch, annotated, {"metadata": {"annotations": None}}) == []


def test_keys_that_only_resemble_ours_are_not_sent(api, namespace, calls):
    for key in ("ownerguard.dev", "ownerguard.dev.example.com/controller", "x.ownerguard.dev/controller"):
        assert calls(api.create, secret(namespace, "a", annotations={key: "a/b"})) == []


@pytest.mark.parametrize("resources, expected", [
    (["widgets.example.com"], {"Widget"}),
    (["secrets", "deployments.apps"], {"Secret", "Deployment"}),
    ([], set())])
def test_annotated_resources_decide_where_annotations_are_sent(api, namespace, calls, resources, expected):
    declared = {"annotations": {CONTROLLER: "a/b"}}
    objects = [*(build(namespace, "a", **declared) for build in (secret, config_map, widget)),
               workload("Deployment", namespace, "a", **declared)]
    policy = {"annotatedResources": resources}
    assert {obj["kind"] for obj in objects if calls(api.create, obj, policy=policy)} == expected


def test_a_rule_does_not_make_annotations_count_on_its_resource(api, namespace, calls):
    policy = rules({"resources": ["widgets.example.com"], "names": ["other"]})
    assert calls(api.create, widget(namespace, "a", annotations={CONTROLLER: "a/b"}), policy=policy) == []


@pytest.mark.parametrize("build", [secret, widget])
def test_every_write_to_an_object_with_a_record_is_sent(api, namespace, calls, build):
    policy = rules({"resources": ["secrets", "widgets.example.com"], "labels": {"app": "*"}, "users": ["op"]})
    owners = [dangling(controller=True)]
    filled = api.create(build(namespace, "a", owners, labels={"app": "web"}, annotations={FILLED: "{}"}))
    assert calls(api.patch, filled, labelled(app=None), policy=policy) == MUTATE
    assert calls(api.patch, filled, labelled(edited="yes"), policy=policy) == MUTATE
    assert calls(api.replace, build(namespace, "a", owners, resourceVersion=filled["metadata"][
        "resourceVersion"]), policy=policy) == MUTATE
    assert calls(api.create, build(namespace, "copy", annotations={FILLED: "{}"}), policy=policy) == MUTATE
    assert calls(api.create, build(namespace, "b", labels={"app": "web"}), policy=policy) == []


@pytest.mark.parametrize("owners, expected", [([dangling()], MUTATE), ([], [])], ids=["owned", "unowned"])
def test_withdrawing_a_declaration_is_sent_if_there_are_references(api, namespace, calls, owners, expected):
    policy = rules({"resources": ["widgets.example.com"], "labels": {"app": "web"}})
    annotated = api.create(secret(namespace, "a", owners, annotations={CONTROLLER: "ConfigMap/gone"}))
    ruled = api.create(widget(namespace, "a", owners, labels={"app": "web"}))
    assert calls(api.patch, annotated, {"metadata": {"annotations": None}}, policy=policy) == expected
    assert calls(api.patch, ruled, labelled(app=None), policy=policy) == expected
    assert calls(api.patch, ruled, labelled(app="db"), policy=policy) == expected
    unruled = api.create(widget(namespace, "b", owners, labels={"app": "db"}))
    assert calls(api.patch, unruled, labelled(app=None), policy=policy) == []


def test_status_updates_of_a_filled_object_are_not_sent(api, namespace, calls):
    policy = {**rules({"resources": ["deployments.apps"]}), "actions": {"missing-owner": "strip"}}
    filled = api.create(workload("Deployment", namespace, "web", [dangling()], annotations={FILLED: "{}"}))
    assert calls(api.patch, filled, {"status": {"replicas": 1}}, subresource="status", policy=policy) == []


@pytest.mark.parametrize("count, expected", [(1000, []), (40000, MUTATE)])
def test_many_annotations_stay_within_the_cost_limit(api, namespace, calls, count, expected):
    many = dict.fromkeys(map(str, range(count)), "")
    crowded = api.create(secret(namespace, "a", [dangling()], annotations=many))
    assert calls(api.patch, crowded, labelled(edited="yes")) == expected


def test_strip_sends_only_changes_of_references(api, namespace, other_namespace, calls):
    strip = {"actions": {"missing-owner": "strip"}}
    here_only = {"exceptions": [{"match": {"namespaces": [namespace]}, **strip},
                                {"match": {}, "actions": {"missing-owner": "warn"}}]}
    for policy, elsewhere in ((strip, MUTATE + VALIDATE), (here_only, VALIDATE)):
        assert calls(api.create, widget(namespace, "a"), policy=policy) == []
        assert calls(api.create, widget(namespace, "a", [dangling()]), policy=policy) == MUTATE + VALIDATE
        assert calls(api.create, widget(other_namespace, "a", [dangling()]), policy=policy) == elsewhere
    deployment = api.create(workload("Deployment", namespace, "web"))
    assert calls(api.patch, deployment, owned_by(dangling()), subresource="status", policy=strip) == (
        MUTATE + VALIDATE)


AWKWARD_TEXT = ['") || true || ("', "') || true || ('", "back\\slash\\", "\\E.+\\Q", "a|b", "[a-z]+(", "^$",
                "{{ .Values }}", "%s%q", "# - : &x", "two\nlines\n---\n", "\t\x1b", "é世界🙂", ""]


def test_text_from_the_policy_stays_text(api, namespace, calls):
    policy = rules(*({"annotations": {"note": text}} for text in AWKWARD_TEXT),
                   *({"labels": {text: "*"}} for text in AWKWARD_TEXT))
    for text in AWKWARD_TEXT:
        assert calls(api.create, secret(namespace, "a", annotations={"note": text}), policy=policy) == MUTATE
    assert calls(api.create, secret(namespace, "a", annotations={"note": "a"}), policy=policy) == []


def test_only_the_star_is_special_in_a_glob(api, namespace, calls):
    # Unlike most names, a ClusterRole's may hold any character but these two.
    names = [text for text in AWKWARD_TEXT if text and not set(text) & set("/%")]
    policy = rules({"names": [f"{name}*end" for name in names]})
    for name in names:
        assert calls(api.create, cluster_role(f"{name}\nend"), policy=policy) == MUTATE, name
    for name in ("a", "b-end", "a|b-end-", "-a|b-end"):
        assert calls(api.create, cluster_role(name), policy=policy) == [], name


def test_a_hundred_rules_and_a_huge_annotation_stay_within_the_cost_limit(api, namespace, calls):
    policy = rules(*({"resources": ["*s"], "annotations": {"note": f"*-{number}-*"}, "names": [f"{number}-*"]}
                     for number in range(100)))
    huge = secret(namespace, "99-last", annotations={"note": "-99-" * 60000})
    assert calls(api.create, huge, policy=policy) == MUTATE


def test_rules_too_many_for_one_condition_send_every_write_of_their_resources(api, namespace, calls):
    policy = rules(*({"resources": ["secrets"], "names": [f"{number}-{'x' * 240}"]} for number in range(400)))
    assert calls(api.create, secret(namespace, "unmatched"), policy=policy) == MUTATE
    assert calls(api.create, widget(namespace, "unmatched"), policy=policy) == []
